"""Integer operations in terms of simpler ones of the same type. They work on vectors too."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.isel import overflow
from pyllc.isel.legalize.expander import Expander
from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import is_power_of_two, log2, ones

EXTREMES: Final = {G.SMIN: "slt", G.SMAX: "sgt", G.UMIN: "ult", G.UMAX: "ugt"}


def _pattern(run: int, bits: int) -> int:
    """Runs of ones and zeros in turn, ones lowest."""
    return ones(bits) // ((1 << run) + 1)


def _extreme(b: Expander, i: Instr) -> Reg | None:
    return b.select(b.icmp(EXTREMES[i.op], i.reg(0), i.reg(1)), i.reg(0), i.reg(1))


def _absolute(b: Expander, i: Instr) -> Reg | None:
    sign = b.sign_mask(i.reg(0))
    return b.sub(b.xor(i.reg(0), sign), sign)


def _saturating(b: Expander, i: Instr) -> Reg | None:
    return overflow.saturate(b, i.op.name[2:6].lower(), i.reg(0), i.reg(1))


def _sign_extend(b: Expander, i: Instr) -> Reg | None:
    x = i.reg(0)
    extra = i.ty.lane_bits - i.imm(1)
    if i.imm(1) == 1 and possible_bits(x, b.machine) == 1:
        return b.neg(x)
    return b.ashr(b.shl(x, extra), extra)


def funnel(b: Expander, i: Instr) -> Reg | None:
    """A funnel shift or a rotate, by a rotate that the target has, or by shifts.

    The other operand is shifted by 1 and then by the rest, so that an amount of 0 needs no shift by the whole width.
    """
    op = i.op
    ty = i.ty
    high = i.reg(0)
    low = i.reg(-2)
    bits = i.ty.lane_bits
    left = op is G.FSHL or op is G.ROTL
    whole = is_power_of_two(bits)
    amount = b.and_(i.reg(-1), bits - 1) if whole else b.binary(G.UREM, i.reg(-1), bits)
    if amount.constant and not amount.value:
        return high if left else low
    if high is low and whole:
        for rotate in (G.ROTL, G.ROTR):
            if b.legality.lookup(rotate, ty, ty).legal:
                same_way = left == (rotate is G.ROTL)
                return b.binary(rotate, high, i.reg(-1) if same_way else b.neg(i.reg(-1)))
    if amount.constant:
        up = amount.value if left else bits - amount.value
        return b.or_(b.shl(high, up), b.lshr(low, bits - up))
    rest = b.xor(amount, bits - 1) if whole else b.sub(b.const(ty, bits - 1), amount)
    if left:
        return b.or_(b.shl(high, amount), b.lshr(b.lshr(low, 1), rest))
    return b.or_(b.shl(b.shl(high, 1), rest), b.lshr(low, amount))


def _multiply_high(b: Expander, i: Instr) -> Reg | None:
    """By a product of twice the width, or for a word, from the four products of its halves (Hacker's Delight, 8-2)."""
    x = i.reg(0)
    y = i.reg(1)
    ty = i.ty
    bits = i.ty.lane_bits
    extend = G.ZEXT if i.op is G.UMULH else G.SEXT
    double = ty.with_lane_bits(2 * bits)
    if bits != b.plans.word.bits:
        return b.trunc(b.lshr(b.mul(b.resize(extend, x, double), b.resize(extend, y, double)), bits), ty)
    half = bits // 2
    shift = G.LSHR if i.op is G.UMULH else G.ASHR
    x0 = b.and_(x, ones(half))
    x1 = b.binary(shift, x, half)
    y0 = b.and_(y, ones(half))
    y1 = b.binary(shift, y, half)
    middle = b.add(b.mul(x1, y0), b.lshr(b.mul(x0, y0), half))
    other = b.add(b.mul(x0, y1), b.and_(middle, ones(half)))
    return b.add(b.add(b.mul(x1, y1), b.binary(shift, middle, half)), b.binary(shift, other, half))


def _remainder(b: Expander, i: Instr) -> Reg | None:
    """`x - x / y * y`, where the target divides."""
    divide = G.UDIV if i.op is G.UREM else G.SDIV
    if not b.legality.supports(divide, i.ty):
        return None
    return b.sub(i.reg(0), b.mul(b.binary(divide, i.reg(0), i.reg(1)), i.reg(1)))


def _population(b: Expander, i: Instr) -> Reg | None:
    """Sums the bits in pairs, then in nibbles, then in bytes and so on (Hacker's Delight, 5-1)."""
    x, bits = i.reg(0), i.ty.lane_bits
    x = b.sub(x, b.and_(b.lshr(x, 1), _pattern(1, bits)))
    x = b.add(b.and_(x, _pattern(2, bits)), b.and_(b.lshr(x, 2), _pattern(2, bits)))
    x = b.and_(b.add(x, b.lshr(x, 4)), _pattern(4, bits))
    for step in range(3, log2(bits)):
        x = b.add(x, b.lshr(x, 1 << step))
    return b.and_(x, 2 * bits - 1)


def _leading_zeros(b: Expander, i: Instr) -> Reg | None:
    """Smears the top set bit downwards, and counts the bits that are still clear."""
    x = i.reg(0)
    for step in range(log2(i.ty.lane_bits)):
        x = b.or_(x, b.lshr(x, 1 << step))
    return b.unary(G.CTPOP, b.not_(x))


def _trailing_zeros(b: Expander, i: Instr) -> Reg | None:
    """Counts the leading zeros of the reversed bits, or else the bits below the lowest set one."""
    x, ty, supports = i.reg(0), i.ty, b.legality.supports
    if supports(G.BITREVERSE, ty) and supports(G.CTLZ, ty):
        return b.unary(G.CTLZ, b.unary(G.BITREVERSE, x))
    below = b.and_(b.not_(x), b.add(x, -1))
    return b.sub(b.const(ty, ty.lane_bits), b.unary(G.CTLZ, below)) if supports(G.CTLZ, ty) else b.unary(G.CTPOP, below)


def _reverse(b: Expander, i: Instr) -> Reg | None:
    """Swaps neighbouring runs of bits: of bytes and longer for G_BSWAP, and then of 1, 2 and 4 for G_BITREVERSE."""
    x, bits = i.reg(0), i.ty.lane_bits
    if i.op is G.BITREVERSE and bits > 8:
        x = b.unary(G.BSWAP, x)
    steps = range(3, log2(bits)) if i.op is G.BSWAP else range(3)
    for run in [1 << step for step in steps]:
        mask = _pattern(run, bits) if 2 * run < bits else -1
        x = b.or_(b.and_(b.lshr(x, run), mask), b.shl(b.and_(x, mask), run))
    return x


def _select(b: Expander, i: Instr) -> Reg | None:
    """A select of vectors, by a mask."""
    if not i.ty.vector:
        return None
    mask = i.reg(0)
    if not mask.ty.vector:
        lane = b.select(mask, b.const(b.plans.word, -1), 0)
        mask = b.splat(i.ty, b.trunc(lane, i.ty.element))
    if mask.ty is not i.ty or not i.reg(0).ty.vector:
        return b.select(b.sext(mask, i.ty), i.reg(1), i.reg(2))
    return b.or_(b.and_(i.reg(1), mask), b.and_(i.reg(2), b.not_(mask)))


def division_loop(b: Expander, i: Instr) -> Reg:
    """Any division or remainder, by a loop that finds one bit of the quotient in each round."""
    x = i.reg(0)
    y = i.reg(1)
    ty = i.ty
    word = b.plans.scalars[0]
    signed = i.op is G.SDIV or i.op is G.SREM
    divides = i.op is G.SDIV or i.op is G.UDIV
    sign = b.sign_mask(b.xor(x, y) if divides else x) if signed else b.const(ty, 0)
    if signed:
        x, y = b.unary(G.ABS, x), b.unary(G.ABS, y)
    start, after, loop = b.block, b.split(), b.fn.new_block()
    b.jump(loop)
    b.at_end(loop)
    phis = [b.phi(value.ty, [value, start]) for value in (x, b.const(ty, 0), b.const(word, ty.bits))]
    quotient, remainder, rounds = [phi.dest.current() for phi in phis]
    shifted = b.or_(b.shl(remainder, 1), b.lshr(quotient, ty.bits - 1))
    fits = b.or_(b.icmp("uge", shifted, y), b.icmp("slt", remainder, 0))
    values = [
        b.or_(b.shl(quotient, 1), b.zext(fits, ty)),
        b.select(fits, b.sub(shifted, y), shifted),
        b.add(rounds, -1),
    ]
    for phi, value in zip(phis, values, strict=True):
        phi.add_arg(value)
        phi.add_arg(b.block)
    b.branch(b.icmp("ne", values[2], 0), loop, after)
    b.resume(after)
    return b.sub(b.xor(values[0] if divides else values[1], sign), sign)


_GROUPS: Final[list[tuple[list[Opcode], Callable[[Expander, Instr], Reg | None]]]] = [
    (list(EXTREMES), _extreme),
    ([G.ABS], _absolute),
    ([G.UADDSAT, G.SADDSAT, G.USUBSAT, G.SSUBSAT, G.USHLSAT, G.SSHLSAT], _saturating),
    ([G.SEXT_INREG], _sign_extend),
    ([G.FSHL, G.FSHR, G.ROTL, G.ROTR], funnel),
    ([G.UMULH, G.SMULH], _multiply_high),
    ([G.UREM, G.SREM], _remainder),
    ([G.CTPOP], _population),
    ([G.CTLZ], _leading_zeros),
    ([G.CTTZ], _trailing_zeros),
    ([G.BSWAP, G.BITREVERSE], _reverse),
    ([G.SELECT], _select),
]
LOWERINGS: Final = {op: function for ops, function in _GROUPS for op in ops}


def lower(b: Expander, i: Instr) -> Reg | None:
    """None if the operation has no simpler form."""
    function = LOWERINGS.get(i.op)
    return None if function is None else function(b, i)
