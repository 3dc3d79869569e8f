"""`--count` through perf_event_open. Few virtual machines count instructions, so page faults stand
in for them. All but the event's type is the same."""

import json
import os
import shutil
from pathlib import Path

import pytest
from gits import commit, enter_repository
from measuring import ONCE, build, measure, needs, records, script
from pytest import approx
from support import ENVIRONMENT, ask, fails, run, start, values

STARTING = 150  # how much the faults of starting a program may vary


@pytest.fixture(autouse=True)
def _with_page_faults(monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "TREERING_COUNTER", "page-faults")
    if "forbidden" in start("run", "--count", "--dry-run", "--", "true").stderr:
        pytest.skip("this machine forbids perf_event_open")


def count(*args):
    shutil.rmtree("runs", ignore_errors=True)
    return measure("--count", *args)["result"]["instructions"]


def functions():
    return {path.removeprefix("run/"): value for path, value in values("runs").items()}


def test_the_count_is_exact_over_threads_and_children_and_names_the_function():
    app = build("faulting.c")
    less, more = (count("--", "sh", "-c", f"{app} {work}; true") for work in (0, 5000))
    assert more - less == approx(3 * 5000, abs=STARTING)
    assert functions()["work"] == approx(3 * 5000, rel=0.05)
    (record,) = records()
    assert record["result"]["counter"] == "page-faults"
    assert "time" not in record["result"]


def test_openmp_is_told_to_sleep_and_what_it_spins_all_the_same_is_left_out():
    policy = script("policy", '[ "$OMP_WAIT_POLICY $GOMP_SPINCOUNT" = "passive 0" ]')
    count("--env", "OMP_WAIT_POLICY=active", "--", policy)
    app = build("faulting.c")
    less, more = (count("--", app, 1000, waiting) for waiting in (5000, 20000))
    assert more == approx(less, abs=750)  # a twentieth of the further waiting
    assert "gomp_barrier_wait" not in functions()


@needs("mpirun")
def test_all_that_runs_inside_mpi_is_subtracted_exactly():
    app = (build("faulting.c", "-DMPI", compiler="mpicc"), 2000)
    plain, waiting = (count("--", "mpirun", "-np", 2, *app, faults) for faults in (0, 20000))
    assert waiting == approx(plain, abs=STARTING)
    assert plain == approx(2 * 3 * 2000, abs=2000)  # starting MPI alone causes thousands


@pytest.mark.parametrize(
    ("counter", "launcher"),
    [
        ("valgrind", "mpirun.openmpi"),
        ("page-faults", "/usr/bin/mpirun.openmpi"),
        ("page-faults", "mpirun.mpich"),
    ],
)
def test_the_ranks_of_a_script_are_counted_and_its_launcher_is_not(counter, launcher):
    if not shutil.which(launcher):
        pytest.skip(f"this machine has no {launcher}")
    ENVIRONMENT["TREERING_COUNTER"] = counter
    app = build("faulting.c")
    alone = count("--", app, 3000)
    assert count("--", script("job", f"{launcher} -np 2 {app} 3000")) == approx(2 * alone, rel=0.3)


def test_the_ranks_of_srun_in_a_script_are_counted(slurm):
    app = build("faulting.c")
    job = script("job", f"srun --overcommit -n 2 {app} 3000")
    assert count("--", job) == approx(2 * 3 * 3000, rel=0.15)


def test_ranks_that_were_not_reached_are_refused():
    script("elsewhere/mpirun", 'shift 2; "$@"')
    job = script("job", "./elsewhere/mpirun -np 2 true")
    assert "0 of 1 ranks were counted" in fails("run", "--count", *ONCE, "--", job)


@pytest.mark.parametrize(
    ("ending", "key", "value"), [("exit 3", "exit_status", 3), ("kill $$", "signal", 15)]
)
def test_a_counted_program_ends_as_it_would_alone(ending, key, value):
    assert start("run", "--count", *ONCE, "--", "sh", "-c", ending).returncode == 1
    assert records()[0]["result"][key] == value


def test_a_comparison_finds_a_few_percent_and_takes_the_pairs_that_it_needs():
    app = build("faulting.c")
    done = start(
        "compare", "--count", "--format", "json", "--old", f"{app} 1000", "--new", f"{app} 1100"
    )
    result = json.loads(done.stdout)
    (row,) = result["benchmarks"]
    assert (done.returncode, result["threshold"], row["verdict"]) == (1, 0.005, "slower")
    assert row["new"] - row["old"] == approx(300, abs=20)
    assert row["old_runs"] >= 8
    assert row["regions"][0]["region"].endswith("work")


def with_bad_counter(fault, counter, *args):
    library = Path(build("bad_counter.c", "-shared", "-fPIC")).resolve()
    variables = {"FAULT": fault, "TREERING_COUNTER": counter, "LD_PRELOAD": str(library)}
    variables["ASAN_OPTIONS"] = ENVIRONMENT.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return start("run", "--count", *ONCE, *args, "--", "true", env=ENVIRONMENT | variables)


@pytest.mark.parametrize(
    ("fault", "counter", "message"),
    [
        ("miscounts", "hardware", "for a loop of 40000000"),
        ("forbidden", "hardware", "perf_event_paranoid"),
        ("shared", "page-faults", "the counter ran for only 50.0% of the time"),
    ],
)
def test_a_counter_that_cannot_be_trusted_gives_no_count(fault, counter, message):
    if counter == "hardware" and os.uname().machine not in ("x86_64", "aarch64"):
        pytest.skip("this machine has no loop of known length")
    done = with_bad_counter(fault, counter)
    assert (done.returncode, records()) == (2, [])
    assert message in done.stderr


def test_valgrind_takes_the_place_of_a_counter_that_miscounts():
    assert with_bad_counter("miscounts", "").returncode == 0
    assert records()[0]["result"]["counter"] == "valgrind"


def test_the_counts_of_two_counters_are_never_compared_or_joined():
    enter_repository()
    for counter in "page-faults", "valgrind":
        commit(source=counter)
        ENVIRONMENT["TREERING_COUNTER"] = counter
        run("run", "--count", *ONCE, "-o", f"../{counter}", "--", "true")
    both = ("../page-faults", "../valgrind")
    assert "the counts of two counters" in fails("compare", *both)
    assert "page faults" in fails("diff", *both)
    assert "--count" in fails("run", "--count", *ONCE, "-o", both[0], "--", "true")
    run("history", "add", "../store", *both)
    rows = ask("history", "export", "../store", "-m", "instructions")
    assert {row["unit"] for row in rows} == {"page faults", "simulated"}


def test_a_campaign_may_count_some_benchmarks_and_time_others():
    Path("both.campaign").write_text("repeat 1\ncommand true\n[counted]\ncount yes\n[timed]\n")
    rows = {row["case"].split("/")[0]: row for row in ask("run", "-c", "both.campaign")}
    assert (rows["counted"]["time"], rows["timed"]["instructions"]) == (None, None)
    assert rows["counted"]["instructions"] > 0
    table = run("run", "-c", "both.campaign", "--only", "counted").stdout
    assert table.split()[:3] == ["case", "ok", "instructions"]


def test_stored_counts_are_held_to_the_threshold_of_counts():
    app = build("faulting.c")
    for name, work in ("old", 3000), ("new", 3090):
        run("run", "--count", "--warmup", 0, "-o", name, "--name", "app", "--", app, work)
    done = start("compare", "old", "new", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["threshold"]) == (1, 0.005)
