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
    rounds: dict[Loop, Rounds] = {}
    for loop in loops:
        rounds[loop] = Rounds(loop, rounds)
    for block in order:
        block.frequency = 0.0
    order[0].frequency = 1.0
    for block in order:
        around = block.loop
        trips = rounds[around].trips if around is not None and around.header is block else 1.0
        block.frequency = min(max(block.frequency * trips, RAREST), HOTTEST)
        chances = probabilities(block)
        for index in range(len(chances)):
            succ = block.succs[index]
            if succ.index > block.index:
                succ.frequency += block.frequency * chances[index]


class Rounds:
    """What follows from one entry into a loop. It steps over each inner loop, by what `inner` has for that."""

    def __init__(self, loop: Loop, inner: dict[Loop, Rounds]) -> None:
        self.loop = loop
        self.again = 0.0  # The probability that a round leads to another.
        self.exits: dict[Block, float] = {}  # That it leads to each block outside.
        for block in loop.members:
            block.frequency = 0.0
        loop.header.frequency = 1.0
        for block in loop.members:
            if block.loop is loop:
                chances = probabilities(block)
                for index in range(len(chances)):
                    self._flow(block, block.succs[index], chances[index])
            elif block.loop is not None:
                child = inner[block.loop]
                for succ, chance in child.exits.items():
                    self._flow(block, succ, chance * child.trips)
        self.trips: float = 1.0 / max(1.0 - self.again, 1.0 / MOST_ITERATIONS)

    def _flow(self, block: Block, succ: Block, chance: float) -> None:
        share = block.frequency * chance
        if succ is self.loop.header:
            self.again += share
        elif not self.loop.contains(succ):
            self.exits[succ] = self.exits.get(succ, 0.0) + share
        elif succ.index > block.index:
            succ.frequency += share
