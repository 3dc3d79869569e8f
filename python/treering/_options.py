"""Inputs and keywords, as the library's table of options takes them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from treering._library import Handle

TWO_NUMBERS = ("chart_figsize", "chart_yaxis_limits", "thresholds")


@runtime_checkable
class HasStudy(Protocol):
    _handle: Handle


@dataclass(frozen=True)
class Part:
    """Some of a study: a byte for each run or node says whether it counts."""

    handle: Handle
    runs: bytes | None = None
    nodes: bytes | None = None


PathLike: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = PathLike | HasStudy | Iterable["Input"]
Scalar: TypeAlias = PathLike | float | bool
Option: TypeAlias = Scalar | Iterable[Scalar] | Mapping[str, object] | None
Word: TypeAlias = str | Part


def input_words(inputs: Iterable[Input]) -> Iterator[Word]:
    for item in inputs:
        if isinstance(item, str | os.PathLike):
            path = os.path.expanduser(item)
            yield f"./{path}" if path.startswith("-") else path
        elif isinstance(item, HasStudy):
            yield Part(item._handle)
        elif isinstance(item, Iterable) and not isinstance(item, bytes):
            yield from input_words(item)
        else:
            raise TypeError(f"an input is a path or a study, not {item!r}")


@contextmanager
def as_file(content: bytes) -> Iterator[str]:
    """The path of a file that exists only in memory."""
    with open(os.memfd_create("treering"), "wb") as file:
        file.write(content)
        file.flush()
        yield f"/dev/fd/{file.fileno()}"


def as_text(value: object) -> str:
    if isinstance(value, list | tuple | set | range | np.ndarray):
        return ",".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def pairs(values: Mapping[str, object]) -> list[str]:
    return [f"{key}={as_text(value)}" for key, value in values.items()]


def option_name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def option_words(options: Mapping[str, Option]) -> Iterator[str]:
    """A list repeats the option, unless that takes two numbers. A mapping gives it KEY=VALUE."""
    for keyword, value in options.items():
        flag = "--" + option_name(keyword)
        if isinstance(value, bool | np.bool_):
            yield from [flag] if value else []
        elif isinstance(value, Mapping):
            yield from (f"{flag}={pair}" for pair in pairs(value))
        elif isinstance(value, Iterable) and not isinstance(value, str):
            texts = [as_text(item) for item in value]
            yield from [flag, *texts] if keyword in TWO_NUMBERS else (f"{flag}={t}" for t in texts)
        elif value is not None:
            yield f"{flag}={as_text(value)}"
