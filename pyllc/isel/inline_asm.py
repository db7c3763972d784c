"""Inline assembly."""

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.isel.values import Values
from pyllc.mir.code import Block, Reg


def translate_asm(values: Values, call: ir.Instruction, asm: ir.InlineAsm, labels: list[Block]) -> list[Reg]:
    raise unsupported("inline assembly")
