"""Mach-O's directives for sections, symbols and variables without contents, in the user's assembly."""

from __future__ import annotations

from functools import partial
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.macho import section as S
from pyllc.mc.macho.fragments import ZeroFill
from pyllc.mc.parse.directives import LARGEST_ALIGNMENT_POWER, LARGEST_SPACE, declaring
from pyllc.mc.parse.parser import Parser
from pyllc.mc.parse.tokens import BadSyntax, Tokens

SHORT_NAMES: Final = {
    ".text": S.TEXT, ".data": S.DATA, ".const": S.CONSTANTS, ".const_data": S.POINTERS, ".cstring": S.STRINGS,
    ".mod_init_func": S.CONSTRUCTORS, **{f".literal{size}": section for size, section in S.LITERALS.items()},
}  # fmt: skip
TRAITS: Final = (
    F.Trait.PRIVATE_EXTERN, F.Trait.WEAK_DEFINITION, F.Trait.WEAK_HIDEABLE, F.Trait.WEAK_REFERENCE, F.Trait.KEPT,
    F.Trait.ALT_ENTRY,
)  # fmt: skip
ONLY_IN_ELF: Final = (".weak", ".local", ".hidden", ".protected", ".internal", ".type", ".size")


def _size_and_alignment(tokens: Tokens) -> tuple[int, int]:
    """`, size` and perhaps `, power of two`."""
    tokens.expect(",")
    size = tokens.number(0, LARGEST_SPACE)
    return size, 1 << (tokens.number(0, LARGEST_ALIGNMENT_POWER) if tokens.accept(",") else 0)


class MachODirectives:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser

    def install(self) -> None:
        directives = self.parser.directives
        for name in ONLY_IN_ELF:
            del directives[name]
        directives.update({f".{trait.value}": declaring(trait) for trait in TRAITS})
        directives.update({name: partial(self._short, name) for name in SHORT_NAMES})
        self.parser.read_sections_with(self._section)
        directives[".comm"] = lambda tokens: [F.Common(tokens.name(), *_size_and_alignment(tokens))]
        directives[".lcomm"] = partial(self._zeros, S.LOCAL_ZEROS)
        directives[".zerofill"] = self._zerofill
        directives[".subsections_via_symbols"] = lambda tokens: []  # Every file of pyllc's says so.

    def _short(self, name: str, tokens: Tokens) -> list[F.Fragment]:
        return [SHORT_NAMES[name]]

    def _section(self, tokens: Tokens) -> F.Section:
        tokens.words = []
        try:
            return S.parse_section(self.parser.rest)
        except ValueError as reason:
            raise BadSyntax(str(reason)) from None

    def _zerofill(self, tokens: Tokens) -> list[F.Fragment]:
        segment = tokens.name()
        tokens.expect(",")
        name = tokens.name()
        tokens.expect(",")
        try:
            return self._zeros(S.parse_section(f"{segment},{name},zerofill"), tokens)
        except ValueError as reason:
            raise BadSyntax(str(reason)) from None

    def _zeros(self, section: S.MachOSection, tokens: Tokens) -> list[F.Fragment]:
        """It leaves the assembler in the section where it was."""
        assembler = self.parser.assembler
        variable = ZeroFill(section, tokens.name(), *_size_and_alignment(tokens))
        return [variable, assembler.previous.section, assembler.current.section]
