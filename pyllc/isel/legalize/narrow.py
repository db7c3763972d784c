"""Does operations on integers of several words, word by word. Lists of words start with the lowest."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.isel.legalize.expander import Expander
from pyllc.mir import generic as G
from pyllc.mir import predicates
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import is_power_of_two, log2


def _words(b: Expander, x: Reg) -> list[Reg]:
    return b.unmerge(x, b.plans.word)


def _bitwise(b: Expander, i: Instr) -> list[Reg]:
    return [b.binary(i.op, x, y) for x, y in zip(_words(b, i.reg(0)), _words(b, i.reg(1)), strict=True)]


def _carrying(b: Expander, op: Opcode, xs: list[Reg], ys: list[Reg]) -> list[Reg]:
    """Adds or subtracts two lists of words, with a carry from each to the next."""
    word = b.plans.word
    carry, words = b.const(word, 0), []
    for x, y in zip(xs, ys, strict=True):
        partial = b.binary(op, x, y)
        words.append(b.binary(op, partial, carry))
        if len(words) < len(xs):
            carry = b.zext(b.or_(_wrapped(b, op, x, y, partial), _wrapped(b, op, partial, carry, words[-1])), word)
    return words


def _wrapped(b: Expander, op: Opcode, x: Reg, y: Reg, result: Reg) -> Reg:
    """Whether an addition or a subtraction carried. One that the builder folded away cannot have."""
    if result is x or (op is G.ADD and result is y):
        return b.icmp("ne", x, x)
    return b.icmp("ult", result, x) if op is G.ADD else b.icmp("ult", x, y)


def _add(b: Expander, i: Instr) -> list[Reg]:
    return _carrying(b, i.op, _words(b, i.reg(0)), _words(b, i.reg(1)))


def _is_sign_of(b: Expander, high: Reg, low: Reg) -> bool:
    """Whether `high` is just the sign of `low`."""
    shift = high.made_by(G.ASHR)
    if shift is not None:
        return shift.reg(0) is low and shift.reg(1).constant and shift.reg(1).value == low.ty.bits - 1
    return high.constant and low.constant and high.value == -(low.value >> (low.ty.bits - 1)) & low.ty.mask


def _multiply(b: Expander, i: Instr) -> list[Reg]:
    """Long multiplication: each word of `y` adds a row of low products and a row of high ones."""
    xs = _words(b, i.reg(0))
    ys = _words(b, i.reg(1))
    count, zero = len(xs), b.const(b.plans.word, 0)
    signed_product = count == 2 and _is_sign_of(b, xs[1], xs[0]) and _is_sign_of(b, ys[1], ys[0])
    if signed_product and b.legality.supports(G.SMULH, zero.ty):
        return [b.mul(xs[0], ys[0]), b.binary(G.SMULH, xs[0], ys[0])]
    total = [zero] * count
    for row, y in enumerate(ys):
        total[row:] = _carrying(b, G.ADD, total[row:], [b.mul(x, y) for x in xs[: count - row]])
        total[row + 1 :] = _carrying(
            b, G.ADD, total[row + 1 :], [b.binary(G.UMULH, x, y) for x in xs[: count - row - 1]]
        )
    return total


def _shift(b: Expander, i: Instr) -> list[Reg]:
    """Bits move within neighbouring words; then whole words move, by one step for each higher bit of the amount."""
    word = b.plans.word
    left = i.op is G.SHL
    amount = _words(b, i.reg(1))[0]
    words = _words(b, i.reg(0))
    if left:  # Either way, the bits now move towards the start of the list.
        words = words[::-1]
    fill = b.sign_mask(words[-1]) if i.op is G.ASHR else b.const(word, 0)
    count = len(words)
    within = b.and_(amount, word.bits - 1)
    if not within.constant or within.value:
        if left:
            moved = [b.make(G.FSHL, word, [words[n], words[n + 1], within]) for n in range(count - 1)]
        else:
            moved = [b.make(G.FSHR, word, [words[n + 1], words[n], within]) for n in range(count - 1)]
        words = [*moved, b.binary(i.op, words[-1], within)]
    possible = possible_bits(amount, b.machine)
    for step in [1 << n for n in range((count - 1).bit_length())]:
        if possible & step * word.bits:
            moves = b.icmp("ne", b.and_(amount, step * word.bits), 0)
            words = [b.select(moves, words[n + step] if n + step < count else fill, words[n]) for n in range(count)]
    return words[::-1] if left else words


def _funnel(b: Expander, i: Instr) -> list[Reg] | None:
    """A funnel shift or a rotate by a constant: each word is a funnel shift of two."""
    word, amount = b.plans.word, i.reg(-1)
    if not amount.constant:
        return None
    right = amount.value % i.ty.bits if i.op is G.FSHR or i.op is G.ROTR else i.ty.bits - amount.value % i.ty.bits
    words = (_words(b, i.reg(-2)) + _words(b, i.reg(0)))[right // word.bits :]
    count = i.ty.bits // word.bits
    within = b.const(word, right % word.bits)
    return [b.make(G.FSHR, word, [words[n + 1], words[n], within]) if within.value else words[n] for n in range(count)]


def _extend(b: Expander, i: Instr) -> list[Reg]:
    word, x = b.plans.word, i.reg(0)
    words = _words(b, x) if x.ty.bits >= word.bits else [b.resize(i.op, x, word)]
    if i.op is G.SEXT:
        fill = b.sign_mask(words[-1])
    else:
        fill = b.const(word, 0) if i.op is G.ZEXT else b.undef(word)
    return words + [fill] * (i.ty.bits // word.bits - len(words))


def _truncate(b: Expander, i: Instr) -> list[Reg]:
    return _words(b, i.reg(0))[: max(1, i.ty.bits // b.plans.word.bits)]


def _sign_extend_in_register(b: Expander, i: Instr) -> list[Reg]:
    words, (top, bits) = _words(b, i.reg(0)), divmod(i.imm(1) - 1, b.plans.word.bits)
    words[top] = b.sext_inreg(words[top], bits + 1)
    return words[: top + 1] + [b.sign_mask(words[top])] * (len(words) - top - 1)


def _select(b: Expander, i: Instr) -> list[Reg]:
    return [b.select(i.reg(0), x, y) for x, y in zip(_words(b, i.reg(1)), _words(b, i.reg(2)), strict=True)]


def _count(b: Expander, i: Instr) -> list[Reg]:
    """G_CTPOP sums its words' counts. For G_CTLZ and G_CTTZ, the last word taken that is not zero decides."""
    words = _words(b, i.reg(0))
    if i.op is G.CTTZ:
        words = words[::-1]
    total = b.unary(i.op, words[0])
    for word in words[1:]:
        here = b.unary(i.op, word)
        if i.op is G.CTPOP:
            total = b.add(total, here)
        else:
            total = b.select(b.icmp("ne", word, 0), here, b.add(total, word.ty.bits))
    return [total] + [b.const(total.ty, 0)] * (len(words) - 1)


