"""Erratum 835769 of the Cortex-A53: a 64-bit multiply-accumulate straight after a memory access may be wrong.

Needs the final layout, before anything that measures the code. Leaves a `nop` between each such pair.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.code import Instr
from pyllc.mir.function import Function

ACCUMULATES: Final = frozenset(("MADDX", "MSUBX", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"))
# These pseudos end in an access that no pass needs to order, so they declare none.
SILENT_ACCESSES: Final = frozenset(("LOADgot", "TLSgot", "POOLD", "POOLQ", "PROBE", "PRFM", "PRFMui"))
# Inline assembly that may begin with one, by name or by number. A needless `nop` does no harm.
MAY_ACCUMULATE: Final = r"(?i)madd|msub|\.inst|\.word|\.long|\.4byte"


def _accumulates(inst: Instr) -> bool:
    if inst.op.inline:
        return re.search(MAY_ACCUMULATE, inst.word(0)) is not None
    return inst.op.name in ACCUMULATES


def _may_end_in_access(inst: Instr) -> bool:
    return inst.op.loads or inst.op.stores or inst.op.name in SILENT_ACCESSES


def separate_multiplies(fn: Function) -> None:
    if not fn.machine.has("fix-cortex-a53-835769"):
        return
    after_access = False
    for inst in fn.instrs():  # In the order of the text, so across the edges that fall through.
        if after_access and _accumulates(inst):
            inst.block.insert(Instr(fn.machine.isa["NOP"], [], [], inst.block), inst)
        prints_nothing = inst.op.generic or inst.op.name.startswith("PIN")
        if not prints_nothing:
            after_access = _may_end_in_access(inst)
