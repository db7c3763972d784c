"""Each Xtensa instruction and pseudo does under QEMU what its `means` says.

A probe is a function around one instruction. It loads the operands from a record, and stores there what came of them.
QEMU has no MULUH or MULSH, so the runtime's handler of SIGILL computes those two.
"""

import ctypes
import random
import signal
import subprocess
from collections import defaultdict

import pytest

from harness.meanings import ConcreteWorld, Values, floats, integers, is_open, rows, rule_outputs, with_meanings
from harness.platforms import LX106, PLATFORMS, RUNTIME
from harness.tools import need, run
from pyllc.check.meaning.evaluate import Meanings
from pyllc.check.meaning.partial import agrees
from pyllc.driver.compile import compile_input
from pyllc.mc.kinds import Choice, Distance
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.text.printer import operand_text
from pyllc.mir.types import S32
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.xtensa.machine import XtensaMachine
from pyllc.targets.xtensa.registers import REGISTERS
from pyllc.targets.xtensa.target import BOOK

ESP32 = PLATFORMS["esp32"]
ISA = BOOK.isa
MACHINE = XtensaMachine(ISA, Triple("xtensa"), frozenset(), Options())
NOT_EXECUTED = {
    "POOL": "it is data, which a jump goes round",
    "BREAK": "QEMU's user mode has no debug exception, and aborts",
    "G_MUL16U": "it is generic; the prover compares it with MUL16U",
    "G_MUL16S": "it is generic; the prover compares it with MUL16S",
}
# What helpers and passes make, besides the narrow forms and the reversed branches.
MADE_BY_CODE = "MEMW JX SELECT_CC SELECT_CCi MOV MOV_S RFR ENTRY MOVSP NOP POOL COUNTDOWN LOOP MOVGEZ BEQZ_N BNEZ_N"
EXPANDED_EARLY = ("SELECT_CC", "SELECT_CCi", "ADDframe")  # Their probes have virtual registers.
RANDOM_ROWS = 60
MOST_PAIRS = 300
LANDING = Block(2)  # Where a probe's branch goes.
SLOT = StackObject(0, "local", 16, 16)  # A probe's only stack object, which is therefore at sp.
THREAD_HEADER = 8  # The bytes from the thread pointer to the first thread-local variable.


class Record(ctypes.LittleEndianStructure):
    """As in records.c."""

    _fields_ = [
        *[(name, ctypes.c_uint32) for name in ("run", "callers_sp", "sp", "thread", "result", "jumped")],
        ("inputs", ctypes.c_uint32 * 4),
        ("memory", ctypes.c_uint8 * 24),
    ]


# By register class: the registers of a probe, and how one is set from a3 or is read into it.
NAMES = {"a": ["a4", "a5", "a6", "a7"], "f": ["f1", "f2", "f3", "f4"], "b": ["b0"] * 4, "sar": ["sar"] * 4}
SET = {"a": "{} = MOV $a3", "f": "{} = WFR $a3", "b": "WSR $a3, br", "sar": "WSR $a3, sar"}
GET = {"a": "$a3 = MOV {}", "f": "$a3 = RFR {}", "b": "$a3 = RSR br\n$a3 = EXTUI $a3, 0, 1", "sar": "$a3 = RSR sar"}
VALUES = {"a": integers(32), "f": floats(32), "b": Values([0, 1]), "sar": Values(range(34))}

# Where JX goes. It ends the probe that jumps to it.
LANDING_FUNCTION = f"""
function @landing laid-out {{
  $a3 = MOVI 1
  S32I $a3, $a2, {Record.jumped.offset}
  RETW
}}
"""


def immediates(kind, rng):
    """All of a short list, and else the limits and some between."""
    known = kind.values()
    return list(known) if isinstance(kind, Choice) else [known[0], known[-1], *rng.sample(known, 3)]


def constant_operands(op, rng):
    """For each probe of an opcode, the operands that are no registers, by name."""
    if op.name.startswith("SELECT_CC"):
        tests = [each for each in with_meanings(BOOK) if "reverse" in each.tags and each.uses[0].cls.name == "a"]
        if op.name == "SELECT_CC":
            return [{"branch": test.name} for test in tests if test.uses[1].cls]
        constants = {test.name: [0] if len(test.uses) == 2 else test.uses[1].kind.values() for test in tests}
        named = [test.name for test in tests if not test.uses[1].cls]
        return [{"branch": name, "t": constants[name][end]} for name in named for end in (0, -1)]
    special = {
        "L32R": [{"value": value} for value in (0x12345678, 0xFFFFF000, -5000, Symbol("record", 12))],
        "L32Rtls": [{"value": Symbol("counter", offset)} for offset in (0, 4)],
        "ADDframe": [{"base": SLOT, "offset": offset} for offset in (0, 4, -8, 1000, 70000)],
        "ENTRY": [{"size": size} for size in (32, 48, 4096, 32752)],
        "EXTUI": [{"low": low, "width": width} for low, width in ((0, 1), (0, 16), (31, 1), (16, 16), (5, 11))],
    }
    if op.name in special:
        return special[op.name]
    numbers = [use for use in op.uses if use.cls is None and not isinstance(use.kind, Distance)]
    return [{use.name: value} for use in numbers for value in immediates(use.kind, rng)] or [{}]


