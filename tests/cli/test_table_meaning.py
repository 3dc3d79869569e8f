"""What a scaling table means: each efficiency is arithmetic on its first and last row."""

import pytest
from profiles import write
from support import ask, fails, run, values


def efficiency(text, kind, *options):
    rows = ask("scaling", write("t.csv", text), "--scaling", kind, *options)
    return [row["efficiency"] for row in rows if not row["path"] and row["value"]][-1]


def refusal(text, kind, *options):
    return fails("scaling", write("t.csv", text), "--scaling", kind, *options)


def column(heading, *numbers, count="procs"):
    return f"{count},{heading}\n" + "".join(f"{2**i},{n}\n" for i, n in enumerate(numbers))


# On 4 times the resources, a time falls from 16 to 5, and a rate grows from 10 to 32: 80%.
STRONG = {
    "ns/day": column("ns/day", 10, 19, 32),
    "zones per CPU second": column("zones per CPU second", 10, 19, 32),
    "a unit in the cells": column("copy", "10 GB/s", "19000 MB/s", "32 GB/s"),
    "hours for a nanosecond": column("hour/ns", 16, 9, 5),
    "a rate for each rank": column("MB/s per rank", 10, 9, 8),
    "a rate for each node, within a node": "nodes,cores,FOM/node\n1,1,10\n1,2,19\n1,4,32\n",
    "core-hours": column("core-hours", 16, 18, 20),
    "speedups alone": column("speedup", "1.0x", "1.9x", "3.2x"),
    "efficiencies alone": column("efficiency", "100%", "95%", "80%"),
    "an ideal": "cores,Actual,Ideal\n1,10,10\n4,32,40\n",
    "an ideal time": "cores,Actual,Ideal\n1,16,16\n4,5,4\n",
    "an ideal speedup": "cores,foo,speedup,ideal\n1,1.0,1,1\n4,0.3125,3.2,4\n",
    "the author's speedup": "cores,a,b,speedup\n1,7.5,16.0,1\n4,6.5,5.0,3.2\n",
    "values that fall in step": column("avg", 16, 9, 5),
    "a total after a part": "procs,comm time,total time\n1,1,16\n4,3,5\n",
    "a figure of merit after the memory": "cores,MaxRSS (GiB),FOM\n1,10.5,10\n4,12.1,32\n",
    "a time and a figure that agree": "cores,time,FOM\n1,16,10\n4,5,32\n",
    "the mean among statistics": "cores,min time,mean time,max time,std\n1,9,16,20,3\n4,4,5,9,1\n",
    "a serial time beside it": "cores,serial time,parallel time\n1,15,16\n4,15,5\n",
    "timers without a total": "ranks,solve,assemble,io\n1,12,3,1\n4,3,1,1\n",
    "timers in other units": "ranks,solve (s),comm (ms)\n1,16,--\n4,4,1000\n",
    "a row for the total": "timer,np,time\nsolve,1,9\ntotal,1,16\nsolve,4,1\ntotal,4,5\n",
    "repeats": "threads,Run 1 (s),Run 2 (s),Average (s)\n1,15,17,16\n4,4,6,5\n",
    "a column for each count": "region,1,2,4\nsolve,15,8,4\nio,1,1,1\n",
    "counts in words": "phase,1 core (s),4 cores (s)\nsolve,15,4\nio,1,1\n",
    "a row for each quantity": "Cores,1,2,4\nMemory (GB),2,3,4\nTime (s),16,9,5\n",
    "counts in the cells": "setup,time\n1 GPU,16\n2 GPUs,9\n4 GPUs,5\n",
    "a count in the singular": column("time", 16, 9, 5, count="thread"),
    "a serial row": "threads,time\nserial,16\n2,9\n4,5\n",
    "a run that failed": column("time", 16, 9, 5, "OOM"),
    "a run still to be made": column("time", 16, 9, 5, 0),
    "a timer that failed": "ranks,solve,io\n1,15,1\n4,4,1\n8,OOM,1\n",
    "cores across nodes": "nodes,cores,time\n1,32,16\n1,64,9\n2,128,5\n",
    "cores of a hybrid run": "ranks,threads,total cores,time\n1,1,1,16\n2,2,4,5\n",
    "durations": column("real", "2m40s", "1m30.0s", "50s"),
    "clocks": column("elapsed", "2:40", "1:30", "0:50"),
    "Slurm's clocks": column("Elapsed", "1-08:00:00", "18:00:00", "10:00:00"),
    "uncertainties": column("time", "16 ± 0.5", "9 ± 0.2", "5.0 +/- 0.1"),
    "multipliers": column("moves/s", "500K", "0.95M", "1.6M"),
    "remarks": column("time", "16 s (1.0x)", "9 s*", "5 s \u2705"),
    "a rate by its unit": column("result", "10 fps", "19 fps", "32 fps"),
    "counts with remarks": "GPUs,time\n1x A100,16\n4x A100,5\n",
    "a status": "np,time,State\n1,16,COMPLETED\n2,0.2,TIMEOUT\n4,5,COMPLETED\n8,0.1,FAILED\n",
    "an exit code": "np,time,exit code\n1,16,0\n4,5,0\n4,0.1,139\n",
    "Slurm's exit code": "NCPUS|Elapsed|ExitCode\n1|00:00:16|0:0\n4|00:00:05|0:0\n8|00:00:01|0:9\n",
    "states that are regions": "state,np,time\nrunning,1,15\ntotal,1,16\nrunning,4,1\ntotal,4,5\n",
    "the logarithm of a count": "log2(ranks),time\n1,16\n3,5\n",
    "the logarithm of a time": "ranks,log10 time\n1,1.20411998\n4,0.69897000\n",
    "a logarithm beside its number": "ranks,log(ranks),time,log(time)\n1,0,16,1.2\n4,0.6,5,0.7\n",
    "a solver that did not converge": "np,time,converged\n1,16,yes\n4,5,yes\n8,1,no\n",
    "placeholders among repeats": "np,time\n1,16\n1,0\n4,5\n4,-1\n",
    "statistics below the counts": "np,time\n1,16\n4,5\nmin,5\nmax,16\nmean,10.5\n",
    "powers of two": "cores,time\n2^3,16\n2^5,5\n",
    "binary thousands": "cores,time\n512,16\n1k,9\n2k,5\n",
    "decimal thousands": "cores,time\n500,16\n1K,9\n2K,5\n",
    "a grid of processes": "procs,time\n1x1,16\n2x1,9\n2x2,5\n",
    "ranks by threads": "MPI x OMP,time\n2x1,16\n2x4,5\n",
    "real over simulated time": "nodes,seconds per simulated day\n1,16\n4,5\n",
    "simulated over real time": "nodes,simulated days per hour\n1,10\n4,32\n",
    "a row of units": "cores,result\n,(GB/s)\n1,10\n4,32\n",
    "gnuplot": "# built with -O2\n#\n# nodes  time  std\n\n 1  16  0.3\n 4   5  0.1 # noisy\n",
    "NumPy": "# procs time\n1.000e+00 1.600e+01\n4.000e+00 5.000e+00\n",
    "headings with blanks": "No. of cores Total time (s) Speedup\n1 16 1\n4 5 3.2\n",
    "headings on two lines": "# nodes   cells /    grid\n#         second\n"
    "  1       10         64\n  4       32         64\n",
    "a cell left empty": "cores  speedup  time\n    1             16\n    4      3.2     5\n",
    "tabs for alignment": "threads\t\ttime\n1\t16\n4\t\t\t5\n",
    "more words than numbers": "cc mode np time status\ngcc omp 1 16 ok\ngcc omp 4 5 ok\n",
    "indented": "    cores, time\n    1, 16\n    4, 5\n",
    "among prose": "We ran 3 cases.\nSize: 768\n\n"
    "GPUs  time\n----  ----\n1  16\n4  5\n\nIt took 2 days.\n",
    "Markdown": "# Results\n\nOn 2 nodes, at most:\n\n| CPU | RAM |\n|-|-|\n| x | 8 |\n\n"
    "| Cores | Time (s) |\n|--:|:-:|\n| 1 | 16 |\n| 4 | **5** |\n\nThat is 80%.\n",
    "settings above": "machine,frontier\nsteps,100\n\nnodes,time\n1,16\n4,5\n",
    "the output of one run after another": "run a\ncores,time\n1,16\nrun b\ncores,time\n4,5\n",
}

