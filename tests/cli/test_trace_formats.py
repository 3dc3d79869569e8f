"""Reading traces: each format, repairs, bad files, and traces as profiles."""

import gzip
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from profiles import per_rank, write
from support import ask, fails, run, start, values
from tracing import archive, flat, micro, require
from writers import traces
from writers.otf2 import location, receive, send
from writers.traces import TWO_PROCESSORS, call, database, projections, thread_id

FORMATS = ["otf2", *traces.WRITERS]
VIEWS = ["info", "flat", "timeline", "time-profile", "usage", "histogram", "outliers", "efficiency"]


def random_tracks(seed=1):
    rng = random.Random(seed)
    return [traces.random_track(rng, 10 * rank, 10_000) for rank in range(3)]


def written(name, tracks):
    if name == "nsight":
        require(name)
    return archive(*tracks) if name == "otf2" else traces.WRITERS[name](Path(name), tracks)


def by_each_microsecond(tracks, window=range(10_000)):
    """The flat profile, from the stack at every instant."""
    calls, inclusive, exclusive = Counter(), Counter(), Counter()
    for track in tracks:
        stack_at = {}
        for path, first, end in traces.slices(track):
            inside = range(max(first, window.start), min(end, window.stop))
            calls[path[-1]] += len(inside) > 0
            for time in inside:
                stack_at.setdefault(time, path)
        for path in stack_at.values():
            inclusive.update(set(path))
            exclusive[path[-1]] += 1
    return {name: (n, inclusive[name], exclusive[name]) for name, n in calls.items() if n}


def chrome(*events, name="t.json"):
    return write(name, json.dumps({"traceEvents": events}))


def slice_(name, start, duration, **more):
    return {"ph": "X", "name": name, "ts": start, "dur": duration, "pid": 1, "tid": 1} | more


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_profile(name):
    tracks = random_tracks()
    trace = written(name, tracks)
    assert flat(trace) == by_each_microsecond(tracks)
    part = flat(trace, "--from", "2ms", "--to", 0.007, "--ranks", "0-2:2")
    assert part == by_each_microsecond(tracks[::2], range(2000, 7000))
    assert ask("trace", "info", trace)["ranks"] == 3


@pytest.mark.parametrize("name", FORMATS)
def test_every_view_works_on_every_format(name):
    trace = written(name, random_tracks())
    assert "No time in MPI or idleness" in run("trace", trace).stdout
    for view in VIEWS:
        assert ask("trace", view, trace, "--from", "1ms", "--ranks", "1,2")
    if name != "otf2":
        assert "only from OTF2 and Projections" in fails("trace", "waits", trace)
        assert ask("trace", "info", trace)["messages"] is None


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_reads_back_the_same(name):
    trace = written(name, random_tracks())
    run("export", trace, "-o", "out.json")
    assert flat("out.json", "--ranks", 2) == flat(trace, "--ranks", 2)
    assert flat("out.json") == flat(trace)


def test_an_export_has_flows_and_keeps_equal_slices_in_order():
    trace = archive(call("outer", 0, 9, call("inner", 0, 9)) + send(10, 12, 1), receive(3, 20, 0))
    events = json.loads(run("export", trace, "--format", "chrome").stdout)["traceEvents"]
    assert [e["name"] for e in events if e["ph"] == "X"][:2] == ["outer", "inner"]
    flow = [(e["ph"], e["pid"], e["ts"], e["id"]) for e in events if e["ph"] in "sf"]
    assert flow == [("s", 0, 10, 1), ("f", 1, 19.999, 1)]
    assert "only to --format chrome" in fails("export", trace, "--format", "dot", "--to", 1)


def test_the_corpus(corpus):
    require("otf2")
    require("nsight")
    root = corpus.parent / "traces"
    for file in sorted((root / "expected").iterdir()):
        expected = json.loads(file.read_text())
        info, rows = ask("trace", "info", root / expected["input"]), flat(root / expected["input"])
        assert (info["ranks"], info["messages"]) == (expected["ranks"], expected["messages"]), file
        assert (len(rows), info["repairs"]) == (
            expected["names"],
            expected.get("nesting_repairs", 0),
        )
        assert info["overlaps"] == expected.get("partial_overlaps", 0)
        for row in expected["flat"]:
            inclusive = row.get("inclusive_outermost_s", row["inclusive_s"])
            # The corpus lets a wait on a stream interrupt the copy that it waits for.
            keeps_all = row.get("exclusive_depends_on_overlap_rule")
            wanted = (
                row["calls"],
                1e6 * inclusive,
                1e6 * (inclusive if keeps_all else row["exclusive_s"]),
            )
            assert rows[row["name"]] == pytest.approx(wanted, abs=2e-3), (file, row)


