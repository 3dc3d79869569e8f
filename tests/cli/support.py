"""Running the program, and reading what it prints."""

import csv
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared" / "corpus" / "profiles"
PROGRAM = Path(os.environ.get("TREERING", ROOT / "build" / "treering")).resolve()
# Without what a CI service says of its own job: no test may find a real token or request.
OUTSIDE = ("CI_", "GH_", "GIT_", "GITHUB_", "GITLAB_", "TREERING_APP_", "SLURM_", "SBATCH_")
OUTSIDE += ("LD_PRELOAD",)  # ASan is put into Python for the library's sake, and not into git
ENVIRONMENT = {name: text for name, text in os.environ.items() if not name.startswith(OUTSIDE)} | {
    "ASAN_OPTIONS": "handle_sigill=1:exitcode=70",  # since 1 is the status of a gate that fails
    "LSAN_OPTIONS": f"suppressions={ROOT}/tests/leaks.supp:print_suppressions=0",
    "SLURM_CONF": os.devnull,  # so that no test reaches a site's Slurm
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


def start(*args, **options):
    options = {"env": ENVIRONMENT, "capture_output": "stdout" not in options} | options
    return subprocess.run([PROGRAM, *map(str, args)], text=True, timeout=120, **options)


def run(*args):
    """A command that must succeed."""
    done = start(*args)
    assert done.returncode == 0, done.stderr
    return done


def ask(*args):
    end = args.index("--") if "--" in args else len(args)
    return json.loads(run(*args[:end], "--format", "json", *args[end:]).stdout)


def fails(*args):
    """A command that must end with status 2, one line of explanation, and no result."""
    done = start(*args)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def by_path(rows, key=None):
    """{"main/a": value}, of `key` or else of the first metric."""
    return {
        "/".join(row["path"]): row[key] if key else next(iter(row["metrics"].values()))
        for row in rows
    }


def values(*args):
    return by_path(ask("table", *args))


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def svg_texts(path):
    return [e.text for e in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]
