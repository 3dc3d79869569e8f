"""The library against tests/abi/released.xml, and that the check sees what would break a user."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM, ROOT

LIBRARY = PROGRAM.parent / "libtreering.so"
pytestmark = pytest.mark.skipif(not shutil.which("abidiff"), reason="there is no abidiff")


def check(library=LIBRARY, include=ROOT / "include"):
    command = [ROOT / "scripts/abi.sh", "check", library, include]
    return subprocess.run(command, capture_output=True, text=True)


def test_programs_linked_with_the_last_release_still_work():
    done = check()
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("message[1024]", "message[2048]", "tr_error"),
        ("TR_CANCELLED = 4", "TR_CANCELLED = 40", "TR_CANCELLED"),
        ("tr_version(void)", "tr_version(int part)", "tr_version"),
    ],
)
def test_a_changed_type_is_found(old, new, named):
    header = Path(shutil.copytree(ROOT / "include", "include"), "treering/common.h")
    header.write_text(header.read_text().replace(old, new))
    done = check(include="include")
    assert done.returncode != 0
    assert named in done.stdout


def test_a_function_that_is_no_longer_exported_is_found():
    Path("less.c").write_text('const char *tr_version(void) { return "0"; }')
    soname = "-Wl,-soname,libtreering.so.0"
    subprocess.run(["cc", "-shared", "-fPIC", soname, "less.c", "-o", "less.so"], check=True)
    done = check(library="less.so")
    assert done.returncode != 0
    assert "tr_study_free" in done.stdout
    assert "tr_version" not in done.stdout
