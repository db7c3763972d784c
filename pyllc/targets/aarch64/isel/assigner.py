"""Which register or which stack slot AAPCS64 gives each argument, and which Apple's variant of it gives."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.ir.layout import DataLayout, align_up
from pyllc.isel.convention import Assignment, Parameter
from pyllc.mir.code import Reg
from pyllc.mir.opcodes import Bank
from pyllc.mir.types import LLT, S8, S16
from pyllc.targets.aarch64.registers import FPR, GPR, REGISTERS, STACK_ALIGNMENT

ARGUMENT_REGISTERS: Final = 8  # In each bank.
SLOT: Final = 8  # The least size and alignment of an argument on the stack.
RESULT_ADDRESS: Final = REGISTERS["x8"]
NARROW_INTEGERS: Final = {"i1": S8, "i8": S8, "i16": S16}  # With the type that Apple stores on the stack.


def argument_register(bank: Bank, piece: LLT, number: int) -> Reg:
    cls = REGISTERS.class_for(bank, piece)
    assert cls is not None
    return REGISTERS.physical(cls, number)


def _bank_for(piece: LLT, source: types.Type) -> Bank:
    """The bank for a piece of an IR value. Vectors of `i1` and of integers wider than a word go in general ones."""
    element = source.element
    if piece.vector or element.kind == types.FLOAT:
        return FPR
    if source.kind == types.VECTOR and element is not types.I1 and element.bits <= 64:
        return FPR
    return GPR


def _wide_integer_words(source: types.Type) -> int:
    """How many general registers an integer of over 64 bits takes, or a vector of those; 0 for any other type."""
    if source.element.kind != types.INT or source.element.bits <= 64:
        return 0
    return max(source.count, 1) * align_up(source.element.bits, 64) // 64


def _is_block(parameter: Parameter) -> bool:
    """Whether it is an array that stands for a struct of words, floats or vectors, which stays together."""
    if parameter.type.kind != types.ARRAY:
        return False
    member_types = {"i64" if source.kind == types.POINTER else source.text for _, source in parameter.pieces}
    if len(member_types) != 1:
        return False
    piece, source = parameter.pieces[0]
    return piece.bits == 64 or _bank_for(piece, source) is FPR


def _is_one_half(source: types.Type) -> bool:
    """Or one bfloat; alone or as a vector."""
    return source.element.kind == types.FLOAT and source.element.bits == 16 and source.count <= 1


def _member_on_stack(piece: LLT, source: types.Type) -> tuple[LLT, int]:
    """The type in which a block's member is stored on the stack, and the distance to the next one."""
    if _is_one_half(source):
        return S16, 2
    if source.kind == types.VECTOR:
        return piece, max(piece.bytes, SLOT)
    return piece, piece.bytes


