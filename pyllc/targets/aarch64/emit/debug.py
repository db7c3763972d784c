"""What debug information needs of AArch64.

A thread-local variable has no location, as with llc and GCC: neither GNU ld nor lld takes the relocation for one. A
debugger finds one that is not `static` by its symbol.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.target import DebugTarget
from pyllc.targets.aarch64.mc.dialect import FIRST_VECTOR_IN_DWARF
from pyllc.targets.aarch64.registers import FPR, GPR, SP

DWARF_SP: Final = 31


def dwarf_number(unit: int) -> int:
    if unit == SP.first_unit:
        return DWARF_SP
    return unit - GPR.first if unit < FPR.first else FIRST_VECTOR_IN_DWARF + unit - FPR.first


class AArch64Debug(DebugTarget):
    def __init__(self) -> None:
        super().__init__()
        self.sizes_are_exact = True

    def register_number(self, unit: int) -> int:
        return dwarf_number(unit)

    def is_general(self, unit: int) -> bool:
        return unit < FPR.first
