"""The scripts of examples/ci, the action and the component, run in a scratch repository."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from gits import bare, commit, enter_repository, git
from measuring import script
from support import ENVIRONMENT, PROGRAM, ROOT, ask

CAMPAIGN = "[app]\ncommand = sort built\nwarmup = 0\nfigure cost [s] = (\\d+)"


@pytest.fixture
def job(tmp_path):
    """Its second commit costs twice the first."""
    remote = bare()
    script("bin/gh", "echo 12")
    enter_repository(origin=remote)
    base = commit(**{"source": 1, "performance.campaign": CAMPAIGN})
    commit(source=2)
    return ENVIRONMENT | {
        "PATH": f"{PROGRAM.parent}:{tmp_path}/bin:{ENVIRONMENT['PATH']}",
        "BUILD": "cp source built",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": base,
        "CI_PROJECT_URL": str(remote.with_suffix("")),
    }


def workflow(name):
    return yaml.safe_load((ROOT / "examples/ci" / name).read_text())


def github_steps(name):
    (only,) = workflow(name)["jobs"].values()
    return {step["name"]: step["run"] for step in only["steps"] if "run" in step}


def status(text, environment):
    return subprocess.run(["bash", "-e", "-c", text], env=environment).returncode


def costs():
    return {
        row["value"]
        for row in ask("history", "export", "../remote.git", "--branch", "results", "-m", "cost")
    }


def test_githubs_workflows(job, forge):
    steps, request = github_steps("github-performance.yml"), job | forge.github_job()
    assert [status(steps[name], request) for name in ("Compare", "Comment")] == [0, 1]
    Path("artifact").mkdir()
    Path("comparison.json").rename("artifact/comparison.json")
    assert status(github_steps("github-fork-comment.yml")["Comment"], request) == 0
    assert (len(forge.comments), [s["state"] for s in forge.statuses]) == (1, ["failure"] * 2)
    assert status(steps["Add to the history"], job) == 0
    assert costs() == {2}


def test_gitlabs_jobs(job, forge):
    scripts = {
        name: "\n".join(own.get("script", [])) for name, own in workflow("gitlab-ci.yml").items()
    }
    assert status(scripts["compare"], job | forge.gitlab_job()) == 1
    assert "| 🔴 slower | `app` | `cost` | 1 s | 2 s |" in forge.comments[0]["body"]
    assert status(scripts["history"], job) == 0
    assert costs() == {2}


@pytest.mark.parametrize("kind", ["merged results", "detached", "external"])
def test_gitlab_does_not_blame_a_request_for_what_its_target_did_since(job, forge, kind):
    fork_point, target = git("rev-parse", "HEAD^"), git("rev-parse", "HEAD")
    git("checkout", "-q", "--detach", fork_point)
    commit(README="words")
    variables = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""}
    if kind == "merged results":
        request = git("rev-parse", "HEAD")
        git("checkout", "-q", target)
        git("-c", "user.name=t", "-c", "user.email=t@localhost", "merge", "-q", "-m", "m", request)
        variables = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target}
    if kind == "external":
        variables["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = ""
        variables["CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA"] = target
    lines = workflow("gitlab-ci.yml")["compare"]["script"][:-1]
    lines[-1] = lines[-1].replace(" -o ", " -m cost -o ")
    assert status("\n".join(lines), job | forge.gitlab_job() | variables) == 0
    (row,) = json.loads(Path("comparison.json").read_text())["benchmarks"]
    assert row["old"] == row["new"] == (2 if kind == "merged results" else 1)


INPUTS = {
    "timing": {"build": "cp source built", "options": "-m 'cost' --pairs 3"},
    "counting": {"build": "seq $(cat source)000 > built", "count": "true", "options": ""},
}
# The comment's row for the second commit, and the metric that the history gets.
RESULTS = {
    "timing": ("| 🔴 slower | `app` | `cost` | 1 s | 2 s |", "cost"),
    "counting": ("| 🔴 slower | `app` | `instructions` |", "instructions"),
}


def with_inputs(text, declared, placeholder, way):
    """Fills in the inputs and their defaults, as the service does."""
    for name, spec in declared.items():
        value = INPUTS[way].get(name, spec["default"])
        text = text.replace(placeholder % name, "false" if value is False else value)
    return text


def stand_in_for_the_source(folder):
    """A repository whose `make deps all` gives the treering under test, and whose `deps.sh count`
    installs Valgrind as conda would."""
    valgrind = f"{folder.parent}/valgrind"
    script(valgrind, f'exec {shutil.which("valgrind")} "$@"')
    install = f"mkdir -p .deps/conda/bin && ln -s {valgrind} .deps/conda/bin"
    script(folder / "scripts/deps.sh", f'[ "$1" = count ] && cd "${{0%/*}}/.." && {install}')
    (folder / "Makefile").write_text(f"deps:\nall:\n\tln -s {PROGRAM.parent} build\n")
    git("-C", folder, "init", "-q")
    git("-C", folder, "add", ".")
    git("-C", folder, "-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "-qm", "m")
    return str(folder)


@pytest.fixture
def runner(job, tmp_path):
    """It has neither treering nor Valgrind."""
    (tmp_path / "usr").mkdir()
    for program in Path("/usr/bin").iterdir():
        if program.name not in ("treering", "valgrind"):
            (tmp_path / "usr" / program.name).symlink_to(program)
    return job | {
        "PATH": str(tmp_path / "usr"),
        "TMPDIR": str(tmp_path),
        "TREERING_COUNTER": "valgrind",
    }


def run_action(runner, request, way, tmp_path, **context):
    """The exit status of each step, on a request and then on a push."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    runner["GITHUB_ACTION_PATH"] = stand_in_for_the_source(tmp_path / "action")
    runner["GITHUB_PATH"] = str(tmp_path / "path")
    action["inputs"]["token"]["default"] = request.pop("GITHUB_TOKEN")
    statuses, path = [], runner["PATH"]
    for step in action["runs"]["steps"]:
        variables = {
            name: context.get(name) or with_inputs(value, action["inputs"], "${{ inputs.%s }}", way)
            for name, value in step.get("env", {}).items()
        }
        event = request if "pull_request" in step.get("if", "") else {}
        statuses.append(status(step["run"], runner | event | variables))
        runner["PATH"] = ":".join([*(tmp_path / "path").read_text().split(), path])
    return statuses


