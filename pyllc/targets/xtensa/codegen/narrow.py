"""xtensa-narrow and xtensa-narrow-branches: the two-byte forms of the code density option."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.layout.offsets import Offsets
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode

SHORT_REACH: Final = 67


def narrow_instructions(fn: Function) -> None:
    """Needs a finished frame."""
    if not fn.machine.has("density"):
        return
    for inst in fn.instrs():
        name = inst.op.tags.get("narrow")
        if name is not None and _has_room(fn.machine.isa[name], inst):
            inst.op = fn.machine.isa[name]


def _has_room(narrow: Opcode, inst: Instr) -> bool:
    """Whether the two-byte form takes the last operand, which is the only one that may be a number."""
    last = inst.args[len(narrow.uses) - 1] if narrow.uses else None
    kind = narrow.uses[-1].kind if narrow.uses else None
    return kind is None or not isinstance(last, int) or kind.accepts(last)


def narrow_branches(fn: Function) -> None:
    """Needs relaxed branches. A short one goes forwards, over at least one instruction: inline assembly may be none."""
    if not fn.machine.has("density") or fn.has_inline_asm:
        return
    offsets = Offsets(fn)
    for inst in offsets.branches:
        if inst.op.name in ("BEQZ", "BNEZ") and 4 < offsets.distance(inst) <= SHORT_REACH:
            inst.op = fn.machine.isa[inst.op.name + "_N"]
