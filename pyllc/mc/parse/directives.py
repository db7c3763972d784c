"""The directives for data, symbols and debug information. Each reads its operands, and gives its fragments."""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import partial
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.expressions import Term
from pyllc.mc.parse.tokens import BadSyntax, Tokens

Directive = Callable[[Tokens], list[F.Fragment]]

LARGEST_FILL: Final = 1 << 26  # Of bytes other than zero.
LARGEST_SPACE: Final = 1 << 31
LARGEST_ALIGNMENT_POWER: Final = 24
MOST_FILES: Final = 1 << 16
SYMBOL_TYPES: Final = {trait.value: trait for trait in F.TYPES} | {
    "stt_func": F.Trait.FUNCTION,
    "stt_object": F.Trait.OBJECT,
    "stt_tls": F.Trait.THREAD_LOCAL,
    "stt_gnu_ifunc": F.Trait.INDIRECT_FUNCTION,
}


def each(read: Callable[[Tokens], F.Fragment]) -> Directive:
    """A directive with any number of operands between commas, and a fragment for each."""

    def directive(tokens: Tokens) -> list[F.Fragment]:
        out = [read(tokens)] if tokens.peek() else []
        while tokens.accept(","):
            out.append(read(tokens))
        return out

    return directive


def checked_value(size: int, term: Term) -> F.Fragment:
    if isinstance(term, int) and not -(1 << 8 * size) < term < 1 << 8 * size:
        raise BadSyntax(f"{term} does not fit in {8 * size} bits")
    return F.Value(size, term)


def values(size: int) -> Directive:
    return each(lambda tokens: checked_value(size, tokens.expression()))


def declaring(trait: F.Trait) -> Directive:
    return each(lambda tokens: F.Declare(tokens.name(), trait))


def _strings(ending: bytes) -> Directive:
    return each(lambda tokens: F.Bytes(tokens.string() + ending))


def _float(code: str, tokens: Tokens) -> F.Fragment:
    sign = tokens.take() if tokens.peek() in ("+", "-") else ""
    try:
        return F.Bytes(struct.pack(code, float(sign + tokens.take())))
    except (ValueError, OverflowError):
        raise BadSyntax("expected a floating-point number that fits") from None


def _repeated(count: int, pattern: bytes) -> list[F.Fragment]:
    size = count * len(pattern)
    if size > (LARGEST_FILL if any(pattern) else LARGEST_SPACE):
        raise BadSyntax("that is too much to fill")
    return [F.Bytes(pattern * count) if any(pattern) else F.Zeros(size)]


def _space(tokens: Tokens) -> list[F.Fragment]:
    count = tokens.number(0)
    return _repeated(count, bytes([tokens.number(-128, 255) & 0xFF if tokens.accept(",") else 0]))


def _fill(tokens: Tokens) -> list[F.Fragment]:
    """`.fill count, size, value`. Only four bytes of the value are used."""
    count = tokens.number(0)
    size = tokens.number(0, 8) if tokens.accept(",") else 1
    value = tokens.number() if tokens.accept(",") else 0
    return _repeated(count, (value % (1 << 32)).to_bytes(8, "little")[:size])


def _aligned(size: int, tokens: Tokens) -> list[F.Fragment]:
    """Reads the filling and the most to skip, either of which may be left out."""
    align = F.Align(size)
    if tokens.accept(",") and tokens.peek() not in (",", ""):
        align.fill = tokens.number(-128, 255) & 0xFF
    if tokens.accept(","):
        align.most = tokens.number(0) or None
    return [align]


def power_of_two(tokens: Tokens) -> int:
    size = tokens.number(0, 1 << LARGEST_ALIGNMENT_POWER) or 1
    if size & (size - 1):
        raise BadSyntax(f"{size} is not a power of two")
    return size


def align_by_bytes(tokens: Tokens) -> list[F.Fragment]:
    return _aligned(power_of_two(tokens), tokens)


def align_by_power(tokens: Tokens) -> list[F.Fragment]:
    return _aligned(1 << tokens.number(0, LARGEST_ALIGNMENT_POWER), tokens)


def _type(tokens: Tokens) -> list[F.Fragment]:
    name = tokens.name()
    tokens.accept(",")
    if tokens.peek() in ("@", "%", "#"):
        tokens.take()
    word = tokens.name().lower()
    if word in ("notype", "stt_notype"):
        return []
    if word not in SYMBOL_TYPES:
        raise BadSyntax(f"pyllc does not know the symbol type '{word}'")
    return [F.Declare(name, SYMBOL_TYPES[word])]


def _size(tokens: Tokens) -> list[F.Fragment]:
    name = tokens.name()
    tokens.expect(",")
    return [F.Size(name, tokens.expression())]


def _file(tokens: Tokens) -> list[F.Fragment]:
    number = 0 if tokens.at_string() else tokens.number(1, MOST_FILES)
    return [F.SourceFile(number, tokens.string().replace(b"\0", b""))]


def _loc(tokens: Tokens) -> list[F.Fragment]:
    file, line = tokens.number(1, MOST_FILES), tokens.number(0)
    return [F.SourceLine(file, line, tokens.number(0) if tokens.peek() else 0)]


def _error(tokens: Tokens) -> list[F.Fragment]:
    raise BadSyntax(tokens.string().decode(errors="replace") if tokens.peek() else "it asks for an error")


DIRECTIVES: Final[dict[str, Directive]] = {
    ".byte": values(1),
    **dict.fromkeys((".short", ".hword", ".2byte"), values(2)),
    **dict.fromkeys((".long", ".int", ".word", ".4byte"), values(4)),
    **dict.fromkeys((".quad", ".8byte"), values(8)),
    **dict.fromkeys((".float", ".single"), each(partial(_float, "<f"))),
    ".double": each(partial(_float, "<d")),
    ".uleb128": each(lambda tokens: F.Leb(tokens.expression())),
    ".sleb128": each(lambda tokens: F.Leb(tokens.expression(), signed=True)),
    ".ascii": _strings(b""),
    **dict.fromkeys((".asciz", ".string"), _strings(b"\0")),
    **dict.fromkeys((".zero", ".space", ".skip"), _space),
    ".fill": _fill,
    ".balign": align_by_bytes,
    ".p2align": align_by_power,
    **dict.fromkeys((".globl", ".global"), declaring(F.Trait.GLOBAL)),
    ".weak": declaring(F.Trait.WEAK),
    ".local": declaring(F.Trait.LOCAL),
    ".hidden": declaring(F.Trait.HIDDEN),
    ".protected": declaring(F.Trait.PROTECTED),
    ".internal": declaring(F.Trait.INTERNAL),
    ".extern": each(lambda tokens: F.Comment(tokens.name())),  # Any name that is not defined is external.
    ".type": _type,
    ".size": _size,
    ".ident": each(lambda tokens: F.Ident(tokens.string())),
    ".file": _file,
    ".loc": _loc,
    **dict.fromkeys((".error", ".err"), _error),
}
