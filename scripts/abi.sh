#!/usr/bin/env bash
# abi.sh check LIBRARY [INCLUDE]    Fails if a program linked with the last release would break.
# abi.sh record LIBRARY [INCLUDE]   Stores this ABI as that of the last release.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
library=$2 include=$(realpath "${3:-$root/include}") released=$root/tests/abi/released.xml
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# libabigail gets a stand-in with a pointer to each exported function. That holds just the types
# that a user's compiler sees, and the library itself needs no debug information.
{
    find "$include/treering" -name '*.h' -printf '#include <treering/%f>\n' | sort
    nm -D --defined-only "$library" | awk '$3 ~ /^tr_/ { print "__typeof__(&" $3 ") to_" $3 ";" }'
} >"$work/abi.c"
soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
cc -g -shared -fPIC -I"$include" -Wl,-soname,"$soname" "$work/abi.c" -o "$work/abi.so"
abidw --no-architecture --no-comp-dir-path --no-corpus-path --no-elf-needed --no-show-locs \
    --short-locs --out-file "$work/abi.xml" "$work/abi.so"

if [ "$1" = record ]; then
    cp "$work/abi.xml" "$released"
else
    abidiff --no-added-syms --no-default-suppression --suppressions "$root/tests/abi/allowed.ini" \
        "$released" "$work/abi.xml"
fi
