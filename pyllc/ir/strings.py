"""The quoted strings of LLVM's text."""

import re
from binascii import a2b_qp
from typing import Final

ESCAPE: Final = rb"\\(\\|[0-9A-Fa-f]{2})"
BACKSLASH_TO_EQUALS: Final = bytes.maketrans(b"\\", b"=")


def decode_escapes(text: bytes) -> bytes:
    """LLVM's `\\41` is the `=41` of quoted-printable. It raises ValueError for a backslash that starts no escape."""
    printable = text.replace(b"=", b"=3D").replace(b"\\\\", b"=5C").translate(BACKSLASH_TO_EQUALS)
    data = a2b_qp(printable)
    if b"\r" in text or len(data) != len(printable) - 2 * printable.count(b"="):
        raise ValueError("a malformed escape")
    return data


def unescape(token: str) -> bytes:
    """The bytes between the quotes of a token that LLVM has printed."""
    return decode_escapes(token[token.index('"') + 1 : -1].encode())


def unquote(token: str) -> str:
    """A name, which a user may have written. A backslash that starts no escape stands for itself."""
    quoted = token[token.index('"') + 1 : -1]
    if "\\" not in quoted:
        return quoted
    data = re.sub(ESCAPE, lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]), quoted.encode())
    return data.decode("utf-8", "surrogateescape")
