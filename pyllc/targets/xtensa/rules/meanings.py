"""What the `means` lines of Xtensa's instructions share.

They take an access to be aligned, and floats to round to nearest even, as `fcr` says from reset.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.meaning.floats import is_nan, to_integer
from pyllc.check.meaning.world import World
from pyllc.mir.numbers import Number, as_signed, choose, clamp_signed, clamp_unsigned
from pyllc.mir.types import ones

# For the prover: the CPUs that legalize differently, and that the rewrites of all targets are proved with this one.
DISTINCT_CPUS: Final = ("esp32", "esp8266", "generic")
PROVES_SHARED: Final = True

SIGN: Final = 1 << 31

# Whether a branch is taken, by its name. The second operand is a register, a constant, or 0 if there is none.
TAKEN: Final[dict[str, Callable[[Number, Number], Number]]] = {
    name: test
    for names, test in {
        "BEQ BEQI BEQZ": lambda s, t: s == t & ones(32),
        "BNE BNEI BNEZ": lambda s, t: s != t & ones(32),
        "BLT BLTI BLTZ": lambda s, t: as_signed(s, 32) < as_signed(t, 32),
        "BGE BGEI BGEZ": lambda s, t: as_signed(s, 32) >= as_signed(t, 32),
        "BLTU BLTUI": lambda s, t: s < t,
        "BGEU BGEUI": lambda s, t: s >= t,
        "BNONE": lambda s, t: s & t == 0,
        "BANY": lambda s, t: s & t != 0,
        "BALL": lambda s, t: ~s & t == 0,
        "BNALL": lambda s, t: ~s & t != 0,
        "BBC BBCI": lambda s, t: s >> (t & 31) & 1 == 0,
        "BBS BBSI": lambda s, t: s >> (t & 31) & 1 != 0,
    }.items()
    for name in names.split()
}


def funnel(w: World, high: Number, low: Number, sar: Number) -> Number:
    """Two words, shifted right by the shift amount register. The result is not defined for more than 32."""
    return w.unspecified_if(sar > 32, (high << 32 | low) >> sar, 32)


def signed_truncation(w: World, x: Number) -> Number:
    """It saturates, and a NaN gives the largest integer."""
    return choose(is_nan(32, x), ones(31), clamp_signed(to_integer(32, x, 32), 32))


def unsigned_truncation(w: World, x: Number) -> Number:
    """The same, but what comes of -1 or less is left open."""
    whole = to_integer(32, x, 32)
    return choose(is_nan(32, x), ones(32), w.unspecified_if(whole < 0, clamp_unsigned(whole, 32), 32))
