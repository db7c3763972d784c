"""What the schedulers know of a core: how long each class of instruction takes, and what it occupies."""

from __future__ import annotations

from typing import Final

from pyllc.mir.opcodes import Opcode

SHARED_PIPE: Final = 0  # For an instruction that never waits for a pipe, as there are enough of its kind.
MOST_PIPES: Final = 8


class Timing:
    """An instruction's results are there `latency` cycles after it issues. It keeps its `pipe` for `busy` cycles.

    `late` has, for each register operand, the cycles after issue at which it takes a result that is `forwarded`; the
    last entry serves any further ones. It takes `slots` of the core's issue width, and if it `leads`, the first of
    them. One that is `unordered` may finish ahead of earlier instructions.
    """

    def __init__(
        self,
        latency: int,
        pipe: int = SHARED_PIPE,
        *,
        busy: int = 1,
        slots: int = 1,
        late: tuple[int, ...] = (0,),
        forwarded: bool = False,
        leads: bool = False,
        unordered: bool = False,
    ) -> None:
        self.latency = latency
        self.pipe = pipe
        self.busy = 0 if pipe == SHARED_PIPE else busy
        self.slots = slots
        self.late = list(late)
        self.forwarded = forwarded
        self.leads = leads
        self.unordered = unordered

    def delay(self, reader: Timing, operand: int) -> int:
        """The cycles from its issue to that of an instruction whose register operand number `operand` is its result."""
        if not self.forwarded:
            return self.latency
        return self.latency - reader.late[min(operand, len(reader.late) - 1)]


FREE: Final = Timing(0, slots=0, unordered=True)  # Of what is expected to leave no instruction, such as a copy.
FIXED: Final = Timing(1)  # Of an instruction with `timing=fixed`: it stays in its place, and nothing passes it.


class Core:
    """It issues up to `width` instructions in a cycle. `classes` has the timing for each `timing=` tag.

    One that is `in_order` waits for each instruction's operands, and writes results in the order of the program.
    """

    def __init__(self, width: int, in_order: bool, classes: dict[str, Timing]) -> None:
        self.width = width
        self.in_order = in_order
        self.classes = classes
        self._known: dict[Opcode, Timing] = {}

    def timing(self, op: Opcode) -> Timing:
        """For a target's instruction."""
        timing = self._known.get(op)
        if timing is None:
            name = self.class_of(op)
            timing = self._known[op] = FIXED if name == "fixed" else self.classes[name]
        return timing

    def class_of(self, op: Opcode) -> str:
        """The one that it declares, or else the usual one for what it does."""
        if "timing" in op.tags:
            return op.tags["timing"]
        if op.stores:
            return "store"
        return "load" if op.loads else "integer"
