"""Guesses which way branches go, after Ball and Larus, "Branch Prediction for Free". Needs the loops."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import UNKNOWN_PROBABILITY, Block

UNLIKELY: Final = 0.375  # That a value equals a given one, or is negative. llc's figure.
GUESSES: Final = {"eq": UNLIKELY, "slt": UNLIKELY, "ne": 1 - UNLIKELY, "sgt": 1 - UNLIKELY}


def guess_probabilities(order: list[Block]) -> None:
    """A block that leads only to cold ones is cold too."""
    for block in reversed(order):
        if block.succs and all([succ.cold for succ in block.succs]):
            block.cold = True
        elif block.taken_probability == UNKNOWN_PROBABILITY and len(block.succs) == 2:
            _guess(block)


def _guess(block: Block) -> None:
    """For a compare of pointers, or with 0, 1 or -1. A cold successor or a loop's exit says more than that does."""
    branch, loop = block.first_terminator(), block.loop
    test = None if branch is None or branch.op is not G.BRCOND else branch.reg(0).made_by(G.ICMP)
    if test is None or any([succ.cold or (loop is not None and not loop.contains(succ)) for succ in block.succs]):
        return
    other = test.reg(2)
    tests_bits = test.reg(1).made_by(G.AND) is not None
    special = other.constant and other.value in (0, 1, other.ty.mask) and not tests_bits
    if other.ty.is_pointer or special:
        block.taken_probability = GUESSES.get(test.word(0), UNKNOWN_PROBABILITY)
