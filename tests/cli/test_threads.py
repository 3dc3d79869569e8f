"""Ranks and their threads: what a mean over the ranks is, and whose imbalance is whose."""

import json
import random
import re
from pathlib import Path

import numpy
import pytest
from profiles import tree, write
from pytest import approx
from support import ROOT, ask, by_path, fails, run, values
from writers import cube
from writers.model import Profile

# Rank 0 takes 10 s: 4 s in serial code, and a loop of 6 s in which its second thread waits for 4.
# Rank 1 takes 10 s too, but its threads are balanced, and it waits in MPI.
HYBRID = [
    ["main 1 {serial 3, loop 6 {barrier 0}}", "main 0 {loop 2 {barrier 4}}"],
    ["main 1 {serial 1, MPI_Wait 5, loop 3}", "main 0 {loop 3}"],
]


def as_table(ranks, name="profile.csv"):
    rows = [
        f"{'/'.join(path)},{rank},{thread},{seconds},{seconds}"
        for rank, threads in enumerate(ranks)
        for thread, times in enumerate(threads)
        for path, seconds in (tree(times) or {("main",): 0}).items()
    ]
    return write(name, "\n".join(["path,rank,thread,time [s],visits", *rows, ""]))


def as_cube(ranks, name="profile.cubex", devices=()):
    """Each of `devices` is an accelerator of the last rank."""
    trees = [tree(times) for threads in [*ranks, devices] for times in threads]
    paths = sorted({path for times in trees for path in times})
    profile = Profile({path: numpy.array([t.get(path, 0.0) for t in trees]) for path in paths})
    ids = iter(range(len(trees)))
    kinds = [("process", "thread")] * len(ranks) + [("accelerator", "accelerator stream")]
    groups = "".join(
        f'<locationgroup Id="{rank}"><name>p</name><rank>{rank}</rank><type>{group}</type>'
        + "".join(
            f'<location Id="{next(ids)}"><name>t</name><rank>{t}</rank><type>{kind}</type>'
            "</location>"
            for t in range(len(threads))
        )
        + "</locationgroup>"
        for rank, (threads, (group, kind)) in enumerate(zip([*ranks, devices], kinds, strict=True))
        if threads
    )
    files = cube.members(profile)
    files["anchor.xml"] = re.sub(
        b"(?s)<locationgroup.*</locationgroup>", groups.encode(), files["anchor.xml"]
    )
    return cube.pack(write(name, ""), files)


@pytest.fixture(params=[as_table, as_cube])
def save(request):
    return request.param


def own_times(file, *options):
    return values(file, "-m", "time", "--exclusive", *options)


def test_a_serial_region_keeps_its_time_and_a_parallel_one_has_its_threads_mean(save):
    file = save(HYBRID)
    assert own_times(file) == approx(
        {
            "main": 1,
            "main/serial": (3 + 1) / 2,
            "main/MPI_Wait": (0 + 5) / 2,
            "main/loop": (4 + 3) / 2,
            "main/loop/barrier": (2 + 0) / 2,
        }
    )
    assert values(file, "-m", "time", "--inclusive")["main"] == approx(10)
    assert own_times(file, "--reduce", "min")["main/serial"] == approx(1)


def test_sums_and_maxima_are_over_all_threads(save):
    file = save(HYBRID)
    assert own_times(file, "--reduce", "sum")["main/loop"] == 6 + 2 + 3 + 3
    assert own_times(file, "--reduce", "max")["main/loop"] == 6


def test_a_ranks_count_is_the_sum_of_its_threads(save):
    assert values(save(HYBRID), "-m", "visits")["main/loop"] == (6 + 2 + 3 + 3) / 2


def test_imbalance_tells_ranks_from_threads(save):
    rows = {row["name"]: row for row in ask("imbalance", save(HYBRID))}
    loop, serial = rows["loop"], rows["serial"]
    assert (loop["mean"], loop["max"], loop["of"]) == approx((3.5, 4, 2))
    assert (loop["thread_imbalance"], loop["thread_saving"]) == approx((6 / 4, 2))
    assert loop["total_saving"] == approx(6 - 3.5)
    assert (serial["imbalance"], serial["thread_imbalance"]) == (approx(3 / 2), None)
    assert (rows["barrier"]["worst_ranks"][0], rows["barrier"]["worst_threads"][0]) == (0, 1)


def test_the_imbalance_of_one_rank_is_between_the_threads_that_enter(save):
    rows = {row["name"]: row for row in ask("imbalance", save(HYBRID[:1]))}
    assert (rows["loop"]["between"], rows["loop"]["imbalance"]) == ("threads", 6 / 4)
    assert rows["serial"]["saving"] == 0


@pytest.mark.parametrize("helper", ["", "helper 0.01", "helper 0.01 {__GI___poll 10 {syscall 2}}"])
def test_helper_threads_change_nothing(save, helper):
    file = save([["main 4 {solve 6}", helper, helper]] * 2)
    assert by_path(ask("tree", file), "share")["main"] == approx(1)
    assert own_times(file)["main/solve"] == approx(6)
    (row,) = (row for row in ask("imbalance", file) if row["name"] == "solve")
    assert (row["imbalance"], row["thread_imbalance"]) == (approx(1), None)


