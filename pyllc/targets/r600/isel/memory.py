"""Legalizes loads and stores. Each is cut into the pieces that its memory and its alignment allow.

The words of the value and the pieces need not line up, so shifts and ORs make the ones from the others.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir.layout import align_up
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import LLT, S32, ones, scalar
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel import arrays
from pyllc.targets.r600.memories import (
    ARGUMENT_BUFFER,
    ARGUMENTS,
    ARRAYS,
    CODE,
    CODE_BUFFER,
    CODE_OR_GLOBAL,
    CODE_TAG,
    CONSTANT,
    CONSTANT_BYTES,
    GLOBAL,
    GLOBAL_BUFFER,
    LDS,
    LOCKED_BYTES,
)
from pyllc.targets.r600.registers import CHANNELS

WORD: Final = 4  # Bytes.
PIECE_SIZES: Final = [16, 8, 4, 2, 1]
BUFFERS: Final = {GLOBAL: GLOBAL_BUFFER, CONSTANT: GLOBAL_BUFFER, CODE: CODE_BUFFER, ARGUMENTS: ARGUMENT_BUFFER}
LDS_READS: Final = {1: "LDS_UBYTE_READ_RET", 2: "LDS_USHORT_READ_RET", 4: "LDS_READ_RET"}
LDS_WRITES: Final = {1: "LDS_BYTE_WRITE", 2: "LDS_SHORT_WRITE", 4: "LDS_WRITE"}


class Span:
    """`size` bytes at `offset` within an access."""

    def __init__(self, offset: int, size: int) -> None:
        self.offset = offset
        self.size = size
        self.end = offset + size

    def words(self) -> list[Span]:
        """Its parts of at most a word."""
        return [Span(offset, min(WORD, self.end - offset)) for offset in range(self.offset, self.end, WORD)]


class Field:
    """The bytes of a span, in the low bits of a word. The other bits are undefined."""

    def __init__(self, span: Span, value: Reg) -> None:
        self.span = span
        self.value = value


def _fields(spans: list[Span], words: list[Reg]) -> list[Field]:
    return [Field(span, word) for span, word in zip(spans, words, strict=True)]


def _gather(b: Legalizer, fields: list[Field], wanted: Span) -> Reg:
    """The wanted bytes in the low bits of a word, from the fields that overlap them."""
    parts = []
    for field in fields:
        span, value = field.span, field.value
        if span.offset < wanted.end and wanted.offset < span.end:
            if span.end < wanted.end:  # Another field goes above it.
                value = b.extend_in_register(value, G.ZEXT, 8 * span.size)
            shift = 8 * (span.offset - wanted.offset)
            parts.append(b.shl(value, shift) if shift >= 0 else b.lshr(value, -shift))
    return b.tree(G.OR, parts)


def _pieces(mem: Memory, wide: bool) -> list[Span]:
    """The parts of an access that are one instruction each. `wide` allows two and four words at once."""
    most = PIECE_SIZES[0] if wide and mem.align >= WORD else min(mem.align, WORD)
    pieces = []
    offset = 0
    for size in PIECE_SIZES:
        while size <= min(most, mem.size - offset):
            pieces.append(Span(offset, size))
            offset += size
    return pieces


def _words(ty: LLT) -> list[Span]:
    """Where each word of each lane of a value lies in memory."""
    size = (ty.lane_bits + 7) // 8
    return [word for lane in range(ty.lanes) for word in Span(lane * size, size).words()]


def _bit_position(b: Builder, address: Reg, mem: Memory) -> Reg:
    """Where in its word an access starts."""
    return b.const(S32, 0) if mem.align >= WORD else b.shl(b.and_(address, WORD - 1), 3)


def _zero_extended(b: Builder, value: Reg, mem: Memory) -> Reg:
    """Notes that the hardware has filled a short load with zeros."""
    return value if mem.size >= WORD else b.make(G.ASSERT_ZEXT, S32, [value, 8 * mem.size])


def _fetch(b: Builder, address: Reg, mem: Memory, buffer: int) -> list[Reg]:
    op = b.machine.isa[f"VTX_READ_{8 * mem.size}"]
    fetch = b.emit(op, [b.fn.new_reg(S32) for _ in op.defs], [address, 0, buffer], mem)
    return [_zero_extended(b, word, mem) for word in fetch.defs]


def _fetch_by_tag(b: Builder, address: Reg, mem: Memory) -> list[Reg]:
    """Fetches from both CODE and GLOBAL, and keeps what the address's tag, its sign bit, asks for."""
    untagged = b.and_(address, CODE_TAG - 1)
    in_code = b.icmp("slt", address, 0)
    from_code = _fetch(b, untagged, mem, CODE_BUFFER)
    from_global = _fetch(b, untagged, mem, GLOBAL_BUFFER)
    return [b.select(in_code, x, y) for x, y in zip(from_code, from_global, strict=True)]


