"""Instruction select. Needs banked machine IR; leaves target instructions, with a class for every register.

It works upwards, users before definitions, so an instruction that rules have folded into all its users is dead when it
is reached. What a rule builds is reached next: generic instructions are selected in turn, and target instructions have
their operands brought into their classes. Each use of a constant gets a constant of its own.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.refusals import refusal
from pyllc.isel.regbankselect import default_bank
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import dominators, reverse_post_order
from pyllc.mir.analysis.loops import find_loops
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.debug.salvage import salvage
from pyllc.mir.function import Function
from pyllc.mir.inserter import note_constant
from pyllc.mir.opcodes import OperandInfo, RegClass
from pyllc.mir.types import ones
from pyllc.rules.rewriter import MOST_REWRITES_PER_INSTRUCTION, endless
from pyllc.support.errors import unsupported

IDENTITIES: Final = (G.PTRTOINT, G.INTTOPTR, G.BITCAST, G.FREEZE, G.ASSERT_ZEXT, G.ASSERT_SEXT)


def select(fn: Function, target: Lowering) -> None:
    salvage(fn)  # Constants and addresses are about to be hidden in the target's instructions.
    selector = Selector(fn, target)
    order = dominators(fn.blocks) if fn.level else reverse_post_order(fn)
    if fn.level:  # Some rules pay only inside a loop, or only outside.
        find_loops(order)
    for block in order:
        for phi in block.phis():
            selector.localize_incoming(phi)
    for block in reversed(order):
        inst = block.last
        while inst is not None:
            selector.visit(inst)
            inst = inst.prev


class Selector:
    def __init__(self, fn: Function, target: Lowering) -> None:
        self.fn = fn
        self.target = target
        self.registers = fn.machine.registers
        self.b = Builder(fn)
        self.budget = MOST_REWRITES_PER_INSTRUCTION * len(fn.instrs())

    def class_of(self, reg: Reg) -> RegClass:
        """A register's class. One that has none yet gets the default for its bank and type."""
        cls = reg.cls
        if cls is None:
            reg.bank = default_bank(self.target, reg)
            cls = reg.cls = self.registers.class_for(reg.bank, reg.ty)
            if cls is None:
                raise unsupported(f"a value of type {reg.ty.name} in the bank {reg.bank.name}")
        return cls

    def visit(self, inst: Instr) -> None:
        op = inst.op
        if inst.dead:
            inst.erase()
        elif not op.generic:
            self._fit_to_declaration(inst)
        elif op is G.UNDEF:
            inst.op = G.IMPLICIT_DEF
            self.class_of(inst.dest)
        elif op in IDENTITIES:
            self._replace(inst, inst.reg(0))
        elif op.name.startswith("G_"):
            self._select(inst)
        else:
            self._give_classes(inst)

    def _fit_to_declaration(self, inst: Instr) -> None:
        op = inst.op
        for index, info in enumerate(op.uses):
            if info.cls is not None:
                self._constrain(inst, index, info, info.cls)
        for index, reg in enumerate(inst.defs):
            if reg.cls is None and index < len(op.defs):
                reg.cls = op.defs[index].cls

    def _give_classes(self, inst: Instr) -> None:
        """For a copy, a phi or a sub-register operation, which stay as they are."""
        for index, arg in enumerate(inst.args):
            if not isinstance(arg, Reg):
                continue
            if inst.op is not G.PHI and _is_constant(arg):
                like = self.class_of(inst.dest if inst.op is G.COPY else arg)
                inst.set_arg(index, self._constant(arg, like, inst.block, inst))
            else:
                self.class_of(arg)
        for reg in inst.defs:
            self.class_of(reg)

    def _select(self, inst: Instr) -> None:
        """Replaces a generic instruction, by the target's own code if it has some for the opcode, or else by a rule."""
        b, rules = self.b, self.target.selection
        for reg in inst.defs:
            self.class_of(reg)
        by_hand = self.target.hand_selected.get(inst.op)
        if by_hand is not None:
            b.at(inst)
            b.origin = ""
            if by_hand(b, inst):
                inst.erase()
                return
        rule = rules.match(inst, b)
        if rule is None:
            raise refusal(inst)
        self.budget -= 1
        if self.budget < 0:
            raise endless(rule)
        self.fn.reach_checkpoint("")
        value = rules.apply(rule, inst, b)
        if value is not None and inst.defs:
            self._replace(inst, value)
        else:
            inst.erase()
        self.fn.reach_checkpoint(rule.origin)

    def _replace(self, inst: Instr, value: Reg) -> None:
        """Gives the instruction's users the value, in the class that they expect.

        If the value has just been made, its instruction writes the old result instead, and no copy is needed.
        """
        dest, source = inst.dest, value.inst
        wanted = self.class_of(dest)
        if value.bank is None:
            value.bank = dest.bank
        have = self.class_of(value)
        compatible = have.bank is wanted.bank and have.size == wanted.size and have.mask & wanted.mask != 0
        if source is not None and source is inst.prev and not value.uses and compatible:
            source.defs[source.defs.index(value)] = dest
            dest.inst = source
            dest.cls = have if have.is_within(wanted) else wanted
        elif have is wanted and not value.physical and not _is_constant(value):
            dest.replace_with(value)
        else:
            self.b.at(inst)
            self.b.copy(dest, value)
        inst.erase()

    def _constrain(self, inst: Instr, index: int, info: OperandInfo, cls: RegClass) -> None:
        """Brings an operand into its class: as the zero register, a constant of its own or a copy."""
        arg = inst.args[index]
        if isinstance(arg, int):
            arg = self.b.const(cls.types[0], arg)
        if not isinstance(arg, Reg) or arg.physical:
            return
        if arg.constant and info.takes_zero and not arg.value:
            inst.set_arg(index, self.registers[cls.zero])
        elif _is_constant(arg):
            inst.set_arg(index, self._constant(arg, cls, inst.block, inst))
        else:
            have = self.class_of(arg)
            if have is not cls and not have.is_within(cls):
                copy = self.fn.new_in_class(cls)
                self.b.at(inst)
                self.b.copy(copy, arg)
                inst.set_arg(index, copy)

    def _constant(self, model: Reg, cls: RegClass, block: Block, before: Instr | None) -> Reg:
        """A twin of a constant or an undefined value, in another place and class."""
        assert model.inst is not None
        reg = self.fn.new_reg(model.ty if model.ty.plain in cls.types else cls.types[0])
        reg.bank = cls.bank
        reg.cls = cls if cls.order else self.registers.class_for(cls.bank, reg.ty)
        if model.undefined:
            twin = block.insert(Instr(G.UNDEF, [reg], [], block), before)
        else:
            twin = block.insert(Instr(G.CONSTANT, [reg], [model.inst.imm(0) & ones(reg.ty.bits)], block), before)
            note_constant(twin)
        if before is not None:
            twin.debug_loc = before.debug_loc
        return reg

    def localize_incoming(self, phi: Instr) -> None:
        """Makes each constant operand of a phi at the end of its predecessor."""
        for index in range(0, len(phi.args), 2):
            if _is_constant(phi.reg(index)):
                pred = phi.label(index + 1)
                phi.set_arg(
                    index, self._constant(phi.reg(index), self.class_of(phi.dest), pred, pred.first_terminator())
                )


def _is_constant(reg: Reg) -> bool:
    inst = reg.inst
    return inst is not None and (inst.op is G.CONSTANT or inst.op is G.UNDEF)
