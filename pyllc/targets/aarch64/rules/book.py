"""The rules of AArch64, in the order in which they are tried."""

from typing import Final

from pyllc.isel.rulebook import rule_book
from pyllc.targets.aarch64.registers import REGISTERS

FILES: Final = [
    "helpers.rules", "float.rules", "vector.rules", "lanes.rules", "integer.rules", "memory.rules", "system.rules",
]  # fmt: skip
# Few modules have the target's intrinsics, so their rules are read when the first is met.
BOOK: Final = rule_book(REGISTERS, "aarch64", FILES, later={"G_INTRINSIC": "intrinsics.rules"})
