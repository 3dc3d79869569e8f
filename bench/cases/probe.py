"""What the probe costs a program."""

import subprocess
from pathlib import Path

from timing import TREERING


def probe(folder: Path) -> None:
    root = Path(__file__).parents[2]
    source = [f"-I{root}/probe/include", root / "bench/region_cost.c"]
    subprocess.run(["cc", "-O2", *map(str, source), "-o", folder / "cost", "-ldl"], check=True)
    loaded = {
        "LD_PRELOAD": str(TREERING.with_name("libtreering-probe.so")),
        "TREERING_PROBE_DIR": str(folder),
    }
    for what, environment in (("with", loaded), ("without", {})):
        printed = subprocess.check_output(folder / "cost", env=environment, text=True)
        pair, clocks = map(float, printed.split())
        name = f"a region's begin and end, {what} the probe"
        print(f"{name:<44} {pair:7.1f} ns {pair / clocks:14.2f} times two clock reads")


CASES = [probe]
