"""Opcodes, generic and target ones alike, and the register classes that their operands name."""

from __future__ import annotations

from itertools import count
from typing import Final

from pyllc.mc.forms import Form
from pyllc.mc.kinds import Kind
from pyllc.mir.types import LLT

_NUMBERS: Final = count()
TRAITS: Final = frozenset(
    "loads stores effects call branch jump indirect return terminator commutes lanewise remat slow".split()
)


class Bank:
    """A file of registers. Its `units` are numbered from `first` among all those of the machine."""

    def __init__(self, name: str, first: int, units: int) -> None:
        self.name = name
        self.first = first
        self.units = units

    def unit(self, number: int) -> int:
        """The machine's number for one of its units."""
        return self.first + number


class RegClass:
    """A view of a bank's units: `w3` and `x3` are one unit, seen through two classes.

    `names` has one for each unit of the bank, and `order` has the ones to allocate, by preference. A value takes
    `width` neighbouring units. A class of `size` 0 (flags) is never copied or spilled, so its values stay short-lived.
    """

    def __init__(self, name: str, bank: Bank, size: int, types: list[LLT], names: list[str], order: list[int]) -> None:
        self.name = name
        self.bank = bank
        self.size = size
        self.types = types
        self.names = names
        self.order = order
        self.mask = sum([1 << unit for unit in order])  # `order` as a set of bits.
        self.width = 1
        self.zero = ""  # The register that reads as zero, which stands in for that constant.

    def units_at(self, unit: int) -> range:
        """The units of the machine that a value takes in this class's register number `unit`."""
        return range(self.bank.unit(unit), self.bank.unit(unit) + self.width)

    def is_within(self, other: RegClass) -> bool:
        """Whether each of its registers is one of the other's."""
        return self.bank is other.bank and self.size == other.size and self.mask & ~other.mask == 0

    def allocates(self, unit: int) -> bool:
        return self.mask >> unit & 1 == 1

    def __repr__(self) -> str:
        return self.name


class OperandInfo:
    """One operand in an instruction's declaration."""

    def __init__(self, name: str, cls: RegClass | None = None) -> None:
        self.name = name
        self.cls = cls  # None for an operand that is no register.
        self.kind: Kind | None = None  # Of one that is declared with a kind, or of a register that the text shows.
        self.tied = -1  # For a use: the def that overwrites it.
        self.early = False  # For a def: it is written before the uses are read.
        self.takes_zero = False  # For a use: the class's zero register may stand here.


class Opcode:
    """A generic opcode has a `signature`, and a target's has `defs` and `uses`, and a `form` unless it is a pseudo.

    A signature has a letter for each result, `=`, and one for each argument. Equal letters are equal types, a capital
    is read as a float, `i` is no register, and a final `*` repeats the last argument or, after `?`, allows any.
    """

    def __init__(self, name: str, traits: str = "", signature: str = "") -> None:
        words = traits.split()
        self.name = name
        self.index = next(_NUMBERS)
        self.generic = signature != ""
        self.results, _, self.arguments = signature.partition("=")
        self.second = self.arguments.lower().find("b")  # The argument with the second type of a legality query.
        self.loads = "loads" in words
        self.stores = "stores" in words
        self.call = "call" in words
        self.branch = "branch" in words  # Conditional, to one block.
        self.jump = "jump" in words  # Unconditional, to one block.
        self.returns = "return" in words
        self.barrier = self.jump or self.returns or "indirect" in words  # Control does not fall out of it.
        self.terminator = self.barrier or self.branch or "terminator" in words
        self.effects = self.terminator or self.call or "effects" in words
        self.pure = not (self.effects or self.loads or self.stores)
        self.commutes = "commutes" in words
        self.lanewise = "lanewise" in words
        self.remat = "remat" in words  # Reads no virtual register, and is cheaper to repeat than to reload.
        self.slow = "slow" in words  # May trap or take long, so it is not run ahead of its condition.
        self.defs: list[OperandInfo] = []
        self.uses: list[OperandInfo] = []
        self.reads: list[str] = []  # The registers and other state that it touches besides its operands.
        self.writes: list[str] = []
        self.form: Form | None = None
        self.shown: list[int] = []  # Where each operand of the form is among `defs` and `uses` together.
        self.pseudo = False  # Whether `expand-pseudos` replaces it.
        self.meaning = ""  # Its `means` clause.
        self.size = 0  # In bytes, at most; 0 is the machine's usual size.
        self.marker = False  # It is declared with `size=0`: it has no bytes, only a relocation.
        self.tags: dict[str, str] = {}  # The `key=value` words of its declaration.
        self.constrained = False  # Whether an operand is tied or early.
        self.inline = False  # Whether it is inline assembly.

    def letter(self, index: int) -> str:
        """The letter of a generic opcode's argument in its signature, in lower case."""
        letters = self.arguments.rstrip("*")
        return letters[min(index, len(letters) - 1)].lower()

    def __repr__(self) -> str:
        return self.name
