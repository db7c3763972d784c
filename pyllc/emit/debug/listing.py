"""A finished function as a row of instructions, with a way to name any address among them.

A *point* is twice an instruction's index, for its start. One less is the last byte of the instruction before it, which
is where a debugger looks while that instruction is a call under way.
"""

from __future__ import annotations

from pyllc.emit.debug.edges import Edges
from pyllc.emit.debug.target import DebugTarget
from pyllc.emit.symbols import function_end, function_start
from pyllc.mc.expressions import Ref, Term, distance
from pyllc.mc.format import ObjectFormat
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr
from pyllc.mir.debug.bindings import DebugLoc
from pyllc.mir.debug.merge import LocationMerger
from pyllc.mir.function import Function

Range = tuple[int, int]  # Two points.


class Listing:
    def __init__(self, fn: Function, format: ObjectFormat, target: DebugTarget) -> None:
        self.fn = fn
        self.format = format
        self.label_stem = target.label_stem
        self.edges = Edges(fn, target.hidden_edges(fn))
        self.instrs: list[Instr] = []
        self.spans: dict[Block, tuple[int, int]] = {}  # The index of each block's first instruction, and past its last.
        for block in fn.blocks:
            first = len(self.instrs)
            self.instrs += [inst for inst in block.instrs() if inst.op is not G.CFI]
            self.spans[block] = first, len(self.instrs)
        self.locations = self._locations()
        self.end = 2 * len(self.instrs)
        self.start_label = function_start(format, fn.source)
        self.labels: dict[Instr, str] = {}  # Those that have been asked for, by the instruction that they follow.
        self.offsets = self._offsets() if target.sizes_are_exact else []

    def _locations(self) -> list[DebugLoc | None]:
        """The one that gives each instruction its scope and its variables. Its own is best, and then a neighbour's."""
        starts = self._locations_at_starts()
        found: list[DebugLoc | None] = []
        for block, (first, end) in self.spans.items():
            location = starts[block]
            for inst in self.instrs[first:end]:
                location = inst.debug_loc or location
                found.append(location)
        return found

    def _locations_at_starts(self) -> dict[Block, DebugLoc | None]:
        """The first in each block. A block that has none gets what its predecessors agree on."""
        starts: dict[Block, DebugLoc | None] = {}
        ends: dict[Block, DebugLoc | None] = {}
        for block, (first, end) in self.spans.items():
            own = [inst.debug_loc for inst in self.instrs[first:end] if inst.debug_loc is not None]
            if own:
                starts[block], ends[block] = own[0], own[-1]
        merger = LocationMerger(self.fn)
        for block in self.edges.order:
            if block in starts:
                continue
            if block.preds:
                common = ends.get(block.preds[0])
            else:  # The entry, with nothing but a prologue.
                common = starts.get(block.succs[0]) if len(block.succs) == 1 else None
            for pred in block.preds[1:]:
                common = merger.merge(common, ends.get(pred))
            starts[block] = ends[block] = common
        return starts

    def _offsets(self) -> list[int]:
        """Of each instruction and of the end, unless the assembler has a say in them. They spare it many labels."""
        offsets = [0]
        for inst in self.instrs:
            if inst.op.inline or inst.op.generic or inst.op.pseudo or inst.block.align:
                return []
            offsets.append(offsets[-1] + self.fn.machine.size(inst))
        return offsets

    def offset(self, point: int) -> int:
        """From the start of the function. Needs `offsets`."""
        return self.offsets[(point + 1) // 2] - point % 2

    def address(self, point: int) -> Ref:
        if self.offsets:
            return Ref(self.start_label, self.offset(point))
        return Ref(self._label((point + 1) // 2), -(point % 2))

    def length(self, start: int, end: int) -> Term:
        """The bytes between the starts of two instructions."""
        if self.offsets:
            return self.offset(end) - self.offset(start)
        return distance(self._label(start // 2), self._label(end // 2))

    def _label(self, index: int) -> str:
        if not index:
            return self.start_label
        if index == len(self.instrs):
            return function_end(self.format, self.fn.source)
        label = self.labels[self.instrs[index - 1]] = self.format.label(
            f"{self.label_stem}{self.fn.source.number}_{index}"
        )
        return label
