import pytest
from services import Forge
from support import CORPUS, ENVIRONMENT, run


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(ENVIRONMENT, "XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("there is no corpus in ../shared")
    return CORPUS


@pytest.fixture
def forge():
    if "libcurl" not in run("--version").stdout:
        pytest.skip("this build has no libcurl")
    with Forge() as server:
        yield server
        server.shutdown()
