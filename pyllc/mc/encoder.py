"""Instructions as bytes, by the `bits` of their declarations."""

from __future__ import annotations

import re
from types import CodeType
from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.expressions import Expr
from pyllc.mc.forms import Form, FormTable
from pyllc.mc.fragments import Code, Comment, Composite, Fragment, Instruction, Operand, Text, Value
from pyllc.support.errors import CompileError

WORD: Final = re.compile(r"\{[^}]*\}:\d+|\S+")
SLICE: Final = re.compile(r"(\w+)(?:\[(\d+)(?::(\d+))?\])?")


class Slice:
    """`width` bits of an operand's code, from its bit `low`; or of an expression. They go at bit `shift`."""

    def __init__(self, operand: int, low: int, width: int, code: CodeType | None = None) -> None:
        self.operand = operand
        self.low = low
        self.width = width
        self.code = code
        self.mask = (1 << width) - 1
        self.shift = 0


class Encoding:
    """The bits of one form, which are declared from the highest down, and stored from the lowest byte up."""

    def __init__(self, form: Form, dialect: Dialect) -> None:
        self.form = form
        self.fixed = 0
        self.slices: list[Slice] = []
        self._width = 0
        words: list[str] = WORD.findall(dialect.bits(form.bits))
        for word in reversed(words):
            self._prepend(word)
        if self._width % 8:
            raise CompileError(f"the declaration of {form.name} has {self._width} bits")
        self.size = self._width // 8

    def _prepend(self, word: str) -> None:
        if word == "-":  # No bits at all.
            return
        if not word[0].isdigit():
            part = self._slice(word)
            part.shift = self._width
            self.slices.append(part)
            self._width += part.width
            return
        digits, _, width = word.partition(":")
        self.fixed |= int(digits, 0 if width else 2) << self._width
        self._width += int(width) if width else len(digits)

    def _slice(self, word: str) -> Slice:
        if word.startswith("{"):
            expression, _, width = word[1:].rpartition("}:")
            return Slice(0, 0, int(width), compile(expression, self.form.name, "eval"))
        named = SLICE.fullmatch(word)
        if named is None or named[1] not in self.form.names:
            raise CompileError(f"the bits of {self.form.name} have '{word}', which is not among its operands")
        operand = self.form.names.index(named[1])
        if named[2] is None:
            return Slice(operand, 0, self.form.kinds[operand].width)
        low = int(named[3] or named[2])
        return Slice(operand, low, int(named[2]) - low + 1)

    def number(self, operands: list[Operand]) -> int:
        """For operands that fit. The bits of one that is an expression are left 0, for the linker."""
        bits = self.fixed
        for part in self.slices:
            if part.code is not None:
                bits |= (self.form.compute(part.code, operands) & part.mask) << part.shift
                continue
            operand = operands[part.operand]
            if not isinstance(operand, Expr):
                bits |= (self.form.kinds[part.operand].encode(operand) >> part.low & part.mask) << part.shift
        return bits

    def encode(self, operands: list[Operand]) -> bytes:
        fault = self.form.fault(operands)
        if fault:
            raise CompileError(f"{self.form.name} cannot be encoded: {fault}")
        return self.number(operands).to_bytes(self.size, "little")

    def unknown_bits(self, operands: list[Operand]) -> int:
        """A mask of the bits that wait for an expression."""
        plain = [part for part in self.slices if part.code is None]
        return sum([part.mask << part.shift for part in plain if isinstance(operands[part.operand], Expr)])


def is_known(instruction: Instruction) -> bool:
    """Whether its bytes are the same wherever it is put."""
    for operand in instruction.operands:
        if isinstance(operand, Expr):
            return False
    return True


class Encoder:
    def __init__(self, forms: FormTable) -> None:
        self.forms = forms
        self._encodings: dict[str, Encoding] = {}

    def encoding(self, name: str) -> Encoding:
        found = self._encodings.get(name)
        if found is None:
            found = self._encodings[name] = Encoding(self.forms.form(name), self.forms.dialect)
        return found

    def pack(self, fragments: list[Fragment]) -> list[Fragment]:
        """The same for the assembler, with as many instructions encoded as can be. This much a worker does."""
        packed: list[Fragment] = []
        run: list[bytes] = []
        for fragment in _plain(fragments):
            if isinstance(fragment, Instruction) and is_known(fragment):
                run.append(self.encoding(fragment.name).encode(fragment.operands))
            elif isinstance(fragment, Code):
                run.append(fragment.data)
            else:
                if run:
                    packed.append(Code(b"".join(run)))
                    run = []
                packed.append(fragment)
        if run:
            packed.append(Code(b"".join(run)))
        return packed

    def describe(self, code: Instruction | Composite) -> str:
        """As llc's `-show-mc-encoding` does. `A` stands for what layout or the linker fills in."""
        texts = [text for part in _plain([code]) for text in self._byte_texts(part)]
        return f"encoding: [{','.join(texts)}]" if texts else ""

    def _byte_texts(self, part: Fragment) -> list[str]:
        if isinstance(part, Code):
            return [_byte_text(byte, 0) for byte in part.data]
        if isinstance(part, Value):
            if isinstance(part.term, int):
                return [_byte_text(byte, 0) for byte in part.term.to_bytes(part.size, "little")]
            return ["A"] * part.size
        assert isinstance(part, Instruction)
        encoding = self.encoding(part.name)
        unknown = encoding.unknown_bits(part.operands).to_bytes(encoding.size, "little")
        return [_byte_text(byte, mask) for byte, mask in zip(encoding.encode(part.operands), unknown, strict=True)]


def _plain(fragments: list[Fragment]) -> list[Fragment]:
    """Without what is only for the text, and with each composite as its parts."""
    plain: list[Fragment] = []
    for fragment in fragments:
        if isinstance(fragment, Composite):
            plain += fragment.parts()
        elif not isinstance(fragment, Comment) and not isinstance(fragment, Text):
            plain.append(fragment)
    return plain


def _byte_text(byte: int, unknown: int) -> str:
    if not unknown:
        return f"0x{byte:02x}"
    if unknown == 0xFF:
        return "A"
    return "0b" + "".join(["A" if unknown >> bit & 1 else str(byte >> bit & 1) for bit in range(7, -1, -1)])
