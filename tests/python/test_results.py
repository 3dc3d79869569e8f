"""A result holds its analysis: it needs neither its inputs again, nor any file of its own."""

import os
import shutil
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from gits import git
from profiles import write
from support import run
from writers.traces import TWO_PROCESSORS, projections

import treering


def sweep(factor):
    rows = (f"{p},{factor * (64 / p + 1)}\n" for p in (1, 2, 4, 8, 16))
    return write("sweep.csv", "ranks,time [s]\n" + "".join(rows))


def forms(result):
    frame = result.to_pandas().to_csv()
    return str(result), frame, result.to_json(), result.to_markdown(), result.chart().svg


@pytest.mark.parametrize(
    ("name", "options"), [("scaling", {"scaling": "strong"}), ("model", {"predict": "ranks=64"})]
)
def test_every_form_shows_the_file_as_it_was(name, options):
    expected = forms(treering.command(name, sweep(1), **options))
    changed, removed = (treering.command(name, "sweep.csv", **options) for _ in range(2))
    assert forms(treering.command(name, sweep(100), **options)) != expected
    assert forms(changed) == expected
    os.remove("sweep.csv")
    assert forms(removed) == expected


@pytest.mark.parametrize("view", ["time-profile", "usage", "timeline"])
def test_a_view_of_a_trace_outlives_the_trace(view):
    projections(Path("logs"), TWO_PROCESSORS)
    text, table = (run("trace", view, "logs", "-f", form).stdout for form in ("text", "csv"))
    run("trace", view, "logs", "-o", "chart.svg")
    result = treering.command(f"trace {view}", "logs")
    shutil.rmtree("logs")
    assert f"{result}\n" == text
    assert len(result.to_pandas()) == table.count("\n") - 1
    assert result.chart().svg == Path("chart.svg").read_text()


def test_a_chart_with_other_options_of_the_analysis_asks_anew():
    result = treering.command("scaling", sweep(1), scaling="strong")
    weak = treering.command("scaling", "sweep.csv", scaling="weak")
    assert result.chart(scaling="weak").svg == weak.chart().svg != result.chart().svg


def test_nothing_needs_a_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    study = treering.read(sweep(1))
    assert "<svg" in study.scaling("strong").chart().svg
    assert "<svg" in study.chart().svg
    assert "</html>" in study.report(scaling="strong").html
    timings = pd.DataFrame({"cores": [1, 2, 4], "seconds": [8, 4, 2.5]})
    assert "80.0%" in str(treering.assess(timings=timings, node_cores=4))
    assert os.listdir(tmp_path) == ["sweep.csv"]


def test_a_result_holds_no_lock_and_no_open_file():
    git("init", "--bare", "store.git")
    write("h.csv", "commit,date,benchmark,unit,value\nabc0001,2026-01-01,app,s,1\n")
    files = len(os.listdir("/proc/self/fd"))
    added = treering.command("history add", "store.git", "h.csv")
    assert len(os.listdir("/proc/self/fd")) == files
    assert added.to_pandas()["runs"].tolist() == [1]


def test_an_export_is_not_passed_off_as_another_form():
    dot = treering.command("export", write("a.folded", "main;solve 3\n"), format="dot")
    assert str(dot).startswith("digraph")
    for form in (dot.to_json, dot.to_markdown, dot.to_pandas):
        with pytest.raises(treering.UsageError, match="gives no table"):
            form()


def test_a_result_that_only_wrote_a_page_can_be_shown():
    result = treering.command("report", write("a.folded", "main;solve 3\n"), output="a.html")
    assert repr(result) == "<treering.Result of report>"
