"""Metadata as data. Most of a module with debug information is metadata, so a node is parsed when it is first read."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir.strings import unquote

TOKEN: Final = r"""[!@c]?"[^"]*"|[-+\w.$!@%]+:?|\S"""
INTEGER: Final = r"-?\d+"


class GlobalName:
    """An item that is the address of a function or a variable."""

    def __init__(self, name: str) -> None:
        self.name = name


class Node:
    """A tuple such as `!{i32 1, !"a"}`, which has `items`, or a record such as `!DIFile(...)`, which has `fields`.

    An item or a field is a node, a number, a string, a global's name, or None for `null` and for any other constant.
    A bare word, such as `DW_TAG_member` or `true`, is a string too, and so are flags between bars.
    """

    def __init__(self, table: MetadataTable, reference: str, text: str) -> None:
        self.table = table
        self.reference = reference  # Such as `!7`; empty for a node that is written in place.
        self.text = text
        self._items: list[Item] | None = None
        self._fields: dict[str, str] | None = None
        start = text.index("!") + 1
        self.kind = "" if ord(text[start]) == ord("{") else text[start : text.index("(")]  # Such as `DILocation`.

    @property
    def present(self) -> bool:
        """Whether it is not the empty node, which stands for one that is absent."""
        return self is not self.table.empty

    @property
    def items(self) -> list[Item]:
        if self._items is None:
            self._items = self._parse_items()
        return self._items

    def nodes(self) -> list[Node]:
        return [item for item in self.items if isinstance(item, Node)]

    def strings(self) -> list[str]:
        return [item for item in self.items if isinstance(item, str)]

    def numbers(self) -> list[int]:
        return [item for item in self.items if isinstance(item, int)]

    def written(self, name: str) -> str:
        """The text of a field, or nothing if it is absent."""
        if self._fields is None:
            self._fields = _fields_of(self.text)
        return self._fields.get(name, "")

    def field(self, name: str) -> Item:
        text = self.written(name)
        return self._value(re.findall(TOKEN, text)) if text else None

    def node(self, name: str) -> Node:
        """A field; the empty node if it is absent."""
        text = self.written(name)
        if _is_reference(text):
            return self.table[text]
        return Node(self.table, "", text) if text.startswith("!") and not text.endswith('"') else self.table.empty

    def string(self, name: str) -> str:
        """A field that is a string or a word."""
        text = self.written(name)
        if text.endswith('"'):
            return unquote(text)
        return text if text[:1].isalpha() and text != "null" else ""

    def number(self, name: str) -> int:
        text = self.written(name)
        return int(text) if text and text.removeprefix("-").isdigit() else 0

    def says(self, name: str) -> bool:
        return self.written(name) == "true"

    def _parse_items(self) -> list[Item]:
        words = self.text[self.text.find("{") + 1 : -1].split(", ")
        if not self.kind and all([word == "null" or _is_reference(word) for word in words]):
            return [None if word == "null" else self.table[word] for word in words]
        parts = _between_commas(re.findall(TOKEN, self.text))
        return [self._value(tokens) for tokens in parts if not tokens[0].endswith(":")]

    def _value(self, tokens: list[str]) -> Item:
        first, last = tokens[0], tokens[-1]
        if first.startswith("!") and last in (")", "}"):
            return Node(self.table, "", first + " ".join(tokens[1:]))
        if first == "[" and last == "]":  # A constant array, after its type.
            return Node(self.table, "", "!{" + " ".join(tokens[tokens.index("]") + 2 : -1]) + "}")
        if last.startswith("@"):
            return GlobalName(unquote(last) if last.endswith('"') else last[1:])
        if last.endswith('"'):
            return unquote(last)
        if last.startswith("!"):
            return self.table[last]
        if re.fullmatch(INTEGER, last):
            return int(last)
        if first == "i1":
            return int(last == "true")
        is_word = len(tokens) == 1 or tokens[1] == "|"
        return " ".join(tokens) if is_word and last != "null" else None


Item = Node | GlobalName | int | str | None


def _is_reference(word: str) -> bool:
    return len(word) > 1 and ord(word[0]) == ord("!") and ord("0") <= ord(word[1]) <= ord("9")


def _fields_of(text: str) -> dict[str, str]:
    """A comma parts two fields, unless it is in a string or in a node that is written in place."""
    parts = text[text.find("(") + 1 : -1].split(", ")
    fields, at = {}, 0
    while at < len(parts):
        name, _, value = parts[at].partition(": ")
        at += 1
        while at < len(parts) and _is_open(value):
            value += ", " + parts[at]
            at += 1
        fields[name] = value
    return fields


def _is_open(value: str) -> bool:
    """LLVM escapes the quotes inside a string, and writes only expressions and their like in place."""
    if '"' in value:
        return value.count('"') % 2 == 1
    return value.startswith("!DI") and not value.endswith(")")


def _between_commas(tokens: list[str]) -> list[list[str]]:
    """The tokens of each part of the outermost list."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if token in (")", "}", "]", ">"):
            depth -= 1
        if depth == 1 and token == ",":
            parts.append([])
        elif depth:
            parts[-1].append(token)
        if token in ("(", "{", "[", "<"):
            depth += 1
    return [part for part in parts if part]


class MetadataTable:
    """A module's nodes by reference: `!7`, or `!llvm.ident`. One that is absent reads as an empty tuple."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}  # What stands after the `=`.
        self.empty = Node(self, "", "!{}")
        self._nodes: dict[str, Node] = {"": self.empty}

    def __getitem__(self, reference: str) -> Node:
        node = self._nodes.get(reference)
        if node is None:
            node = self._nodes[reference] = Node(self, reference, self.texts.get(reference, "!{}"))
        return node

    def of_kind(self, kind: str) -> list[Node]:
        """The records of one kind that are not `distinct`."""
        start = f"!{kind}("
        return [self[reference] for reference, text in self.texts.items() if text.startswith(start)]
