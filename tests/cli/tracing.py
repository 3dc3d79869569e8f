"""What the tests of traces share."""

import os
import random
import shutil
import subprocess
from collections import Counter
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest
from support import PROGRAM, ask, fails
from writers import otf2
from writers.otf2 import collective, receive, send
from writers.traces import call

NUMBERS = count()
MPIRUN = ["mpirun", "--oversubscribe"] if shutil.which("ompi_info") else ["mpirun"]
MPI_ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "ASAN_OPTIONS": "detect_leaks=0:handle_sigill=1:exitcode=70",
}


@cache
def is_built_in(name):
    with NamedTemporaryFile("w", suffix="." + name) as file:
        print("SQLite format 3 StringIds", file=file, flush=True)
        return "built without" not in fails("trace", file.name)


def require(name):
    """The libraries for otf2 and nsight are optional."""
    if not is_built_in(name):
        pytest.skip(f"built without a reader for {name}")


def archive(*tracks, **options):
    """An OTF2 trace in a new folder."""
    require("otf2")
    if not otf2.LIBRARY:
        pytest.skip("libotf2 is not in the loader's path")
    return otf2.write(Path(f"archive{next(NUMBERS)}"), list(tracks), **options)


def micro(seconds):
    return round(1e6 * seconds, 3)


def flat(*args):
    """{name: (calls, inclusive, exclusive)}, in microseconds."""
    return {
        row["name"]: (row["calls"], micro(row["inclusive_s"]), micro(row["exclusive_s"]))
        for row in ask("trace", "flat", *args)
    }


def waits(*args):
    """{(state, call, rank, cause): microseconds}"""
    return {
        (row["state"], row["path"][-1], row["rank"], row["caused_by"]): micro(row["wait_s"])
        for row in ask("trace", "waits", *args)
    }


def causes(*args):
    """{(region, rank): (excess, cost, indirect cost)}, in microseconds."""
    return {
        (row["path"][-1], row["rank"]): tuple(
            micro(row[key]) for key in ("excess_s", "cost_s", "indirect_s")
        )
        for row in ask("trace", "causes", *args)
    }


def on_processes(count, *args):
    program = PROGRAM.with_name("treering-mpi")
    if not (program.exists() and shutil.which("mpirun")):
        pytest.skip("built without MPI")
    command = [*MPIRUN, "-np", str(count), program, *map(str, args)]
    return subprocess.run(command, env=MPI_ENVIRONMENT, capture_output=True, text=True, timeout=120)


def simulate(seed, ranks=4, steps=30, kinds=("pairs", "Allreduce", "Barrier", "Bcast")):
    """A program that computes and then communicates, on a network that takes 10 microseconds.
    Returns its tracks, its waits, each rank's useful time, and its time on an ideal network."""
    rng = random.Random(seed)
    tracks = [[] for _ in range(ranks)]
    now, ideal, useful = [0] * ranks, [0] * ranks, [0] * ranks
    waited = Counter()

    def block(state, name, rank, cause, entered, ideally):
        """Returns when the call of `rank` ends."""
        if entered[cause] > entered[rank]:
            waited[state, "MPI_" + name, rank, cause] += entered[cause] - entered[rank]
        now[rank] = max(entered[rank], entered[cause]) + 10
        ideal[rank] = max(ideal[rank], ideally)
        return now[rank]

    for _ in range(steps):
        for rank in range(ranks):
            work = 10 * rng.randrange(100, 2000)
            work += (rank - now[rank]) % 10  # so that no two ranks arrive together
            tracks[rank] += call("work", now[rank], now[rank] + work)
            for times in (now, ideal, useful):
                times[rank] += work
        kind, order = rng.choice(kinds), rng.sample(range(ranks), ranks)
        entered, ideally = list(now), list(ideal)
        for place, rank in enumerate(order):
            start = entered[rank]
            if kind == "pairs" and place % 2:
                peer = order[place - 1]
                end = block("late_sender", "Recv", rank, peer, entered, ideally[peer])
                tracks[rank] += receive(start, end, peer)
            elif kind == "pairs":
                tracks[rank] += send(start, start, order[place + 1], size=100 * (rank + 1))
            elif kind == "Bcast":
                end = block("late_broadcast", kind, rank, order[0], entered, ideally[order[0]])
                tracks[rank] += collective(kind, start, end, order[0])
            else:
                state = "wait_at_barrier" if kind == "Barrier" else "wait_at_nxn"
                end = block(state, kind, rank, entered.index(max(entered)), entered, max(ideally))
                tracks[rank] += collective(kind, start, end)
    return tracks, dict(waited), useful, max(ideal)


def retimed(track, change):
    return [(kind, change(time), *rest) for kind, time, *rest in track]
