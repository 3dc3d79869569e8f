"""`profile`, `hotspots` and `lines`, and the names that they show."""

import json
import os
import platform
import random
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from assessing import node
from measuring import ONCE, needs, script
from sampling import VERSION, about, needs_sampling, optimised, own, profile
from support import ROOT, ask, fails, run, start

pytestmark = needs_sampling
LOOPS = ROOT / "tests/programs/sample/loops.c"


def test_the_program_keeps_its_input_output_and_status():
    done = start("profile", "--", "sh", "-c", "cat; echo {x} >&2; exit 3", input="{words}\n")
    assert (done.returncode, done.stdout) == (3, "{words}\n")
    assert done.stderr.startswith("{x}\n")
    assert start("profile", "--", "sh", "-c", "kill -TERM $$").returncode == 128 + 15
    assert sorted(os.listdir("profiles")) == ["sh-1", "sh-2"]
    assert "is not an executable file" in fails("profile", "--", "./missing")
    assert "app" in fails("profile", "-o", ".", "--", script("app", "touch ran"))
    assert not Path("ran").exists()


def test_the_screen_ends_with_a_command_that_works():
    lines = profile(optimised("known.c", "-g")).stderr.splitlines()
    (command,) = (line for line in lines if line.startswith("  treering "))
    assert run(*shlex.split(command)[1:]).stdout
    found = ask("hotspots", "runs")
    activities = {row["activity"]: row["time"] for row in found["activities"]}
    assert activities["computing"] == about(0.3)
    assert activities["sleeping"] >= 0.1
    norm = next(row for row in found["functions"] if row["function"] == "norm")
    assert (norm["own"], norm["caller"]) == (about(0.15), "solve")
    assert {row["source"] for row in found["lines"][:2]} == {"WORK(0.15);", "WORK(seconds);"}


def test_a_program_that_is_ended_is_still_shown():
    done = start("profile", "--timeout", 0.3, "--", "sleep", 60)
    assert done.returncode == 128 + 15
    assert "sleeping" in done.stderr


def test_a_static_program_runs_and_nothing_is_made_up():
    done = profile(optimised("loops.c", "-static"))
    assert "no samples" in done.stderr
    assert "static" in done.stderr
    assert "was not sampled" in fails("hotspots", "runs")


@pytest.mark.parametrize("compiler", ["c++", pytest.param("clang++-14", marks=needs("clang++-14"))])
def test_cpp_names_are_plain_and_inlined_functions_are_seen(compiler):
    profile(optimised("names.cpp", "-g", compiler=compiler))
    times = own()
    for name in "mesh::Grid<double>::relax", "mesh::inlined", "hidden":
        assert times[f"main/{name}"] == about(0.03)
    assert times["main/logarithms/log"] > 0.015  # whose code has another name, or none


@needs("gfortran")
@pytest.mark.parametrize("flags", [["-O0"], ["-O2", "-g"]])
def test_fortran_names_are_the_same_in_two_builds(flags):
    profile(optimised("names.f90", *flags, compiler="gfortran"))
    assert own()["main/drive/solver::relax"] == about(0.03)


def test_a_stripped_program_borrows_no_name_and_a_debug_file_gives_them_back():
    app = optimised("known.c", "-g", "-Wl,--export-dynamic-symbol=solve")
    subprocess.run(["objcopy", "--only-keep-debug", app, "app.debug"], check=True)
    subprocess.run(["strip", app], check=True)
    assert "app is stripped" in profile(app).stderr
    below = sorted(t for path, t in own().items() if path.count("/") == 2 and "solve/app+" in path)
    assert below == [about(0.1), about(0.15)]
    assert own().get("main/solve", 0) == about(0)

    subprocess.run(["objcopy", "--add-gnu-debuglink=app.debug", app], check=True)
    profile(app, folder="named")
    assert own(folder="named")["main/solve/stencil"] == about(0.15)
    assert ask("hotspots", "named")["lines"]


def test_a_program_that_was_built_again_gives_no_wrong_names():
    profile(optimised("known.c"))
    optimised("loops.c")
    (folder,) = Path("runs").rglob("probe")
    done = run("flat", folder)
    assert "has changed since it ran" in done.stderr
    assert "axpy" not in done.stdout
    assert own()["main/solve/stencil"] == about(0.15)


def test_lines_show_the_source_as_it_was_built():
    shutil.copy(LOOPS, ".")
    os.utime("loops.c", (0, 0))
    subprocess.run(["cc", "-O1", "-g", f"-I{LOOPS.parent}", "loops.c", "-o", "app"], check=True)
    profile("./app")
    rows = ask("lines", "runs", "--function", "chai")
    assert sum(row["own"] or 0 for row in rows) == pytest.approx(own()["main/chain"], abs=0.003)
    hottest = max(rows, key=lambda row: row["own"] or 0)
    assert hottest["source"] == LOOPS.read_text().splitlines()[hottest["line"] - 1]
    assert "a * 0.5" in hottest["source"] or "i < 100000" in hottest["source"]

    os.utime("loops.c", (2**31 - 1, 2**31 - 1))
    done = run("lines", "runs", "--function", "chain")
    assert "has changed since the run" in done.stderr
    assert "a * 0.5" not in done.stdout
    assert "a * 0.5" in run("lines", "runs", "--function", "chain", "--source", LOOPS.parent).stdout
    assert "chain" in fails("lines", "runs", "--function", "chein")


