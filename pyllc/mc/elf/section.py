"""An ELF section, as `.section` describes it."""

from __future__ import annotations

from typing import Final

from pyllc.mc.dialect import quoted
from pyllc.mc.fragments import Section

# By the start of a section's name: its flags and type.
KINDS: Final = {
    ".text": ("ax", "progbits"), ".rodata": ("a", "progbits"), ".data": ("aw", "progbits"), ".bss": ("aw", "nobits"),
    ".tdata": ("awT", "progbits"), ".tbss": ("awT", "nobits"), ".init_array": ("aw", "init_array"),
    ".fini_array": ("aw", "fini_array"), ".preinit_array": ("aw", "preinit_array"),
    ".ctors": ("aw", "progbits"), ".dtors": ("aw", "progbits"), ".gcc_except_table": ("a", "progbits"),
}  # fmt: skip
NO_SYMBOL: Final = "0"  # As `linked`: the section goes with one that this file does not have.


def standard_kind(name: str) -> tuple[str, str] | None:
    """The flags and the type that a name implies."""
    return KINDS.get("." + name[1:].partition(".")[0]) if name.startswith(".") else None


class ElfSection(Section):
    """`flags` are the assembler's letters, and `kind` is its word for the type, or a number.

    `linked` is a symbol with whose section the linker keeps or drops this one. A `unique` number other than 0 tells it
    from others of the same name.
    """

    def __init__(
        self,
        name: str,
        flags: str,
        kind: str = "progbits",
        entry_size: int = 0,
        linked: str = "",
        group: str = "",
        comdat: bool = True,
        unique: int = 0,
    ) -> None:
        self.name = name
        self.flags = flags
        self.kind = kind
        self.entry_size = entry_size
        self.linked = linked
        self.group = group
        self.comdat = comdat
        self.unique = unique

    def renamed(self, name: str, unique: int) -> ElfSection:
        """Another with the same flags and group."""
        return ElfSection(name, self.flags, self.kind, self.entry_size, self.linked, self.group, self.comdat, unique)

    @property
    def key(self) -> tuple[object, ...]:
        return self.name, self.group, self.linked, self.unique

    @property
    def executable(self) -> bool:
        return "x" in self.flags

    @property
    def zero_filled(self) -> bool:
        return self.kind == "nobits"

    def directive(self) -> str:
        if self.name in (".text", ".data", ".bss") and not self.group and not self.unique:
            return f"\t{self.name}"
        fields = [quoted(self.name), f'"{self.flags}"', f"@{self.kind}"]
        if self.entry_size:
            fields.append(str(self.entry_size))
        if self.linked:
            fields.append(NO_SYMBOL if self.linked == NO_SYMBOL else quoted(self.linked))
        if self.group:
            fields += [quoted(self.group), "comdat"] if self.comdat else [quoted(self.group)]
        if self.unique:
            fields += ["unique", str(self.unique)]
        return f"\t.section\t{','.join(fields)}"


TEXT: Final = ElfSection(".text", "ax")
