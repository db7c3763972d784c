"""Turns G_SHUFFLE_VECTOR and G_BUILD_VECTOR into the pseudos of lanes.rules."""

from __future__ import annotations

from collections import Counter

from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.isel.legalize.shuffles import mask_of
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.fold import pack
from pyllc.mir.types import S32, vector
from pyllc.targets.aarch64.rules.permutes import Mask, Step, search


def _scalar_in(x: Reg, lane: int) -> Reg | None:
    """The value that was put in a lane."""
    while (inst := x.made_by(G.INSERT_VECTOR_ELT)) is not None and inst.reg(2).constant:
        if inst.reg(2).value == lane:
            return inst.reg(1)
        x = inst.reg(0)
    inst = x.inst
    if inst is not None and inst.op.name == "G_DUP":
        return inst.reg(0)
    return inst.reg(lane) if inst is not None and inst.op is G.BUILD_VECTOR else None


def permute(b: Builder, x: Reg, y: Reg, given: Mask) -> Reg:
    """For operands of the result's type."""
    ty, count = x.ty, x.ty.lanes
    mask = tuple([-1 if n < 0 or (x if n < count else y).undefined else n % count if x is y else n for n in given])
    wanted = {n for n in mask if n >= 0}
    if not wanted:
        return b.undef(ty)
    if min(wanted) >= count:
        x, mask = y, tuple([max(n - count, -1) for n in mask])
    if max(mask) < count:
        y = x
    scalar = _scalar_in(x, max(mask)) if len(wanted) == 1 else None
    if scalar is not None:
        return b.make(b.machine.isa["G_DUP"], ty, [scalar])
    step = search(
        mask, ty.lane_bits, 2 if x is y else 3
    )  # A table takes three instructions, and two operands a fourth.
    return b.bitcast(_look_up(b, x, y, mask) if step is None else _follow(b, step, [x, y]), ty)


def _follow(b: Builder, step: Step, operands: list[Reg]) -> Reg:
    permute = step.permute
    if permute is None or step.left is None or step.right is None:
        return operands[step.source]
    op, ty = b.machine.isa["G_" + permute.name], vector(operands[0].ty.bits // permute.bits, permute.bits)
    left = b.bitcast(_follow(b, step.left, operands), ty)
    if permute.name.startswith("REV") or permute.name == "DUPLANE":
        return b.make(op, ty, [left, permute.lane] if permute.name == "DUPLANE" else [left])
    right = left if step.right is step.left else b.bitcast(_follow(b, step.right, operands), ty)
    if permute.name == "INSLANE":
        return b.make(op, ty, [left, permute.at, right, permute.lane])
    return b.make(op, ty, [left, right, b.const(S32, permute.at)] if permute.name == "EXT" else [left, right])


def _look_up(b: Builder, x: Reg, y: Reg, mask: Mask) -> Reg:
    size, ty = x.ty.lane_bits // 8, vector(x.ty.bits // 8, 8)
    indexes = b.bits(ty, pack([255 if n < 0 else n * size + byte for n in mask for byte in range(size)], ty))
    tables = [x] if x is y else [x, y]
    if x.ty.bits == 64:
        tables = [b.join(x.ty.with_lanes(2 * x.ty.lanes), [x, b.undef(x.ty) if x is y else y])]
    return b.make(b.machine.isa["G_TBL"], ty, [indexes, *tables])


def legalize_shuffle(b: Legalizer, i: Instr) -> Reg | None:
    """One that changes the length becomes one that does not, or a half of a register."""
    x, y, mask, count = i.reg(0), i.reg(1), mask_of(i), i.reg(0).ty.lanes
    if x.ty is i.ty:
        return i.dest
    starts = {n - at for at, n in enumerate(mask) if n >= 0}
    if len(mask) < count:
        start = min(starts) if len(starts) == 1 else -1
        if start >= 0 and start % len(mask) == 0:
            return b.subvector(x if start < count else y, start % count, len(mask))
        return b.default(i)
    spread = [n + count * (n >= count) for n in mask]
    if starts == {0} or search(tuple(spread), x.ty.lane_bits, 2) is None:
        return b.default(i)
    x, y = [b.join(i.ty, [each, b.undef(each.ty)]) for each in (x, y)]
    return b.shuffle(x, y, spread)


def build_vector(b: Builder, i: Instr) -> Reg:
    """It starts from what gives the most lanes at once: a shuffle, a constant or a splat."""
    ty, lanes = i.ty, i.regs()
    wanted = {at: lane for at, lane in enumerate(lanes) if not lane.undefined}
    sources: list[Reg] = []
    mask = [-1] * ty.lanes
    for at, lane in wanted.items():
        taken = lane.made_by(G.EXTRACT_VECTOR_ELT)
        if taken is not None and taken.reg(0).ty is ty and taken.reg(1).constant:
            if taken.reg(0) not in sources and len(sources) < 2:
                sources.append(taken.reg(0))
            if taken.reg(0) in sources:
                mask[at] = sources.index(taken.reg(0)) * ty.lanes + taken.reg(1).value
    moved, constants = [at for at in wanted if mask[at] >= 0], [at for at in wanted if wanted[at].constant]
    commonest = Counter(wanted.values()).most_common(1)[0][0] if wanted else lanes[0]
    repeats = [at for at in wanted if wanted[at] is commonest]
    done = max(repeats, constants, moved, key=len)
    if len(done) < 2:
        result, done = b.undef(ty), []
    elif done is moved:
        result = b.shuffle(sources[0], sources[-1], mask)
    elif done is constants or commonest.constant:
        result = b.bits(ty, pack([lanes[at if at in done else done[0]].value for at in range(ty.lanes)], ty))
    else:
        result = b.make(b.machine.isa["G_DUP"], ty, [commonest])
    for at, lane in wanted.items():
        if at not in done:
            result = b.make(G.INSERT_VECTOR_ELT, ty, [result, lane, b.const(b.fn.word, at)])
    return result
