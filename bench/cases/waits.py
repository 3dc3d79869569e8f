"""Waits and their causes: on several processes, and against what real programs measure."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

from timing import TREERING, Cost, report

from cases.traces import generate

INPUTS = Path(__file__).parents[1] / "inputs"
MPIRUN = ["mpirun", "--oversubscribe"] if shutil.which("ompi_info") else ["mpirun"]
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMP_NUM_THREADS": "1",
}


def output(*command: object, folder: Path) -> str:
    words = list(map(str, command))
    done = subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def ask(*args: object, folder: Path) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(
        output(TREERING, "trace", *args, "--format", "json", folder=folder)
    )
    return rows


def trace_processes(folder: Path) -> None:
    """The summary, which has waits, causes and the ideal replay. TRACE_STEPS makes it smaller."""
    ranks, steps = 4096, int(os.environ.get("TRACE_STEPS", 2035))
    anchor = generate(folder, ranks, steps)
    results, first_mib = set(), 0.0
    for processes in (1, 2, 4):
        usage = folder / f"usage{processes}"
        timed = ["time", "-a", "-o", usage, "-f", "%U %S %M", TREERING.with_name("treering-mpi")]
        start = time.monotonic()
        results.add(output(*MPIRUN, "-np", processes, *timed, "trace", anchor, folder=folder))
        wall = time.monotonic() - start
        rows = [list(map(float, line.split())) for line in usage.read_text().splitlines()]
        cost = Cost(max(user + system for user, system, _ in rows), max(r[2] for r in rows) / 1024)
        first_mib = first_mib or cost.mib
        what = f"{ranks * steps * 12 / 1e6:.0f}M events, {ranks:,} ranks, on {processes}"
        report(what, cost, f"each; {cost.mib / first_mib:.2f} of one's memory, {wall:.1f} s in all")
    assert len(results) == 1, "the processes' summaries differ"


def traced(folder: Path, *command: object) -> Path:
    output(
        TREERING,
        "profile",
        "--trace",
        "-o",
        "run",
        "--",
        *MPIRUN,
        "-np",
        2,
        *command,
        folder=folder,
    )
    (anchor,) = (folder / "run").rglob("*.otf2")
    return anchor


def loop_seconds(log: Path) -> float:
    return float(re.findall(r"Loop time of (\S+)", log.read_text())[-1])


def what_if(folder: Path) -> None:
    """LAMMPS with most atoms on one rank, against the same run after its own `balance` command."""
    if not shutil.which("lmp"):
        print("LAMMPS is not installed, so the what-if is not compared with it")
        return
    lammps = ["lmp", "-in", INPUTS / "uneven.lammps", "-log", "log", "-var", "balanced"]
    anchor = traced(folder, *lammps, 0)
    before = loop_seconds(folder / "log")
    (row,) = ask("what-if", anchor, "--region", "LAMMPS_NS::Verlet::run", folder=folder)
    after = []
    for _ in range(3):
        output(*MPIRUN, "-np", 2, *lammps, 1, folder=folder)
        after.append(loop_seconds(folder / "log"))
    print(
        f"LAMMPS takes {before:.2f} s; balanced, {before - row['balanced_s']:.2f} s are predicted "
        f"and {median(after):.2f} s measured"
    )


def gromacs(folder: Path) -> None:
    """A slab of water in a longer box, so that one of two domains has most of it."""
    if not shutil.which("gmx_mpi"):
        print("GROMACS is not installed, so the waits are not compared with its own figure")
        return
    topology = '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n'
    (folder / "topol.top").write_text(topology + "[ system ]\nwater\n[ molecules ]\n")
    for step in (
        "solvate -cs spc216 -box 6 4 4 -p topol.top -o slab.gro",
        "editconf -f slab.gro -box 8.5 4 4 -noc -o conf.gro",
        f"grompp -f {INPUTS / 'slab.mdp'} -maxwarn 2",
    ):
        output("gmx_mpi", *step.split(), folder=folder)
    options = "-dd 2 1 1 -dlb no -npme 0 -ntomp 1 -noconfout -pin off"
    anchor = traced(folder, "gmx_mpi", "mdrun", *options.split())
    log = (folder / "md.log").read_text()
    (own,) = re.findall(r"time spent waiting due to load imbalance: ([\d.]+)", log)
    (wall,) = re.findall(r"Time: +[\d.]+ +([\d.]+)", log)
    causes = [row for row in ask("causes", anchor, folder=folder) if "do_force" in row["path"]]
    # GROMACS's figure has neither the search for pairs nor time in MPI.
    forces = [r for r in causes if not re.search(r"constructPairlist|/MPI_", "/".join(r["path"]))]
    waits = [row for row in ask("waits", anchor, folder=folder) if "do_md" in "/".join(row["path"])]
    percent = 100 / 2 / float(wall)
    print(
        f"GROMACS puts the waiting due to imbalance at {own}% of its time. treering charges "
        f"{percent * sum(row['cost_s'] for row in forces):.1f}% to computing the forces, of "
        f"{percent * sum(row['wait_s'] for row in waits):.1f}% that is waited in all."
    )
    print(output(TREERING, "trace", anchor, folder=folder).split("\n\n")[0])


CASES = [trace_processes, what_if, gromacs]
