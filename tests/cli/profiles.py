"""Writes small profiles. A tree is `main 1 {a 2, b 3 {c 4}}`, with exclusive times, or a dict from
paths (tuples) to those times."""

import json
import re
from pathlib import Path

INT, UINT, STRING, DOUBLE = 1, 2, 3, 5
NESTED, GLOBAL, VALUE, HIDDEN = 276, 1612, 65, 193


def tree(text):
    if isinstance(text, dict):
        return text
    times, above, last = {}, (), ()
    for name, value, sign in re.findall(r"([^\s{},]+) ([^\s{},]+)|([{}])", text):
        if sign:
            above = last if sign == "{" else above[:-1]
        else:
            last = (*above, name)
            times[last] = float(value)
    return times


def inclusive(times):
    return {p: sum(t for q, t in times.items() if q[: len(p)] == p) for p in times}


def random_tree(rng, size, names="abcd"):
    times = {("main",): rng.randint(1, 9)}
    for _ in range(size):
        times.setdefault((*rng.choice(list(times)), rng.choice(names)), rng.randint(1, 9))
    return times


def escape(value):
    return re.sub(r"([\\,=])", r"\\\1", str(value)).replace("\n", "\\n")


class Cali:
    def __init__(self):
        self.lines, self.ids = [], {}

    def node(self, attribute, data, parent=None):
        if (attribute, data, parent) not in self.ids:
            own = self.ids[attribute, data, parent] = 12 + len(self.ids)
            link = "" if parent is None else f",parent={parent}"
            self.lines.append(f"__rec=node,id={own},attr={attribute},data={escape(data)}{link}")
        return self.ids[attribute, data, parent]

    def attribute(self, name, kind=DOUBLE, properties=VALUE, alias=None, unit=None):
        for key, value in (("unit", unit), ("alias", alias)):
            if value:
                kind = self.node(self.attribute(f"attribute.{key}", STRING, 64), value, kind)
        return self.node(8, name, self.node(10, properties, kind))

    def region(self, path):
        node = None
        for name in path:
            node = self.node(self.attribute("region", STRING, NESTED), name, node)
        return node

    def record(self, refs, data):
        refs = "=".join(str(ref) for ref in refs if ref is not None)
        self.lines.append(
            f"__rec=ctx{',ref=' + refs if refs else ''},attr={'='.join(map(str, data))}"
            f",data={'='.join(map(escape, data.values()))}"
        )

    def save(self, file, metadata=None):
        last = None
        for key, value in {"cali.channel": "test", **(metadata or {})}.items():
            kind = {int: INT, float: DOUBLE, str: STRING}[type(value)]
            last = self.node(self.attribute(key, kind, GLOBAL), value, last)
        return write(file, "\n".join([*self.lines, f"__rec=globals,ref={last}\n"]))


def write(file, content):
    file = Path(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def per_rank(file, *ranks, first_rank=0, **metadata):
    """A region profile, with a tree for each rank."""
    cali = Cali()
    rank = cali.attribute("mpi.rank", INT, 77)
    time = cali.attribute("sum#sum#time.duration", alias="time", unit="sec")
    for number, times in enumerate(ranks, first_rank):
        for path, value in tree(times).items():
            cali.record([cali.region(path)], {rank: number, time: value})
    return cali.save(file, metadata)


def spot(file, *ranks, exclusive=False, calls=None, **metadata):
    """The same, reduced as Caliper does it: over the ranks that entered each region."""
    cali = Cali()
    trees = [tree(times) for times in ranks]
    views = [("inclusive#sum#time.duration", "", [inclusive(t) for t in trees])]
    if exclusive:
        views.append(("scale#sum#time.duration.ns", " (exc)", trees))
    channel = cali.node(cali.attribute("spot.channel", STRING, 64), "regionprofile")
    for path in dict.fromkeys(path for t in trees for path in t):
        data = {}
        for name, suffix, view in views:
            found = [t[path] for t in view if path in t]
            for op, alias, value in (
                ("min", "Min time/rank", min(found)),
                ("max", "Max time/rank", max(found)),
                ("avg", "Avg time/rank", sum(found) / len(found)),
                ("sum", "Total time", sum(found)),
            ):
                data[cali.attribute(f"{op}#{name}", alias=alias + suffix, unit="sec")] = value
            data[cali.attribute(f"avg.count#{name}", UINT, HIDDEN)] = len(found)
        if calls:
            data[cali.attribute("max#sum#rc.count", UINT, alias="Calls/rank (max)")] = calls
        cali.record([cali.region(path), channel], data)
    return cali.save(file, {"mpi.world.size": len(ranks), **metadata})


def json_split(file, *ranks, **metadata):
    trees = [tree(times) for times in ranks]
    paths = list(dict.fromkeys(path for t in trees for path in t))
    nodes = [
        {"label": p[-1], "column": "path"} | ({"parent": paths.index(p[:-1])} if p[:-1] else {})
        for p in paths
    ]
    document = {
        "data": [[r, v, paths.index(p)] for r, t in enumerate(trees) for p, v in t.items()],
        "columns": ["mpi.rank", "sum#time.duration", "path"],
        "column_metadata": [{"is_value": True}, {"is_value": True}, {"is_value": False}],
        "nodes": nodes,
    }
    return write(file, json.dumps(document | metadata, indent=1))


def chain(file, depth):
    """f0 calls f1 calls f2..., each with an exclusive time of 1."""
    cali = Cali()
    region = cali.attribute("region", STRING, NESTED)
    time = cali.attribute("sum#time.duration", alias="time", unit="sec")
    node = None
    for level in range(depth):
        node = cali.node(region, f"f{level}", node)
        cali.record([node], {time: 1})
    return cali.save(file)
