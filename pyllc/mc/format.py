"""What `emit` must ask of an object format: the names of symbols, what is said of them, and their sections."""

from __future__ import annotations

from enum import Enum, auto
from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.expressions import Term
from pyllc.mc.fragments import Fragment, Label, Section, Trait

USUAL_PRIORITY: Final = 65535  # Of a constructor.


def variable_align(module: ir.Module, item: ir.Global) -> int:
    named = item.attributes.has("section")
    align = module.layout.variable_align(item.type, item.align, named)
    return align if named else module.layout.placed_align(item.type, align)


class Attachment(Enum):
    """Data that belongs to a function, and is discarded with it."""

    CONSTANTS = auto()
    POINTERS = auto()  # Constants that a loader fills in.
    EXCEPTIONS = auto()


class ObjectFormat:
    """For one module."""

    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.links_debug_sections = True  # Whether the linker joins them, so that an offset needs a relocation.
        self.names_got_in_data = False  # Whether data can hold the distance to a symbol's entry in the GOT.

    # Names.

    def name(self, item: ir.Global) -> str:
        """Its symbol."""
        raise NotImplementedError

    def external_name(self, name: str) -> str:
        """The symbol of a function of a library, which the module need not declare."""
        raise NotImplementedError

    def local_alias(self, item: ir.Global) -> str:
        """A second name, which no other library's definition can preempt; or "" if it needs none."""
        return ""

    def label(self, stem: str) -> str:
        """A name of the compiler's own, which stays out of the table of symbols."""
        raise NotImplementedError

    def piece_label(self, stem: str) -> str:
        """The same for the start of something that is no part of what lies ahead of it, such as a jump table."""
        return self.label(stem)

    def labels(self, item: ir.Global, note: str = "") -> list[Fragment]:
        """Defines its names at the current address."""
        own, alias = Label(self.name(item), note), self.local_alias(item)
        return [own, Label(alias)] if alias else [own]

    # What is said of symbols.

    def binding(self, item: ir.Global) -> list[Fragment]:
        """Its linkage and its visibility."""
        raise NotImplementedError

    def typed(self, name: str, trait: Trait) -> list[Fragment]:
        """Says what kind of thing a symbol names."""
        raise NotImplementedError

    def sized(self, name: str, size: Term) -> list[Fragment]:
        raise NotImplementedError

    def in_same_piece(self, name: str) -> list[Fragment]:
        """Says of a symbol that the linker must not part it from what lies ahead of it."""
        return []

    def variable(self, item: ir.Global, section: Section, contents: list[Fragment]) -> list[Fragment]:
        """The whole definition of a variable, around its first value."""
        raise NotImplementedError

    # Sections.

    def default_section(self) -> Section:
        """For code that belongs to no function."""
        raise NotImplementedError

    def section(self, item: ir.Global) -> Section:
        """For a function or a variable."""
        raise NotImplementedError

    def attached_section(self, function: ir.Global, attachment: Attachment) -> Section:
        raise NotImplementedError

    def structor_section(self, at_exit: bool, priority: int, comdat: str) -> Section:
        """For the address of a constructor, or of a destructor."""
        raise NotImplementedError

    def runs_structors_backwards(self) -> bool:
        return False

    def patch_section(self, function: ir.Global) -> Section | None:
        """For the address of the no-ops of a patchable function, if the format lists those."""
        return None

    def stack_size_section(self, function: ir.Global) -> Section | None:
        """For the size of a function's frame, if the format lists those."""
        return None

    def debug_section(self, name: str) -> Section:
        """One of DWARF's, such as `info` or `line`."""
        raise NotImplementedError

    def personality_pointer(self, personality: ir.Global) -> str:
        """Unless it `names_got_in_data`: a variable that holds a personality's address, and that all files share."""
        raise NotImplementedError

    def shared_section(self, name: str) -> Section:
        """For such a variable."""
        raise NotImplementedError

    # The whole file.

    def heading(self) -> list[Fragment]:
        """The first of the file."""
        raise NotImplementedError

    def notes(self) -> list[Fragment]:
        """What the module's metadata says to the linker, and to whoever reads the file."""
        raise NotImplementedError

    def ending(self) -> list[Fragment]:
        """The last of a file that an operating system may load."""
        raise NotImplementedError
