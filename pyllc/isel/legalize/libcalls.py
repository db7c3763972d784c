"""Calls to libgcc and the C library in place of scalar operations."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.isel.legalize.expander import Expander
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S16, S32
from pyllc.support.errors import unsupported

INTEGER_MODES: Final = {32: "si", 64: "di", 128: "ti"}
# In a name, {a} is the mode of the result, {b} that of the first operand, and {c} the C library's suffix.
NAMES: Final = {
    G.MUL: "__mul{a}3", G.SDIV: "__div{a}3", G.UDIV: "__udiv{a}3", G.SREM: "__mod{a}3", G.UREM: "__umod{a}3",
    G.SHL: "__ashl{a}3", G.LSHR: "__lshr{a}3", G.ASHR: "__ashr{a}3",
    G.FADD: "__add{a}3", G.FSUB: "__sub{a}3", G.FMUL: "__mul{a}3", G.FDIV: "__div{a}3",
    G.FPEXT: "__extend{b}{a}2", G.FPTRUNC: "__trunc{b}{a}2", G.FP16_TO_FP: "__extendhf{a}2",
    G.FP_TO_FP16: "__trunc{b}hf2",
    G.FPTOSI: "__fix{b}{a}", G.FPTOUI: "__fixuns{b}{a}", G.SITOFP: "__float{b}{a}", G.UITOFP: "__floatun{b}{a}",
    G.FMA: "fma{c}", G.FSQRT: "sqrt{c}", G.FCEIL: "ceil{c}", G.FFLOOR: "floor{c}", G.FRINT: "rint{c}",
    G.FNEARBYINT: "nearbyint{c}", G.INTRINSIC_TRUNC: "trunc{c}", G.INTRINSIC_ROUND: "round{c}",
    G.INTRINSIC_ROUNDEVEN: "roundeven{c}", G.FMINNUM: "fmin{c}", G.FMAXNUM: "fmax{c}",
}  # fmt: skip
# For each predicate, the function to call and how its result compares with zero.
COMPARISONS: Final = {
    "oeq": ("eq", "eq"), "une": ("ne", "ne"), "olt": ("lt", "slt"), "ole": ("le", "sle"), "ogt": ("gt", "sgt"),
    "oge": ("ge", "sge"), "uge": ("lt", "sge"), "ugt": ("le", "sgt"), "ule": ("gt", "sle"), "ult": ("ge", "slt"),
    "uno": ("unord", "ne"), "ord": ("unord", "eq"),
}  # fmt: skip


def _c_type(bits: int, is_float: bool) -> types.Type:
    return types.ieee_float(bits) if is_float else types.integer(bits)


def _mode(ty: types.Type) -> str:
    """libgcc's name for a type, or nothing."""
    return IEEE_FORMATS[ty.bits].mode if ty.kind == types.FLOAT else INTEGER_MODES.get(ty.bits, "")


def _exponent(b: Expander, name: str, exponent: Reg) -> Reg:
    """As C's `int`. For ldexp, the nearest one gives the same result."""
    if exponent.ty.bits > S32.bits:
        if name == "powi":
            raise unsupported("llvm.powi with an exponent of more than 32 bits")
        exponent = b.binary(G.SMAX, b.binary(G.SMIN, exponent, 2**31 - 1), -(2**31))
    return b.sext(exponent, S32)


def call(b: Expander, i: Instr) -> Reg | None:
    """Calls a library for an operation, and gives its result; None if no library has it."""
    op, args = i.op, i.regs()
    if op is G.FCMP:
        return b.resize(G.ZEXT if b.machine.true_value == 1 else G.SEXT, _compare(b, i.word(0), args), i.ty)
    if op not in NAMES and op is not G.LIBM:
        return None
    result = _c_type(16 if op is G.FP_TO_FP16 else i.ty.bits, op is G.LIBM or op.results.isupper())
    if op is G.FP16_TO_FP:
        args = [b.trunc(args[0], S16)]
    if i.args[0] in ("powi", "ldexp"):
        args[1] = _exponent(b, i.word(0), args[1])
    parameters = [_c_type(arg.ty.bits, op is G.LIBM or op.arguments.isupper()) for arg in args]
    name = NAMES.get(op) or ("__powi{a}2" if i.word(0) == "powi" else i.word(0) + "{c}")
    if i.args[0] in ("powi", "ldexp") or op in (G.SHL, G.LSHR, G.ASHR):
        args[1], parameters[1] = b.sext(args[1], S32), types.I32
    if not _mode(result) or (result.kind == types.INT and result.bits > 2 * b.plans.word.bits):
        return None
    suffix = IEEE_FORMATS[result.bits].c_suffix if result.kind == types.FLOAT else ""
    name = name.format(a=_mode(result), b=_mode(parameters[0]), c=suffix or "")
    return b.anyext(b.calls.library(name, result, parameters, args)[0], i.ty)


def _compare(b: Expander, predicate: str, args: list[Reg]) -> Reg:
    """A float compare. The library has no function for `one` and `ueq`, which take two calls."""
    if predicate == "one":
        return b.and_(_compare(b, "ord", args), _compare(b, "une", args))
    if predicate == "ueq":
        return b.or_(_compare(b, "uno", args), _compare(b, "oeq", args))
    (name, test), ty = COMPARISONS[predicate], types.ieee_float(args[0].ty.bits)
    return b.icmp(test, b.calls.library(f"__{name}{_mode(ty)}2", types.I32, [ty, ty], args)[0], 0)
