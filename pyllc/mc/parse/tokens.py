"""The tokens of one statement, and the expressions among them, which are GNU as's."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.expressions import Ref, Term, combine, wrapped
from pyllc.mc.parse.statements import CHARACTER, STRING

NAME: Final = r"[A-Za-z_.$\x80-\U0010ffff][\w.$\x80-\U0010ffff]*"
TOKEN: Final = re.compile(
    rf"{NAME}|\d+\.\d*(?:[eE][-+]?\d+)?|\d+[eE][-+]\d+|\d\w*|{STRING}|{CHARACTER}|<<|>>|[<>=!]=|<>|&&|\|\||\S", re.ASCII
)
IS_NAME: Final = re.compile(NAME, re.ASCII)
NUMBER: Final = re.compile(r"0[xX]([0-9a-fA-F]{1,16})|0[bB]([01]{1,64})|0([0-7]{0,22})|([1-9][0-9]{0,19})")
BASES: Final = (16, 2, 8, 10)  # Of the groups of that pattern.
NUMBERED_LABEL: Final = re.compile(r"([0-9]{1,9})([bf])")
ESCAPE: Final = re.compile(rb"\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]+)|(.))", re.S)
ESCAPED: Final = {b"b": 8, b"t": 9, b"n": 10, b"v": 11, b"f": 12, b"r": 13}
# Higher binds tighter. It is not C's order: `1 + 2 & 4` adds last.
PRECEDENCE: Final = {
    "*": 6, "/": 6, "%": 6, "<<": 6, ">>": 6, "|": 5, "&": 5, "^": 5, "+": 4, "-": 4,
    "==": 3, "!=": 3, "<>": 3, "<": 3, "<=": 3, ">": 3, ">=": 3, "&&": 2, "||": 1,
}  # fmt: skip
MOST_OPERATORS: Final = 200  # In one expression. It keeps recursion shallow.


class BadSyntax(Exception):
    """A statement is not what it should be. The parser adds where."""


class Names:
    """What the names in expressions stand for."""

    def __init__(self) -> None:
        self.constants: dict[str, int] = {}
        self.label_counts: dict[int, int] = {}  # How often each numbered label, such as `1:`, has been defined.
        self.registers: re.Pattern[str] | None = None  # Names that are no symbols in an instruction, unless quoted.

    def numbered_label(self, number: int, ahead: bool) -> str:
        """The symbol for `1b`, or for `1f`. A name that starts with a NUL is nobody else's."""
        count = self.label_counts.get(number, 0)
        if not ahead and not count:
            raise BadSyntax(f"there is no label {number} before this")
        return f"\0{number}: number {count + 1 if ahead else count}"


def _unescaped(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, other = escape.groups()
    if other is not None:
        return bytes([ESCAPED.get(other, other[0])])
    return bytes([int(octal, 8) & 0xFF if octal else int(hexadecimal[-2:], 16)])


def string_bytes(body: str) -> bytes:
    return ESCAPE.sub(_unescaped, body.encode(errors="surrogateescape"))


class Tokens:
    def __init__(self, text: str, names: Names) -> None:
        self.words: list[str] = TOKEN.findall(text)
        self.at = 0
        self.names = names
        self._operators = 0
        self._in_instruction = False

    def peek(self, ahead: int = 0) -> str:
        """The next token, or "" at the end."""
        return self.words[self.at + ahead] if self.at + ahead < len(self.words) else ""

    def take(self) -> str:
        word = self.peek()
        if word:
            self.at += 1
        return word

    def accept(self, word: str) -> bool:
        if self.peek() != word:
            return False
        self.take()
        return True

    def unexpected(self, wanted: str) -> BadSyntax:
        return BadSyntax(f"expected {wanted}" + (f", not '{self.peek()}'" if self.peek() else ""))

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(f"'{word}'" if word else "the end of the statement")

    def at_string(self) -> bool:
        return len(self.peek()) > 1 and self.peek().startswith('"')

    def string(self) -> bytes:
        if not self.at_string():
            raise self.unexpected("a string")
        return string_bytes(self.take()[1:-1])

    def name(self) -> str:
        """A symbol's, which may be in quotes."""
        if self.at_string() and len(self.peek()) > 2 and "\0" not in self.peek():
            return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])
        if not IS_NAME.fullmatch(self.peek()):
            raise self.unexpected("a name")
        return self.take()

    def number(self, low: int = -(1 << 63), high: int = (1 << 63) - 1) -> int:
        """An expression that must be known now."""
        value = self.expression()
        if not isinstance(value, int):
            raise BadSyntax("expected a constant")
        if not low <= value <= high:
            raise BadSyntax(f"{value} is not between {low} and {high}")
        return value

    def operand(self) -> Term | None:
        """An instruction's expression, if one is next."""
        self._in_instruction = True
        try:
            return self.expression()
        except BadSyntax:
            return None
        finally:
            self._in_instruction = False

    def expression(self) -> Term:
        """It may have a modifier before it, as `:lo12:table+4` has."""
        self._operators = 0
        if not self.accept(":"):
            return self._binary(1)
        modifier = self.name().lower()
        self.expect(":")
        term = self._binary(1)
        if not isinstance(term, Ref) or term.modifier:
            raise BadSyntax(f":{modifier}: needs a symbol")
        return Ref(term.name, term.addend, modifier)

    def _binary(self, least: int) -> Term:
        left = self._unary()
        while PRECEDENCE.get(self.peek(), 0) >= least:
            operator = self.take()
            right = self._binary(PRECEDENCE[operator] + 1)
            try:
                left = combine("!=" if operator == "<>" else operator, left, right)
            except ArithmeticError as error:
                raise BadSyntax(str(error)) from None
        return left

    def _unary(self) -> Term:
        self._operators += 1
        if self._operators > MOST_OPERATORS:
            raise BadSyntax("the expression is too long")
        if self.accept("("):
            inner = self._binary(1)
            self.expect(")")
            return inner
        if self.accept("+"):
            return self._unary()
        if self.accept("-"):
            return combine("-", 0, self._unary())
        if self.accept("~"):
            return combine("^", self._unary(), -1)
        if self.accept("!"):
            return combine("&", combine("==", self._unary(), 0), 1)
        return self._primary()

    def _primary(self) -> Term:
        word = self.peek()
        if number := NUMBER.fullmatch(word):
            self.take()
            group = number.lastindex or 1
            value = int(number[group] or "0", BASES[group - 1])
            if value >> 64:
                raise BadSyntax(f"{word} has more than 64 bits")
            return wrapped(value)
        if NUMBERED_LABEL.fullmatch(word):
            return self._numbered_label(self.take())
        if len(word) > 1 and word.startswith("'"):
            return string_bytes(self.take()[1:])[0]
        return self._symbol()

    def _numbered_label(self, word: str) -> Term:
        return Ref(self.names.numbered_label(int(word[:-1]), word.endswith("f")))

    def _symbol(self) -> Term:
        """It may have a modifier after it, as `counter@TPOFF` has."""
        registers = self.names.registers
        if self._in_instruction and registers is not None and registers.fullmatch(self.peek()):
            raise BadSyntax("expected an expression, not a register")
        if not self.at_string() and not IS_NAME.fullmatch(self.peek()):
            raise self.unexpected("an expression")
        name = self.name()
        if self.accept("@"):
            return Ref(name, 0, self.name().upper())
        return self.names.constants.get(name, Ref(name))
