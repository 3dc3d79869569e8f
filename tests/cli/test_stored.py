"""Sampled, traced and counted runs as release 0.2.0 stored them. The program is no longer there.

It ran two steps on two ranks, in each of which rank 1 worked longer and then sent one int."""

import re
import shutil
from pathlib import Path

from pytest import approx
from support import ROOT, ask, values

STORED = ROOT / "tests/stored"
ROUNDING = 5e-6  # each sampled time is kept in whole microseconds


def wrapped_ns(name):
    """Of all ranks, from the lines `call ID PARENT THREAD CALLS TIME BYTES NAME`."""
    text = "".join(file.read_text() for file in STORED.glob("probe-2/*.probe"))
    return sum(map(int, re.findall(rf"^call \d+ 0 0 \d+ (\d+) \d+ {name}$", text, re.MULTILINE)))


def test_probe_files_of_version_2_keep_their_calls_and_samples():
    times = values(STORED / "probe-2", "--metric", "time", "--inclusive", "--reduce", "sum")
    main = "app+0x11b8"  # 4536, where the function of the frames above the calls starts
    for name in "MPI_Init", "MPI_Recv", "MPI_Send", "MPI_Finalize":
        assert times[f"{main}/{name}"] == approx(wrapped_ns(name) / 1e9, abs=ROUNDING)
    rank_0 = 303041 + 3996568 + 24382769 + 25188567
    rank_1 = 40727012 + 23116055 + 14086979 + 8015331 + 51591877 + 11111097
    assert times[f"{main}/app+0x1179"] == approx((rank_0 + rank_1) / 1e9, abs=ROUNDING)


def test_event_files_of_version_1_keep_their_calls_and_messages():
    trace = shutil.copytree(STORED / "probe-2/.trace", Path("trace"))  # reading adds the archive
    assert ask("trace", "messages", trace) == [{"from": 1, "to": 0, "count": 2, "bytes": 8}]
    (receive,) = (row for row in ask("trace", "flat", trace) if row["name"] == "MPI_Recv")
    assert (receive["calls"], receive["inclusive_s"]) == (2, approx(wrapped_ns("MPI_Recv") / 1e9))


def test_a_sampled_record_keeps_its_functions_and_lines():
    record = STORED / "record-1-sampled.json"
    times = values(record, "--metric", "time", "--inclusive")
    assert times["run/main/assemble"] == approx((0.052068 + 0.180483) / 2)
    lines = ask("lines", record, "--function", "assemble")
    assert [line["line"] for line in lines] == [8, 9]
    assert lines[1]["share"] / lines[0]["share"] == approx(0.12388 / 0.010516)


def test_a_counted_record_keeps_its_counts():
    """A call, and a function that runs a loop of five instructions 1,000 times."""
    counts = values(STORED / "record-1-counted.json", "--metric", "instructions", "--inclusive")
    assert (counts["run"], counts["run/0x0000000000401000"]) == (5003, 5002)
