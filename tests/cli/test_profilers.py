"""What is particular to one profiler's files."""

import gzip
import json
import marshal
import struct
import zlib
from pathlib import Path

import numpy
import pytest
from profiles import DOUBLE, STRING, VALUE, Cali, tree, write
from support import ask, fails, run, values
from writers import cube, graphs, hpctoolkit, kokkos, tau, trees
from writers.model import Profile

HERE = Path("run")


def profile(*ranks):
    times = [tree(text) for text in ranks]
    return Profile({path: numpy.array([t[path] for t in times]) for path in times[0]})


SMALL = profile("main 1 {a 2 {c 0}, b 4}", "main 3 {a 6 {c 0}, b 8}")
MEANS = {"main": 2, "main/a": 4, "main/a/c": 0, "main/b": 6}


def metadata(path):
    return ask("info", path)["runs"][0]["metadata"]


def flat(*args):
    return {row["name"]: list(row["metrics"].values()) for row in ask("flat", *args)}


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("dense", [False, True])
def test_cube_encodings(order, compressed, dense):
    file = cube.pack(HERE / "p.cubex", cube.members(SMALL, order, compressed, dense))
    assert values(file, "-m", "time", "--exclusive") == values(file, "-m", "visits") == MEANS


def test_cube_metric_trees_and_what_is_left_out():
    formula = "<cubepl rowwise=true>metric::time() < 2</cubepl>"
    inside = cube.metric(2, "mpi", "EXCLUSIVE", "UINT64", "sec") + cube.metric(
        3, "comp", "POSTDERIVED", "DOUBLE", "sec", formula
    )
    files = cube.members(SMALL) | {"anchor.xml": cube.anchor(SMALL, inside)}
    file = cube.pack(
        HERE / "p.cubex", files | {"2.data": files["1.data"], "2.index": files["1.index"]}
    )
    assert values(file, "-m", "mpi") == values(file, "-m", "time", "--exclusive") == MEANS
    assert "left out the metrics that are CubePL formulas: comp" in run("info", file).stderr


@pytest.mark.parametrize(
    ("folder", "parameters"),
    [
        ("lulesh.p27.size30.r2", {"p": 27, "size": 30, "repetition": 2}),
        ("amg2023.p8.x0,5.r1", {"p": 8, "x": 0.5, "repetition": 1}),
        ("scorep-20240101_1200_123", {}),
    ],
)
def test_cube_parameters_come_from_the_folder(folder, parameters):
    assert metadata(cube.write(Path(folder), SMALL)) == parameters | {
        "Creator": "tests",
        "ranks": 2,
    }


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
BOMB = zlib.compress(bytes(50 << 20))


