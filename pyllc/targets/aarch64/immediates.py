"""Which constants fit in which instructions, and the instructions that make those that do not."""

from __future__ import annotations

from typing import Final

from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.types import is_low_mask, ones, trailing_zeros

LANE_LETTERS: Final = {8: "b", 16: "h", 32: "s", 64: "d"}
LOW_TWELVE_BITS: Final = 0xFFF  # The immediate of `add`, and the scaled offset of a load or a store.
UNSCALED_REACH: Final = 256  # An unscaled offset has nine bits and a sign.
PAIR_REACH: Final = 64  # The offset of `ldp` and `stp` has seven, and counts in registers.
FMOV_FRACTION_BITS: Final = 4
FMOV_LEAST_EXPONENT: Final = -3
FMOV_GREATEST_EXPONENT: Final = 4


def is_arithmetic(value: int) -> bool:
    """Whether `add`, `sub` and `cmp` take it: twelve bits, perhaps shifted left by twelve."""
    return 0 <= value < 1 << 12 or (0 <= value < 1 << 24 and not value & LOW_TWELVE_BITS)


def _is_run(value: int) -> bool:
    """Whether its ones are all next to each other."""
    return value > 0 and is_low_mask(value >> trailing_zeros(value))


def period(value: int, bits: int) -> int:
    """The fewest bits, a power of two and at least 2, that give a value when they are repeated."""
    while bits > 2 and (value >> (bits // 2) ^ value) & ones(bits // 2) == 0:
        bits //= 2
    return bits


def is_logical(value: int, bits: int) -> bool:
    """Whether `and`, `orr` and `eor` take it: a rotated run of ones, repeated to fill the register."""
    bits = period(value, bits)
    value &= ones(bits)
    return value != 0 and value != ones(bits) and (_is_run(value) or _is_run(value ^ ones(bits)))


def is_float(value: int, bits: int) -> bool:
    """Whether `fmov` takes the float with these bits: it has a short fraction and an exponent near zero."""
    form = IEEE_FORMATS[bits]
    if value & ones(form.fraction_bits - FMOV_FRACTION_BITS):
        return False
    exponent = ((value & (form.sign - 1)) >> form.fraction_bits) - form.bias
    return FMOV_LEAST_EXPONENT <= exponent <= FMOV_GREATEST_EXPONENT


def fits_unscaled(offset: int) -> bool:
    """Whether `ldur` and `stur` take the offset, as do the forms that write their base back."""
    return -UNSCALED_REACH <= offset < UNSCALED_REACH


def fits_offset(offset: int, size: int) -> bool:
    """Whether a load or a store of `size` bytes takes the offset, unscaled or scaled."""
    return fits_unscaled(offset) or (0 <= offset < size << 12 and offset % size == 0)


def fits_pair_offset(offset: int, size: int) -> bool:
    """Whether `ldp` and `stp` of registers of `size` bytes take the offset."""
    return offset % size == 0 and -PAIR_REACH <= offset // size < PAIR_REACH


def repeated(element: int, size: int, bits: int) -> int:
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
    patterns = [repeated(each, 16, 64) for each in halfwords]
    patterns += [repeated(value, 32, 64), repeated(value >> 32, 32, 64)]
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


def is_wide(value: int, bits: int) -> bool:
    """Whether `movz` makes it: all but one of its halfwords are zero."""
    return len([shift for shift in range(0, bits, 16) if halfword(value, shift)]) <= 1


def is_byte_mask(value: int) -> bool:
    """Whether each of its eight bytes is all zeros or all ones."""
    return all([(value >> shift) & 0xFF in (0, 0xFF) for shift in range(0, 64, 8)])


class Splat:
    """An instruction that fills each lane of a vector. `through_scratch`: its operand must be put in x17 first."""

    def __init__(self, opcode: str, operands: list[int], through_scratch: bool = False) -> None:
        self.opcode = opcode
        self.operands = operands
        self.through_scratch = through_scratch


def splat_for(value: int, bits: int) -> Splat | None:
    """How to make a vector; None if it must be loaded."""
    lane_sizes = [size for size in LANE_LETTERS if value == repeated(value, size, bits)]
    if lane_sizes and is_byte_mask(value):
        return Splat("MOVIv2s64", [value & ones(64)])
    for size in lane_sizes:
        splat = _splat_of_immediate(value & ones(size), size, bits)
        if splat is not None:
            return splat
    for size in lane_sizes:
        lane = value & ones(size)
        if size < bits and move_count(lane, max(size, 32)) == 1:
            return Splat(f"DUPv{bits // size}s{size}gpr", [lane], through_scratch=True)
    return None


def vector_move_count(value: int, bits: int) -> int:
    """How many instructions make a constant in a vector register; 0 if it must be loaded."""
    splat = splat_for(value, bits)
    if splat is None:
        return 0
    return 2 if splat.through_scratch else 1


def _splat_of_immediate(lane: int, size: int, bits: int) -> Splat | None:
    """The `movi`, `mvni` or `fmov` that fills each lane of `size` bits."""
    ty = f"v{bits // size}s{size}"
    if size == 8:
        return Splat(f"MOVI{ty}", [lane])
    if size < 64:
        splat = _shifted_byte(f"MOVI{ty}", lane, size) or _shifted_byte(f"MVNI{ty}", lane ^ ones(size), size)
        if splat is not None:
            return splat
    if 32 <= size < bits and is_float(lane, size):
        return Splat(f"FMOV{ty}i", [lane])
    return None


def _shifted_byte(opcode: str, pattern: int, size: int) -> Splat | None:
    """For a lane that is one byte, shifted left over zeros (`lsl`) or over ones (`msl`)."""
    for shift in range(0, size, 8):
        byte = pattern >> shift
        rest = pattern & ~(0xFF << shift)
        if not rest:
            return Splat(opcode, [byte, shift])
        if size == 32 and shift in (8, 16) and rest == ones(shift):
            return Splat(f"{opcode}msl", [byte, shift])
    return None
