"""`pyllc-cc` for AArch64. clang finds the headers and the linker; it must only be kept from SVE and SME."""

from __future__ import annotations

from typing import Final

from pyllc.support.toolchain import Toolchain

CHOOSERS: Final = ("-march=", "-mcpu=")
WITHOUT_SCALABLE_VECTORS: Final = "+nosve+nosme"


class AArch64Toolchain(Toolchain):
    def steered_args(self) -> list[str]:
        return [
            arg + WITHOUT_SCALABLE_VECTORS if arg.startswith(CHOOSERS) and arg != "-mcpu=help" else arg
            for arg in self.args
        ]


TOOLCHAIN: Final = AArch64Toolchain
