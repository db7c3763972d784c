"""The kinds of operand that Xtensa's declarations name."""

from __future__ import annotations

from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.kinds import Distance, Kind, Number, Register, listed
from pyllc.targets.xtensa.immediates import SIGNED_TESTS, UNSIGNED_TESTS

NOP: Final = b"\xf0\x20\x00"
SHORT_PADDING: Final = [b"", b"\0", b"\x3d\xf0"]  # No instruction has one byte, and `nop.n` has two.


def _numbered(prefix: str, first: int, count: int, start: int = 0) -> dict[int | str, int]:
    return {f"{prefix}{start + n}": first + n for n in range(count)}


SPECIAL_REGISTERS: Final[dict[int | str, int]] = {
    "lbeg": 0, "lend": 1, "lcount": 2, "sar": 3, "br": 4, "litbase": 5, "scompare1": 12, "acclo": 16, "acchi": 17,
    **_numbered("m", 32, 4), "prefctl": 40, "windowbase": 72, "windowstart": 73, "ptevaddr": 83, "mmid": 89,
    "rasid": 90, "itlbcfg": 91, "dtlbcfg": 92, "eraccess": 95, "ibreakenable": 96, "memctl": 97, "cacheattr": 98,
    "atomctl": 99, "ddr": 104, "mepc": 106, "meps": 107, "mesave": 108, "mesr": 109, "mecr": 110, "mevaddr": 111,
    **_numbered("ibreaka", 128, 2), **_numbered("dbreaka", 144, 2), **_numbered("dbreakc", 160, 2), "configid0": 176,
    **_numbered("epc", 177, 7, 1), "depc": 192, **_numbered("eps", 194, 6, 2), "configid1": 208,
    **_numbered("excsave", 209, 7, 1), "cpenable": 224, "interrupt": 226, "intset": 226, "intclear": 227,
    "intenable": 228, "ps": 230, "vecbase": 231, "exccause": 232, "debugcause": 233, "ccount": 234, "prid": 235,
    "icount": 236, "icountlevel": 237, "excvaddr": 238, **_numbered("ccompare", 240, 3), **_numbered("misc", 244, 4),
}  # fmt: skip
USER_REGISTERS: Final[dict[int | str, int]] = {
    "expstate": 230, "threadptr": 231, "fcr": 232, "fsr": 233, "f64r_lo": 234, "f64r_hi": 235, "f64s": 236,
}  # fmt: skip


def _by_name_or_number(name: str, named: dict[int | str, int]) -> Kind:
    kind = listed(name, 8, range(256))
    kind.codes.update(named)
    return kind


def _registers(name: str, width: int, prefix: str, numbers: range) -> Kind:
    return Register(name, width, {number: f"{prefix}{number}" for number in numbers})


KINDS: Final = [
    Distance("call", -(1 << 19), (1 << 19) - 4, step=4, ahead=4, align=4),
    Distance("jump", -(1 << 17), (1 << 17) - 1, ahead=4),
    Distance("branch12", -2048, 2047, ahead=4),
    Distance("branch8", -128, 127, ahead=4),
    Distance("ahead8", 0, 255, ahead=4),
    Distance("ahead6", 0, 63, ahead=4),
    Distance("literal", -(1 << 18), -4, step=4, ahead=3, align=4),
    listed("signed_test", 4, sorted(SIGNED_TESTS)),
    listed("unsigned_test", 4, [32768, 65536, *sorted(UNSIGNED_TESTS)[:-2]]),
    listed("narrow_step", 4, [-1, *range(1, 16)]),
    Number("narrow_constant", -32, 95),
    Number("below_frame", -64, -4, step=4),
    _by_name_or_number("special", SPECIAL_REGISTERS),
    _by_name_or_number("user", USER_REGISTERS),
    # The first of four or eight boolean registers.
    _registers("four_booleans", 4, "b", range(0, 16, 4)),
    _registers("eight_booleans", 4, "b", range(0, 16, 8)),
    # MAC16's registers: any, one that can be a multiply's first factor, and one that can be its second.
    _registers("mac", 2, "m", range(4)),
    _registers("mac_x", 1, "m", range(2)),
    _registers("mac_y", 1, "m", range(2, 4)),
    listed("halves", 2, ["ll", "hl", "lh", "hh"]),
]


class XtensaDialect(Dialect):
    def register_kind(self, cls: str, names: list[str], variant: str, style: str) -> Kind:
        kind = Register(cls, 4, dict(enumerate(names)))
        if cls == "a":
            kind.numbers["sp"] = 1
        return kind

    def padding(self, size: int) -> bytes:
        return NOP * (size // len(NOP)) + SHORT_PADDING[size % len(NOP)]


DIALECT: Final = XtensaDialect("#", KINDS)
