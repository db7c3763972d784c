"""Gives each chunk its address, and each section its bytes.

The size of a tail may depend on addresses anywhere, so all are measured again until none changes. That ends, since
numbers and instructions only ever grow, and padding depends only on what is before it.
"""

from __future__ import annotations

from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.contents import Chunk, Contents, Fixup, Location, failure
from pyllc.mc.assemble.fixups import Resolver
from pyllc.mc.assemble.leb import leb
from pyllc.mc.assemble.values import NoValue

LARGEST_IMAGE: Final = 1 << 31


class Layout:
    def __init__(self, sections: list[Contents], resolver: Resolver) -> None:
        self.sections = sections
        self.resolver = resolver
        self.encoder = resolver.encoder

    def settle(self) -> None:
        growing = [chunk for each in self.sections for chunk in each.chunks if _can_grow(chunk)]
        while True:
            for contents in self.sections:
                self._place(contents)
            if not any([self._grow(chunk) for chunk in growing]):
                return

    def _place(self, contents: Contents) -> None:
        address = 0
        for chunk in contents.chunks:
            chunk.address = address
            address += len(chunk.data)
            tail = chunk.tail
            if isinstance(tail, F.Align):
                gap = -address % tail.size
                chunk.tail_size = gap if tail.most is None or gap <= tail.most else 0
            elif isinstance(tail, F.Padding):
                chunk.tail_size = len(tail.at(address))
            address += chunk.tail_size
        contents.size = address

    def _size(self, instructions: list[F.Instruction]) -> int:
        return sum([self.encoder.encoding(instruction.name).size for instruction in instructions])

    def _grow(self, chunk: Chunk) -> bool:
        """Gives whether its tail needs more room than it had."""
        tail, size = chunk.tail, 0
        try:
            if isinstance(tail, F.Leb):
                size = len(self._leb(chunk, tail))
            elif isinstance(tail, F.Relaxable) and not self.resolver.fits(tail.short, _tail_location(chunk)):
                size = self._size(tail.long)
        except NoValue as reason:
            raise failure(chunk.source, str(reason)) from None
        if size <= chunk.tail_size:
            return False
        chunk.tail_size = size
        return True

    def _leb(self, chunk: Chunk, tail: F.Leb) -> bytes:
        value = self.resolver.evaluator.number(tail.term, _tail_location(chunk))
        return leb(value if tail.signed else value % (1 << 64), tail.signed, chunk.tail_size)

    def fill(self, contents: Contents) -> None:
        """Makes the image and the relocations of a section that is laid out."""
        if contents.section.zero_filled:
            return
        if contents.size > LARGEST_IMAGE:
            raise failure(contents.chunks[0].source, f"a section of {contents.size} bytes is too large")
        image = contents.image
        for chunk in contents.chunks:
            image += chunk.data
            if chunk.tail_size:
                image += self._tail(chunk)
        for fixup in contents.fixups:
            try:
                data = self.resolver.resolve(fixup)
            except NoValue as reason:
                raise failure(fixup.source, str(reason)) from None
            start = fixup.location.address
            image[start : start + len(data)] = data
        contents.relocations.sort(key=lambda relocation: relocation.address)

    def _tail(self, chunk: Chunk) -> bytes:
        """Its bytes. For instructions, that is only their room, and they become fixups."""
        tail, size = chunk.tail, chunk.tail_size
        if isinstance(tail, F.Leb):
            return self._leb(chunk, tail)
        if isinstance(tail, F.Padding):
            return tail.at(_tail_location(chunk).address)
        if isinstance(tail, F.Align) and tail.fill is not None:
            return bytes([tail.fill]) * size
        if isinstance(tail, F.Align) and chunk.contents.section.executable:
            return self.encoder.forms.dialect.padding(size)
        if isinstance(tail, F.Relaxable):
            offset = len(chunk.data)
            for instruction in [tail.short] if size == self._size([tail.short]) else tail.long:
                chunk.contents.fixups.append(Fixup(Location(chunk, offset), instruction, chunk.source))
                offset += self._size([instruction])
        return bytes(size)


def _can_grow(chunk: Chunk) -> bool:
    return isinstance(chunk.tail, (F.Leb, F.Relaxable))


def _tail_location(chunk: Chunk) -> Location:
    return Location(chunk, len(chunk.data))
