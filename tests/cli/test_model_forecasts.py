"""A forecast adds up, sees knees, invents no upturn, and says how far it holds."""

import math
import random
import re
from pathlib import Path

import pytest
from profiles import per_rank, write
from pytest import approx
from support import ask, run, start
from writers import extrap

RANKS = (2, 4, 8, 16, 32)


def series(parameter, values, metric="time"):
    lines = [f"PARAMETER {parameter}", "POINTS " + " ".join(map(str, values))]
    lines += [f"METRIC {metric}", "REGION a", *(f"DATA {value}" for value in values.values())]
    return write("in.txt", "\n".join(lines) + "\n")


def prediction(file, at):
    (row,) = ask("model", file, "--predict", at)
    return row["predictions"][0]


def noisy_study(grows):
    """A solver of 50 s, beside 60 regions of about 5 ms that scatter by a factor of three."""
    rng = random.Random(1)
    for ranks in RANKS:
        tiny = ", ".join(f"tiny{i} {0.005 * rng.lognormvariate(0, 1.1):.6f}" for i in range(60))
        solve = 50 * rng.gauss(1, 0.02)
        times = f"main 1 {{solve {solve} {{talk {grows(ranks) * rng.gauss(1, 0.01):.9f}}}, {tiny}}}"
        per_rank(f"runs/{ranks}.cali", *[times] * ranks)
    return "runs"


def forecasts(*args):
    rows = ask("model", *args, "--predict", "ranks=8192")
    return {"/".join(row["path"]): row["predictions"][0] for row in rows}


def test_the_parts_add_up_and_no_tiny_noisy_region_leads():
    study = noisy_study(lambda ranks: 2)
    own, total = forecasts(study, "--exclusive"), forecasts(study, "--inclusive")
    for path, whole in total.items():
        parts = [f["value"] for p, f in own.items() if f"{p}/".startswith(f"{path}/")]
        assert sum(parts) == approx(whole["value"], 1e-9), path
    assert all(f["low"] <= f["value"] <= f["high"] <= total["main"]["high"] for f in own.values())
    assert own["main/solve"]["value"] == approx(50, 0.1)
    assert sum(f["value"] for path, f in own.items() if "tiny" in path) < 5


def test_a_small_region_that_really_grows_is_found():
    study = noisy_study(lambda ranks: 5e-6 * ranks**2)  # 5 ms at 32 ranks, and 336 s at 8,192
    assert forecasts(study, "--exclusive")["main/solve/talk"]["value"] == approx(336, 0.15)
    assert forecasts(study, "--inclusive")["main"]["value"] == approx(336 + 51, 0.15)


def test_a_quadratic_region_with_few_samples_is_not_held_to_its_callers_growth():
    """The sort is a third of the largest run. Its small values scatter, as sampled times do."""
    rng = random.Random(2)
    for size in (5000, 10000, 20000, 40000, 80000):
        sort, forces = 2e-10 * size**2, 3e-5 * size
        for repeat in range(3):
            noise = rng.gauss(0, math.sqrt(0.0025 * min(sort, 0.05)))
            below = f"sort {max(sort + noise, 0)}, forces {forces * rng.gauss(1, 0.03)}"
            tree = f"run 0.004 {{main 0.001 {{step 0.001 {{{below}}}}}}}"
            per_rank(f"runs/{size}-{repeat}.cali", tree, size=size)

    def forecast(view):
        rows = ask("model", "runs", view, "--predict", "size=1e6")
        return {row["path"][-1]: row["predictions"][0] for row in rows if row["path"]}

    own, whole = forecast("--exclusive"), forecast("--inclusive")["run"]
    assert own["sort"]["low"] < 200 < own["sort"]["high"]  # 2e-10 * 1e12
    assert own["sort"]["value"] > 2 * own["forces"]["value"]
    assert whole["value"] == approx(sum(part["value"] for part in own.values()), 1e-9)


