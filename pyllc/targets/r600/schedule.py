"""A list scheduler that packs operations into groups and clauses, and chooses each value's channel as it goes."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

from pyllc.targets.r600.graph import Graph, Node, Run, Value
from pyllc.targets.r600.group import Group

CLAUSE_WORDS: Final = 128
GROUP_WORDS: Final = 7
CLAUSE_FETCHES: Final = 16
MOST_TRIES: Final = 16  # Of ready operations that do not fit, for one group.
PLACE_BITS: Final = 24

Step = Group | Node | str  # A string names the kind of clause that starts there.


class Schedule:
    """One attempt. Operations go by the longest path from them, or else by their place; a value that would take a
    channel past `cap` registers waits, unless it is the first by place.
    """

    def __init__(self, graph: Graph, by_path: bool, cap: int) -> None:
        self.cayman = graph.fn.machine.has("cayman")
        self.by_path = by_path
        self.cap = cap
        self.steps: list[Step] = []
        self.groups = 0
        self.live = [0] * 4
        self.peak = 0
        self.words = 0  # In the open ALU clause.
        self.fetched: list[Node] = []  # In the open fetch clause.
        self.address: object = None  # What AR holds.
        self.due: list[Node] = []  # What the next group starts with: a read of the LDS queue, or a user of AR.
        self.nodes: list[Node] = []
        self.ready: list[int] = []
        self.accesses: list[int] = []
        for value in graph.values.values():
            value.reset()
            if value.needs_register >= 0:
                self._touch(value, 0)
        for run in graph.runs:
            self._run(run)

    def _run(self, run: Run) -> None:
        nodes = self.nodes = run.nodes
        self.ready, self.accesses = [], []
        for node in nodes:
            node.waiting, node.done = len(node.earlier), False
            if not node.earlier:
                self._offer(node)
        for oldest in nodes:
            while not oldest.done:
                if self.due or not self._access(oldest, False):
                    if not self._group(oldest):
                        self._access(oldest, True)
        if run.marker is not None:
            self._close_clauses()
            for value in run.marker.mentioned:
                self._read(value)
            self._finish(run.marker)
            self.steps.append(run.marker)

    def _offer(self, node: Node) -> None:
        rank = -node.height if self.by_path else 0
        heappush(self.ready if node.alu else self.accesses, rank << PLACE_BITS | node.debug_loc)

    def _node(self, key: int) -> Node:
        return self.nodes[key & (1 << PLACE_BITS) - 1]

    def _release(self, nodes: list[Node]) -> None:
        for node in nodes:
            node.waiting -= 1
            if not node.waiting:
                self._offer(node)

    def _close_clauses(self) -> None:
        self.words, self.fetched, self.address = 0, [], None

    # A step reads at twice its number, and writes just after.

    def _touch(self, value: Value, time: int) -> None:
        if value.start < 0:
            if value.channel < 0:
                value.channel = self.live.index(min(self.live))
            value.start = time
            self.live[value.channel] += value.length
        value.end = max(value.end, time)

    def _read(self, value: Value) -> None:
        value.stored = True
        self._touch(value, 2 * len(self.steps))

    def _finish(self, node: Node) -> None:
        for value in node.results:
            self._touch(value, 2 * len(self.steps) + 1)
            value.written = -1
            if value is self.address:
                self.address = None
        for value in node.mentioned:
            value.mentions_left -= 1
            if not value.mentions_left:
                self.live[value.channel] -= value.length
        self.peak = max(self.peak, max(self.live))

    def _access(self, oldest: Node, forced: bool) -> bool:
        """Issues the fetches and stores that are ready, if it is their turn."""
        while self.ready and self._node(self.ready[0]).done:
            heappop(self.ready)
        pressed = max(self.live) >= self.cap
        if not self.accesses or (self.ready and self.ready[0] < self.accesses[0] and not pressed and not forced):
            return False
        count, waiting = len(self.steps), list[int]()
        while self.accesses and len(waiting) < MOST_TRIES:
            key = heappop(self.accesses)
            node = self._node(key)
            if node.done:
                continue
            if node.unit == "fetch" and sum(self.live) + len(node.results) > 4 * self.cap:
                waiting.append(key)
            else:
                self._issue(node)
        for key in waiting:
            heappush(self.accesses, key)
        if not oldest.done and not oldest.alu and (forced or waiting):
            self._issue(oldest)
        return len(self.steps) > count

    def _issue(self, node: Node) -> None:
        if node.unit == "store":
            self._close_clauses()
        elif not 0 < len(self.fetched) < CLAUSE_FETCHES or any(
            [node.sources[0].value in each.results for each in self.fetched]
        ):
            self._close_clauses()
            self.steps.append("FETCH_CLAUSE")
        for value in [source.value for source in node.sources if source.value is not None]:
            self._read(value)
        self._finish(node)
        self.fetched += [node] * (node.unit == "fetch")
        self.steps.append(node)
        node.done = True
        self._release(node.later)

    def _group(self, oldest: Node) -> bool:
        if not self.due and self.words > CLAUSE_WORDS - GROUP_WORDS * (1 + _needs_two_groups(oldest)):
            self._close_clauses()
        step = len(self.steps) + (not self.words)
        group = Group(step, step - 1 if self.words else -1, self.cayman, self.live, self.cap)
        due, self.due = self.due, []
        for node in due:
            self._place(group, node, True)
        self._fill(group)
        if (group.crowded or not group.members) and not oldest.done and oldest.alu and not group.full:
            self._place(group, oldest, True)
            self._fill(group)
        if group.members:
            self._commit(group)
        return bool(group.members)

    def _fill(self, group: Group) -> None:
        waiting: list[int] = []
        while self.ready and len(waiting) < MOST_TRIES and not group.full:
            key = heappop(self.ready)
            if not self._node(key).done and not self._place(group, self._node(key), False):
                waiting.append(key)
        for key in waiting:
            heappush(self.ready, key)

    def _place(self, group: Group, node: Node, forced: bool) -> bool:
        if (
            _needs_two_groups(node)
            and self.words > CLAUSE_WORDS - 2 * GROUP_WORDS
            and (node.pop or node.index != self.address)
        ):
            return False
        for source in node.sources if node.loader is None else [*node.sources, *node.loader.sources]:
            if source.value is not None and source.value.channel < 0:
                source.value.channel = 3  # It is undefined here.
        if node.loader is not None and node.index != self.address:
            if group.add(node.loader, forced):
                self.due.append(node)
            return False
        if not group.add(node, forced):
            return False
        node.done = True
        self.due += [] if node.pop is None else [node.pop]
        self._release(node.beside)
        return True

    def _commit(self, group: Group) -> None:
        if not self.words:
            self._close_clauses()
            self.steps.append("ALU_CLAUSE")
        for member in group.members:
            for source, slot in zip(member.node.sources, member.forwarded, strict=True):
                if source.value is not None and slot < 0:
                    self._read(source.value)
        if self.due and self.due[0].loader is not None:
            self.address = self.due[0].index
        for member in group.members:
            node = member.node
            for value in node.results:
                value.channel = member.channel
            self._finish(node)
            for value in node.results:
                value.written, value.slot = group.step, member.slot
            self._release(node.later)
        self.steps.append(group)
        self.groups += 1
        self.words += group.words


def _needs_two_groups(node: Node) -> bool:
    """Neither the LDS queue nor AR outlasts a clause."""
    return node.pop is not None or node.loader is not None
