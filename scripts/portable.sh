#!/usr/bin/env bash
# portable.sh BUILD JOBS   Tests the builds that `make test-portable` has made: BUILD/clang as it
# is, and BUILD/aarch64 under qemu.
set -euo pipefail
build=$(realpath "$1") jobs=$2
cd "$(dirname "$0")/.."
readers=(tests/cli/test_{formats,caliper,profilers,tables,logs,trace_formats}.py)

check() { # check FOLDER TESTS...
    echo "== $1"
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure | tail -n 5
    python -m pytest --numprocesses "$jobs" -m 'not release_only' "${@:2}"
}

export TREERING=$build/clang/treering
check "$build/clang" "${readers[@]}" tests/cli/test_{probe,sample}.py

export TREERING=$build/aarch64/qemu/treering QEMU_LD_PREFIX=$PWD/.deps/aarch64
mkdir -p "$build/aarch64/qemu"
printf '#!/bin/sh\nexec qemu-aarch64 "${0%%/*}/../treering" "$@"\n' >"$TREERING"
chmod +x "$TREERING"
check "$build/aarch64" "${readers[@]}" tests/portable
