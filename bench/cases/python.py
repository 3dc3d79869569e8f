"""The Python package, beside Thicket."""

import json
import os
import subprocess
import sys
from pathlib import Path

import synthetic_cali
from timing import TREERING, Cost, report

BENCH = Path(__file__).resolve().parents[1]

# A new process for each round, so that nothing is warm. Imports are not counted on either side.
OURS = """
import json, sys, time, treering
start = time.process_time()
frame = treering.read(sys.argv[1]).to_pandas()
seconds = time.process_time() - start
peak = [line for line in open("/proc/self/status") if line.startswith("VmHWM")][0].split()[1]
print(json.dumps({"seconds": seconds, "mib": int(peak) / 1024}))
"""


def figures(*args: object) -> dict[str, float]:
    places = {"PYTHONPATH": str(BENCH.parent / "python"), "TREERING_BUILD": str(TREERING.parent)}
    printed = subprocess.check_output([sys.executable, *map(str, args)], env=os.environ | places)
    return dict(json.loads(printed.splitlines()[-1]))


def frames(folder: Path) -> None:
    synthetic_cali.write_ensemble(folder, 100, trials=1, regions=200, seed=1)
    rounds = sorted(
        (Cost(**figures("-c", OURS, folder)) for _ in range(9)), key=lambda c: c.seconds
    )
    own, theirs = rounds[4], figures(BENCH / "peers.py", "ensemble", folder)["read"]
    ratio = f"{theirs / own.seconds:.0f} times faster than Thicket ({theirs:.1f} s)"
    report("read().to_pandas(), 100 runs x 200 regions", own, ratio)


CASES = [frames]
