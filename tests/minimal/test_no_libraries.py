"""Without its optional library, a feature is done another way or is refused with the reason."""

import re
import subprocess
from pathlib import Path

from histories import history, noisy
from measuring import records
from profiles import per_rank, write
from support import PROGRAM, ask, fails, run
from writers import traces


def sweep():
    for p in (1, 2, 4):
        per_rank(f"sweep/{p}.cali", *[f"main 1 {{work {64 / p}}}"] * p)
    return "sweep"


def test_only_the_required_libraries_are_linked():
    headers = subprocess.check_output(["objdump", "-p", PROGRAM], text=True)
    needed = set(re.findall(r"NEEDED +lib([\w+-]+?)(?:-[\d.]+)?\.so", headers))
    toolchain = {"c", "m", "dl", "pthread", "stdc++", "gcc_s", "tsan"}
    assert needed - toolchain == {"glib", "z", "expat", "zip", "simdjson"}


def test_charts_are_svg():
    assert "charts: svg\n" in run("--version").stdout
    scaling = ("scaling", sweep(), "--scaling", "strong", "-o")
    run(*scaling, "chart.svg")
    assert "work" in Path("chart.svg").read_text()
    assert "without cairo" in fails(*scaling, "chart.png")
    assert not Path("chart.png").exists()


def test_traces_that_need_a_library_name_it():
    nsight = traces.nsight(Path("nsight"), [traces.call("main", 0, 1000)])
    assert "without SQLite" in fails("trace", nsight)
    assert "without libotf2" in fails("trace", write("traces.otf2", "an anchor"))


def test_a_store_is_read_without_its_index():
    run("history", "add", "store", history(solver=noisy(1, 2)))
    assert [change["commit"] for change in ask("history", "changes", "store")] == ["c30"]


def test_a_program_is_measured_without_the_topology():
    assert "hwloc" not in run("--version").stdout
    run("run", "-r", 1, "-p", "threads=1", "--", "true")
    assert [record["status"] for record in records()] == ["ok"]
