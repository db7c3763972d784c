"""Constrained floating point, for code that reads the exception flags or changes the rounding mode.

Each intrinsic becomes the plain operation between PINs. A PIN is no code, but it has an effect and hides its value, so
the operation is not folded, shared, dropped or moved across a call.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.floats import SINGLE
from pyllc.isel.translate.intrinsics import FLOAT, LIBM, TO_INTEGER
from pyllc.isel.translate.values import FLOATING
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.types import LLT, S32, low_level
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.registers import V2S64

CONSTRAINED: Final = "experimental.constrained."
OPERATIONS: Final = {**FLOATING, **FLOAT, "fmuladd": G.FMA}
QUIET_NAN: Final = SINGLE.infinity | SINGLE.quiet


def _can_pin(ty: types.Type) -> bool:
    return ty is not types.BFLOAT and (ty.bits <= 32 or ty.bits in (64, 128))


def _pinned(b: Builder, x: Reg) -> Reg:
    if x.ty.bits == 128:
        return b.bitcast(b.target("PINQ", [b.bitcast(x, V2S64)]), x.ty)
    if x.ty.bits > 32:
        return b.trunc(b.target("PIND", [x]), x.ty)
    return b.trunc(b.target("PINS", [b.anyext(x, S32)]), x.ty)


def _signal_if_unordered(b: Builder, x: Reg, y: Reg) -> None:
    """Raises the invalid-operation exception if either is a NaN, by converting one to an integer."""
    nan_or_zero = b.select(b.fcmp("uno", x, y), b.const(S32, QUIET_NAN), 0)
    _pinned(b, b.make(G.FPTOSI, S32, [_pinned(b, nan_or_zero)]))


def _plain_operation(b: Builder, name: str, call: ir.Instruction, ty: LLT, args: list[Reg]) -> Reg:
    if name in OPERATIONS:
        return b.make(OPERATIONS[name], ty, [*args])
    if name in TO_INTEGER:
        return b.make(G.FPTOSI, ty, [b.unary(TO_INTEGER[name], args[0])])
    if name in LIBM or name == "frem":
        return b.make(G.LIBM, ty, ["fmod" if name == "frem" else name, *args])
    predicate = call.operands[3]  # Only `fcmp` and `fcmps` are left.
    assert isinstance(predicate, ir.Metadata)
    if name == "fcmps":
        _signal_if_unordered(b, args[0], args[1])
    return b.fcmp(predicate.text.strip('!"'), args[0], args[1])


def translate_constrained(b: Builder, name: str, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """A vector is done lane by lane, so that no padding raises an exception."""
    ty = low_level(call.type, b.fn.module.layout)
    operand_types = [operand.type for operand in call.operands[1 : len(args) + 1]]
    for each in [call.type, *operand_types]:
        if not _can_pin(each.element) or not b.machine.has("neon"):
            raise unsupported(f"llvm.{CONSTRAINED}{name} on {each.element.text}, with these features,")
    args_by_lane = [[_pinned(b, b.lane(arg, lane)) for arg in args] for lane in range(ty.lanes)]
    results = [_pinned(b, _plain_operation(b, name, call, ty.element, each)) for each in args_by_lane]
    return [b.join(ty, results)]
