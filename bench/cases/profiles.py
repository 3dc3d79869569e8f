"""Reading, analysing and modelling profiles."""

import itertools
import math
from pathlib import Path

import synthetic_cali
from timing import Command, against_peer, in_turn, ours, report
from writers import cube, extrap, hpctoolkit, tau
from writers.model import random_profile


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
    for locations, threads in (10_000, 1), (100_000, 1), (100_000, 8):
        profile = random_profile(1, 1000, locations)
        members = cube.members(profile, visits=False)
        members["anchor.xml"] = cube.anchor(profile, threads=threads)
        file = cube.pack(folder / "profile.cubex", members)
        del members, profile
        what = f"Cube, {locations:,} locations x 1,000 paths"
        what += f", {threads} to a rank" if threads > 1 else ""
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

    def one_kernel(names: str, points: list[tuple[int, ...]]) -> Command:
        kernels = extrap.measure({"a": lambda *at: 9 + math.prod(at)}, points, noise=0.05)
        return ours("model", extrap.text(folder / f"{len(points)}.txt", names, kernels))

    short, long, grid = in_turn(
        one_kernel("p", [(p,) for p in range(1, 101)]),
        one_kernel("p", [(p,) for p in range(1, 1001)]),
        one_kernel("pnkm", list(itertools.product((2, 4, 8, 16, 32), repeat=4))),
    )
    report("model, 1,000 points", long, f"{long.seconds / short.seconds:.1f} times 100 points")
    report(
        "model, a grid of 5^4 points", grid, f"{grid.seconds / short.seconds:.0f} times 100 points"
    )


CASES = [ensemble, ranks, trees, large_trees, cube_reports, databases, models]
