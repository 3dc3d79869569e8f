"""A study's page, driven in a browser and held against the command line."""

import html
import re
from pathlib import Path

import pytest
from browsing import close, column, report
from profiles import chain, per_rank, write
from solvers import RANKS, at, means, sweep
from support import ask, by_path, fails, run, values

SVG = "{http://www.w3.org/2000/svg}"


def test_it_opens_on_the_findings(visit):
    page = visit(report(sweep(), "--scaling", "strong", "--where", "solver=cg"))
    found = page.findings()
    assert page.views() == ["Findings", "Call tree", "Runs", "Scaling", "Models"]
    # At 32 ranks, work is 1.005 * 640 / 32, halo 1.005 * 8, and io 8 on one rank.
    assert found["Cost"].startswith("At ranks=32, work costs most: 20.1 s by itself, 64% of")
    assert "io is least balanced: 8 s on one rank against a mean of 250 ms" in found["Balance"]
    assert (
        found["Scaling"] in run("scaling", "runs", "--scaling=strong", "--where=solver=cg").stdout
    )
    assert found["Cost"].endswith("Each value is the mean over the ranks, averaged over 2 runs.")
    assert "At ranks=256, halo is forecast to have become the largest" in found["Forecast"]

    page.page.locator("#findings li", has_text="Balance").get_by_role("link").click()
    chosen = page.card("Call tree").locator("tr[aria-selected=true] td").all_inner_texts()
    assert chosen == ["io", "250 ms", "0.8%", "0 s", "8 s", "32.00"]
    page.page.go_back()
    assert page.findings() == found


def test_a_finding_gives_long_times_in_seconds():
    page = report(write("a.csv", "region,time [ns]\nsolve,2100000000\nio,900000000\n"))
    assert "solve costs most: 2.1 s by itself, 70% of the run's 3 s" in html.unescape(
        Path(page).read_text()
    )


def test_the_tree_has_the_values_of_the_command_line(visit):
    page = visit(report(sweep()), "view=tree")
    last = at("gmres", 32)
    for kind in ("Inclusive", "Exclusive"):
        page.press(kind)
        rows, view = page.csv("Call tree"), f"--{kind.lower()}"
        assert column(rows, f"{kind.lower()} [s]") == close(means(last, view))
        assert column(rows, "max of ranks [s]") == close(means(last, view, "--reduce", "max"))
        assert column(rows, "min of ranks [s]") == close(means(last, view, "--reduce", "min"))
    page.choose("Show", "solver=cg, ranks=4, repetition=1")
    assert column(page.csv("Call tree"), "exclusive [s]") == close(values("runs/cg-4-1.cali"))


def test_two_groups_give_their_difference(visit):
    page = visit(report(sweep()), "view=tree&kind=exclusive")
    page.choose("Compare with", "solver=cg, ranks=4 (mean of 2 runs)")
    for side, files in (("old", at("cg", 4)), ("new", at("gmres", 32))):
        for file in files:
            write(f"{side}/{file.name}", file.read_bytes())
    expected, rows = ask("diff", "old", "new", "--exclusive"), page.csv("Call tree")
    for key, title in (("old", "old [s]"), ("change", "change [s]"), ("ratio", "ratio")):
        assert column(rows, title) == close(by_path(expected, key))


def test_a_difference_shows_no_digit_that_was_not_stored(visit):
    files = [per_rank(f"{i}.cali", f"main {time}") for i, time in enumerate((100, 100.0001))]
    page = visit(report(*files), "view=tree&old=run:0.cali&new=run:1.cali")
    assert page.csv("Call tree")[0]["change [s]"] == "0.0001"


def test_the_tree_folds_sorts_searches_and_follows_the_keys(visit):
    page = visit(report(per_rank("a.cali", "main 1 {b 2 {deep 9}, a 3, c 4}")), "view=tree")
    assert page.views() == ["Findings", "Call tree", "Runs"]
    assert page.names("Call tree") == ["main", "b", "deep", "c", "a"]
    page.press("region")
    assert page.names("Call tree") == ["main", "a", "b", "deep", "c"]
    page.page.get_by_role("treegrid").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft"):
        page.page.keyboard.press(key)
    assert page.names("Call tree") == ["main", "a", "b", "c"]
    page.reload("toggled")
    assert page.names("Call tree") == ["main", "a", "b", "c"]

    page.page.get_by_label("Find a region").press_sequentially("DEE")
    assert page.names("Call tree") == ["main", "b", "deep"]
    page.page.get_by_label("Find a region").fill("")
    page.press("Collapse all")
    assert page.names("Call tree") == ["main"]


