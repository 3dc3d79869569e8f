"""The JSON formats that hold call trees, and plain tables. Those without ranks get the means."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from writers.model import CallPath, Profile, save

Json = dict[str, Any]


def timemory(folder: Path, profile: Profile, flat: bool = False, name: str = "wall") -> Path:
    def entry(value: float) -> Json:
        return {"laps": 1, "value": value * 1e9, "repr_data": value}

    def tree(path: CallPath, rank: int) -> Json:
        own = profile.exclusive[path][rank] if path else -1.0
        node = {
            "hash": 2**63 + 1 if path else 0,
            "prefix": path[-1] if path else "unknown-hash=0",
            "inclusive": {"entry": entry(profile.inclusive[path][rank] if path else 0)},
            "exclusive": {"entry": entry(own)},
        }
        return {"node": node, "children": [tree(child, rank) for child in profile.children[path]]}

    def listing(rank: int) -> list[Json]:
        return [
            {
                "prefix": f"|{rank}>>> " + ("  " * (len(p) - 2) + "|_" if p[1:] else "") + p[-1],
                "depth": len(p) - 1,
                "entry": entry(profile.inclusive[p][rank]),
            }
            for p in profile.walk()
        ]

    component: Json = {"properties": {"id": f"{name}_clock"}, "type": name, "unit_repr": "sec"}
    if flat:
        component["ranks"] = [{"rank": r, "graph": listing(r)} for r in range(profile.ranks)]
    else:
        component["mpi"] = [[tree((), r)] for r in range(profile.ranks)]
    document = {"timemory": {f"{name}_clock".upper(): component}}
    return save(folder / f"{name}{'' if flat else '.tree'}.json", json.dumps(document))


def timemory_flat(folder: Path, profile: Profile) -> Path:
    return timemory(folder, profile, flat=True)


def graph_frame(profile: Profile) -> Json:
    ids = {path: i for i, path in enumerate(profile.exclusive)}
    nodes = {
        i: {"data": {"name": path[-1]}, "children": [ids[c] for c in profile.children[path]]}
        for path, i in ids.items()
    }
    rows = [
        {
            "node": i,
            "rank": r,
            "nid": i,
            "time": profile.exclusive[p][r],
            "time (inc)": profile.inclusive[p][r],
        }
        for p, i in ids.items()
        for r in range(profile.ranks)
    ]
    return {
        "graph": [nodes],
        "dataframe_indices": ["node", "rank"],
        "dataframe": rows,
        "inclusive_metrics": ["time (inc)"],
        "exclusive_metrics": ["time"],
    }


def hatchet(folder: Path, profile: Profile) -> Path:
    return save(folder / "frame.json", json.dumps(graph_frame(profile)))


def literal(folder: Path, profile: Profile) -> Path:
    def nodes(top: CallPath) -> list[Json]:
        return [
            {
                "frame": {"name": p[-1]},
                "metrics": {"time": profile.exclusive[p].mean()},
                "children": nodes(p),
            }
            for p in profile.children[top]
        ]

    return save(folder / "literal.json", json.dumps(nodes(())))


def pyinstrument(folder: Path, profile: Profile) -> Path:
    def frame(path: CallPath) -> Json:
        own = {"function": "[self]", "time": profile.exclusive[path].mean(), "children": []}
        below = [own, *map(frame, profile.children[path])]
        return {"function": path[-1], "time": profile.inclusive[path].mean(), "children": below}

    document = {"sample_count": 9, "root_frame": frame(profile.children[()][0])}
    return save(folder / "profile.json", json.dumps(document))


def table(folder: Path, profile: Profile) -> Path:
    text = io.StringIO()
    rows = [
        ("/".join(p), r, row[r])
        for p, row in profile.exclusive.items()
        for r in range(profile.ranks)
    ]
    csv.writer(text).writerows([("path", "rank", "self time [s]"), *rows])
    return save(folder / "times.csv", text.getvalue())


def json_lines(folder: Path, profile: Profile) -> Path:
    rows = [
        {"path": p, "rank": r, "params": {"n": 5}, "metric": "self time", "value": [row[r]]}
        for p, row in profile.exclusive.items()
        for r in range(profile.ranks)
    ]
    return save(folder / "times.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
