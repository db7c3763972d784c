"""Legalizes accesses. Each is cut into pieces that its memory and its alignment allow, of at most a word."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize import atomics
from pyllc.isel.legalize.expander import Expander
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import LLT, S32, ones, scalar, signed
from pyllc.support.errors import unsupported
from pyllc.targets.r600.registers import (
    ARGUMENTS,
    ARRAYS,
    CHANNELS,
    CODE,
    CODE_OR_GLOBAL,
    CODE_TAG,
    CONSTANT,
    GLOBAL,
    LDS,
    UNITS,
)
from pyllc.targets.r600.spaces import LONGEST_ARRAY
from pyllc.targets.r600.text import Operand

BUFFERS: Final = {GLOBAL: 1, CONSTANT: 1, CODE: 2, ARGUMENTS: 3}
LOCKED_BYTES: Final = 512  # Of the arguments, in each of a clause's two locks.
SCALE_BITS: Final = 11  # Private memory is smaller than 2 to this power, so no useful index is scaled by more.
LDS_READS: Final = {1: "LDS_UBYTE_READ_RET", 2: "LDS_USHORT_READ_RET", 4: "LDS_READ_RET"}
LDS_WRITES: Final = {1: "LDS_BYTE_WRITE", 2: "LDS_SHORT_WRITE", 4: "LDS_WRITE"}
NATIVE_UPDATES: Final = "add sub and or xor min max umin umax xchg uinc_wrap udec_wrap".split()


class Field:
    """`size` bytes at `offset`, in the low bits of a word."""

    def __init__(self, offset: int, size: int, value: Reg) -> None:
        self.offset = offset
        self.size = size
        self.value = value


def _gather(b: Legalizer, fields: list[Field], offset: int, size: int) -> Reg:
    """These bytes, in the low bits of a word."""
    parts = []
    for field in fields:
        end = field.offset + field.size
        if field.offset < offset + size and offset < end:
            value = field.value if end >= offset + size else b.extend_in_register(field.value, G.ZEXT, 8 * field.size)
            shift = 8 * (field.offset - offset)
            parts.append(b.shl(value, shift) if shift >= 0 else b.lshr(value, -shift))
    return b.tree(G.OR, parts)


def _pieces(mem: Memory, wide: bool) -> list[tuple[int, int]]:
    """Offsets and sizes. `wide` allows two and four words at once."""
    pieces, at = [], 0
    while at < mem.size:
        most = 16 if wide and mem.align >= 4 else min(mem.align, 4)
        size = next(size for size in (16, 8, 4, 2, 1) if size <= min(most, mem.size - at))
        pieces.append((at, size))
        at += size
    return pieces


def _words(ty: LLT) -> list[tuple[int, int]]:
    """The offset and size of each word of each lane."""
    size = (ty.lane_bits + 7) // 8
    return [(lane * size + at, min(4, size - at)) for lane in range(ty.lanes) for at in range(0, size, 4)]


def _bit_position(b: Builder, address: Reg, mem: Memory) -> Reg:
    return b.const(S32, 0) if mem.align >= 4 else b.shl(b.and_(address, 3), 3)


def _array_index(b: Expander, address: Reg) -> Reg:
    """A small constant term stays outside, where the instruction can take it. The rest may then be negative.

    Addresses wrap around, so an index that was scaled stands for itself only in the bits that the scaling kept.
    """
    rest, term = _without_constant(address)
    if term and term % 4 == 0:
        return b.add(_array_index(b, rest), term >> 2)
    scaled = address.made_by(G.SHL)
    if scaled is None or not scaled.reg(1).constant or not 2 <= scaled.reg(1).value < SCALE_BITS:
        return b.ashr(address, 2)
    shift = scaled.reg(1).value
    count, term = _without_constant(scaled.reg(0))
    return b.add(b.shl(b.extend_in_register(count, G.SEXT, 32 - shift), shift - 2), term << (shift - 2))


def _without_constant(x: Reg) -> tuple[Reg, int]:
    """As the sum of a value and a constant that is too small to make an address in an array wrap around."""
    step = x.made_by(G.ADD)
    if step is not None and step.reg(1).constant:
        term = signed(step.reg(1).value, 32)
        if abs(term) <= 4 * UNITS:
            return step.reg(0), term
    return x, 0


def _elements(b: Expander, address: Reg, mem: Memory) -> list[tuple[Reg | None, list[Operand]]]:
    """The array elements that may hold an address, each with the condition that it does."""
    array, index = mem.space - ARRAYS, _array_index(b, address)
    if b.fn.stack[array].size <= LONGEST_ARRAY:
        return [(None, [index, array, 0])]
    stripe, row = b.and_(index, 3), b.lshr(index, 2)
    if stripe.constant:
        return [(None, [row, array + 1 + stripe.value, 0])]
    return [(b.icmp("eq", stripe, n), [row, array + 1 + n, 0]) for n in range(4)]


def _read_array(b: Expander, address: Reg, mem: Memory) -> Reg:
    value: Reg | None = None
    for condition, place in _elements(b, address, mem):
        word = b.target("ARRAY_READ", place, mem)
        value = word if value is None or condition is None else b.select(condition, word, value)
    assert value is not None
    return value


def _fetch(b: Builder, address: Reg, mem: Memory, buffer: int) -> list[Reg]:
    op = b.machine.isa[f"VTX_READ_{8 * mem.size}"]
    words = list(b.emit(op, [b.fn.new_reg(S32) for _ in op.defs], [address, 0, buffer], mem).defs)
    return words if mem.size >= 4 else [b.make(G.ASSERT_ZEXT, S32, [words[0], 8 * mem.size])]


def _read(b: Expander, address: Reg, mem: Memory) -> list[Reg]:
    space = mem.space
    if space >= ARRAYS:
        return [b.lshr(_read_array(b, address, mem), _bit_position(b, address, mem))]
    if space == LDS:
        value = b.target(LDS_READS[mem.size], [address], mem)
        return [value if mem.size == 4 else b.make(G.ASSERT_ZEXT, S32, [value, 8 * mem.size])]
    if space == ARGUMENTS and address.constant and address.value < 2 * LOCKED_BYTES:
        lock, at = divmod(address.value, LOCKED_BYTES)
        return [b.lshr(b.target("MOVI", [f"KC{lock}[{at // 16}].{CHANNELS[at % 16 // 4]}"]), at % 4 * 8)]
    if space == CODE_OR_GLOBAL:
        plain, in_code = b.and_(address, CODE_TAG - 1), b.icmp("slt", address, 0)
        pairs = zip(_fetch(b, plain, mem, BUFFERS[CODE]), _fetch(b, plain, mem, BUFFERS[GLOBAL]), strict=True)
        return [b.select(in_code, x, y) for x, y in pairs]
    if space not in BUFFERS:
        raise unsupported(f"a load from address space {space}")
    return _fetch(b, address, mem, BUFFERS[space])


def load(b: Legalizer, i: Instr) -> Reg | None:
    ty, mem = i.ty, i.memory
    if ty.vector and ty.lane_bits % 8:
        return b.default(i)
    fields = []
    for at, size in _pieces(mem, mem.space in (GLOBAL, CONSTANT, CODE, CODE_OR_GLOBAL)):
        words = _read(b, b.add(i.reg(0), at), mem.part(at, size))
        fields += [Field(at + 4 * n, min(size, 4), word) for n, word in enumerate(words)]
    words = [_gather(b, fields, at, size) for at, size in _words(ty)]
    each = len(words) // ty.lanes
    lanes = [b.join(scalar(32 * each), words[n : n + each]) for n in range(0, len(words), each)]
    return b.join(ty, [b.trunc(lane, ty.element) for lane in lanes])


def _write(b: Legalizer, address: Reg, mem: Memory, words: list[Reg]) -> None:
    isa, space, value = b.machine.isa, mem.space, words[0]
    if space == LDS:
        b.emit(isa[LDS_WRITES[mem.size]], [], [address, value], mem)
        return
    if space != GLOBAL and space < ARRAYS:
        raise unsupported(f"a store to address space {space if space < CODE else CONSTANT}")
    if mem.size < 4:
        position = _bit_position(b, address, mem)
        mask = b.shl(b.const(S32, ones(8 * mem.size)), position)
        if space == GLOBAL:
            bits = b.shl(b.extend_in_register(value, G.ZEXT, 8 * mem.size), position)
            b.emit(isa["MSKOR"], [], [b.lshr(address, 2), bits, mask], mem)
            return
        value = b.target("BFI_INT", [mask, b.shl(value, position), _read_array(b, address, mem)])
    if space == GLOBAL:
        b.emit(isa[f"STORE_{8 * mem.size}"], [], [b.lshr(address, 2), *words], mem)
        return
    for condition, place in _elements(b, address, mem):
        word = value if condition is None else b.select(condition, value, b.target("ARRAY_READ", list(place), mem))
        b.emit(isa["ARRAY_WRITE"], [], [*place, word], mem)


def store(b: Legalizer, i: Instr) -> Reg | None:
    ty, mem = i.reg(0).ty, i.memory
    if ty.vector and ty.lane_bits % 8:
        return b.default(i)
    extend, whole = G.ZEXT if ty.lane_bits % 8 else G.ANYEXT, scalar(ty.lane_bits + -ty.lane_bits % 32)
    words = [word for lane in b.lanes(i.reg(0)) for word in b.unmerge(b.resize(extend, lane, whole), S32)]
    fields = [Field(at, size, word) for (at, size), word in zip(_words(ty), words, strict=True)]
    for at, size in _pieces(mem, mem.space == GLOBAL):
        words = [_gather(b, fields, at + n, min(size, 4)) for n in range(0, size, 4)]
        _write(b, b.add(i.reg(1), at), mem.part(at, size), words)
    return None


def _construct(atomic: Instr) -> str:
    """How the IR spells an atomic access."""
    if atomic.op is G.ATOMICRMW:
        return f"atomicrmw {atomic.word(0)}"
    return {G.ATOMIC_CMPXCHG: "cmpxchg", G.ATOMIC_LOAD: "an atomic load", G.ATOMIC_STORE: "an atomic store"}[atomic.op]


def atomic(b: Legalizer, i: Instr) -> Reg | None:
    mem = i.memory
    plain = Memory(mem.size, mem.align, mem.space, True)
    if mem.size > min(mem.align, 4) and mem.space < ARRAYS:
        raise unsupported(f"{_construct(i)} of {mem.size} bytes with an alignment of {mem.align}")
    if i.op is G.ATOMIC_LOAD:
        return b.load(i.ty, i.reg(0), plain)
    if i.op is G.ATOMIC_STORE:
        b.store(i.reg(0), i.reg(1), plain)
        return None
    updates = i.op is G.ATOMICRMW
    if mem.space >= ARRAYS:  # No other lane can see it.
        address = i.reg(int(updates))
        old = b.load(i.ty, address, plain)
        if updates:
            b.store(atomics.updated(b, i.word(0), old, i.reg(2)), address, plain)
        else:
            b.store(b.select(b.icmp("eq", old, i.reg(1)), i.reg(2), old), address, plain)
        return old
    if mem.space in (GLOBAL, LDS) and mem.size == 4 and (not updates or i.word(0) in NATIVE_UPDATES):
        return i.dest
    if mem.space != LDS:
        raise unsupported(f"{_construct(i)} of {mem.size} bytes in address space {mem.space}")
    return atomics.swap_loop(b, i) if updates else atomics.swap_in_word(b, i) if i.ty is S32 else b.default(i)


def unread_index(b: Builder, atomic: Instr, address: Reg) -> Reg:
    """The index of the word that a global atomic updates."""
    if atomic.dest.uses:
        raise unsupported(f"the result of {_construct(atomic)} on global memory")
    return b.lshr(address, 2)


def with_or_without_result(b: Builder, atomic: Instr, name: str, address: Reg, operand: Reg) -> Reg | None:
    if atomic.dest.uses:
        return b.target(f"{name}_RET", [address, operand], atomic.mem)
    b.emit(b.machine.isa[name], [], [address, operand], atomic.mem)
    return None
