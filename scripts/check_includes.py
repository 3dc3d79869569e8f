"""Check that includes point one way, as docs/architecture.md describes."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and the layers of lower rank.
RANKS = {
    "base": 0,
    "data": 1,
    "formats": 2,
    "analysis": 2,
    "render": 2,
    "forge": 2,
    "store": 3,
    "measure": 3,
    "report": 4,
    "ops": 5,
    "serve": 6,
    "cli": 7,
    "api": 8,
    "mpi": 9,
    "rank": 9,
}
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)
PUBLIC_MAY_INCLUDE = re.compile(r"treering/\w+\.h|std\w+\.h")


def includes(path: Path) -> list[tuple[str, str]]:
    """The opening bracket and the target of each include in a file."""
    return INCLUDE.findall(path.read_text(encoding="utf-8"))


def layered_includes(root: Path) -> Iterator[tuple[Path, Path, str]]:
    """Each include of one of our own headers: the file, its folder below the top, the header."""
    for top in (root / "src", root / "tools"):
        for path in sorted(top.rglob("*.[ch]*")):
            for bracket, target in includes(path):
                if bracket == '"' or target.split("/")[0] in RANKS:
                    yield path.relative_to(root), path.parent.relative_to(top), target


def wrong_directions(root: Path) -> Iterator[str]:
    """Describe each include that reaches into a layer above or beside its own."""
    for path, folder, target in layered_includes(root):
        layer, other = (*folder.parts, "")[0], target.split("/")[0]
        known = layer in RANKS and other in RANKS and ".." not in target
        if not known or (other != layer and RANKS[other] >= RANKS[layer]):
            yield f"{path}: {layer} may not include {target}"
    for path in sorted((root / "probe").rglob("*.[ch]")):
        for _, target in includes(path):
            if target.split("/")[0] in (*RANKS, "..", "glib", "glib.h"):
                yield f"{path.relative_to(root)}: the probe may not include {target}"
    for path in sorted((root / "include").rglob("*.h")):
        for _, target in includes(path):
            if not PUBLIC_MAY_INCLUDE.fullmatch(target):
                yield f"{path.relative_to(root)}: a public header may not include {target}"


def cycles(root: Path) -> Iterator[str]:
    """Describe the folders that include each other, directly or through others."""
    needs: dict[str, set[str]] = defaultdict(set)
    for _, folder, target in layered_includes(root):
        if folder != Path(target).parent:
            needs[str(folder)].add(str(Path(target).parent))
    while True:
        try:
            graphlib.TopologicalSorter({key: sorted(needs[key]) for key in needs}).prepare()
        except graphlib.CycleError as error:
            ring = error.args[1][::-1]
            yield "folders include each other: " + " -> ".join(ring)
            needs[ring[0]].remove(ring[1])
        else:
            return


if __name__ == "__main__":
    project = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    sys.exit("\n".join([*wrong_directions(project), *cycles(project)]) or None)
