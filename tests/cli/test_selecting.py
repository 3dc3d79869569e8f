"""Filters, queries, squashing, derived metrics and renaming."""

import json

import pytest
from profiles import Cali, per_rank, spot, write
from support import ask, by_path, fails, run, values

SQUASH = "main 1 {a 2 {m 3}, b 4 {m 5}}"
CALLS = "main 1 {solve 2 {x 3 {MPI_A 4 {MPI_B 5}}, MPI_C 6}, io 7}"
KEEP = ("--filter", 'name == "main" or name == "m"')


def kept(file, *options):
    return " ".join(row["name"] for row in ask("table", file, *options))


def test_squash_merges_and_loses_the_dropped_time():
    file = per_rank("a.cali", SQUASH)
    assert values(file, *KEEP) == {"main": 1, "main/m": 8}
    assert values(file, *KEEP, "--inclusive")["main"] == 9
    assert values(file, *KEEP, "--dropped", "parent") == {"main": 7, "main/m": 8}


@pytest.mark.parametrize("stores_exclusive", [False, True])
@pytest.mark.parametrize(
    ("dropped", "inclusive", "exclusive"), [("hide", 15, 1), ("discard", 9, 1), ("parent", 15, 7)]
)
def test_squash_of_measured_inclusive_values(stores_exclusive, dropped, inclusive, exclusive):
    options = (
        spot("a.cali", SQUASH, SQUASH, exclusive=stores_exclusive),
        *KEEP,
        "--dropped",
        dropped,
        "-m",
        "Avg time/rank",
    )
    assert values(*options) == {"main": inclusive, "main/m": 8}
    assert values(*options, "--exclusive") == {"main": exclusive, "main/m": 8}


def test_merging_happens_on_each_rank_before_the_maximum():
    ranks = ("main 0 {a 0 {m 5}, b 0 {m 1}}", "main 0 {a 0 {m 1}, b 0 {m 5}}")
    assert values(per_rank("a.cali", *ranks), *KEEP, "--reduce", "max")["main/m"] == 6
    done = run("table", spot("b.cali", *ranks), *KEEP, "-m", "Max time/rank", "-f", "json")
    assert by_path(json.loads(done.stdout))["main/m"] == 5
    assert "only a bound" in done.stderr


@pytest.mark.parametrize(
    ("condition", "names"),
    [
        ("time > 5", "MPI_C io"),
        ("time (inc) >= 12 && depth > 0", "solve x"),
        ("'time (inc)' - `time` == 5", "MPI_A"),
        ('name starts with "MPI" AND NOT leaf', "MPI_A"),
        ("name ~ '_[AC]$' or name ends with 'o'", "MPI_A MPI_C io"),
        ("name contains 'l' or name != 'x' and time = 1", "main solve"),
        ("-2^2 + time * 2 / (1 + 1) == max(1, abs(-2))", "MPI_C"),
        ("10 - 4 - time == ranks", "MPI_B"),
    ],
)
def test_filter(condition, names):
    assert kept(per_rank("a.cali", CALLS), "--filter", condition) == names


def test_names_with_spaces_need_no_quotes():
    file = spot("a.cali", SQUASH)
    assert kept(file, "--filter", "Avg time/rank (exc) / Avg time/rank < 0.1") == "main"
    assert "did you mean 'Avg time/rank'" in fails("table", file, "--filter", "Avg tim/rank > 1")


