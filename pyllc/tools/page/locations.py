"""Finds the values of operands that have none yet, by following registers and spill slots through the code.

Two data-flow analyses say what each location holds at a point, and what the code after that point wants of it. A source
stands for what it holds, and a result for what is wanted of it. Both see through moves:

    $a8 = ADD ...               is known to define %5
    SPILL $a8, stack.0          so $a8 holds %5
    $a9 = RELOAD stack.0        and $a9 is wanted as %5,
    S32I $a9, ...               since this is known to read %5
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.tools.page.graph import reverse_post_order, successors

Values = frozenset[Reg]  # Virtual registers, as they were in SSA form.
Labels = dict[Instr, list[Values]]  # The values of each instruction's results, and then of its arguments.
Location = int | Reg | StackObject  # A unit of the machine, a virtual register or a spill slot.
Contents = dict[Location, Values]

NOTHING: Final[Values] = frozenset()


def operands_of(inst: Instr) -> list[Operand]:
    return [*inst.defs, *inst.args]


class Access:
    """An operand that reads or writes locations. `index` is its place among the instruction's labels."""

    def __init__(self, index: int, locations: list[Location], values: Values) -> None:
        self.index = index
        self.locations = locations
        self.values = values
        self.held = NOTHING  # What the forward analysis found.
        self.wanted = NOTHING  # What the backward one did.

    def look_up(self, contents: Contents) -> Values:
        return NOTHING.union(*[contents.get(location, NOTHING) for location in self.locations])

    def store(self, contents: Contents, values: Values) -> None:
        for location in self.locations:
            if values:
                contents[location] = values
            else:
                contents.pop(location, None)


class Step:
    """What one instruction reads and writes."""

    def __init__(self, inst: Instr, labels: list[Values], ssa: bool) -> None:
        self.inst = inst
        self.is_move = inst.op in (G.COPY, G.SPILL, G.RELOAD)
        self.reads: list[Access] = []
        self.writes: list[Access] = []
        for index, operand in enumerate(operands_of(inst)):
            locations: list[Location] = []
            if isinstance(operand, StackObject) and self.is_move:
                locations = [operand]
            elif not isinstance(operand, Reg):
                continue
            elif operand.physical and operand.regclass.allocates(operand.unit):
                locations = list(operand.units)
            elif not operand.physical and not ssa:
                locations = [operand]
            is_written = index < len(inst.defs) or (inst.op is G.SPILL and isinstance(operand, StackObject))
            accesses = self.writes if is_written else self.reads
            accesses.append(Access(index, locations, labels[index]))
        self.is_move = self.is_move and len(self.reads) == len(self.writes) == 1

    def forwards(self, held: Contents) -> None:
        for read in self.reads:
            read.held = read.values or read.look_up(held)
            if read.values:
                read.store(held, read.values)
        for write in self.writes:
            write.held = self.reads[0].held if self.is_move else NOTHING
            write.store(held, write.values or write.held)

    def backwards(self, wanted: Contents) -> None:
        for write in self.writes:
            write.wanted = write.values or write.look_up(wanted)
            write.store(wanted, NOTHING)
        for read in self.reads:
            read.wanted = read.look_up(wanted)
            if self.is_move:
                read.wanted |= self.writes[0].wanted
            read.store(wanted, read.values or read.wanted)

    def fill(self, labels: list[Values]) -> None:
        for read in self.reads:
            labels[read.index] = read.values or read.held or read.wanted
        for write in self.writes:
            labels[write.index] = write.values or write.wanted or write.held


def fill_labels(fn: Function, labels: Labels, unknown: set[Instr]) -> None:
    """Gives values to those operands of the `unknown` instructions that have none."""
    succs = successors(fn)
    order = reverse_post_order(fn, succs)
    steps = {block: [Step(inst, labels[inst], fn.stage.ssa) for inst in block.instrs()] for block in order}
    _find_held(steps, succs)
    _find_wanted(steps, succs)
    for block in order:
        for step in steps[block]:
            if step.inst in unknown:
                step.fill(labels[step.inst])


def _find_held(steps: dict[Block, list[Step]], succs: dict[Block, list[Block]]) -> None:
    """A location holds a value where it does so on every path."""
    starts: dict[Block, Contents] = {}
    stale = set(steps)
    while stale:
        for block in steps:
            if block not in stale:
                continue
            stale.remove(block)
            held = dict(starts.setdefault(block, {}))
            for step in steps[block]:
                step.forwards(held)
            for succ in succs[block]:
                common = _common(starts.get(succ, held), held)
                if common != starts.get(succ):
                    starts[succ] = common
                    stale.add(succ)


def _common(first: Contents, second: Contents) -> Contents:
    shared = {location: values & second.get(location, NOTHING) for location, values in first.items()}
    return {location: values for location, values in shared.items() if values}


def _find_wanted(steps: dict[Block, list[Step]], succs: dict[Block, list[Block]]) -> None:
    """A value is wanted of a location where it is so on some path."""
    starts: dict[Block, Contents] = {}
    changed = True
    while changed:
        changed = False
        for block in reversed(steps):
            wanted: Contents = {}
            for succ in succs[block]:
                for location, values in starts.get(succ, {}).items():
                    wanted[location] = values | wanted.get(location, NOTHING)
            for step in reversed(steps[block]):
                step.backwards(wanted)
            if wanted != starts.get(block):
                starts[block] = wanted
                changed = True
