"""The library's statuses as exceptions, and its notes as warnings."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType

from treering import _library
from treering._library import Message, decode


class Error(Exception):
    """A failure, with the message that the command line would print."""


class InputError(Error):
    """A file is unreadable, malformed or past a limit."""


class UsageError(Error, ValueError):
    """The request does not fit the data: an unknown metric, say."""


class Note(UserWarning):
    """What to know about a result. `quiet=True` or a warnings filter hides it."""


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
