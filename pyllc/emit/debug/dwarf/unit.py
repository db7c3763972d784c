"""Puts a compile unit together: its functions' entries, its variables, and whatever those link to.

Only the metadata that is reached in this way is ever read. A unit has its own copy of all that it needs, so none links
to another. A function that has been inlined somewhere gets an *abstract* entry, which says what its copies share.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.declarations import is_variadic
from pyllc.emit.debug.dwarf.describer import code_of
from pyllc.emit.debug.dwarf.entry import Entry
from pyllc.emit.debug.dwarf.function import CODE_OF, LOCALS, FunctionEntries, declaration_order
from pyllc.emit.debug.dwarf.types import Types
from pyllc.emit.debug.scopes import enclosing_function, enclosing_scope
from pyllc.ir.metadata import Node

INLINED: Final = 1  # A value of DW_AT_inline.
# What is true of one copy of a function. The rest of its entries' attributes are left to the abstract ones.
OF_ONE_COPY: Final = frozenset(
    (DW.AT_low_pc, DW.AT_high_pc, DW.AT_ranges, DW.AT_location, DW.AT_frame_base)
    + (DW.AT_call_all_calls, DW.AT_GNU_all_call_sites)
)
DESCRIBERS: Final[dict[str, Callable[[Types, Node], Entry]]] = {
    "DIBasicType": Types.basic,
    "DIDerivedType": Types.derived,
    "DICompositeType": lambda types, node: types.composite(node),
    "DISubroutineType": Types.subroutine,
    "DISubprogram": Types.subprogram,
    "DILexicalBlock": lambda types, node: Entry.new(DW.TAG_lexical_block, node.reference),
    "DILocalVariable": Types.local,
    "DILabel": Types.local,
    "DIGlobalVariable": Types.global_variable,
    "DINamespace": Types.namespace,
    "DIModule": Types.namespace,
    "DIImportedEntity": Types.imported,
}
UNIT_SCOPES: Final = ("", "DIFile", "DICompileUnit")


class Unit:
    """`entries` has the entry for each node that has one, by its reference."""

    def __init__(self, node: Node, types: Types, functions: list[FunctionEntries]) -> None:
        self.node = node
        self.metadata = node.table
        self.types = types
        self.functions = functions
        self.root = Entry.new(DW.TAG_compile_unit)
        self.entries: dict[str, Entry] = {}
        self._wanted: list[str] = []  # References that may have no entry yet.
        self._inlined = {reference: None for function in functions for reference in function.inlined}
        self._describe_root()
        for function in functions:
            self._adopt(function)
        for reference in self._inlined:
            self.entry(self.metadata[reference]).number(DW.AT_inline, INLINED)
        for field in ("enums", "retainedTypes", "imports"):
            self._want(node.node(field).nodes())

    def _describe_root(self) -> None:
        root, node = self.root, self.node
        root.string(DW.AT_producer, node.string("producer"))
        language = code_of(node, "language", "DW_LANG_", DW.LANGUAGES)
        root.positive(DW.AT_language, language or code_of(node, "sourceLanguageName", "DW_LNAME_", DW.LANGUAGES))
        root.string(DW.AT_name, node.node("file").string("filename"))
        root.string(DW.AT_comp_dir, node.node("file").string("directory"))

    def _adopt(self, function: FunctionEntries) -> None:
        top = function.entries[0]
        subprogram = self.metadata[top.node]
        self.entries[CODE_OF + top.node] = top
        has_abstract = top.node in self._inlined
        if has_abstract:
            top.children = []  # They were its template's parameters.
        for entry, parent in zip(function.entries, function.parents, strict=True):
            if has_abstract and entry.node:
                entry.attributes = [each for each in entry.attributes if each[0] in OF_ONE_COPY]
                entry.add(DW.AT_abstract_origin, DW.FORM_ref4, entry.node)
                entry.node = ""
            self._register(entry)
            if parent >= 0:
                function.entries[parent].children.append(entry)
        (self.root if has_abstract else self.entry(_parent(subprogram))).children.append(top)
        self._want([node for node in subprogram.node("retainedNodes").nodes() if node.kind not in LOCALS])

    def _want(self, nodes: list[Node]) -> None:
        for node in nodes:
            if node.kind != "DIImportedEntity" or node.node("entity").present:
                self._wanted.append(node.reference)

    def _register(self, entry: Entry) -> None:
        """Notes an entry and its children, and what they link to."""
        if entry.node:
            self.entries.setdefault(entry.node, entry)
        for _, form, value in entry.attributes:
            if form == DW.FORM_ref4 and isinstance(value, str) and value not in self.entries:
                self._wanted.append(value)
        for child in entry.children:
            self._register(child)

    def entry(self, node: Node) -> Entry:
        """A node's entry. If it has none, it gets one, after the scopes around it."""
        missing: dict[Node, None] = {}
        while node.reference not in self.entries and node.kind not in UNIT_SCOPES and node not in missing:
            missing[node] = None
            node = _parent(node)
        entry = self.entries.get(node.reference, self.root)
        for node in reversed(missing):
            entry = self.entries.get(node.reference) or self._new_entry(node, entry)  # Its class may have made it.
        return entry

    def _new_entry(self, node: Node, parent: Entry) -> Entry:
        if node.kind == "DILexicalBlock" and enclosing_function(node).reference not in self._inlined:
            return parent  # Its function's code has no such block.
        entry = DESCRIBERS.get(node.kind, Types.unknown)(self.types, node)
        parent.children.append(entry)
        self._register(entry)
        if node.reference in self._inlined:
            self._want(node.node("retainedNodes").nodes()[::-1])
        return entry

    def finish(self) -> None:
        """Makes every entry that is linked to."""
        while self._wanted:
            reference = self._wanted.pop()
            if reference not in self.entries:
                self.entries[reference] = self.entry(self.metadata[reference.removeprefix(CODE_OF)])
        for reference in self._inlined:
            abstract = self.entries[reference]
            abstract.children.sort(key=lambda child: declaration_order(self.metadata[child.node]))
            if is_variadic(self.metadata[reference]):
                abstract.children.append(Entry.new(DW.TAG_unspecified_parameters))


def _parent(node: Node) -> Node:
    """The definition of a member function stands outside its class."""
    if node.kind == "DISubprogram" and node.node("declaration").present:
        return node.table.empty
    return enclosing_scope(node)
