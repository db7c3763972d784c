"""AAPCS64."""

from __future__ import annotations

from typing import Final

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.isel.target import Convention, Parameter, Place
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Memory, Reg, Symbol
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank
from pyllc.mir.types import LLT, S32, S64, low_level, vector
from pyllc.targets.aarch64.protection import probes_stack
from pyllc.targets.aarch64.registers import CALL_CLOBBERS, FPR, GPR, REGISTERS, SP

ARGUMENT_REGISTERS: Final = 8
QUAD: Final = vector(2, 64)


def _bank(piece: LLT, source: types.Type) -> Bank:
    in_vector = source.kind == types.VECTOR and source.count == 1 and source.element.bits <= 64
    return FPR if piece.vector or source.element.kind == types.FLOAT or in_vector else GPR


def _register(bank: Bank, piece: LLT, number: int) -> Reg:
    cls = REGISTERS.class_for(bank, piece)
    assert cls is not None
    return REGISTERS.physical(cls, number)


class Assignment:
    def __init__(self, fn: Function) -> None:
        self.layout = fn.module.layout
        self.used = {GPR: 0, FPR: 0}
        self.stack = 0

    def place(self, parameter: Parameter) -> None:
        pieces = parameter.pieces
        if parameter.size >= 0:
            parameter.offset = self._reserve(parameter.size, parameter.align)
        elif parameter.attributes.has("sret") or parameter.attributes.has("nest"):
            parameter.places = [Place(pieces[0][0], REGISTERS["x8" if parameter.attributes.has("sret") else "x15"])]
        elif len(pieces) > 1 and parameter.type.kind in (types.ARRAY, types.INT) and len({*pieces}) == 1:
            self._place_together(parameter)
        else:
            for piece, source in pieces:
                parameter.places += self._in_registers(piece, source, 1) or [
                    Place(
                        piece, None, self._reserve(piece.bits // 8, max(piece.bits // 8, _stack_alignment(parameter)))
                    )
                ]

    def _in_registers(self, piece: LLT, source: types.Type, count: int) -> list[Place]:
        bank = _bank(piece, source)
        first = self.used[bank]
        self.used[bank] = min(first + count, ARGUMENT_REGISTERS)
        fits = first + count <= ARGUMENT_REGISTERS
        return [Place(piece, _register(bank, piece, first + n)) for n in range(count)] if fits else []

    def _place_together(self, parameter: Parameter) -> None:
        """An array stands for a struct, which is not split between registers and the stack; nor is an i128."""
        (piece, source), count = parameter.pieces[0], len(parameter.pieces)
        align = _stack_alignment(parameter) or min(self.layout.align(parameter.type), 16)
        if align == 16 and _bank(piece, source) is GPR:
            self.used[GPR] = align_up(self.used[GPR], 2)
        parameter.places = self._in_registers(piece, source, count)
        if not parameter.places:
            step = min(piece.bits // 8, self.layout.size(source))
            start = self._reserve(step * count, align)
            parameter.places = [Place(piece, None, start + n * step) for n in range(count)]

    def _reserve(self, size: int, align: int) -> int:
        start = align_up(self.stack, max(align, 8))
        self.stack = start + align_up(size, 8)
        return start


def _stack_alignment(parameter: Parameter) -> int:
    return int(parameter.attributes.get("alignstack") or "0")


class Aapcs(Convention):
    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(SP, 16)
        self.exception_registers = [REGISTERS["x0"], REGISTERS["x1"]]
        self.callable = ("preserve_mostcc", "preserve_allcc", "aarch64_vector_pcs")
        self.has_vectors = "neon" in features

    def carrier(self, fn: Function, ty: types.Type) -> LLT:
        if not self.has_vectors and ty.kind in (types.VECTOR, types.FLOAT):
            if ty.kind == types.VECTOR or ty.bits == 128 or not fn.machine.has("fp-armv8"):
                raise unsupported(f"passing {ty.text} without the registers for it (-neon or -fp-armv8)")
        return QUAD if ty.text == "fp128" else low_level(ty, fn.module.layout)

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        assignment = Assignment(fn)
        for parameter in parameters:
            assignment.place(parameter)
        return assignment.stack

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        return self.place_arguments(fn, [result], calling) == 0

    def call(
        self, b: Builder, callee: Reg | Symbol, uses: list[Reg], defs: list[Reg], signature: ir.Signature
    ) -> Instr:
        return b.emit(
            b.machine.isa["BL" if isinstance(callee, Symbol) else "BLR"], defs, [callee, CALL_CLOBBERS, *uses]
        )

    def can_tail_call(self, fn: Function, callee: Reg | Symbol) -> bool:
        """The linker would turn a branch to an undefined weak function into one that does not return."""
        return not (
            isinstance(callee, Symbol) and callee.target is not None and callee.target.attributes.has("extern_weak")
        )

    def tail_call(self, b: Builder, callee: Reg | Symbol, uses: list[Reg]) -> None:
        if isinstance(callee, Reg):
            b.copy(REGISTERS["x16"], callee)
            b.emit(b.machine.isa["TAILBR"], [], [REGISTERS["x16"], *uses])
        else:
            b.emit(b.machine.isa["TAILB"], [], [callee, *uses])

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        b.emit(b.machine.isa["RET"], [], list(uses))

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        assignment = Assignment(b.fn)
        for parameter in parameters:
            copy = Parameter(parameter.type, parameter.attributes, True)
            copy.pieces, copy.size, copy.align = parameter.pieces, parameter.size, parameter.align
            assignment.place(copy)
        if not b.machine.has("fp-armv8"):
            assignment.used[FPR] = ARGUMENT_REGISTERS
        spare = [
            [b.read(_register(bank, ty, n), ty) for n in range(assignment.used[bank], ARGUMENT_REGISTERS)]
            for bank, ty in ((GPR, S64), (FPR, QUAD if self.has_vectors else S64))
        ]
        tops, offsets = [], []
        for values, size in zip(spare, (8, 16), strict=True):
            area = b.frame_address(b.fn.new_stack_object("local", max(size * len(values), 1), size))
            for n, value in enumerate(values):
                b.store(value, b.offset(area, n * size), Memory(value.ty.bits // 8, size))
            tops.append(b.offset(area, size * len(values)))
            offsets.append(b.const(S32, -size * len(values)))
        return [b.frame_address(b.fn.new_stack_object("fixed", 0, 8, stack_size)), *tops, *offsets]

    def grow_stack(self, b: Builder, address: Reg) -> None:
        if probes_stack(b.fn):
            b.emit(b.machine.isa["PROBE"], [], [address])
        super().grow_stack(b, address)

    def va_list_size(self) -> int:
        return 32
