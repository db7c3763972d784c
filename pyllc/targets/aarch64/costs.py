"""What the shared optimisations need to know of AArch64's instructions."""

from __future__ import annotations

from pyllc.isel.legality import Legality
from pyllc.isel.target import Convention, Lowering
from pyllc.mir import generic as G
from pyllc.mir.code import Reg
from pyllc.mir.types import is_power_of_two
from pyllc.rules.book import Book


def _needs_no_flags(condition: Reg) -> bool:
    """Whether `cbz`, `tbz` or their opposites can branch on it."""
    test = condition.made_by(G.ICMP)
    if test is None:
        return not (condition.made_by(G.FCMP) or condition.made_by(G.AND) or condition.made_by(G.OR))
    against = {"eq": 0, "ne": 0, "slt": 0, "sgt": test.reg(2).ty.mask}.get(test.word(0))
    return test.reg(2).constant and test.reg(2).value == against


class TunedLowering(Lowering):
    def __init__(self, book: Book, legality: Legality, convention: Convention) -> None:
        super().__init__(book, legality, convention)
        self.largest_offset = 255
        self.post_increments = True
        self.counts_down = True

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        return _needs_no_flags(first) or _needs_no_flags(second)

    def scales_index(self, scale: int, size: int) -> bool:
        return scale == 1 or scale == size

    def adds_scaled(self, scale: int) -> bool:
        return is_power_of_two(abs(scale))
