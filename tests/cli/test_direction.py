"""Histories and comparisons read tables as `scaling` does, and never assume a cost."""

import json

import pytest
from profiles import write
from support import ask, fails, run, start

NOISE = [1, 1.01, 0.99, 1.005, 0.995, 1.002, 0.998, 1.008]


def rows(level, first=0):
    return [
        (f"c{first + i:02}", f"2026-01-{first + i + 1:02}", level * n) for i, n in enumerate(NOISE)
    ]


def one_commit(name, level, metric, unit):
    lines = "".join(f"{name},put,{metric},{unit},{level * n}\n" for n in NOISE)
    return write(f"{name}.csv", "commit,benchmark,metric,unit,value\n" + lines)


def verdict(*arguments):
    (judgement,) = json.loads(start("compare", *arguments, "--format", "json").stdout)["benchmarks"]
    return judgement["verdict"]


def step(text, *options):
    (found,) = ask("history", "changes", write("h.csv", text), *options)
    return found["commit"], round(found["change"], 1), found["verdict"]


def test_half_the_rate_is_slower_in_any_unit():
    old, new = one_commit("old", 1000, "score", "ops/s"), one_commit("new", 0.5, "score", "ops/ms")
    assert verdict(old, new) == "slower"


def test_compare_asks_which_way_is_better():
    old, new = one_commit("old", 10, "score", ""), one_commit("new", 5, "score", "")
    assert "--better higher" in fails("compare", old, new)
    assert verdict(old, new, "--better", "higher") == "slower"
    assert verdict(old, new, "--better", "score=lower") == "faster"
    assert "--better takes" in fails("compare", old, new, "--better", "more")


def test_an_open_metric_stops_a_comparison_only_if_it_has_changed():
    def table(name, score):
        lines = "".join(f"{name},{n},{score * n}\n" for n in NOISE)
        return write(f"{name}.csv", "commit,time,score\n" + lines)

    assert "left out 'score'" in run("compare", table("a", 10), table("b", 10)).stderr
    assert "'score'" in fails("compare", table("a", 10), table("c", 5))


def test_a_series_goes_on_when_its_unit_changes():
    lines = [f"{c},{d},ops/s,{v}\n" for c, d, v in rows(4000)]
    lines += [f"{c},{d},ops/ms,{v}\n" for c, d, v in rows(2, first=8)]
    assert step("commit,date,unit,value\n" + "".join(lines)) == ("c08", -0.5, "worse")


def test_a_step_without_a_direction_is_not_called_worse():
    text = "commit,date,score\n" + "".join(f"{c},{d},{v}\n" for c, d, v in rows(4) + rows(6, 8))
    assert step(text) == ("c08", 0.5, None)
    assert step(text, "--better", "higher") == ("c08", 0.5, "better")


SLOWER = rows(100) + rows(150, first=8)
SAVED = {
    "a heading with a unit": "commit,date,Time (ms)\n"
    + "".join(f"{c},{d},{v}\n" for c, d, v in SLOWER),
    "newest first": "sha,date,seconds\n" + "".join(f"{c},{d},{v}\n" for c, d, v in SLOWER[::-1]),
    "blanks": "# commit date time\n" + "".join(f"{c}  {d}  {v}\n\n" for c, d, v in SLOWER),
    "Markdown": "| Commit | Time |\n|---|---|\n"
    + "".join(f"| `{c}` | {v} |\n" for c, _, v in SLOWER),
    "durations": "commit,real\n"
    + "".join(f"{c},{v // 60:.0f}m{v % 60:.1f}s\n" for c, _, v in SLOWER),
    "a deviation and a number for each run": "commit,run,time,stddev\n"
    + "".join(f"{c},{i},{v},0.{i}\n" for i, (c, _, v) in enumerate(SLOWER)),
    "American dates": "commit,date,time\n"
    + "".join(f"{c},1/{d[-2:]}/2026,{v}\n" for c, d, v in SLOWER[::-1]),
    "regions": "commit,date,region,time\n"
    + "".join(f"{c},{d},solve,{v}\n" for c, d, v in SLOWER[::-1]),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_of_a_history_has_the_same_step(form):
    assert step(SAVED[form]) == ("c08", 0.5, "worse")


def test_a_history_that_is_not_utf8_is_refused():
    file = write("h.csv", "commit,benchmark,time\na,L\xf6ser,1\n".encode("cp1252"))
    assert "UTF-8" in fails("history", "changes", file)


@pytest.mark.parametrize("columns", ["benchmark,value", "benchmark,time", "region,time"])
def test_a_date_that_can_be_read_in_two_ways_is_an_error(columns):
    file = write("h.csv", f"commit,date,{columns}\na,2026-01-01,x,1\nb,03/04/2026,x,1\n")
    assert "h.csv:3: '03/04/2026' may have the day or the month first" in fails(
        "history", "changes", file
    )


@pytest.mark.parametrize(
    ("options", "speedup", "preferred"),
    [([], None, None), (["--better", "lower"], 0.5, "np=1"), (["--better", "higher"], 2, "np=2")],
)
def test_diff_and_stats_judge_only_with_a_direction(options, speedup, preferred):
    table = write("t.csv", "np,foo\n1,9.75\n1,10.25\n2,19.75\n2,20.25\n")
    (row,) = ask("diff", table, "--old-where", "np=1", "--new-where", "np=2", *options)
    assert (row["ratio"], row["speedup"]) == (2, speedup)
    (row,) = ask("stats", table, "--compare", "np=1", "np=2", *options)
    assert row["mean_preferred"] == preferred
