"""What the formats' own documentation allows, and what their writers really write."""

import json
import subprocess
from shutil import which

import pytest
from assessing import likwid, node, save
from profiles import GLOBAL, STRING, Cali, write
from pytest import approx
from support import ask, fails, run, values
from tracing import archive, require
from tracing import flat as trace_flat
from writers.traces import call, database, thread_id


def flat(text, *options):
    """{name: [exclusive, inclusive]}"""
    rows = ask("flat", write("profile", text), *options)
    return {row["name"]: list(row["metrics"].values()) for row in rows}


MAIN = "fl=a.c\nfn=main\n1 30\ncfi=b.c\ncfn=inner\ncalls=2 5\n1 70\n"
INNER = "fl=b.c\nfn=inner\n5 70\n"


@pytest.mark.parametrize(
    "text",
    [
        f"events: Ir\n{MAIN}{INNER}",
        f"creator: yappi\nevents: Ticks\n{MAIN}{INNER}".rstrip(),
        f"events: Ir\nsummary: 100\n{MAIN}{INNER}".rstrip(),
        f"cmd: app 'first\n2nd line'\ntimeframe (BB): 0 - 9\nevents: Ir\n{MAIN}{INNER}",
        f"events: Ir\n{MAIN}==== NEW PROFILING FILE ====\nevents: Ir\n{INNER}",
        f"events: Ir\nob=(1) app\n{MAIN}ob=(2)\n{INNER}".replace("cfi", "cob=(2)\ncfi"),
        f"events: Ir\n{MAIN.replace('cfi=b.c', '')}{INNER}",
        f"events: Ir\n{MAIN.replace('calls', 'rcalls')}{INNER.replace('70', '0x46')}",
        f"events: Ir\nfl=c.c\nfn=(1) main\nfn=(2) inner\nfn=(3) unused\n{MAIN}{INNER}",
        f"events: Ir\n{MAIN}fl=b.c\nfn=inner\njump=1 6\n5 40\nfi=b.h\njcnd=1/2 7\n+1\n* 30\n",
    ],
)
def test_callgrind_in_many_spellings(text):
    assert flat(text) == {"inner": [70, 70], "main": [30, 100]}


def test_callgrind_tells_static_functions_apart_by_their_files():
    text = "events: Ir\nfl=a.c\nfn=main\n1 0\ncfn=(2) init\ncalls=1 5\n1 100\n"
    text += "cfi=x/b.c\ncfn=(2)\ncalls=1 5\n2 900\nfn=(2)\n5 100\nfl=x/b.c\nfn=(2)\n5 900\n"
    assert flat(text) == {"init (b.c)": [900, 900], "init (a.c)": [100, 100], "main": [0, 1000]}
    assert "init (x/b.c)" in flat(text.replace("a.c", "y/b.c"))


def test_cachegrinds_inlined_headers_count_for_their_function():
    assert flat("events: Ir\nfl=vector\nfn=f\n1 5\nfl=a.c\nfn=f\n1 2\n") == {"f": [7, 7]}


def test_callgrind_files_that_lack_costs():
    empty = write("out", "version: 1\ncreator: callgrind-3.5\nevents: Ir\nsummary: 0\ntotals: 0\n")
    assert "this dump of callgrind holds no costs" in fails("flat", empty)
    cut = f"creator: callgrind-3.19\nevents: Ir\n{MAIN}{INNER}6 1"
    assert "--partial reads what it has" in fails("flat", write("out", cut))
    assert flat(cut, "--partial")["inner"] == [70, 70]


@pytest.mark.skipif(not which("valgrind"), reason="there is no valgrind")
def test_callgrind_itself_with_jumps_and_instructions():
    options = ["--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file=out"]
    subprocess.run(["valgrind", "-q", "--tool=callgrind", *options, "true", "a\nb"], check=True)
    with open("out", encoding="utf-8") as file:
        (total,) = (int(line.split()[1]) for line in file if line.startswith("totals:"))
    assert sum(values("out", "-m", "Ir").values()) == approx(total)


