"""The pieces of a function or a variable after layout. The text writer and the assembler both read them.

A symbol is known by its name in the object file, with no quotes.
"""

from __future__ import annotations

from enum import Enum
from typing import Final

from pyllc.mc.expressions import Expr, Term
from pyllc.mc.plain import Plain

# A register is its number within its bank. A string is a word, such as a condition.
Operand = int | str | Expr


class Fragment(Plain):
    pass


class Placeholder(Fragment):
    """What its target replaces once it has seen all functions. No writer gets one."""


# Code.


class Instruction(Fragment):
    """`name` is its declaration's, and `operands` are in the order of its syntax. `note` becomes a comment."""

    def __init__(self, name: str, operands: list[Operand], note: str = "") -> None:
        self.name = name
        self.operands = operands
        self.note = note


class Code(Fragment):
    """Instructions that have been encoded already."""

    def __init__(self, data: bytes) -> None:
        self.data = data


class Relaxable(Fragment):
    """An instruction, and those that take its place if its operands turn out not to fit."""

    def __init__(self, short: Instruction, long: list[Instruction]) -> None:
        self.short = short
        self.long = long


class Assembly(Fragment):
    """The user's own text, and the features that it may use. `function` is the one that it is inline in, if any."""

    def __init__(self, text: str, features: frozenset[str], function: str = "") -> None:
        self.text = text
        self.features = features
        self.function = function


class Composite(Fragment):
    """A target's own fragment, for code that no declaration's syntax and bits describe. `note` becomes a comment."""

    def __init__(self, note: str) -> None:
        self.note = note

    def text(self) -> str:
        raise NotImplementedError

    def parts(self) -> list[Fragment]:
        """What the assembler reads in its place."""
        raise NotImplementedError


# Data.


class Bytes(Fragment):
    def __init__(self, data: bytes) -> None:
        self.data = data


class Zeros(Fragment):
    def __init__(self, count: int) -> None:
        self.count = count


class Value(Fragment):
    """A number of 1, 2, 4 or 8 bytes, the lowest first."""

    def __init__(self, size: int, term: Term) -> None:
        self.size = size
        self.term = term


class Leb(Fragment):
    """A number in DWARF's LEB128 form, which has seven bits in each byte."""

    def __init__(self, term: Term, signed: bool = False) -> None:
        self.term = term
        self.signed = signed


class Align(Fragment):
    """Pads to a multiple of `size` bytes, unless that takes more than `most`. Code is padded with no-ops."""

    def __init__(self, size: int, fill: int | None = None, most: int | None = None) -> None:
        self.size = size
        self.fill = fill
        self.most = most


class Padding(Fragment):
    """A target's own bytes that depend on where they fall, within a span of `size` bytes."""

    def __init__(self, size: int) -> None:
        self.size = size

    def at(self, address: int) -> bytes:
        raise NotImplementedError


# Sections and symbols.


class Section(Fragment):
    """As a fragment, it says where those after it go. Each object format has a subclass."""

    @property
    def key(self) -> tuple[object, ...]:
        """Two with the same key are one section."""
        raise NotImplementedError

    @property
    def executable(self) -> bool:
        raise NotImplementedError

    @property
    def zero_filled(self) -> bool:
        """Whether it takes no room in the file."""
        raise NotImplementedError

    def directive(self) -> str:
        raise NotImplementedError


class Label(Fragment):
    def __init__(self, name: str, note: str = "") -> None:
        self.name = name
        self.note = note


