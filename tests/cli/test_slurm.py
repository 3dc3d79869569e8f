"""`run --slurm`, against the Slurm that scripts/with_slurm.sh starts."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from measuring import ONCE, build, records, script
from support import ENVIRONMENT, PROGRAM, ask, fails, run, start, values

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


def wrap(monkeypatch, program, text):
    """Puts a site's script in front of one of Slurm's commands, which is its $real."""
    script(f"bin/{program}", f"real={shutil.which(program)}\n{text}")
    monkeypatch.setitem(ENVIRONMENT, "PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")


def test_a_healthy_job_is_waited_for_whatever_the_site_and_the_user_have_set(monkeypatch):
    banner = 'echo "--- Welcome, 2026 ---"; echo "$($real "$@");loopback"; echo "--> 3 checks OK"'
    wrap(monkeypatch, "sbatch", banner)
    wrap(monkeypatch, "squeue", '$real "$@" | tee -a listed')
    monkeypatch.setitem(ENVIRONMENT, "SQUEUE_PARTITION", "short")
    app = script("app", "until grep -q RUNNING listed; do sleep 0.05; done")
    assert ask("run", "--slurm", *ONCE, "--sbatch=--partition=hidden", "--", app)[0]["ok"] == 1


def test_a_job_that_squeue_does_not_list_has_not_finished(monkeypatch):
    wrap(monkeypatch, "squeue", "echo >> asked")
    app = script("app", 'until [ "$(wc -l < asked)" -ge 3 ]; do sleep 0.05; done')
    assert ask("run", "--slurm", *ONCE, "--", app)[0]["ok"] == 1


def test_a_job_on_another_cluster_is_looked_for_there(monkeypatch):
    wrap(monkeypatch, "sbatch", "echo '77;far'")
    wrap(monkeypatch, "squeue", '[ "$1" = --clusters=far ] && echo "77|OUT_OF_MEMORY|all|None"')
    done = start("run", "--slurm", *ONCE, "--", "true")
    assert done.returncode == 1
    assert "job 77 of true/run ended early as OUT_OF_MEMORY" in done.stderr


def test_an_sbatch_that_gives_no_id_is_quoted(monkeypatch):
    wrap(monkeypatch, "sbatch", "echo Your project has no hours left")
    assert "no hours left" in fails("run", "--slurm", "--", "true")


def test_export_none_takes_no_variable_from_a_rank(monkeypatch):
    script("app", 'echo "$OMP_NUM_THREADS $X $SLURM_CPUS_PER_TASK ${LD_PRELOAD:+probe}" >> calls')
    script("job", "srun --export=NONE -n 2 ./app")
    settings = "param ranks = 2\nparam threads = 2\nenv X = 7\nprobe yes\n"
    commands = "[a]\ncommand srun --export=NONE -n 2 ./app\n[b]\ncommand ./job\n"
    Path("c").write_text(settings + commands)
    run("run", "--slurm", *ONCE, "-c", "c")
    assert Path("calls").read_text().splitlines() == ["2 7 2 probe"] * 4


def test_a_job_that_can_never_start_is_cancelled():
    before = queue()
    done = start("run", "--slurm", "--timeout", "2m", "--sbatch=--partition=short", "--", "true")
    assert done.returncode == 2
    assert "can never start, and is cancelled: Partition" in done.stderr
    assert set(queue()) <= set(before)


def test_a_held_job_says_why_it_waits_and_refuses_a_later_build():
    command = ["run", "--slurm", "--sbatch=--hold", "--", script("app", "true")]
    assert "(JobHeldUser)" in run(*command[:2], "--no-wait", *command[2:]).stderr
    assert "in the queue" in fails(*command[:2], "--fresh", *command[2:])
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, *command], env=ENVIRONMENT, text=True, **pipes) as waiting:
        told = waiting.stderr.readline()
        script("app", "true; true")
        job = Path("runs/.jobs/app/run/id").read_text()
        subprocess.run(["scontrol", "release", job], env=ENVIRONMENT, check=True)
        assert f"job {job} of app/run is pending: JobHeldUser" in told
        assert "app changed since the job was submitted" in waiting.stderr.read()
    assert (waiting.returncode, records()) == (1, [])


def test_a_new_build_needs_fresh_also_for_jobs():
    command = ("run", "--slurm", *ONCE)
    run(*command, "--", script("app", "true"))
    (old,) = records()
    assert "app has changed" in fails(*command, "--", script("app", "true; true"))
    run(*command, "--fresh", "--", "./app")
    (new,) = records()
    assert int(new["job"]["job_id"]) > int(old["job"]["job_id"])
