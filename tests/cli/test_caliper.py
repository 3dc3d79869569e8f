"""What the Caliper readers make of a file."""

import gzip
import json

import pytest
from profiles import DOUBLE, INT, NESTED, STRING, UINT, Cali, json_split, per_rank, spot, write
from support import ask, by_path, fails, run, values

UNEVEN = ("main 1 {io 10}", "main 1")


def test_spot_columns_are_shown_as_stored():
    rows = ask("table", spot("a.cali", *UNEVEN))
    assert [list(row["metrics"].values()) for row in rows] == [[1, 11, 6, 12], [10, 10, 10, 10]]


@pytest.mark.parametrize("stores_exclusive", [False, True])
def test_exclusive_average_comes_from_totals(stores_exclusive):
    file = spot("a.cali", *UNEVEN, exclusive=stores_exclusive)
    assert values(file, "-m", "Avg time/rank", "--exclusive") == {"main": 1, "main/io": 10}
    assert values(file, "-m", "Total time (exc)") == {"main": 2, "main/io": 10}


def test_other_commands_spread_an_average_over_all_ranks_and_say_so():
    done = run("tree", spot("a.cali", *UNEVEN), "--format", "json")
    assert by_path(json.loads(done.stdout), "values") == {
        "main": {"inclusive": 6, "exclusive": 1},
        "main/io": {"inclusive": 5, "exclusive": 5},
    }
    assert "io: 1 of 2" in done.stderr


def test_a_maximum_has_no_derived_view():
    file = spot("a.cali", *UNEVEN)
    assert "no exclusive view" in fails("table", file, "-m", "Max time/rank", "--exclusive")
    assert list(ask("table", file, "--exclusive")[0]["metrics"]) == [
        "Avg time/rank (exc)",
        "Total time (exc)",
    ]


@pytest.mark.parametrize("writer", [per_rank, json_split])
@pytest.mark.parametrize(("reduce", "io"), [("mean", 5), ("sum", 10), ("min", 0), ("max", 10)])
def test_a_rank_that_never_entered_counts_as_zero(writer, reduce, io):
    assert values(writer("a", *UNEVEN), "--reduce", reduce)["main/io"] == io


def test_inclusive_maximum_is_taken_after_summing_each_rank():
    file = per_rank("a.cali", "main 0 {a 5, b 1}", "main 0 {a 1, b 5}")
    assert values(file, "--inclusive", "--reduce", "max")["main"] == 6


def test_each_rank_can_be_listed():
    rows = ask(
        "table", per_rank("a.cali", *UNEVEN, first_rank=6), "--reduce", "none", "--inclusive"
    )
    assert [(r["name"], r["rank"], r["metrics"]["time (inc)"]) for r in rows] == [
        ("main", 6, 11),
        ("main", 7, 1),
        ("io", 6, 10),
    ]


def test_records_of_one_path_combine_as_their_names_say():
    cali = Cali()
    names = [
        "sum#t",
        "min#t",
        "max#t",
        "avg#t",
        "count",
        "alloc.highwatermark",
        "any#same",
        "any#other",
    ]
    columns = [cali.attribute(name) for name in [*names, "timeseries.snapshot"]]
    for data in ([2, 2, 2, 2, 1, 70, 4, 1, 0], [18, 5, 7, 6, 3, 30, 4, 2, 1]):
        cali.record([cali.region(["main"])], dict(zip(columns, data, strict=True)))
    (row,) = ask("table", cali.save("a.cali"))
    assert row["metrics"] == dict(zip(names, [20, 2, 7, 5, 4, 70, 4, None], strict=True))


def test_interleaved_ranks_add_up_within_each_rank():
    cali = Cali()
    rank, time = cali.attribute("mpi.rank", INT), cali.attribute("time.duration.ns", UINT)
    for step in range(30):
        cali.record([cali.region(["main"])], {rank: step % 3, time: 1 + step % 3})
    file = cali.save("a.cali")
    assert values(file, "--reduce", "max") == {"main": 30}
    assert ask("info", file)["metrics"][0]["unit"] == "ns"


def test_only_nested_attributes_form_the_path():
    cali = Cali()
    time = cali.attribute("time.duration")
    kernel = cali.node(cali.attribute("kernel_type", STRING, 84), "fence", cali.region(["main"]))
    call = cali.node(cali.attribute("mpi.function", STRING, NESTED), "MPI_Wait", kernel)
    cali.record([call], {time: 3})
    cali.record([], {time: 100})
    assert values(cali.save("a.cali")) == {"main": None, "main/MPI_Wait": 3}
    assert values("a.cali", "--inclusive")["main"] == 3


