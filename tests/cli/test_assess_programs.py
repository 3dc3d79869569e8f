"""`machine`, and `assess` on programs that run.

A busy machine can stretch any time without limit. So the tests hold scores against the times in the
records, and assert only what a longer time cannot break; or they put times of their own there.
"""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from assessing import NINE, by_region, edit_records, flops, ncu, node, save, traffic, warned
from measuring import build, needs, records, script
from pytest import approx
from support import ENVIRONMENT, PROGRAM, ROOT, ask, fails, run, start, svg_texts


@pytest.fixture(autouse=True)
def _own_cache_and_no_counters(tmp_path, tmp_path_factory, monkeypatch):
    script("bin/likwid-perfctr", "echo Cannot get access to MSRs; exit 1")
    monkeypatch.setitem(ENVIRONMENT, "PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setitem(ENVIRONMENT, "XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp()))


def bound():
    return build("bound.c", "-O3", "-fopenmp")


def assess(*args):
    """On the node of assessing.node, so that no ceiling is measured."""
    return ask("assess", node(), "--repeat", 1, *args)


def test_the_ceilings_are_measured_where_they_belong_and_are_kept():
    """`make bench` holds the rates against LIKWID's; a loop that was optimised away fails here."""
    found = ask("machine")
    ceilings = {ceiling["name"]: ceiling for ceiling in found["ceilings"]}
    wide = {
        "AVX2+FMA": {"avx2", "fma"},
        "AVX-512": {"avx512f"},
        "SSE2": {"sse2"},
        "NEON": {"asimd"},
    }
    flags = set(Path("/proc/cpuinfo").read_text().split())
    assert ceilings.keys() & wide == {name for name, needed in wide.items() if needed <= flags}
    for name, least, most in (("scalar", 1e6, 1e11), ("memory", 1e7, 1e12)):  # one piece a window
        assert least < ceilings[name]["one_core"] < most
    assert all(ceiling["one_core"] < 5e12 for ceiling in ceilings.values())
    before = 0
    for level in (f"L{n}" for n in (1, 2, 3) if (found[f"l{n}_bytes"] or 0) > before):
        assert before < ceilings[level]["one_core_bytes"] < found[f"{level.lower()}_bytes"]
        before = found[f"{level.lower()}_bytes"]
    assert ceilings["memory"]["one_core_bytes"] >= min(8 * before, found["memory_bytes"] / 4)
    assert 1 <= found["usable_cores"] <= min(found["cores"], len(os.sched_getaffinity(0)))
    (kept,) = Path(ENVIRONMENT["XDG_CACHE_HOME"]).glob("treering/machine-*")
    assert json.loads(kept.read_text()) == found
    kept.write_text(json.dumps(found | {"busy": 0}))  # those of a busy node may be measured again
    assert ask("machine", "-o", "ceilings.svg")["ceilings"] == found["ceilings"]
    assert any(text.startswith("memory ") for text in svg_texts("ceilings.svg"))
    core = ask("assess", "--cores", 1, "--repeat", 1, "--", "true")["core"]
    assert core["peak_flops"] == ceilings["scalar"]["one_core"]


def test_arithmetic_and_memory_bound_programs_are_told_apart():
    app, cores = bound(), {}
    for name, operations, moved in (("arithmetic", 320e6, 128), ("memory", 80e6, 1920e6)):
        core = cores[name] = assess("--records", name, "--cores", 1, "--", app, name)["core"]
        (seconds,) = by_region(*records(f"{name}/cores"), "time")[name]
        assert core["score"] == approx(operations / seconds / 10e9)
        assert core["bandwidth_share"] == approx(moved / seconds / 10e9)
    assert cores["memory"]["rating"] == "red"
    assert [row["bound"] for row in ask("roofline", "arithmetic")] == ["compute"]
    assert [row["bound"] for row in ask(*cores["memory"]["command"].split()[1:])] == ["bandwidth"]


