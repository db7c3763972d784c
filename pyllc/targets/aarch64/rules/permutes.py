"""Finds the shortest sequence of NEON's permutes for a shuffle mask. It knows nothing of machine IR.

A mask has, for each lane, a lane of the first operand, one of the second (counting on), or ANY.

The search deepens one step at a time, and works back from the result: it picks the last instruction, works out what
that instruction's operands must hold, and looks for those in turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

Mask = tuple[int, ...]

ANY: Final = -1
# The search grows steeply with the lanes, so a mask of more than FEW_LANES gets fewer steps.
FEW_LANES: Final = 4
MOST_STEPS_FOR_MANY_LANES: Final = 2
OPERAND_ORDERS: Final = ((0, 1), (1, 0), (0, 0), (1, 1))  # In order, swapped, and each alone.


def run_start(mask: list[int], stride: int = 1) -> int | None:
    """The lane at which a mask starts, if it goes on from there in equal strides."""
    starts = {lane - at * stride for at, lane in enumerate(mask) if lane >= 0}
    if len(starts) != 1 or min(starts) < 0:
        return None
    return min(starts)


class Permute:
    """One instruction on lanes of `bits` bits, as a mask over its own two operands."""

    def __init__(self, name: str, bits: int, mask: list[int], from_lane: int = 0, to_lane: int = 0) -> None:
        self.name = name
        self.bits = bits
        self.mask = mask
        self.from_lane = from_lane  # That EXT starts at, or that DUPLANE or INSLANE reads.
        self.to_lane = to_lane  # That INSLANE writes.
        self.inserts = name == "INSLANE"  # It overwrites its left operand, which may cost a move.


class Step:
    """A permute of two earlier steps; or, with none, the shuffle's operand number `source`."""

    def __init__(self, permute: Permute | None, left: Step | None, right: Step | None, source: int = 0) -> None:
        self.permute = permute
        self.left = left
        self.right = right
        self.source = source
        self.inserts = permute is not None and permute.inserts


OPERANDS: Final = [Step(None, None, None, 0), Step(None, None, None, 1)]


