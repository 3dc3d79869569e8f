"""The views of single tracks, their pictures, and treering-mpi. Times are microseconds."""

from pathlib import Path

import pytest
from support import ask, fails, read_csv, run, start, svg_texts
from tracing import archive, micro, on_processes, retimed, simulate
from writers import traces
from writers.otf2 import receive, send
from writers.traces import TWO_PROCESSORS, call, projections

GO, OTHER_GO, STOP = "A::go(int n)", "B::go(int n)", "A::stop()"


@pytest.fixture
def logs():
    return projections(Path("logs"), TWO_PROCESSORS)


def test_the_time_profile_splits_calls_and_adds_up(logs):
    rows = ask("trace", "time-profile", logs, "--intervals", 2)
    assert {(micro(r["from_s"]), r["name"]): micro(r["time_s"]) for r in rows} == {
        **{(0, GO): 48, (0, "Pack"): 2, (0, "Idle"): 45, (0, "(overhead)"): 5},
        **{(50, GO): 10, (50, OTHER_GO): 30, (50, STOP): 10, (50, "Idle"): 35},
        (50, "(overhead)"): 15,
    }
    assert sum(row["share"] for row in rows) == pytest.approx(2)


def test_usage_takes_packing_and_sending_out_of_entry_methods(logs):
    rows = ask("trace", "usage", logs, "--ranks", 0)
    assert {row["name"]: round(100 * row["share"]) for row in rows} == {
        GO: 54, STOP: 5, "Idle": 30, "Pack": 2, "(sending)": 4, "(overhead)": 5,
    }  # fmt: skip
    late = ask("trace", "usage", logs, "--ranks", 1, "--from", "50us", "--to", "60us")
    assert {row["name"]: row["share"] for row in late} == {"Idle": 0.5, OTHER_GO: 0.5}


def test_histograms(logs):
    def bins(*args):
        return [tuple(row.values())[:4] for row in ask("trace", "histogram", logs, *args)]

    equal = ("--min", "10us", "--width", "10us", "--bins", 3)
    assert bins(*equal) == [(30e-6, 40e-6, OTHER_GO, 1), (40e-6, None, GO, 1)]
    assert bins() == [(5e-6, 10e-6, STOP, 2), (20e-6, 50e-6, OTHER_GO, 1), (50e-6, 100e-6, GO, 1)]
    assert bins("--of", "sizes") == [(64, 128, OTHER_GO, 1)]
    assert bins("--of", "idle") == [(30, 40, "ranks", 1), (50, 60, "ranks", 1)]
    assert micro(ask("trace", "histogram", logs, "--of", "time")[0]["time_s"]) == 10
    assert "need a --width" in fails("trace", "histogram", logs, "--bins", 3)


def test_info_as_csv_says_what_it_counts(logs):
    run("trace", "info", logs, "-o", "info.csv")
    (row,) = read_csv("info.csv")
    wanted = {"messages_count": "1", "broadcasts_deliveries": "2", "metadata_machine": "toy"}
    assert row.items() >= wanted.items()


def test_no_bin_is_finer_than_the_clock():
    trace = projections(Path("logs"), ["6 0; 2 4 0 5 0 0 8; 3 4 0 5; 7 9"])
    (row,) = ask("trace", "histogram", trace)
    assert (row["from_s"], row["to_s"]) == (0, 1e-6)


def test_what_a_trace_cannot_show_is_said():
    trace = traces.chrome(Path("ranks"), [call("work", 0, 5) + call("MPI_Recv", 5, 9)] * 2)
    assert "there are no arrows" in run("trace", "timeline", trace, "-o", "t.svg").stderr
    assert "messages are read only from" in run("trace", "info", trace).stderr
    assert "none stands out" in run("trace", "outliers", trace).stderr
    run("trace", "efficiency", trace, "-o", "e.svg")
    assert {"communication", "transfer"} & set(svg_texts("e.svg")) == {"communication"}


