"""The allocator of -O0. It goes up each block once, and needs no liveness and no analysis of control flow.

A value gets a register at its last use, and gives it up at its definition. One that leaves its block, or that has to
make room, gets a slot: it is stored after each definition, and reloaded where it has lost its register.
"""

from __future__ import annotations

from pyllc.codegen.regalloc.assign import too_few
from pyllc.codegen.regalloc.checker import Checker, drop, location_from
from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject


def travelling_values(fn: Function) -> list[Reg] | None:
    """The registers that a block reads before it writes them; None if the function has what this allocator has not."""
    if fn.calls_returning_twice:
        return None
    homes: list[Block | None] = [None] * fn.reg_count
    found: dict[Reg, None] = {}
    for block in fn.blocks:
        inst = block.first
        while inst is not None:
            if _is_special(inst):
                return None
            for arg in inst.args:
                if isinstance(arg, Reg) and not arg.physical and homes[arg.number] is not block:
                    found[arg] = None
            for reg in inst.defs:
                if reg.regclass.width > 1:
                    return None
                if not reg.physical:
                    homes[reg.number] = block
            inst = inst.next
    return list(found) if all([reg.regclass.size for reg in found]) else None


def _is_special(inst: Instr) -> bool:
    """Whether its operands constrain one another, or a spill or a reload for it could fall among the terminators."""
    op = inst.op
    if op.inline:
        return True
    if op.constrained and any([reg.physical and reg.regclass.allocates(reg.unit) for reg in inst.regs()]):
        return True
    if not inst.terminator:
        return False
    if inst.prev is not None and inst.prev.terminator:
        return not all([reg.physical for reg in inst.defs + inst.regs()])
    return any([reg.uses for reg in inst.defs])


