"""xtensa-veneers. Needs selected SSA form. Where size counts, frequent callees are called through a veneer.

    l32r a8, callee
    callx0 a8           becomes       call0 veneer

The veneer, which the calls of one section share, loads the address and jumps. `emit/literals.py` makes it.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol

FEWEST_CALLS: Final = 3  # Each saves three bytes, and a veneer takes up to eight.
DIRECT_FORMS: Final = {"CALL0x": "CALL0", "CALL8x": "CALL8"}


def call_through_veneers(fn: Function) -> None:
    if not fn.for_size:
        return
    calls: dict[Symbol, list[Instr]] = {}
    for inst in fn.instrs():
        callee = _callee(inst) if inst.op.call else None
        if callee is not None:
            calls.setdefault(callee, []).append(inst)
    for callee, own in calls.items():
        # Other functions are likely to call a routine of the compiler's library too.
        is_shared = callee.target is None and not fn.machine.options.function_sections
        if is_shared or len(own) >= FEWEST_CALLS:
            for call in own:
                _make_direct(fn, call, callee)


def _callee(call: Instr) -> Symbol | None:
    """One whose address is loaded from a literal. The linker may replace a weak definition, so none is taken."""
    load = call.reg(0).inst if call.op.name in DIRECT_FORMS else None
    symbol = load.args[0] if load is not None and load.op.name == "L32R" else None
    if not isinstance(symbol, Symbol) or symbol.offset or symbol.block:
        return None
    target = symbol.target
    return None if target is not None and target.defined and target.weak else symbol


def _make_direct(fn: Function, call: Instr, callee: Symbol) -> None:
    load = call.reg(0).inst
    call.op = fn.machine.isa[DIRECT_FORMS[call.op.name]]
    call.set_arg(0, callee)
    if load is not None and load.dead:
        load.erase()
