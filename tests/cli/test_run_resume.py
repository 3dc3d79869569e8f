"""A record belongs to the program that made it: when a sweep goes on, and when it stops."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from measuring import ONCE, await_file, records, script
from profiles import write
from support import ENVIRONMENT, PROGRAM, ask, fails, run, start


def sweep(values, *rest):
    return ("run", *ONCE, "-p", f"n={values}", *rest)


def compile_c(source, *flags):
    subprocess.run(["cc", "-x", "c", "-", *flags], input=source, text=True, check=True)


def library(value):
    compile_c(f"int f(void) {{ return 0 * {value}; }} int g = {value};", "-shared", "-o", "libf.so")


@pytest.mark.parametrize("values", ["1", "1,2", "2"])
def test_a_new_build_stops_the_sweep_whichever_cases_it_has(values):
    run(*sweep(1, "--", script("app", "echo old")))
    before = records()
    message = fails(*sweep(values, "--", script("app", "echo new")))
    assert ": app has changed; --fresh" in message
    assert records() == before


def test_the_same_bytes_built_again_go_on():
    run(*sweep(1, "--", script("app", "echo $1 >> calls"), "{n}"))
    run(*sweep("1,2", "--", script("app", "echo $1 >> calls"), "{n}"))
    assert Path("calls").read_text() == "1\n2\n"


@pytest.mark.parametrize(
    ("words", "edited"),
    [
        (["--", "sh", "job.sh"], "job.sh"),
        (["--", "sh", "job.sh"], "bin/app"),
        (["--", "sh", "-c", "cd . && bin/app"], "bin/app"),
        (["--", "bin/wrapper"], "bin/app"),
        (["--launcher", "sh job.sh", "--", "true"], "job.sh"),
        (["--input", "deck", "--", "true"], "deck"),
        (["--", "cat", "deck"], "deck"),
        (["--", "true", "--in=deck"], "deck"),
        (["--", "sh", "-c", "cat <deck"], "deck"),
    ],
)
def test_a_changed_file_is_named(words, edited):
    script("bin/app", "true")
    script("bin/wrapper", '"$(dirname "$0")/app"')
    write("job.sh", "bin/app\n")
    write("deck", "nx 10\n")
    run(*sweep(1, *words))
    with open(edited, "a") as file:
        file.write("# edited\n")
    assert f"{Path(edited).name} has changed" in fails(*sweep("1,2", *words))


@pytest.mark.parametrize("start", [["python3", "src/app.py"], ["python3", "-m", "src.app"]])
@pytest.mark.parametrize(
    "edited", ["solver.py", "grid/__init__.py", "grid/mesh.py", "grid/cells.py", "fast.abi3.so"]
)
def test_a_module_that_a_python_script_imports_counts(start, edited):
    write("src/app.py", "if False:\n    import os, solver as s\n    from grid import (\n mesh)\n")
    write("src/grid/mesh.py", "from .cells import count\nimport fast\n")
    folder = "src" if "-m" not in start else "."
    if folder == ".":
        Path("src/grid").rename("grid")
    for name in ("solver.py", "grid/__init__.py", "grid/cells.py", "fast.abi3.so", "unused.py"):
        write(f"{folder}/{name}", "count = 1\n")
    run(*sweep(1, "--", *start))
    write(f"{folder}/unused.py", "count = 2\n")
    run(*sweep(1, "--", *start))
    with open(f"{folder}/{edited}", "a") as file:
        file.write("count = 2\n")
    assert f"{Path(edited).name} has changed" in fails(*sweep("1,2", "--", *start))


def test_a_library_of_the_same_build_counts_also_behind_a_script():
    library(1)
    compile_c("int f(void); int main(void) { return f(); }", "-o", "app", "-L.", "-lf")
    commands = [
        sweep(1, "--env", "LD_LIBRARY_PATH=.", "--", program)
        for program in ("./app", script("job", "./app"))
    ]
    for command in commands:
        run(*command)
    library(2)
    for command in commands:
        assert "libf.so has changed" in fails(*command)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--env", "X=2"], "--env X"),
        (["--probe"], "--probe"),
        (["--no-pin"], "--no-pin"),
        (["--scaling", "weak"], "--scaling"),
        (["--figure", r"f=(\d+)"], "--figure f"),
        (["--launcher", "nice"], "--launcher"),
        (["--derive", "m=3*n"], "--derive m"),
        (["--keep-env", "PATH"], "the variable PATH"),
    ],
)
def test_a_changed_option_is_named(options, named):
    usual = ("--env", "X=1", "--derive", "m=2*n")
    run(*sweep(1, *usual, "--", "true"))
    assert f": {named} has changed" in fails(*sweep(1, *usual, *options, "--", "true"))


def test_only_recorded_variables_count(monkeypatch):
    run(*sweep(1, "--", "true"))
    monkeypatch.setitem(ENVIRONMENT, "UNRELATED", "1")
    run(*sweep("1,2", "--timeout", 60, "--", "true"))
    monkeypatch.setitem(ENVIRONMENT, "OMP_SCHEDULE", "dynamic")
    assert "the variable OMP_SCHEDULE has changed" in fails(*sweep(3, "--", "true"))


def test_a_shells_loop_over_cases_goes_on(monkeypatch):
    for n in "12":
        monkeypatch.setitem(ENVIRONMENT, "OMP_NUM_THREADS", n)
        run(*sweep(n, "--name", "app", "--", script(f"app{n}", f"echo {n}"), n))
    assert len(records()) == 2


def test_a_file_that_the_runs_write_is_no_change():
    command = ("--warmup", 0, "--", "sh", "-c", "date +%N >> out")
    run("run", "-r", 2, *command)
    run("run", "-r", 4, *command)
    assert len(records()) == 4


def test_a_rotated_token_goes_on_and_is_stored_nowhere():
    for number, token in enumerate(["hunter2-old", "hunter2-new"], 1):
        secrets = ("--env", f"API_TOKEN={token}", "--", "true", f"--password={token}")
        run("run", "-r", number, "--probe", "--launcher", "nice", *secrets)
    assert len(records()) == 2
    stored = b"".join(path.read_bytes() for path in Path("runs").rglob("*") if path.is_file())
    assert b"hunter2" not in stored


@pytest.mark.parametrize(("edited", "when"), [("app", "during a run"), ("deck", "between two")])
def test_a_build_in_the_middle_of_a_sweep_stops_it(edited, when):
    """The second case's run edits the file, which only the first case names."""
    write("deck", "a")
    script("app", f'[ $1 = deck ] || echo "#" >> {edited}')
    run(*sweep("deck", "--", "./app", "{n}"))
    assert f"{edited} changed {when}" in fails(
        "run", "-r", 4, "--warmup", 0, "-p", "n=deck,other", "--", "./app", "{n}"
    )


