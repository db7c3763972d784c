"""The combiner. Needs generic machine IR; leaves it simpler, and legal if it was legal.

After the legalizer, a rule may build what is illegal: each instruction is legalized when it is taken from the
worklist, and what that builds goes back on the list. Rules that undo one another, or the legalizer's work, cannot
go on for ever: past a budget of rewrites, only the rules that selection depends on still apply.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import reverse_post_order
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.rules.rewriter import MOST_REWRITES_PER_INSTRUCTION, Rewriter, endless

REWRITES_PER_INSTRUCTION: Final = 16  # Far more than real code needs.


def combine(fn: Function, target: Lowering, optimise: bool) -> None:
    """Unless it is to `optimise`, it applies only the rules that selection depends on."""
    if optimise or fn.stage.legal:
        Combiner(fn, target, optimise).run()


class Combiner:
    """The worklist is taken from its end, so instructions are first visited in reverse post-order."""

    def __init__(self, fn: Function, target: Lowering, optimise: bool) -> None:
        self.fn = fn
        self.target = target
        self.legal = fn.stage.legal
        self.created: list[Instr] = []
        self.b = Legalizer(fn, target)
        self.b.created = self.created
        self.work = [inst for block in reverse_post_order(fn) for inst in block.instrs()][::-1]
        self.budget = REWRITES_PER_INSTRUCTION * len(self.work) if optimise else 0
        self.overdraft = MOST_REWRITES_PER_INSTRUCTION * len(self.work)  # How far the required rules may go beyond it.
        self.edges_changed = False

    def run(self) -> None:
        for inst in self.work:
            inst.queued = True
        while self.work:
            inst = self.work.pop()
            inst.queued = False
            if not inst.attached:
                continue
            if inst.dead:
                self._erase(inst)
            elif inst.op.generic:
                self._visit(inst)
        self.b.finish()
        if self.edges_changed:
            self.fn.update_edges()

    def _push(self, inst: Instr) -> None:
        if not inst.queued:
            inst.queued = True
            self.work.append(inst)

    def _erase(self, inst: Instr) -> None:
        """Erases an instruction. An operand with no use left is dead, and one with a single use may now fit a rule."""
        if inst.attached:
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
        if self.legal and not self.target.legality.action(inst).legal and self._legalize(inst):
            return
        b.eager = False
        b.at(inst)
        if inst.op is G.BRCOND and self.budget > 0 and self._fold_branch(inst):
            return
        value = self._simplified(inst)
        if value is not None:
            self._replace(inst, value)
            return
        rules = self._rules()
        rule = None if rules is None else rules.match(inst, b)
        if rules is not None and rule is not None:
            if self.budget < -self.overdraft:
                raise endless(rule)
            self.fn.reach_checkpoint("")
            self._replace(inst, rules.apply(rule, inst, b))
            self.fn.reach_checkpoint(rule.origin)

    def _replace(self, inst: Instr, value: Reg | None) -> None:
        self.budget -= 1
        users = inst.dest.users() if inst.defs else []
        if value is not None and inst.defs:
            inst.dest.replace_with(value)
        self._changed(inst, users)

    def _rules(self) -> Rewriter | None:
        if self.budget > 0:
            return self.target.postlegalize if self.legal else self.target.prelegalize
        return self.target.required if self.legal else None

    def _legalize(self, inst: Instr) -> bool:
        """Gives whether the instruction was replaced."""
        users = [user for reg in inst.defs for user in reg.users()]
        self.b.eager = True
        if not self.b.legalize(inst):
            return False
        self.b.finish()
        self._changed(inst, users)
        return True

    def _fold_branch(self, branch: Instr) -> bool:
        """A branch on a constant becomes a jump. As in llc, a loop that turns out endless keeps its way out."""
        condition, jump = branch.reg(0), branch.next
        if not condition.constant or jump is None:
            return False
        taken = branch.label(1) if condition.value else jump.label(0)
        if taken.index <= branch.block.index:
            return False
        jump.args[0] = taken
        self.edges_changed = True
        self._erase(branch)
        return True

    def _simplified(self, inst: Instr) -> Reg | None:
        """This is done at every level: selection counts on constant shift amounts and lane numbers being in range."""
        if inst.op is G.PHI:
            return _sole_operand(inst)
        return self.b.simplify(inst.op, inst.ty, inst.args) if len(inst.defs) == 1 else None

    def _changed(self, old: Instr, users: list[Instr]) -> None:
        """Erases `old`, and puts its users and all that was built in its place on the worklist."""
        for user in users:
            self._push(user)
        for inst in reversed(self.created):
            self._push(inst)
        self.created.clear()
        self._erase(old)


def _sole_operand(phi: Instr) -> Reg | None:
    """The one value that a phi can have, if its operands are all that value or the phi itself."""
    found: Reg | None = None
    for index in range(0, len(phi.args), 2):
        reg = phi.reg(index)
        if reg is not found and reg is not phi.dest:
            if found is not None:
                return None
            found = reg
    return found
