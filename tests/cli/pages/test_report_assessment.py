"""The page of an assessment."""

import json

import pytest
from assessing import flops, ncu
from browsing import close, column, report
from profiles import per_rank, write
from support import ask, fails, run

TIMINGS = "cores,seconds\n1,80\n2,40\n4,25\n8,20\n"


def assess(file, *options):
    timings = ["--timings", write("t.csv", TIMINGS), "--node-cores", 8]
    return json.loads(
        write(file, run("assess", *timings, *options, "-f", "json").stdout).read_text()
    )


def test_the_scores_and_their_evidence_are_those_of_the_command_line(visit):
    expected = assess("a.json", "--flops", 9e9, "--run-time", 10, "--core-gflops", 1)
    page = visit(report("a.json"))
    assert page.views() == ["Findings", "Assessment"]
    topic, sentence = next(iter(page.findings().items()))
    assert topic == "Intra-node, red: look at this next"
    assert sentence == "{finding} {advice}".format(**expected["intra_node"])

    page.page.get_by_role("link", name="Intra-node").click()
    scores = column(page.csv("All scores"), "score", "topic")
    assert scores == close({"Core": 0.9, "Intra-node": expected["intra_node"]["score"]})
    assert list(page.chart("Efficiency within a node").values())[:4] == [1, 1, 0.8, 0.5]
    page.page.get_by_role("link", name="GPU – not rated").click()
    assert expected["gpu"]["finding"] in page.card("GPU").inner_text()


@pytest.fixture(scope="module")
def lenient(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assessment")
    timings = ["--timings", write(folder / "t.csv", TIMINGS), "--node-cores", 8]
    done = run("assess", *timings, "--thresholds", 0.75, 0.55, "-f", "json")
    return write(folder / "a.json", done.stdout)


def test_each_score_explains_itself_with_its_thresholds(look, lenient):
    page = look(lenient)
    page.press("Explain I/O")
    assert "green from 75%, amber from 55%" in page.page.locator("#tip").inner_text()
    page.page.get_by_role("link", name="Show").first.click()
    assert "an efficiency of 75% or more" in page.page.locator(":focus").inner_text()
    page.press("Explain Serial time")
    assert "The time on one core" in page.page.locator("#tip").inner_text()


def test_the_roofline_has_the_measured_point(visit, corpus):
    names = ("constructed-mem_dp", "bench-peakflops", "bench-triad")
    files = [corpus / f"../assessment/likwid/{name}.txt" for name in names]
    page = visit(report(*files), "view=assessment&topic=core")
    # 1 GFLOP/s at 12 GB/s.
    assert page.chart("Roofline")["(whole run)", "0.08333334"] == close(1)
    assert any(text.startswith("memory ") for text in page.texts("Roofline"))


def test_its_folder_brings_the_sweep_along(visit):
    assess("kept/assessment.json")
    for ranks in (1, 2, 4):
        per_rank(f"kept/cores/{ranks}.cali", f"main {8 / ranks}", **{"mpi.world.size": ranks})
    page = visit(report("kept", "--scaling", "strong"))
    assert page.views()[:4] == ["Findings", "Assessment", "Call tree", "Runs"]
    page.go("Scaling")
    assert page.chart("Speedup")["whole run", "4"] == 4
    assert "no run has ranks=3" in run("report", "kept", "--where", "ranks=3").stderr


def test_counts_of_nothing_are_not_asked_for_again():
    inputs = write("flops.txt", flops([0])), write("ncu.csv", ncu(ffma=0))
    result = ask("assess", *inputs)
    assert "-g FLOPS_SP" in result["core"]["command"]
    assert result["gpu"]["command"].startswith("nsys profile")


def test_a_damaged_assessment_is_an_error():
    assess("a.json")
    with open("a.json") as file:
        assert "b.json" in fails("report", write("b.json", file.read(900)))
