"""Runs GNU as or llvm-mc for `-filetype=obj`."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Final

from pyllc.support.errors import CompileError

LLVM_MC: Final = ["llvm-mc-22", "llvm-mc"]


def run_assembler(text: str, chosen: str, gnu: list[str], mc_flags: list[str], packages: str) -> bytes:
    """Assembles with the `chosen` program, or else with the first on PATH of the `gnu` ones and llvm-mc."""
    names = [chosen] if chosen else [*gnu, *LLVM_MC]
    program = next((path for path in map(shutil.which, names) if path), None)
    if program is None:
        raise CompileError(
            f"-filetype=obj needs an assembler, and found no {' or '.join(names)}: "
            f"install one (on Debian, {packages}), or name it with -assembler"
        )
    flags = [*mc_flags, "-filetype=obj"] if "llvm-mc" in os.path.basename(program) else []
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder, "out.o")
        done = subprocess.run(
            [program, *flags, "-o", str(made)], input=text.encode(errors="surrogateescape"), capture_output=True
        )
        if done.returncode or not made.exists():
            raise CompileError(f"{program} failed:\n{done.stderr[:2000].decode(errors='replace').rstrip()}")
        return made.read_bytes()
