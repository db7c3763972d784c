"""Walks down a finished function, and records where each variable is over which addresses.

A variable is looked at again only when its binding changes or a value that it depends on moves, and only while the code
is in its scope. So the time is that of the changes, not of the variables times the instructions.
"""

from __future__ import annotations

from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.listing import Listing
from pyllc.emit.debug.scopes import Scope, ScopeTree, scopes_between
from pyllc.emit.debug.variables.description import Description
from pyllc.emit.debug.variables.holdings import Holdings, Whereabouts
from pyllc.emit.debug.variables.stack_code import StackCode, Surroundings
from pyllc.ir.metadata import Node
from pyllc.mir import generic as G
from pyllc.mir.code import Instr
from pyllc.mir.debug.bindings import Binding, Environment, Piece, Term, Variable
from pyllc.mir.debug.sizes import variable_bits
from pyllc.mir.debug.terms import Computed, Held


class Stretch:
    """From one point to another, a variable has this location description."""

    def __init__(self, start: int, end: int, code: Buffer) -> None:
        self.start = start
        self.end = end
        self.code = code


class History:
    """Of one variable. While it has a location, its last stretch runs to the end of its scope."""

    def __init__(self, node: Node, scope: Scope, bits: int) -> None:
        self.pieces: dict[Piece, None] = {}  # Those that had a location when it was last described, or may have now.
        self.node = node
        self.scope = scope
        self.bits = bits
        self.stretches: list[Stretch] = []
        self.code: Buffer | None = None
        self.stale = False

    def record(self, point: int, code: Buffer | None) -> None:
        if code == self.code:
            return
        if self.code is not None:
            self.stretches[-1].end = point
        if code is not None:
            self.stretches.append(Stretch(point, self.scope.ranges[-1][1], code))
        self.code = code


class Historian:
    """Leaves `histories`, and for each call in `arguments` the units whose values a debugger can find again."""

    def __init__(self, listing: Listing, tree: ScopeTree, surroundings: Surroundings) -> None:
        fn = listing.fn
        self.listing = listing
        self.tree = tree
        self.surroundings = surroundings
        wanted, starts_late = list(fn.debug.registers()), surroundings.target.renames_registers(fn)
        self.starts = Holdings(fn, wanted, starts_late).at_block_starts(listing.edges) if wanted else {}
        self.whereabouts = surroundings.whereabouts = Whereabouts(fn, wanted, starts_late)
        self.environment = Environment()
        self.histories: dict[Variable, History] = {}
        self.arguments: dict[Instr, list[tuple[int, Buffer]]] = {}
        self._scope = tree.root
        self._open = {tree.root}
        self._stale: list[History] = []
        self._waiting: dict[Scope, list[History]] = {}  # Stale ones whose scope is not open.
        self._watchers: dict[int, dict[Piece, None]] = {}  # By value.
        for variable in fn.debug.variables.values():
            node = fn.module.metadata[variable.node]
            scope = tree.find(node, fn.module.metadata[variable.inlined_at])
            if scope is not None:
                self.histories[variable] = History(node, scope, variable_bits(node, fn.word.bits))
        if fn.debug.has_values:
            self._walk()

    def _walk(self) -> None:
        listing, whereabouts = self.listing, self.whereabouts
        for block, (first, end) in listing.spans.items():
            whereabouts.become(self.starts.get(block, {}))
            whereabouts.apply(block.notes)
            for index in range(first, end):
                inst, location = listing.instrs[index], listing.locations[index]
                self._arrive(self.tree.at[index], None if location is None else location.bindings)
                if inst.op.inline:  # It is several instructions, and any of them may do the overwriting.
                    whereabouts.overwrite(inst)
                self._refresh(2 * index)
                whereabouts.overwrite(inst)
                if inst.op.call:
                    self._refresh(2 * index + 1)
                    self._note_arguments(inst)
                whereabouts.apply(inst.notes)

    def _arrive(self, scope: Scope, bindings: Binding | None) -> None:
        if scope is not self._scope:
            left, entered = scopes_between(self._scope, scope)
            self._scope = scope
            self._open.difference_update(left)
            self._open.update(entered)
            for each in entered:
                self._stale += self._waiting.pop(each, [])
        if bindings is not self.environment.at:
            for binding in self.environment.move_to(bindings):
                self._mark(binding.piece)

    def _mark(self, piece: Piece) -> None:
        history = self.histories.get(piece.variable)
        if history is None:
            return
        history.pieces[piece] = None
        if not history.stale:
            history.stale = True
            self._stale.append(history)

    def _refresh(self, point: int) -> None:
        if not self.whereabouts.moved and not self._stale:
            return
        for value in self.whereabouts.moved:
            for piece in self._watchers.pop(value, {}):
                self._mark(piece)
        for history in self._stale:
            if history.scope in self._open:
                history.stale = False
                history.record(point, self._describe(history))
            else:
                self._waiting.setdefault(history.scope, []).append(history)
        self.whereabouts.moved, self._stale = [], []

    def _describe(self, history: History) -> Buffer | None:
        description = Description(self.surroundings, history.bits)
        pieces = list(history.pieces)
        if len(pieces) > 1:
            pieces.sort(key=_offset)
        for piece in pieces:
            self.surroundings.consulted = []
            if not description.add(self.environment.term(piece), piece.offset, piece.bits):
                del history.pieces[piece]
            for value in self.surroundings.consulted:
                self._watchers.setdefault(value, {})[piece] = None
        return description.code()

    def _note_arguments(self, call: Instr) -> None:
        """They are read while the call is under way, so only from what it cannot change."""
        if call.debug_loc is None or not self.surroundings.entry_value:
            return
        for argument in call.debug_loc.arguments:
            stack, term = StackCode(self.surroundings), argument.term
            unit = self.whereabouts.registers[argument.register].first_unit
            if self.surroundings.target.is_general(unit) and not _reads_memory(term) and stack.push(term, term.bits):
                self.arguments.setdefault(call, []).append((unit, stack.code))


def _offset(piece: Piece) -> int:
    return piece.offset


def _reads_memory(term: Term) -> bool:
    if isinstance(term, Held):
        return _reads_memory(term.otherwise)
    return isinstance(term, Computed) and (term.op is G.LOAD or any([_reads_memory(arg) for arg in term.args]))
