"""The functions of include/treering, through ctypes, which releases the GIL around each call."""

import ctypes
import os
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from pathlib import Path

OK, BAD_INPUT, BAD_REQUEST, GATE_FAILED = range(4)
NUMBER, FLAG, TEXT, PATH, TEXT_LIST, NUMBER_LIST = range(6)
FORMS = {"text": 0, "csv": 1, "json": 2, "md": 3, "svg": 4, "png": 5, "pdf": 6, "html": 7}
NO_NODE = 0xFFFFFFFF


class Message(ctypes.Structure):
    _fields_ = (("text", ctypes.c_char * 1024),)


class Buffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class RenderOptions(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("form", c_int),
        ("top", c_size_t),
        ("chart", c_char_p),
        ("words", POINTER(c_char_p)),
    )


_OUT, _ERR = POINTER(c_void_p), POINTER(Message)
_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "version": (c_char_p, []),
    "context_new": (c_void_p, []),
    "context_free": (None, [c_void_p]),
    "context_cancel": (None, [c_void_p]),
    "context_note": (c_char_p, [c_void_p, c_size_t]),
    "analysis_table": (c_int, [_OUT, c_void_p, c_void_p, _ERR]),
    "analysis_render": (c_int, [POINTER(Buffer), c_void_p, c_void_p, POINTER(RenderOptions), _ERR]),
    "analysis_renders_with": (ctypes.c_bool, [c_void_p, c_char_p]),
    "buffer_clear": (None, [POINTER(Buffer)]),
    "study_free": (None, [c_void_p]),
    "study_node_count": (c_size_t, [c_void_p]),
    "study_node_name": (c_char_p, [c_void_p, c_uint32]),
    "study_node_parent": (c_uint32, [c_void_p, c_uint32]),
    "study_has_ranks": (ctypes.c_bool, [c_void_p]),
    "study_run_count": (c_size_t, [c_void_p]),
    "study_run_name": (c_char_p, [c_void_p, c_size_t]),
    "study_metric_count": (c_size_t, [c_void_p]),
    "study_combine": (c_int, [_OUT, c_void_p, c_int, c_void_p, _ERR]),
    "study_combine_number": (c_int, [_OUT, c_void_p, c_int, c_double, ctypes.c_bool, _ERR]),
    "task_new": (c_void_p, [c_char_p]),
    "task_free": (None, [c_void_p]),
    "task_add_word": (None, [c_void_p, c_char_p]),
    "task_add_study": (None, [c_void_p, c_void_p, c_char_p, c_char_p]),
    "task_run": (c_int, [c_void_p, _ERR]),
    "task_prepare": (c_int, [c_void_p, c_int, _ERR]),
    "task_context": (c_void_p, [c_void_p]),
    "task_analysis": (c_void_p, [c_void_p]),
    "task_result": (c_void_p, [c_void_p]),
    "task_output": (c_char_p, [c_void_p]),
    "task_take_study": (c_void_p, [c_void_p]),
    "result_free": (None, [c_void_p]),
    "result_row_count": (c_size_t, [c_void_p]),
    "result_column_count": (c_size_t, [c_void_p]),
    "result_column_name": (c_char_p, [c_void_p, c_size_t]),
    "result_column_unit": (c_char_p, [c_void_p, c_size_t]),
    "result_column_type": (c_int, [c_void_p, c_size_t]),
    "result_numbers": (POINTER(c_double), [c_void_p, c_size_t]),
    "result_codes": (POINTER(c_int32), [c_void_p, c_size_t]),
    "result_texts": (POINTER(c_char_p), [c_void_p, c_size_t, POINTER(c_size_t)]),
    "builder_new": (c_void_p, [c_void_p, c_int]),
    "builder_add_run": (c_size_t, [c_void_p, c_char_p]),
    "builder_set_metadata": (None, [c_void_p, c_size_t, c_char_p, c_char_p]),
    "builder_add_node": (c_uint32, [c_void_p, c_uint32, c_char_p]),
    "builder_set_rows": (None, [c_void_p, c_size_t, c_void_p, c_void_p, c_void_p, c_void_p]),
    "builder_add_metric": (None, [c_void_p, c_char_p, c_int, c_void_p]),
    "builder_finish": (c_int, [_OUT, c_void_p, _ERR]),
}


def native(installed: str, built: str) -> Path:
    """A file that came with the package, or is in the build folder that TREERING_BUILD names."""
    build = os.environ.get("TREERING_BUILD")
    return Path(build, built) if build else Path(__file__).with_name("_native") / installed


def _load() -> ctypes.CDLL:
    library = ctypes.CDLL(str(native("lib/libtreering.so", "libtreering.so")))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(library, f"tr_{name}")
        function.restype, function.argtypes = result, arguments
    return library


c = _load()


def version() -> str:
    return str(c.tr_version().decode())


def encode(text: str) -> bytes:
    if "\0" in text:  # C would silently see only what comes before it
        raise ValueError(f"{text!r} has a null character")
    return os.fsencode(text)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


class Handle:
    """Owns an object of the library's: a study, unless `free` is for another kind."""

    def __init__(self, address: int, free: Callable[[int], None] = c.tr_study_free) -> None:
        self.address = address
        # At exit, a thread may still be using it.
        weakref.finalize(self, free, address).atexit = False


@dataclass(frozen=True)
class Loan:
    """An object that lives as long as its owner."""

    address: int
    owner: Handle
