"""What each generic opcode means, on whole registers. `lanes` has those that work lane by lane.

A meaning gets the world, the instruction and its operands' values. It gives the result, which the caller cuts to size;
a list, for several; or None. Phis and calls are left to whoever follows the control flow, and intrinsics are opaque.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import index
from typing import Final

from pyllc.check.meaning.lanes import LANE_MEANINGS, is_boolean
from pyllc.check.meaning.world import NoMeaning, World
from pyllc.mir import generic as G
from pyllc.mir.arithmetic import PLAIN_RESULTS
from pyllc.mir.code import Instr, JumpTable, Reg
from pyllc.mir.numbers import Number, as_signed, choose, join, maximum, minimum, split
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, ones

Meaning = Callable[..., Number]

FLAG_BITS: Final = 8  # Of a class of size 0.
LARGEST_TRANSFER: Final = 4096  # In bytes. The bytes of a memcpy are one number, so there must be a limit.
# What an atomicrmw stores, given the size in bits, the old value and the operand.
UPDATES: Final[dict[str, Callable[[int, Number, Number], Number]]] = {
    "xchg": lambda n, old, x: x,
    "nand": lambda n, old, x: ~(old & x),
    "uinc_wrap": lambda n, old, x: choose(old >= x, 0, old + 1),
    "udec_wrap": lambda n, old, x: choose((old == 0) | (old > x), x, old - 1),
    "usub_cond": lambda n, old, x: choose(old >= x, old - x, old),
    "usub_sat": PLAIN_RESULTS[G.USUBSAT],
    "max": PLAIN_RESULTS[G.SMAX],
    "min": PLAIN_RESULTS[G.SMIN],
    **{op.name[2:].lower(): PLAIN_RESULTS[op] for op in (G.ADD, G.SUB, G.AND, G.OR, G.XOR, G.UMAX, G.UMIN)},
}


def bits_of(reg: Reg) -> int:
    """The size of a register's values."""
    if reg.cls is None:
        return reg.ty.bits
    return 8 * reg.cls.size or FLAG_BITS


def _lanes(value: Number, ty: LLT) -> list[Number]:
    return split(value, ty.lane_bits, ty.lanes)


def _lane_by_lane(meaning: Meaning) -> Meaning:
    """An operand that is no vector is the same for all lanes."""

    def run(w: World, i: Instr, *args: Number) -> Number:
        ty = i.defs[0].ty
        if not ty.vector:
            return meaning(w, i, *args)
        columns = []
        for operand, value in zip(i.args, args, strict=True):
            if isinstance(operand, Reg) and operand.ty.vector:
                columns.append(_lanes(value, operand.ty))
            else:
                columns.append([value] * ty.lanes)
        return join([meaning(w, i, *row) for row in zip(*columns, strict=True)], ty.lane_bits)

    return run


def _assert_extended(w: World, i: Instr, x: Number, bits: int) -> Number:
    for lane in _lanes(x, i.ty):
        extended = as_signed(lane, bits) & i.ty.mask if i.op is G.ASSERT_SEXT else lane & ones(bits)
        w.expect(lane == extended)
    return x