# A time grows from 8 to 10, or the rate of each resource falls from 10 to 8.
WEAK = {
    "a time": column("time", 8, 9, 10),
    "a rate of work": column("cells/s", 10, 18, 32),
    "a rate of steps": column("steps/s", 10, 9, 8),
    "simulated time": column("ns/day", 10, 9, 8),
    "a rate for each rank": column("Bandwidth per Rank (MB/s)", 10, 9, 8),
    "a time for each cell": column("ns per cell", 16, 9, 5),
    "a constant ideal": "nodes,Actual,Ideal\n1,10,10\n4,8,10\n",
    "a constant ideal time": "nodes,Actual,Ideal\n1,8,8\n4,10,8\n",
}


@pytest.mark.parametrize("form", STRONG)
def test_strong_scaling(form):
    assert efficiency(STRONG[form], "strong") == pytest.approx(0.8)


@pytest.mark.parametrize("form", WEAK)
def test_weak_scaling(form):
    assert efficiency(WEAK[form], "weak") == pytest.approx(0.8)


SEVERAL = "# small\n# cores time\n1 2\n4 2\n# large\n# cores time\n#  8  OOM\n1 16\n4 5\n"
OPEN = {
    "the direction": (column("score", 8, 9, 10), "weak", "--better lower"),
    "two points prove nothing": ("cores,foo\n1,16\n4,5\n", "strong", "--better lower"),
    "a figure for each node": (column("FOM", 10, 9, 8), "weak", "--ideal constant"),
    "a total by a wrong name": (column("MB/s per rank", 10, 19, 32), "weak", "--ideal linear"),
    "steps of independent runs": (column("it/s", 10, 19, 32), "weak", "--ideal linear"),
    "a sum of CPU times": (column("CPU time", 16, 18, 20), "strong", "--ideal constant"),
    "alternatives": ("procs,gcc,clang\n1,16,20\n2,9,12\n4,5,9\n", "strong", "--metric gcc"),
    "two solvers": ("np,solve_a_s,solve_b_s\n1,16,9\n4,5,9.5\n", "strong", "--metric solve_a_s"),
    "a time and a figure": ("np,time,FOM\n1,16,1\n4,5,9\n", "strong", "--metric time"),
    "a mean and a figure": ("np,mean time,FOM\n1,16,10\n4,9,32\n", "strong", "--metric fom"),
    "unknown timers": ("np,x (s),y (s)\n1,12,4\n4,4,1\n", "strong", "--columns regions"),
    "unknown repeats": ("np,x (s),y (s)\n1,15,17\n4,4,6\n", "strong", "--columns repeats"),
    "rows of alternatives": (
        "impl,np,time\na,1,16\na,4,5\nb,1,9\nb,4,9\n",
        "strong",
        "--where impl=a",
    ),
    "rows of regions": (
        "part,np,time\na,1,12\na,4,4\nb,1,4\nb,4,1\n",
        "strong",
        "--region-column part",
    ),
    "kernels that are variants": (
        "kernel,np,time\nnaive,1,16\nnaive,4,5\noptimized,1,9\noptimized,4,9\n",
        "strong",
        "--where kernel=naive",
    ),
    "a setting after the time": (
        "np,time,tile\n1,16,8\n4,5,8\n1,9,16\n4,9,16\n",
        "strong",
        "--where tile=8",
    ),
    "counts that multiply": (
        "ranks,threads,time\n1,1,16\n2,2,5\n",
        "strong",
        "--resource 'ranks*threads'",
    ),
    "a size that counts ranks": ("size,time\n1,16\n4,5\n", "strong", "--resource size"),
    "several problems": (
        "np,size,time\n1,8,2\n2,8,2\n4,64,16\n16,64,5\n",
        "strong",
        "--group-by size",
    ),
    "a limit that is set": (
        "np,time,max_level\n1,16,0\n4,5,0\n1,9,1\n4,9,1\n",
        "strong",
        "--where max_level=0",
    ),
    "a gap": (
        "region,1 rank (s),4 ranks (s),8 ranks (s)\nsolve,15,4,--\nio,1,1,1\n",
        "strong",
        "--where ranks!=8",
    ),
    "a count of 0": ("np,time\n0,15\n1,16\n4,5\n", "strong", "--baseline np=1"),
    "two settings": (
        "job name,a,b,np,time\n"
        + "".join(
            f"j{a}{b}{p},{a},{b},{p},{t}\n"
            for a in "xy"
            for b in "uv"
            for p, t in [(1, 16), (4, 5)]
        ),
        "strong",
        "--group-by a,b",
    ),
    "grids of one size": ("np,time\n1,16\n1x4,9\n2x2,5\n", "strong", "--where shape!=1x4"),
    "a logarithm's base": ("log(np),time\n0,16\n2,5\n", "strong", "--headings log2(np),time"),
    "more steps": ("np,steps,time\n1,100,16\n4,400,20\n", "strong", "--work steps"),
    "sides of a grid": ("npx,npy,time\n1,1,16\n2,2,5\n", "strong", "--resource 'npx*npy'"),
    "several tables": (SEVERAL, "strong", "--table 2"),
    "no headings": ("1 16\n2 9\n4 5\n", "strong", "--headings ranks,time"),
}


