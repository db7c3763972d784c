"""Puts the allocator's decisions into the code: registers, spill slots, spills, reloads and rematerialisations."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.assign import Assigner
from pyllc.codegen.regalloc.checker import Checker, drop, location_from
from pyllc.codegen.regalloc.coalesce import is_coalesced
from pyllc.codegen.regalloc.intervals import Interval, Segment, occupy, overlaps
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.operands import StackObject

SLOTS_TRIED: Final = 24  # The newest slots, when one is looked for to share. Trying all would be quadratic.
NEVER: Final = 1 << 60  # Later than any position.


class Rewriter:
    def __init__(self, assigner: Assigner, checker: Checker | None) -> None:
        self.assigner = assigner
        self.checker = checker
        self.liveness = assigner.liveness
        self.fn = assigner.liveness.fn
        self.registers = self.fn.machine.registers

    def run(self) -> None:
        assigner, liveness = self.assigner, self.liveness
        self._choose_slots([interval for interval in assigner.spilled if interval.remat is None] + list(assigner.saved))
        gone = [copy for copy in liveness.copies if is_coalesced(liveness, copy)]
        gone += [interval.remat for interval in assigner.spilled if interval.remat is not None]
        for inst in gone:
            drop(inst, self.checker)
        # A folded copy is a store if it writes the spilled interval. That must be seen before registers are physical.
        folded = {copy: liveness.interval(copy.dest) is root for copy, root in assigner.splitter.folded.items()}
        for interval in assigner.intervals:
            if interval.assigned:
                self._apply(interval)
        for interval, calls in assigner.saved.items():
            self._save(interval, calls)
        for copy, stores in folded.items():
            root = assigner.splitter.folded[copy]
            other = copy.reg(0) if stores else copy.dest
            self._transfer(root, other.unit, stores, copy.block, copy.next if stores else copy)
            drop(copy, self.checker)
        for copy in liveness.copies:
            if copy.attached and copy.op is G.COPY and copy.dest.first_unit == copy.reg(0).first_unit:
                drop(copy, self.checker)

    def _choose_slots(self, intervals: list[Interval]) -> None:
        """Intervals that never overlap share a spill slot, unless setjmp can bring a dead one back."""
        shared: list[tuple[StackObject, list[Segment]]] = []
        for interval in intervals:
            size = interval.cls.size
            for slot, taken in shared[-SLOTS_TRIED:]:
                if slot.size == size and not overlaps(taken, interval.segments):
                    break
            else:
                slot = self.fn.new_stack_object("spill", size, size // interval.cls.width)
                taken = []
                if not self.fn.calls_returning_twice:
                    shared.append((slot, taken))
            occupy(taken, interval.segments)
            interval.slot = slot

    def _apply(self, interval: Interval) -> None:
        """Puts an interval's register in its instructions, and adds its spills and reloads."""
        root = interval.root or interval
        intervals = self.liveness.intervals
        physical = self.registers.physical
        for inst in interval.instrs:
            defs, args = inst.defs, inst.args
            for index in range(len(defs)):
                if not defs[index].physical and intervals[defs[index].number] is root:
                    defs[index] = physical(defs[index].regclass, interval.unit)
            for index in range(len(args)):
                arg = args[index]
                if isinstance(arg, Reg) and not arg.physical and intervals[arg.number] is root:
                    args[index] = physical(arg.regclass, interval.unit)
        for inst in interval.loads:
            self._transfer(root, interval.unit, False, inst.block, inst)
        for inst in interval.stores:
            self._transfer(root, interval.unit, True, inst.block, inst.next)
        for block in interval.exit_stores:
            self._transfer(root, interval.unit, True, block, block.first)

    def _save(self, interval: Interval, calls: list[Instr]) -> None:
        """Saves a register around calls. Between calls in one block with no use between them, it stays in its slot."""
        used = iter([inst.position for inst in interval.instrs])
        upcoming, absent = -1, False
        for index, call in enumerate(calls):
            if not interval.stores and not absent:
                self._transfer(interval, interval.unit, True, call.block, call)
            while upcoming <= call.position:
                upcoming = next(used, NEVER)
            after = calls[index + 1] if index + 1 < len(calls) else None
            absent = after is not None and after.block is call.block and after.position < upcoming
            if not absent:
                self._transfer(interval, interval.unit, False, call.block, call.next)

    def _transfer(self, root: Interval, unit: int, stores: bool, block: Block, before: Instr | None) -> None:
        """Inserts a spill of a register or a reload into it; for a constant, its instruction again."""
        remat = root.remat
        if remat is not None:
            inst = remat.clone([self.registers.physical(remat.dest.regclass, unit)])
            if self.checker is not None:
                self.checker.twins[inst] = remat
        elif stores:
            assert root.slot is not None
            inst = Instr(G.SPILL, [], [self.registers.physical(root.cls, unit), root.slot], block)
        else:
            assert root.slot is not None
            inst = Instr(G.RELOAD, [self.registers.physical(root.cls, unit)], [root.slot], block)
        inst.debug_loc = location_from(before, self.checker)
        block.insert(inst, before)
