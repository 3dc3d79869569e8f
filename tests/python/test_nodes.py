"""A study as a tree of nodes, and arithmetic with numbers."""

import numpy as np
import pandas as pd
import pytest
from profiles import per_rank

import treering


def test_nodes_know_their_parents_and_children(pair):
    (main,) = pair.roots
    solve, io = main.children
    assert [node.name for node in main.walk()] == ["main", "solve", "halo", "io"]
    assert list(main.walk()) == pair.nodes
    halo = solve.children[0]
    assert (halo.parent, halo.depth, halo.path) == (solve, 2, "main/solve/halo")
    assert (halo.ancestors, halo.children, main.parent) == ([solve, main], (), None)
    assert io.names == ("main", "io")


def test_a_node_is_found_by_its_path_or_its_name(pair):
    halo = pair["halo"]
    assert halo is pair["main/solve/halo"] is pair["main", "solve", "halo"]
    assert (pair * 2)[halo].path == halo.path
    assert "io" in pair and "main/halo" not in pair and () not in pair
    with pytest.raises(KeyError, match="did you mean solve"):
        pair["slove"]
    with pytest.raises(TypeError, match="a path or a name"):
        pair[0]


def test_a_name_at_several_paths_is_not_guessed():
    study = treering.read(per_rank("a.cali", "main 1 {a 2 {wait 1}, b 3 {wait 5}}"))
    with pytest.raises(KeyError, match="2 regions are named wait.*main/a/wait, main/b/wait"):
        study["wait"]
    assert [node["time"].item() for node in study.find("wait")] == [1, 5]


def test_a_name_may_hold_a_slash():
    frame = pd.DataFrame({"path": [("main",), ("main", "I/O")], "time [s]": [1, 2]})
    study = treering.from_pandas(frame)
    node = study["I/O"]
    assert node.path == study.to_pandas()["path"][1] and study[node.path] is node


def test_a_nodes_values(pair):
    assert pair["solve"]["time"].item() == (2 + 6) / 2
    assert pair["solve"]["time (inc)"].item() == (2 + 4 + 6 + 2) / 2
    assert pair["io"].values(reduce="max").item() == 8
    with pytest.raises(treering.UsageError, match="metric"):
        pair["io"]["energy"]


def test_a_run_that_lacks_a_node_has_no_value():
    study = treering.read(per_rank("a.cali", "main 1 {a 2}"), per_rank("b.cali", "main 1 {b 3}"))
    expected = pd.Series([np.nan, 3], pd.Index(["a.cali", "b.cali"], name="run"))
    pd.testing.assert_series_equal(study["b"]["time"], expected, check_names=False)


def test_a_multiple_keeps_its_unit_and_adds_up(pair):
    for double in (pair * 2, np.float64(2) * pair, pair / 0.5, sum([pair, pair]), -pair * -2):
        assert double["main"]["time (inc)"].item() == 2 * (7 + 19) / 2
        assert double["io"].values("time", reduce="max").item() == 16
        assert double.metrics["unit"].tolist() == pair.metrics["unit"].tolist()


def test_a_number_is_added_to_each_view_and_not_along_the_tree(pair):
    assert (pair + 1)["solve"]["time"].item() == (3 + 7) / 2
    assert (pair + 1)["solve"]["time (inc)"].item() == (7 + 9) / 2
    assert (10 - pair)["solve"]["time"].item() == (8 + 4) / 2
    assert (12 / pair)["solve"]["time"].item() == (6 + 2) / 2
    assert not (12 / pair).metrics["unit"].fillna("").any()


def test_a_relative_change_has_both_views():
    old = treering.read(per_rank("old.cali", "main 1 {solve 3}"))
    new = treering.read(per_rank("new.cali", "main 2 {solve 4}"))
    change = 100 * (new / old - 1)
    assert change["main"]["time (exc)"].item() == 100
    assert change["main"]["time (inc)"].item() == 50


def test_numbers_that_would_leave_nothing_are_refused(pair):
    for operation in (lambda: pair / 0, lambda: pair * np.nan):
        with pytest.raises(treering.UsageError, match="no value would be left"):
            operation()
    with pytest.raises(TypeError):
        pair * "2"


def test_a_mean_over_some_ranks_stays_that_mean(corpus):
    study = treering.read(corpus / "caliper/lulesh-weak-scaling")
    before = study.to_pandas().iloc[:, 3:]
    pd.testing.assert_frame_equal((study * 2).to_pandas().iloc[:, 3:], before * 2)
    pd.testing.assert_frame_equal((study + 1).to_pandas().iloc[:, 3:], before + 1)
