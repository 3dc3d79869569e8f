import pytest
from support import CORPUS


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("there is no corpus in ../shared")
    return CORPUS
