"""The fragments that only Mach-O has."""

from __future__ import annotations

from pyllc.mc import fragments as F
from pyllc.mc.dialect import quoted, string_literal
from pyllc.mc.macho.section import THREAD_ZEROS, MachOSection


def _power(align: int) -> int:
    return align.bit_length() - 1


class ZeroFill(F.Directive):
    """A variable in a section that takes no room in the file. The assembler is left in that section."""

    def __init__(self, section: MachOSection, name: str, size: int, align: int) -> None:
        self.section = section
        self.name = name
        self.size = size
        self.align = align

    def text(self) -> str:
        variable = f"{quoted(self.name)},{self.size},{_power(self.align)}"
        if self.section.key == THREAD_ZEROS.key:
            return f"\t.tbss\t{variable}"
        return f"\t.zerofill\t{self.section.segment},{self.section.name},{variable}"

    def parts(self) -> list[F.Fragment]:
        return [self.section, F.Align(self.align), F.Label(self.name), F.Zeros(self.size)]


class Tentative(F.Directive):
    """A common variable. Here its alignment is written as a power of two."""

    def __init__(self, name: str, size: int, align: int) -> None:
        self.name = name
        self.size = size
        self.align = align

    def text(self) -> str:
        return f"\t.comm\t{quoted(self.name)},{self.size},{_power(self.align)}"

    def parts(self) -> list[F.Fragment]:
        return [F.Common(self.name, self.size, self.align)]


class BuildVersion(F.Directive):
    """The system and its least version, and the version of its SDK if that is known. A version has up to 3 numbers."""

    def __init__(self, platform: str, version: list[int], sdk: list[int]) -> None:
        self.platform = platform
        self.version = version
        self.sdk = sdk

    def text(self) -> str:
        text = f"\t.build_version {self.platform}, {_numbers(self.version)}"
        return f"{text}\tsdk_version {_numbers(self.sdk)}" if self.sdk else text


def _numbers(version: list[int]) -> str:
    """The second is always written, and the third unless it is 0."""
    major, minor, patch = [*version, 0, 0][:3]
    return f"{major}, {minor}, {patch}" if patch else f"{major}, {minor}"


class LinkerOption(F.Directive):
    """One flag for the linker, with its arguments."""

    def __init__(self, words: list[bytes]) -> None:
        self.words = words

    def text(self) -> str:
        return f"\t.linker_option {', '.join([string_literal(word) for word in self.words])}"
