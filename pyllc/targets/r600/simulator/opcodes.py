"""What each ALU and atomic opcode computes. A value is an array of one uint32 for each lane."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Final

import numpy as np

Lanes = Any  # A numpy array.
SIGN: Final = np.uint32(1 << 31)
EXPONENT: Final = np.uint32(255 << 23)
ONES: Final = 0xFFFFFFFF
LARGEST: Final = float(np.finfo(np.float32).max)


def _as_float(bits: Lanes) -> Lanes:
    """Denormals become zeros of the same sign."""
    return np.where(bits & EXPONENT, bits, bits & SIGN).view(np.float32)


def _flushed(value: Lanes) -> Lanes:
    return _as_float(value.astype(np.float32).view(np.uint32))


READ: Final[dict[str, Callable[[Lanes], Lanes]]] = {
    "u": lambda bits: bits,
    "i": lambda bits: bits.view(np.int32),
    "U": lambda bits: bits.astype(np.int64),
    "I": lambda bits: bits.view(np.int32).astype(np.int64),
    "f": _as_float,
    "F": lambda bits: _as_float(bits).astype(np.float64),
}
WRITE: Final[dict[str, Callable[[Lanes], Lanes]]] = {
    "u": lambda value: value.astype(np.uint32),
    "f": lambda value: _flushed(value).view(np.uint32),
    "m": lambda truth: truth * np.uint32(ONES),
}


class Opcode:
    """`sources` has a letter of READ for each, and `result` is one of WRITE."""

    def __init__(self, sources: str, result: str, function: Callable[..., Lanes]) -> None:
        self.sources = sources
        self.result = result
        self.function = function

    def compute(self, values: list[Lanes]) -> Lanes:
        with np.errstate(all="ignore"):
            return WRITE[self.result](
                self.function(*[READ[kind](v) for kind, v in zip(self.sources, values, strict=True)])
            )


def _each(function: Callable[[int], int]) -> Opcode:
    return Opcode("u", "u", lambda values: np.array([function(value) for value in values.tolist()]))


def _old_product(a: Lanes, b: Lanes) -> Lanes:
    """Of the opcodes without _IEEE: zero times anything is zero."""
    return _flushed(np.where((a == 0) | (b == 0), 0, a * b))


def _fused(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """Of doubles that hold floats. The product is exact; the sum is rounded to odd, so it can be rounded again."""
    product = a * b
    total = product + c
    c_part = total - product  # Knuth's two-sum finds what the addition lost.
    lost = (product - (total - c_part)) + (c - c_part)
    must_move = np.isfinite(total) & (lost != 0) & (total.view(np.uint64) % 2 == 0)
    return np.where(must_move, np.nextafter(total, lost * np.inf), total)


def _quiet(value: Lanes) -> Lanes:
    """numpy converts a signalling NaN to a signalling one, which IEEE 754 does not."""
    return np.where(np.isnan(value), value + 0, value)


def _field(value: Lanes, offset: Lanes, width: Lanes) -> Lanes:
    return value >> (offset & 31) & (1 << (width & 31)) - 1


def _extended(value: Lanes, width: Lanes) -> Lanes:
    return value - ((value << 1 >> width & 1) << width)


def _int24(value: Lanes) -> Lanes:
    return _extended(value & 0xFFFFFF, 24)


def _rounded(low: int, high: int) -> Opcode:
    """The hardware's rounding is in doubt, so this one does not truncate: TRUNC must come first."""
    return Opcode("F", "u", lambda a: np.clip(np.nan_to_num(np.rint(a)), low, high).astype(np.int64))


