"""Scoring what has been measured."""

import shutil
import weakref
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeAlias

import pandas as pd

from treering._results import Call, Result
from treering._task import Input, Option, PathLike

Timings: TypeAlias = PathLike | pd.DataFrame


def _as_file(timings: Timings, owner: Call) -> PathLike:
    """A frame goes through the reader of CSV files, which knows the headings that people use."""
    if not isinstance(timings, pd.DataFrame):
        return timings
    file = Path(mkdtemp(), "timings.csv")
    weakref.finalize(owner, shutil.rmtree, file.parent, ignore_errors=True)
    timings.to_csv(file, index=any(timings.index.names))
    return file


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
    call = Call("assess", inputs, options | {"node_cores": node_cores, "serial_time": serial_time})
    tables = (
        timings if isinstance(timings, Sequence) and not isinstance(timings, str) else [timings]
    )
    call.options["timings"] = [_as_file(table, call) for table in tables]
    return Result(call, draws=True)


def roofline(*inputs: Input, **options: Option) -> Result:
    """Regions or runs under the node's ceilings, and which one binds."""
    return Result(Call("roofline", inputs, options), draws=True)
