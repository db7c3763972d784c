"""Gives each interval a register: a free one, by its hints; one taken from lighter intervals; or one saved around
calls.

Long intervals choose first, and short ones fill the gaps. An interval that gets none is split, and its pieces join the
queue.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

from pyllc.codegen.regalloc.intervals import (
    NO_UNIT,
    PINNED,
    STEP,
    STORE,
    Hint,
    Interval,
    Segment,
    first_after,
    occupy,
    overlaps,
)
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.codegen.regalloc.split import Splitter
from pyllc.codegen.target import Backend
from pyllc.mir.code import Instr
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import Clobbers
from pyllc.mir.types import ones
from pyllc.support.errors import CompileError, unsupported

MOST_VICTIMS: Final = 8  # That one interval evicts from one register.
MOST_EVICTIONS: Final = 4  # An interval that has been evicted this often evicts no other, so that eviction ends.
MOST_HINTS: Final = 8  # The hottest are kept.
SHORT: Final = 25  # Added to an interval's length, so that weight per instruction does not favour the very shortest.


REMAT_DISCOUNT: Final = 0.5  # A constant is cheaper to make again than another value is to spill and reload.

# The queue serves these in order. An interval that a copy ties to a fixed register comes before the others of its kind,
# while that register is still free. Global ones go by length, the longest first, since short ones can fill the gaps.
# Local ones go by their start, which colours a block's intervals with the fewest registers.
GLOBAL_HINTED: Final = 0
GLOBAL: Final = 1
LOCAL_HINTED: Final = 2
LOCAL: Final = 3
# An entry of the queue packs the priority, the order within it and the interval's number into one small integer.
ORDER_BITS: Final = 26
NUMBER_BITS: Final = 28


def too_few(cls: RegClass) -> CompileError:
    return unsupported(f"an instruction that needs more registers of class {cls.name} than there are")


def _faintness(hint: Hint) -> float:
    return -hint.frequency


class Assigner:
    def __init__(self, liveness: Liveness, backend: Backend) -> None:
        fn = liveness.fn
        self.liveness = liveness
        self.backend = backend
        self.splitter = Splitter(liveness)
        self.taken: list[list[Segment]] = [[] for _ in range(fn.machine.registers.units)]  # By unit of the machine.
        for unit, interval in liveness.fixed.items():
            self.taken[unit] = list(interval.segments)
        self.reserved = {reg.first_unit for reg in backend.reserved(fn)}
        self.unsaved = {reg.first_unit for reg in backend.callee_saved(fn)}  # The first use of each costs a save.
        self.intervals: list[Interval] = []
        self.spilled: list[Interval] = []
        self.saved: dict[Interval, list[Instr]] = {}  # Intervals in registers that these calls overwrite.
        self.queue: list[int] = []
        self._kept: dict[tuple[Clobbers, str], int] = {}
        self._calls_differ = len(set(liveness.clobbers)) > 1

    def run(self, intervals: list[Interval]) -> None:
        for interval in intervals:
            self._admit(interval)
        while self.queue:
            self._assign(self.intervals[heappop(self.queue) & ones(NUMBER_BITS)])

    def _admit(self, interval: Interval) -> None:
        self._weigh(interval)
        if len(interval.hints) > 1:
            interval.hints = sorted(interval.hints, key=_faintness)[:MOST_HINTS]
        interval.number = len(self.intervals)
        self.intervals.append(interval)
        self._enqueue(interval)

    def _weigh(self, interval: Interval) -> None:
        """Sets its cost and its weight, and finds out whether it can be rematerialised."""
        defs, length = 0, 0
        for inst in interval.instrs:
            interval.cost += inst.block.frequency
            if interval.root is None and inst.defs and defs < 2 and self.splitter.writes(inst, interval):
                defs += 1
                interval.remat = inst if defs == 1 and inst.repeatable else None
        for segment in interval.segments:
            length += segment.end - segment.start
        if interval.remat is not None:
            interval.cost -= interval.remat.block.frequency
        if interval.weight != PINNED:
            interval.weight = interval.cost / (length // STEP + SHORT)
            if _is_constant(interval):
                interval.weight *= REMAT_DISCOUNT

    def _enqueue(self, interval: Interval) -> None:
        start, end = interval.segments[0].start, interval.segments[-1].end
        hinted = any([hint.other.weight == PINNED for hint in interval.hints])
        if self._is_local(interval):
            priority = LOCAL_HINTED if hinted or interval.cls.width > 1 else LOCAL
            order = start
        else:
            priority = GLOBAL_HINTED if hinted else GLOBAL
            order = ones(ORDER_BITS) - (end - start)
        heappush(self.queue, (priority << ORDER_BITS | order) << NUMBER_BITS | interval.number)

    def _is_local(self, interval: Interval) -> bool:
        """Whether it stays in one block, and does not begin by outliving a call."""
        first, last, instrs = interval.segments[0], interval.segments[-1], interval.instrs
        if not instrs or instrs[0].block is not instrs[-1].block:
            return False
        if first is not last and (first.start < instrs[0].position or last.end > instrs[-1].position + STEP):
            return False
        return not self.liveness.calls_within(first.start, first.end)

    def _assign(self, interval: Interval) -> None:
        unit = self._choose(interval)
        if unit >= 0:
            interval.unit = unit
            first = interval.cls.bank.unit(unit)
            for each in range(first, first + interval.cls.width):
                occupy(self.taken[each], interval.segments)
                self.unsaved.discard(each)
        elif interval.weight == PINNED:
            raise too_few(interval.cls)
        else:
            if interval.root is None:
                self.spilled.append(interval)
            for piece in self.splitter.split(interval):
                self._admit(piece)

    def _choose(self, interval: Interval) -> int:
        """A unit that is free, or made free, or saved around calls; -1 if the interval is better split."""
        mask = self._surviving(interval)
        unit = self._free_unit(interval, mask)
        if unit >= 0:
            needs_save = interval.cls.bank.unit(unit) in self.unsaved
            return self._without_new_save(interval, unit) if needs_save and interval.weight != PINNED else unit
        if interval.evictions < MOST_EVICTIONS:
            unit = self._evict_for(interval, mask)
        if unit < 0 and mask != interval.mask:
            unit = self._save_around_calls(interval, interval.cost)
        return unit

    def _without_new_save(self, interval: Interval, unit: int) -> int:
        """`unit` is one more for the prologue to save. A constant may be better made again, and another value better
        saved around rare calls.
        """
        if _is_constant(interval):
            return -1 if interval.cost <= self.backend.save_cost + 1 else unit
        if self.liveness.fn.for_size:
            return unit
        other = self._save_around_calls(interval, self._price(interval, unit))
        return unit if other < 0 else other

    def _surviving(self, interval: Interval) -> int:
        """The units that keep the interval across every call that it outlives, as bits."""
        mask, liveness = interval.mask, self.liveness
        if not liveness.calls:
            return mask
        for segment in interval.segments:
            for index in liveness.calls_within(segment.start, segment.end):
                mask &= self._keeps(liveness.clobbers[index], interval.cls)
                if not self._calls_differ:
                    return mask
        return mask

    def _keeps(self, clobbers: Clobbers, cls: RegClass) -> int:
        """The units, as bits, in which a value of a class survives a call."""
        mask = self._kept.get((clobbers, cls.name))
        if mask is None:
            mask = 0
            size = max(1, cls.size // cls.width)
            for unit in cls.order:
                if all([clobbers.kept[each] >= size for each in cls.units_at(unit)]):
                    mask |= 1 << unit
            self._kept[clobbers, cls.name] = mask
        return mask

    def _fits(self, interval: Interval, unit: int) -> bool:
        first = interval.cls.bank.unit(unit)
        for each in range(first, first + interval.cls.width):
            if each in self.reserved or overlaps(self.taken[each], interval.segments):
                return False
        return True

    def _free_unit(self, interval: Interval, mask: int) -> int:
        """A free unit among those of `mask`, or -1: a hinted one, or else the first that costs no save, or else any."""
        unit = self._hinted_unit(interval, mask)
        if unit >= 0:
            return unit
        bank, fresh = interval.cls.bank, -1
        for unit in self.backend.orders.get(interval.cls) or interval.cls.order:
            if not mask >> unit & 1:
                continue
            if bank.unit(unit) not in self.unsaved:
                if self._fits(interval, unit):
                    return unit
            elif fresh < 0 and self._fits(interval, unit):
                fresh = unit
        return fresh

    def _hinted_unit(self, interval: Interval, mask: int) -> int:
        """The unit of a partner in a copy; or for a partner that has none yet, the one that it is hinted to."""
        for hint in interval.hints:
            unit = hint.other.unit + hint.offset
            if hint.other.assigned and unit >= 0 and mask >> unit & 1 and self._fits(interval, unit):
                return unit
        for hint in interval.hints:
            if hint.other.assigned:
                continue
            for further in hint.other.hints:
                unit = further.other.unit + further.offset + hint.offset
                if not further.other.assigned or unit < 0 or not mask >> unit & 1:
                    continue
                if interval.cls.bank.unit(unit) not in self.unsaved and self._fits(interval, unit):
                    return unit
        return -1

    def _victims(self, interval: Interval, unit: int, limit: float) -> list[Interval] | None:
        """The intervals in the way in a unit, if all are lighter than `limit`."""
        victims: list[Interval] = []
        first = interval.cls.bank.unit(unit)
        for each in range(first, first + interval.cls.width):
            if each in self.reserved:
                return None
            taken = self.taken[each]
            for segment in interval.segments:
                at = first_after(taken, segment.start)
                while at < len(taken) and taken[at].start < segment.end:
                    other = taken[at].interval
                    if other not in victims:
                        if other.weight >= limit or (len(victims) == MOST_VICTIMS and interval.weight != PINNED):
                            return None
                        victims.append(other)
                    at += 1
        return victims

    def _evict_for(self, interval: Interval, mask: int) -> int:
        """Frees the unit whose heaviest occupant is the lightest, if that is lighter than this interval."""
        best, limit = -1, interval.weight
        chosen: list[Interval] = []
        for unit in interval.cls.order:
            victims = self._victims(interval, unit, limit) if mask >> unit & 1 else None
            if victims:
                best, chosen, limit = unit, victims, max([victim.weight for victim in victims])
        for victim in chosen:
            self._evict(victim)
        return best

    def _evict(self, victim: Interval) -> None:
        for each in victim.cls.units_at(victim.unit):
            for segment in victim.segments:
                del self.taken[each][first_after(self.taken[each], segment.start)]
        victim.unit = NO_UNIT
        victim.evictions += 1
        if victim.root is None:  # It is saved around calls no longer.
            self.saved.pop(victim, None)
            victim.stores = []
        self._enqueue(victim)

    def _price(self, interval: Interval, unit: int) -> float:
        """The instructions that run for it to have a unit: the copies from and to fixed registers, and a first save."""
        price = self.backend.save_cost if interval.cls.bank.unit(unit) in self.unsaved else 0.0
        for hint in interval.hints:
            if hint.other.weight == PINNED and hint.other.unit != unit:
                price += hint.frequency
        return price

    def _save_around_calls(self, interval: Interval, budget: float) -> int:
        """A unit that calls overwrite, where saving it around them runs fewer instructions than `budget`; or -1.

        It is reloaded after each call. It is stored before each, or else after each write, whichever is rarer.
        """
        if interval.weight == PINNED or interval.root is not None or interval.remat is not None:
            return -1
        liveness, reloads, calls = self.liveness, 0.0, []
        most_calls = len(interval.instrs) * (1 if liveness.fn.for_size else 2)  # Beyond that, spilling takes less code.
        for segment in interval.segments:
            for index in liveness.calls_within(segment.start, segment.end):
                call = liveness.calls[index]
                calls.append(call)
                reloads += call.block.frequency
                if call.terminator or reloads >= budget or len(calls) >= most_calls:
                    return -1
        if not calls:
            return -1
        writes = [inst for inst in interval.instrs if self.splitter.writes(inst, interval)]
        stores = sum([inst.block.frequency for inst in writes], 0.0)
        unit = self._free_unit(interval, interval.mask)
        if unit < 0 or reloads + min(reloads, stores) + self._price(interval, unit) >= budget:
            return -1
        self.saved[interval] = calls
        if stores <= reloads:
            interval.stores = [inst for inst in writes if interval.covers(inst.position + STORE)]
        return unit


def _is_constant(interval: Interval) -> bool:
    return (interval.root or interval).remat is not None
