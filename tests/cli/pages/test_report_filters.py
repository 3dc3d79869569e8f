"""Filters, grouping and the metric drive every view of a study's page. A served page shows what the
command line gives for them. A file does so too, or else says that it cannot, and what can."""

from pathlib import Path

import pytest
from browsing import close, column, only, report
from expected import assert_models_are, assert_scaling_is, commands, write_answer
from profiles import per_rank, spot, write
from solvers import RANKS, at, means
from support import run

STRONG = ("--scaling", "strong")


def test_a_filter_that_keeps_a_series_whole(look, solvers):
    page = look(solvers, *STRONG)
    page.toggle("solver", "cg")
    page.go("Findings")
    found = page.findings()
    assert list(found) == ["Cost", "Balance", "Scaling, solver=cg", "Forecast, solver=cg"]
    assert found["Cost"].startswith("At solver=cg, ranks=32, work costs most: 20.1 s")
    assert page.notices() == "10 of 20 runs: solver=cg. Clear the filters. "
    page.show("Scaling")
    assert page.chosen("The regions that scale worst")[0] == "halo ‹ solve"
    assert_scaling_is(page, solvers, *STRONG, "--where=solver=cg")
    name, text = page.save("Efficiency", "CSV")
    assert "time-s" in name and "solver=cg" in name and "%" not in text


@only("served")
def test_the_server_answers_any_filter_and_grouping(look, solvers, visit):
    page = look(solvers, *STRONG, state="where=ranks=4&where=ranks=8&where=ranks=32")
    page.toggle("solver", "group by")
    options = ("--where=ranks=4,8,32", "--ignore-key=solver")
    page.go("Scaling")
    assert "Grouped by ranks. Runs that differ in solver are averaged" in page.notices()
    assert_scaling_is(page, solvers, *STRONG, *options)
    page.go("Models")
    assert_models_are(page, "ranks=256", solvers, *options)
    page.go("Findings")
    assert page.findings() == visit(report(solvers, *STRONG, *options)).findings()


@only("chromium", "served")
def test_a_further_group_splits_the_series(look, solvers):
    page = look(solvers, *STRONG, state="view=runs&key=repetition")
    page.toggle("repetition", "group by")
    options = ("--where=solver=gmres", "--where=repetition=1")
    page.go("Scaling")
    assert len(page.options("Series")) == 4
    page.choose("Series", "solver=gmres, repetition=1")
    assert page.chart("By region")["work", "2"] == close(1.01 * 960 / 2)
    assert_scaling_is(page, solvers, *STRONG, *options)
    page.go("Models")
    page.choose("Series", "solver=gmres, repetition=1")
    assert_models_are(page, "ranks=256", solvers, *options)


@only("file")
def test_a_file_shows_no_result_of_other_runs_and_names_what_has_one(look, solvers, visit):
    page = look(solvers, *STRONG, state="group=ranks&where=ranks=4&where=ranks=8&where=ranks=32")
    assert page.findings() == {}
    for view, lack in (("Findings", "findings"), ("Models", "models"), ("Scaling", "speedup")):
        page.go(view)
        assert f"This file has no {lack} for this grouping and these runs." in page.notices()
        assert page.card("Speedup").count() + page.card("Models").count() == 0
    assert commands(page)["serve"] == [solvers, *STRONG]
    anew = visit(write_answer(page), "view=scaling")
    assert_scaling_is(anew, solvers, *STRONG, "--where=ranks=4,8,32", "--ignore-key=solver")


@only("chromium")
def test_a_grouping_that_leaves_nothing_says_why_and_leads_back(look, solvers):
    page = look(solvers, *STRONG, state="where=solver=cg&where=ranks=4&where=ranks=8")
    page.toggle("ranks", "group by")
    page.go("Call tree")
    expected = means(at("cg", 4) + at("cg", 8), "--inclusive")
    assert column(page.csv("Call tree"), "inclusive [s]") == close(expected)
    page.go("Models")
    assert "needs three values of a number by which the runs are grouped" in page.notices()
    page.go("Scaling")
    assert "go along ranks, by which the runs are no longer grouped" in page.notices()
    assert page.chart("By region")["work", "cg"] == close(1.005 * (160 + 80) / 2)
    page.follow("Restore the grouping")
    page.toggle("ranks", "8")
    page.go("Scaling")
    assert "need two values of ranks in a series" in page.notices()
    page.follow("Clear the filters")
    assert_scaling_is(page, solvers, *STRONG, "--where=solver=cg")


