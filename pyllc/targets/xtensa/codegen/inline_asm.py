"""xtensa-inline-asm: fits inline assembly to the frame, and to the registers that are allocated.

No value is ever kept in a boolean register or the accumulator. Such an operand is allocated an address register, and
`prepare_statements` adds the moves to the statement's own text:

    all4 ${0:}, b4      becomes      all4 b15, b4
                                     movi ${0:}, 0
                                     bf b15, done
                                     movi ${0:}, 1
                                   done:
"""

from __future__ import annotations

import re

from pyllc.mir import generic as G
from pyllc.mir.asm import ASM_FIELD
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.support.errors import unsupported
from pyllc.targets.xtensa.codegen.frame import MOST_OUTGOING, SPARE
from pyllc.targets.xtensa.codegen.frame_pointer import frame_pointer
from pyllc.targets.xtensa.registers import BOOLEAN, FOR_ACCUMULATOR, FOR_BOOLEAN, RA, A, address_units


def prepare_statements(fn: Function) -> None:
    """Needs selected SSA form. Leaves no statement that could harm the frame or the return address."""
    statements = [inst for inst in fn.instrs() if inst.op.inline]
    if not statements:
        return
    _check_named_registers(fn, statements)
    for inst in statements:
        _add_moves(inst)
    names_a0 = any([RA.unit in _named_units(inst) for inst in statements])
    if names_a0 and fn.machine.has("windowed") and not fn.source.attributes.has("naked"):
        _keep_return_address(fn)


def _named_units(inst: Instr) -> list[int]:
    return address_units([reg for reg in inst.defs + inst.regs() if reg.physical])


def _check_named_registers(fn: Function, statements: list[Instr]) -> None:
    pointer = frame_pointer(fn)
    if pointer is not None and fn.frame.dynamic and any([pointer.unit in _named_units(inst) for inst in statements]):
        raise unsupported(f"inline assembly that names {pointer.name}, the frame pointer, beside a dynamic alloca")
    if fn.frame.outgoing_size <= MOST_OUTGOING:
        return
    # Spill code may overwrite the spare register anywhere. Only an operand is ever copied to it or from it.
    if any([inst.op is G.COPY and SPARE.unit in _named_units(inst) for inst in fn.instrs()]):
        raise unsupported(
            f"an operand of inline assembly in {SPARE.name}, beside a call with over {MOST_OUTGOING} stack bytes,"
        )


def _keep_return_address(fn: Function) -> None:
    """A windowed prologue saves nothing, so a0 is kept like any other value."""
    b = Builder(fn)
    b.at_start(fn.entry)
    kept = b.emit(G.COPY, [fn.new_in_class(A)], [RA]).dest
    for inst in fn.instrs():
        if inst.op.returns:
            b.at(inst)
            b.copy(RA, kept)
            inst.add_arg(RA)


def _add_moves(inst: Instr) -> None:
    """Adds the moves of the operands that stand in for a boolean register or the accumulator."""
    roles = inst.op.defs + inst.op.uses
    results = len(inst.op.defs)
    free = [name for unit, name in enumerate(BOOLEAN.names) if not _is_taken(inst, unit)]
    names: dict[int, str] = {}
    before: list[str] = []
    after: list[str] = []
    for position, role in enumerate(roles):
        if role.cls is not FOR_BOOLEAN and role.cls is not FOR_ACCUMULATOR:
            continue
        if role.tied >= 0:
            names[position] = names[role.tied]
        elif role.cls is FOR_ACCUMULATOR:
            names[position] = "acc"
        elif free:
            names[position] = free.pop()
        else:
            raise unsupported("inline assembly that needs more boolean registers than there are")
        if position < results:
            after += _move_out(names[position], position)
        else:
            before += _move_in(names[position], position)
    if after and inst.terminator:
        raise unsupported("asm goto with a result in a boolean register or the accumulator")
    if names:
        text = ASM_FIELD.sub(lambda field: names.get(int(field[1] or "-1"), field[0]), inst.word(0))
        inst.args[0] = "\n\t".join([*before, text, *after])


def _is_taken(inst: Instr, unit: int) -> bool:
    """Whether a statement clobbers a boolean register, or has it in its text."""
    clobbered = any([reg.cls is BOOLEAN and reg.unit == unit for reg in inst.defs])
    return clobbered or re.search(rf"\bb{unit}\b", inst.word(0)) is not None


def _move_in(name: str, position: int) -> list[str]:
    operand, done = f"${{{position}:}}", f".Ltmp_boolean${{:uid}}_{position}"
    if name == "acc":
        return [f"wsr {operand}, acclo"]
    return [f"xorb {name}, {name}, {name}", f"beqz {operand}, {done}", f"orbc {name}, {name}, {name}", f"{done}:"]


def _move_out(name: str, position: int) -> list[str]:
    operand, done = f"${{{position}:}}", f".Ltmp_boolean${{:uid}}_{position}"
    if name == "acc":
        return [f"rsr {operand}, acclo"]
    return [f"movi {operand}, 0", f"bf {name}, {done}", f"movi {operand}, 1", f"{done}:"]
