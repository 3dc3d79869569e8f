"""A study that is saved, or pickled, comes back whole."""

import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, run

import treering

pytestmark = pytest.mark.filterwarnings("ignore::treering.Note")


def answers(study):
    """What many questions give, or why they are refused."""
    questions = [
        lambda: study.metadata,
        lambda: study.metrics,
        study.to_pandas,
        lambda: study.to_pandas(ranks=True),
        lambda: study.to_pandas(inclusive=True, reduce="max"),
        lambda: study.to_pandas(exclusive=True),
        lambda: study.info().to_pandas(),
        lambda: study.flat(by="module").to_pandas(),
        lambda: study.imbalance().to_pandas(),
        lambda: study.hotspots().to_pandas(),
        lambda: study.rename({"~.*": "all"}).to_pandas(),
    ]
    for question in questions:
        try:
            yield question()
        except treering.Error as error:
            yield pd.DataFrame({"refusal": [str(error)]})


def assert_survives(study):
    back = pickle.loads(pickle.dumps(study))
    for before, after in zip(answers(study), answers(back), strict=True):
        pd.testing.assert_frame_equal(before, after, check_exact=True)


@pytest.mark.parametrize("keep_ranks", [True, False])
@pytest.mark.parametrize(
    "name", ["caliper/v1", "scorep", "logs/lammps", "traces/gpu.json", "tables/extrap.txt"]
)
def test_the_examples_survive(name, keep_ranks):
    assert_survives(treering.read(ROOT / "examples" / name, keep_ranks=keep_ranks))


def test_a_record_survives():
    assert_survives(treering.read(ROOT / "tests/stored/record-1.json"))


def test_changed_studies_survive(pair):
    for study in (pair.filter("time > 3"), pair / pair - 1, pair.derive(rate="1 / time")):
        assert_survives(study)


def test_a_saved_study_is_read_by_python_and_by_the_command(sweep):
    sweep.where(compiler="gcc").save("gcc.json")
    assert treering.read("gcc.json").metadata["version"].tolist() == ["1.10"] * 5
    assert run("scaling", "gcc.json", "--scaling", "strong").stdout.rstrip() == str(
        sweep.where(compiler="gcc").scaling("strong")
    )


def test_the_command_saves_each_rank(pair):
    run("export", "pair.cali", "--format", "study", "-o", "saved.json")
    assert treering.read("saved.json")["io"].values("time", reduce="max").item() == 8


def test_a_study_saved_among_its_runs_does_not_double_them(sweep):
    sweep.save("sweep/all.json")
    assert len(treering.read("sweep")) == 10


def test_saving_replaces_no_measurement(pair):
    with pytest.raises(treering.UsageError, match="holds measurements"):
        pair.save("pair.cali")


def test_ranks_that_were_not_saved_are_asked_for_in_vain(pair):
    treering.read("pair.cali", keep_ranks=False).save("folded.json")
    with pytest.raises(treering.Error, match="saved without each rank's values"):
        treering.read("folded.json")


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda run: run["regions"][1].update(parent=1), "an earlier parent"),
        (lambda run: run["regions"].append(run["regions"][1]), "comes twice"),
        (lambda run: run["locations"].pop(), "out of range"),
        (lambda run: run["metrics"][0].pop("kind"), "not fully described"),
        (lambda run: run["metrics"][0]["values"]["value"].pop(), "'value' for each region"),
    ],
)
def test_damage_is_named(pair, damage, message):
    pair.save("saved.json")
    saved = json.loads(Path("saved.json").read_text())
    damage(saved["runs"][0])
    Path("damaged.json").write_text(json.dumps(saved))
    with pytest.raises(treering.InputError, match=message):
        treering.read("damaged.json")


def test_version_1_opens():
    """Two ranks spent 2 s and 6 s in solve; `rate` was derived as 12 / time."""
    study = treering.read(ROOT / "tests/stored/study-1.json")
    assert study["solve"]["time"].item() == 4
    assert study["solve"]["rate"].item() == (6 + 2) / 2
