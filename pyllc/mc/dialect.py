"""How a target's assembly spells what is not an instruction: comments, symbols, expressions and operands."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.expressions import HERE, Binary, Expr, Ref, Term
from pyllc.mc.kinds import Kind, Register, plain_number
from pyllc.support.errors import CompileError

PLAIN_NAME: Final = re.compile(r"[A-Za-z_][\w.$]*|\.[\w.$]+", re.ASCII)
UNPRINTABLE: Final = re.compile(r"[\0\n\r]")
ESCAPES: Final = {byte: f"\\{byte:03o}" for byte in range(256) if not 32 <= byte < 127} | {34: '\\"', 92: "\\\\"}


def string_literal(data: bytes) -> str:
    return '"' + data.decode("latin-1").translate(ESCAPES) + '"'


def quoted(name: str) -> str:
    """Whatever a name holds, it stays a name."""
    if PLAIN_NAME.fullmatch(name):
        return name
    if UNPRINTABLE.search(name):
        raise CompileError(f"assembly cannot express the name {name!r}")
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Dialect:
    """Each target has one. `kinds` are the kinds of operand that its declarations name."""

    def __init__(self, comment: str, kinds: list[Kind]) -> None:
        self.comment = comment
        self.separator = ";"  # Between statements on one line.
        self.kinds = {kind.name: kind for kind in kinds}

    def kind(self, name: str) -> Kind | None:
        return self.kinds.get(name) or plain_number(name)

    def register_kind(self, cls: str, names: list[str], variant: str, style: str) -> Kind:
        """For the operand `n:cls+variant`, which the syntax writes as `{n:style}`. `names` are those of the class."""
        return Register(cls, (len(names) - 1).bit_length(), dict(enumerate(names)))

    def bits(self, declared: str) -> str:
        """A `bits` clause, with any words of the target's own replaced."""
        return declared

    def padding(self, size: int) -> bytes:
        """What code is aligned with: no-ops, as far as they fit."""
        return bytes(size)

    def dwarf_register(self, number: int) -> str:
        """As a CFI directive names it."""
        return str(number)

    def assignment(self, name: str, value: str) -> str:
        return f"\t.set\t{name}, {value}"

    def reference(self, symbol: Ref) -> str:
        text = HERE if symbol.name == HERE else quoted(symbol.name)
        if symbol.modifier:
            text += f"@{symbol.modifier}"
        return f"{text}{symbol.addend:+}" if symbol.addend else text

    def operand(self, term: Term) -> str:
        """An expression in an instruction."""
        return self.term(term)

    def term(self, term: Term) -> str:
        if isinstance(term, Ref):
            return self.reference(term)
        if isinstance(term, Binary):
            is_sum = term.operator in ("+", "-") and _is_sum(term.left)
            left = self.term(term.left) if is_sum else self._factor(term.left)
            return f"{left}{term.operator}{self._factor(term.right)}"
        return "?" if isinstance(term, Expr) else str(term)  # Only the page shows one that is deferred.

    def _factor(self, term: Term) -> str:
        is_one_word = (isinstance(term, Ref) and not term.addend) or (isinstance(term, int) and term >= 0)
        return self.term(term) if is_one_word else f"({self.term(term)})"


def _is_sum(term: Term) -> bool:
    """Whether it needs no parentheses ahead of a `+` or a `-`."""
    return not isinstance(term, Binary) or term.operator in ("+", "-")
