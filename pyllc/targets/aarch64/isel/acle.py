"""Translates the intrinsics of arm_acle.h that have an effect: exclusive accesses, random numbers and memory tags."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir.builder import Builder
from pyllc.mir.code import Operand, Reg
from pyllc.mir.types import S1, S32, S64, low_level
from pyllc.support.errors import CompileError, unsupported

WIDTHS: Final = {8: "B", 16: "H", 32: "W", 64: "X"}  # The letter of an exclusive access, by its bits.
LAST_TAG: Final = 15


def _results(b: Builder, name: str, args: list[Operand]) -> list[Reg]:
    """Emits a target instruction, and gives all of its results."""
    op = b.machine.isa[name]
    return b.emit(op, [b.fn.new_in_class(role.cls) for role in op.defs if role.cls is not None], args).defs


def _width(call: ir.Instruction) -> str:
    """That of the `elementtype` of the address, which is the last argument."""
    assert call.signature is not None
    ty = call.signature.attributes[-1].type
    if ty.bits not in WIDTHS:
        raise unsupported(f"an exclusive access to {ty.text}")
    return WIDTHS[ty.bits]


def _load_exclusive(stem: str) -> IntrinsicHandler:
    return lambda b, call, args: [b.zext(b.target(stem + _width(call), [args[0]]), S64)]


def _store_exclusive(stem: str) -> IntrinsicHandler:
    def translate(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
        width = _width(call)
        return _results(b, stem + width, [args[0] if width == "X" else b.trunc(args[0], S32), args[1]])

    return translate


def _instruction(name: str) -> IntrinsicHandler:
    """For an intrinsic whose operands and results are just those of an instruction."""

    def translate(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
        results = _results(b, name, list(args))
        return [b.zext(results[0], low_level(call.type, b.fn.module.layout))] if len(results) == 1 else results

    return translate


def _random_number(name: str) -> IntrinsicHandler:
    """Gives the number, and whether there was none to be had."""

    def translate(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
        number, flags = _results(b, name, [])
        return [number, b.trunc(b.target("CSETW", ["eq", flags]), S1)]

    return translate


def _step_tag(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    pointer, step = args
    if not step.constant or step.value > LAST_TAG:
        raise CompileError(f"llvm.aarch64.addg needs a constant from 0 to {LAST_TAG}")
    return [b.zext(b.target("I_addg", [pointer, 0, step.value]), pointer.ty)]


ACLE: Final[dict[str, IntrinsicHandler]] = {
    **{f"aarch64.{name}": _load_exclusive(name.upper()) for name in ("ldxr", "ldaxr")},
    **{f"aarch64.{name}": _store_exclusive(name.upper()) for name in ("stxr", "stlxr")},
    **{f"aarch64.{name}": _instruction(f"{name.upper()}X") for name in ("ldxp", "ldaxp", "stxp", "stlxp")},
    **{f"aarch64.{name}": _random_number(f"I_{name}") for name in ("rndr", "rndrrs")},
    **{f"aarch64.{name}": _instruction(f"I_{name}") for name in ("irg", "gmi", "subp", "ldg", "stg")},
    "aarch64.addg": _step_tag,
}
