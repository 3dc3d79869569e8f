"""From a study to data frames, and back."""

import csv
import io
import math

import pandas as pd
import pytest
from profiles import chain, per_rank, spot, write
from support import CORPUS, run

import treering


def times(study, **options):
    return study.to_pandas("time", **options).set_index("path").iloc[:, -1].to_dict()


def test_a_row_for_each_run_and_path(pair):
    frame = pair.to_pandas()
    assert frame.to_dict("list") == {
        "run": ["pair.cali"] * 4,
        "path": ["main", "main/solve", "main/solve/halo", "main/io"],
        "name": ["main", "solve", "halo", "io"],
        "time": [2, 4, 3, 4],
    }
    assert frame.attrs["units"] == {"time": "s"}
    assert list(times(pair, reduce="max").values()) == [3, 6, 4, 8]
    assert times(pair, reduce="max", inclusive=True)["main"] == 3 + 6 + 2 + 8


def test_a_row_for_each_rank(pair):
    frame = pair.to_pandas(ranks=True)
    assert frame["rank"].dtype == "int64"
    values = frame.set_index(["name", "rank"])["time"]
    assert (values["solve", 0], values["solve", 1], values["io", 1]) == (2, 6, 8)


def test_metadata_keeps_types_and_texts(sweep):
    row = sweep.metadata.loc["gcc-4.cali"]
    assert (row["ranks"], row["compiler"], row["version"]) == (4, "gcc", "1.10")
    assert sweep.metadata["ranks"].dtype == "int64"
    assert list(sweep.metadata.index) == sweep.runs
    frame = sweep.to_pandas(metadata=["ranks", "compiler"]).query("name == 'work'")
    assert frame.set_index(["compiler", "ranks"])["time"]["clang", 8] == 4
    with pytest.raises(treering.UsageError, match="did you mean 'compiler'"):
        sweep.to_pandas(metadata="compilr")


def test_a_key_that_one_run_lacks_is_missing():
    study = treering.read(per_rank("a.cali", "main 1", n=3, tag="x"), per_rank("b.cali", "main 1"))
    assert study.metadata[["n", "tag"]].isna().to_numpy().tolist() == [[False] * 2, [True] * 2]


def test_a_frame_outlives_its_study(pair):
    frame = treering.read(pair).to_pandas()
    treering.read(per_rank("other.cali", "x 99 {y 99, z 99, w 99}")).to_pandas()
    assert frame["time"].tolist() == [2, 4, 3, 4]


def test_a_changed_frame_comes_back(pair):
    frame = pair.to_pandas(ranks=True)
    frame.loc[frame["name"] == "halo", "time"] = 0
    frame["energy (exc)"] = frame["time"] * 10
    frame["score"] = 1.0
    study = treering.from_pandas(frame, like=pair)
    assert times(study, inclusive=True, reduce="max")["main"] == 3 + 6 + 8
    assert study.to_pandas("energy (inc)").iloc[0, -1] == 10 * (1 + 2 + 3 + 6 + 8) / 2
    assert study.metrics.loc["time", "unit"] == "s"
    assert study.metadata.loc["pair.cali", "ranks"] == 2
    assert study.to_pandas("score", inclusive=True)["score"].tolist() == [1] * 4  # never added up


def test_maxima_that_come_back_are_never_added(pair):
    study = treering.from_pandas(pair.to_pandas(reduce="max"), like=pair)
    with pytest.raises(treering.UsageError, match="time"):
        study.to_pandas("time", inclusive=True)


def test_a_computed_frame_becomes_a_study():
    sizes = [2, 4, 8, 16, 32]
    frame = pd.DataFrame({"run": sizes, "path": "main/sort", "time": [3 * n * n for n in sizes]})
    study = treering.from_pandas(frame, pd.DataFrame({"n": sizes}, index=sizes))
    forecast = study.model(predict={"n": 100}, method="extrap").to_pandas()
    assert forecast.set_index("path")["value"]["main/sort"] == pytest.approx(30_000)


def test_any_name_survives_the_round_trip():
    names = ("a/b", "c\\", "=1+1", "<b>é", "\\/")
    study = treering.read(per_rank("a.cali", {names[: i + 1]: i for i in range(len(names))}))
    with pytest.warns(treering.Note, match="like="):
        back = treering.from_pandas(study.to_pandas())
    assert back.tree().to_json()[-1]["path"] == list(names)
    assert back.to_pandas()["name"].tolist() == list(names)


def test_a_tree_deeper_than_its_paths_does_not_come_back_wrong():
    study = treering.read(chain("deep.cali", 300))
    with pytest.raises(treering.UsageError, match="last 256 names"):
        treering.from_pandas(study.to_pandas())


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"time": [1]}, "needs a column 'path'"),
        ({"path": ["a", "a"], "time": [1, 2]}, "several rows are for a"),
        ({"path": ["a"], "time": ["slow"]}, "'time' is not numeric"),
        ({"path": ["a"], "time": [1], "rank": [0.5]}, "whole numbers"),
        ({"path": [None], "time": [1]}, "every row needs"),
        ({"path": [3], "time": [1]}, "a path is a text"),
        ({"path": ["a"]}, "at least one row and one metric"),
    ],
)
def test_a_frame_that_is_no_study(columns, message):
    with pytest.raises(treering.UsageError, match=message):
        treering.from_pandas(pd.DataFrame(columns))


def test_reduced_files_keep_their_meaning():
    study = treering.read(spot("a.cali", "main 1 {io 10}", "main 1"))
    back = treering.from_pandas(study.to_pandas(), like=study)
    assert times(back, exclusive=True) == times(study, exclusive=True) == {"main": 1, "main/io": 10}


def test_folded_ranks_are_refused_where_they_are_needed():
    study = treering.read(per_rank("a.cali", "main 1", "main 3"), keep_ranks=False)
    assert times(study) == {"main": 2}
    with pytest.raises(treering.UsageError, match="keep_ranks=True"):
        study.imbalance()


def test_options_for_reading():
    write("t/run-8.csv", "region;time\nmain;1,5\n")
    study = treering.read("t", pattern="run-{ranks}.csv", meta={"site": "a=b"})
    assert times(study) == {"main": 1.5}
    assert study.metadata.iloc[0][["ranks", "site"]].tolist() == [8, "a=b"]
    with pytest.raises(treering.UsageError, match="read already"):
        study.tree(time_unit="us")


REAL = [
    "caliper/lulesh-weak-scaling",
    "caliper/sw4-cuda-per-rank",
    "caliper/rajaperf-topdown",
    "caliper-json/cpi-callpath",
    "cube",
]


@pytest.mark.parametrize("folder", REAL)
@pytest.mark.parametrize("ranks", [False, True])
def test_real_profiles_equal_the_command_line_and_come_back(corpus, folder, ranks):
    path = min(CORPUS.rglob("*.cubex")) if folder == "cube" else corpus / folder
    study = treering.read(path)
    frame = study.to_pandas(ranks=ranks)
    printed = run("table", path, "-f", "csv", "--reduce", "none" if ranks else "mean").stdout
    header, *rows = csv.reader(io.StringIO(printed))
    assert header == list(frame.columns)
    assert [row[1] for row in rows] == frame["path"].tolist()
    last = [float(row[-1] or math.nan) for row in rows]
    assert last == pytest.approx(frame.iloc[:, -1].tolist(), rel=0, abs=0, nan_ok=True)
    back = treering.from_pandas(frame, like=study).to_pandas(ranks=ranks)
    pd.testing.assert_frame_equal(back, frame, rtol=1e-12)