def test_a_kernel_that_is_flat_until_the_device_fills():
    file = series("size", {4**i: max(0.007, 4**i * 1.5e-8) for i in range(6, 11)})
    (row,) = ask("model", file, "--predict", 4**11)
    assert row["predictions"][0]["value"] == approx(4**11 * 1.5e-8, 0.1)
    assert (row["lead"], row["break"]) == ({"size": [1, 0]}, approx(0.007 / 1.5e-8, 1e-3))
    assert start("model", file, "--expect", "size").returncode == 0
    assert start("model", file, "--expect", "sqrt(size)").returncode == 1


def test_strong_scaling_that_ends_on_a_floor():
    file = series("nodes", {2**i: max(100 / 2**i, 4) for i in range(8)})
    assert prediction(file, 1024)["value"] == approx(4, 0.02)


def test_a_time_that_still_falls_is_not_forecast_to_rise():
    for times in ([100, 52, 29, 15, 11, 7.9], [100, 48, 30, 14, 9, 8.6], [90, 50, 24, 15, 16, 12]):
        file = series("nodes", dict(zip((1, 2, 4, 8, 16, 32), times, strict=True)))
        assert prediction(file, 128)["value"] <= times[-1] * 1.001, times


def test_a_rate_is_forecast_like_the_inverse_of_its_time():
    times = dict(zip((1, 2, 4, 8, 16, 32), [100, 48, 30, 14, 9.5, 6], strict=True))
    time = prediction(series("nodes", times), 128)
    rate = prediction(series("nodes", {n: 1 / t for n, t in times.items()}, "throughput"), 128)
    assert rate["value"] == approx(1 / time["value"], 0.1)


def test_the_reach_is_where_the_interval_spans_a_factor_of_four():
    times = [100, 53, 27, 16, 8.7, 6.1]
    file = series("nodes", dict(zip((1, 2, 4, 8, 16, 32), times, strict=True)))
    reach = ask("model", file)[0]["reach"]["nodes"]
    there = prediction(file, reach)
    assert there["high"] / there["low"] == approx(4, 0.1)
    assert "out of reach" not in run("model", file, "--predict", 48).stdout
    far = run("model", file, "--predict", 10_000).stdout
    assert "nodes=10000, which is out of reach" in far
    assert re.search(r"forecasts up to nodes ≈ \d+;.* A run at nodes ≈ 64 should extend", far)


def test_exact_counts_carry_to_any_scale():
    found = prediction(series("p", {p: 3 * p * p for p in RANKS}, "visits"), 1000)
    assert [found["low"], found["high"]] == approx([3e6, 3e6], 1e-3)


def test_formulas_agree_with_the_forecasts_beside_them():
    for row in ask("model", noisy_study(math.log2), "--exclusive", "--predict", "ranks=2048"):
        (found,) = row["predictions"]
        assert 1 / 2.5 < found["formula_value"] / found["value"] < 2.5, row["formula"]


@pytest.mark.parametrize(
    ("formula", "growth"),
    [
        (lambda p, n: 30 * p + n * n, "p + n^2"),
        (lambda p, n: 9 + p * n, "p * n"),
        (lambda p, n: 5 + 400 / p, "1 + p^(-1)"),
    ],
)
def test_the_growth_has_the_formulas_terms(formula, growth):
    points = [(p, n) for p in RANKS for n in (10, 20, 30, 40, 50)]
    file = extrap.text(Path("in"), "pn", extrap.measure({"a": formula}, points))
    assert f"%  {growth}\n" in run("model", file, "--predict", "p=64").stdout


def test_a_formula_that_misses_the_measurements_is_not_shown_as_their_model():
    rows = zip([27, 64, 125, 216, 343], [6, 0.2, 4.5, 0.16, 0.43], strict=True)
    text = "".join(f"wait,{p},{wait}\ngather,{p},{p / 100}\n" for p, wait in rows)
    file = write("t.csv", "region,ranks,time [s]\n" + text)
    said = run("model", file).stdout
    assert said.startswith("gather grows fastest, as ranks.\n")
    assert re.search(r"^wait .* none fits: 0.16 to 6$", said, re.MULTILINE)
    assert re.search(r"^wait .* unclear", said, re.MULTILINE)
    assert re.search(r"^gather .* 0.01 \* ranks$", said, re.MULTILINE)
    assert "(a poor fit)" in run("model", file, "--method", "extrap").stdout
    assert all(model["formula"] for model in ask("model", file))
