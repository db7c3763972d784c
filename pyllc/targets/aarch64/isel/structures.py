"""Selects the intrinsics of `ld1` to `ld4` and `st1` to `st4`, whose vectors are in neighbouring registers.

An intrinsic's operands are the vectors to store or to keep lanes of, then the number of a lane, then the address.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand
from pyllc.mir.types import LLT
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.immediates import LANE_LETTERS
from pyllc.targets.aarch64.registers import REGISTERS, D, Q
from pyllc.targets.aarch64.rules.vectors import as_whole

STRUCTURE_INTRINSIC: Final = re.compile(r"aarch64\.neon\.(ld|st)(1x)?([234])(r|lane)?")


class Structure:
    """What the name of such an intrinsic says, for vectors of the type `ty`."""

    def __init__(self, name: str, ty: LLT) -> None:
        match = STRUCTURE_INTRINSIC.fullmatch(name)
        if match is None:
            raise unsupported(f"the intrinsic llvm.{name}")
        self.ty = ty
        self.direction = match[1]  # `ld` or `st`.
        self.interleaved = match[2] is None
        self.count = int(match[3])
        self.replicates = match[4] == "r"
        self.one_lane = match[4] == "lane"

    def arrangement(self) -> str:
        """The style of each register, such as `4s`; or `vs` for one lane."""
        letter = LANE_LETTERS[self.ty.lane_bits]
        return f"v{letter}" if self.one_lane else f"{self.ty.lanes}{letter}"

    def mnemonic(self) -> str:
        if not self.interleaved:
            return f"{self.direction}1r" if self.replicates else f"{self.direction}1"
        if self.replicates:
            return f"{self.direction}{self.count}r"
        if self.arrangement() == "1d":  # Vectors of one lane have nothing to interleave, and only `ld1` takes them.
            return f"{self.direction}1"
        return f"{self.direction}{self.count}"


def select_structure(b: Builder, inst: Instr) -> bool:
    ty = inst.ty if inst.defs else inst.reg(1).ty
    structure = Structure(inst.word(0), ty)
    member_class = Q if structure.one_lane or ty.bits == 128 else D
    tuple_class = REGISTERS.classes[member_class.name * structure.count]

    args: list[Operand] = []
    if structure.direction == "st" or structure.one_lane:
        members = [b.fn.new_in_class(member_class) for _ in range(structure.count)]
        for member, value in zip(members, inst.regs(), strict=False):
            b.copy(member, as_whole(b, value) if structure.one_lane and ty.vector else value)
        args.append(b.emit(G.REG_SEQUENCE, [b.fn.new_in_class(tuple_class)], list(members)).dest)
    args += [inst.args[-1], structure.mnemonic(), structure.arrangement()]
    name = structure.direction.upper()
    if structure.one_lane:
        name += "lane"
        args.append(inst.reg(-2).value)
    op = b.machine.isa[f"{name}_{tuple_class.name}"]

    if not inst.defs:
        b.emit(op, [], args, inst.mem)
        return True
    loaded = b.emit(op, [b.fn.new_in_class(tuple_class)], args, inst.mem).dest
    members = [b.fn.new_in_class(member_class) for _ in range(structure.count)]
    b.emit(G.REG_SPLIT, members, [loaded])
    for dest, member in zip(inst.defs, members, strict=True):
        b.copy(dest, member)
    return True
