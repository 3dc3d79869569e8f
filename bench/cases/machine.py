"""The ceilings of `treering machine`, as shares of what likwid-bench measures."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from timing import TREERING

ROUNDS, MIN_SHARE = 5, 0.9
# LIKWID's kernels for each of our instruction sets. Its faster triad counts.
SUFFIXES = {"scalar": "", "SSE2": "_sse", "AVX2+FMA": "_avx_fma", "AVX-512": "_avx512_fma"}


def likwid(test: str, size: float, threads: int, rate: float) -> float:
    """About half a second at `rate`, which is in bytes per second."""
    iterations = max(round(rate / 2 / size), 2)
    workload = f"N:{size / 1000:.0f}kB:{threads}"
    command = ["likwid-bench", "-t", test, "-W", workload, "-i", str(iterations)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    key = "MFlops" if test.startswith("peak") else "MByte"
    return 1e6 * float(re.findall(rf"^{key}/s:\s+(\S+)", printed, re.MULTILINE)[0])


def one_round(folder: Path) -> dict[str, tuple[float, float]]:
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    command = [str(TREERING), "machine", "--refresh", "--quiet", "--format", "json"]
    node = json.loads(subprocess.check_output(command, env=environment))
    suffixes = [SUFFIXES.get(c["name"]) for c in node["ceilings"] if c["unit"] == "FLOP/s"]
    rates = {}
    for ceiling in node["ceilings"]:
        for key, threads in (("one_core", 1), ("all_cores", node["usable_cores"])):
            own, size = ceiling[key], ceiling[f"{key}_bytes"]
            if own and size:
                tests = ["triad", f"triad{suffixes[-1] or ''}"]
                theirs = max(likwid(test, size, threads, own) for test in tests)
            elif own and ceiling["name"] in SUFFIXES:
                test = f"peakflops{SUFFIXES[ceiling['name']]}"
                theirs = likwid(test, threads * node["l1_bytes"] / 2, threads, own / 4)
            else:
                continue
            rates[f"{ceiling['name']} on {key.replace('_', ' ')} [G{ceiling['unit']}]"] = (
                own,
                theirs,
            )
    return rates


def machine(folder: Path) -> None:
    if not shutil.which("likwid-bench"):
        print("the ceilings are left out, since there is no likwid-bench")
        return
    rounds = [one_round(folder) for _ in range(ROUNDS)]
    for name in rounds[0]:
        own, theirs = (max(rates[name][side] for rates in rounds) for side in (0, 1))
        miss = "" if own >= MIN_SHARE * theirs else f", BELOW {MIN_SHARE:.0%}"
        print(f"{name:<44} {own / 1e9:7.1f} {own / theirs:17.0%} of likwid-bench{miss}", flush=True)


CASES = [machine]
