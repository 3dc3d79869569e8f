"""Root causes, what-if, and both on several processes. Times are microseconds."""

import random
import subprocess

import pytest
from support import PROGRAM, ask, fails, run, svg_texts
from tracing import archive, causes, micro, on_processes, retimed, simulate, waits
from writers.otf2 import collective, receive, send
from writers.traces import TWO_PROCESSORS, call, projections


def test_a_delay_is_charged_to_the_call_paths_that_took_longer():
    def rank(read, solve, write):
        end = read + solve + write
        work = (
            call("read", 0, read)
            + call("solve", read, end - write)
            + call("write", end - write, end)
        )
        return work + collective("Barrier", end, 1000)

    # The others wait 400 each, which the excesses of 600 and 200 share as 3 to 1.
    trace = archive(rank(50, 50, 450), rank(250, 650, 50), rank(50, 50, 450))
    assert causes(trace) == {("solve", 1): (600, 600, 0), ("read", 1): (200, 200, 0)}
    assert causes(trace, "--ranks", 2) == {("solve", 1): (600, 300, 0), ("read", 1): (200, 100, 0)}


def chain():
    """Rank 1 waits 300 for rank 0, and then takes 100 more than rank 2, which waits 400 for it."""
    return archive(
        call("prepare", 0, 400) + send(400, 400, 1),
        call("prepare", 0, 100)
        + receive(100, 400, 0)
        + call("relay", 400, 500)
        + send(500, 500, 2),
        call("prepare", 0, 100) + receive(100, 500, 1) + call("finish", 500, 600),
    )


def test_a_wait_passes_its_share_back_along_a_chain():
    trace = chain()
    assert causes(trace) == {("prepare", 0): (300, 600, 300), ("relay", 1): (100, 100, 0)}
    assert ask("trace", trace)["loss"]["finding"].startswith(
        "prepare takes 300 µs longer on rank 0, which costs the others 300 µs in MPI_Recv, "
        "and 300 µs more as they hold up others in turn."
    )
    assert causes(trace, "--ranks", 2) == {
        ("prepare", 0): (300, 300, 300),
        ("relay", 1): (100, 100, 0),
    }
    run("trace", "causes", trace, "-o", "causes.svg")
    assert {"prepare", "relay"} <= set(svg_texts("causes.svg"))


def test_a_wait_that_both_ranks_shared_is_no_cause():
    trace = archive(
        call("read", 0, 900) + collective("Bcast", 900, 900, root=0),
        collective("Bcast", 0, 900, root=0) + call("pack", 900, 1000) + send(1000, 1000, 2),
        collective("Bcast", 0, 900, root=0) + receive(900, 1000, 1),
    )
    assert causes(trace) == {("read", 0): (900, 1800, 0), ("pack", 1): (100, 100, 0)}


@pytest.mark.parametrize("meeting", ["world", "subset", "message"])
def test_only_what_came_after_the_last_meeting_is_compared(meeting):
    """Before it, the two ranks take equally long over different things."""
    meet = [collective("Barrier", 500, 500, comm=int(meeting == "subset"))] * 3
    if meeting == "message":
        meet = [send(500, 500, 1), receive(499, 500, 0)]
    trace = archive(
        call("mesh", 0, 500) + meet[0] + receive(500, 600, 1),
        call("input", 0, 499) + meet[1] + call("pack", 500, 600) + send(600, 600, 0),
        meet[2] if meeting == "world" else call("other", 0, 5),
        groups=[[0, 1]],
    )
    found = causes(trace)
    assert found["pack", 1] == (100, 100, 0)
    assert ("input", 1) not in found


def test_a_delay_that_several_wait_for_counts_once():
    trace = archive(
        call("solve", 0, 500) + send(500, 500, 1) + send(500, 500, 2),
        *[call("solve", 0, 100) + receive(100, 500, 0)] * 2,
    )
    assert causes(trace) == {("solve", 0): (400, 800, 0)}


def steps(*works):
    """Each of `works` has the ranks' times in `solve` before one allreduce, which takes 10."""
    tracks, now = [[] for _ in works[0]], 0
    for times in works:
        end = now + max(times) + 10
        for track, time in zip(tracks, times, strict=True):
            track += call("solve", now, now + time) if time else []
            track += collective("Allreduce", now + time, end)
        now = end
    return archive(
        *(call("main", 0, now + 20, track, call("write", now, now + 20)) for track in tracks)
    )


def test_each_row_knows_its_worst_instance():
    trace = steps((100, 150), (100, 400), (100, 200))
    (wait,), (cause,) = ask("trace", "waits", trace), ask("trace", "causes", trace)
    assert wait["worst"] == pytest.approx(
        {"track": 0, "from_s": 260e-6, "to_s": 560e-6, "cause_track": 1}
    )
    assert cause["worst"] == pytest.approx({"track": 1, "from_s": 160e-6, "to_s": 560e-6})
    assert ask("trace", trace)["loss"]["worst"] == wait["worst"]


def test_the_summary_names_the_call_that_holds_a_delay_spread_over_its_callees():
    def rank(a, b, other):
        solve = call("solve", 0, a + b, call("dgemm", 0, a), call("memcpy", a, a + b))
        check = call("check", a + b + other, 1000, collective("Allreduce", a + b + other, 1000))
        return call("main", 0, 1000, solve, call("log", a + b, a + b + other), check)

    trace = archive(rank(100, 100, 100), rank(350, 250, 400))
    assert ask("trace", trace)["loss"]["finding"].startswith(
        "solve (called from main) takes 400 µs longer on rank 1 (chiefly in dgemm), which costs "
        "the others 400 µs in MPI_Allreduce."
    )
    assert [row["within"][-1] for row in ask("trace", "causes", trace)] == ["log", "solve", "solve"]


