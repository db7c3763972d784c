"""Runs single AArch64 instructions under QEMU, each from a whole state of the machine, and gives what they mean too."""

import subprocess
from functools import cache

from harness.elf import Elf
from harness.meanings import ConcreteWorld
from harness.operands_aarch64 import BLOCK, ENTRY, ISA, TABLE
from harness.platforms import RUNTIME
from harness.tools import need, run
from pyllc.check.meaning.evaluate import Meanings
from pyllc.check.meaning.partial import parts
from pyllc.codegen.layout.expand_pseudos import expand_pseudos
from pyllc.ir.reader import read_module
from pyllc.mc.fragments import Label
from pyllc.mc.text import TextWriter
from pyllc.mir.code import Instr, JumpTable
from pyllc.mir.function import Function
from pyllc.mir.operands import PoolEntry, Symbol
from pyllc.mir.text.printer import operand_text
from pyllc.mir.types import ones
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.registers import FLAGS, GPR, LR, REGISTERS, TLS_CLOBBERS, W
from pyllc.targets.aarch64.rules.book import BOOK
from pyllc.targets.aarch64.target import TARGET

SUBTARGET = TARGET.subtarget(Triple("aarch64-linux-gnu"), frozenset(["neon", "fp-armv8", "lse"]), Options())
MEANINGS = Meanings(BOOK)
# The meanings are those of a CPU that does not sign pointers.
EMULATOR = ["qemu-aarch64", "-cpu", "max,pauth=off,sve=off"]
THREAD_HEADER = 16  # The bytes from the thread pointer to the thread-local variables.
TABLE_ENTRIES = 3

# A state is one number. These are the lowest bits of its parts, as in runtime/aarch64_states.s. The general registers
# come first. PLACE says where to start; and afterwards where the code jumped to, or 0.
FLAGS_AT, PLACE, VECTORS, WINDOW = 64 * 33, 64 * 34, 64 * 36, 64 * 36 + 128 * 32
WINDOW_BYTES = 128  # All the memory that an instruction may change.
STATE_BYTES = WINDOW // 8 + WINDOW_BYTES


