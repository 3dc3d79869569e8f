"""A page's models and forecasts, at any target."""

import html
import re
from pathlib import Path

import pytest
from browsing import close, column, only, report
from expected import assert_models_are, write_answer
from profiles import write
from solvers import RANKS
from support import fails, run

CG = ("--where", "solver=cg")


def table(file, regions, sizes=(1,), ranks=RANKS):
    """`regions` has a function of the ranks and the size for each, which is None for no value."""
    lines = [
        f"{p},{n},{name},{time(p, n)}"
        for p in ranks
        for n in sizes
        for name, time in regions.items()
        if time(p, n) is not None
    ]
    return write(file, "\n".join(["ranks,n,region,time [s]", *lines]))


def forecasts(*arguments):
    text = html.unescape(Path(report(*arguments)).read_text())
    return re.findall(r"<h3>Forecast</h3><p>(.*?)</p>", text)


def type_target(page, parameter, text):
    page.page.get_by_label(f"Target {parameter}").fill(text)
    page.page.keyboard.press("Enter")


def test_the_chart_and_the_table_follow_any_target(look, solvers, visit):
    page = look(solvers, *CG, state="view=models&layout=list")
    page.page.get_by_role("slider").press("Home")
    assert page.names("Models")[0] == "work"
    assert {x for _, x in page.chart("Forecasts")} == {str(ranks) for ranks in RANKS}

    type_target(page, "ranks", "100,000")
    if not page.is_served:
        assert "This file has no forecast for ranks=100000." in page.notices()
        assert page.card("Models").count() == 0
        page = visit(write_answer(page), "view=models&layout=list")
    rows, models = assert_models_are(page, "ranks=100000", solvers, *CG)
    values = {path: model["predictions"][0]["value"] for path, model in models.items()}
    halo, model = rows[0], models["main/solve/halo"]
    assert [float(halo[title]) for title in ("share", "RSS", "adj. R²")] == close(
        [values["main/solve/halo"] / sum(values.values()), model["rss"], model["adjusted_r2"]]
    )
    drawn = page.chart("Forecasts")
    assert drawn["halo", "100000"] == close(values["main/solve/halo"])
    assert [drawn["halo, measured", str(p)] for p in RANKS] == close([1.005 * p / 4 for p in RANKS])
    assert "ranks=100000" in page.save("Forecasts", "SVG")[0]
    page.go("Findings")
    assert page.findings()["Forecast"].startswith("At ranks=100000, halo is forecast")


def test_regions_are_plotted_as_they_lead_or_as_they_are_ticked(visit):
    regions = {name: (lambda p, _: 90 / p) for name in "abcd"} | {"late": lambda p, _: p / 100}
    page = visit(report(table("a.csv", regions)), "view=models&layout=list&target=ranks=32")
    assert ("late", "32") not in page.chart("Forecasts")
    page.page.get_by_role("slider").press("End")
    assert page.chart("Forecasts")["late", "2048"] == pytest.approx(20.48, rel=0.05)
    page.press("Growth")
    assert page.rows("Models")[0][:3] == ["late", "", "ranks"]
    page.card("Models").get_by_role("checkbox").first.click()
    assert ("late", "2048") not in page.chart("Forecasts")

    type_target(page, "ranks", "1,5")
    assert page.page.locator("input:invalid").count() == 1
    assert page.csv("Models")[0]["target"] == "ranks=2048"


@only("chromium", "served")
def test_the_chart_follows_each_of_two_parameters(look):
    file = table("a.csv", {"solve": lambda p, n: 3 * p * n + p % 3}, (10, 20, 30, 40, 50))
    page = look(file, state="view=models")
    type_target(page, "n", "1e3")
    page.wait()
    type_target(page, "ranks", "100")
    rows, _ = assert_models_are(page, "ranks=100,n=1000", file)
    forecast = column(rows, "forecast [s]")["solve"]
    assert page.chart("Forecasts")["solve", "1000"] == close(forecast)
    page.press("ranks")
    assert page.chart("Forecasts")["solve", "100"] == close(forecast)
    for key, value, target in (("n", "30", "ranks=256"), ("ranks", "8", "n=256")):
        page.toggle(key, value)
        page.go("Models")
        assert_models_are(page, target, file, f"--where={key}={value}")
        page.toggle(key, value)


def test_a_finding_counts_the_regions_without_a_model(visit):
    file = table("a.csv", {"solve": lambda p, _: p, "new": lambda p, _: 96 if p > 8 else None})
    page = visit(report(file))
    finding = page.findings()["Forecast"]
    assert "solve is forecast to be the largest of the regions that have a model" in finding
    assert "At ranks=32 it was measured as 32 s, 25% of the run." in finding  # of 32 + 96
    assert "1 region has no model, with 75% of the run at ranks=32." in finding
    page.show("Forecast")
    assert page.chosen("Models")[0] == "solve"
    assert "no model" in {row["region"]: row["formula"] for row in page.csv("Models")}["new"]


@pytest.mark.parametrize(
    ("time", "target", "grows"),
    [
        (lambda p, n: p * n, "ranks=1024", True),
        (lambda p, n: p * n, "ranks=8", False),
        (lambda p, n: 100 * n / p, "ranks=1024", False),
        (lambda _, n: n, "ranks=1024", False),
        (lambda _, n: n, "n=1000", True),
    ],
)
def test_a_finding_says_grows_only_of_what_grows(time, target, grows):
    file = table("a.csv", {"solve": time}, (10, 20, 30, 40, 50))
    (finding,) = forecasts(file, "--predict", target)
    assert ("grows" in finding) == grows, finding


def test_predict_takes_several_targets_and_refuses_what_has_no_forecast():
    file = table("a.csv", {"solve": lambda p, _: p})
    found = forecasts(file, "--predict", "ranks=1000", "--predict", "77")
    assert [finding.split(",")[0] for finding in found] == ["At ranks=1000", "At ranks=77"]
    assert "unknown parameter 'rnaks'" in fails("report", file, "--predict", "rnaks=4")
    assert "from 0 to 1e30" in fails("report", file, "--predict", "ranks=-4")
    assert "a model needs three" in fails("report", file, "--where=ranks<8", "--predict", "99")
    assert "at most 8 times" in fails("report", file, *["--predict=99"] * 9)


def test_too_many_points_give_models_in_one_parameter_or_no_tab(visit):
    regions = {"solve": lambda p, n: p * n}
    page = visit(report(table("a.csv", regions, range(1, 32), range(1, 34))))
    assert "one parameter at a time: 1023 points" in page.page.locator("#notes").inner_text()
    assert "Models" in page.views()
    page = visit(report(table("a.csv", regions, ranks=range(1, 1002))))
    assert "no models: 1001 points" in page.page.locator("#notes").inner_text()
    assert "Models" not in page.views()


def test_the_notes_name_what_helps():
    file = table("a.csv", {"solve": lambda p, _: p})
    assert "--parameter" not in run("report", file).stderr
    names = write("b.csv", "\n".join(["tag,region,time", *(f"v{i},a,1" for i in range(201))]))
    assert "has to be a number" in run("report", names).stderr
