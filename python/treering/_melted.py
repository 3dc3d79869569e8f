"""A melted frame, with a row for each value, turned into one with a column for each metric."""

from collections.abc import Hashable, Mapping

import pandas as pd

from treering._errors import UsageError
from treering._options import as_text

PLACES = ("run", "path", "rank", "thread")


def _naming_column(frame: pd.DataFrame) -> str | None:
    return next((name for name in ("metric", "variable") if name in frame), None)


def is_melted(frame: pd.DataFrame) -> bool:
    naming = _naming_column(frame)
    return bool(naming) and "value" in frame and not pd.api.types.is_numeric_dtype(frame[naming])


def _names_of_runs(keys: pd.DataFrame) -> list[str]:
    rows = keys.to_dict("records")
    return [",".join(f"{key}={as_text(value)}" for key, value in row.items()) for row in rows]


def _metadata_of(frame: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    runs = frame[["run", *keys]].drop_duplicates().set_index("run")
    for key in keys:
        if (runs.groupby(level=0)[key].nunique(dropna=False) > 1).any():
            raise UsageError(f"the column '{key}' varies within a run; drop it, or melt it too")
    return runs


def _with_units(
    frame: pd.DataFrame, naming: str, known: Mapping[Hashable, str]
) -> "pd.Series[str]":
    """As in the heading of a table, "time [ms]", unless the metric is known to have that unit."""
    if "unit" not in frame:
        return frame[naming]
    names, units = frame[naming].astype(str), frame["unit"].astype("string").fillna("")
    return names.where(
        (units == "") | (units == names.map(known).fillna("")), names + " [" + units + "]"
    )


def unmelt(
    frame: pd.DataFrame, metadata: pd.DataFrame | None, known_units: Mapping[Hashable, str]
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The wide frame, and the metadata with the columns that describe its runs.

    Without a column `run`, each combination of those columns' values is one.
    """
    naming = str(_naming_column(frame))
    if frame[naming].isna().any():
        raise UsageError(f"every row needs a name in the column '{naming}'")
    keys = [
        name for name in frame.columns if name not in (*PLACES, "name", naming, "value", "unit")
    ]
    if keys and "run" not in frame:
        frame = frame.assign(run=_names_of_runs(frame[keys]))
    if keys:
        own = _metadata_of(frame, keys)
        metadata = own if metadata is None else metadata.combine_first(own)

    places = [name for name in PLACES if name in frame]
    rows = frame.groupby(places, sort=False, dropna=False, observed=True).ngroup()
    cells = pd.DataFrame(
        {"row": rows, "metric": _with_units(frame, naming, known_units), "v": frame["value"]}
    )
    twice = cells.duplicated(["row", "metric"])
    if twice.any():
        row = frame[twice].iloc[0]
        raise UsageError(
            f"'{row[naming]}' has several values at '{row['path']}' in one run; "
            "add a column that tells the repetitions apart"
        )
    values = cells.pivot(index="row", columns="metric", values="v")[cells["metric"].unique()]
    wide = frame[places].set_axis(pd.Index(rows))[~rows.duplicated().to_numpy()].join(values)
    return wide.reset_index(drop=True), metadata