class Trait(Enum):
    """What can be said of a symbol: its binding, its visibility or its type."""

    GLOBAL = "globl"
    WEAK = "weak"
    LOCAL = "local"
    HIDDEN = "hidden"
    PROTECTED = "protected"
    INTERNAL = "internal"
    FUNCTION = "function"
    OBJECT = "object"
    THREAD_LOCAL = "tls_object"
    INDIRECT_FUNCTION = "gnu_indirect_function"
    VARIANT_CONVENTION = "variant_pcs"  # It must be bound before it is called.
    # Mach-O's.
    PRIVATE_EXTERN = "private_extern"
    WEAK_DEFINITION = "weak_definition"
    WEAK_HIDEABLE = "weak_def_can_be_hidden"
    WEAK_REFERENCE = "weak_reference"
    KEPT = "no_dead_strip"
    ALT_ENTRY = "alt_entry"  # It starts no piece of its own.


TYPES: Final = (Trait.FUNCTION, Trait.OBJECT, Trait.THREAD_LOCAL, Trait.INDIRECT_FUNCTION)


class Declare(Fragment):
    def __init__(self, name: str, trait: Trait) -> None:
        self.name = name
        self.trait = trait


class Size(Fragment):
    def __init__(self, name: str, term: Term) -> None:
        self.name = name
        self.term = term


class Assign(Fragment):
    """Defines a symbol by an expression."""

    def __init__(self, name: str, term: Term) -> None:
        self.name = name
        self.term = term


class Common(Fragment):
    """A variable for which the linker makes room, unless some file defines it."""

    def __init__(self, name: str, size: int, align: int) -> None:
        self.name = name
        self.size = size
        self.align = align


class Directive(Fragment):
    """One that only its object format has."""

    def text(self) -> str:
        raise NotImplementedError

    def parts(self) -> list[Fragment]:
        """What the assembler reads in its place. It keeps one that has none for the writer of the file."""
        return []


# For debuggers and unwinders.

# The operands of each step of call-frame information: `r` is a register's DWARF number, `n` a number, `s` a symbol,
# and `*` any number of bytes.
CFI_OPERANDS: Final = {
    "startproc": "", "endproc": "", "personality": "ns", "lsda": "ns", "signal_frame": "", "b_key_frame": "",
    "def_cfa": "rn", "def_cfa_register": "r", "def_cfa_offset": "n", "adjust_cfa_offset": "n", "offset": "rn",
    "rel_offset": "rn", "restore": "r", "undefined": "r", "same_value": "r", "register": "rr", "remember_state": "",
    "restore_state": "", "negate_ra_state": "", "escape": "*",
}  # fmt: skip


class Cfi(Fragment):
    """`step` is a key of `CFI_OPERANDS`."""

    def __init__(self, step: str, operands: list[Term]) -> None:
        self.step = step
        self.operands = operands


class SourceFile(Fragment):
    """A file of the line table, which counts from 1. The number 0 gives the module's own source.

    `checksum` is its MD5 in hexadecimal, if the table has them.
    """

    def __init__(self, number: int, path: bytes, checksum: str = "") -> None:
        self.number = number
        self.path = path
        self.checksum = checksum


class RootFile(Fragment):
    """Makes the line table one of DWARF 5, which starts with the folder and the file of the compilation."""

    def __init__(self, folder: bytes, path: bytes, checksum: str) -> None:
        self.folder = folder
        self.path = path
        self.checksum = checksum


# The flags of a row of the line table.
STATEMENT: Final = 1
PROLOGUE_END: Final = 2
EPILOGUE_BEGIN: Final = 4


class SourceLine(Fragment):
    """Where the code after it comes from. The line 0 is nowhere in particular."""

    def __init__(self, file: int, line: int, column: int, flags: int = STATEMENT, discriminator: int = 0) -> None:
        self.file = file
        self.line = line
        self.column = column
        self.flags = flags
        self.discriminator = discriminator


class Ident(Fragment):
    """Names a tool that helped to make the file."""

    def __init__(self, text: bytes) -> None:
        self.text = text


# For the text alone. The assembler passes over them.


class Comment(Fragment):
    """An empty one is a blank line."""

    def __init__(self, text: str) -> None:
        self.text = text


class Text(Fragment):
    """Lines that have been written already, or that only an external assembler needs."""

    def __init__(self, text: str) -> None:
        self.text = text
