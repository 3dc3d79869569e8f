"""What a study's page shows, held against the command line."""

import shlex

from browsing import close, column
from support import ask, by_path, run


def assert_scaling_is(page, *arguments):
    rows = ask("scaling", *arguments)
    wholes = {str(row["at"]["ranks"]): row for row in rows if not row["path"]}
    drawn = page.chart("Efficiency")
    assert {x: y for (name, x), y in drawn.items() if name == "whole run"} == close(
        {x: row["efficiency"] for x, row in wholes.items()}
    )
    last = max(row["at"]["ranks"] for row in rows)
    lost = {row["name"]: row["lost"] for row in rows if row["path"] and row["at"]["ranks"] == last}
    shown = column(page.csv("The regions that scale worst"), "efficiency lost")
    assert {name.split(" ‹")[0]: value for name, value in shown.items()} == close(lost)


def assert_models_are(page, target, *arguments, metric="time", unit=" [s]"):
    """Returns the table, and the command's models by their paths."""
    models = ask("model", *arguments, "--metric", metric, "--exclusive", "--predict", target)
    predictions = by_path(models, "predictions")
    rows = page.csv("Models")
    assert rows[0]["target"] == target
    for title, key in (("forecast", "value"), ("low", "low"), ("high", "high")):
        assert column(rows, title + unit) == close({p: f[0][key] for p, f in predictions.items()})
    return rows, {"/".join(model["path"]): model for model in models}


def commands(page):
    """Those that a file names in place of an answer, by their first words."""
    lines = map(shlex.split, page.page.locator(".lacking .command").all_inner_texts())
    return {words[1]: words[2:] for words in lines}


def write_answer(page):
    """Runs the `report` that the file names, and returns the new file."""
    words = commands(page)["report"]
    run("report", *words)
    return words[-1]
