"""Small files of other profilers and of benchmark harnesses, with round numbers."""

import json

PERF = """\
# hostname : node1
my app  7/8 [001] 10.000001:    2000000 cpu-clock:
\t    4005d6 _Z5solvei+0x16 (/bin/app)
\t    400700 main+0x20 (/bin/app)

my app  7/9 [000] 10.002001:    1000000 cpu-clock:
\t    7f0001 [unknown] (/lib/libm.so.6)
\t    4005e0 _Z5solvei+0x20 (/bin/app)
\t    400700 main+0x20 (/bin/app)

my app  7/8 [001] 10.003001:        500 cache-misses:u:
\t    400700 main+0x20 (/bin/app)

"""


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def pprof() -> bytes:
    """main calls solve, into which dot is inlined. Three samples are in dot, and one in main."""
    texts = [b"", b"samples", b"count", b"cpu", b"nanoseconds", b"main", b"solve", b"dot"]
    parts = [
        field(1, field(1, 1) + field(2, 2)),
        field(1, field(1, 3) + field(2, 4)),
        field(2, field(1, bytes([2, 1])) + field(2, varint(3) + varint(30_000_000))),
        field(2, field(1, 1) + field(2, 1) + field(2, 10_000_000)),
        field(4, field(1, 1) + field(4, field(1, 1))),
        field(4, field(1, 2) + field(4, field(1, 3)) + field(4, field(1, 2))),
        *(field(5, field(1, number) + field(2, number + 4)) for number in (1, 2, 3)),
        *(field(6, text) for text in texts),
    ]
    return b"".join(parts)


EVENTS = [("O", 0, 0), ("O", 1, 100), ("C", 1, 400), ("C", 0, 500)]
SPEEDSCOPE = json.dumps(
    {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": "main"}, {"name": "solve", "file": "a.py"}]},
        "profiles": [
            {
                "type": "evented",
                "unit": "milliseconds",
                "events": [{"type": kind, "frame": frame, "at": at} for kind, frame, at in EVENTS],
            },
            {"type": "sampled", "unit": "seconds", "samples": [[0, 1], [0]], "weights": [2, 1]},
        ],
    }
)

GPROF = """\
Flat profile:

Each sample counts as 0.01 seconds.
  %   cumulative   self              self     total
 time   seconds   seconds    calls  ms/call  ms/call  name
 75.00      3.00     3.00       30   100.00   100.00  dot(int, int)
 25.00      4.00     1.00                             main

index % time    self  children    called     name
                                                 <spontaneous>
[1]    100.0    1.00    3.00                 main [1]
                3.00    0.00      30/30          dot(int, int) [2]
-----------------------------------------------
                3.00    0.00      30/30          main [1]
[2]     75.0    3.00    0.00      30+5       dot(int, int) [2]
                                   5             dot(int, int) [2]
-----------------------------------------------
Index by function name
"""

MPIP = """\
@ mpiP
@ Command : ./app
@--- MPI Time (seconds) ---------------------------------------------------
Task    AppTime    MPITime     MPI%
   0         10          2    20.00
   1        9.5          5    52.63
   *       19.5          7    35.90
@--- Callsites: 2 ---------------------------------------------------------
 ID Lev File/Address        Line Parent_Funct             MPI_Call
  1   0 app.c                 12 solve                    Allreduce
  1   1 app.c                 40 main
  2   0 0x405893                 [unknown]                Barrier
@--- Callsite Time statistics (all, milliseconds): 3 ----------------------
Name              Site Rank  Count      Max     Mean      Min   App%   MPI%
Allreduce            1    0     10      300      200      100  20.00 100.00
Allreduce            1    1     10      500      400      300  42.11  80.00
Allreduce            1    *     20      500      300      100  30.77  85.71

Barrier              2    *      2    1e+03      500        0   5.13  14.29
@--- End of Report --------------------------------------------------------
"""


def google_benchmark(sizes: dict[str, list[int]]) -> str:
    """Each takes 2 ns for each element, on average over its two repetitions."""
    rows = [
        {"name": f"{name}/{size}/threads:2", "real_time": factor * size, "time_unit": "ns"}
        for name, own in sizes.items()
        for size in own
        for factor in (1.9, 2.1)
    ]
    return json.dumps({"context": {}, "benchmarks": rows})


def hyperfine() -> str:
    results = [
        {
            "command": f"app -j {n} in1",
            "mean": 8 / n,
            "times": [8 / n],
            "parameters": {"threads": n},
        }
        for n in (1, 2, 4)
    ]
    return json.dumps({"results": results})


def pytest_benchmark(factor: float = 1) -> str:
    tests = [
        {
            "fullname": f"t.py::test_sort[{n}]",
            "params": {"n": n},
            "stats": {
                "mean": factor * n,
                "rounds": 400,
                "data": [factor * n + (i % 8 - 3.5) / 100 for i in range(400)],
            },
        }
        for n in (1, 2)
    ]
    return json.dumps({"machine_info": {"node": "a"}, "benchmarks": tests})


def asv(number: int, seconds: float) -> str:
    """The result of commit `number`. The second of time_sort's four cases has failed."""
    lists = [["10", "20"], ["'a'", "'b'"]]
    return json.dumps(
        {
            "commit_hash": f"{number + 1:040x}",
            "date": 1_700_000_000_000 + number * 86_400_000,
            "params": {"machine": "m", "python": "3.12"},
            "result_columns": ["result", "params"],
            "results": {
                "s.time_sort": [[1, None, 3, 4], lists],
                "s.time_load": [[seconds], []],
                "s.peakmem_load": [[4096]],
            },
        }
    )


def reframe_old(ranks: int, seconds: float) -> str:
    start = f"2026-01-01T00:00:00|reframe 3.2|Wave_{ranks} on a:b using gnu|jobid={ranks}"
    end = f"ref=0 (l=None, u=None)|num_procs={ranks},big"
    return f"{start}|wall={seconds}|s|{end}\n{start}|speed={8 / seconds}|ns/day|{end}\n"


REFRAME = """\
result|job_completion_time|name|num_tasks|system|partition|wall_value|wall_unit|wall_ref
pass|2026-01-01T00:00:00|Wave %size=9|2|a|b|8.0|s|0
pass|2026-01-01T00:00:10|Wave %size=9|4|a|b|5.0|s|0
fail|2026-01-01T00:00:20|Wave %size=9|4|a|b|null|s|0
"""

PROFILES = {
    "perf": PERF.encode(),
    "pprof": pprof(),
    "speedscope": SPEEDSCOPE.encode(),
    "gprof": GPROF.encode(),
    "mpip": MPIP.encode(),
}
HARNESSES = {
    "google-benchmark": google_benchmark({"BM_a": [8, 16]}),
    "hyperfine": hyperfine(),
    "pytest-benchmark": pytest_benchmark(),
    "asv": asv(0, 2),
    "reframe": REFRAME,
    "reframe-old": reframe_old(2, 8),
}
