"""`--count`, `compare --region` and `comment -o`."""

import json
from pathlib import Path

import pytest
from measuring import build, records, script
from support import ENVIRONMENT, fails, start


def compare(*args, status):
    done = start("compare", "--format", "json", *args)
    assert done.returncode == status, done.stderr
    return {row["benchmark"]: row for row in json.loads(done.stdout)["benchmarks"]}


def test_instructions_are_counted_without_spinning_and_never_pass_for_time(monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "TREERING_COUNTER", "valgrind")
    app = build("counted.c", "-fopenmp")
    sides = ("--old", f"{app} 1 0", "--new", f"{app} 2 100", "--env", "OMP_WAIT_POLICY=active")
    rows = compare(*sides, "--count", "--pairs", 1, "--warmup", 0, "--records", "runs", status=0)
    (row,) = rows.values()
    (region,) = row["regions"]
    assert (row["metric"], region["region"].split("/")[-1]) == ("instructions", "work")
    assert region["new"] == pytest.approx(2 * region["old"], rel=1e-3)
    assert region["share"] == pytest.approx(1, abs=0.01)
    assert not any("time" in record["result"] for record in records("runs"))


def test_an_inconclusive_time_suggests_counting_and_a_figure_does_not():
    for name, times in ("old", (1, 2, 3)), ("new", (3, 1, 2.5)):
        Path(f"{name}.json").write_text(
            json.dumps({"results": [{"command": "app", "times": times}]})
        )
    done = start("compare", "old.json", "new.json")
    assert "inconclusive" in done.stdout
    assert "--count judges instructions" in done.stderr
    cost = script("cost", "echo >> runs; echo $(($(wc -l < runs) * 3 % 7 + 1))")
    how = ("--figure", r"cost [s]=(\d+)", "-m", "cost", "--pairs", 3, "--seed", 1)
    done = start("compare", "--old", cost, "--new", cost, *how)
    assert "inconclusive" in done.stdout
    assert "--count" not in done.stderr


def versions(old, new):
    for name, text in (("old", old), ("new", new)):
        Path(name).write_text(f"main;setup 1000\n{text}\n")
    sides = ("--old", "cp old stacks.folded", "--new", "cp new stacks.folded")
    how = ("--profile", "stacks.folded", "-m", "value", "--better", "lower", "--warmup", 0)
    return (*sides, *how, "--pairs", 3)


def test_a_kernel_that_doubles_cannot_hide_in_a_long_set_up():
    both = versions("main;solve 4\nmain;solve;dot 6", "main;solve 4\nmain;solve;dot 16")
    rows = compare(*both, "--region", "solve=50%", "--region", "d*=200%", status=1)
    assert {name: (row["verdict"], row["old"]) for name, row in rows.items()} == {
        "cp": ("unchanged", 1010),
        "cp, region solve (threshold 50%)": ("slower", 10),
        "cp, region d* (threshold 200%)": ("unchanged", 6),
    }


def test_a_region_that_is_gone_or_misspelt_fails_the_gate_and_is_in_the_comment():
    both = versions("main;solve 4", "main;renamed 4")
    regions = ("--region", "solve", "--region", "slove")
    assert start("compare", *both, *regions, "-o", "c.json").returncode == 1
    rows = json.loads(Path("c.json").read_text())["benchmarks"]
    assert [row["verdict"] for row in rows] == ["missing", "missing", "unchanged"]
    done = start("comment", "c.json", "-o", "comment.md")
    assert (done.returncode, done.stdout) == (1, "")
    assert Path("comment.md").read_text() == start("comment", "c.json", "--dry-run").stdout
    assert "region slove" in Path("comment.md").read_text()


def test_a_region_that_is_new_passes_and_one_that_is_no_name_is_refused():
    both = versions("main;solve 4", "main;solve 2\nmain;solve;kernel 2")
    row = compare(*both, "--region", "kernel", status=0)["cp, region kernel (threshold 5%)"]
    assert (row["verdict"], row["reason"]) == ("inconclusive", "only the new version has it")
    for region in "=5%", "solve=-3":
        assert "--region takes" in fails("compare", *both, "--region", region)
