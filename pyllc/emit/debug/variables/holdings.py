"""Which values the registers and spill slots hold, at each instruction of a finished function.

It reads the code itself: whatever an instruction writes loses its value, and its notes say what has come instead. A
location holds a value at the start of a block if it does on every path there. So the value that an earlier round of a
loop has left is never taken for this round's: the path into the loop has neither.

A location is a unit of the machine, or below zero a stack object. A value is a virtual register's number, or below
zero the unit that a parameter arrived in.
"""

from __future__ import annotations

from pyllc.emit.debug.edges import Edges, branch_targets
from pyllc.mir.code import Block, Instr, Note, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject


class Content:
    """The lowest `size` bytes of a value."""

    def __init__(self, value: int, size: int) -> None:
        self.value = value
        self.size = size


State = dict[int, Content]  # By location.


def value_of(reg: Reg) -> int:
    return -1 - reg.first_unit if reg.physical else reg.number


def _location(operand: Reg | StackObject) -> int:
    return -1 - operand.number if isinstance(operand, StackObject) else operand.first_unit


class Holdings:
    """Follows the values `wanted` through instructions. With `starts_late`, parameters arrive only after the first."""

    def __init__(self, fn: Function, wanted: list[Reg], starts_late: bool) -> None:
        self.registers = fn.machine.registers
        self.state: State = {}
        self.parameters: State = {}
        for reg in wanted:
            known = self.parameters.get(reg.first_unit) if reg.physical else None
            if reg.physical and (known is None or known.size < reg.regclass.size):
                self.parameters[reg.first_unit] = Content(value_of(reg), reg.regclass.size)
        self.renaming = fn.entry.first if starts_late else None

    def put(self, location: int, content: Content) -> None:
        self.state[location] = content

    def drop(self, location: int) -> None:
        self.state.pop(location, None)

    def overwrite(self, inst: Instr) -> None:
        """Forgets what an instruction destroys."""
        for reg in inst.defs:
            first = reg.first_unit
            for unit in range(first, first + reg.regclass.width):
                self.drop(unit)
        for name in inst.op.writes:
            if self.registers.has(name):
                self.drop(self.registers[name].first_unit)
        if inst.op.effects:
            for arg in inst.args:
                if isinstance(arg, Clobbers):
                    self._clobber(arg.kept)
        if inst is self.renaming:
            for unit, content in self.parameters.items():
                self.put(unit, content)

    def _clobber(self, kept: list[int]) -> None:
        for unit, size in enumerate(kept):
            content = self.state.get(unit)
            if content is not None and not size:
                self.drop(unit)
            elif content is not None and size < content.size:
                self.put(unit, Content(content.value, size))

    def apply(self, notes: list[Note]) -> None:
        for note in notes:
            source, content = note.source, None
            if isinstance(source, Reg) and not source.physical:
                content = Content(source.number, note.size)
            elif source is not None:
                content = self.state.get(_location(source))
            if content is None:
                self.drop(_location(note.dest))
            else:
                self.put(
                    _location(note.dest), content if content.size <= note.size else Content(content.value, note.size)
                )

    def at_block_starts(self, edges: Edges) -> dict[Block, State]:
        """Before each block's own notes. One that is never reached is missing."""
        starts = {edges.order[0]: dict(self.parameters) if self.renaming is None else {}}
        changed = {edges.order[0]}
        while changed:
            for block in edges.order:
                if block not in changed:
                    continue
                changed.remove(block)
                self.state = dict(starts[block])
                self.apply(block.notes)
                for inst in block.instrs():
                    self.overwrite(inst)
                    self.apply(inst.notes)
                    if inst.op.effects:
                        self._flow_into(branch_targets(inst), starts, changed)
                self._flow_into(edges.from_end[block], starts, changed)
        return starts

    def _flow_into(self, blocks: list[Block], starts: dict[Block, State], changed: set[Block]) -> None:
        for block in blocks:
            if block not in starts:
                starts[block] = dict(self.state)
                changed.add(block)
            elif _narrow(starts[block], self.state):
                changed.add(block)


def _narrow(state: State, other: State) -> bool:
    """Keeps only what another state has too. Gives whether that was less."""
    differing = [location for location, content in state.items() if not _includes(other.get(location), content)]
    for location in differing:
        less = other.get(location)
        if less is not None and less.value == state[location].value:
            state[location] = less
        else:
            del state[location]
    return bool(differing)


def _includes(a: Content | None, b: Content) -> bool:
    return a is not None and a.value == b.value and a.size >= b.size


class Whereabouts(Holdings):
    """It also knows where each value is, and lists in `moved` those whose locations have changed."""

    def __init__(self, fn: Function, wanted: list[Reg], starts_late: bool) -> None:
        super().__init__(fn, wanted, starts_late)
        self.locations: dict[int, list[int]] = {}  # By value, the oldest first.
        self.moved: list[int] = []

    def put(self, location: int, content: Content) -> None:
        old = self.state.get(location)
        if old is None or old.value != content.value or old.size != content.size:
            self.drop(location)
            self.state[location] = content
            self.locations.setdefault(content.value, []).append(location)
            self.moved.append(content.value)

    def drop(self, location: int) -> None:
        content = self.state.pop(location, None)
        if content is not None:
            self.locations[content.value].remove(location)
            self.moved.append(content.value)

    def become(self, state: State) -> None:
        for location in [location for location in self.state if location not in state]:
            self.drop(location)
        for location, content in state.items():
            self.put(location, content)

    def find(self, value: int, size: int) -> list[int]:
        """The locations that have at least so many of its bytes."""
        return [location for location in self.locations.get(value, []) if self.state[location].size >= size]
