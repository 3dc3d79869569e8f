"""The default method against a plain NumPy version of docs/methods.md, which prunes nothing."""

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


WHITES = [(0.3, 0), *((0.7 / 6, w) for w in (0.003, 0.01, 0.03, 0.1, 0.3, 1))]
KNEES = {1: 0.1, -1: 0.03, 2: 0.005, 3: 0.002}
TREND_POWERS = {-1: 0.4, -0.5: 0.15, 0: 0.23, 0.5: 0.14, 1: 0.05, 1.5: 0.01, 2: 0.01, 3: 0.01}
ROUGHNESSES = [
    (0.005, 0.01, 0.05),
    (0.01, 0.02, 0.1),
    (0.02, 0.075, 0.015),
    (0.035, 0.15, 0.03),
    (1, 2, 0.3),
    (1, 4, 1),
]


def formula_laws(x, y, variance, target):
    """Each law is a log weight, and the mean and the variance of the logarithm at the target."""
    at = np.append(x, target)
    for (noise_prior, white), (prior, terms) in itertools.product(WHITES, hypotheses()):
        inverse = np.diag(1 / (variance + white**2))
        columns = np.array([at ** float(i) * np.log2(at) ** j for i, j in terms]).T
        columns /= (columns[:-1] / y[:, None]).max(axis=0)
        b, there = columns[:-1] / y[:, None], columns[-1]
        m = np.linalg.inv(b.T @ inverse @ b + np.eye(len(terms)))
        c = m @ b.T @ inverse.sum(axis=1)
        r, f = np.log(np.maximum(b @ c, 1e-3)), there @ c
        above = stats.norm._cdf(c / np.sqrt(np.diag(m)))
        q = np.array([0.3 if term == (0, 0) else 0.001 for term in terms])
        weight = np.log(noise_prior * prior * np.prod(2 * ((1 - q) * above + q * (1 - above))))
        weight -= (
            r @ inverse @ r + c @ c - np.linalg.slogdet(m)[1] - np.linalg.slogdet(inverse)[1]
        ) / 2
        if f > 0:
            yield weight, np.log(f), min(4, there @ m @ there / f**2) + white**2


def knee_laws(x, y, variance, target):
    u, gaps = np.log(x), range(2, len(x))
    for (noise_prior, white), power, gap in itertools.product(WHITES, KNEES, gaps):
        w, flat = 1 / (variance + white**2), (np.arange(len(x)) < gap) == (power > 0)
        rest = np.log(y) - power * u * ~flat
        level, offset = (np.average(rest[side], weights=w[side]) for side in (flat, ~flat))
        v_level, v_offset = 1 / w[flat].sum(), 1 / w[~flat].sum()
        place = (u[gap - 1 : gap + 1] - (level - offset) / power) * abs(power)
        (chance,) = np.diff(stats.norm._cdf(place / np.sqrt(v_level + v_offset)))
        if flat.sum() >= 2 and chance > 0:
            prior = noise_prior * KNEES[power] * 0.34 * chance / abs(power) / np.ptp(u)
            weight = np.log(2 * np.pi * prior * np.sqrt(v_level * v_offset * w.prod()))
            weight -= w @ (rest - np.where(flat, level, offset)) ** 2 / 2
            mean, spread = max((level, v_level), (offset + power * np.log(target), v_offset))
            yield weight, mean, spread + white**2


def bend(power, slope, h):
    """Where a + b x^power goes from this slope: the rise, the new slope, and their derivatives."""
    own = np.clip(slope, *sorted((0, power or 0.5)))
    gain, fade = np.expm1(power * h) / power if power else h, np.exp(-2 * h)
    ratio, growth, carried = 1 + own * gain, np.exp(power * h), (1 - fade) / 2
    rise = np.log(ratio) + (slope - own) * carried
    new = own * growth / ratio + (slope - own) * fade
    inside = (min(gain / ratio, h), min(growth / ratio**2, 1))
    return rise, new, *(inside if own == slope else (carried, fade))


def trend_laws(x, y, variance, target):
    """With the weight by all points in front of that by the recent ones."""
    for power, (white, level, slope) in itertools.product(TREND_POWERS, ROUGHNESSES):
        state = np.array([np.log(y[0]), (power or 0.5) / 2])
        p, total, recent = np.diag([variance[0] + white**2, state[1] ** 2 + 0.05]), 0, 0
        for i, h in enumerate(np.diff(np.log([*x, target])), 1):
            rise, new, a, b = bend(power, state[1], h) if i > 1 else (state[1] * h, state[1], h, 1)
            state, jacobian = np.array([state[0] + rise, new]), np.array([[1, a], [0, b]])
            p = jacobian @ p @ jacobian.T + np.diag([level**2 * h, 0])
            p += slope**2 * np.array([[h**3 / 3, h**2 / 2], [h**2 / 2, h]])
            if i < len(x):
                spread, off = p[0, 0] + variance[i] + white**2, np.log(y[i]) - state[0]
                chance = stats.t._logpdf(off / np.sqrt(spread), 4) - np.log(spread / 2 / np.pi) / 2
                total, recent = total + chance, recent * np.exp(-0.7 * h) + chance
                state, p = state + p[0] * off / spread, p - np.outer(p[0], p[0]) / spread
        prior = np.log(TREND_POWERS[power] / len(ROUGHNESSES))
        ceiling = np.log(y[-1]) if y[-1] < min(y[-2], y.max() / 2) else np.inf
        yield prior + total, prior + recent, min(state[0], ceiling), min(4, p[0, 0] + white**2)


def reference(x, repetitions, target):
    """For two repetitions, which have no outliers, and a target beyond them."""
    y = repetitions.mean(axis=1)
    squares = ((repetitions / y[:, None] - 1) ** 2).sum(axis=1)
    given = x, y, (8 * squares.mean() + squares) / 9 / 2 + 1e-10, target
    formulas, knees, trends = (
        np.array(list(laws(*given))) for laws in (formula_laws, knee_laws, trend_laws)
    )
    of_knees, recent = np.exp(knees[:, 0]) / 2, np.exp(trends[:, 1])
    of_trends = 10 * 0.85 * np.exp(trends[:, 0]).sum() + of_knees.sum()
    weights = np.concatenate([np.exp(formulas[:, 0]), of_knees, of_trends * recent / recent.sum()])
    means, variances = np.concatenate([laws[:, -2:] for laws in (formulas, knees, trends)]).T

    def below(value, share):
        return weights @ stats.norm.cdf(value, means, np.sqrt(variances)) / weights.sum() - share

    middle, low, high = (optimize.brentq(below, -50, 50, (share,)) for share in (0.5, 0.05, 0.95))
    walk = 1.645 * np.sqrt(np.log(target / x.max()))
    offsets = [0, -np.hypot(middle - low, 0.1 * walk), np.hypot(high - middle, 0.25 * walk)]
    return np.exp(middle + np.array(offsets))


@pytest.mark.release_only
@pytest.mark.parametrize(
    "formula",
    [
        lambda p: 20 + p**1.5,
        lambda p: 3 + 90 / p,
        lambda p: 5,
        lambda p: max(30, p) ** 1.2,
        lambda p: 90 / p * (1.5 if p > 10 else 1),
    ],
)
@pytest.mark.parametrize("target", [96, 512])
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
