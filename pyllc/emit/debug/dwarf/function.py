"""The entries of one function: its scopes, variables and calls. This much a worker does."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.dwarf.declarations import Declarations, is_variadic, local_tag
from pyllc.emit.debug.dwarf.describer import has_flag
from pyllc.emit.debug.dwarf.entry import Entry
from pyllc.emit.debug.dwarf.lists import ListWriter
from pyllc.emit.debug.listing import Listing
from pyllc.emit.debug.scopes import Scope, ScopeTree
from pyllc.emit.debug.target import is_tail_call
from pyllc.emit.debug.variables.history import Historian, History
from pyllc.emit.debug.variables.stack_code import Surroundings, add_numbered
from pyllc.ir.metadata import Node
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Ref
from pyllc.mir.code import Instr
from pyllc.mir.operands import Symbol

LOCALS: Final = ("DILocalVariable", "DILabel")
CODE_OF: Final = "code of "  # Before the reference of a function, it names the entry that has its address, if any does.


class CallCodes:
    """DWARF 4 describes calls only by a GNU extension, which has other numbers for the same things."""

    def __init__(self, version: int) -> None:
        standard = version >= 5
        self.site = DW.TAG_call_site if standard else DW.TAG_GNU_call_site
        self.parameter = DW.TAG_call_site_parameter if standard else DW.TAG_GNU_call_site_parameter
        self.all_calls = DW.AT_call_all_calls if standard else DW.AT_GNU_all_call_sites
        self.return_address = DW.AT_call_return_pc if standard else DW.AT_low_pc
        self.callee = DW.AT_call_origin if standard else DW.AT_abstract_origin
        self.tail_call = DW.AT_call_tail_call if standard else DW.AT_GNU_tail_call
        self.value = DW.AT_call_value if standard else DW.AT_GNU_call_site_value
        self.entry_value = DW.OP_entry_value if standard else DW.OP_GNU_entry_value


class FunctionEntries(F.Placeholder):
    """The first entry is the subprogram's. `parents` has the index of each other one's, as a tree may be very deep.

    `inlined` are the references of the subprograms that have been inlined into it.
    """

    def __init__(self, entries: list[Entry], parents: list[int], inlined: list[str], start: Ref, end: Ref) -> None:
        self.entries = entries
        self.parents = parents
        self.inlined = inlined
        self.start = start
        self.end = end


class FunctionDescriber:
    def __init__(
        self, listing: Listing, subprogram: Node, declarations: Declarations, surroundings: Surroundings, version: int
    ) -> None:
        self.listing = listing
        self.subprogram = subprogram
        self.declarations = declarations
        self.target = surroundings.target
        self.version = version
        self.word = listing.fn.word.bytes
        self.calls = CallCodes(version)
        self.describes_calls = has_flag(subprogram, "DIFlagAllCallsDescribed")
        if self.describes_calls and not self.target.renames_registers(listing.fn):
            surroundings.entry_value = self.calls.entry_value
        self.tree = ScopeTree(listing, subprogram)
        self.historian = Historian(listing, self.tree, surroundings)
        self.out = FunctionEntries([], [], [], listing.address(0), listing.address(listing.end))
        self._indexes: dict[Scope, int] = {}  # Of the entry that takes each scope's children.

    def entries(self) -> FunctionEntries:
        members = self._members()
        for scope in self.tree.scopes.values():
            self._add_scope(scope, scope in members)
            own = members.get(scope, {})
            for node in sorted([node for node in own if node.kind in LOCALS], key=declaration_order):
                self._add_local(node, scope, own[node])
        if is_variadic(self.subprogram):
            self._add(Entry.new(DW.TAG_unspecified_parameters), self.tree.root)
        if self.describes_calls:
            for index, inst in enumerate(self.listing.instrs):
                if inst.op.call or is_tail_call(inst):
                    self._add_call(inst, index)
        return self.out

    def _members(self) -> dict[Scope, dict[Node, History | None]]:
        """What each scope declares. An inlined copy may leave a variable with no location to its abstract function."""
        members: dict[Scope, dict[Node, History | None]] = {}
        for scope in self.tree.scopes.values():
            for node in scope.node.node("retainedNodes").nodes():
                home = self.tree.find(node, scope.call) if node.number("arg") or not scope.call.present else None
                if home is not None:
                    members.setdefault(home, {})[node] = None
        for history in self.historian.histories.values():
            if history.stretches or not history.scope.call.present:
                members.setdefault(history.scope, {})[history.node] = history
        return members

    def _add(self, entry: Entry, parent: Scope | None) -> int:
        self.out.entries.append(entry)
        self.out.parents.append(-1 if parent is None else self._indexes[parent])
        return len(self.out.entries) - 1

    def _add_scope(self, scope: Scope, declares: bool) -> None:
        node, call = scope.node, scope.call
        if scope.parent is None:
            entry = self.declarations.subprogram(node)
            entry.expression(DW.AT_frame_base, Buffer.of(1, DW.OP_call_frame_cfa))
            entry.flag(self.calls.all_calls, self.describes_calls)
        elif node.kind != "DILexicalBlock":
            entry = _instance(DW.TAG_inlined_subroutine, node)
            entry.number(DW.AT_call_file, self.declarations.files.number(call.node("scope")))
            entry.number(DW.AT_call_line, call.number("line"))
            entry.positive(DW.AT_call_column, call.number("column"))
            self.out.inlined.append(node.reference)
        elif not declares:
            self._indexes[scope] = self._indexes[scope.parent]
            return
        elif call.present:
            entry = _instance(DW.TAG_lexical_block, node)
        else:
            entry = Entry.new(DW.TAG_lexical_block, node.reference)
        self._add_ranges(entry, scope)
        self._indexes[scope] = self._add(entry, scope.parent)

    def _add_address(self, entry: Entry, name: int, point: int) -> None:
        entry.add(name, DW.FORM_addr, Buffer.of(self.word, self.listing.address(point)))

    def _add_ranges(self, entry: Entry, scope: Scope) -> None:
        if len(scope.ranges) == 1:
            start, end = scope.ranges[0]
            self._add_address(entry, DW.AT_low_pc, start)
            entry.add(DW.AT_high_pc, DW.FORM_data4, Buffer.of(4, self.listing.length(start, end)))
            return
        ranges = ListWriter("ranges", self.version, self.word)
        for start, end in scope.ranges:
            ranges.add(self.listing, start, end)
        entry.add(DW.AT_ranges, DW.FORM_sec_offset, ranges.finish())

    def _add_local(self, node: Node, scope: Scope, history: History | None) -> None:
        entry = _instance(local_tag(node), node) if scope.call.present else self.declarations.local(node)
        self._add(entry, scope)
        if history is None or not history.stretches:
            return
        first = history.stretches[0]
        if node.kind == "DILabel":
            self._add_address(entry, DW.AT_low_pc, first.start)
        elif self._stays_put(history):
            entry.expression(DW.AT_location, first.code)
        else:
            locations = ListWriter("locations", self.version, self.word)
            for stretch in history.stretches:
                locations.add(self.listing, stretch.start, stretch.end, stretch.code)
            entry.add(DW.AT_location, DW.FORM_sec_offset, locations.finish())

    def _stays_put(self, history: History) -> bool:
        """Whether one description serves for all of its scope.

        A realigned frame has its variables only between its prologue and its epilogue. But gdb may look for the length
        of an array, which is a variable that the front end has made up, at any address.
        """
        first, ranges = history.stretches[0], history.scope.ranges
        is_made_up = has_flag(history.node, "DIFlagArtificial") and not history.node.number("arg")
        if is_made_up and not self.listing.fn.level:
            return all([stretch.code == first.code for stretch in history.stretches])
        return first.start == ranges[0][0] and first.end == ranges[-1][1]

    def _add_call(self, inst: Instr, index: int) -> None:
        """A debugger trusts what a caller passed only if it knows the callee, and every tail call on the way."""
        callee = inst.args[0] if inst.args else None
        known = callee.target.described_by if isinstance(callee, Symbol) and callee.target is not None else []
        if not known and inst.op.call:
            return
        entry = Entry.new(self.calls.site)
        self._add_address(entry, self.calls.return_address, 2 * index + 2)
        entry.flag(self.calls.tail_call, not inst.op.call)
        if known and self.subprogram.table[known[0]].kind == "DISubprogram":
            entry.add(self.calls.callee, DW.FORM_ref4, CODE_OF + known[0])
        for unit, value in self.historian.arguments.get(inst, []):
            parameter, register = Entry.new(self.calls.parameter), Buffer.empty()
            add_numbered(register, self.target.register_number(unit), DW.OP_reg0, DW.OP_regx)
            parameter.expression(DW.AT_location, register)
            parameter.expression(self.calls.value, value)
            entry.children.append(parameter)
        self._add(entry, self.tree.root)  # Within any other scope, it sends `llvm-dwarfdump --verify` into a loop.


def _instance(tag: int, node: Node) -> Entry:
    entry = Entry.new(tag)
    entry.link(DW.AT_abstract_origin, node)
    return entry


def declaration_order(node: Node) -> tuple[bool, int]:
    """Parameters come first, in their order."""
    return not node.number("arg"), node.number("arg")
