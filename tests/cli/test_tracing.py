"""`--trace`: what the archives hold, as libotf2's own otf2-print reads them."""

import os
import re
import resource
import shutil
import signal
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest
from measuring import ONCE, build, needs, records, script
from probing import preloaded
from sampling import FLAGS, needs_sampling
from support import ENVIRONMENT, PROGRAM, ask, fails, run, start, values
from tracing import is_built_in
from writers import probe_events

pytestmark = [
    needs("otf2-print"),
    pytest.mark.skipif(not is_built_in("otf2"), reason="this build has no libotf2"),
]
HYDRA = "mpiexec.mpich -localhost 127.0.0.1 -iface lo"
MPIS = [
    pytest.param("", "mpiexec", marks=needs("mpicc"), id="default"),
    pytest.param(".mpich", HYDRA, marks=needs("mpicc.mpich"), id="mpich"),
    # As in test_probe_mpi.py.
    *(
        pytest.param(
            "_abi", HYDRA.replace("mpiexec.mpich", f"{Path(path).parent}/mpiexec"), id="abi"
        )
        for path in filter(None, [shutil.which("mpicc_abi")])
    ),
]


@dataclass
class Event:
    kind: str
    rank: int
    thread: int
    seconds: float
    path: str  # of the open regions, with the one that it enters or leaves
    text: str

    def __getitem__(self, name):
        """A field. A rank within a communicator is given as its location, which is the rank."""
        found = re.search(rf'\b{name}: (?:\d+ \("[^"]*" <(\d+)>|"[^"]*" <(\d+)>|(\w+))', self.text)
        value = found[found.lastindex]
        return int(value) if value.isdigit() else value


def read(folder="runs"):
    """The events of the one archive, which has to be valid and properly nested."""
    (anchor,) = Path(folder).rglob("*.otf2")
    text = subprocess.check_output(["otf2-print", "-Werror", anchor], text=True)
    assert "INVALID" not in text
    events, stacks = [], defaultdict(list)
    for kind, location, time, rest in re.findall(
        r"^(\w+) +(\d+) +(\d+) *(.*(?:\n +.*)?)", text, re.M
    ):
        stack = stacks[location]
        region = re.match(r'Region: "(.*)" <', rest)
        if kind == "ENTER":
            stack.append(region[1])
        thread, rank = divmod(int(location), 2**32)
        events.append(Event(kind, rank, thread, int(time) / 1e9, "/".join(stack), rest))
        if kind == "LEAVE":
            assert stack.pop() == region[1]
    assert not any(stacks.values())
    return events


def trace(*args):
    return run("run", *ONCE, "--trace", *args)


def of(events, *kinds, **where):
    chosen = [event for event in events if event.kind in kinds]
    return [e for e in chosen if all(getattr(e, key) == value for key, value in where.items())]


def visits(events, **where):
    return Counter(
        event.path for event in of(events, "ENTER", **where) if "FLUSH" not in event.path
    )


def seconds_in(events, path, **where):
    sign = {"ENTER": -1, "LEAVE": 1}
    return sum(sign[e.kind] * e.seconds for e in of(events, *sign, path=path, **where))


def messages(events):
    """Each as (sender, receiver, communicator, tag, bytes): those sent, and those received."""
    sends, receives = of(events, "MPI_SEND", "MPI_ISEND"), of(events, "MPI_RECV", "MPI_IRECV")
    return (
        sorted((e.rank, e["Receiver"], e["Communicator"], e["Tag"], e["Length"]) for e in sends),
        sorted((e["Sender"], e.rank, e["Communicator"], e["Tag"], e["Length"]) for e in receives),
    )


