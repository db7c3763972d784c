"""Brings a G_SHUFFLE_VECTOR to operands and a result of one type that a register holds."""

from __future__ import annotations

from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import LEGAL, PAD, SCALARIZE, SPLIT, WIDEN
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT


def mask_of(i: Instr) -> list[int]:
    mask = i.args[2]
    assert isinstance(mask, tuple)
    return [lane for lane in mask if isinstance(lane, int)]


def shuffle(b: Expander, i: Instr) -> Reg:
    """A shuffle that changes nothing goes, and one that the target cannot do is built lane by lane."""
    x = i.reg(0)
    y = i.reg(1)
    mask = mask_of(i)
    ty = i.ty
    count, source, result = x.ty.lanes, b.plans.of(x.ty), b.plans.of(ty)
    mask = [-1 if n < 0 or (x if n < count else y).undefined else n for n in mask]
    for start, whole in ((0, x), (count, y)):
        if whole.ty is ty and all([n < 0 or n == start + at for at, n in enumerate(mask)]):
            return whole
    if source.kind == SCALARIZE or result.kind == SCALARIZE or (source.kind == LEGAL and x.ty is ty):
        return b.join(ty, [b.undef(ty.element) if n < 0 else b.lane(x if n < count else y, n % count) for n in mask])
    return _reshaped(b, x, y, mask, ty)


def _reshaped(b: Expander, x: Reg, y: Reg, mask: list[int], ty: LLT) -> Reg:
    """One step nearer: by the plan of the operands or of the result, or else by making their lengths equal."""
    count, source, result = x.ty.lanes, b.plans.of(x.ty), b.plans.of(ty)
    if source.kind == PAD:
        return b.shuffle(
            b.parts(x)[0], b.parts(y)[0], [n if n < count else n - count + source.part.lanes for n in mask]
        )
    if result.kind == PAD:
        return b.subvector(b.shuffle(x, y, mask + [-1] * (result.part.lanes - ty.lanes)), 0, ty.lanes)
    if result.kind == SPLIT:
        return b.join(ty, [b.shuffle(x, y, mask[: ty.lanes // 2]), b.shuffle(x, y, mask[ty.lanes // 2 :])])
    if source.kind == SPLIT:
        return _shuffle_quarters(b, b.parts(x) + b.parts(y), mask)
    if source.kind == WIDEN:
        return b.trunc(b.shuffle(b.parts(x)[0], b.parts(y)[0], mask), ty)
    if ty.lanes < count:
        return b.subvector(b.shuffle(x, y, mask + [-1] * (count - ty.lanes)), 0, ty.lanes)
    both = b.join(x.ty.with_lanes(2 * count), [x, y if max(mask) >= count else b.undef(x.ty)])
    return b.shuffle(both, b.undef(both.ty), mask)


def _shuffle_quarters(b: Expander, quarters: list[Reg], mask: list[int]) -> Reg:
    """From the halves of both operands: one shuffle if at most two of them are used, and else three."""
    each = quarters[0].ty.lanes
    used = sorted({n // each for n in mask if n >= 0}) or [0]
    if len(used) <= 2:
        remapped = [-1 if n < 0 else used.index(n // each) * each + n % each for n in mask]
        return b.shuffle(quarters[used[0]], quarters[used[1]] if used[1:] else b.undef(quarters[0].ty), remapped)
    low = b.shuffle(quarters[0], quarters[1], [n if n < 2 * each else -1 for n in mask])
    high = b.shuffle(quarters[2], quarters[3], [max(n - 2 * each, -1) for n in mask])
    return b.shuffle(low, high, [-1 if n < 0 else at + n // (2 * each) * len(mask) for at, n in enumerate(mask)])
