"""How far a function has come. Each stage promises some properties, and the verifier checks them."""

from __future__ import annotations

from typing import Final


class Stage:
    def __init__(self, name: str, properties: str) -> None:
        words = properties.split()
        self.name = name
        self.ssa = "ssa" in words  # Each virtual register has one definition, which dominates its uses.
        self.legal = "legal" in words  # The target can select every generic instruction.
        self.banked = "banked" in words  # Every register has a bank.
        self.selected = "selected" in words  # No `G_` opcode is left, and every register has a class.
        self.physical = "physical" in words  # No register is virtual.
        self.expanded = "expanded" in words  # No copy, spill, reload or stack object is left.
        self.ordered = "ordered" in words  # The blocks are in their final order, and may fall through.

    def __repr__(self) -> str:
        return self.name


LLVM_IR: Final = Stage("LLVM IR", "")
TRANSLATED: Final = Stage("translated", "ssa")
LEGALIZED: Final = Stage("legalized", "ssa legal")
BANKED: Final = Stage("banked", "ssa legal banked")
SELECTED: Final = Stage("selected", "ssa legal banked selected")
ALLOCATED: Final = Stage("allocated", "legal banked selected physical")
FRAMED: Final = Stage("framed", "legal banked selected physical expanded")
LAID_OUT: Final = Stage("laid-out", "legal banked selected physical expanded ordered")
# For a target that has no frame, and chooses its registers only once the blocks are in order.
OUT_OF_SSA: Final = Stage("out-of-ssa", "legal banked selected expanded")
ORDERED: Final = Stage("ordered", "legal banked selected expanded ordered")
STAGES: Final = {
    stage.name: stage
    for stage in (TRANSLATED, LEGALIZED, BANKED, SELECTED, ALLOCATED, FRAMED, LAID_OUT, OUT_OF_SSA, ORDERED)
}