def test_serial_and_parallel_programs_are_told_apart():
    def a_second_for_each_task(record):
        record["result"]["time"] = max(calls or 0 for calls in by_region(record, "calls")["task"])

    app = bound()
    for name, tasks, expected in (("serial", 4, (1, "red")), ("parallel", 1, (4, "green"))):
        found = assess("--records", name, "--cores", "1,4", "--", app, name)
        points = found["intra_node"]["points"]
        one, four = (record["result"]["time"] for record in records(f"{name}/cores"))
        assert one >= 4 * 0.05 and four >= tasks * 0.05
        assert [point["efficiency"] for point in points] == approx([1, one / 4 / four])
        assert ask("assess", name) == found
        assert ask("assess", f"{name}/cores", "--node-cores", 4)["intra_node"]["points"] == points
        edit_records(f"{name}/cores", a_second_for_each_task)
        topic = ask("assess", f"{name}/cores", "--node-cores", 4)["intra_node"]
        assert (topic["p80"], topic["rating"]) == expected
    found = ask("assess", "serial/cores", "--node-cores", 4)
    assert found["next"] == "intra_node"
    run(*found["intra_node"]["command"].split()[1:])


def test_an_io_bound_program_is_told_from_one_without_files():
    app, options = bound(), ("--cores", 1, "--thresholds", 1, 1, "--")
    found, other = assess(*options, app, "files"), assess(*options, app, "serial")
    (record,) = records("assessment/cores")
    assert [by_region(record, "bytes")[f"file {way}"] for way in ("read", "write")] == [
        [100 << 20]
    ] * 2
    moving = sum(by_region(record, "time")[f"file {way}"][0] for way in ("read", "write"))
    assert found["io"]["score"] == approx(1 - moving / record["result"]["time"])
    assert (found["io"]["rating"], found["next"]) == ("red", "io")
    assert (other["io"]["score"], other["io"]["rating"]) == (1, "green")
    assert "file write" in run(*shlex.split(found["io"]["command"])[1:]).stdout
    assert ask("assess", "assessment/cores")["io"]["score"] == found["io"]["score"]


def test_what_could_not_be_measured_says_why():
    found = assess("--cores", 1, "--", build("regions.c", "-static"))
    assert [found[topic]["rating"] for topic in ("core", "io", "gpu", "inter_node")] == [None] * 4
    assert "likwid-perfctr does not work here" in found["core"]["finding"]
    assert "static program" in found["io"]["finding"]


def test_the_usual_sweep_is_pinned_and_has_a_serial_build_to_compare_with():
    app = script("app", 'echo "$1 $OMP_NUM_THREADS $(nproc)" >> calls')
    topic = assess("--node-cores", 2, "--serial", "true", "--", app, "{threads}")["intra_node"]
    cores = [point["cores"] for point in topic["points"]]
    assert cores in ([1], [1, 2])
    assert set(Path("calls").read_text().splitlines()) == {f"{n} {n} {n}" for n in cores}
    (serial,) = records("assessment/serial")
    assert (serial["command"], serial["result"]["time"]) == (["true"], topic["serial_seconds"])


def test_likwid_counts_where_it_works():
    save("FLOPS_DP", flops([8000]))
    save("MEM", traffic([5000]))
    script("bin/likwid-perfctr", 'group=$4; shift 4; "$@" && cat "$group"')
    core = assess("--cores", 1, "--", "true")["core"]
    assert (core["score"], core["bandwidth_share"]) == (0.8, 0.5)
    assert "would split" in assess("--cores", 1, "--", "true", "a b")["core"]["finding"]


def test_nvml_gives_the_utilisation_and_the_peak(monkeypatch, tmp_path):
    source = ROOT / "tests/programs/nvml.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", "libnvidia-ml.so.1"], check=True)
    monkeypatch.setitem(ENVIRONMENT, "LD_LIBRARY_PATH", str(tmp_path))
    counts = save("ncu.csv", ncu(**NINE | {"fadd": 10**13}))
    gpu = assess(counts, "--run-time", 1, "--cores", 1, "--", "true")["gpu"]
    assert (gpu["utilisation"], gpu["used_bytes"], gpu["memory_bytes"]) == (0.75, 2 << 30, 8 << 30)
    assert (gpu["peak_flops"], gpu["score"]) == (2 * 5000 * 2e9, 0.5)


def test_the_sweep_over_nodes_follows_the_rule():
    """Each run takes from 0.1 s to the test's 120, which leaves no efficiency near a threshold."""
    launcher = script("launch", 'echo "$1 $2 $N" >> calls; shift 2; exec "$@"')
    sweep = ("--nodes", "1,4000,8000", "--size", "1,1e8,1e9", "--env", "N={size}", "--cores", 1)
    found = assess(*sweep, "--launcher", f"{launcher} {{nodes}} {{ranks}}", "--", "sleep", 0.1)
    expected = ["1 4 1", "4000 16000 1", "4000 16000 1e8", "8000 32000 1e8"]
    assert Path("calls").read_text().splitlines()[2:] == expected
    topic = found["inter_node"]
    assert (topic["increases"], topic["n80"], topic["rating"]) == (1, 1, "green")


