"""What the scheduler works on: operations, their sources, and the variables that they read and write."""

from __future__ import annotations

from enum import Enum
from typing import Final

from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.operands import Symbol
from pyllc.targets.r600.limits import half_of

UNSET: Final = -1  # In the place of a channel, a register, a slot, a step or a time.
INLINE_CONSTANTS: Final = {0: "0.0", 1: "1", 0x3F000000: "0.5", 0x3F800000: "1.0"}  # These need no literal.
OFFSET_BITS: Final = 8  # They hold any offset in an array, as there are fewer than 256 registers.
CHANNELS_FROM_W: Final = [3, 2, 1, 0]  # The order of preference. X comes last, as addresses and LDS need it.


def emptiest_channel(channels: list[int], counts: list[int]) -> int:
    """The first of these channels with the least count."""
    best = channels[0]
    for channel in channels:
        if counts[channel] < counts[best]:
            best = channel
    return best


class Unit(Enum):
    """Where an operation runs. The first four are the values of `unit=` in the declarations, and go in groups."""

    ANY = "any"
    VECTOR = "vector"
    X = "x"
    TRANS = "trans"
    FETCH = "fetch"
    STORE = "store"
    MARKER = "marker"


class Variable:
    """What takes one channel of a register: a virtual register or an id; or of `length` registers, for an array."""

    def __init__(self, number: int, length: int = 1, is_array: bool = False) -> None:
        self.number = number
        self.length = length
        self.is_array = is_array
        self.reg: Reg | None = None  # The one whose value it holds; None for an array.
        self.fixed_channel = UNSET
        self.fixed_register = UNSET  # Only an id has one.
        self.mates: dict[int, Variable] = {}  # By channel: those that must share one register, itself among them.
        self.mentions = 0  # The nodes that read or write it.
        self.reset()

    def reset(self) -> None:
        """Forgets what an attempt at a schedule has decided."""
        self.channel = self.fixed_channel
        self.register = self.fixed_register
        self.mentions_left = self.mentions
        self.start = UNSET  # The first and the last time at which it holds its register.
        self.end = UNSET
        self.in_register = self.is_array  # Whether it must be written to its register, and not only to PV or PS.
        self.last_group = UNSET  # The step of the group that last wrote it, and the slot.
        self.last_slot = 0


class Source:
    """An operand that an operation reads: a variable, an element of an array, or else a constant."""

    def __init__(self, variable: Variable | None, offset: int = 0, relative: bool = False) -> None:
        self.variable = variable
        self.offset = offset  # In an array.
        self.relative = relative  # Whether the address register, AR, adds to the offset.
        self.literal: int | Symbol | None = None  # A constant that takes room after the group.
        self.text = ""  # Any other constant, as it is printed.
        self.half = ""  # Of a locked constant.
        self.identity = UNSET  # Two sources with the same one can share a read port.
        if variable is not None:
            element = variable.number << OFFSET_BITS | offset
            self.identity = 2 * element + int(relative)


def constant_source(operand: Operand) -> Source:
    source = Source(None)
    if isinstance(operand, str):
        source.text = operand
        source.half = half_of(operand) if operand.startswith("KC") else ""
    elif isinstance(operand, int) and operand in INLINE_CONSTANTS:
        source.text = INLINE_CONSTANTS[operand]
    elif isinstance(operand, int | Symbol):
        source.literal = operand
    return source


class Node:
    """One operation, or a marker of control flow."""

    def __init__(self, inst: Instr, unit: Unit) -> None:
        self.inst = inst
        self.cause = inst  # For a move that the scheduler adds: the instruction that needs it.
        self.name = inst.op.name  # Of the opcode to emit.
        self.unit = unit
        self.is_alu = unit is not Unit.FETCH and unit is not Unit.STORE and unit is not Unit.MARKER
        self.cayman_slots = int(inst.op.tags.get("slots", "1"))  # How often Cayman repeats it, from slot x on.
        self.sources: list[Source] = []
        self.results: list[Variable] = []
        self.mentioned: list[Variable] = []  # All that must be alive at it.
        self.result_offset = 0  # In an array.
        self.index: Variable | Operand | None = None  # What AR must hold for it,
        self.index_loader: Node | None = None  # and the MOVA_INT that sees to that.
        self.queue_reader: Node | None = None  # The MOV that takes its result from the LDS queue.
        # The dependences.
        self.preds: list[Node] = []
        self.succs: list[Node] = []  # These must be in a later step.
        self.weak_succs: list[Node] = []  # These may also share its group, as a group reads before it writes.
        self.height = 0  # The longest path from it, by latency.
        self.depth = 0  # The longest path to it.
        self.position = UNSET  # In an order that keeps few variables alive.
        # The state of one attempt.
        self.preds_left = 0
        self.scheduled = False

    def variables_read(self) -> list[Variable]:
        return [source.variable for source in self.sources if source.variable is not None]
