"""HPCToolkit databases. Each frame holds a loop at line 7, whose line 8 takes the frame's own time
and makes its calls."""

import struct
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy

from writers.model import CallPath, Profile, save

METRIC = "CPUTIME (sec)"


def experiment(profile: Profile, inlined: str = "") -> str:
    """Frame number n of the preorder has the ids 4n + 2 (itself), + 3 (loop), + 4 and + 5."""
    names = {name: i for i, name in enumerate(dict.fromkeys(p[-1] for p in profile.exclusive))}
    ids = {path: 4 * n + 2 for n, path in enumerate(profile.walk())}

    def frame(path: CallPath) -> str:
        i, tag = ids[path], "Pr" if path[-1] == inlined else "PF"
        own, whole = profile.exclusive[path].sum(), profile.inclusive[path].sum()
        hosted = sum(profile.exclusive[c].sum() for c in profile.children[path] if c[-1] == inlined)
        calls = "".join(map(frame, profile.children[path]))
        return (
            f'<{tag} i="{i}" s="{i}" l="5" lm="1" f="1" n="{names[path[-1]]}">'
            f'<M n="0" v="{whole}"/><M n="1" v="{own + hosted}"/>\n'
            f'<L i="{i + 1}" s="1" l="7" f="1"><M n="0" v="{whole}"/>'
            f'<S i="{i + 2}" s="1" l="8"><M n="0" v="{own}"/></S>'
            f'<C i="{i + 3}" s="1" l="8"><M n="0" v="{whole - own}"/>\n{calls}</C></L></{tag}>\n'
        )

    views = list(enumerate(("inclusive", "exclusive")))
    return "".join(
        [
            '<?xml version="1.0"?>\n<!DOCTYPE HPCToolkitExperiment [\n<!ELEMENT M EMPTY>\n]>\n'
            '<HPCToolkitExperiment version="2.1">\n<Header n="app"/>\n'
            '<SecCallPathProfile i="0" n="app"><SecHeader>\n<MetricTable>',
            *(f'<Metric i="{i}" n="{METRIC}:Sum ({t[0].upper()})" t="{t}"/>' for i, t in views),
            "</MetricTable>\n<MetricDBTable>",
            *(
                f'<MetricDB i="{i + 7}" n="{METRIC} ({t[0].upper()})" t="{t}" db-id="{i}"/>'
                for i, t in views
            ),
            '</MetricDBTable>\n<LoadModuleTable><LoadModule i="1" n="app"/></LoadModuleTable>\n'
            '<FileTable><File i="1" n="src/app.c"/></FileTable>\n<ProcedureTable>\n',
            *(f'<Procedure i="{i}" n={quoteattr(name)}/>\n' for name, i in names.items()),
            "</ProcedureTable></SecHeader>\n<SecCallPathProfileData>\n",
            *map(frame, profile.children[()]),
            "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>\n",
        ]
    )


def write_xml(folder: Path, profile: Profile) -> Path:
    save(folder / "experiment.xml", experiment(profile))
    own = numpy.array([profile.exclusive[path] for path in profile.walk()])
    whole = numpy.array([profile.inclusive[path] for path in profile.walk()])
    matrix = numpy.zeros((4 * len(own) + 1, 2), ">f8")
    for rank in range(profile.ranks):
        matrix[1::4, 0] = matrix[2::4, 0] = whole[:, rank]
        matrix[1::4, 1] = matrix[2::4, 1] = matrix[3::4, 0] = matrix[3::4, 1] = own[:, rank]
        matrix[4::4, 0] = whole[:, rank] - own[:, rank]
        header = b"HPCPROF-metricdb__00.10b" + struct.pack(">2I", *matrix.shape)
        save(
            folder / f"1.my-app-{rank:06}-000-a8c0-{rank + 100}-0.metric-db",
            header + matrix.tobytes(),
        )
    return folder


