"""Cuts assembly text into statements, without its comments."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.dialect import Dialect

STRING: Final = r'"(?:\\.|[^"\\\n])*"'
CHARACTER: Final = r"'(?:\\.|[^\\\n])'?"


class Statement:
    def __init__(self, text: str, line: int) -> None:
        self.text = text
        self.line = line


def statements(text: str, dialect: Dialect) -> list[Statement]:
    """A newline or a separator ends one. Besides the dialect's own, `//` starts a comment, and a leading `#` does."""
    comment, separator = re.escape(dialect.comment), dialect.separator
    pieces = re.finditer(
        rf"(?P<comment>/\*.*?\*/|(?:{comment}|//)[^\n]*)|{STRING}|{CHARACTER}|{separator}|\w+|.", text, re.S
    )
    found: list[Statement] = []
    current, line, in_comment = "", 1, False
    for piece in pieces:
        word = piece[0]
        if word == "\n" or (word == separator and not in_comment):
            found.append(Statement(current.strip(), line))
            current, in_comment = "", False
        elif word == "#" and not current.strip():
            in_comment = True
        elif not in_comment:
            current += " " if piece["comment"] else word
        line += word.count("\n")
    found.append(Statement(current.strip(), line))
    return [statement for statement in found if statement.text]
