"""Has LLVM parse and verify a module, and print its canonical text.

LLVM ends its process on some inputs. So a command parses in a child, and the API compiles in a server.
"""

from __future__ import annotations

import faulthandler
import marshal
import os
import re
from importlib import import_module
from typing import TYPE_CHECKING, Final

from pyllc.support.errors import CompileError, unsupported
from pyllc.support.processes import Child

if TYPE_CHECKING:
    from pyllc.ir.library import Module

LONGEST_MESSAGE: Final = 2000
GAP: Final = r"(?:\s|;[^\n]*+|/\*.*?\*/)*+"
SETTING: Final = re.compile(rf'{GAP}(?:target{GAP})?(triple|datalayout|source_filename){GAP}={GAP}"([^"]*)"', re.DOTALL)


def is_bitcode(data: bytes) -> bool:
    return data.startswith((b"BC\xc0\xde", b"\xde\xc0\x17\x0b"))


def source_text(data: bytes) -> str:
    """LLVM would stop at a NUL byte without a word."""
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise CompileError("the input has a NUL byte: save it as UTF-8 text, not UTF-16", "", line)
    return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def target_setting(text: str, name: str) -> re.Match[str] | None:
    """The last `target triple` or `target datalayout`, with its value as group 2. They stand at the top of a module."""
    found, at = None, 0
    while match := SETTING.match(text, at):
        if match[1] == name:
            found = match
        at = match.end()
    return found


def with_layout(text: str, layout: str) -> str:
    """A module with another data layout in the place of the one that it states."""
    own = target_setting(text, "datalayout")
    return text if own is None else text[: own.start(2)] + layout + text[own.end(2) :]


def preload() -> None:
    """For a process that will parse several modules."""
    import_module("pyllc.ir.library")


def parser_death(process: str, cause: str, log: str) -> CompileError:
    """The error for a process that LLVM may have ended. `log` is its standard error."""
    reason = log[:LONGEST_MESSAGE].partition("LLVM ERROR")[0].strip()
    return CompileError(reason or f"{process} died ({cause}); is the input nested too deeply?")


class Parse:
    """One parse in this very process, which another must therefore watch over."""

    def submit(self, source: str | bytes, layout: str) -> None:
        """Text or bitcode. As in llc, the target's `layout` takes the place of the module's."""
        self._submitted = source, layout

    def text(self) -> str:
        module = _parsed(*self._submitted)
        text = module.text()
        module.close()
        return text

    def stop(self) -> None:
        """Frees what it holds, whether or not it has finished."""


class ForkedParse(Parse):
    """One in a child, which starts loading LLVM at once, and keeps LLVM's memory out of the compiler's."""

    def __init__(self) -> None:
        self._log, log = os.pipe()
        request, self._request = os.pipe()
        self._child = Child(lambda: self._serve(request, log))
        self._open = [self._log, self._request]
        os.close(log)
        os.close(request)

    def _serve(self, request: int, log: int) -> str:
        os.close(self._request)
        os.set_blocking(log, False)
        os.dup2(log, 2)
        faulthandler.disable()
        preload()
        with open(request, "rb") as stream:
            source, layout = marshal.loads(stream.read())
        return _parsed(source, layout).text()  # The process ends next, which is quicker than closing the module.

    def submit(self, source: str | bytes, layout: str) -> None:
        self._open.remove(self._request)
        try:
            with open(self._request, "wb") as stream:
                stream.write(marshal.dumps((source, layout)))
        except BrokenPipeError:
            pass  # `text` says why.

    def text(self) -> str:
        try:
            return str(self._child.result())
        except ChildProcessError as death:
            log = os.read(self._log, LONGEST_MESSAGE).decode(errors="replace")
            raise parser_death("LLVM's parser", str(death), log) from None
        finally:
            self.stop()

    def stop(self) -> None:
        self._child.stop()
        while self._open:
            os.close(self._open.pop())


def _parsed(source: str | bytes, layout: str) -> Module:
    """It is verified."""
    from pyllc.ir.library import Module, Refusal

    prepared = source if isinstance(source, bytes) else _prepared(source, layout)
    module = Module()
    try:
        module.parse(prepared)
    except Refusal as refusal:
        module.close()
        raise _syntax_error(str(refusal), "bitcode" if isinstance(source, bytes) else "IR") from None
    try:
        module.verify()
        _check_layout(module.layout())
    except (Refusal, CompileError) as error:
        module.close()
        raise CompileError(str(error).strip()[:LONGEST_MESSAGE]) from None
    if layout:
        module.set_layout(layout)
    return module


def _syntax_error(message: str, language: str) -> CompileError:
    position = re.search(r"<string>:(\d+):(\d+): error: (.*)\n(.*)", message)
    if position is None:
        return CompileError(f"LLVM {language} parsing error\n{message.strip()[:LONGEST_MESSAGE]}")
    return CompileError(position[3], "", int(position[1]) - 1, int(position[2]), position[4])


def _check_layout(layout: str) -> None:
    if "E" in layout.split("-"):
        raise unsupported("a big-endian data layout")


def _prepared(text: str, layout: str) -> str:
    """After one line with the layout, and with the bytes that are not UTF-8 escaped."""
    own = target_setting(text, "datalayout")
    if own is not None:
        _check_layout(own[2])
        text = with_layout(text, layout)
    if not text.isascii():
        text = re.sub("[\udc80-\udcff]", lambda byte: f"\\{ord(byte[0]) & 0xFF:02X}", text)
    return f'target datalayout = "{layout}"\n{text}'
