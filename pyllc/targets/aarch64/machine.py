"""What machine IR needs to know of AArch64."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
from pyllc.mir.machine import Address, InstructionSet, Machine, TargetInfo
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.aarch64.condition_codes import OPPOSITE
from pyllc.targets.aarch64.function_info import AArch64FunctionInfo
from pyllc.targets.aarch64.platforms import Platform
from pyllc.targets.aarch64.upgrade import RETIRED_OPCODES


class AArch64Machine(Machine):
    def __init__(self, isa: InstructionSet, triple: Triple, features: frozenset[str], options: Options) -> None:
        super().__init__(isa, triple, features, options)
        self.retired_opcodes = RETIRED_OPCODES
        self.platform = Platform(triple)
        self.pic = self.pic or self.platform.darwin

    def new_function_info(self) -> TargetInfo:
        return AArch64FunctionInfo()

    def address(self, inst: Instr) -> Address | None:
        """The last two operands of an instruction with one of these tags are its base and its offset."""
        tags = inst.op.tags
        if "access" in tags and isinstance(inst.args[-1], int):
            return Address(inst.args[-2], inst.imm(-1), int(tags["access"]))
        if "scale" in tags:
            return Address(inst.args[-2], inst.imm(-1), 2 * int(tags["scale"]))
        return None

    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["B"], [], [target], block)

    def reverse(self, branch: Instr) -> bool:
        if branch.op.name != "Bcc":
            return super().reverse(branch)
        branch.args[0] = OPPOSITE[branch.word(0)]
        return True


def platform_of(machine: Machine) -> Platform:
    assert isinstance(machine, AArch64Machine)
    return machine.platform