@pytest.mark.parametrize("edited", ["deck", "job.sh"])
def test_an_input_that_is_edited_during_a_run_is_not_taken_for_an_output(edited):
    write("deck", "a")
    write("job.sh", f'echo >> calls; [ "$(wc -l < calls)" != 3 ] || echo "#" >> {edited}\n')
    assert f"{edited} changed during a run" in fails("run", "--", "sh", "job.sh", "deck")
    assert len(records()) == 1


def test_a_file_that_only_some_cases_write_is_an_output():
    write("out", "old")
    app = script("app", '[ $1 = 1 ] || date +%N >> "$2"')
    run("run", "-p", "n=1,2", "--", app, "{n}", "out")
    assert len(records()) == 6


def test_fresh_sets_everything_aside_and_deletes_nothing():
    run(*sweep("1,2", "--", script("app", "echo old")))
    old = {path.name: path.read_bytes() for path in Path("runs/app").iterdir()}
    done = run(*sweep(1, "--fresh", "--", script("app", "echo new")))
    assert "set 2 old records aside, in runs/.old/1" in done.stderr
    assert {path.name: path.read_bytes() for path in Path("runs/.old/1/app").iterdir()} == old
    assert Path("runs/.old/1/.work/app/n=1/r1/log.txt").read_text() == "old\n"
    assert len(ask("info", "runs")["runs"]) == 1
    assert "runs/.old/2" in run(*sweep(1, "--fresh", "--", "./app")).stderr


