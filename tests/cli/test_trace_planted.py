"""Real programs with planted delays, traced and analysed. A busy machine stretches the delays, so
the expected times are those that the programs measure themselves."""

import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, ask
from tracing import MPI_ENVIRONMENT, MPIRUN, require

SOURCES = ROOT / "tests/programs/waits"
# A rank may lose its core between its own reading of the clock and the tracer's.
SLACK = {"rel": 0.1, "abs": 0.03}

pytestmark = pytest.mark.release_only


def build(folder, name, compiler, *flags):
    require("otf2")
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    options = ["-O1", "-g", "-fno-optimize-sibling-calls", *flags]
    subprocess.run([compiler, *options, SOURCES / f"{name}.c", "-o", folder / name], check=True)
    return folder / name


def measured(*command):
    """{(case, what): [seconds]}, as the program prints them."""
    environment = MPI_ENVIRONMENT | {"OMP_WAIT_POLICY": "passive"}
    printed = subprocess.check_output(command, env=environment, text=True, timeout=120)
    found = defaultdict(list)
    for line in printed.splitlines():
        if len(words := line.split()) == 3 and words[1] in ("delay", "arrives", "waits", "time"):
            found[words[0], words[1]].append(float(words[2]))
    return found


class Traced:
    def __init__(self, folder, *command):
        self.own = measured(PROGRAM, "profile", "--trace", "-o", folder / "run", "--", *command)
        (self.trace,) = folder.rglob("*.otf2")
        self.waits, self.causes = (ask("trace", view, self.trace) for view in ("waits", "causes"))

    def own_wait(self, case):
        return self.own[case, "arrives"][0] - self.own[case, "waits"][0]

    def wait(self, case, state, **where):
        rows = [row for row in self.waits if row["state"] == state and where.items() <= row.items()]
        return sum(row["wait_s"] for row in rows if case is None or case in row["path"])

    def cause(self, function, key):
        return sum(row[key] for row in self.causes if function in row["path"])

    def check_cause(self, case, **where):
        """The function is charged with the wait, as far as its own length explains that."""
        (delay,), function = self.own[case, "delay"], f"delay_{case}"
        top = next(row for row in self.causes if case in row["path"])
        assert function in top["path"]
        assert where.items() <= top.items()
        assert self.cause(function, "excess_s") == pytest.approx(delay, **SLACK)
        assert self.cause(function, "direct_s") > 0.7 * min(delay, self.own_wait(case))


STATES = {
    "late_sender": "late_sender",
    "late_receiver": "late_receiver",
    "probe": "late_sender",
    "barrier": "wait_at_barrier",
    "allreduce": "wait_at_nxn",
    "alltoallv": "wait_at_nxn",
    "alltoallw": "wait_at_nxn",
    "iallreduce": "wait_at_nxn",
    "broadcast": "late_broadcast",
    "early_reduce": "early_reduce",
    "contribution": "late_contribution",
    "scan": "early_scan",
    "create": "wait_at_create",
    "fence": "wait_at_fence",
    "late_post": "late_post",
    "early_wait": "early_wait",
    "contention": "lock_contention",
    "release": "wait_at_free",
}


def test_each_wait_state_of_mpi_is_traced_to_its_planted_function(tmp_path):
    ranks = Traced(tmp_path, *MPIRUN, "-np", "3", build(tmp_path, "ranks", "mpicc"))
    for case, state in STATES.items():
        found = ranks.wait(case, state, rank=0, caused_by=1)
        assert found == pytest.approx(ranks.own_wait(case), **SLACK), case
        ranks.check_cause(case, rank=1)

    # In the chain, the last rank waits for one that is not to blame.
    first, second = ranks.own_wait("chain"), ranks.own_wait("relayed")
    assert ranks.wait("chain", "late_sender", rank=0, caused_by=1) == pytest.approx(first, **SLACK)
    assert ranks.wait("chain", "late_sender", rank=2, caused_by=0) == pytest.approx(second, **SLACK)
    ranks.check_cause("chain", rank=1)
    assert ranks.cause("delay_chain", "indirect_s") > 0.6 * min(first, second)


def test_each_wait_state_of_openmp_is_traced_to_its_planted_function(tmp_path):
    traced = Traced(tmp_path, build(tmp_path, "threads", "cc", "-fopenmp"))
    for case, state, thread in [
        ("barrier", "wait_at_thread_barrier", 1),
        ("lock", "wait_for_lock", 1),
        ("critical", "wait_for_lock", 1),
        ("serial", "idle_thread", 0),
    ]:
        found = traced.wait(None if case == "serial" else case, state)
        assert found == pytest.approx(traced.own_wait(case), **SLACK), case
        traced.check_cause(case, thread=thread)


def test_what_if_predicts_programs_that_were_really_changed():
    command = [*MPIRUN, "-np", "2", build(Path.cwd(), "changed", "mpicc")]
    traced = Traced(Path.cwd(), *command)
    (row,) = ask("trace", "what-if", traced.trace, "--region", "assemble", "--speedup", 5)
    assert ask("trace", traced.trace)["loss"]["finding"].startswith("assemble (called from main)")
    (before,) = traced.own["run", "time"]
    for change in ("balanced", "faster"):
        # A busy machine only adds time, and not to every run.
        runs = (measured(*command, change)["run", "time"][0] for _ in range(3))
        assert any(before - row[f"{change}_s"] == pytest.approx(after, abs=0.06) for after in runs)
