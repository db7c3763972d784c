"""Cuts an interval that got no register into pieces, with the value in its stack slot, or rematerialised, between them.

A piece covers a loop, a web of runs, one run of instructions between calls, a part of that, or at last one instruction.
Wherever the interval is live outside its pieces the slot is up to date, so pieces never hand a value to one another.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.intervals import (
    DEF,
    PINNED,
    RELOAD,
    RUN,
    STEP,
    STORE,
    USE,
    WEB,
    Hint,
    Interval,
    first_after,
    start_of,
)
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.codegen.regalloc.webs import Run, Weaver, Web
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Loop, Reg

NO_LIMIT: Final = 1 << 60
DEEPEST_PIECE: Final = 8  # One in a loop this deep is next cut into runs. Each further level would walk the nest again.
MUCH_RARER: Final = 0.5
MOST_EXTRA_STORES: Final = 2  # The code that a web may add, to store less often.


def _wide_gap(instrs: list[Instr]) -> int:
    """A run that got no register is cut at each gap that is at least half as wide as its widest."""
    return max([instrs[at].position - instrs[at - 1].position for at in range(1, len(instrs))]) // 2


def _start_of_run(run: Run) -> int:
    return run.instrs[0].position


class Splitter:
    def __init__(self, liveness: Liveness) -> None:
        self.liveness = liveness
        self.folded: dict[Instr, Interval] = {}  # Copies that become a store to, or a load from, this interval's slot.
        self._preheaders: dict[Loop, Block | None] = {}

    def reads(self, inst: Instr, root: Interval) -> bool:
        return any([isinstance(arg, Reg) and self.liveness.interval(arg) is root for arg in inst.args])

    def writes(self, inst: Instr, root: Interval) -> bool:
        return any([self.liveness.interval(reg) is root for reg in inst.defs])

    def split(self, interval: Interval) -> list[Interval]:
        """The pieces for an interval, or smaller ones for a piece."""
        root = interval.root or interval
        groups: dict[Loop, list[Instr]] = {}
        runs: list[Run] = []
        too_wide = _wide_gap(interval.instrs) if interval.depth == RUN else NO_LIMIT
        for inst in interval.instrs:
            if inst is root.remat:
                continue
            loop = self._loop_around(inst.block, interval) if self.liveness.fn.level else None
            if loop is not None:
                groups.setdefault(loop, []).append(inst)
            elif runs and self._continues(runs[-1].instrs[-1], inst, root, too_wide):
                runs[-1].instrs.append(inst)
            else:
                runs.append(Run(inst))
        pieces = [self._loop_piece(root, loop, instrs) for loop, instrs in groups.items()]
        for web in self._webs(interval, runs, set(groups)):
            first = web.runs[0]
            if len(web.runs) > 1 or first.enters or not self._fold(root, first.instrs):
                pieces.append(self._web_piece(root, web))
        return pieces

    def _webs(self, interval: Interval, runs: list[Run], loops: set[Loop]) -> list[Web]:
        """A constant is as well made again. A copy by itself gains nothing either, as it can be the reload."""
        root = interval.root or interval
        if interval.depth < 0 or root.remat is not None or not self.liveness.fn.level:
            return [Web([run]) for run in runs]
        weaver, block = Weaver(self.liveness, interval, runs, loops), None
        for run in runs:
            first = run.instrs[0]
            is_copy = len(run.instrs) == 1 and first.op is G.COPY
            if first.block is not block and not is_copy and self.reads(first, root):
                weaver.connect(run)
            block = first.block
        return weaver.webs()

    def _loop_around(self, block: Block, interval: Interval) -> Loop | None:
        """The outermost loop around a block that is within the interval's own, has a preheader, and carries it."""
        if interval.depth >= DEEPEST_PIECE:
            return None
        found, loop = None, block.loop
        while loop is not None and loop.depth > interval.depth >= 0:
            if loop not in self._preheaders:
                self._preheaders[loop] = loop.preheader
            if self._preheaders[loop] is not None and interval.covers(self.liveness.starts[loop.header.index]):
                found = loop
            loop = loop.parent
        return found

    def _continues(self, previous: Instr, inst: Instr, root: Interval, too_wide: int) -> bool:
        """Whether an instruction can share the register of the previous one: it reads it soon, with no call between."""
        if previous.block is not inst.block or inst.position - previous.position >= too_wide:
            return False
        if not self.reads(inst, root):
            return False
        return not self.liveness.calls_within(previous.position + USE, inst.position + DEF)

    def _fold(self, root: Interval, run: list[Instr]) -> bool:
        """Makes a lone copy a spill or a reload of its other side, so that it needs no piece.

        Gives whether it could.
        """
        copy = run[0]
        if len(run) > 1 or copy.op is not G.COPY or copy in self.folded or root.cls.width > 1:
            return False
        other = copy.dest if self.reads(copy, root) else copy.reg(0)
        if other.bank is not root.cls.bank or (other.physical and not root.cls.allocates(other.unit)):
            return False
        if root.remat is not None and not other.physical and other.regclass.mask & ~root.mask:
            return False
        self.folded[copy] = root
        return True

    def _piece(self, root: Interval, instrs: list[Instr], depth: int) -> Interval:
        piece = Interval(root.cls, -1)
        piece.root, piece.mask, piece.instrs, piece.depth = root, root.mask, instrs, depth
        for inst in instrs:
            if inst.op is G.COPY and inst.dest.bank is inst.reg(0).bank:
                other = inst.dest if self.reads(inst, root) else inst.reg(0)
                piece.hints.append(Hint(self.liveness.interval(other), 0, inst.block.frequency))
        return piece

    def _web_piece(self, root: Interval, web: Web) -> Interval:
        runs, starts = sorted(web.runs, key=_start_of_run), self.liveness.starts
        is_one_run = len(runs) == 1 and not runs[0].enters
        piece = self._piece(root, [inst for run in runs for inst in run.instrs], RUN if is_one_run else WEB)
        for run in runs:
            self._add_run(piece, root, run)
        for block in web.through:
            piece.add(starts[block.index], starts[block.index + 1])
        for block in web.reloads:
            end = block.first_terminator()
            assert end is not None
            piece.loads.append(end)
            piece.add(end.position, starts[block.index + 1])
        if piece.stores and not is_one_run:
            self._store_at_exits(piece, root, web)
        piece.segments.sort(key=start_of)
        if is_one_run and len(piece.instrs) == 1:
            piece.weight = PINNED
        return piece

    def _store_at_exits(self, piece: Interval, root: Interval, web: Web) -> None:
        """Stores a web where its value leaves it, and not after each write, if that runs much less often."""
        starts = self.liveness.starts
        ends = [run.instrs[-1] for run in web.runs if not run.leaves]
        ends = [inst for inst in ends if root.covers(inst.position + STORE)]
        exits = [succ for _, succ in web.open_edges() if root.covers(starts[succ.index])]
        if any([inst.op.effects for inst in ends]) or any([len(block.preds) > 1 for block in exits]):
            return
        cost = sum([inst.block.frequency for inst in ends] + [block.frequency for block in exits], 0.0)
        if len(ends) + len(exits) > len(piece.stores) + MOST_EXTRA_STORES:
            return
        if cost < MUCH_RARER * sum([inst.block.frequency for inst in piece.stores], 0.0):
            piece.stores, piece.exit_stores = ends, exits
            for inst in ends:
                if not self.writes(inst, root):
                    piece.add(inst.position + DEF, inst.position + STEP)
            for block in exits:
                piece.add(starts[block.index], starts[block.index] + STEP)

    def _add_run(self, piece: Interval, root: Interval, run: Run) -> None:
        """Reloaded before its first instruction if that reads it, and stored after its last write if it lives on."""
        first, last, starts = run.instrs[0], run.instrs[-1], self.liveness.starts
        if run.enters:
            start = starts[first.block.index]
        elif self.reads(first, root):
            piece.loads.append(first)
            start = first.position + RELOAD
        else:  # An early result is written at USE.
            start = first.position + (USE if root.covers(first.position + USE) else DEF)
        written = [inst for inst in run.instrs if self.writes(inst, root)]
        if written and root.covers(last.position + STORE):
            piece.stores.append(written[-1])
        end = last.position + (STEP if written and written[-1] is last else DEF)
        piece.add(start, starts[first.block.index + 1] if run.leaves else end)

    def _loop_piece(self, root: Interval, loop: Loop, instrs: list[Instr]) -> Interval:
        """Reloaded in the preheader. If the loop writes it, it is stored at the exits, or else after each write."""
        piece, starts, preheader = self._piece(root, instrs, loop.depth), self.liveness.starts, self._preheaders[loop]
        assert preheader is not None and preheader.last is not None
        piece.loads.append(preheader.last)
        piece.add(preheader.last.position, starts[preheader.index + 1])
        exits: dict[Block, None] = {}
        for block in loop.blocks:
            start, end = starts[block.index], starts[block.index + 1]
            at = first_after(root.segments, start)
            while at < len(root.segments) and root.segments[at].start < end:
                piece.add(max(start, root.segments[at].start), min(end, root.segments[at].end))
                at += 1
            exits.update(
                {succ: None for succ in block.succs if not loop.contains(succ) and root.covers(starts[succ.index])}
            )
        written = [inst for inst in instrs if self.writes(inst, root)]
        if written and all([loop.contains(pred) for block in exits for pred in block.preds]):
            piece.exit_stores = list(exits)
            for block in exits:
                piece.add(starts[block.index], starts[block.index] + STEP)
            piece.segments.sort(key=start_of)
        else:
            piece.stores = [inst for inst in written if root.covers(inst.position + STORE)]
        return piece
