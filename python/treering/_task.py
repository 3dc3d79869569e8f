"""Running one of the library's commands: keywords to words, and its status to an exception."""

import os
import sys
import threading
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np

from treering import _library
from treering._library import Handle, Message, c, decode, encode

TWO_NUMBERS = ("chart_figsize", "chart_yaxis_limits", "thresholds")


class Error(Exception):
    """A failure, with the message that the command line would print."""


class InputError(Error):
    """A file is unreadable, malformed or past a limit."""


class UsageError(Error, ValueError):
    """The request does not fit the data: an unknown metric, say."""


class Note(UserWarning):
    """What to know about a result. `quiet=True` or a warnings filter hides it."""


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


def as_text(value: object) -> str:
    if isinstance(value, list | tuple | set):
        return ",".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def pairs(values: Mapping[str, object]) -> list[str]:
    return [f"{key}={as_text(value)}" for key, value in values.items()]


def option_words(options: Mapping[str, Option]) -> Iterator[str]:
    """A list repeats the option, unless that takes two numbers. A mapping gives it KEY=VALUE."""
    for keyword, value in options.items():
        flag = "--" + keyword.rstrip("_").replace("_", "-")
        if isinstance(value, bool | np.bool_):
            yield from [flag] if value else []
        elif isinstance(value, Mapping):
            yield from (f"{flag}={pair}" for pair in pairs(value))
        elif isinstance(value, Iterable) and not isinstance(value, str):
            texts = [as_text(item) for item in value]
            yield from [flag, *texts] if keyword in TWO_NUMBERS else (f"{flag}={t}" for t in texts)
        elif value is not None:
            yield f"{flag}={as_text(value)}"


def check(status: int, message: Message) -> None:
    if status not in (_library.OK, _library.GATE_FAILED):
        raise (UsageError if status == _library.BAD_REQUEST else InputError)(decode(message.text))


def warn(notes: Iterable[str]) -> None:
    """Blame the first caller outside this package, whose line the user will recognise."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)


class Task:
    """A command that has run. It lends out its result for as long as it lives."""

    def __init__(self, command: str, words: Iterable[Word], *, tell: bool = True) -> None:
        self._words = list(words)  # keeps their studies alive
        self.address: int = c.tr_task_new(encode(command))
        weakref.finalize(self, c.tr_task_free, self.address).atexit = False
        for word in self._words:
            if isinstance(word, Part):
                c.tr_task_add_study(self.address, word.handle.address, word.runs, word.nodes)
            else:
                c.tr_task_add_word(self.address, encode(word))
        self._message, self._status = Message(), _library.OK
        self._wait()
        self.passed = self._status == _library.OK
        self.notes: list[str] = []
        while (note := c.tr_task_note(self.address, len(self.notes))) is not None:
            self.notes.append(decode(note))
        warn(self.notes if tell else ())
        check(self._status, self._message)

    def _run(self) -> None:
        self._status = c.tr_task_run(self.address, self._message)

    def _wait(self) -> None:
        """Python handles signals only between bytecodes, so the call gets a thread of its own."""
        worker = threading.Thread(target=self._run, name="treering")
        try:
            worker.start()
            worker.join()
        except BaseException:
            c.tr_task_cancel(self.address)
            raise

    @property
    def output(self) -> str:
        return decode(c.tr_task_output(self.address))

    def take_study(self) -> Handle:
        return Handle(c.tr_task_take_study(self.address))
