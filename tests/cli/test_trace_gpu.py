"""Traces of GPUs. Times are microseconds."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx
from support import ask, by_path, fails, run, svg_texts
from tracing import flat, micro, on_processes, require
from writers import gpu
from writers.gpu import NCCL, Activity, event, kineto, kineto_events
from writers.model import save

CAUSES = ["host_wait", "kernel_wait", "other_wait", "unknown_wait"]

# 1000 long. Compute 400, communication 300 of which 100 are hidden, copies 50, and idle 350.
STEP = [
    Activity("copy", 100, 150, launched=0),
    Activity("compute", 160, 460, launched=10),  # after a kernel wait of 10
    Activity("communication", 360, 660, launched=20, stream=8),
    Activity("compute", 700, 750, launched=30),  # after another wait of 40
    Activity("compute", 1050, 1100, launched=1040),  # after a host wait of 300
]


def trace_of(events, name="trace.json", **members):
    return save(Path(name), json.dumps(members | {"traceEvents": events}))


def times(row):
    row = row | row["overlap"]
    return {key[:-2]: micro(value) for key, value in row.items() if key.endswith("_s") and value}


def tick_by_tick(activities, window):
    """The parts of a GPU's time, from what goes on in each microsecond."""
    found = Counter()
    first, last = min(a.start for a in activities), max(a.end for a in activities)
    for now in range(max(first, window[0]), min(last, window[1])):
        kinds = {a.kind for a in activities if a.start <= now < a.end}
        found.update(["time", *kinds])
        pairs = ["compute_communication", "compute_copy", "communication_copy"]
        found.update(pair for pair in pairs if kinds >= set(pair.split("_")))
        found["exposed_communication"] += "communication" in kinds and "compute" not in kinds
        found["exposed_copy"] += kinds == {"copy"}
        if kinds:
            continue
        since = max(a.end for a in activities if a.end <= now)
        ending = min((a for a in activities if a.start > now), key=lambda a: a.start)
        if ending.launched is None:
            cause = "unknown_wait"
        elif ending.launched > since:
            cause = "host_wait"
        else:
            cause = "kernel_wait" if ending.start - since < 30 else "other_wait"
        found.update(["idle", cause])
    return dict(+found)


@pytest.mark.parametrize("tracer", gpu.WRITERS)
@pytest.mark.parametrize("seed", range(3))
def test_each_tracer_gives_what_a_count_of_microseconds_gives(tracer, seed):
    if tracer == "nsight":
        require("nsight")
    activities = gpu.random_run(random.Random(seed))
    trace = gpu.WRITERS[tracer](Path("run"), activities)
    origin = min(a.launched or a.start for a in activities)
    for start, end in (0, 9000), (450, 3600):
        rows = ask("trace", "gpu", trace, "--from", f"{start}us", "--to", f"{end}us")
        assert [row["gpu"] for row in rows] == [0, 1]
        for row in rows:
            own = [a for a in activities if a.gpu == row["gpu"]]
            found = {k: v for k, v in times(row).items() if k not in ("from", "worst", "worst_at")}
            assert found == tick_by_tick(own, (origin + start, origin + end))


def test_the_summary_leads_with_the_gpu():
    events = [*kineto_events(STEP), event("cpu_op", "load_batch", 700, 1000)]
    text = run("trace", trace_of(events)).stdout
    assert " ".join(text.split()).startswith(
        "The GPU computes for 40% of its time. The largest loss is waiting for the host to launch "
        "more: 300 µs, 30%. For 250 µs of that, the host is in load_batch."
    )
    summary = ask("trace", "trace.json")
    assert summary["loss"] == summary["gpu"]["loss"]
    assert (summary["loss"]["state"], summary["loss"]["share"]) == ("host_wait", approx(0.3))
    assert summary["efficiency"]["parallel"] == approx(0.4)
    assert times(summary["gpu"]["gpus"][0]) == {
        "from": 100,
        "time": 1000,
        "compute": 400,
        "communication": 300,
        "copy": 50,
        "compute_communication": 100,
        "exposed_communication": 200,
        "exposed_copy": 50,
        "idle": 350,
        "host_wait": 300,
        "kernel_wait": 10,
        "other_wait": 40,
        "worst": 300,
        "worst_at": 750,
    }


