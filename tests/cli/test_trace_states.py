"""The wait states of probes, loose and non-blocking collectives, windows and threads; flushes; and
traces that end early. Times are microseconds."""

import random

import pytest
from support import ask, run
from tracing import archive, causes, flat, micro, on_processes, retimed, waits
from writers.otf2 import OPERATIONS, UNDEFINED, collective, receive, send
from writers.traces import call

OPENMP, EXCLUSIVE, SHARED = 3, 0, 1


def started(name, time, request):
    return call(
        "MPI_I" + name.lower(), time, time + 1, ("NonBlockingCollectiveRequest", time, request)
    )


def completed(name, start, end, request, root=UNDEFINED):
    record = ("NonBlockingCollectiveComplete", end, OPERATIONS[name], 0, root, 8, 8, request)
    return call("MPI_Wait", start, end, record)


def on_window(name, start, end):
    operation = {"create": 17, "fence": 0, "free": 18}[name]
    return call("MPI_Win_" + name, start, end, ("RmaCollectiveEnd", end, operation, 1, 0, 0, 0, 0))


def epoch(name, start, end, peer):
    """Group n + 2 has only rank n."""
    return call("MPI_Win_" + name, start, end, ("RmaGroupSync", end, 1, 0, peer + 2))


def lock(start, end, target=0, kind=EXCLUSIVE):
    return call("MPI_Win_lock", start, end, ("RmaRequestLock", start, 0, target, 0, kind))


def unlock(start, end, target=0):
    return call("MPI_Win_unlock", start, end, ("RmaReleaseLock", end, 0, target, 0))


