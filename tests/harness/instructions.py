"""Seeded operands for every declared instruction, and what pyllc and other assemblers make of their text."""

import random
import re
import subprocess
from functools import cache
from importlib import import_module

from harness.elf import Elf
from harness.tools import need, run
from pyllc.mc.expressions import HERE, Ref
from pyllc.mc.fragments import Assembly
from pyllc.mc.kinds import Distance, Register
from pyllc.targets.aarch64.mc.elf import AArch64Elf
from pyllc.targets.xtensa.mc.elf import XtensaElf

BOOKS = {"aarch64": "pyllc.targets.aarch64.rules.book", "xtensa": "pyllc.targets.xtensa.target"}
WRITERS = {"aarch64": AArch64Elf, "xtensa": XtensaElf}
SLOT = 8  # Each instruction is assembled at a multiple of this many bytes.
CORES = ["de233_fpu", "dc233c"]
TRIES = 3000  # To find operands that a guard admits.
FEW = 300  # A choice of up to this many words is tried in full.


@cache
def instruction_set(target):
    book = import_module(BOOKS[target]).BOOK
    book.read_all()
    return book.isa


@cache
def forms(target):
    isa = instruction_set(target)
    return [isa[name].form for name in isa.declared if isa[name].form is not None]


@cache
def all_features(target):
    return frozenset(name for form in forms(target) for need in form.needs for name in need.split("|"))


@cache
def values(kind):
    return kind.values()


def _operands(form, rng, fixed):
    """Random ones, other than those in `fixed`. No register comes twice: assemblers refuse some such instructions."""
    for _ in range(TRIES):
        operands = [fixed.get(n, rng.choice(values(kind))) for n, kind in enumerate(form.kinds)]
        registers = [value for value, kind in zip(operands, form.kinds, strict=True) if isinstance(kind, Register)]
        is_small = any(isinstance(kind, Register) and len(values(kind)) <= 4 for kind in form.kinds)
        if not form.fault(operands) and (is_small or len(set(registers)) == len(registers)):
            return operands
    return None


def samples(form, seed, count=3):
    """Lists of operands: each operand at its limits, with each word that it may be; and `count` random ones."""
    if not all(values(kind) for kind in form.kinds):  # It takes only a symbol.
        return []
    rng, choices = random.Random(f"{seed} {form.name}"), [{}] * count
    for n, kind in enumerate(form.kinds):
        known = values(kind)
        words = [value for value in known if isinstance(value, str)] if len(known) <= FEW else []
        choices += [{n: value} for value in dict.fromkeys([known[0], known[-1], *words])]
    found = [_operands(form, rng, fixed) for fixed in choices]
    return [operands for operands in found if operands is not None]


def as_written(form, operands):
    """A distance becomes an address, for an instruction at the start of a slot."""
    pairs = zip(operands, form.kinds, strict=True)
    return [Ref(HERE, value + kind.origin(0)) if isinstance(kind, Distance) else value for value, kind in pairs]


def in_slots(lines, head=""):
    return head + "\n" + "".join(f".balign {SLOT}, 0; {line}\n" for line in lines) + f".balign {SLOT}, 0\n"


def slots_of(path):
    code = Elf(path).contents(".text")
    return [code[start : start + SLOT] for start in range(0, len(code), SLOT)]


def assemble(target, text, features=None):
    """An object file, by pyllc's own parser."""
    features = all_features(target) if features is None else features
    return WRITERS[target](instruction_set(target)).object_file([Assembly(text, features)])


def assemble_elsewhere(command, lines, folder):
    """By each line that the assembler takes, the bytes of its slot."""
    source, made = folder / "lines.s", folder / "lines.o"
    while True:
        source.write_text(in_slots(lines))
        done = subprocess.run([need(command[0]), *command[1:], source, "-o", made], capture_output=True, text=True)
        if not done.returncode:
            return dict(zip(lines, slots_of(made), strict=True))
        refused = {int(number) - 2 for number in re.findall(r"lines\.s:(\d+):(?:\d+:)? [eE]rror", done.stderr)}
        assert refused, done.stderr[-2000:]
        lines = [line for index, line in enumerate(lines) if index not in refused]


def disassemble_in_qemu(codes, folder):
    """For the bytes of each Xtensa instruction, its text on each core. QEMU logs that before it tries to run it."""
    mark, program = b"instruct", folder / "program"
    run("xtensa-lx106-elf-as", "-o", folder / "a.o", input=f'.global _start\n_start: .ascii "{mark.decode()}"\n')
    run("xtensa-lx106-elf-ld", "-z", "noexecstack", folder / "a.o", "-o", program)
    image = program.read_bytes()
    for code in codes:
        program.write_bytes(image.replace(mark, code))
        yield [_first_instruction(core, program) for core in CORES]


def _first_instruction(core, program):
    command = [need("qemu-xtensa"), "-cpu", core, "-d", "in_asm", program]
    log = subprocess.run(command, capture_output=True, text=True, cwd=program.parent, timeout=60).stderr
    text = " ".join(re.search(r"^0x\w+: (.*)", log, re.MULTILINE)[1].split())
    return re.sub(r"0x\w+", lambda number: str(int(number[0], 16)), text)
