"""Parts add up to their whole: in files that do not say what they hold, and in means over runs."""

from glob import glob

import pytest
from profiles import per_rank, write
from pytest import approx
from support import ask, by_path, fails, run, values


def extrap(regions, metric="time"):
    """Each region has its values at p = 1, 2, 4..."""
    points = " ".join(str(2**i) for i in range(len(next(iter(regions.values())))))
    lines = ["PARAMETER p", f"POINTS {points}", f"METRIC {metric}"]
    for name, series in regions.items():
        lines += [f"REGION {name}", *(f"DATA {value}" for value in series)]
    return write("input.txt", "\n".join(lines))


def own(file, *options):
    return values(file, "--where", "p=1", "--exclusive", *options)


@pytest.mark.parametrize(
    ("regions", "expected"),
    [
        ({"main": [12, 14, 42], "main->a": [2, 4, 32]}, [10, 2]),
        ({"main": [10, 10, 10], "main->a": [2, 4, 32]}, [10, 2]),
        ({"a": [9], "a->b": [7], "a->b->c": [5], "a->b->c->d": [4]}, [2, 2, 1, 4]),
        ({"a": [9], "a->b": [1], "a->b->c": [5], "a->b->c->d": [4]}, [9, 1, 5, 4]),
        ({"main": [10, 12], "main->x->a": [4, 5], "main->x->b": [5, 6]}, [1, None, 4, 5]),
        ({"main()": [10], "init": [1], "loop": [8], "  a": [3], "  b": [4]}, [1, 1, 1, 3, 4]),
        ({"run->a": [3], "run->b": [4], "run->Total": [10]}, [None, 3, 4, 3]),
        ({"a": [30], "Total": [10]}, [30, 10]),
        ({"main": [5], "a": [3], "b": [4]}, [5, 3, 4]),
    ],
)
def test_the_data_say_whether_extra_ps_values_are_inclusive(regions, expected):
    assert list(own(extrap(regions)).values()) == expected


def test_stored_overrules_the_data_and_calls_are_exclusive():
    regions = {"main": [12, 14], "main->a": [8, 10]}
    assert own(extrap(regions))["main"] == 4
    assert own(extrap(regions), "--stored", "exclusive")["main"] == 12
    assert own(extrap(regions, "visits"))["main"] == 12


def test_where_the_data_leave_it_open_only_commands_that_need_it_stop():
    file = extrap({"main": [100, 50, 25, 13, 7], "main->a": [1, 1, 1, 1, 1]})
    for command in ["scaling", "--scaling", "strong"], ["flame", "-o", "f.svg"]:
        assert "Pass --stored inclusive or" in fails(*command, file, "--where", "p<4", "-q")
    assert values(file, "--where", "p=1") == {"main": 100, "main/a": 1}
    assert len(ask("model", file)) == 2
    assert values(file, "--where", "p=1", "--inclusive", "--stored", "exclusive")["main"] == 101


def test_one_caller_that_scales_like_its_callee_proves_nothing():
    file = extrap({"main": [100, 50, 25], "main->a": [88, 44, 22]})
    assert "Pass --stored inclusive or" in fails("scaling", file, "--scaling", "strong", "-q")
    assert values(file, "--where", "p=1", "--inclusive", "--stored", "exclusive")["main"] == 188


def test_callgrinds_files_for_the_threads_of_a_process_are_one_run():
    for name, cost in ("70-01", 5), ("70-02", 30), ("71-01", 9):
        lines = f"events: Ir\nfl=(1) a.c\nfn=(1) work\n1 {cost}\ntotals: {cost}\n"
        write(f"runs/callgrind.out.{name}", lines)
    write("runs/callgrind.out.70", "")
    rows = ask("table", *sorted(glob("runs/*")), "-m", "Ir")
    assert [row["metrics"]["Ir"] for row in rows] == [35, 9]


@pytest.mark.parametrize(
    "regions",
    [
        {"Elapsed": [10, 8], "outer": [9, 7], "inner": [8, 2]},
        {"loop": [10, 8], "  send": [9.9, 7.9], "  wait": [8, 2]},
    ],
)
def test_timers_that_overlap_are_never_added(regions):
    file = extrap(regions)
    assert "efficiency is 62.5%" in run("scaling", file, "--scaling", "strong").stdout  # 10 / 2 / 8
    assert "does not add up" in fails("table", file, "-m", "time", "--exclusive", "-q")


def test_real_inclusive_files(corpus):
    real = corpus.parent / "modelling" / "real"
    parts = values(real / "lulesh_weak.txt", "--where", "p=343", "--exclusive")
    assert sum(value for path, value in parts.items() if path.startswith("main")) == approx(
        52.588, abs=1e-3
    )
    point = real / "relearn.txt", "--where", "p=512", "--where", "n=9000", "--group-by", "p"
    assert by_path(ask("tree", *point), "share")["main()"] == 1


@pytest.fixture
def repeats():
    per_rank("runs/1.cali", "main 1 {solve 10}", n=1)
    per_rank("runs/2.cali", "main 1 {solve 10, checkpoint 30}", n=1)
    per_rank("runs/3.cali", "main 1 {solve 10}", n=2)
    return "runs"


def test_a_region_that_a_run_lacks_counts_as_0_in_a_mean(repeats):
    group = repeats, "--where", "n=1", "--group-by", "n"
    expected = {"main": 1, "main/solve": 10, "main/checkpoint": 15}
    assert values(*group, "--exclusive") == approx(expected)
    assert by_path(ask("tree", *group), "share")["main/checkpoint"] == approx(15 / 26)
    flat = {row["name"]: row["metrics"]["time"] for row in ask("flat", *group, "--exclusive")}
    assert flat["checkpoint"] == approx(15)
    folded = run("export", repeats, "--where", "n=1", "--format", "folded").stdout
    weights = {line.split()[0]: float(line.split()[1]) for line in folded.splitlines()}
    assert weights["main;checkpoint"] / weights["main;solve"] == approx(1.5)


def test_changes_add_up_too(repeats):
    changes = ask("diff", repeats, "--old-where", "n=1", "--new-where", "n=2")
    assert by_path(changes, "change")["main/checkpoint"] == approx(-15)


def test_a_model_counts_a_region_that_a_repetition_lacks_as_0():
    for n in 1, 2, 4, 8, 16:
        per_rank(f"runs/{n}a.cali", "main 1 {solve 10}", n=n)
        per_rank(f"runs/{n}b.cali", "main 1 {solve 10, checkpoint 30}", n=n)
    points = by_path(ask("model", "runs"), "measurements")["main/checkpoint"]
    assert [point["mean"] for point in points] == [15] * 5


def test_a_kernel_with_fewer_repetitions_is_not_0_in_the_others():
    file = extrap({"a": ["4 4 4"], "b": ["6"]})
    assert values(file, "--group-by", "p") == {"a": 4, "b": 6}
