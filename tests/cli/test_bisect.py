"""`bisect`. Its verdicts rest on a figure that the program prints, never on the clock."""

import json
import signal
from pathlib import Path

import pytest
from gits import commit, enter_repository, git
from support import ENVIRONMENT, ask, fails, run, start

pytestmark = pytest.mark.release_only  # each search starts git some hundred times

COST = ("--figure", r"cost [s]=(\d+)", "--warmup", 0)
BUILD = ("--build", "grep -v broken source > built")
APP = ("--", "cat", "built")


def history(*sources):
    enter_repository()
    return [commit(source=source) for source in sources]


def bisect(*args, status=0):
    done = start("bisect", "--format", "json", "-m", "cost", *COST, *args)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def findings(result):
    return [(f["commit"], round(f["change"], 6)) for f in result["benchmarks"][0]["findings"]]


def test_two_slowdowns_are_found_past_a_commit_that_does_not_build(tmp_path):
    commits = history(100, 110, "broken", 110, 132)
    build = f"git rev-parse HEAD >> {tmp_path}/builds; {BUILD[1]}"
    result = bisect("--good", commits[0], "--build", build, *APP)
    assert findings(result) == [(commits[1], 0.1), (commits[4], 0.2)]
    assert result["commit"] == commits[4]
    builds = (tmp_path / "builds").read_text().split()
    assert len(builds) == len(set(builds))
    assert (git("status", "--porcelain"), git("worktree", "list").count("\n")) == ("", 0)


def test_nothing_is_named_unless_the_bad_end_is_slower():
    result = bisect("--good", history(100, 200, 101)[0], *BUILD, *APP, status=1)
    (only,) = result["benchmarks"]
    assert (result["commit"], only["verdict"], only["commits"]) == (None, "unchanged", 2)


def test_commits_that_cannot_be_told_apart_are_a_range():
    commits = history(100, "broken", "no figure", 150)
    result = bisect("--good", commits[0], *BUILD, *APP)
    assert (result["commit"], result["suspects"]) == (None, 3)
    assert result["range"] == f"{commits[0]}..{commits[3]}"


@pytest.mark.parametrize("is_merges_fault", [False, True])
def test_a_merged_branch_is_searched(is_merges_fault):
    (good,) = history(100)
    git("checkout", "-q", "-b", "feature")
    on_branch = commit(source=100 if is_merges_fault else 150)
    commit(other=2)
    git("checkout", "-q", "main")
    commit(README=1)
    git("-c", "user.name=t", "-c", "user.email=t@localhost", "merge", "--no-commit", "feature")
    merge = commit(source=150)
    result = bisect("--good", good, *BUILD, *APP)
    expected = (merge, None) if is_merges_fault else (on_branch, merge)
    assert (result["commit"], result["merge"]) == expected


def test_an_interrupted_search_goes_on_without_repeating_work(tmp_path):
    commits = history(100, 100, 150)
    app = f"echo >> {tmp_path}/runs; [ $(wc -l < {tmp_path}/runs) != 20 ] || kill -INT $PPID"
    command = ("--good", commits[0], "--build", f"echo >> {tmp_path}/builds")
    command += ("--", "sh", "-c", f"{app}; cat source")
    first = start("bisect", "-m", "cost", *COST, *command)
    assert first.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert "the same command goes on" in first.stderr
    result = bisect(*command)
    assert result["commit"] == commits[2]
    (only,) = result["benchmarks"]
    assert len((tmp_path / "builds").read_text()) == only["commits"]
    assert len((tmp_path / "runs").read_text()) <= only["runs"] + 2  # the pair that was cut short


