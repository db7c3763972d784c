"""The registers. Each of the GPRs, T0 to T123, has four channels of 32 bits, and each channel is one register unit."""

from typing import Final

from pyllc.mir.code import Reg
from pyllc.mir.machine import Registers
from pyllc.mir.opcodes import Bank, RegClass
from pyllc.mir.types import S32

MOST_GPRS: Final = 124
CHANNELS: Final = "XYZW"  # They are also the names of a group's four vector slots.
X: Final = 0
W: Final = 3
TRANS: Final = 4  # The slot after those of the channels.
UNITS: Final = 4 * MOST_GPRS
REGISTER_FILE_BYTES: Final = 4 * UNITS
NAMES: Final = [f"T{number}.{channel}" for number in range(MOST_GPRS) for channel in CHANNELS]

# OQAP is the queue in which LDS operations leave their results.
R: Final = RegClass("r", Bank("gpr", 0, UNITS + 1), 4, [S32], [*NAMES, "OQAP"], list(range(UNITS)))
PREDICATE: Final = RegClass("p", Bank("predicate", UNITS + 1, 1), 0, [], ["PredicateBit"], [0])
REGISTERS: Final = Registers([R, PREDICATE], [], [])


def gpr(number: int, channel: int) -> Reg:
    return REGISTERS.physical(R, 4 * number + channel)
