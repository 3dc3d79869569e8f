"""Wait states, the critical path, efficiencies and clocks. Times are microseconds."""

import shutil
import subprocess

import pytest
from support import ROOT, ask, fails, run
from tracing import MPI_ENVIRONMENT, MPIRUN, archive, micro, require, retimed, simulate, waits
from writers.otf2 import collective, receive, send
from writers.traces import TWO_PROCESSORS, call, projections


def isend(time, to, request, tag=0):
    return call("MPI_Isend", time, time + 1, ("MpiIsend", time, to, 0, tag, 8, request))


def post(time, request):
    return call("MPI_Irecv", time, time + 1, ("MpiIrecvRequest", time, request))


def finish(name, start, end, *requests):
    """Each request is a send's number, or a receive's sender and number."""
    records = [
        ("MpiIsendComplete", end, r)
        if isinstance(r, int)
        else ("MpiIrecv", end, r[0], 0, 0, 8, r[1])
        for r in requests
    ]
    return call(name, start, end, *records)


def together(name, enters, end=100, **options):
    return [collective(name, enter, end, **options) for enter in enters]


CASES = {
    "late sender": (
        [send(30, 31, 1), receive(10, 40, 0)],
        {("late_sender", "MPI_Recv", 1, 0): 20},
    ),
    "late receiver": (
        [send(10, 50, 1), receive(40, 51, 0)],
        {("late_receiver", "MPI_Send", 0, 1): 30},
    ),
    "a send that returned before its receive": ([send(10, 11, 1), receive(40, 51, 0)], {}),
    "a wait for a send lasts until the receive is posted": (
        [
            isend(0, 1, 5) + finish("MPI_Wait", 10, 90, 5),
            post(40, 5) + finish("MPI_Wait", 80, 91, (0, 5)),
        ],
        {("late_receiver", "MPI_Wait", 0, 1): 30},
    ),
    "waitall has its longest wait and not the sum": (
        [
            post(0, 1) + post(2, 2) + finish("MPI_Waitall", 10, 90, (1, 1), (2, 2)),
            send(30, 31, 0),
            send(70, 71, 0),
        ],
        {("late_sender", "MPI_Waitall", 0, 2): 60},
    ),
    "a test does not wait": (
        [post(0, 1) + finish("MPI_Test", 10, 40, (1, 1)), send(30, 31, 0)],
        {},
    ),
    "receives match in the order of their posting": (
        [
            post(0, 1)
            + post(2, 2)
            + finish("MPI_Wait", 10, 71, (1, 2))
            + finish("MPI_Wait", 80, 81, (1, 1)),
            send(30, 31, 0) + send(70, 71, 0),
        ],
        {("late_sender", "MPI_Wait", 0, 1): 60},
    ),
    "a cancelled send is no message": (
        [
            isend(0, 1, 5)
            + call("MPI_Wait", 2, 3, ("MpiRequestCancelled", 3, 5))
            + send(50, 51, 1),
            receive(10, 60, 0),
        ],
        {("late_sender", "MPI_Recv", 1, 0): 40},
    ),
    "barrier": (
        together("Barrier", [10, 90, 50]),
        {
            ("wait_at_barrier", "MPI_Barrier", 0, 1): 80,
            ("wait_at_barrier", "MPI_Barrier", 2, 1): 40,
        },
    ),
    "broadcast": (
        together("Bcast", [10, 90, 50], root=2),
        {("late_broadcast", "MPI_Bcast", 0, 2): 40},
    ),
    "reduce": (
        together("Reduce", [90, 10, 30], root=1),
        {("early_reduce", "MPI_Reduce", 1, 2): 20, ("late_contribution", "MPI_Reduce", 1, 0): 60},
    ),
    "scan": (
        together("Scan", [20, 10, 90, 50]),
        {("early_scan", "MPI_Scan", 1, 0): 10, ("early_scan", "MPI_Scan", 3, 2): 40},
    ),
    "a member without data is left out": (
        [*together("Allreduce", [10, 40]), collective("Allreduce", 90, 100, size=0)],
        {("wait_at_nxn", "MPI_Allreduce", 0, 1): 30},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_wait_states(case):
    tracks, expected = CASES[case]
    assert waits(archive(*tracks)) == expected


def test_peers_and_roots_are_ranks_of_their_communicator():
    trace = archive(
        call("work", 0, 5),
        receive(10, 40, 0, comm=1) + collective("Bcast", 50, 90, root=0, comm=1),
        send(30, 31, 1, comm=1) + collective("Bcast", 85, 90, root=0, comm=1),
        groups=[[2, 1]],
    )
    assert waits(trace) == {
        ("late_sender", "MPI_Recv", 1, 2): 20,
        ("late_broadcast", "MPI_Bcast", 1, 2): 35,
    }
    assert ask("trace", "messages", trace) == [{"from": 2, "to": 1, "count": 1, "bytes": 8}]


def test_threads_that_share_a_channel_match_by_time():
    trace = archive(
        send(70, 71, 1), receive(10, 31, 0) + receive(40, 71, 0), send(30, 31, 1), threads_of=[0]
    )
    assert waits(trace) == {("late_sender", "MPI_Recv", 1, 0): 20 + 30}


def test_messages_in_the_wrong_order():
    sender = send(5, 6, 1, tag=1) + send(30, 31, 1, tag=2) + send(90, 91, 1)
    receiver = receive(10, 31, 0, tag=2) + receive(40, 41, 0, tag=1) + receive(50, 91, 0)
    (row,) = ask("trace", "waits", archive(sender, receiver))
    assert (row["count"], micro(row["wait_s"]), micro(row["wrong_order_s"])) == (2, 60, 20)


def test_completion_is_given_on_request():
    trace = archive(collective("Barrier", 10, 60), collective("Barrier", 50, 75))
    extra = waits(trace, "--completion").items() - waits(trace).items()
    assert extra == {(("barrier_completion", "MPI_Barrier", 1, None), 15)}


def test_waits_are_cut_to_the_window_and_the_ranks():
    trace = archive(*together("Barrier", [0, 90, 50]))
    assert waits(trace, "--from", "60us", "--to", "80us", "--ranks", 2) == {
        ("wait_at_barrier", "MPI_Barrier", 2, 1): 20
    }


def test_what_cannot_be_matched_is_counted():
    trace = archive(
        send(30, 31, 1) + send(50, 51, 1) + collective("Barrier", 60, 70),
        receive(10, 31, 0) + receive(40, 45, 0, tag=9),
    )
    assert waits(trace) == {("late_sender", "MPI_Recv", 1, 0): 20}
    notes = run("trace", "waits", trace).stderr
    assert "1 send and 1 receive could not be matched" in notes
    assert "not all members recorded the same: 1" in notes
    info = ask("trace", "info", trace)
    assert (info["unmatched_sends"], info["unmatched_receives"]) == (1, 1)


@pytest.mark.parametrize(
    "unrecorded",
    [post(0, 1) + call("MPI_Waitall", 2, 9), call("MPI_Sendrecv", 0, 9), receive(0, 9, 2**32 - 1)],
)
def test_a_channel_with_an_unrecorded_receive_is_not_paired_by_counting(unrecorded):
    trace = archive(send(5, 6, 1) + send(50, 51, 1), unrecorded + receive(10, 51, 0))
    assert "note: 2 sends and" in run("trace", "waits", trace).stderr


def test_calls_whose_waits_are_not_analysed_are_named():
    def rank(arrival):
        return (
            call("MPI_Init", 0, 1000)
            + call("MPI_Neighbor_alltoall", arrival, 1600)
            + call("MPI_Iallreduce", 1600, 1601)
            + call("MPI_Wait", 1601, 1801)
            + call("MPI_Sendrecv", 1801, 1851)
            + collective("Barrier", 1851, 2000)
        )

    trace = archive(rank(1000), rank(1590))
    for view in ("waits", "critical-path", "efficiency"):
        assert (
            "calls whose waits are not analysed: MPI_Neighbor_alltoall (0.00061 s), "
            "MPI_Wait (0.0004 s) and MPI_Sendrecv (0.0001 s)\n"
        ) in run("trace", view, trace).stderr
    part = run("trace", "waits", trace, "--ranks", 0, "--to", "1200us")
    assert "not analysed: MPI_Neighbor_alltoall (0.0002 s)\n" in part.stderr
    assert ask("trace", trace)["loss"]["finding"].endswith(
        "MPI_Neighbor_alltoall: 610 µs, 30% of the ranks' time. Waits in this call are not "
        "analysed, so a late partner may be the cause."
    )
    assert "MPI_Sendrecv that recorded no message: 2" in run("trace", "messages", trace).stderr


def test_a_barrier_of_threads_whose_team_is_unknown_is_not_analysed():
    threads = [call("loop", 0, end) + call("!$omp barrier", end, 100) for end in (90, 20)]
    done = run("trace", archive(*threads, threads_of=[0]))
    assert "Waits in this call are not analysed" in done.stdout
    assert "not analysed: !$omp barrier (9e-05 s)" in done.stderr


@pytest.mark.parametrize("seed", range(3))
def test_a_simulated_program(seed):
    tracks, expected, useful, ideal = simulate(seed)
    trace, length = archive(*tracks), max(track[-1][1] for track in tracks)
    assert waits(trace) == expected
    found = ask("trace", "efficiency", trace)
    assert [found[key] for key in ("load_balance", "serialisation", "transfer", "parallel")] == (
        pytest.approx(
            [
                sum(useful) / 4 / max(useful),
                max(useful) / ideal,
                ideal / length,
                sum(useful) / 4 / length,
            ]
        )
    )
    path = {row["path"][-1]: micro(row["time_s"]) for row in ask("trace", "critical-path", trace)}
    assert sum(path.values()) == max(e[1] for t in tracks for e in t if e[2:] == ("work",))
    assert "aligned" not in run("trace", "waits", trace).stderr


def moving_imbalance():
    """Each rank is slow in one step, so all have the same total."""
    return [
        call("MPI_Init", 0, 1000)
        + sum(
            (
                call("solve", t, t + work) + collective("Allreduce", t + work, t + 400)
                for t, work in (
                    (1000, 300 if rank == 0 else 100),
                    (1400, 300 if rank == 1 else 100),
                )
            ),
            [],
        )
        + call("write", 1800, 1850 + rank)
        + call("MPI_Finalize", 1850 + rank, 5000)
        for rank in range(2)
    ]


def test_the_critical_path_finds_imbalance_that_moves():
    rows = ask("trace", "critical-path", archive(*moving_imbalance()))
    found = {
        r["path"][-1]: tuple(micro(r[k]) for k in ("time_s", "mean_s", "imbalance_s")) for r in rows
    }
    assert found == {
        "solve": (600, 400, 200),
        "MPI_Allreduce": (200, 200, 0),
        "write": (51, 50.5, 0.5),
    }


def test_the_critical_path_says_how_much_lies_on_ranks_that_are_not_chosen():
    late = call("solve", 0, 300) + send(300, 300, 1)
    trace = archive(late, receive(0, 300, 0) + call("write", 300, 400))
    (row,) = ask("trace", "critical-path", trace, "--ranks", 1)
    assert (row["path"], row["share"]) == (["write"], pytest.approx(0.25))
    said = run("trace", "critical-path", trace, "--ranks", 1).stderr
    assert "0.0003 s of the critical path lie on other ranks" in said


def test_the_summary_of_a_deep_chain_takes_no_quadratic_time():
    depth = 150_000
    down = [
        e
        for t in range(depth)
        for e in [("Enter", 2 * t, "f"), *call("MPI_Probe", 2 * t, 2 * t + 1)]
    ]
    trace = archive(down + [("Leave", 2 * depth, "f")] * depth)
    assert "The largest loss is in MPI_Probe" in run("trace", trace).stdout


def test_efficiency_leaves_out_init_and_finalize_unless_asked():
    trace = archive(*moving_imbalance())
    found = ask("trace", "efficiency", trace)
    assert [micro(found[key]) for key in ("from_s", "to_s", "max_useful_s", "ideal_s")] == [
        1000,
        1851,
        451,
        651,
    ]
    assert ask("trace", "efficiency", trace, "--from", 0, "--to", 1)["communication"] == 451 / 5000


def test_the_summary_leads_with_the_largest_loss_and_its_cause():
    slow = call("main", 0, 1000, call("assemble", 0, 900), collective("Allreduce", 900, 1000))
    fast = call("main", 0, 1000, call("assemble", 0, 300), collective("Allreduce", 300, 1000))
    trace = archive(fast, slow, fast)
    assert run("trace", trace).stdout.splitlines()[0] == (
        "assemble (called from main) takes 600 µs longer on rank 1, which costs the others "
        "1.2 ms in MPI_Allreduce. The largest loss is waiting in MPI_Allreduce (called from "
        "main): 2 ranks wait 1.2 ms, 40% of the ranks' time, because rank 1 arrives late."
    )
    assert ask("trace", trace)["loss"]["caused_by"] == 1
    transfer = archive(send(0, 1, 1), receive(0, 500, 0))
    assert (
        "in MPI_Recv: 500 µs, 50% of the ranks' time, which no late"
        in run("trace", transfer).stdout
    )


def test_idleness_in_charm_is_a_wait_for_the_message_that_ends_it(tmp_path):
    trace = projections(tmp_path, TWO_PROCESSORS)
    assert waits(trace) == {("late_sender", "Idle", 1, 0): 45, ("late_sender", "Idle", 0, 1): 20}
    found = ask("trace", "efficiency", trace)
    assert [micro(found[key]) for key in ("max_useful_s", "ideal_s")] == [65, 50 + 30 + 5]


def skewed(tracks, drift):
    offsets = [0, 81_000, -5_000_000, 3000]
    return [
        retimed(track, lambda t, r=rank: t * (1 + drift * r) + offsets[r])
        for rank, track in enumerate(tracks)
    ]


@pytest.mark.parametrize("drift", [0, 1e-4, -2e-3])
@pytest.mark.parametrize("kinds", [("pairs", "Allreduce"), ("pairs",)])
def test_clocks_are_aligned_by_collectives_or_else_by_messages(kinds, drift):
    tracks, expected, _, _ = simulate(1, steps=120, kinds=kinds)
    trace = archive(*skewed(tracks, drift))
    found = waits(trace)
    assert {key: found.get(key, 0) for key in expected} == pytest.approx(
        expected, rel=0.01, abs=200
    )
    assert "aligned the ranks' clocks" in run("trace", "waits", trace).stderr
    assert "clocks disagree" in fails("trace", "waits", trace, "--keep-clocks")


def test_an_offset_that_breaks_no_causality_is_still_found():
    """The late rank's clock is behind, so as recorded it seems to be less late."""
    steps = range(0, 500_000, 100_000)
    early = sum((collective("Barrier", t, t + 90_010) for t in steps), [])
    late = sum((collective("Barrier", t + 90_000, t + 90_010) for t in steps), [])
    tracks, key = (
        [early, retimed(late, lambda t: t - 50_000)],
        ("wait_at_barrier", "MPI_Barrier", 0, 1),
    )
    assert waits(archive(*tracks))[key] == 5 * 90_000
    assert waits(archive(*tracks, creator="Score-P 8.4"))[key] == 5 * 40_000


def test_waits_are_declined_where_clocks_cannot_be_aligned():
    tracks, _, useful, _ = simulate(2, steps=60, kinds=["Allreduce"])
    middle = tracks[0][len(tracks[0]) // 3][1]
    tracks[1] = retimed(tracks[1], lambda t: t + 200_000 * (t > middle))
    trace = archive(*tracks)
    for view in ("waits", "critical-path"):
        assert "the ranks' clocks disagree" in fails("trace", view, trace)
    assert "Who waited cannot be told" in run("trace", trace).stdout
    found = ask("trace", "efficiency", trace, "--ranks", "0,2")
    assert found["transfer"] is None
    assert micro(found["max_useful_s"]) == pytest.approx(max(useful[::2]), rel=0.05)


def test_separate_clocks_that_nothing_relates():
    tracks = [
        track + call("EZTrace finalize", 200, 201) for track in together("Bcast", [10, 50], root=1)
    ]
    assert "nothing relates them" in fails("trace", "waits", archive(*tracks))


def test_a_program_recorded_with_eztrace():
    require("otf2")
    if not all(map(shutil.which, ("eztrace", "mpicc", "ompi_info"))):
        pytest.skip("needs EZTrace and Open MPI")
    subprocess.run(["mpicc", ROOT / "tests/programs/late_sender.c", "-o", "late"], check=True)
    command = [*MPIRUN, "-np", "3", "eztrace", "-t", "openmpi", "./late"]
    subprocess.run(command, env=MPI_ENVIRONMENT, check=True, capture_output=True, timeout=120)
    found = waits("late_trace")
    # Sleeps last at least what they are asked to, and a busy machine delays the receiver too.
    assert 0.7e6 < found.pop(("late_sender", "MPI_Recv", 0, 2)) < 1.3e6
    assert not any(state == "late_sender" for state, *_ in found)
