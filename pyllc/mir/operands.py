"""The operands that name something outside the code: symbols, stack objects, pooled constants and a call's clobbers."""

from __future__ import annotations

from pyllc.ir.module import Global


class Symbol:
    """An address known to the linker. `target` is None for a library function or a label of pyllc's own."""

    def __init__(
        self, name: str, offset: int = 0, target: Global | None = None, block: str = "", modifier: str = ""
    ) -> None:
        self.name = name
        self.offset = offset
        self.target = target
        self.block = block  # The IR name of a block in the function `name`.
        self.modifier = modifier  # Such as `got`. Without one, the operand's kind implies it.

    def plus(self, offset: int) -> Symbol:
        return Symbol(self.name, self.offset + offset, self.target, self.block, self.modifier)

    def modified(self, modifier: str) -> Symbol:
        return Symbol(self.name, self.offset, self.target, self.block, modifier)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Symbol) or self.name != other.name:
            return False
        return self.offset == other.offset and self.block == other.block and self.modifier == other.modifier

    def __hash__(self) -> int:
        return hash(self.name) + self.offset


class StackObject:
    """`kind` is `local`, `spill` or `guard`; or `fixed` or `outgoing`, at a given `offset` among the stack arguments.

    Frame layout gives the first three kinds an offset from the stack pointer.
    """

    def __init__(self, number: int, kind: str, size: int, align: int, offset: int = 0) -> None:
        self.number = number
        self.kind = kind
        self.size = size
        self.align = align
        self.offset = offset

    @property
    def is_argument(self) -> bool:
        return self.kind == "fixed" or self.kind == "outgoing"


class PoolEntry:
    """Read-only data of one function: `size` bytes that hold a number or an address."""

    def __init__(self, number: int, size: int, value: int | Symbol) -> None:
        self.number = number
        self.size = size
        self.value = value


class Clobbers:
    """A call's operand: for each unit of the machine, how many of its low bytes survive the call."""

    def __init__(self, name: str, kept: list[int]) -> None:
        self.name = name
        self.kept = kept
