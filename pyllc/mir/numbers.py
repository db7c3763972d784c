"""The numbers that meanings compute with.

A `Number` is a mathematical integer: an `int`, or an object with the same operators and a `choose` method, such as a
solver's term. Its value may not be known, so a meaning never branches on one. It uses `choose`, and combines truth
values, which are 0 or 1, with `&`, `|` and `^ 1`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from pyllc.mir.types import ones

Number: TypeAlias = Any


def is_plain(value: Number) -> bool:
    """Whether it is a Python integer, and not something that stands for one."""
    return type(value) is int or type(value) is bool


def choose(condition: Number, if_true: Number, if_false: Number) -> Number:
    """Any condition but 0 is true."""
    if is_plain(condition):
        return if_true if condition else if_false
    return condition.choose(if_true, if_false)


def minimum(a: Number, b: Number) -> Number:
    return choose(a < b, a, b)


def maximum(a: Number, b: Number) -> Number:
    return choose(a < b, b, a)


def absolute(value: Number) -> Number:
    return choose(value < 0, -value, value)


def as_signed(value: Number, bits: int) -> Number:
    """The low `bits` of a value, read as two's complement."""
    return (value & ones(bits - 1)) - (value & 1 << (bits - 1))


def as_unsigned(value: Number, bits: int) -> Number:
    return value & ones(bits)


def clamp_signed(value: Number, bits: int) -> Number:
    """The nearest number that `bits` bits of two's complement hold."""
    return minimum(maximum(value, -1 << (bits - 1)), ones(bits - 1))


def clamp_unsigned(value: Number, bits: int) -> Number:
    return minimum(maximum(value, 0), ones(bits))


def split(value: Number, bits: int, count: int) -> list[Number]:
    """`count` unsigned parts of `bits` bits, the lowest first."""
    mask = ones(bits)
    return [value >> (index * bits) & mask for index in range(count)]


def join(parts: Sequence[Number], bits: int) -> Number:
    """The reverse of `split`. Each part is cut to size."""
    mask = ones(bits)
    whole: Number = parts[0] & mask
    for index in range(1, len(parts)):
        whole = whole | (parts[index] & mask) << (index * bits)
    return whole
