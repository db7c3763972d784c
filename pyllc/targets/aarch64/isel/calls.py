"""AAPCS64."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.isel.aggregates import flatten
from pyllc.isel.convention import Assignment, Convention, Parameter
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Bank
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, S16, S32, S64, is_power_of_two, low_level, scalar, vector
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.isel.variadics import next_argument
from pyllc.targets.aarch64.protection import probes_stack
from pyllc.targets.aarch64.registers import CALL_CLOBBERS, FPR, GPR, REGISTERS, SP

ARGUMENT_REGISTERS: Final = 8
SLOT: Final = 8  # The least size and alignment of an argument on the stack.
STACK_ALIGNMENT: Final = 16
QUAD: Final = vector(2, 64)


def _bank(piece: LLT, source: types.Type) -> Bank:
    """Vectors of `i1` and of integers wider than a word fall apart into general registers."""
    in_vector = source.kind == types.VECTOR and source.element is not types.I1 and source.element.bits <= 64
    return FPR if piece.vector or source.element.kind == types.FLOAT or in_vector else GPR


def _register(bank: Bank, piece: LLT, number: int) -> Reg:
    cls = REGISTERS.class_for(bank, piece)
    assert cls is not None
    return REGISTERS.physical(cls, number)


def _words(source: types.Type) -> int:
    """How many general registers an integer, or a vector of them, takes if it is wider than one; else 1."""
    if source.element.kind != types.INT or source.element.bits <= 64:
        return 1
    return max(source.count, 1) * align_up(source.element.bits, 64) // 64


def _is_block(parameter: Parameter) -> bool:
    """Whether it is an array that stands for a struct of words, floats or vectors, which stays together."""
    members = {"i64" if source.kind == types.POINTER else source.text for _, source in parameter.pieces}
    if parameter.type.kind != types.ARRAY or len(members) != 1:
        return False
    piece, source = parameter.pieces[0]
    return piece.bits == 64 or _bank(piece, source) is FPR


def _member_slot(piece: LLT, source: types.Type) -> tuple[LLT, int]:
    """The type in which a block's member is stored on the stack, and the distance to the next one."""
    if source.element.kind == types.FLOAT and source.element.bits == 16 and source.count <= 1:
        return S16, 2
    if source.kind == types.VECTOR:
        return piece, max(piece.bits // 8, SLOT)
    return piece, piece.bits // 8


class Assigner:
    """Hands out the argument registers and the stack, in the order of the parameters."""

    def __init__(self, fn: Function) -> None:
        self.layout = fn.module.layout
        self.used = {GPR: 0, FPR: 0}
        self.stack = 0

    def place(self, parameter: Parameter) -> None:
        pieces = parameter.pieces
        if parameter.size >= 0:
            parameter.offset = self._reserve(max(parameter.size, SLOT), parameter.align)
        elif parameter.attributes.has("sret") or parameter.attributes.has("nest"):
            parameter.assignments = [
                Assignment(pieces[0][0], REGISTERS["x8" if parameter.attributes.has("sret") else "x15"])
            ]
        elif _is_block(parameter):
            self._place_block(parameter)
        else:
            self._place_each(parameter)

    def in_registers(self, piece: LLT, source: types.Type, count: int) -> list[Assignment]:
        """The next `count` registers. If there are too few, none, and none are left for later arguments."""
        bank = _bank(piece, source)
        first = self.used[bank]
        self.used[bank] = min(first + count, ARGUMENT_REGISTERS)
        if first + count > ARGUMENT_REGISTERS:
            return []
        return [Assignment(piece, _register(bank, piece, first + n)) for n in range(count)]

    def _place_each(self, parameter: Parameter) -> None:
        """Each piece has a register or a slot of its own. A wide integer starts at an even one."""
        rest_of_value = 0
        for piece, source in parameter.pieces:
            align = piece.bits // 8
            if rest_of_value:
                rest_of_value -= 1
            elif _words(source) > 1:
                rest_of_value, align = _words(source) - 1, STACK_ALIGNMENT
                self.used[GPR] = align_up(self.used[GPR], 2)
            places = self.in_registers(piece, source, 1)
            parameter.assignments += places or [Assignment(piece, None, self._reserve(piece.bits // 8, align))]

    def _place_block(self, parameter: Parameter) -> None:
        (piece, source), count = parameter.pieces[0], len(parameter.pieces)
        parameter.assignments = self.in_registers(piece, source, count)
        if not parameter.assignments:
            stored, step = _member_slot(piece, source)
            align = int(parameter.attributes.get("alignstack") or "0") or self.layout.align(source)
            start = self._reserve(step * count, min(align, STACK_ALIGNMENT))
            parameter.assignments = [Assignment(stored, None, start + n * step) for n in range(count)]

    def _reserve(self, size: int, align: int) -> int:
        start = align_up(self.stack, max(align, SLOT))
        self.stack = start + align_up(size, SLOT)
        return start


class Aapcs(Convention):
    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(SP, STACK_ALIGNMENT)
        self.exception_registers = [REGISTERS["x0"], REGISTERS["x1"]]
        self.callable = ("preserve_mostcc", "preserve_allcc", "aarch64_vector_pcs")
        self.has_vectors = "neon" in features

    def carrier(self, fn: Function, ty: types.Type) -> LLT:
        if not self.has_vectors and ty.kind in (types.VECTOR, types.FLOAT):
            if ty.kind == types.VECTOR or ty.bits == 128 or not fn.machine.has("fp-armv8"):
                raise unsupported(f"passing {ty.text} without the registers for it (-neon or -fp-armv8)")
        low = low_level(ty, fn.module.layout)
        if ty.element.text == "fp128":
            return vector(low.bits // 64, 64)
        if low.vector and low.lane_bits == 64 and not is_power_of_two(low.lanes):
            return scalar(low.bits)  # A register for each lane.
        if low.vector and ty.element.kind == types.FLOAT and low.bits == 32:
            return S32  # Two halves stay side by side, where integer lanes would be widened.
        return low

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        assignment = Assigner(fn)
        for parameter in parameters:
            assignment.place(parameter)
        return assignment.stack

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        assignment = Assigner(fn)
        for piece, source in result.pieces:
            result.assignments += assignment.in_registers(piece, source, 1)
        return len(result.assignments) == len(result.pieces)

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
        assignment = Assigner(b.fn)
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

    def va_arg(self, b: Builder, va_list: Reg, ty: types.Type) -> Reg:
        for leaf, _ in flatten(ty, b.fn.module.layout):
            self.carrier(b.fn, leaf)  # Refuses what the features give no register.
        return next_argument(b, va_list, ty)
