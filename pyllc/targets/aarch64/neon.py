"""Vectors in NEON registers: the types, what is legal on them, and the intrinsics of arm_neon.h."""

from __future__ import annotations

from types import ModuleType
from typing import Final

from pyllc.isel.legality import Legality
from pyllc.isel.legalizer import Legalizer
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S64, vector

V2S64: Final = vector(2, 64)
TYPES: Final = [V2S64]
RULES: Final = ["vector.rules"]
HELPERS: Final[list[ModuleType]] = []


def _constant_lane(b: Legalizer, i: Instr) -> Reg | None:
    return i.dest if i.reg(-1).constant else b.default(i)


def declare(rules: Legality, features: frozenset[str]) -> None:
    rules.on(G.EXTRACT_VECTOR_ELT).custom(_constant_lane, (S64, V2S64))
    rules.on(G.INSERT_VECTOR_ELT).custom(_constant_lane, (V2S64, S64))


def install(lowering: Lowering) -> None:
    """Banks and hand-written selection."""


def intrinsic(name: str) -> IntrinsicHandler | None:
    return None
