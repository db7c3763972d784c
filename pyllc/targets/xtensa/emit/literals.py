"""Literals and the reach of calls.

`l32r` reads from up to 256 KiB before itself. Each text section has a literal section, which the linker puts ahead of
it, so a larger one is cut into several of the same name. A very large function has islands of them too.
Functions are printed apart from one another, with marks between NULs for what only the whole file decides: which
literals they share, and which calls need a veneer.

llvm-mc 22 can encode an `l32r` wrongly if it resolves the label itself. So literals are in a section of their own, and
those of islands have global names.
"""

from __future__ import annotations

import re
import zlib
from typing import Final

# In bytes, with room for relaxed branches, and for what the assembler may add.
LONGEST_SECTION: Final = 230_000  # With its literals.
LONGEST_JUMP: Final = 110_000
VENEER_SIZE: Final = 8
UNIQUE: Final = re.compile(r",unique,\d+$")
LINKONCE: Final = ".gnu.linkonce."


def mark(*fields: object) -> str:
    return "\0" + "\r".join([str(field) for field in fields]) + "\0"


def escaped(text: str) -> str:
    """Text of the user's, in which a NUL must not start a mark."""
    return text.replace("\0", mark("nul", ""))


def literal_section(text: str, group: str) -> str:
    """The name that GNU as gives to the literal section of a text section.

    It would name any in a group `.literal.<group>`. Here one for `.iram1` is still `.iram1.literal`, since no linker
    script could keep that other name within reach of its code.
    """
    if text.startswith(".text"):
        return f".literal.{group}" if group else ".literal" + text.removeprefix(".text")
    if text.startswith(LINKONCE):
        _, dot, rest = text.removeprefix(LINKONCE).partition(".")
        return f"{LINKONCE}literal{dot}{rest}"
    return text.removesuffix(".text") + ".literal"


def _numbered(directive: str, number: int) -> str:
    """For another section of the same name. The number 0 is the first itself."""
    if not number:
        return directive
    if directive == "\t.text":
        directive = '\t.section\t.text,"ax",@progbits'
    return UNIQUE.sub("", directive) + f",unique,{number}"


class Piece:
    """A text section, or one of the several that it is cut into."""

    def __init__(self, text: str, literals: str, number: int) -> None:
        self.text = _numbered(text, number)
        self.literals = _numbered(literals, number)
        self.first = not number
        self.size = 0
        self.values: set[str] = set()
        self.labels: dict[str, str] = {}
        self.veneers: dict[str, tuple[str, int]] = {}  # The label and place of the latest for each callee.


class Linker:
    """Resolves the marks: `function` with its sections, name and size; `island`; `nul`; and the others with a value."""

    def __init__(self, texts: list[str]) -> None:
        self.functions = [text.split("\0") for text in texts]
        self.places: dict[str, tuple[Piece, int]] = {}
        self.count = 0
        self.salt = zlib.crc32("".join(texts).encode(errors="surrogateescape"))
        pieces: dict[str, list[Piece]] = {}
        for parts in self.functions:
            _, text, literals, name, size = parts[1].split("\r")
            values = {part.split("\r")[1] for part in parts[3::2] if part.startswith("literal")}
            cut = pieces.setdefault(text, [Piece(text, literals, 0)])
            if cut[-1].size and cut[-1].size + int(size) + 4 * (len(cut[-1].values) + len(values)) > LONGEST_SECTION:
                cut.append(Piece(text, literals, len(cut)))
            self.places[name] = cut[-1], cut[-1].size
            cut[-1].size += int(size)
            cut[-1].values.update(values)

    def texts(self) -> list[str]:
        return [self._resolved(parts) for parts in self.functions]

    def _label(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count - 1}"

    def _resolved(self, parts: list[str]) -> str:
        *_, name, size = parts[1].split("\r")
        (piece, start), island = self.places[name], 0
        labels = piece.labels
        end = start + int(size)
        pool: list[str] = []
        veneers: list[str] = []
        for index in range(3, len(parts), 2):
            kind, value, *direct = parts[index].split("\r")
            if kind == "nul":
                parts[index] = "\0"
                continue
            if kind == "island":
                island, labels, parts[index] = index, {}, "\t.p2align\t2"
                continue
            if direct and value in self.places:
                home, place = self.places[value]
                near = kind == "call" or max(end - place, place - start) < LONGEST_JUMP
                # GNU as may lengthen a forward call, and puts the literal for that before the first piece.
                if home is piece and near and (piece.first or place <= start):
                    parts[index] = direct[0]
                    continue
            if value not in labels:
                label = labels[value] = self._label(f"__literal.{self.salt:x}." if island else ".LCPI")
                if island:
                    parts[island] += f"\n\t.globl\t{label}\n\t.hidden\t{label}\n{label}:\n\t.long\t{value}"
                else:
                    pool += [f"{label}:", f"\t.long\t{value}"]
            if direct and end - piece.veneers.get(value, ("", -LONGEST_JUMP))[1] >= LONGEST_JUMP:
                piece.veneers[value] = self._label(".Lveneer"), start
                veneers += ["\t.p2align\t2", f"{piece.veneers[value][0]}:", f"\tl32r\ta9, {labels[value]}", "\tjx\ta9"]
            parts[index] = piece.veneers[value][0] if direct else labels[value]
        parts[1] = "\n".join([*([piece.literals, "\t.p2align\t2", *pool] if pool else []), piece.text, *veneers])
        return "".join(parts)
