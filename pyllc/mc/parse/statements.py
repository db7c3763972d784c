"""Cuts assembly text into statements, without its comments."""

from __future__ import annotations

import re
from typing import Final

STRING: Final = r'"(?:\\.|[^"\\\n])*"'
CHARACTER: Final = r"'(?:\\.|[^\\\n])'?"


class Statement:
    def __init__(self, text: str, line: int) -> None:
        self.text = text
        self.line = line


def statements(text: str, comment: str) -> list[Statement]:
    """A newline or a `;` ends one. `comment` and `//` start a comment anywhere, and `#` does at a statement's start."""
    pieces = re.finditer(
        rf"(?P<comment>/\*.*?\*/|(?:{re.escape(comment)}|//)[^\n]*)|{STRING}|{CHARACTER}|\w+|.", text, re.S
    )
    found: list[Statement] = []
    current, line, in_comment = "", 1, False
    for piece in pieces:
        word = piece[0]
        if word == "\n" or (word == ";" and not in_comment):
            found.append(Statement(current.strip(), line))
            current, in_comment = "", False
        elif word == "#" and not current.strip():
            in_comment = True
        elif not in_comment:
            current += " " if piece["comment"] else word
        line += word.count("\n")
    found.append(Statement(current.strip(), line))
    return [statement for statement in found if statement.text]
