"""What `-report` gathers of each input. It is plain data, which travels from workers and servers."""

from __future__ import annotations


class Footprint:
    """One function's own needs, and the names that it uses."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.code: int | None = None  # In bytes. It stays None if its inline assembly cannot be read.
        self.frame = 0  # The most bytes of stack, but for dynamic allocas.
        self.below_stack = 0  # As `FrameInfo.below`.
        self.calls: list[str] = []
        self.tail_calls: list[str] = []  # Those that it makes once its frame is gone.
        self.calls_indirectly = False
        self.has_dynamic_alloca = False
        self.has_assembly = False  # Whether it has inline assembly that may call, or move the stack pointer.
        self.references: list[str] = []  # All symbols that its code names, those of callees too.


class Definition:
    """A function, a variable, an alias or an ifunc that an input defines."""

    def __init__(self, name: str, section: str, memory: str) -> None:
        self.name = name
        self.section = section
        self.memory = memory  # That of `Emitter.memory_of`.
        self.internal = False
        self.weak = False
        self.replaceable = False  # Whether the linker may prefer a definition that does something else.
        self.aliasee = ""  # What it is another name for.
        self.footprint: Footprint | None = None


class Unit:
    """One input."""

    def __init__(self, definitions: list[Definition]) -> None:
        self.file = ""
        self.definitions = {definition.name: definition for definition in definitions}
