"""Of phis of pointers that differ by a constant on every edge, keeps one. Needs generic machine IR.

p = phi [a, ...], [b, ...]                p = phi [a, ...], [b, ...]
q = phi [a + 4, ...], [b + 4, ...]   =>   q = p + 4
"""

from __future__ import annotations

from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function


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
