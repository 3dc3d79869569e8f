"""The probe's one set of wrappers, with each MPI and from each language."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from assessing import by_region, edit_records
from measuring import build, measure, needs, script
from probing import log, preloaded, start_preloaded, totals
from support import ROOT, ask, run

TINY = ROOT / "tests/programs/probe/tiny_mpi"
HYDRA = ["-localhost", "127.0.0.1", "-iface", "lo", "-n", "2"]
OPEN_MPI = pytest.param("", ["mpiexec", "-n", "2"], marks=needs("mpicc"), id="default")
MPICH = pytest.param(".mpich", ["mpiexec.mpich", *HYDRA], marks=needs("mpicc.mpich"), id="mpich")
# MPI 5's ABI is in no distribution yet. With conda-forge's MPICH 5 on the PATH and in
# LD_LIBRARY_PATH, it is tested too.
MPI_5 = [
    pytest.param("_abi", [Path(path).with_name("mpiexec"), *HYDRA], id="abi")
    for path in filter(None, [shutil.which("mpicc_abi")])
]


@pytest.mark.parametrize(("suffix", "launcher"), [OPEN_MPI, MPICH, *MPI_5])
def test_each_kind_of_call_has_its_bytes(suffix, launcher):
    done = preloaded(build("probe/mpi_calls.c", compiler=f"mpicc{suffix}"), launcher=launcher)
    assert done.returncode == 0, done.stderr
    doubles = {"Irecv": 3, "Isend": 2, "Sendrecv": 4, "Allgather": 5, "Alltoallw": 1.5}
    doubles |= {"Reduce_scatter": 3, "Iallreduce": 6, "Alltoallv": 4, "Rput": 7}
    doubles |= {"Rget_accumulate": 2, "File_iwrite_at": 10, "File_read_at_all_begin": 9}
    assert totals("bytes") == {f"MPI_{name}": 2 * 8 * count for name, count in doubles.items()}
    calls = totals("calls")
    assert (calls["MPI_Init"], calls["MPI_Send"], calls["MPI_Wait"]) == (2, 2, 8)
    heads = {tuple(p.read_text().splitlines()[1:3]) for p in Path("runs").glob("*.probe")}
    assert heads == {("mpi-rank 0", "mpi-size 2"), ("mpi-rank 1", "mpi-size 2")}


@pytest.mark.parametrize("binding", ["MPIF_H", "USE_MPI", "MPI_F08"])
@pytest.mark.parametrize(("suffix", "launcher"), [OPEN_MPI, MPICH])
def test_fortran(suffix, launcher, binding):
    app = build("probe/bindings.F90", f"-D{binding}", compiler=f"mpif90{suffix}")
    assert preloaded(app, launcher=launcher).returncode == 0
    calls = {name: count for name, count in totals("calls").items() if name.startswith("MPI_")}
    assert calls == {"MPI_Init": 2, "MPI_Allreduce": 2, "MPI_Barrier": 2, "MPI_Finalize": 2}
    assert totals("bytes")["MPI_Allreduce"] == 2 * 5 * 8


@needs("mpiexec")
@pytest.mark.skipif(
    not Path("/usr/lib/python3/dist-packages/mpi4py").is_dir(), reason="there is no mpi4py"
)
def test_mpi4py_behind_a_script():
    code = "from mpi4py import MPI; MPI.COMM_WORLD.Bcast(bytearray(100))"
    job = script("job", f"/usr/bin/python3 -c '{code}' && echo done")
    measure("--probe", "-p", "ranks=2", "--launcher", "mpiexec -n {ranks}", "--", job)
    assert totals("bytes")["MPI_Bcast"] == 200


@pytest.mark.parametrize(("suffix", "launcher"), [OPEN_MPI, MPICH])
def test_a_job_that_is_told_to_end_keeps_its_data(suffix, launcher):
    app = build("probe/hangs.c", "-w", compiler=f"mpicc{suffix}")
    with start_preloaded(app, launcher=launcher) as job:
        assert [job.stdout.readline() for _ in range(2)] == ["ready\n"] * 2
        job.terminate()
    assert totals("calls")["solve/MPI_Barrier"] == 2


@needs("mpicc.mpich")
def test_the_table_has_the_parameters_of_the_standard():
    def expand(*command, text):
        return subprocess.check_output([*command, "-E", "-P", "-"], input=text, text=True)

    def count(parameters):
        return 0 if parameters in ("", "void") else parameters.count(",") + 1

    header = expand("mpicc.mpich", text="#include <mpi.h>")
    standard = {name: count(p) for name, p in re.findall(r"int MPI_(\w+)\(([^()]*)\)", header)}
    text = '#define FUNCTION(name, region, large, list, ...) @name list\n#include "calls.h"'
    table = expand("cc", f"-I{ROOT}/probe/modules/mpi", text=text)
    ours = {name: count(p) for name, p in re.findall(r"@ ?(\w+) \(([^()]*)\)", table)}
    assert len(ours) > 300
    assert ours == {name: standard.get(name) for name in ours}
    assert {f"{name}_c" for name in ours if f"{name}_c" in standard} <= ours.keys()


def build_plugin(mark, *flags):
    """A plugin, with a build of the tiny MPI for itself."""
    library, plugin = Path(f"libtiny{mark}.so").absolute(), f"./plugin{mark}.so"
    shared = ["cc", "-O2", "-shared", "-fPIC", f"-I{TINY}"]
    subprocess.run(
        [*shared, f"-DMARK={mark}", *flags, TINY / "library.c", "-o", library], check=True
    )
    subprocess.run([*shared, TINY / "plugin.c", library, "-o", plugin], check=True)
    return plugin


def test_each_module_keeps_its_own_mpi_and_sees_no_function_that_it_lacks():
    plugins = [build_plugin(1, "-DSTUBS"), build_plugin(2), build_plugin(3)]
    command = [build("probe/tiny_mpi/host.c"), *plugins, plugins[0]]
    measure("--probe", "--", *command)
    assert log() == subprocess.check_output(command, text=True)
    assert log() == "1 small\n2 small\n3 small\n1 small\n"
    assert totals("calls") == {"MPI_Init": 2, "MPI_Bcast": 2}, "stubs are not MPI"


@pytest.mark.parametrize(("described", "expected"), [(1, {"MPI_Bcast": 24}), (2, {})])
def test_an_unknown_mpi_gets_bytes_from_its_own_description_only(described, expected):
    plugin, _ = build_plugin(1), build_plugin(2)
    source = [f"-I{TINY}", ROOT / "probe/mpi.c", Path(f"libtiny{described}.so").absolute()]
    subprocess.run(["cc", "-shared", "-fPIC", *source, "-o", "mine.so"], check=True)
    done = preloaded(build("probe/tiny_mpi/host.c"), plugin, TREERING_PROBE_MPI="./mine.so")
    assert done.stdout == "1 small\n"
    (lines,) = [path.read_text().splitlines() for path in Path("runs").glob("*.probe")]
    calls = [line.split() for line in lines if line.startswith("call ")]
    assert {call[7]: int(call[6]) for call in calls} == {"MPI_Init": 0, "MPI_Bcast": 0} | expected


@needs("mpicc")
def test_no_efficiency_comes_from_a_part_of_the_mpi_calls():
    def efficiencies():
        (point,) = ask("assess", "runs", "--node-cores", 2)["intra_node"]["points"][1:]
        return point["load_balance"], point["communication"]

    def hide_start(record):
        for name in "MPI_Init", "MPI_Finalize":
            by_region(record, "time")[name][:] = [None] * record["parameters"]["ranks"]

    app = build("probe/bindings.F90", "-DUSE_MPI", compiler="mpif90")
    job = script("job", f"{app} 2>/dev/null; true")
    launcher = ["--launcher", "mpiexec -n {ranks}"]
    run("run", "-r", 1, "--warmup", 0, "--probe", "-p", "ranks=1,2", *launcher, "--", job)
    assert None not in efficiencies()
    edit_records("runs", hide_start)
    assert efficiencies() == (None, None)


def test_ranks_without_mpi_calls_are_pointed_out():
    for rank in 0, 1:
        preloaded("cp", __file__, "copy", PMI_RANK=rank)
    assert "several ranks, but no MPI call" in run("tree", "runs").stderr
