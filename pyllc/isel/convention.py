"""What call lowering needs of a target: where values travel, and the instructions that call and return."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, low_level
from pyllc.support.errors import unsupported

IN_MEMORY: Final = -1


class Assignment:
    """Where one register's worth of an argument travels: in `reg`, or at `offset` among the stack arguments."""

    def __init__(self, ty: LLT, reg: Reg | None, offset: int = 0) -> None:
        self.ty = ty
        self.reg = reg
        self.offset = offset


class Parameter:
    """An argument or a result. `pieces` has the type of each register that carries it, and the IR type it is from.

    The convention gives it an assignment for each piece. A `byval` one, which has a `size` of 0 or more, gets them for
    its leading words, or else none and an `offset` on the stack.
    """

    def __init__(self, ty: types.Type, attributes: ir.Attributes, named: bool) -> None:
        self.type = ty
        self.attributes = attributes
        self.named = named  # False for an argument in the place of `...`.
        self.pieces: list[tuple[LLT, types.Type]] = []
        self.assignments: list[Assignment] = []
        self.size = -1
        self.align = 1
        self.offset = IN_MEMORY

    @property
    def byval(self) -> bool:
        return self.size >= 0


class Convention:
    """A calling convention. Each target has a subclass."""

    def __init__(self, stack_pointer: Reg, stack_align: int) -> None:
        self.stack_pointer = stack_pointer
        self.stack_align = stack_align
        self.extends_arguments = False  # Whether a callee may rely on `signext` and `zeroext`.
        self.largest_in_registers = 0  # The bytes of an `sret` struct that comes back in registers all the same.
        self.exception_registers: list[Reg] = []  # The pointer and the selector, on entry to a landing pad.

    def variant(self, word: str, signature: ir.Signature) -> Convention | None:
        """The convention that a word such as `preserve_mostcc` names, if the target has it."""
        return None

    def promote(self, b: Builder, ty: types.Type, is_signed: bool, value: Reg) -> tuple[types.Type, Reg]:
        """The type and the value with which a scalar in the place of `...` is passed."""
        return ty, value

    def carrier(self, fn: Function, ty: types.Type) -> LLT:
        """The type, of the same size, that a value travels as."""
        return low_level(ty, fn.module.layout)

    def receive(self, b: Builder) -> list[list[Reg]] | None:
        """The values of the function's own parameters, where they do not arrive in registers and on a stack."""
        return None

    def check_signature(self, fn: Function, name: str, signature: ir.Signature) -> None:
        """May warn of a function that is defined or called directly."""

    def check_call(self, callee: Reg | Symbol) -> None:
        """Refuses a call that the target cannot make."""

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        """Gives each parameter its assignments, and returns the bytes of stack used.

        `calling` is for the caller's side.
        """
        raise NotImplementedError

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        """Assigns the result, unless it does not fit in registers; it then goes through a hidden `sret` pointer."""
        raise NotImplementedError

    def call(
        self, b: Builder, callee: Reg | Symbol, uses: list[Reg], defs: list[Reg], signature: ir.Signature
    ) -> Instr:
        """Emits a call, with `uses` and `defs` as implicit operands."""
        raise NotImplementedError

    def let_unwind(self, call: Instr) -> None:
        """For a call that has a landing pad."""

    def can_tail_call(self, fn: Function, callee: Reg | Symbol) -> bool:
        """For a callee of this convention."""
        return False

    def tail_call(self, b: Builder, callee: Reg | Symbol, uses: list[Reg]) -> None:
        raise NotImplementedError

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        raise NotImplementedError

    def grow_stack(self, b: Builder, address: Reg) -> None:
        """Moves the stack pointer down, for a dynamic `alloca`."""
        b.copy(self.stack_pointer, address)

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        """Saves the argument registers on entry to a function with a `va_start`. Gives a fresh `va_list`'s fields."""
        raise unsupported("a variadic function")

    def va_list_size(self) -> int:
        raise unsupported("va_copy")

    def va_arg(self, b: Builder, va_list: Reg, ty: types.Type) -> Reg:
        """Advances a `va_list`, and gives the address of its next argument."""
        raise unsupported("the va_arg instruction")
