"""What holds for all tests: which skips CI accepts, and the quick run of `make check`."""

import os
import re
import time

import pytest

OUT_OF_TIME = "there was no time left"
STARTED = time.monotonic()
# No limit, so that a sentence or a row is one line. tests/cli/test_width.py sets other widths.
os.environ["COLUMNS"] = "0"


def pytest_addoption(parser):
    parser.addoption("--near", default="", metavar="PATHS", help="start with the tests of these")
    parser.addoption("--within", type=float, metavar="SECONDS", help="skip what is left by then")
    parser.addoption("--everywhere", action="store_true", help="open pages in all four ways")


def words(text):
    return {word.removesuffix("s") for word in re.findall(r"[a-z0-9]{3,}", text.lower())}


def pytest_collection_modifyitems(config, items):
    """The changed test files come first, and then the tests whose names share words with the
    changed paths. A word in the file's name counts twice."""
    paths = config.getoption("near").split()
    wanted = words(" ".join(paths)) - {"src", "test", "cli"}

    def relevance(item):
        file = item.nodeid.partition("::")[0]
        return file in paths, len(wanted & words(file)) + len(wanted & words(item.nodeid))

    if paths:
        items.sort(key=relevance, reverse=True)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    seconds = item.config.getoption("within")
    if seconds is not None and time.monotonic() - STARTED > seconds:
        pytest.skip(OUT_OF_TIME)


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report):
    if report.skipped and OUT_OF_TIME in str(report.longrepr):
        return "left for make test", "", ""
    return None


def fail_needless_skip(report):
    """CI installs every tool, so a skip there would hide a test for good. No package can give the
    corpus, nor what "this machine" lacks in hardware or permissions."""
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not ("../shared" in reason or reason.startswith(("this machine", OUT_OF_TIME))):
            report.outcome, report.longrepr = "failed", f"CI may not skip this test: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_needless_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_needless_skip((yield))
