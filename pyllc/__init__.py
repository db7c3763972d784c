"""pyllc: an llc-like cross compiler for LLVM IR. The names in `__all__` are its public API."""

from __future__ import annotations

from pyllc.support.errors import CompileError, CompileWarning

__version__ = "0.1.0"
__all__ = ["CompileError", "CompileWarning", "__version__", "compile_assembly", "compile_object"]


def compile_assembly(
    source: object,
    *,
    march: str = "",
    mtriple: str = "",
    mcpu: str = "",
    mattr: str = "",
    level: int = 2,
    relocation_model: str = "static",
    function_sections: bool = False,
    data_sections: bool = False,
    verify: bool = False,
    jobs: int = 1,
) -> str:
    """Compiles text, the bytes of a `.ll` or `.bc` file, or an llvmlite module. The keywords are llc's flags."""
    return _compile(**locals(), filetype="asm").decode(errors="surrogateescape")


def compile_object(
    source: object,
    *,
    march: str = "",
    mtriple: str = "",
    mcpu: str = "",
    mattr: str = "",
    level: int = 2,
    relocation_model: str = "static",
    function_sections: bool = False,
    data_sections: bool = False,
    verify: bool = False,
    jobs: int = 1,
    assembler: str = "",
) -> bytes:
    """As `compile_assembly`, but gives an object file."""
    return _compile(**locals(), filetype="obj")


def _compile(source: object, verify: bool, **flags: object) -> bytes:
    import warnings

    from pyllc.driver.compile import compile_input
    from pyllc.support.options import Options

    data = bytes(source) if isinstance(source, bytes | bytearray) else str(source).encode(errors="surrogateescape")
    result = compile_input(data, Options(verify_machineinstrs=verify, **flags))
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=3)
    return result.output
