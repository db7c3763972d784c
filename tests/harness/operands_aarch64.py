"""Seeded operands for AArch64's instructions and pseudos. All the registers are physical ones."""

import itertools
import math
import re

from harness import instructions
from pyllc.mc.kinds import Distance
from pyllc.mir.code import Reg
from pyllc.mir.operands import Symbol
from pyllc.mir.types import ones
from pyllc.targets.aarch64 import immediates, protection
from pyllc.targets.aarch64.mc.numbers import Offset
from pyllc.targets.aarch64.registers import REGISTERS, SP
from pyllc.targets.aarch64.rules.atomics import LOOP_OPERATIONS, LSE_OPERATIONS

ISA = instructions.instruction_set("aarch64")
FEW = 64  # Up to this many values of an operand are all tried, and so are up to this many combinations.
RANDOM_CHOICES = 4
TRIES = 200  # To find operands that go together.
# These stand for what belongs to one function, and `Program` makes it.
BLOCK, TABLE, ENTRY = "<block>", "<table>", "<entry>"
ADDRESSES = [Symbol("window"), Symbol("window", 16), Symbol("state", 4096)]
ORDERINGS = ["", "a", "l", "al"]
ARRANGEMENTS = {"d": ["8b", "4h", "2s", "1d"], "q": ["16b", "8h", "4s", "2d"]}
HINTS = [getattr(protection, name) for name in "XPACLRI PACIASP PACIBSP AUTIASP AUTIBSP BTI_C BTI_J".split()]


def _constants(op, rng):
    """Those that a move may be asked for: halfwords that are empty, full, repeated or none of these."""
    bits, repeated = 8 * op.defs[0].cls.size, rng.getrandbits(16)
    halves = [
        [rng.choice([0, 0xFFFF, 0x0FF0, repeated, rng.getrandbits(16)]) for _ in range(4)] for _ in range(FEW - 4)
    ]
    found = [sum(half << 16 * n for n, half in enumerate(each)) & ones(bits) for each in halves]
    found += [0, 1, ones(bits), 1 << bits - 1]
    return [k for k in found if not op.name.endswith("short") or immediates.is_one_move(k, bits)]


def _splats(op, rng):
    """One for each instruction that the pseudo may become."""
    bits, byte = 8 * op.defs[0].cls.size, rng.randrange(1, 255)
    lanes = [byte << shift | ones(shift) * fill for shift in (0, 8, 16, 24) for fill in (0, 1)]
    lanes += [0x1234, 0x3FF0 << 48, 0x3F88 << 16, 0x1234 << 32, 0xFF00FFFF0000FF00, 0x7FFFFFFE]
    values = [
        immediates.repeated(lane ^ inverted, size, bits)
        for lane in lanes
        for inverted in (0, -1)
        for size in (8, 16, 32, 64)
    ]
    count = 2 if op.name.startswith("SPLAT") else 1
    fitting = [value for value in values if immediates.vector_move_count(value, bits) == count]
    return list({immediates.splat_for(value, bits).opcode: value for value in fitting}.values())


def _row(op):
    """The class of the registers of a structure."""
    return (op.defs + op.uses)[0].cls


def _structure_mnemonics(op, rng):
    stem, count = op.name[:2].lower(), _row(op).width
    return [f"{stem}{count}"] if "lane" in op.name else [f"{stem}1", f"{stem}{count}", f"{stem}{count}r"]


# For the operands whose kind does not say what they may be: the opcodes, the operand, and its values.
CHOICES = [
    (r"MOV[WX](i|short)", "k", _constants),
    (r"(MOVI|SPLAT)[DQ]", "bits", _splats),
    (r"POOL[DQ]", "entry", [ENTRY]),
    (r"MOVaddr|MOVfar|ADRP", "g", ADDRESSES),
    (r"MOV[ZK]quarter\d", "g", ADDRESSES),
    (r"LOADgot", "g", ADDRESSES[:1]),
    (r"TLS\w+", "g", [Symbol("variable")]),
    (r"TLSadd", "kind", ["tprel"]),
    (r"TABLEaddr|BRtable\d?", "table", [TABLE]),
    (r"BRtable\d", "first", [BLOCK]),
    (r"PUSH\w+", "k", [16, 96, 256]),
    (r"POP\w+", "k", [16, 96, 240]),
    (r"LDAR.|\w+loop.?", "a", ["", "a"]),
    (r"STLR.|\w+loop.?", "l", ["", "l"]),
    (r"RMWloop.", "op", list(LOOP_OPERATIONS.values())),
    (r"LSE.", "op", [stem + order for stem in LSE_OPERATIONS.values() for order in ORDERINGS]),
    (r"CAS.", "op", [f"cas{order}" for order in ORDERINGS]),
    (r"CASPpair", "op", [f"casp{order}" for order in ORDERINGS]),
    (r"(LD|ST)(lane)?_\w+", "op", _structure_mnemonics),
    (r"(LD|ST)_\w+", "lanes", lambda op, rng: ARRANGEMENTS[op.name[-1]]),
    (r"(LD|ST)lane_\w+", "lanes", ["vb", "vh", "vs", "vd"]),
    (r"(LD|ST)lane_\w+", "i", range(16)),
    (r"BARRIER", "op", ["dmb", "dsb", "isb", "clrex"]),
    (r"BARRIER", "option", ["#11", "#15"]),
    (r"HINT", "k", HINTS),
    (r"PRFM(ui)?", "kind", ["pldl1keep", "pstl3strm"]),
]