def dot(outer, inner):
    return (
        "digraph {\n\tgraph [fontname=Arial, nodesep=0.125, ranksep=0.25];\n"
        f'\t1 [label="{outer}"];\n\t1 -> 2 [label="75.00%\\n2×"];\n\t2 [label="{inner}"];\n}}\n'
    )


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        (r"f\n0.4\n(0.1)\n1×", r"g\n0.3\n(0.3)\n2×", {"f": [0.1, 0.4], "g": [0.3, 0.3]}),
        (r"f\n(25%)\n4\n(1)\n100%", r"g\n(75%)\n3\n(3)\n75%", {"f": [1, 4], "g": [3, 3]}),
        (r"f\n(25%)\n1×", r"g\n(75%)\n2×", {"f": [25, None], "g": [75, None]}),
        (
            r"app\nlib\nf<int,\nlong>(char\nconst*)\n100%\n(25%)\n1",
            r"42\n75%\n(75%)\n2",
            {"f<int,long>(char const*)": [25, 100], "42": [75, 75]},
        ),
    ],
)
def test_gprof2dot_with_any_labels(outer, inner, expected):
    assert flat(dot(outer, inner)) == expected


def test_gprof2dot_without_own_times_says_how_to_get_them():
    file = write("g.dot", dot(r"f\n100%", r"g\n75%"))
    assert "add --node-label self-time-percentage" in fails("flat", file)


def test_folded_stacks_among_other_lines():
    text = "Sampling\n# 99 Hz\n// host 1\nmain;a; 3\n//host/app;b 2\n 4\nmain 1\ndone sampling\n"
    file = write("stacks", text)
    own = {path: value for path, value in values(file).items() if value}
    assert own == {"main": 1, "main/a": 3, "//host/app/b": 2, "(no stack)": 4}
    assert "lines that are no stacks: 2" in run("tree", file).stderr
    for damaged in "main;c\n", "main 1,5\n", "mai":
        assert "stacks:9: expected 'a;b;c VALUE'" in fails("tree", write("stacks", text + damaged))


def chrome(*events):
    keys = ("ph", "name", "ts", "dur", "cat")
    rows = [dict(zip(keys, event, strict=False)) | {"pid": 1, "tid": 1} for event in events]
    return write("t.json", json.dumps(rows))


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ("Ba0 Bb4 Ea4 Eb9", {"a": (1, 4, 4), "b": (1, 5, 5)}),
        ("Bb0 Ba0 Eb4 Ea9", {"a": (1, 9, 5), "b": (1, 4, 4)}),
        ("Ba0 Ba4 Ea4 Ea9", {"a": (2, 9, 9)}),
    ],
)
def test_chromes_events_of_one_instant_come_in_any_order(events, expected):
    trace = chrome(*((phase, name, int(time)) for phase, name, time in events.split()))
    assert trace_flat(trace) == expected
    assert "repaired" not in run("trace", "flat", trace).stderr


def test_a_kernel_cannot_cover_later_ones():
    later = [("X", "matmul", start, 50, "kernel") for start in (110, 210)]
    step = ("X", "step", 100, 200, "gpu_user_annotation")
    assert trace_flat(chrome(step, *later, ("X", "add", 100, 9000, "kernel"))) == {
        "step": (1, 200, 90),
        "matmul": (2, 100, 100),
        "add": (1, 10, 10),
    }


def test_unescaped_windows_paths():
    names = [r"app\core\utils.py(7): go", r"torch\nn\functional.py(9): relu"]
    events = ",".join(f'{{"ph":"X","name":"{name}","ts":0,"dur":1}}' for name in names)
    assert set(trace_flat(write("t.json", f"[{events}]"))) == set(names)


def test_a_trace_without_calls_says_what_it_has():
    trace = chrome(("b", "a", 0), ("C", "memory", 1), ("C", "memory", 2))
    assert "only 1 asynchronous span and 2 counter values" in fails("trace", "flat", trace)


STRINGS = ("id INTEGER PRIMARY KEY, value", [(1, "poll")])


@pytest.mark.parametrize("normalised", [False, True])
def test_nsights_files_meet_in_utc(normalised):
    require("sqlite")
    utc = 17 * 10**17
    for rank, session in enumerate([utc, utc + 3 * 10**9]):
        start = utc + 5 * 10**9 - (0 if normalised else session)
        solve = (start, start + 10**9, 59, "solve", thread_id(7 + rank, 7 + rank))
        database(
            write(f"run/{rank}.sqlite", ""),
            StringIds=STRINGS,
            NVTX_EVENTS=("start, end, eventType, text, globalTid", [solve]),
            TARGET_INFO_SESSION_START_TIME=("utcEpochNs", [(session,)]),
            META_DATA_EXPORT=(
                "name, value",
                [("EXPORT_PARAM_TIME_NORMALIZE", json.dumps(normalised))],
            ),
        )
    assert ask("trace", "info", "run")["duration_s"] == approx(1)


