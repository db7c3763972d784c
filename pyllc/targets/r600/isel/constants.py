"""Evaluates the constant expressions of the IR: aliases, and the addresses in constant tables."""

from __future__ import annotations

from pyllc.emit.data import NO_OPERATION
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mir.types import signed
from pyllc.support.errors import unsupported
from pyllc.targets.r600.memories import LDS, PRIVATE


class Sum:
    """A number, plus the addresses of some globals, less those of others."""

    def __init__(self, number: int, added: list[ir.Global], subtracted: list[ir.Global]) -> None:
        self.number = number
        self.added = added
        self.subtracted = subtracted


def is_null_cast(value: ir.Value) -> bool:
    """Whether it casts a null pointer to LDS or private memory. Zero is an address there, and null is -1."""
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
        if item.kind == "alias" and item.value is not None:
            return evaluate(module, item.value)
        return Sum(0, [item], [])
    if not isinstance(value, ir.Expression):
        return Sum(value.bits if isinstance(value, ir.Bits) else 0, [], [])
    if is_null_cast(value):
        return Sum(-1, [], [])
    return _evaluate_operation(module, value.instruction)


def _evaluate_operation(module: ir.Module, i: ir.Instruction) -> Sum:
    first = evaluate(module, i.operands[0])
    if i.opcode in NO_OPERATION:
        return first
    if i.opcode == "getelementptr":
        return Sum(first.number + _offset(module, i), first.added, first.subtracted)
    if i.opcode not in ("add", "sub"):
        raise unsupported(f"this constant '{i.opcode}' in an initialiser")
    second = evaluate(module, i.operands[1])
    if i.opcode == "add":
        return Sum(first.number + second.number, first.added + second.added, first.subtracted + second.subtracted)
    return Sum(first.number - second.number, first.added + second.subtracted, first.subtracted + second.added)


def _offset(module: ir.Module, step: ir.Instruction) -> int:
    """The bytes that a constant getelementptr adds."""
    indexed, offset = types.sequence(types.ARRAY, 0, step.subject), 0
    for index in step.operands[1:]:
        if not isinstance(index, ir.Bits):
            raise unsupported("this constant 'getelementptr' in an initialiser")
        offset += module.layout.offset(indexed, signed(index.bits, index.type.element.bits))
        indexed = indexed.member(index.bits)
    return offset
