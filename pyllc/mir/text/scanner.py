"""The tokens of one line of machine IR, and errors that point at them."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.text.saved import symbol_name
from pyllc.support.errors import CompileError, suggestion

TOKEN: Final = re.compile(
    r'[#;].*|@?"(?:\\.|[^"\\])*"|::|INLINEASM\S*|@[\w.$]+|[-+]?\d[\w.]*(?:-\d+)?|[%$!]?[\w.]+(?:-[a-z]+)*|\S'
)


class Scanner:
    def __init__(self) -> None:
        self.line = ""
        self.number = 0
        self.tokens: list[str] = []  # An empty one ends them.
        self.columns: list[int] = []
        self.at = 0

    def start(self, line: str, number: int) -> None:
        matches = [match for match in TOKEN.finditer(line) if match[0][0] not in "#;"]
        self.line, self.number, self.at = line, number, 0
        self.tokens = [*[match[0] for match in matches], ""]
        self.columns = [*[match.start() + 1 for match in matches], len(line) + 1]

    def error(self, message: str, back: int = 0) -> CompileError:
        """An error at the next token, or at the one that is `back` tokens earlier."""
        return CompileError(message, "", self.number, self.columns[self.at - back], self.line)

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        if not self.peek():
            raise self.error("the line ends too soon")
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.at += int(found)
        return found

    def expect(self, words: str) -> None:
        for word in words.split():
            if not self.accept(word):
                raise self.error(f"expected '{word}'")

    def choice(self, kind: str, choices: list[str]) -> str:
        word = self.take()
        if word not in choices:
            raise self.error(f"unknown {kind} '{word}'{suggestion(word, choices)}", 1)
        return word

    def integer(self) -> int:
        try:
            return int(self.take(), 0)
        except ValueError:
            raise self.error("expected a number", 1) from None

    def count(self, least: int = 0) -> int:
        """A number that is at least `least`."""
        number = self.integer()
        if not least <= number < 1 << 64:
            raise self.error("this number is out of range", 1)
        return number

    def string(self) -> str:
        try:
            return symbol_name(self.take().removeprefix("@"))
        except ValueError:
            raise self.error("this is not a JSON string", 1) from None
