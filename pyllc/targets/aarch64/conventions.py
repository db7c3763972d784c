"""The calling conventions: which registers a function of each keeps, and which carry its integer arguments."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers
from pyllc.targets.aarch64.machine import platform_of
from pyllc.targets.aarch64.registers import FP, FPR, GPR, REGISTERS, D, Q, X

USUAL_ARGUMENTS: Final = list(range(8))


class CallingConvention:
    """`clobbers` names one of those in `registers`. `arguments` has the numbers of the general registers, in order."""

    def __init__(self, clobbers: str, arguments: list[int] = USUAL_ARGUMENTS) -> None:
        self.clobbers = REGISTERS.clobbers[clobbers]
        self.arguments = arguments
        self.saved = _kept_registers(self.clobbers)

    def keeps_all_of(self, other: CallingConvention) -> bool:
        return all([self.clobbers.kept[reg.first_unit] >= reg.regclass.size for reg in other.saved])


def _kept_registers(clobbers: Clobbers) -> list[Reg]:
    """Each in the class that has just its kept bytes. The frame record is not among them."""
    kept = [REGISTERS.physical(X, number) for number in range(FP.unit) if clobbers.kept[GPR.unit(number)]]
    for number in range(FPR.units):
        size = clobbers.kept[FPR.unit(number)]
        if size:
            kept.append(REGISTERS.physical(Q if size == Q.size else D, number))
    return kept


AAPCS: Final = CallingConvention("aapcs")
# Its arguments start in the registers that AAPCS64 keeps, where they survive the calls that the function makes.
PRESERVE_NONE: Final = CallingConvention("preserve_none", [*range(20, 29), *range(8), *range(10, 15), 9, 15])
# clang gives this one to the functions that reach C++'s `thread_local` variables. It is AAPCS64 but on Apple's systems.
FAST_TLS: Final = CallingConvention("fast_tls")
CONVENTIONS: Final = {
    "preserve_mostcc": CallingConvention("preserve_most"),
    "preserve_allcc": CallingConvention("preserve_all"),
    "preserve_nonecc": PRESERVE_NONE,
    "aarch64_vector_pcs": CallingConvention("vector_pcs"),
    "cxx_fast_tlscc": FAST_TLS,
}


def convention_named(word: str, on_darwin: bool) -> CallingConvention | None:
    found = CONVENTIONS.get(word)
    return AAPCS if found is FAST_TLS and not on_darwin else found


def convention_for(signature: ir.Signature, on_darwin: bool) -> CallingConvention:
    for word in signature.result_attributes.words:
        found = convention_named(word, on_darwin)
        if found is not None:
            return found
    return AAPCS


def own_convention(fn: Function) -> CallingConvention:
    return convention_for(fn.source.signature, platform_of(fn.machine).darwin)
