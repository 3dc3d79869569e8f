"""The man pages and the completions, as man, bash and zsh see them."""

import os
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from support import fails, run
from test_project import listed_commands, shell


def options_of(command):
    text = run(*command.split(), "--help").stdout
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE))


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"there is no {program}")


@needs("groff")
def test_each_command_has_a_man_page_with_its_options():
    run("manual")
    for command in listed_commands():
        page = f"man1/treering-{command.replace(' ', '-')}.1"
        done = subprocess.run(
            ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=300n", page],
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        found = re.findall(r"^ {5,7}(?:-\w, )?(--[\w-]+)", done.stdout, re.MULTILINE)
        assert options_of(command) <= set(found)
        assert rf"treering\-{command.split()[0]}\fR" in Path("man1/treering.1").read_text()


def bash_offers(line):
    """For the last word of the line, which is empty after a blank."""
    words = ["treering", *line.split(" ")]
    script = """
        source ./script; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _treering treering "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"
    """
    return shell("bash", "-c", script, "bash", *words).split()


def test_bash_completes_commands_options_and_choices():
    run("completion", "bash", "-o", "script")
    assert bash_offers("sca") == ["scaling"]
    assert bash_offers("history ch") == ["changes"]
    assert bash_offers("tree a.cali --reduce m") == ["mean", "min", "max"]
    assert bash_offers("table -f j") == ["json"]
    assert bash_offers("table --format = j") == ["json"]  # as bash splits --format=j
    assert bash_offers("table --format =") == ["text", "csv", "json", "md"]
    assert bash_offers("tree a") == []  # which leaves it to the names of files
    for command in listed_commands():
        assert set(bash_offers(f"{command} --")) == options_of(command) | {"--help"}


def zsh_completes(*lines):
    """Types each line and a tab into a zsh on a terminal, and returns what the lines became."""
    setup = """
        fpath=($PWD $fpath); autoload compinit; compinit -u -D
        treering() { print -r -- "$*" >> typed }
        PS1= ; bindkey -e
    """
    Path(".zshrc").write_text(setup)
    ours, theirs = os.openpty()
    environment = os.environ | {"ZDOTDIR": os.getcwd(), "TERM": "xterm"}
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        ["zsh", "-d", "-i"], env=environment, start_new_session=True, **terminal
    ) as zsh:
        os.write(ours, "".join(f"treering {line}\t\n" for line in lines).encode() + b"exit\n")
        try:
            for _ in range(6000):
                if zsh.poll() is not None:
                    break
                if select.select([ours], [], [], 0.01)[0]:
                    os.read(ours, 65536)
        finally:
            zsh.kill()
    os.close(ours), os.close(theirs)
    return Path("typed").read_text().splitlines()


@needs("zsh")
def test_zsh_completes_commands_options_choices_and_files():
    run("completion", "zsh", "-o", "_treering")
    Path("profile.cali").touch()
    assert zsh_completes("sca", "history ch", "tree --hot-p", "table -f j", "tree pro") == [
        "scaling",
        "history changes",
        "tree --hot-path",
        "table -f json",
        "tree profile.cali",
    ]
    commands = list(listed_commands())
    Path("typed").unlink()
    assert zsh_completes(*(f"{c} --qui" for c in commands)) == [f"{c} --quiet" for c in commands]


def test_help_as_a_command():
    assert run("help", "history", "add").stdout == run("history", "add", "--help").stdout


def test_an_unknown_shell():
    assert "bash or zsh" in fails("completion", "fish")
