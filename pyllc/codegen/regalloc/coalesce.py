"""Merges the webs on both sides of a copy, the hottest first, unless they hold different values at the same time."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.liveness import PINNED, Hint, Liveness, Segment, Value, Web, first_after, joined
from pyllc.mir import generic as G
from pyllc.mir.code import KEEP_APART, Instr

LONGEST_CHAIN: Final = 16
FEWEST_CHOICES: Final = 6  # A merge may not leave a web with fewer registers to choose from.


def _coldness(inst: Instr) -> float:
    return -inst.block.frequency


def _position(inst: Instr) -> int:
    return inst.mark


def coalesce(live: Liveness) -> list[Web]:
    """Gives the webs that remain, with hints for the copies that do."""
    merged = set()
    for copy in sorted(live.copies, key=_coldness):
        if copy.op is G.COPY and copy.flags != KEEP_APART:
            a, b = live.web(copy.dest), live.web(copy.reg(0))
            small, large = (a, b) if len(a.segments) + len(a.members) < len(b.segments) + len(b.members) else (b, a)
            if a is not b and _compatible(a, b) and not _interfere(live, small, large):
                _merge(live, small, large)
                merged.add(large)
    for copy in live.copies:
        sources = copy.regs()
        for offset in range(max(len(copy.defs), len(sources))):
            splits = copy.op is G.REG_SPLIT
            part, whole = (copy.defs[offset], sources[0]) if splits else (sources[offset], copy.dest)
            a, b = live.web(part), live.web(whole)
            if a is not b and a.cls.bank is b.cls.bank:
                if copy.flags != KEEP_APART:
                    a.hints.append(Hint(b, offset, copy.block.frequency))
                b.hints.append(Hint(a, -offset, copy.block.frequency))
    webs = [web for number, web in enumerate(live.webs) if web is not None and web.members[0] == number]
    for web in webs:
        if web in merged:
            web.instrs = sorted([inst for inst in set(web.instrs) if not is_coalesced(live, inst)], key=_position)
            web.segments = joined(web.segments, False)
    return webs


def is_coalesced(live: Liveness, inst: Instr) -> bool:
    return inst.op is G.COPY and live.web(inst.dest) is live.web(inst.reg(0))


def _compatible(a: Web, b: Web) -> bool:
    if a.weight == PINNED or b.weight == PINNED or a.cls.bank is not b.cls.bank or a.cls.width != b.cls.width:
        return False
    return a.mask == b.mask or (a.mask & b.mask).bit_count() >= FEWEST_CHOICES


def _origin(live: Liveness, value: Value, a: Web, b: Web) -> Value:
    """Follows only the copies that the merge removes: any other would overwrite the shared register."""
    for _ in range(LONGEST_CHAIN):
        source = value.source
        if source is None or source.number < 0:
            break
        owner = live.webs[source.number]
        if owner is not a and owner is not b:
            break
        value = source
    return value


def _interfere(live: Liveness, small: Web, large: Web) -> bool:
    others = large.segments
    for segment in small.segments:
        at = first_after(others, segment.start)
        while at < len(others) and others[at].start < segment.end:
            if _origin(live, segment.value, small, large) is not _origin(live, others[at].value, small, large):
                return True
            at += 1
    return False


def _merge(live: Liveness, small: Web, large: Web) -> None:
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
        live.webs[number] = large
    large.members += small.members
    large.instrs += small.instrs
    large.mask &= small.mask
    if small.cls.size > large.cls.size:
        large.cls = small.cls
