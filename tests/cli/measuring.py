"""What the tests of `run` share: small programs, and their records."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import pytest
from support import ENVIRONMENT, ROOT, run

SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/record.schema.json").read_text()))
ONCE = ("--repeat", 1, "--warmup", 0)

# One node, perhaps a busy container with few cores.
ENVIRONMENT.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_mpi_yield_when_idle="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
    OMP_WAIT_POLICY="passive",
)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"there is no {program}")


def script(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return f"./{name}"


def python(code):
    return [sys.executable, "-S", "-c", code]


def build(source, *flags, compiler="cc"):
    """A program from tests/programs."""
    include = f"-I{ROOT}/probe/include"
    command = [compiler, "-O1", include, ROOT / "tests/programs" / source, "-o", "app"]
    subprocess.run([*command, *flags, "-ldl", "-pthread"], check=True)
    return "./app"


def records(folder="runs"):
    """Each is checked against the schema."""
    paths = sorted(p for p in Path(folder).rglob("*.json") if f"{os.sep}." not in str(p))
    found = [json.loads(path.read_text()) for path in paths]
    for record in found:
        SCHEMA.validate(record)
    return found


def measure(*args):
    """The record of a single run."""
    run("run", *ONCE, *args)
    (record,) = records()
    return record


def await_file(path):
    deadline = time.monotonic() + 60
    while not (Path(path).exists() and Path(path).read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return Path(path).read_text()
