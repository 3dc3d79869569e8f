"""What all tables share: showing, searching, sorting, downloading and explaining."""

import csv

import pytest
from browsing import close, column, report
from profiles import per_rank, write
from support import values

STEPS = ("0.5", "0.05", "1e-3", "0.25", "-2", "10")


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """`late` costs most by itself, far down the tree. Two regions are called `halo`."""
    tree = {("main", f"part{i}", "inner"): 100 - i for i in range(25)}
    tree |= {("main", f"part{i}", "more"): 100 for i in range(25)}
    tree |= {("main", "late"): 150, ("main", "part3", "halo"): 2, ("main", "part4", "halo"): 1}
    tree |= {("main", "=cmd|'/c calc'!A0"): 1, ("main", "a;@SUM(1)"): 1, ("main", "µ -1"): 1}
    return per_rank(tmp_path_factory.mktemp("wide") / "wide.cali", tree)


def test_show_and_search_go_to_their_rows(look, profile):
    page = look(profile, state="open=all")
    page.page.set_viewport_size({"width": 1280, "height": 400})
    page.page.get_by_role("link", name="Show").first.click()
    assert page.chosen("Call tree")[0] == "late"

    box = page.page.get_by_label("Find a region")
    for typed, presses, path in (
        ("HALO", ["Enter", "Enter"], "main/part4/halo"),
        ("halo ‹ part3", ["Enter"], "main/part3/halo"),
        ("main/part12/inner", ["Enter"], "main/part12/inner"),
        ("ha…o ‹ … ‹ main", ["Shift+Enter"], "main/part4/halo"),
    ):
        box.fill(typed)
        for key in presses:
            box.press(key)
        assert page.chosen("Call tree", has_focus=False)[0] == path.split("/")[-1]
        assert page.state("region") == path
        assert page.page.locator("[aria-selected=true] mark").count() > 0


def test_a_download_says_what_it_is_and_holds_no_formula(look, profile):
    page = look(profile, state="view=tree&kind=exclusive&layout=list")
    name, text = page.save("Call tree", "CSV")
    rows = list(csv.DictReader(text.splitlines()))
    assert name.startswith("wide_call-tree") and rows[0]["input"] == str(profile)
    total = sum(value for value in values(profile).values() if value)
    assert column(rows, "share")["main/late"] == close(150 / total)
    assert "main/a;'@SUM(1)" in column(rows, "share")

    page.page.get_by_label("Find a region").fill("=cmd")
    name, text = page.save("Call tree", "CSV")
    assert name.endswith("_=cmd.csv")
    assert [row["search"] for row in csv.DictReader(text.splitlines())] == ["'=cmd"]

    page.page.get_by_role("button", name="Explain exclusive").click()
    assert "without that of the regions that it calls" in page.page.locator("#tip").inner_text()


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    rows = [f"{step},v1.{i}.0,solve,1" for step in STEPS for i in (10, 2, 9)]
    text = "\n".join(["dt,version,region,time", *rows])
    return write(tmp_path_factory.mktemp("steps") / "steps.csv", text)


def test_numbers_sort_as_numbers_and_a_long_table_is_searched(look, steps):
    page = look(steps, "--param-columns", "dt,version", state="view=runs")

    def listed(key):
        return list(dict.fromkeys(row[key] for row in page.csv("Runs")))

    page.press("dt", page.card("Runs"))
    assert [float(step) for step in listed("dt")] == sorted(map(float, STEPS))
    page.press("version", page.card("Runs"))
    assert listed("version") == ["v1.2.0", "v1.9.0", "v1.10.0"]

    box = page.card("Runs").get_by_label("Find a row")
    box.fill("v1.9")
    box.press("Enter")
    assert "v1.9.0" in page.chosen("Runs", has_focus=False) and len(page.rows("Runs")) == len(STEPS)


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(3.94e-6, "3.94 µs"), (0.25, "250 ms"), (0.99999, "1 s"), (2e-8, "20 ns"), (1500, "1,500 s")],
)
def test_a_finding_gives_a_time_in_the_unit_that_suits_it(seconds, text):
    file = write("a.csv", f"region,time [s]\nsolve,{seconds}\nio,{seconds / 10}\n")
    with open(report(file)) as page:
        assert f"solve costs most: {text} by itself" in page.read()
