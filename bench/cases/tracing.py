"""What tracing costs, beside EZTrace."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from timing import TREERING, Command, in_turn, ours, report

BENCH = Path(__file__).parents[1]
ONE_NODE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


def least_figures(
    folder: Path, ranks: int, command: Command, pattern: str, rounds: int
) -> dict[str, float]:
    """A time that the program prints, under each tool in turn. Noise only ever adds to it."""
    mpirun = ["mpirun", "--oversubscribe", "-np", ranks]
    once = [TREERING, "run", "-q", "--warmup", 0, "--repeat", 1, "-o", folder / "runs", "--trace"]
    tools: dict[str, Command] = {
        "alone": mpirun,
        "treering": [*once, "--", *mpirun],
        "with samples": [*once, "--sample", "--", *mpirun],
    }
    if shutil.which("eztrace"):
        tools["EZTrace"] = [*mpirun, "eztrace", "-t", "openmpi", "-o", folder / "runs"]

    def figure(tool: Command) -> float:
        shutil.rmtree(folder / "runs", ignore_errors=True)
        (folder / "runs").mkdir()
        words = list(map(str, [*tool, *command]))
        done = subprocess.run(
            words, capture_output=True, text=True, check=True, env=os.environ | ONE_NODE
        )
        logs = "".join(log.read_text() for log in folder.glob("runs/.work/**/log.txt"))
        return float(re.findall(pattern, logs + done.stdout)[0])

    figures = [[figure(tool) for tool in tools.values()] for _ in range(rounds)]
    return dict(zip(tools, map(min, zip(*figures, strict=True)), strict=True))


def build_loop(folder: Path) -> Path:
    subprocess.run(["mpicc", "-O2", BENCH / "event_cost.c", "-o", folder / "loop"], check=True)
    return folder / "loop"


def tracing_event(folder: Path) -> None:
    if not shutil.which("mpicc"):
        return
    least = least_figures(folder, 1, [build_loop(folder)], r"call (\S+)", rounds=5)
    alone = least.pop("alone")
    added = ", ".join(f"{name} {ns - alone:+.0f} ns" for name, ns in least.items())
    if "EZTrace" in least:
        added += f"; {(least['treering'] - alone) / (least['EZTrace'] - alone):.2f} of EZTrace's"
    print(f"{'tracing an MPI call':<44} {alone:7.0f} ns alone     {added}", flush=True)


def tracing_lammps(folder: Path) -> None:
    """By LAMMPS's own timer of its loop, on two ranks."""
    if not shutil.which("lmp"):
        return
    command = ["lmp", "-in", BENCH / "inputs/melt.lammps", "-var", "steps", 200, "-log", "none"]
    least = least_figures(folder, 2, command, r"Loop time of (\S+)", rounds=9)
    alone = least.pop("alone")
    shares = ", ".join(f"{name} {seconds / alone - 1:+.1%}" for name, seconds in least.items())
    print(f"{'tracing LAMMPS':<44} {alone:7.3f} s alone      {shares}", flush=True)


def tracing_conversion(folder: Path) -> None:
    """From the probe's files of a million calls to an archive, and its flat profile."""
    if not shutil.which("mpicc") or not shutil.which("otf2-print"):
        return
    probe = {
        "LD_PRELOAD": str(TREERING.with_name("libtreering-probe.so")),
        "TREERING_PROBE_DIR": str(folder),
        "TREERING_PROBE_TRACE": str(10**9),
        "OMPI_MCA_ess_singleton_isolated": "1",
    }
    environment = os.environ | ONE_NODE | probe
    subprocess.run(build_loop(folder), env=environment, stdout=subprocess.DEVNULL, check=True)
    raw = folder / ".trace"
    validate = ["otf2-print", "--silent", raw / ".archive/traces.otf2"]
    own, peer = in_turn(ours("trace", "flat", raw), validate, rounds=3)
    report(
        "converting and reading 1,000,000 MPI calls",
        own,
        f"{own.seconds / peer.seconds:.1f} times otf2-print --silent",
    )


CASES = [tracing_event, tracing_lammps, tracing_conversion]
