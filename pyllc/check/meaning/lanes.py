"""What each lane-wise generic opcode means in one lane, with the results that docs/mir.md leaves open."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.meaning import floats
from pyllc.check.meaning.world import NoMeaning, World
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir import flags
from pyllc.mir import generic as G
from pyllc.mir.arithmetic import PLAIN_RESULTS, compare
from pyllc.mir.code import Instr
from pyllc.mir.numbers import Number, as_signed, choose, clamp_signed, clamp_unsigned, is_plain
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, ones

# Gets the world, the instruction, and one lane of each operand. The caller cuts the result to size.
LaneMeaning = Callable[..., Number]

IEEE_NAMES: Final = {
    G.FADD: "add", G.FSUB: "sub", G.FMUL: "mul", G.FDIV: "div", G.FMA: "fma", G.FSQRT: "sqrt", G.FCEIL: "ceil",
    G.FFLOOR: "floor", G.FRINT: "roundeven", G.FNEARBYINT: "roundeven", G.INTRINSIC_TRUNC: "trunc",
    G.INTRINSIC_ROUND: "round", G.INTRINSIC_ROUNDEVEN: "roundeven",
}  # fmt: skip


def true_lane(w: World, ty: LLT) -> int:
    return ty.mask if ty.vector else w.machine.true_value & ty.mask


def is_boolean(w: World, ty: LLT, value: Number) -> Number:
    return ty.lane_bits == 1 or (value == 0) | (value == true_lane(w, ty))


def _operand_bits(i: Instr) -> int:
    return i.regs()[0].ty.lane_bits


def _plain(w: World, i: Instr, *args: Number) -> Number:
    n = i.reg(0).ty.lane_bits
    result = PLAIN_RESULTS[i.op](n, *args)
    if not i.flags:
        return result
    return w.unspecified_if(_breaks_flags(i, n, result, args), result, n)


def _breaks_flags(i: Instr, n: int, result: Number, args: tuple[Number, ...]) -> Number:
    """Whether an `nsw`, `nuw`, `exact` or `disjoint` does not hold."""
    op, a, b = i.op, args[0], args[-1]
    broken: Number = False
    if op in (G.ADD, G.SUB, G.MUL, G.SHL):
        if i.flags & flags.NUW:
            broken |= result != result & ones(n)
        if i.flags & flags.NSW:
            exact = PLAIN_RESULTS[op](n, as_signed(a, n), b if op is G.SHL else as_signed(b, n))
            broken |= exact != as_signed(exact, n)
    if op in (G.LSHR, G.ASHR) and i.flags & flags.EXACT:
        broken |= PLAIN_RESULTS[G.SHL](n, result, b) & ones(n) != a
    if op in (G.UDIV, G.SDIV) and i.flags & flags.EXACT:
        broken |= PLAIN_RESULTS[G.UREM if op is G.UDIV else G.SREM](n, a, b) != 0
    if op is G.OR and i.flags & flags.DISJOINT:
        broken |= a & b != 0
    return broken


def _shift(w: World, i: Instr, a: Number, amount: Number) -> Number:
    """Too large an amount shifts a scalar by some amount, and gives anything in a vector."""
    n = i.ty.lane_bits
    too_far = amount >= n
    if is_plain(too_far) and not too_far:
        return _plain(w, i, a, amount)
    if i.ty.vector or i.op is G.USHLSAT or i.op is G.SSHLSAT:
        return w.unspecified_if(too_far, _plain(w, i, a, amount), n)
    return _plain(w, i, a, choose(too_far, w.anything(n.bit_length(), amount % n), amount))


def _divide(w: World, i: Instr, a: Number, b: Number) -> Number:
    w.undefined_if(b == 0)
    if i.op is G.SDIV or i.op is G.SREM:
        w.undefined_if((a == 1 << (i.ty.lane_bits - 1)) & (b == i.ty.mask))
    return _plain(w, i, a, b)


def _select(w: World, i: Instr, condition: Number, a: Number, b: Number) -> Number:
    """A scalar condition is a boolean. A vector's need not be in a lane that nothing reads."""
    ty = i.reg(0).ty
    if ty.vector:
        return w.unspecified_if(is_boolean(w, ty, condition) ^ 1, choose(condition, a, b), i.ty.lane_bits)
    w.expect(is_boolean(w, ty, condition))
    return choose(condition, a, b)


def _compare(w: World, i: Instr, predicate: str, a: Number, b: Number) -> Number:
    return choose(compare(predicate, i.reg(1).ty.lane_bits, a, b), true_lane(w, i.ty), 0)


def _compare_floats(w: World, i: Instr, predicate: str, a: Number, b: Number) -> Number:
    n = _operand_bits(i)
    holds = floats.compare_floats(predicate, n, a, b)
    if i.flags & flags.NNAN:
        holds = w.unspecified_if(floats.is_nan(n, a) | floats.is_nan(n, b), holds, 1)
    return choose(holds, true_lane(w, i.ty), 0)


