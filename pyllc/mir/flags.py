"""The bits of `Instr.flags`. docs/mir.md says what those that come from the IR mean."""

from typing import Final

NSW: Final = 1 << 0
NUW: Final = 1 << 1
EXACT: Final = 1 << 2
DISJOINT: Final = 1 << 3
NNAN: Final = 1 << 4
NSZ: Final = 1 << 5
CONTRACT: Final = 1 << 6
FRAME: Final = 1 << 7  # Part of a prologue or an epilogue.
KEEP_APART: Final = 1 << 8  # A copy that is not to be coalesced.
INLINE: Final = 1 << 9  # A G_MEMCPY or a G_MEMSET that must not become a call.
EXTRA_DEF: Final = 1 << 10  # During allocation: a copy into a register that has another definition.
FLAG_NAMES: Final = {
    "nsw": NSW, "nuw": NUW, "exact": EXACT, "disjoint": DISJOINT, "nnan": NNAN, "nsz": NSZ, "contract": CONTRACT,
    "frame": FRAME, "apart": KEEP_APART, "inline": INLINE,
}  # fmt: skip
