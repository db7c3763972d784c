"""Puts the Xtensa target together."""

from __future__ import annotations

from typing import Final

from pyllc.emit.printer import Printer
from pyllc.ir.module import Module
from pyllc.isel.rulebook import rule_book
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, S32
from pyllc.pipeline.passes import Pass, inserted
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.support.errors import unknown, unsupported
from pyllc.support.options import Options
from pyllc.targets.xtensa import cpus, inline_asm, legalize, operands
from pyllc.targets.xtensa.builtins import HANDLERS
from pyllc.targets.xtensa.calls import XtensaConvention
from pyllc.targets.xtensa.density import narrow_branches, narrow_instructions
from pyllc.targets.xtensa.frame import XtensaBackend, free_frame_pointer
from pyllc.targets.xtensa.literals import add_islands
from pyllc.targets.xtensa.loops import align_loops, make_loops, mark_counters
from pyllc.targets.xtensa.printer import XtensaPrinter
from pyllc.targets.xtensa.registers import FR, REGISTERS, SP
from pyllc.targets.xtensa.selects import expand_selects

BOOK: Final = rule_book(REGISTERS, "xtensa", ["integer.rules", "float.rules", "branches.rules"], [operands])


class XtensaMachine(Machine):
    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["J"], [], [target], block)

    def size(self, inst: Instr) -> int:
        return inst.imm(0) if inst.op.name == "POOL" else super().size(inst)


def _indirect_branch(b: Builder, inst: Instr) -> bool:
    b.emit(b.machine.isa["JX"], [], list(inst.args))
    return True


class XtensaLowering(Lowering):
    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(BOOK, legalize.declare(features), XtensaConvention("windowed" in features))
        self.features = features
        self.hand_selected[G.BRINDIRECT] = _indirect_branch
        self.aligns_frames = False
        self.largest_offset = 255
        self.counts_down = "loop" in features
        self.smallest_table = 5
        if "fp" in features:
            self.float_bank = FR

    def address_of(self, b: Builder, symbol: Symbol, ty: LLT) -> Reg | None:
        if (
            symbol.target is not None
            and symbol.target.attributes.has("thread_local")
            and "threadptr" not in self.features
        ):
            raise unsupported(f"the thread-local variable '{symbol.name}' on a CPU without a thread pointer")
        return None

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return HANDLERS.get(name.removesuffix(".p0").removesuffix(".i32"))

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        return inline_asm.register_class(letter, ty, self.features)

    def asm_register(self, name: str) -> Reg | None:
        return SP if name == "sp" else super().asm_register(name)

    def asm_ignores_clobber(self, name: str) -> bool:
        return inline_asm.UNUSED_STATE.fullmatch(name) is not None

    def asm_immediate(self, letter: str, value: int) -> bool:
        return inline_asm.fits_letter(letter, value)

    def is_fast(self, op: Opcode, ty: LLT) -> bool:
        if op is G.UMULH and "mul32" in self.features:  # By halves, it still beats the division routine.
            return ty is S32
        return self.legality.lookup(op, ty, ty).legal

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        return True

    def adds_scaled(self, scale: int) -> bool:
        return scale in (1, 2, 4, 8)


class Xtensa(Target):
    def choose_cpu(self, options: Options, triple: str) -> str:
        if not options.mcpu:
            cpus.check_triple(options.mtriple or triple)
        return super().choose_cpu(options, triple)

    def cpu_of(self, triple: str) -> str:
        return cpus.core_in(triple) or "generic"

    def function_cpu(self, name: str) -> str:
        """The CPU decides the ABI, so an unknown one is refused."""
        if name not in self.cpus:
            raise unknown("target-cpu", name, list(self.cpus))
        return name

    def subtarget(self, features: frozenset[str], options: Options) -> Subtarget:
        if options.pic:
            raise unsupported("position-independent code on Xtensa")
        if "bool" not in features:  # Float compares need it.
            features -= {"fp"}
        machine = XtensaMachine(BOOK.isa, features, options)
        machine.instruction_size, machine.longest_statement = 3, 6
        return Subtarget(machine, XtensaLowering(features), XtensaBackend("windowed" in features))

    def printer(self, module: Module, machine: Machine) -> Printer:
        return XtensaPrinter(module, machine.options)

    def assemble(self, text: str, cpu: str, features: frozenset[str], options: Options) -> bytes:
        from pyllc.support.assembler import run_assembler

        gnu, flags = cpus.gnu_assemblers(cpu, features), cpus.llvm_mc_flags(features)
        return run_assembler(text, options.assembler, gnu, flags, "binutils-xtensa-lx106 or llvm-22")

    def passes(self) -> list[Pass]:
        return [
            *inserted(
                [
                    ("shrink-wrap", Pass("xtensa-expand-selects", lambda fn, t: expand_selects(fn))),
                    ("shrink-wrap", Pass("xtensa-counters", lambda fn, t: mark_counters(fn), optional=True)),
                    ("regalloc", Pass("xtensa-inline-asm", lambda fn, t: inline_asm.prepare_statements(fn))),
                    ("regalloc", Pass("xtensa-frame-pointer", lambda fn, t: free_frame_pointer(fn))),
                    ("branch-relaxation", Pass("xtensa-islands", lambda fn, t: add_islands(fn))),
                    ("branch-relaxation", Pass("xtensa-loops", lambda fn, t: make_loops(fn), optional=True)),
                    ("branch-relaxation", Pass("xtensa-narrow", lambda fn, t: narrow_instructions(fn))),
                ]
            ),
            Pass("xtensa-narrow-branches", lambda fn, t: narrow_branches(fn)),
            Pass("xtensa-align-loops", lambda fn, t: align_loops(fn), optional=True),
        ]


TARGET: Final = Xtensa(cpus.CPUS, " ".join(cpus.FEATURES), {"fp": "bool"})
