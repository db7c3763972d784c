"""Notes, for the debugger, where each value that it wants comes into being.

From there on, a value is followed by what the code does to it, so the allocator need not say how it has moved one.
"""

from __future__ import annotations

from pyllc.codegen.regalloc.assign import Assigner
from pyllc.codegen.regalloc.intervals import RUN, Interval
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Note, Reg
from pyllc.mir.debug.salvage import salvage
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject


class ValueNotes:
    """It is made in SSA form, and then `after_ssa` is called, and `after_rewriting` or `after_quick`."""

    def __init__(self, fn: Function) -> None:
        salvage(fn)
        self.fn = fn
        self.values = [reg for reg in fn.debug.registers() if not reg.physical and reg.regclass.width == 1]
        self.phis = {reg for reg in self.values if reg.made_by(G.PHI) is not None}
        self.results: list[tuple[Reg, Instr, int]] = []  # Each with its instruction, and its place among the results.
        self.joins: list[tuple[Reg, Block, Reg]] = []  # Each phi with its block, and the register that carries it in.

    def after_ssa(self) -> None:
        """A copy may be dropped, so the value of one is noted where it is copied from."""
        for value in self.values:
            inst = value.inst
            if inst is None or not value.regclass.size:
                continue
            if value in self.phis:
                self.joins.append((value, inst.block, inst.reg(0)))
            elif inst.op is G.COPY and inst.reg(0).physical and inst.reg(0).regclass.allocates(inst.reg(0).unit):
                source = inst.reg(0)
                inst.block.add_notes(inst.prev, [Note(source, value, min(source.regclass.size, value.regclass.size))])
            else:
                self.results.append((value, inst, inst.defs.index(value)))

    def _note_results(self) -> None:
        for value, inst, index in self.results:
            if inst.attached and inst.defs[index].physical:
                inst.notes = [Note(inst.defs[index], value, value.regclass.size), *inst.notes]

    def after_quick(self, slots: dict[Reg, StackObject]) -> None:
        self._note_results()
        for value, block, carrier in self.joins:
            block.add_notes(None, [Note(slots[carrier], value, value.regclass.size)])

    def after_rewriting(self, assigner: Assigner) -> None:
        if not self.values:
            return
        self._note_results()
        pieces: dict[Interval, list[Interval]] = {}  # Those of each spilled interval that reach beyond one block.
        for piece in assigner.intervals:
            if piece.root is not None and piece.assigned and piece.depth != RUN:
                pieces.setdefault(piece.root, []).append(piece)
        for value, block, carrier in self.joins:
            interval = assigner.liveness.interval(carrier)
            start = assigner.liveness.starts[block.index]
            holder = next((piece for piece in pieces.get(interval, []) if piece.covers(start)), interval)
            location: Reg | StackObject | None = interval.slot  # Outside its pieces, a spilled interval is there.
            if holder.assigned:
                location = self.fn.machine.registers.physical(value.regclass, holder.unit)
            if location is not None:
                block.add_notes(None, [Note(location, value, value.regclass.size)])