def _with_float_flags(w: World, i: Instr, result: Number, args: tuple[Number, ...]) -> Number:
    """With `nsz`, any zero may have either sign. With `nnan`, a NaN gives anything."""
    n = i.ty.lane_bits
    if i.flags & flags.NSZ:
        has_zero = floats.is_zero(n, result)
        if i.op is G.FDIV:
            has_zero |= floats.is_zero(n, args[1])
        result ^= w.unspecified_if(has_zero, 0, 1) << (n - 1)
    if i.flags & flags.NNAN:
        has_nan = floats.is_nan(n, result)
        for arg in args:
            has_nan |= floats.is_nan(n, arg)
        result = w.unspecified_if(has_nan, result, n)
    return result


def _float_arithmetic(w: World, i: Instr, *args: Number) -> Number:
    return _with_float_flags(w, i, w.ieee(IEEE_NAMES[i.op], i.ty.lane_bits, *args), args)


def _extreme(w: World, i: Instr, a: Number, b: Number) -> Number:
    """G_FMINIMUM and G_FMAXIMUM, which pass a NaN on."""
    n = i.ty.lane_bits
    result = floats.lesser(n, a, b) if i.op is G.FMINIMUM else floats.greater(n, a, b)
    return _with_float_flags(w, i, w.nan_if(floats.is_nan(n, a) | floats.is_nan(n, b), result, n), (a, b))


def _extreme_number(w: World, i: Instr, a: Number, b: Number) -> Number:
    """G_FMINNUM and G_FMAXNUM, which pass over a quiet NaN, and may give either of two zeros."""
    n = i.ty.lane_bits
    result = floats.lesser(n, a, b) if i.op is G.FMINNUM else floats.greater(n, a, b)
    result ^= w.unspecified_if((a != b) & floats.is_zero(n, a | b), 0, 1) << (n - 1)
    a_is_nan, b_is_nan = floats.is_nan(n, a), floats.is_nan(n, b)
    result = w.nan_if(a_is_nan & b_is_nan, choose(a_is_nan, b, choose(b_is_nan, a, result)), n)
    result = w.unspecified_if(floats.is_signalling(n, a) | floats.is_signalling(n, b), result, n)
    return _with_float_flags(w, i, result, (a, b))


def _to_integer(w: World, i: Instr, a: Number) -> Number:
    n, bits = _operand_bits(i), i.ty.lane_bits
    exact = floats.to_integer(n, a, bits)
    nearest = clamp_signed(exact, bits) if i.op is G.FPTOSI or i.op is G.FPTOSI_SAT else clamp_unsigned(exact, bits)
    if i.op is G.FPTOSI_SAT or i.op is G.FPTOUI_SAT:
        return nearest
    return w.unspecified_if((nearest != exact) | floats.is_nan(n, a), nearest, bits)


def _resize_float(w: World, i: Instr, a: Number) -> Number:
    return w.ieee(f"from{_operand_bits(i)}", i.ty.lane_bits, a)


def _library_function(w: World, i: Instr, name: str, *args: Number) -> Number:
    """It is known only by its name in C, as a call to it is."""
    suffix = IEEE_FORMATS[i.ty.lane_bits].c_suffix if i.ty.lane_bits in IEEE_FORMATS else None
    if suffix is None or name in ("powi", "ldexp") or any(reg.ty.lane_bits != i.ty.lane_bits for reg in i.regs()):
        raise NoMeaning(f"G_LIBM {name} of {i.ty.name}")
    return w.function(name + suffix, i.ty.lane_bits, *args)


LANE_MEANINGS: Final[dict[Opcode, LaneMeaning]] = {
    **dict.fromkeys(PLAIN_RESULTS, _plain),
    **dict.fromkeys([G.SHL, G.LSHR, G.ASHR, G.USHLSAT, G.SSHLSAT], _shift),
    **dict.fromkeys([G.UDIV, G.SDIV, G.UREM, G.SREM], _divide),
    G.ANYEXT: lambda w, i, a: w.extended(a, _operand_bits(i), i.ty.lane_bits),
    G.ICMP: _compare,
    G.FCMP: _compare_floats,
    G.SELECT: _select,
    **dict.fromkeys(IEEE_NAMES, _float_arithmetic),
    **dict.fromkeys([G.FMINIMUM, G.FMAXIMUM], _extreme),
    **dict.fromkeys([G.FMINNUM, G.FMAXNUM], _extreme_number),
    **dict.fromkeys([G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT], _to_integer),
    **dict.fromkeys([G.FPEXT, G.FPTRUNC], _resize_float),
    G.SITOFP: lambda w, i, a: w.ieee("from_int", i.ty.lane_bits, as_signed(a, _operand_bits(i))),
    G.UITOFP: lambda w, i, a: w.ieee("from_int", i.ty.lane_bits, a),
    G.FP16_TO_FP: lambda w, i, a: w.ieee("from16", i.ty.lane_bits, a & 0xFFFF),
    G.FP_TO_FP16: lambda w, i, a: w.extended(w.ieee(f"from{_operand_bits(i)}", 16, a), 16, i.ty.lane_bits),
    G.LIBM: _library_function,
}
