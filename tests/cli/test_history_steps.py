"""What real histories do that must neither hide a step nor invent one. The noise is 1%."""

import math
import random

import pytest
from histories import history
from support import ask

LENGTH, AT = 80, 40


def settling(i, rng):
    return 0.3 * (1 - 0.6 ** (i - AT + 1)) if i >= AT else 0


def ramp(i, rng):
    return 0.3 * min(max(i - AT + 1, 0) / 5, 1)


def overshoot(i, rng):
    return 0.2 * (1 + 0.6 ** (i - AT)) if i >= AT else 0


def staircase(i, rng):
    return 0.08 * ((i >= AT) + (i >= AT + 4) + (i >= AT + 9))


def noisier(i, rng):
    return rng.gauss(0, 0.05) if i >= AT else 0


def step_before_noise(i, rng):
    return 0.05 * (i >= 20) + noisier(i, rng)


def two_levels(i, rng):
    return 0.2 * (rng.random() < 0.4)


def two_levels_in_spells(i, rng):
    return 0.2 * (i % 16 in (2, 3, 4, 5, 6, 11, 12, 13))


def both_levels_shift(i, rng):
    return two_levels(i, rng) + 0.06 * (i >= AT)


def stuck_on_one_level(i, rng):
    return 0.2 * (i >= AT or i % 5 in (1, 2))


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (settling, [AT]),
        (ramp, [AT]),
        (overshoot, [AT]),
        (staircase, [AT, AT + 4, AT + 9]),
        (noisier, []),
        (step_before_noise, [20]),
        (two_levels, []),
        (two_levels_in_spells, []),
        (both_levels_shift, [AT]),
        (stuck_on_one_level, [AT]),
    ],
)
def test_the_steps_and_no_others(shape, expected):
    rng = random.Random(1)
    series = {
        f"b{n}": [math.exp(shape(i, rng) + rng.gauss(0, 0.01)) for i in range(LENGTH)]
        for n in range(20)
    }
    found = ask("history", "changes", history(**series))
    right = [[row["index"] for row in found if row["benchmark"] == b] == expected for b in series]
    assert sum(right) >= 16
