"""Brings a function from a saved file of version 1 or 2 up to date."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.function import Function
from pyllc.targets.aarch64.registers import SP

# Second names for one instruction. Each is now its two groups, with the first in capitals.
RETIRED_OPCODES: Final = r"I_([su]q(?:add|sub)|[su]shl|[su]abd|uaddlp)_(v\d+s\d+)|(FPTO[SU]I)_SAT(v\d+s\d+)"


def upgrade(fn: Function) -> None:
    isa = fn.machine.isa
    for inst in fn.instrs():
        name = inst.op.name
        retired = re.fullmatch(RETIRED_OPCODES, name)
        if retired is not None:
            stem, ty = [group for group in retired.groups() if group]
            inst.op = isa[stem.upper() + ty]
        elif name == "MOVXr" and SP in inst.defs + inst.regs():
            inst.op = isa["MOVXsp"]
        elif name == "ADDXrr" and SP in inst.defs + inst.regs():
            inst.op = isa["ADDXsp"]
            inst.add_arg(0)
