"""Does integer operations on wider lanes."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import WIDEN
from pyllc.mir import generic as G
from pyllc.mir import predicates
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, S32

# How each operand must be extended for the low bits of the result to be right.
EXTENSIONS: Final[dict[Opcode, list[Opcode]]] = {
    op: extensions
    for ops, extensions in [
        ([G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR], [G.ANYEXT, G.ANYEXT]),
        ([G.UDIV, G.UREM, G.UMIN, G.UMAX, G.LSHR, G.USUBSAT], [G.ZEXT, G.ZEXT]),
        ([G.SDIV, G.SREM, G.SMIN, G.SMAX], [G.SEXT, G.SEXT]),
        ([G.SHL], [G.ANYEXT, G.ZEXT]),
        ([G.ASHR], [G.SEXT, G.ZEXT]),
        ([G.ABS], [G.SEXT]),
        ([G.CTPOP], [G.ZEXT]),
    ]
    for op in ops
}


def wide_type(b: Expander, ty: LLT) -> LLT:
    """The type that carries a value in one register, if it is a wider one."""
    plan = b.plans.of(ty)
    return plan.part if plan.kind == WIDEN else ty


def widen(b: Expander, i: Instr, wide: LLT) -> Reg | None:
    """Does an operation of one type on wider lanes; None if it has no form there."""
    result = _compute(b, i, wide)
    return None if result is None else b.trunc(result, i.ty)


def _compute(b: Expander, i: Instr, wide: LLT) -> Reg | None:
    """The wide result, whose low bits are the right ones."""
    op, x, bits = i.op, i.reg(0), i.ty.lane_bits
    extra = wide.lane_bits - bits
    extensions = EXTENSIONS.get(op)
    if extensions is not None:
        args: list[Operand] = []
        for index, extend in enumerate(extensions):
            # With its sign, a negative constant stays a small immediate.
            small_negative = i.reg(index).constant and (op is G.ADD or op is G.SUB or op is G.MUL)
            args.append(b.widened(i.reg(index), G.SEXT if small_negative else extend, wide))
        return b.make(op, wide, args)
    if op is G.SEXT_INREG:
        return b.sext_inreg(b.anyext(x, wide), i.imm(1))
    if op is G.CTLZ:
        return b.sub(b.unary(op, b.widened(x, G.ZEXT, wide)), extra)
    if op is G.CTTZ:
        return b.unary(op, b.or_(b.anyext(x, wide), 1 << bits))
    if op is G.BSWAP or op is G.BITREVERSE:
        return b.lshr(b.unary(op, b.anyext(x, wide)), extra)
    if (op is G.UMULH or op is G.SMULH) and extra >= bits:
        extend = G.ZEXT if op is G.UMULH else G.SEXT
        return b.lshr(b.mul(b.widened(x, extend, wide), b.widened(i.reg(1), extend, wide)), bits)
    return None


def convert(b: Expander, i: Instr) -> Reg:
    """An extension or truncation from or to a type that is carried in a wider one."""
    x, ty, wide = i.reg(0), i.ty, wide_type(b, i.ty)
    if b.plans.of(x.ty).kind != WIDEN:
        return b.trunc(b.resize(G.ANYEXT if i.op is G.TRUNC else i.op, x, wide), ty)
    carrier = b.parts(x)[0]
    if i.op is G.TRUNC or i.op is G.ANYEXT:
        return b.trunc(b.anyext(carrier, wide), ty)
    if wide.lane_bits < carrier.ty.lane_bits:
        carrier = b.trunc(carrier, wide)
    return b.trunc(b.resize(i.op, b.extend_in_register(carrier, i.op, x.ty.lane_bits), wide), ty)


def boolean(b: Expander, condition: Reg, data: LLT) -> Reg:
    """A condition in the form that a wide G_SELECT or G_BRCOND reads."""
    if condition.ty.vector:
        return b.sext(condition, data)
    return b.widened(condition, G.ZEXT if b.machine.true_value == 1 else G.SEXT, wide_type(b, condition.ty))


def compare(b: Expander, i: Instr) -> Reg:
    predicate, x, y = i.word(0), i.reg(1), i.reg(2)
    wide = wide_type(b, x.ty)
    if wide is not x.ty:
        extend = G.SEXT if predicates.is_signed(predicate) or _signed_already(b, x, y) else G.ZEXT
        x, y = b.widened(x, extend, wide), b.widened(y, extend, wide)
    return compare_as(b, i, x, y)


def compare_as(b: Expander, i: Instr, x: Reg, y: Reg) -> Reg:
    """Compares other operands, with the result in the type that suits them."""
    natural = i.ty if b.plans.holds(i.ty) else S32
    if x.ty.vector:
        natural = x.ty
    extend = G.SEXT if x.ty.vector or b.machine.true_value < 0 else G.ZEXT
    return b.resize(extend, b.again(i, natural, [i.args[0], x, y]), i.ty)


def _signed_already(b: Expander, x: Reg, y: Reg) -> bool:
    """Whether both are sign-extended, and not zero-extended. That keeps equality and the unsigned order too."""
    carriers = [b.parts(reg)[0] for reg in (x, y) if not reg.constant]
    bits = x.ty.lane_bits
    if all([possible_bits(reg, b.machine) >> bits == 0 for reg in carriers]):
        return False
    return all([sign_bits(reg, b.machine) > reg.ty.lane_bits - bits for reg in carriers])


def select(b: Expander, i: Instr) -> Reg:
    """A select on wider lanes. Arms whose upper bits are right stay so, which spares the result a mask."""
    wide = wide_type(b, i.ty)
    x = b.anyext(i.reg(1), wide)
    y = b.anyext(i.reg(2), wide)
    condition = i.reg(0)
    if condition.ty.vector or not b.plans.holds(condition.ty):
        condition = boolean(b, condition, wide)
    return b.trunc(b.select(condition, x, y), i.ty)
