"""The `codegen-prepare` pass. Needs generic machine IR before the legalizer, and leaves it so.

It shares phis, splits branches on `and` and `or`, guesses the probabilities of branches that have no profile,
reduces the strength of loops, and lets the code after them use their variables' next values.
"""

from __future__ import annotations

from pyllc.isel.prepare.conditions import split_conditions
from pyllc.isel.prepare.exits import use_next_values
from pyllc.isel.prepare.guesses import guess_probabilities
from pyllc.isel.prepare.induction import reduce_strength
from pyllc.isel.prepare.phis import share_pointer_phis, share_wide_phis
from pyllc.isel.target import Lowering
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.function import Function


def prepare_for_selection(fn: Function, target: Lowering) -> None:
    if len(fn.blocks) == 1:
        return
    share_pointer_phis(fn)
    share_wide_phis(fn)
    split_conditions(fn, target)
    flow = ControlFlow(fn)
    guess_probabilities(flow.order)
    if target.largest_offset:
        reduce_strength(fn, target, flow.loops)
        use_next_values(fn, flow.loops)
