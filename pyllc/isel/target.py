"""What the GlobalISel stages need of a target."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.legality import Legality
from pyllc.isel.lifetimes import share_stack
from pyllc.isel.returns import duplicate_returns
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg, Symbol
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank, Opcode, RegClass
from pyllc.mir.types import LLT, low_level
from pyllc.rules.book import Book, Rewriter

IN_MEMORY: Final = -1


class Place:
    """Where one register's worth of an argument travels: in `reg`, or at `offset` among the stack arguments."""

    def __init__(self, ty: LLT, reg: Reg | None, offset: int = 0) -> None:
        self.ty = ty
        self.reg = reg
        self.offset = offset


class Parameter:
    """An argument or a result. `pieces` has the type of each register that carries it, and the IR type it is from.

    The convention gives it a place for each piece. A `byval` one (`size` >= 0) gets places for its leading words, or
    none and an `offset` on the stack.
    """

    def __init__(self, ty: types.Type, attributes: ir.Attributes, named: bool) -> None:
        self.type = ty
        self.attributes = attributes
        self.named = named  # False for an argument in the place of `...`.
        self.pieces: list[tuple[LLT, types.Type]] = []
        self.places: list[Place] = []
        self.size = -1
        self.align = 1
        self.offset = IN_MEMORY


class Convention:
    """A calling convention: where values travel, and the instructions that call and return."""

    def __init__(self, stack_pointer: Reg, stack_align: int) -> None:
        self.stack_pointer = stack_pointer
        self.stack_align = stack_align
        self.extends_arguments = False  # Whether a callee may rely on `signext` and `zeroext`.
        self.exception_registers: list[Reg] = []  # The pointer and the selector, on entry to a landing pad.
        self.callable: tuple[str, ...] = ()  # Conventions that differ from this one only by keeping more registers.

    def carrier(self, fn: Function, ty: types.Type) -> LLT:
        """The type, of the same size, that a value travels as."""
        return low_level(ty, fn.module.layout)

    def receive(self, b: Builder) -> list[list[Reg]] | None:
        """The values of the function's own parameters, where they do not arrive in registers and on a stack."""
        return None

    def check_call(self, callee: Reg | Symbol) -> None:
        """Refuses a call that the target cannot make."""

    def place_arguments(self, fn: Function, parameters: list[Parameter], calling: bool) -> int:
        """Gives the bytes of stack used. `calling` is true on the caller's side."""
        raise NotImplementedError

    def place_result(self, fn: Function, result: Parameter, calling: bool) -> bool:
        """False if it does not fit in registers; it then goes through a hidden `sret` pointer."""
        raise NotImplementedError

    def call(
        self, b: Builder, callee: Reg | Symbol, uses: list[Reg], defs: list[Reg], signature: ir.Signature
    ) -> Instr:
        """Emits a call, with `uses` and `defs` as implicit operands."""
        raise NotImplementedError

    def can_tail_call(self, fn: Function, callee: Reg | Symbol) -> bool:
        return False

    def tail_call(self, b: Builder, callee: Reg | Symbol, uses: list[Reg]) -> None:
        raise NotImplementedError

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        raise NotImplementedError

    def grow_stack(self, b: Builder, address: Reg) -> None:
        """Moves the stack pointer down, for a dynamic `alloca`."""
        b.copy(self.stack_pointer, address)

    def save_variadics(self, b: Builder, parameters: list[Parameter], stack_size: int) -> list[Reg]:
        """On entry to a function that has a `va_start`. Gives the fields of a fresh `va_list`."""
        raise unsupported("a variadic function")

    def va_list_size(self) -> int:
        raise unsupported("va_copy")

    def va_arg(self, b: Builder, va_list: Reg, ty: types.Type) -> Reg:
        """The address of the next argument."""
        raise unsupported("the va_arg instruction")


# Gets the builder, the call and its arguments' values; gives the result's values.
IntrinsicHandler = Callable[[Builder, ir.Instruction, list[Reg]], list[Reg]]


