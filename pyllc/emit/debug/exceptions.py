"""The tables that C++ and Rust personalities read: call sites, actions and types, in the Itanium ABI's layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.emit.symbols import function_end
from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.expressions import GOT_ENTRY, HERE, Binary, Ref, distance
from pyllc.mc.format import Attachment, ObjectFormat
from pyllc.mir.code import Block, Operand
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.support.errors import unsupported

# DWARF's encodings of a pointer.
PC_RELATIVE: Final = 0x10
INDIRECT: Final = 0x80  # It leads to a pointer, which a loader can fill in.
SIGNED: Final = {4: 0x0B, 8: 0x0C}  # By its bytes.
OMITTED: Final = 255
ULEB128: Final = 1


def needs_unwinding(fn: Function) -> bool:
    attributes = fn.source.attributes
    wanted = attributes.has("uwtable") or attributes.has("!dbg") or "personality" in fn.source.extras
    return wanted or not attributes.has("nounwind")


def _personality(module: ir.Module, function: ir.Function) -> ir.Global:
    value = function.extras["personality"]
    if not isinstance(value, ir.Address):
        raise unsupported("a personality that is not a function's name")
    return module.globals[value.name]


def personality_pointers(module: ir.Module, format: ObjectFormat) -> list[F.Fragment]:
    """The variables through which frames reach their personalities."""
    out: list[F.Fragment] = []
    if format.names_got_in_data:
        return out
    size = module.layout.pointer_bits() // 8
    users = [each for each in module.definitions() if "personality" in each.extras]
    for personality in dict.fromkeys([_personality(module, user) for user in users]):
        name = format.personality_pointer(personality)
        out += [F.Declare(name, F.Trait.HIDDEN), F.Declare(name, F.Trait.WEAK), format.shared_section(name)]
        out += [F.Align(size), F.Declare(name, F.Trait.OBJECT), F.Size(name, size)]
        out += [F.Label(name), F.Value(size, Ref(format.name(personality)))]
    return out


def _leb_size(value: int) -> int:
    return max(value, ~value).bit_length() // 7 + 1


class ExceptionTable:
    """For one function. The emitter calls `site` for each call that has a landing pad, in order."""

    def __init__(self, fn: Function, format: ObjectFormat) -> None:
        self.fn = fn
        self.format = format
        self.name = format.piece_label(f"exception{fn.source.number}")
        self.pointer_size = fn.pointer.bits // 8
        self.entry_size = 4 if format.names_got_in_data else self.pointer_size  # Of the way to a type.
        self.encoding = PC_RELATIVE | SIGNED[self.entry_size]
        self.sites: list[Block] = []  # The landing pad of each.
        self.actions: list[tuple[int, int]] = []  # A type's number or a filter's offset, and the way to the next.
        self.size = 0  # Of the actions, in bytes.
        self.filters: list[int] = []
        self.types: dict[int, Symbol] = {}
        self._chains: dict[tuple[int, int], int] = {}

    def _label(self, part: object) -> str:
        return self.format.label(f"exception{self.fn.source.number}_{part}")

    def start(self) -> list[F.Fragment]:
        """For the top of the function."""
        format, routine = self.format, _personality(self.fn.module, self.fn.source)
        if format.names_got_in_data:  # The assembler then names the routine's entry, and the table is a word away.
            pointer, table_encoding = format.name(routine), PC_RELATIVE
        else:
            pointer, table_encoding = format.personality_pointer(routine), self.encoding
        personality = F.Cfi("personality", [INDIRECT | self.encoding, Ref(pointer)])
        return [personality, F.Cfi("lsda", [table_encoding, Ref(self.name)]), F.Label(self._label(0))]

    def site(self, pad: Block, call: F.Fragment) -> list[F.Fragment]:
        self.sites.append(pad)
        end = 2 * len(self.sites)
        return [F.Label(self._label(end - 1)), call, F.Label(self._label(end))]

    def _number(self, clause: Operand) -> int:
        """A clause in an action: a type's number, 0 for a cleanup, or below zero, the offset of a filter."""
        if isinstance(clause, tuple):
            start = -1 - sum([_leb_size(each >> 1) for each in self.filters])
            self.filters += [*[self._number(each) for each in clause], 0]
            return start
        number = 0 if clause == "cleanup" else self.fn.type_id(clause)
        if isinstance(clause, Symbol):
            self.types[number] = clause
        return number

    def _action(self, pad: Block) -> int:
        """One more than the offset of its first record, or 0 for a plain cleanup."""
        following = 0
        if not pad.clauses or pad.clauses == ["cleanup"]:
            return 0
        for clause in reversed(pad.clauses):
            key = self._number(clause), following
            if key not in self._chains:
                self._chains[key] = self.size + 1
                link = following - 1 - self.size - _leb_size(key[0]) if following else 0
                self.actions.append((key[0], link))
                self.size += _leb_size(key[0]) + _leb_size(link)
            following = self._chains[key]
        return following

    def fragments(self, label: Callable[[Function, Block], str]) -> list[F.Fragment]:
        """The header, the call sites, the actions and the types."""
        actions = {pad: self._action(pad) for pad in dict.fromkeys(self.sites)}
        typed = bool(self.fn.type_ids or self.filters)
        out: list[F.Fragment] = [self.format.attached_section(self.fn.source, Attachment.EXCEPTIONS), F.Align(4)]
        out += [F.Label(self.name), F.Value(1, OMITTED), F.Value(1, INDIRECT | self.encoding if typed else OMITTED)]
        if typed:
            out += self._length("base", "types")
        out += [F.Value(1, ULEB128), *self._length("sites", "actions"), *self._call_sites(label, actions)]
        out.append(F.Label(self._label("actions")))
        for number, link in self.actions:
            out += [F.Leb(number, signed=True), F.Leb(link, signed=True)]
        return out + self._type_table() if typed else out

    def _length(self, start: str, end: str) -> list[F.Fragment]:
        """The bytes from just after it, which gets the label `start`, to another label."""
        return [F.Leb(distance(self._label(start), self._label(end))), F.Label(self._label(start))]

    def _call_sites(self, label: Callable[[Function, Block], str], actions: dict[Block, int]) -> list[F.Fragment]:
        """The stretches between the sites may unwind too, to the caller, so every second record has no pad."""
        edges = [self._label(n) for n in range(2 * len(self.sites) + 1)] + [function_end(self.format, self.fn.source)]
        out: list[F.Fragment] = []
        for n in range(len(edges) - 1):
            out += [F.Leb(distance(edges[0], edges[n])), F.Leb(distance(edges[n], edges[n + 1]))]
            if n % 2:
                pad = self.sites[n // 2]
                out += [F.Leb(distance(edges[0], label(self.fn, pad))), F.Leb(actions[pad])]
            else:
                out += [F.Leb(0), F.Leb(0)]
        return out

    def _type_table(self) -> list[F.Fragment]:
        """The types count down to the table's end, and the filters follow it. A type is reached through a slot."""
        out: list[F.Fragment] = [F.Align(4)]
        for number in range(len(self.fn.type_ids), 0, -1):
            entry = Binary("-", self._slot(number), Ref(HERE)) if number in self.types else 0
            out.append(F.Value(self.entry_size, entry))
        out += [F.Label(self._label("types")), *[F.Leb(number) for number in self.filters]]
        if self.format.names_got_in_data or not self.types:
            return out
        out += [self.format.attached_section(self.fn.source, Attachment.POINTERS), F.Align(self.pointer_size)]
        for number in self.types:
            out += [F.Label(self._slot(number).name), F.Value(self.pointer_size, Ref(self._type_name(number)))]
        return out

    def _slot(self, number: int) -> Ref:
        """What holds the address of a type."""
        if self.format.names_got_in_data:
            return Ref(self._type_name(number), 0, GOT_ENTRY)
        return Ref(self._label(f"type{number}"))

    def _type_name(self, number: int) -> str:
        """Never a local alias: types are told apart by the address that the whole program has for them."""
        symbol = self.types[number]
        return self.format.external_name(symbol.name) if symbol.target is None else self.format.name(symbol.target)
