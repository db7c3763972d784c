"""AArch64's assembly language: its own directives, and the spellings that stand for another instruction.

add x0, x1, #-8       sub x0, x1, #8
bic x0, x1, #15       and x0, x1, #~15
beq label             b.eq label
ldxr x0, [x1, #0]     ldxr x0, [x1]
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.elf.directives import SectionDirectives
from pyllc.mc.expressions import Ref
from pyllc.mc.macho.directives import MachODirectives
from pyllc.mc.parse.directives import align_by_power, declaring, each, values
from pyllc.mc.parse.parser import Parser
from pyllc.mc.parse.tokens import BadSyntax, Tokens
from pyllc.pipeline.features import switched
from pyllc.targets.aarch64.cpus import CPUS
from pyllc.targets.aarch64.features import IMPLIED
from pyllc.targets.aarch64.mc.apple import MODIFIERS
from pyllc.targets.aarch64.mc.dialect import CONDITION_CODES, FIRST_VECTOR_IN_DWARF
from pyllc.targets.aarch64.mc.extensions import EXTENSIONS, LEVELS, NEWER_EXTENSIONS
from pyllc.targets.aarch64.mc.register_kinds import COUNT, X_ALIASES, ZERO

REGISTER: Final = re.compile(r"[xw](?:[12]?[0-9]|30|zr)|w?sp|v[0-9]+\..*", re.IGNORECASE)
WITH_CONSTANT: Final = re.compile(r"(ADDS?|SUBS?|CMP|CMN)([WX]ri)")
FOR_NEGATED: Final = {"ADD": "SUB", "SUB": "ADD", "ADDS": "SUBS", "SUBS": "ADDS", "CMP": "CMN", "CMN": "CMP"}
FOR_INVERTED: Final = {"bic": "and", "bics": "ands", "orn": "orr", "eon": "eor"}
OWN_MODIFIERS: Final = {theirs: ours for ours, theirs in MODIFIERS.items()}
ZERO_OFFSETS: Final = ([",", "0", "]"], [",", "#", "0", "]"])
# By the name of an extension in a directive.
FEATURES: Final = {name: feature for feature, name in (NEWER_EXTENSIONS | EXTENSIONS).items()} | {
    "fp": "fp-armv8",
    "simd": "neon",
    "crypto": "crypto",
}


def _with_implied(features: list[str]) -> frozenset[str]:
    found: set[str] = set()
    for feature in features:
        switched(found, feature, IMPLIED)
    return frozenset(found)


def _raw_instruction(tokens: Tokens) -> F.Fragment:
    return F.Code(tokens.number(0, (1 << 32) - 1).to_bytes(4, "little"))


class AArch64Parser(Parser):
    def __init__(self, assembler: Assembler) -> None:
        super().__init__(assembler)
        self.names.registers = REGISTER
        self.dwarf_numbers = {"sp": ZERO, "wsp": ZERO, **X_ALIASES}
        self.dwarf_numbers.update({f"{view}{n}": n for view in "wx" for n in range(ZERO)})
        self.dwarf_numbers.update({f"{view}{n}": FIRST_VECTOR_IN_DWARF + n for view in "bhsdqv" for n in range(COUNT)})
        self.directives[".align"] = align_by_power
        self.directives[".xword"] = self.directives[".dword"] = values(8)
        self.directives[".inst"] = each(_raw_instruction)
        self.directives[".arch"] = self._architecture
        self.directives[".cpu"] = self._cpu
        self.directives[".arch_extension"] = lambda tokens: self._extend(self._words(tokens))

    # Directives.

    def _words(self, tokens: Tokens) -> list[str]:
        """Such as `armv8-a+crc+nofp`, which is not made of the usual tokens."""
        tokens.words = []
        return self.rest.strip().lower().split("+")

    def _architecture(self, tokens: Tokens) -> list[F.Fragment]:
        name, *extensions = self._words(tokens)
        level = name.removeprefix("arm").replace("-", "")
        if level != "v8a" and level not in LEVELS:
            raise BadSyntax(f"pyllc does not know the architecture '{name}'")
        self.features = _with_implied(["neon", level])
        return self._extend(extensions)

    def _cpu(self, tokens: Tokens) -> list[F.Fragment]:
        name, *extensions = self._words(tokens)
        if name not in CPUS:
            raise BadSyntax(f"pyllc does not know the CPU '{name}'")
        self.features = _with_implied(CPUS[name].split())
        return self._extend(extensions)

    def _extend(self, extensions: list[str]) -> list[F.Fragment]:
        for name in extensions:
            if name in FEATURES:
                self.features |= _with_implied([FEATURES[name]])
            elif name.startswith("no") and name[2:] in FEATURES:
                self.features -= {FEATURES[name[2:]]}
            else:
                raise BadSyntax(f"pyllc does not know the extension '{name}'")
        return []

    # Instructions.

    def instruction(self, tokens: Tokens) -> list[F.Fragment]:
        mnemonic = tokens.words[0].lower()
        for ending in ZERO_OFFSETS:
            if tokens.words[-len(ending) :] == ending:
                tokens.words[-len(ending) :] = ["]"]
        if mnemonic.startswith("b") and mnemonic[1:] in CONDITION_CODES:
            tokens.words[0] = f"b.{mnemonic[1:]}"
        elif mnemonic in FOR_INVERTED and _has_general_constant(tokens.words):
            constant = [word for word in tokens.words[5:] if word != "#"]
            tokens.words = [FOR_INVERTED[mnemonic], *tokens.words[1:5], "~", "(", *constant, ")"]
        readings = self.matcher.readings(tokens)
        return [self.matcher.best([self.understood(reading) for reading in readings], self.features)]

    def understood(self, reading: F.Instruction) -> F.Instruction:
        """The instruction that one way to read a statement stands for."""
        return _without_negative(reading)


class ElfParser(AArch64Parser):
    def __init__(self, assembler: Assembler) -> None:
        super().__init__(assembler)
        SectionDirectives(self).install()
        self.directives[".variant_pcs"] = declaring(F.Trait.VARIANT_CONVENTION)


class AppleParser(AArch64Parser):
    def __init__(self, assembler: Assembler) -> None:
        super().__init__(assembler)
        MachODirectives(self).install()

    def understood(self, reading: F.Instruction) -> F.Instruction:
        return super().understood(F.Instruction(reading.name, [_with_own_modifier(each) for each in reading.operands]))


def _with_own_modifier(operand: F.Operand) -> F.Operand:
    if isinstance(operand, Ref) and operand.modifier in OWN_MODIFIERS:
        return Ref(operand.name, operand.addend, OWN_MODIFIERS[operand.modifier])
    return operand


def _has_general_constant(words: list[str]) -> bool:
    """Whether the operands are two general registers and something other than a register."""
    return len(words) > 5 and words[1][0] in "wxWXsS" and words[5] not in X_ALIASES and not REGISTER.fullmatch(words[5])


def _without_negative(reading: F.Instruction) -> F.Instruction:
    name = WITH_CONSTANT.fullmatch(reading.name)
    if name is None:
        return reading
    *registers, constant = reading.operands
    if not isinstance(constant, int) or constant >= 0:
        return reading
    return F.Instruction(FOR_NEGATED[name[1]] + name[2], [*registers, -constant])
