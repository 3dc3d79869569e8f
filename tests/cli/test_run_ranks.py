"""What is recorded is what ran: each rank's variables, the number of ranks, and their cores."""

import os
import subprocess
from pathlib import Path

import pytest
from measuring import ONCE, measure, needs, records, script
from support import ENVIRONMENT, ROOT, ask, fails, run, start

pytestmark = needs("mpirun.openmpi")
needs_mpich = needs("mpiexec.hydra")
needs_two_cores = pytest.mark.skipif(
    len(set(subprocess.check_output(["lscpu", "-p=core"], text=True).split("Core\n")[-1].split()))
    < 2
    or len(os.sched_getaffinity(0)) < 2,
    reason="this machine has one core",
)

# It stands for ssh: it runs the command here, with the bare environment of a login.
AGENT = """while case $1 in -*) true;; *) false;; esac; do shift; done
shift
exec env -i PATH="$PATH" HOME="$HOME" OMPI_MCA_oob_tcp_if_include=lo sh -c "$*" """
TWO_NODES = "mpirun.openmpi --host localhost,other -np 2"
HYDRA = "mpiexec.hydra -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1"
SHOW = 'echo "$OMP_NUM_THREADS $X $OMP_SCHEDULE ${TREERING_PROBE_DIR:+probe}" >> calls'


@pytest.fixture(autouse=True)
def _other_node_is_this_one(monkeypatch, tmp_path_factory):
    agent = tmp_path_factory.mktemp("ssh") / "agent"
    script(agent, AGENT)
    monkeypatch.setitem(ENVIRONMENT, "OMPI_MCA_plm_rsh_agent", str(agent))
    monkeypatch.setitem(ENVIRONMENT, "OMPI_MCA_if_base_do_not_resolve", "1")
    monkeypatch.setitem(ENVIRONMENT, "OMPI_MCA_oob_tcp_if_include", "lo")
    monkeypatch.setitem(ENVIRONMENT, "OMPI_MCA_ess_singleton_isolated", "1")


def built_with(compiler, tmp_path_factory):
    program = tmp_path_factory.mktemp("mpi") / "ranks"
    subprocess.run([compiler, ROOT / "tests/programs/ranks.c", "-o", program], check=True)
    return program


@pytest.fixture(scope="module")
def open_mpi_program(tmp_path_factory):
    return built_with("mpicc.openmpi", tmp_path_factory)


@pytest.fixture(scope="module")
def mpich_program(tmp_path_factory):
    return built_with("mpicc.mpich", tmp_path_factory)


def calls():
    return sorted(Path("calls").read_text().splitlines())


@pytest.mark.parametrize(
    "words",
    [
        ["--launcher", TWO_NODES, "--", "./app"],
        ["--", "nice", *TWO_NODES.split(), "--map-by", "node", "-x", "env", "app"],
        ["--", *TWO_NODES.replace("2", "1").split(), "./app", ":", "-np", 1, "./app"],
        ["--", "./job"],
        ["--", "sh", "-c", f"{TWO_NODES} ./app"],
        pytest.param(["--launcher", f"{HYDRA} -genvnone -n 2", "--", "./app"], marks=needs_mpich),
        pytest.param(
            ["--", *HYDRA.split(), "-genvnone", "-genv", "X", "true", "-n", 2, "./app"],
            marks=needs_mpich,
        ),
    ],
)
def test_the_variables_and_the_probe_reach_every_rank(words, monkeypatch):
    script("app", SHOW)
    script("job", f"{TWO_NODES} ./app")
    monkeypatch.setitem(ENVIRONMENT, "OMP_SCHEDULE", "guided")
    record = measure("-p", "threads=3", "--env", r"X=a 'b'", "--probe", *words)
    assert calls() == ["3 a 'b' guided probe"] * 2
    assert record["resources"]["ranks"] == 2
    assert record["placement"][0]["ranks"] == [0, 1]


def test_any_value_survives_a_launcher_that_passes_on_nothing():
    value = "a\\n\nb\\"
    app = script("opt=O3/app", 'printf %s "$X" > got')[2:]
    measure("--probe", "--env", f"X={value}", "--launcher", "env -i", "--", app)
    assert Path("got").read_text() == value


def test_the_launchers_own_preload_is_kept():
    launcher = "mpirun.openmpi -np 1 -x LD_PRELOAD=libm.so.6"
    measure("--probe", "--launcher", launcher, "--", script("app", "echo $LD_PRELOAD > calls"))
    first, second = calls()[0].split(":")
    assert (first, Path(second).name) == ("libm.so.6", "libtreering-probe.so")


def test_an_interpreter_as_the_launcher_gets_the_program_itself():
    measure("--launcher", "sh", "--", script("app", "echo ran > calls"))
    assert calls() == ["ran"]


