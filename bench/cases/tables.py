"""Reading tables: time against their columns, and memory against their runs."""

import random
from pathlib import Path

from timing import in_turn, ours, report


def write_wide(path: Path, columns: int) -> Path:
    """100 regions in each of three runs."""
    rng = random.Random(1)
    with path.open("w") as file:
        print("path", "ranks", "time", *(f"value{c}" for c in range(columns)), sep=",", file=file)
        for row in range(300):
            values = (f"{1 + rng.random():.2f}" for _ in range(columns))
            print(f"r{row % 100}", 1 + row // 100, 1, *values, sep=",", file=file)
    return path


def write_long(path: Path, runs: int) -> Path:
    rng = random.Random(1)
    rows = (f"{2 ** (run % 5)},{1 + rng.random():.4f}\n" for run in range(runs))
    path.write_text("ranks,time\n" + "".join(rows))
    return path


def wide_tables(folder: Path) -> None:
    tenth, own = in_turn(*(ours("tree", write_wide(folder / f"{n}.csv", n)) for n in (400, 4000)))
    report("a table of 4,000 columns", own, f"{own.seconds / tenth.seconds:.1f} times 400 columns")


def long_tables(folder: Path) -> None:
    few, many = 10_000, 100_000
    files = (write_long(folder / f"{runs}.csv", runs) for runs in (few, many))
    tenth, own = in_turn(*(ours("scaling", file, "--scaling", "strong") for file in files))
    each = (own.mib - tenth.mib) * 2**20 / (many - few)
    report("scaling, 100,000 runs of one value", own, f"{each:.0f} bytes for each further run")


CASES = [wide_tables, long_tables]
