"""Lets an instruction read the source of a move in the place of its result, so that it need not wait for the move.

    mov x19, x0                 mov x19, x0
    ldr x8, [x19]       =>      ldr x8, [x0]

Needs allocated code. A move is an instruction with the tag `moves`.
"""

from __future__ import annotations

from pyllc.mir.code import Instr, Reg
from pyllc.mir.machine import Registers


def forward_moves(run: list[Instr], registers: Registers) -> None:
    """For neighbouring instructions that have no effects."""
    moves: list[Instr] = []  # Those whose two registers still hold the same.
    for inst in run:
        op = inst.op
        if moves and not op.constrained:
            _read_sources(inst, moves, registers)
        if moves:
            moves = [] if op.writes else [move for move in moves if not _overwrites(inst, move)]
        if "moves" in op.tags and inst.dest.first_unit != inst.reg(0).first_unit:
            moves.append(inst)


def _read_sources(inst: Instr, moves: list[Instr], registers: Registers) -> None:
    for index, role in enumerate(inst.op.uses):
        arg, cls = inst.args[index], role.cls
        if cls is None or cls.width > 1 or not isinstance(arg, Reg):
            continue
        for move in moves:
            source = move.reg(0)
            is_copy = move.dest.first_unit == arg.first_unit and arg.regclass.size <= source.regclass.size
            if is_copy and cls.allocates(source.unit):
                inst.args[index] = registers.physical(arg.regclass, source.unit)


def _overwrites(inst: Instr, move: Instr) -> bool:
    return inst.may_write(move.dest) or inst.may_write(move.reg(0))