CASES = {
    "a probe waits for the message that is received after it": (
        [call("MPI_Probe", 10, 42) + receive(45, 46, 2), call("work", 0, 5), send(40, 41, 0)],
        {("late_sender", "MPI_Probe", 0, 2): 30},
    ),
    "two probes before their receives": (
        [
            call("MPI_Probe", 10, 21)
            + call("MPI_Probe", 30, 61)
            + receive(70, 71, 2)
            + receive(72, 73, 1),
            send(20, 21, 0),
            send(60, 61, 0),
        ],
        {("late_sender", "MPI_Probe", 0, 1): 10, ("late_sender", "MPI_Probe", 0, 2): 30},
    ),
    "a spin on tests waits, but tests between work do not": (
        [
            call("MPI_Irecv", 0, 1, ("MpiIrecvRequest", 0, 1))
            + call("MPI_Test", 1, 5)
            + call("work", 5, 10)
            + sum((call("MPI_Test", t, t + 9.5) for t in range(10, 50, 10)), [])
            + call("MPI_Test", 50, 52, ("MpiIrecv", 52, 1, 0, 0, 8, 1)),
            send(45, 46, 0),
            call("work", 0, 5),
        ],
        {("late_sender", "MPI_Test", 0, 1): 35},
    ),
    "a spin on probes": (
        [
            sum((call("MPI_Iprobe", t, t + 9.5) for t in range(10, 50, 10)), [])
            + receive(50, 51, 1),
            send(45, 46, 0),
            call("work", 0, 5),
        ],
        {("late_sender", "MPI_Iprobe", 0, 1): 35},
    ),
    "a matched probe": (
        [
            call("MPI_Mprobe", 10, 42, ("MpiIrecvRequest", 42, 1))
            + call("MPI_Mrecv", 45, 46, ("MpiIrecv", 46, 1, 0, 0, 8, 1)),
            send(40, 41, 0),
            call("work", 0, 5),
        ],
        {("late_sender", "MPI_Mprobe", 0, 1): 30},
    ),
    "in alltoallv, nobody waits for a rank that enters after it has left": (
        [collective("Alltoallv", *times) for times in [(10, 45), (40, 95), (90, 95)]],
        {("wait_at_nxn", "MPI_Alltoallv", 0, 1): 30, ("wait_at_nxn", "MPI_Alltoallv", 1, 2): 50},
    ),
    "a non-blocking collective waits for the last start": (
        [
            started("Allreduce", start, 7) + completed("Allreduce", end, 95, 7)
            for start, end in [(0, 20), (10, 80), (70, 90)]
        ],
        {("wait_at_nxn", "MPI_Wait", 0, 2): 50},
    ),
    "non-blocking collectives match in the order of their starts": (
        [
            started("Bcast", 0, 1)
            + started("Bcast", 2, 2)
            + completed("Bcast", 10, 61, 2, 1)
            + completed("Bcast", 62, 63, 1, 1),
            *[
                started("Bcast", 20, 1)
                + started("Bcast", 60, 2)
                + completed("Bcast", 70, 71, 1, 1)
                + completed("Bcast", 72, 73, 2, 1)
            ]
            * 2,
        ],
        {("late_broadcast", "MPI_Wait", 0, 1): 50},
    ),
    "making, fencing and freeing a window": (
        [
            on_window("create", a, 20) + on_window("fence", b, 60) + on_window("free", c, 99)
            for a, b, c in [(15, 30, 90), (5, 55, 90), (15, 30, 95)]
        ],
        {
            ("wait_at_create", "MPI_Win_create", 1, 0): 10,
            ("wait_at_fence", "MPI_Win_fence", 0, 1): 25,
            ("wait_at_fence", "MPI_Win_fence", 2, 1): 25,
            ("wait_at_free", "MPI_Win_free", 0, 2): 5,
            ("wait_at_free", "MPI_Win_free", 1, 2): 5,
        },
    ),
    "a late post blocks the start, and a late completion the wait": (
        [
            epoch("start", 10, 41, 1) + epoch("complete", 80, 81, 1),
            epoch("post", 40, 41, 0) + epoch("wait", 45, 81, 0),
            call("work", 0, 5),
        ],
        {("late_post", "MPI_Win_start", 0, 1): 30, ("early_wait", "MPI_Win_wait", 1, 0): 35},
    ),
    "a late post may block a transfer instead": (
        [
            epoch("start", 10, 11, 1) + call("MPI_Put", 15, 42) + epoch("complete", 43, 44, 1),
            epoch("post", 40, 41, 0) + epoch("wait", 45, 46, 0),
            call("work", 0, 5),
        ],
        {("late_post", "MPI_Put", 0, 1): 25},
    ),
    "a window's lock is granted at once or at the unlocking": (
        [lock(0, 1) + unlock(40, 41), lock(10, 42) + unlock(70, 71), lock(50, 51) + unlock(52, 73)],
        {
            ("lock_contention", "MPI_Win_lock", 1, 0): 30,
            ("lock_contention", "MPI_Win_unlock", 2, 1): 18,
        },
    ),
    "a holder that is slow to return from its unlocking": (
        [lock(0, 1) + unlock(40, 90), lock(10, 42) + unlock(70, 71), call("work", 0, 5)],
        {("lock_contention", "MPI_Win_lock", 1, 0): 30},
    ),
    "shared locks and other targets do not conflict": (
        [
            lock(0, 1, kind=SHARED) + unlock(40, 41),
            lock(10, 42, kind=SHARED) + unlock(70, 71),
            lock(10, 75, target=1) + unlock(80, 81, target=1),
        ],
        {},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_wait_states(case):
    tracks, expected = CASES[case]
    trace = archive(*tracks, groups=[[0], [1], [2]])
    assert waits(trace) == expected
    assert sum(cost for _, cost, _ in causes(trace).values()) == pytest.approx(
        sum(expected.values())
    )


def parallel(start, end, *inner, forks=False):
    """A region of the team that communicator 1 stands for."""
    return [
        *([("ThreadFork", start, OPENMP, 2)] if forks else []),
        ("ThreadTeamBegin", start, 1),
        *call("!$omp parallel", start, end, *inner),
        ("ThreadTeamEnd", end, 1),
    ]


def threads(*tracks):
    return archive(*tracks, threads_of=[0], groups=[[0, 0]])


def test_threads_wait_at_barriers_and_for_the_next_region():
    first = (
        call("setup", 0, 100)
        + parallel(
            100, 200, call("loop", 100, 130), call("!$omp implicit barrier", 130, 200), forks=True
        )
        + call("serial", 200, 240)
        + parallel(
            240, 250, call("tail", 240, 250), call("!$omp implicit barrier", 250, 250), forks=True
        )
    )
    second = parallel(100, 200, call("loop", 100, 200), call("!$omp implicit barrier", 200, 200))
    second += parallel(240, 250, call("tail", 240, 250), call("!$omp implicit barrier", 250, 250))
    trace = threads(first, second)
    assert waits(trace) == {
        ("wait_at_thread_barrier", "!$omp implicit barrier", 0, 0): 70,
        ("idle_thread", "(between parallel regions)", 0, 0): 40,
    }
    rows = ask("trace", "causes", trace)
    assert [(r["path"][-1], r["thread"], micro(r["cost_s"])) for r in rows] == [
        ("loop", 1, 70),
        ("serial", 0, 40),
    ]
    assert ask("trace", trace)["loss"]["finding"].startswith(
        "loop takes 70 µs longer on thread 1, which costs the others"
    )
    path = {r["path"][-1]: micro(r["time_s"]) for r in ask("trace", "critical-path", trace)}
    assert path == {"setup": 100, "loop": 100, "serial": 40, "tail": 10}
    rows = ask("trace", "what-if", trace, "--region", "loop", "--region", "setup")
    assert [(micro(r["balanced_s"]), micro(r["faster_s"])) for r in rows] == [(35, 50), (0, 50)]


@pytest.mark.parametrize("has_switches", [True, False])
def test_a_thread_that_runs_tasks_at_a_barrier_waits_only_after_them(has_switches):
    switch = [("ThreadTaskSwitch", time, 1, 0, 0) for time in (10, 60)]
    task = (
        [switch[0], *call("job", 10, 60), switch[1]] if has_switches else call("!$omp task", 10, 60)
    )
    busy = call("!$omp barrier", 10, 100, task)
    late = call("loop", 0, 100) + call("!$omp barrier", 100, 100)
    trace = threads(parallel(0, 100, busy, forks=True), parallel(0, 100, late))
    assert waits(trace) == {("wait_at_thread_barrier", "!$omp barrier", 0, 0): 40}


def test_a_lock_waits_for_the_release_before_it():
    def critical(asked, granted, done, order):
        return [
            *call("omp_set_lock", asked, granted, ("ThreadAcquireLock", granted, OPENMP, 5, order)),
            *call("update", granted, done),
            *call("omp_unset_lock", done, done, ("ThreadReleaseLock", done, OPENMP, 5, order)),
        ]

    trace = threads(
        parallel(0, 90, critical(10, 50, 90, 1), forks=True), parallel(0, 50, critical(0, 0, 50, 0))
    )
    assert waits(trace) == {("wait_for_lock", "omp_set_lock", 0, 0): 40}
    assert [(row["path"][-1], row["thread"]) for row in ask("trace", "causes", trace)] == [
        ("update", 1)
    ]


def test_balancing_leaves_serial_work_and_critical_sections_alone():
    def thread(start, end, order, **options):
        granted = max(end, 300 + 50 * order)
        acquire, release = (
            (f"Thread{kind}Lock", time, OPENMP, 0, order)
            for kind, time in [("Acquire", granted), ("Release", granted + 50)]
        )
        return parallel(
            start,
            750,
            call("flux", start, end),
            call("!$omp critical", end, granted, acquire),
            call("flux", granted, granted + 50, release),
            call("!$omp barrier", granted + 50, 750),
            **options,
        )

    first = call("flux", 0, 200) + thread(200, 300, 0, forks=True) + call("write", 750, 760)
    (row,) = ask("trace", "what-if", threads(first, thread(200, 700, 1)), "--region", "flux")
    # Both loops end at 500, and the two critical sections at 600.
    assert micro(row["balanced_s"]) == 150


def test_a_flush_in_the_middle_of_a_wait_does_not_end_it():
    def flush(start):
        return call("TRACE BUFFER FLUSH", start, start + 5)

    acquire, release = (
        ("ThreadAcquireLock", 400, OPENMP, 0, 1),
        ("ThreadReleaseLock", 400, OPENMP, 0, 0),
    )
    trace = threads(
        parallel(
            0,
            400,
            call("!$omp barrier", 0, 200, flush(50)),
            call("omp_set_lock", 200, 400, flush(300), acquire),
            forks=True,
        ),
        parallel(
            0,
            400,
            call("loop", 0, 200),
            call("!$omp barrier", 200, 200),
            call("update", 200, 400, release),
        ),
    )
    assert list(waits(trace).values()) == [200, 200]
    assert waits(
        archive(
            call("MPI_Recv", 0, 200, flush(50), ("MpiRecv", 200, 1, 0, 0, 8)), send(190, 191, 0)
        )
    ) == {("late_sender", "MPI_Recv", 0, 1): 190}


def flushing(where):
    """Rank 0 computes for 100, and rank 1 for 130. Rank 0's tracer pauses for 500."""
    barrier = collective("Barrier", 600, 610)
    if where == "as a region":
        pause = call("TRACE BUFFER FLUSH", 40, 540, ("BufferFlush", 40, 540))
        first = call("solve", 0, 600, pause) + barrier
    elif where == "in the work":
        first = call("solve", 0, 600, ("BufferFlush", 40, 540)) + barrier
    else:
        first = (
            call("solve", 0, 100) + [("BufferFlush", 100, 600)] + collective("Barrier", 100, 610)
        )
    second = call("solve", 0, 130) + collective("Barrier", 130, 610)
    return archive(*(track + call("write", 610, 660) for track in (first, second)))


@pytest.mark.parametrize("where", ["in the work", "as a region", "on entering MPI"])
def test_a_flush_is_not_blamed_on_the_program(where):
    trace = flushing(where)
    assert waits(trace) == {("wait_at_barrier", "MPI_Barrier", 0, 1): 30}
    assert causes(trace) == {("solve", 1): (30, 30, 0)}
    assert flat(trace)["solve"] == (2, 230, 230)
    assert flat(trace)["TRACE BUFFER FLUSH"] == (1, 500, 500)
    path = {r["path"][-1]: micro(r["time_s"]) for r in ask("trace", "critical-path", trace)}
    assert path == {"solve": 130, "MPI_Barrier": 10, "write": 50}
    assert ask("trace", "efficiency", trace)["communication"] == pytest.approx(180 / 190)
    notes = run("trace", "waits", trace).stderr
    assert "paused 1 time to flush its buffer, for 0.0005 s" in notes
    assert "the run is 0.00047 s shorter" in notes


def test_a_flush_that_spreads_through_a_chain_leaves_no_wait():
    trace = archive(
        call("solve", 0, 520, ("BufferFlush", 10, 510)) + send(520, 520, 1),
        call("solve", 0, 20) + receive(20, 520, 0) + send(520, 520, 2),
        call("solve", 0, 15) + receive(15, 520, 1),
    )
    assert waits(trace) == {("late_sender", "MPI_Recv", 2, 1): 5}


@pytest.mark.parametrize("how", ["limit", "killed"])
def test_a_trace_that_ends_early_is_judged_only_while_it_has_all_ranks(how):
    def rank(steps):
        track = call("MPI_Init", 0, 100)
        for t in range(100, 100 + 100 * steps, 100):
            track += call("solve", t, t + 90) + collective("Allreduce", t + 90, t + 100)
        return track + ([("MeasurementOnOff", track[-1][1], 2)] if how == "limit" else [])

    trace = archive(rank(3), rank(9), creator="treering 0.2.0")
    found = ask("trace", "efficiency", trace)
    assert (found["load_balance"], micro(found["to_s"])) == (1, 400)
    assert causes(trace) == {}
    said = "tracing stopped at its limit" if how == "limit" else "ends before the run did"
    assert f"{said}: the trace has all ranks only until 0.0004 s" in run("trace", trace).stderr


def test_a_rank_without_events_is_not_taken_to_be_idle():
    trace = archive(
        call("solve", 0, 90) + send(90, 90, 1), receive(90, 90, 0) + call("solve", 90, 180), []
    )
    assert ask("trace", "efficiency", trace)["load_balance"] == 1
    assert "leave out 1 rank without events" in run("trace", "efficiency", trace).stderr


def nonsense(seed):
    """Records of every kind in no sensible order, on four ranks and two more threads. They
    take under 5 microseconds, which is too little to prove the clocks wrong."""
    rng = random.Random(seed)

    def item(start, end):
        peer, small = rng.randrange(4), rng.randrange(2)
        name = rng.choice(list(OPERATIONS))
        return rng.choice(
            [
                send(start, end, peer),
                receive(start, end, peer),
                collective(name, start, end, root=small, comm=small * 5, size=0),
                retimed(started(name, start, small), lambda time: min(time, end)),
                completed(name, start, end, small, root=peer),
                on_window("fence", start, end),
                epoch(rng.choice(["post", "start", "complete", "wait"]), start, end, small),
                lock(start, end, small, kind=rng.randrange(2)),
                unlock(start, end, small),
                call(rng.choice(["MPI_Probe", "MPI_Iprobe", "MPI_Test", "MPI_Put"]), start, end),
                call(rng.choice(["a", "b", "!$omp barrier", "!$omp task"]), start, end),
                call("a", start, end, ("BufferFlush", start, end + rng.randrange(-2, 3) / 500)),
                call("omp_set_lock", start, end, ("ThreadAcquireLock", end, OPENMP, 0, peer)),
                [("ThreadReleaseLock", start, OPENMP, 0, peer)],
                [("ThreadFork", start, OPENMP, 2)],
                [(rng.choice(["ThreadTeamBegin", "ThreadTeamEnd"]), start, 5)],
                [("MpiSend", start, peer, 0, 0, 8)],
                [(rng.choice(["Enter", "Leave"]), start, rng.choice(["b", "!$omp barrier"]))],
            ]
        )

    tracks = [[] for _ in range(6)]
    for time in range(0, 2000, 10):
        for track in tracks:
            track += item((time + rng.randrange(3)) / 500, (time + rng.randrange(4, 11)) / 500)
    return archive(*tracks, threads_of=[0, 0], groups=[[0], [1], [2], [3], [0, 1]])


@pytest.mark.parametrize("seed", range(3))
def test_records_in_no_sensible_order_lose_no_time(seed):
    trace = nonsense(seed)
    for view in ("critical-path", "what-if", "efficiency"):
        run("trace", view, trace)
    waited = micro(sum(row["wait_s"] for row in ask("trace", "waits", trace)))
    assert waited > 0
    assert micro(sum(row["cost_s"] for row in ask("trace", "causes", trace))) == pytest.approx(
        waited
    )
    if seed == 0:
        command = ["trace", trace, "--format", "json"]
        assert on_processes(3, *command).stdout == run(*command).stdout
