"""Hardening: stack probes, return-address signing and BTI. The last two are hints, which an older CPU ignores."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mir.code import FRAME, Block, Instr, Symbol
from pyllc.mir.function import Function

SIGN: Final = 25  # With the B key, these two are higher by 2.
AUTHENTICATE: Final = 29
BTI_C: Final = 34
BTI_J: Final = 36
LARGEST_UNPROBED: Final = 1024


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
        if block.address or block.pad is not None or block in tabled:
            hint(block, block.first, BTI_J)
        for inst in block.instrs() if fn.fact("returns_twice") else []:
            callee = inst.args[0] if inst.op.call and not inst.terminator else None
            if (
                isinstance(callee, Symbol)
                and callee.target is not None
                and callee.target.attributes.has("returns_twice")
            ):
                hint(block, inst.next, BTI_J)


def property_note(module: ir.Module) -> list[str]:
    """Tells the linker what every function of the module has."""
    flags = [module.flag(name) not in ("", "0") for name in ("branch-target-enforcement", "sign-return-address")]
    if not any(flags):
        return []
    lines = ['\t.section\t.note.gnu.property,"a",@note', "\t.p2align\t3", "\t.word\t4, 16, 5", '\t.asciz\t"GNU"']
    return [*lines, f"\t.word\t0xc0000000, 4, {flags[0] + 2 * flags[1]}, 0"]
