"""Extractors for the operands that an integer instruction can shift or extend for free.

A kind of shift or of extension is the assembler's word for it, such as `lsl` or `sxtw`.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import signed

SHIFTS: Final = {G.SHL: "lsl", G.LSHR: "lsr", G.ASHR: "asr"}
SIGN_EXTENSIONS: Final = {8: "sxtb", 16: "sxth", 32: "sxtw"}  # By the bits that are kept.
ZERO_EXTENSIONS: Final = {0xFF: "uxtb", 0xFFFF: "uxth", 0xFFFFFFFF: "uxtw"}  # By the mask.
LONGEST_EXTENDED_SHIFT: Final = 4  # That the encoding of an extended operand holds.


def shifted(x: Reg) -> tuple[Reg, str, int] | None:
    """The register, the kind of shift and the amount, as in `x1, lsl #3`."""
    inst = x.inst
    if inst is None or inst.op not in SHIFTS:
        return None
    amount = inst.reg(1)
    if not amount.constant or amount.value >= x.ty.bits:
        return None
    return inst.reg(0), SHIFTS[inst.op], amount.value


def is_hoisted(x: Reg, user: Instr) -> bool:
    """Whether it is made ahead of its user's loop. Most cores take longer over a shifted or an extended operand."""
    loop = user.block.loop
    return loop is not None and x.inst is not None and not loop.contains(x.inst.block)


def extension_of(x: Reg) -> tuple[Reg, str] | None:
    """The register whose low bits are extended, and the kind of extension."""
    inst = x.inst
    if inst is None:
        return None
    if inst.op is G.SEXT:
        return inst.reg(0), "sxtw"
    if inst.op is G.ZEXT:
        inner = extension_of(inst.reg(0))
        if inner is not None and inner[1].startswith("uxt"):
            return inner
        return inst.reg(0), "uxtw"
    if inst.op is G.SEXT_INREG:
        return _listed(inst.reg(0), inst.imm(1), SIGN_EXTENSIONS)
    if inst.op is G.AND and inst.reg(1).constant:
        return _listed(inst.reg(0), inst.reg(1).value, ZERO_EXTENSIONS)
    return None


def _listed(source: Reg, key: int, kinds: dict[int, str]) -> tuple[Reg, str] | None:
    """The keys are compared in turn, as the prover's numbers cannot be hashed."""
    for known, kind in kinds.items():
        if key == known:
            return source, kind
    return None


def extended(x: Reg) -> tuple[Reg, str, int] | None:
    """The register, the kind of extension and the left shift that follows it, as in `w1, sxth #2`."""
    amount = 0
    shift = shifted(x)
    if shift is not None:
        x, kind, amount = shift
        if kind != "lsl" or amount > LONGEST_EXTENDED_SHIFT:
            return None
    extension = extension_of(x)
    if extension is None:
        return None
    source, kind = extension
    return source, kind, amount


def extended_word(x: Reg, kind: str) -> tuple[Reg] | None:
    """The register whose low 32 bits give this value by `sxtw` or by `uxtw`, whichever `kind` is."""
    is_signed = kind == "sxtw"
    if x.constant:
        fits = signed(x.value, 32) == signed(x.value, 64) if is_signed else x.value < 1 << 32
        return (x,) if fits else None
    inst = x.made_by(G.SEXT if is_signed else G.ZEXT)
    if inst is not None:
        return (inst.reg(0),)
    extension = extension_of(x)
    if extension is None or extension[1] != kind:
        return None
    return (extension[0],)


def shifts_extended_word(shift: Instr) -> bool:
    """Whether `sbfiz` or `ubfiz` can do both a shift and the extension of its operand from 32 bits."""
    if shift.op is not G.SHL or shift.ty.bits != 64:
        return False
    return extended_word(shift.reg(0), "sxtw") is not None or extended_word(shift.reg(0), "uxtw") is not None


def shift_amount(x: Reg, bits: int) -> tuple[Reg]:
    """The amount of a shift of `bits` bits, without the masks and the changes of size that the instruction ignores."""
    while (inst := x.inst) is not None:
        resizes = inst.op is G.ZEXT or inst.op is G.SEXT or inst.op is G.TRUNC
        keeps_low_bits = inst.op is G.AND and inst.reg(1).constant and inst.reg(1).value % bits == bits - 1
        if not resizes and not keeps_low_bits:
            break
        x = inst.reg(0)
    return (x,)
