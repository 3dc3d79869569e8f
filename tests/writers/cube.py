"""Cube4 reports with two metrics: `time`, and `visits`, which holds the exclusive times again."""

import gzip
import io
import struct
import tarfile
import zlib
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from xml.sax.saxutils import escape

from writers.model import CallPath, Profile


def metric(number: int, name: str, storage: str, dtype: str, unit: str, inside: str = "") -> str:
    return (
        f'<metric id="{number}" type="{storage}"><disp_name>{name}</disp_name>'
        f"<uniq_name>{name}</uniq_name><dtype>{dtype}</dtype><uom>{unit}</uom>"
        f"<url></url><descr></descr>{inside}</metric>\n"
    )


def anchor(profile: Profile, more_metrics: str = "", threads: int = 1) -> bytes:
    """Cnode ids run against the order of the document, as they may in real reports. Each
    `threads` of the profile's ranks make one process."""
    names = {name: i for i, name in enumerate(dict.fromkeys(p[-1] for p in profile.exclusive))}
    ids = {path: i for i, path in enumerate(profile.exclusive)}

    def cnodes(top: CallPath) -> str:
        return "".join(
            f'<cnode id="{ids[p]}" calleeId="{names[p[-1]]}">{cnodes(p)}</cnode>\n'
            for p in profile.children[top]
        )

    regions = "".join(
        f'<region id="{i}" mod="app.c" begin="1" end="2"><name>{escape(name)}</name>'
        f"<mangled_name>r{i}</mangled_name></region>\n"
        for name, i in names.items()
    )
    groups = "".join(
        f'<locationgroup Id="{r}"><name>p</name><rank>{r}</rank><type>process</type>'
        + "".join(
            f'<location Id="{r * threads + t}"><name>t</name><rank>{t}</rank><type>thread</type>'
            "</location>"
            for t in range(threads)
        )
        + "</locationgroup>\n"
        for r in range(profile.ranks // threads)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<cube version="4.7">\n'
        '<attr key="Creator" value="tests"/>\n<metrics>\n'
        + metric(0, "time", "INCLUSIVE", "DOUBLE", "sec", more_metrics)
        + metric(1, "visits", "EXCLUSIVE", "UINT64", "occ")
        + f"</metrics>\n<program>\n{regions}{cnodes(())}</program>\n<system>\n"
        f'<systemtreenode Id="0"><name>m</name><class>machine</class>\n{groups}'
        "</systemtreenode></system></cube>\n"
    ).encode()


def data(rows: Iterable[bytes], order: str, compressed: bool) -> bytes:
    if not compressed:
        return b"".join([b"CUBEX.DATA", *rows])
    plain = list(rows)
    blocks = [zlib.compress(row) for row in plain]
    starts = accumulate(map(len, blocks), initial=0)
    table = [
        struct.pack(order + "3Q", i * len(plain[0]), start, len(block))
        for i, (start, block) in enumerate(zip(starts, blocks, strict=False))
    ]
    return b"".join([b"ZCUBEX.DATA", struct.pack(order + "Q", len(blocks)), *table, *blocks])


def members(
    profile: Profile,
    order: str = "<",
    compressed: bool = False,
    dense: bool = False,
    visits: bool = True,
) -> dict[str, bytes]:
    """A sparse index leaves out the rows that are all zero."""
    by_level = [
        path
        for caller in profile.walk()
        for path in [*([caller] if len(caller) == 1 else []), *profile.children[caller]]
    ]
    metrics = [(by_level, profile.inclusive, "f8"), (list(profile.walk()), profile.exclusive, "u8")]
    files = {}
    for number, (paths, values, dtype) in enumerate(metrics[: 1 + visits]):
        kept = [i for i, path in enumerate(paths) if dense or values[path].any()]
        index = b"CUBEX.INDEX" + struct.pack(order + "IHB", 1, 0, 3 if dense else 1)
        positions = b"" if dense else struct.pack(f"{order}{len(kept) + 1}I", len(kept), *kept)
        rows = (values[paths[i]].astype(order + dtype).tobytes() for i in kept)
        files[f"{number}.data"] = data(rows, order, compressed)
        files[f"{number}.index"] = index + positions
    return files | {"anchor.xml": gzip.compress(anchor(profile)) if compressed else anchor(profile)}


def pack(file: Path, files: dict[str, bytes]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(file, "w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file


def write(folder: Path, profile: Profile) -> Path:
    return pack(folder / "profile.cubex", members(profile))


def write_packed(folder: Path, profile: Profile) -> Path:
    return pack(folder / "profile.cubex", members(profile, ">", compressed=True, dense=True))
