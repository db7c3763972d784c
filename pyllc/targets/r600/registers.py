"""The registers, of four channels each, and the address spaces."""

from typing import Final

from pyllc.mir.code import Reg
from pyllc.mir.machine import Registers
from pyllc.mir.opcodes import Bank, RegClass
from pyllc.mir.types import S32

MOST_GPRS: Final = 124
CHANNELS: Final = "XYZW"
TRANS: Final = 4  # The slot after those of the channels.
UNITS: Final = 4 * MOST_GPRS
NAMES: Final = [f"T{number}.{channel}" for number in range(MOST_GPRS) for channel in CHANNELS]

R: Final = RegClass("r", Bank("gpr", 0, UNITS + 1), 4, [S32], [*NAMES, "OQAP"], list(range(UNITS)))
PREDICATE: Final = RegClass("p", Bank("predicate", UNITS + 1, 1), 0, [], ["PredicateBit"], [0])
REGISTERS: Final = Registers([R, PREDICATE], [], [])

# LLVM's address spaces, then those that `spaces` tells apart.
GLOBAL: Final = 1
LDS: Final = 3
CONSTANT: Final = 4
PRIVATE: Final = 5
ARGUMENTS: Final = 7
CODE: Final = 254  # The module's own constants.
CODE_OR_GLOBAL: Final = 255  # Addresses in the former have `CODE_TAG` set.
ARRAYS: Final = 256  # Plus the number of a stack object.
CODE_TAG: Final = 1 << 31


def gpr(number: int, channel: int) -> Reg:
    return REGISTERS.physical(R, 4 * number + channel)
