"""Which constants fit in which instructions, and the instructions that make those that do not."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.types import is_low_mask, ones, signed, trailing_zeros

LANE_LETTERS: Final = {8: "b", 16: "h", 32: "s", 64: "d"}
LOW_TWELVE_BITS: Final = 0xFFF  # The immediate of `add`, and the scaled offset of a load or a store.
UNSCALED_REACH: Final = 256  # An unscaled offset has nine bits and a sign.
PAIR_REACH: Final = 64  # The offset of `ldp` and `stp` has seven, and counts in registers.
FMOV_FRACTION_BITS: Final = 4
FMOV_LEAST_EXPONENT: Final = -3
FMOV_GREATEST_EXPONENT: Final = 4
STRUCT_FORMATS: Final = {16: ">e", 32: ">f", 64: ">d"}


def is_arithmetic(value: int) -> bool:
    """Whether `add`, `sub` and `cmp` take it: twelve bits, perhaps shifted left by twelve."""
    return 0 <= value < 1 << 12 or (0 <= value < 1 << 24 and not value & LOW_TWELVE_BITS)


def _is_run(value: int) -> bool:
    """Whether its ones are all next to each other."""
    return value > 0 and is_low_mask(value >> trailing_zeros(value))


def is_logical(value: int, bits: int) -> bool:
    """Whether `and`, `orr` and `eor` take it: a rotated run of ones, repeated to fill the register."""
    value &= ones(bits)
    while bits > 2 and value >> (bits // 2) == value & ones(bits // 2):
        bits //= 2
        value &= ones(bits)
    return value != 0 and value != ones(bits) and (_is_run(value) or _is_run(value ^ ones(bits)))


def is_float(value: int, bits: int) -> bool:
    """Whether `fmov` takes the float with these bits: it has a short fraction and an exponent near zero."""
    form = IEEE_FORMATS[bits]
    if value & ones(form.fraction_bits - FMOV_FRACTION_BITS):
        return False
    exponent = ((value & (form.sign - 1)) >> form.fraction_bits) - form.bias
    return FMOV_LEAST_EXPONENT <= exponent <= FMOV_GREATEST_EXPONENT


def float_text(value: int, bits: int) -> str:
    """The immediate of `fmov`, in decimal."""
    number = struct.unpack(STRUCT_FORMATS[bits], value.to_bytes(bits // 8, "big"))[0]
    return f"{number:.8f}"


def fits_unscaled(offset: int) -> bool:
    """Whether `ldur` and `stur` take the offset, as do the forms that write their base back."""
    return -UNSCALED_REACH <= offset < UNSCALED_REACH


def fits_offset(offset: int, size: int) -> bool:
    """Whether a load or a store of `size` bytes takes the offset, unscaled or scaled."""
    return fits_unscaled(offset) or (0 <= offset < size << 12 and offset % size == 0)


def fits_pair_offset(offset: int, size: int) -> bool:
    """Whether `ldp` and `stp` of registers of `size` bytes take the offset."""
    return offset % size == 0 and -PAIR_REACH <= offset // size < PAIR_REACH


def _repeated(element: int, size: int, bits: int) -> int:
    """The low `size` bits of an element, over and over, in `bits` bits."""
    return (element & ones(size)) * (ones(bits) // ones(size))


def halfword(value: int, shift: int) -> int:
    return (value >> shift) & 0xFFFF


class MoveSequence:
    """A constant in a general register: a `mov` of `first`, then a `movk` of its halfword at each of `shifts`."""

    def __init__(self, value: int, bits: int, first: int) -> None:
        self.first = first
        self.shifts = [shift for shift in range(0, bits, 16) if halfword(value ^ first, shift)]


def move_sequence(value: int, bits: int) -> MoveSequence:
    """The shortest of those that start with `movz`, `movn` or `orr`, all three of which are written `mov`."""
    value &= ones(bits)
    if is_logical(value, bits):
        return MoveSequence(value, bits, value)

    # `movz` and `movn` set one halfword, and fill the others with zeros or with ones.
    halfwords = [halfword(value, shift) for shift in range(0, bits, 16)]
    fill = ones(bits) if halfwords.count(0xFFFF) > halfwords.count(0) else 0
    lowest = 0 if value == fill else 0xFFFF << (trailing_zeros(value ^ fill) // 16 * 16)
    best = MoveSequence(value, bits, (fill & ~lowest) | (value & lowest))
    if len(best.shifts) < 2:
        return best

    # `orr` may set several at once, where the value nearly repeats.
    patterns = [_repeated(each, 16, 64) for each in halfwords]
    patterns += [_repeated(value, 32, 64), _repeated(value >> 32, 32, 64)]
    for pattern in patterns:
        if is_logical(pattern, 64):
            other = MoveSequence(value, bits, pattern)
            if len(other.shifts) < len(best.shifts):
                best = other
    return best


def move_count(value: int, bits: int) -> int:
    """How many instructions make a constant in a general register."""
    return 1 + len(move_sequence(value, bits).shifts)


def is_one_move(value: int, bits: int) -> bool:
    """Whether one `mov` makes an unsigned value. It writes the `w` register if the upper half is zero."""
    return value < 1 << 16 or move_count(value, bits if value >> 32 else 32) == 1


def vector_moves(value: int, bits: int) -> list[str]:
    """One or two instructions, with `{}` for the register, that make a vector; or none if it must be loaded."""
    lane_sizes = [size for size in LANE_LETTERS if value == _repeated(value, size, bits)]
    if lane_sizes and all([(value >> shift) & 0xFF in (0, 0xFF) for shift in range(0, 64, 8)]):
        return [f"movi\t{{}}.2d, #{value & ones(64):#018x}"]
    for size in lane_sizes:
        move = _splat_of_immediate(value & ones(size), size, bits)
        if move:
            return [move]
    for size in lane_sizes:
        lane = value & ones(size)
        scratch_bits = max(size, 32)
        if size < bits and move_count(lane, scratch_bits) == 1:
            scratch = "x17" if size == 64 else "w17"
            return [f"mov\t{scratch}, #{signed(lane, scratch_bits)}", f"dup\t{_arranged(size, bits)}, {scratch}"]
    return []


def vector_move_count(value: int, bits: int) -> int:
    """How many instructions make a constant in a vector register; 0 if it must be loaded."""
    return len(vector_moves(value, bits))


def _arranged(size: int, bits: int) -> str:
    """Such as `{}.4s`."""
    return f"{{}}.{bits // size}{LANE_LETTERS[size]}"


def _splat_of_immediate(lane: int, size: int, bits: int) -> str:
    """The `movi`, `mvni` or `fmov` that fills each lane of `size` bits, or nothing."""
    register = _arranged(size, bits)
    if size < 64:
        for mnemonic, pattern in (("movi", lane), ("mvni", lane ^ ones(size))):
            operand = _shifted_byte(pattern, size)
            if operand:
                return f"{mnemonic}\t{register}, {operand}"
    if 32 <= size < bits and is_float(lane, size):
        return f"fmov\t{register}, #{float_text(lane, size)}"
    return ""


def _shifted_byte(pattern: int, size: int) -> str:
    """A lane as the operand of `movi`: a byte, shifted left over zeros (`lsl`) or over ones (`msl`); or nothing."""
    for shift in range(0, size, 8):
        byte = pattern >> shift
        rest = pattern & ~(0xFF << shift)
        if not rest:
            return f"#{byte}, lsl #{shift}" if shift else f"#{byte}"
        if size == 32 and shift in (8, 16) and rest == ones(shift):
            return f"#{byte}, msl #{shift}"
    return ""