@pytest.mark.parametrize(
    ("member", "content", "message"),
    [
        ("anchor.xml", None, "has no anchor.xml"),
        ("0.index", None, "has no 0.index"),
        ("0.data", None, "has no 0.data"),
        ("0.data", b"CUBEX.DATA" + bytes(16), "that the index promises"),
        ("0.index", b"CUBEX.INDEX" + struct.pack("<IHBII", 1, 0, 1, 1, 99), "not one of the 4"),
        ("0.index", b"CUBEX.INDEX" + struct.pack("<IHBI", 1, 0, 1, 2**31), "cut off"),
        ("0.data", b"ZCUBEX.DATA" + struct.pack("<Q", 2**60), "cut off"),
        (
            "0.data",
            b"ZCUBEX.DATA" + struct.pack("<4Q48x", 3, 0, 0, len(BOMB)) + BOMB,
            "does not hold 16 bytes",
        ),
        (
            "anchor.xml",
            f'<!DOCTYPE cube [<!ENTITY e0 "x">{LAUGHS}]><cube>&e9;</cube>'.encode(),
            "entit",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_cube_members(member, content, message):
    files = {name: c for name, c in (cube.members(SMALL) | {member: content}).items() if c}
    assert message in fails("table", cube.pack(HERE / "p.cubex", files))


@pytest.mark.release_only
def test_a_cube_anchor_that_is_a_bomb():
    files = cube.members(SMALL) | {"anchor.xml": gzip.compress(b" " * (200 << 20))}
    assert "limit" in fails("table", cube.pack(HERE / "p.cubex", files))


@pytest.mark.parametrize("writer", [hpctoolkit.write_xml, hpctoolkit.write_v4])
def test_hpctoolkit_loops_and_lines(writer):
    folder = writer(HERE, profile("main 1 {a 2 {b 4}}"))

    def own(detail):
        found = values(folder, "-m", "time", "--detail", detail)
        return {path[path.rindex("/a") + 1 :]: v for path, v in found.items() if v and "/a" in path}

    loop, line = "loop at app.c:7", "loop at app.c:7/app.c:8"
    assert own("frames") == {"a": 2, "a/b": 4}
    assert own("loops") == {f"a/{loop}": 2, f"a/{loop}/b/{loop}": 4}
    lines = values(folder, "-m", "time", "--detail", "lines")
    assert [v for path, v in lines.items() if path.endswith((f"/a/{line}", f"/b/{line}"))] == [2, 4]


def test_hpctoolkit_summaries_count_an_inlined_frame_once():
    write(HERE / "experiment.xml", hpctoolkit.experiment(SMALL, inlined="b"))
    assert values(HERE, "-m", "time") == {path: 2 * mean for path, mean in MEANS.items()}
    assert "sums over all threads" in run("tree", HERE).stderr


def test_hpctoolkit_needs_all_its_files():
    (hpctoolkit.write_v4(HERE, SMALL) / "profile.db").unlink()
    assert "profile.db: No such file" in fails("tree", HERE)
    (hpctoolkit.write_xml(Path("old"), SMALL) / "experiment.xml").unlink()
    assert "experiment.xml: No such file" in fails("tree", "old")


def test_tau_joins_its_metrics_folders():
    tau.write(HERE / "MULTI__TIME", SMALL)
    doubled = Profile({path: 2 * row for path, row in SMALL.exclusive.items()})
    tau.write(HERE / "MULTI__PAPI_TOT_INS", doubled, "PAPI_TOT_INS")
    assert values(HERE, "-m", "TIME") == MEANS
    assert values(HERE, "-m", "PAPI_TOT_INS")["main/b"] == 12
    assert values(HERE, "-m", "Calls")["main/b"] == 1
    assert metadata(HERE)["Hostname"] == "a&b"
    (HERE / "MULTI__TIME/profile.1.0.0").unlink()
    assert "TIME has 1 files for 2 threads" in fails("tree", HERE)


def test_tau_shortened_and_flat_profiles():
    assert values(tau.write(HERE, SMALL, depth=2), "-m", "TIME") == MEANS
    assert flat(tau.write(HERE, SMALL, depth=1)) == {
        "main": [2, 12],
        "a": [4, 4],
        "b": [6, 6],
        "c": [0, 0],
    }
    tau.write(HERE, profile("main 1 {a 2 {c 3 {d 4}}, b 5 {c 6 {d 7}}}"), depth=2)
    assert "raise TAU_CALLPATH_DEPTH" in run("tree", HERE / "profile.0.0.0").stderr
    assert flat(HERE / "profile.0.0.0")["d"] == [11, 11]


def test_timemory_components_of_a_folder_make_one_run():
    trees.timemory(HERE, SMALL)
    trees.timemory(HERE, SMALL, flat=True)
    trees.timemory(HERE, profile("main 5 {b 1}", "main 7 {b 1}"), name="cpu")
    write(
        HERE / "metadata.json", json.dumps({"timemory": {"metadata": {"info": {"CPU_MODEL": "x"}}}})
    )
    assert len(ask("info", HERE)["runs"]) == 1
    assert values(HERE, "-m", "wall_clock") == MEANS
    assert values(HERE, "-m", "cpu_clock")["main"] == 6
    assert values(HERE, "-m", "laps")["main"] == 1
    assert metadata(HERE)["CPU_MODEL"] == "x"


def test_timemory_pairs_are_two_metrics():
    entry = {"entry": {"laps": 1, "repr_data": {"first": 3.0, "second": 5.0}}}
    node = {"node": {"hash": 1, "prefix": "main", "inclusive": entry, "exclusive": entry}}
    component = {"type": ["start rss", " stop rss"], "unit_repr": ["MB", "MB"], "graph": [[node]]}
    file = write("rss.json", json.dumps({"timemory": {"current_peak_rss": component}}))
    assert ask("table", file)[0]["metrics"] == {"laps": 1, "start rss": 3, "stop rss": 5}


def test_kokkos_reports_in_a_long_labelled_output():
    report = kokkos.report(SMALL).replace("=====\n", "=====\nrank 3 is done\n")
    text = "".join(f" 0: {line}\n" for line in ("step\n" * 20_000 + 2 * report).splitlines())
    file = write("slurm-1.out", text)
    assert [r["name"] for r in ask("info", file)["runs"]] == ["slurm-1.out:1", "slurm-1.out:2"]
    assert values(file, "--exclusive") == MEANS
    assert values(file, "-m", "maximum time")["main/b"] == pytest.approx(8)


def test_kokkos_reports_of_2017_have_only_percentages():
    file = write(
        "out.txt",
        "BEGIN KOKKOS PROFILING REPORT:\nTOTAL TIME: 8 seconds\nTOP-DOWN TIME TREE:\n"
        "<percent of total time> <percent MPI imbalance> <number of calls> <name> [type]\n"
        "|-> 75.0% 0.0% 1 loop [region]\n    |-> 25.0% 0.0% 9 2 norms [L2] [reduce]\n"
        "END KOKKOS PROFILING REPORT.\n",
    )
    assert values(file) == {"loop": 6, "loop/2 norms [L2]": 2}


KERNELS = [("step", 1, 9.0, True), ('copy "u" \\', 4, 1.0, False), ("step", 2, 3.0, False)]


@pytest.mark.parametrize("form", ["<", ">", "json"])
def test_kokkos_regions_are_not_added_to_their_kernels(form):
    file = (
        kokkos.kernels_json(HERE / "k.json", KERNELS)
        if form == "json"
        else kokkos.kernels_dat(HERE / "k.dat", KERNELS, form)
    )
    assert values(file, "-m", "total-time") == {'copy "u" \\': 1, "step": 3, "step [region]": 9}
    assert {row["name"]: row["share"] for row in ask("flat", file)} == {
        "step": 0.75,
        'copy "u" \\': 0.25,
        "step [region]": None,
    }
    assert metadata(file)["total-app-time"] == 12.5
    write(file, file.read_bytes()[:-9])
    assert "k." in fails("tree", file)


def test_thicket_profiles_whose_ids_a_double_cannot_tell_apart():
    first, second = 2**62, 2**62 + 1
    frame = trees.graph_frame(profile("main 1 {a 2}"))
    frame["dataframe"] = [
        {"node": 0, "profile": first, "time": 1},
        {"node": 1, "profile": first, "time": None},
        {"node": 1, "profile": second, "time": 5},
    ]
    frame["metadata"] = [{"profile": first, "jobsize": "8"}, {"profile": second, "jobsize": "27"}]
    file = write("t.json", json.dumps(frame | {"profile_mapping": {first: "x.cali"}}))
    assert values(file, "--where", "ranks=8") == {"main": 1}
    assert values(file, "--where", "ranks=27") == {"main": None, "main/a": 5}


def test_a_hatchet_graph_with_a_cycle():
    frame = trees.graph_frame(profile("main 1 {a 2 {c 3}, b 4}"))
    frame["graph"][0][2]["children"] = [0, 3]
    file = write("g.json", json.dumps(frame))
    assert values(file, "-m", "time") == {"main": 1, "main/a": 2, "main/a/c": 3, "main/b": 4}
    assert "several callers" in run("tree", file).stderr
    frame["graph"][0][2]["children"] = [9]
    assert "the graph has no node '9'" in fails("tree", write("g.json", json.dumps(frame)))


@pytest.mark.parametrize("writer", [graphs.callgrind, graphs.gprof2dot, graphs.pstats])
def test_a_shared_callee_is_split_by_what_its_calls_cost(writer):
    # x takes 10 from a and 30 from b, so y's 20 are taken to be 5 and 15.
    file = writer(HERE, profile("main 1 {a 1 {x 8 {y 2}}, b 1 {x 12 {y 18}}}"))
    assert values(file) == {
        "main": 1,
        "main/a": 1,
        "main/a/x": 5,
        "main/a/x/y": 5,
        "main/b": 1,
        "main/b/x": 15,
        "main/b/x/y": 15,
    }


def test_callgrind_keeps_namesakes_apart_and_checks_its_total():
    text = "events: Ir\nob=a.so\nfn=init\n1 5\ncob=b.so\ncfn=init\ncalls=2 1\n1 7\n"
    text += "ob=b.so\nfn=init\n1 7\n"
    assert flat(write("out", text)) == {"init (b.so)": [7, 7], "init (a.so)": [5, 12]}
    assert "add up to 12" in run("flat", write("out", text + "totals: 13\n")).stderr
    assert flat(write("out", text + "fn=(4)\n1 3\n"))["(4)"] == [3, 3]


def test_callgrind_contexts_count_for_their_function():
    text = "events: Ir\nfn=f'main\n1 5\ncfn=f'2'f\ncalls=1 1\n1 7\nfn=f'2'f\n1 7\nfn=g<'a>\n1 1\n"
    assert flat(write("out", text)) == {"f": [12, 12], "g<'a>": [1, 1]}


@pytest.mark.parametrize("version", range(5))
def test_pstats_of_every_marshal_version(version):
    assert flat(graphs.pstats(HERE, profile("main 1 {a 2}"), version)) == {
        "a": [2, 2],
        "main": [1, 3],
    }


def test_pstats_of_the_pure_python_profiler_only_count_calls():
    a, b, c = (("f.py", line, name) for line, name in enumerate("abc"))
    stats = {a: (1, 1, 0.0, 1.0, {}), b: (1, 1, 0.0, 3.0, {}), c: (4, 4, 4.0, 4.0, {a: 1, b: 3})}
    assert values(write("p", marshal.dumps(stats))) == {"a": 0, "a/c": 1, "b": 0, "b/c": 3}


def test_caliper_regions_split_by_an_attribute():
    cali = Cali()
    time = cali.attribute("sum#time.duration", DOUBLE, VALUE, "time", "sec")
    kernel = cali.attribute("cupti.kernel.name", STRING, 64)
    for name, seconds in ((None, 1), ("axpy", 2), ("dot", 4), ("axpy", 8)):
        cali.record([cali.region(["main"]), name and cali.node(kernel, name)], {time: seconds})
    file = cali.save("a.cali")
    assert values(file) == {"main": 15}
    assert values(file, "--split-by", "cupti.kernel.name") == {
        "main": 1,
        "main/axpy": 10,
        "main/dot": 4,
    }
    assert "cupti.kernel.name" in fails("table", file, "--split-by", "cupti.kernel")
