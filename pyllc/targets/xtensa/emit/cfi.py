"""Call-frame information, in `.debug_frame`: GNU as has no `.cfi_` directives for Xtensa.

The return address is in a0. With register windows its top two bits are the window's size, as in the register, and until
`entry` has run it is in a8, where `call8` has put it.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.frame_table import FrameTable
from pyllc.emit.debug.frames import FrameState, Step, frame_steps
from pyllc.emit.debug.marks import Marks
from pyllc.emit.symbols import function_end, function_start
from pyllc.mc import fragments as F
from pyllc.mc.assemble.frames import FrameConventions
from pyllc.mc.expressions import distance
from pyllc.mc.format import ObjectFormat
from pyllc.mir.code import Instr
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import PoolEntry
from pyllc.targets.xtensa.emit.debug import LABEL_STEM
from pyllc.targets.xtensa.registers import RA, REGISTERS, SP

CONVENTIONS: Final = FrameConventions(stack_pointer=SP.unit, return_address=RA.unit, code_unit=1, slot_unit=-4)
VENEER_CODE_SIZE: Final = 6  # An `l32r` and a `jx`.
BEFORE_ENTRY: Final[list[Step]] = [("register", [RA.unit, REGISTERS["a8"].unit])]


class State(FrameState):
    """A register that holds a number n has the depth -n, so that a sum of registers is a sum of depths."""

    def __init__(self) -> None:
        super().__init__(SP.unit)
        self.in_window = False

    def after(self, inst: Instr) -> FrameState:
        new, name = State(), inst.op.name.removesuffix("_N")
        new.copy_from(self)
        new.in_window = self.in_window or name == "ENTRY"
        if name == "ENTRY":
            new.depths[SP.unit] = inst.imm(0)
        elif name == "S32I":
            new.saved[inst.reg(0).unit] = inst.imm(2) - self.depths[SP.unit]
        elif name == "L32I":
            del new.saved[inst.dest.unit]
            if inst.dest.unit == self.base:
                new.base = SP.unit
        elif name != "MOV" or inst.reg(0).unit in self.depths:  # The other move is the sixth argument's.
            new._note_sum(inst, name)
        return new

    def _note_sum(self, inst: Instr, name: str) -> None:
        depth = sum([self.depths[reg.unit] for reg in inst.regs()])
        number = inst.args[-1]
        if isinstance(number, PoolEntry):
            number = number.value
        self.depths[inst.dest.unit] = depth - number if isinstance(number, int) else depth
        if name == "MOV" and inst.args[0] is SP:  # It sets the frame pointer.
            self.base = inst.dest.unit

    def steps_from(self, old: FrameState) -> list[Step]:
        steps = super().steps_from(old)
        if isinstance(old, State) and self.in_window and not old.in_window:
            steps.append(("restore", [RA.unit]))
        return steps


class FrameEntry(F.Placeholder):
    """It waits until all code is out. Bytes between two functions would change how llvm-mc leaves an `l32r`."""

    def __init__(self, fragments: list[F.Fragment]) -> None:
        self.fragments = fragments


class XtensaFrames:
    def __init__(self, format: ObjectFormat) -> None:
        self.format = format
        self.table = FrameTable(format, CONVENTIONS, 4)

    def describe(self, fn: Function, marks: Marks) -> None:
        if _has_unknown_frame(fn):
            return
        start = function_start(self.format, fn.source)
        steps = {start: BEFORE_ENTRY} if fn.machine.has("windowed") else {}
        for inst, own in frame_steps(fn, State()).items():
            label = self.format.label(f"{LABEL_STEM}_cfi{fn.source.number}_{len(steps)}")
            marks.before.setdefault(inst, []).append(F.Label(label))
            steps[label] = own
        size = distance(start, function_end(self.format, fn.source))
        marks.last.append(FrameEntry(self.table.entry(start, size, steps)))

    def with_table(self, code: list[F.Fragment], veneers: list[str], windowed: bool) -> list[F.Fragment]:
        """All functions' code, and then the table, which has their entries and those of their veneers."""
        out = [fragment for fragment in code if not isinstance(fragment, FrameEntry)] + self.table.common_entry()
        for fragment in code:
            if isinstance(fragment, FrameEntry):
                out += fragment.fragments
        for label in veneers:
            out += self.table.entry(label, VENEER_CODE_SIZE, {label: BEFORE_ENTRY} if windowed else {})
        return out


def _has_unknown_frame(fn: Function) -> bool:
    """Whether its prologue is the user's own, or was saved by a release that did not mark one."""
    instrs = fn.instrs()
    moves_stack = any([SP in inst.defs or inst.op.name == "ENTRY" for inst in instrs])
    return fn.source.attributes.has("naked") or (moves_stack and not any([inst.flags & FRAME for inst in instrs]))
