"""Restates terms by the registers that are left. Needs SSA form.

No pass tells the debug information what it does. A register that has been replaced knows by what, and one whose
instruction was erased still knows that instruction, so its value can be worked out afterwards:

    %2 = G_PTR_ADD %1, 8        erased, as a load took the 8 for its offset
    p = %2                 =>   p = G_ADD(%1, 8)
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.debug.bindings import UNKNOWN, Term
from pyllc.mir.debug.terms import (
    OPERATIONS,
    Address,
    Computed,
    Constant,
    Held,
    computed,
    held,
    is_unknown,
    part,
    resized,
)
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import is_low_mask

DEEPEST: Final = 6  # Of erased instructions, one behind another. It bounds the size of a term.
MOST_FORMER_USERS: Final = 8
# These give their first operand's bits, or the lowest of them.
RENAMINGS: Final = (G.COPY, G.PTRTOINT, G.INTTOPTR, G.BITCAST, G.FREEZE, G.ASSERT_ZEXT, G.ASSERT_SEXT)
JOINS: Final = (G.MERGE_VALUES, G.CONCAT_VECTORS, G.BUILD_VECTOR)


def note_parameters(fn: Function) -> None:
    """Says which registers are parameters. They can then be found even if the function never reads them."""
    inst = fn.entry.first
    while inst is not None and not inst.op.call and not any([reg.physical for reg in inst.defs]):
        source = inst.args[0] if inst.args else None
        if isinstance(source, Reg) and inst.op is G.COPY and source.physical:
            if source.regclass.allocates(source.unit):
                fn.debug.equivalents.setdefault(inst.dest, Held(inst.ty.bits, source))
        elif isinstance(source, Reg) and inst.op is G.LOAD and inst.mem is not None and inst.mem.invariant:
            fn.debug.equivalents[inst.dest] = Computed(inst.ty.bits, G.LOAD, [held(source)])
        inst = inst.next


def salvage(fn: Function) -> None:
    """Brings all of a function's terms up to date."""
    salvager = Salvager(fn)
    for binding in fn.debug.bindings:
        binding.term = salvager.current(binding.term)
    for argument in fn.debug.arguments:
        argument.term = salvager.current(argument.term)


