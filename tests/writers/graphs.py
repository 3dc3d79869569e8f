"""Call graphs: what remains of a profile's first rank when only callers and callees are kept."""

import marshal
from collections import Counter
from pathlib import Path

from writers.model import Profile, save


class Graph:
    def __init__(self, profile: Profile) -> None:
        self.own: Counter[str] = Counter()
        self.inclusive: Counter[str] = Counter()
        self.calls: Counter[str] = Counter()
        self.edges: Counter[tuple[str, str]] = Counter()
        for path in profile.walk():
            whole = int(profile.inclusive[path][0])
            self.own[path[-1]] += int(profile.exclusive[path][0])
            self.inclusive[path[-1]] += whole * (path[-1] not in path[:-1])
            self.calls[path[-1]] += 1
            if path[:-1]:
                self.edges[path[-2], path[-1]] += whole


def callgrind(folder: Path, profile: Profile) -> Path:
    """As in Valgrind, the nth level of a recursion is a function of its own, f'n."""
    lines = ["# callgrind format", "creator: callgrind-3.19.0", "events: Ir Dr", "ob=(1) app"]
    ids: dict[str, int] = {}

    def name(path: tuple[str, ...]) -> str:
        level = path.count(path[-1])
        text = path[-1] + (f"'{level}" if level > 1 else "")
        return f"({ids[text]})" if text in ids else f"({ids.setdefault(text, len(ids))}) {text}"

    for path in profile.walk():
        lines += [
            "fl=app.c",
            f"fn={name(path)}",
            f"10 {profile.exclusive[path][0]:.0f}",
            "jump=1 +2",
            "* ",
        ]
        for child in profile.children[path]:
            lines += [f"cfn={name(child)}", "calls=1 20", f"+1 {profile.inclusive[child][0]:.0f} 0"]
    total = sum(row[0] for row in profile.exclusive.values())
    return save(folder / "callgrind.out.1", "\n".join([*lines, f"totals: {total:.0f}\n"]))


def gprof2dot(folder: Path, profile: Profile) -> Path:
    """The times stand for percentages."""
    graph = Graph(profile)
    ids = {name: i for i, name in enumerate(graph.own)}
    lines = [
        f'{ids[a]} -> {ids[b]} [label="{cost}%\\n1×"];' for (a, b), cost in graph.edges.items()
    ]
    for name, i in ids.items():
        text = name.replace("\\", "\\\\").replace('"', '\\"')
        figures = f"{graph.inclusive[name]}%\\n({graph.own[name]}%)\\n{graph.calls[name]}×"
        lines.append(f'{i} [color="#0d0d73", label="{text}\\n{figures}"];')
    return save(
        folder / "graph.dot", "\n\t".join(["digraph {", "node [shape=box];", *lines]) + "\n}\n"
    )


def pstats(folder: Path, profile: Profile, version: int = 4) -> Path:
    graph = Graph(profile)
    keys = {name: ("app.py", line, name) for line, name in enumerate(graph.own)}
    stats = {
        key: (
            1,
            graph.calls[name],
            float(graph.own[name]),
            float(graph.inclusive[name]),
            {
                keys[a]: (1, 1, 0.0, float(cost))
                for (a, b), cost in graph.edges.items()
                if b == name
            },
        )
        for name, key in keys.items()
    }
    return save(folder / "app.pstats", marshal.dumps(stats, version))
