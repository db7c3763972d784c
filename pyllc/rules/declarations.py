"""Turns `inst` and `pseudo` statements into opcodes, each when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable

from pyllc.mir.machine import InstructionSet, Registers
from pyllc.mir.opcodes import TRAITS, Opcode, OperandInfo
from pyllc.rules.source import Statement


class DeclaredSet(InstructionSet):
    """`declared` has the statements by name. `read_more` reads the files that were put off."""

    def __init__(self, registers: Registers, read_more: Callable[[], None]) -> None:
        super().__init__(registers)
        self.declared: dict[str, Statement] = {}
        self.read_more = read_more

    def names(self) -> list[str]:
        return [*self.opcodes, *self.declared]

    def find(self, name: str) -> Opcode | None:
        opcode = super().find(name)
        if opcode is None and name not in self.declared:
            self.read_more()
        if opcode is None and name in self.declared:
            opcode = self.opcodes[name] = declare(self.declared[name], self.registers)
        return opcode


def declare(statement: Statement, registers: Registers) -> Opcode:
    """The opcode of `inst NAME defs = uses "syntax" traits` or `pseudo NAME signature traits`."""
    text = statement.text
    if text.startswith("pseudo "):
        _, name, signature, *words = text.split()
        return Opcode(name, " ".join(words), signature)
    start, end = text.find('"'), text.rfind('"')
    _, name, *operands = text[:start].split()
    words = text[end + 1 :].split()
    if start == end or "=" not in operands:
        raise statement.error('expected: inst NAME defs = uses "syntax" traits')
    for word in words:
        if "=" not in word and word not in TRAITS:
            raise statement.error(f"unknown trait '{word}'")
    opcode = Opcode(name, " ".join(words))
    opcode.syntax = text[start + 1 : end]
    opcode.tags = {word.partition("=")[0]: word.partition("=")[2] for word in words if "=" in word}
    opcode.size = int(opcode.tags.get("size", "0"))
    roles = opcode.defs
    for operand in operands:
        if operand == "=":
            roles = opcode.uses
        else:
            roles.append(_role(operand, opcode, registers, statement))
            opcode.constrained = opcode.constrained or roles[-1].early or roles[-1].tied >= 0
    return opcode


def _role(operand: str, opcode: Opcode, registers: Registers, statement: Statement) -> OperandInfo:
    """`name`, `name:class`, `name:class?` (or the zero register), `&name:class` (early) or `name:def` (tied)."""
    name, _, kind = operand.partition(":")
    role = OperandInfo(name.lstrip("&"), registers.classes.get(kind.rstrip("?")))
    role.early, role.takes_zero = name.startswith("&"), kind.endswith("?")
    for index, result in enumerate(opcode.defs):
        if role.cls is None and result.name == kind:
            role.cls, role.tied = result.cls, index
    if kind and role.cls is None:
        raise statement.error(f"unknown register class '{kind}'")
    return role
