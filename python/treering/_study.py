"""Studies: reading them, choosing runs and regions, arithmetic, and the analyses of profiles."""

from __future__ import annotations

import ctypes
import itertools
import json
import numbers
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treering._columns import Columns
from treering._errors import UsageError, check
from treering._library import Handle, Message, c, decode
from treering._nodes import Key, Node, Tree
from treering._options import (
    Input,
    Option,
    Part,
    PathLike,
    as_file,
    input_words,
    option_words,
    pairs,
)
from treering._results import Chart, Report, Result, chart_of, report
from treering._task import Question, Task

Names: TypeAlias = str | Sequence[str] | None
Reduce: TypeAlias = Literal["mean", "sum", "min", "max"]
Dropped: TypeAlias = Literal["hide", "discard", "parent"]
Mask: TypeAlias = "pd.Series[bool] | NDArray[np.bool_] | Sequence[bool]"
Predicate: TypeAlias = Callable[[dict[Any, Any]], object]
Point: TypeAlias = str | Mapping[str, float | Iterable[float]]


def read(*inputs: Input, keep_ranks: bool = True, **options: Option) -> Study:
    """Read files, folders or patterns, in any format, on all cores. Studies among them are joined.

    `keep_ranks=False` folds the ranks while reading. That takes far less memory, and rules out
    filters, arithmetic, `flat` and `imbalance`.
    """
    words = [*input_words(inputs), *option_words({"keep_ranks": keep_ranks} | options)]
    return Study(Task("read", words).take_study())


def _unpickle(saved: bytes, has_ranks: bool) -> Study:
    """Stored pickles name this function, so it keeps its name and its place."""
    with as_file(zlib.decompress(saved)) as path:
        return read(path, keep_ranks=has_ranks, quiet=True)


def _flags(chosen: Mask | Predicate, frame: pd.DataFrame, of: str) -> NDArray[np.bool_]:
    """A flag for each row of `frame`. A missing one counts as False."""
    if callable(chosen):
        return np.array([bool(chosen(row)) for row in frame.to_dict("records")], dtype=bool)
    mask = chosen if isinstance(chosen, pd.Series) else pd.Series(chosen)
    if not pd.api.types.is_bool_dtype(mask.convert_dtypes()):
        raise TypeError(f"a mask holds True or False, not {mask.dtype}")
    if len(mask) != len(frame):
        raise UsageError(f"the mask has {len(mask)} rows, and {of} has {len(frame)}")
    if mask is chosen and not mask.index.equals(frame.index):
        if not (mask.index.is_unique and mask.index.isin(frame.index).all()):
            raise UsageError(f"the mask's index is not that of {of}")
        mask = mask.reindex(frame.index)
    return mask.astype("boolean").to_numpy(dtype=bool, na_value=False)


def _point_texts(point: Point) -> list[str]:
    """Several values of a parameter give a point for each."""
    if isinstance(point, str):
        return [point]
    axes = (values if isinstance(values, Iterable) else [values] for values in point.values())
    return [",".join(pairs(dict(zip(point, at, strict=True)))) for at in itertools.product(*axes)]


