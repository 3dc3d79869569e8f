"""`run --slurm`, against the Slurm that scripts/with_slurm.sh starts."""

import subprocess
from pathlib import Path

import pytest
from measuring import ONCE, build, records, script
from support import ENVIRONMENT, ask, fails, run, start, values

pytestmark = pytest.mark.usefixtures("slurm")


def queue():
    command = ["squeue", "--noheader", "--all", "--states=pending,running", "--format=%i"]
    return subprocess.check_output(command, text=True, env=ENVIRONMENT).split()


def test_each_job_gets_the_tasks_and_cpus_that_it_needs():
    app = script("app", 'echo "$1 $SLURM_NTASKS $SLURM_CPUS_PER_TASK $SLURM_PROCID" >> calls')
    sweep = ("-p", "ranks=1,2", "--derive", "threads=4/ranks", "-p", "v=a b;c")
    rows = ask("run", "--slurm", *ONCE, *sweep, "-o", "100% runs", "--", app, "{v}")
    assert [row["ok"] for row in rows] == [1, 1]
    assert sorted(Path("calls").read_text().splitlines()) == [
        "a b;c 1 4 0",
        "a b;c 2 2 0",
        "a b;c 2 2 1",
    ]
    first, second = (record["job"] for record in records("100% runs"))
    assert first["cluster"] == "loopback"
    assert first["job_id"] != second["job_id"]


def test_jobs_are_collected_later_and_never_submitted_twice():
    app = script("app", "while [ ! -e go ]; do sleep 0.1; done")
    command = ("run", "--slurm", *ONCE, "-p", "n=1,2")
    assert "in the queue" in run(*command, "--no-wait", "--", app).stderr
    jobs = sorted(path.read_text() for path in Path("runs/.jobs").rglob("id"))
    run(*command, "--no-wait", "--", app)
    assert len(jobs) == 2
    assert max(map(int, queue())) == max(map(int, jobs))
    Path("go").touch()
    run(*command, "--", app)
    assert sorted(record["job"]["job_id"] for record in records()) == jobs


def test_the_probe_follows_srun_into_every_rank():
    run("run", "--slurm", *ONCE, "--probe", "-p", "ranks=3", "--", build("regions.c"), "nested")
    assert values("runs", "--metric", "calls", "--reduce", "sum")["run/outer/inner"] == 9
    assert records()[0]["resources"] == {"ranks": 3, "threads": None, "nodes": 1, "gpus": None}


def test_a_failure_and_a_time_out():
    app = script("app", "[ $1 = 1 ] && exit 3; sleep 600")
    done = start("run", "--slurm", *ONCE, "-p", "ranks=1,2", "--timeout", 2, "--", app, "{ranks}")
    assert done.returncode == 1
    assert [record["status"] for record in records()] == ["failed", "timeout"]


def test_a_refusal_is_passed_on():
    assert "partition" in fails("run", "--slurm", "--sbatch=--partition=none", "--", "true")
