"""manual.py [--timed] [PAGE...]   Runs the manual's examples, and rewrites their quoted output.

Each page runs from top to bottom in one shell, in a fresh copy of the examples. The words after a
block's opening fence say what is done with it:

    sh              It is run, and has to succeed.
    console         Each line after `$ ` is run, and the lines below it are its output. A last line
                    `...` says that the output goes on. A command may fail if `echo $?` follows it.
    console timed   The output depends on the machine, so only --timed rewrites it.
    sh slurm        It needs Slurm. The tests start one, and this script passes the block over.
    sh template     It needs something that only the reader has, and is not run.

A picture that a page both writes and shows is copied to its place. On a page with timed output
only --timed does that. Without --timed, the example programs do less work. The program is
$TREERING, or build/treering. tests/cli/test_manual_examples.py checks the pages in the same way.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]
BLOCK = re.compile(r"^```((?:sh|console)\b.*)\n((?s:.*?))^```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SHOW_STATUS = "echo $?"

# The edits that make the example programs quick: a file, a text in it, and its replacement.
SHORTCUTS = [
    ("solver.c", ".steps = 3000", ".steps = 400"),
    ("tutorial/particles.c", "STEPS = 200", "STEPS = 10"),
    ("tutorial/particles.c", "(int)count}", "(int)count / 4}"),
]

SETTINGS = {
    "COLUMNS": "80",
    "LC_ALL": "C.UTF-8",
    "GIT_CONFIG_NOSYSTEM": "1",
    # Open MPI has to be told that one node, perhaps a container with few cores, is all there is.
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


class ExampleFailed(Exception):
    pass


@dataclass
class Step:
    """One command of a `console` block, or a whole `sh` block."""

    command: str
    marks: list[str]
    quote: slice | None = None  # where the page has its output
    output: str = ""


def steps_of(text: str, has_slurm: bool = False) -> list[Step]:
    steps = []
    for block in BLOCK.finditer(text):
        marks = block[1].split()
        if "template" in marks or ("slurm" in marks and not has_slurm):
            continue
        if marks[0] == "sh":
            steps.append(Step(block[2], marks))
        else:
            commands = COMMAND.finditer(text, *block.span(2))
            steps += [Step(found[1], marks, slice(*found.span(2))) for found in commands]
    return steps


def shell_script(steps: list[Step], logs: Path) -> str:
    lines = []
    for number, step in enumerate(steps):
        may_fail = number + 1 < len(steps) and steps[number + 1].command == SHOW_STATUS
        if step.command != SHOW_STATUS:  # `set` would replace the status
            lines.append("set +e" if may_fail else "set -e")
        lines.append(f"{{ {step.command}\n}} >'{logs}/{number}' 2>&1")
    return "\n".join(lines)


def run(steps: list[Step], home: Path, program: Path, env: Mapping[str, str], quick: bool) -> None:
    """Fills in the steps' output. They work in `home`/treering-examples."""
    folder, logs = home / "treering-examples", home / "output"
    logs.mkdir()
    subprocess.run([program, "examples", "--quiet", folder], check=True)
    for name, usual, shorter in SHORTCUTS if quick else []:
        source = (folder / name).read_text()
        assert usual in source, name
        (folder / name).write_text(source.replace(usual, shorter))

    path = f"{program.parent}:{env['PATH']}"
    own = {"HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache"), "PATH": path}
    if quick:  # on a busy machine, threads and ranks would spin for seconds
        own |= {"OMP_WAIT_POLICY": "passive", "OMPI_MCA_mpi_yield_when_idle": "1"}
    # A page that copies the examples out itself finds them there already, with the shortcuts.
    copies_them = any(step.command.startswith("treering examples") for step in steps)
    inherited = {name: value for name, value in env.items() if not name.startswith("MAKE")}
    shell = subprocess.run(
        ["timeout", "15m", "bash", "-c", shell_script(steps, logs)],
        cwd=home if copies_them else folder,
        env=inherited | SETTINGS | own,
        stdin=subprocess.DEVNULL,
    )
    started = steps[: len(list(logs.iterdir()))]
    for number, step in enumerate(started):
        output = (logs / str(number)).read_text().replace(str(home), "~")
        step.output = "".join(line.rstrip() + "\n" for line in output.splitlines())
    if shell.returncode != 0:
        last = f"$ {started[-1].command}\n{started[-1].output}" if started else ""
        raise ExampleFailed(f"exit status {shell.returncode} after\n{last}")


def excerpt(output: str, quoted: str) -> str:
    """As much of the output as was quoted before: as many paragraphs if an empty line stood before
    the `...`, and otherwise as many lines."""
    if quoted.splitlines()[-1:] != ["..."]:
        return output
    end = "\n\n" if quoted.endswith("\n\n...\n") else "\n"
    count = quoted.removesuffix("...\n").count(end)
    kept = end.join(output.split(end)[:count]) + end
    return kept + "...\n" if len(kept) < len(output) else output


def requoted(text: str, steps: list[Step], timed: bool = False) -> str:
    """The page with the output that its steps gave."""
    for step in reversed(steps):
        if step.quote and (timed or "timed" not in step.marks):
            shown = excerpt(step.output, text[step.quote])
            text = text[: step.quote.start] + shown + text[step.quote.stop :]
    return text


def refresh(page: Path, program: Path, timed: bool) -> None:
    text = page.read_text()
    steps = steps_of(text)
    with tempfile.TemporaryDirectory() as home:
        run(steps, Path(home), program, os.environ, quick=not timed)
        page.write_text(requoted(text, steps, timed))
        if timed or not any("timed" in step.marks for step in steps):
            for picture in re.findall(r"!\[[^]]*\]\(([^)]+)\)", text):
                for written in Path(home).glob(f"treering-examples/**/{Path(picture).name}"):
                    shutil.copyfile(written, page.parent / picture)


def main(words: list[str]) -> int:
    program = Path(os.environ.get("TREERING", ROOT / "build/treering")).resolve()
    status = 0
    for page in [Path(word) for word in words if word != "--timed"] or PAGES:
        try:
            refresh(page, program, "--timed" in words)
        except ExampleFailed as failure:
            print(f"{page}: {failure}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
