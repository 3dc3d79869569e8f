"""What analyses return, and how it shows in a terminal or a notebook."""

import base64
import html
import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from treering._columns import Columns
from treering._task import Input, Option, PathLike, Task, input_words, option_words, warn


class Call:
    """A command with its inputs and options, which can be run again for another form of output."""

    def __init__(self, name: str, inputs: Iterable[Input], options: dict[str, Option]) -> None:
        self.name, self.options = name, options
        self._inputs = list(input_words(inputs))

    def run(self, *, tell: bool = False, **more: Option) -> Task:
        return Task(self.name, [*self._inputs, *option_words(self.options | more)], tell=tell)

    def text(self, form: str) -> str:
        return self.run(format=form, output=None).output

    def file(self, name: str, *, tell: bool = False, **more: Option) -> str:
        with TemporaryDirectory() as folder:
            notes = self.run(tell=False, **more | {"output": Path(folder, name)}).notes
            warn(note for note in notes if tell and folder not in note)  # "wrote FILE" is no news
            return Path(folder, name).read_text(encoding="utf-8")


class Chart:
    """A picture. A notebook shows it."""

    def __init__(self, call: Call, *, tell: bool = False, **options: Option) -> None:
        self._call, self._options = call, options
        self.svg = call.file("chart.svg", tell=tell, **options)

    def save(self, path: PathLike) -> None:
        """Write it as SVG, PNG or PDF, by the extension."""
        if Path(path).suffix.lower() not in (".svg", ".png", ".pdf"):
            raise ValueError(f"{os.fspath(path)}: a chart is saved as .svg, .png or .pdf")
        self._call.run(tell=False, **self._options | {"output": path})

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<treering.Chart of {self._call.name}>"


class Result:
    """An analysis. It prints as the command does, and a notebook shows its chart too."""

    def __init__(self, call: Call, *, draws: bool = False) -> None:
        self._call, self._draws = call, draws
        self._task = call.run(tell=True)
        self.notes: list[str] = self._task.notes
        self.passed: bool = self._task.passed
        """False if a gate such as `expect=` failed, where the command would exit with 1."""

    def to_pandas(self) -> pd.DataFrame:
        """The table of `--format csv`, with all rows and digits."""
        is_text = self._call.options.get("format") or self._call.options.get("output")
        task = self._call.run(format=None, output=None) if is_text else self._task
        return Columns(task).to_pandas()

    def to_json(self) -> Any:  # noqa: ANN401
        """What `--format json` prints, as lists and dictionaries."""
        return json.loads(self._call.text("json"))

    def to_markdown(self) -> str:
        return self._call.text("md")

    def chart(self, **options: Option) -> Chart:
        """Its chart. The options are the command's: `chart="loss"`, `chart_title="..."`."""
        return Chart(self._call, tell=False, **options)

    @cached_property
    def _text(self) -> str:
        return (self._task.output or self._call.text("text")).rstrip("\n")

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
        return f'{text}<img alt="{self._call.name}" style="max-width: 100%" src="{source}">'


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


def command(name: str, /, *inputs: Input, **options: Option) -> Result:
    """Any analysis by its name on the command line, on files or studies.

    `command("trace waits", "run.otf2", top=5)` is `treering trace waits run.otf2 --top 5`.
    """
    return Result(Call(name, inputs, options))


def report(*inputs: Input, **options: Option) -> Report:
    """One interactive page for studies, profiles, a trace or an assessment."""
    return Report(Call("report", inputs, options).file("report.html", tell=True))
