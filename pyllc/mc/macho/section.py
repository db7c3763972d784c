"""A Mach-O section, as `.section` describes it."""

from __future__ import annotations

from typing import Final

from pyllc.mc.fragments import Section

# By the assembler's words, the numbers of the types and the bits of the attributes.
TYPES: Final = {
    "regular": 0, "zerofill": 1, "cstring_literals": 2, "4byte_literals": 3, "8byte_literals": 4,
    "literal_pointers": 5, "mod_init_funcs": 9, "mod_term_funcs": 10, "coalesced": 11, "interposing": 13,
    "16byte_literals": 14, "thread_local_regular": 17, "thread_local_zerofill": 18, "thread_local_variables": 19,
}  # fmt: skip
ATTRIBUTES: Final = {
    "pure_instructions": 1 << 31, "no_toc": 1 << 30, "strip_static_syms": 1 << 29, "no_dead_strip": 1 << 28,
    "live_support": 1 << 27, "self_modifying_code": 1 << 26, "debug": 1 << 25,
}  # fmt: skip
LONGEST_NAME: Final = 16


class MachOSection(Section):
    """`kind` is a key of `TYPES`, and `attributes` has keys of `ATTRIBUTES` with `+` between them."""

    def __init__(self, segment: str, name: str, kind: str = "regular", attributes: str = "") -> None:
        self.segment = segment
        self.name = name
        self.kind = kind
        self.attributes = attributes

    @property
    def key(self) -> tuple[object, ...]:
        return self.segment, self.name

    @property
    def executable(self) -> bool:
        return "pure_instructions" in self.attributes

    @property
    def zero_filled(self) -> bool:
        return self.kind.endswith("zerofill")

    @property
    def holds_literals(self) -> bool:
        """Whether the linker cuts it up by its contents, and not at its symbols."""
        return "literal" in self.kind

    @property
    def flags(self) -> int:
        return TYPES[self.kind] + sum([ATTRIBUTES[word] for word in set(self.attributes.split("+")) if word])

    def directive(self) -> str:
        fields = [self.segment, self.name]
        if self.kind != "regular" or self.attributes:
            fields.append(self.kind)
        if self.attributes:
            fields.append(self.attributes)
        return f"\t.section\t{','.join(fields)}"


TEXT: Final = MachOSection("__TEXT", "__text", "regular", "pure_instructions")
CONSTANTS: Final = MachOSection("__TEXT", "__const")
STRINGS: Final = MachOSection("__TEXT", "__cstring", "cstring_literals")
LITERALS: Final = {size: MachOSection("__TEXT", f"__literal{size}", f"{size}byte_literals") for size in (4, 8, 16)}
DATA: Final = MachOSection("__DATA", "__data")
POINTERS: Final = MachOSection("__DATA", "__const")  # Constants that the loader fills in.
LOCAL_ZEROS: Final = MachOSection("__DATA", "__bss", "zerofill")
SHARED_ZEROS: Final = MachOSection("__DATA", "__common", "zerofill")
THREAD_DATA: Final = MachOSection("__DATA", "__thread_data", "thread_local_regular")
THREAD_ZEROS: Final = MachOSection("__DATA", "__thread_bss", "thread_local_zerofill")
THREAD_RECORDS: Final = MachOSection("__DATA", "__thread_vars", "thread_local_variables")
CONSTRUCTORS: Final = MachOSection("__DATA", "__mod_init_func", "mod_init_funcs")
DESTRUCTORS: Final = MachOSection("__DATA", "__mod_term_func", "mod_term_funcs")
# A section of one of these names has its type and its attributes, unless it states others.
STANDARD: Final = {
    section.key: section
    for section in (TEXT, STRINGS, *LITERALS.values(), LOCAL_ZEROS, SHARED_ZEROS, CONSTRUCTORS, DESTRUCTORS)
}


def _is_name(word: str) -> bool:
    return 0 < len(word) <= LONGEST_NAME and word.isascii() and word.isprintable() and not set(word) & set('";/#%')


def parse_section(specifier: str) -> MachOSection:
    """From `segment,section[,type[,attributes]]`. Raises ValueError, with the reason, for any other text."""
    fields = [field.strip() for field in specifier.split(",")]
    if not 2 <= len(fields) <= 4 or not _is_name(fields[0]) or not _is_name(fields[1]):
        raise ValueError(
            f"Mach-O wants a segment and a section of up to {LONGEST_NAME} characters, as in __DATA,__data"
        )
    section = MachOSection(*fields)
    if len(fields) == 2:
        return STANDARD.get(section.key, section)
    if section.kind not in TYPES:
        raise ValueError(f"pyllc does not know the section type '{section.kind}'")
    for word in section.attributes.split("+"):
        if word and word not in ATTRIBUTES:
            raise ValueError(f"pyllc does not know the section attribute '{word}'")
    return section
