"""A slow commit, from the pull request to the history."""

import json
import subprocess
from pathlib import Path

from gits import bare, commit, enter_repository, git
from support import ENVIRONMENT, ROOT, ask, run, start

SOURCE = """#include <treering/probe.h>
#include <unistd.h>
static void work(const char *name, int ms) {
    tr_region_begin(name); usleep(1000 * ms); tr_region_end(name);
}
int main(void) { work("assemble", 10); work("solve", %d); }"""
BUILD = f"cc -I{ROOT}/probe/include app.c -o app -ldl"
CAMPAIGN = "[app]\ncommand = ./app\nprobe = yes\nrepeat = 3\nwarmup = 0"


def nightly():
    subprocess.run(BUILD, shell=True, check=True)
    run("run", "-c", "pr.campaign", "-o", f"../runs/{git('rev-parse', 'HEAD')}")
    run(
        "history",
        "add",
        ".",
        f"../runs/{git('rev-parse', 'HEAD')}",
        "--branch",
        "results",
        "--push",
    )


def test_a_slow_commit_fails_the_gate_is_reported_and_is_found_again(forge):
    job = ENVIRONMENT | forge.github_job()
    remote = bare()
    enter_repository(origin=remote)
    for _ in range(8):
        commit(**{"app.c": SOURCE % 10, "pr.campaign": CAMPAIGN, ".gitignore": "app"})
        nightly()

    git("switch", "-q", "-c", "feature")
    slow = commit(**{"app.c": SOURCE % 200})
    gate = start(
        "compare", "--ref", "main", "--build", BUILD, "-c", "pr.campaign", "-o", "../c.json"
    )
    assert gate.returncode == 1, gate.stderr
    (verdict,) = json.loads(Path("../c.json").read_text())["benchmarks"]
    assert verdict["regions"][0]["region"] == "run/solve"

    posted = start(
        "comment",
        "../c.json",
        "--store",
        ".",
        "--branch",
        "results",
        "--store-url",
        "https://example.org",
        env=job,
    )
    assert posted.returncode == 1, posted.stderr
    assert "`run/solve`" in forge.comments[0]["body"]
    assert forge.statuses[0]["state"] == "failure"

    git("switch", "-q", "main")
    git("merge", "-q", "--ff-only", "feature")
    nightly()
    assert "too few to confirm" in run("history", "changes", remote, "--branch", "results").stderr
    for _ in range(7):
        commit()
        nightly()
    steps = ask("history", "changes", remote, "--branch", "results", "--min-change", "300%")
    assert {(tuple(step["path"]), step["commit"]) for step in steps} >= {
        ((), slow),
        (("run", "solve"), slow),
    }
