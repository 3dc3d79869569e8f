"""run.py TREERING [CASE...]: CPU time and memory, as ratios to peers measured in the same run."""

import json
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile, TemporaryDirectory

import synthetic_cali
from writers import cube, extrap, hpctoolkit, tau
from writers.model import random_profile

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


def ensemble(folder: Path) -> None:
    def analyze(runs: int) -> Command:
        return ours("analyze", "--workspace-dir", folder / str(runs), "--top-n-regions", 10)

    for runs in (100, 1000, 10_000):
        synthetic_cali.write_ensemble(folder / str(runs), runs, trials=1, regions=200, seed=1)
    own, md5, large = in_turn(
        analyze(1000), ["md5sum", *(folder / "1000").rglob("*.cali")], analyze(10_000)
    )
    report(
        "analyze, 1,000 runs x 200 regions", own, f"{own.seconds / md5.seconds:.2f} times md5sum"
    )
    report("analyze, 10,000 runs", large, f"{large.seconds / own.seconds:.1f} times 1,000 runs")
    against_peer("analyze, 100 runs", analyze(100), "Thicket", "ensemble", folder / "100")


def ranks(folder: Path) -> None:
    file = folder / "ranks.cali"
    synthetic_cali.write_ranks(file, ranks=4096, regions=500, seed=1)
    own, md5 = in_turn(ours("imbalance", file), ["md5sum", file])
    report(
        "imbalance, 4,096 ranks x 500 regions", own, f"{own.seconds / md5.seconds:.2f} times md5sum"
    )


def tree_commands(folder: Path, nodes: int) -> dict[str, tuple[Command, list[Path]]]:
    """Two profiles of one rank, whose trees and times differ."""
    files = [folder / f"{nodes}-{seed}.cali" for seed in (1, 2)]
    for seed, file in enumerate(files, 1):
        synthetic_cali.write_ranks(file, ranks=1, regions=nodes, seed=seed)
    return {
        "squash": (
            ours("tree", files[0], "--filter", "time > 0.05", "--threshold", "1%"),
            files[:1],
        ),
        "diff": (ours("diff", *files), files),
    }


def trees(folder: Path) -> None:
    for job, (command, files) in tree_commands(folder, 50_000).items():
        against_peer(f"{job}, 50,000 nodes", command, "Hatchet", job, *files)


def large_trees(folder: Path) -> None:
    """The smallest fits into the processor's caches, and the others do not."""
    sizes = [tree_commands(folder, nodes) for nodes in (100_000, 500_000, 1_000_000)]
    for job in sizes[0]:
        tenth, half, own = in_turn(*(size[job][0] for size in sizes), rounds=5)
        ratios = own.seconds / half.seconds, own.seconds / tenth.seconds
        report(
            f"{job}, 1,000,000 nodes",
            own,
            "{:.1f} times 500,000, {:.1f} times 100,000".format(*ratios),
        )


def exclusive_means(path: Path) -> Command:
    return ours("table", path, "--metric", "time", "--exclusive", "--format", "csv")


def cube_reports(folder: Path) -> None:
    for locations in (10_000, 100_000):
        members = cube.members(random_profile(1, 1000, locations), visits=False)
        file = cube.pack(folder / "profile.cubex", members)
        del members
        what = f"Cube, {locations:,} locations x 1,000 paths"
        against_peer(what, exclusive_means(file), "pycubexr", "cube", file)


def databases(folder: Path) -> None:

    for job, name, write, ranks in (
        ("hpctoolkit", "HPCToolkit", hpctoolkit.write_xml, 2048),
        ("tau", "TAU", tau.write, 64),
    ):
        path = write(folder / job, random_profile(1, 2000, ranks))
        against_peer(
            f"{name}, {ranks:,} ranks x 2,000 paths", exclusive_means(path), "Hatchet", job, path
        )


def models(folder: Path) -> None:
    points = [(2.0**i,) for i in range(2, 7)]
    kernels = extrap.measure(extrap.random_formulas(1000, seed=1), points, noise=0.05)
    file = extrap.text(folder / "input.txt", "p", kernels)
    (peer,) = in_turn(["extrap", "--text", file, "--disable-progress"], rounds=1)
    for method in ("extrap", "bayes"):
        (own,) = in_turn(ours("model", file, "--method", method, "--predict", "p=256"))
        ratio = f"{peer.seconds / own.seconds:.0f} times faster than Extra-P ({peer.seconds:.1f} s)"
        report(f"model --method {method}, 1,000 kernels", own, ratio)


def probe(folder: Path) -> None:
    root = Path(__file__).parents[1]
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


CASES: dict[str, Callable[[Path], None]] = {
    case.__name__: case
    for case in (ensemble, ranks, trees, large_trees, cube_reports, databases, models, probe)
}

if __name__ == "__main__":
    for name in sys.argv[2:] or CASES:
        with TemporaryDirectory() as scratch:
            CASES[name](Path(scratch))
