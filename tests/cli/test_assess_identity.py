"""An assessment shows one program's times, and only its own GPUs."""

import os
import subprocess
from pathlib import Path

import pytest
from measuring import ONCE, script
from support import ENVIRONMENT, ROOT, ask, fails, run

QUICK = (ROOT / "tests/stored/machine-1.json", "-r", 1, "--cores", 1, "--flops", 1e6)


def test_another_programs_times_are_refused():
    fast, slow = script("fast", "true"), script("slow", "sleep 0.01")
    run("assess", *QUICK, "--records", "a", "--", fast)
    run("assess", *QUICK, "--records", "b", "--", slow)
    run("run", *ONCE, "-p", "threads=1", "--", fast)
    for words in (["a", "b"], ["b", "runs"], ["a", "--", slow], ["runs", "--", slow]):
        message = fails("assess", *words)
        assert "./fast" in message
        assert "./slow" in message
    assert ask("assess", "a", "runs")["program"] == "./fast"


def test_another_build_of_the_same_command_is_refused():
    command = ("--", "sh", script("job.sh", "true"))
    run("assess", *QUICK, "--records", "a", *command)
    run("assess", *QUICK, "a", *command)
    script("job.sh", "true; true")
    assert "another build of 'sh ./job.sh'" in fails("assess", *QUICK, "a", *command)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    """Its first GPU is idle, and its second 75% busy."""
    folder = tmp_path_factory.mktemp("driver")
    source, library = ROOT / "tests/programs/nvml.c", folder / "libnvidia-ml.so.1"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    return folder


@pytest.fixture
def gpu(driver, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "LD_LIBRARY_PATH", str(driver))
    return lambda *words: ask("assess", *QUICK, *words)["gpu"]


@pytest.mark.parametrize(
    ("visible", "utilisation"), [("0", 0), ("GPU-aa", 0), ("GPU-bb", 0.75), ("-1,1", None)]
)
def test_only_visible_gpus_count(gpu, visible, utilisation):
    found = gpu("--env", f"CUDA_VISIBLE_DEVICES={visible}", "--", "true")
    assert found["utilisation"] == utilisation


@pytest.mark.parametrize(("used", "utilisation"), [("gpu0", 0), ("gpu1", 0.75), ("none", 0)])
def test_a_gpu_that_only_others_use_does_not_count(gpu, used, utilisation):
    Path("gpu1").write_text(f"{os.getpid()}\n")
    found = gpu("--", script("app", f"echo $$ >> {used}"))
    assert found["utilisation"] == utilisation
    assert any("another program" in text for text in found["warnings"]) == (used == "gpu1")
