"""Inline assembly in machine IR.

The opcode's name declares its operands: `INLINEASM:x,&x=_,x,0` has two results of class `x`, the second written early,
then the text, an `x`, and an operand tied to result 0. `INLINEASM_BR` may also branch. In the text, `${3:w}` is the
operand at that position among the results and arguments, with a modifier, and `${:}` is a dollar sign.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.errors import CompileError
from pyllc.mir.opcodes import Opcode, RegClass, Role

INLINE_ASM: Final = "INLINEASM"
ASM_FIELD: Final = re.compile(r"\$\{(\d*):(\w*)\}")
FILLER: Final = re.compile(r"\.(?:space|skip|zero)\s+(\d+)")


def asm_opcode(name: str, classes: dict[str, RegClass]) -> Opcode:
    head, _, operands = name.partition(":")
    op = Opcode(name, "loads stores effects" + " terminator" * head.endswith("_BR"))
    op.inline = op.constrained = True
    results, _, arguments = operands.partition("=")
    for word in results.split(",") if results else []:
        if word.lstrip("&") not in classes:
            raise CompileError(f"unknown register class '{word}'")
        op.defs.append(Role("", classes[word.lstrip("&")]))
        op.defs[-1].early = word.startswith("&")
    for word in arguments.split(","):
        tied = int(word) if word.isdigit() and int(word) < len(op.defs) else -1
        op.uses.append(Role("", classes.get(word) if tied < 0 else op.defs[tied].cls))
        op.uses[-1].tied = tied
    return op


def asm_size(text: str, longest_statement: int) -> int:
    """A guess from above, but for macros and repetitions."""
    statements = [line for line in re.split("[\n;]", text) if line.strip()]
    return longest_statement * len(statements) + sum([int(count) for count in FILLER.findall(text)])
