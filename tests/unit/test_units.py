"""Runs the cmocka programs that were built beside $TREERING, one for each test_*.c here."""

import subprocess
from pathlib import Path

import pytest
from support import ENVIRONMENT, PROGRAM

NAMES = sorted(source.stem for source in Path(__file__).parent.glob("test_*.c"))


@pytest.mark.parametrize("name", NAMES)
def test_unit(name, tmp_path):
    program = PROGRAM.parent / "tests/unit" / name
    done = subprocess.run([program], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
