#!/usr/bin/env bash
# check.sh BUILD JOBS   A quick answer after an edit. It lints the files that differ from the last
# commit, and meanwhile runs tests for 35 seconds: those that failed last time, then those of the
# changed code, and then any others.
set -euo pipefail
cd "$(dirname "$0")/.."
mapfile -t changed < <(git diff --name-only --diff-filter=d HEAD && git ls-files --others --exclude-standard)

status=0
{ [ ${#changed[@]} -eq 0 ] || scripts/lint.sh "$1" 1 "${changed[@]}"; } &
lint=$!
TREERING=$1/treering python -m pytest tests/cli tests/python tests/unit --failed-first --near "${changed[*]}" \
    --within 35 --numprocesses "$2" --maxschedchunk 4 --maxfail 5 -r f || status=1
wait $lint || status=1
exit $status