BADLY_NESTED = [
    *[("Enter", 0, "main"), ("Enter", 10, "a"), ("Enter", 20, "b"), ("Leave", 30, "a")],
    *[("Leave", 40, "b"), ("Enter", 50, "c"), ("Leave", 70, "c")],
]


def test_bad_nesting_is_repaired_and_counted():
    pairs = [{"ph": "EB"[kind == "Enter"], "ts": t, "name": name} for kind, t, name in BADLY_NESTED]
    for trace in (chrome(*pairs), archive(BADLY_NESTED)):
        assert flat(trace) == {
            "main": (1, 70, 30),
            "a": (1, 20, 10),
            "b": (1, 10, 10),
            "c": (1, 20, 20),
        }
        assert ask("trace", "info", trace)["repairs"] == 3
        said = "1 call closed early, 1 stray leave ignored and 1 call closed at the end"
        assert said in run("trace", "flat", trace).stderr


def test_otf2_threads_counters_and_gaps():
    counted = [
        ("Metric", 0, 100),
        *call(
            "a",
            0,
            30,
            ("Metric", 10, 150),
            call("b", 10, 20, ("Metric", 20, 450)),
            ("Metric", 30, 460),
        ),
    ]
    gap = call("a", 0, 30, ("MeasurementOnOff", 5, 2), ("MeasurementOnOff", 25, 1))
    trace = archive(counted, gap, call("b", 0, 3), threads_of=[0])
    assert values(trace, "--metric", "cycles", "--reduce", "sum") == {"a": 60, "a/b": 300, "b": 0}
    usage = {
        (r["rank"], r["thread"], r["name"]): micro(r["time_s"])
        for r in ask("trace", "usage", trace)
    }
    assert (usage[0, 1, "b"], usage[1, 0, "a"], usage[1, 0, "(unrecorded)"]) == (3, 10, 20)


def test_otf2_calling_contexts():
    unwound = [
        ("CallingContextEnter", 0, "main", 2),
        ("CallingContextSample", 10, "b", 3, 0),
        ("CallingContextSample", 30, "a", 1, 0),
        ("CallingContextLeave", 70, "main"),
    ]
    trace = archive(call("main", 0, 0, call("a", 0, 0, call("b", 0, 0))), unwound)
    assert flat(trace, "--ranks", 1) == {"main": (1, 70, 10), "a": (1, 60, 40), "b": (1, 20, 20)}


def test_chrome_times_are_exact_to_the_nanosecond():
    """In doubles, the first slice would end after the second starts."""
    first = '{"ph":"X","name":"a","ts":1700000000000000.101,"dur":0.202}'
    second = '{"ph":"X","name":"b","ts":"1700000000000000.303","dur":1.5E+1}'
    trace = write("t.json", f"[{first},{second}]")
    assert flat(trace) == {"a": (1, 0.202, 0.202), "b": (1, 15, 15)}
    assert ask("trace", "info", trace)["overlaps"] == 0


def test_chrome_slices_that_overlap_go_to_the_one_that_began_last():
    trace = chrome(slice_("late", 5, 10), slice_("early", 0, 10), slice_("other", 0, 4, tid="x"))
    assert flat(trace) == {"early": (1, 10, 5), "late": (1, 10, 10), "other": (1, 4, 4)}
    assert ask("trace", "info", trace)["overlaps"] == 1


def test_chrome_as_producers_really_write_it():
    event = b'{"ph":"X","name":"a\t\\"}]","ts":0,"dur":2,"args":{"x":[NaN,{"y":"\xff]"}]}}'
    before = b'\xef\xbb\xbf{"displayTimeUnit":"ns","stackFrames":{"a":"' + b"x" * 100_000 + b'"},'
    Path("t.gz").write_bytes(gzip.compress(before + b' "traceEvents" : [' + event + b',],"z":[]}'))
    assert flat("t.gz") == {'a\t"}]': (1, 2, 2)}
    many = chrome(*(slice_('q"' * (i % 7), 3 * i, 2) for i in range(14_000)))
    assert set(flat(many).values()) == {(2000, 4000, 4000)}


