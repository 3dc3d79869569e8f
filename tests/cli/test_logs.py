"""The timers that programs print, and users' own patterns."""

import gzip
import json

import profiles
import pytest
from pytest import approx
from support import CORPUS, ask, by_path, fails, run, start, values
from writers import logs
from writers.logs import LOGS


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def inclusive(*args):
    return values(*args, "--metric", "time (inc)")


def metadata(path):
    return ask("info", path)["runs"][0]["metadata"]


def efficiencies(*args):
    rows = ask("scaling", *args, "--scaling", "strong")
    return [row["efficiency"] for row in rows if not row["path"]]


TIMES = {
    "lammps": {"": 8, "Pair": 4, "Comm": 2, "Other": 2},
    "gromacs": {
        "": 10.125,
        "Force": 8,
        "PME GPU mesh": 6,
        "PME GPU mesh/PME spread": 2,
        "PME wait for PP": 4.125,
        "Rest": 2.125,
    },
    "espresso": {
        "": 3660,
        "init_run": 60,
        "electrons": 3500,
        "electrons/c_bands": 3000,
        "electrons/c_bands/cegterg": 2900,
        "electrons/c_bands/cegterg/h_psi": 2000,
        "fftw": 1800,
    },
    "cp2k": {"": 10, "qs_energies": 9, "fft3d_ps": 6},
    "vasp": {
        "": 10,
        "LOOP+": 7,
        "LOOP+/LOOP": 5.5,
        "LOOP+/LOOP/POTLOK": 1,
        "LOOP+/LOOP/EDDAV": 4.5,
        "LOOP+/FEWALD": 0.5,
        "LOOP+/FORNL": 1,
    },
    "petsc": {
        "": 10,
        "Main Stage": 2,
        "Main Stage/VecSet": 1,
        "Solve: twice": 8,
        "Solve: twice/KSPSolve": 7.5,
        "Solve: twice/MatMult": 6,
    },
    "amrex": {"": 10, "Fill<2, 3>()": 6, "main()": 9.5},
    "gptl": {"": 10, "total": 10, "total/time step": 6, "total/time step/halo": 7},
    "gptl-summary": {"": 10, "total": 9, "output": 1.5},
    "teuchos": {"": 10, "App (all)": 9, "Op*x": 6},
    "teuchos-yaml": {"": 10, "App: all": 9},
    "teuchos-compact": {"": 10, "App: all": 9, "op": 6},
    "teuchos-stacked": {"": 10, "solve": 9, "solve/Op: x": 6, "Remainder": 1},
    "dealii": {"": 10, "Solve system": 6},
    "dealii-spread": {"": 10, "Solve": 6},
    "parthenon": {"": 10},
    "athena": {"": 10},
}


def below_root(times):
    return {path.partition("/")[2]: seconds for path, seconds in times.items()}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_gives_its_timers_and_counts_no_time_twice(tmp_path, name):
    log = write(tmp_path / "job.out", LOGS[name])
    assert below_root(inclusive(log)) == approx(TIMES[name])
    own = values(log, "--metric", "time (exc)").values()
    assert min(filter(None, own)) > 0
    assert sum(filter(None, own)) == approx(TIMES[name][""])


@pytest.mark.parametrize("name", LOGS)
def test_prefixes_and_stray_lines_change_nothing(tmp_path, name):
    prefixes = [" 0: ", "[0] ", "[1,0]<stdout>:", "nid001 0: ", "2026-01-01T00:00:00.1Z "]
    for number, prefix in enumerate(prefixes):
        stray = "srun: Job step creation still disabled, retrying\r\n"
        stray += "" if "Z" in prefix else prefix.replace("0:", "3:").replace("0]", "3]") + "hi\n"
        lines = [f"{prefix}{line}\r\n{stray}" for line in LOGS[name].splitlines()]
        write(tmp_path / f"{number}.out", "".join(lines))
    rows = ask("table", tmp_path, "--metric", "time (inc)", "--pattern", "{number}.out")
    for number in range(len(prefixes)):
        own = by_path(row for row in rows if row["run"] == f"{number}.out")
        assert below_root(own) == approx(TIMES[name]), prefixes[number]


