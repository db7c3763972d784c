"""The two-byte forms of the code density option, which llvm-mc does not choose by itself."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.layout.branch_relaxation import distance, place_code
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
    for inst in fn.instrs() if fn.machine.has("density") else []:
        name = inst.op.tags.get("narrow")
        if name is not None and (name not in OPERANDS or inst.args[-1] in OPERANDS[name]):
            inst.op = fn.machine.isa[name]


def narrow_branches(fn: Function) -> None:
    """Needs relaxed branches. A short one goes forwards, over at least one instruction: inline assembly may be none."""
    for inst in place_code(fn) if fn.machine.has("density") and not fn.has_inline_asm else []:
        if inst.op.name in ("BEQZ", "BNEZ") and 4 < distance(inst) <= SHORT_REACH:
            inst.op = fn.machine.isa[inst.op.name + "_N"]
