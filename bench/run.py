"""run.py TREERING [CASE...]: CPU time and memory, as ratios to peers measured in the same run."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import cases

CASES = {
    case.__name__: case
    for module in pkgutil.iter_modules(cases.__path__)
    for case in import_module(f"cases.{module.name}").CASES
}

if __name__ == "__main__":
    for name in sys.argv[2:] or CASES:
        with TemporaryDirectory() as scratch:
            CASES[name](Path(scratch))