class Study:
    """Any number of runs over the union of their call trees. It never changes: each method that
    would change it returns a new one."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def __len__(self) -> int:
        return int(c.tr_study_run_count(self._handle.address))

    def __iter__(self) -> Iterator[Study]:
        """Each run as a study of its own."""
        return (self._part(np.arange(len(self)) == run) for run in range(len(self)))

    def __repr__(self) -> str:
        metrics = c.tr_study_metric_count(self._handle.address)
        return f"<treering.Study: runs={len(self)}, regions={self._node_count}, metrics={metrics}>"

    def _repr_html_(self) -> str:
        return self.info(quiet=True)._repr_html_()

    def __copy__(self) -> Study:
        return self

    def __deepcopy__(self, memo: object) -> Study:
        return self

    def __reduce__(self) -> tuple[Callable[[bytes, bool], Study], tuple[bytes, bool]]:
        saved = Question("export", [self], {"format": "study"}).ask().output.encode()
        return _unpickle, (zlib.compress(saved, 1), c.tr_study_has_ranks(self._handle.address))

    def save(self, path: PathLike) -> None:
        """Write all of it to one JSON file, which `read` and every command take."""
        Question("export", [self], {"format": "study", "output": os.path.expanduser(path)}).ask()

    @property
    def _node_count(self) -> int:
        return int(c.tr_study_node_count(self._handle.address))

    def _columns(self, command: str, **options: Option) -> Columns:
        return Columns(Question(command, [self], options).ask())

    # As a tree

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self._handle, self.runs)

    @property
    def nodes(self) -> list[Node]:
        """Every call path of any run, each parent before its children."""
        return list(self._tree.nodes)

    @property
    def roots(self) -> list[Node]:
        return list(self._tree.children[None].values())

    def find(self, name: str) -> list[Node]:
        """All nodes that have this name, wherever they are."""
        return list(self._tree.named.get(name, []))

    def __getitem__(self, key: Key) -> Node:
        """The node at a path, "main/solve" or ("main", "solve"), or the only one of a name."""
        return self._tree.only(key)

    def __contains__(self, key: Key) -> bool:
        return bool(self._tree.matches(key))

    # As data frames

    @property
    def runs(self) -> list[str]:
        """The names of the runs: their paths, less the folders that all share."""
        return [decode(c.tr_study_run_name(self._handle.address, i)) for i in range(len(self))]

    @property
    def metadata(self) -> pd.DataFrame:
        """A row for each run, indexed by its name, and a column for each key."""
        frame = self._columns("metadata").to_pandas(all_whole=True)
        return frame.iloc[:, 1:].set_axis(pd.Index(frame.iloc[:, 0]))  # a key may be named "run"

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for each metric: its unit, its kind and how it combines."""
        return self._columns("metrics").to_pandas().set_index("name")

    def to_pandas(
        self,
        metric: Names = None,
        *,
        ranks: bool = False,
        reduce: Reduce = "mean",
        metadata: Names = None,
        **options: Option,
    ) -> pd.DataFrame:
        """A row for each run and call path, or with `ranks` for each rank and thread too.

        The columns are `run`, `path`, `name`, the keys named in `metadata`, and the metrics: all,
        as stored, unless `metric`, `inclusive=True` or `exclusive=True` say otherwise.
        """
        if metadata and options.get("group_by"):
            raise UsageError("`metadata` is for rows of runs; those of groups have their keys")
        frame = self._columns(
            "table", metric=metric, reduce="none" if ranks else reduce, **options
        ).to_pandas()
        frame.attrs["reduce"] = reduce
        if metadata:
            keys = [metadata] if isinstance(metadata, str) else list(metadata)
            self.info(group_by=keys, quiet=True)  # for its message on an unknown key
            values = self.metadata.loc[frame["run"], keys]
            for place, key in enumerate(keys, 3):
                frame.insert(place, key, values[key].to_numpy())
        return frame

    # Choosing and changing

    def _part(
        self,
        runs: NDArray[np.bool_] | None = None,
        nodes: NDArray[np.bool_] | None = None,
        /,
        **options: Option,
    ) -> Study:
        masks = (None if mask is None else mask.tobytes() for mask in (runs, nodes))
        return Study(
            Task("read", [Part(self._handle, *masks), *option_words(options)]).take_study()
        )

    def where(self, *conditions: str | Mask | Predicate, **equal: object) -> Study:
        """The runs that fit all: `where("ranks>=64", compiler="gcc", size=[30, 45])`.

        A mask has a flag for each row of `metadata`, and a callable gets each row as a dictionary.
        """
        texts = [it for it in conditions if isinstance(it, str)] + pairs(equal)
        masks = [
            _flags(it, self.metadata, "metadata") for it in conditions if not isinstance(it, str)
        ]
        return self._part(np.logical_and.reduce(masks) if masks else None, where=texts)

    def groupby(self, *keys: str) -> dict[Any, Study]:
        """A study for each value of one key, or each tuple of values of several, in order."""
        self.info(group_by=keys, quiet=True)  # for its message on an unknown key
        table = self.metadata.reset_index(drop=True)
        groups = table.groupby(keys[0] if len(keys) == 1 else list(keys), dropna=False)
        return {key: self._part(table.index.isin(rows.index)) for key, rows in groups}

    def filter(
        self,
        condition: str | Mask | Predicate | pd.DataFrame,
        *,
        dropped: Dropped = "hide",
        **options: Option,
    ) -> Study:
        """The regions that fit in any run, each below its nearest ancestor that does.

        `condition` is an expression (`"time > 1"`), a callable that gets each row of `to_pandas()`
        as a dictionary, a mask with a flag for each of those rows, or some of those rows.
        """
        if isinstance(condition, str):
            return self._part(filter=condition, dropped=dropped, **options)
        reduce = options.pop("reduce", None)
        columns = self._columns("table", reduce=reduce)
        frame = columns.to_pandas()
        if isinstance(condition, pd.DataFrame):
            condition = frame["path"].isin(condition.reset_index()["path"])
        chosen = columns.numbers(columns.names.index("path"))[
            _flags(condition, frame, "to_pandas()")
        ]
        nodes = np.zeros(self._node_count, dtype=bool)
        nodes[chosen.astype(np.intp)] = True
        return self._part(None, nodes, dropped=dropped, **options)

    def query(
        self, query: str | Sequence[object], *, dropped: Dropped = "hide", **options: Option
    ) -> Study:
        """The regions on the paths that a Hatchet query matches, in either dialect."""
        text = query if isinstance(query, str) else json.dumps(list(query))
        return self._part(query=text, dropped=dropped, **options)

    def squash(self) -> Study:
        """Without the regions that have no value, such as those whose rows a frame had lost."""
        return self.filter(self.to_pandas().iloc[:, 3:].notna().any(axis="columns"))

    def derive(self, **formulas: str) -> Study:
        """With further metrics, computed rank by rank: `derive(rate="flops / time")`."""
        return self._part(derive=formulas)

    def rename(self, names: Mapping[str, str]) -> Study:
        """With regions renamed, and siblings of one name merged. `"~^MPI_.*"` is a pattern."""
        return self._part(rename=names)

    # Arithmetic, rank by rank: with a number, or over the union of both trees

    __array_ufunc__ = None  # so that NumPy's numbers leave the operation to us

    def _combine(self, operator: str, other: object, *, swapped: bool = False) -> Study:
        made, message = ctypes.c_void_p(), Message()
        own, op = self._handle.address, "+-*/".index(operator)
        if isinstance(other, Study):
            status = c.tr_study_combine(made, own, op, other._handle.address, message)
        elif isinstance(other, numbers.Real):
            status = c.tr_study_combine_number(made, own, op, float(other), swapped, message)
        else:
            return NotImplemented  # type: ignore[no-any-return]
        check(status, message)
        return Study(Handle(made.value or 0))

    def __add__(self, other: Study | float) -> Study:
        return self._combine("+", other)

    def __sub__(self, other: Study | float) -> Study:
        return self._combine("-", other)

    def __mul__(self, other: Study | float) -> Study:
        return self._combine("*", other)

    def __truediv__(self, other: Study | float) -> Study:
        return self._combine("/", other)

    def __radd__(self, other: float) -> Study:
        return self if other == 0 else self + other  # sum() starts from 0

    def __rsub__(self, other: float) -> Study:
        return self._combine("-", other, swapped=True)

    def __rmul__(self, other: float) -> Study:
        return self * other

    def __rtruediv__(self, other: float) -> Study:
        return self._combine("/", other, swapped=True)

    def __neg__(self) -> Study:
        return self * -1

    # Analyses. `treering COMMAND --help` lists the further options of each.

    def _result(self, command: str, options: dict[str, Option], **named: Option) -> Result:
        return Result(
            Question(command, [self], options | named), draws=command in ("scaling", "model")
        )

    def info(self, **options: Option) -> Result:
        """The runs, the metrics, and the metadata that varies."""
        return self._result("info", options)

    def tree(
        self, metric: str | None = None, *, depth: int | None = None, **options: Option
    ) -> Result:
        """The call tree with its values."""
        return self._result("tree", options, metric=metric, depth=depth)

    def flat(
        self,
        metric: Names = None,
        *,
        by: Literal["name", "module", "file"] = "name",
        top: int | None = None,
        **options: Option,
    ) -> Result:
        """Totals by name, module or file, with recursion counted once."""
        return self._result("flat", options, metric=metric, by=by, top=top)

    def hotspots(self, *, top: int | None = None, **options: Option) -> Result:
        """A sampled run's activities, functions, lines and balance, as `profile` prints them."""
        return self._result("hotspots", options, top=top)

    def lines(self, function: str | None = None, **options: Option) -> Result:
        """A sampled function's source, with the time of each line."""
        return self._result("lines", options, function=function)

    def imbalance(
        self, metric: str | None = None, *, top: int | None = None, **options: Option
    ) -> Result:
        """What perfect balance would save in each region, and which ranks are slowest."""
        return self._result("imbalance", options, metric=metric, top=top)

    def stats(self, metric: Names = None, *, group_by: Names = None, **options: Option) -> Result:
        """Each region's statistics across the runs, or across those of each group."""
        return self._result("stats", options, metric=metric, group_by=group_by)

    def diff(self, new: Study, metric: str | None = None, **options: Option) -> Result:
        """How each region changed from this study to `new`, the biggest effect first."""
        return Result(Question("diff", [self, new], options | {"metric": metric}))

    def scaling(
        self,
        kind: Literal["strong", "weak", "throughput", "compare"] | None = None,
        *,
        x: Names = None,
        metric: str | None = None,
        **options: Option,
    ) -> Result:
        """Speedup and efficiency along the metadata `x`, and the regions that lose them."""
        return self._result(
            "scaling", {"scaling": kind, "xaxis_parameter": x} | options, metric=metric
        )

    def model(
        self,
        metric: Names = None,
        *,
        predict: Point | Iterable[Point] = (),
        method: Literal["bayes", "extrap"] | None = None,
        **options: Option,
    ) -> Result:
        """A formula for each region, and forecasts: `model(predict={"ranks": [1024, 4096]})`."""
        given = [predict] if isinstance(predict, str | Mapping) else predict
        points = [text for point in given for text in _point_texts(point)]
        return self._result("model", options, metric=metric, predict=points, method=method)

    def chart(self, metric: str | None = None, **options: Option) -> Chart:
        """Where the time goes across the study, stacked: the chart of `treering analyze`."""
        return chart_of(Question("analyze", [self], options | {"metric": metric}))

    def flame(self, metric: str | None = None, **options: Option) -> Chart:
        """A flame graph."""
        return chart_of(Question("flame", [self], options | {"metric": metric}))

    def report(self, **options: Option) -> Report:
        """One interactive page with every view that the study supports."""
        return report(self, **options)
