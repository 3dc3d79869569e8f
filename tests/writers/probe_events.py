"""The probe's own files of a trace, written from the format in docs/tracing.md."""

import struct

EVENTS = "thread thread_end enter leave sample flush"
EVENTS += " fork member join wait wait_end release task task_end"
DETAILS = (
    "bytes send receive collective found start done free rename ranks comm window epoch transfer"
)
KINDS = {name: kind for kind, name in [*enumerate(EVENTS.split()), *enumerate(DETAILS.split(), 16)]}

# main calls solve, smooth and MPI_Barrier. The sampler's frames are 2 to 4, and the call is 5.
NAMES = """treering-probe 2
mpi-rank {rank}
mpi-size {size}
process 1{rank} 1 0 0 0 node{rank}
call 1 0 0 1 0 0 MPI_Barrier
module sample
image 1 - app
thread 1 0 0 0 0 0
frame 2 1 0 0 0 1 17 16 9
frame 3 2 0 0 0 1 33 32 9
frame 4 2 0 0 0 1 49 48 9
call 5 2 0 0 0 0 0 0 0 0 MPI_Barrier
team 6 2 0 0 0
region 7 2 0 0 0 0 0 0 0 0 step
ended 7 2
"""


def number(value):
    low, rest = value & 127, value >> 7
    return bytes([low | 128]) + number(rest) if rest else bytes([low])


def block(thread, records):
    """An event is (kind, nanoseconds, *fields), and a detail (kind, *fields)."""
    content, last = b"", 0
    for kind, *fields in records:
        if KINDS[kind] < 16:
            fields[0], last = fields[0] - last, fields[0]
        content += bytes([KINDS[kind] << 3 | len(fields)]) + b"".join(map(number, fields))
    return struct.pack("<II", thread, len(content)) + content


def events(*threads, start=0, end=0, clock=1, date=0, offsets=None):
    """`offsets` are two measurements of clock 1, as (local time, its lead, error)."""
    measured = [1, *offsets[0], *offsets[1]] if offsets else [0] * 7
    header = struct.pack("<14q", 1, clock, 0, start, date + start, end, date + end, *measured)
    return b"treering-events1" + header + b"".join(map(block, range(len(threads)), threads))


def seed():
    """The four files of two ranks, with every kind of record."""
    details = [("comm", 9, 0), ("ranks", 0, 1, 2), ("comm", 8, 3, 9, 2), ("comm", 7, 2, 8)]
    details += [("send", 9, 1, 3, 8, 2, 4), ("start", 4), ("receive", 8, 0, 0, 0, 1, 5)]
    details += [("rename", 5, 6), ("done", 6, 1, 3, 8), ("free", 4), ("found", 9, 1, 3)]
    details += [("collective", 7, 11, 0, 8, 0, 0, 8), ("window", 3, 9, 1), ("ranks", 1, 0, 1)]
    details += [("epoch", 3, 2, 0), ("transfer", 3, 0, 1, 8), ("epoch", 3, 6, 1), ("bytes", 8)]
    team = [("member", 61, 1), ("wait", 62, 3, 3), ("wait_end", 63, 7), ("release", 64, 7)]
    team += [("wait", 65, 1), ("task", 66), ("sample", 67, 4), ("task_end", 68)]
    first = [("thread", 1, 1), ("enter", 2, 7), ("sample", 5, 3), ("enter", 10, 5), *details]
    first += [("leave", 20, 5), ("flush", 30, 5), ("fork", 60, 1, 6), *team, ("join", 70, 1)]
    for rank in 0, 1:
        offsets = [(0, 5, 1), (90, 7, 1)] if rank else None
        yield events(first, [*team, ("thread_end", 80)], end=90, clock=1 + rank, offsets=offsets)
        yield NAMES.format(rank=rank, size=2).encode()
