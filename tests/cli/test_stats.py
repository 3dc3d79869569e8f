"""`stats` against NumPy and SciPy."""

import math
import random

import numpy
import pytest
from profiles import Cali, per_rank
from pytest import approx
from scipy import stats
from support import ask, fails


def ensemble(samples, folder="runs", **metadata):
    """A run for each index, with a region for each sample that is long enough."""
    for i in range(max(map(len, samples.values()))):
        times = {(name,): values[i] for name, values in samples.items() if i < len(values)}
        per_rank(f"{folder}/{i}.cali", times, **metadata)
    return folder


def test_description_of_samples_of_every_size():
    rng = random.Random(1)
    samples = {
        f"n{n}": [rng.lognormvariate(0, 0.6) for _ in range(n)] for n in (3, 4, 5, 6, 11, 12, 60)
    }
    rows = ask("stats", ensemble(samples), "--percentiles", "5,99.5")
    assert len(rows) == len(samples)
    for row in rows:
        x = numpy.array(samples[row["name"]])
        q1, q3 = numpy.percentile(x, [25, 75])
        low, high = q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)
        expected = {
            "runs": len(x),
            "mean": x.mean(),
            "median": numpy.median(x),
            "stddev": x.std(ddof=1),
            "variance": x.var(ddof=1),
            "min": x.min(),
            "max": x.max(),
            "p5": numpy.percentile(x, 5),
            "p99.5": numpy.percentile(x, 99.5),
            "lower_fence": low,
            "upper_fence": high,
        }
        assert {key: row[key] for key in expected} == approx(expected)
        assert row["outliers"] == [f"{i}.cali" for i in numpy.flatnonzero((x < low) | (x > high))]
        assert (row["shapiro_w"], row["shapiro_p"]) == approx(tuple(stats.shapiro(x)), rel=1e-4)
        assert row["normal"] == (stats.shapiro(x).pvalue > 0.05)


def test_too_few_runs_give_missing_values():
    (row,) = ask("stats", ensemble({"a": [4]}))
    assert (row["median"], row["stddev"], row["normal"], row["outliers"]) == (4, None, None, [])


@pytest.mark.parametrize("seed", range(3))
def test_correlations_with_ties(seed):
    rng = random.Random(seed)
    x = [rng.randint(0, 6) for _ in range(25)]
    y = [value + rng.randint(0, 5) for value in x]
    for i, pair in enumerate(zip(x, y, strict=True)):
        cali = Cali()
        cali.record(
            [cali.region(["a"])], {cali.attribute("x"): pair[0], cali.attribute("y"): pair[1]}
        )
        cali.save(f"runs/{i}.cali")
    (row,) = ask("stats", "runs", "--correlate", "-m", "x", "-m", "y")
    expected = [
        method(x, y).statistic for method in (stats.pearsonr, stats.spearmanr, stats.kendalltau)
    ]
    assert [row["pearson"], row["spearman"], row["kendall"]] == approx(expected)
    assert "twice" in fails("stats", "runs", "--correlate")


@pytest.mark.parametrize(("shift", "preferred"), [(0.1, None), (3, "v=a"), (-3, "v=b")])
def test_two_groups(shift, preferred):
    rng = random.Random(2)
    a, b = [rng.gauss(10, 1) for _ in range(6)], [rng.gauss(10 + shift, 2) for _ in range(9)]
    ensemble({"k": a}, "runs/a", v="a")
    ensemble({"k": b}, "runs/b", v="b")
    (row,) = ask("stats", "runs", "--compare", "v=a", "v=b")
    welch = stats.ttest_ind(a, b, equal_var=False)
    m1, m2, s1, s2 = numpy.mean(a), numpy.mean(b), numpy.std(a, ddof=1), numpy.std(b, ddof=1)
    gap = (m1 - m2) ** 2 / (s1**2 + s2**2) / 4
    hellinger = 1 - math.sqrt(2 * s1 * s2 / (s1**2 + s2**2)) * math.exp(-gap)
    expected = {
        "t": welch.statistic,
        "p_value": welch.pvalue,
        "t_critical": stats.t.ppf(0.975, 13),
        "bhattacharyya": math.log((s1**2 / s2**2 + s2**2 / s1**2 + 2) / 4) / 4 + gap,
        "hellinger": hellinger,
        "score_hellinger": math.copysign(hellinger, m1 - m2),
        "score_stdnorm": m1 - m2 + (s1 - s2) / abs(m1 - m2),
        "score_variation": m1 - m2 + s1 / m1 - s2 / m2,
    }
    assert {key: row[key] for key in expected} == approx(expected)
    assert row["mean_preferred"] == preferred
    assert ask("diff", "runs/a", "runs/b")[0]["p_value"] == approx(welch.pvalue)
