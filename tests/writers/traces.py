"""Traces. A track is a list of events (kind, time, ...), and times are whole microseconds."""

import json
import random
import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy

from writers import hpctoolkit
from writers.model import CallPath, Profile, save

Event = tuple[Any, ...]
Track = list[Event]


def call(name: str, start: int, end: int, *inner: Event | Track) -> Track:
    inside = [e for part in inner for e in (part if isinstance(part, list) else [part])]
    return [("Enter", start, name), *inside, ("Leave", end, name)]


def random_track(rng: random.Random, start: int, end: int, depth: int = 0) -> Track:
    """Calls of four names, so that some recur, with gaps between them."""
    count = rng.randrange(1, 4) if depth < 3 and end - start > 20 else 0
    edges = sorted(rng.sample(range(start + 1, end), 2 * count))
    inner = [random_track(rng, edges[i], edges[i + 1], depth + 1) for i in range(0, 2 * count, 2)]
    return call(rng.choice("abcd") if depth else "main", start, end, *inner)


def slices(track: Track) -> Iterator[tuple[CallPath, int, int]]:
    """Each call's path, start and end, as the calls end."""
    stack: list[Event] = []
    for event in track:
        if event[0] == "Enter":
            stack.append(event)
        elif event[0] == "Leave":
            yield tuple(e[2] for e in stack), stack.pop()[1], event[1]


def stacks(track: Track) -> Iterator[tuple[int, CallPath]]:
    """The open calls after each event."""
    path: CallPath = ()
    for kind, time, name in track:
        path = (*path, name) if kind == "Enter" else path[:-1]
        yield time, path


def chrome(folder: Path, tracks: list[Track]) -> Path:
    """As PyTorch writes it: a file for each rank, with times since 1970."""
    for rank, track in enumerate(tracks):
        events = [
            {"ph": "X", "name": p[-1], "pid": 70, "tid": 70, "ts": 17 * 10**14 + a, "dur": b - a}
            for p, a, b in slices(track)
        ]
        content = {"distributedInfo": {"rank": rank}, "traceEvents": events}
        save(folder / f"worker-{len(tracks) - rank}.json", json.dumps(content, indent=1))
    return folder


def chrome_pairs(folder: Path, tracks: list[Track]) -> Path:
    """B and E events, in an array that is left open."""
    for rank, track in enumerate(tracks):
        events = [
            {"ph": "B", "ts": time, "name": name} if kind == "Enter" else {"ph": "E", "ts": time}
            for kind, time, name in track
        ]
        save(folder / f"{rank}.json", "[" + "".join(json.dumps(e) + ",\n" for e in events))
    return folder


def database(file: Path, **tables: tuple[str, list[Event]]) -> Path:
    """Each table is its columns and its rows."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA page_size = 512")
        for name, (columns, rows) in tables.items():
            db.execute(f"CREATE TABLE {name} ({columns})")
            for row in rows:
                db.execute(f"INSERT INTO {name} VALUES ({','.join('?' * len(row))})", row)
        db.commit()
    return file


def thread_id(process: int, thread: int) -> int:
    return 1 << 48 | process << 24 | thread


def nsight(folder: Path, tracks: list[Track]) -> Path:
    """Each rank's capture starts a microsecond later than the one before."""
    for rank, track in enumerate(tracks):
        own = thread_id(900 - rank, 900 - rank)
        ranges = [
            (1000 * (a - rank), 1000 * (b - rank), 59, p[-1], own) for p, a, b in slices(track)
        ]
        database(
            folder / f"report{9 - rank}.sqlite",
            StringIds=("id INTEGER PRIMARY KEY, value", []),
            NVTX_EVENTS=("start, end, eventType, text, globalTid", ranges),
            MPI_RANKS=("globalTid, rank", [(own, rank)]),
            TARGET_INFO_SESSION_START_TIME=("utcEpochNs", [(17 * 10**17 + 1000 * rank,)]),
        )
    return folder


def hpctoolkit_trace(folder: Path, tracks: list[Track]) -> Path:
    """A sample at every event, on the source line within the innermost frame."""
    root = ("main thread",)
    paths = sorted({root} | {root + path for track in tracks for _, path in stacks(track)})
    profile = Profile({path: numpy.ones(len(tracks)) for path in paths})
    hpctoolkit.write_v4(folder, profile)
    ids = {path[1:]: 3 * n + 3 for n, path in enumerate(profile.walk())} | {(): 0}
    db = hpctoolkit.Database("trce", 1)
    headers = db.add(bytes(24 * len(tracks)))
    section = db.pack("QIB3x2Q", headers, len(tracks), 24, 0, 0)
    for rank, track in enumerate(tracks):
        samples = b"".join(
            struct.pack("<QI", 17 * 10**17 + 1000 * time, ids[path]) for time, path in stacks(track)
        )
        start = db.add(samples)
        line = (len(tracks) - rank, start, start + len(samples))  # profile.db has them reversed
        struct.pack_into("<I4x2Q", db.bytes, headers + 24 * rank, *line)
    return save(folder / "trace.db", db.finish(section)[:-8] + b"trace.db")


def projections(folder: Path, logs: list[str], version: float = 11.0) -> Path:
    """`logs` has each processor's records, parted by semicolons. Entry 0 is A::go(int n), 1 is
    A::stop(), and 2 is B::go(int n)."""
    quote, dimensions = ('"', " -1") if version >= 9 else ("", "")
    chares = [f"CHARE {i} {quote}{name}{quote}{dimensions}" for i, name in enumerate("AB")]
    entries = [
        f"ENTRY CHARE {i} {quote}{name}{quote} {i // 2} 0"
        for i, name in enumerate(["go(int n)", "stop()", "go(int n)"])
    ]
    head = [f"VERSION {version}", 'MACHINE "toy"', f"PROCESSORS {len(logs)}"]
    for pe, log in enumerate(logs):
        records = ["PROJECTIONS-RECORD", *map(str.strip, log.split(";"))]
        save(folder / f"app.{pe}.log", "\n".join(records) + "\n")
    return save(folder / "app.sts", "\n".join([*head, *chares, *entries, "END\n"]))


# Processor 0 works for 60, in which it packs for 2 and, at 50, sends for 4. Processor 1 is idle
# until 55, runs the message, and broadcasts.
TWO_PROCESSORS = [
    "6 0; 2 4 0 0 -1 -1 0 0 0 0 0 0 0; 16 40 0; 17 42 0; 1 4 2 50 7 0 100 4; 3 4 0 60 -1 0 0 0; "
    "14 60 0; 15 90 0; 2 4 1 90 3 1 16 0 0 0 0 0 0; 3 4 1 95 3 1 0 0; 7 100",
    "6 0; 14 5 1; 15 55 1; 2 4 2 55 7 0 100 0 0 0 0 0 0; 13 1 70 0 1; 20 4 1 80 3 1 16 0 2; "
    "3 4 2 85 7 0 0 0; 2 4 1 85 3 1 16 0 0 0 0 0 0; 3 4 1 90 3 1 0 0; 7 100",
]

WRITERS: dict[str, Callable[[Path, list[Track]], Path]] = {
    "chrome": chrome,
    "chrome-pairs": chrome_pairs,
    "nsight": nsight,
    "hpctoolkit-trace": hpctoolkit_trace,
}
