"""The plain result of each integer operation in one lane. Constant folding, the interpreter and the prover run these.

Each function takes the bits of its operands, `n`, and then the operands, unsigned. The caller cuts the result to size.
Where the result is open, this is the one that folds give: a shift by `n` or more goes all the way, and a division by
zero gives 0. `check/meaning/generic.py` adds what is open, and what is undefined.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.numbers import (
    Number,
    absolute,
    as_signed,
    choose,
    clamp_signed,
    clamp_unsigned,
    join,
    maximum,
    minimum,
    split,
)
from pyllc.mir.opcodes import Opcode
from pyllc.mir.predicates import is_signed
from pyllc.mir.types import ones

# By the last two letters of a predicate.
RELATIONS: Final[dict[str, Callable[[Number, Number], Number]]] = {
    "eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge,
}  # fmt: skip


def compare(predicate: str, n: int, a: Number, b: Number) -> Number:
    """Whether an integer predicate holds."""
    if is_signed(predicate):
        a, b = as_signed(a, n), as_signed(b, n)
    return RELATIONS[predicate[-2:]](a, b)


def unsigned_quotient(n: int, a: Number, b: Number) -> Number:
    return choose(b == 0, 0, a // choose(b == 0, 1, b))


def signed_quotient(n: int, a: Number, b: Number) -> Number:
    """It rounds towards zero."""
    a, b = as_signed(a, n), as_signed(b, n)
    size = unsigned_quotient(n, absolute(a), absolute(b))
    return choose((a < 0) ^ (b < 0), -size, size)


def unsigned_remainder(n: int, a: Number, b: Number) -> Number:
    return choose(b == 0, 0, a % choose(b == 0, 1, b))


def signed_remainder(n: int, a: Number, b: Number) -> Number:
    """It has the sign of the dividend."""
    a, b = as_signed(a, n), as_signed(b, n)
    size = unsigned_remainder(n, absolute(a), absolute(b))
    return choose(a < 0, -size, size)


def funnel_left(n: int, high: Number, low: Number, amount: Number) -> Number:
    return (high << n | low) << amount % n >> n


def funnel_right(n: int, high: Number, low: Number, amount: Number) -> Number:
    return (high << n | low) >> amount % n


def leading_zeros(n: int, a: Number) -> Number:
    return n - a.bit_length()


def trailing_zeros(n: int, a: Number) -> Number:
    return (~a & (a - 1) & ones(n)).bit_length()


def reverse(n: int, a: Number, group: int) -> Number:
    """Its groups of `group` bits in the opposite order."""
    return join(split(a, group, n // group)[::-1], group)


PLAIN_RESULTS: Final[dict[Opcode, Callable[..., Number]]] = {
    G.ADD: lambda n, a, b: a + b,
    G.PTR_ADD: lambda n, a, b: a + b,
    G.SUB: lambda n, a, b: a - b,
    G.MUL: lambda n, a, b: a * b,
    G.AND: lambda n, a, b: a & b,
    G.OR: lambda n, a, b: a | b,
    G.XOR: lambda n, a, b: a ^ b,
    G.SHL: lambda n, a, b: a << minimum(b, n),
    G.LSHR: lambda n, a, b: a >> minimum(b, n),
    G.ASHR: lambda n, a, b: as_signed(a, n) >> minimum(b, n),
    G.ROTL: lambda n, a, b: funnel_left(n, a, a, b),
    G.ROTR: lambda n, a, b: funnel_right(n, a, a, b),
    G.FSHL: funnel_left,
    G.FSHR: funnel_right,
    G.UDIV: unsigned_quotient,
    G.UREM: unsigned_remainder,
    G.SDIV: signed_quotient,
    G.SREM: signed_remainder,
    G.UMULH: lambda n, a, b: a * b >> n,
    G.SMULH: lambda n, a, b: as_signed(a, n) * as_signed(b, n) >> n,
    G.UMIN: lambda n, a, b: minimum(a, b),
    G.UMAX: lambda n, a, b: maximum(a, b),
    G.SMIN: lambda n, a, b: minimum(as_signed(a, n), as_signed(b, n)),
    G.SMAX: lambda n, a, b: maximum(as_signed(a, n), as_signed(b, n)),
    G.UADDSAT: lambda n, a, b: clamp_unsigned(a + b, n),
    G.USUBSAT: lambda n, a, b: clamp_unsigned(a - b, n),
    G.SADDSAT: lambda n, a, b: clamp_signed(as_signed(a, n) + as_signed(b, n), n),
    G.SSUBSAT: lambda n, a, b: clamp_signed(as_signed(a, n) - as_signed(b, n), n),
    G.USHLSAT: lambda n, a, b: clamp_unsigned(a << minimum(b, n), n),
    G.SSHLSAT: lambda n, a, b: clamp_signed(as_signed(a, n) << minimum(b, n), n),
    G.ZEXT: lambda n, a: a,
    G.ANYEXT: lambda n, a: a,
    G.TRUNC: lambda n, a: a,
    G.PTRTOINT: lambda n, a: a,
    G.INTTOPTR: lambda n, a: a,
    G.FREEZE: lambda n, a: a,
    G.SEXT: lambda n, a: as_signed(a, n),
    G.SEXT_INREG: lambda n, a, bits: as_signed(a, min(bits, n)),
    G.ABS: lambda n, a: absolute(as_signed(a, n)),
    G.CTLZ: leading_zeros,
    G.CTTZ: trailing_zeros,
    G.CTPOP: lambda n, a: a.bit_count(),
    G.BSWAP: lambda n, a: reverse(n, a, 8),
    G.BITREVERSE: lambda n, a: reverse(n, a, 1),
    G.FNEG: lambda n, a: a ^ 1 << (n - 1),
    G.FABS: lambda n, a: a & ones(n - 1),
    G.FCOPYSIGN: lambda n, a, b: a & ones(n - 1) | b & 1 << (n - 1),
}