def test_the_span_of_a_pytorch_recording_is_no_part_of_the_run():
    span = slice_("PyTorch Profiler (0)", 0, 900, cat="Trace", pid="Spans")
    trace = chrome(span, slice_("a", 300, 100))
    assert flat(trace) == {"PyTorch Profiler (0)": (1, 900, 900), "a": (1, 100, 100)}
    info = ask("trace", "info", trace)
    assert (info["tracks"], info["calls"], micro(info["duration_s"])) == (1, 1, 100)
    assert [(row["name"], row["share"]) for row in ask("trace", "usage", trace)] == [("a", 1)]
    run("export", trace, "-o", "out.json")
    assert flat("out.json") == {"a": (1, 100, 100)}


@pytest.mark.parametrize(("time", "dummy"), [(str, 1), (str, "1"), (int, 1)])
def test_kokkos_tools_counts_nanoseconds(time, dummy):
    """Also after a script has made all values texts, or all numbers."""
    event = slice_("k", time(500), time(3000), cat="[for]", pid="5", tid="0", args={"dummy": dummy})
    assert flat(write("k.json", json.dumps([event])), "--ranks", 5) == {"k": (1, 3, 3)}


def test_chrome_processes_that_call_mpi_are_ranks():
    trace = chrome(slice_("MPI_Recv", 0, 8, pid=0), slice_("MPI_Send", 6, 2), slice_("w", 0, 6))
    assert flat(trace, "--ranks", 0) == {"MPI_Recv": (1, 8, 8)}
    assert ask("trace", "efficiency", trace)["load_balance"] == 0.5


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ('{"ph":"X","ts":1 2}', "t.json:3: the event that starts here is no valid JSON"),
        ('{"ph":"X","dur":1}', "t.json:3: the event's `ts` is missing, or no time"),
        ('{"ph":"X","ts":1e300,"dur":1}', "t.json:3: the event's `ts` is missing, or no time"),
        ("7", "t.json:3: expected an event in braces"),
    ],
)
def test_a_bad_chrome_event_is_named_by_its_line(event, message):
    good = json.dumps(slice_("a", 0, 1))
    assert message in fails("trace", "flat", write("t.json", f"[\n{good},\n{event},\n{good}]"))


def test_nsight_gpu_work_mpi_tables_and_duplicates():
    require("nsight")
    own, process = thread_id(7, 7), thread_id(7, 0)
    on_gpu = "start, end, globalPid, deviceId, streamId, "
    trace = database(
        Path("a b?.sqlite"),
        StringIds=("id, value", [(1, "cudaMemcpy"), (2, "saxpy"), (3, "MPI_Waitall"), (4, "step")]),
        NVTX_EVENTS=(
            "start, end, eventType, text, textId, globalTid",
            [
                (0, None, 59, None, 4, own),
                (0, None, 39, "MPI Rank 3", None, own),
                (500, 8500, 60, "span", None, own),
            ],
        ),
        CUPTI_ACTIVITY_KIND_RUNTIME=(
            "start, end, eventClass, globalTid, nameId",
            [(1000, 3000, 0, own, 1), (1000, 3000, 67, own, 1)],
        ),
        CUPTI_ACTIVITY_KIND_KERNEL=(on_gpu + "demangledName", [(4000, 9000, process, 0, 7, 2)]),
        CUPTI_ACTIVITY_KIND_MEMCPY=(on_gpu + "copyKind", [(1000, 2000, process, 0, 7, 2)]),
        CUPTI_ACTIVITY_KIND_GRAPH_TRACE=(on_gpu + "graphId", [(2000, 4000, process, 0, 7, 1)]),
        CUBLAS_EVENTS=("start, end, globalTid", [(3000, 4000, own)]),
        OSRT_API=("start, end, globalTid", []),
        MPI_OTHER_EVENTS=("start, end", [(3000, 4000)]),  # of a schema that is not known
        MPI_START_WAIT_EVENTS=(
            "start, end, globalTid, textId, requestHandle",
            [(5000, 8000, own, 3, 1), (5000, 8000, own, 3, 2)],
        ),
    )
    assert flat(trace, "--ranks", 3) == {
        "step": (1, 8, 3),
        "span": (1, 8, 8),
        "cudaMemcpy": (1, 2, 2),
        "MPI_Waitall": (1, 3, 3),
        "[kernel] saxpy": (1, 5, 5),
        "[memcpy DtoH]": (1, 1, 1),
        "[graph]": (1, 2, 2),
    }
    assert "left out: CUBLAS_EVENTS and MPI_OTHER_EVENTS\n" in run("trace", "flat", trace).stderr
    assert "nsys export --type sqlite" in fails("trace", write("r.nsys-rep", "NVIDIA"))


