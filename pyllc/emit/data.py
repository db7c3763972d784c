"""Variables, aliases, constructors and their initialisers."""

from __future__ import annotations

from typing import Final

from pyllc.emit.symbols import binding, name_of, reference, section, string_literal
from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import DataLayout
from pyllc.mir.code import Symbol
from pyllc.mir.types import log2, ones, signed

DIRECTIVES: Final = {8: ".quad", 4: ".long", 2: ".short", 1: ".byte"}
NO_OPERATION: Final = ("bitcast", "ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast", "trunc")
REFUSED_ATTRIBUTES: Final = ("code_model", "partition", "sanitize_memtag", "!exclude")
STRUCTORS: Final = {"llvm.global_ctors": ".init_array", "llvm.global_dtors": ".fini_array"}


def number_lines(value: int, size: int) -> list[str]:
    lines = []
    for step, directive in DIRECTIVES.items():
        while size >= step:
            lines.append(f"\t{directive}\t{value & ones(8 * step)}")
            value, size = value >> (8 * step), size - step
    return lines


def is_zero(value: ir.Value) -> bool:
    if isinstance(value, ir.Aggregate):
        return all(is_zero(item) for item in value.items)
    return isinstance(value, ir.Undefined) or (isinstance(value, ir.Bits) and not value.bits)


def _has_address(value: ir.Value) -> bool:
    if isinstance(value, ir.Aggregate):
        return any(_has_address(item) for item in value.items)
    return isinstance(value, ir.Address | ir.Expression)


