"""`analyze`: the flags of `benchpark analyze`, and none of its traps."""

import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from profiles import Cali, per_rank, spot, write
from support import ENVIRONMENT, ask, fails, read_csv, run, svg_texts

OUT = Path("ws/analyze")
STEM = "app_rocm_strong_raw_exc"
WORKSPACE = ("analyze", "--workspace-dir", "ws")


def benchpark_run(name, nodes, times, spec="~cuda+mpi+rocm+strong~weak", **other):
    metadata = {
        "benchpark_spec": f"['{spec}']",
        "application_name": "app",
        "version": "1.10",
        "cluster": "tuo",
        "n_nodes": str(nodes),
        "n_resources": str(2 * nodes),
        "total_problem_size": "1000000",
        "process_problem_size": str(500000 // nodes),
        "experiment_name": name,
    }
    file = f"ws/experiments/app/w/{name}/{name}.cali"
    spot(file, *[times] * 2 * nodes, exclusive=True, calls=10 * nodes, **metadata | other)


@pytest.fixture
def workspace():
    write("ws/.ramble-workspace", "")
    benchpark_run("one", 1, "main 1 {solve 8 {MPI_Wait 2, dosolve 4}, io 4 {MPI_Wait 1}}")
    benchpark_run("ten", 10, "main 1 {solve 2 {MPI_Wait 3, dosolve 1}, io 2 {MPI_Wait 1}, late 10}")


def series(*options, at="(1, 2)", column="Avg time/rank (exc)"):
    rows = ask(*WORKSPACE, "--chart-format", "svg", *options)
    return {"/".join(r["path"]) or r["name"]: r[column] for r in rows if r["xaxis"] == at}


def test_files_have_benchparks_names(workspace):
    printed = run(*WORKSPACE).stdout.split()
    assert printed == [f"{OUT}/{STEM}{ending}" for ending in (".png", ".csv", "-tree.txt")]
    rows = read_csv(OUT / f"{STEM}.csv")
    assert [(r["xaxis"], r["Avg time/rank (exc)"]) for r in rows if r["name"] == "late"] == [
        ("(1, 2)", ""),
        ("(10, 20)", "10"),
    ]
    assert "100  └─ late" in (OUT / f"{STEM}-tree.txt").read_text()
    os.remove(OUT / f"{STEM}.csv")
    subprocess.run(
        ["sh", OUT / ".last-command.sh"], check=True, capture_output=True, env=ENVIRONMENT
    )
    assert read_csv(OUT / f"{STEM}.csv") == rows


def test_chart_has_benchparks_title_axes_and_legend(workspace):
    run(*WORKSPACE, "--chart-format", "svg")
    assert {
        "app+rocm@1.10 on tuo (strong scaling)",
        "1,000,000 Total Problem Size",
        "Node(s), MPI Ranks",
        "(10, 20)",
        "Avg time/rank (exc) [s]",
        "Region (Calls/rank (max))",
        "‹ solve (100)",
        "‹ io (100)",
    } <= set(svg_texts(OUT / f"{STEM}.svg"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            ["--no-mpi"],
            {"main": 1, "main/solve": 8, "main/solve/dosolve": 4, "main/io": 4, "main/late": None},
        ),
        (["--exclude-regions", "solve", "a"], {"main/io": 4}),
        (["--filter-regions-name-prefix", "solve"], {"main/solve": 8}),
        (["--filter-regions-byname", "io", "do"], {"main/solve/dosolve": 4, "main/io": 4}),
        (["--query-regions-byname", "io"], {"main/io": 4, "main/io/MPI_Wait": 1}),
        (["--filter-regions-byname", "MPI", "--group-regions-name"], {"MPI_Wait": 3}),
        (["--top-n-regions", 1], {"main/solve": 8, "Sum(removed_regions)": 12}),
        (
            ["--calltree-unification", "intersection", "--filter-regions-byname", "l", "i"],
            {"main/io": 4},
        ),
    ],
)
def test_region_flags(workspace, options, expected):
    assert series(*options) == expected


