"""Objective-C's reference counting. Each of its intrinsics is a function of the run-time library."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.calls import Calls
from pyllc.isel.translate.inline_asm import translate_asm
from pyllc.isel.translate.values import Values
from pyllc.mir.code import Block, Instr, Reg

PREFIX: Final = "llvm.objc."
ONLY_FOR_THE_OPTIMISER: Final = ("llvm.objc.clang.", "llvm.objc.arc.")
ATTACHED_CALL: Final = "bundle:clang.arc.attachedcall"
MARKER: Final = "clang.arc.retainAutoreleasedReturnValueMarker"  # A module flag, whose value is assembly.


def runtime_name(intrinsic: str) -> str:
    """The function that it stands for; nothing for any other name."""
    if not intrinsic.startswith(PREFIX) or intrinsic.startswith(ONLY_FOR_THE_OPTIMISER):
        return ""
    return "objc_" + intrinsic.removeprefix(PREFIX).replace(".", "_")


def _first_since_call(block: Block) -> Instr:
    """Of those that take the result. After an `invoke`, they start the block."""
    inst = block.last
    assert inst is not None
    while inst.prev is not None and not inst.prev.op.call:
        inst = inst.prev
    return inst


def make_attached_call(values: Values, calls: Calls, callee: str, result: Reg) -> None:
    """Hands a call's result to the library. The callee looks for the marker at its return address, to save work."""
    b, marker = calls.b, calls.fn.module.text_flag(MARKER)
    if marker:
        statement = ir.Instruction("call")
        statement.signature = ir.Signature(types.VOID)
        b.move_to(b.block, _first_since_call(b.block))
        translate_asm(values, statement, ir.InlineAsm(marker, "", ["sideeffect"]), [])
        b.at_end(b.block)
    calls.library(runtime_name(callee) or callee, types.PTR, [types.PTR], [result])
