"""The scores, from files. Each expected value follows from the method's formulas."""

import json
import random
from pathlib import Path

import pytest
from assessing import (
    NINE,
    TOPICS,
    darshan,
    flops,
    likwid,
    ncu,
    node,
    save,
    timings,
    traffic,
    warned,
)
from pytest import approx
from support import ROOT, ask, fails, read_csv, run, start, svg_texts

SWEEP = "1,120 2,60 4,37.5 8,25 16,30"  # 100%, 100%, 80%, 60% and 25%


def extent(found):
    return tuple(found["intra_node"][key] for key in ("p80", "p60", "rating"))


def over_nodes(rows, *options):
    return timings(rows, *options, heading="nodes,size,seconds")["inter_node"]


def everything():
    return (
        node(),
        save("flops.txt", flops([7000]) + traffic([5000])),
        save("io.txt", darshan(2, 10, POSIX_F_WRITE=2)),
        save("ncu.csv", ncu(**NINE | {"ffma": 10**9})),
        *("--gpu-gflops", 4, "--run-time", 1),
        *("--timings", save("cores.csv", "cores,seconds\n1,8\n2,4\n4,4\n")),
        *("--timings", save("nodes.csv", "nodes,seconds\n1,8\n2,5\n")),
    )


def test_a_topic_without_evidence_has_no_score_and_says_how_to_get_one():
    found = timings(SWEEP)
    for topic in (found[key] for key in TOPICS if key != "intra_node"):
        assert (topic["score"], topic["rating"]) == (None, None)
        assert topic["finding"] and topic["advice"] and topic["command"]


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (SWEEP, [], (4, 8, "red")),
        (SWEEP, ["--node-cores", 5], (4, 4, "green")),
        (SWEEP, ["--node-cores", 12], (4, 8, "amber")),
        (SWEEP, ["--serial-time", 60], (0, 0, "red")),
        (SWEEP, ["--thresholds", 0.5, 0.25], (8, 16, "green")),
        ("1,8 2,8 4,2", [], (4, 4, "green")),  # after a dip
        ("4,10 8,7", [], (4, 8, "amber")),  # the smallest run stands for the serial one
        ("1,8 2,9 2,4", [], (2, 2, "green")),  # the fastest repeat
        ("serial,6 1,8 2,5", [], (0, 2, "amber")),
        ("1,8 2,4", ["--node-cores", 64], (2, 2, None)),  # it ends too early to tell
        ("1,8", [], (None, None, None)),
    ],
)
def test_within_a_node(rows, options, expected):
    assert extent(timings(rows, *options)) == expected


def test_amdahls_serial_share():
    assert timings("2,55 10,19")["intra_node"]["serial_share"] == approx(0.1)


@pytest.mark.parametrize(
    ("after_increases", "rating"),
    [
        ([0.8] * 8 + [0.7] * 2, "green"),
        ([0.9] * 7 + [0.7] * 3, "amber"),
        ([0.9] * 9 + [0.5], "amber"),
        ([0.9] * 5 + [0.5] * 5, "red"),
    ],
)
def test_over_nodes_the_efficiencies_after_increases_count(after_increases, rating):
    rows = ["1,1,100"]
    for size, efficiency in enumerate(after_increases, 2):  # on as many nodes as the size
        rows += [
            f"{size},{size - 1},{100 * (size - 1) / size / 0.5}",
            f"{size},{size},{100 / efficiency}",
        ]
    topic = over_nodes(" ".join(rows))
    assert (topic["increases"], topic["rating"]) == (10, rating)
    assert topic["score"] == approx(sum(e >= 0.8 for e in after_increases) / 10)


def test_the_cost_may_grow_faster_than_the_size():
    rows = "1,10,100 2,10,100 2,20,450"
    assert over_nodes(rows)["efficiency"] == approx(2 * 100 / 900)
    assert over_nodes(rows, "--cost-exponent", 3)["efficiency"] == approx(8 * 100 / 900)