def check_messages(events):
    sent, received = messages(events)
    assert sent == received
    tags = [*range(1, 17), 10, *[11] * 149]
    expected = [(rank, (rank + 1) % 3, tag, 8 * tag) for rank in range(3) for tag in tags]
    assert sorted((*m[:2], *m[3:]) for m in sent) == sorted([*expected, (0, 2, 17, 8 * 17)])
    assert len({m[2] for m in sent}) == 4, "the world, two copies, and the one between the sides"
    begun = of(events, "MPI_ISEND", "MPI_IRECV_REQUEST", "NON_BLOCKING_COLLECTIVE_REQUEST")
    ends = "MPI_ISEND_COMPLETE MPI_IRECV MPI_REQUEST_CANCELLED NON_BLOCKING_COLLECTIVE_COMPLETE"
    ended = Counter((e.rank, e["Request"]) for e in of(events, *ends.split()))
    assert ended == {(e.rank, e["Request"]): 1 for e in begun}
    assert len(of(events, "MPI_REQUEST_CANCELLED")) == 3
    (probe,) = of(events, "LEAVE", rank=1, path="MPI_Probe")
    assert re.findall(r"UINT32; (\d+)", probe.text) == ["0", "12"]
    assert of(events, "MPI_IRECV_REQUEST", rank=1, path="MPI_Mprobe")


def check_collectives(events):
    found = defaultdict(dict)
    for e in of(events, "MPI_COLLECTIVE_END", "NON_BLOCKING_COLLECTIVE_COMPLETE"):
        found[e["Operation"]][e.rank] = e["Root"], e["Sent"], e["Received"]
    expected = {
        "BCAST": [(1, 0, 16), (1, 16, 16), (1, 0, 16)],
        "GATHERV": [(2, 8, 0), (2, 16, 0), (2, 24, 48)],
        "SCATTER": [(0, 48, 16), (0, 0, 16), (0, 0, 16)],
        "ALLTOALLV": [("NONE", 48, 24), ("NONE", 48, 48), ("NONE", 48, 72)],
        "ALLTOALLW": [("NONE", 6, 3), ("NONE", 6, 6), ("NONE", 6, 9)],
        "ALLREDUCE": [("NONE", 40, 40)] * 3,
        "REDUCE": [(1, 24, 0), ("SELF", 0, 24), ("THIS_GROUP", 0, 0)],
    }
    assert {name: [found[name][rank] for rank in range(3)] for name in expected} == expected


def check_one_sided(events):
    own = [e for e in events if e.rank == 1 and e.kind.startswith("RMA_")]
    assert len({e["Window"] for e in events if "Window:" in e.text}) == 1
    moved = [
        (e["Remote"], e["(?:Bytes|Sent)"]) for e in of(own, "RMA_PUT", "RMA_GET", "RMA_ATOMIC")
    ]
    assert moved == [(2, 16), (2, 24), (2, 32)]
    assert [e["Operation"] for e in of(own, "RMA_COLLECTIVE_END", path="MPI_Win_fence")] == [
        "BARRIER"
    ] * 2
    groups = {e.path: e["Group"] for e in of(own, "RMA_GROUP_SYNC")}
    assert groups["MPI_Win_post"] == groups["MPI_Win_wait"] != groups["MPI_Win_start"]
    assert groups["MPI_Win_start"] == groups["MPI_Win_complete"]
    (lock,) = of(own, "RMA_REQUEST_LOCK")
    assert (lock["Remote"], lock["Type"]) == (2, "EXCLUSIVE")


@pytest.mark.parametrize(("suffix", "launcher"), MPIS)
def test_every_way_to_communicate(suffix, launcher):
    app = build("trace/messages.c", "-w", compiler=f"mpicc{suffix}")
    trace("--launcher", f"{launcher} -n 3", "--", app)
    events = read()
    check_messages(events)
    check_collectives(events)
    check_one_sided(events)


@needs("mpif90")
def test_fortran_has_the_same_records():
    app = build("probe/bindings.F90", "-DMPI_F08", compiler="mpif90")
    trace("--launcher", "mpiexec -n 2", "--", app)
    ends = [(e["Operation"], e["Sent"]) for e in of(read(), "MPI_COLLECTIVE_END", rank=1)]
    assert ends == [("ALLREDUCE", 40), ("BARRIER", 0)]


