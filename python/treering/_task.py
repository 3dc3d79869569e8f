"""Asking the library a question, and rendering the analysis that it gives."""

import ctypes
import threading
from collections.abc import Callable, Iterable, Mapping

from treering import _library
from treering._errors import check, warn
from treering._library import FORMS, Buffer, Handle, Loan, Message, RenderOptions, c, decode, encode
from treering._options import Input, Option, Part, Word, input_words, option_name, option_words


def _call(context: int, function: Callable[[Message], int], *, tell: bool) -> tuple[int, list[str]]:
    """The status and the notes of a call, which Ctrl-C cancels. It raises the call's error.

    Python handles signals only between bytecodes, so the call gets a thread of its own. `function`
    has to hold on to all that the call uses, since that thread may outlast this function.
    """
    message, statuses = Message(), []
    worker = threading.Thread(target=lambda: statuses.append(function(message)), name="treering")
    try:
        worker.start()
        worker.join()
    except BaseException:
        c.tr_context_cancel(context)
        raise
    notes: list[str] = []
    while (note := c.tr_context_note(context, len(notes))) is not None:
        notes.append(decode(note))
    warn(notes if tell else ())
    check(statuses[0], message)
    return statuses[0], notes


class Task:
    """A question that has been answered. It holds the analysis, and renders it on demand.

    With a `form` it only prepares that one. Without, it does all that the command does.
    """

    def __init__(self, name: str, words: Iterable[Word], form: str | None = None) -> None:
        handle = self._handle = Handle(c.tr_task_new(encode(name)), c.tr_task_free)
        parts = []
        for word in words:
            if isinstance(word, Part):
                c.tr_task_add_study(handle.address, word.handle.address, word.runs, word.nodes)
                parts.append(word)
            else:
                c.tr_task_add_word(handle.address, encode(word))

        def run(message: Message, _studies: list[Part] = parts) -> int:
            if form:
                return int(c.tr_task_prepare(handle.address, FORMS[form], message))
            return int(c.tr_task_run(handle.address, message))

        status, self.notes = _call(c.tr_task_context(handle.address), run, tell=True)
        self.passed = status == _library.OK

    @property
    def _analysis(self) -> int:
        return int(c.tr_task_analysis(self._handle.address))

    @property
    def output(self) -> str:
        """What the command has printed, unless that was its table."""
        return decode(c.tr_task_output(self._handle.address))

    def take_study(self) -> Handle:
        return Handle(c.tr_task_take_study(self._handle.address))

    def table(self) -> Handle | Loan:
        if lent := c.tr_task_result(self._handle.address):
            return Loan(lent, self._handle)
        context, table = Handle(c.tr_context_new(), c.tr_context_free), ctypes.c_void_p()

        def run(message: Message) -> int:
            return int(c.tr_analysis_table(table, context.address, self._analysis, message))

        _call(context.address, run, tell=False)
        return Handle(table.value or 0, c.tr_result_free)

    def renders_with(self, keyword: str) -> bool:
        """True if the option changes only how the analysis is shown."""
        return bool(c.tr_analysis_renders_with(self._analysis, encode(option_name(keyword))))

    def render(self, form: str, options: Mapping[str, Option], *, tell: bool = False) -> bytes:
        words = [encode(word) for word in option_words(options)]
        how = RenderOptions(size=ctypes.sizeof(RenderOptions), form=FORMS[form])
        how.words = (ctypes.c_char_p * (len(words) + 1))(*words)
        context, buffer = Handle(c.tr_context_new(), c.tr_context_free), Buffer()

        def run(message: Message) -> int:
            return int(c.tr_analysis_render(buffer, context.address, self._analysis, how, message))

        _call(context.address, run, tell=tell)
        rendered = ctypes.string_at(buffer.data, buffer.size)
        c.tr_buffer_clear(buffer)
        return rendered


class Question:
    """A command's name, with its inputs and options."""

    def __init__(self, name: str, inputs: Iterable[Input], options: dict[str, Option]) -> None:
        self.name, self._options = name, options
        self._inputs = list(input_words(inputs))

    def ask(self, form: str | None = None, /, **more: Option) -> Task:
        return Task(self.name, [*self._inputs, *option_words(self._options | more)], form)
