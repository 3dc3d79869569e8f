"""The probe sees each kind of file I/O, and counts every byte once."""

from pathlib import Path

import pytest
from measuring import build, measure
from probing import preloaded, totals
from pytest import approx
from support import ask, values

WRITES = ["input", "writev", "dprintf", "aio_write", "sendfile", "fputs_unlocked", "putc"]
WRITES += ["putc_unlocked", "unbuffered", "mixed writes", "two threads"]
READS = ["readv", "aio_read", "fread_unlocked", "fgets_unlocked", "getc", "getc_unlocked"]
READS += ["fscanf", "mixed reads", "rewind"]


@pytest.mark.parametrize("flags", ["-O0", "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"])
def test_every_way_to_read_and_write(flags):
    done = preloaded(build("probe/files.c", "-w", *flags.split(), "-lrt"))
    assert (done.returncode, done.stderr) == (0, "")
    assert {Path(name).read_text() for name in WRITES} == {"1234\n" * 2000}
    moved = [f"{way}/file write" for way in WRITES] + [f"{way}/file read" for way in READS]
    assert totals("bytes") == dict.fromkeys(moved, 10000)
    calls = totals("calls")
    assert calls["putc/file write"] < 10, "only the characters that fill the buffer are timed"
    assert calls["aio_write/file wait"] == 1
    expected = {"file open": 2, "file close": 1, "file metadata": 3, "file remove": 2}
    assert {path[6:]: n for path, n in calls.items() if path.startswith("paths/")} == expected
    assert not [path for path in calls if path.startswith("no files/")]


def test_assess_counts_opening_and_removing_as_metadata():
    measure("--probe", "-p", "threads=1", "--", build("probe/files.c", "-w", "-lrt"))
    kinds = ("file open", "file close", "file metadata", "file remove")
    times = values("runs", "-m", "time", "--reduce", "max")
    seconds = sum(s for path, s in times.items() if path.endswith(kinds))
    assert ask("assess", "runs")["io"]["metadata_seconds"] == approx(seconds, rel=1e-3)
