"""Finds the sequences of instructions that are worth a function of their own. All instructions are of one size."""

from __future__ import annotations

from heapq import heapify, heappop, heappush
from typing import Final

LONGEST: Final = 64  # In instructions.


class Repeat:
    """`is_thunk` says that it ends in a call, which becomes a jump, so that it needs no return."""

    def __init__(self, starts: list[int], length: int, is_thunk: bool) -> None:
        self.starts = starts
        self.length = length
        self.is_thunk = is_thunk

    def saving(self) -> int:
        return len(self.starts) * (self.length - 1) - self.length - (0 if self.is_thunk else 1)

    def avoid(self, taken: list[bool]) -> None:
        """Drops the places that overlap what is taken, or one another."""
        kept: list[int] = []
        for start in self.starts:
            if (not kept or kept[-1] + self.length <= start) and not any(taken[start : start + self.length]):
                kept.append(start)
        self.starts = kept


def find_repeats(codes: list[str], follows: list[bool], is_call: list[bool]) -> list[Repeat]:
    """Equal instructions have equal `codes`. A sequence goes on only to one that `follows`, and not past a call.

    The one that saves most is taken first. No two of those given overlap.
    """
    candidates = _candidates(codes, follows, is_call)
    queue = [(-each.saving(), number) for number, each in enumerate(candidates)]
    heapify(queue)
    taken, chosen = [False] * len(codes), []
    while queue:
        expected, number = heappop(queue)
        repeat = candidates[number]
        repeat.avoid(taken)
        if repeat.saving() == -expected:
            chosen.append(repeat)
            for start in repeat.starts:
                taken[start : start + repeat.length] = [True] * repeat.length
        elif repeat.saving() > 0:
            heappush(queue, (-repeat.saving(), number))
    return chosen


def _candidates(codes: list[str], follows: list[bool], is_call: list[bool]) -> list[Repeat]:
    """Each group has the places where one sequence starts. The next instruction parts it into those of longer ones."""
    found = []
    groups = [list(range(len(codes)))]
    for length in range(1, LONGEST + 1):
        longer: list[list[int]] = []
        for group in groups:
            parts: dict[str, list[int]] = {}
            for start in group:
                last = start + length - 1
                if length == 1 or (last < len(codes) and follows[last] and not is_call[last - 1]):
                    parts.setdefault(codes[last], []).append(start)
            longer += [part for part in parts.values() if len(part) > 1]
        groups = longer
        repeats = [Repeat(group, length, is_call[group[0] + length - 1]) for group in groups]
        found += [repeat for repeat in repeats if repeat.saving() > 0]
    return found
