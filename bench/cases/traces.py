"""Traces of a bulk-synchronous program, against otf2-print and Pipit."""

import json
import resource
import subprocess
import sys
from pathlib import Path

from timing import in_turn, ours, report

BENCH = Path(__file__).parents[1]
PER_LOCATION_VIEWS = (
    "flat",
    "time-profile",
    "usage",
    "histogram",
    "outliers",
    "messages",
    "timeline",
)


def generate(folder: Path, ranks: int, steps: int) -> Path:
    """Each rank has 12 events in a step."""
    writer, archive = folder / "writer", folder / f"{ranks}x{steps}"
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "otf2"], text=True).split()
    subprocess.run(
        ["cc", "-O2", str(BENCH / "synthetic_otf2.c"), "-o", str(writer), *flags], check=True
    )
    subprocess.run([str(writer), str(archive), str(ranks), str(steps)], check=True)
    return archive / "traces.otf2"


def trace(folder: Path) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]  # otf2-print opens all at once
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for ranks, steps in ((16, 10_000), (1024, 160)):
        anchor = generate(folder, ranks, steps)
        names = ("flat", "waits", "causes", "")
        views = [ours("trace", *name.split(), anchor) for name in names]
        *own, peer = in_turn(*views, ["otf2-print", "--silent", anchor], rounds=5)
        for view, cost in zip(names, own, strict=True):
            ratio = (
                f"{cost.seconds / peer.seconds:.2f} times otf2-print --silent ({peer.mib:.0f} MiB)"
            )
            report(f"trace {view or 'summary'}, 2M events on {ranks:,} ranks", cost, ratio)


def trace_memory(folder: Path) -> None:
    small, large = generate(folder, 16, 10_000), generate(folder, 16, 100_000)
    for view in PER_LOCATION_VIEWS:
        picture = ("-o", folder / "view.svg")
        few, many = in_turn(*(ours("trace", view, t, *picture) for t in (small, large)), rounds=1)
        report(
            f"trace {view}, 20M events", many, f"{many.mib / few.mib:.2f} times the memory of 2M"
        )


PIPIT_JOB = """
import json, resource, sys, time, pipit
start = time.process_time()
pipit.Trace.from_otf2(sys.argv[1], num_processes=1).flat_profile()
mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps([time.process_time() - start, mib]))
"""


def pipit(folder: Path) -> None:
    """Pipit is not among the tests' packages, so this runs only where it has been installed."""
    if subprocess.run(
        [sys.executable, "-c", "from pipit import Trace; import otf2"], capture_output=True
    ).returncode:
        print("Pipit and the otf2 package are not installed, so there is no comparison with them")
        return
    anchor = generate(folder, 16, 10_000)
    (own,) = in_turn(ours("trace", "flat", anchor))
    printed = subprocess.check_output(
        [sys.executable, "-c", PIPIT_JOB, str(anchor.parent)], text=True
    )
    seconds, mib = json.loads(printed.splitlines()[-1])
    report(
        "trace flat, 2M events",
        own,
        f"{seconds / own.seconds:.0f} times faster than Pipit ({seconds:.0f} s, {mib:.0f} MiB)",
    )


CASES = [trace, trace_memory, pipit]
