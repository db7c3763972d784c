"""The sections that go with a section of code. GNU ld finds them by these names."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.elf.section import ElfSection

LINKONCE: Final = ".gnu.linkonce."
LINKONCE_TABLES: Final = {".xt.lit": "p.", ".xt.prop": "prop."}
# The SDKs' sections for code that runs while flash is off, such as `.iram1.5`, `.wifi0iram` and Rust's `.rwtext`.
# SPIRAM is another memory.
WITHOUT_FLASH: Final = r"(?!\.(text|rodata|data|bss)\.).*(?<!sp)iram|\.rwtext|\.rtc(_fast)?\.text"


def is_in_iram(name: str) -> bool:
    return re.match(WITHOUT_FLASH, name) is not None


def literal_section(text: ElfSection) -> ElfSection:
    """It has the flags and the group of the code's, and the name that GNU as gives it.

    GNU as would name any in a group `.literal.<group>`. Here one for `.iram1` is still `.iram1.literal`, since no
    linker script could keep that other name within reach of its code.
    """
    if text.name.startswith(".text"):
        name = f".literal.{text.group}" if text.group else ".literal" + text.name.removeprefix(".text")
    elif text.name.startswith(LINKONCE):
        _, dot, rest = text.name.removeprefix(LINKONCE).partition(".")
        name = f"{LINKONCE}literal{dot}{rest}"
    else:
        name = text.name.removesuffix(".text") + ".literal"
    return text.renamed(name, text.unique)


def holds_literals(section: ElfSection) -> bool:
    return section.name.startswith((".literal", f"{LINKONCE}literal")) or section.name.endswith(".literal")


def table_section(table: str, described: ElfSection) -> ElfSection:
    """Where `.xt.prop` or `.xt.lit` has its entries for a section. They are discarded with it."""
    if described.group:
        last_dot = described.name.rfind(".")
        suffix = described.name[last_dot:] if last_dot > 0 else ""
        return ElfSection(table + suffix, "G", group=described.group, comdat=described.comdat)
    if described.name.startswith(LINKONCE):
        rest = described.name.removeprefix(LINKONCE)
        return ElfSection(
            LINKONCE + LINKONCE_TABLES[table] + (rest.removeprefix("t.") if table == ".xt.lit" else rest), ""
        )
    return ElfSection(table, "")
