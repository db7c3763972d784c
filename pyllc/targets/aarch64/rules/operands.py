"""Extractors for the rules: addressing modes, and shifted and extended operands."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import Symbol
from pyllc.mir.types import log2, signed
from pyllc.targets.aarch64.immediates import fits_offset
from pyllc.targets.aarch64.registers import FPR

SHIFTS: Final = {G.SHL: "lsl", G.LSHR: "lsr", G.ASHR: "asr"}
WIDTHS: Final = {8: "b", 16: "h", 32: "w"}
MASK_WIDTHS: Final = {0xFF: "b", 0xFFFF: "h", 0xFFFFFFFF: "w"}


def _base(address: Reg) -> object:
    slot = address.made_by(G.FRAME_INDEX)
    return address if slot is None else slot.args[0]


def _steps_loop(step: Instr) -> bool:
    """Such a step is made anyway, and may join the access as a write-back."""
    phi = step.reg(0).inst
    return phi is not None and phi.op is G.PHI and len(phi.args) <= 8 and phi.reads(step.dest) and step.reg(0).uses == 1


def based(address: Reg, size: int) -> tuple[object, object]:
    """A register or a stack object, and an offset or the low bits of a symbol. It always matches."""
    inst = address.inst
    if inst is not None and inst.op is G.PTR_ADD and inst.reg(1).constant and not _steps_loop(inst):
        base, offset = _base(inst.reg(0)), signed(inst.reg(1).value, 64)
        if fits_offset(offset, size) or (not isinstance(base, Reg) and abs(offset) < 1 << 31):
            return base, offset
    if inst is not None and inst.op.name == "G_ADD_LOW":
        symbol = inst.symbol(1)
        if symbol.target is not None and symbol.target.align >= size and symbol.offset % size == 0:
            return inst.args[0], symbol
    return _base(address), 0


def _scaled(index: Reg, size: int) -> tuple[Reg, int]:
    shift = index.made_by(G.SHL)
    if shift is not None and shift.reg(1).constant and shift.reg(1).value == log2(size):
        return shift.reg(0), log2(size)
    return index, 0


def _sum(address: Reg, size: int) -> Instr | None:
    """Of two registers, unless the sum is needed anyway."""
    inst = address.made_by(G.PTR_ADD)
    if inst is None or inst.reg(1).made_by(G.SUB) and inst.reg(1).uses == 1 and address.uses > 1:
        return None
    if inst.reg(1).constant and (_steps_loop(inst) or based(address, size)[0] is not address):
        return None
    return (
        inst
        if address.uses == 1 or (address.uses < 8 and all([_accesses(u, address) for u in address.users()]))
        else None
    )


def _accesses(user: Instr, address: Reg) -> bool:
    return user.mem is not None and address not in user.args[:-1] and not user.op.effects


def indexed(address: Reg, size: int) -> tuple[Reg, Reg, int] | None:
    inst = _sum(address, size)
    if inst is None:
        return None
    index, shift = _scaled(inst.reg(1), size)
    return inst.reg(0), index, shift


def word_indexed(address: Reg, size: int) -> tuple[Reg, Reg, str, int] | None:
    found = indexed(address, size)
    extension = None if found is None else _extension(found[1])
    if found is None or extension is None or not extension[1].endswith("w"):
        return None
    return found[0], extension[0], extension[1], found[2]


def shifted(x: Reg) -> tuple[Reg, str, int] | None:
    inst = x.inst
    if inst is None or inst.op not in SHIFTS or not inst.reg(1).constant or inst.reg(1).value >= x.ty.bits:
        return None
    return inst.reg(0), SHIFTS[inst.op], inst.reg(1).value


def _extension(x: Reg) -> tuple[Reg, str] | None:
    inst = x.inst
    if inst is None:
        return None
    if inst.op is G.SEXT or inst.op is G.ZEXT:
        inner = _extension(inst.reg(0)) if inst.op is G.ZEXT else None
        return (
            inner
            if inner is not None and inner[1][0] == "u"
            else (inst.reg(0), "sxtw" if inst.op is G.SEXT else "uxtw")
        )
    if inst.op is G.SEXT_INREG and inst.imm(1) in WIDTHS:
        return inst.reg(0), "sxt" + WIDTHS[inst.imm(1)]
    if inst.op is G.AND and inst.reg(1).constant and inst.reg(1).value in MASK_WIDTHS:
        return inst.reg(0), "uxt" + MASK_WIDTHS[inst.reg(1).value]
    return None


def extended(x: Reg) -> tuple[Reg, str, int] | None:
    """The low 32 bits of the register are what is extended."""
    shift = shifted(x)
    scales = shift is not None and shift[1] == "lsl" and shift[2] <= 4
    extension = _extension(shift[0] if shift is not None and scales else x)
    return None if extension is None else (extension[0], extension[1], shift[2] if shift is not None and scales else 0)


def word(x: Reg, kind: str) -> tuple[Reg] | None:
    """The operand of a 32-bit multiply that gives 64 bits; `kind` is `sxtw` or `uxtw`."""
    if x.constant:
        return (x,) if (x.value < 1 << 32 if kind == "uxtw" else -(1 << 31) <= signed(x.value, 64) < 1 << 31) else None
    inst = x.made_by(G.SEXT if kind == "sxtw" else G.ZEXT)
    extension = _extension(x) if inst is None else (inst.reg(0), kind)
    return (extension[0],) if extension is not None and extension[1] == kind else None


def amount(x: Reg, bits: int) -> tuple[Reg]:
    """Of a shift, without what the instruction ignores."""
    while (inst := x.inst) is not None:
        masks = inst.op is G.AND and inst.reg(1).constant and not ~inst.reg(1).value & (bits - 1)
        if not masks and inst.op is not G.ZEXT and inst.op is not G.SEXT and inst.op is not G.TRUNC:
            break
        x = inst.reg(0)
    return (x,)


def is_near(symbol: Symbol) -> bool:
    """Whether `adrp` can name it; if not, its address comes from the GOT, in every relocation model."""
    return bool(symbol.block) or (symbol.target is not None and symbol.target.local)


def itself(x: Reg) -> tuple[Reg]:
    return (x,)


def upper(x: Reg) -> tuple[Reg] | None:
    """The vector whose upper half this is."""
    while (cast := x.made_by(G.BITCAST)) is not None:
        x = cast.reg(0)
    half = x.made_by(G.EXTRACT_SUBVECTOR)
    return (half.reg(0),) if half is not None and half.imm(1) == x.ty.lanes else None


def repeated(x: Reg) -> tuple[Reg, int] | None:
    """The register, of any size, and the lane of it that fills a vector."""
    inst = x.inst
    if inst is not None and inst.op.name == "G_DUPLANE":
        return inst.reg(0), inst.imm(1)
    return (inst.reg(0), 0) if inst is not None and inst.op.name == "G_DUP" and inst.reg(0).bank is FPR else None


def as_whole(b: Builder, x: Reg) -> Reg:
    """A vector in 128 bits, with anything in the rest."""
    return x if x.ty.bits == 128 else b.join(x.ty.with_lanes(2 * x.ty.lanes), [x, b.undef(x.ty)])


def is_extended(x: Reg, extend: Opcode, machine: Machine, at_a_cost: bool = False) -> bool:
    """Whether its lanes are extensions of their lower halves, which are at hand unless `at_a_cost`."""
    half = x.ty.lane_bits // 2
    if not at_a_cost and not x.constant:
        return x.made_by(extend) is not None
    return not possible_bits(x, machine) >> half if extend is G.ZEXT else sign_bits(x, machine) > half


def narrowed(b: Builder, x: Reg) -> Reg:
    return b.trunc(x, x.ty.with_lane_bits(x.ty.lane_bits // 2))


def dies(x: Reg, user: Instr) -> bool:
    return x.uses == 1 and x.inst is not None and x.inst.block is user.block


def is_bare(address: Reg) -> bool:
    """Whether no addressing mode would save anything on it."""
    return address.made_by(G.PTR_ADD) is None and address.made_by(G.FRAME_INDEX) is None
