"""The registers. a0 holds the return address and a1 is the stack pointer; neither is allocated."""

from typing import Final

from pyllc.mir.code import Clobbers
from pyllc.mir.machine import Registers
from pyllc.mir.opcodes import Bank, RegClass
from pyllc.mir.types import S32

AR: Final = Bank("gpr", 0, 16)
FR: Final = Bank("fpr", 16, 16)

A: Final = RegClass("a", AR, 4, [S32], [f"a{n}" for n in range(16)], [8, 9, 10, 11, 7, 6, 5, 4, 3, 2, 12, 13, 14, 15])
F: Final = RegClass("f", FR, 4, [S32], [f"f{n}" for n in range(16)], list(range(16)))
BOOLEAN: Final = RegClass("b", Bank("boolean", 32, 1), 0, [], ["b0"], [0])
SAR: Final = RegClass("sar", Bank("shift", 33, 1), 0, [], ["sar"], [0])
WINDOWED_ORDER: Final = [*range(8, 16), *range(7, 1, -1)]  # Those that a call keeps come last.

CALL0_CLOBBERS: Final = Clobbers("call0", [0, 4] + [0] * 10 + [4] * 4 + [0] * 18)
CALL8_CLOBBERS: Final = Clobbers("call8", [4] * 8 + [0] * 26)

REGISTERS: Final = Registers([A, F, BOOLEAN, SAR], [], [CALL0_CLOBBERS, CALL8_CLOBBERS])
RA: Final = REGISTERS["a0"]
SP: Final = REGISTERS["a1"]
