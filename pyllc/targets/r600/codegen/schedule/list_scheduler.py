"""A list scheduler that packs operations into groups and clauses, and chooses each variable's channel as it goes.

It works from the top down, one run at a time. An operation that would take a channel past `cap` registers waits. The
first unscheduled one by position, the `oldest`, never waits for the cap, so there is always progress.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

from pyllc.mir.code import Operand
from pyllc.targets.r600.codegen.schedule.graph import Graph, Run
from pyllc.targets.r600.codegen.schedule.group import Group
from pyllc.targets.r600.codegen.schedule.nodes import UNSET, Node, Unit, Variable
from pyllc.targets.r600.limits import MOST_CLAUSE_FETCHES, MOST_CLAUSE_WORDS, MOST_GROUP_WORDS
from pyllc.targets.r600.registers import W

MOST_TRIES: Final = 16  # Of ready operations that do not fit, for one step. It keeps a long run from being quadratic.
POSITION_BITS: Final = 24  # The low bits of a key in the queues: see `_make_ready`.
POSITION_MASK: Final = (1 << POSITION_BITS) - 1


class ClauseStart:
    def __init__(self, opcode: str) -> None:
        self.opcode = opcode


ALU_CLAUSE: Final = ClauseStart("ALU_CLAUSE")
FETCH_CLAUSE: Final = ClauseStart("FETCH_CLAUSE")

Step = Group | Node | ClauseStart  # A node on its own is a fetch, a store or a marker.


class ListScheduler:
    """One attempt. It leaves its `steps`, and in each variable its channel and the times at which it is alive."""

    def __init__(self, graph: Graph, by_height: bool, cap: int) -> None:
        self.graph = graph
        self.cayman = graph.fn.machine.has("cayman")
        self.by_height = by_height  # Whether the critical path goes first, or else the order of the positions.
        self.cap = cap
        self.steps: list[Step] = []
        self.group_count = 0
        self.live = [0] * 4  # The registers in use in each channel.
        self.peak = 0  # The most that any channel has had.
        # The open clause.
        self.clause_words = 0  # 0 unless it is an ALU clause.
        self.clause_fetches: list[Node] = []
        self.index: Variable | Operand | None = None  # What AR holds.
        self.due: list[Node] = []  # What the next group starts with: a read of the LDS queue, or a user of AR.
        # The current run. The heaps may also hold nodes that were scheduled out of turn.
        self.nodes: list[Node] = []
        self.ready_alu: list[int] = []
        self.ready_accesses: list[int] = []

    def run(self) -> None:
        for variable in self.graph.variables:
            variable.reset()
            if variable.fixed_register != UNSET:
                self._keep_alive(variable, 0)
        for run in self.graph.runs:
            self._schedule_run(run)

    def _schedule_run(self, run: Run) -> None:
        self.nodes = run.nodes
        self.ready_alu = []
        self.ready_accesses = []
        for node in run.nodes:
            node.preds_left = len(node.preds)
            node.scheduled = False
            if not node.preds:
                self._make_ready(node)
        for oldest in run.nodes:
            while not oldest.scheduled:
                self._advance(oldest)
        if run.marker is not None:
            self._close_clause()
            for variable in run.marker.mentioned:
                self._note_read(variable)
            self._note_results(run.marker)
            self.steps.append(run.marker)

    def _advance(self, oldest: Node) -> None:
        """Adds accesses if it is their turn, or else a group; or, if no group can be made, accesses after all."""
        if not self.due and self._issue_accesses(oldest, forced=False):
            return
        if not self._issue_group(oldest):
            self._issue_accesses(oldest, forced=True)

    def _close_clause(self) -> None:
        self.clause_words = 0
        self.clause_fetches = []
        self.index = None

    def _has_room(self, groups: int) -> bool:
        """Whether the open ALU clause can take this many more groups of any size."""
        return self.clause_words + groups * MOST_GROUP_WORDS <= MOST_CLAUSE_WORDS

    # The ready queues.

    def _make_ready(self, node: Node) -> None:
        """A key is the pair (priority, position) as one integer, which a heap compares far faster than a tuple."""
        priority = -node.height if self.by_height else 0
        heappush(self.ready_alu if node.is_alu else self.ready_accesses, priority << POSITION_BITS | node.position)

    def _node(self, key: int) -> Node:
        return self.nodes[key & POSITION_MASK]

    def _release(self, succs: list[Node]) -> None:
        for node in succs:
            node.preds_left -= 1
            if not node.preds_left:
                self._make_ready(node)

    # Liveness. The step that is being made reads at the time of twice its number, and writes just after.

    def _keep_alive(self, variable: Variable, time: int) -> None:
        if variable.start == UNSET:
            if variable.channel == UNSET:
                variable.channel = self.live.index(min(self.live))
            variable.start = time
            self.live[variable.channel] += variable.length
        variable.end = max(variable.end, time)

    def _note_read(self, variable: Variable) -> None:
        """Notes a read from the variable's register."""
        variable.in_register = True
        self._keep_alive(variable, 2 * len(self.steps))

    def _note_results(self, node: Node) -> None:
        """Notes what a node writes, and frees what it mentions for the last time."""
        for variable in node.results:
            self._keep_alive(variable, 2 * len(self.steps) + 1)
            variable.last_group = UNSET
            if variable is self.index:
                self.index = None
        for variable in node.mentioned:
            variable.mentions_left -= 1
            if not variable.mentions_left:
                self.live[variable.channel] -= variable.length
        self.peak = max(self.peak, max(self.live))

    # Fetches and stores.

    def _is_turn_of_accesses(self) -> bool:
        """Whether one outranks every ALU operation, or registers are short, which a store may mend."""
        while self.ready_alu and self._node(self.ready_alu[0]).scheduled:
            heappop(self.ready_alu)
        return not self.ready_alu or self.ready_accesses[0] <= self.ready_alu[0] or max(self.live) >= self.cap

    def _issue_accesses(self, oldest: Node, forced: bool) -> bool:
        """Issues all the fetches and stores that are ready, if it is their turn. Gives whether there were any."""
        if not self.ready_accesses or not (forced or self._is_turn_of_accesses()):
            return False
        steps_before = len(self.steps)
        put_off: list[int] = []
        while self.ready_accesses and len(put_off) < MOST_TRIES:
            key = heappop(self.ready_accesses)
            node = self._node(key)
            if node.scheduled:
                continue
            if node.unit is Unit.FETCH and sum(self.live) + len(node.results) > 4 * self.cap:
                put_off.append(key)
            else:
                self._issue_access(node)
        for key in put_off:
            heappush(self.ready_accesses, key)
        if not oldest.scheduled and not oldest.is_alu and (forced or put_off):
            self._issue_access(oldest)
        return len(self.steps) > steps_before

    def _fits_fetch_clause(self, fetch: Node) -> bool:
        """Whether a fetch clause is open and has room, and does not itself fetch this one's address."""
        if not 0 < len(self.clause_fetches) < MOST_CLAUSE_FETCHES:
            return False
        address = fetch.sources[0].variable
        return not any([address in earlier.results for earlier in self.clause_fetches])

    def _issue_access(self, node: Node) -> None:
        if node.unit is Unit.STORE:
            self._close_clause()
        else:
            if not self._fits_fetch_clause(node):
                self._close_clause()
                self.steps.append(FETCH_CLAUSE)
            self.clause_fetches.append(node)
        for variable in node.variables_read():
            self._note_read(variable)
        self._note_results(node)
        self.steps.append(node)
        node.scheduled = True
        self._release(node.succs)

    # Groups.

    def _issue_group(self, oldest: Node) -> bool:
        """Makes the next group. Gives whether anything went into it."""
        if not self.due and not self._has_room(2 if _needs_two_groups(oldest) else 1):
            self._close_clause()
        step = len(self.steps)
        if self.clause_words:
            group = Group(step, step - 1, self.cayman, self.live, self.cap)
        else:  # The start of a clause comes first, and PV and PS hold nothing.
            group = Group(step + 1, UNSET, self.cayman, self.live, self.cap)
        due, self.due = self.due, []
        for node in due:
            self._try_to_add(group, node, forced=True)
        self._fill(group)
        is_stalled = group.hit_cap or not group.members
        if is_stalled and not oldest.scheduled and oldest.is_alu and not group.full:
            self._try_to_add(group, oldest, forced=True)
            self._fill(group)
        if not group.members:
            return False
        self._commit(group)
        return True

    def _fill(self, group: Group) -> None:
        put_off: list[int] = []
        while self.ready_alu and len(put_off) < MOST_TRIES and not group.full:
            key = heappop(self.ready_alu)
            node = self._node(key)
            if not node.scheduled and not self._try_to_add(group, node, forced=False):
                put_off.append(key)
        for key in put_off:
            heappush(self.ready_alu, key)

    def _try_to_add(self, group: Group, node: Node, forced: bool) -> bool:
        """Gives whether the node went in. If AR lacks its index, its MOVA_INT may go in instead, and make it due."""
        loader = node.index_loader
        lacks_index = loader is not None and node.index != self.index
        if (lacks_index or node.queue_reader is not None) and not self._has_room(2):
            return False
        _give_undefined_sources_a_channel(node)
        if loader is not None:
            _give_undefined_sources_a_channel(loader)
            if lacks_index:
                if group.add(loader, forced):
                    self.due.append(node)
                return False
        if not group.add(node, forced):
            return False
        node.scheduled = True
        if node.queue_reader is not None:
            self.due.append(node.queue_reader)
        self._release(node.weak_succs)
        return True

    def _commit(self, group: Group) -> None:
        if not self.clause_words:
            self._close_clause()
            self.steps.append(ALU_CLAUSE)
        for member in group.members:
            for source, slot in zip(member.node.sources, member.forwarded, strict=True):
                if source.variable is not None and slot == UNSET:
                    self._note_read(source.variable)
        if self.due and self.due[0].index_loader is not None:
            self.index = self.due[0].index
        for member in group.members:
            node = member.node
            for variable in node.results:
                variable.channel = member.channel
            self._note_results(node)
            for variable in node.results:
                variable.last_group = group.step
                variable.last_slot = member.slot
            self._release(node.succs)
        self.steps.append(group)
        self.group_count += 1
        self.clause_words += group.words


def _needs_two_groups(node: Node) -> bool:
    """Whether a node may need two groups of one clause, as neither the LDS queue nor AR outlasts a clause."""
    return node.queue_reader is not None or node.index_loader is not None


def _give_undefined_sources_a_channel(node: Node) -> None:
    """A variable that is read before any write has no channel yet. Any will do."""
    for source in node.sources:
        if source.variable is not None and source.variable.channel == UNSET:
            source.variable.channel = W
