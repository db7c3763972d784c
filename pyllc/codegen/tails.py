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
    return a.op is b.op and a.defs == b.defs and a.args == b.args and a.op is not G.DIRECTIVE and not a.op.declaration


def _hash(inst: Instr) -> int:
    key = inst.op.index
    for reg in inst.defs:
        key = key * 67 + reg.unit
    for arg in inst.args:
        part = arg.unit if isinstance(arg, Reg) else arg.number if isinstance(arg, Block) else hash(arg) & 0xFFFFFF
        key = (key * 8191 + part) & 0xFFFFFFFFFF
    return key


def _absorb(kept: Instr, gone: Instr) -> None:
    if gone.mem is not None and not gone.mem.simple:
        kept.mem = gone.mem


class Merger:
    """Goes up from the ends of the function, so a block's successors have their final names when it is compared.

    Ends are kept in a trie of instructions read backwards: an instruction's key is made with that of the one after it.
    """

    def __init__(self, fn: Function, framed: Block) -> None:
        self.fn = fn
        self.framed = framed
        self.known: dict[int, Instr] = {}
        self.twins: dict[Block, Block] = {}

    def visit(self, block: Block) -> None:
        block.retarget(self.twins)
        key = int(self.framed.dominates(block))
        inst, other = block.last, None
        start: Instr | None = None
        saved, ends = 0, block.exit()
        while inst is not None:
            key = (key * 131071 + _hash(inst)) & 0x3FFFFFFFFFF
            match = self.known.setdefault(key, inst)
            if match is inst or not match.live or not _same(match, inst) or not self._precedes(match, other):
                break
            if ends is None or inst is ends:
                start, ends = inst, None
            other, saved, inst = match, saved + (not inst.op.jump), inst.prev
        if start is not None and other is not None and self._pays(block, start, other, saved):
            self._merge(block, start, other)
        while inst is not None and (inst := inst.prev) is not None:
            key = (key * 131071 + _hash(inst)) & 0x3FFFFFFFFFF
            self.known.setdefault(key, inst)

    def _precedes(self, inst: Instr, later: Instr | None) -> bool:
        """Directly, or across a cut that an earlier merge has made."""
        after = inst.next
        if (
            after is not None
            and after is not later
            and after.op.jump
            and after.target is not None
            and later is not None
        ):
            return after.target.first is later
        return after is later

    def _pays(self, block: Block, start: Instr, other: Instr, saved: int) -> bool:
        if other.prev is not None and other.prev.terminator or other.block.pad is not None and other.prev is None:
            return False
        if other.block is self.fn.entry and other.prev is None:
            return False
        if start.prev is None:
            return saved > 0 and (other.prev is None or saved > 1)
        jumps_anyway = final_jump(block) is not None and len(block.succs) == 1
        hot = block.frequency >= HOT and not self.fn.small
        return saved >= (1 if jumps_anyway and not hot else 8 if hot else 2)

    def _merge(self, block: Block, start: Instr, other: Instr) -> None:
        fn, host = self.fn, other.block
        tail = host
        if other.prev is not None:
            tail = fn.split_block(host, other)
            tail.enter, tail.leave, tail.succs = host.enter, host.leave, host.succs
            host.insert(fn.machine.jump(host, tail))
        tail.cold = tail.cold and block.cold
        if start.prev is None and not block.address and block.pad is None:
            self.twins[block] = tail
        kept: Instr | None = other
        gone: Instr | None = start
        while gone is not None:
            while kept is not None and not _same(kept, gone) and kept.target is not None:
                kept = kept.target.first
            if kept is not None:
                _absorb(kept, gone)
                kept = kept.next
            gone.erase()
            gone = gone.next
        block.insert(fn.machine.jump(block, tail))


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
