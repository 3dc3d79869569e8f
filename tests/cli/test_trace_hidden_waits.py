"""Waits that no late send or collective shows, and threads that take turns to call MPI. Times are
microseconds."""

import platform
import subprocess

import pytest
from measuring import build, needs
from probing import LIBRARY
from sampling import FLAGS, needs_sampling
from support import ask, run
from tracing import archive, causes, flat, on_processes, require, waits
from writers.otf2 import OPERATIONS, UNDEFINED, collective, send
from writers.traces import call

LARGE = 2**20


def isend(time, to, size=LARGE):
    return call("MPI_Isend", time, time + 1, ("MpiIsend", time, to, 0, 0, size, to))


def post(time):
    return call("MPI_Irecv", time, time + 1, ("MpiIrecvRequest", time, 9))


def sent(time, to):
    return ("MpiIsendComplete", time, to)


def received(time, sender, size=LARGE):
    return ("MpiIrecv", time, sender, 0, 0, size, 9)


def halo(other, start, wait, end, size=LARGE):
    """Posts both messages, computes, and waits for them."""
    done = call("MPI_Waitall", wait, end, sent(end, other), received(end, other, size))
    return post(start) + isend(start + 1, other, size) + call("interior", start + 2, wait) + done


def receive(start, end):
    return call("MPI_Recv", start, end, ("MpiRecv", end, 0, 0, 0, LARGE))


def polls(pause):
    """Four tests with 1 ms between them, of which the last succeeds."""
    failed = [call("MPI_Test", t, t + 5) + call(pause, t + 10, t + 990) for t in (10, 1010, 2010)]
    return post(0) + sum(failed, []) + call("MPI_Test", 3010, 3015, received(3015, 1, 8))


CASES = {
    "tests with naps between them wait": (
        [polls("usleep"), call("work", 0, 2500) + send(2500, 2501, 0)],
        {("late_sender", "MPI_Test", 0, 1): 2490},
    ),
    "tests with work between them do not": (
        [polls("solve"), call("work", 0, 2500) + send(2500, 2501, 0)],
        {},
    ),
    "a halo moves only once both ranks wait for it": (
        [halo(1, 0, 10, 105), halo(0, 0, 100, 105)],
        {("late_progress", "MPI_Waitall", 0, 1): 90},
    ),
    "the late sender before that keeps its time": (
        [halo(1, 0, 10, 105), call("pack", 0, 29) + halo(0, 29, 100, 105)],
        {("late_sender", "MPI_Waitall", 0, 1): 20, ("late_progress", "MPI_Waitall", 0, 1): 70},
    ),
    "a small message needs no progress": ([halo(1, 0, 10, 105, 8), halo(0, 0, 100, 105, 8)], {}),
    "a call that is mostly transfer": ([halo(1, 0, 10, 105), halo(0, 0, 50, 105)], {}),
    "a message that moved while its partner computed": (
        [halo(1, 0, 10, 60), halo(0, 0, 100, 105)],
        {},
    ),
    "several sends wait for the last receive": (
        [
            isend(0, 1) + isend(1, 2) + call("MPI_Waitall", 10, 95, sent(95, 1), sent(95, 2)),
            call("work", 0, 80) + receive(80, 85),
            call("work", 0, 90) + receive(90, 95),
        ],
        {("late_progress", "MPI_Waitall", 0, 2): 80},
    ),
    "a large reduction waits for its root": (
        [collective("Reduce", *t, root=0, size=LARGE) for t in [(50, 95), (10, 55), (90, 95)]],
        {("late_progress", "MPI_Reduce", 1, 0): 40, ("late_contribution", "MPI_Reduce", 0, 2): 40},
    ),
    "the root of a large broadcast waits for the others": (
        [collective("Bcast", *t, root=0, size=LARGE) for t in [(20, 95), (10, 25), (90, 95)]],
        {("late_progress", "MPI_Bcast", 0, 2): 70, ("late_broadcast", "MPI_Bcast", 1, 0): 10},
    ),
    "finalizing waits for those that enter before it ends": (
        [
            call("work", 0, enter) + call("MPI_Finalize", enter, leave)
            for enter, leave in [(10, 95), (20, 25), (90, 95)]
        ],
        {("wait_at_finalize", "MPI_Finalize", 0, 2): 80},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_wait_states(case):
    tracks, expected = CASES[case]
    trace = archive(*tracks)
    assert waits(trace) == expected
    costs = [cost for _, cost, _ in causes(trace).values()]
    assert sum(costs) == pytest.approx(sum(expected.values()))


def test_the_work_that_hides_a_halo_is_the_cause_and_can_be_balanced():
    trace = archive(
        *(t + call("edge", 105, 110) for t in [halo(1, 0, 10, 105), halo(0, 0, 100, 105)])
    )
    assert causes(trace) == {("interior", 1): (90, 90, 0)}
    (row,) = ask("trace", "what-if", trace, "--region", "interior")
    assert row["balanced_s"] == pytest.approx(45e-6)
    question = ("trace", "waits", trace, "--format", "json")
    assert on_processes(2, *question).stdout == run(*question).stdout


def test_collectives_match_by_time_when_threads_take_turns():
    first, second = (collective("Allreduce", *times) for times in [(10, 41), (90, 91)])
    other = collective("Allreduce", 40, 41) + collective("Allreduce", 50, 91)
    assert waits(archive(second, other, first, threads_of=[0])) == {
        ("wait_at_nxn", "MPI_Allreduce", 0, 1): 30,
        ("wait_at_nxn", "MPI_Allreduce", 1, 0): 40,
    }


def test_one_thread_may_complete_the_collective_that_another_has_started():
    def start(time):
        return call("MPI_Iallreduce", time, time + 1, ("NonBlockingCollectiveRequest", time, 7))

    def complete(time):
        end = ("NonBlockingCollectiveComplete", 50, OPERATIONS["Allreduce"], 0, UNDEFINED, 8, 8, 7)
        return call("MPI_Wait", time, 50, end)

    trace = archive(complete(10), start(40) + complete(45), start(0), threads_of=[0])
    assert waits(trace) == {("wait_at_nxn", "MPI_Wait", 0, 1): 30}


@needs("mpicc")
@needs_sampling
def test_a_sample_in_a_wrapper_is_no_call():
    """The first call looks MPI's functions up, which takes long enough for a sample."""
    require("otf2")
    app = build("trace/ping.c", *FLAGS, compiler="mpicc")
    run("profile", "--trace", "--rate", 5000, "-o", "runs", "--", "mpiexec", "-n", 2, app)
    assert flat("runs/app/run.r1.trace")["MPI_Init"][0] == 2


def test_waiting_for_a_copy_from_a_single_is_no_work():
    require("otf2")
    run("profile", "--trace", "-o", "runs", "--", build("trace/copyprivate.c", "-fopenmp"))
    assert run("trace", "runs/app/run.r1.trace").stdout.startswith(
        "The largest loss is in !$omp copyprivate"
    )


@needs("gfortran")
def test_locks_work_where_dlsym_finds_the_oldest_version():
    library, version = platform.libc_ver()
    if library != "glibc" or tuple(map(int, version.split("."))) < (2, 34):
        pytest.skip("the stand-in for dlsym needs glibc 2.34")
    build("trace/old_dlsym.c", "-shared", "-fPIC", "-o", "old.so")
    app = build("trace/nest_lock.f90", "-fopenmp", compiler="gfortran")
    printed = subprocess.check_output(app, env={"LD_PRELOAD": f"{LIBRARY} ./old.so"}, timeout=60)
    assert int(printed) == 2
