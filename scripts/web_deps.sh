#!/usr/bin/env bash
# web_deps.sh            Installs the Node packages that bundle and check the report's script.
# web_deps.sh --bundle   Also writes web/dist/report.js, which a source archive carries, so that a
#                        build from the archive needs no Node.
set -euo pipefail
cd "$(dirname "$0")/../web"

if ! command -v npm >/dev/null && [ $# -eq 0 ]; then
    echo "Without Node.js, \`treering report\` writes pages that are not interactive."
    exit
fi
if ! cmp -s package-lock.json node_modules/installed-lock.json; then
    echo "Installing the Node packages of web/package-lock.json into web/node_modules"
    npm ci --no-audit --no-fund --loglevel=error >/dev/null
    cp package-lock.json node_modules/installed-lock.json
fi
[ "${1:-}" != --bundle ] || node bundle.js dist/report.js
