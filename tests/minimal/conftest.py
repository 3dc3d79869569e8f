"""These tests are for the preset `minimal`: ThreadSanitizer, and no optional library."""

from cli.conftest import _in_scratch_folder  # noqa: F401
from support import ENVIRONMENT, ROOT

ENVIRONMENT["TSAN_OPTIONS"] = f"halt_on_error=1:suppressions={ROOT}/tests/minimal/races.supp"
