"""Finds where many registers are live at once, with a set of bits for each block.

Following each by itself would take a step for each register in each block. This takes one where a range starts or ends.
"""

from __future__ import annotations

from bisect import bisect_right

from pyllc.codegen.regalloc.intervals import Interval, Segment
from pyllc.mir.code import Block


def extend_together(intervals: list[Interval], order: list[Block], starts: list[int]) -> None:
    """So far, they have the segments within the blocks that mention them. `starts` has the position of each block."""
    read_first, mentioned = [0] * len(order), [0] * len(order)
    last_segments: list[dict[int, Segment]] = []  # For each interval, by the index of a block.
    for number, interval in enumerate(intervals):
        last_segments.append({})
        for segment in interval.segments:
            index = bisect_right(starts, segment.start) - 1
            last_segments[number][index] = segment
            mentioned[index] |= 1 << number
            if segment.start == starts[index]:
                read_first[index] |= 1 << number
    live_out = _live_out(order, read_first, mentioned)
    passing = 0  # Those that are live in all of the last block, which does not mention them.
    for index in range(len(order)):
        for number in _members(live_out[index] & mentioned[index]):
            last_segments[number][index].end = starts[index + 1]
        through = live_out[index] & ~mentioned[index]
        for number in _members(passing & ~through):
            intervals[number].segments[-1].end = starts[index]
        for number in _members(through & ~passing):
            intervals[number].add(starts[index], starts[-1])
        passing = through


def _live_out(order: list[Block], read_first: list[int], mentioned: list[int]) -> list[int]:
    live_in, live_out = list(read_first), [0] * len(order)
    is_stale = [True] * len(order)
    while any(is_stale):
        for index in range(len(order) - 1, -1, -1):
            if not is_stale[index]:
                continue
            is_stale[index] = False
            for succ in order[index].succs:
                live_out[index] |= live_in[succ.index]
            live = read_first[index] | (live_out[index] & ~mentioned[index])
            if live != live_in[index]:
                live_in[index] = live
                for pred in order[index].preds:
                    is_stale[pred.index] = True
    return live_out


def _members(bits: int) -> list[int]:
    found = []
    while bits:
        found.append(bits.bit_length() - 1)
        bits ^= 1 << found[-1]
    return found
