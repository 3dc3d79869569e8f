"""Scoring what has been measured."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import TypeAlias

import pandas as pd

from treering._options import Input, Option, PathLike, as_file
from treering._results import Result
from treering._task import Question

Timings: TypeAlias = PathLike | pd.DataFrame


def _as_path(timings: Timings, files: ExitStack) -> PathLike:
    """A frame goes through the reader of CSV files, which knows the headings that people use."""
    if not isinstance(timings, pd.DataFrame):
        return timings
    text = timings.to_csv(index=any(timings.index.names))
    return files.enter_context(as_file(text.encode()))


def assess(
    *inputs: Input,
    timings: Timings | Sequence[Timings] = (),
    node_cores: int | None = None,
    serial_time: float | None = None,
    **options: Option,
) -> Result:
    """Score the use of a core, a node, many nodes, a GPU and the disk.

    The inputs are the folder that `treering assess -- PROGRAM` kept, studies, and the saved output
    of LIKWID, Nsight Compute or Darshan. `timings` are tables of times against cores or nodes.
    """
    tables = (
        timings if isinstance(timings, Sequence) and not isinstance(timings, str) else [timings]
    )
    with ExitStack() as files:
        paths = [_as_path(table, files) for table in tables]
        named = {"timings": paths, "node_cores": node_cores, "serial_time": serial_time}
        return Result(Question("assess", inputs, options | named), draws=True)


def roofline(*inputs: Input, **options: Option) -> Result:
    """Regions or runs under the node's ceilings, and which one binds."""
    return Result(Question("roofline", inputs, options), draws=True)
