import shutil
from pathlib import Path

import pytest
from browsing import Visit
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("there is no Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    visits = []

    def open_page(file, state="", **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
        visits.append(Visit(context, file, state))
        if options.get("java_script_enabled", True):
            assert "<script" in Path(file).read_text(), "run scripts/web_deps.sh, and build again"
            visits[-1].page.wait_for_selector("nav")
        return visits[-1]

    yield open_page
    for one in visits:
        one.page.context.close()
    assert [complaint for one in visits for complaint in one.complaints] == []
