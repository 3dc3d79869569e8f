"""Sampled times against the timers of Debian's LAMMPS, GROMACS and Quantum ESPRESSO, on two ranks.

Each part that takes a tenth of the run is printed, with our difference from the program's figure.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from timing import TREERING, Command

INPUTS = Path(__file__).parents[1] / "inputs"
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "HWLOC_COMPONENTS": "-gl",
    "OMP_NUM_THREADS": "1",
}
Row = tuple[list[str], int, float]  # a call path, a rank, and its own time


def output_of(command: Command, folder: Path) -> str:
    words = list(map(str, command))
    return subprocess.run(
        words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, check=True
    ).stdout


def profile(command: Command, folder: Path) -> tuple[str, list[Row]]:
    launcher = ["mpirun", "--oversubscribe", "-np", 2]
    printed = output_of([TREERING, "profile", "-o", "runs", "--", *launcher, *command], folder)
    view = ["--metric", "time", "--exclusive", "--reduce", "none", "--format", "json"]
    rows = json.loads(output_of([TREERING, "table", "runs", *view], folder))
    return printed, [(r["path"], r["rank"], next(iter(r["metrics"].values())) or 0) for r in rows]


def mean_below(rows: list[Row], loop: str, functions: str) -> float:
    """Of both ranks, in the functions that match, within the program's main loop."""
    return sum(
        seconds / 2
        for path, _, seconds in rows
        if loop in path and any(re.fullmatch(functions, name) for name in path)
    )


def compare(
    program: str, timers: dict[str, float], total: float, sampled: Callable[[str], float]
) -> None:
    for name, seconds in timers.items():
        if seconds >= total / 10:
            ours = sampled(name)
            verdict = f"{ours / seconds - 1:+.1%}" if ours else "no function was matched to it"
            print(f"{f'{program}: {name}':<44} {seconds:7.3f} s by its timer; {verdict}")


def timers_lammps(folder: Path) -> None:
    if not shutil.which("lmp"):
        return
    functions = {
        "Pair": "LAMMPS_NS::PairLJCut::compute",
        "Neigh": "LAMMPS_NS::Neighbor::build",
        "Comm": r"LAMMPS_NS::(CommBrick::\w+|Domain::pbc)",
        "Modify": r"LAMMPS_NS::Modify::\w+",
    }
    printed, rows = profile(["lmp", "-in", INPUTS / "melt.lammps", "-var", "steps", 400], folder)
    found = re.findall(r"^(\w+) +\| *\S+ +\| *([\d.]+) ", printed, re.M)
    timers = {name: float(seconds) for name, seconds in found}
    loop = "LAMMPS_NS::Verlet::run"
    compare("LAMMPS", timers, sum(timers.values()), lambda n: mean_below(rows, loop, functions[n]))


def timers_gromacs(folder: Path) -> None:
    if not shutil.which("gmx_mpi"):
        return
    functions = {
        "Force": "nonbonded_verlet_t::dispatchNonbondedKernel|ListedForces::calculate",
        "PME mesh": "gmx_pme_do",
        "Comm. coord.": "dd_move_x",
        "Wait + Comm. F": "dd_move_f",
        "PME 3D-FFT Comm.": "MPI_Alltoall",
        "PME redist. X/F": "do_redist_pos_coeffs|dd_pmeredist_f",
    }
    output_of(["gmx", "solvate", "-cs", "spc216", "-box", 4, 4, 4, "-o", "conf.gro"], folder)
    atoms = int((folder / "conf.gro").read_text().splitlines()[1])
    includes = "".join(f'#include "oplsaa.ff/{name}.itp"\n' for name in ("forcefield", "spce"))
    (folder / "topol.top").write_text(f"{includes}[system]\nwater\n[molecules]\nSOL {atoms // 3}\n")
    output_of(["gmx", "grompp", "-f", INPUTS / "water.mdp"], folder)
    _, rows = profile(["gmx_mpi", "mdrun", "-ntomp", 1, "-notunepme"], folder)
    log = (folder / "md.log").read_text()
    found = re.findall(r"^ (\S.*?) +2 +1 +\d+ +([\d.]+) ", log, re.M)
    total = float(re.findall(r"^ Total +([\d.]+) ", log, re.M)[-1])
    loop = "gmx::LegacySimulator::do_md"
    timers = {name: float(seconds) for name, seconds in found if name in functions}
    compare("GROMACS", timers, total, lambda name: mean_below(rows, loop, functions[name]))
    for name, seconds in found:
        if name not in functions and float(seconds) >= total / 10:
            print(f"GROMACS: {name} is timed inside a function, so there is nothing to compare")


def texts_in(program: Path, function: str) -> list[bytes]:
    """The texts that the start of a function refers to, or holds as numbers."""
    start = int(function.partition("+")[2], 16)
    addresses = [f"--start-address={start}", f"--stop-address={start + 3000}"]
    code = subprocess.check_output(["objdump", "-d", *addresses, program], text=True)
    content = program.read_bytes()
    texts = [content[int(at, 16) :][:20] for at in re.findall(r"\(%rip\).*# (\w+)", code)]
    return texts + [bytes.fromhex(word)[::-1] for word in re.findall(r"\$0x((?:\w\w){4,8}),", code)]


def timers_espresso(folder: Path) -> None:
    """A timer's function is the one that refers to the timer's name. Rank 0 prints."""
    if not (program := shutil.which("pw.x")):
        return
    printed, rows = profile([program, "-i", INPUTS / "silicon.pw"], folder)
    found = re.findall(r"^ +(\S+) *: +[\d.]+s CPU +([\d.]+)s WALL", printed, re.M)
    timers = {name: float(seconds) for name, seconds in found}
    total = timers.pop("PWSCF")
    inclusive: dict[str, float] = {}
    for path, rank, seconds in rows:
        for name in {name for name in path if name.startswith("pw.x+") and rank == 0}:
            inclusive[name] = inclusive.get(name, 0) + seconds
    heavy = [name for name, seconds in inclusive.items() if seconds > total / 50]
    texts = {name: texts_in(Path(program), name) for name in heavy}

    def sampled(timer: str) -> float:
        own = {n for n in heavy if any(text.startswith(timer.encode()) for text in texts[n])}
        return sum(seconds for path, rank, seconds in rows if rank == 0 and own & set(path))

    compare("Quantum ESPRESSO", timers, total, sampled)


CASES = [timers_lammps, timers_gromacs, timers_espresso]
