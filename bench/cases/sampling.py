"""What sampling costs, beside perf and gperftools."""

import os
import random
import shutil
import subprocess
from ctypes.util import find_library
from pathlib import Path

from timing import TREERING, Command, cost, in_turn, ours, report

BENCH = Path(__file__).parents[1]
RATE = 200  # treering's default


def lammps(steps: int) -> Command:
    deck = BENCH / "inputs/melt.lammps"
    os.environ.update(OMPI_MCA_ess_singleton_isolated="1", OMPI_MCA_btl="self")
    return ["lmp", "-in", deck, "-var", "steps", steps, "-log", "none"]


def perf_record(data: Path, rate: int) -> Command:
    return ["perf", "record", "-q", "-F", rate, "--call-graph", "dwarf", "-N", "-o", data, "--"]


def samplers(folder: Path) -> dict[str, Command]:
    """What to put before a command, for each one that is installed."""
    found: dict[str, Command] = {"alone": []}
    found["treering"] = [*ours("profile", "-o", folder / "runs"), "--"]
    if shutil.which("perf"):
        found["perf"] = perf_record(folder / "perf.data", RATE)
    if library := find_library("profiler"):
        settings = [f"CPUPROFILE={folder}/gperftools", f"CPUPROFILE_FREQUENCY={RATE}"]
        found["gperftools"] = ["env", f"LD_PRELOAD={library}", *settings]
    return found


def print_overhead(what: str, command: Command, folder: Path) -> None:
    """The program's own CPU time, as the least of nine runs in turn: noise only adds to it."""
    times = folder / "times"
    timed = ["bash", "-c", f'TIMEFORMAT="%U %S"; {{ time "$@"; }} 2>{times}', "-", *command]

    def seconds(sampler: Command) -> float:
        words = list(map(str, [*sampler, *timed]))
        subprocess.run(words, capture_output=True, check=True)
        return sum(map(float, times.read_text().splitlines()[-1].split()))

    tools = samplers(folder)
    rounds = [[seconds(sampler) for sampler in tools.values()] for _ in range(9)]
    least = dict(zip(tools, map(min, zip(*rounds, strict=True)), strict=True))
    alone = least.pop("alone")
    shares = ", ".join(f"{name} {time / alone - 1:+.1%}" for name, time in least.items())
    print(f"{f'sampling {what}':<44} {alone:7.3f} s alone      {shares}", flush=True)


def sampling_overhead(folder: Path) -> None:
    source = BENCH / "deep_stack.c"
    subprocess.run(["cc", "-O2", "-fomit-frame-pointer", source, "-o", folder / "deep"], check=True)
    print_overhead("60 frames", [folder / "deep"], folder)
    if shutil.which("lmp"):
        print_overhead("LAMMPS", lammps(100), folder)


def sampling_answer(folder: Path) -> None:
    """From the end of a run to its functions. Both sample at 1,000 Hz."""
    if not shutil.which("lmp") or not shutil.which("perf"):
        return
    data = folder / "perf.data"
    cost([*perf_record(data, 1000), *lammps(400)])
    cost([*ours("profile", "-o", folder, "--rate", 1000), "--", *lammps(400)])
    (record,) = folder.glob("*/*.json")
    (raw,) = folder.glob(".work/**/probe")
    own, peer = in_turn(ours("hotspots", raw), ["perf", "report", "--stdio", "-i", data], rounds=3)
    size = record.stat().st_size
    report(
        "naming and showing LAMMPS's samples",
        own,
        f"{peer.seconds / own.seconds:.0f} times faster than perf report; the record's {size:,} "
        f"bytes are 1/{data.stat().st_size / size:,.0f} of perf's",
    )


def write_ranks(folder: Path, count: int) -> None:
    """Each has 1,000 of the same 2,000 addresses with samples, in 300 call paths with 50 calls."""
    rng = random.Random(1)
    parents = [1, *(rng.randrange(2, 2 + i) for i in range(1, 300))]
    callers = [
        f"frame {2 + i} {parent} 0 0 0 1 {4096 * (i + 1)} {4096 * (i + 1)} 4096"
        for i, parent in enumerate(parents)
    ]
    folder.mkdir()
    for rank in range(count):
        lines = ["treering-probe 2", f"mpi-rank {rank}", f"mpi-size {count}", "module sample"]
        lines += ["samples 100000 0 0", "image 1 - app", "thread 1 0 0 0 0 0", *callers]
        for leaf in rng.sample(range(2000), 1000):
            path = leaf % 300
            start = 4096 * (path + 1)
            time = rng.randrange(10**8)
            lines.append(
                f"frame {400 + leaf} {parents[path]} 0 {time} 0 1 {start + 1 + leaf} {start} 4096"
            )
        for call in range(50):
            time = rng.randrange(10**8)
            lines.append(f"call {3000 + call} {2 + 6 * call} 0 {time} 0 9 72 0 0 0 MPI_Allreduce")
        (folder / f"{rank}.probe").write_text("\n".join([*lines, "end\n"]))


def sampling_ranks(folder: Path) -> None:
    """A run that does nothing but hand over generated files, which become its record."""
    commands = []
    for count in 1000, 10000:
        write_ranks(folder / str(count), count)
        hand_over = f"cp -rl {folder}/{count}/. $TREERING_OUTPUT"
        output = folder / f"runs-{count}"
        once = [TREERING, "run", "-q", "--warmup", 0, "--repeat", 1, "-o", output, "--"]
        commands.append([*once, "sh", "-c", hand_over])
    small, large = map(cost, commands)
    (record,) = folder.glob("runs-10000/*/*.json")
    report(
        "merging 10,000 sampled ranks into a record",
        large,
        f"{large.seconds / small.seconds:.1f} times 1,000 ranks; "
        f"{record.stat().st_size / 1e6:.0f} MB",
    )


CASES = [sampling_overhead, sampling_answer, sampling_ranks]
