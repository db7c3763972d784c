"""`ld1` to `ld4` and `st1` to `st4`: from their intrinsics, and from the wide shuffles that vectorized loops have."""

from __future__ import annotations

import re
from typing import Final

from pyllc.isel.legalize.shuffles import mask_of
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.types import LLT, vector
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.immediates import LANE_LETTERS
from pyllc.targets.aarch64.registers import FULL_VECTORS, HALF_VECTORS, REGISTERS, D, Q
from pyllc.targets.aarch64.rules.operands import as_whole

STRUCTURE: Final = re.compile(r"aarch64\.neon\.(ld|st)(1x)?([234])(r|lane)?")


def select_structure(b: Builder, i: Instr) -> bool:
    match = STRUCTURE.fullmatch(i.word(0))
    if match is None:
        raise unsupported(f"the intrinsic llvm.{i.word(0)}")
    direction, count, by_lane = match[1], int(match[3]), match[4] == "lane"
    ty = i.ty if i.defs else i.reg(1).ty
    member = Q if by_lane or ty.bits == 128 else D
    cls, lanes = REGISTERS.classes[member.name * count], f"{'v' if by_lane else ty.lanes}{LANE_LETTERS[ty.lane_bits]}"
    mnemonic = f"{direction}{1 if match[2] or (lanes == '1d' and not match[4]) else count}{'r' * (match[4] == 'r')}"
    args: list[Operand] = [i.args[-1], mnemonic, lanes] + ([i.reg(-2).value] if by_lane else [])
    if direction == "st" or by_lane:
        members = [b.fn.new_in_class(member) for _ in range(count)]
        for reg, value in zip(members, i.regs(), strict=False):
            b.copy(reg, as_whole(b, value) if by_lane and ty.vector else value)
        args.insert(0, b.emit(G.REG_SEQUENCE, [b.fn.new_in_class(cls)], list(members)).dest)
    op = b.machine.isa[f"{direction.upper()}{'lane' * by_lane}_{cls.name}"]
    access = b.emit(op, [b.fn.new_in_class(cls)] if i.defs else [], args, i.mem)
    if i.defs:
        members = b.emit(G.REG_SPLIT, [b.fn.new_in_class(member) for _ in range(count)], [access.dest]).defs
        for dest, reg in zip(i.defs, members, strict=True):
            b.copy(dest, reg)
    return True


def _register_type(ty: LLT) -> LLT | None:
    """That which holds a vector, or each of its equal parts."""
    part = vector(min(ty.bits, 128) // ty.lane_bits, ty.lane_bits) if ty.lane_bits <= 64 else ty
    return part if ty.lanes % part.lanes == 0 and part in HALF_VECTORS + FULL_VECTORS else None


def _field(user: Instr, load: Reg, stride: int) -> int:
    """Which of the interleaved vectors a shuffle takes from a load, or -1."""
    if user.op is not G.SHUFFLE_VECTOR or user.ty.lanes * stride != load.ty.lanes or user.args[1] is load:
        return -1
    starts = {n - at * stride for at, n in enumerate(mask_of(user)) if n >= 0}
    return min(starts) if len(starts) == 1 and min(starts) < stride else -1


def stride_of_load(shuffle: Instr) -> int:
    load = shuffle.reg(0)
    stride = load.ty.lanes // shuffle.ty.lanes
    if not 2 <= stride <= 4 or _register_type(shuffle.ty) is None or load.inst is None or not load.inst.memory.simple:
        return 0
    return stride if all([_field(user, load, stride) >= 0 for user in load.users()]) else 0


def load_apart(b: Builder, shuffle: Instr) -> Reg:
    whole, stride, part = shuffle.reg(0), stride_of_load(shuffle), _register_type(shuffle.ty)
    load = whole.inst
    assert load is not None and part is not None
    b.at(load)
    size, fields = stride * part.bits // 8, []
    for offset in range(0, load.memory.size, size):
        args: list[Operand] = [f"aarch64.neon.ld{stride}", b.offset(load.reg(0), offset)]
        results = [b.fn.new_reg(part) for _ in range(stride)]
        fields.append(b.emit(G.INTRINSIC_W_SIDE_EFFECTS, results, args, load.memory.part(offset, size)).defs)
    for user in whole.users():
        user.dest.replace_with(b.join(user.ty, [each[_field(user, whole, stride)] for each in fields]))
        user.erase()
    return shuffle.dest.current()


def interleaved_parts(store: Instr) -> list[int]:
    """Where each of the vectors that a store interleaves starts in the operands of its shuffle."""
    shuffle = store.reg(0).inst
    assert shuffle is not None
    mask = mask_of(shuffle)
    for stride in (2, 3, 4) if store.memory.simple else ():
        count = len(mask) // stride
        if len(mask) % stride == 0 and count > 1 and _register_type(shuffle.ty.with_lanes(count)) is not None:
            starts = [{n - at for at, n in enumerate(mask[field::stride]) if n >= 0} for field in range(stride)]
            if all([len(each) == 1 and 0 <= min(each) <= 2 * shuffle.reg(0).ty.lanes - count for each in starts]):
                return [min(each) for each in starts]
    return []


def _lanes_from(b: Builder, x: Reg, y: Reg, start: int, count: int) -> Reg:
    source, at = x if start < x.ty.lanes else y, start % x.ty.lanes
    if at % count == 0 and at + count <= x.ty.lanes:
        return b.subvector(source, at, count)
    return b.shuffle(x, y, list(range(start, start + count)))


def store_together(b: Builder, store: Instr) -> None:
    starts, shuffle = interleaved_parts(store), store.reg(0).inst
    assert shuffle is not None
    count = shuffle.ty.lanes // len(starts)
    part = _register_type(shuffle.ty.with_lanes(count))
    assert part is not None
    size = len(starts) * part.bits // 8
    for n in range(count // part.lanes):
        values = [_lanes_from(b, shuffle.reg(0), shuffle.reg(1), at + n * part.lanes, part.lanes) for at in starts]
        args: list[Operand] = [f"aarch64.neon.st{len(starts)}", *values, b.offset(store.reg(1), n * size)]
        b.emit(G.INTRINSIC_W_SIDE_EFFECTS, [], args, store.memory.part(n * size, size))