def test_a_larger_problem_that_was_not_needed_is_no_increase():
    topic = over_nodes("1,1,100 2,1,50 1,2,300 2,2,150")
    assert (topic["increases"], topic["rating"]) == (0, "green")


@pytest.mark.parametrize("rows", ["1,1,100 2,1,90", "1,1,100 2,1,90 2,2,100 4,2,100"])
def test_a_sweep_that_ends_in_a_stall_is_not_green(rows):
    topic = over_nodes(rows)
    assert (topic["score"], topic["rating"]) == (None, None)
    assert "no larger problem was tried" in topic["finding"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffCores;Time [s]\r\n1;120,0\r\n2;60,0\r\n4;37,5\r\n8;25,0\r\n16;30,0\r\n",
        "Strong scaling\n\nTHREADS\tElapsed (min)\n1\t2\n\n2\t1\n4\t0.625\n8\t0.4166\n16\t0.5\n",
        "speed-up,wall,no. of cores\n4,30 s,16\n1,120 s,1\n2,60 s,2\n3.2,37500 ms,4\n4.8,25 s,8\n",
        "ranks,threads,runtime\n1,1,0-00:02:00\n2,1,1:00\n2,2,0m37.5s\n2,4,25\n4,4,0:30\n8,8,\n",
    ],
)
def test_timings_as_people_save_them(text):
    assert extent(ask("assess", "--timings", save("times.csv", text))) == (4, 8, "red")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cores,seconds\n1,8\n2,0\n", "times.csv:3: expected a number above 0"),
        ("cores,seconds\n1.5,8\n2,4\n", "times.csv:2: expected a whole number"),
        ("cores,gcc time,icc time\n1,2,3\n", "--time-column"),
        ("speed,seconds\n1,8\n", "expected a column of cores"),
        ("cores,seconds,compiler\n1,8,gcc\n2,4,icc\n", "both 'gcc' and 'icc'"),
        ("cores,size,seconds\n1,1,8\n2,2,8\n", "strong scaling"),
        ("cores,seconds\n1,\n2,\n", "'seconds' is empty"),
        ("", "expected a row of headings"),
    ],
)
def test_timings_that_are_wrong_or_ambiguous(text, cause):
    assert cause in fails("assess", "--timings", save("times.csv", text))


def test_a_column_that_may_be_the_size_is_named():
    topic = timings("1,10,8,1 2,20,8,2", heading="cores,cells,seconds,speedup")["intra_node"]
    assert warned(topic, "times.csv: the column 'cells' is not used")
    assert not warned(topic, "speedup")


def test_tables_of_two_sizes_make_no_sweep_over_cores():
    other = ("--timings", save("other.csv", "cores,size,seconds\n1,1,8\n2,1,8\n"))
    topic = timings("1,2,16 2,2,8", *other, heading="cores,size,seconds")["intra_node"]
    assert (topic["rating"], topic["finding"][:29]) == (None, "The runs differ in their size")


def test_an_open_decimal_mark_can_be_named():
    table = ("--timings", save("times.csv", "cores;seconds\n1;2,000\n2;1,000\n"))
    for mark, seconds in (("comma", 2), ("point", 2000)):
        assert ask("assess", *table, "--decimal", mark)["intra_node"]["serial_seconds"] == seconds
    assert "--decimal" in fails("assess", *table)


def test_the_column_of_times_can_be_named():
    found = timings("1,8,9 2,4,9", "--time-column", "solve", heading="cores,Solve,total time")
    assert extent(found) == (2, 2, "green")


def test_the_core_is_scored_per_core_and_its_traffic_against_the_node():
    counts = save("flops.txt", flops([9000, 7000, 8000, 8000]) + traffic([15000, 0, 0, 0]))
    core = ask("assess", counts, node())["core"]
    assert (core["score"], core["rating"], core["bandwidth_share"]) == (0.8, "green", 0.75)


