"""Floating point, with FPCR as a program finds it: rounding to nearest, and subnormals kept. FPSR is left out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final

from pyllc.check.meaning.floats import compare_floats, greater, is_nan, is_signalling, lesser, to_integer
from pyllc.check.meaning.vocabulary import lanewise
from pyllc.check.meaning.world import World
from pyllc.ir.floats import SINGLE
from pyllc.mir.numbers import Number, choose, clamp_signed, clamp_unsigned, join
from pyllc.mir.types import ones
from pyllc.targets.aarch64.rules.meanings.integers import flags, low_bits
from pyllc.targets.aarch64.rules.meanings.vectors import lanes_of, shape

_Operation = Callable[..., Number]  # It takes the world, a size in bits, and then the operands.
_Pick = Callable[[int, Number, Number], Number]

# By mnemonic, the operation of `World.ieee`.
_ROUNDED: Final = {
    "fadd": "add", "fsub": "sub", "fmul": "mul", "fdiv": "div", "fsqrt": "sqrt", "frintp": "ceil", "frintm": "floor",
    "frintz": "trunc", "frinta": "round", "frintn": "roundeven", "frintx": "roundeven", "frinti": "roundeven",
}  # fmt: skip


def convert(w: World, from_bits: int, to_bits: int, value: Number) -> Number:
    return w.ieee(f"from{from_bits}", to_bits, value & ones(from_bits))


def integer_to_float(w: World, sign: str, from_bits: int, to_bits: int, value: Number) -> Number:
    return w.ieee("from_int", to_bits, low_bits(sign, value, from_bits))


def float_to_integer(sign: str, from_bits: int, to_bits: int, value: Number) -> Number:
    clamp = clamp_signed if sign == "s" else clamp_unsigned
    return clamp(to_integer(from_bits, value, to_bits), to_bits)


def float_flags(bits: int, a: Number, b: Number) -> Number:
    """Those that `fcmp` sets."""
    return flags(*[compare_floats(predicate, bits, a, b) for predicate in ("olt", "oeq", "uge", "uno")])


def _rounded(name: str) -> _Operation:
    return lambda w, n, *operands: w.ieee(name, n, *operands)


def _fused(negates_product: bool, negates_addend: bool) -> _Operation:
    return lambda w, n, a, b, c: w.ieee("fma", n, a ^ negates_product << n - 1, b, c ^ negates_addend << n - 1)


def _extreme(pick: _Pick, w: World, n: int, a: Number, b: Number) -> Number:
    return w.nan_if(is_nan(n, a) | is_nan(n, b), pick(n, a, b), n)


def _extreme_number(pick: _Pick, w: World, n: int, a: Number, b: Number) -> Number:
    """It passes over one quiet NaN."""
    number = choose(is_nan(n, a), b, choose(is_nan(n, b), a, pick(n, a, b)))
    return w.nan_if(is_nan(n, a) & is_nan(n, b) | is_signalling(n, a) | is_signalling(n, b), number, n)


def _mask_where(predicate: str) -> _Operation:
    return lambda w, n, a, b: choose(compare_floats(predicate, n, a, b), ones(n), 0)


_OPERATIONS: Final[dict[str, _Operation]] = {
    **{mnemonic: _rounded(name) for mnemonic, name in _ROUNDED.items()},
    **{f"fcm{code}": _mask_where(f"o{code}") for code in ("eq", "gt", "ge", "lt", "le")},
    "fneg": lambda w, n, a: a ^ 1 << n - 1,
    "fabs": lambda w, n, a: a & ones(n - 1),
    "fmadd": _fused(False, False),
    "fmsub": _fused(True, False),
    "fnmadd": _fused(True, True),
    "fnmsub": _fused(False, True),
    "fmla": _fused(False, False),
    "fmls": _fused(True, False),
    "fmin": partial(_extreme, lesser),
    "fmax": partial(_extreme, greater),
    "fminnm": partial(_extreme_number, lesser),
    "fmaxnm": partial(_extreme_number, greater),
    "scvtf": lambda w, n, a: integer_to_float(w, "s", n, n, a),
    "ucvtf": lambda w, n, a: integer_to_float(w, "u", n, n, a),
    "fcvtzs": lambda w, n, a: float_to_integer("s", n, n, a),
    "fcvtzu": lambda w, n, a: float_to_integer("u", n, n, a),
}


def float_operate(w: World, name: str, bits: int, *operands: Number) -> Number:
    """The addend of a fused operation is its last operand."""
    return _OPERATIONS[name](w, bits, *operands)


def half_operate(w: World, name: str, *operands: Number) -> Number:
    """The same for halves, which are in the low bits of their operands."""
    return float_operate(w, name, 16, *[operand & ones(16) for operand in operands])


def _to_bfloat(value: Number) -> Number:
    """To nearest even. A NaN is made quiet and cut short."""
    rounded = value + ones(15) + (value >> 16 & 1)
    return choose(is_nan(32, value), value | SINGLE.quiet, rounded) >> 16 & ones(16)


def to_bfloats(count: int, floats: Number) -> Number:
    return join([_to_bfloat(floats >> 32 * n & ones(32)) for n in range(count)], 16)


def each_float(w: World, name: str, style: str, *vectors: Number) -> Number:
    count, bits = shape(style)
    return lanewise(partial(_OPERATIONS[name], w, bits), bits, count, *vectors)


def float_pair(w: World, name: str, style: str, vector: Number) -> Number:
    """An operation on the two lanes of a vector."""
    _, bits = shape(style)
    return float_operate(w, name, bits, *lanes_of(style, vector))


def convert_lanes(w: World, from_style: str, to_style: str, vector: Number) -> Number:
    (_, from_bits), (_, to_bits) = shape(from_style), shape(to_style)
    return join([convert(w, from_bits, to_bits, lane) for lane in lanes_of(from_style, vector)], to_bits)
