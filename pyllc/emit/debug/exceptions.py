"""The tables that C++ and Rust personalities read: call sites, actions and types, in the Itanium ABI's layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.emit.data import DIRECTIVES
from pyllc.emit.sections import companion, section
from pyllc.emit.symbols import name_of, quoted, reference
from pyllc.ir import module as ir
from pyllc.mir.code import Block, Operand
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.types import log2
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


def personality(function: ir.Function) -> str:
    """The name of the pointer to it."""
    value = function.extras["personality"]
    if not isinstance(value, ir.Address):
        raise unsupported("a personality that is not a function's name")
    return quoted(f"DW.ref.{value.name}")


def personality_pointers(module: ir.Module) -> list[str]:
    lines = []
    size = module.layout.pointer_bits() // 8
    named = {
        personality(each): each.extras["personality"] for each in module.definitions() if "personality" in each.extras
    }
    for name, value in named.items():
        assert isinstance(value, ir.Address)
        lines += [f"\t.hidden\t{name}", f"\t.weak\t{name}"]
        lines += [
            f'\t.section\t{quoted(f".data.DW.ref.{value.name}")},"awG",@progbits,{name},comdat',
            f"\t.p2align\t{log2(size)}",
        ]
        lines += [
            f"\t.type\t{name},@object",
            f"\t.size\t{name}, {size}",
            f"{name}:",
            f"\t{DIRECTIVES[size]}\t{name_of(module.globals[value.name])}",
        ]
    return lines


def _type_name(symbol: Symbol) -> str:
    """Never a local alias: types are told apart by the address that the whole program has for them."""
    return reference(symbol) if symbol.target is None else name_of(symbol.target)


def _leb_size(value: int) -> int:
    return max(value, ~value).bit_length() // 7 + 1


class ExceptionTable:
    """For one function. The printer calls `site` for each call that has a landing pad, in order."""

    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.name = f".Lexception{fn.source.number}"
        self.pointer_size = fn.pointer.bits // 8
        self.encoding = PC_RELATIVE | SIGNED[self.pointer_size]
        self.sites: list[Block] = []  # The landing pad of each.
        self.actions: list[tuple[int, int]] = []  # A type's number or a filter's offset, and the way to the next.
        self.size = 0  # Of the actions, in bytes.
        self.filters: list[int] = []
        self.types: dict[int, Symbol] = {}
        self._chains: dict[tuple[int, int], int] = {}

    def directives(self) -> list[str]:
        return [
            f"\t.cfi_personality {INDIRECT | self.encoding}, {personality(self.fn.source)}",
            f"\t.cfi_lsda {self.encoding}, {self.name}",
        ]

    def site(self, pad: Block, call: str) -> str:
        self.sites.append(pad)
        return f"{self.name}_{2 * len(self.sites) - 1}:\n{call}\n{self.name}_{2 * len(self.sites)}:"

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

    def lines(self, label: Callable[[Function, Block], str]) -> list[str]:
        """The header, the call sites, the actions and the types."""
        name = self.name
        actions = {pad: self._action(pad) for pad in dict.fromkeys(self.sites)}
        typed = bool(self.fn.type_ids or self.filters)
        lines = [self._section(".gcc_except_table"), "\t.p2align\t2", f"{name}:"]
        lines.append(f"\t.byte\t{OMITTED}, {INDIRECT | self.encoding if typed else OMITTED}")
        if typed:
            lines += [f"\t.uleb128 {name}_types-{name}_base", f"{name}_base:"]
        lines += [f"\t.byte\t{ULEB128}", f"\t.uleb128 {name}_actions-{name}_sites", f"{name}_sites:"]
        lines += self._call_sites(label, actions)
        lines += [f"{name}_actions:", *[f"\t.sleb128 {number}, {link}" for number, link in self.actions]]
        return lines + self._type_table() if typed else lines

    def _section(self, usual: str) -> str:
        return section(self.fn.module, companion(self.fn.source), usual, self.fn.machine.options.function_sections)

    def _call_sites(self, label: Callable[[Function, Block], str], actions: dict[Block, int]) -> list[str]:
        """The stretches between the sites may unwind too, to the caller, so every second record has no pad."""
        start, lines = f"{self.name}_0", []
        edges = [f"{self.name}_{n}" for n in range(2 * len(self.sites) + 1)] + [f".Lfunc_end{self.fn.source.number}"]
        for n in range(len(edges) - 1):
            pad = self.sites[n // 2] if n % 2 else None
            way = "0, 0" if pad is None else f"{label(self.fn, pad)}-{start}, {actions[pad]}"
            lines.append(f"\t.uleb128 {edges[n]}-{start}, {edges[n + 1]}-{edges[n]}, {way}")
        return lines

    def _type_table(self) -> list[str]:
        """The types count down to the table's end, and the filters follow it. A type is reached through a slot."""
        name, word = self.name, f"\t{DIRECTIVES[self.pointer_size]}\t"
        lines = ["\t.p2align\t2"]
        for number in range(len(self.fn.type_ids), 0, -1):
            lines.append(f"{word}{name}_type{number}-." if number in self.types else f"{word}0")
        lines += [f"{name}_types:", *[f"\t.uleb128 {number}" for number in self.filters]]
        if self.types:
            lines += [self._section(".data.rel.ro"), f"\t.p2align\t{log2(self.pointer_size)}"]
        return lines + [f"{name}_type{n}:\n{word}{_type_name(symbol)}" for n, symbol in self.types.items()]
