#!/usr/bin/env bash
# lint.sh BUILD JOBS           Checks all code; BUILD holds compile_commands.json.
# lint.sh BUILD JOBS FILE...   Checks these files.
# lint.sh --fix                Formats all code.
set -euo pipefail
cd "$(dirname "$0")/.."
web() { (cd web && "node_modules/.bin/$1" "${@:2}"); }
all_files() { find . \( -name '.?*' -o -name build -o -name node_modules \) -prune -o -type f -printf '%P\n'; }
is_c() { grep -E '^(bench|examples|include|probe|src|tests|tools)/.*\.(c|h|cpp)$' || true; }

if [ "$1" = --fix ]; then
    web prettier --log-level warn --write src ./*.js
    all_files | is_c | xargs clang-format-14 -i
    ruff format -q .
    exec ruff check -q --fix --output-format concise .
fi

build=$1 jobs=$2
shift 2
if [ $# -gt 0 ]; then files=$(printf '%s\n' "$@"); else files=$(all_files); fi
c_files=$(is_c <<<"$files")

check_python() {
    python scripts/check_includes.py
    ruff check -q .
    ruff format -q --check .
    if grep -q '\.py$' <<<"$files"; then mypy; fi
}

check_web() {
    grep -q '^web/' <<<"$files" || return 0
    web prettier --log-level warn --check src ./*.js
    web tsc
    web eslint .
}

check_c() {
    [ -n "$c_files" ] || return 0
    xargs clang-format-14 --dry-run --Werror <<<"$c_files"
    # The largest files go first, so that all cores finish together.
    sed '/\.h$/d' <<<"$c_files" | xargs -r ls -S |
        xargs -r -P "$jobs" -n 2 clang-tidy-14 -p "$build" --quiet 2>&1 |
        sed '/ warnings\? generated\.$/d'
}

checks=()
for check in check_python check_web check_c; do
    $check &
    checks+=($!)
done
status=0
for check in "${checks[@]}"; do wait "$check" || status=1; done
[ $status = 1 ] || echo "lint: no findings"
exit $status
