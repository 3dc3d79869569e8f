"""Extra-P's input formats, and measurements of known formulas to put in them."""

import json
import math
import random
import statistics
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from writers.model import save

Point = tuple[float, ...]
Kernels = dict[tuple[str, str], dict[Point, list[float]]]  # by call path and metric

GROWTHS = [(0, 1), (0, 2), (0.5, 0), (0.5, 1), (1, 0), (1, 1), (1.5, 0), (2, 0), (2, 1), (3, 0)]


def measure(
    formulas: dict[str, Callable[..., float]],
    points: Iterable[Point],
    noise: float = 0,
    repetitions: int = 5,
    seed: int = 1,
) -> Kernels:
    """Each repetition is off by a factor that is uniform in 1 +- noise."""
    rng, points = random.Random(seed), list(points)
    return {
        (path, "time"): {
            p: [f(*p) * rng.uniform(1 - noise, 1 + noise) for _ in range(repetitions)]
            for p in points
        }
        for path, f in formulas.items()
    }


def formula(
    constant: float, coefficient: float, power: float, log: int
) -> Callable[[float], float]:
    return lambda p: constant + coefficient * math.pow(p, power) * math.log2(p) ** log


def random_formulas(count: int, seed: int) -> dict[str, Callable[..., float]]:
    """The name of each ends in its two exponents."""
    rng = random.Random(seed)
    growths = [rng.choice(GROWTHS) for _ in range(count)]
    return {
        f"k{i} {a} {b}": formula(rng.uniform(1, 1000), rng.uniform(100, 1000), a, b)
        for i, (a, b) in enumerate(growths)
    }


def text(file: Path, names: Sequence[str], kernels: Kernels) -> Path:
    points = " ".join(f"({' '.join(map(str, point))})" for point in next(iter(kernels.values())))
    lines = [f"PARAMETER {' '.join(names)}", f"POINTS {points}"]
    for (path, metric), values in kernels.items():
        lines += [f"REGION {path}", f"METRIC {metric}"]
        lines += ["DATA " + " ".join(map(str, repetitions)) for repetitions in values.values()]
    return save(file, "\n".join(lines) + "\n")


def document(
    names: Sequence[str], kernels: Kernels, entry: Callable[[Point, list[float]], object]
) -> str:
    by_path: dict[str, dict[str, object]] = {}
    for (path, metric), values in kernels.items():
        by_path.setdefault(path, {})[metric] = [entry(*item) for item in values.items()]
    return json.dumps({"parameters": list(names), "measurements": by_path})


def new_json(file: Path, names: Sequence[str], kernels: Kernels) -> Path:
    return save(file, document(names, kernels, lambda p, values: {"point": p, "values": values}))


def old_json(file: Path, names: Sequence[str], kernels: Kernels) -> Path:
    def numbered(items: Iterable[str]) -> dict[str, int]:
        return {item: i for i, item in enumerate(dict.fromkeys(items), 1)}

    lists = {
        "callpaths": numbered(k[0] for k in kernels),
        "metrics": numbered(k[1] for k in kernels),
        "parameters": numbered(names),
    }
    points = list(dict.fromkeys(point for values in kernels.values() for point in values))
    coordinates = [
        {
            "id": i,
            "parameter_value_pairs": [
                {"parameter_id": k, "parameter_value": x} for k, x in enumerate(point, 1)
            ],
        }
        for i, point in enumerate(points, 1)
    ]
    measurements = [
        {
            "callpath_id": lists["callpaths"][path],
            "metric_id": lists["metrics"][metric],
            "coordinate_id": points.index(point) + 1,
            "value": value,
        }
        for (path, metric), values in kernels.items()
        for point, repetitions in values.items()
        for value in repetitions
    ]
    named = {
        key: [{"id": i, "name": name} for name, i in reversed(ids.items())]
        for key, ids in lists.items()
    }
    return save(
        file, json.dumps(named | {"coordinates": coordinates, "measurements": measurements})
    )


def lines(
    file: Path, names: Sequence[str], kernels: Kernels, key: str = "params", comma: str = ","
) -> Path:
    records = [
        {
            key: dict(zip(names, point, strict=True)),
            "callpath": path,
            "metric": metric,
            "value": value,
        }
        for (path, metric), values in kernels.items()
        for point, repetitions in values.items()
        for value in repetitions
    ]
    return save(file, "".join(json.dumps(r, separators=(comma, ":")) + "\n" for r in records))


def talpas(file: Path, names: Sequence[str], kernels: Kernels) -> Path:
    return lines(file, names, kernels, "parameters", ";")


def experiment(file: Path, names: Sequence[str], kernels: Kernels) -> Path:
    def summary(point: Point, values: list[float]) -> object:
        return {
            "coordinate": point,
            "mean": statistics.fmean(values),
            "median": statistics.median(values),
            "minimum": min(values),
            "maximum": max(values),
            "std": statistics.pstdev(values),
            "repetitions": len(values),
        }

    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("experiment.json", document(names, kernels, summary))
    return file


WRITERS: dict[str, Callable[[Path, Sequence[str], Kernels], Path]] = {
    "text": text,
    "json": new_json,
    "old json": old_json,
    "lines": lines,
    "talpas": talpas,
    "experiment": experiment,
}
