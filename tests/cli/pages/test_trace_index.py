"""The index behind a served timeline, asked as the page's script asks it. Ticks are nanoseconds."""

import json
import os
import random
import resource
import signal
import struct
import zlib
from collections import Counter
from itertools import accumulate
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from pytest import approx
from sites import Server
from support import ENVIRONMENT, start
from tracing import archive
from writers.model import save
from writers.otf2 import receive, send

pytestmark = pytest.mark.skipif(start("serve", "--help").returncode != 0, reason="no `serve`")


@pytest.fixture
def serve():
    servers = []
    yield lambda trace: servers.append(Server([trace])) or servers[-1]
    assert [failure for server in servers if (failure := server.stop())] == []


def scene(server, **question):
    def with_arrays(members):
        offset, count, width = members.get("@", (0, 0, 0))
        data = arrays[offset : offset + count * width]
        return (
            members
            if not width
            else unpack(data)
            if width == 1
            else struct.unpack(f"{count}d", data)
        )

    body = json.dumps({"columns": 50} | question).encode()
    with build_opener(ProxyHandler({})).open(server.url + "ask/scene", body) as reply:
        text, _, arrays = zlib.decompress(reply.read()).partition(b"\0")
    return json.loads(text, object_hook=with_arrays)


def unpack(data):
    numbers, number, shift = [], 0, 0
    for byte in data:
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            numbers.append(number)
            number = shift = 0
    return numbers


def signed(number):
    return -(number + 1) // 2 if number % 2 else number // 2


def write_slices(tracks):
    """A thread for each list of (name, start, end)."""
    events = [
        {"ph": "X", "pid": 1, "tid": tid, "name": name, "ts": a / 1000, "dur": (b - a) / 1000}
        for tid, track in enumerate(tracks, 1)
        for name, a, b in track
    ]
    return save(Path("trace.json"), json.dumps({"traceEvents": events}))


def bursts(rng, count):
    """Calls of very different lengths, in bursts, and of a few large and many small regions."""
    lengths = [rng.randrange(1, 10 ** rng.choice([6] + [2] * 99)) for _ in range(2 * count)]
    times = [0, *accumulate(lengths)]
    names = (f"f{min(rng.randrange(60), rng.randrange(60))}" for _ in range(count))
    return list(zip(names, times[::2], times[1::2], strict=False))


def overlap(calls, start, end):
    return [(name, min(b, end) - max(a, start)) for name, a, b in calls if a < end and b > start]


def cell_ticks(row, length):
    """The time in any region, in each cell of a row."""
    found, cell, numbers = Counter(), 0, iter(row["cells"])
    for gap in numbers:
        cells, count = next(numbers), next(numbers)
        share = sum(1 - (next(numbers), next(numbers))[1] / 16383 for _ in range(count))
        for at in range(cell + gap, cell := cell + gap + cells):
            found[at] = share * row["count"] * min(row["grain"], length - at * row["grain"])
    return found


def test_any_window_has_the_sums_the_cells_and_the_calls_of_the_trace(serve):
    rng = random.Random(1)
    tracks = [bursts(rng, 3000 if number < 3 else 40) for number in range(260)]  # bands of 3
    totals = Counter()
    for name, a, b in (one for track in tracks for one in track):
        totals[name] += b - a
    names = [name for name, _ in totals.most_common()]  # the page's order
    assert len(set(totals.values())) == len(totals)
    server, last = serve(write_slices(tracks)), max(track[-1][2] for track in tracks)

    for _ in range(40):
        start = rng.choice(tracks[rng.randrange(3)])[1]
        end = min(start + int(10 ** rng.uniform(0, 8)), last)
        chosen = rng.choice([[0, 260], [1, 200], [0, 2], [1, 2, 7, 9]])
        answer = scene(server, **{"from": start, "to": end, "tracks": chosen})
        expected = Counter()
        for row in answer["rows"]:
            calls = [one for track in tracks[row["first"] :][: row["count"]] for one in track]
            for name, ticks in overlap(calls, start, end):
                expected[name] += ticks
            if row["first"] < 3:
                check_row(row, calls, names, start, end)
        assert sum(row["count"] for row in answer["rows"]) == sum(chosen[1::2]) - sum(chosen[::2])
        found = {name: 1e9 * s for name, s in zip(names, answer["seconds"], strict=False) if s}
        assert found == approx(expected, rel=1e-12)


