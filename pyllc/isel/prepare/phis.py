"""Drops a phi that follows from another of its block, and so frees a register. Needs generic machine IR.

p = phi [a, ...], [b, ...]                   p = phi [a, ...], [b, ...]
q = phi [a + 4, ...], [b + 4, ...]      =>   q = p + 4

w = phi [zext a, ...], [zext b, ...]         w = phi [zext a, ...], [zext b, ...]
n = phi [a, ...], [b, ...]              =>   n = trunc w
"""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.types import ones


def share_pointer_phis(fn: Function) -> None:
    b = Builder(fn)
    for block in fn.blocks:
        phis = [phi for phi in block.phis() if phi.ty.is_pointer]
        if len(phis) < 2:
            continue
        kept: dict[tuple[object, ...], tuple[Reg, int]] = {}  # By shape: a phi, and the offset on its first edge.
        for phi in phis:
            addresses = [base_and_offset(reg) for reg in phi.regs()]
            first = addresses[0][1]
            shape = tuple([*phi.args[1::2], *[(base, offset - first) for base, offset in addresses]])
            model, start = kept.setdefault(shape, (phi.dest, first))
            if model is not phi.dest:
                b.move_to(block, block.first_ordinary())
                phi.dest.replace_with(b.offset(model, first - start))
                phi.erase()


def share_wide_phis(fn: Function) -> None:
    b = Builder(fn)
    for block in fn.blocks:
        phis = [phi for phi in block.phis() if not phi.ty.vector and not phi.ty.is_pointer]
        widths = sorted({phi.ty.bits for phi in phis if phi.ty.bits <= fn.word.bits})
        for bits in widths[:-1]:
            wide = [phi for phi in phis if bits < phi.ty.bits <= fn.word.bits]
            _truncate_twins(b, block, [phi for phi in phis if phi.ty.bits == bits], wide)


def _truncate_twins(b: Builder, block: Block, narrow: list[Instr], wide: list[Instr]) -> None:
    """The narrow phis are all of one type."""
    ty = narrow[0].ty
    by_shape = {_low_shape(phi, ty.bits): phi.dest for phi in wide}
    for phi in narrow:
        twin = by_shape.get(_low_shape(phi, ty.bits))
        if twin is not None:
            b.move_to(block, block.first_ordinary())
            phi.dest.replace_with(b.trunc(twin, ty))
            phi.erase()


def _low_shape(phi: Instr, bits: int) -> tuple[object, ...]:
    """Phis with equal shapes have the same low bits. None stands for the phi's own value."""
    shape: list[object] = list(phi.args[1::2])
    for reg in phi.regs():
        source = _low_source(reg, bits)
        if source.constant:
            shape.append(source.value & ones(bits))
        else:
            shape.append(None if source is phi.dest else source)
    return tuple(shape)


def _low_source(reg: Reg, bits: int) -> Reg:
    """The value that it has its low bits from, through casts. One with flags may make poison, so it ends there."""
    while (cast := reg.inst) is not None and cast.op in (G.ZEXT, G.SEXT, G.TRUNC):
        if cast.flags or cast.reg(0).ty.bits < bits:
            break
        reg = cast.reg(0)
    return reg
