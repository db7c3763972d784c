"""Inline assembly in machine IR.

The opcode's name declares its operands: `INLINEASM:x,&x=_,x,0` has two results of class `x`, the second written early,
then the text, an `x`, and an operand tied to result 0. `INLINEASM_BR` may also branch. In the text, `${3:w}` is the
operand at that position among the results and arguments, with a modifier, and `${:}` is a dollar sign.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.opcodes import Opcode, OperandInfo, RegClass
from pyllc.support.errors import CompileError

INLINE_ASM: Final = "INLINEASM"
ASM_FIELD: Final = re.compile(r"\$\{(\d*):(\w*)\}")
FILLER: Final = r"\.(?:space|skip|zero)\s+(\d+)"


def asm_opcode(name: str, classes: dict[str, RegClass]) -> Opcode:
    """The opcode that a name of this form declares."""
    head, _, operands = name.partition(":")
    op = Opcode(name, "loads stores effects terminator" if head.endswith("_BR") else "loads stores effects")
    op.inline = op.constrained = True
    results, _, arguments = operands.partition("=")
    for word in filter(None, results.split(",")):
        if word.lstrip("&") not in classes:
            raise CompileError(f"unknown register class '{word}'")
        result = OperandInfo("", classes[word.lstrip("&")])
        result.early = word.startswith("&")
        op.defs.append(result)
    for word in arguments.split(","):
        argument = OperandInfo("", classes.get(word))
        if word.isdigit() and int(word) < len(op.defs):
            argument.tied, argument.cls = int(word), op.defs[int(word)].cls
        op.uses.append(argument)
    return op


def asm_size(text: str, longest_statement: int) -> int:
    """The most bytes that the text can take, unless it has macros or repetitions."""
    statements = [line for line in re.split("[\n;]", text) if line.strip()]
    return longest_statement * len(statements) + sum([int(count) for count in re.findall(FILLER, text)])