def test_counts_without_a_peak_or_without_operations_get_no_score():
    assert "peak" in ask("assess", save("a.txt", flops([9000])))["core"]["finding"]
    assert ask("assess", save("b.txt", flops([0])), node())["core"]["score"] is None


def test_stated_counts_take_their_time_from_the_sweep():
    core = timings("2,8 2,5 4,3", node(), "--flops", 70e9)["core"]
    assert (core["score"], core["rating"]) == (0.7, "amber")
    assert "--run-time" in fails("assess", "--flops", 1e9)


def single(mflops):
    return likwid("FLOPS_SP", {"Runtime (RDTSC) [s]": [2], "SP [MFLOP/s]": [mflops]})


def rates(*inputs):
    core = ask("assess", node(), *inputs)["core"]
    return core["flops"], core["bandwidth"]


def test_a_stated_count_replaces_only_its_own_kind():
    both = save("both.txt", flops([7000]) + traffic([5000]))
    assert rates(both, "--flops", 2e9) == (1e9, 5e9)
    assert rates(both, "--bytes", 2e9) == (7e9, 1e9)


@pytest.mark.parametrize("names", [("a", "b"), ("b", "a")])
def test_the_operations_of_both_precisions_are_added(names):
    core = ask("assess", save(names[0], flops([3000])), save(names[1], single(4000)))["core"]
    assert (core["flops"], core["seconds"], core["warnings"]) == (7e9, 2, [])


def test_bytes_that_other_cores_moved_are_left_out():
    core = ask("assess", node(), save("a", flops([7000]) + traffic([15000, 0, 0, 0])))["core"]
    assert (core["score"], core["bandwidth_share"], len(core["warnings"])) == (0.7, None, 1)
    assert warned(core, "counted on 4 cores, and the operations on 1")


@pytest.mark.parametrize("name", ["a.json", "z.json"])
def test_a_saved_assessment_gives_only_what_the_other_inputs_lack(name):
    run("assess", *everything(), "-o", name)
    others = [
        save("flops.txt", single(2000)),
        save("io.txt", darshan(4, 20, POSIX_F_WRITE=40)),
        save("ncu.csv", ncu(**NINE | {"fadd": 10**9})),
        node(ceilings=[{"name": "scalar", "unit": "FLOP/s", "one_core": 5e9}]),
    ]
    found = ask("assess", name, *others)
    assert found == ask("assess", *reversed(others), name, name)
    assert [found[key]["score"] for key in TOPICS] == [0.4, 0.5, 1, 0.25, 0.5]
    assert (found["core"]["bandwidth_share"], len(found["evidence"]["core"]["work"])) == (0.5, 1)


def test_no_ceiling_is_dropped_in_silence():
    run_of = "Test: triad\nUsing 1 threads\nSize (Byte): {}000\nMByte/s: 9000\n".format
    log = save("sizes.txt", "LIKWID MICRO BENCHMARK\n" + "".join(map(run_of, range(1, 18))))
    assert "sizes.txt:69: more ceilings than the limit" in fails("machine", log)


@pytest.mark.parametrize(
    ("cell", "between"), [("{}", ", "), ("{}", ";"), ('"{}"', ","), ("{}", "\t")]
)
def test_the_busiest_gpu_of_all_samples_counts(cell, between):
    def samples(name, *rows):
        rows = [("uuid", "utilization.gpu [%]", "memory.used [MiB]"), *rows]
        return save(
            name, "\n".join(["job 7", *(between.join(map(cell.format, row)) for row in rows)])
        )

    first = samples("a.csv", ("A", "0 %", "9 MiB"), ("B", "60 %", "2 MiB"), ("B", "40 %", "[N/A]"))
    gpu = ask("assess", first, samples("b.csv", ("C", "10 %", "1 MiB"), ("D", "99 %")))["gpu"]
    assert (gpu["utilisation"], gpu["used_bytes"]) == (0.5, 2 << 20)


