"""`treering run`: sweeps, failures, interruptions, and what reaches the program."""

import json
import os
import pty
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest
from measuring import ONCE, await_file, measure, python, records, script
from profiles import write
from support import ENVIRONMENT, PROGRAM, ROOT, ask, fails, run, start, values


def calls():
    return Path("calls").read_text().splitlines()


def logger(then=""):
    return script("app", f'echo "$*" >> calls\n{then}')


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def assert_ends(pid):
    deadline = time.monotonic() + 20
    while is_alive(pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_every_combination_is_warmed_up_and_repeated():
    rows = ask("run", "-p", "a=1,2", "-p", "b=x, y,z", "-r", 2, "--", logger(), "{a}-{b}")
    assert Counter(calls()) == {f"{a}-{b}": 3 for a in "12" for b in "xyz"}
    assert [(row["case"], row["ok"]) for row in rows][:2] == [
        ("app/a=1,b=x", 2),
        ("app/a=1,b=y", 2),
    ]
    assert len(records()) == 12


def test_each_round_has_an_order_of_its_own_that_the_seed_repeats():
    sweep = ("-p", "n=1,2,3,4,5,6", "-r", 2, "--warmup", 0, "--seed", 1, "--", logger(), "{n}")
    run("run", "-o", "a", *sweep)
    run("run", "-o", "b", *sweep)
    first, second = calls()[:6], calls()[6:12]
    assert sorted(first) == sorted(second) == list("123456")
    assert first != second
    assert calls()[:12] == calls()[12:]


def test_values_reach_the_program_as_they_are():
    nasty = "a b;touch x $(touch y) 'q' \"*\""
    echo = python(
        "import sys, os, json; json.dump([*sys.argv[1:], os.environ['V']], open('got', 'w'))"
    )
    record = measure("-p", f"v={nasty}", "--env", "V=<{v}>", "--", *echo, "{v}", "{{v}}", "${v}")
    assert json.loads(Path("got").read_text()) == [nasty, "{v}", "${v}", f"<{nasty}>"]
    assert record["parameters"] == {"v": nasty}
    assert sorted(os.listdir()) == ["got", "runs"]


@pytest.mark.parametrize("shell", [("sh", "-c"), ("/bin/bash", "-ec"), ("env", "sh", "-c")])
def test_a_value_that_a_shell_would_read_as_code_is_refused(shell):
    assert "--env" in fails("run", "-p", "v=1;touch x", "--", *shell, "echo {v}")
    run("run", *ONCE, "-p", "v=1.5", "--", *shell, "echo {v} > calls")
    assert calls() == ["1.5"]


def test_a_launcher_and_derived_parameters():
    launcher = script(
        "launch", 'echo "$1 $2" >> calls; n=$2; shift 2; for _ in $(seq $n); do "$@"; done'
    )
    app = script("app", 'echo "$*" >> calls')
    derived = ("--derive", "edge=round(10 * ranks^(1/3))", "--derive", "cells=edge^3")
    run(
        "run",
        *ONCE,
        "-p",
        "ranks=2,8",
        *derived,
        "--launcher",
        f"{launcher} -np {{ranks}}",
        "--",
        app,
        "{cells}",
    )
    assert Counter(calls()) == {"-np 2": 1, "2197": 2, "-np 8": 1, "8000": 8}
    assert [record["resources"]["ranks"] for record in records()] == [2, 8]


def test_threads_are_pinned():
    report = python("import os; print('cpus', len(os.sched_getaffinity(0)))")
    options = (*ONCE, "-p", "threads=1", "--figure", r"cpus=cpus (\d+)")
    run("run", *options, "-o", "pinned", "--", *report)
    run("run", *options, "-o", "free", "--no-pin", "--", *report)
    (pinned,), (free,) = records("pinned"), records("free")
    assert pinned["figures"][0]["value"] == 1
    assert pinned["environment"]["OMP_NUM_THREADS"] == "1"
    assert int(pinned["environment"]["OMP_PLACES"].strip("{}")) in os.sched_getaffinity(0)
    assert free["figures"][0]["value"] == len(os.sched_getaffinity(0))
    assert "9999 threads shared" in run("run", *ONCE, "-p", "threads=9999", "--", "true").stderr


def test_wall_time_cpu_time_and_memory():
    code = "import time; b = b'x' * 200_000_000; time.sleep(0.2); print('cpu', time.process_time())"
    record = measure("--figure", r"own=cpu (\S+)", "--", *python(code))
    result, own = record["result"], record["figures"][0]["value"]
    assert own <= result["cpu_time"] + 0.01 <= result["time"] - 0.15
    assert 200e6 < result["peak_memory"] < 300e6
    assert values("runs", "--metric", "time") == {"run": result["time"]}


def test_figures_take_the_last_match_and_keep_their_unit_and_direction():
    app = script("app", "echo 'Triad: 1'; echo 'Triad:  2.5D+01'; echo 'took 3 ms' >&2")
    figures = [r"rate [GB/s]=Triad: +(\S+)", r"step [ms]=took (\d+)", r"score:higher=none (\d)"]
    done = run("run", *ONCE, *(f"--figure={figure}" for figure in figures), "--", app)
    assert [list(figure.values()) for figure in records()[0]["figures"]] == [
        ["rate", 25, "GB/s", "higher"],
        ["step", 3, "ms", "lower"],
        ["score", None, "", "higher"],
    ]
    assert "figure 'score'" in done.stderr
    assert values("runs", "--metric", "rate") == {"run": 25}


def test_a_figure_feeds_scaling():
    app = script("app", "echo rate $((100 + 50 * $1))")
    run("run", *ONCE, "-p", "ranks=1,2", "--figure", r"r [1/s]=rate (\d+)", "--", app, "{ranks}")
    rows = ask("scaling", "runs", "--scaling", "strong", "--metric", "r")
    assert [row["efficiency"] for row in rows if not row["path"]] == pytest.approx([1, 200 / 300])


def test_a_failed_run_is_recorded_and_left_out():
    app = script(
        "app", 'seq 5000; echo "bad $1"; [ $1 = 1 ] || { [ $1 = 2 ] && exit 7; kill -9 $$; }'
    )
    done = start("run", *ONCE, "-p", "n=1,2,3", "--", app, "{n}")
    assert done.returncode == 1
    good, bad, killed = records()
    assert (good["status"], bad["status"], bad["result"]["exit_status"]) == ("ok", "failed", 7)
    assert killed["result"]["signal"] == 9
    assert bad["result"]["output_tail"].endswith("5000\nbad 2\n")
    assert len(bad["result"]["output_tail"]) <= 4096
    assert "output_tail" not in good["result"]
    assert len(ask("info", "runs")["runs"]) == 1
    assert "left out 2 runs that failed" in run("tree", "runs").stderr
    assert "every run failed" in fails("tree", "runs/app/n=2.r1.json")


def test_a_time_out_ends_the_whole_group():
    app = script("app", "sleep 600 & echo $! > child; wait")
    assert start("run", *ONCE, "--timeout", "0.5s", "--", app).returncode == 1
    assert records()[0]["status"] == "timeout"
    assert_ends(int(Path("child").read_text()))


def test_a_scripts_program_gets_a_moment_after_a_time_out():
    app = script("app", "trap 'sleep 0.1; echo > saved; exit' TERM; sleep 600 & wait")
    start("run", *ONCE, "--timeout", "1s", "--", script("job", f"{app}; true"))
    assert Path("saved").exists()


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_keeps_finished_runs_and_the_same_command_resumes(interruption):
    app = logger('[ "$(wc -l < calls)" != 3 ] || { sleep 600 & echo $! > child; wait; }')
    command = ["run", "-r", "4", "--warmup", "0", "--", app]
    with subprocess.Popen([PROGRAM, *command], env=ENVIRONMENT, stdout=subprocess.DEVNULL) as ours:
        child = int(await_file("child"))
        ours.send_signal(interruption)
        assert ours.wait(60) == 128 + interruption
    assert_ends(child)
    kept = records()
    assert [record["status"] for record in kept] == ["ok", "ok"]
    run(*command)
    assert len(calls()) == 5
    assert records()[:2] == kept
    run(*command)
    assert len(calls()) == 5


def test_another_commands_records_are_never_replaced():
    record = measure("--", "echo", "a")
    assert "another command" in fails("run", *ONCE, "--", "echo", "b")
    assert records() == [record]


def idle_share():
    def ticks():
        return [int(word) for word in Path("/proc/stat").read_text().split()[1:9]]

    before = ticks()
    time.sleep(0.5)
    spent = [now - then for then, now in zip(before, ticks(), strict=True)]
    return (spent[3] + spent[4]) / max(sum(spent), 1)


@pytest.mark.release_only
def test_a_busy_node_is_pointed_out():
    cores = min(len(os.sched_getaffinity(0)), 16)
    others = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(cores)]
    try:
        if idle_share() > 0.5:
            pytest.skip("this machine does not let a user keep it busy")
        assert "other work took" in run("run", *ONCE, "--", "sleep", 2).stderr
    finally:
        for other in others:
            other.kill()
            other.wait()


