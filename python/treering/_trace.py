"""Views of a trace."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from treering._options import Option, PathLike, as_text
from treering._results import Chart, Result, chart_of
from treering._task import Question

Time: TypeAlias = float | str | None


class Trace:
    """A trace, or an excerpt of one. Each view streams it from disk, so it may exceed the memory.

    Times count from the first event, in seconds or as "20ms". `ranks` is a list, or a text such as
    "0-63:8". `read(path)` makes a study of a trace, for the analyses of profiles.
    """

    def __init__(
        self,
        *paths: PathLike,
        from_: Time = None,
        to: Time = None,
        ranks: str | int | Iterable[int] | None = None,
        **options: Option,
    ) -> None:
        if isinstance(ranks, Iterable) and not isinstance(ranks, str):
            ranks = as_text(list(ranks))
        self._paths, self._options = paths, options | {"from_": from_, "to": to, "ranks": ranks}

    def __repr__(self) -> str:
        return f"<treering.Trace of {', '.join(map(str, self._paths))}>"

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def _question(self, command: str, options: dict[str, Option]) -> Question:
        return Question(command, self._paths, self._options | options)

    def _view(self, name: str, options: dict[str, Option]) -> Result:
        return Result(self._question(f"trace {name}", options), draws=name != "info")

    def summary(self, **options: Option) -> Result:
        """The largest loss and its cause, the efficiencies, and the top waits and regions."""
        return Result(self._question("trace", options))

    def info(self, **options: Option) -> Result:
        """The numbers of ranks, events, messages and repairs."""
        return self._view("info", options)

    def flat(self, **options: Option) -> Result:
        """The calls and the time of each region."""
        return self._view("flat", options)

    def timeline(self, **options: Option) -> Chart:
        """A row for each rank, with arrows for messages."""
        return chart_of(self._question("trace timeline", options))

    def time_profile(self, intervals: int | None = None, **options: Option) -> Result:
        """What all ranks together do in each interval of time."""
        return self._view("time-profile", options | {"intervals": intervals})

    def usage(self, **options: Option) -> Result:
        """How each rank divides its time."""
        return self._view("usage", options)

    def histogram(
        self, of: Literal["durations", "time", "sizes", "idle"] = "durations", **options: Option
    ) -> Result:
        """Calls by duration, their time, messages by size, or ranks by idleness."""
        return self._view("histogram", options | {"of": of})

    def outliers(self, by: str | None = None, **options: Option) -> Result:
        """The few ranks that stand out."""
        return self._view("outliers", options | {"by": by})

    def messages(self, **options: Option) -> Result:
        """Who sends how much to whom, or with `over_time=True` when."""
        return self._view("messages", options)

    def waits(self, **options: Option) -> Result:
        """Who waited, where, for how long, and because of whom."""
        return self._view("waits", options)

    def causes(self, **options: Option) -> Result:
        """The code that made others wait, directly or through a chain."""
        return self._view("causes", options)

    def what_if(self, *regions: str, speedup: float | None = None, **options: Option) -> Result:
        """How much sooner the run ends if a region is balanced, or `speedup` times as fast."""
        return self._view("what-if", options | {"region": list(regions), "speedup": speedup})

    def critical_path(self, **options: Option) -> Result:
        """The call paths that decide how long the run takes."""
        return self._view("critical-path", options)

    def efficiency(self, **options: Option) -> Result:
        """POP's metrics: load balance, serialisation and transfer."""
        return self._view("efficiency", options)

    def gpu(self, by: str | None = None, **options: Option) -> Result:
        """Compute, communication, copies and idleness, by "gpu", "stream", "kernel" or "host"."""
        return self._view("gpu", options | {"by": by})
