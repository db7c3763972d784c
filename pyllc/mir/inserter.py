"""The lowest layer of the builder: where new instructions go, and constants.

Until selection, constants are shared, and live at the top of the entry block.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.debug.bindings import DebugLoc
from pyllc.mir.fold import pack
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, ones

UNDEFINED: Final = -1  # In the place of a constant's bits.


def note_constant(inst: Instr) -> None:
    """Tells a G_CONSTANT's register its value, if all lanes have the same."""
    reg, bits = inst.dest, inst.imm(0)
    ty = reg.ty
    reg.value = bits & ty.mask
    reg.constant = not ty.vector or bits >> ty.lane_bits == bits & ones(ty.bits - ty.lane_bits)


class Inserter:
    """New instructions go into `block`, ahead of `before` or at its end."""

    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.machine = fn.machine
        self.block = fn.entry
        self.before: Instr | None = None
        self.debug_loc: DebugLoc | None = None
        self.origin = ""
        self.flags = 0

    def at(self, inst: Instr) -> None:
        """Builds ahead of an instruction, with its debug location."""
        self.block, self.before, self.debug_loc = inst.block, inst, inst.debug_loc

    def move_to(self, block: Block, before: Instr | None) -> None:
        """Builds ahead of an instruction, or with None at the block's end. The debug location stays."""
        self.block, self.before = block, before

    def at_start(self, block: Block) -> None:
        self.move_to(block, block.first)

    def at_end(self, block: Block) -> None:
        self.move_to(block, None)

    def insert(self, inst: Instr) -> None:
        """Every new instruction but a constant comes through here."""
        inst.debug_loc, inst.origin = self.debug_loc, self.origin
        self.block.insert(inst, self.before)

    def emit(self, op: Opcode, defs: list[Reg], args: list[Operand], mem: Memory | None = None) -> Instr:
        inst = Instr(op, defs, args, self.block)
        inst.mem, inst.flags = mem, self.flags
        self.insert(inst)
        return inst

    def make(self, op: Opcode, ty: LLT, args: list[Operand], mem: Memory | None = None) -> Reg:
        """An instruction with one result, unless its result is already at hand."""
        found = self.simplify(op, ty, args)
        if found is not None:
            return found
        reg = self.fn.new_reg(ty)
        self.emit(op, [reg], args, mem)
        return reg.current()

    def target(self, name: str, args: list[Operand], mem: Memory | None = None) -> Reg:
        """A target instruction with new registers for its results; gives the first."""
        op = self.machine.isa[name]
        defs = [self.fn.new_in_class(role.cls) for role in op.defs if role.cls is not None]
        return self.emit(op, defs, args, mem).dest

    def bits(self, ty: LLT, bits: int) -> Reg:
        """The constant with these bits, or the undefined value."""
        fn = self.fn
        known = fn.constants.get(ty)
        if known is None:
            known = fn.constants[ty] = {}
        reg = known.get(bits)
        if reg is not None and reg.inst is not None and reg.inst.attached and not fn.stage.banked:
            return reg
        reg = known[bits] = fn.new_reg(ty)
        entry = fn.blocks[0]
        if bits < 0:
            entry.insert(Instr(G.UNDEF, [reg], [], entry), entry.first)
        else:
            note_constant(entry.insert(Instr(G.CONSTANT, [reg], [bits], entry), entry.first))
        return reg

    def const(self, ty: LLT, value: int) -> Reg:
        """The constant with this value in every lane."""
        return self.bits(ty, pack([value] * ty.lanes, ty) if ty.vector else value & ty.mask)

    def undef(self, ty: LLT) -> Reg:
        return self.bits(ty, UNDEFINED)

    def boolean(self, ty: LLT, truth: bool) -> Reg:
        if not truth:
            return self.const(ty, 0)
        return self.const(ty, -1 if ty.vector else self.machine.true_value)

    def operand(self, value: Reg | int, ty: LLT) -> Reg:
        return value if isinstance(value, Reg) else self.const(ty, value)

    def simplify(self, op: Opcode, ty: LLT, args: list[Operand]) -> Reg | None:
        """A value that is at hand for this operation. `Simplifier` looks for one."""
        return None
