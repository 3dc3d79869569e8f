"""Each part that uses threads gives on four what it gives on one. A race ends the program."""

import subprocess
from pathlib import Path

import pytest
from histories import history, noisy
from profiles import json_split, per_rank, spot
from support import ENVIRONMENT, PROGRAM, ask
from writers import extrap


def assert_same_on_threads(*args):
    alone = ask(*args, "--threads", 1)
    assert alone
    assert ask(*args, "--threads", 4) == alone


@pytest.mark.parametrize("writer", [per_rank, spot, json_split])
def test_reading(writer):
    suffix = "json" if writer is json_split else "cali"
    for i in range(40):
        writer(f"runs/{i}.{suffix}", f"main 1 {{a{i % 7} 2 {{b {i}}}}}", "main 3", size=i)
    assert_same_on_threads("table", "runs")


@pytest.mark.parametrize("method", ["bayes", "extrap"])
def test_fitting(method):
    points = [(p,) for p in (2, 4, 8, 16, 32)]
    kernels = extrap.measure(extrap.random_formulas(40, seed=1), points, noise=0.02)
    file = extrap.text(Path("input.txt"), ["p"], kernels)
    assert_same_on_threads("model", file, "--method", method, "--predict", "p=64")


def test_finding_changes():
    file = history(**{f"b{i}": noisy(1, 2, length=12, seed=i) for i in range(40)})
    assert len(ask("history", "changes", file)) == 40


def test_calls_that_overlap():
    program = PROGRAM.parent / "tests/unit/test_threads"
    done = subprocess.run([program], env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
