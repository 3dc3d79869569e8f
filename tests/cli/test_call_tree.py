"""`flat`, `imbalance` and `diff`, and the laws that all operations keep."""

import random

import numpy
import pytest
from profiles import STRING, Cali, inclusive, per_rank, random_tree, spot
from pytest import approx
from support import ask, by_path, fails, run, values

SEEDS = range(5)


@pytest.mark.parametrize("writer", [per_rank, spot])
def test_flat_counts_recursion_once(writer):
    rows = ask("flat", writer("a.cali", *["main 1 {f 2 {g 1 {f 4}}, g 2}"] * 2))
    assert [(row["name"], *row["metrics"].values()) for row in rows] == [
        ("f", 6, 7),
        ("g", 3, 7),
        ("main", 1, 10),
    ]


def test_flat_by_module_keeps_what_has_none():
    cali = Cali()
    module, time = cali.attribute("module#cali.sampler.pc", STRING, 84), cali.attribute("count")
    line = cali.attribute("sourceloc#cali.sampler.pc", STRING, 84)
    for path, library, count in (
        ("main", "app", 1),
        ("main send", "mpi", 2),
        ("main send poll", "mpi", 4),
    ):
        labels = cali.node(line, f"{library}.c:{count}", cali.node(module, library))
        cali.record([cali.region(path.split()), labels], {time: count})
    cali.record([cali.region(["main", "jit"])], {time: 3})
    rows = ask("flat", cali.save("a.cali"), "--by", "module")
    assert [(r["name"], *r["metrics"].values()) for r in rows] == [
        ("mpi", 6, 6),
        ("(unknown)", 3, 3),
        ("app", 1, 10),
    ]
    assert ask("flat", "a.cali", "--by", "file")[0]["name"] == "mpi.c"
    assert list(values("a.cali", "--filter", "module == 'mpi'")) == ["send", "send/poll"]


@pytest.mark.parametrize("writer", [per_rank, spot])
def test_imbalance_counts_the_rank_that_never_entered(writer):
    file = writer("a.cali", "main 1 {io 10}", "main 1")
    (io,) = (row for row in ask("imbalance", file) if row["name"] == "io")
    assert [io[k] for k in ("ran_on", "of", "mean", "max", "min", "imbalance", "saving")] == [
        1,
        2,
        5,
        10,
        0,
        2,
        5,
    ]


def test_imbalance_of_a_reduced_file_says_what_it_cannot_give():
    file = spot("a.cali", "main 1 {io 10}", "main 1")
    assert "inclusive values only" in run("imbalance", file).stderr
    assert "already reduced" in fails("imbalance", file, "--exclusive")


@pytest.mark.parametrize("seed", SEEDS)
def test_imbalance_against_numpy(seed):
    rng = random.Random(seed)
    ranks = [
        {(n,): rng.uniform(-1, 9) for n in "abcdef" if n == "a" or rng.random() < 0.7}
        for _ in range(37)
    ]
    rows = ask("imbalance", per_rank("a.cali", *ranks))
    for row in rows:
        times = numpy.array([rank.get((row["name"],), 0) for rank in ranks])
        assert [row[k] for k in ("min", "p25", "p50", "p75", "max")] == approx(
            numpy.percentile(times, [0, 25, 50, 75, 100])
        )
        assert (row["saving"], row["stddev"]) == approx((times.max() - times.mean(), times.std()))
        assert row["worst_ranks"] == list(numpy.argsort(-times)[:5])
        assert row["histogram"] == list(numpy.histogram(times)[0])
    assert [row["saving"] for row in rows] == sorted((row["saving"] for row in rows), reverse=True)
    assert ask("imbalance", "a.cali", "--top", 2) == rows[:2]


def test_diff_of_regions_on_one_side_only():
    files = per_rank("old.cali", "main 1 {b 7}"), per_rank("new.cali", "main 1 {a 5}")
    assert [
        (r["name"], r["old"], r["new"], r["change"], r["ratio"], r["only"])
        for r in ask("diff", *files)
    ] == [
        ("b", 7, None, -7, None, "old"),
        ("a", None, 5, 5, None, "new"),
        ("main", 1, 1, 0, 1, None),
    ]
    assert by_path(ask("diff", *files, "--inclusive"), "change")["main"] == -2
    assert "8 -> 6 s (-25.0%).\nb changes most, by -7 s." in run("diff", *files).stdout


def test_each_side_of_a_diff_may_be_many_runs():
    files = [
        per_rank(f"runs/{side}/{t}.cali", f"main {t}", side=side)
        for side, t in (("a", 1), ("a", 3), ("b", 5), ("b", 7))
    ]
    rows = ask("diff", "runs/a", "runs/b")
    assert (rows[0]["old"], rows[0]["new"], rows[0]["ratio"]) == (2, 6, 3)
    assert ask("diff", "runs", "--old-where", "side=a", "--new-where", "side=b") == rows
    assert ask("diff", "--old", *files[:2], "--new", *files[2:]) == rows
    assert "two sides" in fails("diff", "runs")


@pytest.mark.parametrize("writer", [per_rank, spot])
@pytest.mark.parametrize("seed", SEEDS)
def test_squash_conserves_what_it_keeps(writer, seed):
    rng = random.Random(seed)
    ranks = [random_tree(rng, 40) for _ in range(3)]
    names = {"main", *rng.sample("abcd", 2)}
    file = writer("a.cali", *ranks)
    options = (file, "--filter", f"name ~ '^({'|'.join(names)})$'", "--exclusive")
    options += ("-m", "Total time") if writer is spot else ("--reduce", "sum")
    for dropped, counts in (("discard", lambda path: path[-1] in names), ("parent", bool)):
        expected = {}
        for path, time in (item for rank in ranks for item in rank.items()):
            key = "/".join(name for name in path if name in names)
            expected[key] = expected.get(key, 0) + time * counts(path)
        assert values(*options, "--dropped", dropped) == approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_views_invert_each_other_and_x_minus_x_is_zero(seed):
    times = random_tree(random.Random(seed), 60)
    exclusive_file, inclusive_file = per_rank("a.cali", times), spot("b.cali", times)
    assert values(exclusive_file, "--inclusive") == {
        "/".join(p): t for p, t in inclusive(times).items()
    }
    assert values(inclusive_file, "--exclusive") == values(exclusive_file)
    assert by_path(ask("diff", inclusive_file, inclusive_file), "change") == dict.fromkeys(
        values(exclusive_file), 0
    )


@pytest.mark.parametrize("command", ["info", "table", "tree", "flat", "imbalance", "stats"])
def test_argument_order_and_threads_change_nothing(command):
    rng = random.Random(7)
    files = [per_rank(f"{i}.cali", random_tree(rng, 20), random_tree(rng, 20)) for i in range(12)]
    expected = run(command, *files, "--threads", 1, "--format", "json").stdout
    rng.shuffle(files)
    assert run(command, *files, "--threads", 5, "--format", "json").stdout == expected