def test_workers_with_a_root_of_their_own_share_the_wall_time(save):
    file = save([["main 2 {work 8}", "start 0 {work 8}", "start 0 {work 8}"]])
    rows = ask("flat", file, "-m", "time", "--exclusive")
    totals = {row["name"]: sum(filter(None, row["metrics"].values())) for row in rows}
    assert totals == approx({"main": 2, "work": 8, "start": 0})
    assert own_times(file)["main"] == approx(2)


def test_a_thread_that_ends_early_does_not_shorten_the_rank(save):
    assert own_times(save([["main 0 {work 8}", "main 0 {work 2}"]]))["main/work"] == approx(8)


@pytest.mark.parametrize("options", [[], ["--rename", "sync=wait"]])
def test_a_gpu_keeps_its_time_and_adds_no_wall_time(options):
    file = as_cube([["main 2 {sync 8}"]], devices=["kernel 4", "kernel 1"])
    assert ask("info", file)["runs"][0]["metadata"]["ranks"] == 1
    assert own_times(file, *options)["kernel"] == 5
    assert by_path(ask("tree", file, *options), "share")["kernel"] == approx(5 / 10)


def test_filters_and_formulas_keep_the_ranks_values(save):
    file = save(HYBRID)
    assert own_times(file, "--filter", 'name == "loop"') == approx({"loop": 3.5})
    doubled = values(file, "--derive", "twice = 2 * time (exc)", "-m", "twice")
    assert doubled["main/loop"] == approx(7)
    assert list(own_times(file, "--filter", "time (exc) >= 2.5", "--rows", "all")) == ["loop"]


def test_scaling_over_threads_blames_the_serial_region(save):
    name = "t{}.csv" if save is as_table else "t{}.cubex"
    save([["main 0 {serial 2, loop 8}"]], name.format(1))
    save([["main 0 {serial 2, loop 2}", *["main 0 {loop 2}"] * 3]], name.format(4))
    pattern = name.format("{threads}")
    assert (
        "efficiency is 62.5%; serial accounts for 100% of the loss"  # 10 / 4 / 4
        in run("scaling", pattern, "--scaling", "strong").stdout
    )


def test_folded_and_kept_ranks_agree_and_add_up_to_the_longest_threads():
    rng = random.Random(3)
    paths = [("main",), ("main", "a"), ("main", "a", "b"), ("main", "c"), ("start",)]
    ranks = [
        [{p: float(rng.choice([0, rng.randint(1, 9)])) for p in paths} for _ in range(threads)]
        for threads in (3, 1, 4, 2)
    ]
    wall = sum(max(sum(times.values()) for times in threads) for threads in ranks) / len(ranks)
    kept = own_times(as_table(ranks))
    assert sum(kept.values()) == approx(wall)
    assert own_times(as_cube(ranks)) == approx(kept)
    assert by_path(ask("imbalance", as_cube(ranks)), "mean") == approx(kept)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_records_root_is_the_process_and_no_threads_own_time(ranks):
    time = {"name": "time", "unit": "s", "kind": "inclusive", "combine": "sum"}
    profile = {
        "regions": [{"name": "serial", "parent": None}, {"name": "loop", "parent": None}],
        "locations": [{"rank": r, "thread": t} for r in range(ranks) for t in (0, 1)],
        "metrics": [time | {"values": [[3, None] * ranks, [6, 6] * ranks]}],
    }
    record = json.loads((ROOT / "tests/stored/record-1.json").read_text())
    record |= {"profile": profile, "result": {"time": 10}, "figures": []}
    file = write("record.json", json.dumps(record))
    assert own_times(file) == approx({"run": 1, "run/serial": 3, "run/loop": 6})
    assert {row["total_saving"] for row in ask("imbalance", file)} == {0}


def test_real_profiles(corpus):
    allgather = ask(
        "imbalance", corpus / "hpctoolkit-xml/osu-allgather", "--inclusive", "--top", 9999
    )
    (root,) = (row for row in allgather if row["name"] == "<program root>")
    assert (root["mean"], root["imbalance"]) == approx((2.61e6, 1), rel=0.002)
    bt = corpus / "cube/bt-mz-bad-checksum"
    assert values(bt, "-m", "time")["bt-mz_B.x"] == approx(62.08, abs=0.01)
    assert ask("imbalance", bt)[0]["imbalance"] < 1.5


def test_cpu_samples_are_no_wall_time():
    for threads in 1, 2:
        write(f"p.{threads}.folded", f"main;parallel 900\nmain;serial {100 * threads}\n")
    command = "scaling", "p.{threads}.folded", "--scaling", "strong"
    assert "is no wall time. Give `treering scaling` --reduce sum" in fails(*command)
    assert "efficiency is 90.9%; serial" in run(*command, "--reduce", "sum").stdout  # 1000 / 1100
    assert "efficiency is 45.5%" in run(*command, "--reduce", "max").stdout


def test_the_order_of_the_threads_in_a_file_changes_nothing():
    heading, *rows = Path(as_table(HYBRID)).read_text().splitlines()
    by_thread = sorted(rows, key=lambda row: row.split(",")[2])  # so that the ranks alternate
    mixed = write("mixed.csv", "\n".join([heading, *by_thread, ""]))
    for view in "--exclusive", "--inclusive":
        assert values(mixed, "-m", "time", view) == approx(
            values(as_table(HYBRID), "-m", "time", view)
        )
        savings = [
            {row["name"]: row["total_saving"] for row in ask("imbalance", file, view)}
            for file in (mixed, as_table(HYBRID))
        ]
        assert savings[0] == approx(savings[1])
