"""The page of `treering history site`."""

import hashlib
import random
from pathlib import Path

import pytest
from browsing import close, column
from profiles import per_rank, write
from support import ENVIRONMENT, ask, fails, run, start

COMMITS = [hashlib.sha1(bytes([i])).hexdigest() for i in range(20)]
URL = "https://example.org/app/commit/{commit}"
NO_CI = {k: v for k, v in ENVIRONMENT.items() if not k.startswith(("GITHUB_", "CI_"))}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """At commit 12, `halo` goes from 1 s to 3 s on the machine `big`, and only there."""
    folder, rng = tmp_path_factory.mktemp("history"), random.Random(1)
    for i, commit in enumerate(COMMITS):
        for machine, work in (("big", 8), ("small", 20)):
            halo = 3 if machine == "big" and i >= 12 else 1
            work, halo = (round(t * rng.gauss(1, 0.002), 4) for t in (work, halo))
            tree = f"main 1 {{work {work}, halo {halo}}}"
            file = per_rank(folder / "a.cali", tree, launchdate=1_700_000_000 + 86_400 * i)
            options = ["--commit", commit, "--machine", machine, "--name", "solver"]
            run("history", "add", folder / "store", file, *options)
    return folder / "store"


def site(*args):
    run("history", "site", *args)
    return "public/index.html"


def points(store, machine):
    rows = ask("history", "export", store, "--where", f"machine={machine}")
    return {("/".join(row["path"] or ["whole run"]), row["commit"]): row["value"] for row in rows}


def test_a_finding_leads_to_the_regions_that_changed(visit, store):
    page = visit(site(store, "--commit-url", URL))
    (sentence,) = page.findings().values()
    assert sentence.startswith(f"At {COMMITS[12][:8]} (2023-11-26), time went from 10 s to 12 s, ")
    assert sentence.endswith("worse. Of its regions, halo changed most: from 1 s to 3 s.")
    page.page.get_by_role("link", name="Show").click()
    assert page.names("What changed")[:2] == ["whole run", "halo"]
    link = page.card("solver on big").get_by_role("link")
    assert link.get_attribute("href") == URL.format(commit=COMMITS[12])


def test_the_steps_are_those_of_the_command_line(visit, store):
    rows = visit(site(store), "view=steps").csv("Steps")
    expected = ask("history", "changes", store, "--unconfirmed")
    assert [(row["commit"], row["machine"], row["region"]) for row in rows] == [
        (step["commit"], step["machine"], "/".join(step["path"] or ["whole run"]))
        for step in expected
    ]
    for key in ("before", "after", "change"):
        assert [float(row[key]) for row in rows] == close([step[key] for step in expected])
    assert len(rows) >= 2


def test_any_region_on_any_machine_and_any_two_commits(visit, store):
    page = visit(site(store), "view=history")
    page.choose("Machine", "small")
    page.choose("Region", "work")
    expected = points(store, "small")
    drawn = page.chart("solver on small")
    assert list(drawn.values()) == close([expected["main/work", commit] for commit in COMMITS])

    chart = page.page.locator("#history")
    chart.click(position={"x": chart.bounding_box()["width"] - 5, "y": 200})
    for key in ("Home", "ArrowRight", "Enter"):
        page.page.keyboard.press(key)
    page.reload("to=")
    rows = page.csv("What changed")
    for title, commit in (("old [s]", COMMITS[1]), ("new [s]", COMMITS[-1])):
        assert column(rows, title) == close({p: v for (p, c), v in expected.items() if c == commit})


def history_csv(names, values):
    rows = [f'c{i},"{name}",{value}' for i, value in enumerate(values) for name in names]
    return write("history.csv", "\n".join(["commit,benchmark,value", *rows]))


@pytest.mark.parametrize("scripts", [True, False])
def test_names_stay_text(visit, scripts):
    name = "</script><img src=x onerror=alert(1)>"
    page = visit(site(history_csv([name], [1] * 10 + [2] * 10)), java_script_enabled=scripts)
    assert page.findings() == {name: "At c10, value went from 1 to 2, 100.0% more."}
    for view in page.views():
        page.go(view)
    assert name in page.page.locator("table").first.inner_text()
    assert page.page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (
            {"GITHUB_SERVER_URL": "https://example.org", "GITHUB_REPOSITORY": "a/b"},
            "a/b/commit/c10",
        ),
        ({"CI_PROJECT_URL": "https://example.org/a/b"}, "a/b/-/commit/c10"),
    ],
)
def test_in_ci_commits_link_to_the_project(visit, variables, expected):
    file = history_csv(["a"], [1] * 10 + [2] * 10)
    assert start("history", "site", file, "-o", "a.html", env=NO_CI | variables).returncode == 0
    link = visit("a.html", "view=steps").page.get_by_role("link", name="c10")
    assert link.get_attribute("href") == f"https://example.org/{expected}"


@pytest.mark.parametrize(
    "url", ["javascript:alert('{commit}')", "https://example.org/", "x/{commit}"]
)
def test_a_link_must_be_a_web_address_with_the_commit_in_it(url):
    assert "--commit-url" in fails("history", "site", history_csv(["a"], [1]), "--commit-url", url)
    assert not Path("public").exists()


def test_one_commit_is_a_history(visit):
    page = visit(site(history_csv(["a"], [1.5])))
    assert "enough commits" in page.findings()["Steps"]
    page.go("History")
    assert page.chart("a") == {("whole run", "c0"): 1.5}


@pytest.mark.release_only
def test_beyond_the_cap_small_regions_are_folded(visit):
    regions = 40_000
    for commit in ("a", "b"):
        stacks = "".join(f"main;{'long_name_' * 12}{i} {1 + i % 5}\n" for i in range(regions))
        run("history", "add", "store", write("a.folded", stacks), "--commit", commit, "--name", "x")
    assert "folded together" in run("history", "site", "store").stderr
    rows = visit("public/index.html", "view=history&from=a&to=b").csv("What changed")
    whole, *parts = (float(list(row.values())[2]) for row in rows)
    assert whole == sum(parts) == 3 * regions and len(parts) < regions


def test_the_findings_are_of_the_chosen_machine(visit, store):
    page = visit(site(store))
    for machine, topics in (("small", ["Steps"]), ("big", ["solver on big"])):
        page.choose("Machine", machine)
        assert list(page.findings()) == topics
