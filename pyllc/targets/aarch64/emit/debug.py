"""What debug information needs of AArch64.

In ELF, a thread-local variable has no location, as with llc and GCC: neither GNU ld nor lld takes the relocation for
one. A debugger finds one that is not `static` by its symbol.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.emit.debug.target import DebugTarget
from pyllc.mc.expressions import Ref
from pyllc.targets.aarch64.mc.dialect import FIRST_VECTOR_IN_DWARF
from pyllc.targets.aarch64.registers import FPR, GPR, SP

if TYPE_CHECKING:
    from pyllc.emit.debug.dwarf.buffer import Buffer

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


class AppleDebug(AArch64Debug):
    def thread_local_address(self, symbol: str) -> Buffer | None:
        """The debugger goes from the variable's record to the thread's copy."""
        from pyllc.emit.debug.dwarf import codes as DW
        from pyllc.emit.debug.dwarf.buffer import Buffer

        code = Buffer.of(1, DW.OP_const8u)
        code.number(8, Ref(symbol))
        code.byte(DW.OP_form_tls_address)
        return code
