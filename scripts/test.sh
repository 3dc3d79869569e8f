#!/usr/bin/env bash
# test.sh RELEASE SANITIZED   Runs every test against both build folders.
set -euo pipefail
cd "$(dirname "$0")/.."
release=$(realpath "$1") sanitized=$(realpath "$2")
export G_SLICE=always-malloc G_DEBUG=fatal-criticals

for build in "$release" "$sanitized"; do
    ctest --test-dir "$build" --output-on-failure --no-tests=error
    if [ -f ../shared/acceptance/accept.py ]; then
        TREERING=$build/treering python3 -B ../shared/acceptance/accept.py profiles
        TREERING=$build/treering python3 -B ../shared/acceptance/accept.py models
    else
        echo "Skipped the acceptance checks: there is no corpus in ../shared"
    fi
done
TREERING=$sanitized/treering python -m pytest -n auto -m 'not release_only'
TREERING=$release/treering python -m pytest -n auto
