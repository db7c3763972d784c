"""The statements of pyllc's own `.rules` files, with their templates expanded once, at install.

`x.rules` gets `x.prepared`. An entry there holds for one text and the sets that earlier files have named, so a file
that has been edited, or one in a checkout, is simply read.
"""

from __future__ import annotations

import marshal
import os

from pyllc.rules.source import NO_CLAUSES, Statement, statements

Fields = tuple[str, int, dict[str, str], dict[str, str]]  # Of a statement: its text, line, clauses and bound names.
Entry = tuple[str, dict[str, str], dict[str, str], list[Fields]]  # The text, the sets before and after, the statements.


def _text(file: str) -> str:
    with open(file, encoding="utf-8") as stream:
        return stream.read()


def _beside(file: str) -> str:
    return file.removesuffix(".rules") + ".prepared"


def read_statements(file: str, sets: dict[str, str]) -> list[Statement]:
    """As `statements`."""
    text = _text(file)
    entries: list[Entry] = []
    if os.path.exists(_beside(file)):
        with open(_beside(file), "rb") as stream:
            entries = marshal.loads(stream.read())
    for source, before, after, prepared in entries:
        if source == text and before == sets:
            sets.update(after)
            return [_statement(fields, file) for fields in prepared]
    return statements(text, file, sets)


def _statement(fields: Fields, file: str) -> Statement:
    statement = Statement(fields[0], file, fields[1])
    statement.clauses, statement.bound = fields[2], fields[3]
    return statement


def prepare(file: str, readings: list[dict[str, str]]) -> None:
    """`readings` has the sets that there were, each time that the file was read."""
    text = _text(file)
    entries: list[Entry] = []
    for before in readings:
        after = dict(before)
        prepared = [
            (each.text, each.line, each.clauses or NO_CLAUSES, each.bound if each.clauses else NO_CLAUSES)
            for each in statements(text, file, after)
        ]
        entries.append((text, before, after, prepared))
    with open(_beside(file), "wb") as stream:
        stream.write(marshal.dumps(entries))