@needs("mpicc")
def test_clocks_of_other_nodes_are_aligned_at_both_ends():
    os.rename(build("trace/other_node.c", "-shared", "-fPIC"), "node.so")
    app = build("trace/ping.c", compiler="mpicc")
    moved = script("moved", f'LD_PRELOAD="$LD_PRELOAD:$PWD/node.so" exec {app}')
    done = trace("--", "mpiexec", "-n", 1, app, ":", "-n", 1, moved)
    assert "time of day" not in done.stderr
    (anchor,) = Path("runs").rglob("*.otf2")
    offsets = subprocess.check_output(["otf2-print", "-C", anchor], text=True)
    error = max(map(float, re.findall(r"StdDev: (\S+)", offsets))) / 1e9
    assert 0 < error < 0.1
    events = read()
    for sent, received in zip(of(events, "MPI_SEND"), of(events, "MPI_RECV"), strict=True):
        # Without the second measurement, the last messages would be 8 ms off.
        assert received.seconds > sent.seconds - 1.1 * error


@needs("mpicc")
def test_a_rank_without_the_probe_holds_no_one_up():
    os.rename(build("trace/other_node.c", "-shared", "-fPIC"), "node.so")
    app = build("trace/messages.c", "-w", compiler="mpicc")
    moved = script("moved", f'LD_PRELOAD="$LD_PRELOAD:$PWD/node.so" exec {app}')
    bare = script("bare", f"LD_PRELOAD= exec {app}")
    ranks = ["-n", 1, app, ":", "-n", 1, bare, ":", "-n", 1, moved]
    done = trace("--timeout", 60, "--", "mpiexec", *ranks)
    assert "no events of rank 1" in done.stderr
    assert "aligned only by the nodes' time of day" in done.stderr
    sent, received = messages(read())
    between = [m for m in sent if m[:2] == (2, 0)]
    assert len(between) == 166
    assert between == [m for m in received if m[:2] == (2, 0)]


@pytest.mark.parametrize("sample", [(), pytest.param(("--sample",), marks=needs_sampling)])
@pytest.mark.parametrize("runtime", ["cc", "clang-14", "cc with libomp"])
def test_openmp_regions_barriers_locks_and_tasks(runtime, sample):
    libomp = [*Path("/usr/lib").glob("llvm-14/lib/libomp.so")]
    if runtime != "cc" and not (libomp and shutil.which("clang-14")):
        pytest.skip("there is no clang-14 with its OpenMP runtime")
    flags = [libomp[0], f"-Wl,-rpath,{libomp[0].parent}"] if "libomp" in runtime else []
    trace(*sample, "--", build("trace/teams.c", "-fopenmp", *flags, compiler=runtime.split()[0]))
    events = read()
    team = "main/step/solve/!$omp parallel" if sample else "step/!$omp parallel"
    for thread in 0, 1:
        own = visits(events, thread=thread)
        once = ["late", "!$omp barrier", "!$omp critical", "omp_set_lock", "!$omp implicit barrier"]
        assert [own[f"{team}/{name}"] for name in once] == [2] * len(once)
        assert len(of(events, "THREAD_TEAM_BEGIN", thread=thread)) == 2
    assert sum(n for path, n in visits(events).items() if path.endswith("task/deferred")) == 4
    late = of(events, "LEAVE", thread=1, path=f"{team}/late")
    passed = of(events, "LEAVE", thread=0, path=f"{team}/!$omp barrier")
    assert all(a.seconds < b.seconds for a, b in zip(late, passed, strict=True))
    assert seconds_in(events, f"{team}/late", thread=1) >= 0.08
    acquired, released = (
        sorted((e["Acquisition Order"], e["Lock"], e.thread) for e in of(events, kind))
        for kind in ("THREAD_ACQUIRE_LOCK", "THREAD_RELEASE_LOCK")
    )
    assert acquired == released
    assert [order for order, _, _ in acquired] == sorted([1, 2, 3, 4] * 3)
    (write,) = [e for e in of(events, "LEAVE") if e.path.endswith("file write")]
    assert "UINT64; 5)" in write.text


@needs_sampling
def test_functions_much_shorter_than_the_sampling_period_get_their_time():
    app = build("trace/steps.c", *FLAGS)
    run("profile", "--trace", "--rate", 1000, "-o", "runs", "--", app, 3000, 90)
    events = read()
    assert visits(events)["main/halo"] == 3000
    # Each takes at least its 90 or 30 µs. Samples alone would give them a tenth of that.
    assert seconds_in(events, "main/solve") > 0.8 * 3000 * 90e-6
    assert seconds_in(events, "main/smooth") > 0.6 * 3000 * 30e-6


