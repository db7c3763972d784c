"""Lists of ranges and of locations, as DWARF 4 and 5 encode them.

Where the offsets within a function are known, they follow one base address. Where they are not, each range has two
addresses: a difference of labels would be of unknown length, and a linker that shortens code could not correct it.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.listing import Listing
from pyllc.mc.expressions import Ref
from pyllc.mir.types import ones

# The kinds of entry in DWARF 5.
END_OF_LIST: Final = 0
OFFSET_PAIR: Final = 4
BASE_ADDRESS: Final = {"ranges": 5, "locations": 6}
START_END: Final = {"ranges": 6, "locations": 7}
LONGEST_DESCRIPTION: Final = 0xFFFF  # That DWARF 4 has room for.


class ListWriter:
    """`kind` is `ranges` or `locations`, and `word` is the bytes of an address."""

    def __init__(self, kind: str, version: int, word: int) -> None:
        self.kind = kind
        self.is_tagged = version >= 5  # Whether each entry starts with its kind.
        self.word = word
        self.out = Buffer.empty()

    def add_addresses(self, start: Ref, end: Ref) -> None:
        if self.is_tagged:
            self.out.byte(START_END[self.kind])
        self.out.number(self.word, start)
        self.out.number(self.word, end)

    def add(self, listing: Listing, start: int, end: int, description: Buffer | None = None) -> None:
        """The code between two points."""
        if description is not None and description.size > LONGEST_DESCRIPTION:
            return
        if not listing.offsets:
            self.add_addresses(listing.address(start), listing.address(end))
        elif listing.offset(start) < listing.offset(end):
            self._add_offsets(listing.start_label, listing.offset(start), listing.offset(end))
        else:
            return
        if description is not None and self.is_tagged:
            self.out.block(description)
        elif description is not None:
            self.out.number(2, description.size)
            self.out.extend(description)

    def _add_offsets(self, base: str, start: int, end: int) -> None:
        out = self.out
        if not out.size:
            out.add(bytes([BASE_ADDRESS[self.kind]]) if self.is_tagged else ones(8 * self.word).to_bytes(self.word))
            out.number(self.word, Ref(base))
        if self.is_tagged:
            out.byte(OFFSET_PAIR)
            out.unsigned(start)
            out.unsigned(end)
        else:
            out.number(self.word, start)
            out.number(self.word, end)

    def finish(self) -> Buffer:
        self.out.add(bytes([END_OF_LIST]) if self.is_tagged else bytes(2 * self.word))
        return self.out
