"""PYTHONPATH=tests python scripts/make_examples.py   Writes the sample data in examples/ anew.

Nothing here is measured. The numbers come from the formulas below and from seeded noise, so that
the manual can show studies of more ranks than a reader has at hand, with known answers.
"""

import hashlib
import json
import random
import shutil
from collections.abc import Callable
from datetime import date, timedelta
from math import log2, sqrt
from pathlib import Path
from typing import Any

import numpy
from cli.profiles import STRING, Cali
from writers import cube, otf2
from writers.model import CallPath, Profile, Row, save
from writers.traces import Track, call

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
MADE_UP = "Sample data of treering: these numbers are made up."


def ocean_costs(ranks: int, version: int) -> dict[str, float]:
    """Each region's own seconds on an ordinary rank of an ocean model, in weak scaling. Version 2
    has a slower solver, and a new all-to-all that costs little on few ranks."""
    costs = {
        "main": 0.2,
        "main/read_mesh": 1.5,
        "main/timestep": 0.3,
        "main/timestep/advect": 24,
        "main/timestep/sea_ice": 1,
        "main/timestep/exchange_halos": 0.8,
        "main/timestep/exchange_halos/MPI_Waitall": 0.5 * log2(ranks),
        "main/timestep/solve_pressure": 14 if version == 1 else 19,
        "main/timestep/solve_pressure/MPI_Allreduce": 0.4 * sqrt(ranks),
        "main/write_output": 0.5,
        "main/write_output/MPI_Gather": 0.06 * ranks,
    }
    return costs | ({"main/write_output/MPI_Alltoall": 0.01 * ranks} if version == 2 else {})


