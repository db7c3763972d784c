"""What it takes to compare an instruction's `means` with its execution: a world, and operands.

Compare a result by `agrees`, of `pyllc.check.meaning.partial`, which passes over the bits that a meaning leaves open.
"""

import itertools
from functools import cache

from pyllc.check.meaning.partial import partly, parts
from pyllc.check.meaning.world import World
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.operands import Symbol
from pyllc.rules.book import RuleText
from pyllc.rules.source import parse_term


class ConcreteWorld(World):
    """Notes what an instruction does. What a meaning leaves open is a `Partial`, for `agrees` to pass over.

    `memory` lies at the address `start`, and nothing else may be accessed. `addresses` has those of symbols by name,
    and others by the operand. `known` has the results of `function`, by name.
    """

    def __init__(self, machine, memory=b"", start=0, addresses=None, known=None, pointer_bits=32):
        super().__init__(machine)
        self.memory = bytearray(memory)
        self.start = start
        self.addresses = addresses or {}
        self.known = known or {}
        self.pointer_mask = (1 << pointer_bits) - 1
        self.jumped = None  # The address.
        self.repeated = None  # The count and the end of a hardware loop.
        self.trapped = False
        self.undefined = False

    def anything(self, bits, likely=None):
        return partly(0, (1 << bits) - 1)

    def undefined_if(self, condition):
        self.undefined |= bool(condition)

    def expect(self, condition):
        assert condition

    def address(self, operand):
        if isinstance(operand, Symbol):
            return self.addresses[operand.name] + operand.offset
        return self.addresses[operand]

    def span(self, address, size):
        first = (address & self.pointer_mask) - self.start
        assert 0 <= first <= len(self.memory) - size, f"an access of {size} bytes at {address:#x} is out of bounds"
        return slice(first, first + size)

    def load(self, address, size):
        return int.from_bytes(self.memory[self.span(address, size)], "little")

    def store(self, address, size, value):
        self.memory[self.span(address, size)] = (value & (1 << 8 * size) - 1).to_bytes(size, "little")

    def jump(self, address, when=True):
        if when:
            self.jumped = address & self.pointer_mask

    def repeat(self, count, end):
        self.repeated = (count, end)

    def trap(self):
        self.trapped = True

    def function(self, name, bits, *args):
        return self.known[name] if name in self.known else self.anything(bits)


def is_open(meant, bits):
    """Whether a meaning says nothing of a result, so that any would agree with it."""
    return parts(meant)[1] == (1 << bits) - 1


class Values:
    """What an operand may be: its `edges`, and what `draw(rng)` gives."""

    def __init__(self, edges, draw=None):
        self.edges = list(dict.fromkeys(edges))
        self.draw = draw or (lambda rng: rng.choice(self.edges))

    def pick(self, rng):
        return rng.choice(self.edges) if rng.random() < 0.3 else self.draw(rng)


@cache
def integers(bits):
    """Unsigned. The edges are those of the sign, of the narrower widths and of shifts."""
    top, mask = 1 << bits - 1, (1 << bits) - 1
    narrower = [edge for width in (8, 16, 32) if width < bits for edge in (1 << width - 1, (1 << width) - 1)]
    edges = [0, 1, 2, -1, -2, top, top - 1, top + 1, bits - 1, bits, bits + 1, *narrower]

    def draw(rng):
        magnitude = rng.getrandbits(rng.choice([bits, rng.randint(1, bits)]))
        return rng.choice([magnitude, -magnitude]) & mask

    return Values([edge & mask for edge in edges], draw)


@cache
def floats(bits):
    """As their bits. The edges are the special values, ties of rounding, and the limits of integers."""
    fmt = IEEE_FORMATS[bits]
    one, normal = fmt.power_of_two(0), 1 << fmt.fraction_bits
    special = [0, 1, normal - 1, normal, fmt.infinity - 1, fmt.infinity, fmt.infinity | fmt.quiet, fmt.infinity | 1]
    ties = [fmt.power_of_two(-1), one | fmt.quiet, fmt.power_of_two(1) | fmt.quiet >> 1]  # 0.5, 1.5 and 2.5.
    limits = [fmt.power_of_two(power) - below for power in (31, 32, 63, 64) for below in (0, 1)]

    def draw(rng):
        """Most are of a size at which sums and conversions keep some bits of each operand."""
        if rng.random() < 0.25:
            return rng.getrandbits(bits)
        dropped = rng.choice([0, rng.randrange(fmt.fraction_bits)])
        fraction = rng.getrandbits(fmt.fraction_bits) >> dropped << dropped
        return rng.choice([0, fmt.sign]) | fmt.power_of_two(rng.randint(-4, rng.choice([4, 34]))) | fraction

    return Values([sign | edge for edge in [*special, one, *ties, *limits] for sign in (0, fmt.sign)], draw)


def rows(rng, columns, count, most_pairs=300):
    """Lists with a value from each of the `columns`.

    Each edge comes in each column, and in all at once. Then come pairs of edges, and `count` random rows.
    """
    edges = [[(n, edge) for edge in column.edges] for n, column in enumerate(columns)]
    choices = [dict([edge]) for column in edges for edge in column]
    choices += [dict(same) for same in zip(*edges, strict=False)]
    pairs = [dict(pair) for a, b in itertools.combinations(edges, 2) for pair in itertools.product(a, b)]
    choices += rng.sample(pairs, min(len(pairs), most_pairs)) + [{}] * count
    return [[fixed[n] if n in fixed else column.pick(rng) for n, column in enumerate(columns)] for fixed in choices]


def rule_outputs(book):
    """The names of the target's own opcodes that its rules output, or hand to a helper as a word."""
    book.read_all()
    statements = [each for stage in book.rules.values() for group in stage.values() for each in group]
    terms = [parse_term(RuleText(each).output, each) for each in statements]
    for term in terms:
        terms += term.items or []
    return {term.head.lstrip("'").partition(".")[0] for term in terms} & set(book.isa.declared)


def with_meanings(book):
    """The target's own opcodes that have a `means`."""
    book.read_all()
    return [book.isa[name] for name in book.isa.declared if book.isa[name].meaning]
