"""`history plot`, `export` and `wiki`."""

import json
import re
from pathlib import Path

from gits import bare, git
from histories import history, noisy, table
from support import ask, fails, read_csv, run, svg_texts


def test_a_plot_names_its_series_and_marks_the_step():
    run("history", "plot", history(a=[10] * 20 + [12] * 20, b=[5] * 40), "-o", "h.svg")
    texts = svg_texts("h.svg")
    assert {"a", "b"} <= set(texts)
    assert any("+20" in text and "c20" in text for text in texts)
    assert ".svg" in fails("history", "plot", "h.csv", "-o", "h.txt")


def test_each_value_gets_one_time_stamped_line():
    file = table([["c0", "2026-01-02", '"a ""b""\nc"', 1.5], ["c1", "2026-01-03", "d", 2]])
    assert run("history", "export", file).stdout.splitlines() == [
        '2026-01-02T00:00:00Z commit=c0 benchmark="a \\"b\\"\\u000ac" metric=value value=1.5',
        "2026-01-03T00:00:00Z commit=c1 benchmark=d metric=value value=2",
    ]


def test_exported_csv_is_safe_in_a_spreadsheet_and_reads_back():
    file = history(**{"=1+1": noisy(10, 12)})
    run("history", "export", file, "-o", "out.csv")
    assert read_csv("out.csv")[0]["benchmark"] == "'=1+1"
    assert ask("history", "changes", "out.csv") == ask("history", "changes", file) != []


def test_elasticsearch_documents_keep_their_names():
    def bulk(rows):
        lines = run(
            "history", "export", table(rows), "--format", "elasticsearch"
        ).stdout.splitlines()
        return {
            json.loads(a)["index"]["_id"]: json.loads(b)
            for a, b in zip(lines[::2], lines[1::2], strict=True)
        }

    rows = [["c0", "2026-01-02", "a", 1]] * 2
    first, later = bulk(rows), bulk([["c1", "2026-01-01", "b", 3], *rows])
    assert [(d["@timestamp"], d["value"]) for d in first.values()] == [
        ("2026-01-02T00:00:00Z", 1)
    ] * 2
    assert first.items() < later.items()
    assert {type(d["value"]) for d in later.values()} == {float}  # or the index rounds them all


def test_ginkgos_lists_lead_to_the_files():
    run("history", "export", history(**{"../a": [1, 2]}), "--format", "ginkgo", "-o", "gpe")
    (data,), (plot,) = (
        json.loads(Path(f"gpe/{kind}/list.json").read_text()) for kind in ("data", "plots")
    )
    assert ".." not in Path(data["file"]).parts
    assert [run["value"] for run in json.loads(Path("gpe/data", data["file"]).read_text())] == [
        1,
        2,
    ]
    assert Path("gpe/plots", plot["file"]).is_file()


def test_a_wiki_gets_linked_pages_and_no_commit_when_nothing_changed():
    remote = bare("app.wiki.git")
    file = history(**{"a/b: @all": [10] * 20 + [12] * 20})
    run("history", "wiki", file, "-o", remote)
    run("history", "wiki", file, "-o", remote)
    git("clone", "-q", remote, "wiki")
    assert git("-C", "wiki", "rev-list", "--count", "HEAD") == "1"
    index = Path("wiki/Performance.md").read_text()
    assert "| `a/b: @all` |" in index
    assert "+20.0% at `c20`" in index
    name = re.search(r"\]\(([\w.-]+)\)", index)[1]
    chart = re.search(r"!\[.*\]\((.*)\)", Path(f"wiki/{name}.md").read_text())[1]
    assert any("c20" in text for text in svg_texts(f"wiki/{chart}"))
