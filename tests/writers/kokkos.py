"""What Kokkos Tools prints. A path with no children is a kernel, and the others are regions."""

import struct
from pathlib import Path

from writers.model import Profile, save

Kernels = list[tuple[str, int, float, bool]]  # name, calls, seconds, whether it is a region


def report(profile: Profile) -> str:
    rows = []
    for path in profile.walk():
        times, is_region = profile.inclusive[path], profile.children[path]
        imbalance = 100 * (times.max() / times.mean() - 1)
        middle, kind = ("0.2% 2.06e+02", "region") if is_region else ("------", "for")
        rows.append(
            f"{'|   ' * (len(path) - 1)}|-> {times.mean():e} sec 1.0% 89.1% "
            f"{imbalance}% {middle} 10 {path[-1]} [{kind}]"
        )
    legend = (
        "<average time> <percent of total time> <percent time in Kokkos> <percent MPI imbalance> "
        "<remainder> <kernels per second> <number of calls> <name> [type]"
    )
    trees = [
        f"{title} TIME TREE:\n{legend}\n=====\n" + "\n".join(rows)
        for title in ("TOP-DOWN", "BOTTOM-UP")
    ]
    begin = "BEGIN KOKKOS PROFILING REPORT:\nTOTAL TIME: 12.5 seconds"
    return "\n".join([begin, *trees, "END KOKKOS PROFILING REPORT.\n"])


def stack_text(folder: Path, profile: Profile) -> Path:
    return save(folder / "job.out", "step 1, dt 0.5\n\n" + report(profile))


def stack_json(folder: Path, profile: Profile) -> Path:
    """As in the tool, only quotes are escaped, and 0/0 is printed as it comes."""
    ids = {path: f"0x{i:x}" for i, path in enumerate(profile.children)}
    entries = []
    for path in profile.walk():
        name = path[-1].replace('"', '\\"')
        entries.append(
            f'{{\n"average-time" : {profile.inclusive[path].mean():e},\n"percent-kokkos" : -nan,\n'
            f'"imbalance" : 0.0,\n"number-of-calls" : 10,\n"name" : "{name}",\n'
            f'"parent-id" : "{ids[path[:-1]]}",\n"id" : "{ids[path]}"\n}}'
        )
    return save(
        folder / "noname.json",
        '{\n"space-time-stack-data" : [\n' + ",\n".join(entries) + "\n]\n}\n",
    )


def kernels_dat(file: Path, kernels: Kernels, order: str = "<") -> Path:
    records = [
        struct.pack(
            f"{order}2I{len(name)}sQ2dI",
            len(name) + 32,
            len(name),
            name.encode(),
            calls,
            seconds,
            0,
            3 * is_region,
        )
        for name, calls, seconds, is_region in kernels
    ]
    return save(file, b"".join([struct.pack(order + "d", 12.5), *records]))


def kernels_json(file: Path, kernels: Kernels) -> Path:
    """As in the tool, nothing is escaped."""
    lists = [
        ",\n".join(
            f'{{\n"kernel-name": "{name}",\n"call-count": {calls},\n"total-time": {seconds}\n}}'
            for name, calls, seconds, is_region in kernels
            if is_region == regions
        )
        for regions in (True, False)
    ]
    return save(
        file,
        f'{{\n"total-app-time" : 12.5,\n"region-data" : [\n{lists[0]}],\n'
        f'"kernel-data" : [\n{lists[1]}]\n}}\n',
    )
