"""What the probe costs a program."""

import os
import shutil
import subprocess
from pathlib import Path

from timing import TREERING

ROOT = Path(__file__).parents[2]


def print_costs(folder: Path, compiler: str, source: str, names: list[str]) -> None:
    """The program prints a time for each name, and then that of two clock reads."""
    command = [compiler, "-O2", f"-I{ROOT}/probe/include", str(ROOT / "bench" / source)]
    subprocess.run([*command, "-o", folder / "cost", "-ldl"], check=True)
    loaded = {
        "LD_PRELOAD": str(TREERING.with_name("libtreering-probe.so")),
        "TREERING_PROBE_DIR": str(folder),
    }
    alone = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_btl": "self"}
    for what, variables in (("with", loaded), ("without", {})):
        environment = os.environ | alone | variables
        printed = subprocess.check_output(folder / "cost", env=environment, text=True)
        *costs, clocks = map(float, printed.split())
        for name, cost in zip(names, costs, strict=True):
            label = f"{name}, {what} the probe"
            print(f"{label:<44} {cost:7.1f} ns {cost / clocks:14.2f} times two clock reads")


def probe(folder: Path) -> None:
    print_costs(folder, "cc", "region_cost.c", ["a region's begin and end"])
    if shutil.which("mpicc"):
        print_costs(folder, "mpicc", "call_cost.c", ["MPI_Test", "fwrite of 8 bytes", "putc"])


CASES = [probe]
