"""Bad input ends with status 2 and one line, never with a partial answer."""

import gzip
import json
import os
import random
from pathlib import Path

import pytest
from profiles import chain, json_split, per_rank, spot, write
from support import ask, fails, run, start, values


@pytest.mark.parametrize(
    ("writer", "name"), [(spot, "a.cali"), (per_rank, "a.cali"), (json_split, "a.json")]
)
def test_a_file_cut_anywhere_is_refused_even_among_good_ones(writer, name):
    whole = writer(f"runs/good-{name}", "main 1 {a 2}", "main 3").read_bytes()
    line_ends = [i + 1 for i, byte in enumerate(whole[:-1]) if byte == 10]
    sizes = {*range(12), *line_ends[::3], *range(0, len(whole) - 1, 67), len(whole) - 2}
    for size in sorted(sizes):
        write(f"runs/{name}", whole[:size])
        assert f"runs/{name}:" in fails("table", "runs"), size


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "data=0=2.0",
            "data=0=2.0x",
            "expected a number for 'sum#sum#time.duration', found '2.0x'",
        ),
        ("data=0=2.0", "data=0", "fewer values"),
        ("data=0=2.0", "data=0=2=3", "more values"),
        ("data=0=2.0", "data=-1=2", "mpi.rank"),
        ("ctx,ref=", "ctx,ref=9", "is used but not defined"),
        ("__rec=ctx", "garbage", "expected a Caliper record"),
        ("data=main", "data=ma\0in", "NUL"),
    ],
)
def test_a_damaged_record_is_named(old, new, message):
    text = per_rank("a.cali", "main 2").read_text()
    assert message in fails("table", write("a.cali", text.replace(old, new)))


def test_the_message_has_the_line():
    lines = per_rank("a.cali", "main 2").read_text().splitlines(keepends=True)
    write("a.cali", "".join([*lines[:3], "oops\n", *lines[3:]]))
    assert (
        fails("info", "a.cali") == "treering: a.cali:4: expected a Caliper record, found 'oops'\n"
    )


def test_joined_files_are_not_added_up():
    assert "defined twice" in fails(
        "table", write("b.cali", per_rank("a.cali", "main 2").read_bytes() * 2)
    )


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("data", [[0, 1, 7]], "not an index"),
        ("data", [[0, 1]], "row of 3 cells"),
        ("data", [[0, 1, 0], [1, "x", 0]], "expected a number"),
        ("nodes", [{"label": "a", "parent": 0}], "its own ancestor"),
        ("columns", ["mpi.rank", "time", "place"], "--path-attributes, from place"),
    ],
)
def test_damaged_json_split(key, value, message):
    document = json.loads(json_split("a.json", "main 1").read_text()) | {key: value}
    assert message in fails("table", write("a.json", json.dumps(document)))


@pytest.mark.parametrize("writer", [spot, per_rank, json_split])
def test_random_damage_never_crashes(writer):
    whole = writer("a", "main 1 {a 2 {b 1}}", "main 3").read_bytes()
    rng = random.Random(1)
    for i in range(300):
        damaged = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            damaged[rng.randrange(len(whole))] = rng.choice(b'0123456789=,\\\n"[]{}e-\0\xff')
        write(f"runs/{i}", bytes(damaged))
    assert "left out" in run("table", "runs", "--skip-bad", "--inclusive").stderr


def test_empty_foreign_and_missing_inputs():
    assert "a.cali:1: the file is empty" in fails("info", write("a.cali", ""))
    assert "not a profile" in fails("info", write("notes.txt", "Dear all,\n"))
    assert "No such file" in fails("info", "nowhere")
    assert "no profile" in fails("info", write("logs/job.out", "step 1\n").parent)
    assert "no profile" in fails("info", per_rank("good.cali", "main 1"), "logs")
    assert "cut off" in fails(
        "info", write("b.cali.gz", gzip.compress(Path("good.cali").read_bytes())[:-20])
    )


def test_a_folder_search_passes_over_what_is_no_profile():
    per_rank("runs/x/a.cali", "main 1")
    write("runs/job.out", "step 1\n")
    write("runs/empty.err", "")
    write("runs/frame.json", '{"data": [[1, 2]], "columns": ["a", "b"]}')
    write("runs/.hidden/b.cali", "junk")
    os.symlink("..", "runs/x/loop")
    os.mkfifo("runs/pipe")
    assert [r["name"] for r in ask("info", "runs", "runs/x", "runs/x/a.cali")["runs"]] == ["a.cali"]


