"""Every value in the corpus's assessment/SOURCES.md."""

import pytest
from assessing import warned
from pytest import approx
from support import ask, fails, read_csv


@pytest.fixture
def saved(corpus):
    return corpus.parent / "assessment"


@pytest.mark.parametrize(
    ("case", "options", "expected"),
    [
        ("stencil", ["--node-cores", 128], (2, 4, "red")),
        ("x3d2", ["--node-cores", 128], (1, 2, "red")),
        ("quest", ["--node-cores", 64], (1, 2, "red")),
        ("exagrype-openmp", ["--node-cores", 128], (8, 16, "red")),
        ("exagrype-hybrid", ["--node-cores", 128], (8, 16, "red")),
        ("hemelb", ["--node-cores", 128], (8, 8, "red")),
        ("lammps", ["--serial-time", 170.296], (24, 27, "red")),
        ("quantum-espresso", [], (2, 8, "red")),
        ("notebook-2025", [], (8, 12, "amber")),
    ],
)
def test_published_sweeps_within_a_node(saved, case, options, expected):
    topic = ask("assess", "--timings", saved / f"timings/{case}-intra.csv", *options)["intra_node"]
    assert (topic["p80"], topic["p60"], topic["rating"]) == expected


def test_the_published_sweep_over_nodes(saved):
    topic = ask("assess", "--timings", saved / "timings/x3d2-inter.csv")["inter_node"]
    efficiencies = [round(point["efficiency"], 2) for point in topic["points"]]
    assert efficiencies == [1, 0.94, 0.92, 0.89, 0.92, 0.89, 0.84, 0.85]
    assert (topic["increases"], topic["score"], topic["rating"]) == (0, 1, "green")


def test_published_core_scores(saved):
    found = {}
    for row in read_csv(saved / "timings/core.csv"):
        counts = ("--flops", 1e6 * float(row["observed_mflops"]), "--run-time", 1)
        core = ask("assess", *counts, "--core-gflops", float(row["peak_mflops"]) / 1000)["core"]
        found[row["code"]] = round(core["score"], 4), core["rating"]
    assert found == {
        "stencil": (0.6241, "amber"),
        "x3d2": (0.4313, "red"),
        "quest": (0.3206, "red"),
        "exagrype": (0.7911, "amber"),
        "hemelb": (0.0270, "red"),
        "lammps": (0.1877, "red"),
        "quantum-espresso": (0.5146, "red"),
        "notebook-2025": (0.0332, "red"),
    }


def test_the_notebooks_bandwidth(saved, tmp_path):
    triad = (saved / "likwid/bench-triad.txt").read_text().replace("15256.41", "19506.62")
    (tmp_path / "triad.txt").write_text(triad)
    counts = ("--flops", 241.1913e6, "--bytes", 18017.7017e6, "--run-time", 1)
    core = ask("assess", "triad.txt", *counts, "--core-gflops", 7.2556)["core"]
    assert core["bandwidth_share"] == approx(18017.7017 / 19506.62)
    assert core["advice"].startswith("The memory is the limit")


def test_likwids_ceilings_and_topology(saved):
    files = ("bench-peakflops.txt", "bench-triad.txt", "topology.txt")
    node = ask("machine", *(saved / "likwid" / name for name in files))
    rates = {ceiling["name"]: ceiling["one_core"] for ceiling in node["ceilings"]}
    assert rates == approx({"scalar": 4882.66e6, "memory": 15256.41e6})
    assert (node["cores"], node["l1_bytes"], node["l3_bytes"]) == (2, 32 << 10, 32 << 20)


def test_likwid_without_counters_is_an_error(saved):
    assert "no access to the counters" in fails("assess", saved / "likwid/perfctr-no-counters.txt")


def test_likwids_counters(saved):
    intel = ask("assess", saved / "likwid/flops_dp-intel.txt")["core"]
    assert (intel["flops"], intel["seconds"]) == approx((5.1589e6, 3.1993))
    marked = ask("assess", saved / "likwid/flops_dp-zen3-marker.txt")["evidence"]["core"]["work"]
    assert [(w["name"], w["flops_per_s"]) for w in marked] == [("saxpy", approx(1.0774e6))]


