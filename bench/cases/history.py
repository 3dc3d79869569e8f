"""Finding steps, beside asv's detector; and a large store, before and after it is indexed."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

from timing import against_peer, cost, in_turn, ours, report


def changes(folder: Path) -> None:
    """1,000 benchmarks over 1,000 commits, with 2% noise and a step of 10% in 500 commits."""
    rng, levels = random.Random(1), [1.0] * 1000
    with (folder / "history.csv").open("w") as file:
        file.write("commit,date,benchmark,value\n")
        for commit in range(1000):
            stamp = f"{commit:08x},2026-01-01T{commit // 60:02}:{commit % 60:02}:00Z"
            for index in range(len(levels)):
                levels[index] *= 1.1 if rng.random() < 1 / 500 else 1
                file.write(f"{stamp},b{index},{levels[index] * rng.gauss(1, 0.02):.6g}\n")
    command = ours("history", "changes", folder / "history.csv")
    against_peer(
        "history changes, 1,000 x 1,000 commits", command, "asv", "steps", folder / "history.csv"
    )


def store(folder: Path) -> None:
    record = json.loads((Path(__file__).parents[2] / "tests/stored/record-1.json").read_text())
    regions = [{"name": f"region{i}", "parent": (i - 1) // 4 if i else None} for i in range(100)]
    time = {"name": "time", "unit": "s", "kind": "inclusive", "combine": "sum", "better": "lower"}
    rng = random.Random(1)
    (folder / "runs").mkdir()
    for number in range(10_000):
        values = [round(rng.gauss(1, 0.02), 6) for _ in regions]
        for child in range(99, 0, -1):
            values[(child - 1) // 4] = round(values[(child - 1) // 4] + values[child], 6)
        record["profile"] = {
            "regions": regions,
            "locations": [],
            "metrics": [time | {"values": values}],
        }
        record["result"]["time"] = values[0] + 1
        record["git"] |= {"commit": f"{number // 10:040x}", "depth": number // 10}
        record["benchmark"] = f"b{number % 10}"
        (folder / f"runs/{number}.json").write_text(json.dumps(record, indent=1))
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    add = ours("history", "add", folder / "store", folder / "runs")
    subprocess.run(list(map(str, add)), stdout=subprocess.DEVNULL, check=True)
    one = ours("history", "changes", folder / "store", "--region", "region7")
    firsts = []
    for _ in range(3):
        shutil.rmtree(folder / "cache")
        firsts.append(cost(one))
    first = sorted(firsts, key=lambda c: c.seconds)[1]
    report("indexing 10,000 records x 100 regions", first, "")
    for what, own in zip(
        ("one region", "all regions"),
        in_turn(one, ours("history", "changes", folder / "store")),
        strict=True,
    ):
        report(
            f"  then changes in {what}", own, f"{own.seconds / first.seconds:.3f} of the indexing"
        )
    del os.environ["XDG_CACHE_HOME"]


CASES = [changes, store]
