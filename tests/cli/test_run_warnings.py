"""What weakens a measurement is stored in its record, and repeated by whatever uses the record."""

import subprocess
from pathlib import Path

import pytest
from measuring import records
from support import ENVIRONMENT, PROGRAM, run, start

WARNING = "4096 threads shared"
SWEEP = ("-p", "threads=256,512,1024,2048,4096", "--warmup", 0, "--scaling", "strong")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("crowded")
    command = [PROGRAM, "run", *map(str, SWEEP), "--", "true"]
    subprocess.run(command, cwd=place, env=ENVIRONMENT, check=True, capture_output=True)
    return place / "runs"


def test_it_is_stored_and_a_finished_sweep_repeats_it(folder):
    assert any(WARNING in text for record in records(folder) for text in record["warnings"])
    assert WARNING in run("run", *SWEEP, "-o", folder, "--", "true").stderr


@pytest.mark.parametrize(
    "command",
    ["info", "tree", "table", "flat", "stats", "scaling", "model", "assess"],
)
def test_a_command_repeats_it(command, folder):
    assert WARNING in run(command, folder).stderr


@pytest.mark.parametrize("command", ["report", "assess"])
def test_a_page_repeats_it(command, folder):
    run(command, folder, "-o", "page.html" if command == "report" else "page.md")
    assert WARNING in next(Path().glob("page.*")).read_text()


def test_a_comparison_repeats_it(folder):
    start("compare", folder, folder, "-o", "comparison.json")
    assert WARNING in Path("comparison.json").read_text()
