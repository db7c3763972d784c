"""The only use of llvmlite: parse and verify a module, and print its canonical text.

LLVM ends its process on some inputs, so this runs in a child, which also keeps LLVM's memory out of the compiler's.
"""

from __future__ import annotations

import os
import re
from typing import Final

from pyllc.errors import CompileError
from pyllc.processes import Child

BITCODE_MAGICS: Final = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
PLACE: Final = re.compile(r"<string>:(\d+):(\d+): error: (.*)\n(.*)")


class Parse:
    """Starts at once. `layout` is for a module that states none."""

    def __init__(self, data: bytes, layout: str) -> None:
        self._log, writer = os.pipe()
        self._child = Child(lambda: _canonical_text(data, layout, writer))
        os.close(writer)

    def text(self) -> str:
        try:
            return str(self._child.result())
        except ChildProcessError as death:
            reason = os.read(self._log, 2000).decode(errors="replace").partition("LLVM ERROR")[0].strip()
            raise CompileError(reason or f"LLVM's parser died ({death}); is the input nested too deeply?") from None
        finally:
            self._child.stop()
            os.close(self._log)


def _canonical_text(data: bytes, layout: str, log: int) -> str:
    os.set_blocking(log, False)
    os.dup2(log, 2)
    import llvmlite.binding as llvm  # type: ignore[import-untyped]

    try:
        module = (
            llvm.parse_bitcode(data) if data.startswith(BITCODE_MAGICS) else llvm.parse_assembly(_text(data, layout))
        )
        module.verify()
    except RuntimeError as error:
        place = PLACE.search(str(error))
        if place is None:
            raise CompileError(str(error).strip()[:2000]) from None
        raise CompileError(place[3], "", int(place[1]) - 1, int(place[2]), place[4]) from None
    module.data_layout = module.data_layout or layout
    module.name = ""
    text = str(module)
    module.detach()  # The process ends next, which is quicker than taking the module apart.
    return text


def _text(data: bytes, layout: str) -> str:
    """The module after one line with the target's layout, which a layout of its own overrides."""
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise CompileError("the input has a NUL byte: save it as UTF-8 text, not UTF-16", "", line)
    text = data.decode("utf-8-sig", "surrogateescape")
    text = re.sub("[\udc80-\udcff]", lambda byte: f"\\{ord(byte[0]) & 0xFF:02X}", text)
    return f'target datalayout = "{layout}"\n{text}'
