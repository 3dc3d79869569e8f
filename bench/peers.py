"""peers.py JOB INPUT...: do one job with a peer, and print its CPU seconds as JSON.

Imports are not counted. "read" is loading the input, "work" is the analysis after it.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hatchet
import thicket


def read_ensemble(folder: str) -> Any:
    files = sorted(map(str, Path(folder).rglob("*.cali")))
    return thicket.Thicket.from_caliperreader(files, disable_tqdm=True)


def top_regions(ensemble: Any) -> Any:
    """The numbers behind a stacked chart. Nothing is drawn."""
    table = ensemble.dataframe["Avg time/rank (exc)"].unstack("profile")
    return table.loc[table.iloc[:, 0].nlargest(10).index]


def read_cali(*files: str) -> list[Any]:
    return [hatchet.GraphFrame.from_caliperreader(file, node_ordering=False) for file in files]


def squash(frames: list[Any]) -> Any:
    return frames[0].filter(lambda row: row["time"] > 0.05, num_procs=1)


JOBS: dict[str, tuple[Callable[..., Any], Callable[[Any], Any]]] = {
    "ensemble": (read_ensemble, top_regions),
    "squash": (read_cali, squash),
    "diff": (read_cali, lambda frames: frames[1] - frames[0]),
}


def main() -> None:
    warnings.simplefilter("ignore")
    read, work = JOBS[sys.argv[1]]
    start = time.process_time()
    data = read(*sys.argv[2:])
    loaded = time.process_time()
    work(data)
    print(json.dumps({"read": loaded - start, "work": time.process_time() - loaded}))


if __name__ == "__main__":
    main()
