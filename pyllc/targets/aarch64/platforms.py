"""What the operating system of a triple implies."""

from __future__ import annotations

import re
from typing import Final

from pyllc.support.errors import unsupported
from pyllc.support.triple import Triple
from pyllc.targets import AARCH64, MACH_O_TRIPLE

FIRST_ANDROID_WITH_TLS: Final = 29
ANDROID_GUARD_OFFSET: Final = 40  # Bionic's slot for the stack protector's value, from the thread pointer.
FUCHSIA_GUARD_OFFSET: Final = -16
# The triples that llc serves and pyllc does not: a pattern, and what to call those that match it.
FOREIGN_TRIPLES: Final = {
    r"windows|mingw|uefi|coff": "COFF",
    r"ilp32": "the ILP32 ABI",
}


def refuse_foreign(triple: Triple) -> None:
    for pattern, name in FOREIGN_TRIPLES.items():
        if re.search(pattern, triple.text):
            raise unsupported(f"{name} (the triple {triple.text})")


def adopted(triple: Triple) -> Triple:
    """One for another architecture keeps its system, as with llc, if pyllc serves that. Else it says nothing."""
    if triple.architecture in AARCH64.architectures:
        return triple
    own = Triple("-".join([AARCH64.name, *triple.parts[1:]]))
    is_foreign = any([re.search(pattern, own.text) for pattern in FOREIGN_TRIPLES])
    return Triple(AARCH64.name) if is_foreign else own


def _android_level(triple: Triple) -> int:
    """The API level in `android29`; 0 if the triple gives none."""
    match = re.search(r"-android(\d+)", triple.text)
    return 0 if match is None else int(match[1])


class Platform:
    """An operating system's choices, where they differ from those of Linux."""

    def __init__(self, triple: Triple) -> None:
        android = triple.has("android")
        fuchsia = triple.has("fuchsia")
        harmony = triple.has("ohos") or triple.has("liteos")
        old_android = android and _android_level(triple) < FIRST_ANDROID_WITH_TLS
        self.darwin = re.search(MACH_O_TRIPLE, triple.text) is not None  # Any of Apple's systems.
        self.openbsd = triple.has("openbsd")
        self.emulates_tls = old_android or harmony or self.openbsd
        self.guard_offset = 0  # Of the stack protector's value from the thread pointer; 0 if it is in a variable.
        self.features: list[str] = []
        if android or fuchsia or harmony or self.darwin:
            self.features.append("+reserve-x18")
        if android:
            self.features.append("+fix-cortex-a53-835769")
            self.guard_offset = ANDROID_GUARD_OFFSET
        elif fuchsia:
            self.guard_offset = FUCHSIA_GUARD_OFFSET
