"""A data frame as a study."""

import ctypes
from collections.abc import Mapping
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treering._errors import UsageError, check, warn
from treering._library import NO_NODE, Handle, Message, c, encode
from treering._melted import is_melted, unmelt
from treering._nodes import split_path
from treering._options import as_text
from treering._study import Study

LABELS = ("run", "path", "name", "rank", "thread")
REDUCTIONS = ("mean", "sum", "min", "max")
VIEWS = {None: 0, "inclusive": 1, "exclusive": 2}


def _names(path: object) -> tuple[str, ...]:
    if isinstance(path, tuple) and path:
        return tuple(map(str, path))
    if not isinstance(path, str) or not path:
        raise UsageError(f"a path is a text such as 'main/solve' or a tuple of names, not {path!r}")
    if path.startswith("…/"):
        raise UsageError("a frame has only the last 256 names of a path; this tree is deeper")
    return split_path(path)


def _numbered(frame: pd.DataFrame, column: str) -> NDArray[np.int64]:
    values = frame[column].astype("float64") if column in frame else pd.Series(np.nan, frame.index)
    if ((values % 1 != 0) | (values < 0))[values.notna()].any():
        raise UsageError(f"the column '{column}' has to hold whole numbers from 0")
    return np.array(values.fillna(-1 if column == "rank" else 0), np.int64)


def _metrics(frame: pd.DataFrame, keys: set[str]) -> dict[str, NDArray[np.float64]]:
    metrics = {}
    for name, values in frame.items():
        if name in LABELS or name in keys:
            continue
        if not pd.api.types.is_numeric_dtype(values.infer_objects()):
            raise UsageError(
                f"the column '{name}' is not numeric; drop it, or put it in `metadata`"
            )
        metrics[str(name)] = np.array(values.astype("float64"), np.float64)
    return metrics


def _fill_tree(builder: int, paths: list[tuple[str, ...]]) -> NDArray[np.uint32]:
    @cache
    def child(parent: int, name: str) -> int:
        return int(c.tr_builder_add_node(builder, parent, encode(name)))

    nodes = np.empty(len(paths), np.uint32)
    for place, names in enumerate(paths):
        node = NO_NODE
        for name in names:
            node = child(node, name)
        nodes[place] = node
    return nodes


def _fill_runs(builder: int, runs: list[object], metadata: pd.DataFrame | None) -> None:
    rows = {} if metadata is None else metadata.to_dict("index")
    for name in runs:
        run = c.tr_builder_add_run(builder, encode(str(name)))
        if metadata is not None and name not in rows:
            raise UsageError(f"`metadata` has no row for the run '{name}'; index it by run")
        for key, value in rows.get(name, {}).items():
            if not pd.isna(value):
                c.tr_builder_set_metadata(builder, run, encode(str(key)), encode(as_text(value)))


def from_pandas(
    frame: pd.DataFrame,
    metadata: pd.DataFrame | None = None,
    *,
    like: Study | None = None,
    kinds: Mapping[str, Literal["inclusive", "exclusive"]] | None = None,
) -> Study:
    """A study from a frame shaped as `Study.to_pandas()` gives it; only `path` is required.

    `like` is the study that the frame came from: its runs keep their metadata, and its metrics
    their units and meanings. `metadata`, indexed by run, adds keys or replaces values. A new column
    is added up along the tree only if `kinds` names it, or its name ends in "(inc)" or "(exc)".
    Without `like`, column names are understood as in a CSV file: "time [ms]".

    A melted frame has a column `value`, and the metrics' names in `metric` or `variable`. Its other
    columns describe the runs.
    """
    reduce = frame.attrs.get("reduce", "mean")
    if like is None and not kinds and "reduce" in frame.attrs:
        warn(["without like=STUDY, the frame's metrics lose their units, and count as exclusive"])
    frame = frame.reset_index(drop=not set(frame.index.names) & set(LABELS))
    if "path" not in frame or not frame.columns.is_unique:
        raise UsageError("the frame needs a column 'path', and no two columns of one name")
    if is_melted(frame):
        units = {} if like is None else like.metrics["unit"].to_dict()
        frame, metadata = unmelt(frame, metadata, units)
    # to_pandas(metadata=...) puts keys among the columns, where they are no metrics.
    keys = set() if metadata is None else set(metadata.columns)
    keys |= set() if like is None else set(like.metadata.columns) - set(like.metrics.index)
    metrics, kinds = _metrics(frame, keys), kinds or {}
    for name, kind in kinds.items():
        if name not in metrics or kind not in VIEWS:
            raise UsageError(
                f"`kinds` maps columns to inclusive or exclusive, not {name} to {kind}"
            )
    only = like.runs[0] if like is not None and len(like) == 1 else "run"
    run_codes, runs = pd.factorize(frame["run"] if "run" in frame else pd.Series(only, frame.index))
    path_codes, paths = pd.factorize(frame["path"])
    if (run_codes < 0).any() or (path_codes < 0).any():
        raise UsageError("every row needs a run and a path")
    ranks, threads = _numbered(frame, "rank"), _numbered(frame, "thread")

    made, message = ctypes.c_void_p(), Message()
    source = None if like is None else like._handle.address
    builder = c.tr_builder_new(source, REDUCTIONS.index(reduce))
    try:
        _fill_runs(builder, list(runs), metadata)
        nodes = _fill_tree(builder, [_names(path) for path in paths])[path_codes]
        places = (run_codes.astype(np.uintp), nodes, ranks, threads)
        c.tr_builder_set_rows(builder, len(frame), *(array.ctypes.data for array in places))
        for name, values in metrics.items():
            view = VIEWS[kinds.get(name)]
            c.tr_builder_add_metric(builder, encode(name), view, values.ctypes.data)
    finally:
        status = c.tr_builder_finish(made, builder, message)
        handle = Handle(made.value or 0)
    check(status, message)
    return Study(handle)