@only("chromium")
def test_a_baseline_that_is_filtered_out_is_not_used(look, solvers):
    options = (*STRONG, "-x", "ranks", "--group-by", "solver", "--baseline", "solver=cg")
    page = look(solvers, *options, state="view=scaling&where=solver=gmres")
    assert ("There is no speedup" if page.is_served else "file has no speedup") in page.notices()
    assert page.card("Speedup").count() == 0


@pytest.fixture(scope="module")
def two_metrics(tmp_path_factory):
    lines = [
        f"{p},{name},{cost / p},{cost * p}" for p in RANKS for name, cost in (("a", 8), ("b", 2))
    ]
    folder = tmp_path_factory.mktemp("metrics")
    return write(folder / "a.csv", "\n".join(["ranks,region,time [s],bytes", *lines]))


@only("chromium")
def test_findings_and_models_follow_the_metric(look, two_metrics, visit):
    page = look(two_metrics, state="view=tree")
    page.choose("Metric", next(name for name in page.options("Metric") if "bytes" in name))
    assert [float(list(row.values())[1]) for row in page.csv("Call tree")] == [8 * 32, 2 * 32]
    page.go("Findings")
    if not page.is_served:
        assert page.findings() == {} and "no findings for bytes" in page.notices()
        page = visit(write_answer(page))
    assert "a has the largest bytes: 256" in page.findings()["Cost"]
    page.show("Forecast")
    unit = next(title for title in page.csv("Models")[0] if title.startswith("low"))[3:]
    assert_models_are(page, "ranks=256", two_metrics, metric="bytes", unit=unit)


def models_of_flags(visit, chosen):
    for i, flags in enumerate(["a", "b", "a,b", "it's (new)", None]):
        for ranks in (1, 2, 4, 8):
            metadata = {"mpi.world.size": ranks} | ({"flags": flags} if flags else {})
            per_rank(f"my runs/{i}-{ranks}.cali", f"main {1 + i + 8 / ranks}", **metadata)
    page = visit(report("my runs"), "view=runs&where=ranks=1&where=ranks=2&where=ranks=8")
    page.toggle("flags", *chosen)
    files = [row[-1] for row in page.rows("Runs")]
    page.go("Models")
    return page, files


@pytest.mark.parametrize("chosen", [["a,b"], ["it's (new)", "a"], ["(none)", "it's (new)"]])
def test_the_command_keeps_just_the_chosen_values(visit, chosen):
    page, files = models_of_flags(visit, chosen)
    assert len(files) == 3 * len(chosen)
    assert [row[-1] for row in visit(write_answer(page), "view=runs").rows("Runs")] == files


def test_there_is_no_command_that_would_keep_other_runs(visit):
    page, _ = models_of_flags(visit, ["(none)", "b"])  # flags!=a,b would drop b
    assert list(commands(page)) == ["serve"]


def test_runs_are_labelled_by_what_differs(visit):
    for file, ranks, host, time in (("x", 2, "n1", 1.5), ("y", 2, "n2", 2.5), ("z", 4, "n1", 3.5)):
        spot(f"runs/{file}.cali", *["main 1"] * ranks, hostname=host, elapsed_time=time)
    page = visit(report("runs"), "view=runs")
    assert page.names("Runs") == ["ranks=2, hostname=n1", "ranks=2, hostname=n2", "ranks=4"]


def test_the_page_does_not_depend_on_the_order_of_the_words(solvers):
    files = sorted(Path(solvers).iterdir())
    first = Path(report(*files, *STRONG, "--title=a", "-j1")).read_bytes()
    run("report", "--title", "a", "-q", *files[::-1], *STRONG, "-o", "other.html")
    assert Path("other.html").read_bytes() == first