def test_messages_in_charm_come_from_the_receivers(logs):
    found = {(r["from"], r["to"]): r["bytes"] for r in ask("trace", "messages", logs)}
    assert found == {(0, 1): 100, (1, 0): 16, (1, 1): 16}
    rows = ask("trace", "messages", logs, "--over-time", "--intervals", 4)
    assert [(r["count"], r["bytes"], r["received"], r["from_others_bytes"]) for r in rows[2:]] == [
        (1, 100, 1, 100),
        (2, 32, 2, 16),
    ]


def test_messages_to_or_from_the_chosen_ranks():
    trace = archive(send(0, 1, 1) + send(50, 51, 1, size=30), send(2, 3, 2), send(4, 5, 0))

    def sent(*args):
        return {(r["from"], r["to"]): r["bytes"] for r in ask("trace", "messages", trace, *args)}

    assert sent("--ranks", 1) == {(0, 1): 38, (1, 2): 8}
    assert sent("--from", "4us") == {(0, 1): 30, (2, 0): 8}


def test_outliers_by_each_criterion():
    tracks = [call("work", 0, 50 + r % 3) + call("MPI_Wait", 60, 100) for r in range(20)]
    tracks[3] = call("work", 0, 50) + call("MPI_Wait", 90, 100)
    tracks[7] = call("work", 0, 10) + call("MPI_Wait", 10, 100)
    tracks[11] = call("work", 0, 50, call("a", 1, 2), call("b", 3, 4)) + call("MPI_Wait", 60, 100)
    tracks[15] = call("work", 0, 60) + call("MPI_Wait", 60, 100)
    trace = traces.chrome(Path("ranks"), tracks)

    def chosen(*args):
        return [
            r["rank"] for r in ask("trace", "outliers", trace, *args) if r["group"] == "outlier"
        ]

    firsts = {
        by: chosen("--by", by)[0]
        for by in ("least-idle", "most-idle", "overhead", "regions", "grain")
    }
    assert firsts == {"least-idle": 3, "most-idle": 7, "overhead": 3, "regions": 11, "grain": 15}
    for seed in (1, 2):
        assert sorted(chosen("--by", "clusters", "--clusters", 3, "--seed", seed)) == [3, 7]
    means = {r["group"]: micro(r["idle_s"]) for r in ask("trace", "outliers", trace, "--count", 1)}
    assert means == pytest.approx(
        {"all": 41, "others": 810 / 19, "outliers": 10, "outlier": 10}, abs=1e-3
    )


def test_the_timeline_as_text_and_as_rows():
    trace = archive(call("work", 0, 60) + send(60, 80, 1), receive(20, 80, 0))
    lines = run("trace", "timeline", trace, "--columns", 8).stdout.splitlines()
    assert [line.split() for line in lines[2:4]] == [["0", "AAAAAAbb"], ["1", "..aaaaaa"]]
    assert lines[4].startswith("A = work, a = MPI_Recv, b = MPI_Send")
    mixed = ask("trace", "timeline", trace, "--columns", 2, "--ranks", 0)[1]
    assert list(mixed.values()) == ["0", 40e-6, 80e-6, "work", 0.5, "MPI_Send", 0.5]


def test_a_timeline_has_an_arrow_for_each_message_and_a_bounded_size():
    def drawn(count, *args):
        sender = sum(
            (
                call("work", 10 * i, 10 * i + 6) + send(10 * i + 6, 10 * i + 10, 1)
                for i in range(count)
            ),
            [],
        )
        receiver = sum((receive(10 * i, 10 * i + 10, 0) for i in range(count)), [])
        run("trace", "timeline", archive(sender, receiver), "-o", "t.svg", *args)
        picture = Path("t.svg").read_text()
        return picture.count('stroke-width="0.45"'), len(picture)

    assert drawn(25)[0] == 25
    assert drawn(25, "--from", "101us", "--to", "151us")[0] == 5
    arrows, size = drawn(3000, "--columns", 100, "--arrows", 40)
    assert 10 <= arrows <= 40
    assert size < 20_000
    assert any("a sample" in text for text in svg_texts("t.svg"))


