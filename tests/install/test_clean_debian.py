"""Each package in a new Debian root, which has MPICH and none of the libraries of the build."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT

DIST = ROOT / "dist"
NOBODY = "setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/tmp"
# For each package: who installs it, and how.
INSTALLS = {
    "tarball": (
        NOBODY,
        "mkdir .local; tar -xf /dist/*-linux-*.tar.gz --strip-components=1 -C .local",
    ),
    "wheel": (NOBODY, "python3 -m venv .local; .local/bin/pip install --no-deps /dist/*.whl"),
    "deb": ("", "apt-get update; apt-get install -y --no-install-recommends /dist/*.deb"),
}


def inside(root, user, script):
    """Its mounts and processes end with it."""
    mounts = 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc"'
    enter = f'{mounts} && mount --rbind /sys "$0/sys" && exec chroot "$0" {user} sh -ec "$1"'
    command = [
        "unshare",
        "--mount",
        "--pid",
        "--fork",
        "sh",
        "-c",
        enter,
        root,
        f"cd /tmp; {script}",
    ]
    variables = {"PATH": "/tmp/.local/bin:/usr/sbin:/usr/bin", "LANG": "C.UTF-8"}
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="session")
def debian(tmp_path_factory):
    system = platform.freedesktop_os_release()
    if os.geteuid() != 0 or system["ID"] != "debian" or (ROOT / ".deps/conda").exists():
        pytest.skip("this machine is no Debian on which we are root")
    root = tmp_path_factory.mktemp("debian") / "root"
    options = ["--variant=minbase", "--include=mpich,python3-venv"]
    subprocess.run(["debootstrap", *options, system["VERSION_CODENAME"], root], check=True)
    shutil.copy("/etc/hosts", root / "etc")
    shutil.copytree(DIST, root / "dist")
    solver = ["-O2", "-g", "-DWITH_MPI", ROOT / "examples/solver.c", "-lm"]
    subprocess.run(["mpicc.mpich", *solver, "-o", root / "usr/bin/solver"], check=True)
    yield root
    shutil.rmtree(root)


@pytest.mark.parametrize("package", INSTALLS)
def test_a_user_without_root_profiles_an_mpi_program(debian, package, tmp_path):
    root = Path(tmp_path, "root")
    subprocess.run(["cp", "-a", debian, root], check=True)
    inside(root, *INSTALLS[package])

    launcher = "mpiexec -localhost 127.0.0.1 -iface lo -n 2"
    shown = inside(root, NOBODY, f"treering profile --trace -o runs -- {launcher} solver -s 1000")
    assert "2 ranks" in shown.stderr
    rows = json.loads(inside(root, NOBODY, "treering table runs --format json").stdout)
    assert {"sweep", "entropy", "MPI_Allreduce"} <= {row["path"][-1] for row in rows}
    assert "MPI_Allreduce" in inside(root, NOBODY, "treering trace flat runs").stdout
    inside(root, NOBODY, "treering flame runs -o flame.png")
    assert (root / "tmp/flame.png").read_bytes().startswith(b"\x89PNG")
    shutil.rmtree(root)
