"""`treering model`: its inputs, its default method, and what is built on that."""

import itertools
import json
import math
import random
import re
from pathlib import Path
from statistics import fmean

import numpy
import pytest
from profiles import per_rank, write
from pytest import approx
from scipy import stats
from support import ask, fails, read_csv, run, start, svg_texts, values
from writers import cube, extrap
from writers.model import Profile

POINTS = [(4,), (8,), (16,), (32,), (64,)]
GRID = list(itertools.product((4, 8, 16, 32, 64), (10, 20, 30, 40, 50)))


def source(formulas, points=POINTS, **how):
    return extrap.text(
        Path("in.txt"), "pnkm"[: len(points[0])], extrap.measure(formulas, points, **how)
    )


def models(*args):
    return {"->".join(row["path"]): row for row in ask("model", *args)}


def forecast(row):
    return row["predictions"][0]["value"]


@pytest.mark.parametrize("form", extrap.WRITERS)
def test_every_input_gives_the_same_measurements(form):
    kernels = extrap.measure({"main": lambda p, n: p, "main->a;b": lambda p, n: p * n}, GRID, 0.1)
    file = extrap.WRITERS[form](Path("in"), "pn", kernels)
    for path, row in models(file, "--method", "extrap").items():
        for point, found in zip(GRID, row["measurements"], strict=True):
            taken = kernels[path, "time"][point]
            interval = stats.t.interval(0.95, 4, fmean(taken), stats.sem(taken))
            assert found["at"] == {"p": point[0], "n": point[1]}
            assert [found[key] for key in ("mean", "median", "low", "high")] == approx(
                [fmean(taken), numpy.median(taken), *interval]
            )
    mean = fmean(kernels["main", "time"][8, 20])
    assert values(file, "--where", "p=8", "--where", "n=20", "--group-by", "p")["main"] == approx(
        mean
    )
    write(file, file.read_bytes()[: file.stat().st_size // 3])
    assert fails("model", file).startswith("treering: in")


def test_the_old_text_with_unequal_repetitions():
    text = "# note\r\nPOINTS 1 2 3 4 5\r\n\r\nEXPERIMENT  my\tloop \r\nDATA 3 3\r\nDATA 12\r\n"
    (row,) = ask("model", write("in", text + "data 27 27 27\nDATA 48\nDATA 75"), "--predict", "10")
    assert (row["path"], row["lead"], forecast(row)) == (
        ["my loop"],
        {"p": [2, 0]},
        approx(300, 1e-3),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "PARAMETER p\nPOINTS 1 2 3\nREGION a\nDATA 1\nDATA 2\n",
            "in:5: 'a' has 2 DATA lines for 3",
        ),
        ("PARAMETER p\nPOINTS 1\nREGION a\nDATA 1\nDATA 2\n", "in:5: 'a' has more DATA lines"),
        ("PARAMETER p n\nPOINTS 1 2 3 4\n", "in:2: a point needs a number for each of the 2"),
        ("PARAMETER p\nPOINTS 1\nREGION a\nDATA 1,5\n", "in:4: expected a number, found '1,5'"),
        ("PARAMETER a b c d e\nPOINTS 1\n", "in:1: more parameters than the limit of 4"),
        ("POINTS 1 2\nREGION a\nDATA 1\nDATA 2\n", "p has only 2 values, and a model needs three"),
        ("POINTS -1 2 3\nREGION a\nDATA 1\nDATA 2\nDATA 3\n", "has to be a number from 0"),
        ("POINTS 1\nREGION a\nDATA 1 2\n", "no number in the metadata varies"),
    ],
)
def test_bad_input(text, message):
    assert message in fails("model", write("in", text))


