"""Writes fragments as assembly, in what GNU as and llvm-mc have in common."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any, Final

from pyllc.mc import fragments as F
from pyllc.mc.dialect import quoted, string_literal
from pyllc.mc.expressions import Deferred
from pyllc.mc.forms import FormTable

VALUE_DIRECTIVES: Final = {8: ".quad", 4: ".long", 2: ".short", 1: ".byte"}
LONGEST_STRING: Final = 1 << 16  # More bytes than this are written as numbers, which is far quicker.
BYTES_PER_LINE: Final = 512


class TextWriter:
    def __init__(self, forms: FormTable) -> None:
        self.forms = forms
        self.dialect = forms.dialect
        self.describe: Callable[[F.Instruction | F.Composite], str] | None = None  # Gives a comment for each.
        self._writers: dict[type, Callable[[Any], str]] = {
            F.Label: lambda label: self._noted(f"{quoted(label.name)}:", label.note),
            F.Text: lambda lines: lines.text,
            F.Comment: lambda comment: f"{self.dialect.comment} {comment.text}" if comment.text else "",
            F.Assembly: self._assembly,
            F.Bytes: _bytes,
            F.Zeros: lambda zeros: f"\t.zero\t{zeros.count}",
            F.Leb: lambda leb: f"\t.{'s' if leb.signed else 'u'}leb128 {self.dialect.term(leb.term)}",
            F.Align: lambda align: f"\t.p2align\t{align.size.bit_length() - 1}",
            F.Declare: _declare,
            F.Size: lambda size: f"\t.size\t{quoted(size.name)}, {self.dialect.term(size.term)}",
            F.Assign: lambda assign: self.dialect.assignment(quoted(assign.name), self.dialect.term(assign.term)),
            F.Common: lambda common: f"\t.comm\t{quoted(common.name)},{common.size},{common.align}",
            F.Cfi: self._cfi,
            F.SourceFile: _source_file,
            F.RootFile: _root_file,
            F.SourceLine: _source_line,
            F.Ident: lambda ident: f"\t.ident\t{string_literal(ident.text)}",
        }

    def write(self, fragments: list[F.Fragment]) -> str:
        return "\n".join([*[self.text(fragment) for fragment in fragments], ""])

    def text(self, fragment: F.Fragment) -> str:
        """Its lines, with no newline after the last."""
        if isinstance(fragment, F.Instruction):
            return self._instruction(fragment)
        if isinstance(fragment, F.Value):
            return f"\t{VALUE_DIRECTIVES[fragment.size]}\t{self.dialect.term(fragment.term)}"
        if isinstance(fragment, F.Section):
            return fragment.directive()
        if isinstance(fragment, F.Directive):
            return fragment.text()
        if isinstance(fragment, F.Composite):
            return self._described(fragment.text(), fragment)
        return self._writers[type(fragment)](fragment)

    def pack(self, fragments: list[F.Fragment]) -> list[F.Fragment]:
        """The same, with all written that does not wait for the rest of the file. This much a worker does."""
        packed: list[F.Fragment] = []
        run: list[str] = []
        for fragment in fragments:
            if self._is_settled(fragment):
                run.append(self.text(fragment))
                continue
            if run:
                packed.append(F.Text("\n".join(run)))
                run = []
            packed.append(fragment)
        if run:
            packed.append(F.Text("\n".join(run)))
        return packed

    def _is_settled(self, fragment: F.Fragment) -> bool:
        if not isinstance(fragment, F.Instruction):
            return not isinstance(fragment, F.Placeholder)
        for operand in fragment.operands:
            if isinstance(operand, Deferred):
                return False
        return True

    def _noted(self, text: str, note: str) -> str:
        return f"{text}\t{self.dialect.comment} {note}" if note else text

    def _described(self, text: str, code: F.Instruction | F.Composite) -> str:
        if self.describe is not None:
            text = self._noted(text, self.describe(code))
        return self._noted(text, code.note)

    def _instruction(self, instruction: F.Instruction) -> str:
        return self._described(self.forms.form(instruction.name).text(instruction.operands, self.dialect), instruction)

    def _assembly(self, assembly: F.Assembly) -> str:
        if not assembly.function:
            return assembly.text
        return f"\t{self.dialect.comment}APP\n\t{assembly.text}\n\t{self.dialect.comment}NO_APP"

    def _cfi(self, cfi: F.Cfi) -> str:
        letters, words = F.CFI_OPERANDS[cfi.step], []
        for index, operand in enumerate(cfi.operands):
            if isinstance(operand, int) and letters == "*":
                words.append(f"0x{operand:02x}")
            elif isinstance(operand, int) and letters[index] == "r":
                words.append(self.dialect.dwarf_register(operand))
            else:
                words.append(self.dialect.term(operand))
        return f"\t.cfi_{cfi.step} {', '.join(words)}".rstrip()


def _bytes(fragment: F.Bytes) -> str:
    data = fragment.data
    if len(data) > LONGEST_STRING:
        return _words(data)
    if data.endswith(b"\0"):
        return f"\t.asciz\t{string_literal(data[:-1])}"
    return f"\t.ascii\t{string_literal(data)}"


def _words(data: bytes) -> str:
    """Every target is little-endian."""
    whole = len(data) // 8 * 8
    lines = []
    for start in range(0, whole, BYTES_PER_LINE):
        words = array("Q", data[start : min(start + BYTES_PER_LINE, whole)])
        words.byteswap()
        lines.append("\t.quad\t0x" + words.tobytes().hex(",", 8).replace(",", ",0x"))
    if whole < len(data):
        lines.append(f"\t.ascii\t{string_literal(data[whole:])}")
    return "\n".join(lines)


def _declare(declare: F.Declare) -> str:
    name, word = quoted(declare.name), declare.trait.value
    return f"\t.type\t{name},@{word}" if declare.trait in F.TYPES else f"\t.{word}\t{name}"


def _source_file(file: F.SourceFile) -> str:
    number = f"{file.number} " if file.number else ""
    return f"\t.file\t{number}{string_literal(file.path)}{_checksum(file.checksum)}"


def _root_file(file: F.RootFile) -> str:
    return f"\t.file\t0 {string_literal(file.folder)} {string_literal(file.path)}{_checksum(file.checksum)}"


def _checksum(digits: str) -> str:
    return f" md5 0x{digits}" if digits else ""


def _source_line(row: F.SourceLine) -> str:
    """`is_stmt` would carry over from the last row, which may be another worker's, so each row states it."""
    text = f"\t.loc\t{row.file} {row.line} {row.column}"
    if row.flags & F.PROLOGUE_END:
        text += " prologue_end"
    if row.flags & F.EPILOGUE_BEGIN:
        text += " epilogue_begin"
    text += f" is_stmt {row.flags & F.STATEMENT}"
    return f"{text} discriminator {row.discriminator}" if row.discriminator else text
