"""A result never replaces a measurement, and always replaces an earlier result."""

import json
import os
import shutil
from pathlib import Path

import pytest
from profiles import per_rank, write
from support import ENVIRONMENT, ROOT, fails, run

TIMES = "ranks,time [s]\n1,8\n2,4\n4,3\n"
HISTORY = "commit,date,benchmark,unit,value\nabc0001,2026-01-01,app,s,1\n"
TRACE = json.dumps([{"ph": "X", "name": "a", "pid": 0, "tid": 0, "ts": 0, "dur": 4}])
BENCHMARKS = json.dumps({"results": [{"command": "app", "mean": 1, "times": [1, 1]}]})


def assert_kept(path, *command):
    before = Path(path).read_bytes()
    message = fails(*command)
    assert Path(path).read_bytes() == before
    assert "which the result would replace" in message
    return message


@pytest.mark.parametrize("name", ["t.csv", "./t.csv", "link.csv", "hard.csv"])
def test_an_input_is_kept_under_any_of_its_names(name):
    write("t.csv", TIMES)
    os.symlink("t.csv", "link.csv")
    os.link("t.csv", "hard.csv")
    assert "is an input" in assert_kept("t.csv", "table", "t.csv", "-o", name)


def test_an_earlier_result_is_kept_if_it_is_the_input():
    run("export", per_rank("a.cali", "main 1"), "-o", "a.folded")
    assert_kept("a.folded", "export", "a.folded", "-o", "a.folded")


def test_a_file_that_an_option_names_is_an_input():
    write("query.txt", '[{"name": "main"}]')
    profile = per_rank("a.cali", "main 1")
    assert_kept("query.txt", "tree", profile, "--query", "@query.txt", "-o", "query.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("times.csv", TIMES),
        ("history.csv", HISTORY),
        ("perf.folded", "main;a 3\n"),
        ("trace.json", TRACE),
        ("hyperfine.json", BENCHMARKS),
        ("record.json", (ROOT / "tests/stored/record-1.json").read_text()),
        ("stored.json", (ROOT / "tests/stored/results-1.json").read_text()),
        ("extra-p.txt", "PARAMETER p\nPOINTS 1 2\nREGION a\nMETRIC t\nDATA 1\nDATA 2\n"),
        ("cut.cali", "__rec=node,id=12,attr="),
    ],
)
def test_measurements_are_kept_although_they_are_no_input(name, text):
    """As in `treering tree -o *.csv`, where the shell makes the first file the output."""
    write(name, text)
    message = assert_kept(name, "tree", "-o", name, per_rank("a.cali", "main 1"))
    assert f"{name} holds measurements" in message


@pytest.mark.parametrize(
    ("first", "second"), [("slurm-9.out", "slurm-10.out"), ("small.log", "large.log"), ("1", "2")]
)
def test_the_first_file_of_a_glob_is_kept_although_no_reader_knows_it(first, second):
    write(first, "Segmentation fault\n"), write(second, "main;a 3\n")
    assert "one more input" in assert_kept(first, "tree", "-o", first, second)
    Path(first).unlink()
    for _ in range(2):
        run("tree", "-o", first, second)


def test_the_other_options_that_write_files_keep_them_too():
    write("t.csv", TIMES), write("other.csv", TIMES)
    assert_kept("t.csv", "model", "t.csv", "--out", "t.csv")
    assert_kept("other.csv", "model", "t.csv", "--save-experiment", "other.csv")
    analyze = ["analyze", "t.csv", "--output-dir", ".", "--chart-format", "svg"]
    assert_kept("other.csv", *analyze, "--output-filename", "other")


def test_a_comparison_refuses_before_it_measures():
    write("t.csv", TIMES)
    assert_kept("t.csv", "compare", "--old", "touch ran", "--new", "touch ran", "-o", "t.csv")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("command", "name"),
    [("table", "a.csv"), ("tree", "a.txt"), ("export", "a.folded"), ("export", "a.json")],
)
def test_an_earlier_result_is_replaced_and_keeps_its_mode(command, name):
    run(command, per_rank("1.cali", "old 1"), "-o", name)
    os.chmod(name, 0o640)
    run(command, per_rank("2.cali", "new 1"), "-o", name)
    assert "new" in Path(name).read_text()
    assert os.stat(name).st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["1.cali", "2.cali", name]


def test_measurements_that_took_a_results_place_are_kept():
    profile = per_rank("a.cali", "main 1")
    run("export", profile, "-o", "a.folded")
    write("a.folded", "main;measured 3\n")
    assert_kept("a.folded", "export", profile, "-o", "a.folded")


@pytest.mark.parametrize("extension", ["csv", "json", "txt", "md"])
@pytest.mark.parametrize(
    "question",
    [
        *(f"{name} t.csv" for name in ("info", "table", "tree", "flat", "stats", "model")),
        "scaling t.csv --scaling strong",
        "diff t.csv t.csv",
        "history export h.csv",
    ],
)
def test_a_table_from_another_machine_is_known_for_a_result(question, extension):
    write("t.csv", TIMES), write("h.csv", HISTORY)
    run(*question.split(), "-o", f"result.{extension}")
    shutil.rmtree(Path(ENVIRONMENT["XDG_CACHE_HOME"], "treering"))
    run(*question.split(), "-o", f"result.{extension}")


@pytest.mark.parametrize("is_known", [True, False], ids=["here", "from another machine"])
def test_what_a_user_added_to_a_table_is_kept_in_a_copy(is_known):
    export = ["history", "export", write("h.csv", HISTORY), "-o", "all.csv"]
    run(*export)
    result = Path("all.csv").read_text()
    for copy, value in ("all.csv.~1~", 5), ("all.csv.~2~", 6):
        edited = write("all.csv", result + f"abc0002,2026-01-02,app,,,time,,s,{value}\n")
        text = Path(edited).read_text()
        if not is_known:
            shutil.rmtree(Path(ENVIRONMENT["XDG_CACHE_HOME"], "treering"))
        assert copy in run(*export).stderr
        assert (Path("all.csv").read_text(), Path(copy).read_text()) == (result, text)
    os.utime("all.csv", (0, 0))  # as a checkout does, which changes no content
    assert run(*export).stderr == run(*export).stderr == ""
    assert len(list(Path().glob("all.csv*"))) == 3


def test_a_result_that_was_rewritten_is_kept_in_a_copy():
    command = ["tree", per_rank("a.cali", "main 1"), "-o", "tree.txt"]
    run(*command)
    edited = "What I found in this tree\n"
    write("tree.txt", edited)
    run(*command)
    assert Path("tree.txt.~1~").read_text() == edited


def test_any_other_file_is_replaced():
    write("notes.txt", "Remember the milk.\n")
    run("tree", per_rank("a.cali", "main 1"), "-o", "notes.txt")
    assert "main" in Path("notes.txt").read_text()