def test_few_and_missing_points_are_named():
    kernels = extrap.measure(dict.fromkeys("abc", lambda p: 2 * p), POINTS[:4])
    del kernels["b", "time"][(8,)], kernels["c", "time"][(8,)], kernels["c", "time"][(4,)]
    file = extrap.lines(Path("in"), "p", kernels)
    notes = run("model", file).stderr
    assert "p has only 4 values" in notes
    assert re.search("only the points that they have values at: b\n.*no model.*: c\n", notes)
    assert {p: forecast(row) for p, row in models(file, "--predict", "p=64").items()} == approx(
        {"a": 128, "b": 128}, 0.01
    )


@pytest.mark.parametrize("method", ["bayes", "extrap"])
def test_zeros_negatives_and_constants(method):
    formulas = {
        "zero": lambda p: 0,
        "constant": lambda p: 7,
        "below": lambda p: -3 * p,
        "both": lambda p: p - 10,
        "late": lambda p: math.log2(p),
        "tiny": lambda p: 1e-90 * p,
    }
    file = source(formulas, [(1,), (2,), (4,), (8,), (16,), (32,)])
    for name, row in models(file, "--method", method, "--predict", "p=64").items():
        assert forecast(row) == approx(formulas[name](64), rel=0.01, abs=0), name
    assert "nan" not in run("model", file, "--method", method, "--predict", "p=0").stdout.lower()


def test_known_formulas_are_recovered_with_honest_intervals():
    formulas = extrap.random_formulas(200, seed=1)
    rows = models(source(formulas, noise=0.05), "--predict", "p=256")
    exact = [row["lead"]["p"] == list(map(float, name.split()[1:])) for name, row in rows.items()]
    inside = [
        (p := row["predictions"][0])["low"] <= formulas[name](256) <= p["high"]
        for name, row in rows.items()
    ]
    assert fmean(exact) > 0.9
    assert fmean(inside) > 0.9
    assert numpy.median([abs(forecast(r) / formulas[n](256) - 1) for n, r in rows.items()]) < 0.02


def test_an_outlier_among_the_repetitions_changes_little():
    kernels = extrap.measure({"a": lambda p: 5 + p}, POINTS, 0.01)
    kernels["a", "time"][(64,)][0] *= 4
    assert forecast(
        models(extrap.text(Path("in"), "p", kernels), "--predict", "p=128")["a"]
    ) == approx(133, 0.02)


def test_strong_scaling_needs_no_flag():
    formulas = {"ideal": lambda p: 100 / p, "turns": lambda p: 2 + 800 / p + 0.5 * p}
    rows = models(source(formulas, noise=0.002), "--predict", "p=256")
    assert rows["ideal"]["lead"] == {"p": [-1, 0]}
    assert {name: forecast(row) for name, row in rows.items()} == approx(
        {name: f(256) for name, f in formulas.items()}, 0.03
    )


def test_a_first_run_of_another_regime_does_not_bend_the_forecast():
    file = source({"wait": lambda p: 0.001 if p == 4 else 3}, noise=0.1)
    assert forecast(models(file, "--predict", "p=1024")["wait"]) == approx(3, 0.15)


def scattered(count):
    rng = random.Random(1)
    return [(rng.uniform(4, 64), rng.uniform(10, 50)) for _ in range(count)]


@pytest.mark.parametrize(
    "points",
    [GRID, [(p, n) for p, n in GRID if p == 4 or n == 10 or (p, n) == (16, 30)], scattered(30)],
    ids=["grid", "sparse", "scattered"],
)
def test_two_parameters(points):
    formulas = {"product": lambda p, n: 9 + n * n / p, "sum": lambda p, n: 3 * p + n * n}
    for name, row in models(source(formulas, points), "--predict", "p=128,n=100").items():
        assert forecast(row) == approx(formulas[name](128, 100), 0.02), name


@pytest.mark.release_only
def test_four_parameters():
    points = list(itertools.product((2, 4, 8), repeat=4))
    (row,) = ask(
        "model", source({"a": lambda p, n, k, m: p * n * n + 30 * m}, points), "--predict", "p=16"
    )
    assert row["lead"] == {"p": [1, 0], "n": [2, 0], "k": [0, 0], "m": [1, 0]}
    assert forecast(row) == approx(16 * 64 + 240, 0.01)


