"""Lays a control-flow graph out in rows, by Sugiyama's method.

An edge gets a lane in each row that it crosses, beside that row's blocks, so it never runs behind one. The edges that
go the same way to one block share their lanes.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Final

from pyllc.tools.page.graph import Graph

BLOCK_WIDTH: Final = 84  # In pixels, with room on each side for a loop to itself.
LANE_WIDTH: Final = 10
LANE_WEIGHT: Final = 4.0  # A lane insists on its place more than a block does, which keeps long edges straight.
SWEEPS: Final = 4  # Down and up again. More change little.
MOST_NODES: Final = 20_000  # Lanes can grow as the square of the blocks.


class Node:
    """A block, or with no name a lane. `above` and `below` are its neighbours in the next rows."""

    def __init__(self, name: str, row: int) -> None:
        self.name = name
        self.row = row
        self.width = BLOCK_WIDTH if name else LANE_WIDTH
        self.x = 0.0  # Of its centre.
        self.above: list[Node] = []
        self.below: list[Node] = []


class Layout:
    """`links` are the pieces of the edges. Each leads to the next row, up or down, or from a block to itself."""

    def __init__(self, graph: Graph) -> None:
        rows = _rows(graph)
        self.rows: list[list[Node]] = [[] for _ in range(max(rows.values()) + 1)]
        self.links: list[tuple[Node, Node]] = []
        self.complete = True  # Whether the graph was small enough.
        self._lanes: dict[tuple[Node, int], Node] = {}  # By the block that it leads to, and its row.
        blocks = {name: self._add(name, row) for name, row in rows.items()}
        for name, succs in graph.succs.items():
            for succ in succs:
                self._connect(blocks[name], blocks[succ])
            if len(blocks) + len(self._lanes) > MOST_NODES:
                self.complete = False
                return
        self._arrange()

    def _add(self, name: str, row: int) -> Node:
        self.rows[row].append(Node(name, row))
        return self.rows[row][-1]

    def _connect(self, source: Node, target: Node) -> None:
        step = 1 if target.row > source.row else -1
        for row in range(source.row + step, target.row, step):
            if (target, row) in self._lanes:
                self._link(source, self._lanes[target, row])
                return
            lane = self._lanes[target, row] = self._add("", row)
            self._link(source, lane)
            source = lane
        self._link(source, target)

    def _link(self, source: Node, target: Node) -> None:
        self.links.append((source, target))
        if source is not target:
            upper, lower = (source, target) if source.row < target.row else (target, source)
            upper.below.append(lower)
            lower.above.append(upper)

    def _arrange(self) -> None:
        """Sorts each row by where its nodes' neighbours are, and then settles the places with the order fixed."""
        for row in self.rows:
            _place(row, [0.0] * len(row))
        for _ in range(SWEEPS):
            for row in self.rows:
                _sort(row, {node: _middle(node, node.above) for node in row})
            for row in reversed(self.rows):
                _sort(row, {node: _middle(node, node.below) for node in row})
        for _ in range(SWEEPS):
            for row in [*self.rows, *reversed(self.rows)]:
                _place(row, [_middle(node, node.above + node.below) for node in row])
        left = min(row[0].x - row[0].width / 2 for row in self.rows)
        for row in self.rows:
            for node in row:
                node.x -= left


def _rows(graph: Graph) -> dict[str, int]:
    """Each block's row: the length of the longest path to it, with the back edges turned round."""
    position = {name: index for index, name in enumerate(graph.succs)}
    earlier: dict[str, list[str]] = {name: [] for name in graph.succs}
    for name, succs in graph.succs.items():
        for succ in succs:
            if position[succ] > position[name]:
                earlier[succ].append(name)
            elif succ != name:
                earlier[name].append(succ)
    rows: dict[str, int] = {}
    for name, others in earlier.items():
        rows[name] = max([rows[other] + 1 for other in others], default=0)
    return rows


def _weight(node: Node) -> float:
    return 1.0 if node.name else LANE_WEIGHT


def _middle(node: Node, neighbours: list[Node]) -> float:
    """Where its neighbours would have a node. A lane heeds other lanes first."""
    if not node.name:
        neighbours = [other for other in neighbours if not other.name] or neighbours
    return sum(other.x for other in neighbours) / len(neighbours) if neighbours else node.x


def _sort(row: list[Node], wishes: dict[Node, float]) -> None:
    row.sort(key=wishes.__getitem__)
    _place(row, [wishes[node] for node in row])


class Cluster:
    """Neighbours in a row that touch, and so move as one."""

    def __init__(self, shift: float, weight: float) -> None:
        self.shift = shift
        self.weight = weight
        self.count = 1

    def absorb(self, other: Cluster) -> None:
        weight = self.weight + other.weight
        self.shift = (self.shift * self.weight + other.shift * other.weight) / weight
        self.weight = weight
        self.count += other.count


def _place(row: list[Node], wishes: list[float]) -> None:
    """Puts nodes as near to their wishes as their order and widths allow, by pooling adjacent violators."""
    packed = [0.0]  # Where each would be if all touched.
    for left, right in pairwise(row):
        packed.append(packed[-1] + (left.width + right.width) / 2)
    clusters: list[Cluster] = []
    for node, wish, offset in zip(row, wishes, packed, strict=True):
        cluster = Cluster(wish - offset, _weight(node))
        while clusters and clusters[-1].shift > cluster.shift:
            cluster.absorb(clusters.pop())
        clusters.append(cluster)
    shifts = [cluster.shift for cluster in clusters for _ in range(cluster.count)]
    for node, shift, offset in zip(row, shifts, packed, strict=True):
        node.x = shift + offset
