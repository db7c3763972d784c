"""The table of names of an object file."""

from __future__ import annotations


class Strings:
    """Each ends in a NUL, and is known by where it starts. The first is empty."""

    def __init__(self) -> None:
        self.data = bytearray(1)
        self._starts = {"": 0}

    def add(self, text: str) -> int:
        start = self._starts.get(text)
        if start is None:
            start = self._starts[text] = len(self.data)
            self.data += text.encode(errors="surrogateescape") + b"\0"
        return start
