"""What can be said of floats by integer arithmetic on their bits, and so be proved. `n` is their size."""

from __future__ import annotations

from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.arithmetic import RELATIONS
from pyllc.mir.numbers import Number, choose, maximum, minimum
from pyllc.mir.types import ones


def is_nan(n: int, x: Number) -> Number:
    return x & ones(n - 1) > IEEE_FORMATS[n].infinity


def is_signalling(n: int, x: Number) -> Number:
    return is_nan(n, x) & (x & IEEE_FORMATS[n].quiet == 0)


def is_zero(n: int, x: Number) -> Number:
    return x & ones(n - 1) == 0


def rank(n: int, x: Number) -> Number:
    """An integer that compares as the float does, unless that is a NaN. Both zeros have the rank 0."""
    size = x & ones(n - 1)
    return choose(x >> (n - 1), -size, size)


def compare_floats(predicate: str, n: int, a: Number, b: Number) -> Number:
    """Whether a predicate of `G_FCMP` holds."""
    if predicate == "true" or predicate == "false":
        return predicate == "true"
    unordered = is_nan(n, a) | is_nan(n, b)
    if predicate == "uno":
        return unordered
    if predicate == "ord":
        return unordered ^ 1
    related = RELATIONS[predicate[1:]](rank(n, a), rank(n, b))
    return related | unordered if predicate.startswith("u") else related & (unordered ^ 1)


def lesser(n: int, a: Number, b: Number) -> Number:
    """Of two floats that are no NaNs. The negative zero is below the positive one."""
    return choose(rank(n, a) == rank(n, b), a | b, choose(rank(n, a) < rank(n, b), a, b))


def greater(n: int, a: Number, b: Number) -> Number:
    return choose(rank(n, a) == rank(n, b), a & b, choose(rank(n, a) < rank(n, b), b, a))


def to_integer(n: int, x: Number, bits: int) -> Number:
    """A float without its fraction. A NaN gives 0, and what is too large for `bits` bits stays too large."""
    form = IEEE_FORMATS[n]
    size = x & ones(n - 1)
    significand = x & ones(form.fraction_bits) | 1 << form.fraction_bits
    exponent = choose(size == form.infinity, bits + 1, (size >> form.fraction_bits) - form.bias)
    whole = significand << minimum(maximum(exponent, 0), bits + 1) >> form.fraction_bits
    whole = choose((exponent < 0) | is_nan(n, x), 0, whole)
    return choose(x >> (n - 1), -whole, whole)