def what_if(trace, region, *options):
    (row,) = ask("trace", "what-if", trace, "--region", region, *options)
    return micro(row["balanced_s"]), micro(row["faster_s"])


def test_balancing_removes_imbalance_that_moves():
    trace = steps((300, 100), (100, 300))
    assert what_if(trace, "solve") == (200, 300)
    assert what_if(trace, "solve", "--speedup", 0.5) == (200, -600)
    assert what_if(trace, "main", "--speedup", 4) == (200, 450 + 15)
    assert [row["name"] for row in ask("trace", "what-if", trace)] == ["solve", "write"]


def test_balancing_gives_work_to_ranks_that_had_none():
    assert what_if(steps((900, 0, 0)), "solve") == (600, 450)


def test_a_rank_that_gains_work_gains_it_in_every_step():
    """Samples have caught the short `solve` of rank 1 in only one of four exchanges."""
    tracks = [[], []]
    for start in range(0, 4000, 1000):
        short = call("solve" if start == 0 else "other", start, start + 40)
        tracks[0] += (
            call("solve", start, start + 1000)
            + send(start + 1000, start + 1000, 1)
            + receive(start + 1000, start + 1000, 1)
        )
        tracks[1] += short + send(start + 40, start + 40, 0) + receive(start + 40, start + 1000, 0)
    trace = archive(*(collective("Barrier", 0, 0) + t + call("write", 4000, 4010) for t in tracks))
    assert what_if(trace, "solve")[0] == pytest.approx(4 * (1000 - 40) / 2, rel=0.05)


def test_a_faster_region_gains_only_until_another_rank_is_the_last():
    trace = archive(
        call("fluid", 0, 1000) + collective("Barrier", 1000, 1010) + call("write", 1010, 1020),
        call("solid", 0, 800) + collective("Barrier", 800, 1010) + call("write", 1010, 1020),
    )
    assert what_if(trace, "fluid", "--speedup", 10)[1] == 200
    assert what_if(trace, "solid")[1] == 0
    assert what_if(chain(), "prepare")[1] == 200


def test_what_if_needs_a_region_of_work():
    assert "no region 'solv'" in fails("trace", "what-if", chain(), "--region", "solv")
    assert "no work of the program" in fails("trace", "what-if", chain(), "--region", "MPI_Recv")


@pytest.mark.parametrize("seed", range(3))
def test_the_costs_add_up_to_the_waits(seed):
    tracks, expected, _, _ = simulate(
        seed, ranks=6, steps=60, kinds=("pairs", "pairs", "Bcast", "Barrier")
    )
    trace = archive(*tracks)
    rows = ask("trace", "causes", trace)
    assert micro(sum(row["cost_s"] for row in rows)) == sum(expected.values())
    assert sum(row["indirect_s"] for row in rows) > 0
    assert what_if(trace, "work", "--speedup", 1)[1] == 0
    window = ("--from", "50ms", "--to", "300ms")
    costs = sum(cost for _, cost, _ in causes(trace, *window).values())
    assert costs == pytest.approx(sum(waits(trace, *window).values()))


def test_causes_in_charm(tmp_path):
    trace = projections(tmp_path, TWO_PROCESSORS)
    assert sum(cost for _, cost, _ in causes(trace).values()) == pytest.approx(45 + 20)


def contradiction():
    """Each rank receives what the other sends only afterwards."""
    return [
        call("solve", 0, 10)
        + receive(10, 50, 1 - rank)
        + send(50, 50, 1 - rank)
        + call("write", 50, 60)
        for rank in range(2)
    ]


def test_records_that_form_a_cycle_lose_no_time():
    trace = archive(*contradiction())
    assert sum(cost for _, cost, _ in causes(trace).values()) == 80
    assert what_if(trace, "write")[1] == 5
    assert sum(micro(row["time_s"]) for row in ask("trace", "critical-path", trace)) == 20


def varied():
    """Eight ranks with call paths of their own, flushes, and clocks that differ."""
    rng, tracks = random.Random(5), []
    for rank, track in enumerate(simulate(3, ranks=8, steps=40)[0]):
        varied_track = []
        for kind, time, *rest in track:
            if rest == ["work"]:
                name = f"part{rng.randrange(3 + rank)}" if kind == "Enter" else varied_track[-2][2]
                varied_track.append((kind, time, name))
                if kind == "Enter":
                    varied_track.append(
                        ("BufferFlush", time, time + rng.choice([0, 0, 500]) + 9000 * rank)
                    )
            else:
                varied_track.append((kind, time, *rest))
        tracks.append(retimed(varied_track, lambda time, r=rank: time + 9000 * r))
    return tracks


@pytest.mark.parametrize(
    ("make", "processes", "args"),
    [
        (varied, 3, ""),
        (varied, 2, "waits --completion"),
        (varied, 3, "causes --ranks 1,6 --from 20ms"),
        (varied, 3, "what-if"),
        (varied, 3, "critical-path"),
        (contradiction, 3, ""),
    ],
)
def test_several_processes_give_what_one_gives(make, processes, args):
    command = ["trace", *args.split(), archive(*make()), "--format", "json"]
    one, many = run(*command), on_processes(processes, *command)
    assert (many.returncode, many.stdout, many.stderr) == (0, one.stdout, one.stderr)


def test_the_program_for_mpi_tells_its_version():
    program = PROGRAM.with_name("treering-mpi")
    if not program.exists():
        pytest.skip("built without MPI")
    lines = subprocess.check_output([program, "--version"], text=True).splitlines()
    assert lines[0] == run("--version").stdout.splitlines()[0].replace("treering", "treering-mpi")
    assert lines[1].startswith("MPI: ")
