"""The registers. a0 holds the return address and a1 is the stack pointer; neither is allocated."""

from typing import Final

from pyllc.mir.code import Reg
from pyllc.mir.machine import Registers
from pyllc.mir.opcodes import Bank, RegClass
from pyllc.mir.operands import Clobbers
from pyllc.mir.types import S32

AR: Final = Bank("gpr", 0, 16)
FR: Final = Bank("fpr", 16, 16)

A: Final = RegClass("a", AR, 4, [S32], [f"a{n}" for n in range(16)], [8, 9, 10, 11, 7, 6, 5, 4, 3, 2, 12, 13, 14, 15])
F: Final = RegClass("f", FR, 4, [S32], [f"f{n}" for n in range(16)], list(range(16)))
BOOLEAN: Final = RegClass("b", Bank("boolean", 32, 16), 0, [], [f"b{n}" for n in range(16)], [0])
SAR: Final = RegClass("sar", Bank("shift", 48, 1), 0, [], ["sar"], [0])
WINDOWED_ORDER: Final = [*range(8, 16), *range(7, 1, -1)]  # Those that a call keeps come last.

# Only inline assembly has these. A pair starts at an even register, as in GCC.
PAIR: Final = RegClass("aa", AR, 8, [], [f"a{n}_a{n + 1}" for n in range(15)], [8, 10, 6, 4, 2, 12, 14])
PAIR.width = 2
WINDOWED_PAIR_ORDER: Final = [8, 10, 12, 14, 6, 4, 2]
# Address registers that stand in for a boolean register and for the MAC16 accumulator; see `codegen.inline_asm`.
FOR_BOOLEAN: Final = RegClass("a_boolean", AR, 4, [S32], A.names, A.order)
FOR_ACCUMULATOR: Final = RegClass("a_accumulator", AR, 4, [S32], A.names, A.order)


def _keeping(name: str, kept: list[int]) -> Clobbers:
    """A call that keeps these address registers, and nothing else."""
    return Clobbers(name, [4 if unit in kept else 0 for unit in range(SAR.bank.unit(0) + 1)])


CALL0_CLOBBERS: Final = _keeping("call0", [1, 12, 13, 14, 15])
CALL8_CLOBBERS: Final = _keeping("call8", list(range(8)))

REGISTERS: Final = Registers(
    [A, F, BOOLEAN, SAR, PAIR, FOR_BOOLEAN, FOR_ACCUMULATOR], [], [CALL0_CLOBBERS, CALL8_CLOBBERS]
)
RA: Final = REGISTERS["a0"]
SP: Final = REGISTERS["a1"]


def address_units(regs: list[Reg]) -> list[int]:
    """The numbers of the address registers among these; a pair has two."""
    return [unit for reg in regs if reg.bank is AR for unit in reg.units]
