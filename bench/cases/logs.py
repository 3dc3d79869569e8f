"""Reading a long job log."""

from pathlib import Path

from timing import in_turn, ours, report
from writers import logs

STEPS = "".join(
    f"{step:10}   1.{step * 7919 % 10**7:07}   -5.{step * 104729 % 10**7:07}   0   0.70370101\n"
    for step in range(10_000)
)
RESIDUALS = "".join(
    f"{step:5} KSP Residual norm 1.{step * 7919:012}e-03\n" for step in range(10_000)
)
CYCLES = "".join(
    f"cycle={step} time=4.{step * 7919:016}e-02 dt=8.2e-05 zone-cycles/wsec_step=1.67e+07\n"
    for step in range(10_000)
)


def write_long(file: Path, head: str, filler: str, tail: str, size: int) -> Path:
    with file.open("w") as out:
        out.write(head)
        out.writelines([filler] * (size // len(filler)))
        out.write(tail)
    return file


def long_logs(folder: Path) -> None:
    head, sign, tail = logs.lammps().partition("Loop time")
    start, end, summary = logs.PARTHENON.partition("Driver completed")
    for name, parts, word in [
        ("LAMMPS", (head, STEPS, sign + tail), "Loop time"),
        ("PETSc", ("", RESIDUALS, logs.PETSC), "KSPSolve"),
        ("Parthenon", (start, CYCLES, end + summary), "walltime used"),
    ]:
        small = write_long(folder / "small.out", *parts, 10**7)
        large = write_long(folder / "large.out", *parts, 10**9)
        # With its output going nowhere, grep would stop at the first match.
        grep = ["sh", "-c", 'grep -c "$0" "$1" > "$2"', word, large, folder / "count"]
        own, theirs, less = in_turn(ours("tree", large), grep, ours("tree", small), rounds=5)
        ratios = own.seconds / theirs.seconds, own.mib / less.mib
        comparison = "{:.2f} times grep -c; {:.2f} times the memory at 10 MB".format(*ratios)
        report(f"A log of {name}, 1 GB", own, comparison)


CASES = [long_logs]