def _join(w: World, i: Instr, *parts: Number) -> Number:
    return join(parts, bits_of(i.dest) // len(parts))


def _split(w: World, i: Instr, whole: Number) -> list[Number]:
    return split(whole, bits_of(i.reg(0)) // len(i.defs), len(i.defs))


def _subregister_position(w: World, whole: Reg, name: str) -> tuple[int, int]:
    """Its lowest bit, and its size."""
    subregister = w.machine.registers.subregs[name]
    units = 1 if whole.cls is None else whole.cls.width
    return subregister.offset * bits_of(whole) // units, 8 * subregister.cls.size


def _insert_subregister(w: World, i: Instr, whole: Number, part: Number, name: str) -> Number:
    low, bits = _subregister_position(w, i.dest, name)
    return whole & ~(ones(bits) << low) | (w.extended(part, bits_of(i.reg(1)), bits) & ones(bits)) << low


def _extract_lane(w: World, i: Instr, vector: Number, number: Number) -> Number:
    ty = i.reg(0).ty
    lane = vector >> minimum(number, ty.lanes) * ty.lane_bits & ty.mask
    return w.extended(w.unspecified_if(number >= ty.lanes, lane, ty.lane_bits), ty.lane_bits, i.ty.bits)


def _insert_lane(w: World, i: Instr, vector: Number, lane: Number, number: Number) -> Number:
    lanes = [choose(number == at, lane, old) for at, old in enumerate(_lanes(vector, i.ty))]
    return w.unspecified_if(number >= i.ty.lanes, join(lanes, i.ty.lane_bits), i.ty.bits)


def _shuffle(w: World, i: Instr, a: Number, b: Number, mask: tuple[Number, ...]) -> Number:
    """Each lane that is taken from an undefined operand is a use of its own."""
    ty = i.reg(0).ty
    both, bits, lanes = a | b << ty.bits, ty.lane_bits, []
    for number in mask:
        is_open = (number < 0) | choose(number < ty.lanes, i.reg(0).undefined, i.reg(1).undefined)
        lanes.append(w.unspecified_if(is_open, both >> maximum(number, 0) * bits, bits))
    return join(lanes, bits)


def _reduce(w: World, i: Instr, name: str, vector: Number) -> Number:
    """A sum or a product of floats depends on the order, which is open."""
    op, ty = G.BY_NAME[name], i.reg(1).ty
    if op is G.FADD or op is G.FMUL:
        return w.anything(i.ty.bits)
    lane = Reg(-1, ty.element)
    step = Instr(op, [lane], [lane, lane], i.block)
    step.flags = i.flags if op.results.isupper() else 0
    return reduce(lambda a, b: LANE_MEANINGS[op](w, step, a, b) & ty.mask, _lanes(vector, ty))


def _load(w: World, i: Instr, address: Number) -> Number:
    """A scalar that does not fill its bytes must have been stored as one, with zeros above it."""
    value, bits = w.load(address, i.memory.size), 8 * i.memory.size
    if i.ty.bits < bits and not i.ty.vector:
        w.undefined_if(value >> i.ty.bits != 0)
    return w.extended(value, bits, i.ty.bits)


def _update(w: World, i: Instr, name: str, address: Number, operand: Number) -> Number:
    size = i.memory.size
    if name not in UPDATES:
        raise NoMeaning(f"atomicrmw {name}")
    old = w.load(address, size)
    w.store(address, size, UPDATES[name](8 * size, old, operand & ones(8 * size)))
    return w.extended(old, 8 * size, i.ty.bits)


def compare_and_swap(w: World, address: Number, size: int, expected: Number, new: Number) -> Number:
    """Gives what was there. All the bits of `expected` count."""
    found = w.load(address, size)
    w.store(address, size, choose(found == expected, new, found))
    return found


def _exchange(w: World, i: Instr, address: Number, expected: Number, new: Number) -> Number:
    size = i.memory.size
    w.expect(expected >> 8 * size == 0)  # The legalizer extends it with zeros.
    return w.extended(compare_and_swap(w, address, size, expected, new), 8 * size, i.ty.bits)


def _byte_count(size: Number) -> int:
    if size > LARGEST_TRANSFER:
        raise NoMeaning(f"a memcpy or memset of over {LARGEST_TRANSFER} bytes")
    return index(size)


def move_bytes(w: World, dest: Number, source: Number, size: Number) -> None:
    count = _byte_count(size)
    w.store(dest, count, w.load(source, count))


def copy_bytes(w: World, dest: Number, source: Number, size: Number) -> None:
    """The two may be the same, but must not overlap in part."""
    w.undefined_if((dest != source) & (dest < source + size) & (source < dest + size))
    move_bytes(w, dest, source, size)


def fill_bytes(w: World, dest: Number, byte: Number, size: Number) -> None:
    count = _byte_count(size)
    w.store(dest, count, (byte & 0xFF) * (ones(8 * count) // 0xFF))


def _branch(w: World, i: Instr, condition: Number, target: Number) -> None:
    w.expect(is_boolean(w, i.reg(0).ty, condition))
    w.jump(target, condition != 0)


def _jump_by_table(w: World, i: Instr, entry: Number, address: Number) -> None:
    table, size = i.args[1], i.reg(0).ty.bytes
    assert isinstance(table, JumpTable)
    w.undefined_if(entry >= len(table.blocks))
    w.jump(w.load(address + entry * size, size))


def _same(w: World, i: Instr, value: Number, *rest: Number) -> Number:
    return value


def _nothing(w: World, i: Instr, *args: Number) -> None:
    return None


MEANINGS: Final[dict[Opcode, Meaning]] = {
    **{op: _lane_by_lane(meaning) for op, meaning in LANE_MEANINGS.items()},
    **dict.fromkeys([G.CONSTANT, G.BITCAST, G.SUBREG_TO_REG], _same),
    **dict.fromkeys([G.GLOBAL_VALUE, G.TLS_ADDRESS, G.FRAME_INDEX], _same),  # An operand's value is its address.
    **dict.fromkeys([G.UNDEF, G.IMPLICIT_DEF], lambda w, i: w.anything(bits_of(i.dest))),
    **dict.fromkeys([G.ASSERT_ZEXT, G.ASSERT_SEXT], _assert_extended),
    **dict.fromkeys([G.MERGE_VALUES, G.BUILD_VECTOR, G.CONCAT_VECTORS, G.REG_SEQUENCE], _join),
    **dict.fromkeys([G.UNMERGE_VALUES, G.REG_SPLIT], _split),
    G.COPY: lambda w, i, x: w.extended(x, bits_of(i.reg(0)), bits_of(i.dest)),
    G.INSERT_SUBREG: _insert_subregister,
    G.EXTRACT_SUBREG: lambda w, i, x, name: x >> _subregister_position(w, i.reg(0), name)[0],
    G.EXTRACT_SUBVECTOR: lambda w, i, x, first: x >> first * i.ty.lane_bits,
    G.EXTRACT_VECTOR_ELT: _extract_lane,
    G.INSERT_VECTOR_ELT: _insert_lane,
    G.SHUFFLE_VECTOR: _shuffle,
    G.VECREDUCE: _reduce,
    **dict.fromkeys([G.LOAD, G.ATOMIC_LOAD], _load),
    G.ZEXTLOAD: lambda w, i, address: w.load(address, i.memory.size),
    G.SEXTLOAD: lambda w, i, address: as_signed(w.load(address, i.memory.size), 8 * i.memory.size),
    **dict.fromkeys([G.STORE, G.ATOMIC_STORE], lambda w, i, x, address: w.store(address, i.memory.size, x)),
    G.ATOMICRMW: _update,
    G.ATOMIC_CMPXCHG: _exchange,
    G.MEMCPY: lambda w, i, dest, source, size, align: copy_bytes(w, dest, source, size),
    G.MEMMOVE: lambda w, i, dest, source, size, align: move_bytes(w, dest, source, size),
    G.MEMSET: lambda w, i, dest, byte, size, align: fill_bytes(w, dest, byte, size),
    G.SPILL: lambda w, i, x, slot: w.store(slot, bits_of(i.reg(0)) // 8, x),
    G.RELOAD: lambda w, i, slot: w.load(slot, bits_of(i.dest) // 8),
    **dict.fromkeys([G.FENCE, G.CFI, G.DIRECTIVE], _nothing),
    **dict.fromkeys([G.TRAP, G.DEBUGTRAP], lambda w, i: w.trap()),
    G.BR: lambda w, i, target: w.jump(target),
    G.BRCOND: _branch,
    G.BRJT: _jump_by_table,
    G.BRINDIRECT: lambda w, i, address, *targets: w.jump(address),
}
