#!/usr/bin/env bash
# build.sh BUILD DIST   Packs what BUILD holds with CPack, and builds the source archive and, from
# that, the wheel. All go into DIST.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$(realpath "$1") dist=$(realpath -m "$2")
rm -rf "$build/staged" "$dist"/treering[-_]*
mkdir -p "$dist"

# A .deb depends on the distribution's libraries, so it cannot be made from conda-forge's.
generators=TGZ
if command -v dpkg-shlibdeps >/dev/null && [ ! -d .deps/conda ]; then generators+=';DEB'; fi
cpack --config "$build/CPackConfig.cmake" -G "$generators" -B "$build/staged" >/dev/null
find "$build/staged" -maxdepth 1 -type f -exec mv -t "$dist" {} +

# A bundle left in the checkout would stand in for the sources when they have changed.
trap 'rm -rf web/dist' EXIT
scripts/web_deps.sh --bundle
python -m build -q --outdir "$build/staged" --config-setting cmake.define.TREERING_MPI=OFF .
python packaging/repair_wheel.py --wheel-dir "$dist" "$build"/staged/*.whl 2>&1 | tail -n 1
mv "$build"/staged/*.tar.gz "$dist"
ls -1sh "$dist"
