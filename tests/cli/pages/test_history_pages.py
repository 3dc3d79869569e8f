"""Histories through `report` and `serve`: what leads, what links mean, and what is downloaded."""

import csv
import html
import re
from pathlib import Path

import pytest
from browsing import close, column, report
from histories import history, noisy, rows_of, table
from profiles import per_rank, write
from support import ask, fails, run

HEADINGS = "commit,date,benchmark,time [s]"


def stepping(at, factor, level=1e-5):
    values = noisy(1, length=40, noise=0.001, seed=at)
    return [level * value * (factor if i >= at else 1) for i, value in enumerate(values)]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """`solver` doubles early, and six others gain 3% later."""
    gains = {f"gain{i}": stepping(20 + 2 * i, 0.97) for i in range(6)}
    rows = rows_of(solver=stepping(10, 2), **gains)
    return table(rows, tmp_path_factory.mktemp("results") / "nightly.csv", HEADINGS)


def sentences(*args):
    text = html.unescape(Path(report(*args)).read_text())
    return re.findall(r"<h3>(.*?)</h3><p>(.*?)</p>", text)


def test_the_doubling_leads_to_its_step_and_the_rest_is_counted(look, results):
    page = look(results)
    steps = ask("history", "changes", results)
    found = page.findings()
    assert page.views() == ["Findings", "History", "Steps"]
    assert len(steps) == 7 and len(found) == 5 + 1 and next(iter(found)) == "solver"
    assert found["solver"].startswith("At c10 (2026-01-11), time went from 9.99 µs to 20 µs, ")
    assert found["Other steps"].startswith(
        "2 more steps are smaller or did not last: 0 for the worse, and 2 for the better."
    )

    page.page.get_by_role("link", name="Show").first.click()
    assert page.chosen("Steps")[0] == "c10"
    name, text = page.save("Steps", "CSV")
    (row,) = csv.DictReader(text.splitlines())
    (step,) = (step for step in steps if step["benchmark"] == "solver")
    assert name == "nightly_steps_solver_time-s.csv"
    assert [float(row[key]) for key in ("before", "after", "change")] == close(
        [step[key] for key in ("before", "after", "change")]
    )
    assert (row["unit"], row["benchmark"], row["input"]) == ("s", "solver", str(results))
    page.page.go_back()
    assert page.findings() == found


def test_a_link_keeps_its_meaning_or_says_what_is_gone(look, results):
    state = "view=history&show=solver: time [s]&from=c9&to=c10"
    rows = [row.split(",") for row in results.read_text().splitlines()[1:]]
    earlier = [["b0", "2025-12-01", name, 1] for name in ("another", "solver")]
    page = look(table(earlier + rows, results.with_name("grown.csv"), HEADINGS), state=state)
    expected = {row[0]: float(row[3]) for row in rows if row[2] == "solver"}
    assert column(page.csv("What changed"), "change [s]") == close(
        {"whole run": expected["c10"] - expected["c9"]}
    )
    assert page.notices() == ""

    page = look(results, state="view=history&show=old: time [s]&from=b0&to=c10&machine=big")
    for gone in ("benchmark “old: time [s]”", "commit “b0”", "machine “big”"):
        assert gone in page.notices()


def test_a_step_that_was_undone_follows_those_that_last():
    file = history(back=noisy(1, 2, 1), stays=noisy(1, 1, 1.2, seed=2))
    (first, _), (second, text), _ = sentences(file, "--better", "lower")
    assert (first, second) == ("stays", "back")
    assert re.search(r"worse\. After later steps, value is at (1|0\.99)", text)


def test_one_commit_that_moves_many_is_one_finding():
    file = history(**{name: noisy(1, 2 + i, seed=i) for i, name in enumerate("abc")})
    ((topic, text),) = sentences(file)
    assert topic == "c" and text.endswith("2 other series stepped the same way there.")


@pytest.mark.parametrize(
    "headings", ["commit,benchmark,value", "Git SHA;name;time", "commit,region,time"]
)
def test_a_table_of_commits_is_a_history_in_the_order_of_its_rows(visit, headings):
    separator = re.search("[,;]", headings)[0]
    rows = [separator.join((commit, "a", str(i))) for i, commit in enumerate(("f1", "a2", "c3"), 1)]
    page = visit(report(write("h.csv", "\n".join([headings, *rows]))), "view=history")
    assert page.views() == ["Findings", "History"]  # there is no step to list
    title = page.page.locator(".card h2").first.inner_text()
    drawn = [(x, y) for (series, x), y in page.chart(title).items() if series == "whole run"]
    assert drawn == [("f1", 1), ("a2", 2), ("c3", 3)]


def test_profiles_of_commits_have_a_history_and_a_call_tree_but_no_trend(visit):
    for day, commit in enumerate(("f1", "a2", "c3"), 1):
        per_rank(f"runs/{commit}.cali", f"main {day}", commit=commit, launchdate=86_400 * day)
    page = visit(report("runs"))
    assert sorted(page.views()) == ["Call tree", "Findings", "History", "Runs"]


def test_two_commits_of_a_sweep_are_still_a_study(visit):
    rows = [f"{commit},{ranks},{8 / ranks}" for commit in ("a", "b") for ranks in (1, 2, 4)]
    page = visit(report(write("a.csv", "\n".join(["commit,ranks,time", *rows]))))
    assert "Scaling" in page.views() and "History" not in page.views()


def test_a_store_is_a_history_that_the_options_select_from():
    run("history", "add", "store", history(a=noisy(1, 2), b=noisy(1, 1, 3)[10:70]))
    assert [topic for topic, _ in sentences("store")] == ["b", "a"]
    assert [topic for topic, _ in sentences("store", "--benchmark", "a")] == ["a"]
    assert [topic for topic, _ in sentences("store", "--min-change", "150%")] == ["b"]
    assert "--commit-url" in fails("report", "store", "--commit-url", "javascript:{commit}")
