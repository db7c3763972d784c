"""Builds the tree of bindings from a function's assignments, as Cytron and others build SSA form.

A block starts with the bindings of its immediate dominator. Where different assignments to a piece meet, a join binds
it anew: to what they agree on, or to a phi that has just their values, or else to nothing.
"""

from __future__ import annotations

from functools import reduce
from itertools import pairwise
from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.translate.debug.records import Assignment, Point, Source
from pyllc.mir.analysis.dominators import common_dominator, dominators, frontiers
from pyllc.mir.code import Block
from pyllc.mir.debug.bindings import UNKNOWN, Binding, Environment, Piece, Variable
from pyllc.mir.debug.sizes import variable_bits
from pyllc.mir.function import Function

MOST_CHANGES: Final = 4  # A join that has changed this often is given up, so that the search ends.


class Content:
    """What a piece is bound to: the bits of a source from `offset` on."""

    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.offset = offset
        self.keys = [_key(operand) for operand in source.operands]

    def resembles(self, other: Content) -> bool:
        """Whether they differ in their operands at most."""
        ours, theirs = self.source, other.source
        return (
            ours.expression is theirs.expression
            and ours.is_address == theirs.is_address
            and self.offset == other.offset
        )


def _key(value: ir.Value) -> object:
    """Equal keys are equal values."""
    if isinstance(value, ir.Local):
        return value.name
    return (value.type.text, value.bits) if isinstance(value, ir.Bits) else value


def _same(a: Content | None, b: Content | None) -> bool:
    return a is b or (a is not None and b is not None and a.resembles(b) and a.keys == b.keys)


class Join:
    def __init__(self, binding: Binding, block: Block) -> None:
        self.binding = binding
        self.block = block
        self.incoming: dict[Block, Binding | None] = {}
        self.changes = 0


class BindingFlow:
    """Leaves the bindings ahead of each instruction in `at`, and what each stands for in `contents`.

    `blocks` are those that can be reached. The analyses work on a stand-in for each, whose number is its place there.
    """

    def __init__(self, fn: Function, blocks: list[ir.BasicBlock], assignments: list[Assignment]) -> None:
        self.fn = fn
        self.blocks = blocks
        self.at: dict[ir.Instruction, Binding | None] = {}
        self.contents: dict[Binding, Content | None] = {}
        self._changes: dict[Point, list[tuple[Piece, Content | None]]] = {}
        self._phis: dict[Block, dict[object, list[ir.Instruction]]] = {}
        by_variable: dict[Variable, list[Assignment]] = {}
        for assignment in assignments:
            by_variable.setdefault(assignment.variable, []).append(assignment)
        for variable, own in by_variable.items():
            self._add_variable(variable, own)
        order = dominators(_stand_ins(blocks))
        joins, ends = self._bind(order, self._place_joins(order))
        _find_incoming(order, joins, ends)
        self._settle(joins)

    def _add_variable(self, variable: Variable, assignments: list[Assignment]) -> None:
        if _stays_in_memory(assignments):
            start = self.blocks[0].instructions[0]
            assignments = [each.again(start, each.source) for each in assignments if each.reserves]
        indexes = self._cut(variable, assignments)
        for each in assignments:
            pieces = variable.pieces
            if each.bits:
                pieces = pieces[indexes[each.offset] : indexes[each.offset + each.bits]]
            changes = self._changes.setdefault(each.point, [])
            for piece in pieces:
                changes.append(
                    (piece, None if each.source is None else Content(each.source, piece.offset - each.offset))
                )

    def _cut(self, variable: Variable, assignments: list[Assignment]) -> dict[int, int]:
        """Gives it pieces, so that each assignment is to whole ones. Gives the index of the piece after each edge."""
        fragments = [each for each in assignments if each.bits]
        if not fragments:
            variable.pieces = [Piece(variable, 0, 0)]
            return {}
        edges = {edge for each in fragments for edge in (each.offset, each.offset + each.bits)}
        edges.update((0, variable_bits(self.fn.module.metadata[variable.node], self.fn.word.bits)))
        cuts = sorted(edges)
        variable.pieces = [Piece(variable, low, high - low) for low, high in pairwise(cuts)]
        return {edge: index for index, edge in enumerate(cuts)}

    def _place_joins(self, order: list[Block]) -> dict[Block, list[Piece]]:
        """At the iterated dominance frontier of each piece's assignments.

        Only below the block that dominates them all can a piece have been assigned on every path, so it stays there.
        """
        assigned_in: dict[Piece, dict[Block, None]] = {}
        for block in order:
            source = self.blocks[block.number]
            points: list[Point] = [*source.instructions, source]
            for point in [point for point in points if point in self._changes]:
                for piece, _ in self._changes[point]:
                    assigned_in.setdefault(piece, {})[block] = None
        frontier = frontiers(order)
        joined: dict[Block, list[Piece]] = {}
        for piece, blocks in assigned_in.items():
            if len(blocks) == 1:
                continue
            work = list(blocks)
            top = reduce(common_dominator, work)
            reached = {top}
            while work:
                for block in frontier[work.pop().index]:
                    if block not in reached and top.dominates(block):
                        reached.add(block)
                        work.append(block)
                        joined.setdefault(block, []).append(piece)
        return joined

    def _bind(self, order: list[Block], joined: dict[Block, list[Piece]]) -> tuple[list[Join], list[Binding | None]]:
        """Gives the joins, and the bindings at the end of each block."""
        joins: list[Join] = []
        ends: list[Binding | None] = []
        for block in order:
            source = self.blocks[block.number]
            latest = None if block.idom is None else ends[block.idom.index]
            first = next(i for i in source.instructions if i.opcode != "phi")
            assigned_at_once = {piece for piece, _ in self._changes.get(first, [])}
            for piece in joined.get(block, []):
                if piece not in assigned_at_once:
                    latest = self.fn.debug.bind(piece, UNKNOWN, latest)
                    joins.append(Join(latest, block))
            for i in source.instructions:
                latest = self.at[i] = self._assign(i, latest)
            ends.append(self._assign(source, latest))
        return joins, ends

    def _assign(self, point: Point, latest: Binding | None) -> Binding | None:
        if point not in self._changes:
            return latest
        for piece, content in dict(self._changes[point]).items():
            latest = self.fn.debug.bind(piece, UNKNOWN, latest)
            self.contents[latest] = content
        return latest

    def _settle(self, joins: list[Join]) -> None:
        """It is hopeful: a join that has no content yet agrees with anything."""
        changed = True
        while changed:
            changed = False
            for join in joins:
                content = self._meet(join) if join.changes < MOST_CHANGES else None
                if join.binding not in self.contents or not _same(content, self.contents[join.binding]):
                    self.contents[join.binding] = content
                    join.changes += 1
                    changed = True

    def _meet(self, join: Join) -> Content | None:
        incoming: dict[str, Content] = {}  # By the name of the predecessor.
        for pred, binding in join.incoming.items():
            if binding is not None and binding not in self.contents:
                continue
            content = None if binding is None else self.contents[binding]
            if content is None:
                return None
            incoming[self.blocks[pred.number].name] = content
        contents = list(incoming.values())
        if contents and all([_same(contents[0], other) for other in contents]):
            return contents[0]
        if not contents or not all([len(each.keys) == 1 and each.resembles(contents[0]) for each in contents]):
            return None
        phi = self._phi_of(join.block, incoming)
        if phi is None:
            return None
        model = contents[0].source
        return Content(Source([ir.Local(phi.type, phi.name)], model.expression, model.is_address), contents[0].offset)

    def _phi_of(self, block: Block, incoming: dict[str, Content]) -> ir.Instruction | None:
        """The phi that has these values."""
        if block not in self._phis:
            self._phis[block] = _phis_by_operand(self.blocks[block.number])
        label, first = next(iter(incoming.items()))
        for phi in self._phis[block].get((label, first.keys[0]), []):
            pairs = zip(phi.labels, phi.operands, strict=True)
            if all([name not in incoming or incoming[name].keys[0] == _key(value) for name, value in pairs]):
                return phi
        return None


