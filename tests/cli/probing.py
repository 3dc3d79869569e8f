"""What the tests of the probe share."""

import subprocess
from pathlib import Path

from support import ENVIRONMENT, PROGRAM, values

LIBRARY = PROGRAM.parent / "libtreering-probe.so"


def totals(metric, folder="runs"):
    found = values(folder, "--metric", metric, "--reduce", "sum")
    return {path.removeprefix("run/"): value for path, value in found.items() if value}


def log():
    (path,) = Path("runs/.work").rglob("log.txt")
    return path.read_text()


def start_preloaded(*command, launcher=(), **variables):
    """Starts a command with the probe alone, which writes into `runs`."""
    Path("runs").mkdir(exist_ok=True)
    variables |= {"LD_PRELOAD": LIBRARY, "TREERING_PROBE_DIR": "runs"}
    words = [*launcher, "env", *(f"{name}={value}" for name, value in variables.items()), *command]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(words, env=ENVIRONMENT, text=True, **pipes)


def preloaded(*command, **options):
    process = start_preloaded(*command, **options)
    output = process.communicate(timeout=120)
    return subprocess.CompletedProcess(command, process.returncode, *output)