@pytest.mark.parametrize("name", LOGS)
def test_a_cut_off_log_is_a_failed_run_or_has_no_wrong_number(tmp_path, name):
    text = LOGS[name]
    for size in [*range(len(text) // 3, len(text), 5), len(text)]:
        write(tmp_path / f"{size}.out", text[:size])
    rows = ask("table", tmp_path, "--metric", "time (inc)")
    assert len(rows) >= len(TIMES[name])
    for row in rows:
        path, seconds = "/".join(row["path"][1:]), next(iter(row["metrics"].values()))
        is_processor_time = name == "athena" and seconds == 40  # before its wall time
        assert seconds == approx(TIMES[name][path]) or is_processor_time, row


def test_a_run_says_what_it_ran_on(tmp_path):
    for name in ("lammps", "gromacs", "espresso", "cp2k", "vasp", "petsc", "amrex"):
        found = metadata(write(tmp_path / name, LOGS[name]))
        assert (found["ranks"], found["threads"]) == (4, 2), name
        assert found["version"][0].isdigit(), name
    assert metadata(tmp_path / "gromacs")["gpus"] == metadata(tmp_path / "amrex")["gpus"] == 4
    assert metadata(tmp_path / "lammps")["atoms"] == 4000
    assert metadata(write(tmp_path / "dealii", LOGS["dealii"]))["dofs"] == 1048576
    assert values(tmp_path / "lammps", "--metric", "atom-step/s")["LAMMPS"] == 1.5e6
    assert values(tmp_path / "amrex", "--metric", "calls")["AMReX/Fill<2, 3>()"] == 40
    stacked = write(tmp_path / "stacked", logs.TEUCHOS_STACKED)
    assert values(stacked, "--metric", "max time")["Trilinos/solve"] == 10
    assert values(tmp_path / "petsc", "--metric", "min time")["PETSc/Main Stage/VecSet"] == 0.001


def test_imbalance_comes_from_the_spread_that_a_log_prints(tmp_path):
    worst = ask("imbalance", write(tmp_path / "log", logs.lammps()))[0]
    assert (worst["name"], worst["mean"], worst["max"]) == ("Pair", 4, 4.8)


def test_a_folder_of_logs_is_a_study_that_names_its_failed_runs(tmp_path):
    write(tmp_path / "2/log.lammps", logs.lammps(8, 4))
    write(tmp_path / "slurm-1.out", "module loaded\n" + logs.lammps(8, 4))  # the same run
    (tmp_path / "4.gz").write_bytes(gzip.compress(logs.lammps(5, 8).encode()))
    killed = logs.lammps(1, 16) + logs.lammps_stage(3).partition("Loop")[0]
    write(tmp_path / "killed.out", killed)
    write(tmp_path / "README.md", logs.lammps(1, 32))
    assert len(ask("info", tmp_path)["runs"]) == 2
    assert efficiencies(tmp_path) == approx([1, 0.8])
    assert efficiencies(tmp_path, "--metric", "timesteps/s") == approx([1, 0.8])
    assert "1 run that failed or timed out: " in run("info", tmp_path).stderr
    assert "killed.out: every run failed" in fails("tree", tmp_path / "killed.out")


def test_profiles_take_the_place_of_the_logs_in_their_folder(tmp_path):
    log = write(tmp_path / "a/job.out", logs.lammps())
    profiles.spot(tmp_path / "b.cali", "main 1", "main 1")
    assert list(values(tmp_path)) == ["main"]
    assert "read only when named" in run("info", tmp_path).stderr
    assert len(ask("info", tmp_path, log)["runs"]) == 2


def test_of_a_log_and_the_screen_the_fuller_one_counts(tmp_path):
    write(tmp_path / "a.err", logs.GROMACS_SCREEN.format(""))
    write(tmp_path / "md.log", logs.GROMACS)
    assert below_root(inclusive(tmp_path)) == TIMES["gromacs"]


def test_stages_add_up_and_restarts_are_runs(tmp_path):
    text = logs.lammps(2) + logs.lammps_stage(8) + "LAMMPS (1 Jan 2026)\n" + logs.lammps(4)
    log = write(tmp_path / "log", text)
    rows = ask("table", log, "--metric", "time (inc)")
    first = by_path(row for row in rows if row["run"] == "log:1")
    assert (first["LAMMPS"], first["LAMMPS/run 2/Pair"]) == (10, 4)
    assert by_path(row for row in rows if row["run"] == "log:2")["LAMMPS/Pair"] == 2
    assert "left out 1 of its runs" in run("info", log).stderr


def test_a_report_that_continues_the_last_replaces_it(tmp_path):
    periodic = logs.dealii(5, 1, 3) + logs.dealii(10, 2, 6)
    assert inclusive(write(tmp_path / "a", periodic)) == {"deal.II": 10, "deal.II/Solve system": 6}
    reset = write(tmp_path / "b", logs.dealii(5, 1, 3) + logs.dealii(10, 1, 6))
    assert len(ask("info", reset)["runs"]) == 2
    killed = (
        periodic + "slurmstepd: error: *** JOB 7 ON a CANCELLED AT 2026 DUE TO TIME LIMIT ***\n"
    )
    assert "failed" in fails("tree", write(tmp_path / "c", killed))


def test_timers_that_exceed_their_parent_overlap(tmp_path):
    log = write(tmp_path / "a", logs.dealii(5, 1, 6))
    assert values(log, "--metric", "time (exc)") == {"deal.II": 5, "deal.II/Solve system": None}


def test_a_report_is_found_at_any_place_after_a_long_output(tmp_path):
    for shift in range(24):
        size = 2 * 65536 - 40 + shift  # around the end of a piece that is read
        write(
            tmp_path / f"{shift}.out", ("  7 KSP Residual 1e-3\n" * 9999)[:size] + "\n" + logs.PETSC
        )
    assert len(ask("info", tmp_path)["runs"]) == 24


def test_the_files_of_gptl_are_one_run(tmp_path):
    write(tmp_path / "timing.0", logs.gptl(4))
    write(tmp_path / "timing.1", logs.gptl(8))
    assert inclusive(tmp_path)["GPTL/total/time step"] == 6
    assert values(tmp_path, "--metric", "max time")["GPTL/total/time step"] == 8
    write(tmp_path / "timing.summary", logs.GPTL_SUMMARY)
    assert [found["ranks"] for found in ask("info", tmp_path)["runs"]] == [4]


def test_patterns_describe_another_program(tmp_path):
    write(tmp_path / "logs/treering.patterns", logs.PATTERNS)
    log = write(tmp_path / "logs/4.out", logs.wave(4, 6))
    write(tmp_path / "logs/8.out", logs.wave(8, 3) + logs.wave(16, 1) + "diverged\n")
    assert inclusive(log) == {"wave": 8, "wave/step": 6, "wave/step/solve": 6, "wave/output": 1}
    assert values(log, "--metric", "zones")["wave"] == 1.5e6
    assert (metadata(log)["cells"], metadata(log)["version"]) == (1e6, "1.10")
    assert efficiencies(tmp_path / "logs") == approx([1, 0.8])


def test_patterns_take_tables_indentation_and_ranks(tmp_path):
    own = "unit = ms\ntable = Timers\nend = ---\ntimer = {indent}{region} {time} {calls}\n"
    text = "step 1 2\nTimers\n---\na 900 1\n  b c 300 2\nd 100 1\n---\nstep 3 4\n"
    args = [write(tmp_path / "log", text), "--log-patterns", write(tmp_path / "p", own)]
    assert below_root(inclusive(*args)) == approx({"": 1, "a": 0.9, "a/b c": 0.3, "d": 0.1})
    write(tmp_path / "p", "repeats = last\ntimer = [{rank}] {region} took {time}\n")
    write(tmp_path / "log", "[0] a took 1\n[1] a took 6\n[0] a took 2\n")
    assert inclusive(*args)["program/a"] == 4
    assert values(*args, "--metric", "max time")["program/a"] == 6


def test_one_command_shows_what_each_pattern_matched(tmp_path):
    args = [write(tmp_path / "log", logs.wave()), "--log-patterns"]
    rows = ask("patterns", *args, write(tmp_path / "p", logs.PATTERNS))
    timers = [row for row in rows if "{region}" in row["pattern"]]
    assert [(row["matches"], row["line"]) for row in timers] == [(3, 3), (3, 4), (3, 5)]
    assert timers[2]["fields"] == "region=output, time=0:01"
    assert "  diverged  (0 lines)" in run("patterns", *args, tmp_path / "p").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("timre = {region} {time}", "unknown key 'timre'"),
        ("timer = {region} took", "needs the field {time}"),
        ("total = {time", "'{' is not closed"),
        ("total = {time:(}", "no regular expression"),
        ("unit = apples", "no unit of time"),
        ("figure = {value}", "expected 'figure NAME"),
        ("total", "expected 'KEY = PATTERN'"),
    ],
)
def test_a_fault_in_the_patterns_is_named_with_its_line(tmp_path, line, message):
    own = write(tmp_path / "p", f"# mine\n{line}\n")
    error = fails("tree", write(tmp_path / "log", "a\n"), "--log-patterns", own)
    assert f"{own}:2: " in error
    assert message in error


def test_compare_names_the_timer_that_grew(tmp_path):
    for side, seconds in (("old", 8), ("new", 12)):
        for repeat in range(6):
            write(tmp_path / side / f"{repeat}.out", logs.lammps(seconds + repeat / 100))
    done = start("compare", tmp_path / "old", tmp_path / "new", "--format", "json")
    found = next(b for b in json.loads(done.stdout)["benchmarks"] if b["metric"] == "time")
    assert found["verdict"] == "slower"
    assert found["regions"][0]["region"].endswith("Pair")


def test_real_logs_give_the_times_that_they_print():
    folder = CORPUS.parent / "logs"
    if not folder.is_dir():
        pytest.skip("../shared is missing")
    for want in json.loads((folder / "expected.json").read_text()):
        if "whole" in want:
            times = inclusive(folder / want["file"])
            assert next(iter(times.values())) == approx(want["whole"]), want["file"]
