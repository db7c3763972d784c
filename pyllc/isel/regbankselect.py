"""Regbank select. Needs legal machine IR; gives every register a bank. Selection copies between banks where they meet.

Most results have one possible bank. The rest (loads, phis, selects) form webs, and each web takes the bank that most
of its neighbours have or want.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank, Opcode

# A letter for each result and argument, the last one repeating: general, float, either (*), or one for all (=).
FLEXIBLE: Final = {
    G.LOAD: "*g", G.STORE: "*g", G.PHI: "=", G.SELECT: "=g=", G.FREEZE: "=", G.BITCAST: "=", G.COPY: "=",
    G.REG_SEQUENCE: "*", G.REG_SPLIT: "*", G.CONSTANT: "*", G.UNDEF: "*", G.BUILD_VECTOR: "*",
    G.EXTRACT_VECTOR_ELT: "**g", G.INSERT_VECTOR_ELT: "***g",
}  # fmt: skip


VOTES: Final = {"f": 1, "g": -1}


class Banks:
    def __init__(self, target: Lowering) -> None:
        self.general = target.general_bank
        self.floats = target.float_bank
        self.letters: dict[Opcode, str] = {**FLEXIBLE, **target.banks}
        self.joined: set[Instr] = set()  # The `=` instructions whose operands are in a web already.

    def letter(self, inst: Instr, position: int, reg: Reg) -> str:
        """The letter for a register at a position among an instruction's results and arguments."""
        op = inst.op
        if reg.ty.vector:
            return "f"
        if not op.generic:
            roles = op.defs + op.uses
            cls = roles[position].cls if position < len(roles) else None
            if cls is None:
                return "*"
            return "f" if cls.bank is self.floats else "g"
        letters = self.letters.get(op)
        if letters is None:
            signature = op.results + op.arguments.rstrip("*")
            letters = self.letters[op] = "".join(["f" if letter.isupper() else "g" for letter in signature])
        return letters[min(position, len(letters) - 1)]

    def choose(self, start: Reg) -> None:
        """Gathers the web of one register, and gives it a bank. A vote for the float bank is positive."""
        web, votes = [start], 0
        start.bank = self.general
        for reg in web:
            if reg.inst is not None:
                for inst in [reg.inst, *reg.users()]:
                    votes += self._votes(inst, reg, web)
        for reg in web:
            reg.bank = self.floats if votes > 0 and not reg.ty.is_pointer else self.general

    def _votes(self, inst: Instr, reg: Reg, web: list[Reg]) -> int:
        """What an instruction wants for a register.

        One that wants the same bank for all adds its operands to the web.
        """
        operands: list[Operand] = [*inst.defs, *inst.args]
        votes = 0
        for position, operand in enumerate(operands):
            if operand is not reg:
                continue
            letter = self.letter(inst, position, reg)
            votes += VOTES.get(letter, 0)
            if letter == "=" and inst not in self.joined:
                self.joined.add(inst)
                votes += self._join(inst, operands, web)
        return votes

    def _join(self, inst: Instr, operands: list[Operand], web: list[Reg]) -> int:
        """Adds the operands that have no bank yet to the web, and gives the votes of those whose bank is fixed."""
        votes = 0
        for position, other in enumerate(operands):
            if isinstance(other, Reg) and other is not web[0] and not _has_no_home(other):
                if other.ty.vector:
                    votes += 1
                elif self.letter(inst, position, other) != "=":
                    continue
                elif other.bank is None:
                    other.bank = self.general
                    web.append(other)
                elif other.physical or not _is_flexible(self, other):
                    votes += 1 if other.bank is self.floats else -1
        return votes


def _has_no_home(reg: Reg) -> bool:
    """Whether it is a constant, which selection makes anew for each use, in the bank of that use."""
    return reg.made_by(G.CONSTANT) is not None or reg.undefined


def _is_flexible(banks: Banks, reg: Reg) -> bool:
    return reg.cls is None and reg.inst is not None and banks.letter(reg.inst, reg.inst.defs.index(reg), reg) in "*="


def select_banks(fn: Function, target: Lowering) -> None:
    banks = Banks(target)
    flexible: list[Reg] = []
    any_float = False
    instrs = fn.instrs()
    for inst in instrs:
        op = inst.op
        any_float = any_float or op.arguments.endswith("B") or (op is G.COPY and inst.reg(0).bank is banks.floats)
        for position, reg in enumerate(inst.defs):
            if reg.bank is None:
                letter = banks.letter(inst, position, reg)
                if letter == "f" or letter == "g" or _has_no_home(reg):
                    reg.bank = banks.floats if letter == "f" else banks.general
                else:
                    flexible.append(reg)
            any_float = any_float or reg.bank is banks.floats
    for reg in flexible:
        if not any_float or banks.floats is banks.general:
            reg.bank = banks.general
        elif reg.bank is None:
            banks.choose(reg)


def default_bank(target: Lowering, reg: Reg) -> Bank:
    return reg.bank or (target.float_bank if reg.ty.vector else target.general_bank)
