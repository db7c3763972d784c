"""Puts the Xtensa target together."""

from __future__ import annotations

from typing import Final

from pyllc.emit.printer import Printer
from pyllc.errors import unsupported
from pyllc.ir.module import Module
from pyllc.isel.combines import rule_book
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg, Symbol
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.types import LLT, S32
from pyllc.options import Options
from pyllc.pipeline import Pass, Subtarget, Target, inserted
from pyllc.targets.xtensa import legalize, operands
from pyllc.targets.xtensa.calls import XtensaConvention
from pyllc.targets.xtensa.density import narrow_branches, narrow_instructions
from pyllc.targets.xtensa.frame import XtensaBackend, free_frame_pointer
from pyllc.targets.xtensa.literals import add_islands
from pyllc.targets.xtensa.loops import align_loops, make_loops, mark_counters
from pyllc.targets.xtensa.printer import XtensaPrinter
from pyllc.targets.xtensa.registers import FR, REGISTERS, SP, A, F
from pyllc.targets.xtensa.selects import expand_selects

BOOK: Final = rule_book(REGISTERS, "xtensa", ["integer.rules", "float.rules", "branches.rules"], [operands])

ESP32S2: Final = "density windowed sext nsa mul16 mul32 mul32high div32 minmax clamps threadptr"
ESP32S3: Final = f"{ESP32S2} fp bool loop mac16 s32c1i"
CPUS: Final = {
    "generic": "",
    "esp8266": "density nsa mul16 mul32 extendedl32r",
    "esp32": f"{ESP32S3} dfpaccel",
    "esp32s2": ESP32S2,
    "esp32s3": ESP32S3,
}
# These matter only to instructions that a compiler does not emit.
SYSTEM_FEATURES: Final = (
    "coprocessor dcache debug exception highpriinterrupts interrupt miscsr prid regprotect rvector timers1 timers2 "
    "timers3 " + " ".join([f"highpriinterrupts-level{level}" for level in range(3, 8)])
)
IMMEDIATES: Final = {"I": range(-2048, 2048), "J": range(-128, 128), "M": range(-32, 96)}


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

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        return A if letter in ("r", "a") else F if letter == "f" and "fp" in self.features else None

    def asm_register(self, name: str) -> Reg | None:
        return SP if name == "sp" else super().asm_register(name)

    def asm_immediate(self, letter: str, value: int) -> bool:
        return value in IMMEDIATES.get(letter, range(0))

    def is_fast(self, op: Opcode, ty: LLT) -> bool:
        if op is G.UMULH and "mul32" in self.features:  # By halves, it still beats the division routine.
            return ty is S32
        return self.legality.lookup(op, ty, ty).legal

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        return True

    def adds_scaled(self, scale: int) -> bool:
        return scale in (1, 2, 4, 8)


class Xtensa(Target):
    def cpu_of(self, triple: str) -> str:
        named = [part for part in triple.split("-") if part in self.cpus]
        return named[0] if named else "generic"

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
        """Each GNU as is built for one core."""
        from pyllc.assembler import run_assembler

        core = "lx106" if cpu in ("generic", "esp8266") else cpu
        gnu = [f"xtensa-{core}-elf-as"] * (
            features - {""} <= frozenset(CPUS[cpu if core == cpu else "esp8266"].split())
        )
        flags = ["-triple=xtensa", "-mattr=" + ",".join([f"+{name}" for name in sorted(features & self.features)])]
        return run_assembler(text, options.assembler, gnu, flags, "binutils-xtensa-lx106 or llvm-22")

    def passes(self) -> list[Pass]:
        return [
            *inserted(
                [
                    ("shrink-wrap", Pass("xtensa-expand-selects", lambda fn, t: expand_selects(fn))),
                    ("shrink-wrap", Pass("xtensa-counters", lambda fn, t: mark_counters(fn), optional=True)),
                    ("regalloc", Pass("xtensa-frame-pointer", lambda fn, t: free_frame_pointer(fn))),
                    ("branch-relaxation", Pass("xtensa-islands", lambda fn, t: add_islands(fn))),
                    ("branch-relaxation", Pass("xtensa-loops", lambda fn, t: make_loops(fn), optional=True)),
                    ("branch-relaxation", Pass("xtensa-narrow", lambda fn, t: narrow_instructions(fn))),
                ]
            ),
            Pass("xtensa-narrow-branches", lambda fn, t: narrow_branches(fn)),
            Pass("xtensa-align-loops", lambda fn, t: align_loops(fn), optional=True),
        ]


TARGET: Final = Xtensa(CPUS, " ".join([*CPUS.values(), SYSTEM_FEATURES]), {"fp": "bool"})
