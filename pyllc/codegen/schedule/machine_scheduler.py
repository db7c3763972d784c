"""The scheduler before register allocation. Needs selected SSA form, and leaves it so.

It puts independent work between an instruction and its users, as far as there are registers for that:

    %1 = LDRWi %0, 0            %1 = LDRWi %0, 0
    %2 = MULW %1, %1            %3 = LDRWi %0, 8
    %3 = LDRWi %0, 8     =>     %2 = MULW %1, %1
    %4 = MULW %3, %3            %4 = MULW %3, %3

Nothing passes an instruction that has effects, or one that names a register which the allocator hands out.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.schedule.dependences import VirtualEdges
from pyllc.codegen.schedule.frugal_order import frugal_order
from pyllc.codegen.schedule.list_scheduler import fastest_order
from pyllc.codegen.schedule.live_out import LiveOut
from pyllc.codegen.schedule.pressure import Below, Gauge, Pressure
from pyllc.codegen.schedule.regions import Node, Region
from pyllc.codegen.target import Backend
from pyllc.codegen.timing import FIXED, FREE, Core, Timing
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank

SHORTEST: Final = 16  # A region with fewer nodes is left to the scheduler after allocation.
SHORTEST_IN_LOOP: Final = 4
LONG: Final = 50  # From this many nodes on, a region gains more by further registers than saving them costs.
RARE: Final = 0.02  # A block that runs less often is not worth the time.
WIDEST_PHI: Final = 16  # In operands. These two bound the search for loop variables.
MOST_PHIS: Final = 64
MOST_BLOCKS: Final = 4000  # The sets of live registers grow with the square of a function.
MARGIN: Final = 1  # The registers of a bank that are left over, as the allocator is not perfect.


def schedule_virtual(fn: Function, backend: Backend) -> None:
    if backend.core is not None and len(fn.blocks) <= MOST_BLOCKS:
        Scheduler(fn, backend, backend.core).run()


class Scheduler:
    def __init__(self, fn: Function, backend: Backend, core: Core) -> None:
        self.fn = fn
        self.backend = backend
        self.core = core
        self.flow = ControlFlow(fn)
        self.all_registers = self._limits(backend.reserved(fn))
        self.unsaved_registers = self._limits(backend.reserved(fn) + backend.callee_saved(fn))

    def _limits(self, excluded: list[Reg]) -> dict[Bank, int]:
        masks: dict[Bank, int] = {}
        for cls in self.fn.machine.registers.classes.values():
            if cls.size:
                masks[cls.bank] = masks.get(cls.bank, 0) | cls.mask
        for reg in excluded:
            masks[reg.regclass.bank] &= ~(1 << reg.unit)
        return {bank: mask.bit_count() - MARGIN for bank, mask in masks.items()}

    def run(self) -> None:
        live_out: LiveOut | None = None
        for block in self.flow.order:
            regions = self._regions(block) if block.frequency >= RARE else []
            if regions:
                live_out = live_out or LiveOut(self.flow)
                self._schedule(block, regions, live_out)

    def _regions(self, block: Block) -> list[Region]:
        shortest = SHORTEST if block.loop is None else SHORTEST_IN_LOOP
        regions = []
        run: list[Instr] = []
        for inst in block.instrs():
            if not self._stays(inst):
                run.append(inst)
            elif run:
                if len(run) >= shortest:
                    regions.append(Region(self._nodes(run), inst))
                run = []
        return regions

    def _stays(self, inst: Instr) -> bool:
        op = inst.op
        if op.effects or op is G.PHI or (not op.generic and self.core.timing(op) is FIXED):
            return True
        for reg in inst.defs:
            if reg.physical:
                return True
        for arg in inst.args:
            if isinstance(arg, Reg) and arg.physical and arg.name != arg.regclass.zero:
                return True
        return False

    def _nodes(self, run: list[Instr]) -> list[Node]:
        nodes: list[Node] = []
        for inst in run:
            pair = self.backend.pair(nodes[-1].inst, inst) if nodes and nodes[-1].partner is None else None
            if pair is None:
                nodes.append(Node(inst, self._timing(inst), len(nodes)))
            else:
                nodes[-1].partner, nodes[-1].timing = inst, self.core.timing(pair)
        return nodes

    def _timing(self, inst: Instr) -> Timing:
        if not inst.op.generic:
            return self.core.timing(inst.op)
        changes_bank = inst.op is G.COPY and inst.dest.regclass.bank is not inst.reg(0).regclass.bank
        return self.core.classes["transfer"] if changes_bank else FREE

    def _schedule(self, block: Block, regions: list[Region], live_out: LiveOut) -> None:
        """It goes up the block, to know what is live after each region."""
        below, successors = Below(block, live_out, list(self.all_registers)), _loop_variables(block)
        inst = block.last
        for region in reversed(regions):
            assert region.end is not None
            while inst is not None and inst is not region.end.prev:
                below.step_over(inst)
                inst = inst.prev
            self._order(region, below, successors)
            inst = region.end.prev

    def _order(self, region: Region, below: Below, successors: dict[Reg, Reg]) -> None:
        """Where size counts, it only saves registers."""
        pays_for_saves = below.block.loop is not None or len(region.nodes) >= LONG
        limits = self.all_registers if pays_for_saves else self.unsaved_registers
        pressure = self._analyse(region, below, successors, limits)
        gauge = max(pressure.gauges.values(), key=_excess)
        order = frugal_order(region.nodes, pressure, gauge) if _excess(gauge) > MARGIN else None
        if order is not None:
            region.reorder(order)
            region.restart(order)
            pressure = self._analyse(region, below, successors, limits)
        if not self.fn.for_size:
            region.reorder(fastest_order(region, self.core, pressure))

    def _analyse(self, region: Region, below: Below, successors: dict[Reg, Reg], limits: dict[Bank, int]) -> Pressure:
        edges = VirtualEdges(self.fn, successors)
        for node in region.nodes:
            edges.add(node)
        return Pressure(region.nodes, below, limits)


def _excess(gauge: Gauge) -> int:
    return gauge.peak - gauge.limit


def _loop_variables(block: Block) -> dict[Reg, Reg]:
    """For each value that goes round a loop around the block, the phi whose place it takes."""
    found: dict[Reg, Reg] = {}
    work = [] if block.loop is None else [(phi, phi.dest) for phi in block.loop.header.phis()]
    for phi, variable in work:
        for reg in phi.regs() if len(phi.args) <= WIDEST_PHI else []:
            inner = reg.made_by(G.PHI)
            if inner is not None and reg not in found and len(work) < MOST_PHIS:
                work.append((inner, variable))
            found[reg] = variable
    return found
