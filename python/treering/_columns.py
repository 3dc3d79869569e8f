"""A result's arrays as a data frame. Python touches each distinct text, and no single cell."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treering import _library
from treering._library import c
from treering._task import Task

ITEM_END = "\x1f"
# Columns of these names count or number things. Any other may hold whole numbers by chance.
INTEGERS = {
    "rank",
    "thread",
    "ranks",
    "runs",
    "index",
    "from",
    "to",
    "count",
    "caused_by",
    "bytes",
    "events",
    "calls",
    "regions",
    "tracks",
}


class Columns:
    def __init__(self, task: Task) -> None:
        self._table = task.table()  # owns the arrays
        self._result = self._table.address
        self.rows: int = c.tr_result_row_count(self._result)
        self.names: list[str] = [
            c.tr_result_column_name(self._result, column).decode()
            for column in range(c.tr_result_column_count(self._result))
        ]

    def numbers(self, column: int) -> NDArray[np.float64]:
        return self._array(c.tr_result_numbers, column)

    def _array(self, fetch: Callable[[int, int], Any], column: int) -> NDArray[Any]:
        return np.ctypeslib.as_array(fetch(self._result, column), (self.rows,)).copy()

    def _texts(self, column: int) -> list[str]:
        count = ctypes.c_size_t()
        texts = c.tr_result_texts(self._result, column, count)
        return [text.decode() for text in texts[: count.value]] if count.value else []

    def _values(self, column: int, whole: bool) -> NDArray[Any] | pd.api.extensions.ExtensionArray:
        kind = c.tr_result_column_type(self._result, column)
        if kind == _library.NUMBER:
            numbers = self.numbers(column)
            whole = whole and bool(np.all((numbers == np.round(numbers)) & (abs(numbers) < 2**53)))
            return numbers.astype(np.int64) if whole else numbers
        if kind == _library.FLAG:
            flags = self.numbers(column)
            return pd.arrays.BooleanArray(flags == 1, np.isnan(flags))
        texts = self._texts(column)
        cells = np.full(len(texts) + 1, None)  # the code -1 finds the last, None
        if kind in (_library.TEXT_LIST, _library.NUMBER_LIST):
            texts = [", ".join(text.split(ITEM_END)[:-1]) for text in texts]
        cells[:-1] = texts
        return cells.take(self._array(c.tr_result_codes, column))

    def to_pandas(self, *, all_whole: bool = False) -> pd.DataFrame:
        """`attrs["units"]` has the unit of each column that has one."""
        arrays = {
            column: self._values(column, all_whole or name in INTEGERS)
            for column, name in enumerate(self.names)
        }
        frame = pd.DataFrame(arrays, copy=False)
        frame.columns = pd.Index(self.names)
        units = (c.tr_result_column_unit(self._result, column).decode() for column in arrays)
        frame.attrs["units"] = {n: unit for n, unit in zip(self.names, units, strict=True) if unit}
        return frame
