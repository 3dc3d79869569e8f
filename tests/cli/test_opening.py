"""Compressed files, text in other encodings, and files that are no profiles."""

import bz2
import lzma
import random
import subprocess
from pathlib import Path

import pytest
from profiles import per_rank, write
from support import ENVIRONMENT, PROGRAM, ask, fails, run, values
from writers.all import WRITERS
from writers.model import random_profile


def zstd(content):
    """A frame of blocks that are stored as they are (RFC 8878)."""
    blocks = [content[start : start + 2**16] for start in range(0, len(content), 2**16)]
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(
        (len(block) << 3 | (i + 1 == len(blocks))).to_bytes(3, "little") + block
        for i, block in enumerate(blocks)
    )


PACKERS = {"xz": lambda b: lzma.compress(b, preset=0), "bz2": bz2.compress, "zst": zstd}


@pytest.fixture
def libarchive():
    if "libarchive" not in run("--version").stdout:
        pytest.skip("this build has no libarchive")


@pytest.fixture(params=PACKERS)
def ending(request, libarchive):
    return request.param


def long_stacks():
    """They take several chunks, even when compressed."""
    rng = random.Random(1)
    return "".join(f"main;f{rng.getrandbits(256):x} 1\n" for _ in range(5000)).encode()


def test_compressed_files_and_pipes_are_read(ending):
    packed = PACKERS[ending](long_stacks())
    assert values(write("stacks", packed), "--inclusive")["main"] == 5000
    command = [PROGRAM, "tree", "/dev/stdin", "--depth", "1"]
    piped = subprocess.run(command, input=packed, capture_output=True, env=ENVIRONMENT, check=True)
    assert b"5,000" in piped.stdout


def test_a_cut_off_stream_is_refused(ending):
    packed = PACKERS[ending](long_stacks())
    for size in 20, len(packed) // 2, len(packed) - 3:
        assert "stream is cut off or corrupt" in fails("table", write("stacks", packed[:size]))


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_may_be_compressed(name, libarchive):
    path = WRITERS[name](Path("run"), random_profile(1, 8, 2))
    before = values(path)
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        write(f"{file}.xz", PACKERS["xz"](file.read_bytes()))
        file.unlink()
    assert values(path if path.is_dir() else f"{path}.xz") == before


def test_a_pattern_fits_compressed_files(ending):
    write(f"p4.folded.{ending}", PACKERS[ending](b"main 1\n"))
    assert ask("info", "p{ranks}.folded")["runs"][0]["metadata"]["ranks"] == 4


@pytest.mark.release_only
def test_expansion_has_a_limit(libarchive):
    bomb = bz2.compress(b"main 1\n" + b"#" * 2**20 + b"\n") * 200
    assert "expand past the limit" in fails("table", write("stacks", bomb))


def test_what_is_named_like_a_run_is_not_dropped_in_silence():
    for ranks in 1, 2:
        per_rank(f"study/n{ranks}/run{ranks}.out", "main 1")
        write(f"study/n{ranks}/job.log", "done\n")
    assert run("info", "study").stderr == ""
    write("study/n2/run4.out", "")
    write("study/n2/run8.out.lz4", b"\x04\x22\x4d\x18")
    write("study/n16/job.log", "killed\n")
    notes = run("info", "study").stderr
    assert "left out study/n2/run4.out:1: the file is empty" in notes
    assert "left out study/n2/run8.out.lz4" in notes
    assert "left out study/n16: it is named like the runs' folders" in notes


@pytest.mark.parametrize(
    "text",
    [
        "main;Löser 1\n",
        "PARAMETER p\nPOINTS 1\nREGION Löser\nDATA 1\n",
        "PARAMETER Größe\nPOINTS 1\nREGION a\nDATA 1\n",
        "events: Ir\nfn=Löser\n1 1\n",
        '[{"ph": "X", "name": "Löser", "ts": 0, "dur": 1}]',
        '[{"frame": {"name": "Löser"}, "metrics": {"time": 1}}]',
        "region,ranks,time\nLöser,1,2\n",
    ],
)
def test_text_that_is_not_utf8_is_refused(text):
    assert ask("table", write("input", text))
    message = fails("table", write("input", text.encode("cp1252")))
    assert "input" in message
    assert "UTF-8" in message


@pytest.mark.parametrize(
    ("content", "explanation"),
    [
        (b"\x7fELF\0", "this is a program"),
        (b"notes.txt".ljust(257, b"\0") + b"ustar\0", "a tar archive; unpack it"),
        ('{\n"dt": 0.1,\n"mesh": {"n": 4}}', "JSON with the keys dt and mesh"),
        ("LIKWID MICRO BENCHMARK\nTest: triad\n", "likwid-bench; give it to `treering assess`"),
    ],
)
def test_a_refusal_says_what_the_file_holds(content, explanation):
    for command in "tree", "trace":
        assert explanation in fails(command, write("input", content))


@pytest.mark.parametrize(
    ("content", "explanation"),
    [
        (b"PERFILE2\0", "a profile in the format 'perf'"),
        ('{"results": [{"command": "a", "times": [1]}]}', "the output of hyperfine"),
    ],
)
def test_a_trace_view_names_the_command_for_a_profile(content, explanation):
    assert f"{explanation}; give it to `treering tree`" in fails("trace", write("input", content))