def check_row(row, calls, names, start, end):
    """Time may stray into the next cell, but no further."""
    grain, drawn = row["grain"], cell_ticks(row, end - start)
    near = [one for one in calls if one[1] <= end and one[2] >= start]
    for cell in range(0, (end - start) // grain, 7):
        so_far = sum(ticks for at, ticks in drawn.items() if at < cell)
        least, most = (
            sum(ticks for _, ticks in overlap(near, start, start + max(at, 0) * grain))
            for at in (cell - 1, cell + 1)
        )
        slack = 1e-3 * row["count"] * cell * grain
        assert least - slack <= so_far <= most + slack
    if "calls" in row:
        numbers = row["calls"]["packed"]
        ends = list(accumulate(map(signed, numbers[::5]), initial=start))[1:]
        found = zip(numbers[2::5], ends, numbers[1::5], strict=True)
        assert {(names[region], b - length, b) for region, b, length in found} == {
            one for one in near if one[2] - one[1] >= row["calls"]["shortest"]
        }


def test_a_message_is_paired_with_an_end_far_outside_the_window(serve):
    """The nth message arrives n milliseconds late. A channel that lacks a receive is not paired."""
    sends = [e for n in range(200) for e in send(10 * n, 10 * n + 1, 1)]
    receives = [e for n in range(200) for e in receive(1010 * n + 2, 1010 * n + 3, 0)]
    lossy = [*send(3000, 3001, 1, tag=1), *send(3002, 3003, 1, tag=1)]
    server = serve(archive(sends + lossy, receives + receive(300_000, 300_001, 0, tag=1)))
    end = scene(server, **{"from": 1_500_000, "to": 1_500_500, "tracks": [0, 1]})["messages"]
    assert (len(end), end[6] - 1, 1_500_000 + signed(end[14])) == (17, 1, 1000 * (1010 * 150 + 3))
    end = scene(server, **{"from": 3_000_000, "to": 3_000_500, "tracks": [0, 1]})["messages"]
    assert (len(end), end[6]) == (14, 0)


def test_a_question_that_fits_no_part_of_the_trace_is_refused(serve):
    server = serve(write_slices([[("a", 0, 100)]] * 2))
    good = {"from": 0, "to": 100, "tracks": [0, 2]}
    assert scene(server, **good)["seconds"][0] == approx(200e-9)
    windows = [{"from": -1}, {"to": 1e300}, {"from": 100}, {"to": "x"}, {"columns": 0}]
    lists = [[], [0], [0, 3], [1, 1], [0, 1.5], [0, [1]], [1, 2, 0, 1], "0"]
    for change in windows + [{"tracks": tracks} for tracks in lists]:
        with pytest.raises(HTTPError) as refusal:
            scene(server, **good | change)
        with refusal.value as reply:
            assert (reply.code, reply.read()[:21]) == (400, b"the question names no")


@pytest.mark.release_only
def test_a_large_index_is_a_private_file_without_a_name_and_needs_room(monkeypatch):
    trace = write_slices([[(f"f{n % 300}", 900 * n, 900 * n + 500) for n in range(200_000)]])
    (folder := Path("scratch").resolve()).mkdir()
    monkeypatch.setitem(ENVIRONMENT, "TMPDIR", str(folder))
    with Server([trace]).process as process:
        files = Path(f"/proc/{process.pid}/fd").iterdir()
        found = [file.stat() for file in files if os.readlink(file).startswith(str(folder))]
        process.kill()
    assert [(file.st_nlink, file.st_mode & 0o777) for file in found] == [(0, 0o600)]

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    done = start("report", trace, preexec_fn=fill_disk)
    assert done.returncode == 2 and f"index in {folder}: File too large; set TMPDIR" in done.stderr
    assert not Path("report.html").exists() and not list(folder.iterdir())
