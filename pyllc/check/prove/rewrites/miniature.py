"""The expansions that multiply or loop, proved on a machine whose words have a few bits. At full size they are tested.

An expansion is called by itself here, and what it builds is not legalized further.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Final

from pyllc.check.prove.cases import Case, Excluded
from pyllc.check.prove.refinement import Claim
from pyllc.check.prove.rewrites.expansions import Expansion
from pyllc.check.prove.rewrites.instances import DIVISIONS
from pyllc.check.prove.rewrites.manners import CONSTANT, EXTENDED, INPUTS, Manner
from pyllc.check.prove.rewrites.places import obligation
from pyllc.check.prove.rewrites.specimens import Recipe, Specimen
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation
from pyllc.isel.legality import Legality
from pyllc.isel.legalize import lower, narrow
from pyllc.isel.legalize.expander import Expander
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import scalar

Expand = Callable[[Expander, Instr], Reg | None]

# The expansion, its opcodes, the bits of a word and of the operation, and the manner of its operands.
EXPANSIONS: Final[list[tuple[Expand, tuple[Opcode, ...], int, int, Manner]]] = [
    (narrow.narrow, (G.MUL,), 3, 6, INPUTS),
    (narrow.narrow, (G.MUL,), 2, 6, INPUTS),
    (narrow.narrow, (G.MUL,), 2, 4, EXTENDED),
    (narrow.narrow, DIVISIONS, 4, 8, EXTENDED),
    (narrow.narrow, (G.MUL, G.UDIV, G.UREM), 2, 4, CONSTANT),
    (lower.lower, (G.UMULH, G.SMULH), 6, 6, INPUTS),
    (lower.lower, (G.UREM, G.SREM), 4, 4, INPUTS),
    (lower.lower, (G.UMULH, G.SMULH), 3, 6, INPUTS),
    (lower.division_loop, DIVISIONS, 5, 5, INPUTS),
]


def _lowering(subject: Subject, word_bits: int) -> Lowering:
    lowering = copy(subject.richest.lowering)
    lowering.legality = Legality([scalar(word_bits)])
    lowering.legality.on(G.SMULH, G.UDIV, G.SDIV).legal()
    lowering.plans = lowering.legality.plans
    return lowering


def _expand(lowering: Lowering, expand: Expand, specimen: Specimen) -> None:
    """An extended operand is narrowed first, unless it is for a signed division, which asks for its sign bits."""
    b, root = Expander(specimen.fn, lowering), specimen.root
    extensions = [] if root.op in (G.SDIV, G.SREM) else [i for i in specimen.fn.instrs() if i.op in (G.ZEXT, G.SEXT)]
    for inst in [each for each in extensions if each.reg(0).ty.bits <= b.plans.word.bits] + [root]:
        b.at(inst)
        result = expand(b, inst) if inst is root else narrow.narrow(b, inst)
        if result is None:
            raise Excluded
        inst.dest.replace_with(result)
        inst.erase()


def _attempt(subject: Subject, expand: Expand, op: Opcode, word: int, bits: int, manner: Manner, case: Case) -> Claim:
    lowering, ty = _lowering(subject, word), scalar(bits)
    recipe = Recipe(op, ty, tuple(manner.vary(case, lowering.plans, [ty, ty])))
    expansion = Expansion(subject, subject.richest.machine, lowering.plans, recipe, partial(_expand, lowering, expand))
    return expansion.claim(case, f"with words of {word} bits")


def miniature_obligations(subject: Subject) -> list[Obligation]:
    found = []
    for expand, ops, word, bits, manner in EXPANSIONS:
        variant = f"s{bits} in words of {word} bits {manner.words}".strip()
        for op in ops:
            found.append(obligation(expand, op, variant, partial(_attempt, subject, expand, op, word, bits, manner)))
    return found
