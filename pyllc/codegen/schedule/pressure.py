"""Register pressure: how many registers of each bank are taken at each point of a region in SSA form."""

from __future__ import annotations

from pyllc.codegen.schedule.live_out import LiveOut
from pyllc.codegen.schedule.regions import Node
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.opcodes import Bank


def takes_register(reg: Reg) -> bool:
    return not reg.physical and reg.regclass.size > 0 and not reg.undefined


class Below:
    """What is live at a point that moves up a block, from its end."""

    def __init__(self, block: Block, live_out: LiveOut, banks: list[Bank]) -> None:
        self.block = block
        self.live_out = live_out
        self.counts = {bank: live_out.count(block, bank) for bank in banks}
        self.read: set[Reg] = set()

    def has(self, reg: Reg) -> bool:
        """For a register that is defined further up."""
        return reg in self.read or self.live_out.has(self.block, reg)

    def step_over(self, inst: Instr) -> None:
        for reg in inst.defs:
            if takes_register(reg) and self.has(reg):
                self.counts[reg.regclass.bank] -= reg.regclass.width
        for arg in inst.args:
            if isinstance(arg, Reg) and takes_register(arg) and not self.has(arg):
                self.read.add(arg)
                self.counts[arg.regclass.bank] += arg.regclass.width


class Gauge:
    """For one bank. `profile` has the registers that are taken before each node in the old order, and at the end."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.profile: list[int] = []
        self.peak = 0
        self.taken = 0  # After the nodes that have their new place.


class Value:
    """A virtual register that the region writes or reads."""

    def __init__(self, gauge: Gauge, width: int, outlives: bool) -> None:
        self.gauge = gauge
        self.width = width
        self.outlives = outlives  # Whether it is live after the region.
        self.readers = 0  # The nodes that read it, and have no new place yet.


class Pressure:
    """Follows a region while its nodes get their new places, from the top down."""

    def __init__(self, nodes: list[Node], below: Below, limits: dict[Bank, int]) -> None:
        self.gauges = {bank: Gauge(limit) for bank, limit in limits.items()}
        self.reads: list[list[Value]] = [[] for _ in nodes]  # Both by the index of a node.
        self.writes: list[list[Value]] = [[] for _ in nodes]
        self._values: dict[Reg, Value] = {}
        for bank, gauge in self.gauges.items():
            gauge.taken = below.counts[bank]
            gauge.profile.append(gauge.taken)
        gauges = list(self.gauges.values())
        for node in reversed(nodes):
            if node.partner is not None:
                self._step_over(node.partner, node.index, below)
            self._step_over(node.inst, node.index, below)
            for gauge in gauges:
                gauge.profile.append(gauge.taken)
        for gauge in gauges:
            gauge.profile.reverse()
            gauge.peak = max(gauge.profile)

    def _step_over(self, inst: Instr, index: int, below: Below) -> None:
        for reg in inst.defs:
            if takes_register(reg) and (reg in self._values or below.has(reg)):
                value = self._value(reg, below)
                value.gauge.taken -= value.width
                self.writes[index].append(value)
        for arg in inst.args:
            if isinstance(arg, Reg) and takes_register(arg):
                value = self._value(arg, below)
                if not value.outlives and not value.readers:
                    value.gauge.taken += value.width
                if value not in self.reads[index]:
                    value.readers += 1
                    self.reads[index].append(value)

    def _value(self, reg: Reg, below: Below) -> Value:
        value = self._values.get(reg)
        if value is None:
            value = self._values[reg] = Value(self.gauges[reg.regclass.bank], reg.regclass.width, below.has(reg))
        return value

    def growth(self, node: Node, gauge: Gauge) -> int:
        """How many more registers are taken if a node comes next."""
        growth = 0
        for value in self.writes[node.index]:
            if value.gauge is gauge:
                growth += value.width
        for value in self.reads[node.index]:
            if value.gauge is gauge and value.readers == 1 and not value.outlives:
                growth -= value.width
        return growth

    def allows(self, node: Node, first: Node) -> bool:
        """Whether a node may pass those from `first` on: there must be room for its result beside each of them."""
        if node is first or not self.writes[node.index]:
            return True
        gauge = self.writes[node.index][0].gauge
        growth = self.growth(node, gauge)
        if growth <= 0:
            return True
        ahead = max(gauge.taken - gauge.profile[first.index], 0)  # What the nodes that have passed already take.
        room = gauge.limit - ahead - growth
        if gauge.peak <= room:
            return True
        for index in range(first.index, node.index + 1):
            if gauge.profile[index] > room:
                return False
        return True

    def place(self, node: Node) -> None:
        for value in self.writes[node.index]:
            value.gauge.taken += value.width
        for value in self.reads[node.index]:
            value.readers -= 1
            if not value.readers and not value.outlives:
                value.gauge.taken -= value.width
