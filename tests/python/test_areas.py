"""Assessments, histories, traces and reports."""

import gc
import html
import json
import tempfile

import pandas as pd
import pytest
from profiles import per_rank, write
from support import ROOT, ask, run
from test_calls import texts
from test_frames import times

import treering

CORES = [1, 2, 4, 8]
TIMES = [80, 40, 24, 16]  # efficiencies of 1, 1, 0.83 and 0.625


def test_timings_from_a_frame_or_a_file(tmp_path, monkeypatch):
    frame = pd.DataFrame({"cores": CORES, "time": TIMES})
    frame.to_csv("times.csv", index=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for timings in (frame, frame.set_index("cores"), "times.csv", [frame]):
        node = treering.assess(timings=timings, node_cores=8).to_json()["intra_node"]
        assert (node["p80"], node["p60"]) == (4, 8)
    gc.collect()
    assert [path.name for path in tmp_path.iterdir()] == ["times.csv"]


def test_a_study_is_assessed_and_what_it_lacks_has_no_score():
    run("run", "--param", "threads=1,2", "--probe", "--no-pin", "-r", 1, "--", "true")
    result = treering.assess(treering.read("runs"), node_cores=2)
    assert (
        result.to_json()["intra_node"]["p80"]
        == ask("assess", "runs", "--node-cores", 2)["intra_node"]["p80"]
    )
    assert result.to_pandas().set_index("topic")["score"].isna()["GPU"]
    assert "<img" in result._repr_html_()


def test_a_roofline():
    frame = pd.DataFrame(
        {"path": ["dense", "sparse"], "time [s]": 1, "flops": [5e9, 1e9], "traffic": [1e8, 8e9]}
    )
    result = treering.roofline(treering.from_pandas(frame), peak_gflops=10, peak_gbytes=10)
    assert result.to_pandas().set_index("name")["intensity"].to_dict() == {
        "dense": 50,
        "sparse": 0.125,
    }
    assert "dense" in texts(result.chart().svg)


def test_a_history_finds_its_step():
    values = [(1.0 if day < 15 else 1.3) + day % 3 / 1000 for day in range(30)]
    rows = [f"c{day},2024-01-{day + 1:02},solve,{value}" for day, value in enumerate(values)]
    history = treering.History(write("h.csv", "\n".join(["commit,date,benchmark,value", *rows])))
    assert history.changes().to_pandas()["commit"].tolist() == ["c15"]
    assert history.changes().to_json() == ask("history", "changes", "h.csv")
    assert history.changes("50%").to_pandas().empty
    assert history.to_pandas()["value"].tolist() == values
    assert any("solve" in text for text in texts(history.chart().svg))
    assert "<title>Mine" in history.report(title="Mine").html


def test_adding_to_a_history():
    history = treering.History("store")
    for _ in range(2):
        history.add(per_rank("a.cali", "main 1 {io 2}"), commit="abc", name="app")
    assert history.to_pandas(no_regions=True)[["commit", "value"]].to_numpy().tolist() == [
        ["abc", 3]
    ]
    with pytest.raises(treering.UsageError, match="files"):
        history.add(treering.read("a.cali"), commit="abd", name="app")


def test_a_report_is_shown_in_a_frame_of_its_own(sweep, tmp_path):
    report = sweep.where(compiler="gcc").report(scaling="strong", title="Mine")
    assert "<title>Mine" in report.html
    shown = report._repr_html_()
    assert html.unescape(shown.split('srcdoc="')[1].split('"')[0]) == report.html
    report.save("page.html")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page.html", "sweep"]


def test_an_excerpt_of_a_trace():
    calls = [("solve", 0, 0, 4), ("solve", 1, 0, 2), ("io", 1, 2, 1), ("solve", 2, 0, 3)]
    events = [
        {"ph": "X", "name": name, "pid": 0, "tid": thread, "ts": start * 1e6, "dur": time * 1e6}
        for name, thread, start, time in calls
    ]
    file = write("trace.json", json.dumps({"traceEvents": events}))

    def seconds(**excerpt):
        table = treering.Trace(file, **excerpt).flat().to_pandas()
        return table.set_index("name")["exclusive_s"].to_dict()

    assert seconds() == {"solve": 9, "io": 1}
    assert seconds(ranks=range(1), from_=1, to="2500ms") == {"solve": 1.5 + 1 + 1.5, "io": 0.5}
    with pytest.raises(treering.UsageError, match="no rank 1"):
        seconds(ranks=[0, 1])
    assert "io" in texts(treering.Trace(file).timeline().svg)
    assert times(treering.read(file), reduce="sum") == {"solve": 9, "io": 1}


@pytest.mark.parametrize(
    "view", [name for name in vars(treering.Trace) if name[0] != "_" and name != "timeline"]
)
def test_each_view_of_a_real_trace_is_the_command_lines(corpus, view):
    path = corpus.parent / "traces/otf2/eztrace-planted"
    if view == "gpu":
        path = ROOT / "examples/traces/gpu.json"
    if "otf2" not in run("--version").stdout.lower():
        pytest.skip("built without OTF2")
    result = getattr(treering.Trace(path), view)()
    words = [] if view == "summary" else [view.replace("_", "-")]
    assert result.to_json() == ask("trace", *words, path)
    assert not result.to_pandas().empty
    assert ("<img" in result._repr_html_()) == (view not in ("summary", "info"))
