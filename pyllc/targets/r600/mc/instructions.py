"""The three kinds of instruction, each with its text in llc's format.

The emitter makes them from machine IR, and the simulator from text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Final

from pyllc.targets.r600.mc.codes import ALU_FLOW, LDS_CODES, RAT_CODES
from pyllc.targets.r600.registers import CHANNELS, TRANS

# The registers that `.AMDGPU.config` sets.
RESOURCES: Final = 0x288D4
SHADER_CONTROL: Final = 0x2880C
LDS_DWORDS: Final = 0x288E8

INLINE: Final = {"0.0": 0, "1.0": 0x3F800000, "1": 1, "-1": 0xFFFFFFFF, "0.5": 0x3F000000}
INLINE_NAMES: Final = {bits: name for name, bits in INLINE.items()}
SWIZZLES: Final = ["", "BS:VEC_021/SCL_122", "BS:VEC_120/SCL_212", "BS:VEC_102/SCL_221", "BS:VEC_201", "BS:VEC_210"]
SINGLE_REGISTERS: Final = ("OQAP", "AR.x", "PredicateBit")
# How each other kind of operand is written, from its index and its channel.
SPELLINGS: Final = {
    "T": "T{}.{}",
    "relative": "T({} + AR.x).{}",
    "KC0": "KC0[{}].{}",
    "KC1": "KC1[{}].{}",
    "previous": "PV{}.{}",
    "literal": "literal{}.{}",
}
UNNUMBERED: Final = ("previous", "literal")
WITH_POPS: Final = ("JUMP", "ELSE", "PUSH", "POP")
OF_LOOPS: Final = ("LOOP_START_DX10", "END_LOOP", "LOOP_BREAK", "CONTINUE")


@dataclass(frozen=True)
class AsmOperand:
    kind: str  # A key of `SPELLINGS`, one of `SINGLE_REGISTERS`, or `inline`, whose index is its value.
    index: int = 0
    channel: int = 0
    negated: bool = False
    absolute: bool = False

    @property
    def name(self) -> str:
        """Without its modifiers."""
        if self.kind == "inline":
            return INLINE_NAMES[self.index]
        if self.kind in SINGLE_REGISTERS:
            return self.kind
        if self.channel == TRANS:
            return "PS"
        channel = CHANNELS[self.channel].lower() if self.kind == "literal" else CHANNELS[self.channel]
        return SPELLINGS[self.kind].format("" if self.kind in UNNUMBERED else self.index, channel)

    @property
    def text(self) -> str:
        text = f"|{self.name}|" if self.absolute else self.name
        if self.negated:
            text = f"-{text}"
        return f"{text}+" if self.kind == "relative" else text

    def modified(self, negated: bool, absolute: bool) -> AsmOperand:
        return replace(self, negated=negated, absolute=absolute) if negated or absolute else self


@cache
def operand_named(name: str) -> AsmOperand:
    """The reverse of `AsmOperand.name`. Raises ValueError for a name that is none."""
    if name in INLINE:
        return AsmOperand("inline", INLINE[name])
    if name in SINGLE_REGISTERS:
        return AsmOperand(name)
    if name == "PS":
        return AsmOperand("previous", 0, TRANS)
    number = re.search(r"(?<!KC)\d+", name)
    for kind in SPELLINGS:
        operand = AsmOperand(kind, 0 if number is None else int(number[0]), CHANNELS.index(name[-1].upper()))
        if operand.name == name:
            return operand
    raise ValueError(name)


def _channels(operands: list[AsmOperand]) -> str:
    """Several channels of one register, as in `T2.XY`."""
    return f"T{operands[0].index}." + "".join([CHANNELS[operand.channel] for operand in operands])


class Alu:
    """An operation of a group. One on LDS has no destination, and one that returns leaves its result in OQAP."""

    def __init__(self, op: str, destination: AsmOperand | None, sources: list[AsmOperand]) -> None:
        self.op = op
        self.destination = destination
        self.sources = sources
        self.last = False  # Of its group.
        self.masked = False  # Whether the destination is not written.
        self.sets_mask = False
        self.swizzle = 0  # The order in which it reads its sources.
        self.slot = 0  # It is not encoded: it follows from the operations before it.

    @property
    def text(self) -> str:
        if self.op == "GROUP_BARRIER":
            return self.op
        name = "LDS_CMPST" if self.op == "LDS_CMPST_RET" else self.op
        operands = [source.text for source in self.sources]
        if self.destination is not None:
            mask = "ExecMask," if self.sets_mask else ""
            operands.insert(0, mask + self.destination.text + (" (MASKED)" if self.masked else ""))
        elif name in LDS_CODES and name.endswith("_RET"):
            operands.insert(0, "OQAP")
        return f"{name} {'*' if self.last else ' '} {', '.join(operands)}, {SWIZZLES[self.swizzle]}".rstrip()


class Fetch:
    """Reads `size` bytes."""

    def __init__(
        self, size: int, destinations: list[AsmOperand], address: AsmOperand, offset: int, buffer: int
    ) -> None:
        self.size = size
        self.destinations = destinations
        self.address = address
        self.offset = offset
        self.buffer = buffer

    @property
    def text(self) -> str:
        source = f"{self.address.name}, {self.offset}, #{self.buffer}"
        return f"VTX_READ_{8 * self.size} {_channels(self.destinations)}, {source}"


class Flow:
    """A control-flow instruction: it runs a clause of `count` instructions, or jumps, or writes `data` to memory."""

    def __init__(self, op: str, target: int = 0, count: int = 0, pops: int = 0) -> None:
        self.op = op
        self.target = target
        self.count = count
        self.pops = pops
        self.locks: dict[str, range] = {}  # The constants that KC0 and KC1 show.
        self.data: list[AsmOperand] = []
        self.address: AsmOperand | None = None
        self.ends = op == "CF_END"

    @property
    def text(self) -> str:
        op = self.op
        if op in ALU_FLOW:
            locks = [f"{name}[CB0:{r.start}-{r.stop}]" if r else f"{name}[]" for name, r in self.locks.items()]
            return f"{op} {self.count - 1}, @{self.target}, {', '.join(locks)}"
        if op == "TEX":
            return f"{op} {self.count - 1} @{self.target}"
        if op in WITH_POPS:
            return f"{op} @{self.target} POP:{self.pops}"
        if op in OF_LOOPS:
            return f"{op} @{self.target}"
        return op if self.address is None else self._write_text(self.address.name)

    def _write_text(self, address: str) -> str:
        op, register = self.op, f"T{self.data[0].index}"
        if op in RAT_CODES:
            return f"MEM_RAT {op} {register}{'.XW' if op == 'MSKOR' else ''}, {address}"
        if op == "STORE_RAW":
            return f"MEM_RAT_CACHELESS {op} {_channels(self.data)}, {address}, {int(self.ends)}"
        return f"MEM_RAT_CACHELESS {op} {register if len(self.data) == 4 else _channels(self.data)}, {address}"
