"""Call-frame information. Needs the final layout.

It follows what the instructions of prologues and epilogues do along every path, and gives the steps of DWARF's program
wherever the state changes in the order of the text. A target says what its instructions do.
"""

from __future__ import annotations

from pyllc.emit.debug.edges import Edges
from pyllc.mir.code import Block, Instr
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function

Step = tuple[str, list[int]]  # A key of `CFI_OPERANDS`, and its operands.


class FrameState:
    """What an unwinder must know at one point of the code. Registers go by DWARF's numbers."""

    def __init__(self, stack_pointer: int) -> None:
        self.base = stack_pointer  # The register from which the caller's stack pointer, the CFA, is found.
        self.depths = {stack_pointer: 0}  # How far below the CFA each register points.
        self.saved: dict[int, int] = {}  # The offset of each saved register from the CFA.

    def copy_from(self, old: FrameState) -> None:
        self.base, self.depths, self.saved = old.base, dict(old.depths), dict(old.saved)

    def after(self, inst: Instr) -> FrameState:
        """The new state that an instruction of a prologue or an epilogue leaves."""
        raise NotImplementedError

    def steps_from(self, old: FrameState) -> list[Step]:
        steps: list[Step] = []
        depth = self.depths[self.base]
        if self.base != old.base:
            steps.append(("def_cfa", [self.base, depth]))
        elif depth != old.depths[old.base]:
            steps.append(("def_cfa_offset", [depth]))
        for number, offset in self.saved.items():
            if old.saved.get(number) != offset:
                steps.append(("offset", [number, offset]))
        for number in old.saved:
            if number not in self.saved:
                steps.append(("restore", [number]))
        return steps


def frame_steps(fn: Function, on_entry: FrameState) -> dict[Instr, list[Step]]:
    """The steps that go ahead of each instruction that has some."""
    if not any([inst.flags & FRAME for inst in fn.instrs()]):
        return {}
    starts: dict[Block, FrameState] = {fn.entry: on_entry}
    states: dict[Instr, FrameState] = {}
    for block in Edges(fn, {}).order:
        if block not in starts:
            continue
        state = starts[block]
        for inst in block.instrs():
            states[inst] = state
            if inst.flags & FRAME:
                state = state.after(inst)
        for succ in block.succs:
            starts.setdefault(succ, state)

    found: dict[Instr, list[Step]] = {}
    described = on_entry
    for inst in fn.instrs():
        state = states.get(inst, described)
        if state is not described and (steps := state.steps_from(described)):
            found[inst] = steps
        described = state
    return found