def test_the_flame_graph_zooms_and_is_linked_to_the_tree(visit):
    page = visit(report(per_rank("a.cali", "main 0 {b 2 {deep 4}, c 2}")), "view=tree&open=none")
    assert page.texts("Flame graph") == ["all regions", "main", "b", "c", "deep"]
    frames = page.card("Flame graph").locator("rect")
    widths = [float(frame.get_attribute("width")) + 1 for frame in frames.all()]
    assert [width / widths[0] for width in widths] == close([1, 1, 6 / 8, 2 / 8, 4 / 8])
    frames.nth(2).hover()
    assert page.tip() == ("b", {"inclusive": "6 s", "share": "75.0%"})
    frames.nth(2).click()
    assert page.texts("Flame graph") == ["b", "deep"]
    assert page.card("Call tree").locator("tr[aria-selected=true] td").first.inner_text() == "b"


def test_scaling_has_the_values_of_the_command_line(visit):
    page = visit(report(sweep()), "view=scaling")
    assert page.card("Speedup").count() == 0  # the kind of study is never guessed
    page.choose("Series", "solver=gmres")
    for kind in ("weak", "strong"):
        page.press(kind.title())
        rows = ask("scaling", "runs", "--scaling", kind, "--where", "solver=gmres")
        for title, key in (("Efficiency", "efficiency"), ("Speedup", "scaled_speedup")):
            drawn = page.chart(title)
            assert [drawn["whole run", str(ranks)] for ranks in RANKS] == close(
                [point[key] for point in rows if not point["path"]]
            )
    stacked = page.chart("By region")
    for ranks in RANKS:
        for path, value in means(at("gmres", ranks)).items():
            assert stacked[path.split("/")[-1], str(ranks)] == close(value)


def test_a_chart_gives_its_values_and_its_legend_toggles(visit):
    page = visit(report(sweep(), "--scaling", "strong", "--where", "solver=cg"), "view=scaling")
    page.page.locator("#stacked").hover(position={"x": 100, "y": 200})
    title, lines = page.tip()
    assert (title, lines["work"], lines["together"]) == ("MPI Ranks: 2", "321.6 s", "329.1 s")
    page.press("work", page.card("By region"))
    page.page.locator("#stacked").press("End")
    assert page.tip() == (
        "MPI Ranks: 32",
        {"halo": "8.04 s", "solve": "2 s", "main": "1 s", "io": "250 ms", "together": "11.29 s"},
    )
    saved = [text.text for text in page.svg("By region").iter(f"{SVG}text")]
    assert {"By region", "halo", "32"} <= set(saved) and "work" not in saved


def test_a_region_has_one_colour_in_all_views(visit):
    page = visit(report(sweep(), "--scaling", "strong"))
    colours = []
    for view in ("Findings", "Call tree", "Scaling", "Models"):
        page.go(view)
        swatches = page.page.locator(":is(td, .chip span):has(> .swatch)")
        found = swatches.evaluate_all(
            "all => all.map(e => [e.textContent, e.querySelector('.swatch').style.background])"
        )
        colours += [
            (name.split(" ‹")[0], colour)
            for name, colour in found
            if name.startswith(("work", "halo"))
        ]
        assert {name for name, _ in colours} == {"work", "halo"}
    assert len(set(colours)) == len({colour for _, colour in colours}) == 2


NAMES = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(2)>",
    '"><b>bold</b>&amp;',
    "<!--",
    "=1+2",
    "__proto__",
    "a&view=runs#%",
    "ünï 漢字 🌲",
]


@pytest.mark.parametrize("scripts", [True, False])
def test_names_stay_text(visit, scripts):
    for ranks in (1, 2, 4, 8):
        times = {(name,): ranks + i for i, name in enumerate(NAMES)}
        metadata = {"mpi.world.size": ranks, NAMES[1]: f"{NAMES[0]}{ranks}", "cluster": NAMES[2]}
        per_rank(f"runs/<i>{ranks}.cali", times, **metadata)
    page = visit(report("runs", "--scaling=weak", "--title", NAMES[0]), java_script_enabled=scripts)
    assert page.page.title() == page.page.locator("h1").inner_text() == NAMES[0]
    for view in page.views()[::-1] or [None]:
        if view:
            page.go(view)
        text = page.page.locator("main").text_content()
        assert all(name in text for name in (NAMES[:3] if view == "Runs" else NAMES))
        assert page.page.locator("main :is(script, img[src=x], td b, p b, a i)").count() == 0
    if scripts:
        page.press(NAMES[6], page.card("By region"))
        page.reload("hide")
        assert {name for name, _ in page.chart("By region")} == {*NAMES, "'=1+2"} - {
            NAMES[6],
            "=1+2",
        }
        assert NAMES[0] in [text.text for text in page.svg("By region").iter(f"{SVG}text")]


