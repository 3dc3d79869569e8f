"""Filters and grouping drive every view of a study's page. What it then shows is what the command
line gives for those runs, or else it says that it is not, and names the command."""

import shlex
from pathlib import Path

import pytest
from browsing import close, column, report
from profiles import per_rank, write
from solvers import RANKS, at, means, sweep
from support import ask, run

STRONG = ("--scaling", "strong")


def where(filters):
    return [f"--where={key}={','.join(values)}" for key, values in filters.items()]


def filtered(page, filters):
    for key, values in filters.items():
        page.toggle(key, *values)
    return page


def assert_scaling_is(page, *options):
    rows = ask("scaling", "runs", *STRONG, *options)
    wholes = {str(row["at"]["ranks"]): row for row in rows if not row["path"]}
    assert column(page.csv("The whole run"), "speedup", "ranks") == close(
        {x: row["speedup"] for x, row in wholes.items()}
    )
    drawn = page.chart("Efficiency")
    assert {x: y for (name, x), y in drawn.items() if name == "whole run"} == close(
        {x: row["efficiency"] for x, row in wholes.items()}
    )
    last = max(row["at"]["ranks"] for row in rows)
    lost = {row["name"]: row["lost"] for row in rows if row["path"] and row["at"]["ranks"] == last}
    shown = column(page.csv("The regions that scale worst"), "efficiency lost")
    assert {name.split(" ‹")[0]: value for name, value in shown.items()} == close(lost)
    assert "beforehand" not in page.notices()


def assert_models_are(page, *options):
    sliders = page.page.get_by_role("slider").all()
    for slider in sliders:
        slider.press("End")
    target = page.card("Models").locator(".subtitle").inner_text().split(" at ")[1].split(", with")
    target = target[0].replace(", ", ";").replace(",", "").replace(";", ",")
    expected = ask("model", *options, "--metric", "time", "--predict", target)
    rows = page.csv("Models")
    for title, key in (("low", "low"), ("high", "high")):
        assert column(rows, title) == close(
            {"/".join(model["path"]): model["predictions"][0][key] for model in expected}
        )
    assert "beforehand" not in page.notices()


def run_its_command(page):
    program, *words = shlex.split(page.page.locator(".command").inner_text())
    assert program == "treering"
    run(*words)
    return words[-1]


FILTERS = [
    {"solver": ["gmres"]},
    {"solver": ["cg"], "repetition": ["1"]},
    {"solver": ["cg"], "ranks": ["4", "8", "16", "32"]},  # another baseline
    {"solver": ["gmres"], "ranks": ["2", "4", "8"]},  # another last point
]


def with_repeats_shown(visit, *options):
    page = visit(report(sweep(), *options), "view=runs")
    page.choose("Another key", "repetition")
    return page


@pytest.mark.parametrize("filters", FILTERS, ids=lambda filters: " ".join(where(filters)))
def test_a_filter_gives_what_where_gives(visit, filters):
    page = filtered(with_repeats_shown(visit, *STRONG), filters)
    page.go("Scaling")
    assert_scaling_is(page, *where(filters))
    page.go("Models")
    assert_models_are(page, "runs", *where(filters))

    page.go("Findings")
    found, expected = page.findings(), visit(report("runs", *STRONG, *where(filters))).findings()
    assert [topic.split(",")[0] for topic in found] == list(expected)
    for sentence, theirs in zip(found.values(), expected.values(), strict=True):
        assert sentence.endswith(theirs.removeprefix("At "))  # it also names the series
    assert "beforehand" not in page.notices()


def test_points_between_the_ends_may_be_left_out(visit):
    filters = {"solver": ["cg"], "ranks": ["4", "32"]}
    page = filtered(visit(report(sweep(), *STRONG)), filters)
    assert page.names("Runs") == [file.name for file in at("cg", 4) + at("cg", 32)]
    page.go("Scaling")
    assert {x for _, x in page.chart("By region")} == {"4", "32"}
    assert_scaling_is(page, *where(filters))
    page.go("Models")
    assert "needs three values" in page.notices() and page.card("Models").count() == 0


