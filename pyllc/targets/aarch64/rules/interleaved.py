"""Finds `ld2` to `ld4` and `st2` to `st4` in the wide accesses and shuffles that vectorized loops have.

    %w = G_LOAD %p
    %a = G_SHUFFLE_VECTOR %w, _, [0, 2, 4, 6]        %a, %b = aarch64.neon.ld2 %p
    %b = G_SHUFFLE_VECTOR %w, _, [1, 3, 5, 7]

Each of the interleaved vectors is a field, and their number is the stride.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.shuffles import mask_of
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.types import LLT, vector
from pyllc.targets.aarch64.registers import VECTORS
from pyllc.targets.aarch64.rules.permutes import run_start

STRIDES: Final = (2, 3, 4)


def _register_type(field: LLT) -> LLT | None:
    """The type of the register that holds a field, or each of its equal parts."""
    if field.lane_bits > 64:
        return None
    part = vector(min(field.bits, 128) // field.lane_bits, field.lane_bits)
    return part if field.lanes % part.lanes == 0 and part in VECTORS else None


def _field_taken(user: Instr, loaded: Reg, stride: int) -> int | None:
    """Which field a user takes from a loaded vector, if it is such a shuffle."""
    if user.op is not G.SHUFFLE_VECTOR or user.ty.lanes * stride != loaded.ty.lanes or user.args[1] is loaded:
        return None
    field = run_start(mask_of(user), stride)
    return field if field is not None and field < stride else None


def takes_loaded_field(shuffle: Instr) -> bool:
    """Whether it takes a field from a load, all of whose users do the same."""
    loaded = shuffle.reg(0)
    load = loaded.made_by(G.LOAD)
    if load is None or not load.memory.simple:
        return False
    stride = loaded.ty.lanes // shuffle.ty.lanes
    if stride not in STRIDES or _register_type(shuffle.ty) is None:
        return False
    return all([_field_taken(user, loaded, stride) is not None for user in loaded.users()])


def load_fields(b: Builder, shuffle: Instr) -> Reg:
    """Replaces a shuffle that `takes_loaded_field`, and the others of its load."""
    loaded, part = shuffle.reg(0), _register_type(shuffle.ty)
    load = loaded.inst
    assert load is not None and part is not None
    stride = loaded.ty.lanes // shuffle.ty.lanes
    size = stride * part.bytes
    b.at(load)
    loads: list[Instr] = []  # Each gives one register of every field.
    for offset in range(0, load.memory.size, size):
        args: list[Operand] = [f"aarch64.neon.ld{stride}", b.offset(load.reg(0), offset)]
        results = [b.fn.new_reg(part) for _ in range(stride)]
        loads.append(b.emit(G.INTRINSIC_W_SIDE_EFFECTS, results, args, load.memory.part(offset, size)))
    for user in loaded.users():
        field = _field_taken(user, loaded, stride)
        assert field is not None
        user.dest.replace_with(b.join(user.ty, [each.defs[field] for each in loads]))
        user.erase()
    return shuffle.dest.current()


def _field_starts(shuffle: Instr) -> list[int]:
    """For each field that a shuffle interleaves, its first lane among those of the two operands; or nothing."""
    mask = mask_of(shuffle)
    operand_lanes = 2 * shuffle.reg(0).ty.lanes
    for stride in STRIDES:
        count = len(mask) // stride
        if len(mask) % stride or count < 2 or _register_type(shuffle.ty.with_lanes(count)) is None:
            continue
        starts = []
        for field in range(stride):
            start = run_start(mask[field::stride])
            if start is not None and start + count <= operand_lanes:
                starts.append(start)
        if len(starts) == stride:
            return starts
    return []


def interleaves_fields(shuffled: Reg) -> bool:
    """Whether `st2`, `st3` or `st4` can store the result of a shuffle straight from its operands."""
    return shuffled.inst is not None and bool(_field_starts(shuffled.inst))


def _lanes_from(b: Builder, shuffle: Instr, start: int, count: int) -> Reg:
    """Neighbouring lanes of a shuffle's two operands."""
    x, y = shuffle.reg(0), shuffle.reg(1)
    source = x if start < x.ty.lanes else y
    at = start % x.ty.lanes
    if at % count == 0 and at + count <= x.ty.lanes:
        return b.subvector(source, at, count)
    return b.shuffle(x, y, list(range(start, start + count)))


def store_fields(b: Builder, store: Instr) -> None:
    """Replaces the store of a shuffle that `interleaves_fields`."""
    shuffle = store.reg(0).inst
    assert shuffle is not None
    starts = _field_starts(shuffle)
    stride = len(starts)
    field = shuffle.ty.with_lanes(shuffle.ty.lanes // stride)
    part = _register_type(field)
    assert part is not None
    size = stride * part.bytes
    for n in range(field.lanes // part.lanes):
        values = [_lanes_from(b, shuffle, start + n * part.lanes, part.lanes) for start in starts]
        args: list[Operand] = [f"aarch64.neon.st{stride}", *values, b.offset(store.reg(1), n * size)]
        b.emit(G.INTRINSIC_W_SIDE_EFFECTS, [], args, store.memory.part(n * size, size))
