"""ELF's directives for sections and common variables, in the user's assembly."""

from __future__ import annotations

import re
from functools import partial
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.elf.section import NO_SYMBOL, ElfSection, standard_kind
from pyllc.mc.elf.symbols import elf_section
from pyllc.mc.parse.directives import LARGEST_SPACE, power_of_two
from pyllc.mc.parse.parser import Parser
from pyllc.mc.parse.tokens import BadSyntax, Tokens

FLAGS: Final = frozenset("awxMSoGTRe?")
TYPES: Final = ("progbits", "nobits", "note", "init_array", "fini_array", "preinit_array")
BARE_NAME: Final = re.compile(r"\s*([^\s,\"\0]+)(.*)", re.S)
CODE_SECTIONS: Final = (".init", ".fini")
BSS: Final = ElfSection(".bss", "aw", "nobits")
LARGEST_NATURAL_ALIGNMENT: Final = 16


def _implied(name: str) -> tuple[str, str]:
    """The flags and the type of a section that states none."""
    if name in CODE_SECTIONS:
        return "ax", "progbits"
    return standard_kind(name) or ("", "note" if name.startswith(".note") else "progbits")


class SectionDirectives:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.assembler = parser.assembler

    def install(self) -> None:
        directives = self.parser.directives
        directives.update({name: partial(self._standard, name) for name in (".text", ".data", ".bss")})
        self.parser.read_sections_with(self._section)
        directives[".comm"] = partial(self._common, False)
        directives[".lcomm"] = partial(self._common, True)

    def _standard(self, name: str, tokens: Tokens) -> list[F.Fragment]:
        flags, kind = _implied(name)
        return [ElfSection(name, flags, kind)]

    def _name(self, tokens: Tokens) -> str:
        """Without quotes, it is all up to a comma."""
        if tokens.at_string():
            return tokens.name()
        bare = BARE_NAME.fullmatch(self.parser.rest)
        if bare is None:
            raise tokens.unexpected("a section's name")
        tokens.words, tokens.at = Tokens(bare[2], tokens.names).words, 0
        return bare[1]

    def _section(self, tokens: Tokens) -> ElfSection:
        """`name, "flags", @type`, and then what the flags call for, and perhaps `unique, N`."""
        name = self._name(tokens)
        flags, kind = _implied(name)
        section = ElfSection(name, flags, kind)
        if not tokens.accept(","):
            return section
        stated = tokens.string().decode("latin-1")
        if not FLAGS.issuperset(stated):
            raise BadSyntax(f'pyllc does not know all of the flags "{stated}"')
        section.flags += stated.replace("?", "")
        if tokens.accept(","):
            section.kind = _type(tokens)
        _read_details(section, stated, tokens)
        current = elf_section(self.assembler.current)
        if "?" in stated and current.group:  # It joins the group of the current one.
            section.flags, section.group, section.comdat = section.flags + "G", current.group, current.comdat
        return section

    def _common(self, is_local: bool, tokens: Tokens) -> list[F.Fragment]:
        """A local one is simply put in `.bss`."""
        name = tokens.name()
        tokens.expect(",")
        size = tokens.number(0, LARGEST_SPACE)
        natural = min(1 << max(size - 1, 0).bit_length(), LARGEST_NATURAL_ALIGNMENT)
        align = power_of_two(tokens) if tokens.accept(",") else natural
        if not is_local and F.Trait.LOCAL not in self.assembler.evaluator.symbol(name).traits:
            return [F.Common(name, size, align)]
        variable = [F.Align(align), F.Label(name), F.Zeros(size), F.Declare(name, F.Trait.OBJECT), F.Size(name, size)]
        return [BSS, *variable, self.assembler.previous.section, self.assembler.current.section]


def _type(tokens: Tokens) -> str:
    if tokens.peek() in ("@", "%"):
        tokens.take()
    if tokens.peek()[:1].isdigit():
        return hex(tokens.number(1, 0xFFFFFFFF))
    word = tokens.name()
    if word not in TYPES:
        raise BadSyntax(f"pyllc does not know the section type '{word}'")
    return word


def _read_details(section: ElfSection, flags: str, tokens: Tokens) -> None:
    if "M" in flags:
        tokens.expect(",")
        section.entry_size = tokens.number(1, 0xFFFF)
    if "o" in flags:
        tokens.expect(",")
        section.linked = NO_SYMBOL if tokens.accept(NO_SYMBOL) else tokens.name()
    if "G" in flags:
        tokens.expect(",")
        section.group = tokens.name()
        section.comdat = tokens.peek(1) == "comdat" and tokens.accept(",") and tokens.accept("comdat")
    if tokens.accept(","):
        tokens.expect("unique")
        tokens.expect(",")
        section.unique = -1 - tokens.number(0, 0xFFFFFFFF)  # Apart from the compiler's own numbers.
