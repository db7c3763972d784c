"""The tables that C++ and Rust personalities read: call sites, actions and types, in the Itanium ABI's layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.emit.sections import companion, section
from pyllc.emit.symbols import name_of, quoted, reference
from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.mir.code import Block, Symbol
from pyllc.mir.function import Function

INDIRECT: Final = 156  # Eight bytes, relative to their own place, that lead to a pointer.
RELATIVE: Final = 28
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
    named = {
        personality(each): each.extras["personality"] for each in module.definitions() if "personality" in each.extras
    }
    for name, value in named.items():
        assert isinstance(value, ir.Address)
        lines += [f"\t.hidden\t{name}", f"\t.weak\t{name}"]
        lines += [f'\t.section\t{quoted(f".data.DW.ref.{value.name}")},"awG",@progbits,{name},comdat', "\t.p2align\t3"]
        lines += [
            f"\t.type\t{name},@object",
            f"\t.size\t{name}, 8",
            f"{name}:",
            f"\t.quad\t{name_of(module.globals[value.name])}",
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
        self.sites: list[Block] = []
        self.actions: list[tuple[int, int]] = []  # A type's number or a filter's offset, and the way to the next.
        self.size = 0
        self.filters: list[int] = []
        self.types: dict[int, Symbol] = {}
        self._chains: dict[tuple[int, int], int] = {}

    def directives(self) -> list[str]:
        return [f"\t.cfi_personality {INDIRECT}, {personality(self.fn.source)}", f"\t.cfi_lsda {RELATIVE}, {self.name}"]

    def site(self, pad: Block, call: str) -> str:
        self.sites.append(pad)
        return f"{self.name}_{2 * len(self.sites) - 1}:\n{call}\n{self.name}_{2 * len(self.sites)}:"

    def _number(self, clause: object) -> int:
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
        for clause in [] if pad.pad == ["cleanup"] else reversed(pad.pad or []):
            key = self._number(clause), following
            if key not in self._chains:
                self._chains[key] = self.size + 1
                link = following - 1 - self.size - _leb_size(key[0]) if following else 0
                self.actions.append((key[0], link))
                self.size += _leb_size(key[0]) + _leb_size(link)
            following = self._chains[key]
        return following

    def lines(self, label: Callable[[Function, Block], str]) -> list[str]:
        fn, name, start = self.fn, self.name, f"{self.name}_0"
        actions = {pad: self._action(pad) for pad in dict.fromkeys(self.sites)}
        count = fn.fact("type_ids")
        typed = count > 0 or bool(self.filters)
        holder = companion(fn.source)
        separate = fn.machine.options.function_sections
        lines = [section(fn.module, holder, ".gcc_except_table", separate), "\t.p2align\t2", f"{name}:"]
        lines.append(f"\t.byte\t{OMITTED}, {INDIRECT if typed else OMITTED}")
        lines += [f"\t.uleb128 {name}_types-{name}_base", f"{name}_base:"] if typed else []
        lines += [f"\t.byte\t{ULEB128}", f"\t.uleb128 {name}_actions-{name}_sites", f"{name}_sites:"]
        edges = [f"{name}_{n}" for n in range(2 * len(self.sites) + 1)] + [f".Lfunc_end{fn.source.number}"]
        for n in range(len(edges) - 1):  # The stretches between the sites may unwind too, to the caller.
            pad = self.sites[n // 2] if n % 2 else None
            way = "0, 0" if pad is None else f"{label(fn, pad)}-{start}, {actions[pad]}"
            lines.append(f"\t.uleb128 {edges[n]}-{start}, {edges[n + 1]}-{edges[n]}, {way}")
        lines += [f"{name}_actions:", *[f"\t.sleb128 {number}, {link}" for number, link in self.actions]]
        if not typed:
            return lines
        lines.append("\t.p2align\t2")
        lines += [f"\t.quad\t{f'{name}_type{n}-.' if n in self.types else 0}" for n in range(count, 0, -1)]
        lines += [f"{name}_types:", *[f"\t.uleb128 {number}" for number in self.filters]]
        lines += [section(fn.module, holder, ".data.rel.ro", separate), "\t.p2align\t3"] if self.types else []
        return lines + [f"{name}_type{n}:\n\t.quad\t{_type_name(symbol)}" for n, symbol in self.types.items()]
