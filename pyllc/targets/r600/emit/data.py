"""The module's constant tables."""

from __future__ import annotations

from pyllc.emit.data import DataEmitter
from pyllc.ir import module as ir
from pyllc.mc.elf.section import TEXT
from pyllc.mc.expressions import Ref, Term, combine
from pyllc.mc.fragments import Section
from pyllc.targets.r600.isel.constants import evaluate
from pyllc.targets.r600.memories import CODE_TAG, CONSTANT


def _tags(items: list[ir.Global]) -> int:
    return sum([CODE_TAG for item in items if item.attributes.get("addrspace") == str(CONSTANT)])


class ConstantEmitter(DataEmitter):
    """Constants follow the kernels, where fetch buffer 2 finds them. An address among them has `CODE_TAG`."""

    def section_of(self, item: ir.Global) -> Section:
        return TEXT

    def expression(self, value: ir.Value) -> Term:
        total = evaluate(self.module, value)
        term: Term = total.number + _tags(total.added) - _tags(total.subtracted)
        for item in total.added:
            term = combine("+", term, Ref(self.format.name(item)))
        for item in total.subtracted:
            term = combine("-", term, Ref(self.format.name(item)))
        return term
