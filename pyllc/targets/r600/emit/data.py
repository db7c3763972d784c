"""Prints the module's constant tables."""

from __future__ import annotations

from pyllc.emit.data import DataPrinter
from pyllc.emit.symbols import name_of
from pyllc.ir import module as ir
from pyllc.targets.r600.isel.constants import evaluate
from pyllc.targets.r600.memories import CODE_TAG, CONSTANT


def _tags(items: list[ir.Global]) -> int:
    return sum([CODE_TAG for item in items if item.attributes.get("addrspace") == str(CONSTANT)])


class ConstantPrinter(DataPrinter):
    """Constants follow the kernels, where fetch buffer 2 finds them. An address among them has `CODE_TAG`."""

    def section_of(self, item: ir.Global, value: ir.Value) -> str:
        return "\t.text"

    def expression(self, value: ir.Value) -> str:
        total = evaluate(self.module, value)
        number = total.number + _tags(total.added) - _tags(total.subtracted)
        terms = [f"+{name_of(item)}" for item in total.added] + [f"-{name_of(item)}" for item in total.subtracted]
        if number or not terms:
            terms.append(f"{number:+}")
        return "".join(terms).removeprefix("+")
