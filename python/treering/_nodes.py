"""A study's call tree, as nodes that know their parents and children."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treering._columns import Columns
from treering._errors import UsageError
from treering._library import NO_NODE, Handle, c, decode
from treering._options import Part, option_words
from treering._task import Task

NAME = re.compile(r"/((?:[^/\\]|\\.?)*)", re.DOTALL)
ESCAPED = re.compile(r"\\([/\\])")

Key: TypeAlias = "str | tuple[str, ...] | Node"


def split_path(path: str) -> tuple[str, ...]:
    """The names in "main/solve". A backslash protects a slash or a backslash in a name."""
    return tuple(ESCAPED.sub(r"\1", name) for name in NAME.findall("/" + path))


class Node:
    """A region at one call path. `node["time"]` is its value in each run."""

    def __init__(self, tree: Tree, index: int, name: str, parent: Node | None) -> None:
        self._tree, self._index = tree, index
        self.name, self.parent = name, parent
        self.depth: int = parent.depth + 1 if parent else 0

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(self._tree.children.get(self, {}).values())

    @property
    def ancestors(self) -> list[Node]:
        """From its parent up to a root."""
        found, node = [], self.parent
        while node:
            found.append(node)
            node = node.parent
        return found

    @property
    def names(self) -> tuple[str, ...]:
        """The names along its path, from a root down to itself."""
        return (*(node.name for node in reversed(self.ancestors)), self.name)

    @property
    def path(self) -> str:
        """Such as "main/solve", as the column `path` has it."""
        return "/".join(name.replace("\\", "\\\\").replace("/", "\\/") for name in self.names)

    def walk(self) -> Iterator[Node]:
        """Itself and all below it, each parent before its children."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def values(self, metric: str = "time", *, reduce: str = "mean") -> pd.Series[float]:
        """A value for each run, which is NaN where the run lacks the region.

        An ending asks for a view: "time (inc)" or "time (exc)".
        """
        return self._tree.table(metric, reduce).of(self._index)

    def __getitem__(self, metric: str) -> pd.Series[float]:
        if not isinstance(metric, str):
            raise TypeError(
                "a node is indexed by a metric's name; the nodes below are its children"
            )
        return self.values(metric)

    def __repr__(self) -> str:
        return f"<treering.Node {self.path}>"


class Table:
    """One metric of all runs, ordered so that a node's values are quick to find."""

    def __init__(self, columns: Columns, runs: pd.Index[str]) -> None:
        frame, nodes = columns.to_pandas(), columns.numbers(columns.names.index("path"))
        order = np.argsort(nodes, kind="stable")
        self._runs, self._name, self._nodes = runs, columns.names[-1], nodes[order]
        self._run_of = runs.get_indexer(pd.Index(frame["run"]))[order]
        self._values: NDArray[np.float64] = frame.iloc[:, -1].to_numpy(np.float64)[order]

    def of(self, node: int) -> pd.Series[float]:
        rows = slice(*np.searchsorted(self._nodes, [node, node + 1]))
        values = np.full(len(self._runs), np.nan)
        values[self._run_of[rows]] = self._values[rows]
        return pd.Series(values, self._runs, name=self._name)


class Tree:
    """All nodes of a study, in preorder."""

    def __init__(self, study: Handle, runs: list[str]) -> None:
        self._study, self._runs = study, pd.Index(runs, name="run")
        self._tables: dict[tuple[str, str], Table] = {}
        self.nodes: list[Node] = []
        self.children: dict[Node | None, dict[str, Node]] = defaultdict(dict)  # None has the roots
        for index in range(c.tr_study_node_count(study.address)):
            up = c.tr_study_node_parent(study.address, index)
            name = decode(c.tr_study_node_name(study.address, index))
            node = Node(self, index, name, None if up == NO_NODE else self.nodes[up])
            self.nodes.append(node)
            self.children[node.parent][name] = node

    @cached_property
    def named(self) -> dict[str, list[Node]]:
        named = defaultdict(list)
        for node in self.nodes:
            named[node.name].append(node)
        return dict(named)

    def table(self, metric: str, reduce: str) -> Table:
        if reduce == "none":
            raise UsageError("a node has one value in a run; to_pandas(ranks=True) has each rank's")
        if (metric, reduce) not in self._tables:
            words = option_words({"metric": metric, "reduce": reduce})
            columns = Columns(Task("table", [Part(self._study), *words]))
            self._tables[metric, reduce] = Table(columns, self._runs)
        return self._tables[metric, reduce]

    def _at(self, names: tuple[str, ...]) -> list[Node]:
        node = None
        for name in names:
            node = self.children.get(node, {}).get(name)
            if node is None:
                break
        return [node] if node else []

    def matches(self, key: Key) -> list[Node]:
        """The node at a path, or else those that have the name. A node of another study stands for
        its path."""
        if isinstance(key, Node):
            return self._at(key.names)
        if isinstance(key, tuple):
            return self._at(key)
        if not isinstance(key, str):
            raise TypeError(f"a study is indexed by a path or a name, not {key!r}; see `where`")
        return self._at(split_path(key)) or self.named.get(key, [])

    def only(self, key: Key) -> Node:
        found = self.matches(key)
        if len(found) > 1:
            some = ", ".join(node.path for node in found[:3])
            raise KeyError(f"{len(found)} regions are named {key}; give a path, such as {some}")
        if not found:
            close = difflib.get_close_matches(key, self.named, 1) if isinstance(key, str) else []
            raise KeyError(f"no region is {key}" + "".join(f"; did you mean {n}?" for n in close))
        return found[0]
