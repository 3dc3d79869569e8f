import os
import subprocess

import pytest
from services import Forge
from support import CORPUS, ENVIRONMENT, ROOT, run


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


@pytest.fixture(scope="session")
def _slurm_configuration():
    """One private Slurm serves all tests of this process, and stops when its input is closed."""
    if not os.access("/usr/sbin/slurmctld", os.X_OK):
        pytest.skip("there is no Slurm")
    command = [ROOT / "scripts/with_slurm.sh", "sh", "-c", 'echo "$SLURM_CONF"; cat']
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=ENVIRONMENT, text=True, **pipes) as cluster:
        path = cluster.stdout.readline().strip()
        assert path, "Slurm has not started"
        yield path


@pytest.fixture
def slurm(_slurm_configuration, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "SLURM_CONF", _slurm_configuration)