def _reverse(b: Expander, i: Instr) -> list[Reg]:
    return [b.unary(i.op, word) for word in reversed(_words(b, i.reg(0)))]


def compare(b: Expander, i: Instr) -> Reg:
    """The highest words that differ decide. Only the top ones have a sign."""
    predicate, y = i.word(0), i.reg(2)
    xs = _words(b, i.reg(1))
    ys = _words(b, y)
    if predicates.is_equality(predicate):
        result = b.icmp(predicate, b.tree(G.OR, [b.xor(x, y) for x, y in zip(xs, ys, strict=True)]), 0)
    else:
        # Low words that cannot decide are left out: all zeros for `<` and `>=`, all ones for `>` and `<=`.
        neutral = 0 if predicate[1:] in ("lt", "ge") else ys[0].ty.mask
        while len(ys) > 1 and ys[0].constant and ys[0].value == neutral:
            xs, ys = xs[1:], ys[1:]
        orders = ["u" + predicate[1:]] * (len(xs) - 1) + [predicate]
        result = b.icmp(orders[0], xs[0], ys[0])
        for n in range(1, len(xs)):
            result = b.select(b.icmp("eq", xs[n], ys[n]), result, b.icmp(orders[n], xs[n], ys[n]))
    return b.resize(G.ZEXT if b.machine.true_value == 1 else G.SEXT, result, i.ty)


def narrower_division(b: Expander, i: Instr) -> Reg | None:
    """A division that needs no wide one: by a power of two, or of operands that fit in one word."""
    x, y, word = i.reg(0), i.reg(1), b.plans.word
    if i.op is G.SDIV or i.op is G.SREM:
        fits = min(sign_bits(x, b.machine), sign_bits(y, b.machine)) > x.ty.bits - word.bits + 1
        return b.sext(b.binary(i.op, b.trunc(x, word), b.trunc(y, word)), x.ty) if fits else None
    if y.constant and is_power_of_two(y.value):
        return b.lshr(x, log2(y.value)) if i.op is G.UDIV else b.and_(x, y.value - 1)
    fits = all([high.constant and not high.value for high in _words(b, x)[1:] + _words(b, y)[1:]])
    return b.zext(b.binary(i.op, b.trunc(x, word), b.trunc(y, word)), x.ty) if fits else None


_GROUPS: Final[list[tuple[list[Opcode], Callable[[Expander, Instr], list[Reg] | None]]]] = [
    ([G.AND, G.OR, G.XOR], _bitwise),
    ([G.ADD, G.SUB], _add),
    ([G.MUL], _multiply),
    ([G.SHL, G.LSHR, G.ASHR], _shift),
    ([G.FSHL, G.FSHR, G.ROTL, G.ROTR], _funnel),
    ([G.ANYEXT, G.ZEXT, G.SEXT], _extend),
    ([G.TRUNC], _truncate),
    ([G.SEXT_INREG], _sign_extend_in_register),
    ([G.SELECT], _select),
    ([G.CTLZ, G.CTTZ, G.CTPOP], _count),
    ([G.BSWAP, G.BITREVERSE], _reverse),
]
BY_WORDS: Final = {op: function for ops, function in _GROUPS for op in ops}


def narrow(b: Expander, i: Instr) -> Reg | None:
    """An operation on words; None if it has no such form."""
    if i.op is G.ICMP:
        return compare(b, i)
    if i.op.slow:
        return narrower_division(b, i)
    function = BY_WORDS.get(i.op)
    words = None if function is None else function(b, i)
    return None if words is None else b.join(i.ty, words)
