"""Runs GNU as or llvm-mc, where the user asks for that or has assembly that pyllc cannot read."""

from __future__ import annotations

import os
from typing import Final

from pyllc.support.errors import CompileError
from pyllc.support.programs import find_program

LLVM_MC: Final = ["llvm-mc-22", "llvm-mc"]
LONGEST_MESSAGE: Final = 2000


class ExternalAssembler:
    """`gnu` has the names of the GNU assemblers that fit, and `packages` says where Debian has one."""

    def __init__(self, gnu: list[str], mc_flags: list[str], packages: str) -> None:
        self.gnu = gnu
        self.mc_flags = mc_flags
        self.packages = packages

    def find(self, chosen: str) -> str:
        """The `chosen` program, or else the first on PATH of the GNU ones and llvm-mc."""
        advice = f"install one (on Debian, {self.packages}), or name it with -assembler"
        return find_program("assembler", [chosen] if chosen else [*self.gnu, *LLVM_MC], advice)

    def run(self, program: str, text: str) -> bytes:
        import subprocess
        import tempfile
        from pathlib import Path

        flags = [*self.mc_flags, "-filetype=obj"] if "llvm-mc" in os.path.basename(program) else []
        with tempfile.TemporaryDirectory() as folder:
            made = Path(folder, "out.o")
            done = subprocess.run(
                [program, *flags, "-o", str(made)], input=text.encode(errors="surrogateescape"), capture_output=True
            )
            if done.returncode or not made.exists():
                message = done.stderr[:LONGEST_MESSAGE].decode(errors="replace").rstrip()
                raise CompileError(f"{program} failed:\n{message}")
            return made.read_bytes()
