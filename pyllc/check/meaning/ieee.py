"""IEEE 754 arithmetic on the bits of plain numbers: each operation is done exactly, and rounded to nearest even."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Final

from pyllc.ir.floats import IEEE_FORMATS, FloatFormat
from pyllc.mir.types import ones

HALF: Final = Fraction(1, 2)


class Real:
    """A float's value, or an exact result. Its `size` means nothing if it is infinite or no number."""

    def __init__(self, negative: bool, size: Fraction = Fraction(), infinite: bool = False, nan: bool = False) -> None:
        self.negative = negative
        self.size = size
        self.infinite = infinite
        self.nan = nan

    @property
    def zero(self) -> bool:
        return not (self.size or self.infinite or self.nan)

    @property
    def value(self) -> Fraction:
        return -self.size if self.negative else self.size


NAN: Final = Real(False, nan=True)


def _power_of_two(exponent: int) -> Fraction:
    return Fraction(1 << exponent) if exponent >= 0 else Fraction(1, 1 << -exponent)


def decode(form: FloatFormat, bits: int) -> Real:
    negative, rest = bits >= form.sign, bits & ~form.sign
    if rest >= form.infinity:
        return NAN if rest > form.infinity else Real(negative, infinite=True)
    exponent, significand = rest >> form.fraction_bits, rest & ones(form.fraction_bits)
    if exponent:
        significand |= 1 << form.fraction_bits
    return Real(negative, significand * _power_of_two(max(exponent, 1) - form.bias - form.fraction_bits))


def encode(form: FloatFormat, real: Real) -> int:
    """The nearest float."""
    sign = form.sign if real.negative else 0
    if real.nan:
        return form.infinity | form.quiet
    if real.infinite:
        return sign | form.infinity
    if real.zero:
        return sign
    exponent = real.size.numerator.bit_length() - real.size.denominator.bit_length()
    if real.size < _power_of_two(exponent):
        exponent -= 1
    exponent = max(exponent, 1 - form.bias)
    significand = round(real.size * _power_of_two(form.fraction_bits - exponent))
    # The significand's leading one, and any carry out of it, add to the exponent's field.
    return sign | min(((exponent + form.bias - 1) << form.fraction_bits) + significand, form.infinity)


def _add(a: Real, b: Real) -> Real:
    if a.nan or b.nan or (a.infinite and b.infinite and a.negative != b.negative):
        return NAN
    if a.infinite or b.infinite:
        return a if a.infinite else b
    total = a.value + b.value
    return Real(total < 0 or (a.negative and b.negative), abs(total))


def _subtract(a: Real, b: Real) -> Real:
    return _add(a, Real(not b.negative, b.size, b.infinite, b.nan))


def _multiply(a: Real, b: Real) -> Real:
    if a.nan or b.nan or (a.infinite and b.zero) or (a.zero and b.infinite):
        return NAN
    return Real(a.negative != b.negative, a.size * b.size, a.infinite or b.infinite)


def _divide(a: Real, b: Real) -> Real:
    if b.zero or b.infinite or b.nan:
        return _multiply(a, Real(b.negative, infinite=b.zero, nan=b.nan))
    return _multiply(a, Real(b.negative, 1 / b.size))


def _square_root(a: Real) -> Real:
    """It has more bits than any format, and a last one that says whether more would follow."""
    if a.nan or (a.negative and not a.zero):
        return NAN
    if a.infinite or a.zero:
        return a
    extra_bits = 2 * max(IEEE_FORMATS)
    square = a.size.numerator * a.size.denominator << 2 * extra_bits
    root = math.isqrt(square)
    return Real(False, Fraction(2 * root + (root * root != square), a.size.denominator << (extra_bits + 1)))


def _to_integral(rounding: Callable[[Fraction], int]) -> Callable[[Real], Real]:
    return lambda a: Real(a.negative, Fraction(abs(rounding(a.value))), a.infinite, a.nan)


OPERATIONS: Final[dict[str, Callable[..., Real]]] = {
    "add": _add,
    "sub": _subtract,
    "mul": _multiply,
    "div": _divide,
    "fma": lambda a, b, c: _add(_multiply(a, b), c),
    "sqrt": _square_root,
    "ceil": _to_integral(math.ceil),
    "floor": _to_integral(math.floor),
    "trunc": _to_integral(math.trunc),
    "round": _to_integral(lambda value: math.floor(abs(value) + HALF)),
    "roundeven": _to_integral(round),
}


def compute(name: str, bits: int, args: tuple[int, ...]) -> int:
    """One of `OPERATIONS`; `from_int`, of a signed or unsigned number; or `from16` and its like, of another float."""
    form = IEEE_FORMATS[bits]
    if name == "from_int":
        return encode(form, Real(args[0] < 0, Fraction(abs(args[0]))))
    if name.startswith("from"):
        return encode(form, decode(IEEE_FORMATS[int(name.removeprefix("from"))], args[0]))
    return encode(form, OPERATIONS[name](*[decode(form, arg) for arg in args]))
