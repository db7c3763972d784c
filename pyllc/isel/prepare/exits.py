"""Lets a loop's last test, and the code after it, use a variable's next value for its present one. Needs the loops.

    loop:  p = phi ..., q               loop:  p = phi ..., q
           q = p + 4            =>             q = p + 4
    exit:  use p                        exit:  use q - 4

The two are then never live together, so the loop needs no copy.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Loop, Reg
from pyllc.mir.flags import NSW, NUW
from pyllc.mir.function import Function
from pyllc.mir.types import signed

MOST_USERS: Final = 16  # A variable with more, or a phi with more operands, is left alone.


def use_next_values(fn: Function, loops: list[Loop]) -> None:
    b = Builder(fn)
    for loop in loops:
        for phi in loop.header.phis():
            step = _step_of(phi) if phi.dest.uses <= MOST_USERS and len(phi.args) == 4 else None
            if step is not None and step.block.loop is loop:
                _rewrite_test(b, phi.dest, step)
                _rewrite_late_uses(b, phi.dest, step, loop)


def _step_of(phi: Instr) -> Instr | None:
    """The addition of a constant that gives its next value."""
    for reg in phi.regs():
        step = reg.made_by(G.ADD) or reg.made_by(G.PTR_ADD)
        if step is not None and step.args[0] is phi.dest and step.reg(1).constant and not reg.ty.vector:
            return step
    return None


def _rewrite_test(b: Builder, old: Reg, step: Instr) -> None:
    """If the step's block ends by comparing the old value with 0, it compares the next one with the step."""
    branch = step.block.first_terminator()
    test = None if branch is None or branch.op is not G.BRCOND else branch.reg(0).made_by(G.ICMP)
    if branch is None or test is None or step.op is not G.ADD or test.word(0) not in ("eq", "ne"):
        return
    if test.args[1] is old and test.reg(2).constant and not test.reg(2).value and test.dest.uses == 1:
        b.at(branch)
        branch.set_arg(0, b.icmp(test.word(0), step.dest, step.reg(1)))
        test.erase()
        _let_wrap(step)


def _let_wrap(step: Instr) -> None:
    """The last round's step may overflow. Its result was unused, so it could be poison; now it is read."""
    step.flags &= ~(NSW | NUW)


def _place_of(user: Instr, index: int) -> Block:
    return user.label(index + 1) if user.op is G.PHI else user.block


def _rewrite_late_uses(b: Builder, old: Reg, step: Instr, loop: Loop) -> None:
    """It is all of the uses after the loop, or none. `machine-sink` takes the subtraction out of the loop."""
    users = [user for user in old.users() if not loop.contains(user.block)]
    if not users or any([len(user.args) > 2 * MOST_USERS for user in users]):
        return
    uses = [(user, index) for user in users for index, arg in enumerate(user.args) if arg is old]
    if not all([step.block.dominates(_place_of(user, index)) for user, index in uses]):
        return
    _let_wrap(step)
    amount = step.reg(1)
    b.move_to(step.block, step.next)
    b.debug_loc = step.debug_loc
    again = b.make(step.op, old.ty, [step.dest, b.const(amount.ty, -signed(amount.value, amount.ty.bits))])
    for user, index in uses:
        user.set_arg(index, again)