def size_of(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


@pytest.mark.parametrize("steps", [30000, 1000000], ids=["archive", "recording"])
def test_the_limit_holds_for_all_processes_together(steps):
    app = build("trace/steps.c")
    job = script("job", f"{app} {steps} 0 & {app} {steps} 0 && wait $!")
    done = trace("--trace-limit", "1 MB", "--", job)
    assert "to stay within 1.0" in done.stderr
    assert 300_000 < size_of("runs/job/run.r1.trace") <= 1_000_000
    assert size_of("runs/.work") < 20_000, "the probe's own files are gone"
    events = read()
    assert events[-1].kind == "MEASUREMENT_ON_OFF"
    assert values("runs", "--metric", "calls", "--reduce", "sum")["run/halo"] == 2 * steps
    flush = of(events, "BUFFER_FLUSH")[0]
    assert flush.path == "TRACE BUFFER FLUSH"
    assert flush["Stop Time"] > flush.seconds * 1e9


def test_growth_is_reported():
    app = build("trace/steps.c")
    done = trace("--trace-limit", "10M", "--", script("job", f"{app} 30000 0 && sleep 1.2"))
    assert re.search(r"has recorded [\d.]+.kB of trace, \d+% of what its limit allows", done.stderr)


@pytest.mark.parametrize("ending", ["crash", "hang", "kill"])
def test_a_program_that_ends_early_leaves_what_it_had(ending):
    timeout = ["--timeout", 1] if ending == "hang" else []
    done = start("run", *ONCE, "--trace", *timeout, "--", build("trace/steps.c"), 5000, 0, ending)
    assert done.returncode == 1
    (record,) = records()
    signals = {"crash": signal.SIGSEGV, "hang": signal.SIGTERM, "kill": signal.SIGKILL}
    assert record["result"]["signal"] == signals[ending]
    found = visits(read())
    if ending == "kill":
        assert 1000 < found["halo"] < 5000
        assert "processes that were killed" in done.stderr
    else:
        assert found == {"halo": 5000, "norm": 5000, "last": 1}
    assert start("tree", "runs").returncode != 0, "the trace of a failed run passes for no run"


@needs("mpicc.mpich")
def test_a_rank_that_aborts_writes_before_its_launcher_kills_it():
    app = build("trace/ping.c", compiler="mpicc.mpich")
    done = start("run", *ONCE, "--trace", "--launcher", f"{HYDRA} -n 2", "--", app, "abort")
    assert done.returncode == 1
    assert visits(read(), rank=1) == {"MPI_Init": 1, "MPI_Send": 3, "MPI_Recv": 3, "MPI_Abort": 1}


def test_a_limit_on_file_sizes_does_not_end_the_program():
    app = build("trace/steps.c")
    done = trace("--", script("job", f"ulimit -f 100 && exec {app} 50000 0"))
    assert "could not write it" in done.stderr
    assert 1000 < visits(read())["halo"] < 50000


@pytest.mark.release_only
@pytest.mark.parametrize("steps", [50000, 200000], ids=["at its end", "on the way"])
def test_an_archive_that_cannot_be_written_loses_nothing(steps):
    def limit_file_sizes():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (steps * 18, resource.RLIM_INFINITY))

    command = [PROGRAM, "run", "-r1", "--warmup=0", "--trace", "--", build("trace/steps.c")]
    done = subprocess.run(
        [*command, str(steps), "0"],
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        preexec_fn=limit_file_sizes,
        restore_signals=False,
    )
    assert done.returncode == 0
    assert not list(Path("runs").rglob("*.otf2"))
    (recording,) = re.findall(r"`treering trace (\S+)` tries again", done.stderr)
    calls = {row["name"]: row["calls"] for row in ask("trace", "flat", recording)}
    assert calls["halo"] == steps