def test_the_gpus_operations_are_weighted():
    counts = {kind: 10**place for place, kind in enumerate(NINE)}
    weighted = 4 + 2 * 10 + 2 * 100 + 2 * 10**3 + 10**4 + 10**5 + 10**6 + 10**7 / 2 + 10**8 / 2
    file = save("ncu.csv", ncu(**counts))
    gpu = ask("assess", file, "--run-time", 2, "--gpu-gflops", 0.04)["gpu"]
    assert (gpu["operations"], gpu["score"]) == approx((weighted, weighted / 2 / 4e7))
    assert "--run-time" in ask("assess", file, "--gpu-gflops", 1)["gpu"]["advice"]


def test_the_gpus_counts_as_a_spreadsheet_saves_them():
    text = ncu(**NINE | {"dadd": "1.500.000"}).replace('","', ";").replace('"', "")
    assert ask("assess", save("ncu.csv", text))["gpu"]["operations"] == 3e6


def test_io_is_per_rank_and_counts_no_layer_twice():
    times = {"POSIX_F_READ": 6, "MPIIO_F_READ": 5, "MPIIO_F_WRITE": 3, "STDIO_F_WRITE": 4}
    io = ask("assess", save("io.txt", darshan(4, 10, **times, POSIX_F_META=2)))["io"]
    assert (io["score"], io["rating"], io["metadata_seconds"]) == (0.7, "amber", 0.5)
    other = save("other.txt", darshan(8, 10, **times))
    assert "another job" in fails("assess", "io.txt", other)
    both = save("both.txt", darshan(4, 10, **times) + darshan(8, 10, **times))
    assert "both.txt:9: another job" in fails("assess", both)
    assert ask("assess", save("twice.txt", 2 * darshan(4, 10, **times)))["io"]["score"] == 0.7


def test_the_next_step_is_for_the_worst_topic():
    found = ask("assess", *everything())
    assert [found[key]["score"] for key in TOPICS] == [0.7, 0.5, 1, 0.5, 0.9]
    assert found["next"] == "intra_node"
    assert run("assess", *everything()).stdout.endswith(f"    {found['intra_node']['command']}\n")


def test_the_json_is_evidence_that_can_be_scored_again():
    run("assess", *everything(), "-o", "saved.json")
    assert ask("assess", "saved.json") == json.loads(Path("saved.json").read_text())
    assert ask("assess", "saved.json", "--thresholds", 0.7, 0.5)["core"]["rating"] == "green"
    save("new.json", Path("saved.json").read_text().replace('"version": 1', '"version": 2'))
    assert "version 2" in fails("assess", "new.json")


def test_version_1_stays_readable():
    found = ask("assess", ROOT / "tests/stored/assessment-1.json")
    assert [found[key]["score"] for key in TOPICS] == [0.7, 0.5, 1, 0.5, 0.9]


def test_version_1_of_a_machine_stays_readable():
    path = ROOT / "tests/stored/machine-1.json"
    stored, found = json.loads(path.read_text()), ask("machine", path)
    assert {key: found[key] for key in stored if key != "version"} | {"version": 1} == stored
    assert ask("assess", path, "--flops", 1, "--run-time", 1)["core"]["peak_flops"] == 12128256000


@pytest.mark.parametrize(
    ("section", "numbers", "warning"),
    [
        ("conditions", {"busy": 0.3}, "the node was busy"),
        ("intra_node", {"memory_bytes": 1e6}, "fits the cache"),
        ("intra_node", {"memory_bytes": 1e8}, "10.0% of the node's memory"),
        ("intra_node", {"memory_bytes": 5e8}, None),
    ],
)
def test_the_methods_conditions(section, numbers, warning):
    found = timings(SWEEP, node(memory_bytes=1e9, all_caches_bytes=1e7))
    found["evidence"][section] |= numbers
    warnings = ask("assess", save("saved.json", json.dumps(found)))["warnings"]
    assert [warning in text for text in warnings] == ([True] if warning else [])