def test_an_nsight_export_without_calls_says_what_it_has():
    require("sqlite")
    file = database(
        write("r.sqlite", ""),
        StringIds=STRINGS,
        OSRT_API=("start, end, nameId, globalTid", [(1, 9, 1, 1)]),
        COMPOSITE_EVENTS=("start", [(1,)]),
    )
    assert "only OSRT_API and CPU samples; record them with" in fails("trace", "flat", file)


def test_otf2_files_with_a_line_end_appended():
    trace = archive(call("main", 0, 10, call("solve", 2, 6)))
    before = trace_flat(trace)
    folder = trace if trace.is_dir() else trace.parent
    for file in [*folder.rglob("*.def"), *folder.rglob("*.evt")]:
        file.write_bytes(file.read_bytes() + b"\n")
    assert trace_flat(trace) == before


def test_a_caliper_global_that_is_set_twice_keeps_both_values():
    cali = Cali()
    cali.record([cali.region(["main"])], {cali.attribute("sum#time.duration"): 1})
    last = None
    for key, value in ("solver", "cg"), ("mesh", "a"), ("solver", "amg"), ("mesh", "a"):
        last = cali.node(cali.attribute(key, STRING, GLOBAL), value, last)
    file = write("a.cali", "\n".join([*cali.lines, f"__rec=globals,ref={last}\n"]))
    metadata = ask("info", file)["runs"][0]["metadata"]
    assert (metadata["solver"], metadata["mesh"]) == ("[cg,amg]", "a")


def group(name, rows, event="INSTR_RETIRED_ANY"):
    block = likwid(name, {"Runtime (RDTSC) [s]": [2]} | {row: [v] for row, v in rows.items()})
    events = f"\n| Event | Counter | HWThread 0 |\n| {event} | PMC0 | 1 |\n"
    return block.replace("\n", events, 1)


def core(*groups):
    return ask("assess", node(), *(save(f"{i}.txt", g) for i, g in enumerate(groups)))["core"]


@pytest.mark.parametrize(
    ("event", "gflops"),
    [
        ("RETIRED_SSE_AVX_FLOPS_ALL", 4),
        ("UOPS_RETIRED_PACKED_SIMD", 4),
        ("RETIRED_SSE_AVX_FLOPS_ALL_DP_PACKED", 8),
    ],
)
def test_likwids_precisions_are_added_only_if_they_count_other_events(event, gflops):
    both = [group(f"FLOPS_{p}", {f"{p} [MFLOP/s]": 4000}, event) for p in ("DP", "SP")]
    assert core(*both)["flops"] == approx(gflops * 1e9)


def test_likwid_on_arm_counts_the_vectors():
    rates = {"FP": 100, "FP+SVE128": 1100, "FP+SVE256": 2100, "FP+SVE512": 4100}
    a64fx = group("FLOPS_DP", {f"DP ({kind}) [MFLOP/s]": rate for kind, rate in rates.items()})
    assert core(a64fx)["flops"] == approx(4.1e9)
    assert core(group("FLOPS", {"FP rate [MFLOP/s]": 3000}))["flops"] == approx(3e9)


@pytest.mark.parametrize(
    "halves",
    [
        ("bandwidth (channels 0-3)", "bandwidth (channels 4-7)"),
        ("read bandwidth", "write bandwidth"),
    ],
)
def test_halves_of_the_memory_traffic_count_only_together(halves):
    flops = group("FLOPS_DP", {"DP [MFLOP/s]": 4000})
    first, second = (
        group("MEM", {f"Memory {half} [MBytes/s]": rate})
        for half, rate in zip(halves, (3000, 1000), strict=True)
    )
    assert core(first, flops, second)["bandwidth"] == approx(4e9)
    alone = core(flops, first)
    assert alone["bandwidth"] is None
    assert any("only half was counted" in warning for warning in alone["warnings"])
