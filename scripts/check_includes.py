"""Check that includes point one way, as docs/architecture.md describes."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and the layers of lower rank.
RANKS = {
    "base": 0,
    "study": 1,
    "formats": 2,
    "analysis": 2,
    "render": 2,
    "forge": 2,
    "measure": 3,
    "history": 3,
    "report": 4,
    "cli": 5,
    "api": 6,
    "mpi": 6,
}
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.MULTILINE)
PUBLIC_MAY_INCLUDE = re.compile(r"treering/\w+\.h|std\w+\.h")


def violations(root: Path) -> Iterator[str]:
    """Describe each include under `root` that breaks the rules."""
    for path in sorted((root / "src").rglob("*.[ch]*")):
        layer = path.relative_to(root / "src").parts[0]
        for bracket, target in INCLUDE.findall(path.read_text(encoding="utf-8")):
            other = target.split("/")[0]
            if other not in RANKS and bracket == "<":
                continue
            known = layer in RANKS and other in RANKS and ".." not in target
            if not known or (other != layer and RANKS[other] >= RANKS[layer]):
                yield f"{path.relative_to(root)}: {layer} may not include {target}"
    for path in sorted((root / "probe").rglob("*.[ch]")):
        for _, target in INCLUDE.findall(path.read_text(encoding="utf-8")):
            if target.split("/")[0] in (*RANKS, "..", "glib", "glib.h"):
                yield f"{path.relative_to(root)}: the probe may not include {target}"
    for path in sorted((root / "include").rglob("*.h")):
        for _, target in INCLUDE.findall(path.read_text(encoding="utf-8")):
            if not PUBLIC_MAY_INCLUDE.fullmatch(target):
                yield f"{path.relative_to(root)}: a public header may not include {target}"


if __name__ == "__main__":
    found = list(violations(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    sys.exit("\n".join(found) or None)
