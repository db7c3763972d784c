"""Takes large arrays of numbers out of a module's text, so that LLVM need not read and print them, nor we again.

    @table = constant [1000000 x i8] c"..."    =>    @table = constant [1000000 x i8] zeroinitializer

Their bytes go into the module once it is read. An array that is written in any unusual way stays for LLVM to judge.
"""

from __future__ import annotations

import re
from array import array
from typing import Final

from pyllc.ir.strings import decode_escapes
from pyllc.support.processes import map_in_parallel

SMALLEST: Final = 100_000  # Bytes of text.
PIECE: Final = 1 << 18  # So much text is decoded at a time, which stays in the cache.
PIECES_PER_WORKER: Final = 20
START: Final = re.compile(rb'\[(\d{4,}) x i(8|16|32|64)\] (c"|\[)')
HEADER: Final = rb"@([A-Za-z_.$][-\w.$]*) = (?:(?!common )[a-z_]+(?:\(\w+\))? )*(?:constant|global) "
SIGNED_CODES: Final = {8: "b", 16: "h", 32: "i", 64: "q"}


def cut_blobs(source: bytes, workers: int) -> tuple[bytes, dict[str, bytes]]:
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
        data = Blob(source, start, end, bits, is_string).decode(workers)
        if data is not None and len(data) == count * bits // 8 and data.lstrip(b"\0"):
            blobs[header[1].decode()] = data
            kept += [source[copied : found.start(3)], b"zeroinitializer "]
            copied = end + 1
    return b"".join([*kept, source[copied:]]), blobs


class Blob:
    """The text between an array's quotes or brackets. It is cut into pieces ahead of a backslash or a comma."""

    def __init__(self, source: bytes, start: int, end: int, bits: int, is_string: bool) -> None:
        self.source = source
        self.bits = bits
        self.is_string = is_string
        self.cuts = [start]
        mark = b"\\" if is_string else b","
        while self.cuts[-1] < end:
            cut = source.find(mark, self.cuts[-1] + PIECE, end)
            while cut > self.cuts[-1] and source.startswith(mark, cut - 1):  # Two backslashes are one escape.
                cut -= 1
            self.cuts.append(cut if cut > self.cuts[-1] else end)

    def decode(self, workers: int) -> bytes | None:
        count = len(self.cuts) - 1
        parts = map_in_parallel(self._piece, [1] * count, min(workers, 1 + count // PIECES_PER_WORKER), None)
        return None if None in parts else b"".join(parts)

    def _piece(self, index: int) -> bytes | None:
        text = self.source[self.cuts[index] : self.cuts[index + 1]]
        try:
            return decode_escapes(text) if self.is_string else _numbers(text if index else b", " + text, self.bits)
        except (ValueError, OverflowError):
            return None


def _numbers(text: bytes, bits: int) -> bytes:
    """Each follows a comma and its type. They may be signed, as LLVM writes them, or unsigned."""
    first, *words = text.split(b", i%d " % bits)
    if first or b"".join(words).translate(None, b"-0123456789"):
        raise ValueError("not a plain list of numbers")
    numbers, code = list(map(int, words)), SIGNED_CODES[bits]
    return array(code if min(numbers) < 0 else code.upper(), numbers).tobytes()
