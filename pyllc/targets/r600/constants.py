"""The module's constant tables: the values of the addresses in them, and how they are printed."""

from __future__ import annotations

from pyllc.emit.data import NO_OPERATION, DataPrinter
from pyllc.emit.symbols import name_of
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mir.types import signed
from pyllc.support.errors import unsupported
from pyllc.targets.r600.registers import CODE_TAG, CONSTANT, LDS, PRIVATE


class Sum:
    """A number, plus the addresses of some globals, less those of others."""

    def __init__(self, number: int, added: list[ir.Global], taken: list[ir.Global]) -> None:
        self.number = number
        self.added = added
        self.taken = taken


def is_null_cast(value: ir.Value) -> bool:
    """Zero is an address in LDS and private memory, whose null pointer is -1."""
    if not isinstance(value, ir.Expression) or value.instruction.opcode != "addrspacecast":
        return False
    source = value.instruction.operands[0]
    return value.type.space in (LDS, PRIVATE) and isinstance(source, ir.Bits) and not source.bits


def evaluate(module: ir.Module, value: ir.Value) -> Sum:
    """A scalar constant, with each alias replaced by what it stands for."""
    if isinstance(value, ir.Address):
        item = module.globals[value.name]
        if value.label:
            raise unsupported("a blockaddress on R600")
        return evaluate(module, item.value) if item.kind == "alias" and item.value is not None else Sum(0, [item], [])
    if not isinstance(value, ir.Expression):
        return Sum(value.bits if isinstance(value, ir.Bits) else 0, [], [])
    if is_null_cast(value):
        return Sum(-1, [], [])
    i = value.instruction
    first = evaluate(module, i.operands[0])
    if i.opcode in NO_OPERATION:
        return first
    if i.opcode == "getelementptr":
        return Sum(first.number + _offset(module, i), first.added, first.taken)
    if i.opcode not in ("add", "sub"):
        raise unsupported(f"this constant '{i.opcode}' in an initialiser")
    second = evaluate(module, i.operands[1])
    if i.opcode == "add":
        return Sum(first.number + second.number, first.added + second.added, first.taken + second.taken)
    return Sum(first.number - second.number, first.added + second.taken, first.taken + second.added)


def _offset(module: ir.Module, step: ir.Instruction) -> int:
    """The bytes that a constant getelementptr adds."""
    indexed, offset = types.sequence(types.ARRAY, 0, step.subject), 0
    for index in step.operands[1:]:
        if not isinstance(index, ir.Bits):
            raise unsupported("this constant 'getelementptr' in an initialiser")
        offset += module.layout.offset(indexed, signed(index.bits, index.type.element.bits))
        indexed = indexed.member(index.bits)
    return offset


def _tags(items: list[ir.Global]) -> int:
    return sum([CODE_TAG for item in items if item.attributes.get("addrspace") == str(CONSTANT)])


class ConstantPrinter(DataPrinter):
    """Constants follow the kernels, where fetch buffer 2 finds them. An address among them is tagged as in `spaces`."""

    def section_of(self, item: ir.Global, value: ir.Value) -> str:
        return "\t.text"

    def expression(self, value: ir.Value) -> str:
        total = evaluate(self.module, value)
        number = total.number + _tags(total.added) - _tags(total.taken)
        terms = [f"+{name_of(item)}" for item in total.added] + [f"-{name_of(item)}" for item in total.taken]
        if number or not terms:
            terms.append(f"{number:+}")
        return "".join(terms).removeprefix("+")
