"""`roofline`, under the ceilings of assessing.node."""

import pytest
from assessing import flops, node, save, traffic
from profiles import Cali
from pytest import approx
from support import ask, fails, run, svg_texts

KERNELS = """region,time [s],flops,bytes
stream,4,4e9,32e9
blocked,2,20e9,100e9
dense,1,30e9,1e9
"""


def placed(*inputs):
    rows = ask("roofline", *inputs)
    return {row["name"]: (row["ceiling"], approx(row["reached"])) for row in rows}


def test_each_region_gets_the_ceiling_that_binds_it():
    assert placed(save("kernels.csv", KERNELS), node()) == {
        "stream": ("memory", 8 / 10),
        "blocked": ("L2", 50 / 100),
        "dense": ("vector", 30 / 40),
    }
    verdict = "The memory bandwidth binds 57.1% of the counted time, which reaches 80.0% of it."
    assert verdict in run("roofline", "kernels.csv", "machine.json").stdout


def test_a_point_for_the_whole_run():
    (row,) = ask("roofline", save("kernels.csv", KERNELS), node(), "--per-run")
    assert (row["time_s"], row["gflops_per_s"], row["intensity"]) == approx((7, 54 / 7, 54 / 133))


def test_the_ceilings_follow_the_cores():
    counts = flops([100] * 4, region="halo") + traffic([15000, 0, 0, 0], region="halo")
    assert placed(save("likwid.txt", counts), node()) == {"halo": ("memory", 15 / 20)}


def test_other_metrics_and_a_data_sheets_peaks():
    table = save("gpu.csv", "region,time [ms],ops,dram\nk,500,1e12,1e11\n")
    names = ("--flops-metric", "ops", "--bytes-metric", "dram")
    assert placed(table, *names, "--peak-gflops", 4000, "--peak-gbytes", 1000) == {
        "k": ("stated", 0.5)
    }
    assert "--flops-metric" in fails("roofline", table, node())


def test_calipers_counters():
    cali = Cali()
    time = cali.attribute("sum#sum#time.duration", alias="time", unit="sec")
    operations, misses = (cali.attribute(f"sum#papi.PAPI_{name}") for name in ("DP_OPS", "L3_TCM"))
    cali.record([cali.region(["main"])], {time: 1, operations: 20e9, misses: 1e6})
    cali.record([cali.region(["main", "halo"])], {time: 2, operations: 1e9, misses: 2e8})
    expected = {"main": ("vector", 20 / 40), "halo": ("memory", 64 * 0.1 / 10)}
    assert placed(cali.save("papi.cali"), node()) == expected


def test_points_above_every_ceiling_are_called_so():
    done = run("roofline", save("fast.csv", "region,time [s],flops,bytes\nk,1,1e12,1e9\n"), node())
    assert "above all ceilings" in done.stdout


def test_the_chart_names_ceilings_and_points():
    run("roofline", save("kernels.csv", KERNELS), node(), "-o", "roofline.svg")
    expected = {"memory 10 GB/s", "L2 100 GB/s", "vector 40 GFLOP/s", "stream", "dense"}
    assert expected <= set(svg_texts("roofline.svg"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["machine.json"], "no region has both"),
        (["flops.txt", "--peak-gflops", 1], "go together"),
        (["flops.txt", "machine.json", "--per-run"], "are for profiles"),
        (["flops.txt", "machine.json", "-o", "a.svg"], "both operations and bytes"),
    ],
)
def test_refusals(options, cause):
    node()
    save("flops.txt", flops([1]))
    assert cause in fails("roofline", *options)