ALU: Final = {
    "MOV": Opcode("u", "u", lambda a: a),
    "MOVA_INT": Opcode("u", "u", lambda a: a),
    "ADD": Opcode("ff", "f", operator.add),
    "MUL": Opcode("ff", "f", _old_product),
    "MUL_IEEE": Opcode("ff", "f", operator.mul),
    "MULADD": Opcode("fff", "f", lambda a, b, c: _old_product(a, b) + c),
    "MULADD_IEEE": Opcode("fff", "f", lambda a, b, c: _flushed(a * b) + c),
    "FMA": Opcode("FFF", "f", _fused),
    "MAX": Opcode("ff", "f", lambda a, b: np.where(a >= b, a, b)),
    "MIN": Opcode("ff", "f", lambda a, b: np.where(a < b, a, b)),
    "MAX_DX10": Opcode("ff", "f", lambda a, b: np.where((a >= b) | np.isnan(b), a, b)),
    "MIN_DX10": Opcode("ff", "f", lambda a, b: np.where((a < b) | np.isnan(b), a, b)),
    "FRACT": Opcode("f", "f", lambda a: a - np.floor(a)),
    "TRUNC": Opcode("f", "f", np.trunc),
    "CEIL": Opcode("f", "f", np.ceil),
    "FLOOR": Opcode("f", "f", np.floor),
    "RNDNE": Opcode("f", "f", np.rint),
    "ADD_INT": Opcode("uu", "u", operator.add),
    "SUB_INT": Opcode("uu", "u", operator.sub),
    "ADDC_UINT": Opcode("uu", "u", lambda a, b: a + b < a),
    "SUBB_UINT": Opcode("uu", "u", operator.lt),
    "AND_INT": Opcode("uu", "u", operator.and_),
    "OR_INT": Opcode("uu", "u", operator.or_),
    "XOR_INT": Opcode("uu", "u", operator.xor),
    "NOT_INT": Opcode("u", "u", operator.invert),
    "LSHL": Opcode("uu", "u", lambda a, b: a << (b & 31)),
    "LSHR": Opcode("uu", "u", lambda a, b: a >> (b & 31)),
    "ASHR": Opcode("ii", "u", lambda a, b: a >> (b & 31)),
    "MAX_INT": Opcode("ii", "u", np.maximum),
    "MIN_INT": Opcode("ii", "u", np.minimum),
    "MAX_UINT": Opcode("uu", "u", np.maximum),
    "MIN_UINT": Opcode("uu", "u", np.minimum),
    "BFE_UINT": Opcode("UUU", "u", _field),
    "BFE_INT": Opcode("IUU", "u", lambda a, offset, width: _extended(_field(a, offset, width), width & 31)),
    "BFI_INT": Opcode("uuu", "u", lambda mask, a, b: mask & a | ~mask & b),
    "BFM_INT": Opcode("UU", "u", lambda width, offset: (1 << (width & 31)) - 1 << (offset & 31)),
    "BIT_ALIGN_INT": Opcode("UUU", "u", lambda a, b, c: (a << 32 | b) >> (c & 31)),
    "BFREV_INT": _each(lambda a: int(f"{a:032b}"[::-1], 2)),
    "BCNT_INT": _each(int.bit_count),
    "FFBH_UINT": _each(lambda a: 32 - a.bit_length() if a else -1),
    "FFBL_INT": _each(lambda a: (a & -a).bit_length() - 1),
    "RECIP_UINT": _each(lambda a: 2**32 // a if a > 1 else ONES),
    "MUL_UINT24": Opcode("uu", "u", lambda a, b: (a & 0xFFFFFF) * (b & 0xFFFFFF)),
    "MULHI_UINT24": Opcode("UU", "u", lambda a, b: (a & 0xFFFFFF) * (b & 0xFFFFFF) >> 32),
    "MULADD_UINT24": Opcode("uuu", "u", lambda a, b, c: (a & 0xFFFFFF) * (b & 0xFFFFFF) + c),
    "MUL_INT24": Opcode("UU", "u", lambda a, b: _int24(a) * _int24(b)),
    "MULADD_INT24": Opcode("UUU", "u", lambda a, b, c: _int24(a) * _int24(b) + c),
    "MULLO_INT": Opcode("uu", "u", operator.mul),
    "MULHI_INT": Opcode("II", "u", lambda a, b: a * b >> 32),
    "MULHI": Opcode("UU", "u", lambda a, b: a * b >> 32),
    "FLT32_TO_FLT16": Opcode("f", "u", lambda a: _quiet(a).astype(np.float16).view(np.uint16)),
    "FLT16_TO_FLT32": Opcode("u", "f", lambda a: _quiet(a.astype(np.uint16).view(np.float16))),
    "INT_TO_FLT": Opcode("i", "f", lambda a: a),
    "UINT_TO_FLT": Opcode("u", "f", lambda a: a),
    "FLT_TO_INT": _rounded(-(2**31), 2**31 - 1),
    "FLT_TO_UINT": _rounded(0, ONES),
    "RECIP_IEEE": Opcode("F", "f", lambda a: 1 / a),
    "RECIPSQRT_IEEE": Opcode("F", "f", lambda a: 1 / np.sqrt(a)),
    "RECIPSQRT_CLAMPED": Opcode("F", "f", lambda a: np.clip(1 / np.sqrt(a), -LARGEST, LARGEST)),
    "SQRT_IEEE": Opcode("F", "f", np.sqrt),
    "EXP_IEEE": Opcode("F", "f", np.exp2),
    "LOG_IEEE": Opcode("F", "f", np.log2),
    "SIN": Opcode("F", "f", lambda turns: np.sin(2 * np.pi * turns)),
    "COS": Opcode("F", "f", lambda turns: np.cos(2 * np.pi * turns)),
}


def _comparisons(name: str, holds: Callable[[Lanes, Lanes], Lanes]) -> dict[str, Opcode]:
    """A PRED_SET gives 0.0 where its predicate is true."""
    found = {f"SET{name}": Opcode("ff", "f", holds)}
    for suffix, kind in [("", "f"), ("_INT", "i"), ("_UINT", "u")]:
        found[f"SET{name}{suffix or '_DX10'}"] = Opcode(kind * 2, "m", holds)
        found[f"PRED_SET{name}{suffix}"] = Opcode(kind * 2, "f", lambda a, b: ~holds(a, b))
        found[f"CND{name}{suffix}"] = Opcode(kind + "uu", "u", lambda a, b, c: np.where(holds(a, 0), b, c))
    return found


for _name, _holds in {"E": operator.eq, "NE": operator.ne, "GT": operator.gt, "GE": operator.ge}.items():
    ALU.update(_comparisons(_name, _holds))

# The new word in memory, from the old one and the operands of one lane. These work on Python integers.
UPDATES: Final[dict[str, Callable[..., int]]] = {
    "ADD": operator.add,
    "SUB": operator.sub,
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
    "MIN_UINT": min,
    "MAX_UINT": max,
    "MIN_INT": lambda old, a: min(_extended(old, 32), _extended(a, 32)),
    "MAX_INT": lambda old, a: max(_extended(old, 32), _extended(a, 32)),
    "INC": lambda old, limit: 0 if old >= limit else old + 1,
    "DEC": lambda old, limit: limit if old == 0 or old > limit else old - 1,
    "WRXCHG": lambda old, a: a,
    "CMPST": lambda old, expected, new: new if old == expected else old,
    "MSKOR": lambda old, mask, bits: old & ~mask | bits,
}
RAT_NAMES: Final = {"INC": "INC_UINT", "DEC": "DEC_UINT", "WRXCHG": "XCHG_INT", "CMPST": "CMPXCHG_INT"}
RAT: Final = {name if name == "MSKOR" else f"ATOMIC_{RAT_NAMES.get(name, name)}": UPDATES[name] for name in UPDATES}

# For each LDS operation: the numpy type of what it accesses, and its update.
LDS: Final = {f"LDS_{name}{suffix}": ("u4", UPDATES[name]) for name in UPDATES for suffix in ("", "_RET")}
for _name, _cell in {"": "u4", "BYTE_": "i1", "UBYTE_": "u1", "SHORT_": "i2", "USHORT_": "u2"}.items():
    LDS[f"LDS_{_name}READ_RET"] = (_cell, int)
    LDS[f"LDS_{_name}WRITE"] = (_cell, UPDATES["WRXCHG"])
