"""What real histories do that must neither hide a step nor invent one. The noise is 1%."""

import math
import random

import pytest
from histories import history
from profiles import write
from support import ask, run

LENGTH, AT = 80, 40


def settling(i, rng):
    return 0.3 * (1 - 0.6 ** (i - AT + 1)) if i >= AT else 0


def ramp(i, rng):
    return 0.3 * min(max(i - AT + 1, 0) / 5, 1)


def outlier_before_a_jump(i, rng):
    return 3 if i >= AT else 0.4 * (i == AT - 1)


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
        (outlier_before_a_jump, [AT]),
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


def regions(parts_at):
    """A history of 30 commits with these regions, and the whole run that is their sum."""
    rng, lines = random.Random(1), ["commit,date,benchmark,region,unit,value"]
    for i in range(30):
        parts = {name: time * rng.gauss(1, 0.005) for name, time in parts_at(i).items()}
        for name, time in {"": sum(parts.values()) or 5, **parts}.items():
            lines.append(f"c{i},2026-01-{i + 1:02},app,{name},s,{time}")
    return write("h.csv", "\n".join(lines) + "\n")


def region_steps(file, *args):
    found = ask("history", "changes", file, *args)
    return [
        (row["commit"], row["previous"], round(row["before"]), round(row["after"]))
        for row in found
        if row["path"] == ["checkpoint"]
    ]


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        (range(20, 30), [("c20", "c19", 0, 3)]),
        (range(12), [("c12", "c11", 3, 0)]),
        ([*range(8), *range(20, 30)], [("c8", "c7", 3, 0), ("c20", "c19", 0, 3)]),
        ([i for i in range(30) if i not in (10, 11)], []),
        ([i for i in range(30) if i % 3 and not 12 < i < 17], []),  # it is often missing
    ],
)
def test_a_region_that_appears_or_vanishes_is_a_step(commits, expected):
    file = regions(lambda i: {"solve": 5} | ({"checkpoint": 3} if i in commits else {}))
    assert region_steps(file) == expected
    assert region_steps(file, "--region", "checkpoint") == expected


def test_runs_without_a_profile_make_no_region_appear():
    assert region_steps(regions(lambda i: {"solve": 2, "checkpoint": 3} if i >= 15 else {})) == []


def test_a_region_in_the_last_commits_is_not_confirmed_yet():
    file = regions(lambda i: {"solve": 5} | ({"checkpoint": 3} if i >= 28 else {}))
    assert region_steps(file) == []
    assert region_steps(file, "--unconfirmed") == [("c28", "c27", 0, 3)]
    assert "checkpoint looks off since c28 (up from 0)" in run("history", "changes", file).stderr
