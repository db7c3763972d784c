"""Hardening: stack probes, return-address signing and BTI. The last two are hints, which an older CPU ignores."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mir.code import Block, Instr
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol

SIGN: Final = 25  # With the B key, these two are higher by 2.
AUTHENTICATE: Final = 29
BTI_C: Final = 34
BTI_J: Final = 36
LARGEST_UNPROBED: Final = 1024
PROPERTY_NOTE: Final = 5  # NT_GNU_PROPERTY_TYPE_0
FEATURES_PROPERTY: Final = 0xC0000000  # GNU_PROPERTY_AARCH64_FEATURE_1_AND
PAUTH_PROPERTY: Final = 0xC0000001  # GNU_PROPERTY_AARCH64_FEATURE_PAUTH
FEATURE_BITS: Final = {"branch-target-enforcement": 1, "sign-return-address": 2, "guarded-control-stack": 4}


def probes_stack(fn: Function) -> bool:
    """Whether it must touch each page by which the stack grows, so as not to step over the guard."""
    return fn.source.attributes.has('"probe-stack"')


def uses_key_b(fn: Function) -> bool:
    return fn.source.attributes.get('"sign-return-address-key"') == "b_key"


def signs_return(fn: Function, saves_link: bool) -> bool:
    scope = fn.source.attributes.get('"sign-return-address"')
    return scope == "all" or (scope == "non-leaf" and saves_link)


def mark_targets(fn: Function) -> None:
    """Needs the final layout. Puts a `bti` wherever an indirect branch may land."""
    if fn.source.attributes.words.get('"branch-target-enforcement"', "false") == "false":
        return

    def hint(block: Block, before: Instr | None, number: int) -> None:
        block.insert(Instr(fn.machine.isa["HINT"], [], [number], block), before)

    first = fn.entry.first
    if first is None or first.op.name != "HINT" or not first.flags & FRAME:
        hint(fn.entry, first, BTI_C)
    tabled = {block for table in fn.tables for block in table.blocks}
    for block in fn.blocks:
        if block.address or block.clauses is not None or block in tabled:
            hint(block, block.first, BTI_J)
        for inst in block.instrs() if fn.calls_returning_twice else []:
            callee = inst.args[0] if inst.op.call and not inst.terminator else None
            if (
                isinstance(callee, Symbol)
                and callee.target is not None
                and callee.target.attributes.has("returns_twice")
            ):
                hint(block, inst.next, BTI_J)


def property_note(module: ir.Module) -> list[str]:
    """Tells the linker what every function of the module has, and its ABI of pointer authentication."""
    bits = sum([bit for flag, bit in FEATURE_BITS.items() if module.flag(flag)])
    platform, version = [module.flags().get(f"aarch64-elf-pauthabi-{part}") for part in ("platform", "version")]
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