PROJECTIONS_FLAT = {
    "A::go(int n)": (1, 60, 58),
    "B::go(int n)": (1, 30, 30),
    "A::stop()": (2, 10, 10),
    "Idle": (2, 80, 80),
    "Pack": (1, 2, 2),
}


@pytest.mark.parametrize("version", [7.0, 11.0])
def test_projections(version):
    trace = projections(Path("logs"), TWO_PROCESSORS, version)
    info = ask("trace", "info", "logs")
    assert flat(trace) == PROJECTIONS_FLAT
    assert info["messages"] == {"count": 1, "bytes": 100}
    assert info["broadcasts"] == {"records": 1, "deliveries": 2, "delivered_bytes": 32}
    assert (info["repairs"], info["metadata"]) == (0, {"machine": "toy"})


def test_projections_in_subfolders_among_other_files():
    projections(Path("logs"), TWO_PROCESSORS)
    log = Path("logs/app.1.log")
    Path("logs/app.projdir.1").mkdir()
    Path("logs/app.projdir.1/app.1.log.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.rename("logs/app.2.log")  # left from a larger run
    shutil.copy("logs/app.sts", "logs/app.sum.sts")
    assert flat("logs") == PROJECTIONS_FLAT
    Path("logs/app.0.log").write_bytes(b"\5\0\0\0")
    assert "+binary-trace" in fails("trace", "logs")
    Path("logs/app.0.log").unlink()
    assert "app.0.log: the log is missing; --partial" in fails("trace", "logs")
    assert flat("logs", "--partial")["Idle"] == (1, 50, 50)


def test_projections_after_a_crash():
    trace = projections(Path("logs"), ["6 0; 3 4 1 2; 2 4 0 5 0 0 8; 2 4 1 9 0 0 8; 16 12; 17 13"])
    assert flat(trace) == {"A::go(int n)": (1, 4, 4), "A::stop()": (1, 4, 3), "Pack": (1, 1, 1)}
    assert ask("trace", "info", trace)["repairs"] == 3
    assert "a part of the run" in run("trace", "flat", trace).stderr
    bad = projections(Path("bad"), ["6 0; 2 4 77 5 0 0 8; 7 9"])
    assert "app.0.log:3: entry method 77 is not in the .sts file" in fails("trace", bad)


def largest_file(trace):
    folder = trace if trace.is_dir() else trace.parent
    files = [f for f in folder.rglob("*") if f.is_file() and f.suffix not in (".def", ".sts")]
    return trace if trace.suffix == ".db" else max(files, key=lambda f: f.stat().st_size)


@pytest.mark.parametrize("name", ["otf2", "chrome", "hpctoolkit-trace", "projections"])
def test_a_cut_off_trace_is_an_error_unless_its_part_is_asked_for(name):
    if name == "projections":
        trace = projections(Path(name), TWO_PROCESSORS)
    else:
        trace = written(name, [sum((call("ab"[i % 2], 3 * i, 3 * i + 2) for i in range(500)), [])])
    whole, file = flat(trace), largest_file(trace)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 7 // 10])
    for command in (["trace", "flat"], ["trace"], ["flat"]):
        assert "--partial" in fails(*command, trace)
        assert "a part of the run" in run(*command, trace, "--partial").stderr
    part = flat(trace, "--partial")
    assert part.keys() <= whole.keys()
    calls = [sum(row[0] for row in rows.values()) for rows in (part, whole)]
    assert 0.5 * calls[1] < calls[0] < calls[1]


def test_a_rank_of_score_p_needs_its_own_definitions():
    """They map its ids and correct its clock, so without them libotf2 gives wrong events."""
    trace = archive(call("a", 0, 5), call("b", 0, 5), creator="Score-P 8.4")
    lost = trace.with_suffix("") / f"{location(1)}.def"
    lost.unlink()
    assert f"{lost}: the file is missing; --partial" in fails("trace", "flat", trace)
    assert flat(trace, "--partial") == {"a": (1, 5, 5)}


def test_ranks_without_a_file_or_without_calls_are_noted():
    for rank in range(2):
        content = {"distributedInfo": {"rank": rank, "world_size": 4}}
        write(f"job/{rank}.json", json.dumps(content | {"traceEvents": [slice_("a", 0, 5)]}))
    assert "it has 2 of the job's 4 ranks" in run("trace", "flat", "job").stderr
    write("job/2.json", '{"traceEvents": [{"ph": "X", "na')
    assert "job/2.json holds no calls" in run("trace", "flat", "job", "--partial").stderr


def test_an_otf2_file_that_is_cut_in_a_later_chunk():
    """libotf2 would go on with the bytes of the chunk before."""
    trace = archive([event for i in range(30_000) for event in call("a", 3 * i, 3 * i + 2)])
    (file,) = trace.parent.rglob("*.evt")
    whole, chunk = file.read_bytes(), 256 << 10
    for size in (2 * chunk + 500, 2 * chunk, chunk + 100_001, chunk + 20, chunk + 4):
        file.write_bytes(whole[:size])
        assert "cut off or damaged after event" in fails("trace", "flat", trace)
        calls, inclusive, _ = flat(trace, "--partial")["a"]
        assert size // 22 - 6 <= calls <= size // 22  # a call is two records and two timestamps
        assert inclusive in (2 * calls, 2 * calls - 2)
    definitions = trace.with_suffix(".def")
    definitions.write_bytes(definitions.read_bytes()[:-9])
    assert "definitions are missing, cut off" in fails("trace", "flat", trace, "--partial")


@pytest.mark.parametrize("name", [*traces.WRITERS, "projections"])
def test_damage_gives_a_result_or_one_line(name):
    is_logs = name == "projections"
    trace = projections(Path(name), TWO_PROCESSORS) if is_logs else written(name, random_tracks())
    file, rng = largest_file(trace), random.Random(1)
    intact = file.read_bytes()
    for _ in range(12):
        damaged = bytearray(intact)
        damaged[rng.randrange(len(damaged))] = rng.choice(b'9-"\xff\0{')
        file.write_bytes(damaged)
        done = start("trace", trace, "--quiet", errors="replace")
        assert (done.returncode, done.stderr.count("\n")) in ((0, 0), (2, 1)), done.stderr


def test_what_is_no_trace_or_more_than_one():
    assert "not a trace: expected OTF2" in fails("trace", write("notes.txt", "Dear all,"))
    assert "profile in the format 'caliper'" in fails("trace", per_rank("p/a.cali", "main 1"))
    assert "no trace in this folder" in fails("trace", "p")
    assert "holds no calls" in fails("trace", chrome({"ph": "i", "ts": 1}))
    for folder in ("two/a", "two/b"):
        projections(Path(folder), TWO_PROCESSORS)
    assert "several traces" in fails("trace", "two")
    assert "name the .sts file" in fails("trace", "two/a/app.0.log")


@pytest.mark.parametrize("name", ["otf2", "chrome", "nsight", "hpctoolkit-trace"])
def test_a_trace_is_a_profile(name):
    tracks = [call("main", 0, 100, call("a", 10, 10 + n), call("a", 70, 80)) for n in (10, 30)]
    trace = written(name, tracks)
    assert values(trace, "-m", "time") == pytest.approx({"main": 70e-6, "main/a": 30e-6})
    assert values(trace, "-m", "visits", "--reduce", "sum") == {"main": 2, "main/a": 4}
    assert [one["ranks"] for one in ask("info", trace)["runs"]] == [2]


def test_traces_are_compared_and_modelled():
    found = [archive(*[call("solve", 0, 100 + 5 * p)] * p) for p in (2, 4, 8, 16, 32)]
    (row,) = ask("diff", found[0], found[2])
    assert (micro(row["old"]), micro(row["new"])) == (110, 140)
    (model,) = ask("model", ".", "--metric", "time", "--method", "extrap")
    assert list(model["lead"].values()) == [[1, 0]]


def test_a_folder_gives_its_profile_and_not_its_trace():
    projections(Path("runs/both/logs"), TWO_PROCESSORS)
    projections(Path("runs/traced"), TWO_PROCESSORS)
    per_rank("runs/both/a.cali", "main 1")
    run("export", "runs/traced", "-o", "runs/traced/perfetto.json")
    assert [one["format"] for one in ask("info", "runs")["runs"]] == ["caliper", "projections"]
    assert flat("runs/both") == flat("runs/traced") == PROJECTIONS_FLAT


def test_files_of_the_same_rank_are_different_runs():
    traces.chrome(Path("runs"), [call("a", 0, 5)])
    shutil.copy("runs/worker-1.json", "runs/again.json")
    assert len(ask("info", "runs")["runs"]) == 2
    assert "are both rank 0" in fails("trace", "runs")