def ocean_run(ranks: int, version: int, rng: random.Random) -> Profile:
    """The last quarter of the ranks has 4 s more of sea ice, for which the others wait."""
    times: dict[CallPath, Row] = {}
    for path, seconds in ocean_costs(ranks, version).items():
        mean = seconds * rng.gauss(1, 0.005)
        row = [mean * rng.gauss(1, 0.002) for _ in range(ranks)]
        times[tuple(path.split("/"))] = numpy.array(row)
    ice = numpy.where(numpy.arange(ranks) >= ranks * 3 // 4, 4.0, 0.0)
    times["main", "timestep", "sea_ice"] += ice
    times["main", "timestep", "exchange_halos", "MPI_Waitall"] += 4 - ice
    return Profile(times)


def write_spot(file: Path, profile: Profile, version: int) -> None:
    """As Caliper's `spot` configuration reduces a run."""
    cali = Cali()
    channel = cali.node(cali.attribute("spot.channel", STRING, 64), "regionprofile")
    reductions: dict[str, tuple[str, Callable[[Row], float]]] = {
        "min": ("Min time/rank", numpy.min),
        "max": ("Max time/rank", numpy.max),
        "avg": ("Avg time/rank", numpy.mean),
        "sum": ("Total time", numpy.sum),
    }
    for path, row in profile.inclusive.items():
        values = {}
        for op, (alias, reduce) in reductions.items():
            metric = cali.attribute(f"{op}#inclusive#sum#time.duration", alias=alias, unit="sec")
            values[metric] = f"{reduce(row):.6f}"
        cali.record([cali.region(path), channel], values)
    metadata = {"cali.channel": "spot", "application_name": "ocean", "version": f"v{version}"}
    cali.save(file, metadata | {"jobsize": profile.ranks})


def write_caliper(folder: Path, rng: random.Random) -> None:
    for version in (1, 2):
        for ranks in (8, 16, 32, 64, 128):
            for repeat in (1, 2, 3):
                file = folder / f"v{version}/ocean-{ranks}-{repeat}.cali"
                write_spot(file, ocean_run(ranks, version, rng), version)


def write_scorep(folder: Path, rng: random.Random) -> None:
    for ranks in (4, 8, 16, 32, 64):
        members = cube.members(ocean_run(ranks, 1, rng), visits=False)
        anchor = members["anchor.xml"].decode().replace('"tests"', f'"{MADE_UP}"')
        no_visits = anchor.replace(cube.metric(1, "visits", "EXCLUSIVE", "UINT64", "occ"), "")
        members["anchor.xml"] = no_visits.encode()
        cube.pack(folder / f"ocean.p{ranks}.r1/profile.cubex", members)


def lammps_log(ranks: int, rng: random.Random) -> str:
    """Strong scaling, in which communication falls more slowly than the work, and output grows."""
    ideal = {
        "Pair": 1280 / ranks,
        "Neigh": 220 / ranks,
        "Comm": 14 / ranks ** (1 / 3),
        "Output": 0.4 + 0.004 * ranks,
        "Modify": 48 / ranks,
        "Other": 12 / ranks,
    }
    means = {name: seconds * rng.gauss(1, 0.005) for name, seconds in ideal.items()}
    total = sum(means.values())
    rows = []
    for name, mean in means.items():
        low, high, spread = f"{0.97 * mean:.5g}", f"{1.03 * mean:.5g}", "1.5"
        if name == "Other":
            low = high = spread = ""
        share = 100 * mean / total
        rows.append(f"{name:8}| {low:11}| {mean:<11.5g}| {high:11}| {spread:>5} | {share:5.2f}")
    lines = [
        "LAMMPS (2 Aug 2023)",
        f"# {MADE_UP}",
        f"Loop time of {total:.6g} on {ranks} procs for 1000 steps with 4000000 atoms",
        "",
        f"Performance: {432000 / total:.3f} tau/day, {1000 / total:.3f} timesteps/s",
        f"99.5% CPU use with {ranks} MPI tasks x 1 OpenMP threads",
        "",
        "MPI task timing breakdown:",
        "Section |  min time  |  avg time  |  max time  |%varavg| %total",
        "-" * 63,
        *rows,
        "",
        f"Total wall time: {timedelta(seconds=int(total) + 1)}",
    ]
    return "\n".join(lines) + "\n"


def wave_log(ranks: int) -> str:
    solve, halo = 22 / ranks, 0.25 * sqrt(ranks)
    return (
        "Wave 1.10 starting\n"
        f"{ranks} ranks, 1,000,000 cells\n"
        f"[timer] step/solve: {solve:.3g} s\n"
        f"[timer] step/halo: {1000 * halo:.0f} ms\n"
        f"[timer] all: {solve + halo + 0.2:.3g} s\n"
        f"FOM {1e7 / (solve + halo):.0f}\n"
    )


def write_logs(folder: Path, rng: random.Random) -> None:
    for number, ranks in enumerate((16, 32, 64, 128, 256, 512)):
        save(folder / f"lammps/slurm-{4101 + number}.out", lammps_log(ranks, rng))
    for ranks in (1, 2, 4, 8):
        save(folder / f"wave/job-{ranks}.out", wave_log(ranks))


def write_scaling_table(file: Path, rng: random.Random) -> None:
    lines = ["Cores,Solve (s),Halo (s),Output (s),Total time (s)"]
    for cores in (1, 2, 4, 8, 16, 32, 64):
        parts = [round(t * rng.gauss(1, 0.005), 2) for t in (640 / cores, 0.6 * log2(cores), 4)]
        lines.append(",".join([str(cores), *(f"{t:.2f}" for t in (*parts, sum(parts)))]))
    save(file, "\n".join(lines) + "\n")


def write_history(file: Path, rng: random.Random) -> None:
    """The solver gets 12% slower at the 25th of 60 commits, and the output 30% faster at the 43rd.
    The 11th is an outlier."""
    lines = ["commit,date,benchmark,time (s)"]
    for number in range(1, 61):
        commit = hashlib.sha1(str(number).encode()).hexdigest()[:7]
        day = date(2026, 1, 1) + timedelta(days=number)
        levels = {
            "solver": 14 * (1.12 if number >= 25 else 1) * (1.2 if number == 11 else 1),
            "output": 3 * (0.7 if number >= 43 else 1),
        }
        for name, seconds in levels.items():
            lines.append(f"{commit},{day},{name},{seconds * rng.gauss(1, 0.01):.3f}")
    save(file, "\n".join(lines) + "\n")


def write_extrap(file: Path, rng: random.Random) -> None:
    points = (8, 16, 32, 64, 128)
    lines = [f"# {MADE_UP}", "PARAMETER p", "POINTS " + " ".join(map(str, points)), "METRIC time"]
    formulas: dict[str, Callable[[int], float]] = {
        "compute": lambda p: 20.0,
        "exchange": lambda p: 2 + 0.01 * p * log2(p),
    }
    for region, formula in formulas.items():
        lines.append(f"REGION {region}")
        for p in points:
            values = (formula(p) * rng.gauss(1, 0.005) for _ in range(3))
            lines.append("DATA " + " ".join(f"{value:.3f}" for value in values))
    save(file, "\n".join(lines) + "\n")


def write_mpi_trace(folder: Path, rng: random.Random) -> None:
    """Ten steps on eight ranks, in microseconds. Each rank sends its halo to the next. Rank 6 has
    the sea ice, so rank 7 waits for its message, and then all wait in the allreduce."""
    ranks, latency = range(8), 50
    tracks: list[Track] = [[("Enter", 0, "main")] for _ in ranks]
    now = [0 for _ in ranks]

    def work(rank: int, name: str, length: float) -> None:
        end = now[rank] + round(length * rng.gauss(1, 0.02))
        tracks[rank] += call(name, now[rank], end)
        now[rank] = end

    for _ in range(10):
        for rank in ranks:
            work(rank, "advect", 24000)
            work(rank, "sea_ice", 13000 if rank == 6 else 1000)
        sent = list(now)
        for rank in ranks:
            left, right = (rank - 1) % len(ranks), (rank + 1) % len(ranks)
            now[rank] = max(sent[rank], sent[left]) + latency
            send = otf2.send(sent[rank], sent[rank] + 10, right, size=65536)
            record = ("MpiRecv", now[rank], left, 0, 0, 65536)
            receive = call("MPI_Recv", sent[rank] + 10, now[rank], record)
            tracks[rank] += call("exchange_halos", sent[rank], now[rank], *send, *receive)
            work(rank, "solve_pressure", 14000)
        end = max(now) + latency
        for rank in ranks:
            tracks[rank] += otf2.collective("Allreduce", now[rank], end)
            now[rank] = end
    shutil.rmtree(folder, ignore_errors=True)
    otf2.write(folder, [[*track, ("Leave", now[0], "main")] for track in tracks], creator=MADE_UP)


def write_gpu_trace(file: Path) -> None:
    """Five steps in the layout of PyTorch's profiler, in microseconds. The GPU is idle while the
    host prepares each step's input."""
    events: list[dict[str, Any]] = []

    def add(kind: str, name: str, start: int, length: int, **args: int) -> None:
        place = {"pid": 0, "tid": 7} if "stream" in args else {"pid": 100, "tid": 100}
        event = {"ph": "X", "cat": kind, "name": name, "ts": start, "dur": length, "args": args}
        events.append(event | place)

    operations = [
        ("cudaMemcpyAsync", "gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", 800),
        ("cudaLaunchKernel", "kernel", "advect_kernel", 3000),
        ("cudaLaunchKernel", "kernel", "pressure_kernel", 1500),
    ]
    for step in range(5):
        start = 9400 * step
        add("user_annotation", "timestep", start, 9400)
        add("cpu_op", "prepare_input", start, 4000)
        host, device = start + 4000, start + 4020
        for launch, kind, name, length in operations:
            link = len(events)
            add("cuda_runtime", launch, host, 10, correlation=link)
            add(kind, name, device, length, correlation=link, device=0, stream=7)
            host, device = host + 20, device + length + 5
        add("cuda_runtime", "cudaStreamSynchronize", host, device - host, correlation=len(events))
    rows = ",\n".join(json.dumps(event) for event in events)
    save(file, f'{{"schemaVersion": 1, "traceEvents": [\n{rows}\n]}}\n')


def main() -> None:
    write_caliper(EXAMPLES / "caliper", random.Random(1))
    write_scorep(EXAMPLES / "scorep", random.Random(2))
    write_logs(EXAMPLES / "logs", random.Random(3))
    write_scaling_table(EXAMPLES / "tables/scaling.csv", random.Random(4))
    write_history(EXAMPLES / "tables/history.csv", random.Random(5))
    write_extrap(EXAMPLES / "tables/extrap.txt", random.Random(6))
    write_mpi_trace(EXAMPLES / "traces/ocean", random.Random(7))
    write_gpu_trace(EXAMPLES / "traces/gpu.json")


if __name__ == "__main__":
    main()
