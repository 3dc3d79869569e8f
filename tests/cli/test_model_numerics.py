"""The default method against a plain NumPy version of docs/models.md, which prunes nothing."""

import itertools
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, stats
from support import ask
from writers import extrap

POWERS = {
    0: "1/4 1/3 1/2 2/3 3/4 4/5 1 5/4 4/3 3/2 5/3 7/4 2 9/4 7/3 5/2 8/3 11/4 3",
    1: "0 1/4 1/3 1/2 2/3 3/4 1 5/4 4/3 3/2 2 5/2 3",
    2: "0 1/4 1/3 1/2 2/3 3/4 1 3/2 2 5/2",
}
GROWING = [[(Fraction(i), j)] for j, powers in POWERS.items() for i in powers.split()]
FALLING = [[(-Fraction(i), 0)] for i in ("1/4", "1/3", "1/2", "2/3", "3/4", "1", "5/4", "3/2", "2")]
SUMS = [
    [(-Fraction(a), 0), (Fraction(i), j)]
    for a in ("1/2", "2/3", "1")
    for i, j in ((0, 1), ("1/2", 0), (1, 0))
]


def hypotheses():
    yield 0.25, [(0, 0)]
    for mass, sums in ((0.45, GROWING), (0.15, FALLING), (0.15, SUMS)):
        weights = [
            np.prod([(i.denominator * (1 + j) * max(1, abs(float(i)))) ** -0.5 for i, j in s])
            for s in sums
        ]
        for weight, terms in zip(weights, sums, strict=True):
            yield 0.7 * mass * weight / sum(weights), [(0, 0), *terms]
            yield 0.3 * mass * weight / sum(weights), terms


def noises(u):
    near, far = np.minimum.outer(abs(u), abs(u)), np.maximum.outer(abs(u), abs(u))
    shapes = [(np.outer(u, u) > 0) * shape for shape in (near, near**2 * (3 * far - near) / 6)]
    drifts = [(0.3, 0 * near), *((0.7 / 6, t * t * s) for s in shapes for t in (0.03, 0.1, 0.3))]
    whites = [(0.3, 0), *((0.7 / 6, w) for w in (0.003, 0.01, 0.03, 0.1, 0.3, 1))]
    for (p, drift), (q, white) in itertools.product(drifts, whites):
        yield p * q, drift + white**2 * np.eye(len(u))


def reference(x, repetitions, target):
    """For two repetitions, which have no outliers."""
    y = repetitions.mean(axis=1)
    squares = ((repetitions / y[:, None] - 1) ** 2).sum(axis=1)
    variance, at = (8 * squares.mean() + squares) / 9 / 2 + 1e-10, np.append(x, target)
    laws = []
    for noise_prior, joint in noises(np.log2(at / x.max())):
        inverse = np.linalg.inv(joint[:-1, :-1] + np.diag(variance))
        for prior, terms in hypotheses():
            columns = np.array([at ** float(i) * np.log2(at) ** j for i, j in terms]).T
            columns /= (columns[:-1] / y[:, None]).max(axis=0)
            b, there, g = columns[:-1] / y[:, None], columns[-1], joint[-1, :-1]
            m = np.linalg.inv(b.T @ inverse @ b + np.eye(len(terms)))
            c = m @ b.T @ inverse.sum(axis=1)
            r, f = -np.log(np.maximum(b @ c, 1e-3)), there @ c
            above = stats.norm._cdf(c / np.sqrt(np.diag(m)))
            q = np.array([0.3 if term == (0, 0) else 0.001 for term in terms])
            weight = np.log(noise_prior * prior * np.prod(2 * ((1 - q) * above + q * (1 - above))))
            weight -= (
                r @ inverse @ r + c @ c - np.linalg.slogdet(m)[1] - np.linalg.slogdet(inverse)[1]
            ) / 2
            if f > 0:
                spread = min(4, there @ m @ there / f**2) + joint[-1, -1] - g @ inverse @ g
                laws.append((weight, np.log(f) + g @ inverse @ r, np.sqrt(spread)))
    weights, means, deviations = np.array(laws).T
    weights = np.exp(weights - weights.max())

    def below(value, share):
        return weights @ stats.norm.cdf(value, means, deviations) / weights.sum() - share

    return [np.exp(optimize.brentq(below, -50, 50, (share,))) for share in (0.5, 0.05, 0.95)]


@pytest.mark.release_only
@pytest.mark.parametrize(
    "formula",
    [lambda p: 20 + p**1.5, lambda p: 3 + 90 / p, lambda p: 5, lambda p: max(30, p) ** 1.2],
)
@pytest.mark.parametrize("target", [24, 256])
def test_forecasts_and_intervals(formula, target):
    x = np.array([4.0, 8, 16, 32, 64])
    kernels = extrap.measure({"a": formula}, [(p,) for p in x], noise=0.04, repetitions=2)
    (row,) = ask("model", extrap.text(Path("in"), "p", kernels), "--predict", target)
    expected = reference(x, np.array(list(kernels["a", "time"].values())), target)
    (found,) = row["predictions"]
    assert abs(np.log(found["value"] / expected[0])) < 0.01 * np.log(expected[2] / expected[1])
    assert [found["low"], found["high"]] == pytest.approx(expected[1:], rel=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_extra_ps_coefficients_are_those_of_least_squares(seed):
    points = list(itertools.product((4, 8, 16, 32, 64), (10, 20, 30, 40, 50)))
    kernels = extrap.measure(
        {"a": lambda p, n: 900 + 50 * p + 2 * p * n * n}, points, 0.001, seed=seed
    )
    (row,) = ask("model", extrap.text(Path("in"), "pn", kernels), "--method", "extrap")
    p, n = np.array(points, float).T
    y = np.mean(list(kernels["a", "time"].values()), axis=1)
    terms = [term.split(" * ", 1) for term in row["formula"].split(" + ")]
    columns = [
        eval(t[1].replace("^", "**"), {"p": p, "n": n, "log2": np.log2}) if t[1:] else p**0
        for t in terms
    ]
    coefficients, (rss,), *_ = np.linalg.lstsq(np.array(columns).T, y, rcond=None)
    assert [float(term[0]) for term in terms] == pytest.approx(coefficients, rel=1e-9)
    assert row["rss"] == pytest.approx(rss, rel=1e-9)
