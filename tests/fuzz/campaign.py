"""campaign.py BUILD SECONDS JOBS [PARSER...]: seed the fuzzers from the writers, and run them.

Inputs are kept in BUILD/corpus from run to run, and what fails in BUILD/found.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from cli import profiles
from writers import extrap, gpu, kokkos, logs, others, probe_events, traces, trees
from writers.all import WRITERS
from writers.model import random_profile, save

TREE = "main 1 {a 2 {b 3}, b 4}"
STORED = Path(__file__).parents[1] / "stored"
TEXTS = {
    "folded": ["main;a 2\nmain;a;b 3.5\n"],
    "table": ['Title\n\nRegion;ranks;time (ms);unit\n"a;b";8;1.234,5;s\nc;8;0:01:02;\nTotal;;9\n'],
    "record": [file.read_text() for file in sorted(STORED.glob("record-*.json"))],
    "study": [(STORED / "study-1.json").read_text()],
    "probe": [
        "treering-probe 1\nmpi-rank 0\nmemory 8 Host\nregion 1 0 0 1 90 0 a\n"
        "region 2 1 1 1 50 0 b\ncall 3 1 0 2 10 16 MPI_Send\ndropped 0\nunbalanced 0\nend\n",
        "\n--next file--\n".join(
            file.read_text() for file in sorted(STORED.glob("probe-2/*.probe"))
        ),
    ],
    "history": [
        (STORED / "results-1.json").read_text(),
        "commit,date,benchmark,value\n"
        + "".join(f"c{i},2026-01-{i + 1:02},a,{1 + i // 6}.5\n" for i in range(12)),
        '{"results": [{"command": "a", "times": [1, 2], "exit_codes": [0, 0]}]}',
        '{"a": {"latency": {"value": 5}}}',
        '{"context": {}, "benchmarks": [{"name": "a", "real_time": 2, "time_unit": "ms"}]}',
        'x = {"lastUpdate": 1, "entries": {"s": [{"commit": {"id": "c"}, "date": 1, '
        '"benches": [{"name": "a", "value": 2, "unit": "us"}]}]}}',
        '{"format": "treering-comparison", "version": 1, "threshold": 0.05, "benchmarks": ['
        '{"verdict": "slower", "old": 1, "change": 1, "regions": [{"region": "a", "share": 1}]}]}',
    ],
    "evidence": [
        (STORED / "assessment-1.json").read_text(),
        (STORED / "machine-1.json").read_text(),
        "cores,seconds\nserial,7\n1,8\n2,0:05\n4,3\n",
        "nodes;size;time [min]\n1;10;8\n2;10;7,5\n2;20;9\n4;20;5\n",
        "Region a, Group 1: MEM_DP\n| Metric | HWThread 0 | HWThread 1 |\n"
        "| Runtime (RDTSC) [s] | 2 | 2 |\n| DP [MFLOP/s] | 9 | 8 |\n"
        "| Memory bandwidth [MBytes/s] | 70 | 0 |\n",
        "LIKWID MICRO BENCHMARK\nTest: triad\nUsing 2 threads\nSize (Byte): 9000\nMByte/s: 50\n",
        "Sockets: 2\nCores per socket: 4\nHardware Thread Topology\nLevel: 2\nSize: 1 MB\n"
        "Cache groups: ( 0 1 ) ( 2 3 )\nTotal memory: 900 MB\n",
        "# darshan log version: 3.41\n# nprocs: 4\n# run time: 9\n# POSIX module data\n"
        "total_POSIX_F_READ_TIME: 2\n# agg_time_by_slowest: 1\n",
        '"ID","Process ID","Kernel Name","Device","Metric Name","Metric Value"\n'
        '"0","1","k","0","sm__sass_thread_inst_executed_op_ffma_pred_on.sum","1,000"\n',
        "index, utilization.gpu [%], memory.used [MiB]\n0, 50 %, 9 MiB\n",
        "# gpu sm fb\n# Idx % MB\n0 50 9\n",
    ],
    "campaign": [
        "repeat 2\nparam n = 1, 2\nderive m = n^2\nfigure r [B/s]:higher = (\\d+)\n"
        "[a]\nenv X = {m}\ntimeout 2m\ncommand sh -c 'echo {n} {{x}}'\n",
        "&mesh nx=64, v=1,2 /\n<time>\ncfl = 0.3 # c\na:\n  b: 'c'\n",
        '{"a": {"b": [1, 2], "c": {}}, "d": null}',
    ],
    "selection": [
        'time > 1 and not (name starts with "MPI_" or depth <= 2) or name ~ "s.*"',
        'MATCH (".", p)->("*")->(q) WHERE p."time" >= 1 AND {q."name" =~ "MPI.*" OR q IS LEAF}',
        '[{"name": "main", "time": ["> 0", "< 9"]}, "*", [2, {"depth": 1}]]',
        "share = 100 * time / (`time (inc)` + 1) ^ 2",
        "runs/*-{ranks}cores.json",
        "O(p^(3/2) log^2 n / sqrt(p) + 1)",
        "{?callpath} {model:latex} {rss:>9.2e}",
        "{points: sep:';'; format:'{point: format:'{coordinate}'}'}",
    ],
}


def trace_seeds(scratch: Path) -> Iterator[tuple[str, bytes]]:
    def joined(folder: Path, *names: str) -> bytes:
        return b"\n--next file--\n".join((folder / name).read_bytes() for name in names)

    rng = random.Random(1)
    tracks = [traces.random_track(rng, 0, 99), traces.call("MPI_Recv", 5, 50)]
    for name, write in traces.WRITERS.items():
        path = write(scratch / name, tracks)
        if path.is_dir():
            yield name.removesuffix("-pairs"), max(path.iterdir()).read_bytes()
        else:
            yield name, joined(path.parent, "trace.db", "meta.db", "profile.db")
    run = gpu.random_run(rng)[::6]
    yield "chrome", gpu.kineto(scratch / "kineto", run).read_bytes()
    yield "chrome", gpu.rocprof_json(scratch / "rocprof", run).read_bytes()
    yield "nsight", gpu.nsight(scratch / "kernels", run).read_bytes()
    files = [f"{gpu.PID}_{name}_trace.csv" for name in ("kernel", "hip_api", "memory_copy")]
    yield "rocprof", joined(gpu.rocprof_csv(scratch / "rocprof", run), *files)
    folder = traces.projections(scratch / "logs", traces.TWO_PROCESSORS).parent
    yield "projections", joined(folder, "app.sts", "app.0.log", "app.1.log")
    yield "probe-events", b"\n--next file--\n".join(probe_events.seed())
    yield "events", rng.randbytes(600)


def log_seeds() -> Iterator[tuple[str, bytes]]:
    then = "\n--next file--\n"
    yield from (("log", text.encode()) for text in logs.LOGS.values())
    yield "gptl", (logs.gptl() + then + logs.GPTL_SUMMARY).encode()
    yield "patterns", (logs.PATTERNS + then + logs.wave()).encode()
    yield from others.PROFILES.items()
    yield from (("harness", text.encode()) for text in others.HARNESSES.values())


def seeds(scratch: Path) -> Iterator[tuple[str, bytes]]:
    yield from log_seeds()
    yield from trace_seeds(scratch)
    profile = random_profile(1, 5, 2, ["a", "b"])
    for name, write in WRITERS.items():
        path = write(scratch / name, profile)
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        content = b"\n--next file--\n".join(file.read_bytes() for file in files[-2:])
        yield re.sub("-(packed|flat|literal)$|(?<=table)-json", "", name), content
    timed = [("step", 1, 9.0, True), ("copy", 4, 1.0, False)]
    yield "kokkos-dat", kokkos.kernels_dat(scratch / "k", timed).read_bytes()
    yield "kokkos-json", kokkos.kernels_json(scratch / "k", timed).read_bytes()
    yield "cali", profiles.spot(scratch / "c", TREE, TREE, exclusive=True).read_bytes()
    yield "cali", profiles.per_rank(scratch / "c", TREE, TREE, size=30).read_bytes()
    yield "json-split", profiles.json_split(scratch / "j", TREE, TREE).read_bytes()
    kernels: extrap.Kernels = {("main->a", "time"): {(1.0, 2.0): [1.0, 2.0], (2.0, 2.0): [3.0]}}
    for form in extrap.WRITERS.values():
        yield "extrap", form(scratch / "e", "pn", kernels).read_bytes()
    thicket = trees.graph_frame(profile)
    thicket["dataframe"] = [{"node": 1, "profile": 7, "avg#inclusive#sum#time.duration": 1}]
    yield "hatchet", json.dumps(thicket | {"metadata": [{"profile": 7, "jobsize": "8"}]}).encode()
    yield from ((name, text.encode()) for name, texts in TEXTS.items() for text in texts)


def fuzz(build: Path, parser: str, seconds: str) -> bool:
    command = [
        f"{build}/tests/fuzz/fuzz-{parser}",
        f"{build}/corpus/{parser}",
        f"-max_total_time={seconds}",
        f"-artifact_prefix={build}/found/{parser}-",
        "-timeout=10",
        "-malloc_limit_mb=1024",
    ]
    environment = os.environ | {
        "G_SLICE": "always-malloc",
        "G_DEBUG": "fatal-warnings",
        "LSAN_OPTIONS": f"suppressions={Path(__file__).parents[1]}/leaks.supp:print_suppressions=0",
    }
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, errors="replace"
    )
    lines = [line for line in done.stderr.splitlines() if not re.match(r'#\d|["\t]', line)]
    print(f"{parser}: " + "\n".join(lines[-60:] if done.returncode else lines[-1:]), flush=True)
    return done.returncode == 0


def main() -> int:
    build, seconds, jobs, chosen = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), sys.argv[4:]
    (build / "found").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        for number, (parser, content) in enumerate(seeds(Path(scratch))):
            save(build / "corpus" / parser / f"seed-{number}", content)
    parsers = chosen or sorted(folder.name for folder in (build / "corpus").iterdir())
    with ThreadPoolExecutor(jobs) as pool:
        return not all(list(pool.map(lambda parser: fuzz(build, parser, seconds), parsers)))


if __name__ == "__main__":
    sys.exit(main())