def test_fresh_with_only_spares_the_other_cases_of_the_same_build():
    command = sweep("1,2", "--fresh", "--only", "*=1", "--", script("app", "true"))
    run(*sweep("1,2", "--", "./app"))
    assert "set 1 old record aside" in run(*command).stderr
    script("app", "true; true")
    assert "set 2 old records aside" in run(*command).stderr


def test_a_finished_sweep_says_that_it_ran_nothing():
    assert "ran nothing" not in run(*sweep(1, "--", "true")).stderr
    assert "ran nothing" in run(*sweep(1, "--", "true")).stderr


def test_two_sweeps_cannot_share_a_case():
    app = script("app", "[ $1 = 2 ] || { echo > started; until [ -e go ]; do sleep 0.05; done; }")
    command = [PROGRAM, *map(str, sweep(1, "--", app, "{n}"))]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as first:
        try:
            await_file("started")
            for extra in ([], ["--fresh"]):
                message = fails(*sweep("1,2", *extra, "--", app, "{n}"))
                assert "another treering is measuring app/n=1" in message
            run(*sweep(2, "--", app, "{n}"))
        finally:
            Path("go").touch()
    assert first.returncode == 0
    assert len(records()) == 2


def half_done_by_the_first_release():
    """That release's key is the SHA-256 of the words with their lengths, and the parameters."""
    app = script("app", "echo $1 >> calls")
    write("deck", "nx 10\n")
    record = {
        "format": "treering-run",
        "version": 1,
        "key": hashlib.sha256(b" 5:./app 1:1\nn=1").hexdigest(),
        "status": "ok",
        "command": ["./app", "1"],
        "result": {"time": 1},
        "build": {
            "program": "app",
            "program_sha256": hashlib.sha256(Path(app).read_bytes()).hexdigest(),
        },
        "input": {"nx": 10},
    }
    Path("runs/app").mkdir(parents=True)
    write("runs/app/n=1.r1.json", json.dumps(record))
    return sweep("1,2", "--input", "deck", "--", app, "{n}")


def test_a_folder_of_the_first_release_goes_on():
    run(*half_done_by_the_first_release())
    assert Path("calls").read_text() == "2\n"


@pytest.mark.parametrize("edited", ["app", "deck"])
def test_a_folder_of_the_first_release_stops_at_a_change(edited):
    command = half_done_by_the_first_release()
    with open(edited, "a") as file:
        file.write("ny 20\n")
    assert f"{edited} has changed" in fails(*command)


def test_a_foreign_file_in_a_records_place_is_kept():
    Path("runs/true").mkdir(parents=True)
    write("runs/true/n=1.r1.json", "{}")
    assert start(*sweep(1, "--", "true")).returncode == 2
    assert Path("runs/true/n=1.r1.json").read_text() == "{}"


def test_a_comment_after_a_value_is_no_part_of_it():
    write(
        "c",
        "version 1 # format\nrepeat 1 ; enough\nwarmup 0 #none\n[a # b]\n"
        "param n = 1 # it's small\nparam c = #fff\nenv X = x#y  # see #4\n"
        "figure f = # got (\\d+) # (the count)\n"
        """command sh -c 'echo "$X $1 $2" > calls; echo "# got 7"' - {n} {c} # a > b; c\n"""
        "[d] # second\ncommand true\n",
    )
    assert [row["case"] for row in ask("run", "-c", "c")] == ["a%20%23%20b/n=1,c=%23fff", "d/run"]
    assert Path("calls").read_text() == "x#y 1 #fff\n"
    assert records()[0]["figures"][0]["value"] == 7
