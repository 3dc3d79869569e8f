#!/usr/bin/env bash
# demo.sh BUILD FOLDER [OPTION...]   Profiles the example solver, and measures it over threads, and
# over ranks if it was built with MPI. Records and charts go into FOLDER, the options to the
# solver.
set -euo pipefail
build=$1 out=$2
shift 2

show() {
    printf '\n$ treering%s\n' "$(printf ' %s' "${@@Q}" | sed -E "s/'([-=,.\/[:alnum:]_]+)'/\1/g")"
    "$build/treering" "$@"
}

[ -x "$build/examples/solver" ] || { echo "The demo needs a compiler with OpenMP." >&2 && exit 1; }
counts=1,2
for n in 4 8; do [ "$(nproc)" -lt $n ] || counts+=,$n; done
[ "$(nproc)" -gt 1 ] || export OMP_WAIT_POLICY=passive
rm -rf "$out/profile" "$out/ranks" "$out/threads" # so that each demo measures anew

OMP_NUM_THREADS=2 show profile -o "$out/profile" -- "$build/examples/solver" "$@" 2>&1

if [ -x "$build/examples/solver-mpi" ] && command -v mpiexec >/dev/null; then
    # Open MPI has to be told that one node, perhaps a container with few cores, is all there is.
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_pml=ob1 OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    show run --param "ranks=$counts" --derive threads=1 --launcher 'mpiexec -n {ranks}' --sample \
        --scaling strong --warmup 0 -o "$out/ranks" -- "$build/examples/solver-mpi" "$@"
    show scaling "$out/ranks" --filter 'not name starts with "MPI_"' --dropped parent --quiet
fi
show run --param "threads=$counts" --sample --scaling strong -o "$out/threads" -- "$build/examples/solver" "$@"
show scaling "$out/threads" --chart loss --chart-figsize 9 4.5 -o "$out/loss.svg" --quiet
echo "The chart is $out/loss.svg"
show report "$out/threads" -o "$out/report.html" --quiet
echo "Open the report in a browser: $out/report.html"
