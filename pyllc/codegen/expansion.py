"""What a target builds a pseudo's instructions with."""

from __future__ import annotations

from pyllc.mir.code import NO_NOTES, Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import OperandInfo


class Expansion:
    """Collects instructions and labels. `finish` then puts them in the pseudo's place."""

    def __init__(self, fn: Function, pseudo: Instr) -> None:
        self.fn = fn
        self.pseudo = pseudo
        self.made: list[Instr] = []
        self.in_place = False
        self._labels: list[Block] = []  # In the order in which they are bound.

    def emit(self, name: str, defs: list[Reg], *args: Operand) -> Instr:
        """Each register is taken as the class that the declaration has for it: `x17` may become `w17`."""
        pseudo, op = self.pseudo, self.fn.machine.isa[name]
        inst = Instr(op, list(defs), list(args), self._labels[-1] if self._labels else pseudo.block)
        for index, info in enumerate(op.defs):
            inst.defs[index] = self._view(inst.defs[index], info)
        for index, info in enumerate(op.uses):
            arg = inst.args[index]
            if isinstance(arg, Reg):
                inst.args[index] = self._view(arg, info)
        inst.flags, inst.debug_loc, inst.origin = pseudo.flags, pseudo.debug_loc, pseudo.origin
        if inst.op.loads or inst.op.stores:
            inst.mem = pseudo.mem
        self.made.append(inst)
        return inst

    def _view(self, reg: Reg, info: OperandInfo) -> Reg:
        if info.cls is None or info.cls is reg.cls:
            return reg
        return self.fn.machine.registers.physical(info.cls, reg.unit)

    def become(self, name: str) -> None:
        """The whole expansion is one instruction, with the pseudo's own operands."""
        self.pseudo.op = self.fn.machine.isa[name]
        self.in_place = True

    def label(self) -> Block:
        """Something to branch to, which must be bound sooner or later."""
        return self.fn.new_block()

    def bind(self, label: Block) -> Block:
        """Puts a label ahead of the next instruction."""
        self._labels.append(label)
        return label

    def finish(self) -> list[Block]:
        """Gives the new blocks, in order. The last takes over what followed the pseudo."""
        if self.in_place:
            return []
        pseudo, head = self.pseudo, self.pseudo.block
        for inst in self.made:
            inst.block.insert(inst, pseudo if inst.block is head else None)
        if self._labels:
            tail = self._labels[-1]
            tail.add_notes(tail.last, pseudo.notes)
            pseudo.notes = NO_NOTES
            while pseudo.next is not None:
                pseudo.next.move(tail, None)
            tail.falls_through = head.falls_through
            for block in [head, *self._labels[:-1]]:
                block.falls_through = block.last is None or block.last is pseudo or not block.last.op.barrier
        pseudo.erase()
        return self._labels