def test_many_ranks_share_rows():
    trace = projections(Path("logs"), ["6 0; 14 0; 15 9; 7 9"] * 300)
    rows = ask("trace", "timeline", trace, "--columns", 1)
    assert [(row["row"], row["idle_share"]) for row in rows[-2:]] == [
        ("296–297", 1),
        ("298–299", 1),
    ]
    run("trace", "usage", trace, "-o", "usage.svg")
    assert "Rank (means of 2)" in svg_texts("usage.svg")


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ("flat", "<a & b>"),
        ("timeline", "<a & b>"),
        ("time-profile", "<a & b>"),
        ("usage", "<a & b>"),
        ("histogram", "<a & b>"),
        ("outliers", "<a & b>"),
        ("critical-path", "<a & b>"),
        ("messages", "4,096"),
        ("waits", "late_sender in MPI_Recv"),
        ("efficiency", "load balance"),
    ],
)
def test_each_view_gives_a_picture_and_one_flat_table(view, shown):
    trace = archive(call("<a & b>", 0, 60) + send(60, 80, 1, size=4096), receive(20, 80, 0))
    assert run("trace", view, trace, "-o", "view.svg").stdout == ""
    assert shown in svg_texts("view.svg")
    run("trace", view, trace, "-o", "view.csv")
    assert all(None not in row and None not in row.values() for row in read_csv("view.csv"))
    assert read_csv("view.csv")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--ranks", "2"], "no rank 2; its ranks go from 0 to 1"),
        (["--ranks", "1-0"], "--ranks takes a list"),
        (["--ranks", "0,x"], "--ranks takes a list"),
        (["--ranks", "0-1:0"], "--ranks takes a list"),
        (["--from", "1"], "runs from 0 to 0.0001 s"),
        (["--from", "9us", "--to", "8us"], "--from has to be before --to"),
        (["--to", "3 weeks"], "--to takes a time"),
    ],
)
def test_a_bad_window_or_set_of_ranks(logs, args, message):
    assert message in fails("trace", "flat", logs, *args)


@pytest.mark.parametrize(
    "args",
    [
        "info",
        "flat --from 20ms",
        "time-profile --ranks 1,4",
        "usage",
        "histogram",
        "outliers --by clusters",
        "messages",
        "timeline --arrows 20 -o timeline.svg",
    ],
)
def test_several_processes_give_what_one_gives(args):
    tracks = simulate(3, ranks=8)[0]
    trace = archive(*(retimed(t, lambda x, r=r: x + 9000 * r) for r, t in enumerate(tracks)))
    command = ["trace", *args.split(), trace, "--format", "csv"]
    pictures = Path().glob
    alone = run(*command)
    drawn = [file.rename("alone").read_text() for file in pictures("*.svg")]
    shared = on_processes(3, *command)
    assert (shared.returncode, shared.stdout) == (0, alone.stdout)
    assert shared.stderr.count(alone.stderr) == 1
    assert [file.read_text() for file in pictures("*.svg")] == drawn


def test_a_failure_on_one_process_ends_all():
    trace = projections(Path("logs"), ["6 0; 7 9", "6 0; 7 9", "6 0; x"])
    shared = on_processes(3, "trace", "usage", trace)
    assert (shared.returncode, shared.stdout) == (2, "")
    assert shared.stderr.count(start("trace", "usage", trace).stderr) == 1


@pytest.mark.parametrize(
    "view", ["flat", "timeline", "histogram", "messages", "waits", "critical-path"]
)
def test_a_window_in_which_nothing_happens(view):
    command = [
        "trace",
        view,
        archive(call("a", 0, 1), call("a", 99, 100)),
        "--from=9us",
        "--to=20us",
    ]
    assert ask(*command) == []
    done = start(*command, "-o", "empty.svg")
    assert done.returncode == 0 or "nothing to draw" in done.stderr
