"""Runs the steps of allocation, and puts their decisions into the code."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.assign import Assigner, occupy, overlaps
from pyllc.codegen.regalloc.checker import Checker
from pyllc.codegen.regalloc.coalesce import coalesce, is_coalesced
from pyllc.codegen.regalloc.liveness import Liveness, Segment, Web
from pyllc.codegen.regalloc.prepare import leave_ssa
from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.cfg import Analysis
from pyllc.mir.code import Block, Instr, Reg, StackObject
from pyllc.mir.function import ALLOCATED, Function

SLOTS_TRIED: Final = 24
SIZE_EXPONENT: Final = 0.35  # Where size counts, a reload costs nearly the same wherever it is.


def allocate_registers(fn: Function, backend: Backend) -> None:
    order = Analysis(fn).order
    for block in order if fn.small else []:
        block.frequency **= SIZE_EXPONENT
    leave_ssa(fn)
    checker = Checker(fn) if fn.verify else None
    live = Liveness(fn, order)
    assigner = Assigner(live, backend)
    assigner.run(coalesce(live))
    Rewriter(assigner, checker).run()
    if checker is not None:
        checker.run(order)
    fn.stage = ALLOCATED


class Rewriter:
    def __init__(self, assigner: Assigner, checker: Checker | None) -> None:
        self.assigner = assigner
        self.checker = checker
        self.live = assigner.live
        self.fn = assigner.live.fn
        self.registers = self.fn.machine.registers

    def run(self) -> None:
        assigner, live = self.assigner, self.live
        self._choose_slots([web for web in assigner.spilled if web.remat is None] + list(assigner.saved))
        gone = [copy for copy in live.copies if is_coalesced(live, copy)]
        gone += [web.remat for web in assigner.spilled if web.remat is not None]
        for inst in gone:
            self._drop(inst)
        folded = {copy: live.web(copy.dest) is root for copy, root in assigner.splitter.folded.items()}
        for web in assigner.webs:
            if web.unit >= 0:
                self._apply(web)
        for web, calls in assigner.saved.items():
            self._save(web, calls)
        for copy, stores in folded.items():
            root, other = assigner.splitter.folded[copy], copy.reg(0) if stores else copy.dest
            self._transfer(root, other.unit, stores, copy.block, copy.next if stores else copy)
            self._drop(copy)
        for copy in live.copies:
            if (
                copy.live
                and copy.op is G.COPY
                and copy.dest.unit == copy.reg(0).unit
                and copy.dest.bank is copy.reg(0).bank
            ):
                self._drop(copy)

    def _drop(self, inst: Instr) -> None:
        """The checker still has to see what it meant."""
        if self.checker is None:
            inst.erase()
        else:
            self.checker.removed.add(inst)

    def _choose_slots(self, webs: list[Web]) -> None:
        """Webs that are never live together share one, unless setjmp can bring a dead one back."""
        slots: list[tuple[StackObject, list[Segment]]] = []
        for web in webs:
            size = web.cls.size
            for slot, taken in [] if self.fn.fact("returns_twice") else slots[-SLOTS_TRIED:]:
                if slot.size == size and not overlaps(taken, web.segments):
                    break
            else:
                slot, taken = self.fn.new_stack_object("spill", size, size // web.cls.width), []
                slots.append((slot, taken))
            occupy(taken, web.segments)
            web.slot = slot

    def _apply(self, web: Web) -> None:
        root, webs, physical = web.root or web, self.live.webs, self.registers.physical
        for inst in web.instrs:
            defs, args = inst.defs, inst.args
            for index in range(len(defs)):
                if defs[index].unit < 0 and webs[defs[index].number] is root:
                    defs[index] = physical(defs[index].regclass, web.unit)
            for index in range(len(args)):
                arg = args[index]
                if isinstance(arg, Reg) and arg.unit < 0 and webs[arg.number] is root:
                    args[index] = physical(arg.regclass, web.unit)
        for inst in web.loads:
            self._transfer(root, web.unit, False, inst.block, inst)
        for inst in web.stores:
            self._transfer(root, web.unit, True, inst.block, inst.next)
        for block in web.exit_stores:
            self._transfer(root, web.unit, True, block, block.first)

    def _save(self, web: Web, calls: list[Instr]) -> None:
        """Between calls in one block with no use between them, the value stays in its slot."""
        used = iter([inst.mark for inst in web.instrs])
        upcoming, absent = -1, False
        for index, call in enumerate(calls):
            if not web.stores and not absent:
                self._transfer(web, web.unit, True, call.block, call)
            while upcoming <= call.mark:
                upcoming = next(used, 1 << 60)
            after = calls[index + 1] if index + 1 < len(calls) else None
            absent = after is not None and after.block is call.block and after.mark < upcoming
            if not absent:
                self._transfer(web, web.unit, False, call.block, call.next)

    def _transfer(self, root: Web, unit: int, stores: bool, block: Block, before: Instr | None) -> None:
        remat = root.remat
        if remat is not None:
            inst = remat.clone([self.registers.physical(remat.dest.regclass, unit)])
            if self.checker is not None:
                self.checker.twins[inst] = remat
        elif stores:
            inst = Instr(G.SPILL, [], [self.registers.physical(root.cls, unit), root.slot], block)
        else:
            inst = Instr(G.RELOAD, [self.registers.physical(root.cls, unit)], [root.slot], block)
        inst.place = "" if before is None else before.place
        block.insert(inst, before)
