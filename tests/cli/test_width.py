"""Text keeps to the terminal's width, and loses nothing for it without saying so."""

import fcntl
import json
import os
import random
import re
import shlex
import shutil
import struct
import subprocess
import termios
import unicodedata
from pathlib import Path

import pytest
from profiles import per_rank, write
from support import ENVIRONMENT, PROGRAM, ROOT, start
from test_bisect import APP, BUILD, COST, history
from test_project import listed_commands

QUICK = "--warmup 0 --repeat 2"
QUESTIONS = [
    "examples copy",
    "info caliper/v1",
    "patterns logs/wave/treering.patterns",
    "tree caliper/v1 --where 'ranks<32'",
    "flat caliper/v1",
    "table scorep/ocean.p4.r1 --reduce none",
    "table caliper/v1",
    "imbalance scorep",
    "diff caliper/v1 caliper/v2 --where ranks=128",
    "stats caliper/v1 --group-by ranks",
    "stats caliper/v1 --compare ranks=8 ranks=128",
    "scaling caliper/v1 --scaling weak",
    "model caliper/v1 --details",
    "model caliper/v2 --predict ranks=4096 --advise --expect 'log ranks'",
    "analyze caliper/v1 -o chart.svg",
    "history add store caliper/v1 --commit v1",
    "history changes tables/history.csv",
    "roofline tables/kernels.csv --peak-gflops 50 --peak-gbytes 24",
    f"machine {ROOT}/tests/stored/machine-1.json",
    f"assess {ROOT}/tests/stored/assessment-1.json",
    "assess --timings tables/scaling.csv",
    "trace traces/ocean",
    "trace traces/gpu.json",
    f"run {QUICK} -p an_option_with_a_long_name=1,2 -p and_another_one=several_words -- true",
    "compare caliper/v1 caliper/v2",
]
ELSEWHERE = {"profile", "hotspots", "lines", "bisect"}  # in tests of their own, below
# These write files, or text for other programs.
NO_TEXT = {"flame", "export", "report", "serve", "comment", "completion", "manual"} | {
    f"history {name}" for name in ("plot", "export", "wiki", "site")
}


def width_of(line):
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line)


def at_width(width, *args):
    done = start(*args, env=ENVIRONMENT | {"COLUMNS": str(width)})
    assert done.returncode in (0, 1), done.stderr
    return done


def assert_fits(width, *args):
    """A very long word, such as a path, stays whole so that it can be copied."""
    done = at_width(width, *args)
    lines = (done.stdout + done.stderr).splitlines()
    assert lines
    too_wide = (line for line in lines if width_of(line) > width)
    assert [line for line in too_wide if max(map(len, line.split())) < width - 20] == []
    return done.stdout


@pytest.fixture
def samples():
    for name in "caliper", "logs", "scorep", "tables", "traces":
        shutil.copytree(ROOT / "examples" / name, name)


def test_every_command_keeps_to_80_columns(samples):
    commands = list(listed_commands())
    views = [name for name in commands if name.startswith("trace ")]
    for name in set(commands) - set(views) - ELSEWHERE - NO_TEXT:
        assert any(question.startswith(f"{name} ") for question in QUESTIONS), name
    for question in QUESTIONS:
        assert_fits(80, *shlex.split(question))
    for view in views:
        trace = "traces/gpu.json" if "gpu" in view else "traces/ocean"
        assert_fits(80, *view.split(), trace)


def test_a_timeline_has_one_line_for_each_rank(samples):
    for width in 60, 80, 120:
        lines = assert_fits(width, "trace", "timeline", "traces/ocean").splitlines()
        assert [line.split()[0] for line in lines[2:10]] == list("01234567")
        assert len(lines[2]) > width - 10


def test_a_narrower_terminal(samples):
    for question in QUESTIONS[1:14]:
        assert_fits(56, *shlex.split(question))


def test_help_keeps_to_80_columns():
    for command in ["", "history", "trace", *listed_commands()]:
        assert_fits(80, *command.split(), "--help")


def test_an_example_that_takes_several_lines_is_still_one_command():
    def examples(width, command):
        text = at_width(width, command, "--help").stdout.split("Examples:\n")[1].split("\n\n")[0]
        return [shlex.split(line) for line in text.replace("\\\n", "").splitlines()]

    for command in "imbalance", "run", "compare":
        assert examples(40, command) == examples(0, command)


def test_the_overview_has_an_example_for_each_question():
    topics = [part for part in at_width(80, "--help").stdout.split("\n\n") if "?\n" in part]
    assert len(topics) > 5
    for topic in topics:
        (example,) = re.findall(r"^  \$ treering (\w+)", topic, re.MULTILINE)
        assert f"\n  {example} " in topic


@pytest.mark.release_only
def test_a_profile_keeps_to_80_columns():
    name = "smooth_the_field_with_a_stencil_of_five_points_and_then_add_up_the_whole_residual"
    source = f"""
        #include <time.h>
        volatile double sum;
        void {name}(void) {{
            while (clock() < CLOCKS_PER_SEC / 10) for (int i = 0; i < 99999; i++) sum += 0.5 * i;
        }}
        int main(void) {{ {name}(); }}
    """
    subprocess.run(["cc", "-g", write("app.c", source), "-o", "app"], check=True)
    assert_fits(80, "profile", "-o", "record", "--", "./app")
    assert "smooth_the" in assert_fits(80, "hotspots", "record")
    assert "while (clock()" in assert_fits(80, "lines", "record")