def test_regions_are_marked_if_the_commit_touched_them():
    enter_repository()
    code = "void solve(int n)\n{{\n    {};\n}}\n\nvoid output(void)\n{{\n    write();\n}}"
    profile = "main;ns::solve(int) {0}\nmain;output {0}\nmain;setup 50"
    good = commit(**{"app.c": code.format("fast()"), "profile": profile.format(10)})
    commit(**{"app.c": code.format("slow()"), "profile": profile.format(20)})
    copy = ("--profile", "stacks.folded", "--", "cp", "profile", "stacks.folded")
    result = ask("bisect", "--good", good, "-m", "value", "--better", "lower", "--warmup", 0, *copy)
    touched = {r["region"].split("/")[-1]: r["touched"] for r in result["regions"]}
    assert touched == {"ns::solve(int)": True, "output": False}


def test_a_step_in_a_history_is_explained_and_the_store_gets_the_runs():
    enter_repository()
    commits = []
    for number in range(16):
        commits.append(commit(source=100 if number < 8 else 150))
        if not 6 < number < 9:
            run("run", "-r", 1, *COST, "-o", f"../runs/{number}", "--", "cat", "source")
    run("history", "add", "../store", "../runs")
    assert bisect("--store", "../store", "--", "cat", "source")["commit"] == commits[8]
    (step,) = ask("history", "changes", "../store", "-m", "cost")
    assert (step["commit"], step["suspects"]) == (commits[8], 1)


def test_the_search_runs_in_one_job(slurm, tmp_path):
    commits = history(100, 150)
    app = ("--", "sh", "-c", f"echo $SLURM_JOB_ID >> {tmp_path}/jobs; cat built")
    assert bisect("--good", commits[0], "--slurm", *BUILD, *app)["commit"] == commits[1]
    (job,) = set((tmp_path / "jobs").read_text().splitlines())
    assert job.isdigit()


def test_ends_that_are_of_no_use_are_refused():
    commits = history("broken", 100)
    assert "an ancestor" in fails("bisect", "--good", "HEAD", "--bad", commits[0], *APP)
    message = fails("bisect", "--good", commits[0], *BUILD, *APP)
    assert "at the good commit, the build exited with 1" in message
    assert Path(message.split()[-1]).exists()
    assert git("worktree", "list").count("\n") == 0


def test_one_failed_run_of_a_commit_that_works_is_repeated(tmp_path):
    good, bad = history(100, 150)
    app = f"echo >> {tmp_path}/runs; [ $(wc -l < {tmp_path}/runs) != 5 ] && cat source"
    assert bisect("--good", good, "--", "sh", "-c", app)["commit"] == bad


def test_each_case_of_a_campaign_gets_its_own_commit_from_the_same_builds(tmp_path):
    enter_repository()
    commits = [commit(a=100, b=100), commit(a=150), commit(b=200), commit(young=1)]
    cases = "[old]\nparam file=a,b\ncommand cat {file}\n[new]\ncommand cat young\n"
    (tmp_path / "all.campaign").write_text(f"{cases}[same]\ncommand echo 7\n")
    build = ("--build", f"git rev-parse HEAD >> {tmp_path}/builds")
    done = start(
        "bisect",
        "--format",
        "json",
        "-m",
        "cost",
        *COST,
        "--good",
        commits[0],
        *build,
        "-c",
        tmp_path / "all.campaign",
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    found = [[f["commit"] for f in case["findings"]] for case in result["benchmarks"]]
    assert (found, result["commit"]) == ([[commits[1]], [commits[2]], []], commits[2])
    assert "left out a case: at the good commit, new exited with 1" in done.stderr
    assert sorted((tmp_path / "builds").read_text().split()) == sorted(commits)
    assert git("worktree", "list").count("\n") == 0


def test_counts_that_repeat_are_taken_only_three_times(monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "TREERING_COUNTER", "valgrind")
    good, bad = history(1, 3000)
    Path("../sort.campaign").write_text("count yes\nwarmup 0\ncommand sort built\n")
    result = ask(
        "bisect", "--good", good, "--build", "seq $(cat source) > built", "-c", "../sort.campaign"
    )
    assert (result["commit"], result["metric"]) == (bad, "instructions")
    assert result["benchmarks"][0]["runs"] == 2 * 3
