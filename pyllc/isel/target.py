"""What the GlobalISel stages need of a target."""

from __future__ import annotations

from collections.abc import Callable

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.lifetimes import share_stack
from pyllc.ir.returns import duplicate_returns
from pyllc.isel import softfloat
from pyllc.isel.convention import Convention
from pyllc.isel.legality import Legality
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank, Opcode, RegClass
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT
from pyllc.rules.book import RuleBook
from pyllc.rules.rewriter import Rewriter
from pyllc.support.errors import unsupported

# Gets the builder, the call and its arguments' values; gives the result's values.
IntrinsicHandler = Callable[[Builder, ir.Instruction, list[Reg]], list[Reg]]


class Lowering:
    """A target's rules and legality, and its answers to the questions of the shared stages. The defaults are modest."""

    def __init__(self, book: RuleBook, legality: Legality, convention: Convention) -> None:
        self.legality = legality
        self.plans = legality.plans
        self.convention = convention
        self.use_rules(book)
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
        self.traps_unreachable = False  # Whether `unreachable` is a trap, other than after a call that does not return.
        self.honoured: list[str] = []  # Those of the attributes in `demands.OPTIONAL` that it honours.
        self.post_increments = False  # Whether a load or store can step its pointer.
        self.counts_down = False  # Whether a loop is best ended by a count to zero, and not by a pointer's end.
        self.hand_selected: dict[Opcode, Callable[[Builder, Instr], bool]] = {}  # True if it has replaced its results.

    def use_rules(self, book: RuleBook) -> None:
        self.book = book
        self.prelegalize = Rewriter(book, ["prelegalize"], self)
        self.postlegalize = Rewriter(book, ["postlegalize", "lowering"], self)
        self.required = Rewriter(book, ["lowering"], self)
        self.selection = Rewriter(book, ["select"], self)

    def prepare(self, fn: Function, body: ir.Body) -> None:
        """A last change to the IR, before translation. It may also refuse the function."""
        if fn.level and self.convention.can_tail_call(fn, Symbol("")):
            duplicate_returns(body.blocks)
        if fn.level and body.marks_lifetimes:
            share_stack(body, fn.module)

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        """The target's own translation of `llvm.<name>`, given with its type suffixes.

        It goes before the generic one.
        """
        return None

    def address_of(self, b: Builder, symbol: Symbol, ty: LLT) -> Reg | None:
        """A global's address, where that is not a G_GLOBAL_VALUE."""
        return None

    def return_address(self, b: Builder) -> Reg | None:
        """The function's own, for a profiler's hook; None if the target's hooks take something else."""
        return None

    def library_name(self, name: str, ty: types.Type) -> str:
        """What the system calls a function of libgcc or of the C library that has a result of this type."""
        return name

    def round_to_bfloat(self, b: Builder, x: Reg) -> Reg:
        """For a float or a wider number, or a vector of them."""
        return softfloat.round_to_bfloat(b, x)

    def guard_address(self, b: Builder) -> Reg:
        """Where the stack protector's value is."""
        if b.fn.module.text_flag("stack-protector-guard") not in ("", "global"):
            raise unsupported("a stack guard other than __stack_chk_guard")
        name = b.fn.module.text_flag("stack-protector-guard-symbol") or "__stack_chk_guard"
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
        """Whether an operand may be in this register: not where spill code would overwrite it."""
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
