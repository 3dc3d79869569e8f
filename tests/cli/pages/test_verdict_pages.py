"""The pages of a stored comparison and of a stored bisection."""

import json

import pytest
from browsers import PHONE
from browsing import close, column, report
from gits import commit, enter_repository
from histories import noisy
from profiles import per_rank, write
from support import ENVIRONMENT, ROOT, fails, start

STORED = ROOT / "tests/stored"
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    """`halo` triples in `solver`, `mesher` stays, and the new version lacks `writer`."""
    folder = tmp_path_factory.mktemp("comparison")
    for side, halo in (("old", 1), ("new", 3)):
        trees = {"solver": f"work 8, halo {halo}", "mesher": "cut 4"}
        for name, tree in (trees | ({"writer": "io 1"} if side == "old" else {})).items():
            for i, own in enumerate(noisy(1, length=8, seed=halo)):
                file = folder / side / f"{name}{i}.cali"
                per_rank(file, f"main {own} {{{tree}}}", benchmark=name)
    file = folder / "verdict.json"
    assert start("compare", folder / "old", folder / "new", "-o", file).returncode == 1
    return file, json.loads(file.read_text())


def test_a_slowdown_leads_to_its_regions(look, comparison):
    file, result = comparison
    page = look(file)
    found = page.findings()
    assert list(found) == ["The gate fails", "writer: missing", "solver: slower"]
    assert found["solver: slower"].endswith("main/halo accounts for 100% of that: from 1 s to 3 s.")
    page.show("solver: slower")
    assert page.chosen("Benchmarks")[0] == "solver"

    rows, benchmarks = page.csv("Benchmarks"), result["benchmarks"]
    assert [row["verdict"] for row in rows] == [one["verdict"] for one in benchmarks]
    for key in ("old", "new", "change", "low", "high"):
        wanted = {one["benchmark"]: one[key] for one in benchmarks if one[key] is not None}
        assert column(rows, key, "benchmark") == close(wanted)
    assert column(page.csv("Where the change is"), "share") == close(
        {one["region"]: one["share"] for one in benchmarks[1]["regions"]}
    )
    page.page.get_by_role("button", name="Explain unchanged").click()
    assert "within the threshold of 5%" in page.page.locator("#tip").inner_text()
    page.page.set_viewport_size(PHONE)
    assert page.fits()


@pytest.fixture(scope="module")
def bisection(tmp_path_factory):
    """The third commit costs half more."""
    folder = tmp_path_factory.mktemp("bisection")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        enter_repository()
        commits = [commit(source=cost, place=i) for i, cost in enumerate((100, 100, 150, 150))]
        cost = ("--figure", r"cost [s]=(\d+)", "-m", "cost", "--warmup", 0)
        file = folder / "bisection.json"
        done = start(
            *("bisect", "--good", commits[0], *cost, "-o", file, "--", "cat", "source"),
            env=ENVIRONMENT | {"XDG_CACHE_HOME": str(folder / "cache")},
        )
    assert done.returncode == 0, done.stderr
    return file, commits


def test_a_bisection_shows_its_commit_and_its_measurements(look, bisection):
    file, commits = bisection
    page = look(file, "--commit-url", "https://example.org/{commit}")
    ((topic, text),) = page.findings().items()
    assert text.startswith(f"At {commits[2][:8]} “") and "from 100 s to 150 s, +50.0%" in text
    page.show(topic)
    assert page.chosen("Slowdowns")[0] == commits[2][:8]
    link = page.card("Slowdowns").get_by_role("link")
    assert link.get_attribute("href") == f"https://example.org/{commits[2]}"
    assert page.page.locator("pre").inner_text() == f"git show {commits[2][:12]}"

    levels = {x[:8]: y for (_, x), y in page.chart("Along the commits").items()}
    assert levels == close({c[:8]: y for c, y in zip(commits, (0, 0, 0.5, 0.5), strict=True)})
    (search,) = json.loads(file.read_text())["benchmarks"]
    assert 2 * sum(int(row["pairs"]) for row in page.csv("Measurements")) == search["runs"]
    page.page.set_viewport_size(PHONE)
    assert page.fits()


def test_stored_files_of_version_1_open(visit):
    files = [STORED / "bisection-1.json", STORED / "comparison-1.json"]
    page = visit(report(*files), "view=bisection")
    assert page.views() == ["Findings", "Comparison", "Bisection"]
    assert column(page.csv("Where the change is"), "new [s]") == close(
        {one["region"]: one["new"] for one in json.loads(files[0].read_text())["regions"]}
    )


@pytest.mark.parametrize("name", ["bisection-1.json", "comparison-1.json"])
@pytest.mark.parametrize("other", [MARKUP, None, 1e300])
def test_a_strangers_file_stays_text(visit, name, other):
    def spoil(item):
        return {
            key: value if key in kept or isinstance(value, list) else other
            for key, value in item.items()
        }

    kept = ("format", "version", "threshold", "verdict")
    spoilt = json.loads((STORED / name).read_text(), object_hook=spoil)
    page = visit(report(write("a.json", json.dumps(spoilt))))
    page.page.get_by_role("link", name="Show").last.click()
    assert page.page.locator("img[src=x]").count() == 0
    assert (MARKUP in page.page.locator("main").text_content()) == (other == MARKUP)


def test_what_cannot_be_shown_is_an_error():
    text = (STORED / "bisection-1.json").read_text()
    assert "a.json" in fails("report", write("a.json", text[:900]))
    assert "use a newer one" in fails("report", write("a.json", text.replace(": 1,", ": 2,", 1)))
    assert "one bisection" in fails("report", write("a.json", text), STORED / "bisection-1.json")
