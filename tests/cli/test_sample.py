"""The sampler inside a program: what it measures, and that the program does not notice."""

import platform
import subprocess
from pathlib import Path

import pytest
from measuring import ONCE, needs, python, records
from sampling import about, by_thread, needs_sampling, optimised, own, profile
from support import ask, run

pytestmark = needs_sampling


def probe_text():
    return "".join(path.read_text() for path in Path("runs").rglob("*.probe"))


def needs_perf():
    if " perf\n" not in probe_text():
        pytest.skip("this machine forbids perf_event_open")


@pytest.mark.parametrize("clock", ["perf", "timer"])
def test_each_call_path_gets_its_time_with_either_clock(clock):
    profile(optimised("known.c", *(["-DNO_PERF", "-rdynamic"] if clock == "timer" else [])))
    if clock == "perf":
        needs_perf()
    assert f" {clock}\n" in probe_text()
    times = own()
    assert times["main/solve/stencil"] == about(0.15)
    assert times["main/solve/norm"] == about(0.1)
    assert times["main/norm"] == about(0.05)
    assert times["main/wait_for_input/nanosleep"] >= 0.05
    assert times["main/wait_for_input/poll"] >= 0.05
    (record,) = records()
    assert sum(times.values()) == pytest.approx(record["result"]["time"])
    if clock == "timer":
        assert "cycles" not in [metric["name"] for metric in record["profile"]["metrics"]]


def test_counters_are_shared_out_like_the_time():
    profile(optimised("known.c", "-DCOUNTERS", "-rdynamic"))
    needs_perf()
    for metric in "cycles", "instructions", "cache misses":
        assert own(metric)["main/solve/stencil"] / 1e9 == pytest.approx(0.15, rel=0.3)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("hostile"))
        return Path(optimised("hostile.cpp", compiler="c++")).resolve()


THINGS = "churn forks sleeps reset block handle errno close exec longjmp stacks recursion"


@pytest.mark.parametrize("thing", THINGS.split())
def test_the_program_is_not_harmed_and_sampling_goes_on(hostile, thing):
    profile(hostile, thing, rate=5000)
    assert own().get("main/after", 0) > 0.035


def test_time_in_the_kernel_goes_to_the_system_call():
    profile(optimised("system_calls.c"), rate=250)
    times = own()
    assert times["main/fill/getrandom"] == pytest.approx(0.2, abs=0.04)
    assert times["main/compute"] == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("compiler", ["cc", pytest.param("clang-14", marks=needs("clang-14"))])
def test_openmp_workers_hang_below_the_caller_and_their_waiting_is_no_work(compiler):
    profile(optimised("threads.c", "-fopenmp", compiler=compiler))
    for caller in "predict", "correct":
        path = f"main/run/{caller}/smooth"
        assert by_thread(path) == {(0, 0): about(0.04), (0, 1): about(0.12)}
        assert by_thread(f"{path}/(waiting for threads)")[0, 0] > 0
    assert own(reduce="mean")["main/run/gather"] == about(0.05)
    threads = ask("hotspots", "runs")["threads"]
    assert (threads["count"], threads["function"]) == (2, "smooth")


@pytest.mark.parametrize("policy", ["active", "passive"])
def test_an_openmp_runtime_that_a_library_loads_for_itself_is_found(policy):
    optimised("threads.c", "-fopenmp", "-shared", "-fPIC")
    code = "import ctypes; raise SystemExit(ctypes.CDLL('./app').run())"
    profile("env", f"OMP_WAIT_POLICY={policy}", *python(code))
    times = own()
    assert sum(t for path, t in times.items() if path.endswith("predict/smooth")) == about(0.16)
    run("run", "--probe", *ONCE, "-o", "unsampled", "--", *python(code))


def test_regions_calls_and_threads_hang_among_their_callers():
    profile(optimised("mixed.c"))
    calls, moved, times = own("calls"), own("bytes"), own()
    for caller, count, size in ("save_mesh", 30, 100), ("save_field", 10, 10):
        path = f"main/{caller}/put/file write"
        assert (calls[path], moved[path]) == (count, count * size)
    assert (calls["main/step/phase"], own("flops")) == (2, {"main/step/phase": 2000})
    assert times["main/step/phase/kernel"] == about(0.1)
    assert calls["main/consume/stream read"] == 1
    assert by_thread("main/consume/produce") == {(0, 1): about(0.05)}


@needs("mpicc")
def test_mpi_calls_hang_below_their_callers_and_the_late_rank_is_named():
    done = profile("mpiexec", "-n", 2, optimised("ranks.c", compiler="mpicc"))
    assert by_thread("main/assemble") == {(0, 0): about(0.03), (1, 0): about(0.15)}
    calls, moved = own("calls"), own("bytes")
    for path, count, size in ("main/converged/sum", 1, 8), ("main/sum", 3, 32):
        path += "/MPI_Allreduce"
        assert (calls[path], moved[path]) == (2 * count, 2 * count * size)
    assert "app: " in done.stderr
    assert ask("hotspots", "runs")["ranks"]["function"] == "assemble"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="this machine is no x86-64")
@pytest.mark.parametrize("flags", [[], ["-DWRONG"]])
def test_callers_are_found_past_assembly_without_true_rules(flags):
    profile(optimised("handwritten.c", *flags))
    assert own()["main/driver/kernel"] == about(0.05)


def test_a_script_adds_no_time_of_its_own_while_it_waits():
    profile("sh", "-c", f"{optimised('known.c')}; true")
    times = own(reduce="mean")
    assert times["main/solve/stencil"] == about(0.15)
    assert sum(times.values()) == pytest.approx(records()[0]["result"]["time"])
    assert min(times.values()) > -1e-9
    assert not any("wait3" in path or "wait4" in path for path in times)


def test_without_memory_the_time_stays_with_the_callers_and_a_note_says_so():
    """Two functions that call each other in 2^15 orders, and read a file at the end of each."""
    Path("wide.c").write_text(
        "#include <fcntl.h>\n#include <unistd.h>\nint fd; void b(int);\n"
        "void a(int n) { if (n) a(n - 1), b(n - 1); else read(fd, &n, 1); }\n"
        "void b(int n) { if (n) a(n - 1), b(n - 1); }\n"
        'int main(void) { fd = open("wide.c", O_RDONLY); a(15); }\n'
    )
    subprocess.run(["cc", "-O0", "wide.c", "-o", "wide"], check=True)
    done = profile("env", "TREERING_PROBE_MIB=1", "./wide")
    assert "the sampler ran out of memory" in done.stderr
    profile("./wide", folder="whole")
    assert sum(n for path, n in own("calls", "whole").items() if "file read" in path) == 2**14
    assert len(records("whole")[0]["profile"]["regions"]) < 2500
