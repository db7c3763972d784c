"""pyllc: an llc-like cross compiler for LLVM IR. The names in `__all__` are its public API."""

from __future__ import annotations

from pyllc.support.errors import CompileError, CompileWarning

__version__ = "0.1.0"
__all__ = ["CompileError", "CompileWarning", "__version__", "compile_assembly", "compile_object"]


def compile_assembly(source: object, **flags: object) -> str:
    """Compiles text, bytes, an llvmlite module or the file at a `pathlib.Path`.

    The keywords are the command's flags, with `_` for `-`, as in `function_sections=True`. `level`, `jobs`
    and `verify` stand for `-O`, `-j` and `-verify-machineinstrs`. It may be called from any thread.
    """
    from pyllc.driver.api import compile_source

    return compile_source(source, flags, "asm").decode(errors="surrogateescape")


def compile_object(source: object, **flags: object) -> bytes:
    """As `compile_assembly`, but gives an object file."""
    from pyllc.driver.api import compile_source

    return compile_source(source, flags, "obj")
