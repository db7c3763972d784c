"""Each R600 instruction does on the simulator what its `means` says.

A probe is a kernel around one instruction. Each work-item has a record in global memory, from which it loads the
operands, and where it stores what came of them.
"""

import ctypes
import random

import pytest

from harness import gpu
from harness.meanings import ConcreteWorld, Values, floats, integers, is_open, rows, rule_outputs, with_meanings
from pyllc.check.meaning.evaluate import Meanings
from pyllc.check.meaning.partial import agrees
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.predicates import INVERSE
from pyllc.mir.text.printer import operand_text
from pyllc.mir.types import UNTYPED
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.r600.machine import R600Machine
from pyllc.targets.r600.memories import ARRAYS, GLOBAL, GLOBAL_BUFFER, LDS
from pyllc.targets.r600.simulator.launch import GAP
from pyllc.targets.r600.target import BOOK

ISA = BOOK.isa
MACHINE = R600Machine(ISA, Triple("r600"), frozenset(), Options())
MEANINGS = Meanings(BOOK)
ON_CAYMAN = ("MUL_INT24", "ATOMIC_CMPXCHG_INT_ZW")  # The rest run on Cypress.
# What the legalizer and the rules' helpers make, other than for an intrinsic. The helpers add the `_RET` forms too.
MADE_BY_CODE = """MOV RECIP_UINT RECIP_IEEE FRACT VTX_READ_8 VTX_READ_16 VTX_READ_32 VTX_READ_64 VTX_READ_128 STORE_32
    STORE_64 STORE_128 MSKOR LDS_BYTE_WRITE LDS_SHORT_WRITE LDS_READ_RET LDS_UBYTE_READ_RET LDS_USHORT_READ_RET
    LDS_WRXCHG_RET ARRAY_READ ARRAY_WRITE"""
RANDOM_ROWS = 100
LANDING = Block(2)  # Where a probe's branch goes.
LANDING_ADDRESS = 0x1000
WORDS = 4  # Of a record's memory, and the most results of an instruction.


class Record(ctypes.LittleEndianStructure):
    _fields_ = [
        ("memory", ctypes.c_uint32 * WORDS),
        ("results", ctypes.c_uint32 * WORDS),
        ("inputs", ctypes.c_uint32 * 7),
        ("jumped", ctypes.c_uint32),
    ]


RECORD_SIZE = ctypes.sizeof(Record)
MEMORY_SIZE = Record.memory.size
# By address space: where a work-item's memory starts, and how its word `n` is copied there from `%word`, and back.
STARTS = {GLOBAL: lambda item: GAP + item * RECORD_SIZE, LDS: lambda item: item * MEMORY_SIZE, ARRAYS: lambda item: 0}
COPY_IN = {LDS: "LDS_WRITE %lds{n}, %word{n}", ARRAYS: "ARRAY_WRITE %zero, 0, {n}, %word{n}"}
COPY_OUT = {LDS: "LDS_READ_RET %lds{n}", ARRAYS: "ARRAY_READ %zero, 0, {n}"}


def access(space):
    return f":: (4, align 4, addrspace {space}, volatile)"


def load(name, offset):
    return [f"%{name}:r(s32) = VTX_READ_32 %record, {offset}, {GLOBAL_BUFFER} {access(GLOBAL)}"]


def store(value, offset):
    return [f"%to{offset}:r(s32) = ADD_INT %index, {offset // 4}", f"STORE_32 %to{offset}, {value} {access(GLOBAL)}"]


def new_register(number, cls):
    reg = Reg(number, cls.types[0] if cls.types else UNTYPED)
    reg.cls = cls
    return reg


