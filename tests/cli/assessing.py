"""What the tests of `machine`, `assess` and `roofline` share: nodes, and other tools' output."""

import json
from pathlib import Path

from support import ask

TOPICS = ("core", "intra_node", "inter_node", "gpu", "io")
NINE = {precision + kind: 0 for precision in "dfh" for kind in ("fma", "add", "mul")}


def save(name, text):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return name


def node(name="machine.json", **more):
    """Four cores. Each does 10 GFLOP/s, or 40 in vectors, and gets 10 of the node's 20 GB/s."""
    rates = [
        ("scalar", "FLOP/s", 10e9, 40e9),
        ("vector", "FLOP/s", 40e9, 160e9),
        ("L2", "B/s", 100e9, 400e9),
        ("memory", "B/s", 10e9, 20e9),
    ]
    keys = ("name", "unit", "one_core", "all_cores")
    ceilings = [dict(zip(keys, row, strict=True)) for row in rates]
    content = {"format": "treering-machine", "version": 1, "cores": 4, "usable_cores": 4}
    return save(name, json.dumps(content | {"ceilings": ceilings} | more))


def timings(rows, *options, heading="cores,seconds"):
    """The assessment of a table, whose rows are separated by blanks."""
    table = save("times.csv", "\n".join([heading, *rows.split()]) + "\n")
    return ask("assess", "--timings", table, *options)


def likwid(group, rows, region=None):
    """A block of likwid-perfctr, from {metric: a value for each thread}."""
    threads = [f"HWThread {i}" for i in range(len(next(iter(rows.values()))))]
    lines = [["Metric", *threads], *([name, *values] for name, values in rows.items())]
    table = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
    return f"{f'Region {region}, ' if region else ''}Group 1: {group}\n{table}\n"


def flops(mflops, seconds=2, region=None):
    rows = {"Runtime (RDTSC) [s]": [seconds] * len(mflops), "DP [MFLOP/s]": mflops}
    return likwid("FLOPS_DP", rows | {"AVX DP [MFLOP/s]": [7] * len(mflops)}, region)


def traffic(mbytes, seconds=2, region=None):
    rows = {"Runtime (RDTSC) [s]": [seconds] * len(mbytes), "Memory bandwidth [MBytes/s]": mbytes}
    return likwid("MEM", rows, region)


def darshan(ranks, seconds, **totals):
    lines = ["# darshan log version: 3.41", f"# nprocs: {ranks}", f"# run time: {seconds}"]
    return "\n".join(lines + [f"total_{key}_TIME: {time}" for key, time in totals.items()]) + "\n"


def ncu(**counts):
    rows = [["ID", "Process ID", "Kernel Name", "Device", "Metric Name", "Metric Value"]] + [
        [0, 1, "step<int, 2>", 0, f"sm__sass_thread_inst_executed_op_{kind}_pred_on.sum", count]
        for kind, count in counts.items()
    ]
    return "==PROF== Connected\n" + "".join(",".join(f'"{c}"' for c in row) + "\n" for row in rows)


def warned(topic, text):
    return any(text in warning for warning in topic["warnings"])


def edit_records(folder, edit):
    """Has `edit` change each record in place. A test can so put its own times for the clock's."""
    for path in Path(folder).rglob("*.r?.json"):
        record = json.loads(path.read_text())
        edit(record)
        path.write_text(json.dumps(record))


def by_region(record, metric):
    """{name: a value for each rank and thread}, as lists that are the record's own."""
    profile = record["profile"]
    (values,) = (each["values"] for each in profile["metrics"] if each["name"] == metric)
    if len(profile["locations"]) == 1:
        values[:] = [value if isinstance(value, list) else [value] for value in values]
    return {region["name"]: row for region, row in zip(profile["regions"], values, strict=True)}
