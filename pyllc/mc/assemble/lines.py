"""The line table of DWARF 4: a program for a small machine whose rows map addresses to source lines."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.contents import Contents, Location
from pyllc.mc.assemble.leb import leb
from pyllc.mc.expressions import Ref

VERSION: Final = 4
# A special opcode adds a row, and steps the line by up to LINE_RANGE from LINE_BASE, and the address too.
LINE_BASE: Final = -5
LINE_RANGE: Final = 14
OPERAND_COUNTS: Final = bytes([0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1])  # Of the standard opcodes, from 1.
FIRST_SPECIAL: Final = len(OPERAND_COUNTS) + 1
ADVANCE_PC: Final = b"\2"
ADVANCE_LINE: Final = b"\3"
SET_FILE: Final = b"\4"
SET_COLUMN: Final = b"\5"
SET_ADDRESS: Final = 2  # An extended opcode, which follows a 0 and its length.
END_SEQUENCE: Final = b"\0\1\1"

Row = tuple[Location, F.SourceLine]


def line_table(
    files: dict[int, bytes], rows: list[Row], word: int, label_at: Callable[[Location], str]
) -> list[F.Fragment]:
    """For rows that are laid out. Each section has a sequence of its own."""
    by_section: dict[Contents, list[Row]] = {}
    for row in rows:
        by_section.setdefault(row[0].contents, []).append(row)
    header = _header(files)
    out: list[F.Fragment] = [F.Value(2, VERSION), F.Value(4, len(header)), F.Bytes(header)]
    size = 2 + 4 + len(header)
    for contents, own in by_section.items():
        opening, program = bytes([0, 1 + word, SET_ADDRESS]), _sequence(own, contents.size)
        out += [F.Bytes(opening), F.Value(word, Ref(label_at(own[0][0]))), F.Bytes(program)]
        size += len(opening) + word + len(program)
    return [F.Value(4, size), *out]


def _header(files: dict[int, bytes]) -> bytes:
    """Addresses count in bytes, and every row is a statement."""
    paths = [files.get(number, b"?").rpartition(b"/") for number in range(1, max(files) + 1)]
    folders = list(dict.fromkeys([folder or slash for folder, slash, _ in paths if slash]))
    numbers = {folder: number for number, folder in enumerate(folders, 1)}
    header = bytes([1, 1, 1, LINE_BASE & 0xFF, LINE_RANGE, FIRST_SPECIAL]) + OPERAND_COUNTS
    header += b"".join([folder + b"\0" for folder in folders]) + b"\0"
    for folder, slash, name in paths:
        header += (name or b"?") + b"\0" + leb(numbers.get(folder or slash, 0)) + bytes(2)  # No time, and no size.
    return header + b"\0"


def _sequence(rows: list[Row], end: int) -> bytes:
    program, address, state = bytearray(), rows[0][0].address, F.SourceLine(1, 1, 0)
    for location, row in rows:
        if row.file != state.file:
            program += SET_FILE + leb(row.file)
        if row.column != state.column:
            program += SET_COLUMN + leb(row.column)
        program += _add_row(location.address - address, row.line - state.line)
        address, state = location.address, row
    return bytes(program) + ADVANCE_PC + leb(end - address) + END_SEQUENCE


def _add_row(address_step: int, line_step: int) -> bytes:
    """A special opcode, after whatever steps are too large for it."""
    program = b""
    if not LINE_BASE <= line_step < LINE_BASE + LINE_RANGE:
        program, line_step = ADVANCE_LINE + leb(line_step, signed=True), 0
    special = FIRST_SPECIAL + line_step - LINE_BASE
    if special + LINE_RANGE * address_step > 0xFF:
        return program + ADVANCE_PC + leb(address_step) + bytes([special])
    return program + bytes([special + LINE_RANGE * address_step])
