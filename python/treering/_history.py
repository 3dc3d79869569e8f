"""Results over commits."""

import pandas as pd

from treering._columns import Columns
from treering._options import Input, Option, PathLike
from treering._results import Chart, Report, Result, chart_of, report_of
from treering._task import Question


class History:
    """A store (a folder, a clone or a URL), or files of results. It is read anew by each method.

    The options choose from it, as in `History(".", branch="results", benchmark="solver*")`.
    """

    def __init__(self, *sources: PathLike, **options: Option) -> None:
        self._sources, self._options = sources, options

    def __repr__(self) -> str:
        return f"<treering.History of {', '.join(map(str, self._sources))}>"

    def _question(self, command: str, options: dict[str, Option]) -> Question:
        return Question(f"history {command}", self._sources, self._options | options)

    def add(self, *inputs: Input, **options: Option) -> None:
        """Store records, profiles or other tools' results: `add("runs", commit="v2.1")`."""
        branch = {"branch": self._options.get("branch")}
        Question("history add", [*self._sources, *inputs], branch | options).ask()

    def to_pandas(self, **options: Option) -> pd.DataFrame:
        """A row for each value of each benchmark and region."""
        return Columns(self._question("export", options).ask()).to_pandas()

    def changes(self, min_change: str | None = None, **options: Option) -> Result:
        """The commits at which something stepped, by at least `min_change` such as "3%"."""
        return Result(self._question("changes", options | {"min_change": min_change}))

    def chart(self, **options: Option) -> Chart:
        """The values over the commits, with their steps."""
        return chart_of(self._question("plot", options))

    def report(self, **options: Option) -> Report:
        """One interactive page, as `treering history site` writes it."""
        return report_of(self._question("site", options))
