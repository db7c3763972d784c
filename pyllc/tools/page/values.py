"""Follows values from pass to pass. A value is a virtual register of SSA form, and keeps that name to the end.

In SSA form a register stands for itself, and one that a pass removes may leave heirs: its replacement, or the wider or
narrower registers that carry it. After that, each operand keeps the value that it had, whatever register it is given.
The operands of a new instruction take theirs from the one that it replaces, or else from `locations`.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function, Rebuilt
from pyllc.mir.opcodes import Opcode
from pyllc.tools.page.columns import Heirs
from pyllc.tools.page.locations import NOTHING, Labels, Values, fill_labels, operands_of

# The result of one of these, once it has gone, is carried by its arguments. They include the legalizer's artifacts.
CARRIERS: Final = (G.COPY, G.TRUNC, G.MERGE_VALUES, G.CONCAT_VECTORS, G.EXTRACT_SUBVECTOR, G.BUILD_VECTOR)
# The argument of one of these, once it has gone, is carried by the result, as when a load does the extension.
EXTENSIONS: Final = (G.ANYEXT, G.ZEXT, G.SEXT)


def names(values: Values) -> list[str]:
    return [repr(reg) for reg in sorted(values, key=lambda reg: reg.number)]


def _is_virtual(operand: Operand) -> bool:
    return isinstance(operand, Reg) and not operand.physical


def _overlap(first: Operand | None, second: Operand) -> bool:
    """Whether two operands are the same, or are physical registers with a unit in common."""
    if isinstance(first, Reg) and isinstance(second, Reg) and first.physical and second.physical:
        return not set(first.units).isdisjoint(second.units)
    return first == second


class Past:
    """An instruction as the last pass left it."""

    def __init__(self, inst: Instr, labels: list[Values]) -> None:
        self.op: Opcode = inst.op
        self.results = len(inst.defs)
        self.operands = operands_of(inst)
        self.labels = labels

    def values_in(self, operand: Operand | None, among_results: bool) -> Values:
        """The values of those of its results, or of its arguments, that were in this register."""
        indexes = range(self.results) if among_results else range(self.results, len(self.operands))
        return NOTHING.union(*[self.labels[index] for index in indexes if _overlap(operand, self.operands[index])])


class Tracker:
    def __init__(self) -> None:
        self.labels: Labels = {}
        self._past: dict[Instr, Past] = {}
        self._was_ssa = True
        self._present: set[Reg] = set()  # The values that some operand stands for.
        self._extended: dict[Reg, list[Reg]] = {}  # The results of each value's extensions.
        self._copied: dict[Reg, Reg] = {}  # The source of each copy that was coalesced.

    def update(self, fn: Function) -> Heirs:
        """Finds the values of all operands after a pass. Gives the heirs that the pass has left."""
        instrs = fn.instrs()
        if self._was_ssa and not fn.stage.ssa:
            self._note_coalesced_copies()
        self._label(fn, instrs)
        before = self._present
        self._present = {reg for labels in self.labels.values() for values in labels for reg in values}
        twins = self._twins(instrs) if fn.stage.ssa else {}
        heirs = {}
        for reg in sorted(before.difference(self._present).union(twins), key=lambda reg: reg.number):
            heirs[repr(reg)] = names(self.standing_for([reg, *twins.get(reg, [])]))

        self._past = {inst: Past(inst, self.labels[inst]) for inst in instrs}
        self._was_ssa = fn.stage.ssa
        self._extended = {}
        for inst in instrs:
            if inst.op in EXTENSIONS:
                self._extended.setdefault(inst.reg(0), []).append(inst.dest)
        fn.rebuilt = {}
        return {name: found for name, found in heirs.items() if found}

    def standing_for(self, regs: list[Reg]) -> Values:
        """The values of the present code that stand for these registers, which may have gone."""
        found = set()
        seen = set(regs)
        work = list(regs)
        while work:
            reg = work.pop()
            if reg in self._present:
                found.add(reg)
                continue
            heirs = [heir for heir in self._direct_heirs(reg) if heir not in seen]
            seen.update(heirs)
            work += heirs
        return frozenset(found)

    def _direct_heirs(self, reg: Reg) -> list[Reg]:
        if reg in self._copied:
            return [self._copied[reg]]
        if reg.replacement is not None:
            return [reg.replacement]
        if reg.inst is not None and reg.inst.op in CARRIERS:
            return [part for part in reg.inst.regs() if not (part.physical or part.constant or part.undefined)]
        return self._extended.get(reg, [])

    def _twins(self, instrs: list[Instr]) -> dict[Reg, list[Reg]]:
        """For each constant, the registers in which a pass has made it again for its users."""
        twins: dict[Reg, list[Reg]] = {}
        for inst in instrs:
            past = self._past.get(inst)
            if past is None:
                continue
            for old, new in zip(past.operands, operands_of(inst), strict=False):
                if isinstance(old, Reg) and isinstance(new, Reg) and new is not old and _same_constant(old, new):
                    twins.setdefault(old, []).append(new)
        return twins

    def _note_coalesced_copies(self) -> None:
        for inst, past in self._past.items():
            if past.op is G.COPY and not inst.attached:
                dest, source = past.operands
                if isinstance(dest, Reg) and isinstance(source, Reg) and not dest.physical and not source.physical:
                    self._copied[dest] = source

    def _current(self, reg: Reg) -> Reg:
        reg = reg.current()
        while reg in self._copied:
            reg = self._copied[reg]
        return reg

    def _label(self, fn: Function, instrs: list[Instr]) -> None:
        ssa, rebuilt = fn.stage.ssa, fn.rebuilt or {}
        replaced = self._replaced_instructions()
        self.labels = {}
        unknown = set()
        for inst in instrs:
            if inst in rebuilt:
                labels = self._from_record(inst, rebuilt[inst])
            elif inst in self._past and not (ssa and _passes_registers(inst)):
                labels = _kept(inst, self._past[inst])
                if inst.op is not self._past[inst].op:
                    unknown.add(inst)
            else:
                labels = _by_register(inst, None if ssa else replaced.get(inst))
                unknown.add(inst)
            self.labels[inst] = [frozenset(self._current(reg) for reg in values) for values in labels]
        if ssa or not self._past:
            self._label_virtual_registers()
        if unknown:
            fill_labels(fn, self.labels, unknown)

    def _label_virtual_registers(self) -> None:
        for inst, labels in self.labels.items():
            for index, operand in enumerate(operands_of(inst)):
                if isinstance(operand, Reg) and not operand.physical:
                    labels[index] = frozenset([operand])

    def _replaced_instructions(self) -> dict[Instr, Past]:
        """For new instructions, the old one that they were built ahead of just before it was erased."""
        replaced: dict[Instr, Past] = {}
        for old, past in self._past.items():
            if old.attached:
                continue
            new = old.prev
            while new is not None and new not in self._past and new not in replaced:
                replaced[new] = past
                new = new.prev
        return replaced

    def _from_record(self, inst: Instr, record: Rebuilt) -> list[Values]:
        labels = [NOTHING for _ in operands_of(inst)]
        past = self._past.get(record.old)
        if past is not None:
            for index, operand in enumerate(record.operands):
                is_result = index < len(inst.defs)  # A move that serves the old one has its operand on both sides.
                labels[index] = past.values_in(operand, is_result) or past.values_in(operand, not is_result)
        return labels


def _same_constant(first: Reg, second: Reg) -> bool:
    """Whether both are made from the same one operand, which is no register."""
    if first.inst is None or second.inst is None or first.inst.regs():
        return False
    return len(first.inst.args) == 1 and first.inst.args == second.inst.args


def _passes_registers(inst: Instr) -> bool:
    """Whether its physical registers only hand values on, so that a pass may change what they hold."""
    return inst.op is G.COPY or inst.op.call or inst.op.returns


def _kept(inst: Instr, past: Past) -> list[Values]:
    """For an instruction that has stayed. What has taken the place of a virtual register has taken its value."""
    labels = _by_register(inst, past)
    same_arguments = inst.op is past.op or len(labels) == len(past.labels)
    if len(inst.defs) == past.results:
        for index, (operand, old) in enumerate(zip(operands_of(inst), past.operands, strict=False)):
            if (same_arguments or index < past.results) and (_is_virtual(old) or old == operand):
                labels[index] = past.labels[index]
    return labels


def _by_register(inst: Instr, past: Past | None) -> list[Values]:
    """Each register gets the values that it had in an old instruction."""
    labels = []
    for index, operand in enumerate(operands_of(inst)):
        if past is not None and isinstance(operand, Reg):
            labels.append(past.values_in(operand, index < len(inst.defs)))
        else:
            labels.append(NOTHING)
    return labels
