"""Which constants fit in which instructions."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.mir.types import is_low_mask, ones, signed, trailing_zeros

LANE_LETTERS: Final = {8: "b", 16: "h", 32: "s", 64: "d"}


def is_arithmetic(value: int) -> bool:
    return 0 <= value < 1 << 12 or (0 <= value < 1 << 24 and not value & 0xFFF)


def is_run(value: int) -> bool:
    """Whether its ones are all next to each other."""
    return value > 0 and is_low_mask(value >> trailing_zeros(value))


def is_logical(value: int, bits: int) -> bool:
    """A repeated element that is a rotated run of ones."""
    value &= ones(bits)
    while bits > 2 and value >> (bits // 2) == value & ones(bits // 2):
        bits //= 2
        value &= ones(bits)
    return value != 0 and value != ones(bits) and (is_run(value) or is_run(value ^ ones(bits)))


def is_float(value: int, bits: int) -> bool:
    """For `fmov`: four bits of fraction and an exponent near zero."""
    fraction = {16: 10, 32: 23, 64: 52}[bits]
    exponent = (value & ones(bits - 1)) >> fraction
    return not value & ones(fraction - 4) and -3 <= exponent - ones(bits - fraction - 2) <= 4


def move_steps(value: int, bits: int) -> list[tuple[int, int]]:
    """A value for `mov` with shift -1, then the pieces and shifts for `movk`."""
    value &= ones(bits)
    if is_logical(value, bits):
        return [(value, -1)]
    shifts = list(range(0, bits, 16))
    pieces = [value >> shift & 0xFFFF for shift in shifts]
    blank = ones(bits) if pieces.count(0xFFFF) > pieces.count(0) else 0
    first = next((0xFFFF << shift for shift in shifts if (value ^ blank) >> shift & 0xFFFF), 0)
    starts = [blank & ~first | value & first]
    if bits == 64 and pieces.count(blank & 0xFFFF) < 2:
        repeats = [piece * 0x1000100010001 for piece in pieces] + [
            (value >> n & ones(32)) * 0x100000001 for n in (0, 32)
        ]
        starts += [start for start in repeats if is_logical(start, 64)]
    plans = [
        [(start, -1)] + [(value >> n & 0xFFFF, n) for n in shifts if (value ^ start) >> n & 0xFFFF] for start in starts
    ]
    return min(plans, key=len)


def is_one_move(value: int, bits: int) -> bool:
    return value < 1 << 16 or len(move_steps(value, bits if value >> 32 else 32)) == 1


def fits_offset(offset: int, size: int) -> bool:
    """Of a load or store, scaled or unscaled."""
    return -256 <= offset < 256 or (0 <= offset < size << 12 and offset % size == 0)


def vector_steps(value: int, bits: int) -> list[str]:
    """One or two instructions, with `{}` for the register, that make a vector; or none if it must be loaded."""
    lanes = [size for size in (8, 16, 32, 64) if value == (value & ones(size)) * (ones(bits) // ones(size))]
    forms = [(value & ones(size), size, f"{{}}.{bits // size}{LANE_LETTERS[size]}") for size in lanes]
    if lanes and all([value >> at & 255 in (0, 255) for at in range(0, 64, 8)]):
        return [f"movi\t{{}}.2d, #{value & ones(64):#018x}"]
    for lane, size, register in forms:
        if size == 8:
            return [f"movi\t{register}, #{lane}"]
        for mnemonic, byte in [("movi", lane), ("mvni", lane ^ ones(size))] if size < 64 else []:
            for shift in range(0, size, 8):
                if not byte & ~(255 << shift):
                    return [f"{mnemonic}\t{register}, #{byte >> shift}" + (f", lsl #{shift}" if shift else "")]
                if size == 32 and shift in (8, 16) and byte & ~(255 << shift) == ones(shift):
                    return [f"{mnemonic}\t{register}, #{byte >> shift}, msl #{shift}"]
        if 32 <= size < bits and is_float(lane, size):
            return [f"fmov\t{register}, #{float_text(lane, size)}"]
    for lane, size, register in forms:
        if size < bits and len(move_steps(lane, max(size, 32))) == 1:
            scratch = "x17" if size == 64 else "w17"
            return [f"mov\t{scratch}, #{signed(lane, max(size, 32))}", f"dup\t{register}, {scratch}"]
    return []


def float_text(value: int, bits: int) -> str:
    return f"{struct.unpack({16: '>e', 32: '>f', 64: '>d'}[bits], value.to_bytes(bits // 8, 'big'))[0]:.8f}"
