"""Merges the intervals on both sides of a copy, the hottest first, unless they ever hold different values."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.intervals import PINNED, Hint, Interval, Segment, Value, first_after, joined
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.mir import generic as G
from pyllc.mir.code import Instr
from pyllc.mir.flags import KEEP_APART

LONGEST_CHAIN: Final = 16  # Of copies, followed to a value's origin. Phis can make it a cycle.
FEWEST_CHOICES: Final = 6  # A merge may not leave an interval with fewer registers to choose from.


def _coldness(inst: Instr) -> float:
    return -inst.block.frequency


def _position(inst: Instr) -> int:
    return inst.position


def coalesce(liveness: Liveness) -> list[Interval]:
    """Gives the intervals that remain, with hints for the copies that do."""
    merged = set()
    for copy in sorted(liveness.copies, key=_coldness):
        if copy.op is G.COPY and not copy.flags & KEEP_APART:
            a = liveness.interval(copy.dest)
            b = liveness.interval(copy.reg(0))
            small, large = (a, b) if len(a.segments) + len(a.members) < len(b.segments) + len(b.members) else (b, a)
            if a is not b and _compatible(a, b) and not _interfere(liveness, small, large):
                _merge(liveness, small, large)
                merged.add(large)
    for copy in liveness.copies:
        _add_hints(liveness, copy)
    intervals = [
        interval
        for number, interval in enumerate(liveness.intervals)
        if interval is not None and interval.members[0] == number
    ]
    for interval in intervals:
        if interval in merged:
            interval.instrs = sorted(
                [inst for inst in set(interval.instrs) if not is_coalesced(liveness, inst)], key=_position
            )
            interval.segments = joined(interval.segments, False)
    return intervals


def _add_hints(liveness: Liveness, copy: Instr) -> None:
    """A copy that stays, or each member of a tuple that is split or joined, is hinted to the other side's unit."""
    sources = copy.regs()
    for offset in range(max(len(copy.defs), len(sources))):
        if copy.op is G.REG_SPLIT:
            part, whole = liveness.interval(copy.defs[offset]), liveness.interval(sources[0])
        else:
            part, whole = liveness.interval(sources[offset]), liveness.interval(copy.dest)
        if part is not whole and part.cls.bank is whole.cls.bank:
            if not copy.flags & KEEP_APART:
                part.hints.append(Hint(whole, offset, copy.block.frequency))
            whole.hints.append(Hint(part, -offset, copy.block.frequency))


def is_coalesced(liveness: Liveness, inst: Instr) -> bool:
    return inst.op is G.COPY and liveness.interval(inst.dest) is liveness.interval(inst.reg(0))


def _compatible(a: Interval, b: Interval) -> bool:
    if a.weight == PINNED or b.weight == PINNED or a.cls.bank is not b.cls.bank or a.cls.width != b.cls.width:
        return False
    return a.mask == b.mask or (a.mask & b.mask).bit_count() >= FEWEST_CHOICES


def _origin(liveness: Liveness, value: Value, a: Interval, b: Interval) -> Value:
    """The value that this one is a copy of, by copies that the merge removes: any other would overwrite it."""
    for _ in range(LONGEST_CHAIN):
        source = value.source
        if source is None or source.number < 0:
            break
        owner = liveness.intervals[source.number]
        if owner is not a and owner is not b:
            break
        value = source
    return value


def _interfere(liveness: Liveness, small: Interval, large: Interval) -> bool:
    """Whether two intervals hold different values at some point."""
    others = large.segments
    for segment in small.segments:
        at = first_after(others, segment.start)
        while at < len(others) and others[at].start < segment.end:
            if _origin(liveness, segment.value, small, large) is not _origin(liveness, others[at].value, small, large):
                return True
            at += 1
    return False


def _merge(liveness: Liveness, small: Interval, large: Interval) -> None:
    """Gives `large` the registers of `small`, and those parts of its segments that it does not cover yet."""
    others = large.segments
    for segment in small.segments:
        start, at = segment.start, first_after(others, segment.start)
        while start < segment.end:
            end = min(segment.end, others[at].start) if at < len(others) else segment.end
            if start < end:
                others.insert(at, Segment(start, end, large, segment.value))
            start = others[at].end
            at += 1
    for number in small.members:
        liveness.intervals[number] = large
    large.members += small.members
    large.instrs += small.instrs
    large.mask &= small.mask
    if small.cls.size > large.cls.size:
        large.cls = small.cls