def test_which_rows_have_to_pass():
    per_rank("runs/a.cali", "main 4 {a 4, b 4}", "main 4 {a 0, b 4}")
    per_rank("runs/b.cali", "main 4 {a 1}")
    names = [
        {row["name"] for row in ask("table", "runs", "--filter", "time > 3", *rows)}
        for rows in ([], ["--rows", "any"], ["--rows", "all"])
    ]
    assert names == [{"main", "b"}, {"main", "a", "b"}, {"main"}]
    assert kept("runs", "--filter", "missing(time)") == "b"
    assert kept("runs", "--filter", "not time > 3") == "a a"
    assert kept("runs", "--trees", "intersection") == "main a main a"


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--filter", "tim > 1", "column 1 of 'tim > 1': unknown column 'tim'; did you mean 'time'"),
        ("--filter", "time > > 1", "column 8 "),
        ("--filter", "(time > 1", "column 10 "),
        ("--filter", "time", "expected a comparison"),
        ("--filter", "time > 1 and 2", "column 14 "),
        ("--filter", "name > 1", "starts with"),
        ("--filter", "name == 'é' or name ~ '('", "column 23 "),
        ("--filter", "name == 'x", "never closed"),
        ("--filter", "module == 'x'", "do not record the module"),
        ("--filter", "time > 99", "no region matches"),
        ("--filter", "(" * 5000 + "time > 1" + ")" * 5000, "limit of 100 levels"),
        ("--query", 'MATCH (p) WHERE p."nme" = "x"', "did you mean 'name'"),
        ("--query", 'MATCH (p) WHERE q."name" = "x"', "unknown step 'q'"),
        ("--query", 'MATCH (p)->() WHERE p."time" > 1', "column 13 "),
        ("--query", 'MATCH (p) WHERE p."name" > 1', "'name' is a text"),
        ("--query", 'MATCH (p) WHERE p."time" = "1"', "'time' is a number"),
        ("--query", "MATCH (1000000)", "limit of 63"),
        ("--query", 'MATCH ("?")', "a quantifier is"),
        ("--query", '[{"tim": "> 1"}]', "query:1:10: unknown column"),
        ("--query", '{"not":' * 200 + '["*"]' + "}" * 200, "limit of 100 levels"),
        ("--derive", "time=1", "already"),
        ("--derive", "x", "NAME=EXPRESSION"),
        ("--rename", "mian=x", "did you mean 'main'"),
        ("--root", "slove", "did you mean 'solve'"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_explained(option, text, message):
    assert message in fails("table", per_rank("a.cali", CALLS), option, text)


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ('MATCH (p) WHERE p."name" =~ "MPI"', "MPI_A MPI_B MPI_C"),
        ('MATCH (".", p)->("*") WHERE p."name" = "solve"', "solve x MPI_A MPI_B MPI_C"),
        (
            'MATCH (p)->("*")->(q) WHERE p."name" = "solve" AND q."name" STARTS WITH "MPI"',
            "solve x MPI_A MPI_C",
        ),
        ('MATCH ("*")->(q) WHERE q."name" = "MPI_B"', "main solve x MPI_A MPI_B"),
        ('MATCH (p)->(2) WHERE p."name" = "solve"', "solve x MPI_A"),
        ('MATCH (p)->("*") WHERE p."name" = "io"', "io"),
        ('{MATCH (p) WHERE p."depth" <= 1} AND {MATCH (p) WHERE p IS LEAF}', "io"),
        ('MATCH (p) WHERE {p."time" > 5} XOR {p IS LEAF}', "MPI_B"),
        ("MATCH (p) WHERE p.'time' = 1 OR NOT p.'name' CONTAINS 'M' AND p.'time' > 3", "main io"),
        ("MATCH (5)", "main solve x MPI_A MPI_B"),
        ('MATCH (p)->(q) WHERE q."name" =~ "i{1}o" AND q."time" IS NOT NAN', "main io"),
        ('[{"name": "solve"}, "*", {"name": "MPI.*"}]', "solve x MPI_A MPI_C"),
        ('[{"name": "MPI"}]', None),
        ('[["+", {"time": ["> 2", "!= 4"]}], {"depth": -1}]', None),
        ('[[2, {"time": "<= 2"}], {"depth": -1}]', "main solve MPI_C"),
        ('{"and": [[{"depth": 1}], {"not": [{"time": 7}]}]}', "solve"),
    ],
)
def test_query(query, names):
    file = per_rank("a.cali", CALLS)
    if names:
        assert kept(file, "--query", query) == names
    else:
        assert "no region matches" in fails("table", file, "--query", query)