class Salvager:
    def __init__(self, fn: Function) -> None:
        self.equivalents = fn.debug.equivalents

    def current(self, term: Term, depth: int = DEEPEST) -> Term:
        if isinstance(term, Held):
            found = self._low_bits(term.reg, term.bits, depth)
            if is_unknown(term.otherwise):
                return found
            otherwise = self.current(term.otherwise, depth)
            if isinstance(found, Held):
                return Held(found.bits, found.reg, otherwise)
            return otherwise if is_unknown(found) else found
        if isinstance(term, Computed):
            return computed(term.bits, term.op, [self.current(arg, depth) for arg in term.args])
        return term

    def _low_bits(self, reg: Reg, bits: int, depth: int) -> Term:
        return resized(self._value(reg, depth), bits, G.ANYEXT)

    def _value(self, reg: Reg, depth: int) -> Term:
        if reg.physical:
            return Held(8 * reg.regclass.size, reg)
        reg = self._original(reg)
        if reg in self.equivalents:
            return self.current(self.equivalents[reg], depth - 1) if depth else Term(reg.ty.bits)
        inst = reg.inst
        if inst is None or reg not in inst.defs or reg.undefined:
            return Term(reg.ty.bits)
        fixed = self._fixed(inst, depth) or self._subregister(inst, depth)
        if fixed is not None:
            return fixed
        if inst.attached:
            is_step = (inst.op is G.ADD or inst.op is G.PTR_ADD) and inst.reg(1).constant and depth == DEEPEST
            return Held(reg.ty.bits, reg, self._from_operands(inst, reg, 1) if is_step else UNKNOWN)
        if not depth:
            return Term(reg.ty.bits)
        term = self._from_operands(inst, reg, depth - 1)
        return self._from_former_user(reg, depth // 2) if is_unknown(term) else term

    def _original(self, reg: Reg) -> Reg:
        """Follows replacements, and copies of a whole register."""
        while reg not in self.equivalents:
            inst = reg.inst
            if inst is not None and inst.op is G.GLOBAL_VALUE and is_always_there(inst.symbol(0)):
                break  # What a target makes of it is of less use.
            if reg.replacement is not None:
                reg = reg.replacement
            elif inst is not None and inst.op is G.COPY and _is_whole_copy(inst):
                reg = inst.reg(0)
            else:
                break
        return reg

    def _fixed(self, inst: Instr, depth: int) -> Term | None:
        """A constant or an address, for which a debugger needs no register."""
        op, bits = inst.op, inst.ty.bits
        if op is G.CONSTANT:
            return Constant(bits, inst.imm(0))
        if op is G.FRAME_INDEX or op is G.GLOBAL_VALUE:
            named = inst.args[0]
            assert isinstance(named, Symbol | StackObject)
            return Address(bits, named) if is_always_there(named) else None
        if op is G.PTR_ADD and inst.reg(1).constant and depth:
            source = inst.reg(0).current().inst
            base = None if source is None else self._fixed(source, depth - 1)
            if base is not None:
                return Computed(bits, G.ADD, [base, Constant(bits, inst.reg(1).value)])
        return None

    def _subregister(self, inst: Instr, depth: int) -> Term | None:
        """What is, or will become, a copy between classes. The allocator may drop it, so it cannot name a value."""
        op = inst.op
        if op is G.COPY or op is G.EXTRACT_SUBREG:
            source, extension = inst.reg(0), G.ANYEXT
        elif op is G.INSERT_SUBREG or op is G.SUBREG_TO_REG:
            source, extension = inst.reg(-2), G.ZEXT if op is G.SUBREG_TO_REG else G.ANYEXT
        else:
            return None
        if source.physical or _is_tuple(source) or _is_tuple(inst.dest) or not depth:
            return None
        return resized(self._low_bits(source, source.ty.bits, depth - 1), inst.ty.bits, extension)

    def _from_operands(self, inst: Instr, reg: Reg, depth: int) -> Term:
        """The result `reg` of an instruction, which may have been erased."""
        op, bits = inst.op, reg.ty.bits
        is_arithmetic = (op in OPERATIONS and op.pure and not reg.ty.vector) or op is G.PTR_ADD or op is G.SEXT_INREG
        takes_apart = op is G.UNMERGE_VALUES or op is G.EXTRACT_SUBVECTOR
        if not (is_arithmetic or takes_apart or op in RENAMINGS or op in JOINS) or inst.reg(0).physical:
            return Term(bits)
        args = [self._low_bits(arg, arg.ty.bits, depth) for arg in inst.regs()]
        if op in JOINS:
            return computed(bits, G.MERGE_VALUES, [resized(arg, bits // len(args), G.ANYEXT) for arg in args])
        if takes_apart:
            offset = bits * inst.defs.index(reg) if op is G.UNMERGE_VALUES else reg.ty.lane_bits * inst.imm(1)
            return part(args[0], offset, bits)
        if op is G.SEXT_INREG:
            return resized(resized(args[0], inst.imm(1), G.TRUNC), bits, G.SEXT)
        if len(args) == 1:
            return resized(args[0], bits, G.ANYEXT if op in RENAMINGS else op)
        return computed(bits, G.ADD if op is G.PTR_ADD else op, args)

    def _from_former_user(self, reg: Reg, depth: int) -> Term:
        """The bits of a value that live on in its extension. That is how a load is found once it has been widened."""
        bits = reg.ty.bits
        for user in reg.use_list[:MOST_FORMER_USERS]:
            kept = 0 if reg.ty.vector else _bits_kept(user, reg)
            if kept and (user.dest.replacement is not None or user.dest.inst is not user):
                low = self._low_bits(user.dest, kept, depth)
                if not is_unknown(low):
                    return low if kept == bits else Computed(bits, G.MERGE_VALUES, [low, Term(bits - kept)])
        return Term(bits)


def _is_whole_copy(copy: Instr) -> bool:
    source = copy.reg(0)
    return not source.physical and source.ty.bits == copy.ty.bits


def _is_tuple(reg: Reg) -> bool:
    return reg.cls is not None and reg.cls.width > 1


def is_always_there(named: Symbol | StackObject) -> bool:
    """Whether debug information can name its address. It must not make the linker look for a symbol."""
    if isinstance(named, StackObject):
        return True
    target = named.target
    if target is None or named.block or target.kind == "ifunc":
        return False
    return target.defined and not target.attributes.has("thread_local")


def _bits_kept(user: Instr, reg: Reg) -> int:
    """How many of a register's low bits are those of a user's result."""
    op = user.op
    if not user.args or user.args[0] is not reg:
        return 0
    if op is G.ZEXT or op is G.SEXT or op is G.ANYEXT:
        return reg.ty.bits
    if op is G.SEXT_INREG:
        return user.imm(1)
    if op is G.AND and user.reg(1).constant and is_low_mask(user.reg(1).value):
        return user.reg(1).value.bit_length()
    return 0
