"""Of phis of pointers that differ by a constant on every edge, keeps one. Needs generic machine IR."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.types import signed


def base_and_offset(address: Reg) -> tuple[object, int]:
    """The base is a register or a stack object."""
    offset, step = 0, address.made_by(G.PTR_ADD)
    if step is not None and step.reg(1).constant:
        address, offset = step.reg(0), signed(step.reg(1).value, address.ty.bits)
    slot = address.made_by(G.FRAME_INDEX)
    return address if slot is None else slot.args[0], offset


def share_pointer_phis(fn: Function) -> None:
    b = Builder(fn)
    for block in fn.blocks:
        phis = [phi for phi in block.phis() if phi.ty.space >= 0]
        kept: dict[tuple[object, ...], tuple[Reg, int]] = {}
        for phi in phis if len(phis) > 1 else []:
            places = [base_and_offset(reg) for reg in phi.regs()]
            first = places[0][1]
            shape = tuple([*phi.args[1::2], *[(base, offset - first) for base, offset in places]])
            model, start = kept.setdefault(shape, (phi.dest, first))
            if model is not phi.dest:
                b.block, b.before = block, block.body()
                phi.dest.replace_with(b.offset(model, first - start))
                phi.erase()
