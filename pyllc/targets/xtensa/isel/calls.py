"""The call0 and windowed calling conventions."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.isel.convention import Assignment, Convention, Parameter
from pyllc.isel.small_structs import small_struct
from pyllc.mc.elf.placement import section
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, S32, low_level, scalar
from pyllc.targets.xtensa.registers import CALL0_CLOBBERS, CALL8_CLOBBERS, REGISTERS, SP, A

REGISTER_BYTES: Final = 24  # Arguments fill a2 to a7.
RESULT_WORDS: Final = 4
FIRST_STACK_INDEX: Final = 32  # In a va_list, the index of the first stack argument.
STRUCT_THROUGH_DOTS: Final = (
    "a call passes a struct through '...' by value, as GCC does; "
    "a callee from clang 22 reads it as a pointer, and will crash"
)


def shares_section(fn: Function, callee: Symbol) -> bool:
    """Whether the assembler will know how far away the callee is."""
    target = callee.target
    if target is None or target.kind != "function" or not target.defined or callee.offset:
        return False
    if target.weak:
        return False
    separate = fn.machine.options.function_sections
    return section(fn.module, target, ".text", separate).key == section(fn.module, fn.source, ".text", separate).key


def _slot_align(align: int) -> int:
    """An argument is aligned to at least a word, and to no more than the stack is."""
    return min(max(align, 4), 16)


def _offsets(fn: Function, parameters: list[Parameter]) -> tuple[list[int], int]:
    """Where each parameter starts, and where the last ends, in bytes: the stack follows the registers."""
    starts, at = [], 0
    for parameter in parameters:
        if parameter.byval:
            size, align = align_up(parameter.size, 4), _slot_align(parameter.align)
        else:
            size = 4 * len(parameter.pieces)
            align = _slot_align(fn.module.layout.align(parameter.type))
        if at < REGISTER_BYTES:
            at = align_up(at, align)
        if at + size > REGISTER_BYTES:
            at = REGISTER_BYTES + align_up(max(at - REGISTER_BYTES, 0), align)
        starts.append(at)
        at += size
    return starts, at


class XtensaConvention(Convention):
    def __init__(self, windowed: bool, struct_return: str) -> None:
        super().__init__(SP, 16)
        self.windowed = windowed
        self.warns_of_structs = struct_return == "warn"
        if struct_return == "registers":
            self.largest_in_registers = 4 * RESULT_WORDS

    def check_signature(self, fn: Function, name: str, signature: ir.Signature) -> None:
        """The other side of a function with C's linkage may well be C."""
        if not self.warns_of_structs or not name or name.startswith("_Z"):
            return
        if small_struct(fn, signature, 4 * RESULT_WORDS) is not None:
            fn.warn(f"'{name}' returns a small struct in memory here, but C from GCC or pyllc-cc has it in registers")

    def _register(self, word: int, calling: bool) -> Reg:
        """The callee's a2 is a10 to a caller whose `call8` turns the window."""
        return REGISTERS.physical(A, word + (10 if calling and self.windowed else 2))

    def carrier(self, fn: Function, ty: types.Type) -> LLT:
        """A vector travels as the integer with its bits."""
        low = low_level(ty, fn.module.layout)
        return scalar(low.bits) if low.vector else low

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        starts, end = _offsets(fn, parameters)
        for parameter, start in zip(parameters, starts, strict=True):
            if calling and parameter.byval and not parameter.named:
                fn.warn(STRUCT_THROUGH_DOTS)
            if parameter.byval and start >= REGISTER_BYTES:
                parameter.offset = start - REGISTER_BYTES
                continue
            parameter.offset = 0
            pieces = [S32] * ((parameter.size + 3) // 4) if parameter.byval else [ty for ty, _ in parameter.pieces]
            for index, ty in enumerate(pieces):
                at = start + 4 * index
                reg = self._register(at // 4, calling) if at < REGISTER_BYTES else None
                parameter.assignments.append(Assignment(ty, reg, at - REGISTER_BYTES))
        return max(end - REGISTER_BYTES, 0)

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        result.assignments = [
            Assignment(ty, self._register(n, calling)) for n, (ty, _) in enumerate(result.pieces[:RESULT_WORDS])
        ]
        return len(result.pieces) <= RESULT_WORDS

    def _form(self, fn: Function, callee: Reg | Symbol) -> str:
        """The end of the opcode's name: a call is through a register, direct, or through a literal."""
        if isinstance(callee, Reg):
            return "x"
        return "" if shares_section(fn, callee) else "far"

    def call(
        self, b: Builder, callee: Reg | Symbol, uses: list[Reg], defs: list[Reg], signature: ir.Signature
    ) -> Instr:
        name, clobbers = ("CALL8", CALL8_CLOBBERS) if self.windowed else ("CALL0", CALL0_CLOBBERS)
        if isinstance(callee, Symbol) and b.fn.level and not shares_section(b.fn, callee):
            callee = b.make(G.GLOBAL_VALUE, b.fn.pointer, [callee])  # Calls may then share the load of its address.
        return b.emit(b.machine.isa[name + self._form(b.fn, callee)], defs, [callee, clobbers, *uses])

    def can_tail_call(self, fn: Function, callee: Reg | Symbol) -> bool:
        return not self.windowed

    def tail_call(self, b: Builder, callee: Reg | Symbol, uses: list[Reg]) -> None:
        form = self._form(b.fn, callee)
        if isinstance(callee, Reg):
            b.copy(REGISTERS["a8"], callee)
            callee = REGISTERS["a8"]
        b.emit(b.machine.isa["TAIL" + form], [], [callee, *uses])

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        b.emit(b.machine.isa["RETW" if self.windowed else "RET"], [], list(uses))

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        """A va_list has the stack arguments, the saved registers, and the index in bytes of the next argument."""
        end = _offsets(b.fn, parameters)[1]
        spare = [(at, b.read(self._register(at // 4, False), S32)) for at in range(end, REGISTER_BYTES, 4)]
        area = b.frame_address(b.fn.new_stack_object("local", REGISTER_BYTES, 8))
        for at, value in spare:
            b.store(value, b.offset(area, at), Memory(4, 4))
        stack = b.frame_address(b.fn.new_stack_object("fixed", 0, 16, -FIRST_STACK_INDEX))
        return [stack, area, b.const(S32, end if spare else FIRST_STACK_INDEX + stack_size)]

    def va_list_size(self) -> int:
        return 12

    def va_arg(self, b: Builder, va_list: Reg, ty: types.Type) -> Reg:
        layout, word = b.fn.module.layout, Memory(4, 4)
        size = align_up(layout.size(ty), 4)
        align = _slot_align(layout.align(ty))
        start = b.and_(b.add(b.load(S32, b.offset(va_list, 8), word), align - 1), -align)
        in_registers = b.icmp("ule", b.add(start, size), REGISTER_BYTES)
        moves_on = b.icmp("ult", start, FIRST_STACK_INDEX)
        start = b.select(in_registers, start, b.select(moves_on, b.const(S32, FIRST_STACK_INDEX), start))
        b.store(b.add(start, size), b.offset(va_list, 8), word)
        return b.offset(b.load(va_list.ty, b.select(in_registers, b.offset(va_list, 4), va_list), word), start)
