"""Constrained floating point, for code that reads the exception flags or changes the rounding mode.

Each is the plain operation between PINs. A PIN is no code, but it has an effect and hides its value, so the operation
is not folded, shared, dropped or moved across a call.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.translate.intrinsics import FLOAT, LIBM, TO_INTEGER
from pyllc.isel.translate.values import FLOATING
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.types import LLT, S32, S64, low_level
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.isel.calls import QUAD

CONSTRAINED: Final = "experimental.constrained."
OPERATIONS: Final = {**FLOATING, **FLOAT, "fmuladd": G.FMA}
QUIET_NAN: Final = 0x7FC00000


def _pinned(b: Builder, x: Reg) -> Reg:
    if x.ty.bits == 128:
        return b.bitcast(b.target("PINQ", [b.bitcast(x, QUAD)]), x.ty)
    return b.trunc(b.target("PINS", [b.anyext(x, S32)]) if x.ty.bits <= 32 else b.target("PIND", [x]), x.ty)


def _plain(b: Builder, name: str, i: ir.Instruction, ty: LLT, args: list[Reg]) -> Reg:
    if name in OPERATIONS:
        return b.make(OPERATIONS[name], ty, [*args])
    if name in TO_INTEGER:
        return b.make(G.FPTOSI, ty, [b.unary(TO_INTEGER[name], args[0])])
    if name in LIBM or name == "frem":
        return b.make(G.LIBM, ty, ["fmod" if name == "frem" else name, *args])
    predicate = i.operands[3]
    assert isinstance(predicate, ir.Metadata)
    if name == "fcmps":  # Converting a NaN raises the exception that any NaN must raise here.
        suspect = b.select(b.fcmp("uno", args[0], args[1]), b.const(S32, QUIET_NAN), 0)
        _pinned(b, b.make(G.FPTOSI, S32, [_pinned(b, suspect)]))
    return b.fcmp(predicate.text.strip('!"'), args[0], args[1])


def constrained(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Lane by lane, so that no padding raises an exception."""
    ty, sizes = low_level(i.type, b.fn.module.layout), (S64.bits, QUAD.bits)
    for each in [i.type.element, *[operand.type.element for operand in i.operands[1 : len(args) + 1]]]:
        if each is types.BFLOAT or (each.bits > 32 and each.bits not in sizes) or not b.machine.has("neon"):
            raise unsupported(f"llvm.{CONSTRAINED}{name} on {each.text}, with these features,")
    lanes = [[_pinned(b, b.lane(arg, n)) for arg in args] for n in range(ty.lanes)]
    return [b.join(ty, [_pinned(b, _plain(b, name, i, ty.element, operands)) for operands in lanes])]
