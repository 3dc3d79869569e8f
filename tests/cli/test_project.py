"""The installation, the help and the include check."""

import os
import re
import subprocess
import sys

import pytest
from profiles import per_rank, write
from support import PROGRAM, ROOT, run


def listed_commands():
    """Those of the overview, with the members of each group in its place."""
    for name in re.findall(r"^  ([a-z]+) ", run("--help").stdout, re.MULTILINE):
        members = re.findall(rf"^  ({name} [a-z-]+)  ", run(name, "--help").stdout, re.MULTILINE)
        yield from members or [name]


def shell(*args, **options):
    done = subprocess.run(list(map(str, args)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.release_only
def test_a_program_builds_against_the_installation(tmp_path):
    shell("cmake", "--install", PROGRAM.parent, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    file, source = per_rank("a.cali", "main 1 {a 2}"), ROOT / "examples/hot_regions.c"
    assert "2 regions" in shell(prefix / "bin/treering", "info", file)

    (package,) = prefix.rglob("treering.pc")
    environment = os.environ | {"PKG_CONFIG_PATH": str(package.parent)}
    flags = shell("pkg-config", "--cflags", "--libs", "treering", env=environment).split()
    shell("cc", source, "-o", "plain", *flags, f"-Wl,-rpath,{package.parent.parent}")
    write(
        "user/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(user C)\nfind_package(treering REQUIRED)\n"
        f"add_executable(user {source})\ntarget_link_libraries(user treering::treering)\n",
    )
    shell("cmake", "-S", "user", "-B", "user/build", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", "user/build")
    measure = ["run", "--probe", "-r", 1, "--", "cp", file, "copy"]
    shell(prefix / "bin/treering", *measure)
    assert "file close" in shell(prefix / "bin/treering", "tree", "runs")
    assert shell("./plain", file) == shell("user/build/user", file) == "a.cali: a 2\n"


@pytest.mark.parametrize("command", list(listed_commands()))
def test_help_lists_each_option_once(command):
    options = re.findall(
        r"^  (?:-\w, )?(--[\w-]+)", run(*command.split(), "--help").stdout, re.MULTILINE
    )
    assert "--quiet" in options
    assert len(options) == len(set(options))


def test_the_include_check_finds_a_wrong_direction():
    write(
        "src/render/a.c",
        '#include "data/profile/tree.h"\n#include "analysis/x.h"\n#include <glib.h>\n',
    )
    write("probe/c.c", '#include "../src/base/str.h"\n#include <stdio.h>\n')
    write("include/treering/b.h", "#include <glib.h>\n")
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/check_includes.py"], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "src/render/a.c: render may not include analysis/x.h",
        "probe/c.c: the probe may not include ../src/base/str.h",
        "include/treering/b.h: a public header may not include glib.h",
    ]