def _phis_by_operand(block: ir.BasicBlock) -> dict[object, list[ir.Instruction]]:
    found: dict[object, list[ir.Instruction]] = {}
    for i in block.instructions:
        if i.opcode == "phi":
            for label, value in zip(i.labels, i.operands, strict=True):
                found.setdefault((label, _key(value)), []).append(i)
    return found


def _stays_in_memory(assignments: list[Assignment]) -> bool:
    """Whether a variable has one place on the stack, and every value that it gets is stored there at once."""
    homes: dict[tuple[int, int], Content] = {}
    for each in assignments:
        if each.reserves and each.source is not None:
            home = Content(each.source, 0)
            if not _same(homes.setdefault((each.offset, each.bits), home), home):
                return False
        elif not each.follows_store:
            return False
    return bool(homes)


def _stand_ins(blocks: list[ir.BasicBlock]) -> list[Block]:
    named = {source.name: Block(number) for number, source in enumerate(blocks)}
    for source in blocks:
        block = named[source.name]
        block.succs = [named[label] for label in dict.fromkeys(source.instructions[-1].labels)]
        for succ in block.succs:
            succ.preds.append(block)
    return list(named.values())


def _find_incoming(order: list[Block], joins: list[Join], ends: list[Binding | None]) -> None:
    """Tells each join its piece's binding at the end of each predecessor. It walks down the dominator tree.

    One predecessor that has no binding settles a join.
    """
    by_block: dict[Block, list[Join]] = {}
    for join in joins:
        by_block.setdefault(join.block, []).append(join)
    environment = Environment()
    for block in sorted(order, key=lambda block: block.dfs_in):
        for succ in block.succs:
            if by_block.get(succ):
                environment.move_to(ends[block.index])
                for join in by_block[succ]:
                    join.incoming[block] = environment.binding(join.binding.piece)
                by_block[succ] = [join for join in by_block[succ] if join.incoming[block] is not None]