@pytest.mark.parametrize("method", ["bayes", "extrap"])
def test_the_number_of_terms(method):
    file = source({"a": lambda p: 5 + 40 * p + p**3}, [(p,) for p in range(2, 12)])
    two = models(file, "--method", method, "--terms", 2, "--predict", "p=100")["a"]
    assert forecast(two) == approx(1_004_005, 1e-3)
    assert two["formula"].count("p^") == 2
    assert models(file, "--method", method, "--terms", 1)["a"]["formula"].count(" + ") <= 1


def test_the_formulas_in_python_and_latex():
    kernels = extrap.measure(
        {"a": lambda p: 5 + 2e-7 * p**1.5 * math.log2(p)}, [(10**i,) for i in range(4, 9)]
    )
    row = models(extrap.text(Path("in"), ["mpi.size"], kernels), "--predict", "1e9")["a"]
    value = eval(row["python"], {"mpi_size": 1e9, "log2": math.log2})
    assert value == approx(row["predictions"][0]["formula_value"], 1e-12)
    size = r"\mathit{mpi\_size}"
    assert row["latex"] == rf"$5 + 2 \times 10^{{-7}} \cdot {size}^{{3/2}} \cdot \log_2({size})$"


def study(variant="a", factor=1):
    for ranks in (1, 2, 4, 8, 16):
        times = f"main 100 {{work {factor * 50}, talk {ranks}}}"
        per_rank(
            f"runs/{variant}{ranks}.cali", *[times] * ranks, size=1000 * ranks, variant=variant
        )
    return "runs"


def test_a_weak_scaling_study_is_modelled_in_its_ranks():
    done = run("model", study(), "--predict", "ranks=1000")
    assert "the models are in ranks; size only moves along" in done.stderr
    assert re.search(r"Forecast for ranks=1000.*\n.*\ntalk .* yes\nmain ", done.stdout)
    assert re.search(r"growing.*\n.*\ntalk .* at ranks ≈ 100\n", run("model", "runs").stdout)
    assert "unknown parameter 'rnks'" in fails("model", "runs", "--predict", "rnks=5")
    assert forecast(
        models("runs", "-x", "size", "--predict", "size=64000")["main->talk"]
    ) == approx(64, 0.01)


def test_groups_are_modelled_apart_and_never_mixed():
    study("a"), study("b", 2)
    assert "--group-by variant" in fails("model", "runs")
    run("model", "runs", "--group-by", "variant", "--predict", "ranks=64", "-o", "all.csv")
    found = {r["group"]: float(r["value"]) for r in read_csv("all.csv") if r["path"] == "main/work"}
    assert found == {"variant=a": 50, "variant=b": 100}


@pytest.mark.parametrize("folder", ["app.p{}.r1", "run_{}_v2_sum.r1"])
def test_cube_folders_and_their_scaling(folder):
    for p in (2, 4, 8, 16, 32):
        busy = numpy.arange(p) < p / 2
        cube.write(
            Path("runs", folder.format(p)),
            Profile({("main",): numpy.ones(p), ("main", "a"): 6.0 * busy}),
        )
    for scaling, expected in (("weak", 3), ("weak_threaded", 6), ("strong", 3 * 64)):
        for method in ("bayes", "extrap"):
            rows = models(
                "--cube",
                "runs",
                "--scaling",
                scaling,
                "--method",
                method,
                "-m",
                "time",
                "--predict",
                "p=64",
            )
            assert forecast(rows["main->a"]) == approx(expected, 1e-3)
            assert rows["main"]["metric"] == "time"


