"""What differs between browsers, and between a file and a server."""

from pathlib import Path

import pytest
from browsers import PHONE
from browsing import close, column, only
from profiles import per_rank
from support import values


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return per_rank(tmp_path_factory.mktemp("one") / "a.cali", "main 1 {solve 2 {halo 4}, io 8}")


def test_every_view_opens_and_fits_a_phone(look, profile):
    page = look(profile, state="view=tree&kind=exclusive")
    assert column(page.csv("Call tree"), "exclusive [s]") == close(values(profile))
    page.page.set_viewport_size(PHONE)
    for view in page.views():
        page.go(view)
        assert page.fits(), view


@only("chromium")
def test_a_download_reaches_the_disk(look, profile):
    page = look(profile, state="view=tree")
    with page.page.expect_download() as download:
        page.press("Download CSV", page.card("Call tree"))
    saved = [download.value.suggested_filename, Path(download.value.path()).read_text("utf-8-sig")]
    assert saved == page.save("Call tree", "CSV")
