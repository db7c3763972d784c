"""What the end of a file tells the linker about its functions."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.elf.section import ElfSection
from pyllc.mc.format import ObjectFormat
from pyllc.targets.aarch64.conventions import AAPCS, convention_for

OWNER: Final = b"GNU\0"
PROPERTY_NOTE: Final = 5  # NT_GNU_PROPERTY_TYPE_0
FEATURES_PROPERTY: Final = 0xC0000000  # GNU_PROPERTY_AARCH64_FEATURE_1_AND
PAUTH_PROPERTY: Final = 0xC0000001  # GNU_PROPERTY_AARCH64_FEATURE_PAUTH
FEATURE_BITS: Final = {"branch-target-enforcement": 1, "sign-return-address": 2, "guarded-control-stack": 4}


def variant_conventions(module: ir.Module, format: ObjectFormat) -> list[F.Fragment]:
    """Marks the functions that must be bound before they are called: lazy binding keeps too few registers."""
    return [
        F.Declare(format.name(item), F.Trait.VARIANT_CONVENTION)
        for item in module.globals.values()
        if isinstance(item, ir.Function) and convention_for(item.signature, on_darwin=False) is not AAPCS
    ]


def _words(*numbers: int) -> list[F.Fragment]:
    return [F.Value(4, number) for number in numbers]


def property_note(module: ir.Module) -> list[F.Fragment]:
    """The note with the hardening that every function of the module has, and its ABI of pointer authentication."""
    bits = sum([bit for flag, bit in FEATURE_BITS.items() if module.flag(flag)])
    platform = module.flags().get("aarch64-elf-pauthabi-platform")
    version = module.flags().get("aarch64-elf-pauthabi-version")
    properties = _words(FEATURES_PROPERTY, 4, bits, 0) if bits else []
    size = 4 * len(properties)
    if isinstance(platform, int) and isinstance(version, int):
        properties += [*_words(PAUTH_PROPERTY, 16), F.Value(8, platform), F.Value(8, version)]
        size += 24
    if not properties:
        return []
    head = [*_words(len(OWNER), size, PROPERTY_NOTE), F.Bytes(OWNER)]
    return [ElfSection(".note.gnu.property", "a", "note"), F.Align(8), *head, *properties]
