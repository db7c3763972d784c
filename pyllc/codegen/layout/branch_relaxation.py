"""Branch relaxation. Needs the final layout; leaves every branch within the `reach=` bytes that its opcode declares.

A conditional branch borrows a jump nearby, or else goes round a new one. A jump goes by way of other jumps, put where
no code falls through. Each change moves other code, so this is repeated until nothing is out of reach.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from typing import Final

from pyllc.codegen.layout.branches import final_jump, set_target
from pyllc.codegen.layout.offsets import Offsets, reach
from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function
from pyllc.support.errors import unsupported

BORROWING_SHARE: Final = 7 / 8  # Of a branch's reach. The rest is left for the code between to grow.
STEP_SHARE: Final = 3 / 4  # The same for a jump to the next one on its way.


def relax_branches(fn: Function) -> None:
    while True:
        offsets = Offsets(fn)
        far = [inst for inst in offsets.branches if abs(offsets.distance(inst)) >= reach(inst)]
        if not far:
            return
        Round(fn, offsets).run(far)


class Round:
    """New blocks wait in `added`, under the block of the old order that they will follow: their home."""

    def __init__(self, fn: Function, offsets: Offsets) -> None:
        self.fn = fn
        self.offsets = offsets
        self.order = list(fn.blocks)
        self.following = dict(zip(self.order, self.order[1:], strict=False))
        self.added: dict[Block, list[Block]] = {block: [] for block in self.order}
        self.homes = {inst: inst.block for inst in offsets.instrs}

    def run(self, far: list[Instr]) -> None:
        """Jumps wait until the conditional branches are done, as those add jumps."""
        branches = [inst for inst in far if not inst.op.jump]
        if branches:
            self._relax_conditionals(branches)
        else:
            self._add_steps(far)
        self.fn.blocks = [each for block in self.order for each in [block, *self.added[block]]]

    def _relax_conditionals(self, branches: list[Instr]) -> None:
        jumps: dict[Block | None, list[Instr]] = {}  # By target, and in order: those that a branch could borrow.
        for block in self.order:
            jump = final_jump(block)
            if jump is not None and self.fn.level:
                jumps.setdefault(jump.target, []).append(jump)
        for branch in reversed(branches):
            candidates = jumps.setdefault(branch.target, [])
            near = self._nearest(branch, candidates)
            if near is not None:
                set_target(branch, self._own_block(near))
                continue
            jump = self._go_round(branch)
            self.offsets.instrs[jump], self.homes[jump] = self.offsets.of(branch), self.homes[branch]
            insort(candidates, jump, key=self.offsets.of)

    def _nearest(self, branch: Instr, jumps: list[Instr]) -> Instr | None:
        """The jump just before a branch, or else the one just after it, if it is likely to stay within reach."""
        here = self.offsets.of(branch)
        limit = int(reach(branch) * BORROWING_SHARE)
        at = bisect_left(jumps, here, key=self.offsets.of)
        for jump in jumps[max(at - 1, 0) : at + 1]:
            if abs(self.offsets.of(jump) - here) < limit:
                return jump
        return None

    def _own_block(self, jump: Instr) -> Block:
        """A block that starts with this jump."""
        block, home = jump.block, self.homes[jump]
        if jump.prev is not None:
            added = self.added[home]
            added.insert(0 if block is home else added.index(block) + 1, self.fn.split_block(block, jump))
            block.falls_through = True
        return jump.block

    def _go_round(self, branch: Instr) -> Instr:
        """`bcc far` becomes `b!cc skip; j far; skip:`, or if it cannot be reversed, `bcc a; j skip; a: j far; skip:`.

        Gives the jump to its target.
        """
        fn, block, target, home = self.fn, branch.block, branch.target, self.homes[branch]
        added = self.added[home]
        assert target is not None
        if branch.next is not None:
            added.insert(0, fn.split_block(block, branch.next))
        skip = added[0] if added else self.following[home]
        if fn.machine.reverse(branch):
            set_target(branch, skip)
            return block.insert(fn.machine.jump(block, target))
        step = self._step_to(target)
        added.insert(0, step)
        set_target(branch, step)
        block.insert(fn.machine.jump(block, skip))
        return step.instrs()[0]

    def _step_to(self, target: Block) -> Block:
        step = self.fn.new_block()
        step.insert(self.fn.machine.jump(step, target))
        return step

    def _add_steps(self, jumps: list[Instr]) -> None:
        """Sends each jump to a new one, in the farthest gap on its way that it reaches."""
        gaps = [block.last for block in self.order if block.last is not None and block.last.op.barrier]
        gap_offsets = [self.offsets.of(gap) for gap in gaps]
        steps: dict[tuple[int, Block], Block] = {}
        for jump in jumps:
            target = jump.target
            here = self.offsets.of(jump)
            stride = int(reach(jump) * STEP_SHARE)
            assert target is not None
            if self.offsets.distance(jump) > 0:
                at = bisect_left(gap_offsets, here + stride) - 1
            else:
                at = bisect_left(gap_offsets, here - stride)
            if gaps[at] is jump:
                raise unsupported("a jump this far")
            if (at, target) not in steps:
                steps[at, target] = self._step_to(target)
                self.added[gaps[at].block].append(steps[at, target])
            set_target(jump, steps[at, target])
