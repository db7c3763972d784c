"""The hardening that a function's attributes ask for: stack probes, a shadow stack, signed returns and BTI."""

from __future__ import annotations

from typing import Final

from pyllc.mir.function import Function

# These instructions are printed as hints with these numbers, which an older CPU ignores.
XPACLRI: Final = 7
PACIASP: Final = 25
PACIBSP: Final = 27
AUTIASP: Final = 29
AUTIBSP: Final = 31
BTI_C: Final = 34
BTI_J: Final = 36

LARGEST_UNPROBED: Final = 1024  # The bytes that a callee may assume to lie untouched above its frame.


def probes_stack(fn: Function) -> bool:
    """Whether it must touch each page by which the stack grows, so as not to step over the guard."""
    return fn.source.attributes.has('"probe-stack"')


def uses_shadow_stack(fn: Function) -> bool:
    """Whether it keeps its return address on the stack that x18 points to as well."""
    return fn.source.attributes.has("shadowcallstack")


def signs_return(fn: Function, saves_link: bool) -> bool:
    scope = fn.source.attributes.get('"sign-return-address"')
    return scope == "all" or (scope == "non-leaf" and saves_link)


def uses_key_b(fn: Function) -> bool:
    return fn.source.attributes.get('"sign-return-address-key"') == "b_key"


def enforces_branch_targets(fn: Function) -> bool:
    return fn.source.attributes.words.get('"branch-target-enforcement"', "false") != "false"


def patchable_count(fn: Function, where: str) -> int:
    """How many no-ops it wants at its `entry`, or ahead of that as its `prefix`."""
    count = fn.source.attributes.get(f'"patchable-function-{where}"')
    return int(count) if count.isdecimal() else 0
