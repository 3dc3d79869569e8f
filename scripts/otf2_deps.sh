#!/usr/bin/env bash
# Builds libotf2 into .deps/otf2, for users without root: conda-forge has none. The source is what
# the Score-P team puts on PyPI, which has no Makefile; the files and flags are those of its
# setup.py. The library is static, so what links it needs nothing of the clone.
set -euo pipefail
prefix=$(realpath -m "$(dirname "$0")/../.deps/otf2")
echo "Building OTF2 into .deps/otf2"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python3 -m pip download -q --no-deps --no-binary otf2 otf2==3.2
tar -xf otf2-*.tar.gz --strip-components=1

errors=common/utils/src/exception
$errors/finalize_error_codes.sh OTF2 share/otf2/otf2.errors include/otf2/OTF2_ErrorCodes.h \
    src/otf2_error_decls.gen.h $errors/ErrorCodes.tmpl.h
find src -maxdepth 1 -name '*.c' ! -name '*_inc.c' ! -name '*sion*' |
    cat - <(ls common/hash/jenkins_hash.c $errors/UTILS_Error.c common/utils/src/{cstr,io}/*.c) |
    xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 4 "${CC:-cc}" -c -w -O2 -fPIC -fvisibility=hidden \
        -DNDEBUG -DNOCROSS_BUILD -I{build-config/common,include,src,src/python/extra} \
        -Icommon/{hash,utils/include}
ar rcs libotf2.a ./*.o
mkdir -p "$prefix/lib"
cp -r include COPYING "$prefix"
mv libotf2.a "$prefix/lib"