def test_a_progress_bar_appears_only_on_a_terminal():
    ours, theirs = pty.openpty()
    terminal = ENVIRONMENT | {"TERM": "xterm"}
    start("run", "-o", "a", "--", "true", stdout=subprocess.DEVNULL, stderr=theirs, env=terminal)
    assert b"50% 2/4 true/run" in os.read(ours, 10000)
    assert run("run", "--", "true").stderr == ""


CAMPAIGN = """repeat 1
warmup 0
param n = 1, 2
[a]
command ./app a {n}
[b]
param n = 3
command ./app 'b b' {n}
"""


@pytest.mark.parametrize(
    "text",
    [
        CAMPAIGN,
        "\ufeff# A title\n\n" + CAMPAIGN.replace("\n", " \r\n\r\n"),
        CAMPAIGN.replace("repeat ", "Repeat=").replace("command ", "  COMMAND\t= ").rstrip(),
        "version 1\n" + CAMPAIGN.replace("[a]", "[ a ]"),
    ],
)
def test_a_campaign_as_people_type_it(text):
    logger()
    Path("c").write_bytes(text.encode())
    run("run", "--campaign", "c")
    assert sorted(calls()) == ["a 1", "a 2", "b b 3"]


def test_options_count_for_more_than_the_campaign():
    write("c", CAMPAIGN)
    rows = ask("run", "-c", "c", "-p", "n=7,8", "--only", "b", "--only", "*=8", "--dry-run")
    assert [row["command"] for row in rows] == ["./app a 8", "./app 'b b' 7", "./app 'b b' 8"]
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("command true\nrepaet 2", "c:2: unknown setting 'repaet'"),
        ("[a]\n[a]", "c:2: the benchmark 'a' comes twice"),
        ("[a]\nrepeat 2", "'a' has no command"),
        ("command echo 'a", "not closed"),
        ("version 2", "campaigns of version 1"),
    ],
)
def test_a_bad_campaign(text, message):
    assert message in fails("run", "-c", write("c", text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--", "./none"], "not an executable"),
        (["-p", "size=1", "--", "echo", "{sise}"], "size"),
        (["-p", "n=1,1", "--", "true"], "values that differ"),
        (["-p", "threads=0", "--", "true"], "whole number from 1"),
        (["--figure", "f=[0-9]+", "--", "true"], "brackets"),
        (["--timeout", "soon", "--", "true"], "timeout takes"),
        (["--input", "none", "--", "true"], "none"),
        (["-p", "n=0", "--derive", "m=1/n", "--", "true"], "no value"),
        ([*(f"--param={n}=1,2,3,4" for n in "abcdefghij"), "--", "true"], "limit of 10000"),
        ([], "either a command"),
    ],
)
def test_a_bad_request_runs_nothing(options, message):
    assert message in fails("run", *options)
    assert not Path("runs").exists()


def test_names_cannot_leave_the_folder():
    run("run", *ONCE, "--name", "..", "-p", "v=../../x," + "y" * 300, "--", "true")
    assert os.listdir() == ["runs"]
    assert len(ask("info", "runs")["runs"]) == 2


def test_a_released_campaign_with_every_setting_opens():
    cases = ask("run", "-c", ROOT / "tests/stored/campaign-1.campaign", "--dry-run")
    assert [case["command"] for case in cases] == [
        "env RANKS=1 ./solver --size 100",
        "env RANKS=2 ./solver --size 200",
    ]
