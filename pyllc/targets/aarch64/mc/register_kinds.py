"""How registers are written and encoded.

A style is the letter of a view (`w`, `h`), an arrangement (`4s`), or `v` and the letter of one lane (`vs`).
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.mc.fragments import Operand
from pyllc.mc.kinds import Kind, Register

if TYPE_CHECKING:
    from pyllc.mc.parse.tokens import Tokens

COUNT: Final = 32  # Of the codes of a register.
ZERO: Final = 31  # The numbers of the zero register and of sp in their bank. They share the code 31.
STACK: Final = 32
X_ALIASES: Final = {"ip0": 16, "ip1": 17, "fp": 29, "lr": 30}


class General(Register):
    """With the variant `sp`, the code 31 is the stack pointer. With `nonzero` it is none, nor with `even`."""

    def __init__(self, view: str, variant: str) -> None:
        names = {number: f"{view}{number}" for number in range(0, ZERO, 2 if variant == "even" else 1)}
        if variant == "sp":
            names[STACK] = "sp" if view == "x" else "wsp"
        elif not variant:
            names[ZERO] = f"{view}zr"
        super().__init__(f"{view}+{variant}" if variant else view, 5, names)
        if view == "x":
            self.numbers.update(X_ALIASES)

    def encode(self, value: int | str) -> int:
        assert isinstance(value, int)
        return min(value, ZERO)


class Neighbours(Register):
    """`count` vector registers in a row, known by the first. They may also be read as a range: `v0.4s-v3.4s`."""

    def __init__(self, name: str, member: Register, count: int) -> None:
        rows = {first: [member.names[(first + n) % COUNT] for n in range(count)] for first in range(COUNT)}
        super().__init__(name, 5, {first: ", ".join(row) for first, row in rows.items()})
        self.member = member
        self.count = count
        self.needs = member.needs

    def parse(self, tokens: Tokens) -> Operand | None:
        first = self.member.parse(tokens)
        if not isinstance(first, int):
            return None
        if tokens.accept("-"):
            return first if self.member.parse(tokens) == first + self.count - 1 else None
        for n in range(1, self.count):
            if not tokens.accept(",") or self.member.parse(tokens) != (first + n) % COUNT:
                return None
        return first


def _vector(style: str, count: int = COUNT) -> Register:
    if len(style) == 1:
        kind = Register(style, 5, {number: f"{style}{number}" for number in range(COUNT)})
        kind.needs = "fp-armv8"
        return kind
    suffix = style.removeprefix("v")
    kind = Register(f"v.{suffix}", 5, {number: f"v{number}.{suffix}" for number in range(count)})
    kind.needs = "neon"
    return kind


def register_kind(cls: str, variant: str, style: str) -> Register:
    """A class such as `qqq` has a letter for each register of a row."""
    if cls in ("w", "x"):
        return General(style or cls, variant)
    if cls == "q_low":
        return _vector(style, COUNT // 2)
    member = _vector(style or cls)
    return member if len(cls) == 1 else Neighbours(cls, member, len(cls))


def arrangement_of(kind: Kind) -> str:
    """Such as `4s`, or `s` for one lane; nothing for any kind but a vector register or a row of them."""
    name = kind.member.name if isinstance(kind, Neighbours) else kind.name
    return name.removeprefix("v.") if name.startswith("v.") else ""


def without_arrangement(kind: Kind) -> Kind:
    """The same registers, written `v0`."""
    if isinstance(kind, Neighbours):
        return Neighbours(kind.name, _bare(kind.member), kind.count)
    return _bare(kind) if isinstance(kind, Register) and arrangement_of(kind) else kind


def _bare(kind: Register) -> Register:
    return Register("v", kind.width, {number: f"v{number}" for number in kind.names})
