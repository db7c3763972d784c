"""The rules of AArch64, in the order in which they are tried."""

from typing import Final

from pyllc.isel.rulebook import rule_book
from pyllc.targets.aarch64.mc.dialect import DIALECT
from pyllc.targets.aarch64.registers import REGISTERS

FILES: Final = [
    "helpers.rules", "half.rules", "float.rules", "vector.rules", "lanes.rules", "integer.rules", "memory.rules",
    "system.rules",
]  # fmt: skip
# Few modules have the target's intrinsics, so their rules are read when the first is met.
LATER: Final = {"G_INTRINSIC": ["intrinsics.rules", "extensions.rules"]}
# These have only declarations, and are read when one of those is asked for.
LAST: Final = ["atomics.rules", "structures.rules", "privileged.rules", "assembly.rules"]
BOOK: Final = rule_book(REGISTERS, DIALECT, "aarch64", FILES, LATER, LAST)
