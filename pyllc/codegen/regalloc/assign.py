"""Gives each web a register: a free one, by its hints; one taken from lighter webs; or one saved around calls.

Long webs choose first, and short ones fill the gaps. A web that gets none is split, and its pieces join the queue.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

from pyllc.codegen.regalloc.liveness import PINNED, STEP, STORE, Hint, Liveness, Segment, Web, first_after
from pyllc.codegen.regalloc.split import Splitter
from pyllc.codegen.target import Backend
from pyllc.errors import unsupported
from pyllc.mir.code import Clobbers, Instr

MOST_VICTIMS: Final = 8
MOST_EVICTIONS: Final = 4
MOST_HINTS: Final = 8
SHORT: Final = 25  # Added to a web's length, so that weight per instruction does not favour the very shortest.


def overlaps(taken: list[Segment], segments: list[Segment]) -> bool:
    for segment in segments:
        at = first_after(taken, segment.start)
        if at == len(taken):
            return False
        if taken[at].start < segment.end:
            return True
    return False


def occupy(taken: list[Segment], segments: list[Segment]) -> None:
    for segment in segments:
        taken.insert(first_after(taken, segment.start), segment)


def _faintness(hint: Hint) -> float:
    return -hint.frequency


class Assigner:
    def __init__(self, live: Liveness, backend: Backend) -> None:
        fn = live.fn
        self.live = live
        self.backend = backend
        self.splitter = Splitter(live)
        self.taken: list[list[Segment]] = [[] for _ in range(fn.machine.registers.units)]
        for unit, web in live.fixed.items():
            self.taken[unit] = list(web.segments)
        self.reserved = {reg.regclass.bank.first + reg.unit for reg in backend.reserved(fn)}
        self.unsaved = {reg.regclass.bank.first + reg.unit for reg in backend.callee_saved(fn)}
        self.webs: list[Web] = []
        self.spilled: list[Web] = []
        self.saved: dict[Web, list[Instr]] = {}  # Webs in registers that these calls overwrite.
        self.queue: list[int] = []
        self._kept: dict[tuple[Clobbers, str], int] = {}
        self._mixed = len(set(live.clobbers)) > 1

    def run(self, webs: list[Web]) -> None:
        for web in webs:
            self._admit(web)
        while self.queue:
            self._place(self.webs[heappop(self.queue) & 0xFFFFFFF])

    def _admit(self, web: Web) -> None:
        defs, length = 0, 0
        for inst in web.instrs:
            web.cost += inst.block.frequency
            if web.root is None and inst.defs and (inst.op.remat or defs < 2) and self.splitter.writes(inst, web):
                defs += 1
                web.remat = inst if defs == 1 and inst.repeatable else None
        for segment in web.segments:
            length += segment.end - segment.start
        if web.remat is not None:
            web.cost -= web.remat.block.frequency
        if web.weight != PINNED:
            cheap = (web.root or web).remat is not None
            web.weight = web.cost / (length // STEP + SHORT) * (0.5 if cheap else 1.0)
        if len(web.hints) > 1:
            web.hints = sorted(web.hints, key=_faintness)[:MOST_HINTS]
        web.number = len(self.webs)
        self.webs.append(web)
        self._enqueue(web)

    def _enqueue(self, web: Web) -> None:
        first, last = web.segments[0], web.segments[-1]
        instrs = web.instrs
        local = instrs and instrs[0].block is instrs[-1].block
        local = local and (first is last or (instrs[0].mark <= first.start and last.end <= instrs[-1].mark + STEP))
        hinted = any([hint.other.weight == PINNED for hint in web.hints])
        if local and not self.live.calls_within(first.start, first.end):
            rank = (2 if hinted or web.cls.width > 1 else 3) << 26 | first.start
        else:
            rank = (not hinted) << 26 | (1 << 26) - 1 - (last.end - first.start)
        heappush(self.queue, rank << 28 | web.number)

    def _surviving(self, web: Web) -> int:
        """The units that keep the web across every call that it outlives."""
        mask, live = web.mask, self.live
        for segment in web.segments if live.calls else []:
            for index in live.calls_within(segment.start, segment.end):
                mask &= self._keeps(live.clobbers[index], web)
                if not self._mixed:
                    return mask
        return mask

    def _keeps(self, clobbers: Clobbers, web: Web) -> int:
        cls = web.cls
        mask = self._kept.get((clobbers, cls.name))
        if mask is None:
            kept, size = clobbers.kept[cls.bank.first :], max(1, cls.size // cls.width)
            mask = sum([1 << unit for unit in cls.order if min(kept[unit : unit + cls.width]) >= size])
            self._kept[clobbers, cls.name] = mask
        return mask

    def _fits(self, web: Web, unit: int) -> bool:
        first = web.cls.bank.first + unit
        for each in range(first, first + web.cls.width):
            if each in self.reserved or overlaps(self.taken[each], web.segments):
                return False
        return True

    def _free_unit(self, web: Web, mask: int) -> int:
        """By preference: a hinted one; one that a partner is hinted to; one that costs no save."""
        first = web.cls.bank.first
        for hint in web.hints:
            unit = hint.other.unit + hint.offset
            if hint.other.unit >= 0 and unit >= 0 and mask >> unit & 1 and self._fits(web, unit):
                return unit
        for hint in web.hints:
            for further in hint.other.hints if hint.other.unit < 0 else []:
                unit = further.other.unit + further.offset + hint.offset
                if further.other.unit >= 0 and unit >= 0 and mask >> unit & 1 and first + unit not in self.unsaved:
                    if self._fits(web, unit):
                        return unit
        fresh = -1
        for unit in self.backend.orders.get(web.cls) or web.cls.order:
            if mask >> unit & 1 and (fresh < 0 or first + unit not in self.unsaved) and self._fits(web, unit):
                if first + unit not in self.unsaved:
                    return unit
                fresh = unit
        return fresh

    def _place(self, web: Web) -> None:
        mask = self._surviving(web)
        unit = self._free_unit(web, mask)
        costly = unit >= 0 and web.cls.bank.first + unit in self.unsaved and web.weight != PINNED
        if costly and (web.root or web).remat is not None and web.cost <= self.backend.save_cost + 1:
            unit = -1
        elif unit < 0 and web.evictions < MOST_EVICTIONS:
            unit = self._evict_for(web, mask)
        if unit < 0 and mask != web.mask and web.root is None and web.remat is None and web.weight != PINNED:
            unit = self._save_around_calls(web)
        if unit >= 0:
            web.unit = unit
            for each in range(web.cls.bank.first + unit, web.cls.bank.first + unit + web.cls.width):
                occupy(self.taken[each], web.segments)
                self.unsaved.discard(each)
        elif web.weight == PINNED:
            raise unsupported(f"an instruction that needs more registers of class {web.cls.name} than there are")
        else:
            if web.root is None:
                self.spilled.append(web)
            for piece in self.splitter.split(web):
                self._admit(piece)

    def _victims(self, web: Web, unit: int, limit: float) -> list[Web] | None:
        """The webs in the way, if all are lighter than `limit`."""
        victims: list[Web] = []
        for each in range(web.cls.bank.first + unit, web.cls.bank.first + unit + web.cls.width):
            if each in self.reserved:
                return None
            taken = self.taken[each]
            for segment in web.segments:
                at = first_after(taken, segment.start)
                while at < len(taken) and taken[at].start < segment.end:
                    other = taken[at].web
                    if other not in victims:
                        if other.weight >= limit or (len(victims) == MOST_VICTIMS and web.weight != PINNED):
                            return None
                        victims.append(other)
                    at += 1
        return victims

    def _evict_for(self, web: Web, mask: int) -> int:
        best, limit = -1, web.weight
        chosen: list[Web] = []
        for unit in web.cls.order:
            victims = self._victims(web, unit, limit) if mask >> unit & 1 else None
            if victims:
                best, chosen, limit = unit, victims, max([victim.weight for victim in victims])
        for victim in chosen:
            for each in range(
                victim.cls.bank.first + victim.unit, victim.cls.bank.first + victim.unit + victim.cls.width
            ):
                for segment in victim.segments:
                    del self.taken[each][first_after(self.taken[each], segment.start)]
            victim.unit = -1
            victim.evictions += 1
            self.saved.pop(victim, None)
            victim.stores = victim.stores if victim.root is not None else []
            self._enqueue(victim)
        return best

    def _save_around_calls(self, web: Web) -> int:
        """Where the calls that it outlives run less often than its uses."""
        live, cost, calls = self.live, 0.0, []
        for segment in web.segments:
            for index in live.calls_within(segment.start, segment.end):
                call = live.calls[index]
                calls.append(call)
                cost += call.block.frequency
                if call.terminator or cost >= web.cost or len(calls) >= len(web.instrs) * (1 if live.fn.small else 2):
                    return -1
        stores = sum([inst.block.frequency for inst in web.instrs if self.splitter.writes(inst, web)])
        unit = self._free_unit(web, web.mask) if cost + min(cost, stores) < web.cost else -1
        if unit >= 0:
            self.saved[web] = calls
            written = [inst for inst in web.instrs if self.splitter.writes(inst, web) and web.covers(inst.mark + STORE)]
            web.stores = written if stores <= cost else []
        return unit
