import zlib
from pathlib import Path

import pytest
from browsers import Browsers
from browsing import EVERYWHERE, Visit
from playwright.sync_api import sync_playwright
from sites import Sites
from solvers import sweep
from support import run

CAN_SERVE = "libmicrohttpd" in run("--version").stdout


@pytest.fixture(scope="session")
def browsers():
    with sync_playwright() as playwright:
        browsers = Browsers(playwright)
        yield browsers
        browsers.close()


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    sites = Sites(tmp_path_factory.mktemp("sites"))
    yield sites
    sites.close()


@pytest.fixture(scope="session")
def _solvers_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("solvers")


@pytest.fixture
def solvers(_solvers_folder, monkeypatch):
    """The study of solvers.py, in one working folder, so that tests share its pages."""
    monkeypatch.chdir(_solvers_folder)
    return "runs" if Path("runs").exists() else sweep()


@pytest.fixture
def open_url(browsers):
    """Fails the test if one of its pages has logged anything, or has asked for anything foreign."""
    tabs = []

    def open_url(browser, url, state, **options):
        tabs.append(browsers.take(browser, **options))
        page = Visit(tabs[-1], url, state)
        if options.get("java_script_enabled", True):
            page.wait()
        return page

    yield open_url
    assert [complaint for tab in tabs for complaint in browsers.give_back(tab)] == []


@pytest.fixture
def visit(open_url):
    """visit(FILE, STATE) opens a page that the test has written, in Chromium."""

    def visit(file, state="", **options):
        assert "<script" in Path(file).read_text(), "run scripts/web_deps.sh, and build again"
        if options.get("java_script_enabled"):
            del options["java_script_enabled"]  # as in any tab that is used again
        return open_url("chromium", Path(file).resolve().as_uri(), state, **options)

    return visit


def pytest_generate_tests(metafunc):
    """Two of the four places give each test both browsers and both forms, at half the cost. Which
    two depends on its name. --everywhere gives it all four, and so does -k, to choose from."""
    is_narrowed = any(
        mark.args[0] == "look" for mark in metafunc.definition.iter_markers("parametrize")
    )
    if "look" not in metafunc.fixturenames or is_narrowed:
        return
    pairs = (["chromium-file", "firefox-served"], ["chromium-served", "firefox-file"])
    wants_all = metafunc.config.getoption("everywhere") or metafunc.config.getoption("keyword")
    places = EVERYWHERE if wants_all else pairs[zlib.crc32(metafunc.function.__name__.encode()) % 2]
    metafunc.parametrize("look", places, indirect=True)


@pytest.fixture
def look(request, sites, open_url):
    """look(INPUT, OPTION..., state=STATE) opens the page of these arguments. The test runs in
    Chromium and in Firefox, on the file of `report` and under `serve`.

    The tests of a file share the page of equal arguments, so give them their inputs through a
    fixture of the module's scope. `anew` writes or serves it again, after an input has changed."""
    browser, form = request.param.split("-")
    if form == "served" and not CAN_SERVE:
        pytest.skip("this build has no libmicrohttpd")

    def look(*args, state="", anew=False):
        return open_url(browser, sites.url(form, args, anew), state)

    return look
