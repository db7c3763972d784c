"""A symbolic check of an allocation: every operand's register must hold the value that the operand named before.

It follows, through all paths, the set of virtual registers whose current value is in each unit and spill slot.
It knows nothing of how the allocator decided.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.debug.bindings import DebugLoc
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject

State = dict[int, frozenset[Reg]]  # By location: a unit of the machine, or below zero, a spill slot.
NOTHING: Final[frozenset[Reg]] = frozenset()


def _locations(operand: Operand) -> list[int]:
    if isinstance(operand, StackObject):
        return [-1 - operand.number]
    assert isinstance(operand, Reg) and operand.physical, f"{operand} has no register"
    return list(operand.units)


class Checker:
    """Made before allocation. The allocator lists what it means to remove, and its rematerialisations."""

    def __init__(self, fn: Function) -> None:
        self.before = {inst: (list(inst.defs), list(inst.args)) for inst in fn.instrs()}
        self.removed: set[Instr] = set()
        self.twins: dict[Instr, Instr] = {}
        self.constants: dict[Reg, Reg] = {}  # Each register that holds the result of a removed, repeatable instruction.
        self.holders: dict[Reg, set[Reg]] = {}  # The reverse of that, and perhaps some that have got another since.
        self.last_use: dict[Reg, Instr] = {}  # Of those that never leave one block; the sets need not keep them after.

    def run(self, order: list[Block]) -> None:
        """Iterates over the blocks until their entry states are stable. A fault is an AssertionError."""
        self._find_short_lives()
        entries: dict[Block, State] = {order[0]: {}}
        pending = {order[0]}
        while pending:
            for block in order:
                if block in pending:
                    pending.discard(block)
                    state = dict(entries[block])
                    for inst in block.instrs():
                        self._step(inst, state)
                    pending.update([succ for succ in block.succs if _meet(entries, succ, state)])
        for inst in self.removed:
            inst.erase()

    def _find_short_lives(self) -> None:
        homes: dict[Reg, Block | None] = {}  # The one block that defines and uses each register, or None.
        for inst, (defs, args) in self.before.items():
            for reg in [*[arg for arg in args if isinstance(arg, Reg)], *defs]:
                if not reg.physical:
                    home = homes.get(reg, inst.block if reg in defs else None)
                    homes[reg] = home if home is inst.block else None
                    self.last_use[reg] = inst
        self.last_use = {reg: inst for reg, inst in self.last_use.items() if homes[reg] is not None}

    def _step(self, inst: Instr, state: State) -> None:
        if inst not in self.before:
            self._inserted(inst, state)
            return
        defs, args = self.before[inst]
        if inst.op is G.COPY and inst in self.removed:
            self._alias(defs[0], args[0], state)
            if not inst.dest.physical and inst.reg(0) in self.constants:
                self._note_constant(inst.dest, self.constants[inst.reg(0)])
        elif inst in self.removed:
            self._note_constant(defs[0], defs[0])
        else:
            self._execute(inst, defs, args, state)
        for reg in [*defs, *args]:
            if isinstance(reg, Reg) and self.last_use.get(reg) is inst:
                _forget(reg, state)

    def _note_constant(self, reg: Reg, origin: Reg) -> None:
        self.constants[reg] = origin
        self.holders.setdefault(origin, set()).add(reg)

    def _inserted(self, inst: Instr, state: State) -> None:
        """A spill, a reload, a copy or a rematerialisation that the allocator has added."""
        if inst in self.twins:
            origin = self.before[self.twins[inst]][0][0]
            held = frozenset([reg for reg in self.holders.get(origin, NOTHING) if self.constants[reg] is origin])
        else:
            sources = [state.get(location, NOTHING) for location in _locations(inst.args[0])]
            held = sources[0].intersection(*sources)
        for location in _locations(inst.args[1] if inst.op is G.SPILL else inst.dest):
            state[location] = held

    def _alias(self, dest: Reg, source: Operand, state: State) -> None:
        """A copy that the allocator has removed: whatever holds its source now holds its result too."""
        assert isinstance(source, Reg)
        if dest is source:
            return
        _forget(dest, state)
        if source.physical and source not in state.get(_locations(source)[0], NOTHING):
            state[_locations(source)[0]] = state.get(_locations(source)[0], NOTHING) | {source}
        for location, held in state.items():
            if source in held:
                state[location] = held | {dest}

    def _execute(self, inst: Instr, defs: list[Reg], args: list[Operand], state: State) -> None:
        """An instruction of the program, which had the registers `defs` and `args` before allocation."""
        for old, new in zip(args, inst.args, strict=True):
            if isinstance(old, Reg):
                fine = all([old in state.get(location, NOTHING) for location in _locations(new)]) or self._is_given(
                    old, inst
                )
                assert fine, f"{inst.op.name} in {inst.block} reads {new}, which does not hold {old}"
        _clobber(inst, state)
        for old in defs:
            _forget(old, state)
        for index, (old, new) in enumerate(zip(defs, inst.defs, strict=True)):
            if index < len(inst.op.defs) and inst.op.defs[index].early and old not in args:
                read = [location for reg in inst.regs() for location in _locations(reg)]
                assert not set(read) & set(_locations(new)), f"{inst.op.name} writes {new} while it still reads it"
            assert old.physical or old.regclass.allocates(new.unit), f"{new} is not in the class of {old}"
            for location in _locations(new):
                state[location] = frozenset([old])

    def _is_given(self, home: Reg, inst: Instr) -> bool:
        """Whether it is a physical register that is never allocated, or that nothing in the block has yet written."""
        if not home.physical or not home.regclass.allocates(home.unit):
            return home.physical
        prev = inst.prev
        while prev is not None:
            # A copy into it that was removed still counts: a reload or an earlier definition has to do its work.
            written = self.before[prev][0] if prev in self.removed else prev.defs
            if any([reg.physical and _locations(reg) == _locations(home) for reg in written]):
                return False
            prev = prev.prev
        return True


def drop(inst: Instr, checker: Checker | None) -> None:
    """Removes an instruction. With a checker, which still has to see what it meant, that is put off."""
    if checker is None:
        inst.erase()
    else:
        checker.removed.add(inst)


def location_from(inst: Instr | None, checker: Checker | None) -> DebugLoc | None:
    """The debug location of the first instruction that stays, so that the checker changes no line table."""
    while inst is not None and checker is not None and inst in checker.removed:
        inst = inst.next
    return None if inst is None else inst.debug_loc


def _clobber(inst: Instr, state: State) -> None:
    """A call keeps only the low bytes of some units. Inline assembly may change the flags without saying so."""
    if inst.op.inline:
        for location, held in state.items():
            state[location] = frozenset([reg for reg in held if reg.regclass.size])
    for arg in inst.args:
        if isinstance(arg, Clobbers):
            for location, held in state.items():
                if location >= 0 and held:
                    kept = [reg for reg in held if 0 < reg.regclass.size // reg.regclass.width <= arg.kept[location]]
                    state[location] = frozenset(kept)


def _forget(reg: Reg, state: State) -> None:
    for location, held in state.items():
        if reg in held:
            state[location] = held - {reg}


def _meet(entries: dict[Block, State], block: Block, state: State) -> bool:
    """Keeps of a block's entry state what also holds at the end of a predecessor. Gives whether that changed it."""
    old = entries.get(block)
    new = {location: held if old is None else held & old.get(location, NOTHING) for location, held in state.items()}
    entries[block] = {location: held for location, held in new.items() if held}
    return entries[block] != old
