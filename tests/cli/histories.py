"""Histories with known steps."""

import random
from datetime import date, timedelta

from profiles import write


def noisy(*levels, length=30, seed=1, noise=0.01):
    """`length` values at each level."""
    rng = random.Random(seed)
    return [round(level * rng.gauss(1, noise), 4) for level in levels for _ in range(length)]


def day(index):
    return date(2026, 1, 1) + timedelta(days=index)


def rows_of(**series):
    return [
        [f"c{index}", day(index).isoformat(), name, value]
        for name, values in series.items()
        for index, value in enumerate(values)
    ]


def table(rows, name="h.csv", headings="commit,date,benchmark,value"):
    return write(name, "\n".join([headings, *(",".join(map(str, row)) for row in rows), ""]))


def history(name="h.csv", **series):
    return table(rows_of(**series), name)
