"""Xtensa's assembly language, with what GNU as does to an instruction unless its name starts with `_`.

It takes the two-byte form where there is one, and rewrites an instruction whose operand does not fit:

    movi a2, 0x12345678       l32r a2, literal
    beq a2, a3, far           bne a2, a3, .+6
                              j far
"""

from __future__ import annotations

from functools import partial
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.elf.directives import SectionDirectives
from pyllc.mc.elf.symbols import SUFFIX_MARK, elf_section
from pyllc.mc.expressions import HERE, Binary, Expr, Ref, Term, wrapped
from pyllc.mc.parse.directives import align_by_bytes, checked_value, values
from pyllc.mc.parse.parser import Parser
from pyllc.mc.parse.tokens import BadSyntax, Tokens
from pyllc.targets.xtensa.immediates import addmi_part, fits_addmi
from pyllc.targets.xtensa.mc.dialect import NOP
from pyllc.targets.xtensa.mc.sections import literal_section

NARROW: Final = {
    "MOVI": "MOVI_N", "MOV": "MOV_N", "ADDI": "ADDI_N", "ADD": "ADD_N", "L32I": "L32I_N", "S32I": "S32I_N",
    "RET": "RET_N", "RETW": "RETW_N", "NOP": "NOP_N",
}  # fmt: skip
WIDE: Final = {narrow: wide for wide, narrow in NARROW.items()} | {"BEQZ_N": "BEQZ", "BNEZ_N": "BNEZ"}
_PAIRS: Final = (
    "BEQZ BNEZ BLTZ BGEZ BEQ BNE BLT BGE BLTU BGEU BNONE BANY BALL BNALL BBC BBS BEQI BNEI BLTI BGEI".split()
)
_PAIRS.extend("BLTUI BGEUI BBCI BBSI BT BF".split())
OPPOSITE: Final = {name: _PAIRS[index ^ 1] for index, name in enumerate(_PAIRS)}
WITH_ZERO: Final = {"BEQI": "BEQZ", "BNEI": "BNEZ", "BLTI": "BLTZ", "BGEI": "BGEZ"}
LOADS: Final = ("L8UI", "L16UI", "L16SI", "L32I")
LOOPS: Final = ("LOOP", "LOOPNEZ", "LOOPGTZ")
CALL_STEPS: Final = {"CALL0": 0, "CALL4": 4, "CALL8": 8, "CALL12": 12}  # The register for the return address.
MODES: Final = {"transform": True, "longcalls": False, "schedule": True, "density": True}  # With their defaults.
PAST_A_JUMP: Final = Ref(HERE, 6)


class LoopPadding(F.Padding):
    """No-ops ahead of a `loop`, so that the first instruction after it lies within one word of four bytes."""

    def at(self, address: int) -> bytes:
        count = 0
        while (address + len(NOP) * (count + 1)) % self.size > 1:
            count += 1
        return NOP * count


