"""The manual's Python, C and tables of equivalents, and the notebooks."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from profiles import per_rank, write
from support import PROGRAM, ROOT, run

import treering

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_of_a_page_runs(page):
    run("examples", ".")
    exec("\n".join(blocks(page, "python")), {})


@pytest.mark.release_only
def test_the_c_of_the_librarys_page_runs():
    where = [f"-I{ROOT}/include", f"-L{PROGRAM.parent}", f"-Wl,-rpath,{PROGRAM.parent}"]
    for name, code in zip(("scaling", "flat"), blocks(ROOT / "docs/library.md", "c"), strict=True):
        source = write(f"{name}.c", code)
        subprocess.run(
            ["cc", "-Wall", "-Werror", source, *where, "-ltreering", "-o", name], check=True
        )
    times = write("times.csv", "ranks,time [s]\n1,8\n2,5\n")
    assert b"80.0%" in subprocess.check_output(["./scaling", times])  # 8 / (2 * 5)
    file = per_rank("a.cali", "main 1 {a 2 {b 1}, b 3}")
    assert subprocess.check_output(["./flat", file]) == b"3 rows\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


def equivalents(column):
    """The code in one column of each table."""
    tables = (ROOT / "docs/migrating.md").read_text().split("\n\n")
    text = "\n".join(t for t in tables if re.match(r"\| [\w-]+ \| treering", t))
    rows = re.findall(r"^\| (.*) \|$", text, re.MULTILINE)
    cells = [row.split(" | ") for row in rows]
    return [code for row in cells for code in re.findall(r"`([^`]+)`", "".join(row[column:][:1]))]


@pytest.fixture
def inputs():
    run("examples", ".")
    (commands,) = blocks(ROOT / "docs/migrating.md", "sh")
    subprocess.run(commands, shell=True, check=True)


def test_our_lines_for_newcomers_run(inputs):
    names = {"treering": treering}
    lines = equivalents(1) + equivalents(2)
    assert len(lines) > 40
    for line in lines:
        if line.startswith("treering "):
            run(*shlex.split(line)[1:])
        else:
            exec(line, names)


@pytest.mark.release_only
@pytest.mark.filterwarnings("ignore")
def test_hatchets_and_thickets_lines_run(inputs):
    import hatchet
    import thicket

    names = {"ht": hatchet, "th": thicket}
    lines = [line for line in equivalents(0) if re.match(r"gf|t[hk]", line)]
    assert len(lines) == 20
    for line in lines:
        exec(line, names)


def execute(name):
    """Returns the notebook's outputs."""
    run("examples", "examples")
    notebook = nbformat.read(f"examples/notebooks/{name}.ipynb", as_version=4)
    environment = os.environ | {
        "PATH": f"{PROGRAM.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "python"),
        "XDG_CACHE_HOME": str(Path("cache").absolute()),
    }
    client = nbclient.NotebookClient(notebook, timeout=300)
    client.execute(cwd="examples/notebooks", env=environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [o.text for o in outputs if re.search(r"treering: (?!note)", o.get("text", ""))]
    return [output.data for output in outputs if "data" in output]


@pytest.mark.release_only
def test_the_scaling_notebook():
    shown = execute("scaling")
    pages = "".join(data.get("text/html", "") for data in shown)
    assert "statistics" in pages and "efficiency" in pages and "<iframe" in pages
    assert sum("image/svg+xml" in data for data in shown) >= 2


@pytest.mark.release_only
def test_the_assessment_notebook():
    shown = execute("assessment")
    assert "intra" in "".join(data.get("text/html", "") for data in shown).lower()
    assert any("image/svg+xml" in data for data in shown)
