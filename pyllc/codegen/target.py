"""What the passes after selection need of a target."""

from __future__ import annotations

from pyllc.codegen.expansion import Expansion
from pyllc.codegen.timing import Core
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.operands import StackObject
from pyllc.support.errors import unsupported


class Frame:
    """Outgoing arguments are at the bottom, then come the objects, up to `size`. The target adds what lies above."""

    def __init__(self, entry: Block) -> None:
        self.size = 0
        self.align = 1
        self.total = 0  # All of its bytes, which `Backend.finish_frame` sets.
        self.objects_offset = 0  # From its lowest byte to where the objects' offsets start, which that sets too.
        self.slack = 0  # The most bytes that aligning it adds at run time, which that sets too.
        self.aligned_base: tuple[Reg, Instr] | None = None  # If it is realigned: the objects' base, and what sets that.
        self.saved: list[Reg] = []  # The registers that the function writes and must restore.
        self.written: set[int] = set()  # Units of the machine.
        self.calls = False
        self.entry = entry  # The prologue goes at the top of this block.
        self.exits: list[Instr] = []  # An epilogue goes before each of these.


class Backend:
    """After allocation, registers are physical, and hooks build with `Builder.emit`."""

    def __init__(self) -> None:
        self.save_cost = 2.0  # Instructions to save and restore one more callee-saved register.
        self.splits_edges = True  # Whether a block on an edge is cheap.
        self.spare_registers = 8  # In a bank: how many loop invariants are worth keeping in registers.
        self.stack_words = ""  # A pattern for those by which inline assembly may call, or move the stack pointer.
        self.orders: dict[RegClass, list[int]] = {}  # Where it prefers another allocation order than the class's own.
        self.core: Core | None = None  # What to schedule for.

    def reserved(self, fn: Function) -> list[Reg]:
        """Registers of the classes' allocation orders that this function cannot use."""
        return []

    def callee_saved(self, fn: Function) -> list[Reg]:
        return []

    def must_survive(self, fn: Function) -> list[Reg]:
        """The registers of which the frame must know whether a call, by some other convention, overwrites them."""
        return []

    def preserved(self, fn: Function) -> list[Reg]:
        """All the registers that hold at a return what they held on entry."""
        return self.callee_saved(fn)

    def prologue_moves(self, fn: Function) -> list[tuple[Reg, Reg]]:
        """The copies, each to a register from another, that the code already counts on the prologue to make."""
        return []

    def copy(self, b: Builder, dest: Reg, source: Reg) -> None:
        """The classes may differ in bank and size; the bits of the smaller are copied."""
        raise NotImplementedError

    def spill(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        raise unsupported("a function that needs more registers than there are")

    def reload(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        raise unsupported("a function that needs more registers than there are")

    def pair(self, first: Instr, second: Instr) -> Opcode | None:
        """The opcode that two neighbours in SSA form may become, if the scheduler leaves them together."""
        return None

    def can_shrink_wrap(self, fn: Function) -> bool:
        """Whether the prologue may be in another block than the first."""
        return False

    def finish_frame(self, fn: Function, frame: Frame) -> None:
        """Adds the prologue and the epilogues, and replaces every stack object among the operands."""
        raise NotImplementedError

    def expand(self, e: Expansion, pseudo: Instr) -> None:
        """Builds the instructions that a pseudo stands for, which may be none."""
        raise NotImplementedError
