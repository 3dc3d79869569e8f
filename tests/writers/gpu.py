"""One run on GPUs, as each of their tracers writes it. Times are whole microseconds."""

import csv
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from writers.model import save
from writers.traces import database, thread_id

NCCL = "ncclDevKernel_AllReduce_Sum_f32_RING_LL"
PID = 70


class Activity(NamedTuple):
    kind: str  # compute, communication or copy
    start: int
    end: int
    launched: int | None = None  # by a call that lasts a microsecond
    stream: int = 7
    gpu: int = 0

    def name(self, copy: str) -> str:
        return {"compute": "gemm", "communication": NCCL, "copy": copy}[self.kind]


def random_run(rng: random.Random) -> list[Activity]:
    """Two GPUs with three streams each. No two activities of a GPU start together."""
    run = []
    for gpu in range(2):
        for stream in range(3):
            now = 300 + stream
            for _ in range(12):
                start = now + 3 * rng.choice([0, 1, 3, 12, 40])
                now = start + 3 * rng.randrange(1, 15)
                launched = rng.choice([None, *(start - rng.randrange(1, 200) for _ in range(5))])
                kind = rng.choice(["compute", "compute", "communication", "copy"])
                run.append(Activity(kind, start + 3000 * gpu, now + 3000 * gpu,
                                    launched and launched + 3000 * gpu, stream, gpu))  # fmt: skip
    return run


def event(category: str, name: str, start: int, end: int, **more: Any) -> dict[str, Any]:
    fields = {"ph": "X", "cat": category, "name": name, "ts": start, "dur": end - start}
    return fields | {"pid": PID, "tid": PID} | more


def kineto_events(run: list[Activity], thread: int = PID) -> list[dict[str, Any]]:
    events = []
    for number, a in enumerate(run, 1):
        args = {"correlation": number}
        category = "gpu_memcpy" if a.kind == "copy" else "kernel"
        name = a.name("Memcpy HtoD (Pinned -> Device)")
        events.append(event(category, name, a.start, a.end, pid=a.gpu, tid=a.stream, args=args))
        if a.launched is not None:
            times = a.launched, a.launched + 1
            events.append(event("cuda_runtime", "cudaLaunchKernel", *times, tid=thread, args=args))
    return events


def kineto(folder: Path, run: list[Activity]) -> Path:
    return save(folder / "trace.json", json.dumps({"traceEvents": kineto_events(run)}))


def nsight(folder: Path, run: list[Activity]) -> Path:
    names = ["cudaLaunchKernel_v7000", "gemm", NCCL]
    place = "start, end, correlationId, globalPid, deviceId, streamId"
    kernels, copies, calls = [], [], []
    for number, a in enumerate(run, 1):
        row = (1000 * a.start, 1000 * a.end, number, thread_id(PID, 0), a.gpu, a.stream)
        if a.kind == "copy":
            copies.append((*row, 1))
        else:
            kernels.append((*row, names.index(a.name(""))))
        if a.launched is not None:
            calls.append((1000 * a.launched, 1000 * a.launched + 1000, number, thread_id(PID, PID)))
    return database(
        folder / "report.sqlite",
        StringIds=("id INTEGER PRIMARY KEY, value", list(enumerate(names))),
        CUPTI_ACTIVITY_KIND_KERNEL=(f"{place}, shortName", kernels),
        CUPTI_ACTIVITY_KIND_MEMCPY=(f"{place}, copyKind", copies),
        CUPTI_ACTIVITY_KIND_RUNTIME=(
            "start, end, correlationId, globalTid, nameId",
            [(*call, 0) for call in calls],
        ),
    )


def rocprof_json(folder: Path, run: list[Activity]) -> Path:
    """The first rocprof: processes are sections, times are strings, and arrows join launches."""
    sections = {2: "CPU HIP API", 1: "COPY", 6: "GPU0", 7: "GPU1"}
    events: list[dict[str, Any]] = [{}]
    events += [
        {"args": {"name": name}, "ph": "M", "pid": pid, "name": "process_name"}
        for pid, name in sections.items()
    ]

    def add(name: str, pid: int, tid: int, start: int, end: int, **args: str) -> None:
        times = {"ts": str(start), "dur": str(end - start)}
        args["BeginNs"] = str(1000 * start)
        events.append({"ph": "X", "name": name, "pid": pid, "tid": tid, **times, "args": args})

    flows = []
    for number, a in enumerate(run):
        pid = 1 if a.kind == "copy" else 6 + a.gpu
        add(a.name("CopyHostToDevice"), pid, a.stream, a.start, a.end, **{"dev-id": str(a.gpu)})
        if a.launched is not None:
            add("hipLaunchKernel", 2, PID, a.launched, a.launched + 1)
            flow = {"cat": "DataFlow", "id": number, "name": "dep"}
            flows.append(flow | {"ts": a.launched, "ph": "s", "pid": 2, "tid": PID})
            flows.append(flow | {"ts": a.start, "ph": "t", "pid": pid, "tid": a.stream})
    return save(folder / "results.json", json.dumps({"traceEvents": events + flows}))


def rocprof_csv(folder: Path, run: list[Activity]) -> Path:
    """rocprofv3's files, in which the CPU is an agent too."""
    last = "Correlation_Id Start_Timestamp End_Timestamp"
    headings = {
        "kernel": f"Kind Agent_Id Queue_Id Thread_Id Kernel_Name {last} Grid_Size_X",
        "memory_copy": f"Kind Direction Stream_Id Source_Agent_Id Destination_Agent_Id {last}",
        "hip_api": f"Domain Function Process_Id Thread_Id {last}",
    }
    rows: dict[str, list[list[Any]]] = {name: [text.split()] for name, text in headings.items()}
    for number, a in enumerate(run, 1):
        agent, times = f"Agent {a.gpu}", [number, 1000 * a.start, 1000 * a.end]
        if a.kind == "copy":
            copy = ["MEMORY_COPY", "MEMORY_COPY_HOST_TO_DEVICE", a.stream, "Agent 9", agent]
            rows["memory_copy"].append(copy + times)
        else:
            rows["kernel"].append(["KERNEL_DISPATCH", agent, a.stream, PID, a.name(""), *times, 64])
        if a.launched is not None:
            times = [number, 1000 * a.launched, 1000 * a.launched + 1000]
            rows["hip_api"].append(["HIP_RUNTIME_API", "hipLaunchKernel", PID, PID, *times])
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in rows.items():
        with (folder / f"{PID}_{name}_trace.csv").open("w", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(content)
    return folder


WRITERS: dict[str, Callable[[Path, list[Activity]], Path]] = {
    "kineto": kineto,
    "nsight": nsight,
    "rocprof-json": rocprof_json,
    "rocprof-csv": rocprof_csv,
}