def test_ranks_that_nothing_starts_are_refused_before_any_run(open_mpi_program):
    for command in (["true"], [open_mpi_program, "{ranks}"], [script("job", "true # mpirun")]):
        assert "nothing starts" in fails("run", "-p", "ranks=1,2", "--", *command)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--launcher", "nice", "--", "true"], "ranks=2, but true ran with 1"),
        (["--launcher", "mpirun.openmpi -np 3", "--", "true"], "ran with 3"),
        (["--", "sh", "-c", "mpirun.openmpi -np 1 true"], "ran with 1"),
        (["--launcher", "echo", "--", "true"], "echo ended without starting true"),
    ],
)
def test_another_number_of_ranks_is_an_error(words, message):
    assert message in fails("run", *ONCE, "-p", "ranks=2", *words)
    assert records() == []


def test_a_script_may_start_a_smaller_job_too():
    job = script("job", "mpirun.openmpi -np $1 true; mpirun.openmpi -np 1 true")
    assert measure("-p", "ranks=2", "--", job, "{ranks}")["placement"][0]["ranks"] == [0, 1]


@needs_mpich
@pytest.mark.parametrize("probe", [[], ["--probe"]])
def test_the_launcher_of_another_mpi_is_an_error(probe, open_mpi_program, mpich_program):
    for launcher, program in ((HYDRA, open_mpi_program), ("mpirun.openmpi", mpich_program)):
        message = fails("run", *ONCE, *probe, "--launcher", f"{launcher} -n 2", "--", program)
        assert "ran as 2 jobs of one rank each" in message
        log = Path("runs/.work/ranks/run/r1/log.txt").read_text()
        assert log.count("rank 0 of 1") == 2
    assert records() == []
    record = measure(*probe, "--launcher", f"{HYDRA} -n 2", "--", mpich_program)
    assert record["resources"]["ranks"] == 2


@needs_mpich
def test_so_is_that_launcher_within_a_script(mpich_program):
    job = script("job", f"mpirun.openmpi -n 2 {mpich_program}")
    assert "2 jobs of one rank each" in fails("run", *ONCE, "--", job)


def test_the_job_step_that_we_are_in_has_not_started_our_ranks(monkeypatch):
    for name, value in {"STEP_ID": "0", "STEP_NUM_TASKS": "8", "PROCID": "0"}.items():
        monkeypatch.setitem(ENVIRONMENT, f"SLURM_{name}", value)
    assert measure("--probe", "--launcher", "nice", "--", "true")["resources"]["ranks"] == 1


def test_a_silent_rank_is_missing_and_does_not_shrink_the_run(open_mpi_program):
    record = measure("--probe", "--", "mpirun.openmpi", "-np", 3, open_mpi_program, "silent")
    assert record["resources"]["ranks"] == 3
    assert "only 2 of 3 ranks reported" in run("tree", "runs").stderr
    assert ask("info", "runs")["runs"][0]["ranks"] == 3
    rows = ask("table", "runs", "--metric", "calls")
    assert [row["metrics"]["calls"] for row in rows if row["path"][-1] == "MPI_Barrier"] == [1]


CPUS = "grep Cpus_allowed_list /proc/self/status | cut -f2 >> calls"


@needs_two_cores
@pytest.mark.parametrize("launcher", ["mpirun.openmpi", pytest.param(HYDRA, marks=needs_mpich)])
def test_each_thread_gets_a_core_of_its_own(launcher):
    app = script("app", CPUS)
    sweep = ("-p", "ranks=1,2", "--derive", "threads=2/ranks")
    run("run", *ONCE, *sweep, "--launcher", launcher + " -n {ranks}", "--", app)
    one, two = records()
    assert [one["placement"][0]["cores"], two["placement"][0]["cores"]] == [2, 2]
    assert calls() == sorted(one["placement"][0]["cpus"] + two["placement"][0]["cpus"])
    assert len(set(calls())) == 3
    assert not [text for text in one["warnings"] + two["warnings"] if "shared" in text]


@needs_two_cores
def test_without_pinning_open_mpi_does_not_bind_threads_to_one_core():
    measure("-p", "threads=2", "--no-pin", "--", "mpirun.openmpi", "-n", 1, script("app", CPUS))
    assert f"Cpus_allowed_list:\t{calls()[0]}\n" in Path("/proc/self/status").read_text()


def test_the_users_binding_is_kept_and_its_shared_core_is_stored():
    launcher = "mpirun.openmpi -np 1 --bind-to core"
    done = run("run", *ONCE, "-p", "threads=3", "--launcher", launcher, "--", "true")
    assert records()[0]["placement"][0]["cores"] == 1
    assert "3 threads shared" in done.stderr


def test_a_failed_launch_is_a_failed_run():
    done = start("run", *ONCE, "--", "mpirun.openmpi", "-np", 1, "./none")
    assert done.returncode == 1
    assert "cannot start ./none" in records()[0]["result"]["output_tail"]