def test_single_precision_on_a_cpu_and_a_gpu(saved):
    found = ask("assess", saved / "likwid/flops_sp-cpu-gpu-marker.txt")
    assert (found["core"]["flops"], found["gpu"]["flops"]) == approx((2202.7354e6, 18477.1502e6))
    assert warned(found["core"], "only single-precision")


def test_statistics_over_ranks_of_which_most_read_zero(saved):
    core = ask("assess", saved / "likwid/flops_dp-mpirun-stat.txt")["core"]
    assert (core["flops"], core["flops_per_core"]) == approx((30554.2358e6, 238.7050e6))
    assert warned(core, "at least 75% of the threads counted no operation")


@pytest.mark.parametrize("ending", ["txt", "csv"])
@pytest.mark.parametrize(("group", "flops"), [("mem", None), ("mem_dp", 1000e6)])
def test_traffic_is_added_over_threads(saved, group, flops, ending):
    core = ask("assess", saved / f"likwid/constructed-{group}.{ending}")["core"]
    assert (core["bandwidth"], core["flops"], core["seconds"]) == (12000e6, flops, 2)


@pytest.mark.parametrize(
    ("job", "ranks", "seconds", "literal", "score", "slowest"),
    [
        ("vpic-2048", 2048, 117, approx(-1692, abs=0.5), 0.581, approx(85.49, abs=0.005)),
        ("ior-4", 4, 1, approx(-0.231, abs=5e-4), 0.846, approx(0.268, abs=5e-4)),
        ("macsio-16", 16, 4, approx(-2.508, abs=5e-4), 0.783, approx(1.366, abs=5e-4)),
        ("stdio-512", 512, 39213, approx(0.999, abs=5e-4), 1.000, approx(6.189, abs=5e-4)),
    ],
)
def test_darshan(saved, job, ranks, seconds, literal, score, slowest):
    io = ask("assess", saved / f"darshan/{job}-total.txt", saved / f"darshan/{job}-perf.txt")["io"]
    assert (io["ranks"], io["seconds"], round(io["score"], 3)) == (ranks, seconds, score)
    assert (io["literal_score"], io["slowest_seconds"]) == (literal, slowest)


def test_nsight_compute(saved):
    assert ask("assess", saved / "gpu/constructed-ncu.csv")["gpu"]["operations"] == 6.0e9
    assert "none of the nine metrics" in fails("assess", saved / "gpu/ncu-x3d2-head.csv")


def test_utilisation_is_shown_and_not_scored(saved):
    query = ask("assess", saved / "gpu/nvidia-smi-query-h200.csv")["gpu"]
    assert (query["used_bytes"], query["memory_bytes"]) == (32362 << 20, 143771 << 20)
    for gpu in (query, ask("assess", saved / "gpu/nvidia-smi-dmon-h200.txt")["gpu"]):
        assert (gpu["utilisation"], gpu["score"], gpu["rating"]) == (1, None, None)


def test_a_roofline_of_rajaperf(corpus):
    file = (
        corpus / "caliper/rajaperf-cuda/clang10.0.1_nvcc10.2.89_8388608/1/Base_CUDA-block_256.cali"
    )
    rows = ask("roofline", file, "--peak-gflops", 7800, "--peak-gbytes", 900)
    (triad,) = (row for row in rows if row["name"] == "Stream_TRIAD")
    gbytes = 1000 * 24 * 8388608 / 0.241732 / 1e9  # the file's repetitions, size and time
    assert (triad["intensity"], triad["gbytes_per_s"]) == approx((2 / 24, gbytes))
    assert (triad["bound"], triad["reached"]) == ("bandwidth", approx(gbytes / 900))


def test_a_roofline_takes_cubes_counters(corpus):
    folder = corpus / "cube/blast-big-endian"
    rows = ask("roofline", folder, "--peak-gflops", 1000, "--peak-gbytes", 100)
    counted = ask("table", folder, "--metric", "PAPI_FP_OPS", "--exclusive", "--reduce", "sum")
    operations = sum(value or 0 for row in counted for value in row["metrics"].values())
    assert sum(1e9 * row["gflops_per_s"] * row["time_s"] for row in rows) == approx(operations)
    assert {(row["cores"], row["bound"]) for row in rows} == {(64, None)}
