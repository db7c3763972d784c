"""The condition codes, and the flags that they read."""

from typing import Final

# The flags, as the bits of the immediate of `ccmp`.
NEGATIVE: Final = 8
ZERO: Final = 4
CARRY: Final = 2
OVERFLOW: Final = 1

# By predicate, the code that holds after `cmp`.
INTEGER_CODES: Final = {
    "eq": "eq", "ne": "ne",
    "ult": "lo", "ule": "ls", "ugt": "hi", "uge": "hs",
    "slt": "lt", "sle": "le", "sgt": "gt", "sge": "ge",
}  # fmt: skip
# The same after `fcmp`. The legalizer splits `one` and `ueq`, which have no code.
FLOAT_CODES: Final = {
    "oeq": "eq", "olt": "mi", "ole": "ls", "ogt": "gt", "oge": "ge", "ord": "vc",
    "une": "ne", "ult": "lt", "ule": "le", "ugt": "hi", "uge": "pl", "uno": "vs",
}  # fmt: skip
OPPOSITE: Final = {
    "eq": "ne", "hs": "lo", "mi": "pl", "vs": "vc", "hi": "ls", "ge": "lt", "gt": "le",
    "ne": "eq", "lo": "hs", "pl": "mi", "vc": "vs", "ls": "hi", "lt": "ge", "le": "gt",
}  # fmt: skip
# By code, flags under which it holds.
SATISFYING_FLAGS: Final = {
    "eq": ZERO, "hs": CARRY, "mi": NEGATIVE, "vs": OVERFLOW, "hi": CARRY, "ge": 0, "gt": 0,
    "ne": 0, "lo": 0, "pl": 0, "vc": 0, "ls": 0, "lt": NEGATIVE, "le": ZERO,
}  # fmt: skip
