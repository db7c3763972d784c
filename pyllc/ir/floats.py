"""The binary formats of floating-point numbers."""

from __future__ import annotations

from typing import Final


class FloatFormat:
    """`mode` is libgcc's name for it, as in `__addsf3`. `c_suffix` is the C library's, as in `sinf`."""

    def __init__(self, name: str, bits: int, fraction_bits: int, mode: str, c_suffix: str | None) -> None:
        self.name = name
        self.bits = bits
        self.fraction_bits = fraction_bits
        self.mode = mode
        self.c_suffix = c_suffix  # None where the C library has no functions for it.
        self.sign = 1 << (bits - 1)
        self.bias = (1 << (bits - fraction_bits - 2)) - 1
        self.infinity = self.sign - (1 << fraction_bits)
        self.quiet = 1 << (fraction_bits - 1)  # The bit that makes a NaN a quiet one.

    def power_of_two(self, exponent: int) -> int:
        """The bits of that number; infinity if it is too large."""
        return min((self.bias + exponent) << self.fraction_bits, self.infinity)


HALF: Final = FloatFormat("half", 16, 10, "hf", None)
BRAIN: Final = FloatFormat("bfloat", 16, 7, "bf", None)
SINGLE: Final = FloatFormat("float", 32, 23, "sf", "f")
DOUBLE: Final = FloatFormat("double", 64, 52, "df", "")
QUAD: Final = FloatFormat("fp128", 128, 112, "tf", "l")
IEEE_FORMATS: Final = {each.bits: each for each in (HALF, SINGLE, DOUBLE, QUAD)}
FORMATS_BY_NAME: Final = {each.name: each for each in (HALF, BRAIN, SINGLE, DOUBLE, QUAD)}
