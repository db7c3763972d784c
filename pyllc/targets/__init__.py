"""The targets. This much is known of each before its code is imported."""

from typing import Final


class Entry:
    """`name` is its folder. `architectures` are what `-march` and triples call it. `layout` is its data layout."""

    def __init__(self, name: str, architectures: list[str], description: str, layout: str) -> None:
        self.name = name
        self.architectures = architectures
        self.description = description
        self.layout = layout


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
