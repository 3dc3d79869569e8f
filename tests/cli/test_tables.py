"""Plain tables, as people save them."""

import pytest
from profiles import per_rank, write
from support import ask, fails, run, values

CLEAN = "region,ranks,time [s]\nsolve,1,1234.5\nI/O,1,2.25\nsolve,8,200\nI/O,8,3\n"
TIMES = {(1, "solve"): 1234.5, (1, "I/O"): 2.25, (8, "solve"): 200, (8, "I/O"): 3}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, *options, key="ranks"):
    file = write("t.csv", text)
    runs = {r["name"]: r["metadata"][key] for r in ask("info", file, *options)["runs"]}
    return {
        (runs[row["run"]], "|".join(row["path"])): next(iter(row["metrics"].values()))
        for row in ask("table", file, *options)
    }


SAVED = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "grouped": GERMAN.replace("1234", "1.234"),
    "grouped by spaces": GERMAN.replace("1234", "1\u00a0234"),
    "quoted": CLEAN.replace("1234.5", '"1,234.5"').replace("solve", '"solve"'),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "title": "Timings, final,\nMarch 2024,,\n\n" + CLEAN,
    "named separator": "sep=;\n" + GERMAN,
    "a row of units": CLEAN.replace(" [s]\n", "\n,-,s\n"),
    "blanks": "# " + CLEAN.replace(",", "  "),
    "capitals": CLEAN.replace("region,ranks,time [s]", "Region,RANKS,Time [S]"),
    "spaces": CLEAN.replace(",", " , "),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "index of pandas": "".join(
        f"{i - 1 if i else ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())
    ),
    "whole numbers as reals": CLEAN.replace(",8,", ",8.0,", 1),
    "headings as a comment": "# " + CLEAN + "# the end\n",
    "two files joined": CLEAN.replace("solve,8", "region,ranks,time [s]\nsolve,8"),
    "total and footnote": CLEAN + "Total,,1439.75\n\nMeasured on one node\n",
    "units in cells": CLEAN.replace("2.25", "2250 ms").replace(",200", ",0:03:20"),
    "Markdown": "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()).replace(
        "\n", "\n|--|--:|--|\n", 1
    ),
    "JSON Lines": "".join(
        f'{{"Region": "{r}", "ranks": {p}, "time [s]": {t}}}\r\n\n' for (p, r), t in TIMES.items()
    ),
    "JSON array": "["
    + ",".join(f'{{"region": "{r}", "ranks": {p}, "time": {t}}}' for (p, r), t in TIMES.items())
    + "]",
    "long form": "region,ranks,metric,value\n"
    + "".join(f"{r},{p},time,{t}\n" for (p, r), t in TIMES.items()),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_result(form):
    assert read(SAVED[form]) == TIMES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("region;time\na;1,234\n", "t.csv:2: '1,234' could have a decimal mark or"),
        ("region;time\na;1.234\n", "use --decimal point or --decimal comma"),
        ("region;time\na;1,5\nb;2.5\n", "t.csv:3: the column 'time' has both '2.5' and '1,5'"),
        ("region,time\na,1\nb,2\nc,1,5\n", "t.csv:4: 3 cells under 2 headings"),
        ("region,time\na,1\nb,slow\n", "t.csv:3: expected a number under 'time', found 'slow'"),
        ('region,time\na,1\n"b,2\n', "t.csv:3: a quote is not closed"),
        ("region,ranks,time\na,1,1\nb,1", "t.csv:3: the last row is cut off"),
        ("region,ranks,time\na,1,1\n,2,1\n", "t.csv:3: this row has a value but no 'region'"),
        ("region,time,Time\na,1,2\n", "column 3 needs a heading of its own"),
        ("part,mode,time\na,x,1\n", "part and mode could name the regions"),
        ("region,time\na,1\nb,2 ms\n", "t.csv:2: this 'time' has no unit, but others are in ms"),
        ("a,1,2\nb,3,4\n", "expected a row of headings"),
        ('{"region": "a", "time": 1}\n{"region": "b", "ti', "t.csv:2: not a whole JSON object"),
        ("region,mode,time\n,a,1\n", "the column 'region' is empty"),
        ("PARAMETER p\rPOINTS 1 2\rREGION a\rDATA 1\rDATA 2", "the lines end in CR alone"),
        (CLEAN.encode("utf-16"), "the file is UTF-16"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(text, message):
    assert message in fails("table", write("t.csv", text))


def test_options_settle_what_the_table_leaves_open():
    file = write("t.csv", "part;mode;grid;cost\na;x;10;1,234\n")
    options = ["--region-column", "Part", "--param-columns", "mode,grid", "--value-columns", "cost"]
    assert values(file, *options, "--decimal", "comma") == {"a": 1.234}
    assert values(file, *options, "--decimal", "point", "--where", "Grid=10") == {"a": 1234}
    assert "unknown column 'prat'" in fails("table", file, "--region-column", "prat")


def test_unknown_columns_are_told_by_their_cells_and_named():
    text = "kernel,level,heat\na,10,3\nb,10,5\na,20,7\nb,20,9\n"
    assert read(text, key="level") == {(10, "a"): 3, (10, "b"): 5, (20, "a"): 7, (20, "b"): 9}
    assert "took for parameters: level; took for values: heat" in run("info", "t.csv").stderr


def test_a_table_without_regions_times_whole_runs():
    assert read("procs,seconds\n1,8\n2,5\n") == {(1, "total"): 8, (2, "total"): 5}


def test_repeated_rows_are_repeated_runs():
    file = write("t.csv", "region,time\na,1\nb,2\na,3\nb,6\n")
    assert [row["metrics"]["time"] for row in ask("table", file)] == [1, 2, 3, 6]
    assert len(ask("info", file)["runs"]) == 2


@pytest.mark.parametrize("separator", ["/", "->", " => ", ";", " > "])
def test_call_paths(separator):
    file = write("t.csv", f"region,time\nmain,5\nmain{separator}solve,3\n")
    assert values(file, "--inclusive") == {"main": 8, "main/solve": 3}
    assert "--stored says which" in run("tree", file).stderr
    assert values(file, "--stored", "inclusive", "--exclusive") == {"main": 2, "main/solve": 3}


def test_treerings_own_csv_reads_back():
    times = {("main",): 1, ("main", "I/O"): 2, ("main", "=cmd"): 4}
    file = write("t.csv", run("table", per_rank("a.cali", times), "--format", "csv").stdout)
    assert {tuple(row["path"]): row["metrics"]["time"] for row in ask("table", file)} == times
