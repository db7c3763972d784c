"""Turns `inst` and `pseudo` statements into opcodes, each when it is first asked for."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.forms import FIELD, Form
from pyllc.mc.kinds import Kind
from pyllc.mir.machine import InstructionSet, Registers
from pyllc.mir.opcodes import TRAITS, Opcode, OperandInfo
from pyllc.rules.source import Statement

MNEMONIC_STEM: Final = r'"(\.?\w+)[^"]*"'


class DeclaredSet(InstructionSet):
    """`declared` has the statements by name. `read_more` reads the files that were put off."""

    def __init__(self, registers: Registers, dialect: Dialect, read_more: Callable[[], None]) -> None:
        super().__init__(registers, dialect)
        self.declared: dict[str, Statement] = {}
        self.read_more = read_more
        self._by_stem: dict[str, list[str]] = {}

    def names(self) -> list[str]:
        return [*self.opcodes, *self.declared]

    def find(self, name: str) -> Opcode | None:
        opcode = super().find(name)
        if opcode is None and name not in self.declared:
            self.read_more()
        if opcode is None and name in self.declared:
            opcode = self.opcodes[name] = Declaration(self.declared[name], self).opcode()
            opcode.meaning = self.declared[name].clause("means")
        return opcode

    def spelled(self, stem: str) -> list[Form]:
        if not self._by_stem:
            self.read_more()
            for name, statement in self.declared.items():
                for each in set(re.findall(MNEMONIC_STEM, statement.text)):
                    self._by_stem.setdefault(each, []).append(name)
        return [self.form(name) for name in self._by_stem.get(stem, [])]


class Declaration:
    """One of these:

    inst NAME defs = uses "syntax"... traits [if GUARD]
    pseudo NAME defs = uses : traits
    pseudo NAME signature traits
    """

    def __init__(self, statement: Statement, isa: InstructionSet) -> None:
        self.statement = statement
        self.isa = isa
        self.variants: dict[str, str] = {}  # By operand: the `sp` of `n:x+sp`.

    def opcode(self) -> Opcode:
        text, _, guard = self.statement.text.partition(" if ")
        if text.startswith("pseudo "):
            return self._pseudo(text)
        head, *rest = text.split('"')
        if len(rest) % 2 or not rest or "=" not in head.split():
            raise self.statement.error('expected: inst NAME defs = uses "syntax" traits')
        opcode = self._with_operands(head.split()[1:], rest[-1].split())
        form = opcode.form = self._form(opcode, rest[::2])
        form.bits = self.statement.clause("bits")
        form.guard = compile(guard.strip(), opcode.name, "eval") if guard else None
        form.needs = list(dict.fromkeys(_listed(opcode, "needs") + [kind.needs for kind in form.kinds if kind.needs]))
        return opcode

    def _pseudo(self, text: str) -> Opcode:
        head, _, traits = text.partition(" : ")
        words = head.split()[1:]
        if "=" not in words:
            return Opcode(words[0], " ".join(words[2:]), words[1])
        opcode = self._with_operands(words, traits.split())
        opcode.pseudo = True
        return opcode

    def _with_operands(self, head: list[str], words: list[str]) -> Opcode:
        for word in words:
            if "=" not in word and word not in TRAITS:
                raise self.statement.error(f"unknown trait '{word}'")
        opcode = Opcode(head[0], " ".join(words))
        opcode.tags = {word.partition("=")[0]: word.partition("=")[2] for word in words if "=" in word}
        opcode.size = int(opcode.tags.get("size", "0"))
        opcode.marker = opcode.tags.get("size") == "0"
        opcode.reads, opcode.writes = _listed(opcode, "reads"), _listed(opcode, "writes")
        roles = opcode.defs
        for operand in head[1:]:
            if operand == "=":
                roles = opcode.uses
            else:
                roles.append(self._role(operand, opcode))
                opcode.constrained = opcode.constrained or roles[-1].early or roles[-1].tied >= 0
        return opcode

    def _role(self, operand: str, opcode: Opcode) -> OperandInfo:
        """`name`, `name:kind`, `name:class`, `name:class+variant`, `name:class?`, `&name:class` or `name:def`."""
        name, _, declared = operand.partition(":")
        word, _, variant = declared.rstrip("?").partition("+")
        role = OperandInfo(name.lstrip("&"), self.isa.registers.classes.get(word))
        role.early, role.takes_zero = name.startswith("&"), declared.endswith("?")
        self.variants[role.name] = variant
        for index, result in enumerate(opcode.defs):
            if role.cls is None and result.name == word:
                role.cls, role.tied = result.cls, index
        if word and role.cls is None:
            role.kind = self.isa.dialect.kind(word)
            if role.kind is None:
                raise self.statement.error(f"unknown register class or kind '{word}'")
        return role

    def _form(self, opcode: Opcode, syntaxes: list[str]) -> Form:
        roles = opcode.defs + opcode.uses
        declared = [role.name for role in roles]
        styles: dict[str, str] = dict(FIELD.findall(syntaxes[0]))
        kinds: list[Kind] = []
        for name, style in styles.items():
            if name not in declared:
                raise self.statement.error(f"the syntax has '{name}', which is no operand")
            role = roles[declared.index(name)]
            if role.cls is not None:
                role.kind = self.isa.dialect.register_kind(role.cls.name, role.cls.names, self.variants[name], style)
            if role.kind is None:
                raise self.statement.error(f"the operand '{name}' needs a kind")
            opcode.shown.append(declared.index(name))
            kinds.append(role.kind)
        return Form(opcode.name, list(styles), kinds, syntaxes)


def _listed(opcode: Opcode, tag: str) -> list[str]:
    return opcode.tags[tag].split(",") if tag in opcode.tags else []
