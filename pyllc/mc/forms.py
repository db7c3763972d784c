"""What an instruction's declaration says of its text and its bits. docs/rules.md describes the notation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from types import CodeType
from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.expressions import Expr
from pyllc.mc.fragments import Operand
from pyllc.mc.kinds import Kind

FIELD: Final = re.compile(r"\{(\w+)(?::(\w+))?\}")
OPTIONAL: Final = re.compile(r"<([^>]*)>")


class Stretch:
    """Part of a syntax: `pieces` of literal text around its `operands`. An optional one is left out if all are 0."""

    def __init__(self, text: str, names: list[str], optional: bool) -> None:
        parts = FIELD.split(text)
        self.pieces: list[str] = parts[::3]
        self.operands = [names.index(name) for name in parts[1::3]]
        self.in_hex = [style == "hex" for style in parts[2::3]]
        self.optional = optional

    def is_needed(self, operands: list[Operand]) -> bool:
        if not self.optional:
            return True
        for index in self.operands:
            if operands[index] != 0:
                return True
        return False


def stretches(syntax: str, names: list[str]) -> list[Stretch]:
    parts = OPTIONAL.split(syntax)
    return [Stretch(part, names, index % 2 == 1) for index, part in enumerate(parts) if part]


class Form:
    """`names` and `kinds` are of the operands that the text shows, in its order.

    The first of `syntaxes` is written, and any is read. `guard` is a condition on the operands together.
    """

    def __init__(self, name: str, names: list[str], kinds: list[Kind], syntaxes: list[str]) -> None:
        self.name = name
        self.names = names
        self.kinds = kinds
        self.syntaxes = syntaxes
        self.written = stretches("\t" + syntaxes[0].replace(" ", "\t", 1), names)
        self.bits = ""
        self.guard: CodeType | None = None
        self.needs: list[str] = []  # Features. In each, `a|b` is either.

    def text(self, operands: list[Operand], dialect: Dialect) -> str:
        parts: list[str] = []
        for stretch in self.written:
            if not stretch.is_needed(operands):
                continue
            parts.append(stretch.pieces[0])
            for position, index in enumerate(stretch.operands):
                operand = operands[index]
                if isinstance(operand, Expr):
                    parts[-1] = parts[-1].removesuffix("#")  # It marks only numbers.
                    parts.append(dialect.operand(operand))
                elif stretch.in_hex[position] and isinstance(operand, int):
                    parts.append(hex(operand))
                else:
                    parts.append(self.kinds[index].text(operand))
                parts.append(stretch.pieces[position + 1])
        return "".join(parts)

    def compute(self, code: CodeType, operands: Sequence[Operand]) -> int:
        """An expression of the declaration. It sees each operand by its name."""
        return int(eval(code, dict(zip(self.names, operands, strict=True))))

    def fault(self, operands: list[Operand]) -> str:
        """Why these operands do not fit, if they do not. An expression is taken on trust."""
        all_known = True
        for index, operand in enumerate(operands):
            if isinstance(operand, Expr):
                all_known = False
            elif not self.kinds[index].accepts(operand):
                return f"{operand} is out of range for the operand '{self.names[index]}' ({self.kinds[index].name})"
        if all_known and self.guard is not None and not self.compute(self.guard, operands):
            return "the operands do not go together"
        return ""

    def missing_feature(self, features: frozenset[str]) -> str:
        for need in self.needs:
            if features.isdisjoint(need.split("|")):
                return need.replace("|", " or ")
        return ""


class FormTable:
    """A target's instructions, as the writers and the parser of assembly see them."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def form(self, name: str) -> Form:
        raise NotImplementedError

    def spelled(self, stem: str) -> list[Form]:
        """In the order of their declarations, those with a mnemonic that is `stem`, or that and a dot and more."""
        raise NotImplementedError