class QuickAllocator:
    """The function has left SSA form. "Below" and "above" are from the instruction at hand."""

    def __init__(self, fn: Function, backend: Backend, travelling: list[Reg], checker: Checker | None) -> None:
        self.fn = fn
        self.backend = backend
        self.checker = checker
        self.registers = fn.machine.registers
        self.travelling = set(travelling)
        self.slots = {reg: self._new_slot(reg) for reg in travelling}
        self.spare_slots: dict[int, list[StackObject]] = {}  # By size.
        self.units = [-1] * fn.reg_count  # Of each virtual register that has one, within its bank.
        count = self.registers.units  # The next three are by unit of the machine.
        self.holders: list[Reg | None] = [None] * count
        self.locks = [0] * count  # A unit is not to be taken while its number is that of the step at hand.
        self.is_reserved = [False] * count
        for reg in backend.reserved(fn):
            self.is_reserved[reg.first_unit] = True
        self.step = 0

    def run(self) -> None:
        for block in self.fn.blocks:
            inst = block.last
            while inst is not None:
                above = inst.prev
                self._allocate(inst)
                inst = above
            for unit in range(len(self.holders)):
                if self.holders[unit] is not None:
                    self._evict(unit, block, block.first)

    def _allocate(self, inst: Instr) -> None:
        self.step += 1
        written = list(inst.defs)
        self._write(inst)
        self.step += 1
        for index, reg in enumerate(written):
            is_early = inst.op.constrained and index < len(inst.op.defs) and inst.op.defs[index].early
            if is_early or (not reg.physical and inst.reads(reg)):
                self.locks[inst.defs[index].first_unit] = self.step
            if reg.physical or not inst.reads(reg):
                self._release(inst.defs[index].first_unit)
        self._read(inst)
        for reg in written:
            if reg in self.slots and self.units[reg.number] < 0 and reg not in self.travelling:
                self.spare_slots.setdefault(reg.regclass.size, []).append(self.slots.pop(reg))
        if inst.op is G.COPY and inst.dest.first_unit == inst.reg(0).first_unit:
            drop(inst, self.checker)

    def _write(self, inst: Instr) -> None:
        for reg in inst.defs:
            if reg.physical:
                self._claim(reg, inst)
        for index, reg in enumerate(inst.defs):
            if not reg.physical:
                source = inst.reg(0) if inst.op is G.COPY else None
                inst.defs[index] = self._register_for(reg, inst, source)
                if reg in self.slots:
                    self._insert(Instr(G.SPILL, [], [inst.defs[index], self.slots[reg]], inst.block), inst.next)

    def _read(self, inst: Instr) -> None:
        args = inst.args
        for arg in args:
            if isinstance(arg, Clobbers):
                self._call(arg, inst)
            elif isinstance(arg, Reg) and arg.physical:
                self._claim(arg, inst)
        for index in range(len(args)):
            arg = args[index]
            if isinstance(arg, Reg) and not arg.physical:
                args[index] = self._register_for(arg, inst, inst.dest if inst.op is G.COPY else _copied_from(arg))

    def _call(self, clobbers: Clobbers, inst: Instr) -> None:
        for unit in range(len(self.holders)):
            holder = self.holders[unit]
            if holder is not None and not holder.physical and clobbers.kept[unit] < max(holder.regclass.size, 1):
                self._evict(unit, inst.block, inst.next)

    def _claim(self, physical: Reg, inst: Instr) -> None:
        unit = physical.first_unit
        self._evict(unit, inst.block, inst.next)
        self.holders[unit], self.locks[unit] = physical, self.step

    def _register_for(self, reg: Reg, inst: Instr, hint: Reg | None) -> Reg:
        """The one that it has below, or else a new one."""
        cls, unit = reg.regclass, self.units[reg.number]
        if unit < 0:
            unit = self.units[reg.number] = self._choose(reg, inst, hint)
            self.holders[cls.bank.unit(unit)] = reg
        self.locks[cls.bank.unit(unit)] = self.step
        return self.registers.physical(cls, unit)

    def _choose(self, reg: Reg, inst: Instr, hint: Reg | None) -> int:
        """With none free, it takes that of the oldest value."""
        cls, bank = reg.regclass, reg.regclass.bank
        is_hinted = hint is not None and hint.physical and hint.regclass.bank is bank and cls.allocates(hint.unit)
        if hint is not None and is_hinted and self._is_free(hint.first_unit):
            return hint.unit
        order = self.backend.orders.get(cls) or cls.order
        for unit in order:
            if self._is_free(bank.unit(unit)):
                return unit
        victim: Reg | None = None
        for unit in order:
            holder = self.holders[bank.unit(unit)]
            may_go = holder is not None and not holder.physical and self.locks[bank.unit(unit)] != self.step
            if holder is not None and may_go and (victim is None or holder.number < victim.number):
                victim = holder
        if victim is None:
            raise too_few(cls)
        unit = self.units[victim.number]
        self._evict(bank.unit(unit), inst.block, inst.next)
        return unit

    def _is_free(self, unit: int) -> bool:
        return self.holders[unit] is None and self.locks[unit] != self.step and not self.is_reserved[unit]

    def _release(self, unit: int) -> None:
        holder = self.holders[unit]
        if holder is not None and not holder.physical:
            self.units[holder.number] = -1
        self.holders[unit] = None

    def _evict(self, unit: int, block: Block, before: Instr | None) -> None:
        """Frees a unit above a place. The value that is in it below is reloaded there."""
        reg = self.holders[unit]
        if reg is not None and not reg.physical:
            if not reg.regclass.size:
                raise too_few(reg.regclass)
            if reg not in self.slots:
                spare = self.spare_slots.get(reg.regclass.size)
                self.slots[reg] = spare.pop() if spare else self._new_slot(reg)
            physical = self.registers.physical(reg.regclass, self.units[reg.number])
            self._insert(Instr(G.RELOAD, [physical], [self.slots[reg]], block), before)
        self._release(unit)

    def _new_slot(self, reg: Reg) -> StackObject:
        return self.fn.new_stack_object("spill", reg.regclass.size, reg.regclass.size)

    def _insert(self, inst: Instr, before: Instr | None) -> None:
        inst.debug_loc = location_from(before, self.checker)
        inst.block.insert(inst, before)


def _copied_from(reg: Reg) -> Reg | None:
    copy = reg.made_by(G.COPY)
    return None if copy is None else copy.reg(0)
