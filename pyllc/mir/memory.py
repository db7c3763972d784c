"""What an instruction knows of the memory that it accesses."""

from __future__ import annotations

from typing import Final

from pyllc.ir.module import Global
from pyllc.mir.operands import StackObject

ORDERINGS: Final = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
UNKNOWN_OFFSET: Final = -1


class AliasTags:
    """The references of an access's `!tbaa`, `!alias.scope` and `!noalias` metadata. Any may be empty."""

    def __init__(self, tbaa: str, scopes: str, noalias: str) -> None:
        self.tbaa = tbaa
        self.scopes = scopes
        self.noalias = noalias


class Memory:
    """What an instruction accesses. `ordering` is empty unless it is atomic."""

    def __init__(self, size: int, align: int, space: int = 0, volatile: bool = False, ordering: str = "") -> None:
        self.size = size
        self.align = align
        self.space = space
        self.volatile = volatile
        self.ordering = ordering
        self.invariant = False  # The location can always be read, and never changes.
        self.variable: StackObject | Global | None = None  # The underlying object, where that is known,
        self.offset = UNKNOWN_OFFSET  # and where in it the access starts.
        self.tags: AliasTags | None = None

    @property
    def simple(self) -> bool:
        """Whether it is neither volatile nor atomic."""
        return not self.volatile and not self.ordering

    @property
    def is_spill(self) -> bool:
        return isinstance(self.variable, StackObject) and self.variable.kind == "spill"

    def part(self, offset: int, size: int) -> Memory:
        """The access to `size` bytes at `offset` within this one."""
        align = min(self.align, offset & -offset) if offset else self.align
        part = Memory(size, align, self.space, self.volatile, self.ordering)
        part.variable, part.tags = self.variable, self.tags
        if self.offset != UNKNOWN_OFFSET:
            part.offset = self.offset + offset
        return part

    def joined(self, upper: Memory) -> Memory:
        """One access in the place of this one and of its neighbour above. Both are to spill slots, or neither is."""
        whole = self.part(0, self.size + upper.size)
        whole.tags = None
        if self.variable is not upper.variable and not self.is_spill:
            whole.variable, whole.offset = None, UNKNOWN_OFFSET
        return whole

    def anonymous(self) -> Memory:
        """The same, for an instruction that now stands for several accesses, to any objects."""
        return Memory(self.size, self.align, self.space, self.volatile, self.ordering)
