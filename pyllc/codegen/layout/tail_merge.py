"""Merges the equal ends of blocks. Needs allocated machine IR whose blocks end in explicit branches.

a: x; y; z; jump c            a: x; jump t
b: w; y; z; jump c     =>     b: w; jump t
                              t: y; z; jump c
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.frame.shrink_wrap import frame_entry
from pyllc.codegen.layout.branch_folder import fold_branches
from pyllc.codegen.layout.branches import final_jump
from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import NO_NOTES, Block, Instr, Reg
from pyllc.mir.debug.merge import LocationMerger
from pyllc.mir.function import Function

HOT: Final = 0.15  # From this frequency on, a jump costs more than a few instructions save:
SAVING_WHEN_HOT: Final = 8  # it must save this many.


def _same(a: Instr, b: Instr) -> bool:
    if (a.mem is None or a.mem.simple) != (b.mem is None or b.mem.simple):
        return False
    return a.op is b.op and a.defs == b.defs and a.args == b.args and a.op is not G.DIRECTIVE and not a.op.inline


def _hash(inst: Instr) -> int:
    """It stays a small integer. `_same` sorts out collisions."""
    key = inst.op.index
    for reg in inst.defs:
        key = key * 67 + reg.unit
    for arg in inst.args:
        if isinstance(arg, Reg):
            part = arg.unit
        else:
            part = arg.number if isinstance(arg, Block) else hash(arg) & 0xFFFFFF
        key = (key * 8191 + part) & 0xFFFFFFFFFF
    return key


class Merger:
    """Goes up from the ends of the function, so a block's successors have their final names when it is compared.

    `known` has, for each end seen so far, its first instruction, by a key made of all its instructions.
    """

    def __init__(self, fn: Function, framed: Block) -> None:
        self.fn = fn
        self.framed = framed
        self.locations = LocationMerger(fn)
        self.known: dict[int, Instr] = {}
        self.twins: dict[Block, Block] = {}  # What has taken the place of each block that went entirely.
        self.cuts: set[Instr] = set()  # The jumps that merging has put within an end.

    def visit(self, block: Block) -> None:
        """Finds the longest end of a block that has been seen elsewhere, and merges the two if that pays."""
        block.retarget(self.twins)
        key = int(self.framed.dominates(block))
        start: Instr | None = None
        other: Instr | None = None
        saved, inst = 0, block.last
        while inst is not None:
            key = (key * 131071 + _hash(inst)) & 0x3FFFFFFFFFF
            match = self.known.setdefault(key, inst)
            if match is not inst and match.block is not block:
                if not inst.op.jump:
                    saved += 1
                if _begins_end(inst) and _begins_end(match):
                    start, other = inst, match
            inst = inst.prev
        if start is None or other is None or not self._pays(start, other, saved):
            return
        pairs = self._pairs(start, other)
        if pairs:
            for gone, twin in pairs:
                self._stand_for_both(twin, gone)
            self._merge(start, other)

    def _pairs(self, start: Instr, other: Instr) -> list[tuple[Instr, Instr]]:
        """The instructions of two ends, or none if they differ. It follows the jumps that merges put into the other."""
        pairs = []
        inst: Instr | None = start
        twin: Instr | None = other
        while inst is not None and twin is not None:
            target = twin.target if twin in self.cuts else None
            if target is not None:
                twin = target.first
            elif _same(inst, twin) and not (self.fn.keeps_calls_apart and inst.op.effects and not inst.op.jump):
                pairs.append((inst, twin))
                inst, twin = inst.next, twin.next
            else:
                return []
        return pairs if inst is twin else []

    def _stand_for_both(self, twin: Instr, inst: Instr) -> None:
        """Drops what is true of only one of them."""
        if twin.mem is not None:
            twin.mem = twin.mem.anonymous()
        twin.debug_loc = self.locations.merge(twin.debug_loc, inst.debug_loc)
        twin.notes = inst.notes = NO_NOTES

    def _pays(self, start: Instr, other: Instr, saved: int) -> bool:
        """Whether to replace the end from `start`, of `saved` instructions, by a jump to the one from `other`."""
        block = start.block
        cuts_other = other.prev is not None
        if not other.attached:
            return False
        if not cuts_other and (other.block is self.fn.entry or other.block.clauses is not None):
            return False
        if start.prev is None:  # The whole block goes, and its predecessors branch to the other instead.
            cost = 1 if cuts_other and not self.fn.for_size else 0
            return saved > cost
        if block.frequency >= HOT and not self.fn.for_size:
            return saved >= SAVING_WHEN_HOT
        jumps_anyway = final_jump(block) is not None and len(block.succs) == 1
        cost = 0 if jumps_anyway else 1
        return saved > cost

    def _merge(self, start: Instr, other: Instr) -> None:
        fn, block, host = self.fn, start.block, other.block
        tail = host
        if other.prev is not None:
            tail = fn.split_block(host, other)
            self.cuts.add(host.insert(fn.machine.jump(host, tail)))
        tail.cold, tail.notes = tail.cold and block.cold, NO_NOTES
        if start.prev is None and not block.address and block.clauses is None:
            self.twins[block] = tail
        gone: Instr | None = start
        while gone is not None:
            gone.erase()
            gone = gone.next
        self.cuts.add(block.insert(fn.machine.jump(block, tail)))


def _begins_end(inst: Instr) -> bool:
    """Whether a block can be cut ahead of it: not between its terminators."""
    return inst.prev is None or not inst.prev.terminator


def merge_tails(fn: Function, backend: Backend) -> None:
    """Ends inside and outside the part that has a frame stay apart."""
    fold_branches(fn)
    if len(fn.blocks) < 3:
        return
    order = ControlFlow(fn).order
    merger = Merger(fn, frame_entry(fn, backend, backend.callee_saved(fn)))
    for block in reversed(order):
        merger.visit(block)
    fold_branches(fn)
