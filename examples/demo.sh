#!/usr/bin/env bash
# demo.sh TREERING FOLDER   Runs the main job on a generated study, and leaves its charts in FOLDER.
set -euo pipefail
treering=$1 out=$2

show() {
    printf '\n$ treering %s\n' "$*"
    "$treering" "$@"
}

python3 "$(dirname "$0")/generate_study.py" "$out/profiles"
echo "The profiles in $out/profiles are generated, not measured."
show analyze "$out/profiles" --chart-type percentage --chart-format svg --output-dir "$out"
show scaling "$out/profiles" --top 4 --chart loss --chart-figsize 9 4.2 -o "$out/loss.svg"
echo "The chart is $out/loss.svg"