@pytest.mark.parametrize("doubt", OPEN)
def test_a_refusal_names_the_option_that_gives_the_answer(doubt):
    text, kind, option = OPEN[doubt]
    name, value = option.split()
    assert name in refusal(text, kind)
    assert efficiency(text, kind, name, value.strip("'")) == pytest.approx(0.8)


def test_timers_beside_a_total_are_its_regions():
    file = write(
        "t.csv", "np,solve,scatter,gather,comm,total time\n1,6,1,2,3,10\n2,3,2,2.5,4.5,8\n"
    )
    regions = values(file, "--where", "np=1", "--metric", "total time", "--exclusive")
    assert regions == {"total": 1, "total/solve": 6, "total/scatter": 1, "total/gather": 2}
    assert values(file, "--where", "np=1", "--metric", "comm")["total"] == 3


def test_columns_of_repeats_give_a_spread():
    file = write("t.csv", STRONG["repeats"])
    last = ask("scaling", file, "--scaling", "strong")[1]
    assert (last["runs"], last["min"], last["max"]) == (2, 4, 6)


def test_min_is_minutes_unless_a_maximum_stands_beside_it():
    def units(text):
        return [metric["unit"] for metric in ask("info", write("t.csv", text))["metrics"]]

    assert units("np,time (min)\n1,2\n") == ["min"]
    assert not any(units("np,time (min),time (max)\n1,2,3\n"))


