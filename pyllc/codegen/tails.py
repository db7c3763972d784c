"""Merges the equal ends of blocks. Needs allocated machine IR whose blocks end in explicit branches."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.branches import final_jump, fold_branches
from pyllc.codegen.shrinkwrap import frame_entry
from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.cfg import Analysis
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function

HOT: Final = 0.15  # From this frequency on, a jump costs more than a few instructions save.


def _same(a: Instr, b: Instr) -> bool:
    if (a.mem is None or a.mem.simple) != (b.mem is None or b.mem.simple):
        return False
    return a.op is b.op and a.defs == b.defs and a.args == b.args and a.op is not G.DIRECTIVE and not a.op.inline


def _hash(inst: Instr) -> int:
    key = inst.op.index
    for reg in inst.defs:
        key = key * 67 + reg.unit
    for arg in inst.args:
        part = arg.unit if isinstance(arg, Reg) else arg.number if isinstance(arg, Block) else hash(arg) & 0xFFFFFF
        key = (key * 8191 + part) & 0xFFFFFFFFFF
    return key


class Merger:
    """Goes up from the ends of the function, so a block's successors have their final names when it is compared.

    `known` has, for each end seen so far, its first instruction, by a key made of all its instructions.
    """

    def __init__(self, fn: Function, framed: Block) -> None:
        self.fn = fn
        self.framed = framed
        self.keeps_calls = bool(fn.fact("no_merge"))  # Whether each call and trap must keep an address of its own.
        self.known: dict[int, Instr] = {}
        self.twins: dict[Block, Block] = {}
        self.cuts: set[Instr] = set()  # The jumps that merging has put within an end.

    def visit(self, block: Block) -> None:
        block.retarget(self.twins)
        key = int(self.framed.dominates(block))
        start: Instr | None = None
        other: Instr | None = None
        saved, inst = 0, block.last
        while inst is not None:
            key = (key * 131071 + _hash(inst)) & 0x3FFFFFFFFFF
            match = self.known.setdefault(key, inst)
            if match is not inst and match.block is not block:
                saved += not inst.op.jump
                if _begins_end(inst) and _begins_end(match):
                    start, other = inst, match
            inst = inst.prev
        if start is not None and other is not None and self._pays(start, other, saved) and self._equal(start, other):
            self._merge(start, other)

    def _equal(self, start: Instr, other: Instr) -> bool:
        inst: Instr | None = start
        twin: Instr | None = other
        while inst is not None and twin is not None:
            target = twin.target if twin in self.cuts else None
            if target is not None:
                twin = target.first
            elif _same(inst, twin) and not (self.keeps_calls and inst.op.effects and not inst.op.jump):
                inst, twin = inst.next, twin.next
            else:
                return False
        return inst is twin

    def _pays(self, start: Instr, other: Instr, saved: int) -> bool:
        block = start.block
        if not other.live or (other.prev is None and (other.block is self.fn.entry or other.block.pad is not None)):
            return False
        if start.prev is None:
            return saved > (other.prev is not None and not self.fn.small)
        jumps_anyway = final_jump(block) is not None and len(block.succs) == 1
        hot = block.frequency >= HOT and not self.fn.small
        return saved >= (8 if hot else 1 if jumps_anyway else 2)

    def _merge(self, start: Instr, other: Instr) -> None:
        fn, block, host = self.fn, start.block, other.block
        tail = host
        if other.prev is not None:
            tail = fn.split_block(host, other)
            self.cuts.add(host.insert(fn.machine.jump(host, tail)))
        tail.cold = tail.cold and block.cold
        if start.prev is None and not block.address and block.pad is None:
            self.twins[block] = tail
        gone: Instr | None = start
        while gone is not None:
            gone.erase()
            gone = gone.next
        self.cuts.add(block.insert(fn.machine.jump(block, tail)))


def _begins_end(inst: Instr) -> bool:
    """A block cannot be cut between its terminators."""
    return inst.prev is None or not inst.prev.terminator


def merge_tails(fn: Function, backend: Backend) -> None:
    """Ends inside and outside the part that has a frame stay apart."""
    fold_branches(fn)
    if len(fn.blocks) < 3:
        return
    order = Analysis(fn).order
    merger = Merger(fn, frame_entry(fn, backend, backend.callee_saved(fn)))
    for block in reversed(order):
        merger.visit(block)
    fold_branches(fn)
