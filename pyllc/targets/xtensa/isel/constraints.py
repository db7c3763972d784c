"""The constraint letters and operand modifiers of inline assembly, which are GCC's."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Reg
from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT, is_low_mask, ones
from pyllc.targets.xtensa.immediates import SIGNED_TESTS, UNSIGNED_TESTS, fits_addmi
from pyllc.targets.xtensa.registers import AR, FOR_ACCUMULATOR, FOR_BOOLEAN, PAIR, A, F

# The class of each letter for a word, and the feature that it needs.
CLASSES: Final = {"f": (F, "fp"), "b": (FOR_BOOLEAN, "bool"), "A": (FOR_ACCUMULATOR, "mac16")}
RANGES: Final = {"I": range(-2048, 2048), "J": range(-128, 128), "M": range(-32, 96)}
SETS: Final[dict[str, tuple[int, ...]]] = {"K": (0, *SIGNED_TESTS), "L": UNSIGNED_TESTS, "O": (-1, *range(1, 16))}
# Registers that hold nothing from one instruction of the compiler's to the next, so that a clobber needs no care.
UNUSED_STATE: Final = (
    r"br|scompare1|l(beg|end|count)|f[cs]r|ps|litbase|threadptr|expstate|f64(r_lo|r_hi|s)"
    r"|acc(lo|hi)?|mr?[0-3]"  # MAC16.
    r"|q[0-7]|accx(_[01])?|qacc(_[hl](_[0-4])?)?|sar_byte|fft_bit_width|ua_state(_[0-3])?|gpio_out"  # ESP32-S3.
    r"|aed(\d|1[0-5])|u[0-3]"  # HiFi 3.
)


def register_class(letter: str, ty: LLT, features: frozenset[str]) -> RegClass | None:
    if letter in ("r", "a"):
        return {32: A, 64: PAIR}.get(ty.bits)
    if letter not in CLASSES or ty.bits != 32:
        return None
    cls, feature = CLASSES[letter]
    return cls if feature in features else None


def fits_letter(letter: str, value: int) -> bool:
    if letter == "N":
        return fits_addmi(value)
    if letter == "P":  # A mask for `extui`.
        return is_low_mask(value) and value <= ones(16)
    return value in RANGES.get(letter, range(0)) or value in SETS.get(letter, frozenset())


def register_text(reg: Reg, modifier: str) -> str | None:
    """A pair goes by its first register, and by its second under `D`."""
    if reg.bank is not AR:
        return None if modifier else reg.name
    if modifier == "D" and reg.unit + 1 < len(A.names):
        return A.names[reg.unit + 1]
    return {"": A.names[reg.unit], "m": f"{A.names[reg.unit]}, 0"}.get(modifier)


def number_text(value: int, modifier: str) -> str | None:
    """None for a modifier that is not Xtensa's own."""
    if modifier == "K":  # The width of a mask.
        return str(value.bit_length()) if fits_letter("P", value) else None
    return {"d": str(value), "x": hex(value & ones(32)), "L": str(-value % 32), "R": str(value % 32)}.get(modifier)
