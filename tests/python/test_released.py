"""The public surface, against tests/released.json: what is listed there has to stay.

After an addition, `UPDATE_RELEASED=1 pytest tests/python/test_released.py` puts it on the list.
"""

import inspect
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from assessing import node, save
from histories import history, noisy
from profiles import per_rank
from support import ROOT, run, start
from test_project import listed_commands
from writers.traces import TWO_PROCESSORS, projections

import treering

LIST = ROOT / "tests/released.json"
KERNELS = "region,time [s],flops,bytes\nk,1,1e9,1e9\n"
TIMINGS = "cores,seconds\n1,8\n2,4\n4,3\n"
QUESTIONS = [
    *(f"{name} sweep" for name in ("info", "tree", "table", "flat", "imbalance", "stats")),
    "info sweep --group-by compiler",
    "table sweep --group-by compiler",
    "table sweep --reduce none",
    "stats sweep --compare compiler=gcc compiler=clang",
    "stats sweep --derive twice=2*time --correlate -m time -m twice",
    "diff sweep/gcc-2.cali sweep/clang-2.cali",
    "scaling sweep --scaling strong --group-by compiler",
    "model sweep --predict ranks=64 --group-by compiler",
    "model sweep --predict ranks=64 --where compiler=gcc --advise",
    "model sweep --group-by compiler --expect ranks",
    *(c + " logs" for c in ["trace", *listed_commands()] if re.match("trace(?! gpu)", c)),
    "trace gpu.json",
    *(f"trace gpu gpu.json --by {subject}" for subject in ("gpu", "kernel", "host")),
    "trace messages logs --over-time",
    "assess --timings timings.csv --node-cores 4",
    "machine machine.json",
    "roofline kernels.csv machine.json",
    "compare sweep/gcc-2.cali sweep/clang-2.cali",
    "history add store h.csv",
    "history changes h.csv",
    "history export h.csv",
    "run -r 1 -- true",
    "run --dry-run -- true",
]


def options():
    """An option with its letter, the number of its values, and each of its choices."""
    for command in ["trace", *listed_commands()]:
        text = run(*command.split(), "--help").stdout
        names = set()
        for letter, name, value in re.findall(r"^  (?:(-\w), )?(--[\w-]+)((?: \S+)*)", text, re.M):
            names |= {name + " _" * len(value.split()), f"{letter} is {name}" if letter else ""}
            if re.fullmatch(r" [a-z_|]+", value):
                names |= {f"{name} {choice}" for choice in value.strip().split("|")}
        yield f"treering {command}", names - {""}


def keys_of(value, above=""):
    """Less those that are the user's own, as the names of metrics are."""
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, above)}
    if not isinstance(value, dict) or re.search(r"\b(metadata|at|lead|values)\.$", above):
        return set()
    return {key for k, v in value.items() for key in {above + k} | keys_of(v, f"{above}{k}.")}


def json_keys():
    for compiler, work in (("gcc", 64), ("clang", 32)):
        for p in (1, 2, 4, 8, 16):
            ranks = [f"main 1 {{work {work / p + rank / 64}}}" for rank in range(p)]
            per_rank(f"sweep/{compiler}-{p}.cali", *ranks, compiler=compiler)
    projections(Path("logs"), TWO_PROCESSORS)
    shutil.copy(ROOT / "examples/traces/gpu.json", ".")
    history(solver=noisy(1, 2))
    save("kernels.csv", KERNELS), save("timings.csv", TIMINGS), node()
    for question in QUESTIONS:
        first, dashes, rest = question.partition(" -- ")
        done = start(*f"{first} --format json{dashes}{rest}".split())
        assert done.returncode < 2, done.stderr
        keys = keys_of(json.loads(done.stdout))
        assert keys, question
        yield f"JSON of {question}", keys


def declarations():
    for header in [*ROOT.glob("include/treering/*.h"), ROOT / "probe/include/treering/probe.h"]:
        text = " ".join(
            re.sub(r"/\*.*?\*/|^#.*?$", "", header.read_text(), flags=re.S | re.M).split()
        )
        functions = re.findall(r"(?:TR_API|static inline) (?:TR_MUST_USE )?([^(]*\([^)]*\))", text)
        yield header.name, {*functions, *re.findall(r"TR_\w+ = \w+", text)}


def parameters(function):
    """Those that can be given by their place have its number."""
    names = set()
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**", p.KEYWORD_ONLY: p.name}
        names.add(stars.get(p.kind, f"{place} {p.name}"))
    return names - {"0 self"}


def python_names():
    for name in treering.__all__:
        public = getattr(treering, name)
        if not inspect.isclass(public):
            yield f"treering.{name}()", parameters(public)
            continue
        members = {key: value for key, value in vars(public).items() if not key.startswith("_")}
        yield f"treering.{name}", set(members)
        if public in (treering.Trace, treering.History):  # the others come from the package
            yield f"treering.{name}()", parameters(public)
        for key, member in members.items():
            if inspect.isfunction(member):
                yield f"treering.{name}.{key}()", parameters(member)


@pytest.mark.release_only
def test_what_was_released_is_still_there_and_what_is_new_is_listed():
    released = {part: set(names) for part, names in json.loads(LIST.read_text()).items()}
    today = dict([*options(), *json_keys(), *declarations(), *python_names()])
    assert released.keys() - today.keys() == set()
    assert {part: lost for part in released if (lost := released[part] - today[part])} == {}
    if os.environ.get("UPDATE_RELEASED"):
        lines = (f"{json.dumps(part)}: {json.dumps(sorted(today[part]))}" for part in sorted(today))
        LIST.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    else:
        assert today == released