def test_percentages(workspace):
    def percent(*options):
        return series("--chart-type", "percentage", *options, column="Avg time/rank (exc)-perc")

    assert percent("--top-n-regions", 1) == {"main/solve": 40, "Sum(removed_regions)": 60}
    assert percent("--filter-regions-name-prefix", "io") == {"main/io": 20}
    assert percent("--filter-regions-byname", "io") == {"main/io": 100}
    assert (OUT / "app_rocm_strong_percentage_exc.svg").exists()


def test_an_inclusive_stack_counts_no_time_twice(workspace):
    def inclusive(*options):
        return series("--yaxis-metric", "Avg time/rank", *options, column="Avg time/rank")

    assert sum(value or 0 for value in inclusive().values()) == 20
    assert inclusive("--top-n-regions", 2) == {"main": 6, "main/solve": 14}
    assert inclusive("--top-n-regions", 2, "--chart-kind", "line") == {"main": 20, "main/solve": 14}
    assert inclusive("--filter-regions-byname", "solve", "--no-mpi") == {"main/solve": 12}
    assert inclusive("--filter-regions-byname", "solve", "--no-mpi", "--no-update-inc-cols") == {
        "main/solve": 14
    }
    assert inclusive("--no-mpi", "--chart-kind", "line")["main"] == 17
    assert (OUT / "app_rocm_strong_raw_inc.svg").exists()


def test_maxima_are_not_stacked(workspace):
    options = ("--yaxis-metric", "Max time/rank (exc)")
    assert "not stacked" in run(*WORKSPACE, *options).stderr
    assert series(*options, "--group-regions-name", column=options[1])["MPI_Wait"] == 2
    assert "no percentages" in fails(*WORKSPACE, *options, "--chart-type", "percentage")


def test_metadata_as_metric_divisor_and_axis(workspace):
    assert series("--yaxis-metric", "n_resources", column="n_resources") == {"n_resources": 2}
    per_rank_value = series(
        "--normalize-by", "n_resources", column="Avg time/rank (exc) / n_resources"
    )
    assert per_rank_value["main/solve"] == 4
    per_call = series(
        "--normalize-by", "Calls/rank (max)", column="Avg time/rank (exc) / Calls/rank (max)"
    )
    assert per_call["main/solve"] == 0.8
    assert (
        series("--xaxis-parameter", "experiment_name", "n_nodes", at="(ten, 10)")["main/late"] == 10
    )


def test_repeats_are_averaged(workspace):
    benchpark_run("again", 1, "main 1 {solve 10}", launchdate=5, hostname="n7", elapsed_time=3.1)
    (solve,) = (r for r in ask(*WORKSPACE) if r["name"] == "solve" and r["n_nodes"] == "1")
    assert [solve[key] for key in ("Avg time/rank (exc)", "min", "max", "runs")] == [9, 8, 10, 2]
    assert series("--file-name-match", "ain")["main/solve"] == 10


def test_what_must_be_constant_is_checked(workspace):
    benchpark_run("big", 4, "main 1", total_problem_size="5")
    assert "total_problem_size should be the same" in fails(*WORKSPACE)
    benchpark_run("big", 4, "main 1", spec="+weak")
    assert "the scaling is weak" in fails(*WORKSPACE)


def test_each_cluster_gets_its_chart(workspace):
    benchpark_run("there", 1, "main 1", cluster="../dane")
    charts = [name for name in run(*WORKSPACE).stdout.split() if name.endswith(".png")]
    assert charts == [f"{OUT}/{STEM}_cluster-..-dane.png", f"{OUT}/{STEM}_cluster-tuo.png"]


