"""A history follows git's order, and names all the commits that may have made a step."""

import json
import os
from pathlib import Path

import pytest
from gits import enter_repository, git
from histories import table
from profiles import write
from support import ROOT, ask, run, svg_texts

COUNT, GUILTY = 12, 6
IDENTITY = ("-c", "user.name=test", "-c", "user.email=test@localhost")


def date(index, odd_day=1):
    return f"2025-01-{odd_day if index == GUILTY else index + 2:02}T12:00:00Z"


def make_commits(count=COUNT, odd_day=1):
    enter_repository()
    for i in range(count):
        git(
            *IDENTITY, "commit", "-q", "--allow-empty", "-m", i, GIT_COMMITTER_DATE=date(i, odd_day)
        )
    os.chdir("..")
    return git("-C", "app", "rev-list", "--reverse", "HEAD").split()


def seconds(index, guilty=GUILTY):
    return (20 if index >= guilty else 10) + index * 7 % 10 / 100


def add(clone, commit, value):
    """As a job in that clone would."""
    os.chdir(clone)
    write("../r.json", json.dumps({"results": [{"command": "a", "times": [value]}]}))
    run("history", "add", "../store", "../r.json", "--commit", commit)
    os.chdir("..")


def steps(*inputs):
    rows = ask("history", "changes", *inputs)
    return [(row["commit"], row["suspects"], row["range"]) for row in rows]


@pytest.mark.parametrize("odd_day", [1, 30])
def test_a_commit_with_an_odd_date_is_blamed_with_no_repository_at_hand(odd_day):
    commits = make_commits(odd_day=odd_day)
    for i, commit in enumerate(commits):
        add("app", commit, seconds(i))
    assert steps("store") == [(commits[GUILTY], 1, None)]
    assert [row["commit"] for row in ask("history", "export", "store")] == commits


def test_shallow_clones_are_ordered_by_their_parents():
    commits = make_commits()
    for i, commit in enumerate(commits):
        git("-C", "app", "tag", f"v{i}", commit)
        git("clone", "-q", "--depth", 1, "-b", f"v{i}", Path("app").resolve().as_uri(), f"job{i}")
        add(f"job{i}", commit, seconds(i))
    assert steps("store") == [(commits[GUILTY], 1, None)]


def test_a_table_is_ordered_by_the_repository_at_hand():
    commits = make_commits()
    os.chdir("app")
    rows = [[commit[:9], date(i), "a", seconds(i)] for i, commit in enumerate(commits)]
    assert steps(table(rows)) == [(commits[GUILTY][:9], 1, None)]


def stored(index, **head):
    """As 0.1.0 stored results."""
    document = json.loads((ROOT / "tests/stored/results-1.json").read_text())
    document["results"] = [{"metrics": [{"name": "time", "value": seconds(index)}]}]
    return write(f"{index}.json", json.dumps(document | {"commit": f"c{index}"} | head))


def test_an_old_stores_depths_count_unless_they_are_a_shallow_clones():
    full = [stored(i, committed=date(i), depth=100 + 3 * i) for i in range(COUNT)]
    assert steps(*full) == [("c6", 3, "c5..c6")]
    in_order = {"committed": date(GUILTY, GUILTY + 2)}
    shallow = [
        stored(i, **{"committed": date(i), "depth": 20 + i % 3} | (in_order if i == GUILTY else {}))
        for i in range(COUNT)
    ]
    assert steps(*shallow) == [("c6", None, None)]


def test_parents_in_a_circle_do_no_harm():
    names = [f"{i:x}" * 40 for i in range(COUNT)]
    files = [stored(i, commit=names[i], parents=[names[i - 1]]) for i in range(COUNT)]
    assert len(ask("history", "export", *files)) == COUNT


def test_commits_that_were_not_measured_are_suspects_wherever_a_step_is_shown():
    commits = make_commits(count=20)
    for i in (*range(5), *range(8, 13)):
        add("app", commits[i], seconds(i))
    whole, brief = f"{commits[4]}..{commits[8]}", f"{commits[4][:8]}..{commits[8][:8]}"
    assert steps("store") == [(commits[8], 4, whole)]
    assert git("-C", "app", "rev-list", whole).split()[::-1] == commits[5:9]
    assert brief in run("history", "changes", "store").stdout
    run("history", "plot", "store", "-o", "h.svg")
    assert any(text.startswith(brief) for text in svg_texts("h.svg"))
    run("history", "wiki", "store", "-o", "wiki")
    assert brief in Path("wiki/Performance.md").read_text()
    run("history", "site", "store", "-o", "site")
    assert f"At one of the 4 commits {brief}" in Path("site/index.html").read_text()


def test_a_merge_brings_its_branchs_commits_as_suspects():
    commits = make_commits(count=5)
    os.chdir("app")
    git("checkout", "-q", "-b", "side", commits[1])
    for name in "ab":
        git(*IDENTITY, "commit", "-q", "--allow-empty", "-m", name)
    git("checkout", "-q", "main")
    git(*IDENTITY, "merge", "-q", "-m", "merge", "side")
    for name in "cdef":
        git(*IDENTITY, "commit", "-q", "--allow-empty", "-m", name)
    line = git("rev-list", "--first-parent", "--reverse", "HEAD").split()
    rows = [[commit, "2025-01-01", "a", seconds(i, guilty=5)] for i, commit in enumerate(line)]
    assert steps(table(rows[::-1])) == [(line[5], 3, f"{line[4]}..{line[5]}")]


def test_a_commit_that_only_another_benchmark_has_is_a_suspect_too():
    rows = [[f"c{i}", date(i, 8), "a", seconds(i)] for i in range(COUNT) if i != GUILTY]
    assert steps(table([*rows, ["c6", date(GUILTY, 8), "b", 1]])) == [("c7", None, "c5..c7")]


def test_what_weakened_a_run_is_repeated_from_a_store_and_its_index():
    record = json.loads((ROOT / "tests/stored/record-1.json").read_text())
    write("r.json", json.dumps(record | {"warnings": ["the node was busy"]}))
    run("history", "add", "store", "r.json")
    for _ in range(2):
        assert "in 1 run, the node was busy" in run("history", "changes", "store").stderr
    assert "in 2 runs, the node was busy" in run("compare", "store", "r.json", "-f", "md").stdout
