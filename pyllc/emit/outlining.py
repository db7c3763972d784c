"""Makes functions of the sequences that a module repeats. It works on fragments, once all functions are compiled.

    f:  mov x0, x19          f:  bl OUTLINED_FUNCTION_0         OUTLINED_FUNCTION_0:
        mov w1, #8      =>                                          mov x0, x19
        bl g                                                        mov w1, #8
                                                                    b g

A target's pass has chosen the instructions that may move. Labels and debug marks stay where they are.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.repeats import Repeat, find_repeats
from pyllc.emit.symbols import function_end
from pyllc.ir import module as ir
from pyllc.ir.types import VOID
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Ref, distance
from pyllc.mc.format import ObjectFormat

PREFIX: Final = "OUTLINED_FUNCTION_"


class Movable(F.Placeholder):
    """`code` is its text. It `follows` if it comes right after another, and nothing branches to it."""

    def __init__(self, instruction: F.Instruction, code: str, follows: bool, unwinds: bool) -> None:
        self.instruction = instruction
        self.code = code
        self.follows = follows
        self.unwinds = unwinds  # Whether its function has call-frame information.


class Linkage:
    """The names of a target's instructions for calling an outlined function, and for leaving it."""

    def __init__(self, call: str, jump: str, leave: str, alignment: int) -> None:
        self.call = call
        self.jump = jump
        self.leave = leave
        self.alignment = alignment


def outline(code: list[F.Fragment], format: ObjectFormat, linkage: Linkage) -> list[F.Fragment]:
    """The code with no `Movable` left, and the new functions after it."""
    movables = [fragment for fragment in code if isinstance(fragment, Movable)]
    if not movables:
        return code
    is_call = [each.instruction.name == linkage.call for each in movables]
    repeats = find_repeats([each.code for each in movables], [each.follows for each in movables], is_call)
    taken = format.module.globals
    numbers = [number for number in range(len(repeats) + len(taken)) if f"{PREFIX}{number}" not in taken]
    staying: dict[F.Fragment, list[F.Fragment]] = {each: [each.instruction] for each in movables}
    added: list[F.Fragment] = []
    for repeat, number in zip(repeats, numbers, strict=False):
        function = _new_function(number, format.module)
        for start in repeat.starts:
            sequence = movables[start : start + repeat.length]
            for each in sequence:
                staying[each] = []
            stand_in = sequence[-1] if repeat.is_thunk else sequence[0]  # A call keeps its line, for backtraces.
            staying[stand_in] = [F.Instruction(linkage.call, [Ref(format.name(function))])]
        added += _definition(function, _body(repeat, movables, linkage), format, linkage)
    return [new for fragment in code for new in staying.get(fragment, [fragment])] + added


def _new_function(number: int, module: ir.Module) -> ir.Function:
    function = ir.Function(f"{PREFIX}{number}", ir.Attributes({"internal": ""}), ir.Signature(VOID))
    function.defined, function.number = True, len(module.globals) + number
    return function


def _body(repeat: Repeat, movables: list[Movable], linkage: Linkage) -> list[F.Fragment]:
    first = repeat.starts[0]
    instructions = [each.instruction for each in movables[first : first + repeat.length]]
    if repeat.is_thunk:
        instructions[-1] = F.Instruction(linkage.jump, instructions[-1].operands)
    else:
        instructions.append(F.Instruction(linkage.leave, []))
    if any([movables[start].unwinds for start in repeat.starts]):
        return [F.Cfi("startproc", []), *instructions, F.Cfi("endproc", [])]
    return list(instructions)


def _definition(
    function: ir.Function, body: list[F.Fragment], format: ObjectFormat, linkage: Linkage
) -> list[F.Fragment]:
    name, end = format.name(function), function_end(format, function)
    head = [format.section(function), F.Align(linkage.alignment), *format.typed(name, F.Trait.FUNCTION), F.Label(name)]
    return [*head, *body, F.Label(end), *format.sized(name, distance(name, end)), F.Comment("")]