def test_skip_bad_lists_what_it_left_out():
    per_rank("runs/a.cali", "main 1")
    write("runs/b.cali", "")
    write("runs/c.cali", "__rec=node,id=12")
    done = run("table", "runs", "--skip-bad", "--format", "csv")
    assert done.stdout == "run,path,name,time\na.cali,main,main,1\n"
    assert [line.split(":")[2] for line in done.stderr.splitlines()] == [
        " left out runs/b.cali",
        " left out runs/c.cali",
    ]


def test_limits_are_named():
    assert "limit of 64 MiB" in fails("info", write("a.cali", b"__rec=" + b"x" * (65 << 20)))
    assert "limit of 4096 levels" in fails(
        "info", write("a.json", '{"data":' + "[" * 5000 + "]" * 5000 + "}")
    )


@pytest.mark.release_only
def test_a_gzip_bomb_is_refused():
    bomb = gzip.compress(b'{"data":[[') + gzip.compress(b" " * (16 << 20)) * 200
    assert "200 times" in fails("info", write("a.json.gz", bomb))


@pytest.mark.release_only
def test_depth_past_the_limit_is_refused():
    assert "deeper than the limit" in fails("info", write("a.folded", "f;" * 1_000_000 + "f 1\n"))


def test_a_chain_of_100_000_regions_is_ordinary_input():
    file = chain("a.cali", 100_000)
    assert values(file, "--inclusive", "--filter", "depth == 0", "--dropped", "parent") == {
        "f0": 100_000
    }
    assert run("tree", file).stdout.splitlines()[-1].endswith("[99999] f99999")
    assert ask("flat", file, "--inclusive", "--top", 1)[0]["metrics"] == {"time (inc)": 100_000}
    assert "use --depth" in fails("tree", file, "--callers")
    assert "300 of" in run("flame", file).stdout


def test_a_failed_command_leaves_the_old_output():
    old = write("out.csv", "precious")
    fails("table", write("a.cali", "__rec="), "-o", old)
    assert old.read_text() == "precious"
    assert "cannot write no/such.csv" in fails(
        "table", per_rank("a.cali", "main 1"), "-o", "no/such.csv"
    )
    assert sorted(os.listdir()) == ["a.cali", "out.csv"]


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        assert start("table", per_rank("a.cali", "main 1"), stdout=full).returncode == 2


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["tabel"], "did you mean 'table'"),
        (["table"], "no input"),
        (["table", "a.cali", "--metrc", "x"], "did you mean '--metric'"),
        (["table", "a.cali", "--metr", "x"], "unknown option"),
        (["table", "a.cali", "--metric", "tmie"], "did you mean 'time'"),
        (["table", "a.cali", "--metric"], "needs a value"),
        (["table", "a.cali", "--reduce", "median"], "mean|sum|min|max|none"),
        (["table", "a.cali", "--inclusive", "--exclusive"], "exclude each other"),
        (["table", "a.cali", "--where", "rnks=1"], "did you mean 'ranks'"),
        (["table", "a.cali", "--where", "ranks=7"], "ranks is 1"),
        (["table", "a.cali", "-o", "x.png"], "draws no chart"),
        (["table", "a.cali", "-o", "-"], "not '-'"),
        (["table", "a.cali", "-o", "x.HTML"], "`treering report` does"),
        (["table", "a.cali", "-o", "x.csv.gz"], "format that its name promises"),
        (["flame", "a.cali", "-o", "x.jpg"], "format that its name promises"),
        (["a.cali"], "a command comes before 'a.cali'"),
        (["--format", "json", "table"], "a command comes before '--format'"),
        (["summarise"], "'profile', 'hotspots', 'lines'"),
        (["tree", "a.cali", "--depth", "0"], "must be from 1"),
        (["analyze", "a.cali", "--chart-figsize", "4"], "needs W H"),
    ],
)
def test_bad_usage(args, message):
    per_rank("a.cali", "main 1")
    assert message in fails(*args)
