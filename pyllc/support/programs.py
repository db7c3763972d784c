"""Finds the programs of other projects."""

from pyllc.support.errors import CompileError


def find_program(kind: str, names: list[str], advice: str) -> str:
    """The first of the names that is on PATH. `advice` says how to get one."""
    import shutil

    for name in names:
        program = shutil.which(name)
        if program is not None:
            return program
    raise CompileError(f"found no {kind} ({' or '.join(names)}): {advice}")
