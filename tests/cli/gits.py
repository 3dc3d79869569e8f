"""Scratch repositories, apart from the settings and the cache of whoever runs the tests."""

import os
import subprocess
from pathlib import Path

from support import ENVIRONMENT


def git(*args, **variables):
    done = subprocess.run(
        ["git", *map(str, args)], capture_output=True, text=True, env=ENVIRONMENT | variables
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def bare(name="remote.git"):
    git("init", "-q", "--bare", "-b", "main", name)
    return Path(name).resolve()


def enter_repository(name="app", origin=None):
    git("init", "-q", "-b", "main", name)
    os.chdir(name)
    if origin:
        git("remote", "add", "origin", origin)


def commit(**files):
    """Commits all that is here, after writing these files."""
    for name, text in files.items():
        Path(name).write_text(f"{text}\n")
    git("add", "-A")
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    git(*identity, "commit", "-q", "--allow-empty", "-m", "change")
    return git("rev-parse", "HEAD")
