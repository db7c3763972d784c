"""Macros, repetitions and conditions: the directives that decide which statements there are."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.parse.statements import STRING, Statement, statements
from pyllc.mc.parse.tokens import NAME, BadSyntax, Names, Tokens

HEAD: Final = re.compile(rf"(?:(?:{NAME}|\d+)\s*:\s*)*(\.?\w*)\s*(.*)", re.ASCII | re.S)
REFERENCE: Final = re.compile(r"\\(?:\(\)|(@|\w+))")
PARAMETER: Final = re.compile(rf"(\w+)(?::(req|vararg))?(?:\s*=\s*({STRING}|[^\s,]*))?")
ARGUMENT_PIECE: Final = re.compile(rf"{STRING}|\s+|[\w.$]+|.", re.S)
OPERATORS: Final = frozenset("+-*/%<>=&|^")
REPEATS: Final = (".rept", ".irp", ".irpc")
NUMERIC_TESTS: Final[dict[str, Callable[[int], bool]]] = {
    ".if": lambda n: n != 0, ".ifne": lambda n: n != 0, ".ifeq": lambda n: n == 0, ".ifgt": lambda n: n > 0,
    ".ifge": lambda n: n >= 0, ".iflt": lambda n: n < 0, ".ifle": lambda n: n <= 0, ".elseif": lambda n: n != 0,
}  # fmt: skip
# These end a macro that calls itself for ever.
MOST_EXPANDED_TEXT: Final = 10_000_000
DEEPEST_EXPANSION: Final = 1000


def head(statement: Statement) -> tuple[str, str]:
    """Its first word after any labels, in lower case, and the rest."""
    parts = HEAD.fullmatch(statement.text)
    assert parts is not None
    return parts[1].lower(), parts[2]


def arguments(text: str) -> list[str]:
    """A comma parts two. So does a space, unless it is in brackets or beside an operator."""
    pieces: list[str] = ARGUMENT_PIECE.findall(text.strip())
    found, depth = [""], 0
    for index, piece in enumerate(pieces):
        if piece in ("(", "["):
            depth += 1
        elif piece in (")", "]"):
            depth -= 1
        if depth > 0 or not (piece.isspace() or piece == ","):
            found[-1] += piece
        elif piece == "," or not {pieces[index - 1], pieces[index + 1]} & {",", *OPERATORS}:
            found.append("")
    return [word[1:-1] if re.fullmatch(STRING, word) else word for word in found] if pieces else []


class Macro:
    def __init__(self, parameters: str, body: list[Statement]) -> None:
        self.parameters: list[tuple[str, str, str]] = PARAMETER.findall(parameters)  # Name, qualifier and default.
        self.body = body

    def bind(self, text: str) -> dict[str, str]:
        given: dict[str, str] = {}
        names = [name for name, _, _ in self.parameters]
        words = arguments(text)
        for index, word in enumerate(words):
            name, equals, value = word.partition("=")
            if equals and name in names:
                given[name] = value
            elif index >= len(names):
                raise BadSyntax("the macro has too many arguments")
            elif self.parameters[index][1] == "vararg":
                given[names[index]] = ",".join(words[index:])
                break
            else:
                given[names[index]] = word
        for name, qualifier, default in self.parameters:
            if qualifier == "req" and not given.get(name):
                raise BadSyntax(f"the macro needs its argument '{name}'")
            given[name] = given.get(name) or default.strip('"')
        return given


class Expander:
    """Hands out statements one at a time, as a condition may ask about those before it."""

    def __init__(self, dialect: Dialect, names: Names, is_defined: Callable[[str], bool]) -> None:
        self.dialect = dialect
        self.names = names
        self.is_defined = is_defined
        self.macros: dict[str, Macro] = {}
        self._waiting: list[list[Statement]] = []  # The text's, then each open expansion's. Each has its last first.
        self._macro_levels: list[tuple[int, int]] = []  # For each open macro: the expansions and conditions outside it.
        self._open_conditions = 0
        self._calls = 0
        self._expanded = 0

    def start(self, text: str) -> None:
        self._waiting = [statements(text, self.dialect)[::-1]]

    def next(self) -> Statement | None:
        while self._waiting and not self._waiting[-1]:
            self._waiting.pop()
            if self._macro_levels and self._macro_levels[-1][0] == len(self._waiting):
                self._macro_levels.pop()
        return self._waiting[-1].pop() if self._waiting else None

    def finish(self) -> None:
        if self._open_conditions:
            raise BadSyntax("an .if has no .endif")

    def handle(self, word: str, rest: str) -> bool:
        """Acts on a statement, if it is one of those that this class is for."""
        if word in self.macros:
            self._call(self.macros[word], rest)
        elif word == ".macro":
            self._define(rest)
        elif word == ".purgem":
            self.macros.pop(rest.strip().lower(), None)
        elif word == ".exitm" and self._macro_levels:
            level, self._open_conditions = self._macro_levels.pop()
            del self._waiting[level:]
        elif word in REPEATS:
            self._repeat(word, rest)
        elif word.startswith(".if"):
            self._choose(word, rest)
        elif word in (".else", ".elseif", ".endif") and self._open_conditions:  # The branch that was taken ends.
            self._open_conditions -= 1
            while word != ".endif":
                word = self._skip_branch()[0]
        else:
            return False
        return True

    def _take(self, closer: str) -> Statement:
        if not self._waiting[-1]:
            raise BadSyntax(f"there is no {closer} for this")
        return self._waiting[-1].pop()

    def _body(self, openers: tuple[str, ...], closer: str) -> list[Statement]:
        body: list[Statement] = []
        depth = 1
        while True:
            statement = self._take(closer)
            word = head(statement)[0]
            if word in openers:
                depth += 1
            elif word == closer:
                depth -= 1
            if not depth:
                labels = statement.text[: statement.text.lower().rfind(closer)]
                return [*body, Statement(labels, statement.line)]
            body.append(statement)

    def _push(self, body: list[Statement], bindings: list[dict[str, str]]) -> None:
        """Makes the body come next, once for each set of arguments."""
        made: list[Statement] = []
        for bound in bindings:
            for statement in body:
                text = _substituted(statement.text, bound)
                self._expanded += len(text) + 1
                if self._expanded > MOST_EXPANDED_TEXT or len(self._waiting) > DEEPEST_EXPANSION:
                    raise BadSyntax("macros and repetitions make too much text")
                made += [Statement(each.text, statement.line) for each in statements(text, self.dialect)]
        self._waiting.append(made[::-1])

    def _define(self, rest: str) -> None:
        named = re.match(rf"\s*({NAME})", rest)
        if named is None or named[1].lower() in self.macros:
            raise BadSyntax("a macro needs a name that no other has")
        self.macros[named[1].lower()] = Macro(rest[named.end() :], self._body((".macro",), ".endm"))

    def _call(self, macro: Macro, rest: str) -> None:
        self._macro_levels.append((len(self._waiting), self._open_conditions))
        self._push(macro.body, [{**macro.bind(rest), "@": str(self._calls)}])
        self._calls += 1

    def _repeat(self, word: str, rest: str) -> None:
        bindings: list[dict[str, str]]
        if word == ".rept":
            bindings = [{}] * self._number(rest, 0, MOST_EXPANDED_TEXT)
        else:
            name, *values = arguments(rest) or [""]
            bindings = [{name: value} for value in (values if word == ".irp" else list("".join(values))) or [""]]
        self._push(self._body(REPEATS, ".endr"), bindings)

    def _number(self, text: str, low: int = -(1 << 63), high: int = (1 << 63) - 1) -> int:
        tokens = Tokens(text, self.names)
        value = tokens.number(low, high)
        tokens.expect("")
        return value

    def _holds(self, word: str, rest: str) -> bool:
        if word in NUMERIC_TESTS:
            return NUMERIC_TESTS[word](self._number(rest))
        if word in (".ifdef", ".ifndef", ".ifnotdef"):
            return self.is_defined(Tokens(rest, self.names).name()) == (word == ".ifdef")
        if word in (".ifb", ".ifnb"):
            return (not rest.strip()) == (word == ".ifb")
        if word in (".ifc", ".ifnc", ".ifeqs", ".ifnes"):
            left, _, right = rest.partition(",")
            return (left.strip() == right.strip()) == (word in (".ifc", ".ifeqs"))
        raise BadSyntax("pyllc does not know this directive")

    def _choose(self, word: str, rest: str) -> None:
        """Skips to the branch that is taken."""
        while word != ".else" and not self._holds(word, rest):
            word, rest = self._skip_branch()
            if word == ".endif":
                return
        self._open_conditions += 1

    def _skip_branch(self) -> tuple[str, str]:
        """Gives the `.else`, `.elseif` or `.endif` that ends it."""
        depth = 0
        while True:
            word, rest = head(self._take(".endif"))
            if not depth and word in (".else", ".elseif", ".endif"):
                return word, rest
            if word.startswith(".if"):
                depth += 1
            elif word == ".endif":
                depth -= 1


def _substituted(text: str, bound: dict[str, str]) -> str:
    """`\\name` is an argument, `\\@` counts the calls of macros, and `\\()` only ends a name."""
    if not bound:
        return text
    return REFERENCE.sub(lambda found: bound.get(found[1], found[0]) if found[1] else "", text)
