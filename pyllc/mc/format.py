"""What `emit` must ask of an object format: the names of symbols, and the sections of functions and data."""

from __future__ import annotations

from enum import Enum, auto
from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.fragments import Fragment, Section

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

    def name(self, item: ir.Global) -> str:
        """Its symbol."""
        raise NotImplementedError

    def local_alias(self, item: ir.Global) -> str:
        """A second name, which no other library's definition can preempt; or "" if it needs none."""
        raise NotImplementedError

    def label(self, stem: str) -> str:
        """A name of the compiler's own, which stays out of the table of symbols."""
        raise NotImplementedError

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
        raise NotImplementedError

    def debug_section(self, name: str) -> Section:
        """One of DWARF's, such as `info` or `line`."""
        raise NotImplementedError

    def personality_pointer(self, personality: ir.Global) -> str:
        """The name of a variable that holds a personality's address, and that all files share."""
        raise NotImplementedError

    def shared_section(self, name: str) -> Section:
        """For such a variable."""
        raise NotImplementedError

    def notes(self) -> list[Fragment]:
        """What the module's metadata says to the linker, and to whoever reads the file."""
        raise NotImplementedError

    def ending(self) -> list[Fragment]:
        """The last of a file that an operating system may load."""
        raise NotImplementedError
