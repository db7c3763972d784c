"""Bytes with holes in them, for the numbers that only the assembler or the linker knows."""

from __future__ import annotations

from pyllc.mc import fragments as F
from pyllc.mc.assemble.leb import leb
from pyllc.mc.expressions import Term
from pyllc.mc.plain import Plain


class Buffer(Plain):
    """Each hole has its offset, its size and what goes there. `data` has zeros in its place."""

    def __init__(self, data: bytearray, holes: list[tuple[int, int, Term]]) -> None:
        self.data = data
        self.holes = holes

    @staticmethod
    def empty() -> Buffer:
        return Buffer(bytearray(), [])

    @staticmethod
    def of(size: int, term: Term) -> Buffer:
        buffer = Buffer.empty()
        buffer.number(size, term)
        return buffer

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Buffer) and self.data == other.data and self.holes == other.holes

    def __hash__(self) -> int:
        return hash(bytes(self.data))

    @property
    def size(self) -> int:
        return len(self.data)

    def add(self, data: bytes) -> None:
        self.data.extend(data)

    def byte(self, value: int) -> None:
        self.data.append(value)

    def unsigned(self, value: int) -> None:
        if value < 0x80:
            self.data.append(value)
        else:
            self.data.extend(leb(value))

    def signed(self, value: int) -> None:
        self.data.extend(leb(value, signed=True))

    def number(self, size: int, term: Term) -> None:
        if isinstance(term, int):
            self.data.extend(term.to_bytes(size, "little"))
        else:
            self.holes.append((len(self.data), size, term))
            self.data.extend(bytes(size))

    def extend(self, other: Buffer) -> None:
        for offset, size, term in other.holes:
            self.holes.append((len(self.data) + offset, size, term))
        self.data.extend(other.data)

    def block(self, other: Buffer) -> None:
        """Another, after its length."""
        self.unsigned(other.size)
        self.extend(other)

    def fragments(self) -> list[F.Fragment]:
        out: list[F.Fragment] = []
        data, reached = bytes(self.data), 0
        for offset, size, term in self.holes:
            if offset > reached:
                out.append(F.Bytes(data[reached:offset]))
            out.append(F.Value(size, term))
            reached = offset + size
        if reached < len(data):
            out.append(F.Bytes(data[reached:]))
        return out