class DataPrinter:
    def __init__(self, module: ir.Module, pic: bool, separate: bool) -> None:
        self.module = module
        self.layout: DataLayout = module.layout
        self.pic = pic
        self.separate = separate  # Whether each variable gets a section of its own.
        self.lines: list[str] = []

    def item(self, item: ir.Global) -> None:
        """Anything but the code of a function."""
        value, name = item.value, name_of(item)
        if item.name in STRUCTORS:
            self._structors(item)
        elif item.name.startswith("llvm."):
            return
        elif not item.defined:
            self.lines += binding(item)
        elif value is not None and item.kind in ("alias", "ifunc"):
            code = item.attributes.has("function")
            kind = "gnu_indirect_function" if item.kind == "ifunc" else "function" if code else "object"
            self.lines += [*binding(item), f"\t.type\t{name},@{kind}", f"\t.set\t{name}, {self.expression(value)}"]
            if kind == "object":
                self.lines.append(f"\t.size\t{name}, {self.layout.size(item.type)}")
        elif value is not None:
            self.variable(item, value)

    def alignment(self, item: ir.Global) -> int:
        stated = item.align or self.layout.align(item.type)
        return stated if item.attributes.has("section") else self.layout.placed_align(item.type, stated)

    def variable(self, item: ir.Global, value: ir.Value) -> None:
        name, size, align = name_of(item), self.layout.size(item.type), self.alignment(item)
        for word in REFUSED_ATTRIBUTES:
            if item.attributes.has(word) and item.attributes.get(word) != "small":
                raise unsupported(f"the attribute {word} of the variable '{item.name}'")
        self.lines.append(f"\t.type\t{name},@object")
        if item.attributes.has("common"):
            self.lines += [*binding(item)[1:], f"\t.comm\t{name},{max(size, 1)},{align}"]
            return
        self.lines += [self.section_of(item, value), *binding(item)]
        if align > 1:
            self.lines.append(f"\t.p2align\t{log2(align)}")
        self.lines.append(f"{name}:")
        self.constant(value, size)
        self.lines += [f"\t.size\t{name}, {size}", ""]

    def section_of(self, item: ir.Global, value: ir.Value) -> str:
        usual, entry_size = ".bss" if is_zero(value) else ".data", 0
        if item.attributes.has("thread_local"):
            usual = ".t" + usual[1:]
        elif item.kind == "constant":
            usual = ".data.rel.ro" if self.pic and _has_address(value) else ".rodata"
            mergeable = item.private and item.attributes.has("unnamed_addr") and not item.attributes.has("comdat")
            if (
                mergeable
                and isinstance(value, ir.Data)
                and value.data.find(0) == len(value.data) - 1
                and not self.separate
            ):
                usual, entry_size = f".rodata.str1.{self.alignment(item)}", 1
        return section(self.module, item, usual, self.separate, entry_size)

    def _structors(self, item: ir.Global) -> None:
        entries = item.value.items if isinstance(item.value, ir.Aggregate) else []
        size = self.layout.size(types.PTR)
        for entry in entries:
            if isinstance(entry, ir.Aggregate) and not is_zero(entry.items[1]):
                priority, key = int(self.expression(entry.items[0])), entry.items[-1]
                name = STRUCTORS[item.name] + ("" if priority == 65535 else f".{priority}")
                words = {"section": name}
                if len(entry.items) > 2 and isinstance(key, ir.Address):
                    words["comdat"] = self.module.globals[key.name].attributes.get("comdat")
                holder = ir.Global(item.name, "global", ir.Attributes(words))
                self.lines += [section(self.module, holder, name, False), f"\t.p2align\t{log2(size)}"]
                self.constant(entry.items[1], size)

    def constant(self, value: ir.Value, room: int) -> None:
        """Padded to `room` bytes."""
        ty, layout, lines = value.type, self.layout, self.lines
        size = 0
        if isinstance(value, ir.Data):
            size = len(value.data)
            lines.append(
                f"\t.asciz\t{string_literal(value.data[:-1])}"
                if value.data[-1] == 0
                else f"\t.ascii\t{string_literal(value.data)}"
            )
        elif (
            isinstance(value, ir.Aggregate)
            and ty.kind == types.VECTOR
            and layout.bits(ty.element) != 8 * layout.size(ty.element)
        ):
            size, bits = (layout.bits(ty) + 7) // 8, layout.bits(ty.element)
            lines += number_lines(
                sum([int(self.expression(lane)) << (n * bits) for n, lane in enumerate(value.items)]), size
            )
        elif isinstance(value, ir.Aggregate):
            for index, item in enumerate(value.items):
                end = layout.offset(ty, index + 1) if index + 1 < len(value.items) else size + layout.size(item.type)
                self.constant(item, end - size)
                size = end
        elif isinstance(value, ir.Bits) and (value.bits or (room in DIRECTIVES and not ty.aggregate)):
            size = (layout.bits(ty) + 7) // 8
            lines += [f"\t{DIRECTIVES[size]}\t{value.bits}"] if size in DIRECTIVES else number_lines(value.bits, size)
        elif not is_zero(value):
            size = layout.bits(ty) // 8
            if size not in DIRECTIVES or ty.kind == types.VECTOR:
                raise unsupported(f"an initialiser that is an expression of type {ty.text}")
            lines.append(f"\t{DIRECTIVES[size]}\t{self.expression(value)}")
        if room > size:
            lines.append(f"\t.zero\t{room - size}")

    def expression(self, value: ir.Value) -> str:
        if isinstance(value, ir.Address):
            return reference(Symbol(value.name, 0, self.module.globals[value.name], value.label))
        if not isinstance(value, ir.Expression):
            return str(value.bits) if isinstance(value, ir.Bits) else "0"
        i = value.instruction
        first = self.expression(i.operands[0])
        if i.opcode in NO_OPERATION:
            return first
        if i.opcode in ("add", "sub"):
            return f"({first}){'+' if i.opcode == 'add' else '-'}({self.expression(i.operands[1])})"
        indexed, offset = types.sequence(types.ARRAY, 0, i.subject), 0
        for index in i.operands[1:]:
            if i.opcode != "getelementptr" or not isinstance(index, ir.Bits):
                raise unsupported(f"this constant '{i.opcode}' in an initialiser")
            offset += self.layout.offset(indexed, signed(index.bits, index.type.element.bits))
            indexed = indexed.member(index.bits)
        return f"{first}{offset:+}"
