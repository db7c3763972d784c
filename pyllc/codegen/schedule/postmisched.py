"""The scheduler after register allocation, for cores that wait for operands. Needs a finished frame.

It hides the latencies that the first scheduler could not see: those of reloads, of pairs, and of short regions.
Prologues and epilogues stay as they are, and nothing passes them or an instruction that has effects.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.schedule.dependences import add_physical_edges
from pyllc.codegen.schedule.forwarding import forward_moves
from pyllc.codegen.schedule.list_scheduler import fastest_order
from pyllc.codegen.schedule.regions import Node, Region
from pyllc.codegen.target import Backend
from pyllc.codegen.timing import FIXED, Core
from pyllc.mir.code import NO_NOTES, Block, Instr, Note, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function

SHORTEST: Final = 2  # In instructions.
RARE: Final = 0.02  # A block that runs less often is not worth the time.


def schedule_physical(fn: Function, backend: Backend) -> None:
    core = backend.core
    if core is None or not core.in_order:
        return
    for block in fn.blocks:
        if block.frequency < RARE:
            continue
        run: list[Instr] = []
        for inst in block.instrs():
            if not _stays(inst, core):
                run.append(inst)
            elif run:
                _schedule(fn, core, run)
                run = []
        _schedule(fn, core, run)


def _stays(inst: Instr, core: Core) -> bool:
    """A register that is never allocated may be the stack pointer, below which nothing may be accessed."""
    if inst.op.effects or inst.flags & FRAME or core.timing(inst.op) is FIXED:
        return True
    for reg in inst.defs:
        if not reg.regclass.allocates(reg.unit):
            return True
    return False


def _schedule(fn: Function, core: Core, run: list[Instr]) -> None:
    if len(run) < SHORTEST:
        return
    forward_moves(run, fn.machine.registers)
    if fn.debug.has_values:
        _tie_notes(run[0].block, run)
    region = Region([Node(inst, core.timing(inst.op), index) for index, inst in enumerate(run)], run[-1].next)
    add_physical_edges(fn, region.nodes)
    region.reorder(fastest_order(region, core, None))


def _tie_notes(block: Block, run: list[Instr]) -> None:
    """Gives each note for the debugger to the last instruction that wrote its location, so that it holds in any order.

    A note that an erased instruction has left to its neighbour is the only kind that is elsewhere.
    """
    for at, inst in enumerate(run):
        if not inst.notes:
            continue
        notes, inst.notes = inst.notes, NO_NOTES
        for note in notes:
            writer = at
            while writer >= 0 and not run[writer].may_write(note.dest):
                writer -= 1
            names_value = isinstance(note.source, Reg) and not note.source.physical
            tied = note if writer == at or names_value else Note(note.dest, None, 0)
            block.add_notes(run[writer] if writer >= 0 else run[0].prev, [tied])
