"""`info`, `table` and `tree`; choosing runs; the output formats."""

import os
import pty
import subprocess

import pytest
from profiles import per_rank, write
from support import ENVIRONMENT, PROGRAM, ask, by_path, read_csv, run


@pytest.fixture
def runs():
    per_rank("runs/r1.cali", "main 1 {a 2}", size=10, lib="1.10", launchdate=1)
    per_rank("runs/r2.cali", "main 3", size=10, lib="1.1", launchdate=2)
    per_rank("runs/r10.cali", "main 5 {b 7}", size=200, launchdate=3)
    return "runs"


def test_long_values_are_shown_where_they_differ():
    for compiler in ("gcc", "clang"):
        program = f"/opt/software/linux-rhel8-zen3/{compiler}/bin/app"
        per_rank(f"{compiler}.cali", "main 1", program=program)
    assert "…/clang/bin/app and …/gcc/bin/app" in run("info", ".").stdout


def test_info_tells_settings_from_circumstances(runs):
    info = ask("info", runs)
    assert info["nodes"] == 3
    assert [run["name"] for run in info["runs"]] == ["r1.cali", "r2.cali", "r10.cali"]
    assert {key["key"]: key["role"] for key in info["varying"]} == {
        "lib": "setting",
        "size": "setting",
        "launchdate": "incidental",
    }


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("size=10", "r1 r2"),
        ("size = 2e2", "r10"),
        ("size>10", "r10"),
        ("size<=10", "r1 r2"),
        ("lib=1.10", "r1"),
        ("lib=1.1", "r2"),
        ("lib!=1.1", "r1 r10"),
        ("launchdate=1,3", "r1 r10"),
        ("lib~0$", "r1"),
    ],
)
def test_where(runs, condition, kept):
    names = [run["name"] for run in ask("info", runs, "--where", condition)["runs"]]
    assert names == [f"{name}.cali" for name in kept.split()]


def test_where_drops_the_regions_of_other_runs(runs):
    assert ask("info", runs, "--where", "size=10")["nodes"] == 2


def test_a_group_mean_is_over_all_runs_and_counts_those_with_the_region(runs):
    rows = ask("table", runs, "--group-by", "size")
    assert [(r["run"], r["name"], r["runs"], r["metrics"]["time"]) for r in rows] == [
        ("size=10", "main", 2, 2),
        ("size=10", "a", 1, 1),
        ("size=200", "main", 1, 5),
        ("size=200", "b", 1, 7),
    ]
    assert "lib; --where or --group-by keeps" in run("table", runs, "--group-by", "size").stderr
    assert "; --where keeps" in run("flame", runs).stderr  # which takes no --group-by


def test_tree_as_text():
    file = per_rank("a.cali", "main 1 {solve 2 {dot 4}, io 1.5 {open 1.5}}")
    assert run("tree", file).stdout == (
        "time [s]\n"
        " share  inclusive  exclusive  region\n"
        "100.0%       10.0        1.0  main\n"
        " 60.0%        6.0        2.0  ├─ solve\n"
        " 40.0%        4.0        4.0  │  └─ dot\n"
        " 30.0%        3.0        1.5  └─ io\n"
        " 15.0%        1.5        1.5     └─ open\n"
    )


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        (["--depth", 2], "main io solve"),
        (["--threshold", "35%"], "main solve dot"),
        (["--threshold", 3, "--exclusive"], "main solve dot"),
        (["--sort"], "main solve dot io open"),
        (["--hot-path"], "main solve dot"),
        (["--hot-threshold", 0.7], "main solve"),
    ],
)
def test_tree_options(options, shown):
    file = per_rank("a.cali", "main 1 {io 1 {open 2}, solve 2 {dot 4}}")
    assert " ".join(row["path"][-1] for row in ask("tree", file, *options)) == shown


def test_tree_of_several_runs_shows_what_is_missing(runs):
    assert by_path(ask("tree", runs), "values")["main/a"] == {
        "r1.cali": 2,
        "r2.cali": None,
        "r10.cali": None,
    }


def test_callers():
    file = per_rank("a.cali", "main 1 {a 2 {m 3}, b 4 {m 5}}")
    rows = by_path(ask("tree", file, "--callers", "--depth", 2), "values")
    assert [(path, v["exclusive"]) for path, v in rows.items()][:3] == [
        ("m", 8),
        ("m/b", 5),
        ("m/a", 3),
    ]


def test_names_stay_text_in_every_format():
    names = ["=1+1", "@x", "-2", 'a,"b"', "a/b", "<b>|*\x1b[31m"]
    file = per_rank("a.cali", {(name,): -1 for name in names})
    run("table", file, "-o", "t.csv")
    rows = read_csv("t.csv")
    assert [row["name"] for row in rows] == ["'=1+1", "'@x", "'-2", *names[3:]]
    assert (rows[0]["path"], rows[4]["path"], rows[0]["time"]) == ("'=1+1", "a\\/b", "-1")
    assert "\x1b" not in run("tree", file).stdout
    assert r"\<b\>\|\*" in run("table", file, "--format", "md").stdout


def test_a_file_name_that_is_no_utf8_still_gives_valid_json():
    per_rank(os.fsdecode(b"caf\xe9.cali"), "main 1")
    assert ask("table", ".")[0]["run"] == "caf\ufffd.cali"


def on_terminal(args, environment=None, meanwhile=None):
    ours, theirs = pty.openpty()
    environment = ENVIRONMENT | {"TERM": "xterm", "NO_COLOR": ""} | (environment or {})
    with subprocess.Popen([PROGRAM, *args], stdout=theirs, stderr=theirs, env=environment):
        seen = meanwhile(ours) if meanwhile else b""
    os.write(theirs, b"END")
    while not seen.endswith(b"END"):
        seen += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return seen


def test_colour_only_on_a_terminal():
    file = per_rank("a.cali", "main 1")
    assert b"\x1b[" in on_terminal(["tree", file])
    assert b"\x1b[" not in on_terminal(["tree", file], {"NO_COLOR": "1"})
    assert "\x1b[" not in run("tree", file).stdout


def test_a_long_load_shows_progress():
    content = per_rank("a.cali", "main 1").read_bytes()
    os.mkfifo("slow")

    def feed_once_the_bar_shows(terminal):
        seen = os.read(terminal, 100)
        write("slow", content)
        return seen

    assert on_terminal(["info", "slow"], meanwhile=feed_once_the_bar_shows).startswith(
        b"\rreading ["
    )


@pytest.mark.parametrize("command", ["scaling --scaling strong", "model", "analyze", "report"])
def test_keys_may_be_joined_by_commas(command):
    for p in (1, 2, 4):
        for copy in "ab":
            per_rank(f"s/{p}{copy}.cali", *[f"main {8 / p}"] * p, lib=copy, solver=copy)
    joined = run(*command.split(), "s", "--ignore-key", "lib,solver")
    apart = run(*command.split(), "s", "--ignore-key", "lib", "--ignore-key", "solver")
    assert (joined.stdout, joined.stderr) == (apart.stdout, apart.stderr)
