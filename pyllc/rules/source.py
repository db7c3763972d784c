"""The text of `.rules` files: statements, `each` templates and S-expressions. docs/rules.md describes the language."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import Final

from pyllc.support.errors import CompileError

CONTINUATIONS: Final = ("if ", "worth ", "=>", "(", '"', ": ")
CLAUSES: Final = ("bits ", "means ")  # Of a declaration. Few runs need them, so their templates are filled in late.
NO_CLAUSES: Final[dict[str, str]] = {}
TOKEN: Final = r"(?:[^\s(){}]+|\{[^}]*\})+|[()]"


class Statement:
    """One declaration or rule, as expanded. The expansions of a template share its line."""

    def __init__(self, text: str, file: str, line: int) -> None:
        self.text = text
        self.file = file
        self.line = line
        self.clauses: dict[str, str] = NO_CLAUSES
        self.bound: dict[str, str] = NO_CLAUSES  # What the templates around it bind.

    def clause(self, keyword: str) -> str:
        return self.substituted(self.clauses.get(keyword, ""))

    def substituted(self, text: str) -> str:
        first, *rest = text.split("${")
        pieces = [first]
        for piece in rest:
            name, _, after = piece.partition("}")
            if name not in self.bound:
                raise self.error(f"no `each` around this line binds '{name}'")
            pieces.append(self.bound[name])
            pieces.append(after)
        return "".join(pieces)

    @property
    def origin(self) -> str:
        """Such as `combine/combines.rules:19`."""
        return f"{_short_name(self.file)}:{self.line}"

    def error(self, reason: str) -> CompileError:
        return CompileError(reason, self.file, self.line, 0, self.text)


@cache
def _short_name(file: str) -> str:
    """With its folder. One that is only called `rules` says nothing, and is left out."""
    *path, name = file.split(os.sep)
    folders = [folder for folder in path if folder != "rules"]
    return "/".join(folders[-1:] + [name])


class Line:
    """A statement before its templates are expanded, with its continuation lines joined."""

    def __init__(self, indent: int, number: int, text: str) -> None:
        self.indent = indent
        self.number = number
        self.text = text
        self.clauses: dict[str, str] = {}


def statements(text: str, file: str, sets: dict[str, str]) -> list[Statement]:
    """A file's statements, with templates expanded. `sets` has the named lists of rows, and takes this file's."""
    lines: list[Line] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip().expandtabs(1)
        if lines and line.startswith(CLAUSES):
            keyword, _, rest = line.partition(" ")
            earlier = lines[-1].clauses.get(keyword)
            lines[-1].clauses[keyword] = rest if earlier is None else f"{earlier}; {rest}"
        elif lines and (line.startswith(CONTINUATIONS) or lines[-1].text.endswith(",")):
            lines[-1].text += f" {line}"
        elif line and not line.startswith(";"):
            lines.append(Line(len(raw) - len(raw.lstrip()), number, line))
    templates = Templates(file, sets)
    templates.expand(lines, {})
    return templates.statements


class Templates:
    """Expands `each NAMES in ROWS`: the lines indented under it are repeated for each row, with `${NAME}` replaced."""

    def __init__(self, file: str, sets: dict[str, str]) -> None:
        self.file = file
        self.sets = sets
        self.statements: list[Statement] = []

    def expand(self, lines: list[Line], bound: dict[str, str]) -> None:
        at = 0
        while at < len(lines):
            line = lines[at]
            at += 1
            statement = Statement(line.text, self.file, line.number)
            statement.clauses, statement.bound = line.clauses, bound
            statement.text = statement.substituted(line.text)
            if statement.text.startswith("set "):
                name, _, rows = statement.text[4:].partition(" = ")
                self.sets[name] = rows
            elif statement.text.startswith("each "):
                start = at
                while at < len(lines) and lines[at].indent > line.indent:
                    at += 1
                self._repeat(statement, lines[start:at], bound)
            else:
                self.statements.append(statement)

    def _repeat(self, each: Statement, body: list[Line], bound: dict[str, str]) -> None:
        header, _, listed = each.text[5:].partition(" in ")
        names = header.split()
        for item in listed.split(","):
            for row in self.sets.get(item.strip(), item).split(","):
                values = row.split()
                if len(values) < len(names):
                    raise each.error(f"the row '{row.strip()}' is too short")
                inner = dict(bound)
                for name, value in zip(names, values, strict=False):
                    inner[name] = "" if value == "-" else value
                self.expand(body, inner)


class Term:
    """A word, or `(head items...)`. `name@` before either binds it, and `:` after the word or head qualifies it."""

    def __init__(self, word: str, items: list[Term] | None, name: str = "") -> None:
        self.word = word
        self.items = items
        self.name = name
        colon = word.find(":", word.rfind("}") + 1)
        self.head = word if colon < 0 else word[:colon]
        self.qualifiers = [] if colon < 0 else word[colon + 1 :].split(":")

    @property
    def key(self) -> str:
        """Its text, without the names that it binds."""
        return self.word if self.items is None else f"({self.word} {' '.join([item.key for item in self.items])})"


def _tokens(text: str) -> list[str]:
    """Without braces, spaces and brackets are all that separate them."""
    if "{" in text or "}" in text:
        return re.findall(TOKEN, text)
    return text.replace("(", " ( ").replace(")", " ) ").split()


def parse_term(text: str, statement: Statement) -> Term:
    stack: list[list[Term]] = [[]]
    names: list[str] = []
    name = ""
    for token in _tokens(text):
        if token == "(":
            stack.append([])
            names.append(name)
        elif token == ")" and names and stack[-1]:
            items = stack.pop()
            stack[-1].append(Term(items[0].word, items[1:], names.pop()))
        elif token == ")":
            raise statement.error("unexpected ')'")
        elif not token.endswith("@"):
            stack[-1].append(Term(token, None))
        name = token[:-1] if token.endswith("@") else ""
    if len(stack) != 1 or len(stack[0]) != 1:
        raise statement.error(f"'{text.strip()}' is not one term with matching brackets")
    return stack[0][0]
