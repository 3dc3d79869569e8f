"""perf, pprof, speedscope, gprof and mpiP; and the results of benchmark harnesses."""

import gzip
import json
import shutil
import subprocess

import pytest
from pytest import approx
from support import ask, by_path, fails, run, start, values
from writers import others
from writers.model import save
from writers.others import HARNESSES, PROFILES


def write(path, content):
    save(path, content if isinstance(content, bytes) else content.encode())
    return path


def own(*args, metric="time"):
    found = values(*args, "--metric", metric, "--exclusive")
    return {path: value for path, value in found.items() if value}


def efficiencies(*args):
    rows = ask("scaling", *args, "--scaling", "strong")
    return [row["efficiency"] for row in rows if not row["path"]]


def test_perf_script_gives_each_event_its_periods(tmp_path):
    file = write(tmp_path / "a.txt", others.PERF)
    solve, sine = "my app/main/solve", "my app/main/solve/[libm.so.6]"
    assert own(file) == {solve: 0.002, sine: 0.001}
    assert own(file, metric="samples") == {solve: 1, sine: 1}
    assert own(file, metric="cache-misses:u") == {"my app/main": 500}


def test_perf_data_agrees_with_perf_report(tmp_path):
    data, loop = tmp_path / "perf.data", "i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done"
    record = ["perf", "record", "-N", "-e", "cpu-clock:u", "-o", data, "sh", "-c", loop]
    if not shutil.which("perf") or subprocess.run(record, capture_output=True).returncode:
        pytest.skip("this machine does not let perf record")
    report = ["perf", "report", "-i", data, "--stdio", "-q", "-F", "sample,comm"]
    printed = subprocess.run(report, capture_output=True, text=True, check=True).stdout
    count = sum(int(line.split()[0]) for line in printed.splitlines() if line.strip())
    assert sum(own(data, metric="samples").values()) == count > 0


def test_pprof_unfolds_what_was_inlined(tmp_path):
    file = write(tmp_path / "cpu.pb.gz", gzip.compress(others.pprof()))
    assert own(file) == {"main": 0.01, "main/solve/dot": 0.03}
    assert own(file, metric="samples") == {"main": 1, "main/solve/dot": 3}


def test_speedscope_adds_up_its_profiles(tmp_path):
    assert own(write(tmp_path / "a.json", others.SPEEDSCOPE)) == {"main": 1.2, "main/solve": 2.3}


def test_gprof_gives_a_call_graph(tmp_path):
    file = write(tmp_path / "a.txt", others.GPROF)
    assert own(file) == {"main": 1, "main/dot(int, int)": 3}
    assert own(file, metric="calls") == {"main/dot(int, int)": 30}


def test_mpip_gives_means_over_the_ranks_below_the_callers(tmp_path):
    file = write(tmp_path / "app.2.1.mpiP", others.MPIP)
    call = "(program)/main/solve/MPI_Allreduce"
    assert own(file) == {"(program)": 6.5, call: 3, "(program)/MPI_Barrier": 0.5}
    extremes = values(file, "--metric", "max time")
    assert (extremes[call], extremes["(program)/MPI_Barrier"]) == (4, None)


@pytest.mark.parametrize("name", [*PROFILES, *HARNESSES])
def test_a_cut_off_file_is_refused(tmp_path, name):
    content = PROFILES.get(name) or HARNESSES[name].encode()
    file = write(tmp_path / "part", content[: len(content) * 3 // 4 + 2])
    assert f"{file}:" in fails("tree", file)


def test_the_arguments_of_google_benchmark_are_parameters(tmp_path):
    sizes = [8, 16, 32, 64, 128]
    file = write(tmp_path / "a.json", others.google_benchmark({"BM_a": sizes, "BM_b": sizes}))
    runs = ask("info", file)["runs"]
    assert [(r["metadata"]["arg"], r["metadata"]["threads"]) for r in runs] == [
        (s, 2) for s in sizes
    ]
    assert values(file, "--where", "arg=8", "--metric", "time") == approx(
        {"BM_a": 16e-9, "BM_b": 16e-9}
    )
    assert "* arg" in run("model", file).stdout.replace("·", "*")


def test_benchmarks_with_other_parameters_do_not_add_up(tmp_path):
    file = write(tmp_path / "a.json", others.google_benchmark({"BM_a": [8, 16], "BM_b": [8]}))
    assert "--group-by benchmark" in fails("scaling", file, "--scaling", "weak")


def test_a_scan_of_hyperfine_is_a_scaling_study(tmp_path):
    file = write(tmp_path / "a.json", others.hyperfine())
    assert set(by_path(ask("table", file))) == {"app -j {threads} in1"}
    assert efficiencies(file) == approx([1, 1, 1])


def test_pytest_benchmark_is_compared_by_its_rounds(tmp_path):
    old = write(tmp_path / "old.json", others.pytest_benchmark())
    new = write(tmp_path / "new.json", others.pytest_benchmark(1.5))
    assert values(old, "--where", "n=2") == approx({"t.py::test_sort": 2})
    judged = json.loads(start("compare", old, new, "--format", "json").stdout)["benchmarks"]
    assert [(b["verdict"], round(b["change"], 2)) for b in judged] == [("slower", 0.5)] * 2


def test_a_folder_of_asv_is_a_history(tmp_path):
    described = {"s.time_sort": {"type": "time", "param_names": ["n", "kind"]}}
    write(tmp_path / "results/benchmarks.json", json.dumps(described))
    write(tmp_path / "results/m/machine.json", '{"machine": "m"}')
    for number in range(12):
        seconds = (2 if number < 6 else 3) + number % 3 / 100
        write(tmp_path / f"results/m/{number * 7 % 12}.json", others.asv(number, seconds))
    first = tmp_path / "results/m/0.json"
    assert own(first, "--where", "n=20", "--where", "kind=a") == {"s.time_sort": 3}
    (step,) = ask("history", "changes", tmp_path / "results")
    assert step["commit"] == f"{7:040x}"


def test_the_logs_of_reframe_are_a_scaling_study(tmp_path):
    write(tmp_path / "old/2.log", others.reframe_old(2, 8))
    write(tmp_path / "old/4.log", others.reframe_old(4, 5))
    assert efficiencies(tmp_path / "old") == approx([1, 0.8])
    assert efficiencies(tmp_path / "old", "--metric", "speed") == approx([1, 0.8])
    assert efficiencies(write(tmp_path / "new.log", others.REFRAME)) == approx([1, 0.8])
