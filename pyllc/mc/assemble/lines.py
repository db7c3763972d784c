"""The line table of DWARF 4 or 5: a program for a small machine whose rows map addresses to source lines."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.contents import Contents, Location
from pyllc.mc.assemble.leb import leb
from pyllc.mc.expressions import Ref

# A special opcode adds a row, and steps the line by up to LINE_RANGE from LINE_BASE, and the address too.
LINE_BASE: Final = -5
LINE_RANGE: Final = 14
OPERAND_COUNTS: Final = bytes([0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1])  # Of the standard opcodes, from 1.
FIRST_SPECIAL: Final = len(OPERAND_COUNTS) + 1
ADVANCE_PC: Final = b"\2"
ADVANCE_LINE: Final = b"\3"
SET_FILE: Final = b"\4"
SET_COLUMN: Final = b"\5"
NEGATE_STATEMENT: Final = b"\6"
SET_PROLOGUE_END: Final = b"\x0a"
SET_EPILOGUE_BEGIN: Final = b"\x0b"
SET_ADDRESS: Final = 2  # An extended opcode, which follows a 0 and its length.
SET_DISCRIMINATOR: Final = 4
END_SEQUENCE: Final = b"\0\1\1"
# What DWARF 5 may say of a folder or a file, and in which form.
PATH: Final = b"\1\x08"
FOLDER_NUMBER: Final = b"\2\x0f"
CHECKSUM: Final = b"\5\x1e"

Row = tuple[Location, F.SourceLine]


def line_table(
    root: F.RootFile | None,
    files: dict[int, F.SourceFile],
    rows: list[Row],
    word: int,
    label_at: Callable[[Location], str],
) -> list[F.Fragment]:
    """For rows that are laid out. Each section has a sequence of its own. With a `root`, it is of DWARF 5."""
    by_section: dict[Contents, list[Row]] = {}
    for row in rows:
        by_section.setdefault(row[0].contents, []).append(row)
    listed = [files.get(number, F.SourceFile(number, b"?")) for number in range(1, max(files) + 1)]
    header = bytes([1, 1, 1, LINE_BASE & 0xFF, LINE_RANGE, FIRST_SPECIAL]) + OPERAND_COUNTS  # Addresses count in bytes.
    header += _files_of_version_4(listed) if root is None else _files_of_version_5(root, listed)
    version = bytes([4, 0]) if root is None else bytes([5, 0, word, 0])
    out: list[F.Fragment] = [F.Bytes(version), F.Value(4, len(header)), F.Bytes(header)]
    size = len(version) + 4 + len(header)
    for contents, own in by_section.items():
        opening, program = bytes([0, 1 + word, SET_ADDRESS]), _sequence(own, contents.size)
        out += [F.Bytes(opening), F.Value(word, Ref(label_at(own[0][0]))), F.Bytes(program)]
        size += len(opening) + word + len(program)
    return [F.Value(4, size), *out]


def _split_paths(paths: list[bytes]) -> tuple[list[bytes], list[bytes]]:
    """The folders, which count from 1; and for each file, its name and the number of its folder."""
    folders: dict[bytes, int] = {}
    entries = []
    for path in paths:
        folder, slash, name = path.rpartition(b"/")
        number = folders.setdefault((folder or slash) + b"\0", len(folders) + 1) if slash else 0
        entries.append((name or b"?") + b"\0" + leb(number))
    return list(folders), entries


def _files_of_version_4(files: list[F.SourceFile]) -> bytes:
    folders, entries = _split_paths([file.path for file in files])
    no_time_or_size = bytes(2)
    return b"".join([*folders, b"\0", *[entry + no_time_or_size for entry in entries], b"\0"])


def _files_of_version_5(root: F.RootFile, files: list[F.SourceFile]) -> bytes:
    folders, entries = _split_paths([root.path, *[file.path for file in files]])
    checksums = [root.checksum, *[file.checksum for file in files]]
    fields = [PATH, FOLDER_NUMBER]
    if all(checksums):
        fields.append(CHECKSUM)
        entries = [entry + bytes.fromhex(checksum) for entry, checksum in zip(entries, checksums, strict=True)]
    table = [leb(1), PATH, leb(1 + len(folders)), root.folder + b"\0", *folders]
    return b"".join([*table, leb(len(fields)), *fields, leb(len(entries)), *entries])


def _sequence(rows: list[Row], end: int) -> bytes:
    program, address, state = bytearray(), rows[0][0].address, F.SourceLine(1, 1, 0)
    for location, row in rows:
        if row.file != state.file:
            program += SET_FILE + leb(row.file)
        if row.column != state.column:
            program += SET_COLUMN + leb(row.column)
        if (row.flags ^ state.flags) & F.STATEMENT:
            program += NEGATE_STATEMENT
        if row.flags & F.PROLOGUE_END:
            program += SET_PROLOGUE_END
        if row.flags & F.EPILOGUE_BEGIN:
            program += SET_EPILOGUE_BEGIN
        if row.discriminator:
            program += bytes([0, 1 + len(leb(row.discriminator)), SET_DISCRIMINATOR]) + leb(row.discriminator)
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