def test_quantifiers_at_the_ends_of_a_path():
    file = per_rank("a.cali", "main 1 {a 1}")
    assert kept(file, "--query", '["*", {"name": "main"}]') == "main"
    assert kept(file, "--query", '[{"name": "a"}, "*"]') == "a"
    assert kept(file, "--query", "@" + str(write("q.json", '["+", {"name": "a"}]'))) == "main a"
    assert "no region matches" in fails("table", file, "--query", '["+", {"name": "main"}]')


def test_no_query_takes_exponential_time():
    file = write("a.folded", "a;" * 300 + "a" * 60 + "! 1\nb 1\n")
    assert len(ask("table", file, "--query", json.dumps(["*", "."] * 30))) == 301
    assert kept(file, "--filter", "name ~ '^(a+)+$' and leaf or name == 'b'") == "b"


def counters(file, *records):
    cali = Cali()
    columns = [cali.attribute(name) for name in ("mpi.rank", "ins", "cyc")]
    for path, *data in records:
        cali.record([cali.region(path.split("/"))], dict(zip(columns, data, strict=True)))
    return cali.save(file)


def test_a_derived_ratio_is_computed_on_each_rank_and_again_after_merging():
    file = counters("a.cali", ("a/m", 0, 2, 1), ("b/m", 0, 2, 3), ("a/m", 1, 8, 2))
    options = (file, "--derive", "ipc = ins / cyc", "-m", "ipc")
    assert values(*options)["a/m"] == 3
    assert values(*options, "--filter", "ipc > 0") == {"m": (4 / 4 + 8 / 2) / 2}
    assert ask("flat", *options)[0]["metrics"] == {"ipc": 2.5}


def test_a_derived_sum_adds_up_along_the_tree():
    file = counters("a.cali", ("a", 0, 1, 1), ("a/m", 0, 2, 3))
    assert values(file, "--derive", "all=ins + 2 * cyc", "-m", "all", "--inclusive")["a"] == 11


@pytest.mark.parametrize(
    "options", [("--rename", "Base_Seq=RAJA_Seq"), ("--rename", r"~^\w+_(Seq)=\1"), ("--root", "k")]
)
def test_trees_that_differ_in_a_label_compare(options):
    rows = ask(
        "diff",
        per_rank("a.cali", "Base_Seq 0 {k 4}"),
        per_rank("b.cali", "RAJA_Seq 0 {k 2}"),
        *options,
    )
    assert (rows[0]["name"], rows[0]["speedup"], rows[0]["ratio"]) == ("k", 2, 0.5)


def test_one_file_for_each_rank():
    for folder, io in (("x", 10), ("y", 4)):
        per_rank(f"runs/{folder}/a.cali", "main 1", first_rank=1, case=folder, host="n1")
        per_rank(f"runs/{folder}/b.cali", f"main 1 {{io {io}}}", case=folder, host="n0")
    rows = [r for r in ask("imbalance", "runs", "--files-as-ranks") if r["name"] == "io"]
    assert [(r["run"], r["mean"], r["worst_ranks"]) for r in rows] == [("x", 5, [0]), ("y", 2, [0])]
    assert ask("info", "runs", "--files-as-ranks")["runs"][0]["metadata"] == {
        "cali.channel": "test",
        "case": "x",
        "ranks": 2,
    }
    per_rank("runs/y/c.cali", "main 1")
    assert "holds rank 0 too" in fails("info", "runs", "--files-as-ranks")


def test_filtering_lulesh_leaves_main_as_measured(corpus):
    file = corpus / "caliper/lulesh-weak-scaling/27_cores.cali"
    assert (
        values(file, "--filter", "Avg time/rank > 10", "-m", "Avg time/rank")["main"] == 47.238297
    )
