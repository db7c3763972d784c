"""The quoted strings of LLVM's text."""

import re
from typing import Final

ESCAPE: Final = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")


def unescape(token: str) -> bytes:
    """The bytes between a token's quotes."""
    quoted = token[token.index('"') + 1 : -1].encode()
    return ESCAPE.sub(lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]), quoted)


def unquote(token: str) -> str:
    return unescape(token).decode("utf-8", "surrogateescape")
