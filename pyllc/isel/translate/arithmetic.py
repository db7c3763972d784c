"""Translates the generic intrinsics that only compute, and have no opcode of their own.

Names are as in `intrinsics`.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.floats import FORMATS_BY_NAME
from pyllc.isel import overflow
from pyllc.isel.translate.vector_intrinsics import Handler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.types import low_level, ones
from pyllc.support.errors import unsupported


def _with_overflow(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    return overflow.compute(b, name.partition(".")[0], args[0], args[1])


def _fixed_point(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`smul.fix`, `udiv.fix.sat` and their kin are computed at twice the width, and rounded down."""
    ty = args[0].ty
    scale = args[2].value
    is_signed = name[0] == "s"
    bits = ty.lane_bits
    x, y = [b.resize(G.SEXT if is_signed else G.ZEXT, arg, ty.with_lane_bits(2 * bits)) for arg in args[:2]]
    if "mul" in name:
        exact = b.binary(G.ASHR if is_signed else G.LSHR, b.mul(x, y), scale)
    else:
        x = b.shl(x, scale)
        exact = b.binary(G.SDIV if is_signed else G.UDIV, x, y)
        if is_signed:
            rounded_up = b.and_(b.icmp("ne", b.mul(exact, y), x), b.icmp("slt", b.xor(x, y), 0))
            exact = b.add(exact, b.sext(rounded_up, x.ty))
    if name.endswith(".sat") and is_signed:
        exact = b.binary(G.SMIN, b.binary(G.SMAX, exact, -(1 << (bits - 1))), ones(bits - 1))
    elif name.endswith(".sat"):
        exact = b.binary(G.UMIN, exact, ones(bits))
    return [b.trunc(exact, ty)]


def _three_way(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`scmp` and `ucmp`: (x > y) - (x < y)."""
    ty, sign = low_level(i.type, b.fn.module.layout), name[0]
    greater = b.zext(b.icmp(sign + "gt", args[0], args[1]), ty)
    less = b.zext(b.icmp(sign + "lt", args[0], args[1]), ty)
    return [b.sub(greater, less)]


def _carryless_product(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    x, y = args
    bits, total = x.ty.lane_bits, b.const(x.ty, 0)
    for bit in range(bits):
        total = b.xor(total, b.and_(b.shl(x, bit), b.sign_mask(b.shl(y, bits - 1 - bit))))
    return [total]


def _least_number(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`minimumnum` and `maximumnum`: a NaN gives way to the other operand."""
    x, y = args
    if i.type.element is types.BFLOAT:
        raise unsupported(f"llvm.{name} of bfloat")
    x, y = b.select(b.fcmp("uno", x, x), y, x), b.select(b.fcmp("uno", y, y), x, y)
    return [b.binary(G.FMINIMUM if name == "minimumnum" else G.FMAXIMUM, x, y)]


def _float_class(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Each class is a range of a float's bits.

    The mask's bits 0 and 1 are the signalling and the quiet NaNs. Then come the negative classes from infinity down to
    zero, and from bit 6 the positive ones from zero up.
    """
    x, wanted, form = args[0], args[1].value, FORMATS_BY_NAME[i.operands[1].type.element.text]
    infinity = form.infinity
    sign = form.sign
    normal = 1 << form.fraction_bits
    nans = [(infinity + 1, infinity + form.quiet - 1), (infinity + form.quiet, sign - 1)]
    tests = [(b.and_(x, sign - 1), low, high) for n, (low, high) in enumerate(nans) if wanted >> n & 1]
    for n, (low, high) in enumerate([(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)]):
        positive = wanted >> (6 + n) & 1
        negative = wanted >> (5 - n) & 1
        if positive and negative:
            tests.append((b.and_(x, sign - 1), low, high))
        elif positive:
            tests.append((x, low, high))
        elif negative:
            tests.append((x, sign + low, sign + high))
    result = b.const(b.flag_type(x.ty), 0)
    for value, low, high in tests:
        inside = b.icmp("eq", value, low) if low == high else b.icmp("ule", b.sub(value, low), high - low)
        result = b.or_(result, inside)
    return [result]


_GROUPS: Final[list[tuple[list[str], Handler]]] = [
    ([f"{sign}{op}.with.overflow" for sign in "su" for op in ("add", "sub", "mul")], _with_overflow),
    ([f"{op}.fix{sat}" for op in ("smul", "umul", "sdiv", "udiv") for sat in ("", ".sat")], _fixed_point),
    (["scmp", "ucmp"], _three_way),
    (["clmul"], _carryless_product),
    (["minimumnum", "maximumnum"], _least_number),
    (["is.fpclass"], _float_class),
]
ARITHMETIC_HANDLERS: Final = {name: handler for names, handler in _GROUPS for name in names}
