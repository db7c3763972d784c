"""The rows of a function's line table. Their flags put breakpoints and steps where llc's do.

A *statement* is a row at which a debugger stops. Usually that is each change of line. A front end may instead mark *key
instructions*: it groups those that do one thing in the source, and ranks them by how visible their effect is.
"""

from __future__ import annotations

from pyllc.emit.debug.files import SourceFiles
from pyllc.emit.debug.listing import Listing
from pyllc.emit.debug.scopes import enclosing_function
from pyllc.emit.debug.target import is_tail_call
from pyllc.ir.metadata import Node
from pyllc.mc import fragments as F
from pyllc.mir.code import Block, Instr
from pyllc.mir.flags import FRAME


class Position:
    """What a DILocation says."""

    def __init__(self, node: Node, files: SourceFiles) -> None:
        scope = node.node("scope")
        self.node = node
        self.file = files.number(scope)
        self.line = node.number("line")
        self.column = node.number("column")
        self.discriminator = scope.number("discriminator")
        self.atom = node.number("atomGroup")
        self.rank = node.number("atomRank")
        self.has_keys = enclosing_function(scope).says("keyInstructions")


class KeyGroup:
    """Instructions that do one thing in the source. `keys` has one for each block, of the best (lowest) rank so far."""

    def __init__(self, rank: int) -> None:
        self.rank = rank
        self.keys: dict[Block, int] = {}


class LineRows:
    """Leaves in `rows` what goes ahead of each instruction, and in `first` the row of the function's start."""

    def __init__(self, listing: Listing, subprogram: Node, files: SourceFiles) -> None:
        self.listing = listing
        self.files = files
        self.rows: dict[Instr, F.SourceLine] = {}
        self._positions: dict[str, Position] = {}
        self.positions = [self._position(inst) for inst in listing.instrs]
        line = subprogram.number("scopeLine") or subprogram.number("line")
        self.first = F.SourceLine(files.number(subprogram), line, 0)
        self._add_rows()

    def _position(self, inst: Instr) -> Position | None:
        location = inst.debug_loc
        if location is None:
            return None
        position = None if location.merged else self._positions.get(location.reference)
        if position is None:
            position = Position(self.listing.fn.module.metadata[location.reference], self.files)
            if location.merged:
                position.line = position.column = 0
            else:
                self._positions[location.reference] = position
        return position

    def _add_rows(self) -> None:
        instrs = self.listing.instrs
        keys, arrivals, body = self._key_instructions(), self._arrivals(), self._end_of_prologue()
        row, line = self.first, 0  # The latest row, and the latest line that was not 0.
        for index, position in enumerate(self.positions):
            inst = instrs[index]
            flags = F.PROLOGUE_END | F.STATEMENT if index == body else 0
            if position is not None and position.line:
                if position.has_keys:
                    is_statement = index in keys
                else:
                    is_statement = position.line != line or index in arrivals
                if is_statement:
                    flags |= F.STATEMENT
                if inst.flags & FRAME and not (index and instrs[index - 1].flags & FRAME):
                    flags |= F.EPILOGUE_BEGIN
                line = position.line
                new = F.SourceLine(position.file, line, position.column, flags, position.discriminator)
            elif flags:
                new = F.SourceLine(row.file, row.line, 0, flags)
            elif position is not None or (index > body and instrs[index - 1].block is not inst.block):
                new = F.SourceLine(row.file, 0, 0, 0)  # The code above it may have nothing to do with it.
            else:
                continue
            if flags or (new.file, new.line, new.column, new.discriminator) != _place(row):
                row = self.rows[inst] = new

    def _line_at(self, index: int) -> int:
        position = self.positions[index]
        return 0 if position is None else position.line

    def _end_of_prologue(self) -> int:
        """The first instruction with a line, among those that run just once; or else the first after the frame's."""
        listing, fallback = self.listing, -1
        for block in listing.fn.blocks:
            if len(block.preds) > 1:
                break
            for index in range(*listing.spans[block]):
                if listing.instrs[index].flags & FRAME and self.positions[index] is None:
                    fallback = -1
                elif self._line_at(index):
                    return index
                elif fallback < 0:
                    fallback = index
            if block.succs != listing.edges.from_end[block]:
                break
        return fallback

    def _arrivals(self) -> set[int]:
        """The first instruction with a line in each block that can be entered from another line."""
        with_lines: dict[Block, list[int]] = {}
        for block, (first, end) in self.listing.spans.items():
            with_lines[block] = [index for index in range(first, end) if self._line_at(index)]
        found = set()
        for block, own in with_lines.items():
            for pred in block.preds:
                if own and (not with_lines[pred] or self._line_at(with_lines[pred][-1]) != self._line_at(own[0])):
                    found.add(own[0])
        return found

    def _key_instructions(self) -> set[int]:
        """Each call; and in each block, the last instruction of each group's best rank.

        A key moves up to the start of the run of its line, so that a stop comes before the code that prepares it.
        """
        keys: set[int] = set()
        groups: dict[tuple[str, int], KeyGroup] = {}  # By inlined call and number.
        for block, (first, end) in self.listing.spans.items():
            run, run_atom = -1, 0  # The start of the run, and the group that has claimed it.
            for index in range(first, end):
                inst, position = self.listing.instrs[index], self.positions[index]
                if position is None or not position.line or not position.has_keys:
                    continue
                if run < 0 or self._line_at(run) != position.line:
                    run, run_atom = index, 0
                if inst.op.call or is_tail_call(inst):
                    keys.add(run)
                    run, run_atom = -1, 0
                if not position.atom or not position.rank:
                    continue
                if run_atom and run_atom != position.atom:
                    run = index
                name = position.node.written("inlinedAt"), position.atom
                group = groups.get(name)
                if group is None or position.rank < group.rank:
                    group = groups[name] = KeyGroup(position.rank)
                if position.rank > group.rank:
                    continue
                if run >= 0:
                    group.keys[block], run_atom = run, position.atom
                else:  # The call stands for its group.
                    group.keys.pop(block, None)
        for group in groups.values():
            keys.update(group.keys.values())
        return keys


def _place(row: F.SourceLine) -> tuple[int, int, int, int]:
    return row.file, row.line, row.column, row.discriminator
