"""The ways in which a gate might pass by accident, or show numbers that disagree."""

import json
import os
import re
from pathlib import Path

import pytest
from gits import commit, enter_repository, git
from measuring import script
from profiles import write
from support import ENVIRONMENT, start, svg_texts

COST = ("--figure", r"cost [s]=cost (\S+)", "--metric", "cost", "--warmup", 0)
STEADY = [1 + i / 1000 for i in range(8)]


def gate(*args, status, **options):
    """The verdicts by benchmark, the rows, and the comment."""
    done = start("compare", "-o", "c.json", *args, **options)
    assert done.returncode == status, done.stderr
    posted = start("comment", "c.json", "--dry-run")
    assert posted.returncode == status, posted.stderr
    rows = json.loads(Path("c.json").read_text())["benchmarks"]
    Path("c.json").unlink()
    return {row["benchmark"]: row["verdict"] for row in rows}, rows, posted.stdout


def sweep(folder, body, *args):
    app = script("app", f"{body}\necho cost 1")
    figure = COST[:2] + COST[4:]
    start("run", "-r", 3, *figure, "-p", "n=1,2", *args, "-o", folder, "--", app, "{n}")
    return folder


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("[ $1 = 1 ] || { echo no mesh; exit 3; }", "exited with 3: no mesh (3 of 3 runs)"),
        ("[ $1 = 1 ] || kill -9 $$", "was ended by signal 9 (3 of 3 runs)"),
        ("[ $1 = 1 ] || [ -e once ] || { touch once; exit 1; }", "exited with 1 (1 of 3 runs)"),
    ],
)
def test_a_recorded_benchmark_that_now_fails_fails_the_gate(body, reason):
    sets = sweep("old", ""), sweep("new", body)
    verdicts, rows, text = gate(*sets, "-m", "cost", status=1)
    assert verdicts == {"app (n=2)": "failed", "app (n=1)": "unchanged"}
    assert rows[0]["reason"] == reason
    assert f"| ❌ failed | `app (n=2)` | `{reason}` |" in text
    assert gate(*sets, "-m", "cost", "--where", "n=1", status=0)[0] == {"app": "unchanged"}


def test_a_set_in_which_all_timed_out_is_a_verdict_with_a_chart():
    sets = sweep("old", ""), sweep("new", "sleep 60", "--timeout", "10ms")
    verdicts, rows, _ = gate(*sets, status=1)
    assert verdicts == {"app (n=1)": "failed", "app (n=2)": "failed"}
    assert rows[0]["reason"].startswith("timed out")
    start("compare", *sets, "-o", "c.svg")
    assert "app (n=1): failed" in svg_texts("c.svg")


def test_a_figure_that_is_no_longer_printed_is_missing():
    sets = sweep("old", ""), sweep("new", "[ $1 = 1 ] || exit 0")
    verdicts, _, text = gate(*sets, "-m", "cost", status=1)
    assert verdicts == {"app (n=2)": "missing", "app (n=1)": "unchanged"}
    assert "| ❌ missing | `app (n=2)`, `cost` |" in text
    verdicts, _, text = gate(*sets, "-m", "cost", "--allow-missing", status=0)
    assert verdicts == {"app (n=1)": "unchanged"}
    assert "the new version lacks app (n=2): cost" in text


def test_other_tools_failures_fail_the_gate():
    def hyperfine(name, codes):
        result = {"command": "a", "times": STEADY, "exit_codes": codes}
        return write(name, json.dumps({"results": [result]}))

    def google(name, **more):
        rows = [{"name": n, "real_time": t, "time_unit": "s"} for n in "ab" for t in STEADY]
        rows[8:] = [row | more for row in rows[8:]]
        return write(name, json.dumps({"context": {}, "benchmarks": rows}))

    _, rows, _ = gate(hyperfine("old", [0] * 8), hyperfine("new", [0] * 7 + [2]), status=1)
    assert [row["reason"] for row in rows] == ["exited with 2 (1 of 8 runs)"]
    broken = google("new", error_occurred=True, error_message="no GPU")
    assert gate(google("old"), broken, status=1)[1][0]["reason"] == "failed: no GPU (8 of 8 runs)"
    assert gate("old", google("new", skipped=True), status=1)[0]["b"] == "missing"


def test_old_new_and_change_agree_although_the_machine_drifts():
    """Each new run costs 10% more than its pair, but two outliers move the new median by 120%."""
    costs = {"old": [100] * 6 + [200] * 5, "new": [110] * 4 + [220] * 7}
    for side, values in costs.items():
        write(side, "".join(f"cost {value}\n" for value in values))
    app = script("app", "head -1 $1; sed -i 1d $1")
    sides = ("--old", f"{app} old", "--new", f"{app} new")
    _, (row,), text = gate(*sides, *COST, "--pairs", 11, status=1)
    assert (row["old"], row["new"], row["change"]) == pytest.approx((100, 110, 0.1))
    assert "| 100 s | 110 s | +10.0% |" in text


