"""What analyses return, and how it shows in a terminal or a notebook."""

import base64
import html
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from treering._columns import Columns
from treering._errors import InputError, UsageError
from treering._library import decode
from treering._options import Input, Option, PathLike
from treering._task import Question, Task


class Chart:
    """A picture. A notebook shows it."""

    def __init__(self, name: str, task: Task, options: dict[str, Option], *, tell: bool) -> None:
        self._name, self._task, self._options = name, task, options
        self.svg = decode(task.render("svg", options, tell=tell))

    def save(self, path: PathLike) -> None:
        """Write it as SVG, PNG or PDF, by the extension."""
        form = Path(path).suffix.lower()[1:]
        if form not in ("svg", "png", "pdf"):
            raise ValueError(f"{os.fspath(path)}: a chart is saved as .svg, .png or .pdf")
        picture = self._task.render(form, self._options)
        try:
            Path(path).write_bytes(picture)
        except OSError as error:
            raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from error

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<treering.Chart of {self._name}>"


def chart_of(question: Question, **more: Option) -> Chart:
    return Chart(question.name, question.ask("svg", **more), {}, tell=True)


class Result:
    """An analysis. It prints as the command does, and a notebook shows its chart too.

    All its forms show the inputs as they were when it was made.
    """

    def __init__(self, question: Question, *, draws: bool = False) -> None:
        self._question, self._draws = question, draws
        self._task = question.ask()
        self.notes: list[str] = self._task.notes
        self.passed: bool = self._task.passed
        """False if a gate such as `expect=` failed, where the command would exit with 1."""

    def to_pandas(self) -> pd.DataFrame:
        """The table of `--format csv`, with all rows and digits."""
        return Columns(self._task).to_pandas()

    def to_json(self) -> Any:  # noqa: ANN401
        """What `--format json` prints, as lists and dictionaries."""
        return json.loads(self._task.render("json", {}))

    def to_markdown(self) -> str:
        return decode(self._task.render("md", {}))

    def chart(self, **options: Option) -> Chart:
        """Its chart. The options are the command's: `chart="loss"`, `chart_title="..."`.

        One that changes the analysis itself, such as `metric`, asks for a new one.
        """
        if all(self._task.renders_with(keyword) for keyword in options):
            return Chart(self._question.name, self._task, options, tell=False)
        return chart_of(self._question, **options)

    @cached_property
    def _text(self) -> str:
        try:
            return (self._task.output or decode(self._task.render("text", {}))).rstrip("\n")
        except UsageError:  # it only wrote a chart or a page
            return f"<treering.Result of {self._question.name}>"

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        text = f'<pre style="line-height: 1.25; white-space: pre">{html.escape(self._text)}</pre>'
        if not self._draws:
            return text
        try:
            picture = base64.b64encode(self.chart().svg.encode()).decode()
        except ValueError as error:  # the numbers stand even where they make no chart
            return f"{text}<p>No chart: {html.escape(str(error))}</p>"
        source = f"data:image/svg+xml;base64,{picture}"
        return f'{text}<img alt="{self._question.name}" style="max-width: 100%" src="{source}">'


class Report:
    """A self-contained interactive page. A notebook shows it in a frame."""

    def __init__(self, page: str) -> None:
        self.html = page

    def save(self, path: PathLike) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        return (
            '<div><iframe title="treering report" sandbox="allow-scripts allow-downloads" '
            'style="width: 100%; height: 80vh; border: 0" '
            f'srcdoc="{html.escape(self.html)}"></iframe></div>'
        )

    def __repr__(self) -> str:
        return f"<treering.Report of {len(self.html) // 1000} kB>"


def report_of(question: Question) -> Report:
    return Report(decode(question.ask("html").render("html", {})))


def command(name: str, /, *inputs: Input, **options: Option) -> Result:
    """Any analysis by its name on the command line, on files or studies.

    `command("trace waits", "run.otf2", top=5)` is `treering trace waits run.otf2 --top 5`.
    """
    return Result(Question(name, inputs, options))


def report(*inputs: Input, **options: Option) -> Report:
    """One interactive page for studies, profiles, a trace or an assessment."""
    return report_of(Question("report", inputs, options))
