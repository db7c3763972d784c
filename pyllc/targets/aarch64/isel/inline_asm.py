"""The constraints and the register names of inline assembly."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT, S128
from pyllc.targets.aarch64.immediates import is_arithmetic, is_logical, move_count
from pyllc.targets.aarch64.registers import FPR, GPR, PAIR, REGISTERS

ALIASES: Final = {"fp": "x29", "lr": "x30", "x31": "sp", "w31": "wsp"}
# By constraint: the bank, and the suffix of the classes that have the part of it that the constraint allows.
REGISTER_CONSTRAINTS: Final = {
    "r": (GPR, ""), "@3Uci": (GPR, "_8_to_11"), "@3Ucj": (GPR, "_12_to_15"),
    "w": (FPR, ""), "x": (FPR, "_low"), "y": (FPR, "_lowest"),
}  # fmt: skip
# The registers of SVE and SME, and the status registers, in which pyllc keeps no value.
UNUSED_REGISTER: Final = r"pn?(\d|1[0-5])|ffr|za|zt0|vg|fpmr|nzcv|[wx]zr"


def constraint_class(constraint: str, ty: LLT) -> RegClass | None:
    """The registers that a constraint allows for a type, if there are any."""
    if constraint not in REGISTER_CONSTRAINTS:
        return None
    if ty is S128:
        return PAIR if constraint == "r" else None
    bank, suffix = REGISTER_CONSTRAINTS[constraint]
    whole = REGISTERS.class_for(bank, ty)
    return None if whole is None else REGISTERS.classes[whole.name + suffix]


def register_name(name: str) -> str:
    """The name that pyllc has for a register, or for the part of it that pyllc uses."""
    if re.fullmatch(r"[vbhz]\d+", name):
        return "q" + name[1:]
    if re.fullmatch(r"r\d+", name):
        return "x" + name[1:]
    return ALIASES.get(name, name)


def fits_constraint(letter: str, value: int) -> bool:
    """Whether a constant is one that a constraint letter allows."""
    if letter == "I":
        return is_arithmetic(value)
    if letter == "J":
        return is_arithmetic(-value)
    if letter in ("K", "L"):
        return is_logical(value, 32 if letter == "K" else 64)
    if letter in ("M", "N"):
        return move_count(value, 32 if letter == "M" else 64) == 1
    return letter in ("Y", "Z", "z") and value == 0
