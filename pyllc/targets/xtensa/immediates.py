"""Which constants fit in which instructions."""

from __future__ import annotations

from typing import Final

from pyllc.mir.types import signed

# What a branch can compare with.
_COMMON_TESTS: Final = (2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 32, 64, 128, 256)
SIGNED_TESTS: Final = (-1, 1, *_COMMON_TESTS)
UNSIGNED_TESTS: Final = (32768, 65536, *_COMMON_TESTS)


def fits_movi(value: int) -> bool:
    return -2048 <= signed(value, 32) < 2048


def fits_offset(offset: int, size: int) -> bool:
    """Whether a load or a store of `size` bytes can add this offset."""
    return 0 <= offset < 256 * size and offset % size == 0


def fits_addmi(value: int) -> bool:
    return -32768 <= value < 32768 and value % 256 == 0


def addmi_part(value: int) -> int:
    """The nearest multiple of 256. `addmi` adds that, and `addi` the rest."""
    return (value + 128) & -256
