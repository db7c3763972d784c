"""Lowers a switch to a balanced tree of compares, with jump tables and bit tests where the cases are dense.

With branch weights, a case that takes most of the runs is tested first, and the tree is balanced by weight.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Reg
from pyllc.mir.types import S32, is_power_of_two, log2, ones, signed

LONGEST_CHAIN: Final = 3  # Up to this many clusters are tested in turn; a pivot would cost a compare of its own.
TABLE_DENSITY: Final = 10  # The least percentage of a table's entries that are cases, as in llc;
SMALL_TABLE_DENSITY: Final = 40  # and the same where size counts, or where a table would save few compares.
FEW_RANGES: Final = 9
COMPARES_FOR_BIT_TESTS: Final = {1: 3, 2: 5, 3: 6}  # By the number of targets: how many compares the tests must save.
LONGEST_TABLE_PADDING: Final = 2  # A table that would start this near to 0 starts there, and saves a subtraction.
MISSES_TABLE: Final = 0.1  # The probability that a value is outside a table's range.
DOMINANT: Final = 0.66  # The share of the runs from which a case is tested ahead of all others, as in llc.
LOOKAHEAD: Final = 64  # How many sparse cases a table may skip in search of a dense end.


class Cluster:
    """The cases from `low` to `high`: one range to `block`, or the `ranges` of a table or of bit tests."""

    def __init__(self, low: int, high: int, block: Block, weight: int = 0) -> None:
        self.low = low
        self.high = high
        self.block = block
        self.weight = weight  # How often it is taken; 0 if the switch has no weights.
        self.ranges: list[Cluster] = []
        self.table = False


def _weight_of(clusters: list[Cluster]) -> int:
    return sum([each.weight for each in clusters])


def _ranges_of(cases: list[Cluster]) -> list[Cluster]:
    """In order, with neighbours that lead to one block joined."""
    ranges: list[Cluster] = []
    for case in sorted(cases, key=lambda case: case.low):
        if ranges and ranges[-1].block is case.block and ranges[-1].high + 1 == case.low:
            ranges[-1].high = case.high
            ranges[-1].weight += case.weight
        else:
            ranges.append(case)
    return ranges


def _middle_of(clusters: list[Cluster]) -> int:
    """The index that halves them, by their weights if they have any."""
    total, below = _weight_of(clusters), 0
    if not total:
        return len(clusters) // 2
    for index, cluster in enumerate(clusters):
        if index and 2 * below + cluster.weight >= total:
            return index
        below += cluster.weight
    return len(clusters) - 1


def _group(ranges: list[Cluster], table: bool) -> Cluster:
    group = Cluster(ranges[0].low, ranges[-1].high, ranges[0].block, _weight_of(ranges))
    group.ranges, group.table = ranges, table
    return group


def _fits_bit_tests(ranges: list[Cluster], word_bits: int) -> bool:
    if ranges[-1].high - ranges[0].low >= word_bits:
        return False
    compares = sum([1 if each.low == each.high else 2 for each in ranges])
    needed = COMPARES_FOR_BIT_TESTS.get(len({each.block for each in ranges}))
    return len(ranges) > 1 and needed is not None and compares >= needed


def _last_dense(ranges: list[Cluster], start: int, density: int) -> int:
    """The last range that a table from `start` can end with."""
    dense, covered = start, 0
    for end in range(start, len(ranges)):
        covered += ranges[end].high - ranges[end].low + 1
        if 100 * covered >= density * (ranges[end].high - ranges[start].low + 1):
            dense = end
        elif end - dense > LOOKAHEAD:
            break
    return dense


def _last_tested(ranges: list[Cluster], start: int, word_bits: int) -> int:
    """The last range that bit tests from `start` can end with."""
    tested = start
    for end in range(start + 1, min(len(ranges), start + word_bits)):
        if ranges[end].high - ranges[start].low >= word_bits:
            break
        if _fits_bit_tests(ranges[start : end + 1], word_bits):
            tested = end
    return tested


def _cluster(ranges: list[Cluster], smallest_table: int, density: int, word_bits: int) -> list[Cluster]:
    """Groups the ranges, greedily from the left, into a table or bit tests: whichever takes in more."""
    clusters, start = [], 0
    while start < len(ranges):
        dense, tested = _last_dense(ranges, start, density), _last_tested(ranges, start, word_bits)
        if dense - start < FEW_RANGES:
            dense = _last_dense(ranges, start, SMALL_TABLE_DENSITY)
        table = dense > tested and 0 < smallest_table <= dense - start + 1
        end = dense if table else tested
        clusters.append(ranges[start] if end == start else _group(ranges[start : end + 1], table))
        start = end + 1
    return clusters


class Switch:
    """Builds the branches for one switch. `default` is None where no other value can occur."""

    def __init__(self, b: Builder, value: Reg, default: Block | None, default_weight: int) -> None:
        self.b = b
        self.value = value
        self.default = default
        self.default_weight = default_weight

    def lower(self, cases: list[Cluster], smallest_table: int) -> None:
        """Each case is one value, unsigned."""
        b = self.b
        largest = possible_bits(self.value, b.machine)
        if self.value.ty.bits < S32.bits:  # Extended once, and not for each compare.
            self.value = b.zext(self.value, S32)
        bits = self.value.ty.bits
        for case in cases:
            case.low = case.high = signed(case.low, bits)
        ranges = self._without_dominant(_ranges_of(cases))
        clusters = _cluster(
            ranges, smallest_table, SMALL_TABLE_DENSITY if b.fn.for_size else TABLE_DENSITY, b.fn.word.bits
        )
        low, high = (0, largest) if largest <= ones(bits - 1) else (-(1 << (bits - 1)), ones(bits - 1))
        work = [(b.block, clusters, low, high, self.default_weight)]
        while work:
            block, clusters, low, high, missed = work.pop()
            b.at_end(block)
            if len(clusters) <= LONGEST_CHAIN:
                self._chain(clusters, low, high, missed)
                continue
            middle, missed = _middle_of(clusters), missed // 2
            pivot, left, right = clusters[middle].low, b.fn.new_block(), b.fn.new_block()
            self._weigh(_weight_of(clusters[:middle]) + missed, _weight_of(clusters[middle:]) + missed)
            b.branch(b.icmp("slt", self.value, pivot), left, right)
            work.append((right, clusters[middle:], pivot, high, missed))
            work.append((left, clusters[:middle], low, pivot - 1, missed))

    def _weigh(self, taken: int, otherwise: int) -> None:
        """For the branch that is built next."""
        if taken or otherwise:
            self.b.block.taken_probability = (taken + 1) / (taken + otherwise + 2)

    def _without_dominant(self, ranges: list[Cluster]) -> list[Cluster]:
        """Tests a range that takes most of the runs, if there is one, and gives the rest."""
        total, hottest = _weight_of(ranges) + self.default_weight, max(ranges, key=lambda each: each.weight)
        if len(ranges) == 1 or self.b.fn.for_size or hottest.weight <= DOMINANT * total:
            return ranges
        rest = self.b.fn.new_block()
        self._test(hottest, rest, total - hottest.weight)
        self.b.at_end(rest)
        return [each for each in ranges if each is not hottest]

    def _test(self, cluster: Cluster, otherwise: Block, other_weight: int) -> None:
        """Branches on one range."""
        b = self.b
        self._weigh(cluster.weight, other_weight)
        if cluster.low == cluster.high:
            b.branch(b.icmp("eq", self.value, cluster.low), cluster.block, otherwise)
        else:
            inside = b.icmp("ule", b.sub(self.value, cluster.low), cluster.high - cluster.low)
            b.branch(inside, cluster.block, otherwise)

    def _chain(self, clusters: list[Cluster], low: int, high: int, missed: int) -> None:
        """Tests a few clusters in turn, the heaviest first. The value is known to be between `low` and `high`.

        `missed` is the weight of the values that are in none.
        """
        b, clusters = self.b, sorted(clusters, key=lambda each: -each.weight)
        for index, cluster in enumerate(clusters):
            last = cluster is clusters[-1]
            certain = last and (self.default is None or (cluster.low <= low and high <= cluster.high))
            otherwise = (self.default or cluster.block) if last else b.fn.new_block()
            other_weight = _weight_of(clusters[index + 1 :]) + missed
            if cluster.ranges:
                self._dispatch(cluster, None if certain else otherwise, other_weight)
            elif certain:
                b.jump(cluster.block)
            else:
                self._test(cluster, otherwise, other_weight)
            b.at_end(otherwise)

    def _dispatch(self, cluster: Cluster, outside: Block | None, outside_weight: int) -> None:
        """Jumps through a table, or tests bits. `outside` is for a value out of the cluster's range, if one can be."""
        b, word = self.b, self.b.fn.word
        near_zero = cluster.low <= LONGEST_TABLE_PADDING if cluster.table else cluster.high < word.bits
        default_below = outside is None or outside is self.default
        base = 0 if cluster.low > 0 and near_zero and default_below else cluster.low
        index = b.sub(self.value, base)
        if outside is not None:
            inside = b.fn.new_block()
            b.block.taken_probability = MISSES_TABLE if cluster.table else 0.5
            self._weigh(outside_weight, cluster.weight)
            b.branch(b.icmp("ugt", index, cluster.high - base), outside, inside)
            b.at_end(inside)
        index = b.zext(index, word)
        missing = self.default or cluster.block
        if cluster.table:
            blocks = [missing] * (cluster.high - base + 1)
            for each in cluster.ranges:
                blocks[each.low - base : each.high - base + 1] = [each.block] * (each.high - each.low + 1)
            b.emit(G.BRJT, [], [index, b.fn.new_table(blocks)])
            return
        masks: dict[Block, int] = {}
        for each in cluster.ranges:
            masks[each.block] = masks.get(each.block, 0) | ones(each.high - each.low + 1) << (each.low - base)
        bit = b.shl(b.const(word, 1), index)
        for position, (block, mask) in enumerate(masks.items(), 1):
            otherwise = missing if position == len(masks) else b.fn.new_block()
            if is_power_of_two(mask):
                b.branch(b.icmp("eq", index, log2(mask)), block, otherwise)
            else:
                b.branch(b.icmp("ne", b.and_(bit, mask), 0), block, otherwise)
            b.at_end(otherwise)
