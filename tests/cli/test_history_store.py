"""`history add`: what it takes, and where it keeps it."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from gits import bare, commit, enter_repository, git
from histories import history, noisy, table
from measuring import ONCE, SCHEMA
from profiles import per_rank, write
from support import ENVIRONMENT, PROGRAM, ROOT, ask, fails, run


def stored(*store):
    return [
        (row["benchmark"], row["metric"], row["value"]) for row in ask("history", "export", *store)
    ]


def results(folder):
    return sorted(Path(folder).glob("results/*/*/*.json"))


def one_value(name, value=1):
    return table([[f"commit-{name}", "2026-03-04", name, value]], f"{name}.csv")


def writer(*args, cache):
    """With a cache of its own, as on another machine."""
    environment = ENVIRONMENT | {"XDG_CACHE_HOME": str(Path(f"cache-{cache}").resolve())}
    command = [PROGRAM, "history", "add", *args]
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, start_new_session=True
    )


def test_a_record_is_stored_as_it_is_by_machine_and_month_and_only_once():
    enter_repository()
    commit()
    run("run", *ONCE, "--", "true")
    (source,) = Path("runs").glob("true/*.json")
    record = json.loads(source.read_text())
    assert ask("history", "add", "../store", "runs") == [{"runs": 1, "files": 1, "new_files": 1}]
    assert (
        ask("history", "add", "../store", write("copy.json", json.dumps(record)))[0]["new_files"]
        == 0
    )
    (file,) = results("../store")
    assert file.read_text() == source.read_text()
    assert file.parts[-2] == record["date"][:7]
    assert file.parts[-3].startswith(record["machine"]["host"][:60])
    assert stored("../store") == [("true", "time", record["result"]["time"])]


def test_a_record_from_outside_a_repository_is_given_its_commit():
    run("run", *ONCE, "--", "true")
    assert "--commit" in fails("history", "add", "store", "runs")
    run("history", "add", "store", "runs", "--commit", "v1", "--machine", "../big iron")
    SCHEMA.validate(json.loads(results("store")[0].read_text()))
    (row,) = ask("history", "export", "store")
    assert (row["commit"], row["machine"]) == ("v1", "../big iron")


def test_runs_with_uncommitted_changes_stay_out_of_the_history():
    enter_repository()
    commit(source=1)
    write("source", "2")
    run("run", *ONCE, "--", "true")
    run("history", "add", "../store", "runs")
    assert "--provisional" in fails("history", "export", "../store")
    assert len(stored("../store", "--provisional")) == 1


GOOGLE = """{"context": {"date": "2026-01-02T03:04:05+01:00", "host_name": "n1"}, "benchmarks": [
 {"name": "a/8", "run_type": "iteration", "real_time": 2.5, "cpu_time": 2, "time_unit": "ms"},
 {"name": "a/8_cv", "run_name": "a/8", "aggregate_name": "cv", "real_time": NaN, "time_unit": "ms"},
 {"name": "b", "error_occurred": true, "real_time": 0, "time_unit": "ns"}]}"""
HYPERFINE = '{"results": [{"command": "a", "times": [1, 2, 9], "exit_codes": [0, 0, 1]}]}'
BENCHER = '{"a": {"latency": {"value": 5e8, "lower_value": 1}, "throughput": {"value": 7}}}'
ACTION = """window.BENCHMARK_DATA = {"lastUpdate": 1, "entries": {"suite": [{"commit": {"id": "c"},
 "date": 1767225600000, "benches": [{"name": "a", "value": 250, "unit": "us/iter"}]}]}};"""


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (GOOGLE, [("a/8", "time", 0.0025)]),
        (HYPERFINE, [("a", "time", 1), ("a", "time", 2)]),
        (BENCHER, [("a", "latency", 0.5), ("a", "throughput", 7)]),
        (ACTION, [("a", "time", 0.00025)]),
    ],
)
def test_other_tools_results_are_taken_as_they_are(content, expected):
    run("history", "add", "store", write("in", content), "--commit", "c")
    assert stored("store") == expected
    assert ask("history", "add", "store", "in", "--commit", "c")[0]["new_files"] == 0


def test_the_corpus_is_taken(corpus):
    formats = corpus.parent / "history/formats"
    run(
        "history",
        "add",
        "store",
        formats / "google-benchmark.json",
        formats / "hyperfine.json",
        "--commit",
        "c",
    )
    google = json.loads((formats / "google-benchmark.json").read_text())["benchmarks"]
    hyperfine = json.loads((formats / "hyperfine.json").read_text())["results"]
    samples = [b for b in google if b["run_type"] == "iteration" and not b.get("error_occurred")]
    assert len(stored("store")) == len(samples) + sum(len(result["times"]) for result in hyperfine)


def test_a_profile_keeps_its_regions():
    run(
        "history",
        "add",
        "store",
        per_rank("a.cali", "main 1 {solve 2}"),
        "--commit",
        "c",
        "--name",
        "app",
    )
    rows = ask("history", "export", "store")
    assert [(row["benchmark"], row["path"], row["value"]) for row in rows] == [
        ("app", [], 3),
        ("app", ["main"], 1),
        ("app", ["main", "solve"], 2),
    ]


def test_a_store_finds_the_steps_of_the_table_that_went_into_it():
    file = history(a=noisy(10, 12), b=noisy(5, 4))
    run("history", "add", "store", file)
    assert ask("history", "changes", "store") == ask("history", "changes", file) != []


def test_one_bad_input_stores_nothing():
    assert "bad.csv:2" in fails("history", "add", "store", one_value("a"), one_value("bad", "x"))
    assert not Path("store").exists()


@pytest.mark.parametrize("name", ["record-1.json", "results-1.json"])
def test_released_files_open_and_newer_ones_are_refused(name):
    text = (ROOT / "tests/stored" / name).read_text()
    run("history", "add", "store", write("now.json", text))
    assert len(stored("store", "--provisional")) > 2
    newer = write("newer.json", text.replace('"version": 1', '"version": 2'))
    assert re.search("version 2.*newer", fails("history", "add", "store", newer))
    shutil.copy(newer, results("store")[0].with_name("newer.json"))
    assert re.search("newer.json.*version 2", fails("history", "changes", "store"))


def test_the_index_follows_the_files_and_may_be_ruined():
    run("history", "add", "store", one_value("a"), one_value("b"))
    assert len(stored("store")) == 2
    run("history", "add", "store", one_value("c"))
    next(file for file in results("store") if '"a"' in file.read_text()).unlink()
    expected = [("b", "value", 1), ("c", "value", 1)]
    assert stored("store") == expected
    assert {file.suffix for file in Path("store").rglob("*") if file.is_file()} == {".json", ".md"}
    for index in Path(ENVIRONMENT["XDG_CACHE_HOME"]).rglob("*.sqlite"):
        index.write_bytes(index.read_bytes()[:5000][::-1])
    assert stored("store") == expected


def test_an_orphan_branch_leaves_the_checkout_alone():
    remote = bare()
    file = Path(one_value("a")).resolve()
    enter_repository(origin=remote)
    head = commit(source=1)
    write("source", "changed")
    git("add", "source")
    run("history", "add", ".", file, "--branch", "results")
    assert git("ls-remote", remote) == ""
    run("history", "add", ".", file, "--branch", "results", "--push")
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain")) == (head, "M  source")
    assert git("--git-dir", remote, "rev-list", "--count", "results") == "1"
    assert (
        stored(".", "--branch", "results")
        == stored(remote, "--branch", "results")
        == [("a", "value", 1)]
    )
    assert "no branch 'other'" in fails("history", "changes", ".", "--branch", "other")


def test_a_clone_that_is_behind_pushes_and_catches_up():
    remote = bare()
    run("history", "add", remote, one_value("a"))
    git("clone", "-q", remote, "data")
    run("history", "add", f"file://{remote}", one_value("b"))
    run("history", "add", "data", one_value("c"), "--push")
    assert [row[0] for row in stored(remote)] == [row[0] for row in stored("data")] == list("abc")
    assert git("-C", "data", "status", "--porcelain") == ""


def test_a_refused_push_is_an_error_without_the_password():
    remote = bare()
    hook = remote / "hooks/pre-receive"
    write(hook, "#!/bin/sh\necho protected branch; exit 1\n")
    hook.chmod(0o755)
    assert "protected branch" in fails("history", "add", remote, one_value("a"))
    assert "s3cret" not in fails("history", "add", "file://me:s3cret@/missing", "a.csv")


@pytest.mark.parametrize("place", ["folder", "remote"])
def test_twenty_writers_at_once_lose_nothing(place):
    store = bare() if place == "remote" else "store"
    writers = [writer(store, one_value(f"w{i}"), cache=i) for i in range(20)]
    assert [w.wait() for w in writers] == [0] * 20
    assert [row[0] for row in stored(store)] == [f"w{i}" for i in range(20)]


@pytest.mark.parametrize("place", ["folder", "remote"])
def test_a_killed_writer_leaves_a_store_that_opens_and_can_be_finished(place):
    store = bare() if place == "remote" else "store"
    begun = time.monotonic()
    assert writer(store, history("first.csv", first=[1] * 40), cache=0).wait() == 0
    duration, rng = time.monotonic() - begun, random.Random(1)
    for i in range(10):
        with writer(store, history(f"{i}.csv", **{f"b{i}": [2] * 40}), cache=0) as process:
            time.sleep(rng.random() * duration)
            os.killpg(process.pid, signal.SIGKILL)
        assert stored(store).count(("first", "value", 1)) == 40
        if place == "remote":  # a real server is not killed with its client
            for lock in Path(store).rglob("*.lock"):
                lock.unlink()
    assert writer(store, *(f"{i}.csv" for i in range(10)), cache=0).wait() == 0
    assert len(stored(store)) == 11 * 40


def test_every_value_of_released_results_comes_back():
    run("history", "add", "store", ROOT / "tests/stored/results-1.json")
    assert run("history", "export", "store", "-m", "*").stdout.splitlines() == [
        f"2026-01-02T03:04:05Z commit=0123abc benchmark={rest}"
        for rest in [
            "solver machine=cluster metric=time unit=s value=3",
            "solver machine=cluster metric=time region=main unit=s value=1",
            "solver machine=cluster metric=time region=main/solve unit=s value=2",
            "solver machine=cluster metric=calls region=main value=1",
            "stream metric=rate unit=GB/s value=40",
        ]
    ]


def test_profiles_are_read_by_the_usual_options():
    file = write("size-8.txt", "main 1000\nmain;solve 2000\n")
    how = ("--time-unit", "ms", "--pattern", "size-{size}.txt", "--meta", "queue=short")
    run("history", "add", "store", file, "--commit", "c", *how)
    assert [row[2] for row in stored("store", "--where", "size=8", "--where", "queue=short")] == [
        3,
        1,
        2,
    ]
    assert ask("compare", file, file, *how)["benchmarks"][0]["old"] == 3
    assert "--time-unit is for two sets" in fails(
        "compare", "--old", "true", "--new", "true", *how[:2]
    )
