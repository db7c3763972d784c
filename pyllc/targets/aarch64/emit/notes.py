"""What the end of a file tells the linker about its functions."""

from __future__ import annotations

from typing import Final

from pyllc.emit.symbols import name_of
from pyllc.ir import module as ir

PROPERTY_NOTE: Final = 5  # NT_GNU_PROPERTY_TYPE_0
FEATURES_PROPERTY: Final = 0xC0000000  # GNU_PROPERTY_AARCH64_FEATURE_1_AND
PAUTH_PROPERTY: Final = 0xC0000001  # GNU_PROPERTY_AARCH64_FEATURE_PAUTH
FEATURE_BITS: Final = {"branch-target-enforcement": 1, "sign-return-address": 2, "guarded-control-stack": 4}


def variant_conventions(module: ir.Module) -> list[str]:
    """Marks the functions that must be bound before they are called: lazy binding keeps too few registers."""
    return [
        f"\t.variant_pcs\t{name_of(item)}"
        for item in module.globals.values()
        if isinstance(item, ir.Function) and item.signature.result_attributes.has("aarch64_vector_pcs")
    ]


def property_note(module: ir.Module) -> list[str]:
    """The note with the hardening that every function of the module has, and its ABI of pointer authentication."""
    bits = sum([bit for flag, bit in FEATURE_BITS.items() if module.flag(flag)])
    platform = module.flags().get("aarch64-elf-pauthabi-platform")
    version = module.flags().get("aarch64-elf-pauthabi-version")
    size, properties = 0, []
    if bits:
        size += 16
        properties.append(f"\t.word\t{FEATURES_PROPERTY:#x}, 4, {bits}, 0")
    if platform is not None and version is not None:
        size += 24
        properties += [f"\t.word\t{PAUTH_PROPERTY:#x}, 16", f"\t.xword\t{platform}, {version}"]
    if not properties:
        return []
    section = ['\t.section\t.note.gnu.property,"a",@note', "\t.p2align\t3"]
    return [*section, f"\t.word\t4, {size}, {PROPERTY_NOTE}", '\t.asciz\t"GNU"', *properties]