def _choices(op, role, rng):
    for pattern, name, values in CHOICES:
        if name == role.name and re.fullmatch(pattern, op.name):
            return values(op, rng) if callable(values) else values
    kind = role.kind
    assert kind is not None, f"nothing says what the operand '{role.name}' of {op.name} may be"
    if isinstance(kind, Distance):
        return [BLOCK]
    if isinstance(kind, Offset):
        return [-256, -1, 0, 1, 255, 256, 4095 * kind.size, kind.size * rng.randrange(4096), ADDRESSES[1]]
    return instructions.values(kind)


def _wanted(choices, rng):
    """Dictionaries of operands that must be tried. The operands that one lacks are left to chance."""
    if math.prod(len(values) for values in choices.values()) <= FEW:
        every = [dict(zip(choices, each, strict=True)) for each in itertools.product(*choices.values())]
        return every * math.ceil(RANDOM_CHOICES / len(every))
    wanted = [{}] * RANDOM_CHOICES
    for name, values in choices.items():
        words = [value for value in values if isinstance(value, str)] if len(values) <= FEW else []
        wanted += [{name: value} for value in dict.fromkeys([values[0], values[-1], *words])]
    return wanted


def _special_register(op, role):
    """The zero register or the stack pointer, if the operand may be one."""
    if role.takes_zero:
        return REGISTERS[role.cls.zero]
    shows_stack = role.kind is not None and role.cls.bank is SP.bank and role.kind.accepts(SP.unit)
    if shows_stack or (role.name == "base" and "access" in op.tags):
        return REGISTERS.physical(role.cls, SP.unit)
    return None


def _register(op, role, taken, rng):
    """One that shares no unit with those that are `taken`, and which then joins them."""
    special = _special_register(op, role)
    if special is not None and rng.random() < 0.25:
        return special
    reg = REGISTERS.physical(role.cls, rng.choice(role.cls.order))
    while role.cls.size and not taken.isdisjoint(reg.units):
        reg = REGISTERS.physical(role.cls, rng.choice(role.cls.order))
    taken.update(reg.units)
    return reg


def _registers(op, rng):
    """By the names of the operands. They differ, but that an only result may take the place of a source."""
    taken = {REGISTERS[name].first_unit for name in op.reads + op.writes if REGISTERS.has(name)}
    chosen = {role.name: _register(op, role, taken, rng) for role in op.defs + op.uses if role.cls is not None}
    for role in op.uses:
        if role.tied >= 0:
            chosen[op.defs[role.tied].name] = chosen[role.name]
    if len(op.defs) == 1 and not op.constrained and rng.random() < 0.25:
        result = op.defs[0]
        sources = [chosen[role.name] for role in op.uses if role.cls is result.cls]
        chosen[result.name] = rng.choice(
            [reg for reg in sources if result.cls.allocates(reg.unit)] or [chosen[result.name]]
        )
    return chosen


def _go_together(op, operands):
    if "lanes" in operands:
        real = ISA.find(f"{operands['op'].upper()}_{_row(op).width}_{operands['lanes']}")
        return real is not None and all(role.kind.accepts(operands["i"]) for role in real.uses if role.name == "i")
    if op.form is None or op.form.guard is None:
        return True
    shown = [operands[name] for name in op.form.names]
    return not op.form.fault([each.unit if isinstance(each, Reg) else each for each in shown])


def samples(op, rng):
    """Dictionaries of all the operands: each immediate at its limits and between them, and each word."""
    choices = {role.name: _choices(op, role, rng) for role in op.uses if role.cls is None}
    for wanted in _wanted(choices, rng):
        for _ in range(TRIES if op.form is not None else 1):
            operands = _registers(op, rng) | {name: rng.choice(values) for name, values in choices.items()} | wanted
            if _go_together(op, operands):
                yield operands
                break
