"""`scaling`. The expected values follow from the formulas in docs/scaling.md."""

import pytest
from profiles import per_rank, spot
from pytest import approx
from support import ask, fails, run, svg_texts


def whole(rows, key="efficiency"):
    return [row[key] for row in rows if not row["path"]]


@pytest.fixture(params=[spot, per_rank])
def strong(request):
    """16 s on one rank; on four, 8 s where 4 would be ideal."""
    request.param("runs/1.cali", "main 0 {work 12, serial 4}", fom=10.0)
    request.param("runs/4.cali", *["main 0 {work 3, serial 4, comm 1}"] * 4, fom=20.0)
    return "runs"


def test_the_kind_is_never_guessed(strong):
    assert "--scaling" in fails("scaling", strong)


def test_strong_scaling_ranks_regions_by_loss(strong):
    rows = ask("scaling", strong, "--scaling", "strong")
    assert (whole(rows, "speedup"), whole(rows)) == ([1, 2], [1, 0.5])
    regions = [(r["name"], r["efficiency"], r["lost"], r["share_of_loss"]) for r in rows[2:6]]
    assert regions == [
        ("serial", 0.25, 3 / 8, 0.75),
        ("comm", None, 1 / 8, 0.25),
        ("main", None, 0, 0),
        ("work", 1, 0, 0),
    ]
    lines = run("scaling", strong, "--scaling", "strong").stdout.splitlines()
    assert lines[0] == "At ranks=4 the efficiency is 50.0%; serial accounts for 75% of the loss."
    assert lines[-1] == "The efficiency would be 80.0% without the loss in serial."  # 4 / (8 - 3)


def test_weak_scaling(strong):
    rows = ask("scaling", strong, "--scaling", "weak")
    assert (whole(rows), whole(rows, "scaled_speedup")) == ([1, 2], [1, 8])


def test_totals_over_ranks_give_the_same_efficiency(strong):
    metrics = [metric["name"] for metric in ask("info", strong)["metrics"]]
    total = ("-m", "Total time") if "Total time" in metrics else ("--reduce", "sum")
    rows = ask("scaling", strong, "--scaling", "strong", *total)
    assert (whole(rows, "value"), whole(rows, "speedup"), whole(rows)) == (
        [16, 32],
        [1, 2],
        [1, 0.5],
    )


def test_a_figure_of_merit_is_a_rate(strong):
    assert whole(ask("scaling", strong, "--scaling", "weak", "-m", "fom")) == [1, 0.5]
    assert whole(ask("scaling", strong, "--scaling", "weak", "-m", "fom", "--better", "lower")) == [
        1,
        0.5,
    ]
    assert "--better" in fails("scaling", strong, "--scaling", "weak", "-m", "ranks")


@pytest.mark.parametrize("chart", ["efficiency", "speedup", "value", "loss"])
def test_charts(strong, chart):
    run("scaling", strong, "--scaling", "strong", "--chart", chart, "-o", "c.svg")
    texts = svg_texts("c.svg")
    assert {"serial", "MPI Ranks"} <= set(texts)
    assert ("ideal" in texts) == (chart != "loss")


def test_the_kind_comes_from_the_metadata_and_repeats_give_a_spread():
    for name, ranks, time in (("a", 1, 9), ("b", 1, 11), ("c", 2, 5), ("d", 2, 15)):
        per_rank(f"runs/{name}.cali", *[f"main {time}"] * ranks, scaling="Strong")
    last = ask("scaling", "runs")[1]
    assert (last["runs"], last["value"], last["stddev"]) == (2, 10, approx(50**0.5))
    assert (last["efficiency_min"], last["efficiency"], last["efficiency_max"]) == (
        approx(1 / 3),
        0.5,
        1,
    )


def test_losses_add_up_when_a_repeat_lacks_a_region():
    per_rank("runs/a.cali", "main 8")
    per_rank("runs/b.cali", *["main 4 {io 6}"] * 2)
    per_rank("runs/c.cali", *["main 4"] * 2)
    io = ask("scaling", "runs", "--scaling", "strong")[2]
    assert (io["name"], io["value"], io["runs"], io["share_of_loss"]) == ("io", 3, 2, approx(1))


def test_throughput():
    per_rank("runs/a.cali", "main 1", edge=10)
    per_rank("runs/b.cali", "main 4", edge=20)
    assert whole(ask("scaling", "runs", "--scaling", "throughput")) == [1, 0.5]
    assert whole(ask("scaling", "runs", "--scaling", "throughput", "--work", "edge^3")) == [1, 2]


def test_the_cost_of_smaller_blocks():
    for block, time in ((8, 10), (32, 4), (128, 2)):
        per_rank(f"runs/{block}.cali", f"main {time}", block_size=block)
    for kind in ("compare", "strong"):
        assert whole(ask("scaling", "runs", "--scaling", kind, "--baseline", "block_size=128")) == [
            0.2,
            0.5,
            1,
        ]
    assert (
        "At block_size=8"
        in run("scaling", "runs", "--scaling", "compare", "--baseline", "block_size=128").stdout
    )


def test_a_cpu_node_against_a_gpu_node_and_work_that_differs():
    per_rank("runs/a.cali", *["main 12"] * 8, device="cpu", zones=100)
    per_rank("runs/b.cali", "main 3", device="gpu", zones=50)
    options = ("scaling", "runs", "--scaling", "compare", "--baseline", "device=cpu")
    assert whole(ask(*options), "speedup") == [1, 4]
    assert whole(ask(*options, "--work", "zones")) == [1, 2]
    assert "device is cpu and gpu" in fails(*options[:-1], "device=tpu")


def test_groups_can_share_a_baseline():
    for variant, ranks, time in (("serial", 1, 8), ("mpi", 1, 10), ("mpi", 2, 5)):
        per_rank(f"runs/{variant}{ranks}.cali", *[f"main {time}"] * ranks, variant=variant)
    options = ("scaling", "runs", "--scaling", "strong", "--group-by", "variant")
    assert whole(ask(*options)) == [1, 1, 1]
    assert whole(ask(*options, "--baseline", "variant=serial")) == [0.8, 0.8, 1]


def test_one_point_is_no_study():
    assert "only one point" in fails("scaling", per_rank("a.cali", "main 1"), "--scaling", "weak")


def test_lulesh(corpus):
    rows = ask("scaling", corpus / "caliper/lulesh-weak-scaling", "--scaling", "weak")
    regions = [row for row in rows if row["path"] and row["at"] == {"ranks": 343}]
    assert regions[0]["path"][-2:] == ["TimeIncrement", "MPI_Allreduce"]
    assert sum(row["lost"] for row in regions) == approx(1 - whole(rows)[-1], abs=1e-6)
