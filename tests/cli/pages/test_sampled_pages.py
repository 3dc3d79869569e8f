"""Sampled runs on a page, against `hotspots`, `lines` and `table`."""

import json
from pathlib import Path

import pytest
from browsers import PHONE
from browsing import close, column, only, report
from measuring import needs
from profiles import write
from sampling import by_thread, needs_sampling, optimised, own, profile
from support import ROOT, ask, run

pytestmark = [needs_sampling, needs("mpicc")]

SOURCE = ROOT / "tests/programs/sample/ranks.c"


def to_the_millisecond(expected):
    return pytest.approx(expected, abs=0.000501)


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """Rank 0 works for 0.03 s in `assemble` and rank 1 for 0.15 s. `sum` has two callers."""
    folder = tmp_path_factory.mktemp("sampled")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        profile("mpiexec", "-n", 2, optimised("ranks.c", "-g", compiler="mpicc"))
    (file,) = folder.glob("runs/*/*.json")
    return file


@pytest.fixture(scope="module")
def expected(record):
    return {
        "hotspots": ask("hotspots", record),
        "lines": ask("lines", record, "--function", "assemble"),
        "means": own(folder=record, reduce="mean"),
        "assemble": by_thread("main/assemble", record),
    }


def test_the_hottest_function_leads_to_its_lines_and_callers(look, record, expected):
    page = look(record, "--source", SOURCE.parent)
    assert page.views()[:3] == ["Findings", "Functions", "Ranks"]
    assert page.findings()["Hottest code"].startswith("assemble computes for longest")
    page.show("Hottest code")
    assert page.chosen("Functions")[0] == "assemble"

    rows, hotspots = page.csv("Functions"), expected["hotspots"]
    for key in ("own", "total"):
        shown = column(rows, f"{key} [s]", "function")
        wanted = {row["function"]: row[key] for row in hotspots["functions"]}
        assert {name: shown[name] for name in wanted} == to_the_millisecond(wanted)
    shown = column(page.csv("Activities"), "share", "activity")
    wanted = {row["activity"]: row["share"] for row in hotspots["activities"]}
    assert {name: shown[name] for name in wanted} == close(wanted)

    rows = page.csv("Source lines")
    assert [row["source"] for row in rows] == [row["source"] for row in expected["lines"]]
    assert column(rows, "own [s]", "line") == to_the_millisecond(
        {f"{r['file']}:{r['line']}": r["own"] for r in expected["lines"] if r["own"] is not None}
    )
    assert (
        "WORK(rank == 0" in page.card("Source lines").locator("[aria-selected=true]").inner_text()
    )

    page.press("main", page.card("Called by"))
    below = {}
    for path, seconds in expected["means"].items():
        if path.startswith("main/"):
            below[path.split("/")[1]] = below.get(path.split("/")[1], 0) + seconds
    calls = column(page.csv("Calls"), "total [s]", "function")
    assert {"assemble", "converged"} <= set(calls)
    assert calls == close({name: below[name] for name in calls})
    page.page.set_viewport_size(PHONE)
    assert page.fits()


def test_the_late_rank_is_shown(look, record, expected):
    page = look(record)
    page.show("Rank 1 works for")
    assert page.chosen("Ranks")[0] == "1"
    balance, work = expected["hotspots"]["ranks"], column(page.csv("Ranks"), "at work [s]", "rank")
    assert (work["1"], sum(work.values()) / 2) == close((balance["max_work"], balance["mean_work"]))
    page.card("Uneven functions").get_by_role("link", name="assemble").click()
    assert page.chart("Own time by rank") == close(
        {("assemble", str(rank)): seconds for (rank, _), seconds in expected["assemble"].items()}
    )


@only("chromium")
def test_a_file_holds_a_few_runs_and_serve_reads_the_others(look, record, expected):
    for n in range(10):
        changes = {"parameters": {"n": n}, "date": f"2026-01-{10 + n}T00:00:00Z"}
        write(f"runs/{n}/run.json", json.dumps(json.loads(record.read_text()) | changes))
    page = look("runs", state="view=functions&sampled=gone/run.json")
    assert "no sampled run “gone/run.json”" in page.notices()
    assert page.options("Run") == [f"n={n}" for n in range(9, -1, -1)]
    page.choose("Run", "n=0")
    if page.is_served:
        (row,) = (row for row in page.csv("Functions") if row["function"] == "assemble")
        assert (row["run"], float(row["own [s]"])) == (
            "n=0",
            close(expected["means"]["main/assemble"]),
        )
    else:
        assert "treering serve runs" in page.notices()


def test_only_source_code_is_quoted_and_only_if_it_is_wanted(visit, record):
    def quoted(*args):
        rows = visit(report(*args), "view=functions&function=assemble").csv("Source lines")
        return [row["source"] for row in rows if row["source"]]

    write("here/id_rsa", "private\n" * 50)
    assert quoted(record) == []
    assert quoted(record, "--source", "here") == []  # the source is there, but outside that folder
    foreign = write(
        "a.json", record.read_text().replace(str(SOURCE), str(Path("id_rsa").resolve()))
    )
    assert "private" in run("lines", foreign, "--function", "assemble", "--source", "here").stdout
    assert quoted(foreign, "--source", "here") == []


def test_a_saved_study_needs_none_of_its_records(visit, record):
    write("gone/a.json", record.read_text())
    run("export", "gone", "--format", "study", "-o", "saved.json")
    Path("gone/a.json").unlink()
    rows = visit(report("saved.json"), "view=functions").csv("Functions")
    assert "assemble" in [row["function"] for row in rows]
