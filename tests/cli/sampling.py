"""What the tests of sampling share."""

import pytest
from measuring import build
from support import ask, run, start

FLAGS = ("-O2", "-fomit-frame-pointer", "-fno-optimize-sibling-calls")
VERSION = run("--version").stdout
needs_sampling = pytest.mark.skipif(
    "libunwind" not in VERSION or "libdw" not in VERSION, reason="this build cannot sample"
)


def optimised(source, *flags, compiler="cc"):
    return build(f"sample/{source}", *FLAGS, *flags, compiler=compiler)


def profile(*command, folder="runs", rate=2000):
    done = start("profile", "-o", folder, "--rate", rate, "--", *command)
    assert done.returncode == 0, done.stderr
    return done


def own(metric="time", folder="runs", reduce="sum"):
    """{"main/a": exclusive value}, added over the ranks and threads."""
    rows = ask("table", folder, "--metric", metric, "--exclusive", "--reduce", reduce)
    found = {"/".join(row["path"][1:]): next(iter(row["metrics"].values())) for row in rows}
    return {path: value for path, value in found.items() if value}


def by_thread(path, folder="runs"):
    """{(rank, thread): own time} of one call path."""
    rows = ask("table", folder, "--metric", "time", "--exclusive", "--reduce", "none")
    return {
        (row["rank"], row["thread"]): next(iter(row["metrics"].values()))
        for row in rows
        if "/".join(row["path"][1:]) == path
    }


def about(seconds):
    """A few ticks of a kernel's timer at 250 Hz."""
    return pytest.approx(seconds, abs=0.015, rel=0.1)
