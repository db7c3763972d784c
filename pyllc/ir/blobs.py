"""Takes large arrays of numbers out of a module's text, so that LLVM need not read and print them, nor we again.

    @table = constant [1000000 x i8] c"..."    =>    @table = constant [1000000 x i8] zeroinitializer

Their bytes go into the module once it is read. An array that is written in any unusual way stays for LLVM to judge.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from typing import Final

from pyllc.ir.strings import decode_escapes

SMALLEST: Final = 100_000  # Bytes of text.
PIECE: Final = 1 << 18  # So much text is decoded at a time, which stays in the cache.
START: Final = re.compile(rb'\[(\d{4,}) x i(8|16|32|64)\] (c"|\[)')
HEADER: Final = rb"@([A-Za-z_.$][-\w.$]*) = (?:(?!common )[a-z_]+(?:\(\w+\))? )*(?:constant|global) "
SIGNED_CODES: Final = {8: "b", 16: "h", 32: "i", 64: "q"}


def cut_blobs(source: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The rest of the text, and the bytes of each array by its variable's name."""
    kept, blobs = [], {}
    copied = at = 0
    while found := START.search(source, at):
        is_string, start = found[3] == b'c"', found.end()
        end = source.find(b'"' if is_string else b"]", start)
        at = max(start, end)
        if end - start < SMALLEST:
            continue
        if source.find(b"/*", copied, start) >= 0:  # It may be in a comment.
            break
        header = re.fullmatch(HEADER, source[source.rfind(b"\n", 0, found.start()) + 1 : found.start()])
        count, bits = int(found[1]), int(found[2])
        if header is None or (is_string and bits != 8) or source.find(b"\n", start, end) >= 0:
            continue
        try:
            data = _string(source, start, end) if is_string else _numbers(source, start, end, bits)
        except (ValueError, OverflowError):
            continue
        if len(data) == count * bits // 8 and data.count(0) < len(data):
            blobs[header[1].decode()] = data
            kept += [source[copied : found.start(3)], b"zeroinitializer "]
            copied = end + 1
    return b"".join([*kept, source[copied:]]), blobs


def _pieces(source: bytes, start: int, end: int, before: bytes) -> Iterator[bytes]:
    """Each but the first starts with `before`, and none ends with it."""
    while start < end:
        stop = source.find(before, start + PIECE, end)
        while stop > start and source.startswith(before, stop - 1):
            stop -= 1
        if stop <= start:
            stop = end
        yield source[start:stop]
        start = stop


def _string(source: bytes, start: int, end: int) -> bytes:
    return b"".join([decode_escapes(piece) for piece in _pieces(source, start, end, b"\\")])


def _numbers(source: bytes, start: int, end: int, bits: int) -> bytes:
    """They may be signed, as LLVM writes them, or unsigned."""
    code, separator = SIGNED_CODES[bits], b", i%d " % bits
    parts: list[bytes] = []
    for piece in _pieces(source, start, end, b","):
        first, *words = (piece if parts else b", " + piece).split(separator)
        if first or b"".join(words).translate(None, b"-0123456789"):
            raise ValueError("not a plain list of numbers")
        numbers = list(map(int, words))
        parts.append(array(code if min(numbers) < 0 else code.upper(), numbers).tobytes())
    return b"".join(parts)
