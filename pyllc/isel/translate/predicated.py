"""Translates `llvm.vp.*`: an operation on the lanes that a mask enables, below an explicit length.

The other lanes of a result are poison, so most become the plain operation. A division, an access or a reduction must
really leave those lanes out.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.translate.values import FLOATING, SIMPLE, Values
from pyllc.isel.translate.vector_intrinsics import REDUCTIONS, VECTOR_HANDLERS, lane_numbers
from pyllc.mir.code import Reg
from pyllc.mir.types import S32
from pyllc.support.errors import unsupported

DIVISIONS: Final = ("sdiv", "udiv", "srem", "urem")
INSTRUCTIONS: Final = (*SIMPLE, *FLOATING, "frem", "icmp", "fcmp", "ptrtoint", "inttoptr")
ACCESSES: Final = ("load", "store", "gather", "scatter")
INTRINSICS: Final = frozenset(
    "abs smin smax umin umax ctlz cttz ctpop bswap bitreverse fshl fshr sadd.sat uadd.sat ssub.sat usub.sat fabs sqrt "
    "fma fmuladd copysign minnum maxnum minimum maximum ceil floor rint nearbyint round roundeven roundtozero lrint "
    "llrint is.fpclass".split()
)


def is_predicated(name: str) -> bool:
    plain = name.removeprefix("vp.")
    known = plain in INSTRUCTIONS or plain in ACCESSES or plain in INTRINSICS or plain in ("select", "merge")
    return plain != name and (known or plain.removeprefix("reduce.") in REDUCTIONS)


def translate_predicated(
    values: Values, name: str, i: ir.Instruction, intrinsic: Callable[[str, ir.Instruction], list[Reg]]
) -> list[Reg]:
    """`intrinsic` translates a plain intrinsic by its name."""
    b, name = values.b, name.removeprefix("vp.")
    if name == "select" or name == "merge":
        mask = _enabled(values, i.operands[1], i.operands[-1])
        return [b.select(mask, values.one(i.operands[2]), values.one(i.operands[3]))]
    plain = ir.Instruction(name)
    plain.type, plain.words, plain.signature, plain.operands = i.type, i.words, i.signature, i.operands[:-2]
    if name in INTRINSICS:
        return intrinsic("trunc" if name == "roundtozero" else name, plain)
    if name in INSTRUCTIONS and name not in DIVISIONS:
        plain.operands, last = plain.operands[1:], plain.operands[-1]
        if isinstance(last, ir.Metadata):  # A compare's predicate.
            plain.words = [*plain.words, last.text.strip('!"')]
            plain.operands = plain.operands[:-1]
        return values.compute(plain)
    mask = _enabled(values, i.operands[-2], i.operands[-1])
    args = [values.one(each) for each in plain.operands[1:]]
    if name in DIVISIONS:
        return [b.binary(SIMPLE[name], args[0], b.select(mask, args[1], 1))]
    if name in ACCESSES:
        passed = [] if i.type is types.VOID else [b.undef(values.low(i.type))]
        return VECTOR_HANDLERS[f"masked.{name}"](b, f"masked.{name}", plain, [*args, mask, *passed])
    if i.type is types.BFLOAT:
        raise unsupported(f"llvm.vp.{name} of bfloat")
    total = args[0]
    for enabled, lane in zip(b.lanes(mask), b.lanes(args[1]), strict=True):
        total = b.select(enabled, b.binary(REDUCTIONS[name.removeprefix("reduce.")], total, lane), total)
    return [total]


def _enabled(values: Values, mask: ir.Value, length: ir.Value) -> Reg:
    b, lanes = values.b, values.one(mask)
    ty = S32.with_lanes(lanes.ty.lanes)
    return b.and_(lanes, b.icmp("ult", lane_numbers(b, ty), b.join(ty, [values.one(length)] * ty.lanes)))