def test_a_study_of_one_region_speaks_of_no_others():
    done = run("scaling", write("t.csv", column("GB/s", 10, 19, 32)), "--scaling", "strong")
    assert done.stdout.startswith("At ranks=4 the efficiency is 80.0%.\n")
    assert "region" not in (done.stdout + done.stderr).lower()


def test_the_keys_that_part_the_runs_are_named_together():
    assert "--where a=x or --group-by a,b (" in refusal(*OPEN["two settings"][:2])


def test_names_that_look_alike_are_noted():
    file = write("t.csv", "region,np,time\nsolve,1,2\nSolve,2,1\n")
    assert "'solve' and 'Solve' under 'region' look alike" in run("info", file).stderr


def test_no_other_column_stands_in_for_a_time_that_cannot_be_read():
    text = "np,time,comm time\n1,16 or so,1\n4,5 or so,2\n"
    assert "t.csv:2: expected a number under 'time'" in refusal(text, "strong")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (STRONG["Markdown"], []),
        (STRONG["repeats"].replace("15,17", "16,16").replace("4,6", "5,5"), []),
        ("# cores  comm  total time\n1  1  0m16s\n4  2  0m5s\n", []),
        ("Cores,1,4\nTime (s),16,5\n", []),
        (SEVERAL, ["--table", "2"]),
        ("1 16\n4 5\n", ["--headings", "cores,time"]),
    ],
)
def test_an_assessment_reads_its_timings_alike(text, options):
    def assess(text, *options):
        done = run("assess", "--timings", write("t.csv", text), "--node-cores", 4, *options)
        return [line for line in done.stdout.splitlines() if line and "for repeats" not in line]

    assert assess(text, *options) == assess("cores,seconds\n1,16\n4,5\n")


def test_a_time_for_each_simulated_day_is_in_seconds():
    table = write("t.csv", STRONG["real over simulated time"])
    assert "value [s]" in run("scaling", table, "--scaling", "strong").stdout


def test_a_unit_is_shown_once():
    assert "[s] [s]" not in run("tree", write("t.csv", "region,time [s]\na,1\n")).stdout