def test_output_names_and_tree_metric(workspace):
    run(
        *WORKSPACE,
        "--output-dir",
        "out/x",
        "--output-filename",
        "mine",
        "--tree-metric",
        "Total time",
    )
    assert sorted(os.listdir("out/x")) == [
        ".last-command.sh",
        "mine-tree.txt",
        "mine.csv",
        "mine.png",
    ]
    assert "400  main" in Path("out/x/mine-tree.txt").read_text()


def test_archive_and_clean(workspace):
    run(*WORKSPACE)
    run(*WORKSPACE, "archive", "--archive-output", "all.tar.gz")
    with tarfile.open("all.tar.gz") as archive:
        assert {f"analyze/{STEM}.png", "experiments/app/w/ten/ten.cali"} <= set(archive.getnames())
    assert (
        run(*WORKSPACE, "clean", "--dry-run").stdout.count("would remove")
        == len(os.listdir(OUT))
        == 4
    )
    run(*WORKSPACE, "clean")
    assert os.listdir(OUT) == []


def test_rajaperf_rates():
    cali = Cali()
    data = {
        cali.attribute("avg#inclusive#sum#time.duration", alias="Avg time/rank", unit="sec"): 2,
        cali.attribute("any#max#Bytes/Rep", alias="Bytes/Rep"): 3e8,
        cali.attribute("any#max#Reps", alias="Reps"): 10,
    }
    cali.record([cali.region(["triad"])], data)
    name = "Memory Bandwidth (GB/s)"
    (row,) = ask("analyze", cali.save("a.cali", {"mpi.world.size": 4}), "--yaxis-metric", name)
    assert row[name] == 3e8 * 10 * 4 / 2 / 1e9


@pytest.fixture
def two_problems():
    for ranks in (1, 2):
        for problem, solver in ((1, "GMRES"), (2, "PCG")):
            times = [f"main {problem * ranks}"] * ranks
            spot(
                f"runs/{ranks}-{problem}.cali",
                *times,
                Problem=problem,
                Solver=solver,
                cmdline=f"-p {problem}",
            )


def test_different_runs_at_one_x_are_never_averaged(two_problems):
    message = fails("analyze", "runs")
    assert "--where Problem=1 or --group-by Problem" in message
    assert "cmdline" not in message
    assert not Path("analyze").exists()


def test_plain_inputs_choose_their_axis(two_problems):
    assert "x axis" not in run("analyze", "runs", "--where", "Problem=2").stderr
    assert [r["Avg time/rank (exc)"] for r in read_csv("analyze/study_raw_exc.csv")] == ["2", "4"]
    rows = ask("analyze", "runs", "--group-by", "Problem")
    assert [(r["Problem"], r["ranks"], r["Avg time/rank (exc)"]) for r in rows] == [
        (1, 1, 1),
        (1, 2, 2),
        (2, 1, 2),
        (2, 2, 4),
    ]
    rows = ask("analyze", "runs", "--ignore-key", "Problem", "--ignore-key", "Solver")
    assert [r["Avg time/rank (exc)"] for r in rows] == [1.5, 3]


def test_a_precise_setting_is_not_taken_for_a_result():
    for i, step in enumerate((0.0012345, 0.0012345, 0.0024691, 0.0024691)):
        per_rank(f"runs/{i}.cali", *["main 1"] * (1 + i % 2), dt=step, energy=1.234567 + i)
    assert "differ in dt (0.0012345 and 0.0024691), so" in fails("analyze", "runs")


def test_a_stack_adds_up_when_few_ranks_enter_a_region():
    rows = ask("analyze", spot("a.cali", "main 1 {io 10}", "main 1", exclusive=True))
    assert [row["Avg time/rank (exc)"] for row in rows] == [1, 5]


def test_amg(corpus):
    folder = corpus / "caliper/amg2023-weak-scaling"
    assert "--group-by Problem" in fails("analyze", folder)
    rows = ask("analyze", folder, "--where", "Problem=1")
    assert sorted({row["ranks"] for row in rows}) == [3456 * 2**i for i in range(7)]
