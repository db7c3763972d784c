"""Live intervals: where a value needs a register. Each instruction has a `position`, and four points from there."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Instr
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import StackObject

RELOAD: Final = 0
USE: Final = 1  # Early results are written here too.
DEF: Final = 2
STORE: Final = 3
STEP: Final = 4
PINNED: Final = 1e30  # The weight of what cannot be spilled.

NO_UNIT: Final = -1  # Of an interval that has no register, or none yet.
WEB: Final = -1  # The `depth` of a piece that covers no loop: one that joins runs across blocks,
RUN: Final = -2  # and one within a block.


class Value:
    """What one definition wrote. `source` is the value that it is a copy of."""

    def __init__(self, number: int) -> None:
        self.number = number  # Of its register.
        self.source: Value | None = None


class Segment:
    """The points from `start` up to but not including `end`, in which an interval holds one value."""

    def __init__(self, start: int, end: int, interval: Interval, value: Value) -> None:
        self.start = start
        self.end = end
        self.interval = interval
        self.value = value


class Hint:
    """A copy goes if this interval's unit is `offset` above that of `other`."""

    def __init__(self, other: Interval, offset: int, frequency: float) -> None:
        self.other = other
        self.offset = offset
        self.frequency = frequency


class Interval:
    """Registers that share one location; or a piece of a spilled interval, its `root`; or a physical register."""

    def __init__(self, cls: RegClass, number: int) -> None:
        self.cls = cls  # The largest of its registers' classes.
        self.mask = cls.mask  # The units that all of those classes allow.
        self.value = Value(number)
        self.members = [number]  # The numbers of its registers.
        self.segments: list[Segment] = []
        self.instrs: list[Instr] = []  # Those that read or write it, in order.
        self.hints: list[Hint] = []
        self.unit = NO_UNIT
        self.weight = 0.0  # Its cost for an instruction of its length. A heavier one may evict it.
        self.cost = 0.0  # Of keeping it in memory.
        self.number = 0  # Among the intervals being assigned.
        self.evictions = 0
        self.remat: Instr | None = None  # Its one definition, if that can be repeated in place of a reload.
        self.slot: StackObject | None = None
        self.root: Interval | None = None
        self.depth = 0  # Of the loop that a piece covers; or WEB or RUN.
        self.loads: list[Instr] = []  # It is reloaded before these,
        self.stores: list[Instr] = []  # stored after these,
        self.exit_stores: list[Block] = []  # and stored on entry to these.
        self.open: Segment | None = None  # Its latest segment, while liveness is computed.

    @property
    def assigned(self) -> bool:
        return self.unit != NO_UNIT

    def add(self, start: int, end: int) -> None:
        self.segments.append(Segment(start, end, self, self.value))

    def covers(self, point: int) -> bool:
        at = first_after(self.segments, point)
        return at < len(self.segments) and self.segments[at].start <= point


def start_of(segment: Segment) -> int:
    return segment.start


def first_after(segments: list[Segment], point: int) -> int:
    """The index of the first of the sorted, disjoint segments that ends after a point."""
    low, high = 0, len(segments)
    while low < high:
        middle = (low + high) >> 1
        if segments[middle].end <= point:
            low = middle + 1
        else:
            high = middle
    return low


def joined(segments: list[Segment], same_value: bool) -> list[Segment]:
    """The segments, with neighbours made one."""
    result: list[Segment] = []
    for segment in segments:
        if result and result[-1].end == segment.start and (not same_value or result[-1].value is segment.value):
            result[-1].end = segment.end
        else:
            result.append(segment)
    return result


def overlaps(taken: list[Segment], segments: list[Segment]) -> bool:
    """Whether two sorted lists of segments have a point in common."""
    for segment in segments:
        at = first_after(taken, segment.start)
        if at == len(taken):
            return False
        if taken[at].start < segment.end:
            return True
    return False


def occupy(taken: list[Segment], segments: list[Segment]) -> None:
    """Adds segments to a sorted list that they do not overlap."""
    for segment in segments:
        taken.insert(first_after(taken, segment.start), segment)
