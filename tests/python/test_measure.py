"""`profile`, `run` and `compare` as functions."""

import os
import signal
import threading
import time
from pathlib import Path

import pytest
from profiles import write

import treering

pytestmark = [pytest.mark.release_only, pytest.mark.filterwarnings("ignore::treering.Note")]

SPIN = ["sh", "-c", "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done"]


def test_a_sweep_returns_only_its_own_runs():
    treering.run("true {n}", {"n": [7]}, repeat=1, warmup=0)
    study = treering.run("true {n}", {"n": range(1, 3)}, repeat=2, warmup=0)
    assert study.metadata["n"].tolist() == [1, 1, 2, 2]


def test_failed_runs_are_left_out_with_a_note():
    with pytest.warns(treering.Note, match="did not succeed"):
        study = treering.run(["sh", "-c", "exit {code}"], {"code": [0, 3]}, repeat=1, warmup=0)
    assert study.metadata["code"].tolist() == [0]


def test_the_commands_error_is_raised():
    with pytest.raises(treering.Error, match="repeat"):
        treering.run("true", repaet=2)


def test_a_profile_returns_its_run(capfd):
    treering.profile(["sh", "-c", "echo hello; echo careful >&2"], "kept", name="other")
    assert capfd.readouterr() == ("hello\n", "careful\n")
    study = treering.profile(SPIN, "kept")
    assert study.metadata["benchmark"].tolist() == ["sh"]
    assert len(study.hotspots().to_pandas()) > 0


def test_a_program_that_fails_raises():
    with pytest.raises(treering.Error, match="status 3"):
        treering.profile(["sh", "-c", "exit 3"])


def test_two_sets_of_results_are_compared():
    for name, seconds in (("old", 10), ("new", 12)):
        rows = "".join(f"solver,{seconds + i / 100}\n" for i in range(6))
        write(f"{name}.csv", "benchmark,time [s]\n" + rows)
    result = treering.compare("old.csv", "new.csv", output="comparison.json")
    row = result.to_pandas().iloc[0]
    assert (result.passed, row["verdict"]) == (False, "slower")
    assert row["change"] == pytest.approx(0.2, abs=0.005)
    assert "<svg" in result.chart().svg and Path("comparison.json").exists()
    assert treering.compare("old.csv", "new.csv", threshold="30%").passed


def test_two_commands_are_compared():
    result = treering.compare(old="true", new=["false"], pairs=3, warmup=0)
    assert (result.passed, result.to_pandas()["verdict"].tolist()) == (False, ["failed"])


def test_an_interruption_ends_the_program():
    def interrupt():
        while not (Path("pid").exists() and Path("pid").read_text()):
            time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        treering.run(["sh", "-c", f"echo $$ > {Path('pid').absolute()}; exec sleep 60"])
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
