"""The hardware's limits on a group and on a clause. The compiler keeps to them, and the simulator checks them.

A group is up to five ALU operations that issue together. A clause is a run of groups, or of fetches, that one
control-flow instruction starts. A word is 64 bits: one operation, or two literals.
"""

from typing import Final

MOST_LITERALS: Final = 4  # In a group.
MOST_HALVES: Final = 2  # Of locked constants, in a group: see `half_of`.
MOST_TRANS_CONSTANTS: Final = 2  # Among the sources of the operation in the trans slot.
MOST_GROUP_WORDS: Final = 7  # Five operations and four literals.
MOST_CLAUSE_WORDS: Final = 128
MOST_CLAUSE_FETCHES: Final = 16
FETCH_WORDS: Final = 2
LARGEST_FETCH_OFFSET: Final = 0xFFFF
MOST_SOURCES: Final = 3  # An opcode with this many has no room in its word for a write mask or an absolute value.

# A group reads its registers in three cycles, and in each cycle each channel delivers one register: that is a read
# port. For each bank swizzle, these are the cycles in which an operation reads its three sources.
READ_CYCLES: Final = 3
VECTOR_CYCLES: Final = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]]
TRANS_CYCLES: Final = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]]


def half_of(constant: str) -> str:
    """Locked constants are read two channels at a time. This names the pair: `KC0[2].X` for `KC0[2].Y`."""
    return constant[:-1] + ("X" if constant[-1] in "XY" else "Z")
