"""The combiner. Needs generic machine IR; leaves it simpler, and legal if it was legal.

After the legalizer, a rule may build what is illegal: each instruction is legalized when it is taken from the
worklist, and what that builds goes back on the list. Rules that undo one another, or the legalizer's work, cannot
go on for ever: past a budget of rewrites, only the rules that selection depends on still apply.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalizer import Legalizer
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.cfg import reverse_post_order
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import LEGALIZED, Function

REWRITES_PER_INSTRUCTION: Final = 16


def combine(fn: Function, target: Lowering) -> None:
    if fn.level or fn.stage >= LEGALIZED:
        Combiner(fn, target).run()


class Combiner:
    """An instruction's `mark` says that it is on the worklist, which is taken from the end."""

    def __init__(self, fn: Function, target: Lowering) -> None:
        self.fn = fn
        self.target = target
        self.legal = fn.stage >= LEGALIZED
        self.created: list[Instr] = []
        self.b = Legalizer(fn, target)
        self.b.created = self.created
        self.work = [inst for block in reverse_post_order(fn) for inst in block.instrs()][::-1]
        self.budget = REWRITES_PER_INSTRUCTION * len(self.work) if fn.level else 0
        self.edges_changed = False

    def run(self) -> None:
        for inst in self.work:
            inst.mark = 1
        while self.work:
            inst = self.work.pop()
            inst.mark = 0
            if not inst.live:
                continue
            if inst.dead:
                self._erase(inst)
            elif inst.op.generic:
                self._visit(inst)
        self.b.finish()
        if self.edges_changed:
            self.fn.update_edges()

    def _push(self, inst: Instr) -> None:
        if not inst.mark:
            inst.mark = 1
            self.work.append(inst)

    def _erase(self, inst: Instr) -> None:
        """An operand with one use left may now fit a rule there."""
        if inst.live:
            inst.erase()
        for arg in inst.args:
            if isinstance(arg, Reg) and arg.inst is not None:
                if not arg.uses:
                    self._push(arg.inst)
                elif arg.uses == 1 and not arg.constant:
                    for user in arg.users():
                        self._push(user)

    def _visit(self, inst: Instr) -> None:
        b = self.b
        if self.legal and not self.target.legality.action(inst).legal:
            users = [user for reg in inst.defs for user in reg.users()]
            b.eager = True
            if b.legalize(inst):
                b.finish()
                self._changed(inst, users)
                return
        b.eager = False
        b.at(inst)
        value = self._simplified(inst)
        if not inst.live:
            return
        if value is None:
            target = self.target
            rules = target.required if self.budget <= 0 else target.postlegalize if self.legal else target.prelegalize
            rule = rules.match(inst, b) if self.legal or self.budget > 0 else None
            if rule is None:
                return
            value = rules.apply(rule, inst, b)
        self.budget -= 1
        users = inst.dest.users() if inst.defs else []
        if value is not None and inst.defs:
            inst.dest.replace_with(value)
        self._changed(inst, users)

    def _simplified(self, inst: Instr) -> Reg | None:
        """At every level: selection counts on shift amounts and lane numbers that are constant being in range."""
        if inst.op is G.BRCOND and inst.reg(0).constant and inst.next is not None and self.budget > 0:
            taken = inst.label(1) if inst.reg(0).value else inst.next.label(0)
            if taken.index <= inst.block.index:  # As in llc, a loop that turns out endless keeps its way out.
                return None
            inst.next.args[0] = taken
            self.edges_changed = True
            self._erase(inst)
            return None
        if inst.op is G.PHI:
            return _sole_operand(inst)
        return self.b.simplify(inst.op, inst.ty, inst.args) if len(inst.defs) == 1 else None

    def _changed(self, old: Instr, users: list[Instr]) -> None:
        for user in users:
            self._push(user)
        for inst in reversed(self.created):
            self._push(inst)
        self.created.clear()
        self._erase(old)


def _sole_operand(phi: Instr) -> Reg | None:
    found: Reg | None = None
    for index in range(0, len(phi.args), 2):
        reg = phi.reg(index)
        if reg is not found and reg is not phi.dest:
            if found is not None:
                return None
            found = reg
    return found
