"""A link keeps its meaning when the page is written anew, or says what is gone. Back undoes."""

from pathlib import Path

from browsing import close, column, only, report
from profiles import per_rank


def add_run(file, ranks, times, **metadata):
    per_rank(file, times, **{"mpi.world.size": ranks}, **metadata)


def link_of(page):
    return page.page.evaluate("location.hash.slice(1)")


def test_a_comparison_stays_that_of_its_two_runs(look):
    add_run("runs/m.cali", 4, "main 1 {solve 10}")
    add_run("runs/q.cali", 8, "main 1 {solve 15.35}")
    page = look("runs", state="view=tree&kind=exclusive")
    page.choose("Compare with", "ranks=4")
    page.page.locator("tbody tr", has_text="solve").click()
    assert page.chosen("Call tree")[3] == "+5.35 s"
    link = link_of(page)

    # Runs come before and after them, in another folder and with other regions and settings.
    add_run("runs/a.cali", 2, "init 1, main 1 {halo 3, solve 20}", solver="cg")
    add_run("runs/later/q.cali", 16, "main 1 {solve 5.6}")
    page = look("runs", state=link, anew=True)
    assert page.chosen("Call tree")[:4] == ["solve", "10 s", "15.35 s", "+5.35 s"]
    assert page.notices() == ""

    Path("runs/q.cali").unlink()
    page = look("runs", state=link, anew=True)
    assert "This page has no run or group “run:runs/q.cali”" in page.notices()
    assert "change [s]" not in page.csv("Call tree")[0]


def test_filters_groups_series_and_metrics_are_named(visit):
    for solver, cost in (("cg", 1), ("gmres", 2)):
        for ranks in (4, 8):
            add_run(f"runs/{solver}{ranks}.cali", ranks, f"main {cost * ranks}", solver=solver)
    page = visit(report("runs"))
    page.toggle("solver", "gmres")
    page.toggle("ranks", "group by")
    page.go("Call tree")
    link = link_of(page)
    page = visit("page.html", "view=scaling")
    page.choose("Series", "solver=gmres")
    series = link_of(page)

    for ranks in (2, 4):  # its solver and its ranks come first
        add_run(f"runs/{ranks}.cali", ranks, "main 100", solver="amg", arch="x")
    page = visit(report("runs", "--ignore-key=arch"), link)
    assert column(page.csv("Call tree"), "inclusive [s]") == close({"main": 12})
    assert visit("page.html", series).chart("By region") == {("main", "4"): 8, ("main", "8"): 16}

    page = visit(report("runs", "--where=solver=cg"), f"{link}&metric=bytes")
    for gone in ("run with “solver=gmres”", "key “solver”", "metric “bytes”"):
        assert f"no {gone}" in page.notices()
    page.follow("Dismiss")
    assert "This page has no" not in page.notices()
    assert visit("page.html", "where=solver=cg").notices() == ""  # as all its runs have


def test_back_undoes_each_choice_and_zoom(look, solvers):
    page = look(solvers, state="view=tree")
    page.press("Exclusive")
    page.page.locator("tbody tr", has_text="solve").click()
    page.page.get_by_role("treegrid").press("Enter")
    assert page.texts("Flame graph") == ["solve", "work", "halo"]

    def back(expected):
        page.page.evaluate("history.back()")
        page.page.wait_for_function(f"() => {expected}")

    back("!location.hash.includes('zoom')")
    assert page.texts("Flame graph")[:2] == ["all regions", "main"]
    back("!location.hash.includes('region')")
    assert "exclusive [s]" in page.csv("Call tree")[0]
    back("location.hash == '#view=tree'")
    assert "inclusive [s]" in page.csv("Call tree")[0]


@only("chromium", "file")
def test_a_link_in_a_new_tab_keeps_the_filters(look, solvers):
    page = look(solvers)
    page.toggle("solver", "gmres")
    tab = page.page.locator("#tab-scaling")
    tab.hover()
    assert "solver=gmres" in look(solvers, state=tab.get_attribute("href")[1:]).notices()


@only("chromium", "served")
def test_a_page_says_so_when_its_server_cannot_be_reached(look, solvers):
    page = look(solvers, state="view=models")
    page.page.evaluate("() => { realFetch = fetch; fetch = () => Promise.reject(new TypeError()) }")
    page.toggle("ranks", "2", "4", "8")
    page.go("Models")
    assert "treering serve has stopped" in page.notices() and page.card("Models").count() == 0
    page.page.evaluate("() => { fetch = realFetch }")
    page.press("Ask again")
    assert page.csv("Models")[0]["target"] == "ranks=64"


def test_any_choice_that_the_page_cannot_honour_is_named(look, solvers):
    ignored = {
        "where.solver=1": "choice “where.solver=1”",  # as 0.1.0 wrote a filter, and a target
        "target.0=3": "choice “target.0=3”",
        "where.row=0": "choice “where.row=0”",
        "start=0.5": "choice “start=0.5”",  # of a trace's page
        "kind=exclusiv": "choice “kind=exclusiv”",
        "tree.sort=-bytes": "order of rows “-bytes”",
    }
    page = look(solvers)
    for choice, words in ignored.items():
        page.open(page.url, f"view=tree&layout=list&{choice}")
        page.page.get_by_text(f"This page has no {words}, so").wait_for()
    page.open(page.url, "view=tree&where.solver=1&where.solver=0&layout=list")
    page.follow("Dismiss")
    assert page.notices() == "" and link_of(page) == "view=tree&layout=list"


@only("chromium", "file")
def test_a_column_that_the_reader_takes_away_is_not_missed(look, solvers):
    page = look(solvers, state="view=tree")
    page.press("inclusive", page.card("Call tree"))
    page.press("Exclusive")
    assert page.state("tree.sort") == "-inclusive" and page.notices() == ""


def test_the_findings_count_the_series_that_they_leave_out(visit):
    for solver in "abcd":
        for ranks in (4, 8):
            add_run(f"runs/{solver}{ranks}.cali", ranks, f"main {ranks}", solver=solver)
    page = visit(report("runs", "--scaling=weak"))
    assert "The findings on scaling are of 3 of the 4 series" in page.page.inner_text("main")
    page.follow("See the others")
    assert len(page.options("Series")) == 4
