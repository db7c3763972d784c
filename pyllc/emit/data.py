"""Variables, aliases, constructors and their initialisers."""

from __future__ import annotations

from typing import Final

from pyllc.emit.sections import is_zero, section, usual_section, variable_align
from pyllc.emit.symbols import binding, block_address, labels, local_alias, name_of, string_literal
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import DataLayout
from pyllc.mir.types import log2, ones, signed
from pyllc.support.errors import unsupported
from pyllc.support.options import Options

DIRECTIVES: Final = {8: ".quad", 4: ".long", 2: ".short", 1: ".byte"}
NO_OPERATION: Final = ("bitcast", "ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast", "trunc")
# The section of each table, and the one for `-use-ctors`.
STRUCTORS: Final = {"llvm.global_ctors": (".init_array", ".ctors"), "llvm.global_dtors": (".fini_array", ".dtors")}
USUAL_PRIORITY: Final = 65535
KEPT_LISTS: Final = ("llvm.used", "llvm.compiler.used")


def number_lines(value: int, size: int) -> list[str]:
    lines = []
    for step, directive in DIRECTIVES.items():
        while size >= step:
            lines.append(f"\t{directive}\t{value & ones(8 * step)}")
            value = value >> (8 * step)
            size = size - step
    return lines


def stub_label(function: ir.Global) -> str:
    return f".Lstub{function.number}"


class DataPrinter:
    def __init__(self, module: ir.Module, options: Options) -> None:
        self.module = module
        self.layout: DataLayout = module.layout
        self.options = options
        self.lines: list[str] = []
        self.forwards = False  # Whether a function of another library needs a stub to stand for it in this one.
        self.stubs: dict[ir.Global, None] = {}  # The functions that do.

    def item(self, item: ir.Global) -> None:
        """Anything but the code of a function."""
        value = item.value
        if item.name in STRUCTORS:
            self._structors(item)
        elif item.name in KEPT_LISTS or item.attributes.get("section") == "llvm.metadata":
            return
        elif item.attributes.has("appending"):
            raise unsupported(f"the variable '{item.name}', with appending linkage,")
        elif not item.defined:
            self.lines += binding(item)
        elif value is not None and item.kind in ("alias", "ifunc"):
            self._alias(item, value)
        elif value is not None:
            self.variable(item, value)

    def _alias_kind(self, item: ir.Global, value: ir.Value) -> str:
        if item.kind == "ifunc":
            return "gnu_indirect_function"
        names_function = isinstance(value, ir.Address) and self.module.globals[value.name].kind == "function"
        return "function" if names_function or item.attributes.has("function") else "object"

    def _alias(self, item: ir.Global, value: ir.Value) -> None:
        name, address = name_of(item), self.expression(value)
        kind = self._alias_kind(item, value)
        self.lines += binding(item)
        if not item.attributes.has("thread_local"):  # An alias takes that type from its variable.
            self.lines.append(f"\t.type\t{name},@{kind}")
        self.lines.append(f"\t.set\t{name}, {address}")
        if item.aliased:
            self.lines.append(f"\t.set\t{local_alias(item)}, {address}")
        if kind == "object":
            self.lines.append(f"\t.size\t{name}, {self.layout.size(item.type)}")

    def variable(self, item: ir.Global, value: ir.Value) -> None:
        name, size, align = name_of(item), self.layout.size(item.type), variable_align(self.module, item)
        self.lines.append(f"\t.type\t{name},@object")
        if item.attributes.has("common"):
            self.lines += [*binding(item)[1:], f"\t.comm\t{name},{max(size, 1)},{align}"]
            return
        self.lines += [self.section_of(item, value), *binding(item)]
        if align > 1:
            self.lines.append(f"\t.p2align\t{log2(align)}")
        self.lines += labels(item)
        self.constant(value, size)
        self.lines += [f"\t.size\t{name}, {size}", ""]

    def section_of(self, item: ir.Global, value: ir.Value) -> str:
        usual = usual_section(self.module, item, self.options.pic)
        return section(self.module, item, usual, self.options.data_sections)

    def _structors(self, table: ir.Global) -> None:
        """`.ctors` is run from its end, and its sections are sorted the other way round."""
        items = table.value.items if isinstance(table.value, ir.Aggregate) else []
        entries = [item.items for item in items if isinstance(item, ir.Aggregate) and not is_zero(item.items[1])]
        size, use_ctors = self.layout.size(types.PTR), self.options.use_ctors
        for priority, function, key in reversed(entries) if use_ctors else entries:
            rank = int(self.expression(priority))
            name = STRUCTORS[table.name][use_ctors]
            if rank != USUAL_PRIORITY:
                name += f".{USUAL_PRIORITY - rank:05}" if use_ctors else f".{rank}"
            holder = ir.Global(table.name, "global", ir.Attributes({"section": name}))
            if isinstance(key, ir.Address):
                owner = self.module.globals[key.name]
                if not owner.defined:  # The file that defines it initialises it.
                    continue
                holder.attributes.words["comdat"] = owner.attributes.get("comdat")
            self.lines += [section(self.module, holder, name, False), f"\t.p2align\t{log2(size)}"]
            self.constant(function, size)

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
            size = (layout.bits(ty) + 7) // 8
            bits = layout.bits(ty.element)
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
            if isinstance(value, ir.Expression) and value.instruction.opcode == "ptrtoint":  # It extends with zeros.
                size = min(size, layout.size(value.instruction.operands[0].type))
            if size not in DIRECTIVES or ty.kind == types.VECTOR:
                raise unsupported(f"an initialiser that is an expression of type {ty.text}")
            lines.append(f"\t{DIRECTIVES[size]}\t{self.expression(value)}")
        if room > size:
            lines.append(f"\t.zero\t{room - size}")

    def _address(self, address: ir.Address) -> str:
        target = self.module.globals[address.name]
        if address.label:
            return block_address(target, address.label)
        if not address.local_equivalent or not self.forwards or target.internal:
            return name_of(target)
        self.stubs[target] = None
        return stub_label(target)

    def expression(self, value: ir.Value) -> str:
        if isinstance(value, ir.Address):
            return self._address(value)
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
