"""The text of `.rules` files: statements, `each` templates and S-expressions. docs/rules.md describes the language."""

from __future__ import annotations

import os
import re
from typing import Final

from pyllc.errors import CompileError

TOKEN: Final = re.compile(r"(?:[^\s(){}]|\{[^}]*\})+|[()]")


class Statement:
    def __init__(self, text: str, file: str, line: int) -> None:
        self.text = text
        self.file = file
        self.line = line

    @property
    def origin(self) -> str:
        """The file with its folder, and the line."""
        return f"{'/'.join(self.file.split(os.sep)[-2:])}:{self.line}"

    def error(self, reason: str) -> CompileError:
        return CompileError(reason, self.file, self.line, 0, self.text)


def statements(text: str, file: str, sets: dict[str, str]) -> list[Statement]:
    """With templates expanded. `sets` has the named lists of rows, and takes this file's."""
    lines: list[tuple[int, int, str]] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if line.startswith(("if ", "=>", "(", '"')) or (lines and lines[-1][2].endswith(",")):
            indent, start, before = lines.pop()
            lines.append((indent, start, f"{before} {line}"))
        elif line and not line.startswith(";"):
            lines.append((len(raw) - len(raw.lstrip()), number, line))
    found: list[Statement] = []
    _expand(lines, [], file, sets, found)
    return found


def _expand(
    lines: list[tuple[int, int, str]],
    bound: list[tuple[str, str]],
    file: str,
    sets: dict[str, str],
    out: list[Statement],
) -> None:
    at = 0
    while at < len(lines):
        indent, number, line = lines[at]
        at += 1
        for name, value in bound:
            line = line.replace(name, value)
        if line.startswith("set "):
            name, _, rows = line[4:].partition(" = ")
            sets[name] = rows
        elif line.startswith("each "):
            start = at
            while at < len(lines) and lines[at][0] > indent:
                at += 1
            header, _, rows = line[5:].partition(" in ")
            names = ["$" + name for name in header.split()]
            for row in ",".join([sets.get(row.strip(), row) for row in rows.split(",")]).split(","):
                values = ["" if value == "-" else value for value in row.split()]
                if len(values) < len(names):
                    raise Statement(line, file, number).error(f"the row '{row.strip()}' is too short")
                longest_first = sorted([*bound, *zip(names, values, strict=False)], reverse=True)
                _expand(lines[start:at], longest_first, file, sets, out)
        else:
            out.append(Statement(line, file, number))


class Term:
    """A word, or `(head items...)`. `name@` before either binds it, and `:` after the word or head qualifies it."""

    def __init__(self, word: str, items: list[Term] | None, name: str = "") -> None:
        self.word = word
        self.items = items
        self.name = name
        cut = word.rfind("}") + 1
        head, *self.qualifiers = word[cut:].split(":")
        self.head = word[:cut] + head

    @property
    def key(self) -> str:
        return self.word if self.items is None else f"({self.word} {' '.join([item.key for item in self.items])})"


def parse_term(text: str, statement: Statement) -> Term:
    stack: list[list[Term]] = [[]]
    names: list[str] = []
    name = ""
    for token in TOKEN.findall(text):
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
