"""Each AArch64 instruction and pseudo does under QEMU what its `means` says, and changes nothing else."""

import os
import random
import signal
from functools import cache
from pathlib import Path

import pytest

from harness.meanings import ConcreteWorld, Values, floats, integers, rows, rule_outputs, with_meanings
from harness.meanings_aarch64 import (
    FLAGS_AT,
    PLACE,
    STATE_BYTES,
    SUBTARGET,
    TABLE_ENTRIES,
    WINDOW,
    WINDOW_BYTES,
    ProbeWorld,
    Program,
    differences,
    read,
    with_bits,
    write,
)
from harness.operands_aarch64 import ISA, samples
from pyllc.mir.numbers import join
from pyllc.mir.types import ones
from pyllc.targets.aarch64.codegen.backend import MOVES, MOVES_OF_STACK
from pyllc.targets.aarch64.registers import FPR, NZCV, REGISTERS, SP
from pyllc.targets.aarch64.rules.book import BOOK
from pyllc.targets.aarch64.rules.meanings.vectors import LANE_BITS

SEED = int(os.environ.get("SEED", "1"))
OPAQUE = {"MRS", "MSR"}  # They only stand for intrinsics, as do those whose names start with `I_`.
# The real instructions that passes and hand selection make, besides those that a tag names.
MADE_BY_CODE = [*MOVES.values(), *MOVES_OF_STACK.values(), *"ADDXsp ADDXri SUBXri ANDXri HINT NOP B BR MRStp".split()]
LEFT_OUT = {
    "ADDframe": "the frame pass puts additions in its place, once its stack object has an address",
    "TLVCALL": "it needs Mach-O, so test_darwin.py runs it",
    "BRK": "it has a test of its own",
}
# Nor has a generic pseudo any code. The prover compares it with what it is selected to.
EXECUTED = [op for op in with_meanings(BOOK) if not op.generic and op.name not in LEFT_OUT]
RANDOM_ROWS = 40
MOST_PAIRS = 160
LEAST_ROWS = 3  # For each probe.
LONGEST_ACCESS = 64
PAGE = 4096


def file_of(op):
    return Path(ISA.declared[op.name].file).stem


@cache
def vectors(lane, bits, count):
    """The edges of a lane are too many to try in all lanes at once, so each vector has a mixture."""
    return Values([0, ones(bits * count)], lambda rng: join([lane.pick(rng) for _ in range(count)], bits))


