"""What an instruction knows of the memory that it accesses."""

from __future__ import annotations

from typing import Final

ORDERINGS: Final = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")


class Memory:
    """What an instruction accesses. `ordering` is empty unless it is atomic."""

    def __init__(self, size: int, align: int, space: int = 0, volatile: bool = False, ordering: str = "") -> None:
        self.size = size
        self.align = align
        self.space = space
        self.volatile = volatile
        self.ordering = ordering
        self.invariant = False  # The location can always be read, and never changes.

    @property
    def simple(self) -> bool:
        """Whether it is neither volatile nor atomic."""
        return not self.volatile and not self.ordering

    def part(self, offset: int, size: int) -> Memory:
        """The access to `size` bytes at `offset` within this one."""
        align = min(self.align, offset & -offset) if offset else self.align
        return Memory(size, align, self.space, self.volatile, self.ordering)
