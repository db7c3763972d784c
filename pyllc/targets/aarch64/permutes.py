"""Finds the shortest sequence of NEON's permutes for a shuffle mask. It knows nothing of machine IR.

A mask has, for each lane, a lane of the first operand, one of the second (counting on), or -1 for any.
"""

from __future__ import annotations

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
        self._memo: dict[tuple[Mask, int], Step | None] = {}

    def shortest(self, mask: Mask, most: int) -> Step | None:
        for length in range(most + 1):
            step = self._within(mask, length)
            if step is not None:
                return step
        return None

    def _within(self, mask: Mask, length: int) -> Step | None:
        for source in (0, 1):
            if all([n < 0 or n == source * self.count + at for at, n in enumerate(mask)]):
                return OPERANDS[source]
        if not length:
            return None
        fitting = -1
        for at, n in enumerate(mask):
            fitting &= -1 if n < 0 else self.fitting[at][n]
        if fitting or length == 1:
            return self.singles[(fitting & -fitting).bit_length() - 1] if fitting else None
        if (mask, length) not in self._memo:
            self._memo[mask, length] = self._longer(mask, length - 1)
        return self._memo[mask, length]

    def _longer(self, mask: Mask, rest: int) -> Step | None:
        for permute in self.last_steps:
            step = (
                self._inserting(permute, mask, rest) if permute.name == "INSLANE" else self._ending(permute, mask, rest)
            )
            if step is not None:
                return step
        return None

    def _needs(self, permute: Permute, mask: Mask, size: int) -> Mask | None:
        """What its operands must hold, one after the other; or both at once, if `size` is that of one."""
        needs = [-1] * size
        for n, wanted in zip(permute.mask, mask, strict=True):
            if wanted >= 0:
                if needs[n % size] not in (-1, wanted):
                    return None
                needs[n % size] = wanted
        return tuple(needs)

    def _ending(self, permute: Permute, mask: Mask, rest: int) -> Step | None:
        needs = self._needs(permute, mask, 2 * self.count)
        if needs is None:
            return None
        for length in range(rest + 1):
            left = self._within(needs[: self.count], length)
            if left is not None:
                right = self._within(needs[self.count :], rest - length)
                if right is not None:
                    return Step(permute, left, right)
                break
        needs = self._needs(permute, mask, self.count)
        both = None if needs is None else self._within(needs, rest)
        return None if both is None else Step(permute, both, both)

    def _inserting(self, permute: Permute, mask: Mask, rest: int) -> Step | None:
        """The lane comes straight from an operand."""
        scale = len([n for n in permute.mask if n >= self.count])
        start, moved = permute.at * scale, mask[permute.at * scale : (permute.at + 1) * scale]
        origins = {n - part for part, n in enumerate(moved) if n >= 0}
        if len(origins) != 1 or min(origins) % scale:
            return None
        base = self._within(mask[:start] + (-1,) * scale + mask[start + scale :], rest)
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
        step = finder.shortest(mask, 1 if wider is not None else most if len(mask) <= 4 else min(most, 2))
        if step is not None or wider is None:
            return step
        mask, bits = wider, 2 * bits