def _locked_argument(b: Builder, address: int) -> Reg:
    """The bytes at a known address among the arguments, as a locked constant: 40 is `KC0[2].Z`."""
    lock, offset = divmod(address, LOCKED_BYTES)
    constant, within = divmod(offset, CONSTANT_BYTES)
    channel, byte = divmod(within, WORD)
    return b.lshr(b.target("MOVI", [f"KC{lock}[{constant}].{CHANNELS[channel]}"]), 8 * byte)


def _read(b: Legalizer, address: Reg, mem: Memory) -> list[Reg]:
    """The words of one piece."""
    space = mem.space
    if space >= ARRAYS:
        return [b.lshr(arrays.read_word(b, address, mem), _bit_position(b, address, mem))]
    if space == LDS:
        return [_zero_extended(b, b.target(LDS_READS[mem.size], [address], mem), mem)]
    if space == ARGUMENTS and address.constant and address.value < 2 * LOCKED_BYTES:
        return [_locked_argument(b, address.value)]
    if space == CODE_OR_GLOBAL:
        return _fetch_by_tag(b, address, mem)
    if space not in BUFFERS:
        raise unsupported(f"a load from address space {space}")
    return _fetch(b, address, mem, BUFFERS[space])


def load(b: Legalizer, i: Instr) -> Reg | None:
    ty, mem = i.ty, i.memory
    if ty.vector and ty.lane_bits % 8:
        return b.default(i)
    fields = []
    for piece in _pieces(mem, wide=mem.space in (GLOBAL, CONSTANT, CODE, CODE_OR_GLOBAL)):
        address = b.add(i.reg(0), piece.offset)
        fields += _fields(piece.words(), _read(b, address, mem.part(piece.offset, piece.size)))
    words = [_gather(b, fields, span) for span in _words(ty)]
    per_lane = len(words) // ty.lanes
    lanes = [b.join(scalar(32 * per_lane), words[first : first + per_lane]) for first in range(0, len(words), per_lane)]
    return b.join(ty, [b.trunc(lane, ty.element) for lane in lanes])


def _write_within_word(b: Legalizer, address: Reg, mem: Memory, value: Reg) -> None:
    """Global and private memory are written in whole words, so one or two bytes go in under a mask."""
    position = _bit_position(b, address, mem)
    mask = b.shl(b.const(S32, ones(8 * mem.size)), position)
    if mem.space == GLOBAL:
        bits = b.shl(b.extend_in_register(value, G.ZEXT, 8 * mem.size), position)
        b.emit(b.machine.isa["MSKOR"], [], [b.lshr(address, 2), bits, mask], mem)
    else:
        merged = b.target("BFI_INT", [mask, b.shl(value, position), arrays.read_word(b, address, mem)])
        arrays.write_word(b, address, mem, merged)


def _write(b: Legalizer, address: Reg, mem: Memory, words: list[Reg]) -> None:
    """Stores one piece."""
    isa, space = b.machine.isa, mem.space
    if space == LDS:
        b.emit(isa[LDS_WRITES[mem.size]], [], [address, words[0]], mem)
    elif space != GLOBAL and space < ARRAYS:
        raise unsupported(f"a store to address space {space if space < CODE else CONSTANT}")
    elif mem.size < WORD:
        _write_within_word(b, address, mem, words[0])
    elif space == GLOBAL:
        b.emit(isa[f"STORE_{8 * mem.size}"], [], [b.lshr(address, 2), *words], mem)
    else:
        arrays.write_word(b, address, mem, words[0])


def store(b: Legalizer, i: Instr) -> Reg | None:
    value, mem = i.reg(0), i.memory
    ty = value.ty
    if ty.vector and ty.lane_bits % 8:
        return b.default(i)
    extension = G.ZEXT if ty.lane_bits % 8 else G.ANYEXT
    whole_words = scalar(align_up(ty.lane_bits, 32))
    words = []
    for lane in b.lanes(value):
        words += b.unmerge(b.resize(extension, lane, whole_words), S32)
    fields = _fields(_words(ty), words)
    for piece in _pieces(mem, wide=mem.space == GLOBAL):
        data = [_gather(b, fields, span) for span in piece.words()]
        _write(b, b.add(i.reg(1), piece.offset), mem.part(piece.offset, piece.size), data)
    return None
