"""Measuring programs. The `treering` command does it in a process of its own, so that the program
inherits nothing from this one but its environment, and a crash cannot reach the interpreter."""

import glob
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from treering._errors import Error, UsageError, warn
from treering._library import native
from treering._options import Option, PathLike, as_text, input_words, option_words
from treering._results import Result
from treering._study import Study, read
from treering._task import Question

Command: TypeAlias = PathLike | Sequence[PathLike | float]
Parameters: TypeAlias = Mapping[str, object] | None

PREFIX, NOTE = "treering: ", "treering: note: "
GATE_FAILED = 1


def _words(command: Command | None) -> list[str]:
    """A text is split as a shell would split it, but no shell runs it."""
    if isinstance(command, str):
        return shlex.split(command)
    if isinstance(command, os.PathLike):
        return [os.path.abspath(command)]
    return [as_text(word) for word in command or ()]


def _execute(words: list[str], stdout: int | None) -> tuple[int, list[str]]:
    """The exit status and the notes. It raises treering's error; all else on the standard error,
    such as progress, is passed on as it comes."""
    notes, complaints = [], []
    command = [str(native("bin/treering", "treering")), *words]
    with subprocess.Popen(
        command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
    ) as process:
        try:
            for line in process.stderr or ():
                if line.startswith(NOTE):
                    notes.append(line.removeprefix(NOTE).rstrip())
                elif line.startswith(PREFIX):
                    complaints.append(line.removeprefix(PREFIX).rstrip())
                else:
                    sys.stderr.write(line)
        except BaseException:
            process.send_signal(signal.SIGINT)  # it ends the program, and keeps the finished runs
            process.communicate()
            raise
    if process.returncode != 0 and complaints:
        warn(notes)
        raise Error(complaints[-1])
    return process.returncode, notes


def _require(status: int, allowed: tuple[int, ...], notes: list[str]) -> None:
    if status not in allowed:
        raise Error("; ".join([f"the measurement ended with status {status}", *notes]))


def profile(command: Command, output: PathLike | None = None, **options: Option) -> Study:
    """Run a program once and sample it: `profile("mpirun -np 4 ./app").hotspots()`.

    The record stays in `output`, which is a new folder below ./profiles unless you name one.
    """
    if output is None:
        os.makedirs("profiles", exist_ok=True)
        output = os.path.relpath(tempfile.mkdtemp(prefix="profile-", dir="profiles"))
    before = _records_in(output)
    flags = option_words(options | {"output": os.path.expanduser(output), "quiet": True})
    status, notes = _execute(["profile", *flags, "--", *_words(command)], stdout=None)
    if status != 0:
        raise Error("; ".join([f"the program failed with status {status}", *notes]))
    written = [path for path, _ in _records_in(output) - before]
    return read(sorted(written), quiet=options.get("quiet"))


def _records_in(folder: PathLike) -> set[tuple[Path, int]]:
    """Each with the time when it was written."""
    found = Path(folder).expanduser().glob("[!.]*/*.json")
    return {(path, path.stat().st_mtime_ns) for path in found}


def run(
    command: Command | None = None,
    param: Parameters = None,
    *,
    output: PathLike = "runs",
    **options: Option,
) -> Study:
    """Measure a sweep: `run("./app -t {threads}", {"threads": [1, 2, 4]}, repeat=5)`.

    The study has this sweep's runs, whatever else `output` holds. Runs that were made before are
    not made again, unless `fresh=True`.
    """
    if options.get("dry_run") or options.get("no_wait"):
        raise UsageError("with dry_run or no_wait there are no runs to return; use the command")
    folder = os.path.expanduser(output)
    flags = option_words(options | {"param": param, "output": folder, "format": "json"})
    with tempfile.TemporaryFile() as table:
        status, notes = _execute(["run", *flags, "--", *_words(command)], table.fileno())
        _require(status, (0, GATE_FAILED), notes)
        table.seek(0)
        cases = [row["case"] for row in json.load(table)]
    warn(notes)
    patterns = (glob.escape(os.path.join(folder, case)) + ".r[0-9]*.json" for case in cases)
    records = sorted(path for pattern in patterns for path in glob.glob(pattern))
    return read(records, quiet=options.get("quiet"))


def compare(
    *sets: PathLike,
    old: Command | None = None,
    new: Command | None = None,
    ref: str | None = None,
    command: Command | None = None,
    output: PathLike | None = None,
    **options: Option,
) -> Result:
    """Say whether a new version is slower than an old one. `passed` is false if it is.

    `compare(old="a/app", new="b/app")` runs two commands in pairs, `compare(ref="main",
    build="make", command="./app")` runs a commit against the files as they are, and
    `compare("runs-before", "runs-after")` judges two sets of results. `output` keeps it as JSON.
    """
    commands = {"old": old, "new": new}
    named = {side: shlex.join(_words(it)) for side, it in commands.items() if it is not None}
    with tempfile.TemporaryDirectory() as scratch:
        stored = os.path.expanduser(output or Path(scratch, "comparison.json"))
        flags = option_words(options | named | {"ref": ref, "output": stored, "format": "json"})
        operands = [*map(str, input_words(sets)), *_words(command)]
        status, notes = _execute(["compare", *flags, "--", *operands], subprocess.DEVNULL)
        _require(status, (0, GATE_FAILED), notes)
        question = Question("comparison", [stored], {"quiet": options.get("quiet")})
        return Result(question, draws=True)  # it has the notes too
