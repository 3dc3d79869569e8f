"""The writers, by how much of a profile their formats keep."""

from collections.abc import Callable
from pathlib import Path

from writers import cube, graphs, hpctoolkit, kokkos, tau, trees
from writers.model import Profile

Writer = Callable[[Path, Profile], Path]

BY_RANK: dict[str, Writer] = {
    "cube": cube.write,
    "cube-packed": cube.write_packed,
    "hpctoolkit-xml": hpctoolkit.write_xml,
    "hpctoolkit-v4": hpctoolkit.write_v4,
    "tau": tau.write,
    "timemory": trees.timemory,
    "timemory-flat": trees.timemory_flat,
    "hatchet": trees.hatchet,
    "table": trees.table,
    "table-json": trees.json_lines,
}
MEANS: dict[str, Writer] = {
    "kokkos-text": kokkos.stack_text,
    "kokkos-json": kokkos.stack_json,
    "hatchet-literal": trees.literal,
    "pyinstrument": trees.pyinstrument,
}
GRAPHS: dict[str, Writer] = {
    "callgrind": graphs.callgrind,
    "gprof2dot": graphs.gprof2dot,
    "pstats": graphs.pstats,
}
WRITERS = BY_RANK | MEANS | GRAPHS
