"""What machine IR needs to know of AArch64."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
from pyllc.mir.machine import Machine, TargetInfo
from pyllc.targets.aarch64.condition_codes import OPPOSITE
from pyllc.targets.aarch64.function_info import AArch64FunctionInfo


class AArch64Machine(Machine):
    def new_function_info(self) -> TargetInfo:
        return AArch64FunctionInfo()

    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["B"], [], [target], block)

    def reverse(self, branch: Instr) -> bool:
        if branch.op.name != "Bcc":
            return super().reverse(branch)
        branch.args[0] = OPPOSITE[branch.word(0)]
        return True
