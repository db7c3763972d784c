"""The caller's side of the Python API. The compiler runs in a server, so the caller's process is left as it was."""

from __future__ import annotations

import os
import sys
import warnings
from typing import Any, Final

from pyllc.driver.result import Result
from pyllc.ir.llvm import parser_death
from pyllc.support.servers import POOL, ServerDied

LARGE_INPUT: Final = 1_000_000  # After this many bytes a server is stopped, which gives its memory back.


def in_server(function: str, data: bytes, name: str, *args: object, has_rules: bool = False) -> Any:
    """Calls a function of `driver.served`. A user's rules are code, which must not linger for the next call."""
    try:
        return POOL.call(f"pyllc.driver.served:{function}", (data, name, *args), has_rules or len(data) > LARGE_INPUT)
    except ServerDied as death:
        error = parser_death("the compiler's process", str(death), death.log)
        error.file = name
        raise error from None


def compile_source(source: object, flags: dict[str, object], filetype: str) -> bytes:
    name = ""
    if isinstance(source, os.PathLike):
        name = os.fsdecode(source)
        with open(source, "rb") as stream:
            data = stream.read()
    elif isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    else:
        data = str(source).encode(errors="surrogateescape")
    keywords = {keyword: _words(given) for keyword, given in flags.items()}
    has_rules = bool(keywords.get("rules"))
    reply: tuple[Result, str] = in_server("compile_with_keywords", data, name, keywords, filetype, has_rules=has_rules)
    result, printed = reply
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=3)
    if result.log:
        print(result.log, end="", file=sys.stderr)
    if printed:
        print(printed, end="")
    return result.output


def _words(given: object) -> list[str]:
    """A keyword's value as the command would get it: once, once for each item of a list, or not at all."""
    if isinstance(given, list | tuple):
        return [word for item in given for word in _words(item)]
    if given is None or given == "":
        return []
    return [os.fsdecode(given) if isinstance(given, os.PathLike) else str(given)]
