"""Calls and returns by AAPCS64, by Apple's variant of it, and by the conventions that keep other registers.

`assigner` says where arguments go, and `variadics` has the `va_list`.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.aggregates import flatten
from pyllc.isel.convention import Convention, Parameter
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, S32, is_power_of_two, low_level, scalar, vector
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.aarch64.conventions import (
    AAPCS,
    FAST_TLS,
    PRESERVE_NONE,
    CallingConvention,
    convention_named,
    own_convention,
)
from pyllc.targets.aarch64.isel import apple_variadics, variadics
from pyllc.targets.aarch64.isel.assigner import AppleAssigner, Assigner
from pyllc.targets.aarch64.protection import probes_stack
from pyllc.targets.aarch64.registers import FPR, GPR, REGISTERS, SP, STACK_ALIGNMENT

TAIL_CALLEE: Final = REGISTERS["x16"]  # No epilogue restores it, and a `bti c` accepts a branch through it.


def _refuse_reserved(fn: Function, regs: list[Reg], user: str) -> None:
    for reg in regs:
        if reg.bank is GPR and fn.machine.has(f"reserve-x{reg.unit}"):
            raise CompileError(f"{user} needs x{reg.unit}, which is reserved")


def _call_to(callee: Reg | Symbol) -> str:
    return f"the call to '{callee.name}'" if isinstance(callee, Symbol) else "an indirect call"


class Aapcs(Convention):
    def __init__(self, features: frozenset[str], registers: CallingConvention = AAPCS) -> None:
        super().__init__(SP, STACK_ALIGNMENT)
        self.exception_registers = [REGISTERS["x0"], REGISTERS["x1"]]
        self.features = features
        self.registers = registers
        self.general_arguments = registers.arguments
        self.on_darwin = False
        self.has_vectors = "neon" in features

    def variant(self, word: str, signature: ir.Signature) -> Convention | None:
        registers = convention_named(word, self.on_darwin)
        if registers is None:
            return None
        if registers is FAST_TLS and (signature.types or signature.result not in (types.PTR, types.VOID)):
            raise unsupported(f"the calling convention '{word}', with parameters or a result other than a pointer,")
        variant = type(self)(self.features, registers)
        if registers is PRESERVE_NONE and signature.fixed >= 0:  # A `va_list` knows only the usual registers.
            variant.general_arguments = AAPCS.arguments
        return variant

    def _require_registers(self, fn: Function, ty: types.Type) -> None:
        """Refuses a vector or a float that the features give no register."""
        if self.has_vectors or ty.kind not in (types.VECTOR, types.FLOAT):
            return
        if ty.kind == types.VECTOR or ty.bits == 128 or not fn.machine.has("fp-armv8"):
            raise unsupported(f"passing {ty.text} without the registers for it (-neon or -fp-armv8)")

    def carrier(self, fn: Function, ty: types.Type) -> LLT:
        self._require_registers(fn, ty)
        own = low_level(ty, fn.module.layout)
        if ty.element.text == "fp128":
            return vector(own.bits // 64, 64)  # In vector registers.
        if own.vector and own.lane_bits == 64 and not is_power_of_two(own.lanes):
            return scalar(own.bits)  # A register for each lane.
        if own.vector and ty.element.kind == types.FLOAT and own.bits == 32:
            return S32  # Two halves stay side by side, where integer lanes would be widened.
        return own

    def assigner(self, fn: Function) -> Assigner:
        return Assigner(fn.module.layout, self.general_arguments)

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        assigner = self.assigner(fn)
        for parameter in parameters:
            assigner.assign(parameter)
        return assigner.finish()

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        assigner = Assigner(fn.module.layout, AAPCS.arguments)
        for piece, source in result.pieces:
            result.assignments += assigner.take_registers(piece, source, 1)
        return len(result.assignments) == len(result.pieces)

    def call(
        self, b: Builder, callee: Reg | Symbol, uses: list[Reg], defs: list[Reg], signature: ir.Signature
    ) -> Instr:
        _refuse_reserved(b.fn, uses + defs, _call_to(callee))
        name = "BL" if isinstance(callee, Symbol) else "BLR"
        return b.emit(b.machine.isa[name], defs, [callee, self.registers.clobbers, *uses])

    def let_unwind(self, call: Instr) -> None:
        """The unwinder restores only what AAPCS64 keeps."""
        if self.registers.keeps_all_of(AAPCS):
            call.args[1] = AAPCS.clobbers

    def can_tail_call(self, fn: Function, callee: Reg | Symbol) -> bool:
        """The linker would turn a branch to an undefined weak function into one that does not return."""
        function = callee.target if isinstance(callee, Symbol) else None
        if function is not None and function.attributes.has("extern_weak"):
            return False
        own = own_convention(fn)
        return own is self.registers or self.registers.keeps_all_of(own)

    def tail_call(self, b: Builder, callee: Reg | Symbol, uses: list[Reg]) -> None:
        _refuse_reserved(b.fn, uses, _call_to(callee))
        if isinstance(callee, Reg):
            b.copy(TAIL_CALLEE, callee)
            b.emit(b.machine.isa["TAILBR"], [], [TAIL_CALLEE, *uses])
        else:
            b.emit(b.machine.isa["TAILB"], [], [callee, *uses])

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        _refuse_reserved(b.fn, uses, "the result")
        b.emit(b.machine.isa["RET"], [], list(uses))

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        # The named parameters are assigned once more, as copies, to learn which registers they leave.
        assigner = self.assigner(b.fn)
        for parameter in parameters:
            copy = Parameter(parameter.type, parameter.attributes, named=True)
            copy.pieces, copy.size, copy.align = parameter.pieces, parameter.size, parameter.align
            assigner.assign(copy)
        return variadics.start_list(b, assigner.next_register[GPR], assigner.next_register[FPR], stack_size)

    def grow_stack(self, b: Builder, address: Reg) -> None:
        if probes_stack(b.fn):
            b.emit(b.machine.isa["PROBE"], [], [address])
        super().grow_stack(b, address)

    def va_list_size(self) -> int:
        return variadics.LIST_SIZE

    def va_arg(self, b: Builder, va_list: Reg, ty: types.Type) -> Reg:
        for leaf, _ in flatten(ty, b.fn.module.layout):
            self._require_registers(b.fn, leaf)
        return variadics.next_argument(b, va_list, ty)


class AppleAapcs(Aapcs):
    """The caller extends narrow arguments, the stack's are packed, and all in the place of `...` go on the stack."""

    def __init__(self, features: frozenset[str], registers: CallingConvention = AAPCS) -> None:
        super().__init__(features, registers)
        self.on_darwin = True
        self.extends_arguments = True

    def assigner(self, fn: Function) -> Assigner:
        return AppleAssigner(fn.module.layout, self.general_arguments)

    def promote(self, b: Builder, ty: types.Type, is_signed: bool, value: Reg) -> tuple[types.Type, Reg]:
        return apple_variadics.promote(b, ty, is_signed, value)

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        return apple_variadics.start_list(b, stack_size)

    def va_list_size(self) -> int:
        return apple_variadics.LIST_SIZE

    def va_arg(self, b: Builder, va_list: Reg, ty: types.Type) -> Reg:
        return apple_variadics.next_argument(b, va_list, ty)
