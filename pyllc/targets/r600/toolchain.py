"""`pyllc-cc` for R600. OpenCL's built-in functions come from libclc, as bitcode that clang links in."""

from __future__ import annotations

import os
from typing import Final

from pyllc.support.errors import CompileError
from pyllc.support.toolchain import Toolchain, last_value

DEFAULT_GPU: Final = "redwood"
LIBCLC_FOLDERS: Final = [f"{root}/{kind}/clc" for root in ("/usr", "/usr/local") for kind in ("lib", "lib64", "share")]


class R600Toolchain(Toolchain):
    def defaults(self) -> list[str]:
        return [f"-mcpu={DEFAULT_GPU}"]

    def front_end_flags(self, language: str) -> list[str]:
        if language not in ("cl", "clcpp") or "-nogpulib" in self.args:
            return []
        name = f"{last_value(self.args, '-mcpu=') or DEFAULT_GPU}-r600--.bc"
        chosen = os.environ.get("PYLLC_LIBCLC")
        for folder in [chosen] if chosen else LIBCLC_FOLDERS:
            if os.path.isfile(os.path.join(folder, name)):
                return ["-mlink-builtin-bitcode", os.path.join(folder, name)]
        raise CompileError(
            f"found no {name}: check -mcpu, and install libclc (on Debian, libclc-22) or name its folder in "
            "PYLLC_LIBCLC. -nogpulib does without it"
        )

    def linker(self, planned: list[str], for_cxx: bool) -> list[str]:
        raise CompileError("R600 has no linker: give -c or -S")


TOOLCHAIN: Final = R600Toolchain