def test_expect_fails_only_for_significantly_faster_growth():
    formulas = {
        "main": lambda p: 50,
        "main->sort": lambda p: 9 + p * math.log2(p),
        "main->all": lambda p: 9 + p * p,
    }
    file = source(formulas, noise=0.03)

    def failing(rule):
        done = start("model", file, "--expect", rule, "-f", "csv", "-o", "out.csv")
        failed = [row["path"] for row in read_csv("out.csv") if row["fails"] == "true"]
        assert done.returncode == bool(failed), done.stderr
        return failed

    for rule in ("p log p", "O(p * log2(p))", "p^(3/2)", "log^2 p + p**1.75"):
        assert failing(rule) == ["main/all"]
    assert failing("p^2") == []
    assert failing("sqrt(p)") == failing("1") == ["main/sort", "main/all"]
    assert failing("1/p") == ["main", "main/sort", "main/all"]
    assert failing(f"@{write('rules', '# all' + chr(10) + '*: 1' + chr(10) + 'main/a*: p^2')}") == [
        "main/sort"
    ]
    assert "rules:1: unknown region 'srot'" in fails(
        "model", file, "--expect", f"@{write('rules', 'srot: p')}"
    )
    assert "goes wrong at 'q'" in fails("model", file, "--expect", "p log q")
    assert (
        "1 region grows faster than expected" in start("model", file, "--expect", "p log p").stdout
    )


@pytest.mark.parametrize(("power", "rule"), [(1, "1"), (2, "p")])
def test_expect_finds_a_whole_power_too_much_in_single_noisy_runs(power, rule):
    """The values grow 13 times more than the rule allows, and the noise is 20%."""
    rng, points = random.Random(1), (27, 64, 125, 216, 343)
    lines = ["PARAMETER p", "POINTS " + " ".join(map(str, points)), "METRIC time"]
    for region in range(40):
        lines += [
            f"REGION r{region}",
            *(f"DATA {p**power * rng.lognormvariate(0, 0.2)}" for p in points),
        ]
    done = start(
        "model", write("noisy.txt", "\n".join(lines) + "\n"), "--expect", rule, "-f", "json"
    )
    assert done.returncode == 1
    assert sum(row["fails"] for row in json.loads(done.stdout)) >= 38


def test_expect_does_not_cry_wolf():
    formulas = extrap.random_formulas(300, seed=2)
    rules = "".join("{}: p^{} log^{} p\n".format(name, *name.split()[1:]) for name in formulas)
    run("model", source(formulas, noise=0.05), "--expect", f"@{write('rules', rules)}")


def test_following_the_advice_narrows_the_forecast():
    truth = {"a": lambda p: 100 + 3 * math.sqrt(p)}

    def width(points):
        (found,) = models(source(truth, points, noise=0.05), "--predict", "p=4096")["a"][
            "predictions"
        ]
        return math.log(found["high"] / found["low"])

    before = width(POINTS)
    best, *others = ask("model", "in.txt", "--predict", "p=4096", "--advise")
    assert best["at"]["p"] in (128, 256, 512, 1024, 2048)
    assert best["cost"] == approx(best["at"]["p"] * best["forecast"])
    assert all(other["narrowing_per_cost"] <= best["narrowing_per_cost"] for other in others)
    assert width([*POINTS, (best["at"]["p"],)]) < before


def test_the_chart_reaches_the_forecast():
    run(
        "model",
        source({"a": lambda p: p, "b": lambda p: 9}, noise=0.05),
        "--predict",
        "p=5000",
        "-o",
        "m.svg",
    )
    assert {"4", "64", "5,000", "a", "b", "time against p"} <= set(svg_texts("m.svg"))


def test_threads_change_nothing():
    file = source(extrap.random_formulas(70, seed=3), noise=0.1)
    for method in ("bayes", "extrap"):
        options = [file, "--method", method, "--predict", "p=99"]
        assert ask("model", *options, "-j", 1) == ask("model", *options, "-j", 4)
