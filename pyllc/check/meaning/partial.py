"""Numbers of which only some bits are known, as the result of `G_ANYEXT` is.

Each operation keeps the bits that it is sure of. Sums follow Vishwanathan and others, "Sound, Precise, and Fast
Abstract Interpretation with Tristate Numbers".
"""

from __future__ import annotations

from pyllc.mir.numbers import Number
from pyllc.mir.types import ones

EVERY_BIT = -1


class Undecided(Exception):
    """Something that must be known, such as an address, depends on open bits."""


def partly(value: int, unknown: int) -> Number:
    """The number with these bits, but for those that are set in `unknown`. With none, it is a plain integer."""
    return Partial(value & ~unknown, unknown) if unknown else value


def parts(number: Number) -> tuple[int, int]:
    """Its known ones, and its unknown bits."""
    return (number.value, number.unknown) if type(number) is Partial else (number, 0)


def agrees(expected: Number, actual: Number) -> bool:
    """Whether two numbers are the same in the bits that are known in both."""
    a, a_unknown = parts(expected)
    b, b_unknown = parts(actual)
    return (a ^ b) & ~(a_unknown | b_unknown) == 0


def _subtract(left: Number, right: Number) -> Number:
    a, a_unknown = parts(left)
    b, b_unknown = parts(right)
    borrows = (a - b + a_unknown) ^ (a - b - b_unknown)
    return partly(a - b, borrows | a_unknown | b_unknown)


def _less(left: Number, right: Number) -> Number:
    a, a_unknown = parts(left)
    b, b_unknown = parts(right)
    if a_unknown >= 0 and b_unknown >= 0:  # Else there are no bounds.
        if a | a_unknown < b:
            return 1
        if a >= b | b_unknown:
            return 0
    return Partial(0, 1)


class Partial:
    """`unknown` has the open bits, and is negative if they go on for ever. They are 0 in `value`."""

    __slots__ = ("unknown", "value")

    def __init__(self, value: int, unknown: int) -> None:
        self.value = value
        self.unknown = unknown

    def __and__(self, other: Number) -> Number:
        b, b_unknown = parts(other)
        certain = self.value & b
        return partly(certain, (self.value | self.unknown) & (b | b_unknown) & ~certain)

    def __or__(self, other: Number) -> Number:
        b, b_unknown = parts(other)
        certain = self.value | b
        return partly(certain, (self.unknown | b_unknown) & ~certain)

    def __xor__(self, other: Number) -> Number:
        b, b_unknown = parts(other)
        return partly(self.value ^ b, self.unknown | b_unknown)

    def __invert__(self) -> Number:
        return self ^ EVERY_BIT

    def __add__(self, other: Number) -> Number:
        b, b_unknown = parts(other)
        least = self.value + b
        carries = (least + self.unknown + b_unknown) ^ least
        return partly(least, carries | self.unknown | b_unknown)

    def __sub__(self, other: Number) -> Number:
        return _subtract(self, other)

    def __rsub__(self, other: Number) -> Number:
        return _subtract(other, self)

    def __neg__(self) -> Number:
        return _subtract(0, self)

    def __mul__(self, other: Number) -> Number:
        """Only the bits below the lowest unknown one are known."""
        b, b_unknown = parts(other)
        if b == 0 and b_unknown == 0:
            return 0
        unknown = self.unknown | b_unknown
        return partly(self.value * b, -(unknown & -unknown))

    def __lshift__(self, amount: Number) -> Number:
        if type(amount) is Partial:
            return Partial(0, EVERY_BIT)
        return partly(self.value << amount, self.unknown << amount)

    def __rshift__(self, amount: Number) -> Number:
        if type(amount) is Partial:
            return Partial(0, EVERY_BIT)
        return partly(self.value >> amount, self.unknown >> amount)

    def __mod__(self, divisor: Number) -> Number:
        if type(divisor) is int and divisor & (divisor - 1) == 0:
            return self & (divisor - 1)
        return Partial(0, EVERY_BIT)

    def _anything(self, other: Number) -> Number:
        return Partial(0, EVERY_BIT)

    __rand__, __ror__, __rxor__, __radd__, __rmul__ = __and__, __or__, __xor__, __add__, __mul__
    __floordiv__ = __rfloordiv__ = __rmod__ = __rlshift__ = __rrshift__ = _anything

    def __eq__(self, other: Number) -> Number:
        return Partial(0, 1) if agrees(self, other) else 0

    def __ne__(self, other: Number) -> Number:
        return (self == other) ^ 1

    def __hash__(self) -> int:
        raise Undecided

    def __lt__(self, other: Number) -> Number:
        return _less(self, other)

    def __gt__(self, other: Number) -> Number:
        return _less(other, self)

    def __le__(self, other: Number) -> Number:
        return _less(other, self) ^ 1

    def __ge__(self, other: Number) -> Number:
        return _less(self, other) ^ 1

    def bit_length(self) -> Number:
        if self.unknown < 0 or self.value < 0:
            return Partial(0, EVERY_BIT)
        if self.value > self.unknown:
            return self.value.bit_length()
        return Partial(0, ones(self.unknown.bit_length().bit_length()))

    def bit_count(self) -> Number:
        return Partial(0, EVERY_BIT)

    def choose(self, if_true: Number, if_false: Number) -> Number:
        """Where it may be 0 or not, the bits that both sides share."""
        if self.value:
            return if_true
        a, a_unknown = parts(if_true)
        b, b_unknown = parts(if_false)
        return partly(a, a ^ b | a_unknown | b_unknown)

    def __bool__(self) -> bool:
        if not self.value:
            raise Undecided
        return True

    def __index__(self) -> int:
        raise Undecided

    def __repr__(self) -> str:
        return f"{self.value:#x} (with the bits {self.unknown:#x} open)"