def test_runs_that_are_too_short_or_differ_much():
    assert warned(timings("1,0.2 2,0.1")["intra_node"], "too short")
    assert warned(timings("1,20 1,30 2,10")["intra_node"], "differ by up to 50.0%")
    assert timings("1,20 2,10", "--node-cores", 2)["intra_node"]["warnings"] == []


def test_the_page_in_each_format():
    Path("out").mkdir()
    run("assess", *everything(), "-o", "out/page.md", "--charts", "out/my charts")
    page = Path("out/page.md").read_text()
    for name in ("scores", "time", "efficiency", "nodes", "roofline"):
        assert f"![{name}](my%20charts/{name}.svg)" in page
    assert "| Core | 70.0% | amber |" in page
    assert {"Core: amber", "I/O: green"} <= set(svg_texts("out/my charts/scores.svg"))
    run("assess", *everything(), "-o", "out/page.md", "--charts", "outside")
    assert "![time](../outside/time.svg)" in Path("out/page.md").read_text()
    run("assess", *everything(), "-o", "page.csv")
    assert [row["rating"] for row in read_csv("page.csv")] == [
        "amber",
        "red",
        "green",
        "red",
        "green",
    ]
    assert "\x1b[33mamber" in run("assess", *everything(), "--color", "always").stdout


@pytest.mark.parametrize("plot", ["time", "efficiency"])
def test_the_charts_mark_where_each_efficiency_ends(plot):
    timings(SWEEP, "--chart", plot, "-o", "chart.svg")
    assert {"80% up to 4", "60% up to 8"} <= set(svg_texts("chart.svg"))


def test_text_from_files_stays_text():
    page = run("assess", node(cpu="<b>\x1b[2J"), "--flops", 1, "--run-time", 1, "-f", "md").stdout
    assert "\\<b\\>" in page
    assert "\x1b" not in page


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "nothing to assess"),
        (["machine.json", "--thresholds", 0.5, 0.9], "green first"),
        (["machine.json", "--nodes", "1,2"], "after --"),
        (["machine.json", "--bytes", 1], "--bytes needs the time"),
        (["machine.json", "--time-column", "t"], "needs --timings"),
        (["machine.json", "--chart", "nodes", "-o", "a.svg"], "nothing to draw"),
        (["missing.txt"], "missing.txt"),
    ],
)
def test_bad_usage(options, cause):
    node()
    assert cause in fails("assess", *options)


@pytest.mark.parametrize("name", ["machine.json", "flops.txt", "io.txt", "ncu.csv", "saved.json"])
def test_a_damaged_file_gives_a_result_or_one_line(name):
    run("assess", *everything(), "-o", "saved.json")
    whole, rng = Path(name).read_bytes(), random.Random(name)
    for _ in range(25):
        at = rng.randrange(len(whole))
        patch = rng.choice([b"", b"-", b"e999", b"0", b'"', b"|", b"\n", b"\0", b"\xff"])
        Path("bad").write_bytes(whole[:at] + patch + (whole[at + 1 :] if patch else b""))
        done = start("assess", "bad", "--charts", "charts")
        assert (done.returncode, done.stderr.count("\n")) in {(0, 0), (2, 1)}, done.stderr


@pytest.mark.parametrize(
    ("separator", "line_end", "cause"), [(";", "\n", "another separator"), (",", "\r", "CR alone")]
)
def test_a_tools_output_that_was_saved_again_is_named_so(separator, line_end, cause, tmp_path):
    text = "TABLE,Group 1 Raw,FLOPS_DP,1\nMetric,HWThread 0\nRuntime (RDTSC) [s],2\n"
    (tmp_path / "a.csv").write_bytes(text.replace(",", separator).replace("\n", line_end).encode())
    assert cause in fails("assess", "a.csv")
