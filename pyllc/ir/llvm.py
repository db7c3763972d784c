"""The only use of llvmlite: parse and verify a module, and print its canonical text.

LLVM ends its process on some inputs, so this runs in a child, which also keeps LLVM's memory out of the compiler's.
"""

from __future__ import annotations

import faulthandler
import marshal
import os
import re
from importlib import import_module
from typing import Final

from pyllc.support.errors import CompileError, unsupported
from pyllc.support.processes import Child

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
    import_module("llvmlite.binding")


class Parse:
    """One parse. Its process starts loading LLVM at once."""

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
            return _canonical_text(*marshal.loads(stream.read()))

    def submit(self, source: str | bytes, layout: str) -> None:
        """Text or bitcode. As in llc, the target's `layout` takes the place of the module's."""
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
            reason = os.read(self._log, 2000).decode(errors="replace").partition("LLVM ERROR")[0].strip()
            raise CompileError(reason or f"LLVM's parser died ({death}); is the input nested too deeply?") from None
        finally:
            self.stop()

    def stop(self) -> None:
        self._child.stop()
        while self._open:
            os.close(self._open.pop())


def _canonical_text(source: str | bytes, layout: str) -> str:
    llvm = import_module("llvmlite.binding")
    try:
        module = (
            llvm.parse_bitcode(source) if isinstance(source, bytes) else llvm.parse_assembly(_prepared(source, layout))
        )
        module.verify()
    except RuntimeError as error:
        position = re.search(r"<string>:(\d+):(\d+): error: (.*)\n(.*)", str(error))
        if position is None:
            raise CompileError(str(error).strip()[:2000]) from None
        raise CompileError(position[3], "", int(position[1]) - 1, int(position[2]), position[4]) from None
    _check_layout(module.data_layout)
    module.name, module.data_layout = "", layout or module.data_layout
    text = str(module)
    module.detach()  # The process ends next, which is quicker than taking the module apart.
    return text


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