@pytest.mark.skipif("capstone" not in VERSION, reason="this build has no Capstone")
def test_vector_and_scalar_loops_are_told_apart():
    is_wide = platform.machine() == "x86_64" and " avx2" in Path("/proc/cpuinfo").read_text()
    app = optimised("loops.c", "-O3", *(["-mavx2"] if is_wide else []))
    profile(app)
    mix = {row["function"]: row["instructions"] for row in ask("hotspots", "runs")["functions"]}
    assert mix["axpy"]["width"] == ("256 bits" if is_wide else "128 bits")
    assert mix["axpy"]["vector"] > 0.1 > mix["axpy"]["scalar"]
    assert mix["chain"]["scalar"] > 0.1 > mix["chain"]["vector"] + mix["chain"]["memory"]

    options = [node(), "--cores", 1, "--repeat", 1]
    core = ask("assess", *options, "--", app)["core"]
    assert core["score"] is None
    assert "is vectorised" in core["finding"]


def test_a_campaign_samples():
    Path("c").write_text(f"[app]\ncommand = {optimised('known.c')}\nsample = yes\n")
    run("run", "--campaign", "c", *ONCE)
    assert own()["main/solve/stencil"] == about(0.15)


def write_record(path, samples, commit=None):
    """A run in which each function has this many samples of 4 ms."""
    seconds = [0.004 * count for count in samples.values()]
    time = {"name": "time", "unit": "s", "kind": "inclusive", "combine": "sum"}
    record = {
        "format": "treering-run",
        "version": 1,
        "status": "ok",
        "benchmark": "app",
        "git": commit and {"commit": f"{commit:040x}", "depth": commit},
        "date": f"2024-01-01T00:{(commit or 0):02}:00Z",
        "result": {"time": sum(seconds) + 0.01},
        "profile": {
            "regions": [{"name": name, "parent": None} for name in samples],
            "locations": [{"rank": 0, "thread": 0}],
            "metrics": [time | {"values": [value or None for value in seconds]}],
            "code": {"samples": sum(samples.values()), "cpu_time": sum(seconds), "functions": []},
        },
    }
    Path(path).write_text(json.dumps(record))


def test_diff_leaves_out_what_sampling_alone_explains():
    write_record("old.json", {"same": 100, "rare": 0, "slower": 100, "MPI_Wait": 1})
    write_record("new.json", {"same": 120, "rare": 3, "slower": 200, "MPI_Wait": 2})
    rows = ask("diff", "old.json", "new.json")
    assert {row["name"] for row in rows if row["sampling_noise"]} == {"same", "rare"}
    text = run("diff", "old.json", "new.json").stdout
    assert "slower" in text
    assert "same" not in text


def test_a_history_finds_a_slower_function_and_no_step_in_sampling_noise():
    rng = random.Random(1)
    weights = {f"f{i}": 0.3 * 1.03**i for i in range(150)} | {"slower": 300}
    for commit in range(1, 41):
        weights["slower"] = 300 if commit <= 20 else 450
        drawn = rng.choices(list(weights), list(weights.values()), k=round(sum(weights.values())))
        write_record(f"{commit}.json", {name: drawn.count(name) for name in weights}, commit)
    text = run("history", "changes", ".", "--region", "*", "--format", "csv").stdout
    assert "slower" in text
    assert not [name for name in weights if f"{name}," in text and name != "slower"]


def test_damaged_samples_get_a_message():
    profile(optimised("mixed.c"))
    (lines,) = (path.read_text().splitlines() for path in Path("runs").rglob("*.probe"))
    first = lines.index("module sample")
    rng = random.Random(1)
    Path("damaged").mkdir()
    statuses = set()
    for _ in range(12):
        damaged = lines.copy()
        at = rng.randrange(first + 1, len(lines) - 1)
        words = damaged[at].split()
        words[rng.randrange(len(words))] = rng.choice(["0", "1", "9", "-1", "x", "1e18", "worker"])
        damaged[at] = " ".join(words)
        Path("damaged/a.probe").write_text("\n".join(damaged) + "\n")
        statuses.add(start("hotspots", "damaged").returncode)
    assert statuses == {0, 2}


def test_the_answer_does_not_pass_over_time_that_is_in_no_function():
    """The ranks ran for 0.273 s on average, of which 0.082 s were in MPI_Init."""
    record = (ROOT / "tests/stored/record-1-sampled.json").read_text()
    Path("quick.json").write_text(record)
    Path("slow.json").write_text(record.replace('"time": 0.299593', '"time": 10'))
    answer = run("hotspots", "quick.json").stdout.splitlines()[0]
    assert answer == "The largest share of the time, 27.3%, goes to MPI_Init."
    assert run("hotspots", "slow.json").stdout.splitlines()[0] == (
        "For 97.3% of the time, the program is launching and ending. "
        "Of its functions, MPI_Init takes most, 0.8%."
    )
