"""Numbers the instructions, and finds the live interval of each register.

Each block is scanned once. A register that is read before it is written is then followed backwards to its definitions.
Those that reach far are left to `far_reaching`, which follows them all at once.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.far_reaching import extend_together
from pyllc.codegen.regalloc.intervals import DEF, PINNED, STEP, STORE, USE, Interval, Value, joined, start_of
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.flags import EXTRA_DEF
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers

FAR: Final = 64  # Blocks between the first mention of a register and the last.


class Liveness:
    """A physical register is live within one block only. A block has a position of its own, ahead of its code."""

    def __init__(self, fn: Function, order: list[Block]) -> None:
        self.fn = fn
        self.intervals: list[Interval | None] = [None] * fn.reg_count
        self.fixed: dict[int, Interval] = {}  # By unit of the machine.
        self.copies: list[Instr] = []
        self.calls: list[Instr] = []
        self.clobbers: list[Clobbers] = []  # For each call.
        self.starts: list[int] = []  # By block index, and one more for the end.
        self._live_in: dict[Interval, list[Block]] = {}
        self._blocks: list[int] = []  # The block index at each position.
        for block in order:
            self._scan(block)
        self.starts.append(STEP * len(self._blocks))
        self._stamps: list[Interval | None] = [None] * len(order)  # The interval that last reached each block.
        far = []
        for interval, blocks in self._live_in.items():
            if interval.instrs[-1].block.index - interval.instrs[0].block.index > FAR:
                far.append(interval)
            else:
                self._extend(interval, blocks)
        if far:
            extend_together(far, order, self.starts)
        for interval in self._live_in:
            interval.segments.sort(key=start_of)
            interval.segments = joined(interval.segments, True)

    def interval(self, reg: Reg) -> Interval:
        if not reg.physical:
            interval = self.intervals[reg.number]
            if interval is None:
                interval = self.intervals[reg.number] = Interval(reg.regclass, reg.number)
            return interval
        interval = self.fixed.get(reg.first_unit)
        if interval is None:
            interval = self.fixed[reg.first_unit] = Interval(reg.regclass, -1)
            interval.unit, interval.weight = reg.unit, PINNED
        return interval

    def _scan(self, block: Block) -> None:
        start = STEP * len(self._blocks)
        self.starts.append(start)
        self._blocks.append(block.index)
        inst = block.first
        while inst is not None:
            inst.position = STEP * len(self._blocks)
            self._blocks.append(block.index)
            self._write(inst, self._read(inst, start))
            if inst.op is G.COPY or inst.op is G.REG_SEQUENCE or inst.op is G.REG_SPLIT:
                self.copies.append(inst)
            inst = inst.next

    def _read(self, inst: Instr, block_start: int) -> Value | None:
        """Extends its operands' segments up to it. Gives the value that it reads last."""
        read: Value | None = None
        for arg in inst.args:
            if isinstance(arg, Reg):
                interval = self._touch(arg, inst)
                segment = interval.open
                if segment is None or segment.start < block_start:
                    interval.add(block_start, inst.position)
                    segment = interval.open = interval.segments[-1]
                    if not arg.physical:
                        self._live_in.setdefault(interval, []).append(inst.block)
                segment.end, read = inst.position + DEF, segment.value
            elif isinstance(arg, Clobbers):
                self.calls.append(inst)
                self.clobbers.append(arg)
        return read

    def _write(self, inst: Instr, read: Value | None) -> None:
        """Starts a segment for each result. Flags, and the results of a terminator, leave no place for a spill."""
        op = inst.op
        for index, reg in enumerate(inst.defs):
            interval = self._touch(reg, inst)
            early = op.constrained and index < len(op.defs) and op.defs[index].early and not inst.reads(reg)
            interval.add(inst.position + (USE if early else DEF), inst.position + STORE)
            segment = interval.open = interval.segments[-1]
            if op is G.COPY:
                if inst.flags & EXTRA_DEF:
                    segment.value = Value(reg.number)
                segment.value.source = read
            elif inst.terminator or not interval.cls.size:
                interval.weight = PINNED

    def _touch(self, reg: Reg, inst: Instr) -> Interval:
        interval = self.interval(reg)
        if not interval.instrs or interval.instrs[-1] is not inst:
            interval.instrs.append(inst)
        return interval

    def _extend(self, interval: Interval, work: list[Block]) -> None:
        """Makes an interval live from the blocks in `work`, where it is live on entry, back to its definitions."""
        last = {self._blocks[segment.start // STEP]: segment for segment in interval.segments}
        starts, stamps = self.starts, self._stamps
        while work:
            for pred in work.pop().preds:
                index = pred.index
                if stamps[index] is not interval:
                    stamps[index] = interval
                    segment = last.get(index)
                    if segment is None:
                        interval.add(starts[index], starts[index + 1])
                        work.append(pred)
                    else:
                        segment.end = starts[index + 1]

    def calls_within(self, start: int, end: int) -> range:
        """The indexes of the calls that a value outlives if it is live from `start` to `end`."""
        return range(self._calls_before(start + 1), self._calls_before(end))

    def _calls_before(self, point: int) -> int:
        low, high = 0, len(self.calls)
        while low < high:
            middle = (low + high) >> 1
            if self.calls[middle].position + DEF < point:
                low = middle + 1
            else:
                high = middle
        return low
