"""CPU time and memory of commands, and the lines that report them."""

import json
import resource
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile

Command = Sequence[object]
TREERING = Path(sys.argv[1]).resolve()


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float


def cost(command: Command) -> Cost:
    """GNU time gives the peak memory, which a child of Python would inherit."""
    with NamedTemporaryFile("r") as peak:
        timed = ["time", "-f", "%M", "-o", peak.name, *map(str, command)]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return Cost(seconds, int(peak.read()) / 1024)


def in_turn(*commands: Command, rounds: int = 9) -> list[Cost]:
    """The median time and the largest memory of each. Taking turns evens out a busy machine."""
    costs = [[cost(command) for command in commands] for _ in range(rounds)]
    return [
        Cost(median(c.seconds for c in own), max(c.mib for c in own))
        for own in zip(*costs, strict=True)
    ]


def ours(*args: object) -> Command:
    return [TREERING, *args, "--quiet"]


def report(what: str, own: Cost, comparison: str) -> None:
    print(f"{what:<44} {own.seconds:7.3f} s {own.mib:5.0f} MiB   {comparison}", flush=True)


def against_peer(what: str, command: Command, peer: str, job: str, *inputs: object) -> None:
    (own,) = in_turn(command)
    script = [sys.executable, Path(__file__).with_name("peers.py"), job, *inputs]
    printed = subprocess.run(list(map(str, script)), stdout=subprocess.PIPE, text=True, check=True)
    theirs = json.loads(printed.stdout.splitlines()[-1])
    total = theirs["read"] + theirs["work"]
    parts = f"{theirs['read']:.1f} s to read, {theirs['work']:.1f} s to analyse"
    report(what, own, f"{total / own.seconds:.1f} times faster than {peer} ({parts})")
