"""A small study whose values follow from arithmetic."""

from pathlib import Path

from profiles import per_rank
from support import values

RANKS = (2, 4, 8, 16, 32)


def sweep():
    """Strong scaling, twice for each solver. `work` scales, `halo` grows, and rank 0 writes."""
    for solver, cost in (("cg", 640), ("gmres", 960)):
        for ranks in RANKS:
            for repeat in (0, 1):
                noise = 1 + repeat / 100
                trees = [
                    f"main 1 {{solve 2 {{work {noise * cost / ranks}, halo {noise * ranks / 4}}}, "
                    f"io {8 if rank == 0 else 0}}}"
                    for rank in range(ranks)
                ]
                metadata = {"mpi.world.size": ranks, "solver": solver, "repetition": repeat}
                per_rank(f"runs/{solver}-{ranks}-{repeat}.cali", *trees, **metadata)
    return "runs"


def at(solver, ranks):
    return sorted(Path("runs").glob(f"{solver}-{ranks}-*"))


def means(files, *options):
    each = [values(file, *options) for file in files]
    return {path: sum(one[path] for one in each) / len(each) for path in each[0]}