def test_a_stream_is_idle_while_only_others_work():
    rows = ask("trace", "gpu", kineto(Path(), STEP), "--by", "stream")
    assert [[times(row).get(cause, 0) for cause in CAUSES] for row in rows] == [
        [300, 10, 240, 0],
        [0, 0, 0, 0],
    ]


def test_the_main_thread_stands_in_for_a_launching_thread_that_does_nothing():
    events = [
        *kineto_events(STEP, thread=71),
        event("cpu_op", "backward", 1000, 1045, tid=71),
        event("user_annotation", "step", 0, 1020),
        event("cpu_op", "loss", 800, 900),
    ]
    rows = ask("trace", "gpu", trace_of(events), "--by", "host")
    assert {
        row["name"]: (micro(row["inclusive_s"]), micro(row["exclusive_s"])) for row in rows
    } == {
        "step": (250, 150),
        "loss": (100, 100),
        "backward": (45, 44),
        "cudaLaunchKernel": (1, 1),
        "(no region)": (5, 5),
    }


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t(ncclDevComm*)", "communication"),
        ("void rcclGenericKernel<4, false>(ncclDevComm*)", "communication"),
        ("rccl_main_kernel(ncclDevComm*)", "communication"),
        ("_Z23ncclDevKernel_Generic_4P11ncclDevComm", "communication"),
        ("void scale<ncclKernelArgs>(float*)", "work"),
        ("ncclAllReduce", "work"),
        ("cudaStreamSynchronize_v3020", "idle"),
        ("hipEventSynchronize", "idle"),
        ("cuCtxSynchronize", "idle"),
        ("cudaMemcpy", "idle"),
        ("cudaMemcpy2DAsync", "work"),
        ("cudaStreamWaitEvent", "work"),
        ("customSynchronize", "work"),
        ("__amd_rocclr_copyBuffer", "copy"),
    ],
)
def test_a_name_tells_its_kind(name, kind):
    assert ask("trace", "usage", trace_of([event("", name, 0, 5)]))[0]["kind"] == kind


@pytest.fixture
def annotated():
    """A label around two kernels, and a wait that begins in the first and outlasts the second."""
    on_stream = {"pid": 0, "tid": 7}
    return trace_of(
        [
            event("user_annotation", "step", 0, 100),
            event("gpu_user_annotation", "step", 0, 100, **on_stream),
            event("kernel", "first", 0, 30, **on_stream),
            event("cuda_sync", "Stream Sync", 10, 70, **on_stream),
            event("kernel", "second", 40, 60, **on_stream),
            event("gpu_user_annotation", "third", 90, 100, **on_stream),
            event("kernel", "third", 90, 100, **on_stream),
        ]
    )


def test_waits_and_labels_on_a_stream_are_no_work_and_interrupt_no_kernel(annotated):
    run("export", annotated, "--format", "chrome", "-o", "exported.json")
    for trace in annotated, "exported.json":
        rows = [row for row in ask("trace", "usage", trace) if row["thread"] == 1]
        assert {row["name"]: (row["kind"], micro(row["time_s"])) for row in rows} == {
            "first": ("work", 30),
            "second": ("work", 20),
            "third": ("work", 10),
            "Stream Sync": ("idle", 20),
            "(overhead)": ("overhead", 20),
        }
        assert micro(ask("trace", "gpu", trace)[0]["compute_s"]) == 60
    assert flat(annotated)["first"] == (1, 30, 30)


def test_a_profile_keeps_kernels_out_of_the_hosts_regions(annotated):
    shares = by_path(ask("tree", annotated), "share")
    assert (shares["step"], shares["first"], shares["second"]) == approx((1, 0.3, 0.2))


