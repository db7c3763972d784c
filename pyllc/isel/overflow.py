"""Arithmetic that reports overflow or saturates, in terms of plain operations."""

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.types import ones


def compute(b: Builder, name: str, x: Reg, y: Reg) -> list[Reg]:
    """The wrapped result of `uadd`, `ssub`, `umul` and their kin, and whether it overflowed."""
    if name.endswith("mul"):
        result = b.mul(x, y)
        high = b.binary(G.SMULH if name == "smul" else G.UMULH, x, y)
        return [result, b.icmp("ne", high, b.sign_mask(result) if name == "smul" else 0)]
    result = b.add(x, y) if name.endswith("add") else b.sub(x, y)
    if name.startswith("u"):
        return [result, b.icmp("ult", result, x) if name == "uadd" else b.icmp("ult", x, y)]
    return [result, b.icmp("slt", b.and_(b.xor(result, x), b.xor(y, result if name == "sadd" else x)), 0)]


def saturate(b: Builder, name: str, x: Reg, y: Reg) -> Reg:
    """The result of `uadd`, `ssub`, `ushl` and their kin, or the nearest that the type holds."""
    if name.endswith("shl"):
        result = b.shl(x, y)
        lost = b.icmp("ne", b.binary(G.ASHR if name == "sshl" else G.LSHR, result, y), x)
    else:
        result, lost = compute(b, name, x, y)
    if name.startswith("u"):
        return b.select(lost, b.const(x.ty, 0 if name == "usub" else -1), result)
    return b.select(lost, b.xor(b.sign_mask(x), ones(x.ty.lane_bits - 1)), result)
