"""Estimates how often each edge is taken and each block runs. Needs the loops."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Loop

LEAVES_LOOP: Final = 0.06  # The weight of an edge out of a loop, beside 1 for one that stays: about 17 rounds.
COLD: Final = 0.001  # The weight of an edge to a cold block or a landing pad.
MOST_ITERATIONS: Final = 64.0  # Assumed of a loop with no way out.
RAREST: Final = 1e-6  # Frequencies stay within these bounds, however deep the branches and loops.
HOTTEST: Final = 1e12


def probabilities(block: Block) -> list[float]:
    """The probability of each successor. A conditional branch's target is the first."""
    succs = block.succs
    if len(succs) == 1:
        return [1.0]
    if len(succs) == 2 and block.taken_probability >= 0:
        return [block.taken_probability, 1.0 - block.taken_probability]
    loop = block.loop
    weights = []
    total = 0.0
    for succ in succs:
        weight = COLD if succ.cold or succ.clauses is not None else 1.0
        if loop is not None and not loop.contains(succ):
            weight *= LEAVES_LOOP
        weights.append(weight)
        total += weight
    return [weight / total for weight in weights]


def estimate_frequencies(order: list[Block], loops: list[Loop]) -> None:
    """Sets each block's `frequency`, after Wu and Larus, "Static Branch Frequency and Program Profile Analysis".

    Each loop, from the inside out, gets the number of times that its header runs for one entry.
    """
    chances = [probabilities(block) for block in order]
    trips = [1.0] * len(order)
    for blocks in [*[loop.blocks for loop in loops], order]:
        head, again = blocks[0], 0.0
        for block in blocks:
            block.frequency = 0.0
        head.frequency = 1.0
        for block in blocks:
            block.frequency = min(max(block.frequency * trips[block.index], RAREST), HOTTEST)
            for succ, chance in zip(block.succs, chances[block.index], strict=True):
                if succ is head:
                    again += block.frequency * chance
                elif succ.index > block.index:
                    succ.frequency += block.frequency * chance
        trips[head.index] = 1.0 / max(1.0 - again, 1.0 / MOST_ITERATIONS)