@needs("mpicc")
@pytest.mark.skipif(not (PROGRAM.parent / "examples/solver-mpi").exists(), reason="there is no MPI")
def test_pops_efficiencies_from_the_probe():
    def of_ten_seconds(record):
        record["result"]["time"] = 10
        for name, row in by_region(record, "time").items():
            seconds = {"MPI_Init": 2, "MPI_Mprobe": 4, "MPI_File_write_at_all": 1}.get(name, 0)
            row[:] = [None if time is None else seconds for time in row]

    launcher = ("--launcher", "mpiexec -n {ranks}", "--node-cores", 2, "--cores", 2)
    found = assess(*launcher, "--nodes", "1,2", "--", build("uneven.c", compiler="mpicc"))
    points = found["inter_node"]["points"]
    assert ask("assess", "assessment/nodes")["inter_node"]["points"] == points
    edit_records("assessment/nodes", of_ten_seconds)
    found = ask("assess", "assessment/nodes")
    # The first rank is outside MPI for 7 s and the others for 3, of the 8 s after MPI_Init.
    for point, useful in zip(found["inter_node"]["points"], (5, 4), strict=True):
        efficiencies = [point[key] for key in ("load_balance", "communication", "parallel")]
        assert efficiencies == approx([useful / 7, 7 / 8, useful / 8])
    assert (found["io"]["ranks"], found["io"]["score"]) == (4, 0.9)


def test_failed_runs():
    app = script("app", '[ "$1" = 1 ] || { echo too many; exit 3; }')
    topic = assess("--cores", "1,2", "--", app, "{threads}")["intra_node"]
    assert warned(topic, "cores/threads=2 failed after 'too many'")
    assert "no run succeeded" in fails("assess", node(), "--cores", 2, "-r", 1, "--", app)
    assert "finished assessment" in fails("assess", "--records", "assessment", "--", app)


def test_an_interrupted_assessment_goes_on():
    app = script("app", "echo >> calls; [ $(wc -l < calls) != 3 ] || { kill -INT $PPID; sleep 9; }")
    command = ("assess", node(), "--cores", 1, "--repeat", 2, "--", app)
    done = start(*command)
    assert (done.returncode, done.stdout) == (130, "")
    run(*command)
    assert len(Path("calls").read_text()) == 3 + 2  # a warm-up, and the run that was lacking
    assert not Path("assessment-2").exists()


def test_no_run_counts_for_a_program_that_was_built_again():
    command = ("assess", node(), "--cores", 1, "--records", "kept", "--", "./app")
    script("app", "exit 1")
    fails(*command)
    script("app", "kill -INT $PPID; sleep 9")
    assert start(*command).returncode == 130
    script("app", "true")
    assert "an earlier build" in fails(*command)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--", "mpirun", "-np", 4, "true"], "write {ranks}"),
        (["--launcher", "env", "--", "true"], "needs {ranks}"),
        (["--size", "1,2", "--", "true"], "needs {size}"),
        (["--nodes", "1,2", "--", "true"], "needs --slurm"),
        (["--cores", "4,2", "--", "true"], "ascending"),
        (["--serial", "./missing", "--", "true"], "not an executable"),
        (["missing.txt", "--", "true"], "missing.txt"),
        (["sleep", "1"], "a program to run goes after --"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(options, cause):
    assert cause in fails("assess", *options)
    assert not Path("assessment").exists()


def test_a_job_in_the_queue_keeps_its_folder():
    script("bin/sbatch", "echo 7")
    script("bin/squeue", "kill -INT $PPID; echo 7")
    assert start("assess", "--slurm", "--", "true").returncode == 130
    other = ("assess", "--slurm", "--records", "assessment", "--", "false")
    assert "the job of another command" in fails(*other)


@pytest.mark.usefixtures("slurm")
def test_through_slurm():
    app = script("app", 'echo "$SLURM_JOB_ID $SLURM_NTASKS" >> calls')
    found = assess("--slurm", "--sweep", "ranks", "--cores", "1,2", "--nodes", 1, "--", app)
    calls = [line.split() for line in Path("calls").read_text().splitlines()]
    assert len({job for job, _ in calls}) == 2
    assert {tasks for _, tasks in calls} == {"1", "2", "4"}
    assert [point["cores"] for point in found["intra_node"]["points"]] == [1, 2]
    assert [point["cores"] for point in found["inter_node"]["points"]] == [4]
