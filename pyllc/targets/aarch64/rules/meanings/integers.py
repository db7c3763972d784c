"""Integer arithmetic, flags and conditions. An operation, a shift or an extension is known by the assembler's word."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.meaning.world import World
from pyllc.mir import generic as G
from pyllc.mir.arithmetic import PLAIN_RESULTS, compare
from pyllc.mir.numbers import Number, absolute, as_signed, choose, join
from pyllc.mir.types import ones
from pyllc.targets.aarch64.condition_codes import CARRY, OPPOSITE

EXTENDED_BITS: Final = {"b": 8, "h": 16, "w": 32}  # By the last letter of `sxtb` and its like.


def _blend(mask: Number, if_set: Number, if_clear: Number) -> Number:
    return if_set & mask | if_clear & ~mask


def _shift_either_way(bits: int, value: Number, amount: Number) -> Number:
    """The amount is the low byte, with a sign. A negative one shifts right."""
    left = choose(amount & 0x7F < bits, value << (amount & bits - 1), 0)
    return choose(amount & 0x80, value >> (-amount & 0xFF), left)


def _mask_where(predicate: str) -> Callable[[int, Number, Number], Number]:
    return lambda n, a, b: choose(compare(predicate, n, a, b), ones(n), 0)


# The instructions that compute what a generic opcode does, with the results that folds give where that leaves one open.
_LIKE_GENERIC: Final = {
    "add": G.ADD, "sub": G.SUB, "mul": G.MUL, "udiv": G.UDIV, "sdiv": G.SDIV, "umulh": G.UMULH, "smulh": G.SMULH,
    "and": G.AND, "orr": G.OR, "eor": G.XOR, "umin": G.UMIN, "umax": G.UMAX, "smin": G.SMIN, "smax": G.SMAX,
    "uqadd": G.UADDSAT, "sqadd": G.SADDSAT, "uqsub": G.USUBSAT, "sqsub": G.SSUBSAT,
    "abs": G.ABS, "clz": G.CTLZ, "cnt": G.CTPOP, "rbit": G.BITREVERSE, "rev": G.BSWAP,
}  # fmt: skip
# Each takes a size in bits, and then unsigned operands. One that the instruction overwrites is the first.
OPERATIONS: Final[dict[str, Callable[..., Number]]] = {
    **{name: PLAIN_RESULTS[op] for name, op in _LIKE_GENERIC.items()},
    "neg": lambda n, a: -a,
    "bic": lambda n, a, b: a & ~b,
    "orn": lambda n, a, b: a | ~b,
    "eon": lambda n, a, b: a ^ ~b,
    "bsl": lambda n, old, a, b: _blend(old, a, b),
    "bit": lambda n, old, a, b: _blend(b, a, old),
    "bif": lambda n, old, a, b: _blend(b, old, a),
    "mla": lambda n, old, a, b: old + a * b,
    "mls": lambda n, old, a, b: old - a * b,
    "uabd": lambda n, a, b: absolute(a - b),
    "sabd": lambda n, a, b: absolute(as_signed(a, n) - as_signed(b, n)),
    "ushl": _shift_either_way,
    "sshl": lambda n, a, b: _shift_either_way(n, as_signed(a, n), b),
    "cmeq": _mask_where("eq"),
    "cmgt": _mask_where("sgt"),
    "cmge": _mask_where("sge"),
    "cmlt": _mask_where("slt"),
    "cmle": _mask_where("sle"),
    "cmhi": _mask_where("ugt"),
    "cmhs": _mask_where("uge"),
    "cmtst": lambda n, a, b: choose(a & b != 0, ones(n), 0),
}
SHIFTS: Final[dict[str, Callable[[int, Number, Number], Number]]] = {
    "lsl": lambda n, a, amount: a << amount,
    "lsr": lambda n, a, amount: a >> amount,
    "asr": lambda n, a, amount: as_signed(a, n) >> amount,
    "ror": lambda n, a, amount: (a << n | a) >> amount,
}


def operate(name: str, bits: int, *operands: Number) -> Number:
    return OPERATIONS[name](bits, *operands) & ones(bits)


def shift(kind: str, bits: int, value: Number, amount: Number) -> Number:
    return SHIFTS[kind](bits, value, amount) & ones(bits)


def low_bits(sign: str, value: Number, width: Number) -> Number:
    """As an unsigned number if `sign` is `u`, and as a signed one if it is `s`."""
    top = 1 << width - 1
    return value & (1 << width) - 1 if sign == "u" else (value & top - 1) - (value & top)


def extend(kind: str, bits: int, value: Number, amount: Number) -> Number:
    """An operand such as `w1, sxth #2`."""
    return low_bits(kind[0], value, EXTENDED_BITS[kind[-1]]) << amount & ones(bits)


def with_field(old: Number, low: Number, width: Number, value: Number) -> Number:
    """`old`, with the low bits of a value in the `width` bits from `low` up."""
    return _blend((1 << width) - 1 << low, value << low, old)


def long_product(sign: str, a: Number, b: Number) -> Number:
    """Of two words. They are extended first, as the operands of the G_MUL that it stands for are."""
    return extend(f"{sign}xtw", 64, a, 0) * extend(f"{sign}xtw", 64, b, 0)


# Flags. They are four bits, in the order of the immediate of `ccmp`.


def flags(negative: Number, zero: Number, carry: Number, overflow: Number) -> Number:
    return join([overflow, carry, zero, negative], 1)


def flags_after(name: str, bits: int, a: Number, b: Number) -> Number:
    """Those that `and` sets; or `add` and `cmn`; or `sub` and `cmp`."""
    if name == "and":
        return flags((a & b) >> bits - 1, a & b == 0, 0, 0)
    if name in ("add", "cmn"):
        result, carry = a + b & ones(bits), a + b >> bits
        zero, truly_negative = result == 0, as_signed(a, bits) + as_signed(b, bits) < 0
    else:
        result, carry = a - b & ones(bits), a >= b
        zero, truly_negative = a == b, compare("slt", bits, a, b)
    negative = result >> bits - 1
    return flags(negative, zero, carry, negative ^ truly_negative)


def flags_for(w: World, predicate: str, bits: int, a: Number, b: Number) -> Number:
    """Those of a G_COMPARE. Only an unsigned predicate reads the carry, so any other leaves it open."""
    exact = flags_after("cmp", bits, a, b)
    return exact if predicate.startswith("u") else exact & ~CARRY | choose(w.anything(1), CARRY, 0)


# Of the flags N, Z, C and V. `holds` knows the opposite codes.
_CONDITIONS: Final[dict[str, Callable[[Number, Number, Number, Number], Number]]] = {
    "eq": lambda n, z, c, v: z,
    "hs": lambda n, z, c, v: c,
    "cs": lambda n, z, c, v: c,
    "cc": lambda n, z, c, v: c ^ 1,
    "mi": lambda n, z, c, v: n,
    "vs": lambda n, z, c, v: v,
    "hi": lambda n, z, c, v: c & (z ^ 1),
    "lt": lambda n, z, c, v: n ^ v,
    "le": lambda n, z, c, v: n ^ v | z,
    "al": lambda n, z, c, v: 1,
    "nv": lambda n, z, c, v: 1,
}


def holds(code: str, nzcv: Number) -> Number:
    if code not in _CONDITIONS:
        return holds(OPPOSITE[code], nzcv) ^ 1
    return _CONDITIONS[code](nzcv >> 3 & 1, nzcv >> 2 & 1, nzcv >> 1 & 1, nzcv & 1)
