"""Debug locations. Each says where in the source an instruction is, and what the variables are at that point.

An instruction that is built for another takes over its location, and the variables with it. So no pass has to move
debug records about. The variables of all locations are a tree of bindings, of which a location names one:

    n = $w0  <-  i = 0  <-  i = %4  <-  i = %7        At the last of these, n is $w0 and i is %7.
                        <-  i = unknown
"""

from __future__ import annotations

from typing import Final


class Term:
    """A value of `bits` bits. This base class stands for one that is unknown; `terms` has the others."""

    def __init__(self, bits: int) -> None:
        self.bits = bits


UNKNOWN: Final = Term(0)


class Variable:
    """A variable or a label of the source, in one inlined copy of its function. Both fields are metadata references."""

    def __init__(self, node: str, inlined_at: str) -> None:
        self.node = node
        self.inlined_at = inlined_at
        self.pieces: list[Piece] = []  # They do not overlap.

    def piece(self, offset: int, bits: int) -> Piece | None:
        """The one with these bits, which is added if need be; None if it would overlap another."""
        for piece in self.pieces:
            if piece.offset == offset and piece.bits == bits:
                return piece
            if not bits or not piece.bits or max(offset, piece.offset) < min(offset + bits, piece.offset + piece.bits):
                return None
        self.pieces.append(Piece(self, offset, bits))
        return self.pieces[-1]


class Piece:
    """Some bits of a variable, which get their values together. With `bits` at 0, it is all of the variable."""

    def __init__(self, variable: Variable, offset: int, bits: int) -> None:
        self.variable = variable
        self.offset = offset
        self.bits = bits
        self.least_depth = 0  # Of its bindings, once it has any.


class Binding:
    """A piece has the value `term`, and all others are as `previous` says."""

    def __init__(self, piece: Piece, term: Term, previous: Binding | None) -> None:
        self.piece = piece
        self.term = term
        self.previous = previous
        self.depth: int = depth_of(previous) + 1
        if not 0 < piece.least_depth <= self.depth:
            piece.least_depth = self.depth


def depth_of(binding: Binding | None) -> int:
    return 0 if binding is None else binding.depth


class Argument:
    """What a call passes in the register of this name."""

    def __init__(self, register: str, term: Term) -> None:
        self.register = register
        self.term = term


NO_ARGUMENTS: Final[list[Argument]] = []


class DebugLoc:
    """`reference` is that of a DILocation. One that is `merged` serves several lines, so it gives only a function."""

    def __init__(self, reference: str, bindings: Binding | None, merged: bool = False) -> None:
        self.reference = reference
        self.bindings = bindings
        self.merged = merged
        self.arguments = NO_ARGUMENTS  # Of a call.


def paths_between(start: Binding | None, end: Binding | None) -> tuple[list[Binding], list[Binding]]:
    """The bindings that only `start` has and those that only `end` has, each with the latest first."""
    left: list[Binding] = []
    entered: list[Binding] = []
    while start is not end:
        if start is not None and start.depth >= depth_of(end):
            left.append(start)
            start = start.previous
        elif end is not None:
            entered.append(end)
            end = end.previous
    return left, entered


class Environment:
    """The variables at one binding of the tree. Moving to another takes as long as the path between them is."""

    def __init__(self) -> None:
        self.at: Binding | None = None
        self._stacks: dict[Piece, list[Binding]] = {}

    def move_to(self, binding: Binding | None) -> list[Binding]:
        """Gives the bindings that it has undone or made."""
        left, entered = paths_between(self.at, binding)
        for each in left:
            self._stacks[each.piece].pop()
        entered.reverse()
        for each in entered:
            self._stacks.setdefault(each.piece, []).append(each)
        self.at = binding
        return left + entered

    def binding(self, piece: Piece) -> Binding | None:
        stack = self._stacks.get(piece)
        return stack[-1] if stack else None

    def term(self, piece: Piece) -> Term:
        binding = self.binding(piece)
        return UNKNOWN if binding is None else binding.term
