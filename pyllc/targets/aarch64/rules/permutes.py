"""Finds the shortest sequence of NEON's permutes for a shuffle mask. It knows nothing of machine IR.

A mask has, for each lane, a lane of the first operand, one of the second (counting on), or -1 for any.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

Mask = tuple[int, ...]


class Permute:
    """One instruction on lanes of `bits` bits, as a mask over its own two operands. `at` and `lane` are its numbers."""

    def __init__(self, name: str, bits: int, mask: list[int], at: int = 0, lane: int = 0) -> None:
        self.name = name
        self.bits = bits
        self.mask = mask
        self.at = at
        self.lane = lane


class Step:
    """A permute of two earlier steps; or, with none, the operand number `source`."""

    def __init__(self, permute: Permute | None, left: Step | None, right: Step | None, source: int = 0) -> None:
        self.permute = permute
        self.left = left
        self.right = right
        self.source = source


OPERANDS: Final = [Step(None, None, None, 0), Step(None, None, None, 1)]


def permutes(count: int, bits: int) -> list[Permute]:
    """On `count` lanes, in the order of preference."""
    lanes, found = range(count), []
    for block in (64, 32, 16):
        if block > bits:
            found.append(Permute(f"REV{block}", bits, [n ^ (block // bits - 1) for n in lanes]))
    found += [Permute("EXT", bits, [n + start for n in lanes], start * bits // 8) for start in range(1, count)]
    for half in (0, 1):
        found.append(Permute(f"ZIP{half + 1}", bits, [half * count // 2 + n // 2 + n % 2 * count for n in lanes]))
    found += [Permute(f"UZP{half + 1}", bits, [2 * n + half for n in lanes]) for half in (0, 1)]
    found += [Permute(f"TRN{half + 1}", bits, [n - n % 2 + half + n % 2 * count for n in lanes]) for half in (0, 1)]
    found += [Permute("DUPLANE", bits, [lane] * count, 0, lane) for lane in lanes]
    for at in lanes:
        found += [Permute("INSLANE", bits, [count + lane if n == at else n for n in lanes], at, lane) for lane in lanes]
    return found


def coarser(mask: Mask) -> Mask | None:
    """The same shuffle on lanes twice as wide, if it is one."""
    found = []
    for low, high in zip(mask[::2], mask[1::2], strict=True):
        if (low >= 0 and low % 2) or (high >= 0 and (not high % 2 or (low >= 0 and high != low + 1))):
            return None
        found.append(max(low, high) // 2)
    return tuple(found)


def _in_order(step: Step) -> list[Step]:
    if step.left is None or step.right is None:
        return []
    return [*_in_order(step.left), *([] if step.right is step.left else _in_order(step.right)), step]


def _inserts(step: Step) -> bool:
    return step.permute is not None and step.permute.name == "INSLANE"


def _moves(result: Step) -> int:
    """An insertion overwrites its left operand; and the result is best in the place of the first operand."""
    steps, moves = _in_order(result), 0
    for at, step in enumerate(steps):
        moves += _inserts(step) and any([step.left in (later.left, later.right) for later in steps[at + 1 :]])
    base, needs_first = result, False
    while _inserts(base) and base.left is not None:
        base, needs_first = base.left, needs_first or base.right is OPERANDS[0]
    return moves + (base is not result and base is not OPERANDS[0] and (needs_first or base is OPERANDS[1]))


class Search:
    """For `count` lanes of `bits` bits. It works back from the result, through what operands must hold."""

    def __init__(self, count: int, bits: int) -> None:
        self.count = count
        everything: list[Permute] = []
        scale = 1
        while scale < count:
            for each in permutes(count // scale, bits * scale):
                each.mask = [n * scale + part for n in each.mask for part in range(scale)]
                everything += [] if scale > 1 and each.name == "EXT" else [each]
            scale *= 2
        everything.sort(key=lambda each: each.name == "INSLANE")  # It overwrites an operand, which may cost a move.
        self.last_steps = [each for each in everything if each.name != "INSLANE" or not each.lane]
        self.singles: list[Step] = []
        self.fitting = [[0] * 2 * count for _ in range(count)]  # For a lane and its value, a set of `singles`.
        for each in everything:
            for sources in [(0, 1), (1, 0), (0, 0), (1, 1)]:
                for at, n in enumerate(each.mask):
                    self.fitting[at][sources[n // count] * count + n % count] |= 1 << len(self.singles)
                self.singles.append(Step(each, OPERANDS[sources[0]], OPERANDS[sources[1]]))
        self._memo: dict[tuple[Mask, int, bool], Step | None] = {}
        self.plain = (1 << 4 * sum([each.name != "INSLANE" for each in everything])) - 1  # Singles that insert nothing.

    def cheapest(self, mask: Mask, most: int) -> Step | None:
        """An insertion may cost a move, so where the shortest way has one, the others are tried too."""
        best, least = None, 2 * most + 1
        for length in range(most + 1):
            for inserts in (False, True):
                for step in self._ways(mask, length, inserts) if length < least else []:
                    if length + _moves(step) < least:
                        best, least = step, length + _moves(step)
                    if least == length:
                        return best
        return best

    def _ways(self, mask: Mask, length: int, inserts: bool) -> Iterator[Step]:
        """One for each last step. `inserts` says whether a permute's operands may come from insertions."""
        if length < 2:
            step = self._within(mask, length, True)
            yield from [] if step is None else [step]
        for permute in self.last_steps if length > 1 else []:
            step = self._last(permute, mask, length - 1, inserts)
            if step is not None:
                yield step

    def _within(self, mask: Mask, length: int, inserts: bool) -> Step | None:
        for source in (0, 1):
            if all([n < 0 or n == source * self.count + at for at, n in enumerate(mask)]):
                return OPERANDS[source]
        if not length:
            return None
        fitting = -1 if inserts else self.plain
        for at, n in enumerate(mask):
            fitting &= -1 if n < 0 else self.fitting[at][n]
        if fitting or length == 1:
            return self.singles[(fitting & -fitting).bit_length() - 1] if fitting else None
        if (mask, length, inserts) not in self._memo:
            step = None
            for permute in self.last_steps:
                if step is None and (inserts or permute.name != "INSLANE"):
                    step = self._last(permute, mask, length - 1, inserts)
            self._memo[mask, length, inserts] = step
        return self._memo[mask, length, inserts]

    def _last(self, permute: Permute, mask: Mask, rest: int, inserts: bool) -> Step | None:
        if permute.name == "INSLANE":
            return self._inserting(permute, mask, rest, inserts)
        return self._ending(permute, mask, rest, inserts)

    def _needs(self, permute: Permute, mask: Mask, size: int) -> Mask | None:
        """What its operands must hold, one after the other; or both at once, if `size` is that of one."""
        needs = [-1] * size
        for n, wanted in zip(permute.mask, mask, strict=True):
            if wanted >= 0:
                if needs[n % size] not in (-1, wanted):
                    return None
                needs[n % size] = wanted
        return tuple(needs)

    def _ending(self, permute: Permute, mask: Mask, rest: int, inserts: bool) -> Step | None:
        needs = self._needs(permute, mask, 2 * self.count)
        if needs is None:
            return None
        for length in range(rest + 1):
            left = self._within(needs[: self.count], length, inserts)
            if left is not None:
                right = self._within(needs[self.count :], rest - length, inserts)
                if right is not None:
                    return Step(permute, left, right)
                break
        needs = self._needs(permute, mask, self.count)
        both = None if needs is None else self._within(needs, rest, inserts)
        return None if both is None else Step(permute, both, both)

    def _inserting(self, permute: Permute, mask: Mask, rest: int, inserts: bool) -> Step | None:
        """The lane comes straight from an operand."""
        scale = len([n for n in permute.mask if n >= self.count])
        start, moved = permute.at * scale, mask[permute.at * scale : (permute.at + 1) * scale]
        origins = {n - part for part, n in enumerate(moved) if n >= 0}
        if len(origins) != 1 or min(origins) % scale:
            return None
        base = self._within(mask[:start] + (-1,) * scale + mask[start + scale :], rest, inserts)
        source, lane = divmod(min(origins), self.count)
        chosen = Permute(permute.name, permute.bits, [], permute.at, lane // scale)
        return None if base is None else Step(chosen, base, OPERANDS[source])


_SEARCHES: Final[dict[tuple[int, int], Search]] = {}


def search(mask: Mask, bits: int, most: int) -> Step | None:
    """A permute on the mask's own lanes goes before one on wider lanes. Three steps are tried for few lanes only."""
    while True:
        if (len(mask), bits) not in _SEARCHES:
            _SEARCHES[len(mask), bits] = Search(len(mask), bits)
        finder, wider = _SEARCHES[len(mask), bits], coarser(mask) if len(mask) > 2 else None
        step = finder.cheapest(mask, 1 if wider is not None else most if len(mask) <= 4 else min(most, 2))
        if step is not None or wider is None:
            return step
        mask, bits = wider, 2 * bits
