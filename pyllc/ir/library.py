"""The few functions of llvmlite's shared library that pyllc calls.

`llvmlite.binding` would call the same ones, but importing it takes longer than a small file takes to compile.
"""

from __future__ import annotations

import os
from ctypes import CDLL, byref, c_bool, c_char_p, c_size_t, c_void_p
from typing import Final

import llvmlite.utils

LIBRARY: Final = CDLL(os.path.join(os.path.dirname(llvmlite.__file__), "binding", llvmlite.utils.get_library_name()))
LIBRARY.LLVMPY_ContextCreate.restype = c_void_p
LIBRARY.LLVMPY_ParseAssembly.restype = c_void_p
LIBRARY.LLVMPY_ParseBitcode.restype = c_void_p
LIBRARY.LLVMPY_VerifyModule.restype = c_bool


class Refusal(Exception):
    """With LLVM's message."""


def _taken(string: c_char_p) -> str:
    """The text of a string that LLVM has allocated, which is freed."""
    text = (string.value or b"").decode(errors="replace")
    LIBRARY.LLVMPY_DisposeString(string)
    return text


class Module:
    """It has a context of its own, as a shared one would keep every type for good."""

    def __init__(self) -> None:
        self._context = c_void_p(LIBRARY.LLVMPY_ContextCreate())
        self._module = c_void_p()

    def parse(self, source: str | bytes) -> None:
        """Text or bitcode."""
        message = c_char_p()
        if isinstance(source, bytes):
            address = LIBRARY.LLVMPY_ParseBitcode(self._context, source, c_size_t(len(source)), byref(message))
        else:
            address = LIBRARY.LLVMPY_ParseAssembly(self._context, source.encode(), byref(message))
        if message:
            raise Refusal(_taken(message))
        self._module = c_void_p(address)
        LIBRARY.LLVMPY_SetModuleName(self._module, b"")

    def verify(self) -> None:
        message = c_char_p()
        is_broken = LIBRARY.LLVMPY_VerifyModule(self._module, byref(message))
        text = _taken(message)
        if is_broken:
            raise Refusal(text)

    def layout(self) -> str:
        borrowed = c_char_p()
        LIBRARY.LLVMPY_GetDataLayout(self._module, byref(borrowed))
        return (borrowed.value or b"").decode()

    def set_layout(self, layout: str) -> None:
        LIBRARY.LLVMPY_SetDataLayout(self._module, layout.encode())

    def text(self) -> str:
        text = c_char_p()
        LIBRARY.LLVMPY_PrintModuleToString(self._module, byref(text))
        return _taken(text)

    def close(self) -> None:
        """The context takes its module with it."""
        LIBRARY.LLVMPY_ContextDispose(self._context)
