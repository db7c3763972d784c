"""Puts the R600 target together."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.target import Backend
from pyllc.emit.printer import Printer
from pyllc.ir import module as ir
from pyllc.isel.rulebook import rule_book
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import Opcode
from pyllc.mir.stages import FRAMED
from pyllc.mir.types import LLT
from pyllc.pipeline.passes import Pass, inserted
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.support.errors import unsupported
from pyllc.support.options import Options
from pyllc.targets.r600 import calls, legalize, memory
from pyllc.targets.r600.allocate import schedule_and_allocate
from pyllc.targets.r600.clauses import make_program
from pyllc.targets.r600.flatten import flatten_branches
from pyllc.targets.r600.gpus import GPUS
from pyllc.targets.r600.inline import Inliner, callees
from pyllc.targets.r600.operands import fold_operands, make_variables
from pyllc.targets.r600.printer import R600Printer
from pyllc.targets.r600.registers import REGISTERS
from pyllc.targets.r600.spaces import assign_spaces
from pyllc.targets.r600.structurize import opposite, structurize

BOOK: Final = rule_book(REGISTERS, "r600", ["instructions.rules", "select.rules"], [memory])
LEFT_OUT: Final = (
    "codegen-prepare",
    "shrink-wrap",
    "regalloc",
    "redundant-moves",
    "tail-merge",
    "frame",
    "store-merge",
    "branch-relaxation",
)


class R600Machine(Machine):
    """A conditional branch is a JUMP_COND just after its PRED_X."""

    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["JUMP"], [], [target], block)

    def reverse(self, branch: Instr) -> bool:
        assert branch.prev is not None
        branch.prev.args[2] = opposite(branch.prev.word(2))
        return True

    def remove_branch(self, branch: Instr) -> None:
        assert branch.prev is not None
        branch.prev.args[3] = 0
        branch.erase()


class R600Lowering(Lowering):
    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(BOOK, legalize.declare(features), calls.KernelConvention())
        self.smallest_table = 0

    def prepare(self, fn: Function, body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
        return Inliner(fn.module).run(fn.source, body)

    def guard_address(self, b: Builder) -> Reg:
        raise unsupported("a stack protector (llvm.stackguard) on R600")

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return calls.intrinsic(name)

    def is_fast(self, op: Opcode, ty: LLT) -> bool:
        return op is not G.FMA and self.legality.lookup(op, ty, ty).legal


class R600(Target):
    def subtarget(self, features: frozenset[str], options: Options) -> Subtarget:
        if options.function_sections or options.data_sections:
            raise unsupported("a section for each function or variable on R600")
        machine, backend = R600Machine(BOOK.isa, features, options), Backend()
        machine.true_value, backend.splits_edges = -1, False
        return Subtarget(machine, R600Lowering(features), backend)

    def printer(self, module: ir.Module, machine: Machine) -> Printer:
        return R600Printer(module, machine.options)

    def functions(self, module: ir.Module) -> list[ir.Function]:
        """The kernels. Where no function is marked as one, each is, unless another calls it."""
        defined = module.definitions()
        kernels = [each for each in defined if any([word.startswith("amdgpu_") for word in each.attributes.words])]
        if kernels:
            return kernels
        called = {name for each in defined for name in callees(module, each) if name != each.name}
        return [each for each in defined if each.name not in called]

    def passes(self) -> list[Pass]:
        shared = inserted(
            [
                ("prelegalize-combiner", Pass("r600-address-spaces", lambda fn, t: assign_spaces(fn))),
                ("postlegalize-combiner", Pass("r600-flatten", lambda fn, t: flatten_branches(fn), optional=True)),
                ("regalloc", Pass("r600-fold-operands", lambda fn, t: fold_operands(fn))),
                ("regalloc", Pass("r600-variables", lambda fn, t: make_variables(fn), leaves=FRAMED)),
            ]
        )
        return [
            *[each for each in shared if each.name not in LEFT_OUT],
            Pass("r600-structurizer", lambda fn, t: structurize(fn)),
            Pass("r600-schedule", lambda fn, t: schedule_and_allocate(fn)),
            Pass("r600-clauses", lambda fn, t: make_program(fn)),
        ]

    def assemble(self, text: str, cpu: str, features: frozenset[str], options: Options) -> bytes:
        from pyllc.targets.r600.elf import object_file

        return object_file(text, GPUS["cayman" if "cayman" in features else cpu])


TARGET: Final = R600({name: gpu.features for name, gpu in GPUS.items()}, "", {})
TARGET.refused = {
    name: f"the GPU {name}, which is older than Evergreen,"
    for name in "r600 r630 rs880 rv670 rv710 rv730 rv770".split()
}
TARGET.aliases = {
    "amdgpustructurizer": "r600-structurizer",
    "r600-packetizer": "r600-schedule",
    "r600-control-flow-finalizer": "r600-clauses",
}
