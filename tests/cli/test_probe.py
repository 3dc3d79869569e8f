"""The probe, inside real programs; and the examples that use it."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from assessing import by_region, edit_records
from measuring import ONCE, build, measure, needs, records
from probing import log, totals
from pytest import approx
from support import ENVIRONMENT, PROGRAM, ROOT, ask, by_path, run, start, svg_texts, values

EXAMPLES = PROGRAM.parent / "examples"
with_mpi = pytest.mark.skipif(not (EXAMPLES / "solver-mpi").exists(), reason="there is no MPI")


def probe(case, *options):
    return measure("--probe", *options, "--", build("regions.c"), case)


def test_nested_regions():
    probe("nested")
    assert totals("calls") == {"outer": 1, "outer/inner": 3, "inner": 1}
    times = totals("time")
    assert 0.03 <= times["outer/inner"] <= times["outer"] <= times["run"]


def test_without_the_probe_nothing_is_linked_or_written():
    subprocess.run([build("regions.c"), "nested"], check=True)
    assert os.listdir() == ["app"]


def test_the_probe_needs_only_libc():
    needed = subprocess.check_output(["ldd", PROGRAM.parent / "libtreering-probe.so"], text=True)
    assert set(re.findall(r"lib(\w+)\.so\S* =>", needed)) <= {"c", "dl", "pthread", "rt"}


def test_threads_lose_no_call():
    probe("threads")
    assert totals("calls") == {"parallel": 1, "parallel/work": 80000}


def test_scopes_in_cpp():
    measure("--probe", "--", build("scopes.cpp", compiler="c++"))
    assert totals("calls") == {"outer": 1, "outer/inner": 3}


@needs("gfortran")
def test_fortran():
    subprocess.run(["gfortran", "-c", ROOT / "probe/include/treering/probe.f90"], check=True)
    app = build("regions.f90", "probe.o", compiler="gfortran")
    subprocess.run([app], check=True)
    measure("--probe", "--", app)
    assert totals("calls") == {"outer": 1, "outer/inner": 3}
    assert (totals("flops"), totals("traffic")) == ({"outer/inner": 15}, {"outer/inner": 120})


def test_declared_counts_are_added_over_threads_and_cover_what_their_region_calls():
    measure("--probe", "--", build("counts.c", "-fopenmp"))
    assert totals("flops") == {"solve": 300000}
    assert totals("traffic") == {"solve": 800000, "solve/copy": 1e20}
    assert "outside all regions" in run("tree", "runs").stderr
    rows = ask("roofline", "runs", "--peak-gflops", 1, "--peak-gbytes", 1)
    times = totals("time")  # of one thread: the others have no region
    expected = {"solve": times["solve"] - times["solve/copy"], "copy": times["solve/copy"]}
    assert {row["name"]: row["time_s"] for row in rows} == approx(expected)
    assert expected["solve"] >= 0.1


def test_unbalanced_regions():
    probe("unbalanced")
    assert totals("calls") == {"a": 1, "a/never ended": 1, "open at exit": 1}
    assert "not ended" in run("tree", "runs").stderr


def test_memory_is_capped():
    record = probe("flood", "--env", "TREERING_PROBE_MIB=1")
    assert len(record["profile"]["regions"]) == 2**19 // 64
    assert "ran out of memory" in run("tree", "runs").stderr


def test_depth_is_capped():
    probe("deep")
    assert totals("calls")["after"] == 1
    assert len(totals("calls")) == 1002


def test_a_forked_child_reports_nothing_twice():
    probe("forks")
    assert totals("calls") == {"before": 1}


def test_file_io_counts_bytes_and_changes_no_result():
    probe("files")
    assert totals("bytes") == {"save/file write": 1005, "load/file read": 1005}
    assert totals("calls")["load/file read"] == 3
    assert log() == subprocess.check_output(["./app", "files"], text=True) == "-1 EBADF\n"
    assert Path("data").read_bytes() == bytes(1000) + b"    1"


def test_a_descriptor_is_judged_anew_when_its_number_is_used_again():
    measure("--probe", "--", build("regions.c", "-D_FILE_OFFSET_BITS=64"), "reuses")
    assert totals("bytes") == {"file write": 7}


def test_a_sweep_feeds_scaling_imbalance_and_model():
    def as_on_a_calm_machine(record):
        asked = {"serial": 0.12, "parallel": 240 // record["parameters"]["threads"] / 1000}
        times = by_region(record, "time")
        assert times.keys() == asked.keys()
        for name, row in times.items():
            assert row[0] >= asked[name]
            row[:] = [asked[name]] * len(row)
        record["result"]["time"] = sum(asked.values())

    options = ("--probe", "--scaling", "strong", "-p", "threads=1,2,4,8,16", "--no-pin")
    run("run", *ONCE, *options, "--", build("regions.c"), "amdahl")
    assert (
        values("runs", "--where", "threads=4", "-m", "calls", "--reduce", "sum")["run/parallel"]
        == 4
    )
    edit_records("runs", as_on_a_calm_machine)
    assert "serial accounts for" in run("scaling", "runs").stdout
    spread = ask("imbalance", "runs", "--where", "threads=4")
    assert by_path(spread, "mean")["run/serial"] == approx(0.12)
    models = ask("model", "runs", "-m", "time", "--predict", "threads=1", "--predict", "threads=16")
    one, sixteen = by_path(models, "predictions")["run/parallel"]
    assert (one["value"], sixteen["value"]) == approx((0.24, 0.015), rel=0.01)


def test_other_threads_wait_in_a_serial_region():
    """Of the first thread's time at the top level, all that they did not spend in their own."""
    lines = ["region 1 0 0 1 3000000000 0 serial", "region 2 0 0 1 1000000000 0 parallel"]
    lines += ["region 3 0 1 1 500000000 0 parallel", "end"]
    Path("0.probe").write_text("".join(f"{line}\n" for line in ["treering-probe 1", *lines]))
    assert values("0.probe", "-m", "time") == {"serial": 3, "parallel": 1}
    assert values("0.probe", "-m", "time", "--reduce", "sum") == {"serial": 6, "parallel": 1.5}


