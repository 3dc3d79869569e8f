"""What a record says of its run, and how it is read back."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from gits import commit, git
from measuring import ONCE, measure, records, script
from profiles import per_rank, spot, write
from support import ENVIRONMENT, ROOT, ask, by_path, fails, run, start, values
from writers.all import BY_RANK
from writers.model import random_profile


def measure_in(variables, *args):
    assert start("run", *ONCE, *args, env=ENVIRONMENT | variables).returncode == 0
    return records()[-1]


def test_the_commit_the_branch_and_changes():
    git("init", "-qb", "topic")
    expected = {"commit": commit(source=1), "branch": "topic", "pull_request": None}
    committed = time.strftime("%FT%TZ", time.gmtime(int(git("log", "--format=%ct"))))
    expected |= {"committed": committed, "depth": 1, "parents": []}
    assert measure_in({}, "--name", "a", "--", "true")["git"] == expected | {"dirty": False}
    write("source", "2")
    assert measure_in({}, "--name", "b", "--", "true")["git"] == expected | {"dirty": True}


@pytest.mark.parametrize(
    "variables",
    [
        {"CI_MERGE_REQUEST_IID": "12"},
        {"GITHUB_REF": "refs/pull/12/merge"},
        {"GITHUB_EVENT_PATH": "e"},
    ],
)
def test_the_pull_request(variables):
    write("e", '{"pull_request": {"number": 12}}')
    assert measure_in(variables, "--", "true")["git"]["pull_request"] == 12


def test_only_allowed_variables_are_stored():
    variables = {
        "GITHUB_TOKEN": "secret",
        "OMP_TOKEN": "secret",
        "OMP_SCHEDULE": "static",
        "MINE": "1",
    }
    record = measure_in(variables, "--keep-env", "MINE", "--", "true")
    assert "secret" not in json.dumps(record)
    assert record["environment"].items() >= {"OMP_SCHEDULE": "static", "MINE": "1"}.items()


def test_the_machine_and_its_gpus():
    script("bin/nvidia-smi", "echo 'Model A'; echo 'Model B'")
    variables = {"PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "1"}
    record = measure_in(variables, "--", "true")
    assert record["machine"]["host"] == os.uname().nodename
    assert record["machine"]["gpu_models"][:2] == ["Model A", "Model B"]
    assert record["resources"]["gpus"] == 1
    if "hwloc" in run("--version").stdout:
        assert record["machine"]["topology"]["hardware_threads"] >= len(os.sched_getaffinity(0))


@pytest.mark.release_only
def test_the_build_comes_from_the_cmake_cache_and_the_libraries():
    write("main.c", "#include <zlib.h>\nint main(void) { return !zlibVersion(); }\n")
    write(
        "CMakeLists.txt",
        'cmake_minimum_required(VERSION 3.20)\nproject(p C)\noption(FAST "" ON)\n'
        "find_package(ZLIB)\nadd_executable(app main.c)\ntarget_link_libraries(app ZLIB::ZLIB)\n",
    )
    options = ["-DCMAKE_C_FLAGS=-O2", "-DPASSWORD=secret"]
    found = subprocess.check_output(["cmake", "-B", "b", *options], text=True)
    subprocess.check_output(["cmake", "--build", "b"])
    built = measure("--", "b/app")["build"]
    assert f"identification is {built['compiler']}\n" in found
    assert f'found version "{built["dependencies"]["ZLIB"]}"' in found
    assert built["libraries"]["libz.so.1"].startswith("libz.so.1.")
    assert built["options"].items() >= {"FAST": "ON", "CMAKE_C_FLAGS": "-O2"}.items()
    assert "secret" not in json.dumps(built)


@pytest.mark.parametrize(
    "deck",
    [
        "<mesh>\nnx = 64 # cells\nversion = 1.10\n",
        "\ufeff; title\r\n[mesh]\r\nnx=64\r\n\r\nversion : '1.10'\r\n",
        "&mesh\n  nx = 64, ! cells\n  version = '1.10'\n/\n",
        "&mesh nx=64, version='1.10' /\n",
        "mesh:\n  nx: 64\n  version: 1.10\n",
        '{\n  "mesh": {\n    "nx": 64,\n    "version": "1.10"\n  }\n}\n',
        '{"mesh": {"nx": 64, "version": "1.10"}}',
        "mesh.nx 64\nmesh.version\t1.10",
    ],
)
def test_an_input_deck(deck):
    Path("in.7").write_bytes(deck.encode())
    record = measure("-p", "n=7", "--input", "in.{n}", "--", "true")
    assert record["input"] == {"mesh.nx": 64, "mesh.version": "1.10"}
    assert ask("info", "runs", "--where", "input.mesh.nx=64")["runs"][0]["format"] == "record"


def below_run(times):
    return {path.removeprefix("run/"): time for path, time in times.items() if path != "run"}


@pytest.mark.parametrize(
    "name", [name for name in BY_RANK if "table" not in name and name != "hatchet"]
)
@pytest.mark.parametrize("reduce", ["mean", "max"])
def test_a_profile_that_the_program_writes_is_kept(name, reduce):
    made = BY_RANK[name](Path("made/p"), random_profile(1, 12, 3))
    measure("--", "cp", "-r", made, "{output}")
    expected = ask("flat", made, "--reduce", reduce)
    unit = {m["name"]: m["unit"] for m in ask("info", made)["metrics"]}
    ((metric, _), *_) = expected[0]["metrics"].items()
    factor = {"s": 1, "us": 1e-6}[unit.get(metric) or unit[metric.rsplit(" (", 1)[0]]]
    kept = {
        row["name"]: next(iter(row["metrics"].values()))
        for row in ask("flat", "runs", "--reduce", reduce)
    }
    for row in expected:
        assert kept[row["name"]] == pytest.approx(row["metrics"][metric] * factor)


def test_only_a_profile_that_is_new_here_is_taken():
    per_rank("old.cali", "old 1")
    per_rank(".hidden", "main 1 {a 2}", "main 1 {a 4}", password="secret")
    record = measure("--", "cp", ".hidden", "new.cali")
    assert below_run(values("runs", "--metric", "time")) == {"main": 4, "main/a": 3}
    assert "secret" not in json.dumps(record)
    assert by_path(ask("imbalance", "runs"), "max")["run/main/a"] == 4


def test_a_reduced_profile_feeds_imbalance():
    spot(".hidden", "main 1 {a 2}", "main 1 {a 4}")
    measure("--", "cp", ".hidden", "new.cali")
    assert by_path(ask("imbalance", "runs"), "max") == {"run/main": 5, "run/main/a": 4}


def test_a_named_profile_and_one_that_is_missing():
    measure("--profile", "t.csv", "--", "sh", "-c", "printf 'region,time [ms]\\na,5\\n' > t.csv")
    assert below_run(values("runs", "--metric", "time")) == {"a": 0.005}
    assert "not recorded" in run("run", *ONCE, "--profile", "t.csv", "--", "true").stderr


def test_version_1_opens_whole():
    path = ROOT / "tests/stored/record-1.json"
    assert values(path, "--exclusive", "--metric", "time") == {
        "run": 1,
        "run/solve": 1.5,
        "run/solve/sweep": 2.5,
    }
    (row, *_) = ask("table", path)
    assert row["metrics"].items() >= {"rate": 887, "cpu_time": 9, "peak_memory": 4096}.items()
    metadata = ask("info", path)["runs"][0]["metadata"]
    assert {"commit", "host", "threads", "input.mesh.nx", "build.FAST"} <= metadata.keys()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "use a newer one"),
        ('"parent": 0', '"parent": 5', "earlier region"),
        ("[2, 3]", "[2]", "each of the 2 locations"),
        ('"time": 5', '"time": null', "'time'"),
    ],
)
def test_a_damaged_or_newer_record_is_refused(old, new, message):
    text = (ROOT / "tests/stored/record-1.json").read_text()
    assert message in fails("tree", write("r.json", text.replace(old, new)))
