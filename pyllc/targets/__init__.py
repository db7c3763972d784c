"""The targets. This much is known of each before its code is imported."""

import re
from typing import Final, NamedTuple

from pyllc.support.errors import CompileError, unknown
from pyllc.support.steering import Steering


class Flag(NamedTuple):
    """One that only its target has. `choices` are between spaces."""

    name: str
    choices: str
    text: str


class Entry:
    """`name` is its folder. `architectures` are what `-march` and triples call it. `layout` is its data layout."""

    def __init__(self, name: str, architectures: list[str], description: str, layout: str) -> None:
        self.name = name
        self.architectures = architectures
        self.description = description
        self.layout = layout
        self.other_layouts: dict[str, str] = {}  # By a pattern for the triples that have one.
        self.flags: list[Flag] = []
        self.steering = Steering({}, {}, "", "")

    def layout_for(self, triple: str) -> str:
        for pattern, layout in self.other_layouts.items():
            if re.search(pattern, triple):
                return layout
        return self.layout


FOREIGN: Final = {
    "aarch64_be": "big-endian AArch64",
    "aarch64_32": "the ILP32 ABI",
    "arm64_32": "the ILP32 ABI",
    "arm64e": "Apple's ABI with signed pointers",
    "arm64ec": "COFF",
}
MACH_O_TRIPLE: Final = r"-(darwin|macos|ios|tvos|watchos|xros|visionos|bridgeos|driverkit|macho)(?!.*-elf$)"

AARCH64: Final = Entry(
    "aarch64",
    ["aarch64", "arm64"],
    "AArch64 (little endian; ELF and Mach-O)",
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
)
AARCH64.other_layouts = {MACH_O_TRIPLE: "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32"}
AARCH64.flags = [Flag("aarch64-neon-syntax", "generic apple", "Where NEON's arrangements go; by default the system's.")]
AARCH64.steering = Steering(
    disabling={},
    enabling={
        "aarch64-enable-compress-jump-tables": "aarch64-jump-tables",
        "aarch64-enable-ldst-opt": "aarch64-ldst-opt",
        "enable-machine-outliner": "machine-outliner",
    },
    switches="""
    aarch64-enable-atomic-cfg-tidy aarch64-enable-ccmp aarch64-enable-collect-loh aarch64-enable-cond-br-tune
    aarch64-enable-condopt aarch64-enable-copy-propagation aarch64-enable-copyelim aarch64-enable-dead-defs
    aarch64-enable-early-ifcvt aarch64-enable-gep-opt aarch64-enable-global-merge aarch64-enable-logical-imm
    aarch64-enable-loop-data-prefetch aarch64-enable-mcr aarch64-enable-promote-const aarch64-enable-simd-scalar
    aarch64-enable-sink-fold aarch64-enable-stp-suppress aarch64-load-store-renaming aarch64-redzone
    aarch64-stress-ccmp aarch64-use-aa aarch64-use-tbi aarch64-order-frame-objects aarch64-stress-promote-const
    aarch64-enable-ext-to-tbl aarch64-enable-mgather-combine aarch64-postlegalizer-consecutive-memops
    aarch64-a57-fp-load-balancing-force-all homogeneous-prolog-epilog
    """,
    valued="""
    aarch64-enable-global-isel-at-O aarch64-min-jump-table-entries aarch64-a57-fp-load-balancing-override
    aarch64-b-offset-bits aarch64-bcc-offset-bits aarch64-cbz-offset-bits aarch64-tbz-offset-bits
    frame-helper-size-threshold
    """,
)
XTENSA: Final = Entry("xtensa", ["xtensa"], "Xtensa (ESP8266, ESP32)", "e-m:e-p:32:32-i8:8:32-i16:16:32-i64:64-n32")
XTENSA.flags = [
    Flag(
        "xtensa-struct-return",
        "memory registers warn",
        "Where an sret struct of up to 16 bytes comes back: registers is GCC's ABI for C. By default, in memory.",
    )
]
TARGETS: Final = [
    AARCH64,
    Entry(
        "r600",
        ["r600"],
        "AMD Evergreen and Northern Islands GPUs",
        "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048"
        "-n32:64-S32-A5-G1",
    ),
    XTENSA,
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