def test_a_finding_leads_to_its_series_and_keeps_the_filters(visit):
    page = filtered(visit(report(sweep(), *STRONG)), {"ranks": ["2", "4", "8", "16"]})
    page.go("Findings")
    page.page.locator("#findings li", has_text="Scaling, solver=gmres").get_by_role("link").click()
    assert_scaling_is(page, "--where=solver=gmres", "--where=ranks<32")


def test_one_point_has_costs_but_no_scaling(visit):
    page = filtered(visit(report(sweep(), *STRONG)), {"solver": ["cg"], "ranks": ["4"]})
    page.go("Findings")
    assert list(page.findings()) == ["Cost", "Balance"]
    assert "At solver=cg, ranks=4, work costs most: 161 s" in page.findings()["Cost"]  # 1.005 * 160
    page.go("Scaling")
    assert "need two points" in page.notices() and page.card("Speedup").count() == 0


def test_a_further_group_splits_the_series(visit):
    page = with_repeats_shown(visit, *STRONG)
    page.toggle("repetition", "group by")
    options = ("--where=solver=gmres", "--where=repetition=1")
    page.go("Scaling")
    assert len(page.options("Series")) == 4
    page.choose("Series", "solver=gmres, repetition=1")
    assert page.chart("By region")["work", "2"] == close(1.01 * 960 / 2)
    assert_scaling_is(page, *options)
    page.go("Models")
    page.choose("Series", "solver=gmres, repetition=1")
    assert_models_are(page, "runs", *options)


def test_a_group_less_averages_the_series(visit):
    page = visit(report(sweep(), *STRONG))
    page.toggle("solver", "group by")
    page.go("Scaling")
    assert "Runs that differ in solver are averaged" in page.notices()
    assert_scaling_is(page, "--ignore-key=solver")
    page.go("Models")
    assert_models_are(page, "runs", "--ignore-key=solver")
    page.go("Findings")
    assert page.findings() == visit(report("runs", *STRONG, "--ignore-key=solver")).findings()


def test_without_the_x_axis_the_groups_stand_side_by_side(visit):
    page = filtered(visit(report(sweep(), *STRONG)), {"solver": ["cg"], "ranks": ["4", "8"]})
    page.toggle("ranks", "group by")
    page.go("Call tree")
    expected = means(at("cg", 4) + at("cg", 8), "--inclusive")
    assert column(page.csv("Call tree"), "inclusive [s]") == close(expected)
    assert "Runs that differ in ranks" in page.notices()
    page.go("Scaling")
    assert page.chart("By region")["work", "cg"] == close(1.005 * (160 + 80) / 2)


def test_what_was_not_worked_out_says_so_and_its_command_does_it(visit):
    filters = {"solver": ["cg"], "repetition": ["0"], "ranks": ["4", "8", "32"]}
    page = filtered(with_repeats_shown(visit, *STRONG, "--title", "it's mine"), filters)
    for view in ("Scaling", "Models"):
        page.go(view)
        assert "from 10 runs (solver=cg), of which the filters leave out 7." in page.notices()
    page.go("Findings")
    assert list(page.findings()) == ["Cost", "Balance"]
    assert "Not all findings" in page.notices()

    anew = visit(run_its_command(page), "view=scaling")
    assert anew.page.title() == "it's mine"
    assert_scaling_is(anew, *where(filters))


def test_the_command_has_the_grouping(visit):
    page = filtered(with_repeats_shown(visit, *STRONG), {"ranks": ["2", "8", "32"]})
    page.toggle("solver", "group by")
    page.toggle("repetition", "group by")
    page.go("Scaling")
    assert "beforehand" in page.notices()
    anew = visit(run_its_command(page), "view=scaling")
    assert anew.options("Series") == ["repetition=0", "repetition=1"]
    assert_scaling_is(anew, "--where=ranks=2,8,32", "--where=repetition=0", "--ignore-key=solver")


