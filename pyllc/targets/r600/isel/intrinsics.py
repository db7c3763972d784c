"""The `llvm.r600` intrinsics, and the generic ones that R600 translates in its own way or refuses."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.floats import SINGLE
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32, low_level
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel import libm
from pyllc.targets.r600.isel.calls import argument_address, argument_offsets
from pyllc.targets.r600.memories import ARGUMENTS
from pyllc.targets.r600.registers import gpr

AXES: Final = ["x", "y", "z"]
GRID_OFFSETS: Final = {"ngroups": 0, "global.size": 12, "local.size": 24}  # In the argument buffer; a word an axis.
ID_REGISTERS: Final = {"tidig": 0, "tgid": 1}  # A kernel starts with its ids in T0 and T1; a channel an axis.
INSTRUCTIONS: Final = {
    "r600.recipsqrt.ieee.f32": "RECIPSQRT_IEEE",
    "r600.recipsqrt.clamped.f32": "RECIPSQRT_CLAMPED",
    "amdgcn.exp2.f32": "EXP_IEEE",
}
REFUSED: Final = ("trap", "debugtrap", "ubsantrap", "clear_cache", "va_start", "va_copy")


def _barrier(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    b.emit(b.machine.isa["GROUP_BARRIER"], [], [])
    return []


def _implicit_arguments(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    return [argument_address(b, argument_offsets(b.fn)[-1])]


def _save_or_restore_stack(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Neither has anything to do, as every local has registers of its own."""
    return [] if args else [b.undef(low_level(call.type, b.fn.module.layout))]


def _extreme_number(b: Builder, least: bool, x: Reg, y: Reg) -> Reg:
    """llvm.minimumnum and llvm.maximumnum. Of two zeros the instructions give either, so equal operands join bits."""
    zero = b.or_(x, y) if least else b.and_(x, y)
    return b.select(b.fcmp("oeq", x, y), zero, b.binary(G.FMINNUM if least else G.FMAXNUM, x, y))


def _split_float(b: Builder, call: ir.Instruction, name: str, x: Reg) -> list[Reg]:
    """llvm.frexp and llvm.modf."""
    first, second = call.type.fields
    if first.element is types.BFLOAT or x.ty.lane_bits > SINGLE.bits:
        raise unsupported(f"llvm.{name} of {first.text}")
    if name == "modf":
        return libm.fraction_and_whole(b, x)
    return libm.fraction_and_exponent(b, x, low_level(second, b.fn.module.layout))


def _position(subject: str, axis: int) -> IntrinsicHandler | None:
    """The handler of `llvm.r600.read.<subject>.<axis>`."""
    if subject in ID_REGISTERS:
        return lambda b, call, args: [b.target("MOVI", [gpr(ID_REGISTERS[subject], axis)])]
    if subject in GRID_OFFSETS:
        offset = GRID_OFFSETS[subject] + 4 * axis
        return lambda b, call, args: [b.load(S32, argument_address(b, offset), Memory(4, 4, ARGUMENTS))]
    return None


def find_intrinsic(name: str) -> IntrinsicHandler | None:
    """The handler of `llvm.<name>`, or None to leave it to the translator."""
    family = name.partition(".")[0]
    stem, _, suffix = name.rpartition(".")
    if family in REFUSED:
        raise unsupported(f"the intrinsic llvm.{family} on R600")
    if family in ("frexp", "modf"):
        return lambda b, call, args: _split_float(b, call, family, args[0])
    if suffix in AXES:
        return _position(stem.removeprefix("r600.read."), AXES.index(suffix))
    if name in INSTRUCTIONS:
        return lambda b, call, args: [b.target(INSTRUCTIONS[name], [args[0]])]
    if stem in ("minimumnum", "maximumnum") and suffix.endswith("f32"):
        return lambda b, call, args: [_extreme_number(b, stem == "minimumnum", args[0], args[1])]
    if stem in ("stacksave", "stackrestore"):
        return _save_or_restore_stack
    if name == "r600.implicitarg.ptr":
        return _implicit_arguments
    return _barrier if name == "r600.group.barrier" else None