def test_the_timeseries_channel_stays_out_of_the_tree():
    cali = Cali()
    channel, time = cali.attribute("spot.channel", STRING, 64), cali.attribute("sum#time.duration")
    cali.record([cali.region(["main"]), cali.node(channel, "regionprofile")], {time: 1})
    cali.record([cali.region(["loop"]), cali.node(channel, "timeseries")], {time: 9})
    assert values(cali.save("a.cali")) == {"main": 1}
    assert "left out" in run("table", "a.cali").stderr


def test_siblings_follow_the_node_order_column():
    cali = Cali()
    order, time = (
        cali.attribute("min#min#aggregate.slot", UINT),
        cali.attribute("sum#time.duration"),
    )
    for name, slot in (("late", 9), ("early", 2)):
        cali.record([cali.region([name])], {order: slot, time: 1})
    assert list(values(cali.save("a.cali"))) == ["early", "late"]


def test_old_files_need_their_path_attributes_named():
    cali = Cali()
    phase = cali.node(cali.attribute("phase", STRING, 20), "init")
    cali.record([phase], {cali.attribute("time.duration", DOUBLE): 4})
    file = write("old.cali", "\n".join(cali.lines) + "\n")
    assert "--path-attributes, from phase" in fails("table", file)
    assert "did you mean 'phase'" in fails("table", file, "--path-attributes", "phose")
    assert values(file, "--path-attributes", "phase") == {"init": 4}


def test_names_and_metadata_keep_their_text():
    name = ' a,b=c\\d\n"e" Δ '
    file = per_rank("a.cali", {(name,): 1}, version="1.10", size=64.0, id=2**63 - 1)
    assert ask("table", file)[0]["path"] == [name]
    metadata = ask("info", file)["runs"][0]["metadata"]
    assert (metadata["version"], metadata["size"], metadata["id"]) == ("1.10", 64, str(2**63 - 1))


def test_time_unit_fills_in_only_what_the_file_does_not_say():
    def unit(*args):
        return ask("info", *args)["metrics"][0]["unit"]

    assert unit(json_split("a.json", "main 1")) is None
    assert unit("a.json", "--time-unit", "us") == "us"
    assert unit(per_rank("a.cali", "main 1"), "--time-unit", "us") == "s"


def test_one_alias_in_two_units_and_views_is_converted():
    per_rank("runs/a.cali", "main 1 {x 2}")
    cali = Cali()
    time = cali.attribute("inclusive#sum#time.duration.ns", alias="time")
    cali.record([cali.region(["main"])], {time: 5e9})
    cali.record([cali.region(["main", "x"])], {time: 1e9})
    cali.save("runs/b.cali")
    rows = ask("table", "runs", "-m", "time", "--exclusive")
    assert [row["metrics"]["time"] for row in rows] == pytest.approx([1, 2, 4, 1])


SAVED_AS = {
    "crlf": lambda b: b.replace(b"\n", b"\r\n"),
    "bom": lambda b: b"\xef\xbb\xbf" + b,
    "blank lines": lambda b: b"\n" + b.replace(b"\n", b"\n\n"),
    "no last line end": bytes.rstrip,
    "gzip": gzip.compress,
}


@pytest.mark.parametrize("writer", [spot, json_split])
@pytest.mark.parametrize("how", SAVED_AS)
def test_files_as_people_save_them(writer, how):
    file = writer("profile", *UNEVEN)
    expected = ask("table", file)
    assert ask("table", write(file, SAVED_AS[how](file.read_bytes()))) == expected


def test_json_split_may_have_its_keys_sorted_and_bare_nan():
    document = json.loads(json_split("a.json", "main 1 {a 2}").read_text())
    document["data"][0][1] = float("nan")
    assert values(write("a.json", json.dumps(document, sort_keys=True))) == {
        "main": None,
        "main/a": 2,
    }


def test_folded_stacks():
    file = write("a.folded", "# title\r\nmain;a b 5\r\n\r\nmain; a b\t2.5\nmain 1")
    assert values(file) == {"main": 1, "main/a b": 7.5}
    assert "a.folded:2: expected" in fails("table", write(file, "a;b 1\na;c 1,5\n"))
    assert "two numbers" in fails("table", write(file, "a;b 1 2\na;c 3 4\n"))
