"""The kinds of operand that AArch64's declarations name, and the spelling of its symbols."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.expressions import Ref, Term
from pyllc.mc.kinds import Choice, Distance, Kind, Number, listed
from pyllc.mir.types import log2
from pyllc.targets.aarch64.mc import numbers
from pyllc.targets.aarch64.mc.register_kinds import ZERO, register_kind

# llvm-mc takes a symbol of such a name for a register, unless it is quoted.
REGISTER_LIKE: Final = (
    r"(?i)(?:[xwbhsdqvzp]\d+|pn\d+|w?sp|[xw]zr|fp|lr|ip[01]|za[hv]?\d*|zt0|nzcv|vg|ffr|fp[cms]r)(?:\.[\w.$]*)?"
)
FIRST_VECTOR_IN_DWARF: Final = 64
NOP: Final = b"\x1f\x20\x03\xd5"
LANE_BYTES: Final = {"b": 1, "h": 2, "s": 4, "d": 8, "q": 16}
CONDITIONS: Final = "eq ne hs lo mi pl vs vc hi ls ge lt gt le al nv".split()
CONDITION_CODES: Final[dict[int | str, int]] = {word: code for code, word in enumerate(CONDITIONS)}
CONDITION_CODES.update({"cs": 2, "cc": 3})
# The fields that tell the sizes of floats apart, by their bytes. Two operands have `binary` and `group` around one.
FLOAT_FIELDS: Final = {
    "binary": {2: "10", 4: "01", 8: "11"},
    "group": {2: "00", 4: "11", 8: "11"},
    "unary": {2: "111100", 4: "010000", 8: "110000"},
}
SHIFTS: Final = ["lsl", "lsr", "asr", "ror"]

KINDS: Final = [
    Distance("call", -(1 << 27), (1 << 27) - 4, step=4),
    Distance("jump", -(1 << 27), (1 << 27) - 4, step=4),
    Distance("branch19", -(1 << 20), (1 << 20) - 4, step=4),
    Distance("branch14", -(1 << 15), (1 << 15) - 4, step=4),
    Distance("literal", -(1 << 20), (1 << 20) - 4, step=4),
    Distance("nearby", -(1 << 20), (1 << 20) - 1),
    numbers.Relocated("page", 21, "- pg_hi21 got gottprel tlsdesc tlv"),
    *[numbers.AddressPart(f"quarter{n}", n) for n in range(4)],
    numbers.Relocated("high12", 12, "tprel_hi12"),
    numbers.Relocated("descriptor", 0, "-"),
    numbers.Arithmetic("arithmetic"),
    numbers.ByteMask("byte_mask"),
    Choice("condition", 4, CONDITION_CODES),
    # For an alias such as `cset`, which encodes the opposite of what it says.
    Choice("opposite", 4, {word: code ^ 1 for word, code in CONDITION_CODES.items() if word not in ("al", "nv")}),
    listed("shift", 2, SHIFTS[:3]),
    listed("shift_or_rotate", 2, SHIFTS),
    listed("extend", 3, "uxtb uxth uxtw - sxtb sxth sxtw".split()),
    listed("extend_word", 3, "- - uxtw - - - sxtw".split()),
    listed("extend_whole", 3, "- - - uxtx - - - sxtx".split()),
    listed("over_ones", 1, [8, 16]),
]


def _lane_bytes(style: str) -> int:
    return LANE_BYTES[style[-1]]


def _left_shift(name: str, style: str) -> Kind:
    bits = 8 * _lane_bytes(style)
    return Choice(name, 7, {amount: bits + amount for amount in range(bits)})


def _right_shift(name: str, style: str) -> Kind:
    bits = 8 * _lane_bytes(style)
    return Choice(name, 7, {amount: 2 * bits - amount for amount in range(1, bits + 1)})


def _lane(name: str, style: str) -> Kind:
    """Its code is the offset of the lane, in bytes."""
    size = _lane_bytes(style)
    return Choice(name, 4, {lane: lane * size for lane in range(16 // size)})


def _sized_lane(name: str, style: str) -> Kind:
    """The lowest 1 of its code tells the size."""
    size = _lane_bytes(style)
    return Choice(name, 5, {lane: (2 * lane + 1) * size for lane in range(16 // size)})


def _stored_lane(name: str, style: str) -> Kind:
    """As `ld1` has it: two bits of size, then the offset. Lanes of eight bytes are those of four, at an odd offset."""
    size = _lane_bytes(style)
    first = min(log2(size), 2) << 4 | int(size == 8)
    return Choice(name, 6, {lane: first + lane * size for lane in range(16 // size)})


def _system(name: str, table: str) -> Kind:
    from pyllc.targets.aarch64.mc.system import system_kind

    return system_kind(name, table)


# Kinds with a parameter, such as `logical.32` or `left.4s`. Each is made when a declaration first names it.
FAMILIES: Final[dict[str, Callable[[str, str], Kind]]] = {
    "below": lambda name, count: Number(name, 0, int(count) - 1),
    "halfword": lambda name, bits: listed(name, 2, range(0, int(bits), 16)),
    "byte": lambda name, bits: listed(name, 2, range(0, int(bits), 8)),
    "logical": lambda name, bits: numbers.Logical(name, int(bits)),
    "only_logical": lambda name, bits: numbers.OnlyLogical(name, int(bits)),
    "wide": lambda name, bits: numbers.Wide(name, int(bits), inverted=False),
    "inverted": lambda name, bits: numbers.Wide(name, int(bits), inverted=True),
    "float": lambda name, bits: numbers.Float(name, int(bits)),
    "offset": lambda name, size: numbers.Offset(name, int(size)),
    "scaled": lambda name, size: numbers.Scaled(name, int(size)),
    "scale": lambda name, size: Choice(name, 1, {log2(int(size)): 1, 0: 0}),
    "left": _left_shift,
    "right": _right_shift,
    "lane": _lane,
    "sized_lane": _sized_lane,
    "stored_lane": _stored_lane,
    "system": _system,
}


def _field(name: str, style: str) -> str:
    """The bits of a field that follows from an arrangement such as `4s`, or from the letter of a scalar."""
    size, is_scalar = _lane_bytes(style), len(style) == 1
    if name == "Q":
        return "1" if is_scalar or int(style[:-1]) * size == 16 else "0"
    if name == "scalar":
        return "1" if is_scalar else "0"
    if name == "double":
        return "1" if size == 8 else "0"
    if name in FLOAT_FIELDS:
        return FLOAT_FIELDS[name][size]
    if name == "bytes":
        return f"{size:05b}"
    assert name == "size", f"there is no field '{name}'"
    return f"{log2(size):02b}"


class AArch64Dialect(Dialect):
    def __init__(self) -> None:
        super().__init__("//", KINDS)
        self._registers: dict[tuple[str, str, str], Kind] = {}

    def kind(self, name: str) -> Kind | None:
        family, _, parameter = name.partition(".")
        if name not in self.kinds and family in FAMILIES and parameter:
            self.kinds[name] = FAMILIES[family](name, parameter)
        return super().kind(name)

    def register_kind(self, cls: str, names: list[str], variant: str, style: str) -> Kind:
        key = cls, variant, style
        if key not in self._registers:
            self._registers[key] = register_kind(cls, variant, style)
        return self._registers[key]

    def bits(self, declared: str) -> str:
        return re.sub(r"(\w+)\.(\w+)", lambda word: _field(word[1], word[2]), declared)

    def padding(self, size: int) -> bytes:
        return bytes(size % len(NOP)) + NOP * (size // len(NOP))

    def dwarf_register(self, number: int) -> str:
        """By its smallest view, as llc has it."""
        if number >= FIRST_VECTOR_IN_DWARF:
            return f"b{number - FIRST_VECTOR_IN_DWARF}"
        return "wsp" if number == ZERO else f"w{number}"

    def operand(self, term: Term) -> str:
        if not isinstance(term, Ref):
            return self.term(term)
        text = self.reference(Ref(term.name, term.addend))
        if not term.name.startswith(".") and re.fullmatch(REGISTER_LIKE, term.name):
            text = f'"{term.name}"{text[len(term.name) :]}'
        if term.modifier.startswith("abs_"):
            return f"#:{term.modifier}:{text}"
        return f":{term.modifier}:{text}" if term.modifier else text


DIALECT: Final = AArch64Dialect()
