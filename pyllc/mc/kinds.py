"""The kinds of operand: what each may be, how it is written and read, and which bits stand for it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyllc.mc.expressions import Ref
from pyllc.mc.fragments import Operand

if TYPE_CHECKING:
    from pyllc.mc.parse.tokens import Tokens


class Kind:
    """`width` is the number of bits that `encode` gives.

    `modifiers` are those that a symbol may have here, with "" for none. Machine IR implies the first. An operand with
    no modifiers is never a symbol.
    """

    def __init__(self, name: str, width: int) -> None:
        self.name = name
        self.width = width
        self.modifiers: list[str] = []
        self.needs = ""  # A feature without which no instruction has such an operand.

    def values(self) -> Sequence[int | str]:
        """All that it accepts."""
        raise NotImplementedError

    def accepts(self, value: int | str) -> bool:
        raise NotImplementedError

    def encode(self, value: int | str) -> int:
        """For a value that it accepts."""
        raise NotImplementedError

    def text(self, value: int | str) -> str:
        return str(value)

    def parse(self, tokens: Tokens) -> Operand | None:
        """Reads an operand of this shape, which may yet be out of range. None if there is none."""
        return tokens.operand()

    def takes_symbol(self, symbol: Ref) -> bool:
        return symbol.modifier in self.modifiers

    def relocated(self, address: Any) -> Any:
        """What an instruction's meaning sees of a symbol's address here, such as its low bits. It is any `Number`."""
        return address


class Number(Kind):
    """From `low` to `high`, in steps of `step`. The bits count the steps from `zero`, in two's complement."""

    def __init__(self, name: str, low: int, high: int, step: int = 1, zero: int = 0, modifiers: str = "") -> None:
        super().__init__(name, ((high - min(low, zero)) // step).bit_length())
        self.low = low
        self.high = high
        self.step = step
        self.zero = zero
        self.modifiers = ["" if word == "-" else word for word in modifiers.split()]

    def values(self) -> Sequence[int | str]:
        return range(self.low, self.high + 1, self.step)

    def accepts(self, value: int | str) -> bool:
        return isinstance(value, int) and self.low <= value <= self.high and (value - self.low) % self.step == 0

    def encode(self, value: int | str) -> int:
        assert isinstance(value, int)
        return (value - self.zero) // self.step & ((1 << self.width) - 1)


class Distance(Number):
    """An address, which is encoded as its distance from the instruction: more exactly, from `origin`."""

    def __init__(self, name: str, low: int, high: int, step: int = 1, ahead: int = 0, align: int = 1) -> None:
        super().__init__(name, low, high, step, 0, "-")
        self.ahead = ahead
        self.align = align

    def origin(self, address: int) -> int:
        return (address + self.ahead) & -self.align

    def parse(self, tokens: Tokens) -> Operand | None:
        """A bare number is refused, as assemblers disagree on whether it is an address or a distance."""
        operand = tokens.operand()
        return None if isinstance(operand, int) else operand


class Choice(Kind):
    """One of some numbers or words, each with its code. Words are in lower case, and are read in either."""

    def __init__(self, name: str, width: int, codes: dict[int | str, int]) -> None:
        super().__init__(name, width)
        self.codes = codes

    def values(self) -> Sequence[int | str]:
        return list(self.codes)

    def accepts(self, value: int | str) -> bool:
        return value in self.codes

    def encode(self, value: int | str) -> int:
        return self.codes[value]

    def parse(self, tokens: Tokens) -> Operand | None:
        word = tokens.peek().lower()
        if word in self.codes:
            tokens.take()
            return word
        operand = tokens.operand()
        return operand if isinstance(operand, int) else None


def listed(name: str, width: int, values: Sequence[int | str]) -> Choice:
    """A choice whose codes count up from 0. The word `-` leaves one out."""
    return Choice(name, width, {value: code for code, value in enumerate(values) if value != "-"})


class Register(Kind):
    """`names` has the text of each register, by its number. The low bits of that number are its code."""

    def __init__(self, name: str, width: int, names: dict[int, str]) -> None:
        super().__init__(name, width)
        self.names = names
        self.numbers = {name: number for number, name in names.items()}  # It may have more names, which are only read.

    def values(self) -> Sequence[int | str]:
        return list(self.names)

    def accepts(self, value: int | str) -> bool:
        return value in self.names

    def encode(self, value: int | str) -> int:
        assert isinstance(value, int)
        return value & ((1 << self.width) - 1)

    def text(self, value: int | str) -> str:
        assert isinstance(value, int)
        return self.names[value]

    def parse(self, tokens: Tokens) -> Operand | None:
        return self.numbers.get(tokens.take().lower())


def plain_number(name: str) -> Number | None:
    """The kinds that need no table: `u6` and `s9` by their bits, `u12x4` in steps of 4, and `1..16` counted from 1."""
    if bounds := re.fullmatch(r"(-?\d+)\.\.(-?\d+)", name):
        return Number(name, int(bounds[1]), int(bounds[2]), 1, int(bounds[1]))
    field = re.fullmatch(r"([us])(\d+)(?:x(\d+))?", name)
    if field is None:
        return None
    count, step = 1 << int(field[2]), int(field[3] or "1")
    low = -count // 2 if field[1] == "s" else 0
    return Number(name, low * step, (low + count - 1) * step, step)
