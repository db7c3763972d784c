"""The targets. This much is known of each before its code is imported."""

from typing import Final

from pyllc.support.errors import CompileError, unknown


class Entry:
    """`name` is its folder. `architectures` are what `-march` and triples call it. `layout` is its data layout."""

    def __init__(self, name: str, architectures: list[str], description: str, layout: str) -> None:
        self.name = name
        self.architectures = architectures
        self.description = description
        self.layout = layout


FOREIGN: Final = {
    "aarch64_be": "big-endian AArch64",
    "aarch64_32": "the ILP32 ABI",
    "arm64_32": "the ILP32 ABI",
    "arm64e": "Mach-O",
}
TARGETS: Final = [
    Entry(
        "aarch64",
        ["aarch64", "arm64"],
        "AArch64 (little endian, ELF)",
        "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    ),
    Entry(
        "r600",
        ["r600"],
        "AMD Evergreen and Cayman GPUs",
        "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048"
        "-n32:64-S32-A5-G1",
    ),
    Entry("xtensa", ["xtensa"], "Xtensa (ESP8266, ESP32)", "e-m:e-p:32:32-i8:8:32-i16:16:32-i64:64-n32"),
]


def find_entry(wanted: str) -> Entry:
    """By `-march` or a triple."""
    names = [name for entry in TARGETS for name in entry.architectures]
    architecture = wanted.partition("-")[0]
    for entry in TARGETS:
        if architecture in entry.architectures:
            return entry
    if not wanted:
        raise CompileError(f"the module has no target triple: give -march={'|'.join(names)}")
    if architecture in FOREIGN:
        raise CompileError(f"{FOREIGN[architecture]} ({wanted}) is not supported")
    raise unknown("target", architecture, names)
