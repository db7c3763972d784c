"""DWARF's numbers of any length: seven bits in each byte, the lowest first, and the top bit set in all but the last."""

from __future__ import annotations


def leb(value: int, signed: bool = False, least_size: int = 1) -> bytes:
    """An unsigned one must not be negative."""
    bits = (~value if value < 0 else value).bit_length() + (1 if signed else 0)
    size = max((bits + 6) // 7, least_size)
    return bytes([(value >> 7 * n & 0x7F) | (0x80 if n < size - 1 else 0) for n in range(size)])