def values_of(op, role):
    """What a register may hold. Its text tells the size of its lanes."""
    size = 8 * role.cls.size
    if role.cls.bank is not FPR:
        return integers(size)
    bits = min(size, 64) if role.kind is None else LANE_BITS.get(role.kind.name[-1], 8)
    is_float = op.form is not None and op.form.syntaxes[0].startswith("f")
    lane = floats(bits) if is_float else integers(bits)
    return lane if bits == size else vectors(lane, bits, size // bits)


class Aim(ConcreteWorld):
    """Finds the first address that a meaning accesses."""

    first = size = None

    def span(self, address, size):
        if self.first is None:
            self.first, self.size = address, size
        return slice(0, size)


def aimed(probe, state, addresses, rng):
    """Changes the base of an access so that it lands in the window. Half the time, a compare-and-swap will swap."""
    op, operands = probe.op, probe.operands
    base = operands["base"] if "base" in operands else REGISTERS[op.reads[0]]
    aim = Aim(SUBTARGET.machine, bytes(WINDOW_BYTES), addresses=addresses)
    probe.mean(aim, state)
    offset = rng.randrange(0, WINDOW_BYTES - LONGEST_ACCESS, aim.size if op.effects else 1)
    state = write(state, base, read(state, base) + addresses["window"] + offset - aim.first)
    if op.name.startswith("CAS"):
        for n, name in enumerate(name for name in operands if name.startswith("old")):
            bits = 8 * min(aim.size, operands[name].cls.size)
            found = state >> WINDOW + 8 * offset + 64 * n & ones(bits)
            state = write(state, operands[name], found ^ rng.choice([0, 1 << rng.randrange(32)]))
    return state


def made_safe(probe, state, addresses, rng):
    """The state, with addresses in the registers that need them."""
    op, operands = probe.op, probe.operands
    if op.name == "BR":
        return write(state, operands["n"], addresses["landing"])
    if op.name.startswith("BRtable"):
        state = write(state, operands["base"], addresses[operands["table"]])
        return write(state, operands["index"], rng.randrange(TABLE_ENTRIES))
    if op.name == "PROBE":
        lower = rng.choice([0, 16, PAGE - 16, PAGE, PAGE + 16, 3 * PAGE])
        return write(write(state, SP, addresses["stack"]), operands["to"], addresses["stack"] - lower)
    if (op.loads or op.stores) and ("base" in operands or op.reads):
        return aimed(probe, state, addresses, rng)
    return state


def nearly_equal(probe, state, roles, rng):
    """The state, with the first source at or beside the second or the constant, which chance would seldom give."""
    operands = probe.operands
    other = read(state, operands[roles[1].name]) if len(roles) > 1 else operands.get("k")
    if not roles or not isinstance(other, int):
        return state
    return write(state, operands[roles[0].name], rng.choice([other, -other]) + rng.choice([-1, 0, 0, 1]))


def runs_of(probes, addresses, rng):
    """Each probe of one opcode, with states to start from. One that reads the flags gets all that they may be."""
    op = probes[0].op
    roles = [role for role in op.uses if role.cls is not None and role.cls is not NZCV]
    computes = not (op.loads or op.stores)
    table = rows(rng, [values_of(op, role) for role in roles], RANDOM_ROWS, MOST_PAIRS if computes else 0)
    rng.shuffle(table)
    least = 16 if any(role.cls is NZCV for role in op.uses) else LEAST_ROWS
    for n in range(max(len(table) if computes else RANDOM_ROWS, least * len(probes))):
        probe = probes[n % len(probes)]
        state = with_bits(rng.getrandbits(8 * STATE_BYTES), FLAGS_AT, 64, n // len(probes) % 16)
        state = with_bits(state, PLACE, 64, addresses[probe.block])
        for role, value in zip(roles, table[n % len(table)], strict=True):
            state = write(state, probe.operands[role.name], value)
        if rng.random() < 0.15:
            state = nearly_equal(probe, state, roles, rng)
        yield probe, made_safe(probe, state, addresses, rng)


def complaint(probe, before, after, addresses):
    world = ProbeWorld(probe, before, addresses)
    meant, open_bits = probe.mean(world, before)
    if not (meant ^ after) & ~open_bits and not world.trapped and not world.undefined:
        return None
    inputs = ", ".join(f"{reg.name} = {read(before, reg):#x}" for reg in probe.inst.regs())
    return f"{probe} with {inputs}: {'; '.join(differences(meant, open_bits, after))}"


def test_all_that_a_function_may_hold_has_a_meaning():
    """Calls and returns need none."""
    made = [ISA[name] for name in [*rule_outputs(BOOK), *MADE_BY_CODE]]
    made += [ISA[name] for name in ISA.declared if ISA[name].form is None]
    for op in made:
        made += [ISA[op.tags[tag]] for tag in ("flags", "pair", "pre", "post") if tag in op.tags]
    assert {op.name for op in made if not op.meaning and not op.name.startswith("I_")} == OPAQUE


@pytest.mark.parametrize("file", sorted({file_of(op) for op in EXECUTED}))
def test_instructions_do_what_they_mean(file, tmp_path):
    program, rng = Program(tmp_path), random.Random(f"{SEED} {file}")
    ops = [op for op in EXECUTED if file_of(op) == file]
    probes = {op: [program.add(op, operands, rng) for operands in samples(op, rng)] for op in ops}
    assert [op for op in ops if not probes[op]] == []
    program.link()

    runs = [each for op in ops for each in runs_of(probes[op], program.addresses, rng)]
    status, left = program.execute([state for _, state in runs])
    assert status == 0, f"{runs[len(left)][0]} stopped the program"
    complaints = {}
    for (probe, before), after in zip(runs, left, strict=True):
        if text := complaint(probe, before, after, program.addresses):
            complaints.setdefault(probe.op, text)
    assert not complaints, "\n".join(complaints.values())


def test_brk_traps(tmp_path):
    program = Program(tmp_path)
    probe = program.add(ISA["BRK"], {"k": 1}, None)
    program.link()
    state = program.addresses[probe.block] << PLACE
    world = ProbeWorld(probe, state, program.addresses)
    probe.mean(world, state)
    assert world.trapped
    assert program.execute([state]) == (-signal.SIGTRAP, [])
