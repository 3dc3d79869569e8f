#!/usr/bin/env bash
# aarch64_sysroot.sh FOLDER   Unpacks Debian's AArch64 builds of treering's libraries into FOLDER.
# It uses this machine's package sources, needs no root, and installs nothing.
set -euo pipefail
packages=(libc6-dev libstdc++6 libglib2.0-dev zlib1g-dev libexpat1-dev libzip-dev libsimdjson-dev
    libfast-float-dev libunwind-dev libdw-dev libcapstone-dev libsqlite3-dev libarchive-dev
    libopen-trace-format2-dev libcairo2-dev libcmocka-dev)
stamp=$1/packages
[ "$(cat "$stamp" 2>/dev/null)" != "${packages[*]}" ] || exit 0

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$1" "$state"/{lists,archives}/partial
touch "$state/status"
apt=(apt-get -qq -y --no-install-recommends -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
    -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install --download-only "${packages[@]}"
for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done

# An absolute link would lead to this machine's own library.
find "$1" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$1$(readlink "$link")" "$link"
done
echo "${packages[*]}" >"$stamp"
