"""Puts the R600 target together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.codegen.target import Backend
from pyllc.emit.emitter import Emitter
from pyllc.ir import module as ir
from pyllc.isel.rulebook import rule_book
from pyllc.mc.dialect import Dialect
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.stages import FRAMED, LAID_OUT, ORDERED, OUT_OF_SSA
from pyllc.pipeline.passes import PASSES, Pass
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.support.errors import unsupported
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.r600.codegen.clauses import make_program
from pyllc.targets.r600.codegen.fold_operands import fold_operands
from pyllc.targets.r600.codegen.schedule.schedule import schedule_and_allocate
from pyllc.targets.r600.codegen.structurizer import structurize
from pyllc.targets.r600.codegen.variables import make_variables
from pyllc.targets.r600.emit.emitter import R600Emitter
from pyllc.targets.r600.gpus import GPUS
from pyllc.targets.r600.info import kernel_info
from pyllc.targets.r600.isel.address_spaces import assign_spaces
from pyllc.targets.r600.isel.flatten import flatten_branches
from pyllc.targets.r600.isel.inline import kernels_of
from pyllc.targets.r600.isel.lowering import R600Lowering
from pyllc.targets.r600.machine import R600Machine
from pyllc.targets.r600.registers import REGISTERS

if TYPE_CHECKING:
    from pyllc.mc.objects import ObjectTarget

BOOK: Final = rule_book(REGISTERS, Dialect(";", []), "r600", ["instructions.rules", "helpers.rules", "select.rules"])
OLDER_GPUS: Final = ["r600", "r630", "rs880", "rv670", "rv710", "rv730", "rv770"]


class R600(Target):
    def __init__(self) -> None:
        super().__init__({name: " ".join(gpu.features) for name, gpu in GPUS.items()}, "", {})
        self.refused = {name: f"the GPU {name}, which is older than Evergreen," for name in OLDER_GPUS}
        self.aliases = {
            "amdgpustructurizer": "r600-structurizer",
            "r600-packetizer": "r600-schedule",
            "r600-control-flow-finalizer": "r600-clauses",
        }

    def subtarget(self, triple: Triple, features: frozenset[str], options: Options) -> Subtarget:
        if options.function_sections or options.data_sections:
            raise unsupported("a section for each function or variable on R600")
        backend = Backend()
        backend.splits_edges = False  # A block on an edge becomes an arm of an `if`, with a clause of its own.
        return Subtarget(R600Machine(BOOK.isa, triple, features, options), R600Lowering(BOOK, features), backend)

    def emitter(self, module: ir.Module, machine: Machine) -> Emitter:
        return R600Emitter(module, machine)

    def functions(self, module: ir.Module) -> list[ir.Function]:
        return kernels_of(module)

    def passes(self) -> list[Pass]:
        """There is no frame, and registers are chosen last, by the scheduler."""
        shared = {step.name: step for step in PASSES}
        return [
            shared["irtranslator"],
            Pass("r600-address-spaces", lambda fn, t: assign_spaces(fn)),
            shared["prelegalize-combiner"],
            shared["legalizer"],
            Pass("r600-flatten", lambda fn, t: flatten_branches(fn), optional=True),
            shared["postlegalize-combiner"],
            shared["regbankselect"],
            shared["instruction-select"],
            shared["machine-licm"],
            shared["machine-cse"],
            shared["machine-sink"],
            Pass("r600-fold-operands", lambda fn, t: fold_operands(fn)),
            Pass("r600-variables", lambda fn, t: make_variables(fn), leaves=OUT_OF_SSA),
            shared["branch-folder"],
            Pass("block-placement", shared["block-placement"].run, leaves=ORDERED),
            Pass("r600-structurizer", lambda fn, t: structurize(fn)),
            Pass("r600-schedule", lambda fn, t: schedule_and_allocate(fn), leaves=LAID_OUT),
            Pass("r600-clauses", lambda fn, t: make_program(fn)),
        ]

    def upgrade(self, fn: Function, version: int) -> None:
        """Version 1 called a function with virtual registers `framed` or `laid-out`, and added `fact variables`."""
        if version > 1:
            return
        if fn.stage is FRAMED:
            fn.stage = OUT_OF_SSA
        elif fn.stage is LAID_OUT and kernel_info(fn).saved_as_virtual:
            fn.stage = ORDERED

    def object_target(self, cpu: str, machine: Machine) -> ObjectTarget:
        from pyllc.targets.r600.mc.elf import R600Elf

        return R600Elf(machine.isa, GPUS["cayman" if machine.has("cayman") else cpu])


TARGET: Final = R600()
