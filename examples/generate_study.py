"""Write a made-up strong-scaling study, as Caliper json-split files, into the folder given.

Nothing here is measured. It imitates a solver whose kernels scale, while its dot products wait on
a reduction, its halo exchange shrinks only with the surface, and its mesh is read by one rank.
"""

import json
import math
import random
import sys
from collections.abc import Callable
from pathlib import Path

RANKS = (8, 16, 32, 64, 128, 256, 512)
REPEATS = 3

# The exclusive seconds of each call path on p ranks. Parents come first.
REGIONS: dict[str, Callable[[int], float]] = {
    "main": lambda p: 0.02,
    "main/read_mesh": lambda p: 0.45,
    "main/assemble": lambda p: 210 / p,
    "main/solve": lambda p: 12 / p,
    "main/solve/matvec": lambda p: 520 / p,
    "main/solve/matvec/MPI_Waitall": lambda p: 19 / p ** (2 / 3),
    "main/solve/precondition": lambda p: 330 / p + 0.12,
    "main/solve/dot": lambda p: 60 / p,
    "main/solve/dot/MPI_Allreduce": lambda p: 0.022 * math.log2(p) ** 2,
    "main/write_output": lambda p: 24 / p + 0.0006 * p,
}


def profile(ranks: int, repeat: int) -> dict[str, object]:
    """One run, with a row for each region on each rank."""
    rng = random.Random(f"{ranks} {repeat}")
    paths = list(REGIONS)
    nodes: list[dict[str, object]] = []
    rows: list[list[float]] = []
    for index, (path, seconds) in enumerate(REGIONS.items()):
        parent, _, name = path.rpartition("/")
        nodes.append({"label": name, "column": "path"})
        if parent:
            nodes[-1]["parent"] = paths.index(parent)
        typical = seconds(ranks) * (0.97 + 0.06 * rng.random())
        rows += [[r, round(typical * (0.9 + 0.2 * rng.random()), 6), index] for r in range(ranks)]
    return {
        "data": rows,
        "columns": ["mpi.rank", "time", "path"],
        "column_metadata": [
            {"is_value": True},
            {"is_value": True, "attribute.alias": "time", "attribute.unit": "sec"},
            {"is_value": False},
        ],
        "nodes": nodes,
        "application_name": "generated-solver",
        "scaling": "strong",
        "mpi.world.size": str(ranks),
        "repeat": str(repeat),
    }


def main() -> None:
    """Write every run."""
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for ranks in RANKS:
        for repeat in range(1, REPEATS + 1):
            (folder / f"solver-{ranks}-{repeat}.json").write_text(
                json.dumps(profile(ranks, repeat))
            )


if __name__ == "__main__":
    main()
