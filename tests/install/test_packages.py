"""What `make package` left in dist/, installed outside the checkout and used as a user would."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from cli.conftest import _in_scratch_folder  # noqa: F401
from profiles import per_rank, write
from services import Forge
from support import ROOT

DIST = ROOT / "dist"
GLIBC = re.compile(r"linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|resolv|util)\.so")
MANYLINUX = re.compile(r"lib(stdc\+\+|gcc_s|z)\.so")  # which NumPy takes from the system too
PLAIN = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}


def shell(*args, env=PLAIN):
    done = subprocess.run(list(map(str, args)), capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(folder, what):
    shell(sys.executable, "-m", "venv", folder)
    shell(folder / "bin/pip", "install", what, env=os.environ)
    return folder


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    (archive,) = DIST.glob("treering-*-linux-*.tar.gz")
    folder = tmp_path_factory.mktemp("tarball")
    shell("tar", "-xf", archive, "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture(scope="session")
def deb(tmp_path_factory):
    if (ROOT / ".deps/conda").exists() or not shutil.which("dpkg-deb"):
        pytest.skip("a .deb is made only from Debian's libraries")
    (package,) = DIST.glob("*.deb")
    assert "libglib2.0" in shell("dpkg-deb", "--field", package, "Depends")
    assert "Inst treering" in shell("apt-get", "--simulate", "--reinstall", "install", package)
    folder = tmp_path_factory.mktemp("deb")
    shell("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    (file,) = DIST.glob("*-py3-none-manylinux*.whl")
    return pip_install(tmp_path_factory.mktemp("wheel"), file)


@pytest.fixture(scope="session")
def from_git(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no clone")
    return pip_install(tmp_path_factory.mktemp("git"), f"git+{ROOT.as_uri()}")


@pytest.fixture
def prefix(request):
    return request.getfixturevalue(request.param)


def each(*packages):
    return pytest.mark.parametrize("prefix", packages, indirect=True)


def write_sweep():
    """From 65 s on one rank to 17 s on four."""
    for p in (1, 2, 4):
        per_rank(f"sweep/{p}.cali", *[f"main 1 {{work {64 / p}}}"] * p)


@each("tarball", "deb", "wheel", "from_git")
def test_the_command_analyses_draws_reports_and_measures(prefix):
    write_sweep()
    scaling = [prefix / "bin/treering", "scaling", "sweep", "--scaling", "strong"]
    rows = json.loads(shell(*scaling, "--format", "json"))
    assert [row["speedup"] for row in rows if not row["path"]] == [1, 65 / 33, 65 / 17]
    shell(*scaling, "-o", "chart.png")
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")

    shell(prefix / "bin/treering", "report", "sweep", "--scaling", "strong")
    assert "addEventListener" in Path("report.html").read_text()

    shell(prefix / "bin/treering", "run", "--probe", "-r", 1, "--", "cp", "chart.png", "copy")
    assert "file close" in shell(prefix / "bin/treering", "tree", "runs")


@each("tarball", "deb", "wheel", "from_git")
def test_the_examples_come_with_it(prefix):
    shell(prefix / "bin/treering", "examples", "copy")
    wanted = shell("git", "-C", ROOT, "ls-files", "examples", env=os.environ).split()
    missing = {file for file in wanted if not Path(file.replace("examples", "copy", 1)).exists()}
    assert missing == {"examples/CMakeLists.txt", "examples/demo.sh"}
    assert "6 runs" in shell(prefix / "bin/treering", "info", "copy/logs/lammps")


@each("tarball", "wheel")
@pytest.mark.skipif(not shutil.which("mpicc.mpich"), reason="there is no MPICH")
def test_a_program_is_sampled_down_to_its_instructions(prefix):
    shell("cc", "-O2", ROOT / "tests/programs/sample/loops.c", "-o", "app")
    shell(prefix / "bin/treering", "profile", "-o", "runs", "--", "./app")
    shown = shell(prefix / "bin/treering", "hotspots", "runs")
    assert "chain" in shown
    assert "Instructions in the hot loops" in shown


@each("tarball", "deb", "wheel")
def test_the_probe_sees_an_mpi_that_the_package_was_not_built_with(prefix):
    source = ROOT / "tests/programs/probe/mpi_calls.c"
    subprocess.run(["mpicc.mpich", source, "-o", "app"], check=True)
    launcher = "mpiexec.mpich -localhost 127.0.0.1 -iface lo -n 2"
    once = ["--repeat", 1, "--warmup", 0]
    shell(prefix / "bin/treering", "run", "--probe", *once, "--launcher", launcher, "--", "./app")
    assert "MPI_Rput" in shell(prefix / "bin/treering", "table", "runs", "-m", "bytes")


@each("tarball", "wheel")
def test_a_comment_goes_through_the_systems_libcurl(prefix):
    with Forge() as forge:
        command = [prefix / "bin/treering", "comment", ROOT / "tests/stored/comparison-1.json"]
        done = subprocess.run(
            command, capture_output=True, text=True, env=PLAIN | forge.github_job()
        )
        forge.shutdown()
    assert (done.returncode, len(forge.comments)) == (1, 1), done.stderr


@each("wheel", "from_git")
def test_python_reads_into_pandas(prefix):
    write_sweep()
    code = "import treering; print(treering.read('sweep').to_pandas()['time'].sum())"
    assert float(shell(prefix / "bin/python", "-c", code)) == 3 + 64 + 32 + 16
    assert list(prefix.glob("lib/*/site-packages/treering/py.typed"))


def test_a_measured_program_inherits_nothing_from_python(wheel):
    show = ["sh", "-c", "(env; grep SigIgn /proc/self/status) > seen"]
    shell(wheel / "bin/treering", "run", "-r", 1, "--", *show, env={"PATH": PLAIN["PATH"]})
    *variables, ignored = Path("seen").read_text().splitlines()
    assert not [line for line in variables if line.startswith("LC_")]
    assert not int(ignored.split()[1], 16) & 1 << signal.SIGPIPE - 1


@each("tarball", "wheel")
def test_it_carries_its_libraries(prefix, request):
    is_wheel = request.node.callspec.params["prefix"] == "wheel"
    (home,) = prefix.glob("lib/*/site-packages/treering/_native") if is_wheel else [prefix]
    for file in (home / "bin/treering", home / "lib/libtreering.so"):
        lines = shell("ldd", file).splitlines()
        assert any("libsimdjson" in line and str(prefix) in line for line in lines)
        foreign = [line for line in lines if str(prefix) not in line and not GLIBC.search(line)]
        assert [line for line in foreign if not (is_wheel and MANYLINUX.search(line))] == []


@each("tarball", "deb")
def test_a_c_program_builds_through_pkg_config_and_cmake(prefix):
    source = ROOT / "examples/hot_regions.c"
    tools = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = shell("pkg-config", "--cflags", "--libs", "treering", env=tools).split()
    shell("cc", source, "-o", "plain", *flags, f"-Wl,-rpath,{prefix}/lib", env=tools)
    write(
        "user/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(user C)\nfind_package(treering REQUIRED)\n"
        f"add_executable(user {source})\ntarget_link_libraries(user treering::treering)\n",
    )
    shell("cmake", "-S", "user", "-B", "user/build", f"-DCMAKE_PREFIX_PATH={prefix}", env=tools)
    shell("cmake", "--build", "user/build", env=tools)
    file = per_rank("a.cali", "main 1 {a 2}")
    assert shell("./plain", file) == shell("user/build/user", file) == "a.cali: a 2\n"


@each("tarball", "deb")
def test_the_library_exports_what_its_headers_declare_and_no_more(prefix):
    headers = "".join(path.read_text() for path in (ROOT / "include/treering").glob("*.h"))
    declared = set(re.findall(r"^TR_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    symbols = shell(
        "nm", "-D", "--defined-only", "-j", prefix / "lib/libtreering.so", env=os.environ
    )
    assert set(symbols.split()) == declared


@each("tarball", "deb")
def test_man_pages_and_completions_are_in_their_places(prefix):
    assert r"\-\-predict" in (prefix / "share/man/man1/treering-model.1").read_text()
    assert (prefix / "share/bash-completion/completions/treering").is_file()
    assert list(prefix.glob("share/zsh/*/_treering"))


def test_the_source_archive_has_the_reports_script_and_nothing_built():
    """The wheel was built from it, and its report is tested above."""
    (archive,) = set(DIST.glob("*.tar.gz")) - set(DIST.glob("*-linux-*"))
    with tarfile.open(archive) as members:
        names = {name.partition("/")[2] for name in members.getnames()}
    assert {"Makefile", "web/dist/report.js"} <= names
    assert not [name for name in names if re.match(r"(build|dist|\.deps|web/node_modules)/", name)]
