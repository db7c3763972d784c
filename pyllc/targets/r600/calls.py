"""The kernel ABI: arguments in constant buffer 0, ids in T0 and T1, and the `llvm.r600` intrinsics."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.isel.aggregates import load_value
from pyllc.isel.convention import Convention
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import Symbol
from pyllc.mir.types import S32, low_level, pointer
from pyllc.support.errors import unsupported
from pyllc.targets.r600 import libm
from pyllc.targets.r600.registers import ARGUMENTS, gpr

FIRST_ARGUMENT: Final = 36
GRID: Final = {"ngroups": 0, "global.size": 12, "local.size": 24}
IDS: Final = {"tidig": 0, "tgid": 1}
INSTRUCTIONS: Final = {
    "r600.recipsqrt.ieee": "RECIPSQRT_IEEE", "r600.recipsqrt.clamped": "RECIPSQRT_CLAMPED", "amdgcn.exp2": "EXP_IEEE",
}  # fmt: skip
REFUSED: Final = ("trap", "debugtrap", "ubsantrap", "clear_cache", "va_start", "va_copy")


def _argument_address(b: Builder, offset: int) -> Reg:
    return b.const(pointer(ARGUMENTS, 32), offset)


def _offsets(fn: Function) -> list[int]:
    """Of each argument, and of the implicit ones after them."""
    layout, signature, offsets, at = fn.module.layout, fn.source.signature, [], 0
    for ty, attributes in zip(signature.types, signature.attributes, strict=True):
        copied = attributes.has("byref") or attributes.has("byval")
        ty = attributes.type if copied else ty
        offsets.append(align_up(at, int(attributes.get("align") or "0") * copied or layout.align(ty)))
        at = offsets[-1] + layout.size(ty)
    return [FIRST_ARGUMENT + offset for offset in [*offsets, align_up(at, 4)]]


class KernelConvention(Convention):
    def __init__(self) -> None:
        super().__init__(gpr(0, 3), 1 << 30)

    def receive(self, b: Builder) -> list[list[Reg]] | None:
        fn, signature = b.fn, b.fn.source.signature
        for word in fn.source.attributes.words:
            if word.startswith("amdgpu_") and word != "amdgpu_kernel":
                raise unsupported(f"the calling convention {word}")
        if signature.result.text != "void" or signature.fixed >= 0:
            raise unsupported("a kernel with a result or with variadic arguments")
        for name in fn.module.node(fn.source.attributes.get("!kernel_arg_base_type")):
            if name.startswith(('!"image', '!"sampler_t')) and name.endswith('_t"'):
                raise unsupported(f"an image or sampler argument ({name[2:-1]})")
        values = []
        for ty, attributes, offset in zip(signature.types, signature.attributes, _offsets(fn), strict=False):
            address, mem = _argument_address(b, offset), Memory(0, 16, ARGUMENTS).part(offset, 0)
            if attributes.has("byref") or attributes.has("byval"):
                size = fn.module.layout.size(attributes.type)
                copy = b.make(G.FRAME_INDEX, low_level(ty, fn.module.layout), [fn.new_stack_object("local", size, 4)])
                b.emit(G.MEMCPY, [], [copy, address, b.const(S32, size), mem.align], Memory(0, 4))
                values.append([copy])
            else:
                values.append(load_value(b, ty, address, mem))
        return values

    def check_call(self, callee: Reg | Symbol) -> None:
        raise unsupported(f"an operation that needs the library function '{callee.name}'")

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        b.emit(b.machine.isa["RETURN"], [], [])


def _barrier(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    b.emit(b.machine.isa["GROUP_BARRIER"], [], [])
    return []


def _extreme_number(b: Builder, least: bool, x: Reg, y: Reg) -> Reg:
    """Of two zeros, the instructions give either."""
    zero = b.or_(x, y) if least else b.and_(x, y)
    return b.select(b.fcmp("oeq", x, y), zero, b.binary(G.FMINNUM if least else G.FMAXNUM, x, y))


def _split_float(b: Builder, call: ir.Instruction, name: str, x: Reg) -> list[Reg]:
    """llvm.frexp and llvm.modf."""
    first, second = call.type.fields
    if first.element is types.BFLOAT or x.ty.lane_bits > 32:
        raise unsupported(f"llvm.{name} of {first.text}")
    if name == "modf":
        return libm.fraction_and_whole(b, x)
    return libm.fraction_and_exponent(b, x, low_level(second, b.fn.module.layout))


def intrinsic(name: str) -> IntrinsicHandler | None:
    family = name.partition(".")[0]
    if family in REFUSED:
        raise unsupported(f"the intrinsic llvm.{family} on R600")
    if family in ("frexp", "modf"):
        return lambda b, call, args: _split_float(b, call, family, args[0])
    stem, _, suffix = name.rpartition(".")
    subject, axis = stem.removeprefix("r600.read.") if suffix in ("x", "y", "z") else "", "xyz".find(suffix)
    if subject in IDS:
        return lambda b, call, args: [b.target("MOVI", [gpr(IDS[subject], axis)])]
    if subject in GRID:
        offset = GRID[subject] + 4 * axis
        return lambda b, call, args: [b.load(S32, _argument_address(b, offset), Memory(4, 4, ARGUMENTS))]
    if stem in INSTRUCTIONS and suffix == "f32":
        return lambda b, call, args: [b.target(INSTRUCTIONS[stem], [args[0]])]
    if stem in ("minimumnum", "maximumnum") and suffix.endswith("f32"):
        return lambda b, call, args: [_extreme_number(b, stem == "minimumnum", args[0], args[1])]
    if name == "r600.implicitarg.ptr":
        return lambda b, call, args: [_argument_address(b, _offsets(b.fn)[-1])]
    if stem in ("stacksave", "stackrestore"):  # Every local has registers of its own.
        return lambda b, call, args: [] if args else [b.undef(low_level(call.type, b.fn.module.layout))]
    return _barrier if name == "r600.group.barrier" else None
