"""`treering examples`, and the manual's shell examples, which run in its folder.

After a change to what a command prints, `python scripts/manual.py` rewrites the quoted output.
"""

import re
import resource
import signal
from pathlib import Path

import manual
import pytest
from profiles import write
from pytest import approx
from support import ENVIRONMENT, PROGRAM, ROOT, ask, by_path, fails, run, start
from test_help import options_of
from test_project import listed_commands


def files_in(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


def test_the_examples_are_copied_out():
    assert "treering-examples" in run("examples").stdout
    copied = files_in("treering-examples")
    assert {Path("solver.c"), Path("traces/ocean/traces.otf2")} <= copied.keys()
    assert all((ROOT / "examples" / name).read_bytes() == data for name, data in copied.items())


def test_copying_replaces_nothing_and_adds_what_is_missing():
    write("mine/Makefile", "my own")
    Path("mine/solver.c").symlink_to("../elsewhere")
    assert "were there already" in run("examples", "mine").stderr
    assert Path("mine/Makefile").read_text() == "my own"
    assert not Path("elsewhere").exists()
    assert Path("mine/tables/scaling.csv").is_file()


def test_a_file_that_does_not_fit_is_not_left_half_written():
    def limit_the_size_of_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    done = start("examples", "again", preexec_fn=limit_the_size_of_files)
    assert done.returncode == 2 and "cannot write" in done.stderr
    run("examples", "again"), run("examples", "whole")
    assert files_in("again") == files_in("whole")


def test_the_place_for_the_examples_is_one_folder():
    assert "cannot make file" in fails("examples", write("file", "text"))
    assert "one folder" in fails("examples", "a", "b")


def test_model_finds_the_formulas_behind_the_sample_data():
    """At 4,096 ranks, scripts/make_examples.py has 323 s for version 1."""
    runs = ROOT / "examples/caliper/v1"
    forecasts = ask("model", runs, "-m", "Avg time/rank", "--inclusive", "--predict", "ranks=4096")
    assert by_path(forecasts, "predictions")["main"][0]["value"] == approx(323, rel=0.05)


def checked(text, home, has_slurm=False):
    steps = manual.steps_of(text, has_slurm)
    manual.run(steps, home, PROGRAM, ENVIRONMENT, quick=True)
    return manual.requoted(text, steps)


def commands_of(text):
    """The words of each command of treering's, in a block or in a sentence, up to any `--`."""
    lines = re.findall(r"(?:^|[`$&=] ?|\w=\S+ )treering ([a-z][^`\n#|]*)", text, re.MULTILINE)
    return [line.partition(" -- ")[0].split() for line in lines]


@pytest.mark.release_only
def test_the_options_of_commands_that_are_not_run_exist_too():
    known = {command: options_of(command) for command in [*listed_commands(), "trace"]}
    checked_options = 0
    for page in manual.PAGES:
        for words in commands_of(page.read_text().replace("\\\n", " ")):
            command = next((c for c in (" ".join(words[:2]), words[0]) if c in known), None)
            options = {word.partition("=")[0] for word in words if re.match(r"--\w", word)}
            if command and options - {"--help"}:
                assert options - {"--help"} <= known[command], (page.name, words)
                checked_options += len(options)
    assert checked_options > 100


def test_no_page_names_files_that_a_reader_lacks():
    for page in manual.PAGES:
        assert not re.search(r"\$CORPUS|\$PROFILES|\.\./shared", page.read_text()), page.name


def test_the_readmes_figures_are_those_of_the_pages_that_it_cites():
    table = manual.PAGES[0].read_text().partition("## Beside other tools")[2].partition("\n## ")[0]
    rows = re.findall(r"^(\|.*)\| \[.*\]\((.*)#.*\) \|$", table, re.MULTILINE)
    assert rows
    for row, page in rows:
        figures = re.compile(r"\d[\d,.]*\d%?")
        assert set(figures.findall(row)) <= set(figures.findall((ROOT / page).read_text())), row


@pytest.mark.release_only
@pytest.mark.parametrize(
    "page",
    [page for page in manual.PAGES if manual.steps_of(page.read_text(), has_slurm=True)],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_a_page_runs_as_printed(page, tmp_path, request):
    text = page.read_text()
    if "```sh slurm" in text:
        request.getfixturevalue("slurm")
    assert checked(text, tmp_path, has_slurm=True) == text


def test_the_check_notices_other_output_and_keeps_the_length_of_an_excerpt(tmp_path):
    page = """\
```console
$ cd tables; printf 'a\\nb\\n\\nc\\n'
{}

...
$ seq \\
    3
{}
...
$ ls nothing 2>/dev/null
$ echo $?
{}
```
```console timed
$ ls scaling.csv
as it was
```
"""
    assert checked(page.format("x", "y\nz", 0), tmp_path) == page.format("a\nb", "1\n2", 2)


def test_the_check_notices_a_command_that_fails(tmp_path):
    with pytest.raises(manual.ExampleFailed, match="no-such-file"):
        checked("```sh\ntreering info no-such-file\ntrue\n```\n", tmp_path)
