"""Where a parallel program's time goes, how it will scale, and which commit changed that.

    study = treering.read("profiles/")
    study.to_pandas()
    study.scaling("strong")

The analyses are those of the `treering` command, run by the same C library. Each takes the
command's options as keywords: `top=5` is `--top 5`, and `group_by=["a", "b"]` repeats `--group-by`.
"""

from treering._assessment import assess, roofline
from treering._errors import Error, InputError, Note, UsageError
from treering._frames import from_pandas
from treering._history import History
from treering._library import version as _version
from treering._measure import compare, profile, run
from treering._nodes import Node
from treering._results import Chart, Report, Result, command, report
from treering._study import Study, read
from treering._trace import Trace

__version__ = _version()
__all__ = [
    "Chart",
    "Error",
    "History",
    "InputError",
    "Node",
    "Note",
    "Report",
    "Result",
    "Study",
    "Trace",
    "UsageError",
    "assess",
    "command",
    "compare",
    "from_pandas",
    "profile",
    "read",
    "report",
    "roofline",
    "run",
]