def _permutes(count: int, bits: int) -> list[Permute]:
    """The instructions on `count` lanes of `bits` bits, in the order of preference."""
    lanes, found = range(count), []
    for group in (64, 32, 16):
        if group > bits:
            found.append(Permute(f"REV{group}", bits, [n ^ (group // bits - 1) for n in lanes]))
    for start in range(1, count):
        found.append(Permute("EXT", bits, [start + n for n in lanes], start))
    for half in (0, 1):
        found.append(Permute(f"ZIP{half + 1}", bits, [half * count // 2 + n // 2 + n % 2 * count for n in lanes]))
    for odd in (0, 1):
        found.append(Permute(f"UZP{odd + 1}", bits, [2 * n + odd for n in lanes]))
    for odd in (0, 1):
        found.append(Permute(f"TRN{odd + 1}", bits, [n - n % 2 + odd + n % 2 * count for n in lanes]))
    for from_lane in lanes:
        found.append(Permute("DUPLANE", bits, [from_lane] * count, from_lane))
    for to_lane in lanes:
        for from_lane in lanes:
            mask = list(lanes)
            mask[to_lane] = count + from_lane
            found.append(Permute("INSLANE", bits, mask, from_lane, to_lane))
    return found


def _permutes_of_all_widths(count: int, bits: int) -> list[Permute]:
    """Those on lanes of `bits` bits or wider, all with masks of `count` lanes. The insertions come last."""
    found: list[Permute] = []
    scale = 1
    while scale < count:
        for permute in _permutes(count // scale, bits * scale):
            if scale == 1 or permute.name != "EXT":  # An EXT of wide lanes is one of narrow lanes too.
                permute.mask = [lane * scale + part for lane in permute.mask for part in range(scale)]
                found.append(permute)
        scale *= 2
    found.sort(key=lambda permute: permute.inserts)
    return found


def _on_wider_lanes(mask: Mask) -> Mask | None:
    """The same shuffle on lanes twice as wide, if it is one."""
    wider = []
    for low, high in zip(mask[::2], mask[1::2], strict=True):
        lane = max(low, high) // 2
        if low not in (ANY, 2 * lane) or high not in (ANY, 2 * lane + 1):
            return None
        wider.append(lane)
    return tuple(wider)


def _in_order(step: Step) -> list[Step]:
    """The instructions that make a step, as they would be emitted."""
    if step.left is None or step.right is None:
        return []
    steps = _in_order(step.left)
    if step.right is not step.left:
        steps += _in_order(step.right)
    return [*steps, step]


def _moves_needed(result: Step) -> int:
    """How many register moves the insertions of a sequence cost."""
    steps, moves = _in_order(result), 0
    for at, step in enumerate(steps):
        if step.inserts and any([step.left in (later.left, later.right) for later in steps[at + 1 :]]):
            moves += 1  # What it overwrites is read again.

    # The result is best in the register of the first operand. Final insertions leave it in that of their base.
    base, reads_first = result, False
    while base.inserts and base.left is not None:
        reads_first = reads_first or base.right is OPERANDS[0]
        base = base.left
    if result.inserts and base is not OPERANDS[0] and (reads_first or base is OPERANDS[1]):
        moves += 1
    return moves


def _required_inputs(permute: Permute, mask: Mask, size: int) -> Mask | None:
    """What the operands of a permute must hold for it to give `mask`; None if it cannot.

    `size` is the lanes of both operands, one after the other, or of one register that is both.
    """
    inputs = [ANY] * size
    for lane, wanted in zip(permute.mask, mask, strict=True):
        if wanted != ANY:
            if inputs[lane % size] not in (ANY, wanted):
                return None
            inputs[lane % size] = wanted
    return tuple(inputs)


class Search:
    """The search for masks of `count` lanes of `bits` bits.

    Its methods take the most instructions that they may use as `length`, and whether those may be insertions.
    """

    def __init__(self, count: int, bits: int) -> None:
        permutes = _permutes_of_all_widths(count, bits)
        self.count = count
        # `_ending_in_insertion` finds the lane to read, so one insertion for each lane written is enough.
        self.last_steps = [permute for permute in permutes if not permute.inserts or permute.from_lane == 0]
        self.singles: list[Step] = []  # Every sequence of one step. A set of them is an integer, with a bit for each.
        self.without_insertions = 0
        self.giving = [[0] * (2 * count) for _ in range(count)]  # By a lane and its value, the set that puts it there.
        for permute in permutes:
            for order in OPERAND_ORDERS:
                self._add_single(permute, order)
        self._memo: dict[tuple[Mask, int, bool], Step | None] = {}

    def _add_single(self, permute: Permute, order: tuple[int, ...]) -> None:
        bit = 1 << len(self.singles)
        count = self.count
        self.singles.append(Step(permute, OPERANDS[order[0]], OPERANDS[order[1]]))
        if not permute.inserts:
            self.without_insertions |= bit
        for at, lane in enumerate(permute.mask):
            value = order[lane // count] * count + lane % count
            self.giving[at][value] |= bit

    def cheapest(self, mask: Mask, most_steps: int) -> Step | None:
        """The sequence with the fewest instructions, counting the moves that its insertions need."""
        best: Step | None = None
        least_cost = 2 * most_steps + 1
        for length in range(most_steps + 1):
            if length >= least_cost:
                break
            for may_insert in (False, True):
                for step in self._candidates(mask, length, may_insert):
                    cost = length + _moves_needed(step)
                    if cost == length:
                        return step
                    if cost < least_cost:
                        best, least_cost = step, cost
        return best

    def _candidates(self, mask: Mask, length: int, may_insert: bool) -> Iterator[Step]:
        """A sequence for each last step that has one. The last step may always be an insertion."""
        if length <= 1:
            step = self._find(mask, length, True)
            if step is not None:
                yield step
            return
        for permute in self.last_steps:
            step = self._ending_in(permute, mask, length - 1, may_insert)
            if step is not None:
                yield step

    def _find(self, mask: Mask, length: int, may_insert: bool) -> Step | None:
        """The first sequence that gives a mask."""
        for source in (0, 1):
            if all([lane in (ANY, source * self.count + at) for at, lane in enumerate(mask)]):
                return OPERANDS[source]
        if length == 0:
            return None
        single = self._find_single(mask, may_insert)
        if single is not None or length == 1:
            return single
        key = mask, length, may_insert
        if key not in self._memo:
            self._memo[key] = self._find_longer(mask, length, may_insert)
        return self._memo[key]

    def _find_single(self, mask: Mask, may_insert: bool) -> Step | None:
        fitting = -1 if may_insert else self.without_insertions
        for at, lane in enumerate(mask):
            if lane != ANY:
                fitting &= self.giving[at][lane]
        if not fitting:
            return None
        lowest_bit = fitting & -fitting
        return self.singles[lowest_bit.bit_length() - 1]

    def _find_longer(self, mask: Mask, length: int, may_insert: bool) -> Step | None:
        for permute in self.last_steps:
            if may_insert or not permute.inserts:
                step = self._ending_in(permute, mask, length - 1, may_insert)
                if step is not None:
                    return step
        return None

    def _ending_in(self, permute: Permute, mask: Mask, length: int, may_insert: bool) -> Step | None:
        """A sequence that has this permute after `length` other steps."""
        if permute.inserts:
            return self._ending_in_insertion(permute, mask, length, may_insert)
        inputs = _required_inputs(permute, mask, 2 * self.count)
        if inputs is None:
            return None

        # The left operand takes as few steps as it can, and the right one may have the rest.
        for left_length in range(length + 1):
            left = self._find(inputs[: self.count], left_length, may_insert)
            if left is not None:
                right = self._find(inputs[self.count :], length - left_length, may_insert)
                if right is not None:
                    return Step(permute, left, right)
                break

        # Or else one register is both operands.
        inputs = _required_inputs(permute, mask, self.count)
        both = None if inputs is None else self._find(inputs, length, may_insert)
        return None if both is None else Step(permute, both, both)

    def _ending_in_insertion(self, permute: Permute, mask: Mask, length: int, may_insert: bool) -> Step | None:
        """The inserted lane, which may be several of the mask's, comes straight from an operand of the shuffle."""
        width = len([lane for lane in permute.mask if lane >= self.count])
        start = permute.to_lane * width
        end = (permute.to_lane + 1) * width
        origin = run_start(list(mask[start:end]))
        if origin is None or origin % width:
            return None
        base = self._find(mask[:start] + (ANY,) * width + mask[end:], length, may_insert)
        if base is None:
            return None
        source, lane = divmod(origin, self.count)
        insertion = Permute(permute.name, permute.bits, [], lane // width, permute.to_lane)
        return Step(insertion, base, OPERANDS[source])


_SEARCHES: Final[dict[tuple[int, int], Search]] = {}


def search(mask: Mask, bits: int, most_steps: int) -> Step | None:
    """The last step of the best sequence for a mask on lanes of `bits` bits, if there is one so short.

    One permute on the mask's own lanes goes before one on wider lanes. Longer sequences are sought on the widest only.
    """
    count = len(mask)
    if (count, bits) not in _SEARCHES:
        _SEARCHES[count, bits] = Search(count, bits)
    finder = _SEARCHES[count, bits]
    wider = _on_wider_lanes(mask) if count > 2 else None
    if wider is not None:
        return finder.cheapest(mask, 1) or search(wider, 2 * bits, most_steps)
    if count > FEW_LANES:
        most_steps = min(most_steps, MOST_STEPS_FOR_MANY_LANES)
    return finder.cheapest(mask, most_steps)
