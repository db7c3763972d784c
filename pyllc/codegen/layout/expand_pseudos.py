"""Replaces each pseudo by real instructions. Needs relaxed branches, as no later pass changes the code.

    $x0 = MOVaddr @g          $x0 = ADRP @g
                              $x0 = ADDXri $x0, @g

An expansion is no longer than its pseudo's size, and writes only the pseudo's results and its `writes=`.
"""

from __future__ import annotations

from pyllc.codegen.expansion import Expansion
from pyllc.codegen.target import Backend
from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function


def expand_pseudos(fn: Function, backend: Backend) -> None:
    order: list[Block] = []
    for block in list(fn.blocks):
        added: list[Block] = []  # The last first.
        inst = block.last
        while inst is not None:  # From the end, so that a split moves only the code up to the next.
            earlier = inst.prev
            if inst.op.pseudo:
                added += _expand(fn, inst, backend)[::-1]
            inst = earlier
        order.append(block)
        order += added[::-1]
    fn.blocks = order


def _expand(fn: Function, pseudo: Instr, backend: Backend) -> list[Block]:
    """Gives the blocks that now follow the pseudo's."""
    expansion = Expansion(fn, pseudo)
    backend.expand(expansion, pseudo)
    if fn.verify:
        _check(fn, pseudo, expansion.made)
    return expansion.finish()


def _check(fn: Function, pseudo: Instr, made: list[Instr]) -> None:
    """Holds an expansion to what earlier passes have believed of its pseudo."""
    name, registers = pseudo.op.name, fn.machine.registers
    assert sum([fn.machine.size(inst) for inst in made]) <= fn.machine.size(pseudo), f"{name} is longer than its size"
    declared = pseudo.defs + [registers[word] for word in pseudo.op.writes if registers.has(word)]
    units = {unit for reg in declared for unit in reg.units}
    for inst in made:
        for reg in inst.defs:
            is_zero = reg.name == reg.regclass.zero
            assert is_zero or units.issuperset(reg.units), f"{name} writes {reg.name}, and does not declare it"
        for word in inst.op.writes:
            assert word in pseudo.op.writes, f"{name} writes {word}, and does not declare it"