class Lowering:
    def __init__(self, book: Book, legality: Legality, convention: Convention) -> None:
        self.book = book
        self.legality = legality
        self.plans = legality.plans
        self.convention = convention
        self.prelegalize = Rewriter(book, ["prelegalize"], self)
        self.postlegalize = Rewriter(book, ["postlegalize", "lowering"], self)
        self.required = Rewriter(book, ["lowering"], self)
        self.selection = Rewriter(book, ["select"], self)
        banks = list(book.isa.registers.banks.values())
        self.general_bank: Bank = banks[0]
        self.float_bank: Bank = banks[0]  # For floats and vectors.
        # For each result and argument, `g` or `f` for a bank, or `*` for either. It overrides the opcode's signature.
        self.banks: dict[Opcode, str] = {}
        self.smallest_table = 4  # The fewest cases for a jump table; 0 for none.
        self.inline_copies = 8  # The most loads and stores in place of a call to memcpy or memset.
        self.largest_offset = 0  # That any load or store can add to its pointer; 0 turns strength reduction off.
        self.aligns_frames = True  # Whether a frame can be aligned beyond the stack; if not, locals align themselves.
        self.probes_stack = False  # Whether it honours `"probe-stack"="inline-asm"`, for pages of 4 KiB.
        self.shadows_stack = False  # Whether it honours `shadowcallstack`.
        self.post_increments = False  # Whether a load or store can step its pointer.
        self.counts_down = False  # Whether a loop is best ended by a count to zero, and not by a pointer's end.
        self.hand_selected: dict[Opcode, Callable[[Builder, Instr], bool]] = {}  # True if it has replaced its results.

    def prepare(self, fn: Function, body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
        """A last change to the IR, before translation."""
        if fn.level and self.convention.can_tail_call(fn, Symbol("")):
            duplicate_returns(body)
        if fn.level and "@llvm.lifetime.start" in fn.source.body:
            share_stack(body, fn.module)
        return body

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        """For `llvm.<name>`, given with its type suffixes. It goes before the generic translation."""
        return None

    def address_of(self, b: Builder, symbol: Symbol, ty: LLT) -> Reg | None:
        """A global's address, where that is not a G_GLOBAL_VALUE."""
        return None

    def guard_address(self, b: Builder) -> Reg:
        """Where the stack protector's value is."""
        name = b.fn.module.flag("stack-protector-guard-symbol").strip('!"') or "__stack_chk_guard"
        return b.make(G.GLOBAL_VALUE, b.fn.pointer, [b.fn.symbol(name)])

    def asm_zero(self, letter: str, ty: LLT) -> Reg | None:
        """The register that stands for the constant 0 under a constraint letter, if one does."""
        return None

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        """The class for a value of this type under a constraint letter of inline assembly.

        For an integer of several words, the class has that `width`.
        """
        return None

    def asm_register(self, name: str) -> Reg | None:
        """A register by any name that inline assembly may give it."""
        registers = self.book.isa.registers
        return registers[name] if registers.has(name) else None

    def asm_ignores_clobber(self, name: str) -> bool:
        """Whether this names a register in which no value of the compiler's is ever kept."""
        return False

    def asm_may_hold(self, reg: Reg) -> bool:
        """Whether an operand may be in it: not where spill code would overwrite it."""
        return True

    def asm_flag(self, condition: str, operand: str) -> str:
        """The statement that sets an operand to 0 or 1, for the output constraint `@cc<condition>`."""
        raise unsupported("a flag as an output of inline assembly")

    def asm_immediate(self, letter: str, value: int) -> bool:
        """Whether a constant fits one of the target's own constraint letters."""
        return False

    def is_fast(self, op: Opcode, ty: LLT) -> bool:
        """Whether an operation is a few instructions at most."""
        return self.legality.supports(op, ty)

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        """Whether to branch on two conditions in turn, and not on their `and` or `or`."""
        return False

    def scales_index(self, scale: int, size: int) -> bool:
        """Whether an access of `size` bytes can add a register times `scale` to its pointer."""
        return False

    def adds_scaled(self, scale: int) -> bool:
        """Whether one instruction adds a register times `scale` to another."""
        return scale == 1