def check_results(forge, way):
    row, metric = RESULTS[way]
    assert row in forge.comments[0]["body"]
    assert ask("history", "export", "../remote.git", "--branch", "results", "-m", metric)
    assert way == "counting" or costs() == {2}


@pytest.mark.parametrize("way", INPUTS)
def test_the_action_installs_compares_comments_and_stores(runner, forge, tmp_path, way):
    git("push", "-q", "origin", "main")
    git("clone", "-q", "--depth", 1, f"file://{tmp_path}/remote.git", tmp_path / "shallow")
    os.chdir(tmp_path / "shallow")
    assert run_action(runner, forge.github_job(), way, tmp_path) == [0, 0, 0, 1, 0]
    check_results(forge, way)


def test_the_action_compares_all_commits_of_a_request_whose_head_is_checked_out(
    runner, forge, tmp_path
):
    ends = {"REQUEST_BASE": git("rev-parse", "HEAD^"), "REQUEST_HEAD": commit(README="words")}
    assert run_action(runner, forge.github_job(), "timing", tmp_path, **ends) == [0, 0, 0, 1, 0]
    check_results(forge, "timing")


@pytest.mark.parametrize("way", INPUTS)
def test_the_component_installs_compares_comments_and_stores(runner, forge, tmp_path, way):
    header, body = (ROOT / "templates/performance.yml").read_text().split("\n---\n")
    declared = yaml.safe_load(header)["spec"]["inputs"]
    declared["source"]["default"] = stand_in_for_the_source(tmp_path / "source")
    jobs = yaml.safe_load(with_inputs(body, declared, "$[[ inputs.%s ]]", way))
    for name, value in jobs[".treering"]["variables"].items():
        runner[name] = (value["value"] or "") if isinstance(value, dict) else str(value)
    statuses = [
        status("\n".join(jobs[".treering"]["before_script"] + jobs[name]["script"]), runner | event)
        for name, event in (("treering-compare", forge.gitlab_job()), ("treering-history", {}))
    ]
    assert statuses == [1, 0]
    check_results(forge, way)
