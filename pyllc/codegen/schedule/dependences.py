"""Adds the edges that any order of a region's nodes must respect. The nodes are visited in their present order."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.schedule.regions import Node
from pyllc.mir import generic as G
from pyllc.mir.analysis.aliasing import may_conflict
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function

MOST_QUERIES: Final = 12  # About aliasing, for one access. It is taken to conflict with those that are further up.


class MemoryOrder:
    """Stores and volatile accesses keep their order. So one edge to or from one of them does for all beyond it."""

    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.stores: list[Node] = []
        self.loads: list[Node] = []  # Those that have no edge to a store yet.

    def add(self, node: Node) -> None:
        inst = node.inst
        if inst.op.stores or (inst.mem is not None and not inst.mem.simple):
            self._add_store(node)
        elif inst.op.loads:
            self._add_load(node)

    def _add_load(self, load: Node) -> None:
        for at in range(len(self.stores) - 1, -1, -1):
            if len(self.stores) - at > MOST_QUERIES or self._conflict(self.stores[at], load):
                self.stores[at].precede(load, 1)
                break
        self.loads.append(load)

    def _add_store(self, store: Node) -> None:
        if self.stores:
            self.stores[-1].precede(store, 0)
        self.stores.append(store)
        passed = []
        for at, load in enumerate(self.loads):
            if len(self.loads) - at > MOST_QUERIES or self._conflict(load, store):
                load.precede(store, 0)
            else:
                passed.append(load)
        self.loads = passed

    def _conflict(self, first: Node, second: Node) -> bool:
        if first.partner is None and second.partner is None:
            return may_conflict(self.fn, first.inst, second.inst)
        return any([may_conflict(self.fn, a, b) for a in first.instrs() for b in second.instrs()])


class UnitOrder:
    """For the units of the machine: a read stays between the writes around it, and the writes keep their order."""

    def __init__(self) -> None:
        self.writers: dict[int, Node] = {}
        self.readers: dict[int, list[Node]] = {}  # Since the last write.

    def read(self, node: Node, unit: int, operand: int) -> None:
        """`operand` is the number of the register among those that the node reads; or -1 for flags."""
        writer = self.writers.get(unit)
        if writer is not None:
            timing = writer.timing
            writer.precede(node, timing.latency if operand < 0 else timing.delay(node.timing, operand))
        readers = self.readers.get(unit)
        if readers is None:
            self.readers[unit] = [node]
        else:
            readers.append(node)

    def write(self, node: Node, unit: int) -> None:
        readers, writer = self.readers.pop(unit, None), self.writers.get(unit)
        if readers is not None:
            for reader in readers:
                reader.precede(node, 0)
        elif writer is not None:
            writer.precede(node, 0)
        self.writers[unit] = node


def add_physical_edges(fn: Function, nodes: list[Node]) -> None:
    """For allocated code. State that is no register is written only by instructions with effects, which never move."""
    memory, units, registers = MemoryOrder(fn), UnitOrder(), fn.machine.registers
    for node in nodes:
        inst = node.inst
        memory.add(node)
        operand = 0
        for arg in inst.args:
            if isinstance(arg, Reg):
                first, cls = arg.first_unit, arg.regclass
                for unit in range(first, first + cls.width):
                    units.read(node, unit, operand if cls.size else -1)
                operand += 1
        for name in inst.op.reads:
            if registers.has(name):
                units.read(node, registers[name].first_unit, -1)
        for reg in inst.defs:
            first = reg.first_unit
            for unit in range(first, first + reg.regclass.width):
                units.write(node, unit)
        for name in inst.op.writes:
            if registers.has(name):
                units.write(node, registers[name].first_unit)


class VirtualEdges:
    """For SSA form. Flags cannot be copied, so all values of such a class are ordered as its one unit would be.

    A value that takes the register of another, as a tied result or a loop variable's next value does, stays after the
    other's readers. The allocator would else need a copy.
    """

    def __init__(self, fn: Function, successors: dict[Reg, Reg]) -> None:
        self.successors = successors  # For a value that goes round a loop, the phi whose place it takes.
        self.memory = MemoryOrder(fn)
        self.flags = UnitOrder()
        self.writers: dict[Reg, Node] = {}
        self.readers: dict[Reg, list[Node]] = {}

    def add(self, node: Node) -> None:
        self.memory.add(node)
        self._add_instruction(node, node.inst)
        if node.partner is not None:
            self._add_instruction(node, node.partner)

    def _add_instruction(self, node: Node, inst: Instr) -> None:
        operand = 0
        for arg in inst.args:
            if isinstance(arg, Reg):
                if not arg.regclass.size:
                    self.flags.read(node, arg.regclass.bank.first, -1)
                elif not arg.physical:
                    self._read(node, arg, operand)
                operand += 1
        if inst.op.constrained:
            for index, role in enumerate(inst.op.uses):
                if role.tied >= 0:
                    self._overwrite(node, inst.reg(index))
        for reg in inst.defs:
            if not reg.regclass.size:
                self.flags.write(node, reg.regclass.bank.first)
            self.writers[reg] = node
            if reg in self.successors:
                self._overwrite(node, self.successors[reg])

    def _read(self, node: Node, reg: Reg, operand: int) -> None:
        cut = reg.made_by(G.EXTRACT_SUBREG)
        if cut is not None:  # The part will share the register of the whole.
            self.readers.setdefault(cut.reg(0), []).append(node)
        if reg.uses > 1:
            self.readers.setdefault(reg, []).append(node)
        writer = self.writers.get(reg)
        while writer is not None:  # It looks through copies, which cost nothing.
            writer.precede(node, writer.timing.delay(node.timing, operand) if node.timing.slots else 0)
            copied = writer.inst.regs() if not writer.timing.slots else []
            writer = self.writers.get(copied[-1]) if copied and node.timing.slots else None

    def _overwrite(self, node: Node, old: Reg) -> None:
        for reader in self.readers.pop(old, []):
            reader.precede(node, 0)
