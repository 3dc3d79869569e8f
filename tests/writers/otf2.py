"""OTF2 archives, written by libotf2. An event is the name of a function of its event writer, the
time in microseconds, and that function's arguments, with a name in place of a region."""

import ctypes
import ctypes.util
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from writers.traces import Track, call

LIBRARY = ctypes.util.find_library("otf2") or ctypes.util.find_library("open-trace-format2")
UNDEFINED = 2**32 - 1
ORIGIN = 7 * 10**15
FUNCTION, BARRIER = 1, 15
OPERATIONS = {"Barrier": 0, "Bcast": 1, "Alltoallv": 9, "Allreduce": 11, "Reduce": 12, "Scan": 14}

Flush = ctypes.CFUNCTYPE(ctypes.c_uint8)
ALWAYS_FLUSH = (Flush * 2)(Flush(lambda: 1))


def send(start: int, end: int, to: int, tag: int = 0, size: int = 8, comm: int = 0) -> Track:
    return call("MPI_Send", start, end, ("MpiSend", start, to, comm, tag, size))


def receive(start: int, end: int, sender: int, tag: int = 0, comm: int = 0) -> Track:
    return call("MPI_Recv", start, end, ("MpiRecv", end, sender, comm, tag, 8))


def collective(
    name: str, start: int, end: int, root: int = UNDEFINED, comm: int = 0, size: int = 8
) -> Track:
    record = ("MpiCollectiveEnd", end, OPERATIONS[name], comm, root, size, size)
    return call("MPI_" + name, start, end, ("MpiCollectiveBegin", start), record)


class Library:
    """Every argument of these functions is a pointer or an integer, and so fits a 64-bit word."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL(LIBRARY)

    def __call__(self, name: str, *args: Any) -> int:
        function = getattr(self.library, "OTF2_" + name)
        gives_handle = name == "Archive_Open" or "_Get" in name
        function.restype = ctypes.c_void_p if gives_handle else ctypes.c_int
        result: int = function(*(ctypes.c_uint64(a) if isinstance(a, int) else a for a in args))
        assert bool(result) == gives_handle, (name, args, result)
        return result


def words(values: Sequence[int]) -> Any:
    return (ctypes.c_uint64 * len(values))(*values)


def location(track: int) -> int:
    """Sparse, and in the opposite order to the ranks."""
    return 2**33 - 7 * track


def write(
    folder: Path,
    tracks: list[Track],
    groups: Sequence[Sequence[int]] = (),
    threads_of: Sequence[int] = (),
    creator: str = "",
) -> Path:
    """Communicator 0 is the world, and `groups` are the next. Communicator n has window n, and
    group n + 1. The last tracks are further threads of the ranks in `threads_of`. Metric 0 counts
    `cycles`. Each name is also a calling context, below that of the name before."""
    otf2, ranks = Library(), len(tracks) - len(threads_of)
    names = list(dict.fromkeys(e[2] for t in tracks for e in t if e[0] in ("Enter", "Leave")))
    archive = otf2("Archive_Open", bytes(folder), b"traces", 0, 256 << 10, 256 << 10, 1, 1)
    otf2("Archive_SetFlushCallbacks", archive, ALWAYS_FLUSH, None)
    otf2("Archive_SetSerialCollectiveCallbacks", archive)
    otf2("Archive_SetCreator", archive, creator.encode())
    otf2("Archive_OpenEvtFiles", archive)
    for number, track in enumerate(tracks):
        out = otf2("Archive_GetEvtWriter", archive, location(number))
        for kind, time, *rest in track:
            args: list[Any] = [names.index(a) if isinstance(a, str) else a for a in rest]
            args = [0, 1, b"\4", words(args)] if kind == "Metric" else args
            args = [ORIGIN + round(1000 * args[0])] if kind == "BufferFlush" else args
            otf2("EvtWriter_" + kind, out, None, ORIGIN + round(1000 * time), *args)
        otf2("Archive_CloseEvtWriter", archive, out)
    otf2("Archive_CloseEvtFiles", archive)
    if creator.startswith(("Score-P", "treering")):
        otf2("Archive_OpenDefFiles", archive)
        for number in range(len(tracks)):
            out = otf2("Archive_GetDefWriter", archive, location(number))
            otf2("Archive_CloseDefWriter", archive, out)
        otf2("Archive_CloseDefFiles", archive)

    out = otf2("Archive_GetGlobalDefWriter", archive)

    def define(kind: str, *args: Any) -> None:
        otf2("GlobalDefWriter_Write" + kind, out, *args)

    blank = len(names)
    define("ClockProperties", 10**9, ORIGIN, 0, 0)
    for number, name in enumerate([*names, "", "cycles"]):
        define("String", number, name.encode())
    for number, name in enumerate(names):
        role = BARRIER if name.endswith(" barrier") else FUNCTION
        define("Region", number, number, number, blank, role, 1, 0, blank, 0, 0)
        define("CallingContext", number, number, UNDEFINED, number - 1 if number else UNDEFINED)
    define("MetricMember", 0, blank + 1, blank, 1, 0, 4, 1, 0, blank)
    define("MetricClass", 0, 1, words([0]), 0, 2)
    define("SystemTreeNode", 0, blank, blank, UNDEFINED)
    for number, rank in enumerate([*range(ranks), *threads_of]):
        if number < ranks:
            define("LocationGroup", rank, blank, 1, 0, UNDEFINED)
        define("Location", location(number), blank, 1, len(tracks[number]), rank)
    define("Group", 0, blank, 4, 4, 0, ranks, words([location(r) for r in range(ranks)]))
    for number, members in enumerate([range(ranks), *groups]):
        define("Group", number + 1, blank, 5, 4, 0, len(members), words(members))
        define("Comm", number, blank, number + 1, UNDEFINED, 0)
        define("RmaWin", number, blank, number, 0)
    otf2("Archive_Close", archive)
    return folder / "traces.otf2"