@pytest.fixture
def parts():
    """A program that costs 1 for each of its sources."""
    enter_repository()
    write("src/a.txt", "a\n")
    write(".gitignore", "*.o\n")
    script("app", "echo cost $(cat built | wc -l)")
    commit()
    return ("--ref", "HEAD", "--build", "cat src/* > built", *COST, "--pairs", 6, "--", "./app")


def test_the_new_version_is_built_with_its_untracked_sources(parts):
    write("src/b.txt", "b\n")
    write("src/ignored.o", "o\n")
    _, (row,), text = gate(*parts, status=1)
    assert (row["old"], row["new"]) == (1, 2)
    assert "includes the untracked src/b.txt" in text
    assert "with uncommitted changes" in text


def test_a_new_version_that_does_not_build_is_a_verdict_that_quotes_the_error():
    enter_repository()
    write("Makefile", "app.o: app.c\n\tcc -c app.c\n")
    write("app.c", "int n;\n")
    commit()
    write("app.c", "int n = nowhere;\n")
    verdicts, (row,), text = gate("--ref", "HEAD", "--build", "make", "--", "true", status=1)
    assert verdicts == {"the build": "failed"}
    assert re.match(r"exited with 2: app.c:1:9: error: .*nowhere", row["reason"])
    assert "nowhere" in text


def test_what_a_build_left_cannot_pass_for_the_new_version():
    enter_repository()
    write("Makefile", "cost: source\n\tcp source cost\n")
    commit(source="cost 1")
    git("branch", "develop")
    commit(source="cost 2")
    os.utime(write("cost", "cost 1\n"), (0, 0))
    write("build/CMakeCache.txt", "")
    write("build/rules.txt", "")
    Path("app.bin").write_bytes(b"\0")
    build = "[ ! -e build ] && [ ! -e app.bin ] && make"
    _, (row,), text = gate(
        "--ref", "develop", "--build", build, *COST, "--pairs", 6, "--", "cat", "cost", status=1
    )
    assert (row["old"], row["new"]) == (1, 2)
    assert "no source text: app.bin and build/" in text


@pytest.mark.parametrize("seed", [1, 2])
def test_a_new_version_that_fails_is_a_verdict_and_the_other_cases_go_on(seed):
    app = script(
        "app",
        """echo >> $1$2
case $1-$2-$(wc -l < $1$2) in
    new-early-*|*-both-*|new-late-4) echo no mesh; exit 3;;
esac
echo cost 1""",
    )
    sides = ("--old", f"{app} old {{when}}", "--new", f"{app} new {{when}}")
    options = ("-p", "when=early,late,both,never", "--warmup", 1, "--pairs", 6, "--seed", seed)
    _, rows, text = gate(*sides, *COST, *options, status=1)
    assert {row["benchmark"]: row["reason"] or row["verdict"] for row in rows} == {
        "app/when=early": "exited with 3: no mesh",
        "app/when=late": "exited with 3: no mesh",
        "app/when=both": "exited with 3: no mesh (the old version failed too)",
        "app/when=never": "unchanged",
    }
    log = re.search(r"the output of app/when=late is in (\S+)`", text)[1]
    assert Path(log).read_text() == "no mesh\n"


@pytest.fixture
def campaign():
    enter_repository()
    script("b", "echo cost 1")
    commit(**{"c.campaign": "[a]\ncommand = echo cost 1\nparam n = 1,2\n[b]\ncommand = ./b"})
    return ("--ref", "HEAD", "-c", "c.campaign", *COST, "--pairs", 6)


def test_a_benchmark_that_now_hangs_or_has_no_program_fails(campaign):
    Path("b").unlink()
    verdicts, rows, _ = gate(*campaign, status=1)
    assert verdicts == {"b": "failed", "a/n=1": "unchanged", "a/n=2": "unchanged"}
    assert rows[0]["reason"].startswith("could not be measured")
    script("b", "sleep 60")
    _, (row,), _ = gate(*campaign, "--only", "b", "--timeout", 2, status=1)
    assert row["reason"] == "timed out"


def test_a_benchmark_that_was_taken_out_of_the_campaign_is_missing(campaign):
    write("c.campaign", "[a]\ncommand = echo cost 1\nparam n = 1\n")
    verdicts, _, text = gate(*campaign, status=1)
    assert verdicts == {"b": "missing", "a/n=2": "missing", "a/n=1": "unchanged"}
    assert "| ❌ missing | `b` | `it is no longer in the campaign` |" in text
    assert "lacks a/n=2 and b" in gate(*campaign, "--allow-missing", status=0)[2]


def test_a_merged_results_pipeline_is_compared_with_the_target_whatever_base_it_names():
    enter_repository()
    fork_point, target = commit(cost="cost 1"), commit(cost="cost 2")
    commit(README="words")
    job = ENVIRONMENT | {
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": fork_point,
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target,
    }
    args = ("--ref", fork_point, *COST, "--pairs", 6, "--", "cat", "cost")
    assert gate(*args, status=0, env=job)[0] == {"cat": "unchanged"}
    assert gate(*args, status=1)[0] == {"cat": "slower"}
