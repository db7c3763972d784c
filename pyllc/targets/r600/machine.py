"""R600's branches, as the shared passes see them. Until the structurizer, a conditional branch is two instructions:

%p = PRED_X %a, %b, eq, 1
JUMP_COND bb.1, %p
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import predicates
from pyllc.mir.code import Block, Instr
from pyllc.mir.machine import InstructionSet, Machine, TargetInfo
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.r600.info import KernelInfo

# The positions of PRED_X's last operands.
CONDITION: Final = 2
PUSH: Final = 3  # It is 1 while a JUMP_COND reads the predicate.


def opposite(predicate: str) -> str:
    """The inverse of a predicate on integers or on floats."""
    return predicates.INVERSE.get(predicate) or predicates.FLOAT_INVERSE[predicate]


def _setter(branch: Instr) -> Instr:
    """The PRED_X of a JUMP_COND."""
    assert branch.prev is not None
    return branch.prev


class R600Machine(Machine):
    def __init__(self, isa: InstructionSet, triple: Triple, features: frozenset[str], options: Options) -> None:
        super().__init__(isa, triple, features, options)
        self.has_debug_info = False
        self.beyond_interpreter = "the interpreter has neither address spaces nor wavefronts"
        self.true_value = -1

    def new_function_info(self) -> TargetInfo:
        return KernelInfo()

    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["JUMP"], [], [target], block)

    def reverse(self, branch: Instr) -> bool:
        setter = _setter(branch)
        setter.args[CONDITION] = opposite(setter.word(CONDITION))
        return True

    def remove_branch(self, branch: Instr) -> None:
        _setter(branch).args[PUSH] = 0
        branch.erase()
