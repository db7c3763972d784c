"""The operations that one half has an instruction for, and their mnemonics."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.opcodes import Opcode

HALF_UNARY: Final[dict[Opcode, str]] = {
    G.FNEG: "fneg", G.FABS: "fabs", G.FSQRT: "fsqrt", G.FCEIL: "frintp", G.FFLOOR: "frintm", G.FRINT: "frintx",
    G.FNEARBYINT: "frinti", G.INTRINSIC_TRUNC: "frintz", G.INTRINSIC_ROUND: "frinta", G.INTRINSIC_ROUNDEVEN: "frintn",
}  # fmt: skip
HALF_BINARY: Final[dict[Opcode, str]] = {
    G.FADD: "fadd", G.FSUB: "fsub", G.FMUL: "fmul", G.FDIV: "fdiv", G.FMINNUM: "fminnm", G.FMAXNUM: "fmaxnm",
    G.FMINIMUM: "fmin", G.FMAXIMUM: "fmax",
}  # fmt: skip
