"""The scripts of examples/ci, the action and the component, run in a scratch repository."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml
from gits import bare, commit, enter_repository, git
from measuring import script
from support import ENVIRONMENT, PROGRAM, ROOT, ask

CAMPAIGN = "[app]\ncommand = cat built\nwarmup = 0\nfigure cost [s] = (\\d+)"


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


INPUTS = {"build": "cp source built", "options": "-m 'cost' --pairs 3"}


def with_inputs(text, declared, placeholder):
    """Fills in INPUTS and the defaults, as the service does."""
    for name, spec in declared.items():
        text = text.replace(placeholder % name, str(INPUTS.get(name, spec["default"])))
    return text


def stand_in_for_the_source(folder):
    """A repository whose `make deps all` gives the treering under test."""
    folder.mkdir()
    (folder / "Makefile").write_text(f"deps:\nall:\n\tln -s {PROGRAM.parent} build\n")
    git("-C", folder, "init", "-q")
    git("-C", folder, "add", ".")
    git("-C", folder, "-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "-qm", "m")
    return str(folder)


def test_the_action_installs_compares_comments_and_stores(job, forge, tmp_path):
    git("push", "-q", "origin", "main")
    git("clone", "-q", "--depth", 1, f"file://{tmp_path}/remote.git", tmp_path / "shallow")
    os.chdir(tmp_path / "shallow")
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    runner, request = job | {"PATH": "/usr/bin:/bin"}, forge.github_job()
    runner["GITHUB_ACTION_PATH"] = stand_in_for_the_source(tmp_path / "action")
    runner["GITHUB_PATH"] = str(tmp_path / "path")
    action["inputs"]["token"]["default"] = request.pop("GITHUB_TOKEN")
    statuses = []
    for step in action["runs"]["steps"]:
        variables = {
            name: with_inputs(value, action["inputs"], "${{ inputs.%s }}")
            for name, value in step.get("env", {}).items()
        }
        event = request if "pull_request" in step.get("if", "") else {}
        statuses.append(status(step["run"], runner | event | variables))
        runner["PATH"] = f"{(tmp_path / 'path').read_text().strip()}:/usr/bin:/bin"
    assert statuses == [0, 0, 0, 1, 0]
    assert "| 🔴 slower | `app` | `cost` | 1 s | 2 s |" in forge.comments[0]["body"]
    assert costs() == {2}


def test_the_component_installs_compares_comments_and_stores(job, forge, tmp_path):
    header, body = (ROOT / "templates/performance.yml").read_text().split("\n---\n")
    declared = yaml.safe_load(header)["spec"]["inputs"]
    declared["source"]["default"] = stand_in_for_the_source(tmp_path / "source")
    jobs = yaml.safe_load(with_inputs(body, declared, "$[[ inputs.%s ]]"))
    runner = job | {"PATH": "/usr/bin:/bin", "TMPDIR": str(tmp_path)}
    for name, value in jobs[".treering"]["variables"].items():
        runner[name] = value["value"] if isinstance(value, dict) else str(value)
    statuses = [
        status("\n".join(jobs[".treering"]["before_script"] + jobs[name]["script"]), runner | event)
        for name, event in (("treering-compare", forge.gitlab_job()), ("treering-history", {}))
    ]
    assert statuses == [1, 0]
    assert "| 🔴 slower | `app` | `cost` | 1 s | 2 s |" in forge.comments[0]["body"]
    assert costs() == {2}
