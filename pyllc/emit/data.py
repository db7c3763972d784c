"""Variables, aliases, constructors and their initialisers, as fragments."""

from __future__ import annotations

from typing import Final

from pyllc.emit.symbols import block_address
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Ref, Term, combine
from pyllc.mc.format import ObjectFormat
from pyllc.mir.types import ones, signed
from pyllc.support.errors import unsupported

VALUE_SIZES: Final = (8, 4, 2, 1)
NO_OPERATION: Final = ("bitcast", "ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast", "trunc")
STRUCTORS: Final = ("llvm.global_ctors", "llvm.global_dtors")
KEPT_LISTS: Final = ("llvm.used", "llvm.compiler.used")


def number(value: int, size: int) -> list[F.Fragment]:
    """A number of any size."""
    pieces: list[F.Fragment] = []
    for step in VALUE_SIZES:
        while size >= step:
            pieces.append(F.Value(step, value & ones(8 * step)))
            value, size = value >> (8 * step), size - step
    return pieces


def _bits(value: ir.Value) -> int:
    """Of a constant that must be a number."""
    if isinstance(value, ir.Expression | ir.Address):
        raise unsupported(f"an address in an initialiser's {value.type.text}")
    return value.bits if isinstance(value, ir.Bits) else 0


class DataEmitter:
    def __init__(self, module: ir.Module, format: ObjectFormat) -> None:
        self.module = module
        self.layout = module.layout
        self.format = format
        self.out: list[F.Fragment] = []
        self.forwards = False  # Whether a function of another library needs a stub to stand for it in this one.
        self.stubs: dict[ir.Global, str] = {}  # The label of the stub of each that does.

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
            self.out += self.format.binding(item)
        elif value is not None and item.kind in ("alias", "ifunc"):
            self._alias(item, value)
        elif value is not None:
            self._variable(item, value)

    def _alias_type(self, item: ir.Global, value: ir.Value) -> F.Trait:
        if item.kind == "ifunc":
            return F.Trait.INDIRECT_FUNCTION
        names_function = isinstance(value, ir.Address) and self.module.globals[value.name].kind == "function"
        return F.Trait.FUNCTION if names_function or item.attributes.has("function") else F.Trait.OBJECT

    def _alias(self, item: ir.Global, value: ir.Value) -> None:
        format, name, address = self.format, self.format.name(item), self.expression(value)
        trait = self._alias_type(item, value)
        self.out += format.binding(item)
        if not item.attributes.has("thread_local"):  # An alias takes that type from its variable.
            self.out += format.typed(name, trait)
        if isinstance(address, Ref) and address.addend:
            self.out += format.in_same_piece(name)
        self.out.append(F.Assign(name, address))
        if format.local_alias(item):
            self.out.append(F.Assign(format.local_alias(item), address))
        if trait is F.Trait.OBJECT:
            self.out += format.sized(name, self.layout.size(item.type))

    def _variable(self, item: ir.Global, value: ir.Value) -> None:
        start = len(self.out)
        self._constant(value, self.layout.size(item.type))
        self.out[start:] = self.format.variable(item, self.section_of(item), self.out[start:])

    def section_of(self, item: ir.Global) -> F.Section:
        return self.format.section(item)

    def _structors(self, table: ir.Global) -> None:
        items = table.value.items if isinstance(table.value, ir.Aggregate) else []
        entries = [item.items for item in items if isinstance(item, ir.Aggregate) and not ir.is_zero(item.items[1])]
        entries.sort(key=lambda entry: _bits(entry[0]))
        if self.format.runs_structors_backwards():
            entries.reverse()
        size, at_exit = self.layout.size(types.PTR), table.name == "llvm.global_dtors"
        for priority, function, key in entries:
            owner = self.module.globals[key.name] if isinstance(key, ir.Address) else None
            if owner is not None and not owner.defined:  # The file that defines it initialises it.
                continue
            comdat = "" if owner is None else owner.attributes.get("comdat")
            self.out += [self.format.structor_section(at_exit, _bits(priority), comdat), F.Align(size)]
            self._constant(function, size)

    def _constant(self, value: ir.Value, room: int) -> None:
        """Padded to `room` bytes."""
        size = 0
        if isinstance(value, ir.Data):
            size = len(value.data)
            self.out.append(F.Bytes(value.data))
        elif isinstance(value, ir.Aggregate):
            size = self._aggregate(value)
        elif isinstance(value, ir.Bits) and (value.bits or (room in VALUE_SIZES and not value.type.aggregate)):
            size = (self.layout.bits(value.type) + 7) // 8
            self.out += [F.Value(size, value.bits)] if size in VALUE_SIZES else number(value.bits, size)
        elif not ir.is_zero(value):
            size = self._expression_size(value)
            self.out.append(F.Value(size, self.expression(value)))
        if room > size:
            self.out.append(F.Zeros(room - size))

    def _aggregate(self, value: ir.Aggregate) -> int:
        """Gives the bytes that it has emitted. The lanes of a vector have no padding between them."""
        ty, layout = value.type, self.layout
        if ty.kind == types.VECTOR and layout.bits(ty.element) != 8 * layout.size(ty.element):
            size, lane_bits = (layout.bits(ty) + 7) // 8, layout.bits(ty.element)
            self.out += number(sum([_bits(lane) << (n * lane_bits) for n, lane in enumerate(value.items)]), size)
            return size
        done = 0
        for index, item in enumerate(value.items):
            end = layout.offset(ty, index + 1) if index + 1 < len(value.items) else done + layout.size(item.type)
            self._constant(item, end - done)
            done = end
        return done

    def _expression_size(self, value: ir.Value) -> int:
        size = self.layout.bits(value.type) // 8
        if isinstance(value, ir.Expression) and value.instruction.opcode == "ptrtoint":  # It extends with zeros.
            size = min(size, self.layout.size(value.instruction.operands[0].type))
        if size not in VALUE_SIZES or value.type.kind == types.VECTOR:
            raise unsupported(f"an initialiser that is an expression of type {value.type.text}")
        return size

    def _address(self, address: ir.Address) -> str:
        target = self.module.globals[address.name]
        if address.label:
            return block_address(self.format, target, address.label)
        if not address.local_equivalent or not self.forwards or target.internal:
            return self.format.name(target)
        return self.stubs.setdefault(target, self.format.piece_label(f"stub{target.number}"))

    def expression(self, value: ir.Value) -> Term:
        if isinstance(value, ir.Address):
            return Ref(self._address(value))
        if not isinstance(value, ir.Expression):
            return _bits(value)
        i = value.instruction
        first = self.expression(i.operands[0])
        if i.opcode in NO_OPERATION:
            return first
        if i.opcode in ("add", "sub"):
            return combine("+" if i.opcode == "add" else "-", first, self.expression(i.operands[1]))
        indexed, offset = types.sequence(types.ARRAY, 0, i.subject), 0
        for index in i.operands[1:]:
            if i.opcode != "getelementptr" or not isinstance(index, ir.Bits):
                raise unsupported(f"this constant '{i.opcode}' in an initialiser")
            offset += self.layout.offset(indexed, signed(index.bits, index.type.element.bits))
            indexed = indexed.member(index.bits)
        return combine("+", first, offset)
