"""Frames with a row for each value."""

import pandas as pd
import pytest

import treering

pytestmark = pytest.mark.filterwarnings("ignore::treering.Note")


def test_melting_a_frame_changes_nothing(pair):
    study = pair.derive(twice="2 * time")
    wide = study.to_pandas(ranks=True)
    labels = [name for name in ("run", "path", "name", "rank", "thread") if name in wide]
    melted = wide.melt(labels)
    melted["unit"] = melted["variable"].map(wide.attrs["units"])
    back = treering.from_pandas(melted, like=study)
    pd.testing.assert_frame_equal(back.to_pandas(ranks=True), wide)


def test_the_other_columns_describe_the_runs():
    rows = [(p, "main/work", "time", "ms", 8000 / p) for p in (1, 2, 4)]
    rows += [(p, "main/work", "calls", None, 10) for p in (1, 2, 4)]
    frame = pd.DataFrame(rows, columns=["ranks", "path", "metric", "unit", "value"])
    study = treering.from_pandas(frame)
    assert study.runs == ["ranks=1", "ranks=2", "ranks=4"]
    assert study.metrics["unit"].fillna("").to_dict() == {"time [ms]": "ms", "calls": ""}
    speedups = study.scaling("strong").to_pandas().query("path == ''")["speedup"]
    assert speedups.tolist() == [1, 2, 4]


def test_repeats_are_neither_added_nor_averaged_unasked():
    frame = pd.DataFrame({"path": "main", "metric": "time", "value": [1, 3]})
    with pytest.raises(treering.UsageError, match="tells the repetitions apart"):
        treering.from_pandas(frame)
    assert treering.from_pandas(frame.assign(repetition=[1, 2]))["main"]["time"].tolist() == [1, 3]


def test_a_column_that_varies_within_a_run_is_named():
    frame = pd.DataFrame(
        {"run": "a", "path": ["x", "y"], "metric": "time", "value": 1, "n": [1, 2]}
    )
    with pytest.raises(treering.UsageError, match="'n' varies within a run"):
        treering.from_pandas(frame)


def test_no_cell_of_a_result_is_nested(sweep):
    for result in (sweep.imbalance(), sweep.stats(), sweep.info()):
        cells = result.to_pandas().to_numpy(dtype=object).ravel()
        assert all(map(pd.api.types.is_scalar, cells))