class XtensaParser(Parser):
    def __init__(self, assembler: Assembler) -> None:
        super().__init__(assembler)
        SectionDirectives(self).install()
        self.modes = {name: [default] for name, default in MODES.items()}  # The innermost region's is last.
        self.literals: dict[tuple[object, ...], str] = {}  # The labels, by section and value.
        self.directives[".align"] = align_by_bytes
        self.directives[".half"] = values(2)
        self.directives[".literal"] = self._named_literal
        self.directives[".literal_position"] = lambda tokens: []
        self.directives[".begin"] = partial(self._region, True)
        self.directives[".end"] = partial(self._region, False)

    # Directives.

    def _region(self, begins: bool, tokens: Tokens) -> list[F.Fragment]:
        is_on = not (tokens.accept("no") and tokens.accept("-"))
        name = tokens.name()
        if name not in self.modes:
            raise BadSyntax(f"pyllc does not know the region '{name}'")
        if begins:
            self.modes[name].append(is_on)
        elif len(self.modes[name]) > 1:
            self.modes[name].pop()
        else:
            raise BadSyntax("there is no .begin for this")
        return []

    def _add_literal(self, label: str, terms: list[Term]) -> None:
        assembler = self.assembler
        back: list[F.Fragment] = [assembler.previous.section, assembler.current.section]
        words = [checked_value(4, term) for term in terms]
        assembler.add_all([literal_section(elf_section(assembler.current)), F.Align(4), F.Label(label), *words, *back])

    def _named_literal(self, tokens: Tokens) -> list[F.Fragment]:
        label, terms = tokens.name(), []
        while tokens.accept(","):
            terms.append(tokens.expression())
        if not terms:
            raise tokens.unexpected("a value")
        self._add_literal(label, terms)
        return []

    def _load(self, register: F.Operand, value: F.Operand) -> F.Instruction:
        """The instruction that puts any value in a register."""
        assert not isinstance(value, str)
        if isinstance(value, int) and -2048 <= value < 2048:
            return F.Instruction("MOVI", [register, value])
        if _names_here(value):
            raise BadSyntax("a literal cannot hold '.'")
        key = (self.assembler.current, value)
        if key not in self.literals:
            self.literals[key] = f"{SUFFIX_MARK}literal {len(self.literals)}"
            self._add_literal(self.literals[key], [value])
        return F.Instruction("L32Rat", [register, Ref(self.literals[key])])

    # Instructions.

    def instruction(self, tokens: Tokens) -> list[F.Fragment]:
        transforms = self.modes["transform"][-1] and not tokens.words[0].startswith("_")
        tokens.words[0] = tokens.words[0].removeprefix("_") or "_"
        if tokens.words[0].lower() == "j.l":
            return self._long_jump(tokens)
        readings = self.matcher.readings(tokens)
        for reading in readings:  # Numbers have 32 bits, so 0xffffffff is -1.
            reading.operands = [_as_word(operand) for operand in reading.operands]
        if not transforms:
            return [self.matcher.best(readings, self.features)]
        first = readings[0]
        if first.name in WIDE and (first.name not in NARROW.values() or self.matcher.fault(first, self.features)):
            readings = [F.Instruction(WIDE[first.name], first.operands)]
        made = self._rewritten(readings[0]) or [self.matcher.best(readings, self.features)]
        return [fragment for each in made for fragment in self._fitted(self.matcher.best([each], self.features))]

    def _long_jump(self, tokens: Tokens) -> list[F.Fragment]:
        """`j.l label, a8` goes through that register if it must."""
        tokens.take()
        target = tokens.expression()
        tokens.expect(",")
        tokens.words = ["jx", *tokens.words[tokens.at :]]
        indirect = self.matcher.best(self.matcher.readings(tokens), self.features)
        if not isinstance(target, Expr):
            raise BadSyntax("expected a label")
        return [F.Relaxable(F.Instruction("J", [target]), [self._load(indirect.operands[0], target), indirect])]

    def _rewritten(self, reading: F.Instruction) -> list[F.Instruction]:
        """What stands for an instruction whose operand is out of range, or nothing to keep it."""
        name, operands = reading.name, reading.operands
        if name == "MOVI":
            return [self._load(operands[0], operands[1])]
        if name in CALL_STEPS and self.modes["longcalls"][-1]:
            link = CALL_STEPS[name]
            return [self._load(link, operands[0]), F.Instruction(f"{name}x", [link])]
        if name in WITH_ZERO and operands[1] == 0:
            return [F.Instruction(WITH_ZERO[name], [operands[0], operands[2]])]
        if len(operands) != 3 or not isinstance(operands[2], int) or not self.matcher.fault(reading, self.features):
            return []
        return self._with_large_number(name, operands[0], operands[1], operands[2])

    def _with_large_number(self, name: str, dest: F.Operand, source: F.Operand, number: int) -> list[F.Instruction]:
        if name == "SLLI" and number == 0:
            return [F.Instruction("MOV", [dest, source])]
        if name == "SRLI" and 16 <= number < 32:
            return [F.Instruction("EXTUI", [dest, source, number, 32 - number])]
        if name == "ADDI" and fits_addmi(addmi_part(number)):
            high = F.Instruction("ADDMI", [dest, source, addmi_part(number)])
            rest = number - addmi_part(number)
            return [high, F.Instruction("ADDI", [dest, dest, rest])] if rest else [high]
        if dest == source or (name != "ADDI" and name not in LOADS):
            return []
        address = [self._load(dest, number), F.Instruction("ADD", [dest, dest, source])]
        return address if name == "ADDI" else [*address, F.Instruction(name, [dest, dest, 0])]

    def _fitted(self, instruction: F.Instruction) -> list[F.Fragment]:
        """In its shortest form, with a longer one for a branch, and with the padding that a loop needs."""
        name, operands = instruction.name, instruction.operands
        if name in OPPOSITE:
            around = F.Instruction(OPPOSITE[name], [*operands[:-1], PAST_A_JUMP])
            return [F.Relaxable(instruction, [around, F.Instruction("J", [_after_branch(operands[-1])])])]
        if name in LOOPS:
            return [LoopPadding(4), instruction]
        if name in NARROW and self.modes["density"][-1] and not any([isinstance(each, Expr) for each in operands]):
            narrow = F.Instruction(NARROW[name], operands)
            if not self.matcher.fault(narrow, self.features):
                return [narrow]
        return [instruction]


def _as_word(operand: F.Operand) -> F.Operand:
    return wrapped(operand, 32) if isinstance(operand, int) and 0 <= operand < 1 << 32 else operand


def _names_here(operand: F.Operand) -> bool:
    if isinstance(operand, Binary):
        return _names_here(operand.left) or _names_here(operand.right)
    return isinstance(operand, Ref) and operand.name == HERE


def _after_branch(target: F.Operand) -> F.Operand:
    """The same address, for the jump that follows the branch which named it."""
    if isinstance(target, Ref) and target.name == HERE:
        return Ref(HERE, target.addend - 3)
    if _names_here(target):
        raise BadSyntax("pyllc cannot relax a branch to this expression")
    return target
