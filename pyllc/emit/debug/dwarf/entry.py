"""A debugging information entry. Until its unit is written, it names another by the metadata that the other is for."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.ir.metadata import Node
from pyllc.mc.assemble.leb import leb
from pyllc.mc.plain import Plain

# The name and the form; and the value's bytes, or the text of a string, or the metadata reference of a link.
# A list of ranges or of locations has its contents here, and goes to its own section later.
Attribute = tuple[int, int, bytes | str | Buffer]
FIXED_FORMS: Final = ((1, DW.FORM_data1), (2, DW.FORM_data2), (4, DW.FORM_data4), (8, DW.FORM_data8))


class Entry(Plain):
    """`node` is the reference by which links find it, if any may. Its methods add nothing for what is absent."""

    def __init__(self, tag: int, node: str, attributes: list[Attribute], children: list[Entry]) -> None:
        self.tag = tag
        self.node = node
        self.attributes = attributes
        self.children = children

    @staticmethod
    def new(tag: int, node: str = "") -> Entry:
        return Entry(tag, node, [], [])

    def add(self, name: int, form: int, value: bytes | str | Buffer) -> None:
        self.attributes.append((name, form, value))

    def flag(self, name: int, holds: bool = True) -> None:
        if holds:
            self.add(name, DW.FORM_flag_present, b"")

    def number(self, name: int, value: int) -> None:
        """One that is not negative."""
        for size, form in FIXED_FORMS:
            if value >> 8 * size == 0:
                self.add(name, form, value.to_bytes(size, "little"))
                return

    def positive(self, name: int, value: int) -> None:
        if value > 0:
            self.number(name, value)

    def constant(self, name: int, value: int, bits: int) -> None:
        """A value of the source, which a debugger extends by the sign that it has here."""
        if -(1 << 63) <= value < 1 << 64:
            self.add(name, DW.FORM_sdata if value < 0 else DW.FORM_udata, leb(value, signed=value < 0))
        else:
            self.raw_bytes(name, value, bits)

    def raw_bytes(self, name: int, value: int, bits: int) -> None:
        size = (bits + 7) // 8
        self.add(name, DW.FORM_block, leb(size) + (value % (1 << 8 * size)).to_bytes(size, "little"))

    def string(self, name: int, text: str) -> None:
        if text:
            self.add(name, DW.FORM_strp, text)

    def link(self, name: int, node: Node) -> None:
        if node.reference and node.kind:
            self.add(name, DW.FORM_ref4, node.reference)

    def expression(self, name: int, code: Buffer) -> None:
        value = Buffer.empty()
        value.block(code)
        self.add(name, DW.FORM_exprloc, value if value.holes else bytes(value.data))
