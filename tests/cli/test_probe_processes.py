"""The probe keeps its data however a process ends, and says what it could not enter."""

import signal
from pathlib import Path

import pytest
from measuring import build, measure, script
from probing import preloaded, totals
from support import ask, run, values


@pytest.mark.parametrize(
    ("ending", "status", "regions"),
    [
        ("underscore_exit", 3, ["before"]),
        ("quick", 3, ["before"]),
        ("threads_exit_at_once", 3, ["before"]),
        ("execs", 0, ["before", "between", "after"]),
        ("vforks", 0, ["before", "after"]),
        ("terminated", -signal.SIGTERM, ["before"]),
        ("handles_once", -signal.SIGTERM, ["before", "after"]),
        ("jumps_out_of_a_call", 0, ["before", "file open", "file write", "after"]),
        ("prints_dlerror", 0, ["before"]),
    ],
)
def test_each_region_is_reported_once_and_the_status_is_the_programs(ending, status, regions):
    done = preloaded(build("probe/endings.c", "-w"), ending)
    assert (done.returncode, done.stderr) == (status, "")
    assert totals("calls") == dict.fromkeys(regions, 1)


def test_forked_workers_are_threads_below_the_region_that_forked_them():
    assert preloaded(build("probe/endings.c", "-w"), "forks_workers").returncode == 0
    calls = totals("calls")
    assert (calls["before"], calls["pool"], calls["pool/work"]) == (1, 1, 3)
    assert totals("bytes") == {"pool/work/file write": 15}
    rows = ask("table", "runs", "--reduce", "none", "-m", "calls", "--filter", "name = 'work'")
    assert [row["thread"] for row in rows if row["metrics"]["calls"]] == [1, 2, 3]
    assert run("tree", "runs").stderr == ""


def test_a_program_with_address_sanitizer_starts():
    done = preloaded(build("regions.c", "-fsanitize=address"), "threads")
    assert (done.returncode, done.stderr) == (0, "")
    assert totals("calls")["parallel/work"] == 80000


def write_process(pid, parent, start_s, end_s, *lines):
    head = ["treering-probe 2", "rank 0", f"process {pid} {parent} 0 {start_s}e9 {end_s}e9 node"]
    Path("runs").mkdir(exist_ok=True)
    Path(f"runs/{pid}.probe").write_text("\n".join([*head, *lines, "end\n"]))


def test_processes_in_turn_add_up_and_those_side_by_side_are_threads():
    write_process(10, 1, 0, 9, "call 1 0 0 1 1e9 0 file read")  # the script
    write_process(11, 10, 1, 3, "call 1 0 0 1 2e9 0 file write")
    write_process(12, 10, 4, 8, "call 1 0 0 1 4e9 0 file write")
    assert values("runs", "-m", "time") == {"file read": 1, "file write": 6}
    write_process(13, 10, 4, 8, "call 1 0 0 1 3e9 0 file write")
    rows = ask("table", "runs", "--reduce", "none", "-m", "time", "--filter", "name = 'file write'")
    assert [row["metrics"]["time"] for row in rows] == [6, 3]


def test_a_section_of_an_unknown_module_is_skipped():
    write_process(10, 1, 0, 9, "region 1 0 0 1 1e9 0 solve", "module later", "region of any kind")
    assert values("runs", "-m", "time") == {"solve": 1}


@pytest.mark.parametrize("line", ["exec ./app flood", "./app flood; true"])
def test_a_static_program_behind_a_script_is_named_and_gets_no_score(line):
    build("regions.c", "-static")
    measure("--probe", "-p", "threads=1", "--", script("job", line))
    assert "app ran without the probe" in run("tree", "runs").stderr
    topic = ask("assess", "runs")["io"]
    assert topic["score"] is None
    assert "static program" in topic["finding"]


@pytest.mark.parametrize(("childrens_cpu_s", "is_named"), [(0.01, False), (5, True)])
def test_an_unmeasured_helper_is_named_only_if_it_took_time(childrens_cpu_s, is_named):
    write_process(10, 1, 0, 9, f"cpu 4e9 {childrens_cpu_s}e9", "call 1 0 0 1 1e9 0 file read")
    write_process(11, 10, 0, 0, "unentered ldconfig")
    assert ("ldconfig" in run("tree", "runs").stderr) == is_named
