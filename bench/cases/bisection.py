"""How often `bisect` is right on simulated histories, and what it costs beside plain bisection."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = ["change/search", "change/belief", "change/shift", "stats/order", "stats/inference"]


def bisection(folder: Path) -> None:
    glib = subprocess.check_output(["pkg-config", "--cflags", "--libs", "glib-2.0"], text=True)
    command = ["cc", "-O2", "-D_GNU_SOURCE", "-Isrc", "-Iinclude", "bench/bisection.c"]
    command += [f"src/analysis/{name}.c" for name in SOURCES]
    command += ["-ffunction-sections", "-Wl,--gc-sections", "-o", str(folder / "bisection")]
    subprocess.run([*command, *glib.split(), "-lm"], cwd=ROOT, check=True)
    print(subprocess.check_output(folder / "bisection", text=True), end="")


CASES = [bisection]