class Assigner:
    """Hands out the argument registers and the stack, in the order of the parameters.

    `general` has the numbers of the general registers. Any other than the usual ones are simply taken in turn.
    """

    def __init__(self, layout: DataLayout, general: list[int]) -> None:
        self.layout = layout
        self.numbers = {GPR: list(general), FPR: list(range(ARGUMENT_REGISTERS))}
        self.in_turn = len(general) != ARGUMENT_REGISTERS
        self.next_register = {GPR: 0, FPR: 0}
        self.stack_size = 0
        self.slot = SLOT  # The least size and alignment of the parameter at hand, on the stack.

    def assign(self, parameter: Parameter) -> None:
        in_turn = self.in_turn and all([_bank_for(piece, source) is GPR for piece, source in parameter.pieces])
        if parameter.byval:
            parameter.offset = self._take_stack(align_up(max(parameter.size, 1), SLOT), max(parameter.align, SLOT))
        elif in_turn:
            parameter.assignments = self._taken_in_turn(parameter)
        elif parameter.attributes.has("sret"):
            parameter.assignments = [Assignment(parameter.pieces[0][0], RESULT_ADDRESS)]
        elif _is_block(parameter):
            parameter.assignments = self._as_block(parameter)
        else:
            parameter.assignments = self._piece_by_piece(parameter)

    def finish(self) -> int:
        """The bytes of stack that the arguments take."""
        return align_up(self.stack_size, SLOT)

    def take_registers(self, piece: LLT, source: types.Type, count: int) -> list[Assignment]:
        """The next `count` registers. If there are too few, none, and none are left for later arguments."""
        bank = _bank_for(piece, source)
        first, numbers = self.next_register[bank], self.numbers[bank]
        self.next_register[bank] = min(first + count, len(numbers))
        if first + count > len(numbers):
            return []
        return [Assignment(piece, argument_register(bank, piece, number)) for number in numbers[first : first + count]]

    def start_wide_integer(self) -> None:
        """It starts at an even register."""
        self.next_register[GPR] = align_up(self.next_register[GPR], 2)

    def stacked_type(self, parameter: Parameter, piece: LLT, source: types.Type) -> LLT:
        """The type in which a piece that is no member of a block is stored on the stack."""
        return piece

    def _take_stack(self, size: int, align: int) -> int:
        """The offset of the next `size` bytes."""
        start = align_up(self.stack_size, max(align, self.slot))
        self.stack_size = start + align_up(size, self.slot)
        return start

    def _taken_in_turn(self, parameter: Parameter) -> list[Assignment]:
        """A block too takes what registers are left."""
        if parameter.type.text in NARROW_INTEGERS:
            return [self._in_usual_place(parameter.pieces[0][0])]
        left, count = len(self.numbers[GPR]) - self.next_register[GPR], len(parameter.pieces)
        if count <= left or not _is_block(parameter):
            return self._piece_by_piece(parameter)
        piece, source = parameter.pieces[0]
        return self.take_registers(piece, source, left) + self._members_on_stack(parameter, count - left)

    def _in_usual_place(self, piece: LLT) -> Assignment:
        """The first of AAPCS64's registers that is still free, or else the stack. llc has narrow integers so."""
        waiting = self.numbers[GPR][self.next_register[GPR] :]
        usual = [number for number in waiting if number < ARGUMENT_REGISTERS]
        if not usual:
            return Assignment(piece, None, self._take_stack(piece.bytes, piece.bytes))
        self.numbers[GPR].remove(usual[0])
        return Assignment(piece, argument_register(GPR, piece, usual[0]))

    def _piece_by_piece(self, parameter: Parameter) -> list[Assignment]:
        """Each piece has a register or a slot of its own."""
        assignments: list[Assignment] = []
        words_to_come = 0  # Of the wide integer that has been started.
        for piece, source in parameter.pieces:
            stacked = self.stacked_type(parameter, piece, source)
            is_widened = source.kind == types.VECTOR and _bank_for(piece, source) is FPR and not _is_one_half(source)
            size = align = max(stacked.bytes, SLOT) if is_widened else stacked.bytes
            if words_to_come:
                words_to_come -= 1
            elif _wide_integer_words(source):
                words_to_come = _wide_integer_words(source) - 1
                align = STACK_ALIGNMENT
                if not self.in_turn:
                    self.start_wide_integer()
            in_register = self.take_registers(piece, source, 1)
            assignments += in_register or [Assignment(stacked, None, self._take_stack(size, align))]
        return assignments

    def _as_block(self, parameter: Parameter) -> list[Assignment]:
        """The members are all in registers, or else all on the stack, as they would lie in memory."""
        piece, source = parameter.pieces[0]
        count = len(parameter.pieces)
        return self.take_registers(piece, source, count) or self._members_on_stack(parameter, count)

    def _members_on_stack(self, parameter: Parameter, count: int) -> list[Assignment]:
        piece, source = parameter.pieces[0]
        stored, stride = _member_on_stack(piece, source)
        align = int(parameter.attributes.get("alignstack") or "0") or self.layout.align(source)
        start = self._take_stack(stride * count, min(align, STACK_ALIGNMENT))
        return [Assignment(stored, None, start + n * stride) for n in range(count)]


class AppleAssigner(Assigner):
    """A named argument on the stack takes only its own size and alignment. No unnamed one gets a register.

    Where the registers are taken in turn, only blocks are packed.
    """

    def assign(self, parameter: Parameter) -> None:
        is_packed = parameter.named and (not self.in_turn or _is_block(parameter))
        self.slot = 1 if is_packed else SLOT
        if not parameter.named:
            self.next_register = {bank: len(numbers) for bank, numbers in self.numbers.items()}
        super().assign(parameter)

    def start_wide_integer(self) -> None:
        """It starts at any register but the last."""
        if self.next_register[GPR] == ARGUMENT_REGISTERS - 1:
            self.next_register[GPR] = ARGUMENT_REGISTERS

    def stacked_type(self, parameter: Parameter, piece: LLT, source: types.Type) -> LLT:
        if _is_one_half(source):
            return S16
        return NARROW_INTEGERS.get(parameter.type.text, piece)
