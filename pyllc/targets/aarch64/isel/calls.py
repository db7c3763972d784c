"""The calling convention, AAPCS64. `assigner` says where arguments go, and `variadics` has the `va_list`."""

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
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.isel import variadics
from pyllc.targets.aarch64.isel.assigner import Assigner
from pyllc.targets.aarch64.protection import probes_stack
from pyllc.targets.aarch64.registers import CALL_CLOBBERS, FPR, GPR, REGISTERS, SP, STACK_ALIGNMENT

TAIL_CALLEE: Final = REGISTERS["x16"]  # No epilogue restores it, and a `bti c` accepts a branch through it.


class Aapcs(Convention):
    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(SP, STACK_ALIGNMENT)
        self.exception_registers = [REGISTERS["x0"], REGISTERS["x1"]]
        self.callable = ("preserve_mostcc", "preserve_allcc", "aarch64_vector_pcs")
        self.has_vectors = "neon" in features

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

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        assigner = Assigner(fn.module.layout)
        for parameter in parameters:
            assigner.assign(parameter)
        return assigner.stack_size

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        assigner = Assigner(fn.module.layout)
        for piece, source in result.pieces:
            result.assignments += assigner.take_registers(piece, source, 1)
        return len(result.assignments) == len(result.pieces)

    def call(
        self, b: Builder, callee: Reg | Symbol, uses: list[Reg], defs: list[Reg], signature: ir.Signature
    ) -> Instr:
        name = "BL" if isinstance(callee, Symbol) else "BLR"
        return b.emit(b.machine.isa[name], defs, [callee, CALL_CLOBBERS, *uses])

    def can_tail_call(self, fn: Function, callee: Reg | Symbol) -> bool:
        """The linker would turn a branch to an undefined weak function into one that does not return."""
        function = callee.target if isinstance(callee, Symbol) else None
        return function is None or not function.attributes.has("extern_weak")

    def tail_call(self, b: Builder, callee: Reg | Symbol, uses: list[Reg]) -> None:
        if isinstance(callee, Reg):
            b.copy(TAIL_CALLEE, callee)
            b.emit(b.machine.isa["TAILBR"], [], [TAIL_CALLEE, *uses])
        else:
            b.emit(b.machine.isa["TAILB"], [], [callee, *uses])

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        b.emit(b.machine.isa["RET"], [], list(uses))

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        # The named parameters are assigned once more, as copies, to learn which registers they leave.
        assigner = Assigner(b.fn.module.layout)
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
