"""peers.py JOB INPUT...: do one job with a peer, and print its CPU seconds as JSON.

Imports are not counted. "read" is loading the input, "work" is the analysis after it.
"""

import csv
import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hatchet
import pycubexr
import thicket
from asv.step_detect import detect_steps  # type: ignore[import-untyped]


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


def subtract(frames: list[Any]) -> Any:
    for frame in frames:
        frame.drop_index_levels()
    return frames[1] - frames[0]


def read_cube(file: str) -> Any:
    with pycubexr.CubexParser(file) as report:
        return report.all_cnodes(), report.get_metric_values(report.get_metric_by_name("time"))


def exclusive_means(report: Any) -> Any:
    cnodes, times = report
    return [times.cnode_values(cnode, convert_to_exclusive=True).mean() for cnode in cnodes]


def rank_means(frame: Any) -> Any:
    return frame.dataframe[frame.exc_metrics[0]].groupby("node").mean()


def read_history(file: str) -> dict[str, list[float]]:
    series: dict[str, list[float]] = {}
    with Path(file).open(newline="") as rows:
        for _, _, name, value in list(csv.reader(rows))[1:]:
            series.setdefault(name, []).append(float(value))
    return series


def find_steps(series: dict[str, list[float]]) -> Any:
    return [detect_steps(values) for values in series.values()]


JOBS: dict[str, tuple[Callable[..., Any], Callable[[Any], Any]]] = {
    "ensemble": (read_ensemble, top_regions),
    "squash": (read_cali, squash),
    "diff": (read_cali, subtract),
    "cube": (read_cube, exclusive_means),
    "hpctoolkit": (hatchet.GraphFrame.from_hpctoolkit, rank_means),
    "tau": (hatchet.GraphFrame.from_tau, rank_means),
    "steps": (read_history, find_steps),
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