class Probe:
    def __init__(self, name, op, constants):
        self.name, self.op, self.constants = name, op, constants
        self.early = op.name in EXPANDED_EARLY
        self.inputs = {use.name: self.register(use.cls, n) for n, use in enumerate(u for u in op.uses if u.cls)}
        tied = [self.inputs[use.name] for use in op.uses if use.tied >= 0]
        defs = tied or [self.register(each.cls, -1) for each in op.defs]
        args = [{**self.inputs, **constants}.get(use.name, LANDING) for use in op.uses]
        self.inst = Instr(op, defs, args, Block(0))
        self.text = f"{op.name} {', '.join(map(operand_text, args))}"

    def register(self, cls, n):
        if not self.early:
            return REGISTERS[NAMES[cls.name][n]]
        reg = Reg(n + 2, S32)
        reg.cls = cls
        return reg

    def function(self):
        return self.virtual_function() if self.early else self.physical_function()

    def virtual_function(self):
        loads = [
            f"{reg}:a(s32) = L32I %0, {Record.inputs.offset + 4 * n}" for n, reg in enumerate(self.inputs.values())
        ]
        lines = [
            "stack.0 = local, size 16, align 16",
            "%0:a(s32) = COPY $a2",
            "%9:a(s32) = COPY $a1",
            f"S32I %9, %0, {Record.sp.offset}",
            *loads,
            f"{self.inst.dest}:a(s32) = {self.text}",
            f"S32I {self.inst.dest}, %0, {Record.result.offset}",
        ]
        return "\n".join([f"function @{self.name} selected {{", *lines, "RETW", "}"])

    def physical_function(self):
        lines = [] if self.op.name == "ENTRY" else ["ENTRY 32"]
        if lines:
            lines += [f"$a3 = L32I $a2, {Record.thread.offset}", "WUR $a3, threadptr"]
        for n, reg in enumerate(self.inputs.values()):
            lines += [f"$a3 = L32I $a2, {Record.inputs.offset + 4 * n}", SET[reg.cls.name].format(reg)]
        lines += self.body()
        return "\n".join([f"function @{self.name} laid-out {{", "bb.0:", *lines, "RETW", "}"])

    def body(self):
        result = f"S32I $a3, $a2, {Record.result.offset}"
        if self.op.name == "LOOP":  # Its result is the number of turns.
            return ["$a3 = MOVI 0", self.text, "bb.1:", "$a3 = ADDI $a3, 1", "bb.2:", result]
        if LANDING in self.inst.args:
            return [self.text, "bb.1:", "RETW", "bb.2:", "$a3 = MOVI 1", f"S32I $a3, $a2, {Record.jumped.offset}"]
        if self.inst.defs:
            return [f"{self.inst.dest} = {self.text}", GET[self.inst.dest.cls.name].format(self.inst.dest), result]
        return [self.text, f"S32I $a1, $a2, {Record.sp.offset}"]

    def columns(self, symbols):
        """What each input may be."""
        values = {name: VALUES[reg.cls.name] for name, reg in self.inputs.items()}
        compared = [value for name, value in self.constants.items() if name in ("k", "t")]
        if "s" in values and compared:
            near = [(compared[0] + step) % 2**32 for step in (-1, 0, 1)]
            values["s"] = Values(near + values["s"].edges, values["s"].draw)
        if "base" in values:
            start = symbols["record"] + Record.memory.offset - self.constants.get("offset", 0)
            values["base"] = Values(range(start, start + 8, int(self.op.tags.get("access", 4))))
        if self.op.name == "JX":
            values["s"] = Values([symbols["landing"]])
        if self.op.name == "LOOP":
            values["count"] = Values([1, 2, 3, 255, 256, 70000])
        return list(values.values())

    def records(self, symbols):
        rng = random.Random(self.name)
        for row in rows(rng, self.columns(symbols), RANDOM_ROWS, MOST_PAIRS // (1 + 9 * self.early)):
            record = Record(symbols[self.name], thread=rng.getrandbits(32))
            record.inputs[: len(row)] = row
            record.memory[:] = rng.randbytes(len(record.memory))
            if self.op.name == "S32C1I" and rng.random() < 0.5:  # It finds the word that it expects.
                record.memory[:8] = 2 * row[1].to_bytes(4, "little")
            yield record


class Bench:
    """A program with the probes of every opcode."""

    def __init__(self, folder):
        self.folder, self.meanings = folder, Meanings(BOOK)
        self.probes = defaultdict(list)
        for op in with_meanings(BOOK):
            if op.name not in NOT_EXECUTED:
                for n, constants in enumerate(constant_operands(op, random.Random(op.name))):
                    self.probes[op.name].append(Probe(f"probe_{op.name}_{n}", op, constants))
        probes = [probe for group in self.probes.values() for probe in group]
        early = [probe.function() for probe in probes if probe.early]
        late = [probe.function() for probe in probes if not probe.early]
        objects = [
            self.build("early", "xtensa-expand-selects", "", early),
            self.build("late", "expand-pseudos", "@counter = thread_local global i64 1", [*late, LANDING_FUNCTION]),
            ESP32.build_with_gcc(RUNTIME / "xtensa/records.c", folder),
        ]
        run(LX106 + "ld", "-r", *objects, "-o", folder / "all.o")  # Else the linker drops the probes, as unused.
        self.program = ESP32.link([folder / "all.o"], folder)
        listed = [line.split() for line in run(LX106 + "nm", "-P", self.program).stdout.splitlines()]
        self.symbols = {row[0]: int(row[2], 16) for row in listed if len(row) > 2}

    def build(self, name, next_pass, variables, functions):
        head = f"pyllc-mir 3\nmtriple xtensa\nmcpu esp32\nnext-pass {next_pass}\nmodule\n  {variables}\n"
        head += "  @record = external global [64 x i8]\n"
        made = compile_input((head + "\n".join(functions)).encode(), Options(jobs=1, level=0, filetype="obj"))
        (self.folder / f"{name}.o").write_bytes(made.output)
        return self.folder / f"{name}.o"

    def execute(self, records):
        """The exit status, and the records as the probes left them."""
        (self.folder / "records").write_bytes(b"".join(map(bytes, records)))
        emulator, *flags = ESP32.emulator()
        with open(self.folder / "records", "rb") as given:
            command = [need(emulator), *flags, self.program]
            done = subprocess.run(command, stdin=given, capture_output=True, cwd=self.folder, timeout=120)
        size = ctypes.sizeof(Record)
        return done.returncode, [Record.from_buffer_copy(done.stdout, at) for at in range(0, len(done.stdout), size)]

    def mean(self, probe, given, sp=0, callers_sp=0):
        """The world after the instruction, and its results by register."""
        addresses = {
            LANDING: self.symbols["landing"],
            SLOT: sp,
            "record": self.symbols["record"],
            "counter": given.thread + THREAD_HEADER,
        }
        start = self.symbols["record"] + Record.memory.offset
        world = ConcreteWorld(MACHINE, given.memory, start, addresses, {"thread_pointer": given.thread})
        values = {REGISTERS["a1"]: callers_sp, **dict(zip(probe.inputs.values(), given.inputs, strict=False))}
        return world, dict(self.meanings.run(world, probe.inst, values.__getitem__))

    def compare(self, probe, given, got):
        """Gives whether that showed anything."""
        world, results = self.mean(probe, given, got.sp, got.callers_sp)
        case = f"{probe.text} on {[hex(word) for word in given.inputs[: len(probe.inputs)]]}"
        assert not world.trapped and not world.undefined, case
        assert world.memory == bytes(got.memory), case
        assert world.jumped == (self.symbols["landing"] if got.jumped else None), case
        assert world.repeated == ((got.result, self.symbols["landing"]) if probe.op.name == "LOOP" else None), case
        assert set(probe.inst.defs) <= set(results), case
        for reg, meant in results.items():
            word = got.sp if reg is REGISTERS["a1"] else got.result
            assert agrees(meant, word), f"{case} gives {word:#x}, but means {meant!r}"
        return not any(is_open(meant, 32) for meant in results.values())


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("meanings"))


