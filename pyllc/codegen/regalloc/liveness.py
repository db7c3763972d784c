"""Live ranges. An instruction's `mark` is its position, and it has four points from there."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.prepare import EXTRA_DEF
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Clobbers, Instr, Reg, StackObject
from pyllc.mir.function import Function
from pyllc.mir.opcodes import RegClass

RELOAD: Final = 0
USE: Final = 1  # Early results are written here too.
DEF: Final = 2
STORE: Final = 3
STEP: Final = 4
PINNED: Final = 1e30  # The weight of what cannot be spilled.


class Value:
    """What one definition wrote. `source` is the value that it is a copy of."""

    def __init__(self, number: int) -> None:
        self.number = number  # Of its register.
        self.source: Value | None = None


class Segment:
    """From `start` up to but not including `end`."""

    def __init__(self, start: int, end: int, web: Web, value: Value) -> None:
        self.start = start
        self.end = end
        self.web = web
        self.value = value


class Hint:
    """A copy goes if this web's unit is `offset` above that of `other`."""

    def __init__(self, other: Web, offset: int, frequency: float) -> None:
        self.other = other
        self.offset = offset
        self.frequency = frequency


class Web:
    """Registers that share one location; or a piece of a spilled web, its `root`; or a physical register."""

    def __init__(self, cls: RegClass, number: int) -> None:
        self.cls = cls  # The largest of its registers' classes.
        self.mask = cls.mask
        self.value = Value(number)
        self.members = [number]
        self.segments: list[Segment] = []
        self.instrs: list[Instr] = []  # Those that read or write it, in order.
        self.hints: list[Hint] = []
        self.unit = -1
        self.weight = 0.0
        self.cost = 0.0  # Of keeping it in memory.
        self.number = 0  # Among the webs being assigned.
        self.evictions = 0
        self.remat: Instr | None = None
        self.slot: StackObject | None = None
        self.root: Web | None = None
        self.depth = 0  # Of the loop that a piece covers; -1 for a piece within a block.
        self.loads: list[Instr] = []  # It is reloaded before these,
        self.stores: list[Instr] = []  # stored after these,
        self.exit_stores: list[Block] = []  # and stored on entry to these.
        self.open: Segment | None = None

    def add(self, start: int, end: int) -> None:
        self.segments.append(Segment(start, end, self, self.value))

    def covers(self, point: int) -> bool:
        at = first_after(self.segments, point)
        return at < len(self.segments) and self.segments[at].start <= point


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


def _start(segment: Segment) -> int:
    return segment.start


class Liveness:
    """A physical register is live within one block only. A block has a position of its own, ahead of its code."""

    def __init__(self, fn: Function, order: list[Block]) -> None:
        self.fn = fn
        self.webs: list[Web | None] = [None] * fn.reg_count
        self.fixed: dict[int, Web] = {}  # By unit of the machine.
        self.copies: list[Instr] = []
        self.calls: list[Instr] = []
        self.clobbers: list[Clobbers] = []  # For each call.
        self.starts: list[int] = []  # By block index, and one more for the end.
        self._live_in: dict[Web, list[Block]] = {}
        self._blocks: list[int] = []  # The block index at each position.
        for block in order:
            self._scan(block)
        self.starts.append(STEP * len(self._blocks))
        self._stamps: list[Web | None] = [None] * len(order)
        for web, blocks in self._live_in.items():
            self._extend(web, blocks)

    def web(self, reg: Reg) -> Web:
        if reg.unit < 0:
            web = self.webs[reg.number]
            if web is None:
                web = self.webs[reg.number] = Web(reg.regclass, reg.number)
            return web
        web = self.fixed.get(reg.regclass.bank.first + reg.unit)
        if web is None:
            web = self.fixed[reg.regclass.bank.first + reg.unit] = Web(reg.regclass, -1)
            web.unit, web.weight = reg.unit, PINNED
        return web

    def _scan(self, block: Block) -> None:
        start = STEP * len(self._blocks)
        self.starts.append(start)
        self._blocks.append(block.index)
        inst = block.first
        while inst is not None:
            at = inst.mark = STEP * len(self._blocks)
            self._blocks.append(block.index)
            read: Value | None = None
            for arg in inst.args:
                if isinstance(arg, Reg):
                    web = self._touch(arg, inst)
                    segment = web.open
                    if segment is None or segment.start < start:
                        web.add(start, at)
                        segment = web.open = web.segments[-1]
                        if arg.unit < 0:
                            self._live_in.setdefault(web, []).append(block)
                    segment.end, read = at + DEF, segment.value
                elif isinstance(arg, Clobbers):
                    self.calls.append(inst)
                    self.clobbers.append(arg)
            op = inst.op
            for index, reg in enumerate(inst.defs):
                web = self._touch(reg, inst)
                early = op.constrained and index < len(op.defs) and op.defs[index].early and not inst.reads(reg)
                web.add(at + (USE if early else DEF), at + STORE)
                segment = web.open = web.segments[-1]
                if op is G.COPY:
                    if inst.flags == EXTRA_DEF:
                        segment.value = Value(reg.number)
                    segment.value.source = read
                elif op.terminator or (op.call and inst.terminator) or not web.cls.size:
                    web.weight = PINNED
            if op is G.COPY or op is G.REG_SEQUENCE or op is G.REG_SPLIT:
                self.copies.append(inst)
            inst = inst.next

    def _touch(self, reg: Reg, inst: Instr) -> Web:
        web = self.web(reg)
        if not web.instrs or web.instrs[-1] is not inst:
            web.instrs.append(inst)
        return web

    def _extend(self, web: Web, work: list[Block]) -> None:
        """From the blocks where it is read before it is written, back to its definitions."""
        last = {self._blocks[segment.start // STEP]: segment for segment in web.segments}
        starts, stamps = self.starts, self._stamps
        while work:
            for pred in work.pop().preds:
                index = pred.index
                if stamps[index] is not web:
                    stamps[index] = web
                    segment = last.get(index)
                    if segment is None:
                        web.add(starts[index], starts[index + 1])
                        work.append(pred)
                    else:
                        segment.end = starts[index + 1]
        web.segments.sort(key=_start)
        web.segments = joined(web.segments, True)

    def calls_within(self, start: int, end: int) -> range:
        """The indexes of the calls that a value outlives if it is live from `start` to `end`."""
        return range(self._calls_before(start + 1), self._calls_before(end))

    def _calls_before(self, point: int) -> int:
        low, high = 0, len(self.calls)
        while low < high:
            middle = (low + high) >> 1
            if self.calls[middle].mark + DEF < point:
                low = middle + 1
            else:
                high = middle
        return low


def joined(segments: list[Segment], same_value: bool) -> list[Segment]:
    """With neighbours made one."""
    result: list[Segment] = []
    for segment in segments:
        if result and result[-1].end == segment.start and (not same_value or result[-1].value is segment.value):
            result[-1].end = segment.end
        else:
            result.append(segment)
    return result
