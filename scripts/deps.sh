#!/usr/bin/env bash
# deps.sh GROUP...   Says what is missing for each group in the table below, and installs
# it: with apt if this user may, otherwise from conda-forge into .deps/conda. Python packages go into
# .deps/venv, and Node's into web/node_modules.
# TREERING_DEPS=conda chooses conda-forge even for root.
set -euo pipefail
cd "$(dirname "$0")/.."
deps=$PWD/.deps
export PATH=$deps/conda/bin:$PATH

program() { command -v "$1" >/dev/null; }
library() { PKG_CONFIG_PATH=$deps/conda/lib/pkgconfig:${PKG_CONFIG_PATH:-} pkg-config --exists "$1" 2>/dev/null; }
compiles() { printf '%b\n' "$1" | "${CXX:-c++}" -std=c++17 -I"$deps/conda/include" -E -x c++ - >/dev/null 2>&1; }
has_cmake() { program cmake && cmake --version | awk -F'[ .]' 'NR == 1 { exit !($3 > 3 || $4 >= 20) }'; }
has_python() { python3 -c 'import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; }
has_libfuzzer() { compgen -G "$(clang-14 -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer*" >/dev/null; }
has_font() { [ -n "$(fc-list 2>/dev/null)" ]; }

# group | name | check | Debian packages | conda-forge packages
needs() {
    cat <<'END'
build|a C and C++ compiler|compiles '#include <charconv>\n#if !__cpp_lib_to_chars && !_LIBCPP_VERSION\n#error\n#endif'|build-essential|c-compiler cxx-compiler
build|CMake 3.20|has_cmake|cmake|cmake
build|pkg-config|program pkg-config|pkg-config|pkg-config
build|GLib|library 'glib-2.0 >= 2.68'|libglib2.0-dev|glib pcre2
build|zlib|compiles '#include <zlib.h>'|zlib1g-dev|zlib
build|expat|compiles '#include <expat.h>'|libexpat1-dev|expat
build|libzip|library libzip|libzip-dev|libzip
build|simdjson|compiles '#include <simdjson.h>'|libsimdjson-dev|simdjson
build|fast_float|compiles '#include <fast_float/fast_float.h>'|libfast-float-dev|fast_float
build|cairo|library cairo|libcairo2-dev|cairo freetype xorg-xorgproto
build|libpng|library libpng|libpng-dev|libpng
build|libunwind|library libunwind-generic|libunwind-dev|libunwind
build|libdw|library libdw|libdw-dev|elfutils xz zstd bzip2
build|Capstone|library capstone|libcapstone-dev|libcapstone
build|hwloc|library 'hwloc >= 2'|libhwloc-dev|libhwloc libxml2-devel
build|SQLite|library sqlite3|libsqlite3-dev|libsqlite
build|libarchive|library libarchive|libarchive-dev|libarchive
build|libcurl|library libcurl|libcurl4-openssl-dev|libcurl
build|libmicrohttpd|library libmicrohttpd|libmicrohttpd-dev|libmicrohttpd
build|a font|has_font|fontconfig fonts-liberation|fontconfig fonts-conda-forge
otf2|OTF2|compiles '#include <otf2/otf2.h>' or [ -f "$deps/otf2/lib/libotf2.a" ]|libopen-trace-format2-dev|
python|Python 3.10|has_python|python3 python3-venv|python=3.12
test|Ninja|program ninja|ninja-build|ninja
test|cmocka|library cmocka|libcmocka-dev|cmocka
test|openssl|program openssl|openssl|openssl
count|valgrind|program valgrind|valgrind|valgrind
test|valgrind|program valgrind|valgrind|valgrind
test|git|program git|git|git
test|a Fortran compiler|program gfortran|gfortran|fortran-compiler
test|Open MPI|CXX=mpicxx compiles '#include <mpi.h>'|libopenmpi-dev|openmpi
web|Node.js|program npm|nodejs npm|nodejs
debian|MPICH|program mpicc.mpich|mpich libmpich-dev|
debian|mpi4py|[ -d /usr/lib/python3/dist-packages/mpi4py ]|python3-mpi4py|
debian|clang 14 with OpenMP|CXX=clang++-14 compiles '#include <omp.h>'|clang-14 libomp-14-dev|
debian|Kokkos|[ -d /usr/include/trilinos ]|libtrilinos-kokkos-dev|
debian|EZTrace|program eztrace|eztrace libeztrace-dev|
debian|the OTF2 tools|program otf2-print|otf2-tools|
debian|Chromium|program chromium|chromium|
debian|Firefox|program firefox-esr or program firefox|firefox-esr|
debian|zsh|program zsh|zsh|
debian|perf|program perf|linux-perf|
debian|Open MPI beside MPICH|CXX=mpicxx.openmpi compiles '#include <mpi.h>'|libopenmpi-dev|
debian|groff|program groff|groff-base|
debian|Slurm|[ -x /usr/sbin/slurmctld ] && [ -x /usr/sbin/slurmd ] && program sbatch|slurmctld slurmd slurm-client munge|
debian|hpcc|program hpcc|hpcc|
debian|libabigail|program abidiff|abigail-tools|
package|dpkg-dev|program dpkg-shlibdeps && program file or ! program dpkg|dpkg-dev file|
install|debootstrap|program debootstrap or ! program dpkg or [ "$(id -u)" != 0 ]|debootstrap|
cross|a compiler for AArch64|program aarch64-linux-gnu-g++|g++-aarch64-linux-gnu|
cross|qemu|program qemu-aarch64|qemu-user|
lint|clang-format 14|program clang-format-14|clang-format-14|clang-format=14
lint|clang-tidy 14|program clang-tidy-14|clang-tidy-14|clang-tools=14
fuzz|clang 14 with libFuzzer|has_libfuzzer|clang-14 libclang-rt-14-dev|clang=14 clangxx=14 compiler-rt=14
bench|LIKWID|program likwid-bench|likwid|
bench|GNU time|[ -x /usr/bin/time ] or [ -x "$deps/conda/bin/time" ]|time|time
END
}

# Sets `names` and `debian` to what is missing, and `conda` to all that the groups need: libraries
# from conda-forge go only with its own compiler, and with each other.
survey() {
    names=() debian=() conda=()
    while IFS='|' read -r group name check from_debian from_conda; do
        [[ " $* " == *" $group "* ]] || continue
        read -ra words <<<"$from_conda" && conda+=("${words[@]}")
        if ! eval "${check// or / || }"; then
            names+=("$name")
            read -ra words <<<"$from_debian" && debian+=("${words[@]}")
        fi
    done < <(needs)
}

install_with_apt() {
    local as_root=()
    [ "${TREERING_DEPS:-}" != conda ] && [ ! -d "$deps/conda" ] && program apt-get || return 1
    [ "$(id -u)" = 0 ] || { sudo -n true 2>/dev/null && as_root=(sudo -n); } || return 1
    echo "Installing with apt: ${debian[*]}"
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${debian[@]}" >/dev/null
}

install_with_conda() {
    echo "Installing from conda-forge into .deps/conda: ${conda[*]}"
    local tool verb=create
    [ ! -d "$deps/conda/conda-meta" ] || verb=install
    if tool=$(command -v micromamba || command -v mamba || command -v conda); then
        CONDA_PKGS_DIRS=$deps/packages MAMBA_ROOT_PREFIX=$deps/mamba \
            "$tool" $verb -y -p "$deps/conda" --override-channels -c conda-forge "${conda[@]}" >/dev/null
    elif python3 -m pip install -q --target "$deps/rattler" --upgrade py-rattler; then
        PYTHONPATH=$deps/rattler python3 scripts/conda_install.py "$deps" "${conda[@]}"
    else
        echo "Installing without root needs micromamba, mamba, conda, or Python with pip." >&2
        exit 1
    fi
    rm -f build/CMakeCache.txt build/*/CMakeCache.txt # they name the former compiler
}

install_python_packages() {
    local stamp=$deps/venv/${1//\//-}
    cmp -s "$1" "$stamp" && return
    echo "Installing the Python packages of $1 into .deps/venv"
    [ -x "$deps/venv/bin/pip" ] || python3 -m venv "$deps/venv"
    "$deps/venv/bin/pip" install -q -r "$@"
    cp "$1" "$stamp"
}

# The tests that need what only Debian has are skipped without it.
if [[ " $* " == *" test "* ]]; then
    survey debian
    [ ${#names[@]} -eq 0 ] || install_with_apt || echo "Without ${names[*]}, some tests are skipped."
fi
survey "$@"
if [ ${#names[@]} -gt 0 ]; then
    echo "Missing: $(printf '%s, ' "${names[@]}" | sed 's/, $//')"
    # An older distribution may have packages that are too old, so look again after apt.
    if install_with_apt; then survey "$@"; fi
    [ ${#names[@]} -eq 0 ] || [ ${#conda[@]} -eq 0 ] || install_with_conda
    hash -r
    survey "$@"
    [ ${#names[@]} -eq 0 ] || { echo "Still missing: ${names[*]}" >&2 && exit 1; }
fi
if [[ " $* " == *" build "* ]]; then # conda-forge has no OTF2
    survey otf2
    [ ${#names[@]} -eq 0 ] || install_with_apt || scripts/otf2_deps.sh ||
        echo "Without OTF2, its traces cannot be read. Put an installation of it into CMAKE_PREFIX_PATH."
fi
[[ " $* " != *" web "* ]] || scripts/web_deps.sh
[[ " $* " != *" package "* ]] || install_python_packages packaging/requirements.txt
[[ " $* " != *" test "* ]] || install_python_packages tests/requirements.txt
[[ " $* " != *" test "* ]] || install_python_packages tests/requirements-bare.txt --no-deps
[[ " $* " != *" lint "* ]] || install_python_packages scripts/lint-requirements.txt
[[ " $* " != *" coverage "* ]] || install_python_packages scripts/coverage-requirements.txt
