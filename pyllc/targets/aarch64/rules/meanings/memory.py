"""Addresses, loads and stores. An atomic operation is a load and then a store, as no other thread runs."""

from __future__ import annotations

from typing import Final

from pyllc.check.meaning.world import World
from pyllc.mir.numbers import Number, as_signed, join, split
from pyllc.mir.types import ones
from pyllc.targets.aarch64.immediates import LOW_TWELVE_BITS
from pyllc.targets.aarch64.rules.meanings.integers import operate
from pyllc.targets.aarch64.rules.meanings.vectors import duplicate, lane_at, lanes_of, shape, with_lane

# By the mnemonic of LSE, without the letters of its ordering.
_UPDATES: Final = {
    "ldadd": "add", "ldclr": "bic", "ldset": "orr", "ldeor": "eor",
    "ldsmax": "smax", "ldsmin": "smin", "ldumax": "umax", "ldumin": "umin",
}  # fmt: skip


def page_of(address: Number) -> Number:
    return address & ~LOW_TWELVE_BITS


def in_page(w: World, page: Number, address: Number) -> Number:
    """A G_ADD_LOW, which is only ever given its own symbol's page."""
    w.expect(page == page_of(address))
    return address


def jump_by_table(w: World, base: Number, index: Number, table: Number) -> Number:
    """Gives what is left in the temporary register. How the entries are stored is up to the emitter."""
    w.expect(base == table)
    w.jump(w.load(table + (index << 3), 8))
    return w.anything(64)


def load(w: World, ending: str, address: Number, size: int) -> Number:
    """`ending` follows `ldr` in the mnemonic, and starts with `s` if the sign is extended."""
    value = w.load(address, size)
    return as_signed(value, 8 * size) if ending.startswith("s") else value


def load_pair(w: World, ending: str, address: Number, size: int) -> tuple[Number, Number]:
    return load(w, ending, address, size), load(w, ending, address + size, size)


def store_pair(w: World, address: Number, size: int, first: Number, second: Number) -> None:
    w.store(address, size, first)
    w.store(address + size, size, second)


def update(w: World, mnemonic: str, address: Number, size: int, operand: Number) -> Number:
    """`swp`, `ldaddal` and their like. Gives what was there."""
    stem, found = mnemonic.rstrip("al"), w.load(address, size)
    new = operand if stem == "swp" else operate(_UPDATES[stem], 8 * size, found, operand & ones(8 * size))
    w.store(address, size, new)
    return found


# Structures. A row is `count` neighbouring registers, and a structure is the same lane of each.


def load_structures(w: World, mnemonic: str, style: str, count: int, address: Number) -> Number:
    """The row that `ld1` to `ld4` give, or `ld1r` to `ld4r`."""
    lanes, bits = shape(style)
    if mnemonic.endswith("r"):
        fields = split(w.load(address, count * bits // 8), bits, count)
        return join([duplicate(style, field) for field in fields], lanes * bits)
    loaded = w.load(address, count * lanes * bits // 8)
    if mnemonic == "ld1":
        return loaded
    elements = split(loaded, bits, count * lanes)
    return join([element for field in range(count) for element in elements[field::count]], bits)


def store_structures(w: World, mnemonic: str, style: str, count: int, address: Number, row: Number) -> None:
    lanes, bits = shape(style)
    if mnemonic != "st1":
        fields = [lanes_of(style, register) for register in split(row, lanes * bits, count)]
        row = join([field[lane] for lane in range(lanes) for field in fields], bits)
    w.store(address, count * lanes * bits // 8, row)


def load_structure(w: World, style: str, count: int, address: Number, row: Number, lane: Number) -> Number:
    """The row, with a new structure in one lane."""
    _, bits = shape(style)
    pairs = zip(split(row, 128, count), split(w.load(address, count * bits // 8), bits, count), strict=True)
    return join([with_lane(style, register, lane, field) for register, field in pairs], 128)


def store_structure(w: World, style: str, count: int, address: Number, row: Number, lane: Number) -> None:
    _, bits = shape(style)
    fields = [lane_at(style, register, lane) for register in split(row, 128, count)]
    w.store(address, count * bits // 8, join(fields, bits))
