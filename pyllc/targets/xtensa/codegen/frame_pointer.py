"""Which functions have a frame pointer, and xtensa-frame-pointer, which makes way for it.

The frame pointer is a copy of sp as the prologue leaves it.
"""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.targets.xtensa.machine import info
from pyllc.targets.xtensa.registers import REGISTERS


def frame_pointer(fn: Function) -> Reg | None:
    asked = fn.source.attributes.get('"frame-pointer"')
    needed = asked == "all" or fn.frame.dynamic
    if not needed and asked.startswith("non-leaf"):
        needed = any([inst.op.call for inst in fn.instrs()])
    if not needed:
        return None
    return REGISTERS["a7" if fn.machine.has("windowed") else "a15"]


def free_frame_pointer(fn: Function) -> None:
    """Runs before allocation. The windowed frame pointer brings the sixth argument, which the prologue moves to a8."""
    pointer = REGISTERS["a7"]
    if frame_pointer(fn) is not pointer:
        return
    for inst in fn.entry.instrs():
        if pointer in inst.defs:  # From here on, it holds an operand of inline assembly.
            break
        if inst.op is G.COPY and inst.args[0] is pointer:
            inst.args[0] = REGISTERS["a8"]
            info(fn).moves_sixth_argument = True
