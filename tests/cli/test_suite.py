"""The rules of tests/conftest.py, tried on a small suite of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import ROOT

SKIPS = """
import pytest
def test_tool(): pytest.skip("there is no zsh")
@pytest.mark.skipif(True, reason="there is no MPI")
def test_marked(): pass
def test_corpus(): pytest.skip("there is no corpus in ../shared")
def test_hardware(): pytest.skip("this machine has no counters")
"""


def run_suite(files, *arguments, ci=""):
    shutil.copy(ROOT / "tests/conftest.py", ".")
    for name, text in files.items():
        Path(name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-v", *arguments]
    variables = os.environ | {"CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def test_only_ci_fails_a_test_that_lacks_a_tool():
    assert "4 skipped" in run_suite({"test_a.py": SKIPS}).stdout
    done = run_suite({"test_a.py": SKIPS}, ci="true")
    assert done.returncode == 1
    assert "1 failed, 2 skipped, 1 error" in done.stdout


def test_ci_fails_a_file_that_lacks_a_module():
    done = run_suite({"test_a.py": "import pytest\npytest.importorskip('absent')"}, ci="true")
    assert "CI may not skip this test" in done.stdout
    assert "1 error" in done.stdout


def test_a_quick_run_starts_near_the_change_and_ends_in_time():
    files = {
        "test_charts.py": "def test_axes(): assert False",
        "test_waits.py": "import conftest\ndef test_sender(): conftest.STARTED -= 1000",
    }
    done = run_suite(files, "--near", "src/analysis/trace/waits.c", "--within", "1000")
    assert "test_waits.py::test_sender PASSED" in done.stdout
    assert "1 passed, 1 left for make test" in done.stdout