class Probe:
    """`constants` has the operands that are no registers, by name, and `modifiers` the words that follow them all."""

    def __init__(self, op, constants=None, modifiers=()):
        self.op, self.constants = op, constants or {}
        self.space = LDS if op.name.startswith("LDS") else ARRAYS if op.name.startswith("ARRAY") else GLOBAL
        self.inputs = {use.name: new_register(n, use.cls) for n, use in enumerate(op.uses) if use.cls}
        defs = [new_register(len(op.uses) + n, each.cls) for n, each in enumerate(op.defs)]
        args = [{**self.inputs, **self.constants}[use.name] for use in op.uses]
        self.code = [Instr(op, defs, [*args, *modifiers], Block(0))]
        self.code[0].mem = None if op.pure or op.effects else Memory(4, 4, self.space)
        self.results = defs
        if op.name == "PRED_X":
            self.code.append(Instr(ISA["JUMP_COND"], [], [LANDING, *defs], Block(0)))
            self.results = []
        self.text = "\n".join(map(self.line, self.code))

    def line(self, inst):
        defs = ", ".join(f"{reg}:{reg.cls.name}({'s32' if reg.cls.size else 's0'})" for reg in inst.defs)
        operands = ", ".join(map(operand_text, inst.args))
        return f"{defs}{' = ' * bool(defs)}{inst.op.name} {operands} {access(self.space) if inst.mem else ''}"

    def kernel(self):
        lines = [
            f"%start:r(s32) = MULADD_UINT24 $T0.X, {RECORD_SIZE}, {GAP}",
            "%record:r(s32) = MOV %start",
            "%index:r(s32) = LSHR %record, 2",
            "%zero:r(s32) = MOVI 0",
        ]
        for n, reg in enumerate(self.inputs.values()):
            lines += load(reg.number, Record.inputs.offset + 4 * n)
        copied = range(0 if self.space == GLOBAL else WORDS)
        for n in copied:
            lines += [*load(f"word{n}", 4 * n), f"%lds{n}:r(s32) = MULADD_UINT24 $T0.X, {MEMORY_SIZE}, {4 * n}"]
            lines += [f"{COPY_IN[self.space].format(n=n)} {access(self.space)}"]
        lines.append(self.text)
        for n in copied:
            lines += [f"%after{n}:r(s32) = {COPY_OUT[self.space].format(n=n)} {access(self.space)}"]
            lines += store(f"%after{n}", 4 * n)
        for n, reg in enumerate(self.results):
            lines += store(reg, Record.results.offset + 4 * n)
        if self.code[-1].op.branch:
            lines += ["JUMP bb.3"]
        if self.code[-1].op.terminator:
            lines += ["bb.2:", "%one:r(s32) = MOVI 1", *store("%one", Record.jumped.offset), "JUMP bb.3", "bb.3:"]
        head = ["pyllc-mir 3", "next-pass r600-fold-operands", "function @k selected {"]
        head += [f"stack.0 = local, size {MEMORY_SIZE}, align 4", "bb.0:"]
        return "\n".join([*head, *lines, "RETURN", "}"])

    def values(self, name):
        """What an input may be. An address or an index counts from the start of the work-item's memory."""
        op = self.op.name
        if name == "index":
            return Values([0] if op in ("STORE_64", "STORE_128") else [0, 1, 2])
        if name == "address":
            narrow = {"8": 1, "BYTE": 1, "16": 2, "SHORT": 2}
            step = next((size for word, size in narrow.items() if word in op and "128" not in op), 4)
            return Values([0] if op == "VTX_READ_128" else range(0, 8, step))
        if op == "FLT16_TO_FLT32":
            return Values(floats(16).edges, integers(32).draw)
        is_float = (
            "float" in self.op.tags or op in ("FNEG", "FABS") or self.constants.get("condition") in ("oeq", "une")
        )
        return floats(32) if is_float else integers(32)

    def record(self, item, row, rng):
        given = dict(zip(self.inputs, row, strict=True))
        memory = [integers(32).pick(rng) for _ in range(WORDS)]
        if row and rng.random() < 0.3:  # For a compare-and-swap, and for the limit of an INC or a DEC.
            memory = [given.get("old", row[-1])] * WORDS
        start, offset = STARTS[self.space](item), self.constants.get("offset", 0)
        if "address" in given:
            given["address"] += start - offset
        if "index" in given:
            given["index"] += start // 4
        if self.op.name == "ATOMIC_CMPXCHG_INT_ZW":
            given["z"] = given["w"]
        return Record(tuple(memory), inputs=tuple(given.values()))

    def execute(self, records):
        program = gpu.compiled(self.kernel(), "cayman" if self.op.name in ON_CAYMAN else "cypress", level=0)
        data = bytearray(b"".join(map(bytes, records)))
        gpu.execute(program, "k", len(records), len(records), [data, len(records) * MEMORY_SIZE])
        return [Record.from_buffer(data, at) for at in range(0, len(data), RECORD_SIZE)]

    def compare(self, item, given, got):
        """Gives whether that showed anything."""
        world = ConcreteWorld(MACHINE, given.memory, STARTS[self.space](item), {LANDING: LANDING_ADDRESS})
        values = dict(zip(self.inputs.values(), given.inputs, strict=False))
        for inst in self.code:
            values.update(MEANINGS.run(world, inst, values.__getitem__))
        case = f"{self.text} on {[hex(word) for word in given.inputs[: len(self.inputs)]]}"
        assert not world.undefined, case
        assert world.memory == bytes(got.memory), case
        assert world.jumped == (LANDING_ADDRESS if got.jumped else None), case
        for reg, word in zip(self.results, got.results, strict=False):
            assert agrees(values[reg], word), f"{case} gives {word:#x}, but means {values[reg]!r}"
        return not any(is_open(values[reg], 32) for reg in self.results)


def probes(op):
    if op.name == "MOVI":
        return [Probe(op, {"value": value}) for value in (0, 1, 0xFFFFFFFF, 0x3F800000, 0x87654321)]
    if op.name == "JUMP":
        return [Probe(op, {"target": LANDING})]
    if op.name == "PRED_X":
        return [Probe(op, {"condition": condition, "push": 1}) for condition in [*INVERSE, "oeq", "une"]]
    if op.name.startswith("VTX_READ"):
        return [Probe(op, {"offset": offset, "buffer": GLOBAL_BUFFER}) for offset in (0, 200)]
    if op.name.startswith("ARRAY"):
        return [Probe(op, {"array": 0, "offset": offset}) for offset in (0, 1)]
    if "float" in op.tags or op.name == "MOV":
        last = len(op.uses) - 1
        modifiers = [["neg0", "neg2"], ["neg1"]] if last == 2 else [["neg0", f"abs{last}"]]
        return [Probe(op, {}, words) for words in [[], *modifiers]]
    return [Probe(op)]


def test_all_that_is_selected_has_a_meaning():
    made = rule_outputs(BOOK) | set(MADE_BY_CODE.split())
    made |= {f"{name}_RET" for name in made if f"{name}_RET" in ISA.declared}
    assert sorted(name for name in made if not ISA[name].meaning) == []


@pytest.mark.parametrize("name", [op.name for op in with_meanings(BOOK) if op.name != "JUMP_COND"])
def test_instruction_does_what_it_means(name):
    """JUMP_COND runs in the probes of PRED_X."""
    rng = random.Random(name)
    for probe in probes(ISA[name]):
        chosen = rows(rng, [probe.values(each) for each in probe.inputs], RANDOM_ROWS)
        records = [probe.record(item, row, rng) for item, row in enumerate(chosen)]
        pairs = zip(records, probe.execute(records), strict=True)
        assert any([probe.compare(item, given, got) for item, (given, got) in enumerate(pairs)])