def test_a_baseline_in_a_series_that_is_filtered_out_is_named(visit):
    options = (*STRONG, "-x", "ranks", "--group-by", "solver", "--baseline", "solver=cg")
    page = filtered(visit(report(sweep(), *options)), {"solver": ["gmres"]})
    page.go("Scaling")
    assert "from 12 runs (solver=gmres), of which the filters leave out 2." in page.notices()


def models_of_flags(visit, chosen):
    for i, flags in enumerate(["a", "b", "a,b", "it's (new)", None]):
        for ranks in (1, 2, 4, 8):
            metadata = {"mpi.world.size": ranks} | ({"flags": flags} if flags else {})
            per_rank(f"my runs/{i}-{ranks}.cali", f"main {1 + i + 8 / ranks}", **metadata)
    page = filtered(visit(report("my runs")), {"flags": chosen, "ranks": ["1", "2", "8"]})
    runs = page.names("Runs")
    page.go("Models")
    return page, runs


@pytest.mark.parametrize("chosen", [["a,b"], ["it's (new)", "a"], ["(none)", "it's (new)"]])
def test_the_command_keeps_just_the_chosen_values(visit, chosen):
    page, runs = models_of_flags(visit, chosen)
    assert len(runs) == 3 * len(chosen)
    assert visit(run_its_command(page), "view=runs").names("Runs") == runs


def test_there_is_no_command_that_would_keep_other_runs(visit):
    page, _ = models_of_flags(visit, ["(none)", "b"])  # flags!=a,b would drop b
    assert "name their files" in page.notices() and page.page.locator(".command").count() == 0


def grid(ranks, sizes):
    lines = [f"{p},{n},solve,{3 * p * n + p % 3}" for p in ranks for n in sizes]
    return write("a.csv", "\n".join(["ranks,n,region,time", *lines]))


def test_one_value_of_a_parameter_has_models_in_the_other(visit):
    page = visit(report(grid(RANKS, (10, 20, 30, 40, 50))))
    for key, value in (("n", "30"), ("ranks", "8")):
        page.toggle(key, value)
        page.go("Models")
        assert_models_are(page, "a.csv", f"--where={key}={value}")
        page.toggle(key, value)


def test_the_keys_stay_in_the_models_beside_a_menu_of_series(visit):
    page = visit(report(sweep()), "view=models")
    page.page.get_by_role("treegrid").focus()
    for _ in range(2):
        page.page.keyboard.press("ArrowDown")
    assert page.page.locator("tr[aria-selected=true] td").first.inner_text().endswith("solve")


@pytest.mark.parametrize(("ranks", "sizes"), [(1001, 1), (33, 31)])
def test_too_many_points_for_a_model_are_named_in_its_view(visit, ranks, sizes):
    page = visit(report(grid(range(1, ranks + 1), range(1, sizes + 1))), "view=models")
    assert f"at most 1,000 points, so the page has none for {ranks * sizes:,};" in page.notices()
    assert page.card("Models").count() == (sizes > 1)  # those along one parameter


def test_the_page_does_not_depend_on_the_order_of_the_words():
    sweep()
    files = sorted(Path("runs").iterdir())
    first = Path(report(*files, *STRONG, "--title=a", "-j1")).read_bytes()
    run("report", "--title", "a", "-q", *files[::-1], *STRONG, "-o", "other.html")
    assert Path("other.html").read_bytes() == first


def test_a_link_in_a_new_tab_keeps_the_filters(visit):
    page = filtered(visit(report(sweep())), {"solver": ["gmres"]})
    tab = page.page.locator("#tab-scaling")
    tab.hover()
    assert "solver=gmres" in visit("page.html", tab.get_attribute("href")[1:]).notices()


def test_the_notes_name_what_helps():
    assert "--xaxis-parameter chooses others" in run("report", grid(RANKS, [1])).stderr
    names = write("b.csv", "\n".join(["tag,region,time", *(f"v{i},a,1" for i in range(201))]))
    assert "has to be a number" in run("report", names).stderr
