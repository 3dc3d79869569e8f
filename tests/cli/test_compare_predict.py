"""`compare --predict`. tests/unit/test_outlook.c has its false alarms and its power."""

import json
import random
from pathlib import Path

import pytest
from measuring import script
from profiles import write
from pytest import approx
from support import ROOT, fails, start

FIGURE = ("--figure", r"cost [s]=cost (\S+)", "--metric", "cost", "--warmup", 0)


def runs(name, costs, scales=(2, 4, 8, 16)):
    """Weak scaling, with 2% noise in each region."""
    rng, lines = random.Random(name), ["commit,benchmark,ranks,size,repeat,region,unit,value"]
    for ranks in scales:
        for repeat in range(8):
            own = {region: t * rng.gauss(1, 0.02) for region, t in costs(ranks).items()}
            for region, value in {"": sum(own.values()), **own}.items():
                lines.append(f"{name},app,{ranks},{100 * ranks},{repeat},{region},s,{value}")
    return write(f"{name}.csv", "\n".join(lines) + "\n")


def compare(*args, status):
    done = start("compare", "-o", "c.json", *args)
    assert done.returncode == status, done.stderr
    rows = json.loads(Path("c.json").read_text())["benchmarks"]
    Path("c.json").rename("last.json")
    return {row["benchmark"]: row for row in rows}


def test_a_new_all_to_all_that_costs_nothing_yet_fails_the_gate():
    old = runs("old", lambda p: {"solve": 10})
    new = runs("new", lambda p: {"solve": 10, "MPI_Alltoall": 0.001 * p})
    compare(old, new, status=0)
    row = compare(old, new, "--predict", "ranks=4096", status=1)["app, forecast for ranks=4096"]
    assert (row["verdict"], row["test"]) == ("slower", "forecast")
    assert (row["old"], row["change"]) == approx((10, 0.41), 0.15)
    assert row["low"] < 0.41 < row["high"]
    assert [region["region"] for region in row["regions"]] == ["MPI_Alltoall"]
    comment = start("comment", "last.json", "--dry-run")
    assert comment.returncode == 1
    assert "slower | `app, forecast for ranks=4096`" in comment.stdout
    rows = compare(new, old, "--predict", "ranks=4096", status=0)
    assert rows["app, forecast for ranks=4096"]["verdict"] == "faster"


def test_time_that_only_moves_to_another_region_passes():
    old = runs("old", lambda p: {"solve": 10, "MPI_Alltoall": 0.1 * p})
    new = runs("new", lambda p: {"solve": 10, "MPI_Alltoallv": 0.1 * p})
    compare(old, new, "--predict", "ranks=4096", status=0)


@pytest.mark.parametrize(("term", "status"), [("0.002 * $1", 1), ("0.01", 0)])
def test_two_commands_are_run_at_each_scale(term, status):
    old = script("old", "echo cost 1")
    new = script("new", f'awk "BEGIN {{ print \\"cost\\", 1 + {term} }}"')
    commands = ("--old", f"{old} {{n}}", "--new", f"{new} {{n}}", "--pairs", 3, *FIGURE)
    sweep = ("-p", "n=4,8,16,24", "--derive", "size=10*n")
    rows = compare(*commands, *sweep, "--predict", "n=1000", status=status)
    assert [name for name, row in rows.items() if row["verdict"] == "slower"] == [
        "new, forecast for n=1000"
    ] * status


def test_a_forecast_that_cannot_be_made_does_not_pass():
    old, new = (runs(name, lambda p: {"solve": 1}, (2, 4)) for name in ("old", "new"))
    assert "3 values of ranks" in fails("compare", old, new, "--predict", "ranks=64")
    assert "3 values of nodes" in fails("compare", old, new, "--predict", "nodes=64")
    assert "as in ranks=4096" in fails("compare", old, new, "--predict", "64")
    live = ("--old", "touch ran", "--new", "touch ran", "--predict", "ranks=64")
    assert "-p ranks=2,4,8,16" in fails("compare", *live)
    assert not Path("ran").exists()


def test_a_choice_that_leaves_one_set_empty_is_an_error():
    old, new = (runs(name, lambda p: {"solve": 1}) for name in ("old", "new"))
    write(new, Path(new).read_text().replace(",app,", ",other,"))
    assert "no runs match" in fails("compare", old, new, "--benchmark", "app")


def test_a_steep_region_of_both_versions_counts_in_the_forecast():
    """At 4,096 ranks the examples' ocean takes 323 s, most of it in a gather that is small when
    measured. Version 2 adds 5 s to the solver and 0.01 s for each rank."""
    versions = [ROOT / "examples/caliper" / name for name in ("v1", "v2")]
    start("compare", "-o", "c.json", *versions, "--predict", "ranks=4096")
    rows = json.loads(Path("c.json").read_text())["benchmarks"]
    (row,) = (row for row in rows if "forecast" in row["benchmark"])
    assert row["old"] == approx(323, rel=0.1)
    assert row["low"] < (5 + 40.96) / 323 < row["high"]