@pytest.mark.release_only
@pytest.mark.skipif(not Path("/usr/include/trilinos").is_dir(), reason="there is no Kokkos")
def test_kokkos():
    app = build(
        "kokkos.cpp", "-O0", "-I/usr/include/trilinos", "-ltrilinos_kokkoscore", compiler="c++"
    )
    record = measure("--probe", "--", app)
    assert "sum 499500\n" in log()
    expected = {"step": 1, "step/fill": 3, "step/add": 1, "step/scan": 1, "step/wait": 1}
    assert totals("calls").items() >= expected.items()
    assert totals("bytes") == {"step/Kokkos::deep_copy [Host to Host]": 8000}
    assert 16000 <= record["profile"]["metadata"]["peak memory of Host"] < 100_000


def test_the_fence_that_kokkos_makes_for_a_tool_counts_for_its_kernel():
    measure("--probe", "--", build("probe/gpu_kokkos.c"))
    assert totals("calls") == {"flux": 1, "the program's own": 1}
    assert values("runs", "-m", "time", "--exclusive")["run/flux"] >= 0.03


@with_mpi
def test_the_examples_mpi_calls_are_counted_for_every_rank():
    solver = [EXAMPLES / "solver-mpi", "-r", 30, "-c", 10, "-s", 8]
    measure(
        "--probe",
        "-p",
        "ranks=3",
        "-p",
        "threads=1",
        "--launcher",
        "mpiexec -n {ranks}",
        "--",
        *solver,
    )
    rows = ask(
        "table",
        "runs",
        "--reduce",
        "none",
        "--metric",
        "bytes",
        "--filter",
        "name = 'MPI_Sendrecv'",
    )
    assert [row["metrics"]["bytes"] for row in rows] == [
        640,
        1280,
        640,
    ]  # 8 steps x 80 bytes a side
    assert totals("calls")["MPI_Sendrecv"] == 3 * 8 * 2
    assert totals("bytes")["MPI_Gather"] == 2 * 30 * 10 * 8
    alone = subprocess.check_output(list(map(str, [EXAMPLES / "solver", *solver[1:]])), text=True)
    assert alone.splitlines()[0] in log()


@with_mpi
@needs("hpcc")
@pytest.mark.release_only
def test_hpcc_unmodified():
    deck = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt")
    if not deck.exists():
        pytest.skip("hpcc's example input is not installed")
    text = re.sub(r"\d+(\s+Ps)", r"1\1", re.sub(r"\d+(\s+Ns)", r"200\1", deck.read_text()))
    Path("hpccinf.txt").write_text(text)
    measure("--probe", "-p", "ranks=2", "--launcher", "mpiexec -n {ranks}", "--", "hpcc")
    assert "Success=1" in Path("hpccoutf.txt").read_text()
    assert totals("calls")["MPI_Init"] == 2
    assert {"MPI_Alltoall", "MPI_Allreduce", "MPI_Send", "file write"} <= totals("bytes").keys()


@pytest.mark.parametrize("name", ["strong", "weak", "blocks", "variants"])
def test_the_example_campaigns(name):
    path = ROOT / f"examples/campaigns/{name}.campaign"
    for program in EXAMPLES.glob("solver*"):
        Path(program.name).symlink_to(program)
    only = [] if name != "strong" or (EXAMPLES / "solver-mpi").exists() else ["--only", "threads"]
    done = start("run", "-c", path, *ONCE, "-p", "steps=8", *only)
    assert done.returncode == 0, done.stderr
    (advised,) = re.findall(r"treering (scaling .*)", path.read_text())
    assert "sweep" in {row["name"] for row in ask(*advised.split())}
    assert all(record["profile"]["source"] == "probe" for record in records())


@pytest.mark.release_only
def test_the_demo_gives_a_verdict_a_chart_and_a_report():
    demo = [ROOT / "examples/demo.sh", PROGRAM.parent, "demo", "-s", "200"]
    output = subprocess.check_output(demo, text=True, env=ENVIRONMENT)
    assert re.search(r"loss.svg --quiet\nAt threads=\d the efficiency is ", output)
    assert "\nThe chart is demo/loss.svg\n" in output
    assert output.endswith("demo/report.html\n")
    assert Path("demo/report.html").is_file()
    assert re.search(r"%.* entropy +statistics\n", output)
    assert any("sweep" in text for text in svg_texts("demo/loss.svg"))


def test_files_of_version_1_are_read_whole():
    folder = ROOT / "tests/stored/probe-1"
    lines = [line.split(" ", 7) for p in folder.iterdir() for line in p.read_text().splitlines()]
    paths = [line for line in lines if line[0] in ("region", "call")]
    for metric, field in ("calls", 4), ("bytes", 6):
        found = values(folder, "--metric", metric, "--reduce", "sum").values()
        assert sum(filter(None, found)) == sum(int(line[field]) for line in paths)
    first_threads = [int(line[5]) / 1e9 for line in paths if line[7] == "MPI_Finalize"]
    assert values(folder, "-m", "time")["MPI_Finalize"] == approx(sum(first_threads) / 2)