class Database:
    """A file of structures that point at each other. Each is added after all that it points at."""

    def __init__(self, tag: str, sections: int) -> None:
        self.tag, self.bytes = tag.encode(), bytearray(16 + 16 * sections)

    def add(self, content: bytes) -> int:
        self.bytes += bytes(-len(self.bytes) % 8) + content
        return len(self.bytes) - len(content)

    def pack(self, layout: str, *fields: int) -> int:
        return self.add(struct.pack("<" + layout, *fields))

    def text(self, text: str) -> int:
        return self.add(text.encode() + b"\0")

    def finish(self, *sections: int) -> bytes:
        table = b"".join(struct.pack("<2Q", 0, section) for section in sections)
        self.bytes[: 16 + len(table)] = b"HPCTOOLKIT" + self.tag + b"\4\0" + table
        return bytes(self.bytes) + b"_" + self.tag + b".db"


def meta_db(profile: Profile, ids: dict[CallPath, int]) -> bytes:
    db = Database("meta", 8)
    module, file = db.pack("2Q", 0, db.text("/bin/app")), db.pack("2Q", 0, db.text("src/app.c"))

    def context(
        below: bytes, number: int, flags: int, relation: int, kind: int, *words: int
    ) -> bytes:
        fields = (len(below), db.add(below), number, flags, relation, kind, len(words))
        return struct.pack(f"<2QI4B8x{len(words)}Q", *fields, *words)

    def frame(path: CallPath) -> bytes:
        line = context(
            b"".join(map(frame, profile.children[path])), ids[path] + 2, 2, 0, 2, file, 8
        )
        loop = context(line, ids[path] + 1, 2, 0, 1, file, 7)
        return context(
            loop, ids[path], 1, 1, 0, db.pack("5Q", db.text(path[-1]), module, 0, file, 5)
        )

    entries = b""
    for root in profile.children[()]:  # which stand for entry points, such as "main thread"
        below = b"".join(map(frame, profile.children[root]))
        entries += struct.pack(
            "<2QIH2xQ", len(below), db.add(below), ids[root], 1, db.text(root[0])
        )
    scopes = [
        db.pack("QB7x", db.text(name), kind) for name, kind in (("function", 3), ("execution", 2))
    ]
    instances = db.pack("QH6xQH6x", scopes[0], 0, scopes[1], 1)
    metric = db.pack("3Q2H4x", db.text(METRIC), instances, 0, 2, 0)
    kinds = db.pack("3Q", *map(db.text, ("NODE", "RANK", "THREAD")))
    return db.finish(
        db.pack("2Q", db.text("app"), 0),
        db.pack("QB", kinds, 3),
        db.pack("QI3B", metric, 1, 32, 16, 24),
        db.pack("QHB", db.add(entries), len(profile.children[()]), 32),
    )


def profile_db(profile: Profile, ids: dict[CallPath, int]) -> bytes:
    db = Database("prof", 2)
    profiles = struct.pack("<2QI4x2QI4x", 0, 0, 0, 0, 0, 1)
    for rank in reversed(range(profile.ranks)):
        values, index = bytearray(), bytearray()
        for path, number in ids.items():
            own, whole = profile.exclusive[path][rank], profile.inclusive[path][rank]
            for context in range(number, number + 3):
                index += struct.pack("<IQ", context, len(values) // 10)
                values += struct.pack("<HdHd", 0, own, 1, whole)
        where = db.pack("H6x" + "B3xIQ" * 2, 2, 1, rank, 0, 2, 0, 0)
        fields = (len(values) // 10, db.add(bytes(values)), len(index) // 12, db.add(bytes(index)))
        profiles += struct.pack("<2QI4x2QI4x", *fields, where, 0)
    return db.finish(db.pack("QIB", db.add(profiles), profile.ranks + 1, 48))


def write_v4(folder: Path, profile: Profile) -> Path:
    ids = {path: 3 * n + 1 for n, path in enumerate(profile.walk())}
    save(folder / "meta.db", meta_db(profile, ids))
    save(folder / "profile.db", profile_db(profile, ids))
    return folder