@pytest.mark.release_only
def test_a_bisection_keeps_to_80_columns():
    good, bad = history(100, 120)
    said = assert_fits(80, "bisect", "-m", "cost", *COST, "--good", good, *BUILD, *APP)
    assert bad[:8] in said


def awkward_names(rng):
    """Long ones that differ in one place, which may be anywhere."""
    stem = (
        "Kokkos::Impl::ParallelFor<Stencil<double,3>,RangePolicy<OpenMP>,格子の計算>::execute" * 2
    )
    places = rng.sample(range(len(stem)), 6)
    return [f"{stem[:at]}{digit}{stem[at:]}" for at in places for digit in "12"] + [stem, "a"]


@pytest.mark.parametrize("width", [50, 80, 133])
@pytest.mark.parametrize("command", ["flat", "tree", "imbalance", "table"])
def test_shortened_names_stay_apart(command, width):
    names = awkward_names(random.Random(width))
    times = {("main",): 1} | {("main", name): 1 for name in names}
    file = per_rank("a.cali", times, {path: 2 for path in times})
    rows = [line for line in assert_fits(width, command, file).splitlines() if "Kokkos" in line]
    shown = [re.search(r"Kokkos\S*", row)[0] for row in rows if re.search(r"  \d", row)]
    assert len(shown) >= len(names) - 1
    assert len(set(shown)) == len(names) - 1


def test_a_table_of_many_metrics_is_cut_into_blocks_with_every_value():
    values = {f"counter_{m}": 1000 * (m + 1) for m in range(14)}
    regions = [
        {"frame": {"name": f"r{r}"}, "metrics": {name: v + r for name, v in values.items()}}
        for r in range(3)
    ]
    text = assert_fits(60, "table", write("a.json", json.dumps(regions)))
    found = {}
    for block in text.split("\n\n"):
        titles, *rows = (line.split() for line in block.splitlines())
        found |= {(row[0], t): v for row in rows for t, v in zip(titles[1:], row[1:], strict=True)}
    assert text.count("region") > 2
    assert found == {(f"r{r}", m): f"{v + r:,}" for r in range(3) for m, v in values.items()}


def test_each_column_that_is_left_out_is_named(samples):
    question = ["imbalance", "scorep/ocean.p16.r1"]
    whole, narrow = at_width(0, *question).stdout, assert_fits(72, *question)
    titles = re.split(r"  +", whole.splitlines()[3])
    table, footnotes = narrow.split("In every row: ")
    footnotes = " ".join(footnotes.split())
    assert footnotes.startswith("ran on=16, of=16 Not shown: ")
    left_out = [title for title in titles if re.search(rf"\b{re.escape(title)}[=, ]", footnotes)]
    (row,) = (line for line in table.splitlines() if line.startswith("sea_ice"))
    assert len(re.split(r"  +", row)) + len(left_out) == len(titles)


def test_a_deep_tree_keeps_its_depths():
    times = {tuple(f"f{d}" for d in range(depth + 1)): 1 for depth in range(60)}
    assert assert_fits(80, "tree", per_rank("a.cali", times)).endswith("[59] f59\n")


def test_small_times_get_a_small_unit():
    old, new = per_rank("a.cali", "main 0.00125"), per_rank("b.cali", "main 0.0025")
    titles, row = at_width(80, "diff", old, new).stdout.splitlines()[-2:]
    assert titles.split()[:5] == ["region", "old", "[ms]", "new", "[ms]"]
    assert row.split()[:3] == ["main", "1.25", "2.50"]


def test_the_width_is_the_terminals_or_else_80(samples):
    question = ["imbalance", "scorep/ocean.p16.r1"]
    plain = {name: text for name, text in ENVIRONMENT.items() if name != "COLUMNS"}
    assert start(*question, env=plain).stdout == at_width(80, *question).stdout
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 64, 0, 0))
    piped = subprocess.run(
        [PROGRAM, *question, "-q"], env=plain, stdout=subprocess.PIPE, stderr=theirs, text=True
    )
    os.close(ours), os.close(theirs)
    assert piped.stdout == at_width(64, *question).stdout


def test_csv_and_markdown_have_no_width(samples):
    for name in "a.csv", "a.md":
        at_width(40, "imbalance", "scorep", "-o", name)
        narrow = Path(name).read_text()
        at_width(0, "imbalance", "scorep", "-o", name)
        assert narrow == Path(name).read_text()


def test_a_wide_comparison_keeps_its_verdict_beside_its_change():
    record = json.loads((ROOT / "tests/stored/record-1-counted.json").read_text())
    for side, count in ("old", 16_000_000), ("new", 17_000_000):
        record["result"]["instructions"] = count
        record["profile"]["metrics"][0]["values"] = [0, count]
        for repetition in 1, 2, 3:
            write(f"{side}/{repetition}.json", json.dumps(record | {"repetition": repetition}))
    shown = assert_fits(80, "compare", "old", "new")
    assert re.search(r"^tiny .* 16,000,000 +17,000,000 .* slower$", shown, re.MULTILINE)


def test_a_sweep_of_ones_own_needs_no_note_on_its_axis_or_its_repeats():
    start("run", "--param", "threads=1,2", "--repeat", 2, "--warmup", 1, "--", "sleep", 0.3)
    done = start("scaling", "runs", "--scaling", "strong")
    assert "against threads=1" in done.stdout
    assert "x axis" not in done.stderr
    assert "repeats" not in done.stderr
