"""A measured program's own timers, in its record."""

import sys

import pytest
from pytest import approx
from support import start
from test_logs import below_root, inclusive, write
from writers import logs


@pytest.mark.parametrize("where", ["", " > log.lammps", " | tee log.lammps"])
def test_run_records_the_timers_that_a_program_prints(tmp_path, where):
    write(tmp_path / "source/text", logs.lammps(0.004))
    args = ["run", "-o", "records", "--repeat", 1, "--", "sh", "-c", f"cat source/text{where}"]
    assert start(*args, cwd=tmp_path).returncode == 0
    times = below_root(inclusive(tmp_path / "records"))
    assert (times["LAMMPS"], times["LAMMPS/Pair"]) == (0.004, 0.002)


def test_run_takes_the_patterns_in_its_folder(tmp_path):
    write(tmp_path / "treering.patterns", logs.PATTERNS)
    program = [sys.executable, "-c", f"print({logs.wave(solve=0.002)!r})"]
    assert (
        start("run", "-o", "records", "--repeat", 1, "--", *program, cwd=tmp_path).returncode == 0
    )
    assert below_root(inclusive(tmp_path / "records"))["wave/step/solve"] == approx(0.002)


def test_the_timers_of_several_runs_are_not_taken_for_the_commands(tmp_path):
    write(tmp_path / "source/text", logs.lammps(0.004) + logs.lammps(0.002))
    done = start("run", "-o", "records", "--repeat", 1, "--", "cat", "source/text", cwd=tmp_path)
    assert "no timers are recorded" in done.stderr
    assert len(inclusive(tmp_path / "records")) == 1
