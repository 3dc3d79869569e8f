"""test.py BUILD JOBS   Runs every test, on the three builds that `make test` has made in BUILD.

Each test runs once: under AddressSanitizer and UndefinedBehaviorSanitizer if it can, and otherwise
on the release build. Two suites run at a time, the longest first, so that no core stays idle.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ACCEPT = Path("../shared/acceptance/accept.py")
# Its areas, each with any prefixes that choose among the checks.
ACCEPTANCE = ["profiles", "models", "changes", "assessment", "traces"]

# GLib's own allocator would hide errors from the sanitizers.
STRICT_GLIB = {"G_SLICE": "always-malloc", "G_DEBUG": "fatal-criticals"}


@dataclass
class Suite:
    name: str
    build: Path
    command: list[str]
    variables: dict[str, str] = field(default_factory=dict)


def pytest(arguments: str) -> list[str]:
    return [sys.executable, "-m", "pytest", *shlex.split(arguments)]


def acceptance(areas: list[str], build: Path, kind: str) -> list[Suite]:
    command = [sys.executable, "-B", str(ACCEPT)]
    suites = [
        Suite(f"acceptance of {area}, {kind}", build, command + area.split()) for area in areas
    ]
    return suites if ACCEPT.exists() else []


def asan_for_python() -> dict[str, str]:
    """Python loads the library into itself, so ASan has to be there first. Python's own leaks would
    hide ours, which the command's tests find."""
    libraries = (
        subprocess.check_output(["c++", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    )
    return {"LD_PRELOAD": " ".join(libraries), "ASAN_OPTIONS": "detect_leaks=0:handle_sigill=1"}


def suites(release: Path, jobs: int) -> list[Suite]:
    sanitized, minimal = release / "sanitize", release / "minimal"
    spread = f"--numprocesses {jobs} --dist worksteal"
    others = "-m 'not release_only'"
    no_pages = "tests/unit tests/cli --ignore tests/cli/pages"
    return [
        Suite("the sanitized build", sanitized, pytest(f"{spread} {others} {no_pages}")),
        # In one process, so that each browser starts once.
        Suite("the pages, sanitized", sanitized, pytest(f"{others} tests/cli/pages")),
        Suite("the release build", release, pytest(f"{spread} -m release_only tests/cli")),
        Suite("Python, release", release, pytest("-m release_only tests/python")),
        Suite("Python, sanitized", sanitized, pytest(f"{others} tests/python"), asan_for_python()),
        Suite("threads, and no optional library", minimal, pytest("tests/minimal")),
        *acceptance(ACCEPTANCE, sanitized, "sanitized"),
        *acceptance(ACCEPTANCE, release, "release"),
    ]


def count_tests(output: str, succeeded: bool) -> Counter[str]:
    """From the runner's closing line. A suite that fails counts at least one failure."""
    closing = output.strip().rpartition("\n")[2]
    counts = Counter[str]()
    for number, outcome in re.findall(r"(\d+) (passed|failed|skipped|error)", closing):
        counts["failed" if outcome == "error" else outcome] += int(number)
    if not succeeded:
        counts["failed"] = max(counts["failed"], 1)
    return counts


def run(suite: Suite) -> Counter[str]:
    """Prints the suite's output in one piece, with what it cost."""
    program = {"TREERING": str(suite.build / "treering")}
    environment = os.environ | STRICT_GLIB | program | suite.variables
    started = time.monotonic()
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(suite.command, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    cost = f"{time.monotonic() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    print(f"== {suite.name} ({cost})\n{output}", flush=True)
    return count_tests(output, process.returncode == 0)


def main(release: Path, jobs: int) -> int:
    every = suites(release, jobs)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(run, every))

    if not ACCEPT.exists():
        print("Skipped the acceptance checks: there is no corpus in ../shared")
    for suite, counts in zip(every, results, strict=True):
        if counts["failed"]:
            print(f"Failed: {suite.name}")
    total = sum(results, Counter[str]())
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