def test_kernels_are_shares_of_the_runs_time_and_not_of_the_calls_that_launch_them():
    trace = kineto(Path(), STEP)
    assert by_path(ask("tree", trace), "share")["gemm"] == approx(400 / 1100)
    assert {row["name"]: row["share"] for row in ask("flat", trace)}["gemm"] == approx(400 / 1100)


def test_no_share_passes_the_whole_when_a_kernel_runs_on_many_streams():
    trace = kineto(Path(), [Activity("compute", s, 100, stream=s) for s in range(4)])
    assert ask("trace", "gpu", trace, "--by", "kernel")[0]["share"] == 1
    assert by_path(ask("tree", trace), "share")["gemm"] is None
    assert ask("flat", trace)[0]["share"] is None


@pytest.fixture
def ranks():
    """Rank r computes for 100 (r + 1), and all then communicate until 500."""
    for rank in range(4):
        end = 100 * (rank + 1)
        step = [Activity("compute", 0, end), Activity("communication", end, 500, stream=8)]
        events = kineto_events([*step, Activity("compute", 600, 610, launched=590)])
        trace_of(events, f"ranks/{rank}.json", distributedInfo={"rank": rank})
    return "ranks"


def test_the_efficiencies_are_those_of_the_gpus(ranks):
    found = ask("trace", "efficiency", ranks)
    assert (found["load_balance"], found["communication"]) == approx((260 / 410, 410 / 610))
    assert found["busiest_rank"] == 3
    assert f"overlaps: 1 ms, 41%. {NCCL} runs longest" in ask("trace", ranks)["loss"]["finding"]


@pytest.mark.parametrize("view", [[], ["gpu", "--by", "host"]])
def test_several_processes_give_the_same(ranks, view):
    args = ["trace", *view, ranks, "--format", "json"]
    assert on_processes(3, *args).stdout == run(*args).stdout


def test_the_chart_names_the_parts(ranks):
    run("trace", "gpu", ranks, "-o", "gpus.svg")
    assert {"compute", "communication", "host wait", "3 GPU 0"} <= set(svg_texts("gpus.svg"))


def test_a_trace_without_kernels_says_so():
    trace = trace_of([event("cpu_op", "add", 0, 5)])
    assert "no GPU runs a kernel or a copy in the trace" in fails("trace", "gpu", trace)
    assert ask("trace", trace)["gpu"] is None


def test_rocprofs_damaged_and_unread_files_are_explained():
    calls = gpu.rocprof_csv(Path("run"), STEP) / "70_hip_api_trace.csv"
    assert "name its kernel_trace.csv" in fails("trace", calls)
    whole = calls.read_text()
    calls.write_text(whole[:-3])
    assert "70_hip_api_trace.csv:6: the file is cut off" in fails("trace", "run")
    assert micro(ask("trace", "gpu", "run", "--partial")[0]["unknown_wait_s"]) == 300
    calls.write_text(whole.replace(",1040000,", ",1.04E+06,"))
    assert ":6: expected a time in whole nanoseconds, found '1.04E+06'" in fails("trace", "run")
    database = gpu.database(Path("70_results.db"), rocpd_metadata=("tag, value", []))
    assert "rocpd convert" in fails("trace", database)


def test_a_real_trace_gives_the_figures_of_holistic_trace_analysis(corpus):
    """Its version 0.5.0, with include_last_profiler_step."""
    trace = corpus.parent / "traces/chrome/kineto-two-ranks"
    found = [times(row) for row in ask("trace", "gpu", trace)]
    assert [(t["time"], t["compute"], t["idle"]) for t in found] == [
        (1222847, 210320, 675191),
        (1231186, 271973, 651136),
    ]
    overlaps = [100 * t["compute_communication"] / t["communication"] for t in found]
    assert overlaps == approx([14.95, 19.93], abs=0.005)
    stream = times(ask("trace", "gpu", trace, "--by", "stream")[0])
    assert [stream[cause] for cause in CAUSES[:3]] == [397917, 3765, 598335]
