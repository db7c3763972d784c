"""Cases on plain numbers, for what cannot be proved. The numbers are drawn at random, mostly from the edges."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, Final

from pyllc.check.prove.cases import Case, Option
from pyllc.check.prove.solver import Solver
from pyllc.check.prove.terms import Number
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.fold import pack
from pyllc.mir.types import LLT, ones

ATTEMPTS_FOR_A_SAMPLE: Final = 40  # Most attempts fail to match a rule, and do so quickly.
RETURNS: Final = 0.4  # The share of failures after which an earlier success is taken up again.
FRESH_STARTS: Final = 0.04  # The share of attempts that keep nothing of the one before.


def _edge(random: Random, bits: int, earlier: Sequence[int]) -> int:
    """A number of some shape that rules treat apart. The caller cuts it to size."""
    low, high = sorted([random.randint(0, bits), random.randint(0, bits)])
    near = random.choice((-1, 0, 0, 1))
    other = random.choice(earlier) if earlier else 1
    shapes = [
        near,
        random.randint(0, bits),
        random.randint(0, bits),
        -random.randint(0, 2 * bits),
        (1 << low) + near,
        (1 << bits - 1) + near,
        ones(high),
        ones(high) - ones(low),
        ~ones(low),
        random.getrandbits(high),
        -random.getrandbits(low),
        random.getrandbits(low) << high - low,
        random.getrandbits(bits),
        random.getrandbits(bits),
        other,
        other + near,
        random.choice((-other, ~other, bits - other)),
        other * ((ones(bits - random.getrandbits(1)) - random.getrandbits(low)) // (other or 1)) + near,
    ]
    return random.choice(shapes)


def _float_edge(random: Random, bits: int) -> int:
    form = IEEE_FORMATS[bits]
    exponent = random.choice(
        (0, 2 * form.bias + 1, form.bias + random.randint(-2, 3), form.bias + random.randint(0, 65))
    )
    short = random.getrandbits(3) << form.fraction_bits - 3
    fraction = random.choice((0, short, ones(form.fraction_bits), random.getrandbits(form.fraction_bits)))
    return random.choice((0, form.sign)) | min(exponent, 2 * form.bias + 1) << form.fraction_bits | fraction


def _permuted(random: Random, lanes: int, operand_lanes: int, steps: int) -> list[int]:
    """A mask that a few regular steps make: an interleaving, a slide, a reversal, a splat or one moved lane."""
    if not steps:
        first = random.choice((0, operand_lanes))
        return [first + at % operand_lanes for at in range(lanes)]
    both = [lane for _ in range(2) for lane in _permuted(random, lanes, operand_lanes, random.randrange(steps))]
    k, odd, group = random.randrange(lanes), random.getrandbits(1), 1 << random.randint(1, 3)
    moved = lanes + random.randrange(lanes)
    ways: list[Callable[[int], int]] = [
        lambda at: odd * lanes // 2 + at // 2 + at % 2 * lanes,
        lambda at: 2 * at + odd,
        lambda at: at - at % 2 + odd + at % 2 * lanes,
        lambda at: at + k,
        lambda at: at ^ group - 1,
        lambda at: at ^ group,
        lambda at: k,
        lambda at: moved if at == k else at,
        lambda at: random.randrange(2 * lanes),
    ]
    way = random.choice(ways)
    return [both[way(at) % len(both)] for at in range(lanes)]


class Sample(Case):
    """`hints` are numbers that are worth trying, such as those that a rule names."""

    concrete = True

    def __init__(self, solver: Solver, trail: list[Any], random: Random, hints: Sequence[int]) -> None:
        super().__init__(solver, trail)
        self.random = random
        self.counts = False  # Its user sets this if it came to a comparison.
        self._earlier = list(hints)

    def _decide(self, ways: Callable[[], Sequence[Any]]) -> Any:
        return super()._decide(lambda: [self.random.choice(found)] if (found := ways()) else [])

    def _draw(self, make: Callable[[], Option]) -> Option:
        drawn: Option = super()._decide(lambda: [make()])
        return drawn

    def number(self, name: str, low: int, high: int) -> Number:
        def make() -> int:
            if high - low < 64 and self.random.getrandbits(1):
                return self.random.randint(low, high)
            return (_edge(self.random, (high - low).bit_length() or 1, self._earlier) - low) % (high - low + 1) + low

        self._earlier.append(self._draw(make))
        return self._earlier[-1]

    def value(self, name: str, ty: LLT) -> Number:
        def lane() -> int:
            if ty.lane_bits in IEEE_FORMATS and self.random.random() < 0.25:
                return _float_edge(self.random, ty.lane_bits)
            return _edge(self.random, ty.lane_bits, self._earlier)

        def make() -> int:
            if self.random.random() < 0.2:
                return self.random.getrandbits(ty.bits)
            return pack([lane()] * ty.lanes if self.random.random() < 0.2 else [lane() for _ in range(ty.lanes)], ty)

        value = self._draw(make)
        self._earlier.append(value & ty.mask)
        return value

    def mask(self, lanes: int, operand_lanes: int) -> tuple[Number, ...]:
        def make() -> tuple[Number, ...]:
            mask = _permuted(self.random, lanes, operand_lanes, self.random.randint(0, 3))
            undefined = self.random.choice((0, 0, 0.2, 0.6))
            return tuple([-1 if self.random.random() < undefined else lane for lane in mask])

        return self._draw(make)


def samples(solver: Solver, wanted: int, seed: str, hints: Sequence[int] = ()) -> Iterator[Sample]:
    """Samples, until `wanted` of them count.

    Each keeps the first decisions of an earlier one: any number of those of a success, or else nearly all of those of
    the last failure, which feels its way to a match.
    """
    random = Random(seed)
    trail: list[Any] = []
    successes: list[list[Any]] = []
    for _ in range(wanted * ATTEMPTS_FOR_A_SAMPLE):
        sample = Sample(solver, trail, random, hints)
        yield sample
        if sample.counts:
            successes.append(sample.trail)
        if len(successes) == wanted:
            return
        if random.random() < FRESH_STARTS:
            trail = []
        elif sample.counts or (successes and random.random() < RETURNS):
            model = sample.trail if sample.counts else random.choice(successes)
            trail = model[: random.randrange(len(model) or 1)]
        else:
            trail = sample.trail[: max(0, len(sample.trail) - 1 - int(random.expovariate(0.5)))]
