"""One group of operations: their slots and channels, and the hardware's limits on what they read."""

from __future__ import annotations

from typing import Final

from pyllc.targets.r600.graph import Node, Source, Value
from pyllc.targets.r600.registers import TRANS
from pyllc.targets.r600.text import Operand

MOST_LITERALS: Final = 4
MOST_HALVES: Final = 2
# For each bank swizzle, the cycles in which the three sources are read.
VECTOR_CYCLES: Final = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]]
TRANS_CYCLES: Final = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]]


class Member:
    """`forwarded` has, for each source, the slot of the group before that it comes from, or -1."""

    def __init__(self, node: Node, forwarded: list[int]) -> None:
        self.node = node
        self.forwarded = forwarded
        self.slot = 0
        self.slots = 1  # From x on, where Cayman repeats it; `slot` is then the one that writes.
        self.channel = 0
        self.swizzle = 0

    @property
    def needs_channel(self) -> int:
        node = self.node
        return 0 if node.unit == "x" else node.results[0].channel if node.results else -1


class Group:
    """`live` has the number of values in each channel. `excess` is how far the group takes that past `cap`."""

    def __init__(self, step: int, previous: int, cayman: bool, live: list[int], cap: int) -> None:
        self.step = step
        self.previous = previous  # The step whose results PV and PS hold, if any.
        self.cayman = cayman
        self.live = live
        self.cap = cap
        self.members: list[Member] = []
        self.literals: list[Operand] = []
        self.halves: list[str] = []
        self.excess = 0
        self.crowded = False  # Whether the cap has kept anything out.

    @property
    def full(self) -> bool:
        if self.members and self.members[0].node.name == "GROUP_BARRIER":
            return True
        return sum([member.slots for member in self.members]) == (4 if self.cayman else 5)

    @property
    def words(self) -> int:
        return sum([member.slots for member in self.members]) + (len(self.literals) + 1) // 2

    def add(self, node: Node, forced: bool) -> bool:
        """If it fits; and unless `forced`, if it stays under the cap."""
        literals, halves = list(self.literals), list(self.halves)
        for source in node.sources:
            if source.literal is not None and source.literal not in literals:
                literals.append(source.literal)
            if source.half and source.half not in halves:
                halves.append(source.half)
        if len(literals) > MOST_LITERALS or len(halves) > MOST_HALVES or self._conflicts(node):
            return False
        members = [Member(each.node, each.forwarded) for each in self.members]
        members.append(Member(node, [self._forwarded(source) for source in node.sources]))
        after = self._after_reads(members)
        if not self._assign_slots(members, after):
            return False
        excess = sum([max(0, after[channel] - max(self.cap, self.live[channel])) for channel in range(4)])
        if excess > self.excess and not forced:
            self.crowded = True
            return False
        if not _assign_swizzles(members, 0, [-1] * 12):
            return False
        self.members, self.literals, self.halves, self.excess = members, literals, halves, excess
        return True

    def _conflicts(self, node: Node) -> bool:
        for member in self.members:
            other = member.node
            if node.name == "GROUP_BARRIER" or (_uses_flow_unit(node) and _uses_flow_unit(other)):
                return True
            if (node.name == "MOVA_INT" and other.loader is not None) or (
                other.name == "MOVA_INT" and node.loader is not None
            ):
                return True
        return False

    def _forwarded(self, source: Source) -> int:
        value = source.value
        return value.slot if value is not None and not value.array and value.written == self.previous >= 0 else -1

    def _after_reads(self, members: list[Member]) -> list[int]:
        """The live values in each channel, without those that the group reads for the last time."""
        after = list(self.live)
        counts: dict[Value, int] = {}
        for member in members:
            for value in member.node.mentioned:
                counts[value] = counts.get(value, 0) + 1
                if counts[value] == value.mentions_left and value.start >= 0:
                    after[value.channel] -= value.length
        return after

    def _assign_slots(self, members: list[Member], after: list[int]) -> bool:
        """The choosiest go first. A free result goes to the emptiest channel; X, which addresses need, comes last."""
        free = [3, 2, 1, 0]
        trans_free = not self.cayman
        for member in sorted(members, key=_freedom):
            node, needed = member.node, member.needs_channel
            choices = free
            if node.unit == "trans" and not self.cayman:
                choices = []
            elif node.slots > 1:
                member.slots = max(node.slots, needed + 1)
                choices = [channel for channel in free if channel < member.slots]
                if len(choices) < member.slots:
                    return False
            choices = choices if needed < 0 else [needed] * (needed in choices)
            if choices:
                member.slot = member.channel = _emptiest(choices, after)
                free = [each for each in free if each != member.slot and (member.slots == 1 or each >= member.slots)]
            elif trans_free and (node.unit == "any" or node.unit == "trans"):
                member.slot, member.channel = TRANS, needed if needed >= 0 else _emptiest([3, 2, 1, 0], after)
                trans_free = False
            else:
                return False
            if node.results and node.results[0].start < 0:
                after[member.channel] += node.results[0].length
        return True


def _uses_flow_unit(node: Node) -> bool:
    return node.name.startswith(("PRED_SET", "LDS_"))


def _emptiest(channels: list[int], counts: list[int]) -> int:
    best = channels[0]
    for channel in channels:
        if counts[channel] < counts[best]:
            best = channel
    return best


def _freedom(member: Member) -> int:
    node = member.node
    if node.slots > 1:
        return 0
    return 1 + 3 * (member.needs_channel < 0) + (node.unit == "any") + (node.unit == "any" and len(node.sources) < 3)


def _assign_swizzles(members: list[Member], at: int, ports: list[int]) -> bool:
    """In each of three cycles, each channel delivers one register. The trans slot reads its constants first."""
    if at == len(members):
        return True
    member = members[at]
    sources, trans = member.node.sources, member.slot == TRANS
    constants = sum([source.value is None for source in sources]) if trans else 0
    if constants > 2:
        return False
    tried: list[list[int]] = []
    for swizzle, cycles in enumerate(TRANS_CYCLES if trans else VECTOR_CYCLES):
        taken = list(ports)
        for position, source in enumerate(sources):
            value = source.value
            if value is None:
                continue
            if cycles[position] < constants:
                break
            shared = position == 1 and not trans and source.port == sources[0].port
            if member.forwarded[position] < 0 and not shared:
                port = 4 * cycles[position] + value.channel
                if taken[port] >= 0 and taken[port] != source.port:
                    break
                taken[port] = source.port
        else:
            if taken not in tried:
                tried.append(taken)
                member.swizzle = swizzle
                if _assign_swizzles(members, at + 1, taken):
                    return True
    return False
