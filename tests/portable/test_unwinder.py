"""The sampler on AArch64. qemu cannot start a second emulated program, so these tests preload the
probe themselves, and treering reads the files that it leaves."""

import subprocess
from pathlib import Path

import pytest
from sampling import about, optimised
from support import ENVIRONMENT, PROGRAM, ask

BUILD = PROGRAM.parents[1]


def sampled(program, *arguments):
    """{"main/a": exclusive time}"""
    Path("probe").mkdir()
    settings = {
        "LD_PRELOAD": BUILD / "libtreering-probe.so",
        "TREERING_PROBE_DIR": Path("probe").absolute(),
        "TREERING_PROBE_SAMPLE": 1000,
    }
    flags = [word for name, value in settings.items() for word in ("-E", f"{name}={value}")]
    subprocess.run(["qemu-aarch64", *flags, program, *arguments], env=ENVIRONMENT, check=True)
    rows = ask("table", "probe", "--metric", "time", "--exclusive", "--reduce", "sum")
    return {"/".join(row["path"]): next(iter(row["metrics"].values())) for row in rows}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "flag", ["-fomit-frame-pointer", "-fno-omit-frame-pointer", "-mbranch-protection=standard"]
)
def test_each_call_path_gets_its_time(flag):
    times = sampled(optimised("known.c", flag, compiler="aarch64-linux-gnu-gcc"))
    assert times["main/solve/stencil"] == about(0.15)
    assert times["main/solve/norm"] == about(0.1)
    assert times["main/norm"] == about(0.05)
    assert times["main/wait_for_input/nanosleep"] >= 0.05


@pytest.mark.parametrize("thing", ["churn", "longjmp", "stacks", "recursion"])
def test_the_program_is_not_harmed_and_sampling_goes_on(thing):
    times = sampled(optimised("hostile.cpp", compiler="aarch64-linux-gnu-g++"), thing)
    assert times["main/after"] > 0.035