def test_all_that_a_function_may_hold_has_a_meaning():
    """Calls and returns need none."""
    made = [ISA[name] for name in [*rule_outputs(BOOK), *MADE_BY_CODE.split()]]
    made += [ISA[op.tags[tag]] for op in made for tag in ("narrow", "reverse") if tag in op.tags]
    assert [op.name for op in made if not op.meaning] == []
    assert all(ISA[name].meaning for name in NOT_EXECUTED)


def test_instructions_do_what_they_mean(bench):
    """A division by zero is left out, as its meaning says that it is undefined."""
    probes = [probe for name, group in bench.probes.items() if name != "ILL" for probe in group]
    runs = [(probe, record) for probe in probes for record in probe.records(bench.symbols)]
    by_zero = [(probe, record) for probe, record in runs if probe.op.slow and record.inputs[1] == 0]
    assert all(bench.mean(probe, record)[0].undefined for probe, record in by_zero)
    runs = [(probe, record) for probe, record in runs if record.inputs[1] or not probe.op.slow]
    status, after = bench.execute([record for _, record in runs])
    assert status == 0, f"{runs[len(after)][0].text} stopped the program"
    executed = {
        probe.op.name for (probe, given), got in zip(runs, after, strict=True) if bench.compare(probe, given, got)
    }
    assert {op.name for op in with_meanings(BOOK)} - executed == {*NOT_EXECUTED, "ILL"}


def test_ill_traps(bench):
    """The runtime catches the signal, and exits as a shell would."""
    (probe,) = bench.probes["ILL"]
    record = Record(bench.symbols[probe.name])
    assert bench.mean(probe, record)[0].trapped
    assert bench.execute([record]) == (128 + signal.SIGILL, [])
