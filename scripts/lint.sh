#!/usr/bin/env bash
# lint.sh BUILD JOBS   Checks all code; BUILD holds compile_commands.json.
# lint.sh --fix        Formats it.
set -euo pipefail
cd "$(dirname "$0")/.."
mapfile -t c_files < <(find include src probe tests examples bench -name '*.[ch]' -o -name '*.cpp' | sort)
scripts/web_deps.sh
web() { (cd web && "node_modules/.bin/$1" "${@:2}"); }

if [ "$1" = --fix ]; then
    web prettier --log-level warn --write src ./*.js
    clang-format-14 -i "${c_files[@]}"
    ruff format -q .
    exec ruff check -q --fix --output-format concise .
fi

clang-format-14 --dry-run --Werror "${c_files[@]}"
ruff check -q .
ruff format -q --check .
mypy
web prettier --log-level warn --check src ./*.js
web tsc
web eslint .
python scripts/check_includes.py
printf '%s\n' "${c_files[@]}" | grep -v '\.h$' | xargs -P "$2" -n 4 clang-tidy-14 -p "$1" --quiet 2>&1 |
    sed '/ warnings\? generated\.$/d'
echo "lint: no findings"
