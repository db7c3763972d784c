"""One group of operations: their slots and channels, and the hardware's limits on what they read.

A vector slot writes the channel of its own name, and the trans slot writes any. So the choice of a slot for a new
variable is also the choice of its channel.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Operand
from pyllc.targets.r600.codegen.schedule.nodes import (
    CHANNELS_FROM_W,
    UNSET,
    Node,
    Source,
    Unit,
    Variable,
    emptiest_channel,
)
from pyllc.targets.r600.limits import (
    MOST_HALVES,
    MOST_LITERALS,
    MOST_SOURCES,
    MOST_TRANS_CONSTANTS,
    READ_CYCLES,
    TRANS_CYCLES,
    VECTOR_CYCLES,
)
from pyllc.targets.r600.registers import TRANS, X

READ_PORTS: Final = 4 * READ_CYCLES  # One for each channel in each cycle.


class Member:
    """An operation in a group."""

    def __init__(self, node: Node, forwarded: list[int]) -> None:
        self.node = node
        self.forwarded = forwarded  # For each source, the slot of the group before whose PV or PS it is, or UNSET.
        self.slot = 0
        self.slots = 1  # From x on, where Cayman repeats it; `slot` is then the one that writes.
        self.channel = 0
        self.swizzle = 0

    @property
    def needed_channel(self) -> int:
        """The channel that it must write; UNSET if any will do."""
        node = self.node
        if node.unit is Unit.X:
            return X
        return node.results[0].channel if node.results else UNSET


class Group:
    """`live` has the number of registers in use in each channel before it, and `cap` is how many there should be."""

    def __init__(self, step: int, previous: int, cayman: bool, live: list[int], cap: int) -> None:
        self.step = step
        self.previous = previous  # The step whose results PV and PS hold, or UNSET.
        self.cayman = cayman
        self.live = live
        self.cap = cap
        self.members: list[Member] = []
        self.literals: list[Operand] = []
        self.halves: list[str] = []  # Of locked constants.
        self.excess = 0  # How many registers it adds beyond the cap.
        self.hit_cap = False  # Whether the cap has kept anything out.

    @property
    def slots_taken(self) -> int:
        return sum([member.slots for member in self.members])

    @property
    def full(self) -> bool:
        if self.members and self.members[0].node.name == "GROUP_BARRIER":
            return True
        return self.slots_taken == (4 if self.cayman else 5)

    @property
    def words(self) -> int:
        return self.slots_taken + (len(self.literals) + 1) // 2

    def add(self, node: Node, forced: bool) -> bool:
        """Adds an operation if it fits and, unless it is `forced`, keeps to the cap. Gives whether it did.

        All slots and swizzles are chosen afresh, on copies, so that a failure changes nothing.
        """
        literals, halves = list(self.literals), list(self.halves)
        for source in node.sources:
            if source.literal is not None and source.literal not in literals:
                literals.append(source.literal)
            if source.half and source.half not in halves:
                halves.append(source.half)
        if len(literals) > MOST_LITERALS or len(halves) > MOST_HALVES or self._conflicts(node):
            return False
        members = [Member(each.node, each.forwarded) for each in self.members]
        members.append(Member(node, [self._forwarding_slot(source) for source in node.sources]))
        live = self._live_after_reads(members)
        if not self._assign_slots(members, live):
            return False
        excess = sum([max(0, live[channel] - max(self.cap, self.live[channel])) for channel in range(4)])
        if excess > self.excess and not forced:
            self.hit_cap = True
            return False
        if not _assign_swizzles(members, 0, [UNSET] * READ_PORTS):
            return False
        self.members = members
        self.literals = literals
        self.halves = halves
        self.excess = excess
        return True

    def _conflicts(self, node: Node) -> bool:
        """A barrier stands alone, a group has one PRED_SET or LDS operation, and AR is not both set and used."""
        for member in self.members:
            other = member.node
            if node.name == "GROUP_BARRIER" or (_is_one_per_group(node) and _is_one_per_group(other)):
                return True
            if _spoils_index(node, other) or _spoils_index(other, node):
                return True
        return False

    def _forwarding_slot(self, source: Source) -> int:
        variable = source.variable
        if variable is None or variable.is_array or self.previous == UNSET or variable.last_group != self.previous:
            return UNSET
        return variable.last_slot

    def _live_after_reads(self, members: list[Member]) -> list[int]:
        """The registers in use in each channel, without those that the group reads for the last time."""
        live = list(self.live)
        counts: dict[Variable, int] = {}
        for member in members:
            for variable in member.node.mentioned:
                counts[variable] = counts.get(variable, 0) + 1
                if counts[variable] == variable.mentions_left and variable.start != UNSET:
                    live[variable.channel] -= variable.length
        return live

    def _assign_slots(self, members: list[Member], live: list[int]) -> bool:
        """Gives each member a slot, those with the least choice first, and counts the new variables in `live`."""
        free = CHANNELS_FROM_W  # The vector slots.
        trans_is_free = not self.cayman
        for member in sorted(members, key=_freedom):
            node, needed = member.node, member.needed_channel
            choices = self._vector_slots(member, free)
            if choices:
                member.slot = member.channel = emptiest_channel(choices, live)
                if member.slots > 1:
                    free = [slot for slot in free if slot >= member.slots]
                else:
                    free = [slot for slot in free if slot != member.slot]
            elif trans_is_free and (node.unit is Unit.ANY or node.unit is Unit.TRANS):
                member.slot = TRANS
                member.channel = emptiest_channel(CHANNELS_FROM_W, live) if needed == UNSET else needed
                trans_is_free = False
            else:
                return False
            if node.results and node.results[0].start == UNSET:
                live[member.channel] += node.results[0].length
        return True

    def _vector_slots(self, member: Member, free: list[int]) -> list[int]:
        """The free slots from which a member can write its result. It also sets how many slots the member takes."""
        node, needed = member.node, member.needed_channel
        if node.unit is Unit.TRANS and not self.cayman:
            return []
        if node.cayman_slots > 1:
            member.slots = max(node.cayman_slots, needed + 1)
            free = [slot for slot in free if slot < member.slots]
            if len(free) < member.slots:
                return []
        if needed == UNSET:
            return free
        return [needed] if needed in free else []


def _is_one_per_group(node: Node) -> bool:
    return node.name.startswith(("PRED_SET", "LDS_"))


def _spoils_index(node: Node, other: Node) -> bool:
    return other.index_loader is not None and node.name == "MOVA_INT"


def _freedom(member: Member) -> int:
    """A rank for how much choice of slots a member has."""
    node = member.node
    if node.cayman_slots > 1:
        return 0
    rank = 4 if member.needed_channel == UNSET else 1
    if node.unit is Unit.ANY:  # It can go in the trans slot, though three sources seldom find read ports there.
        rank += 2 if len(node.sources) < MOST_SOURCES else 1
    return rank


def _assign_swizzles(members: list[Member], first: int, ports: list[int]) -> bool:
    """Finds bank swizzles for the members from `first` on, by backtracking. `ports` has what each port reads so far."""
    if first == len(members):
        return True
    member = members[first]
    constants = 0
    if member.slot == TRANS:
        constants = len([source for source in member.node.sources if source.variable is None])
    if constants > MOST_TRANS_CONSTANTS:
        return False
    tried: list[list[int]] = []
    for swizzle, cycles in enumerate(TRANS_CYCLES if member.slot == TRANS else VECTOR_CYCLES):
        taken = list(ports)
        if _take_ports(member, cycles, constants, taken) and taken not in tried:
            tried.append(taken)
            member.swizzle = swizzle
            if _assign_swizzles(members, first + 1, taken):
                return True
    return False


def _take_ports(member: Member, cycles: list[int], first_cycle: int, ports: list[int]) -> bool:
    """Takes the ports for reading a member's sources in these cycles. Gives whether they were to be had.

    The trans slot reads its constants first, one a cycle, and its variables only from `first_cycle` on.
    """
    sources = member.node.sources
    for position, source in enumerate(sources):
        variable = source.variable
        if variable is None:
            continue
        if cycles[position] < first_cycle:
            return False
        repeats_first = position == 1 and member.slot != TRANS and source.identity == sources[0].identity
        if member.forwarded[position] == UNSET and not repeats_first:
            port = 4 * cycles[position] + variable.channel
            if ports[port] != UNSET and ports[port] != source.identity:
                return False
            ports[port] = source.identity
    return True