def test_without_javascript_it_has_findings_charts_and_tables(visit):
    file = report(sweep(), "--scaling", "strong")
    page = visit(file, java_script_enabled=False)
    assert page.findings() == visit(file).findings()
    assert page.page.locator("#plain h2").all_inner_texts() == [
        "Call tree",
        "Scaling",
        "Models",
        "Runs",
    ]
    pictures = page.page.locator("#plain img").all()
    assert len(pictures) == 5 and all(p.bounding_box()["height"] > 50 for p in pictures)
    assert (
        "30.15" in page.page.locator("tr", has_text="work").first.inner_text()
    )  # 1.005 * 960 / 32


def test_it_fits_a_narrow_dark_screen(visit):
    file = report(sweep(), "--scaling", "strong")
    page = visit(file, viewport={"width": 360, "height": 700}, color_scheme="dark")
    for view in page.views():
        page.go(view)
        assert page.page.evaluate("document.documentElement.scrollWidth") <= 360, view

    def lightness():
        colour = page.page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return int(re.findall(r"\d+", colour)[0])

    assert lightness() < 50
    page.press("Light")
    page.reload("theme=light")
    assert lightness() > 200


def test_a_damaged_link_opens_the_usual_view(visit):
    keys = "metric kind new old region zoom toggled series models target plot along key where"
    file = report(sweep(), "--scaling", "strong")
    usual = visit(file, "view=tree").rows("Call tree")
    page = visit(file, "&".join(f"{key}=99x.-1" for key in keys.split()))
    for view in page.views():
        page.go(view)
    page.go("Call tree")
    assert page.rows("Call tree") == usual
    assert "no choice “kind=99x.-1” and no run with “99x.-1” and no metric" in page.notices()


def test_it_works_in_the_frame_of_a_notebook(visit):
    page = visit(report(per_rank("a.cali", "main 1 {a 2}")))
    frame = html.escape(Path("page.html").read_text())
    notebook = write("notebook.html", f'<iframe width=900 height=800 srcdoc="{frame}"></iframe>')
    page.open(notebook.resolve().as_uri())
    inside = page.page.frame_locator("iframe")
    inside.get_by_role("link", name="Call tree").click()
    assert inside.get_by_role("treegrid").locator("td").first.inner_text() == "main"


def test_a_deep_chain_is_ordinary_input(visit):
    page = visit(report(chain("a.cali", 30_000)), "view=tree")
    page.press("Expand all")
    page.page.get_by_role("treegrid").press("End")
    assert page.rows("Call tree")[-1][:2] == ["f29999", "1 s"]
    assert len(page.rows("Call tree")) < 120


@pytest.mark.release_only
def test_beyond_the_cap_small_regions_are_folded_and_callers_still_add_up(visit):
    leaves = 120_000
    stacks = (f"main;part{i % 7};{'long_name_' * 6}{i} {1 + i % 5}" for i in range(leaves))
    file = write("a.folded", "\n".join(["main;big 1000000", *stacks]))
    done = run("report", file, "-o", "page.html")
    assert re.search(r"the [\d,]+ smallest of 120,009 regions are folded", done.stderr)
    assert Path("page.html").stat().st_size < 10e6
    page = visit("page.html")
    assert "regions are folded" in page.page.locator("#notes").inner_text()
    page.go("Call tree")
    page.press("Exclusive")
    rows = [list(row.values()) for row in page.csv("Call tree")]
    assert sum(float(row[1] or 0) for row in rows) == 1_000_000 + 3 * leaves
    assert len([row for row in rows if "small regions)" in row[0]]) == 7


def test_what_cannot_be_done_is_an_error_and_leaves_no_page():
    file = per_rank("a.cali", "main 1")
    assert "ends in .html" in fails("report", file, "-o", "a.txt")
    assert "no setting varies" in fails("report", file, "--scaling", "weak")
    assert "unknown metric" in fails("report", file, "--metric", "tiem")
    assert "b.cali" in fails("report", "b.cali")
    assert fails("report")
    assert list(Path().iterdir()) == [file]


@pytest.mark.release_only
@pytest.mark.parametrize(
    "study",
    [
        "caliper/amg2023-weak-scaling",
        "caliper/lulesh-ranks-by-size",
        "caliper/rajaperf-topdown",
        "cube/fastest-p16",
        "../modelling/real/relearn.txt",
    ],
)
def test_real_studies_open_in_every_view(visit, corpus, study):
    page = visit(report(corpus / study))
    assert "Cost" in page.findings()
    for view in page.views():
        page.go(view)
        assert page.page.locator(".card").count() > 0


def test_a_small_study_gives_a_small_page(corpus):
    page = report(corpus / "caliper/lulesh-weak-scaling", "--scaling", "weak")
    assert Path(page).stat().st_size < 500_000
