"""Refuses the attributes that ask for code which pyllc does not make. The other unknown ones are hints or promises."""

from __future__ import annotations

from typing import Final

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.isel.target import Lowering

REFUSED: Final = frozenset(
    """gc prefix prologue safestack shadowcallstack speculative_load_hardening sanitize_memtag !kcfi_type !pcsections
    "split-stack" "patchable-function" "patchable-function-entry" "patchable-function-prefix" "fentry-call"
    "instrument-function-entry-inlined" "instrument-function-exit-inlined" "function-instrument"
    "xray-instruction-threshold" "zero-call-used-regs" "branch-protection-pauth-lr" "ptrauth-calls" "ptrauth-returns"
    "ptrauth-indirect-gotos" """.split()
)
TURNED_OFF: Final = ("0", "false", "skip", "xray-never")
PAGE: Final = 4096


def check_demands(source: ir.Function, target: Lowering) -> None:
    attributes = source.attributes
    for word in [*attributes.words, *source.extras]:
        if word in REFUSED and attributes.get(word) not in TURNED_OFF:
            raise unsupported(f"the attribute {word}")
    if int(attributes.get("alignstack") or "0") > target.convention.stack_align:
        raise unsupported(f"the attribute alignstack({attributes.get('alignstack')})")
    if attributes.has('"probe-stack"'):
        page = attributes.get('"stack-probe-size"')
        inline = attributes.get('"probe-stack"') == "inline-asm"
        if not (target.probes_stack and inline) or (page.isdigit() and int(page) < PAGE):
            raise unsupported('the attribute "probe-stack", in this form and on this target,')
