"""Choosing, changing and analysing studies."""

import pytest
from profiles import per_rank
from support import ask, run
from test_frames import times

import treering


def names(study):
    return study.to_pandas()["path"].unique().tolist()


def test_each_kind_of_filter_gives_the_same(pair):
    frame = pair.to_pandas()
    mask = frame["time"] >= 4
    for condition in (
        "time >= 4",
        lambda row: row["time"] >= 4,
        mask,
        mask.sort_index(ascending=False),
        mask.to_numpy(),
        frame[mask],
    ):
        assert times(pair.filter(condition)) == {"solve": 4, "io": 4}
    assert len(pair.to_pandas()) == 4


def test_dropped_time_can_go_to_the_parent(pair):
    for condition in ('name != "halo"', lambda row: row["name"] != "halo"):
        assert times(pair.filter(condition, dropped="parent"))["main/solve"] == 4 + 3


def test_a_filter_can_test_the_slowest_rank(pair):
    for condition in ("time > 7", lambda row: row["time"] > 7):
        assert names(pair.filter(condition, reduce="max")) == ["io"]


def test_a_mask_that_does_not_fit(pair):
    with pytest.raises(treering.UsageError, match="the mask has 2 rows"):
        pair.filter([True, False])
    with pytest.raises(TypeError, match="True or False"):
        pair.filter(pair.to_pandas()["time"])
    with pytest.raises(treering.UsageError, match="no region matches"):
        pair.filter(lambda row: False)


def test_hatchets_queries(pair):
    expected = ["solve", "solve/halo"]
    assert names(pair.query([{"name": "solve"}, "*"])) == expected
    assert names(pair.query('MATCH (".", p)->("*") WHERE p."name" = "solve"')) == expected


def test_squash_removes_what_a_frame_has_lost(pair):
    frame = pair.to_pandas().query("name != 'solve'")
    study = treering.from_pandas(frame, like=pair).squash()
    assert times(study) == {"main": 2, "main/halo": 3, "main/io": 4}


def test_derive_and_rename(pair):
    study = pair.derive(square="time * time").rename({"io": "solve"})
    assert study.to_pandas().set_index("path").loc["main/solve", "time"] == 8
    assert study.to_pandas().set_index("path").loc["main/solve", "square"] == (2**2 + 14**2) / 2


def test_arithmetic_is_rank_by_rank(pair):
    other = treering.read(per_rank("other.cali", "main 2 {new 1}", "main 1 {new 1}"))
    assert times(pair + other)["main"] == 3.5
    assert times(pair - other)["main/new"] == -1
    assert times(pair * other)["main"] == (1 * 2 + 3 * 1) / 2
    assert times(pair / other)["main"] == (1 / 2 + 3 / 1) / 2
    with pytest.raises(TypeError):
        pair + "1"


def test_where(sweep):
    expected = ["gcc-8.cali", "gcc-16.cali"]
    table = sweep.metadata
    assert sweep.where("ranks>4", compiler="gcc").runs == expected
    assert sweep.where(ranks=[8, 16], compiler="gcc").runs == expected
    assert sweep.where(table["ranks"] > 4, lambda run: run["compiler"] == "gcc").runs == expected
    with pytest.raises(treering.UsageError, match="no run"):
        sweep.where(table["ranks"] > 99)


def test_groups_and_statistics(sweep):
    groups = sweep.groupby("compiler")
    assert {key: len(study) for key, study in groups.items()} == {"clang": 5, "gcc": 5}
    assert sweep.groupby("compiler", "ranks")["gcc", 2].runs == ["gcc-2.cali"]
    table = sweep.stats(group_by="ranks", exclusive=True).to_pandas().set_index(["ranks", "name"])
    assert table.loc[(2, "work"), ["mean", "min", "max"]].tolist() == [24, 16, 32]
    assert [one.runs[0] for one in sweep] == sweep.runs


def test_flat_imbalance_and_diff(pair):
    assert pair.flat(top=1).to_pandas()["name"].tolist() in (["solve"], ["io"])
    worst = pair.imbalance(exclusive=True).to_pandas().iloc[0]
    assert (worst["name"], worst["imbalance"], worst["worst_ranks"][0]) == ("io", 2, "1")
    change = pair.diff(pair + pair).to_pandas()
    assert change["ratio"].tolist() == [2] * 4


def test_a_run_that_is_joined_again_gets_a_name_of_its_own(pair):
    joined = treering.read(pair, pair + pair, treering.read(pair, pair))
    assert joined.runs == ["pair.cali", "pair.cali (2)", "pair.cali (3)", "pair.cali (2) (2)"]
    frame = joined.to_pandas(metadata="ranks")
    assert frame[frame["path"] == "main"]["time"].tolist() == [2, 4, 2, 2]
    with pytest.raises(treering.UsageError, match="rows of runs"):
        joined.to_pandas(metadata="ranks", group_by="ranks")


def test_scaling_and_models(sweep):
    gcc = sweep.where(compiler="gcc")
    table = gcc.scaling("strong").to_pandas().set_index(["path", "ranks"])
    assert table.loc[("", 16), "efficiency"] == pytest.approx(65 / 16 / 5)
    table = gcc.model(predict=[{"ranks": 64}, "ranks=128"]).to_pandas().set_index(["path", "ranks"])
    assert table.loc["main/work", "value"].tolist() == pytest.approx([1, 0.5], rel=0.02)


@pytest.mark.parametrize("name", ["tree", "flat", "imbalance", "stats", "model"])
def test_a_study_gives_what_its_files_give(sweep, name):
    result = getattr(sweep, name)(where="compiler=gcc")
    assert result.to_json() == ask(name, "sweep", "--where", "compiler=gcc")
    assert f"{result}\n" == run(name, "sweep", "--where", "compiler=gcc").stdout


def test_a_gate_that_fails_is_no_error():
    for p in (2, 4, 8, 16, 32):
        per_rank(f"grows/{p}.cali", f"main {p * p}", n=p)
    study = treering.read("grows")
    assert not study.model(expect="n").passed
    assert study.model(expect="n^2").passed


def test_any_command_by_name(pair):
    assert str(treering.command("export", pair, format="folded")).startswith("main ")
    with pytest.raises(treering.UsageError, match="unknown command 'run'"):
        treering.command("run", "true")
