"""What the operating system of a triple implies."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir.module import Module
from pyllc.support.options import Options

FIRST_ANDROID_WITH_TLS: Final = 29
ANDROID_GUARD: Final = 40  # From the thread pointer: Bionic's slot for it.
FUCHSIA_GUARD: Final = -16


class Platform:
    def __init__(self, triple: str) -> None:
        android = re.search(r"-android(\d*)", triple)
        fuchsia = "-fuchsia" in triple
        harmony = "-ohos" in triple or "-liteos" in triple
        old_android = android is not None and int(android[1] or "0") < FIRST_ANDROID_WITH_TLS
        self.openbsd = "-openbsd" in triple
        self.emulates_tls = old_android or harmony or self.openbsd
        self.guard_offset = 0  # Of the stack protector's value from the thread pointer; 0 if it is in a variable.
        self.features: list[str] = []
        if android or fuchsia or harmony:
            self.features.append("+reserve-x18")
        if android:
            self.features.append("+fix-cortex-a53-835769")
            self.guard_offset = ANDROID_GUARD
        elif fuchsia:
            self.guard_offset = FUCHSIA_GUARD


def platform_of(module: Module, options: Options) -> Platform:
    return Platform(options.mtriple or module.triple)