def test_each_measured_run_has_a_trace_that_goes_with_its_record():
    command = ["run", "--repeat", 2, "-p", "n=1,2", "--", build("trace/steps.c"), "{n}", 0]
    assert "4 traces" in run(command[0], "--trace", *command[1:]).stderr
    names = [f"n={n}.r{r}" for n in (1, 2) for r in (1, 2)]
    assert sorted(p.stem for p in Path("runs/app").glob("*.trace")) == names
    assert len(ask("info", "runs")) == 4, "the traces are no further runs"
    os.remove("runs/app/n=2.r1.json")
    Path("runs/app/n=1.r1.trace/kept").touch()
    shutil.rmtree("runs/app/n=2.r1.trace/traces")
    assert "4 traces" in run(command[0], "--trace", *command[1:]).stderr
    assert Path("runs/app/n=1.r1.trace/kept").exists()
    assert visits(read("runs/app/n=2.r1.trace"))["halo"] == 2
    assert "--trace" in fails(*command)
    run(command[0], "--fresh", *command[1:])
    assert not list(Path("runs/app").glob("*.trace"))
    assert sorted(p.stem for p in Path("runs/.old/1/app").glob("*.trace")) == names


def test_the_probes_own_files_are_read_even_when_they_are_cut():
    preloaded(build("trace/steps.c"), "5000", "0", TREERING_PROBE_TRACE=10**8)
    run("trace", "runs/.trace")
    assert visits(read())["halo"] == 5000
    (events,) = Path("runs/.trace").glob("*.events")
    os.truncate(events, events.stat().st_size // 2)
    run("trace", "runs/.trace")
    assert 1000 < visits(read())["halo"] < 2500
    os.remove(events.with_suffix(".names"))
    assert "both of its files" in fails("trace", "runs/.trace")


@pytest.mark.parametrize("limit", ["500", "lots", "-2G", "2 GHz"])
def test_a_limit_has_to_be_a_size(limit):
    assert "a size of at least 1M" in fails(
        "run", "--trace", f"--trace-limit={limit}", "--", "true"
    )


@pytest.mark.usefixtures("slurm")
def test_a_job_leaves_its_trace():
    done = trace("--slurm", "-p", "ranks=2", "--", build("trace/steps.c"), 7, 0)
    assert "see `treering trace runs/app/ranks=2.r1.trace`" in done.stderr
    events = read()
    assert [visits(events, rank=rank)["halo"] for rank in (0, 1)] == [7, 7]


def convert(*processes):
    Path("raw").mkdir()
    for rank, content in enumerate(processes):
        Path(f"raw/{rank}.events").write_bytes(content)
        Path(f"raw/{rank}.names").write_text(
            probe_events.NAMES.format(rank=rank, size=len(processes))
        )
    run("trace", "raw")
    return read("raw")


def test_samples_share_their_gap_and_stand_in_for_gaps_of_their_kind():
    def barrier(ms):
        return [("enter", ms * 10**6, 5), ("leave", (ms + 1) * 10**6, 5)]

    solve, smooth = 3, 4
    records = [*barrier(0), *barrier(4)]  # 3 ms, of which nothing is known
    records += [("sample", 6 * 10**6, solve), *barrier(8), *barrier(12)]  # 3 ms, and one like it
    records += [*barrier(14)]  # 1 ms, which is of another kind
    records += [("sample", 17 * 10**6, smooth), ("sample", 27 * 10**6, solve), *barrier(30)]
    events = convert(probe_events.events(records, end=31 * 10**6))
    assert seconds_in(events, "app+0x10/app+0x20") == pytest.approx((3 + 3 + 30 - 22) / 1000)
    assert seconds_in(events, "app+0x10/app+0x30") == pytest.approx((22 - 15) / 1000)
    assert seconds_in(events, "app+0x10") == pytest.approx(0.031)


def test_a_clock_is_corrected_evenly_between_its_two_measurements():
    def barriers(*times):
        return [event for ns in times for event in (("enter", ns, 5), ("leave", ns + 1, 5))]

    offsets = [(5000, -4000, 10), (7000, -3800, 10)]
    events = convert(
        probe_events.events(barriers(1000), end=4000),
        probe_events.events(
            barriers(5000, 6000, 7500), start=4500, end=8000, clock=3, offsets=offsets
        ),
    )
    entered = of(events, "ENTER", rank=1, path="app+0x10/MPI_Barrier")
    assert [round(e.seconds * 1e9) for e in entered] == [1000, 2100, 3700]
