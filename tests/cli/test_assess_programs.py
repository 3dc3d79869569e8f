"""`machine`, and `assess` on programs that run. Only wide margins are asserted."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from assessing import NINE, flops, ncu, node, save, traffic, warned
from measuring import build, needs, script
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


def test_the_ceilings_are_in_order_and_are_kept():
    found = ask("machine")
    rates = {ceiling["name"]: ceiling["one_core"] for ceiling in found["ceilings"]}
    assert 1e8 < rates["scalar"] < 1e11
    assert 1e8 < rates["memory"] < 1e12
    assert all(rates["L1"] > 1.5 * rates["memory"] for _ in rates.keys() & {"L1"})
    assert all(rates[wide] > 1.5 * rates["scalar"] for wide in rates.keys() & {"AVX2+FMA", "NEON"})
    assert 1 <= found["usable_cores"] <= min(found["cores"], len(os.sched_getaffinity(0)))
    (kept,) = Path(ENVIRONMENT["XDG_CACHE_HOME"]).glob("treering/machine-*.json")
    assert json.loads(kept.read_text()) == found
    kept.write_text(json.dumps(found | {"busy": 0}))  # those of a busy node may be measured again
    assert ask("machine", "-o", "ceilings.svg")["ceilings"] == found["ceilings"]
    assert any(text.startswith("memory ") for text in svg_texts("ceilings.svg"))


def test_arithmetic_and_memory_bound_programs_are_told_apart():
    app, once = bound(), ("--cores", 1, "--repeat", 2, "--")
    arithmetic = ask("assess", "--records", "a", *once, app, "arithmetic")["core"]
    memory = ask("assess", "--records", "m", *once, app, "memory")["core"]
    assert arithmetic["score"] > 2 * memory["score"]
    assert memory["bandwidth_share"] > 1000 * arithmetic["bandwidth_share"]
    assert (memory["rating"], memory["intensity"]) == ("red", approx(1 / 24))
    assert [row["bound"] for row in ask("roofline", "a")] == ["compute"]
    assert [row["bound"] for row in ask(*memory["command"].split()[1:])] == ["bandwidth"]


def test_serial_and_parallel_programs_are_told_apart():
    app, options = bound(), ("--cores", "1,4", "--thresholds", 0.6, 0.5, "--")
    serial, parallel = assess(*options, app, "serial"), assess(*options, app, "parallel")
    assert (serial["intra_node"]["p60"], serial["intra_node"]["rating"]) == (1, "red")
    assert (parallel["intra_node"]["p80"], parallel["intra_node"]["rating"]) == (4, "green")
    assert (serial["next"], serial["io"]["score"]) == ("intra_node", 1)
    run(*serial["intra_node"]["command"].split()[1:])
    assert ask("assess", "assessment") == serial
    again = ask("assess", "assessment-2/cores", "--node-cores", 4)
    assert again["intra_node"]["points"] == parallel["intra_node"]["points"]


def test_an_io_bound_program():
    found = assess("--cores", 1, "--", bound(), "files")
    assert (found["io"]["rating"], found["next"]) == ("red", "io")
    assert "file write" in run(*shlex.split(found["io"]["command"])[1:]).stdout
    assert ask("assess", "assessment/cores")["io"]["score"] == found["io"]["score"]


def test_what_could_not_be_measured_says_why():
    found = assess("--cores", 1, "--", build("regions.c", "-static"))
    assert [found[topic]["rating"] for topic in ("core", "io", "gpu", "inter_node")] == [None] * 4
    assert "likwid-perfctr does not work here" in found["core"]["finding"]
    assert "static program" in found["io"]["finding"]


def test_the_usual_sweep_is_pinned_and_has_a_serial_build_to_compare_with():
    app = script("app", 'echo "$1 $OMP_NUM_THREADS $(nproc)" >> calls; sleep 0.3')
    topic = assess("--node-cores", 2, "--serial", "true", "--", app, "{threads}")["intra_node"]
    cores = [point["cores"] for point in topic["points"]]
    assert cores in ([1], [1, 2])
    assert set(Path("calls").read_text().splitlines()) == {f"{n} {n} {n}" for n in cores}
    assert topic["serial_seconds"] < topic["points"][0]["seconds"]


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
    """The small problem never gets faster, and the large one takes hardly longer."""
    launcher = script("launch", 'echo "$1 $2 $N" >> calls; shift 2; exec "$@"')
    sweep = ("--nodes", "1,4,8", "--size", "1,100,1000", "--env", "N={size}", "--cores", 1)
    found = assess(*sweep, "--launcher", f"{launcher} {{nodes}} {{ranks}}", "--", "sleep", 0.3)
    assert Path("calls").read_text().splitlines()[2:] == ["1 4 1", "4 16 1", "4 16 100", "8 32 100"]
    topic = found["inter_node"]
    assert (topic["increases"], topic["n80"], topic["rating"]) == (1, 1, "green")


@needs("mpicc")
@pytest.mark.skipif(not (PROGRAM.parent / "examples/solver-mpi").exists(), reason="there is no MPI")
def test_pops_efficiencies_from_the_probe():
    launcher = ("--launcher", "mpiexec -n {ranks}", "--node-cores", 2, "--cores", 2)
    found = assess(*launcher, "--nodes", "1,2", "--", build("uneven.c", compiler="mpicc"))
    two, four = found["inter_node"]["points"]
    assert 1 / 2 < two["load_balance"] < 0.9
    assert 1 / 4 < four["load_balance"] < two["load_balance"]
    assert four["parallel"] == approx(four["load_balance"] * four["communication"])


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
    ],
)
def test_a_mistake_is_named_before_anything_runs(options, cause):
    assert cause in fails("assess", *options)
    assert not Path("assessment").exists()


@pytest.mark.skipif("TREERING_TEST_SLURM" not in os.environ, reason="`make test-slurm` runs it")
def test_through_slurm():
    app = script("app", 'echo "$SLURM_JOB_ID $SLURM_NTASKS" >> calls')
    found = assess("--slurm", "--sweep", "ranks", "--cores", "1,2", "--nodes", 1, "--", app)
    calls = [line.split() for line in Path("calls").read_text().splitlines()]
    assert len({job for job, _ in calls}) == 2
    assert {tasks for _, tasks in calls} == {"1", "2", "4"}
    assert [point["cores"] for point in found["intra_node"]["points"]] == [1, 2]
    assert [point["cores"] for point in found["inter_node"]["points"]] == [4]
