"""Joins the runs of a spilled interval across blocks, so that a value which is in a register is not reloaded.

    a:  %v = ...            a:  x9 = ...; spill x9         A run that starts by reading the value takes it from the
        branch b, c             branch b, c                ends of the blocks before it. Where a call has come
    b:  call f              b:  call f                     between, a reload goes there instead, if that runs
    c:  use %v                  reload x9                  less often.
                            c:  use x9

The slot is brought up to date after each write, or else wherever the value leaves the web.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.intervals import DEF, USE, Interval
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.mir.code import Block, Instr, Loop

MOST_BLOCKS: Final = 16  # That are searched for one run.
CHEAPER: Final = 0.75  # How often one new reload may run, for each time that the old one would.
MUCH_CHEAPER: Final = 0.2  # The same for up to MOST_RELOADS of them together, which take more code.
MOST_RELOADS: Final = 3


class Run:
    """Instructions of one block that share a register, with no call between them."""

    def __init__(self, first: Instr) -> None:
        self.block = first.block
        self.instrs = [first]
        self.enters = False  # Whether the value is in that register from the start of the block,
        self.leaves = False  # and whether it stays there up to the end.


class Web:
    """Runs that share a register. It holds the value in all of `through`, and gets it at the end of each `reloads`."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.through: list[Block] = []
        self.reloads: list[Block] = []
        self.merged_into: Web | None = None

    def current(self) -> Web:
        web = self
        while web.merged_into is not None:
            web = web.merged_into
        return web

    def open_edges(self) -> list[tuple[Block, Block]]:
        """Those from a block at whose end it holds the value, to one at whose start it does not."""
        entered = set(self.through + [run.block for run in self.runs if run.enters])
        holding = self.through + self.reloads + [run.block for run in self.runs if run.leaves]
        return [(block, succ) for block in holding for succ in block.succs if succ not in entered]

    def merge(self, other: Web) -> Web:
        """Gives the one that stands for both."""
        if other is self:
            return self
        if len(other.runs) > len(self.runs):
            return other.merge(self)
        self.runs += other.runs
        self.through += other.through
        self.reloads += other.reloads
        other.merged_into = self
        return self


class Weaver:
    """For the runs of one interval, in their order. Its other instructions are in its pieces for `loops`."""

    def __init__(self, liveness: Liveness, interval: Interval, runs: list[Run], loops: set[Loop]) -> None:
        self.liveness = liveness
        self.interval = interval
        self.loops = loops
        self._web_of = {run: Web([run]) for run in runs}
        self._last_runs = {run.block: run for run in runs}
        self._holders: dict[Block, Web] = {}  # The web that has the value at the end of a block.

    def webs(self) -> list[Web]:
        return list(dict.fromkeys([web.current() for web in self._web_of.values()]))

    def connect(self, run: Run) -> None:
        """For the first run of its block, which starts with a read. It is joined to those before it, if that pays."""
        first = run.instrs[0]
        if self.liveness.calls_within(self.liveness.starts[first.block.index], first.position + DEF):
            return
        paths, sources = Web([]), list[Block]()
        if not self._search(first.block, paths, sources) or not self._pays(paths.reloads, first.block):
            return
        run.enters = True
        for block in paths.through + paths.reloads:
            self._holders[block] = paths
        web = self._web_of[run].current().merge(paths)
        for block in sources:
            if block not in self._holders:
                last = self._last_runs[block]
                last.leaves, self._holders[block] = True, self._web_of[last]
            web = web.merge(self._holders[block].current())

    def _search(self, start: Block, paths: Web, sources: list[Block]) -> bool:
        """Walks back to the `sources`, which have the value in a register, and to the blocks that must reload it."""
        work, seen = [start], set[Block]()
        while work:
            block = work.pop()
            if not block.preds or block.clauses is not None or block.address:
                return False
            for pred in block.preds:
                if pred in seen:
                    continue
                seen.add(pred)
                end = pred.first_terminator()
                if len(seen) > MOST_BLOCKS or end is None or end.op.call or self._is_in_other_piece(pred):
                    return False
                if pred in self._holders:
                    sources.append(pred)
                elif self._loses_value(pred):
                    paths.reloads.append(pred)
                elif pred in self._last_runs:
                    sources.append(pred)
                else:
                    paths.through.append(pred)
                    work.append(pred)
        return True

    def _is_in_other_piece(self, block: Block) -> bool:
        loop = block.loop if self.loops else None
        while loop is not None and loop not in self.loops:
            loop = loop.parent
        return loop is not None

    def _loses_value(self, block: Block) -> bool:
        """Whether a call follows the block's last run; or it is the preheader of the loop that the interval covers."""
        start, end = self.liveness.starts[block.index], self.liveness.starts[block.index + 1]
        if block in self._last_runs:
            start = self._last_runs[block].instrs[-1].position + USE
        elif not self.interval.covers(start):
            return True
        return bool(self.liveness.calls_within(start, end))

    def _pays(self, reloads: list[Block], block: Block) -> bool:
        cost = sum([each.frequency for each in reloads], 0.0)
        if len(reloads) <= 1:
            return cost <= CHEAPER * block.frequency
        return len(reloads) <= MOST_RELOADS and cost <= MUCH_CHEAPER * block.frequency
