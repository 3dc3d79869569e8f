"""`history changes`, and the tables that it reads."""

import json
import random

import pytest
from histories import day, history, noisy, rows_of, table
from profiles import per_rank, write
from support import ask, fails, read_csv, run


def steps(*args):
    return [(row["benchmark"], row["commit"]) for row in ask("history", "changes", *args)]


def test_a_step_is_found_at_its_commit_with_both_levels():
    file = history(a=noisy(10, 12), flat=noisy(5, 5, seed=2))
    (step,) = ask("history", "changes", file)
    assert (step["benchmark"], step["previous"], step["commit"], step["index"]) == (
        "a",
        "c29",
        "c30",
        30,
    )
    assert (step["before"], step["after"], step["change"]) == pytest.approx((10, 12, 0.2), rel=0.05)


@pytest.mark.parametrize(("before", "after"), [(4, 4), (5, 4), (5, 5), (12, 4)])
def test_a_step_is_found_in_a_short_history_without_noise(before, after):
    assert steps(history(a=[100] * before + [150] * after)) == [("a", f"c{before}")]


def test_spikes_are_no_steps():
    values = noisy(10, 10, 10)
    values[20], values[50], values[51] = 30, 15, 16
    assert steps(history(a=values)) == []


def test_wander_is_no_step():
    rng, series = random.Random(1), {}
    for name in range(40):
        level, series[f"w{name}"] = 0, []
        for _ in range(200):
            level = 0.95 * level + rng.gauss(0, 0.01)
            series[f"w{name}"].append(round(1 + level + rng.gauss(0, 0.01), 4))
    assert len(steps(history(**series))) <= 4


def test_the_repeats_of_one_commit_are_one_piece_of_evidence():
    rows = rows_of(a=noisy(10, 10))
    rows[20:21] = [[*rows[20][:3], value] for value in noisy(13)]
    assert steps(table(rows)) == []


def test_exact_values_and_zeros_step_too():
    assert steps(history(a=[100] * 20 + [101] * 20, b=[0] * 20 + [-3] * 20)) == [
        ("a", "c20"),
        ("b", "c20"),
    ]


def test_min_change_hides_small_steps():
    file = history(a=noisy(10, 10.5, 14))
    assert steps(file) == [("a", "c30"), ("a", "c60")]
    assert steps(file, "--min-change", "10%") == [("a", "c60")]


def test_the_latest_commits_look_off_before_they_are_a_step():
    file = history(a=[*noisy(10), 13, 13.1])
    assert steps(file) == []
    assert "looks off since c30" in run("history", "changes", file).stderr
    (suspect,) = ask("history", "changes", file, "--unconfirmed")
    assert (suspect["commit"], suspect["confirmed"]) == ("c30", False)


@pytest.mark.parametrize("setting", ["machine", "threads"])
def test_machines_and_configurations_never_mix(setting):
    rows = [[*row, 1 + (index >= 30)] for index, row in enumerate(rows_of(a=noisy(10, 20)))]
    file = table(rows, headings=f"commit,date,benchmark,value,{setting}")
    assert steps(file) == []
    assert steps(file, "--ignore-key", setting) == [("a", "c30")]


def test_a_region_steps_where_the_whole_run_hides_it():
    for index, (solve, io) in enumerate(
        zip(noisy(4, 5, length=12), noisy(3, 2, length=12, seed=2), strict=True)
    ):
        per_rank(
            f"p/{index}.cali",
            f"main 1 {{solve {solve} io {io}}}",
            commit=f"c{index}",
            launchdate=1767225600 + index,
        )
    found = ask("history", "changes", "p")
    assert [(row["path"], row["commit"], row["verdict"]) for row in found] == [
        (["main", "solve"], "c12", "worse"),
        (["main", "io"], "c12", "better"),
    ]


def spelt(separator=",", date="%Y-%m-%d", mark=".", head="", filler="", headings=None, order=1):
    values = [1500.25 + index % 3 + 300 * (index >= 15) for index in range(30)]
    rows = [
        [f"c{i}", day(i).strftime(date), "é a", str(v).replace(".", mark)]
        for i, v in enumerate(values)
    ]
    lines = [headings or ["commit", "date", "benchmark", "value"], *rows[::order]]
    return head + "".join(separator.join(line) + "\n" + filler for line in lines)


@pytest.mark.parametrize(
    "content",
    [
        spelt(separator=";", mark=",", date="%d.%m.%Y").encode(),
        spelt(separator="\t", date="%m/%d/%Y").encode(),
        spelt(separator=", ", date="%d %b %Y").encode("utf-8-sig"),
        spelt(head="Nightly results\n\n", filler=",,,\n").replace("\n", "\r\n").encode(),
        spelt(headings=["Commit ", "DATE", " Benchmark", "Value"], date="%Y/%m/%d").encode(),
        spelt().replace("é a", "é\u00a0a", 3).encode(),
        spelt(order=-1, date="%Y-%m-%d 00:00:00+00:00").encode(),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_steps(content, tmp_path):
    (tmp_path / "saved.csv").write_bytes(content)
    (step,) = ask("history", "changes", write("clean.csv", spelt()))
    assert (step["commit"], step["date"]) == ("c15", "2026-01-16T00:00:00Z")
    assert ask("history", "changes", "saved.csv") == [step]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,01/02/2026,x,1\nb,02/02/2026,x,1", "day or the month first"),
        ('a,2026-01-01,x,"1,234"', "a decimal mark or a separator of thousands"),
        ("a,2026-01-01,x,1,5", "h.csv:2: 5 cells under 4 headings"),
        ("a,2026-01-01,x,1\nb,soon,x,1", "h.csv:3: 'soon' is not a date"),
        ("a,2026-01-01,x,fast", "expected a number under 'value', found 'fast'"),
        ("a,2026-01-01,,1", "no benchmark"),
        ("", "no values"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(rows, message):
    assert message in fails(
        "history", "changes", write("h.csv", f"commit,date,benchmark,value\n{rows}\n")
    )


def test_an_unknown_benchmark_gets_the_nearest_names():
    assert "'solver'" in fails("history", "changes", history(solver=[1]), "--benchmark", "solvr")


def test_real_histories_get_few_steps_and_the_labelled_ones(corpus):
    folder = corpus.parent / "history"
    assert {row["index"] for row in ask("history", "changes", folder / "hdf5/history.csv")} <= {
        263,
        264,
        265,
        266,
        267,
    }
    assert steps(folder / "mongodb/history.csv", "--benchmark", "real_series") == []
    people = json.loads((folder / "tcpd/annotations.json").read_text())
    found = ask("history", "changes", folder / "tcpd/history.csv")
    scores = [
        tcpd_score([r["index"] for r in found if r["benchmark"] == name], people[name].values())
        for name in {row["benchmark"] for row in read_csv(folder / "tcpd/history.csv")}
    ]
    assert sum(scores) / len(scores) > 0.726  # the best of the peers


def tcpd_score(reports, annotators):
    """F1 with a margin of 5, as van den Burg and Williams define it."""

    def matched(labels):
        left = {0, *reports}
        for label in sorted({0, *labels}):
            left -= {
                min(
                    (r for r in left if abs(r - label) <= 5),
                    key=lambda r: abs(r - label),
                    default=None,
                )
            }
        return len({0, *reports}) - len(left)

    precision = matched(set().union(*annotators)) / len({0, *reports})
    recall = sum(matched(labels) / len({0, *labels}) for labels in annotators) / len(annotators)
    return 2 * precision * recall / (precision + recall)
