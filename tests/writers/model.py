"""What every writer takes: each call path's exclusive time on each rank, callers first."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy
from numpy.typing import NDArray

CallPath = tuple[str, ...]
Row = NDArray[numpy.float64]


class Profile:
    def __init__(self, times: dict[CallPath, Row]) -> None:
        self.exclusive = times
        self.ranks = len(next(iter(times.values())))
        self.children: dict[CallPath, list[CallPath]] = {path: [] for path in [(), *times]}
        for path in times:
            self.children[path[:-1]].append(path)
        self.inclusive = dict(times)
        for path in reversed(times):
            if path[:-1]:
                self.inclusive[path[:-1]] = self.inclusive[path[:-1]] + self.inclusive[path]

    def walk(self, top: CallPath = ()) -> Iterator[CallPath]:
        """The paths below `top`, in preorder."""
        for child in self.children[top]:
            yield child
            yield from self.walk(child)


def random_profile(seed: int, size: int, ranks: int, names: list[str] | None = None) -> Profile:
    """Times are whole numbers below 100, so that every format holds their sums exactly."""
    rng = random.Random(seed)
    names = names or [f"f{i}" for i in range(size)]
    paths: list[CallPath] = [("main",)]
    known = set(paths)
    while len(paths) < size:
        path = (*rng.choice(paths), rng.choice(names))
        if path not in known:
            known.add(path)
            paths.append(path)
    rows = numpy.random.default_rng(seed).integers(1, 100, (size, ranks)).astype(float)
    return Profile(dict(zip(paths, rows, strict=True)))


def save(file: Path, content: str | bytes) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file
