"""xtensa-narrow and xtensa-narrow-branches: the two-byte forms of the code density option."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.layout.offsets import Offsets
from pyllc.mir.function import Function

# What the last operand must be.
OPERANDS: Final = {
    "MOVI_N": frozenset(range(-32, 96)),
    "ADDI_N": frozenset((-1, *range(1, 16))),
    "L32I_N": frozenset(range(0, 64, 4)),
    "S32I_N": frozenset(range(0, 64, 4)),
}
SHORT_REACH: Final = 67


def narrow_instructions(fn: Function) -> None:
    """Needs a finished frame."""
    if not fn.machine.has("density"):
        return
    for inst in fn.instrs():
        name = inst.op.tags.get("narrow")
        if name is not None and (name not in OPERANDS or inst.args[-1] in OPERANDS[name]):
            inst.op = fn.machine.isa[name]


def narrow_branches(fn: Function) -> None:
    """Needs relaxed branches. A short one goes forwards, over at least one instruction: inline assembly may be none."""
    if not fn.machine.has("density") or fn.has_inline_asm:
        return
    offsets = Offsets(fn)
    for inst in offsets.branches:
        if inst.op.name in ("BEQZ", "BNEZ") and 4 < offsets.distance(inst) <= SHORT_REACH:
            inst.op = fn.machine.isa[inst.op.name + "_N"]
