"""Turns G_SHUFFLE_VECTOR and G_BUILD_VECTOR into the pseudos of lanes.rules."""

from __future__ import annotations

from collections import Counter
from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.fold import pack
from pyllc.mir.types import LLT, S32, vector
from pyllc.targets.aarch64.rules.permutes import ANY, Mask, Step, search

# The longest sequences that beat `tbl`, which takes three instructions with the load of its indexes, and a fourth to
# put two operands in neighbouring registers.
MOST_STEPS_FOR_ONE: Final = 2
MOST_STEPS_FOR_TWO: Final = 3
NO_BYTE: Final = 255  # An index of `tbl` that lies outside every table.


def scalar_in(x: Reg, lane: int) -> tuple[Reg] | None:
    """The value that was put in a lane, if it is known."""
    while (insert := x.made_by(G.INSERT_VECTOR_ELT)) is not None and insert.reg(2).constant:
        if insert.reg(2).value == lane:
            return (insert.reg(1),)
        x = insert.reg(0)
    inst = x.inst
    if inst is None:
        return None
    if inst.op.name == "G_DUP":
        return (inst.reg(0),)
    return (inst.reg(lane),) if inst.op is G.BUILD_VECTOR else None


def _simplified_mask(x: Reg, y: Reg, mask: Mask) -> Mask:
    """The mask without the lanes of an undefined operand, and without those of `y` if that is `x` again."""
    count, lanes = x.ty.lanes, []
    for lane in mask:
        source = x if lane < count else y
        if lane < 0 or source.undefined:
            lanes.append(ANY)
        else:
            lanes.append(lane % count if x == y else lane)
    return tuple(lanes)


def permute(b: Builder, x: Reg, y: Reg, mask: Mask) -> Reg:
    """Lowers a shuffle whose operands have the type of its result."""
    ty, count = x.ty, x.ty.lanes
    mask = _simplified_mask(x, y, mask)
    wanted = {lane for lane in mask if lane != ANY}
    if not wanted:
        return b.undef(ty)

    # A shuffle of one operand has it as both `x` and `y`, and names the lanes of `x`.
    if min(wanted) >= count:
        x = y
        mask = _simplified_mask(x, y, mask)
    elif max(wanted) < count:
        y = x

    if len(wanted) == 1:
        scalar = scalar_in(x, max(mask))
        if scalar is not None:
            return b.make(b.machine.isa["G_DUP"], ty, [scalar[0]])
    step = search(mask, ty.lane_bits, MOST_STEPS_FOR_ONE if x == y else MOST_STEPS_FOR_TWO)
    result = _table_lookup(b, x, y, mask) if step is None else _emit_steps(b, step, [x, y])
    return b.bitcast(result, ty)


def _emit_steps(b: Builder, step: Step, operands: list[Reg]) -> Reg:
    """Emits a step, after those that it reads."""
    how = step.permute
    if how is None or step.left is None or step.right is None:
        return operands[step.source]
    op = b.machine.isa[f"G_{how.name}"]
    ty = vector(operands[0].ty.bits // how.bits, how.bits)
    left = b.bitcast(_emit_steps(b, step.left, operands), ty)
    if how.name.startswith("REV"):
        return b.make(op, ty, [left])
    if how.name == "DUPLANE":
        return b.make(op, ty, [left, how.from_lane])
    right = left if step.right is step.left else b.bitcast(_emit_steps(b, step.right, operands), ty)
    if how.inserts:
        return b.make(op, ty, [left, how.to_lane, right, how.from_lane])
    if how.name == "EXT":
        return b.make(op, ty, [left, right, b.const(S32, how.from_lane * how.bits // 8)])
    return b.make(op, ty, [left, right])


def _table_lookup(b: Builder, x: Reg, y: Reg, mask: Mask) -> Reg:
    """Any shuffle, by `tbl`. A table is made of whole registers, so two halves share one."""
    size = x.ty.lane_bits // 8
    ty = vector(x.ty.bytes, 8)
    positions = [NO_BYTE if lane == ANY else lane * size + byte for lane in mask for byte in range(size)]
    indexes = b.bits(ty, pack(positions, ty))
    if x.ty.bits == 64:
        tables = [b.join(x.ty.with_lanes(2 * x.ty.lanes), [x, b.undef(x.ty) if x == y else y])]
    else:
        tables = [x] if x == y else [x, y]
    return b.make(b.machine.isa["G_TBL"], ty, [indexes, *tables])


def build_vector(b: Builder, inst: Instr) -> Reg:
    """Lowers a G_BUILD_VECTOR: makes as many lanes as it can at once, and inserts the others one by one."""
    wanted = {at: value for at, value in enumerate(inst.regs()) if not value.undefined}
    result, filled = _starting_vector(b, inst.ty, wanted)
    for at, value in wanted.items():
        if at not in filled:
            result = b.make(G.INSERT_VECTOR_ELT, inst.ty, [result, value, b.const(b.fn.word, at)])
    return result


def _starting_vector(b: Builder, ty: LLT, wanted: dict[int, Reg]) -> tuple[Reg, list[int]]:
    """The splat, the constant or the shuffle that has the most of the wanted lanes, and which lanes those are."""
    if len(wanted) < 2:
        return b.undef(ty), []
    commonest = Counter(wanted.values()).most_common(1)[0][0]
    repeated = [at for at, value in wanted.items() if value == commonest]
    constant = [at for at, value in wanted.items() if value.constant]
    sources, mask = _as_shuffle(ty, wanted)
    shuffled = [at for at in wanted if mask[at] != ANY]

    filled = max(repeated, constant, shuffled, key=len)
    if len(filled) < 2:
        return b.undef(ty), []
    if filled is shuffled:
        return b.shuffle(sources[0], sources[-1], mask), filled
    if filled is repeated and not commonest.constant:
        return b.make(b.machine.isa["G_DUP"], ty, [commonest]), filled
    values = [wanted[filled[0]].value] * ty.lanes  # The lanes that do not matter may as well make it a splat.
    for at in filled:
        values[at] = wanted[at].value
    return b.bits(ty, pack(values, ty)), filled


def _as_shuffle(ty: LLT, wanted: dict[int, Reg]) -> tuple[list[Reg], list[int]]:
    """The first two vectors of this type that wanted lanes were extracted from, and the mask that takes those lanes."""
    sources: list[Reg] = []
    mask = [ANY] * ty.lanes
    for at, value in wanted.items():
        extract = value.made_by(G.EXTRACT_VECTOR_ELT)
        if extract is None:
            continue
        source, lane = extract.reg(0), extract.reg(1)
        if source.ty is not ty or not lane.constant:
            continue
        if source not in sources and len(sources) < 2:
            sources.append(source)
        if source in sources:
            mask[at] = sources.index(source) * ty.lanes + lane.value
    return sources, mask
