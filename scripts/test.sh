#!/usr/bin/env bash
# test.sh RELEASE SANITIZED   Runs every test against both build folders.
set -euo pipefail
cd "$(dirname "$0")/.."
release=$(realpath "$1") sanitized=$(realpath "$2")
export G_SLICE=always-malloc G_DEBUG=fatal-criticals

for build in "$release" "$sanitized"; do
    ctest --test-dir "$build" --output-on-failure --no-tests=error
    if [ -f ../shared/acceptance/accept.py ]; then
        for area in profiles models changes assessment traces; do
            TREERING=$build/treering python3 -B ../shared/acceptance/accept.py $area
        done
    else
        echo "Skipped the acceptance checks: there is no corpus in ../shared"
    fi
done
TREERING=$sanitized/treering python -m pytest -n auto -m 'not release_only'
TREERING=$release/treering python -m pytest -n auto

# Python loads the library into itself, so ASan has to be there first. Python's own leaks hide ours.
asan="$(cc -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)"
LD_PRELOAD=$asan ASAN_OPTIONS=detect_leaks=0 TREERING=$sanitized/treering \
    python -m pytest -n auto -m 'not release_only' tests/python
TREERING=$release/treering python -m pytest -n auto tests/python
