"""The package is imported from python/, and runs the library that lies beside $TREERING."""

import os

import pytest
from cli.conftest import _in_scratch_folder, corpus  # noqa: F401
from profiles import per_rank
from support import PROGRAM

os.environ["TREERING_BUILD"] = str(PROGRAM.parent)

import treering  # noqa: E402


@pytest.fixture(autouse=True, scope="session")
def _with_own_cache(tmp_path_factory):
    """The library reads the variable once."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def pair():
    """One run of two ranks; only the second enters io."""
    return treering.read(
        per_rank("pair.cali", "main 1 {solve 2 {halo 4}}", "main 3 {solve 6 {halo 2}, io 8}")
    )


@pytest.fixture
def sweep():
    """Strong scaling over 1 to 16 ranks with two compilers: work 64/p or half that, sync 1."""
    for compiler, work in (("gcc", 64), ("clang", 32)):
        for p in (1, 2, 4, 8, 16):
            ranks = [f"main 0 {{work {work / p}, sync 1}}"] * p
            per_rank(f"sweep/{compiler}-{p}.cali", *ranks, compiler=compiler, version="1.10")
    return treering.read("sweep")
