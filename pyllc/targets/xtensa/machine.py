"""What machine IR knows of Xtensa, and what its passes leave for one another."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function
from pyllc.mir.machine import Address, InstructionSet, Machine, TargetInfo
from pyllc.support.options import Options
from pyllc.support.triple import Triple


class XtensaInfo(TargetInfo):
    def __init__(self) -> None:
        self.reads_return_address = False  # From its slot in a call0 frame, where the prologue must then save it.
        self.moves_sixth_argument = False  # To a8, in the prologue: it arrives in the windowed frame pointer.
        self.has_islands = False  # Whether its literals are among its code.

    def facts(self) -> dict[str, int]:
        return {
            "return_address": int(self.reads_return_address),
            "sixth": int(self.moves_sixth_argument),
            "islands": int(self.has_islands),
        }

    def restore(self, name: str, value: int) -> bool:
        if name == "return_address":
            self.reads_return_address = bool(value)
        elif name == "sixth":
            self.moves_sixth_argument = bool(value)
        elif name == "islands":
            self.has_islands = bool(value)
        else:
            return False
        return True


def info(fn: Function) -> XtensaInfo:
    assert isinstance(fn.target_info, XtensaInfo)
    return fn.target_info


class XtensaMachine(Machine):
    def __init__(self, isa: InstructionSet, triple: Triple, features: frozenset[str], options: Options) -> None:
        super().__init__(isa, triple, features, options)
        self.instruction_size = 3
        self.reads_whole_words = True
        self.longest_statement = 6  # A branch that the assembler relaxes.

    def new_function_info(self) -> TargetInfo:
        return XtensaInfo()

    def address(self, inst: Instr) -> Address | None:
        size = inst.op.tags.get("access")  # The last two operands of such an instruction are its base and its offset.
        return None if size is None else Address(inst.args[-2], inst.imm(-1), int(size))

    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["J"], [], [target], block)

    def size(self, inst: Instr) -> int:
        return inst.imm(0) if inst.op.name == "POOL" else super().size(inst)