@cache
def fields(reg):
    """Where a state has a register: the lowest bit of each member, the bits of its value, and the bits of its unit."""
    cls = reg.cls
    if cls.bank is FLAGS:
        return [(FLAGS_AT, 4, 64)]
    if cls.bank is GPR:
        return [(64 * (reg.unit + n), 8 * cls.size // cls.width, 64) for n in range(cls.width)]
    return [(VECTORS + 128 * (reg.unit + n), 8 * cls.size // cls.width, 128) for n in range(cls.width)]


def with_bits(state, low, count, value):
    return state ^ ((state >> low ^ value) & ones(count)) << low


def read(state, reg):
    return sum((state >> low & ones(bits)) << n * bits for n, (low, bits, _) in enumerate(fields(reg)))


def write(state, reg, value):
    for n, (low, bits, _) in enumerate(fields(reg)):
        state = with_bits(state, low, bits, value >> n * bits)
    return state


def differences(meant, open_bits, actual):
    """In words, for a failure."""
    names = [f"x{n}" for n in range(31)] + ["sp", "nzcv"] + [f"q{n}" for n in range(32)]
    places = {name: fields(REGISTERS[name])[0][:2] for name in names}
    places |= {"the target": (PLACE, 64), "memory": (WINDOW, 8 * WINDOW_BYTES)}
    wrong = (meant ^ actual) & ~open_bits
    return [
        f"{name} is {actual >> low & ones(bits):#x}, not {meant >> low & ones(bits):#x}"
        for name, (low, bits) in places.items()
        if wrong >> low & ones(bits)
    ]


class ProbeWorld(ConcreteWorld):
    """Its memory is a state's window, and its probe's pool entry or jump table."""

    def __init__(self, probe, state, addresses):
        window = (state >> WINDOW).to_bytes(WINDOW_BYTES, "little")
        known = {"thread_pointer": addresses["thread"]}
        super().__init__(SUBTARGET.machine, window, addresses["window"], addresses, known, pointer_bits=64)
        self.read_only = {}  # By address and size.
        for arg in probe.inst.args:
            if isinstance(arg, PoolEntry):
                self.read_only[addresses[arg], arg.size] = arg.value
            elif isinstance(arg, JumpTable):
                self.read_only = {(addresses[arg] + 8 * n, 8): addresses[block] for n, block in enumerate(arg.blocks)}

    def load(self, address, size):
        return self.read_only[address, size] if self.read_only else super().load(address, size)


class Probe:
    """One instruction, in a block of its own. `operands` has them by name."""

    def __init__(self, op, operands, block):
        self.op, self.operands, self.block = op, operands, block
        defs, args = [operands[role.name] for role in op.defs], [operands[role.name] for role in op.uses]
        if op.call:
            defs, args = [REGISTERS["x0"]], [*args, TLS_CLOBBERS]
        self.inst = Instr(op, defs, args, block)

    def __str__(self):
        results, args = (", ".join(map(operand_text, each)) for each in (self.inst.defs, self.inst.args))
        return f"{results} = {self.op.name} {args}".removeprefix(" = ")

    def mean(self, world, state):
        """The state that the meaning leaves, and the bits of it that are open.

        To write a `w` register is to clear the rest, which `aarch64-peephole` counts on. Other rests are open.
        """
        results = MEANINGS.run(world, self.inst, lambda reg: read(state, reg))
        meant, open_bits = state, 0
        for reg, number in results:
            value, unknown = parts(number)
            for n, (low, bits, unit_bits) in enumerate(fields(reg)):
                rest = 0 if reg.cls is W or reg.bank is FLAGS else ones(unit_bits) - ones(bits)
                meant = with_bits(meant, low, unit_bits, value >> n * bits & ones(bits))
                open_bits |= (unknown >> n * bits & ones(bits) | rest) << low
        meant = with_bits(meant, PLACE, 64, world.jumped or 0)
        return with_bits(meant, WINDOW, 8 * WINDOW_BYTES, int.from_bytes(world.memory, "little")), open_bits


class Program:
    """Probes as one function, which goes through `expand-pseudos` and the emitter as any other does."""

    def __init__(self, folder):
        self.folder = folder
        module = read_module("define void @probes() {\n  ret void\n}\n")
        self.fn = Function(module.definitions()[0], module, SUBTARGET.machine, 2)
        self.fn.verify = True
        self.emitter = TARGET.emitter(module, SUBTARGET.machine)
        self.addresses = {}  # For `ConcreteWorld`, once it is linked.

    def add(self, op, operands, rng):
        block, made = self.fn.new_block(), {}
        for name, operand in operands.items():
            if operand == BLOCK:
                made[name] = made["table"].blocks[-1] if "table" in made else self._landing()
            elif operand == TABLE:
                made[name] = self._table(op)
            elif operand == ENTRY:
                made[name] = self.fn.pooled(op.defs[0].cls.size, rng.getrandbits(8 * op.defs[0].cls.size))
        probe = Probe(op, operands | made, block)
        block.insert(probe.inst.clone(list(probe.inst.defs)))
        self._leave(block, "MOVXwide", 0)
        return probe

    def _leave(self, block, name, place):
        block.insert(Instr(ISA[name], [LR], [place], block))
        block.insert(Instr(ISA["B"], [], [Symbol("done")], block))

    def _landing(self):
        block = self.fn.new_block()
        self._leave(block, "ADR", block)
        return block

    def _table(self, op):
        """Its last entry is its first block in the layout."""
        table = self.fn.new_table([self._landing() for _ in range(TABLE_ENTRIES)][::-1])
        unreached = self.fn.new_block()  # The emitter leaves out a table that no instruction names.
        unreached.insert(Instr(ISA["ADRP"], [LR], [table], unreached))
        if op.name[-1].isdigit():
            function_info(self.fn).table_entry_sizes[table.number] = int(op.name[-1])
        return table

    def link(self):
        fn, emitter, folder = self.fn, self.emitter, self.folder
        items = [*fn.blocks, *fn.pool, *fn.tables]
        expand_pseudos(fn, SUBTARGET.backend)
        fragments = []
        for block in fn.blocks:
            fragments += [Label(emitter.label(fn, block)), *[emitter.instruction(fn, inst) for inst in block.instrs()]]
        text = TextWriter(ISA).write(fragments + emitter.after_function(fn))
        (folder / "probes.s").write_text((RUNTIME / "aarch64_states.s").read_text() + text)
        assembler = ["aarch64-linux-gnu-as", "-march=armv8.6-a+fp16+sha3", "--keep-locals"]
        run(*assembler, folder / "probes.s", "-o", folder / "probes.o")
        run("aarch64-linux-gnu-ld", "--discard-none", folder / "probes.o", "-o", folder / "probes")

        symbols = {symbol.name: symbol.value for symbol in Elf(folder / "probes").symbols}
        symbols["variable"] += symbols["thread"] + THREAD_HEADER
        self.addresses = symbols | {item: symbols[emitter.label(fn, item)] for item in items}

    def execute(self, states):
        """The exit status, and the state that each left."""
        (self.folder / "before").write_bytes(b"".join(state.to_bytes(STATE_BYTES, "little") for state in states))
        with open(self.folder / "before", "rb") as before, open(self.folder / "after", "wb") as after:
            command = [need(EMULATOR[0]), *EMULATOR[1:], self.folder / "probes"]
            done = subprocess.run(command, stdin=before, stdout=after, cwd=self.folder, timeout=300)
        left = (self.folder / "after").read_bytes()
        starts = range(0, len(left), STATE_BYTES)
        return done.returncode, [int.from_bytes(left[start : start + STATE_BYTES], "little") for start in starts]
