"""Translates the generic intrinsics that work across the lanes of a vector. Names are as in `intrinsics`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, S16, low_level, pointer
from pyllc.support.errors import unsupported

REDUCTIONS: Final = {
    "add": G.ADD, "mul": G.MUL, "and": G.AND, "or": G.OR, "xor": G.XOR, "smin": G.SMIN, "smax": G.SMAX, "umin": G.UMIN,
    "umax": G.UMAX, "fmin": G.FMINNUM, "fmax": G.FMAXNUM, "fminimum": G.FMINIMUM, "fmaximum": G.FMAXIMUM,
    "fadd": G.FADD, "fmul": G.FMUL,
}  # fmt: skip
HISTOGRAMS: Final = {
    f"experimental.vector.histogram.{name}": op
    for name, op in [("add", G.ADD), ("uadd.sat", G.UADDSAT), ("umax", G.UMAX), ("umin", G.UMIN)]
}
FACTORS: Final = range(2, 9)


def _reduced(b: Builder, op: Opcode, vector: Reg) -> Reg:
    return b.make(G.VECREDUCE, vector.ty.element, [op.name, vector]) if vector.ty.vector else vector


def _reduce(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """A reduction, perhaps onto a starting value. Floats are added in order, unless they may be reassociated."""
    op, vector, total = REDUCTIONS[name.rpartition(".")[2]], args[-1], args[0]
    if i.type.element is types.BFLOAT:
        raise unsupported("a reduction of bfloat")
    if len(args) == 1:
        return [_reduced(b, op, vector)]
    if "partial" in name:
        parts = [b.subvector(vector, start, total.ty.lanes) for start in range(0, vector.ty.lanes, total.ty.lanes)]
    else:
        parts = [_reduced(b, op, vector)] if "reassoc" in i.words or "fast" in i.words else b.lanes(vector)
    for part in parts:
        total = b.binary(op, total, part)
    return [total]


def _interleave(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`interleaveN` of N vectors, or `deinterleaveN` of one."""
    factor, x, count = int(name[-1]), args[0], args[0].ty.lanes
    if len(args) == 1:
        return [b.shuffle(x, x, list(range(start, count, factor))) for start in range(factor)]
    mask = [n // factor + n % factor * count for n in range(factor * count)]
    if factor == 2:
        return [b.shuffle(x, args[1], mask)]
    whole = b.join(x.ty.with_lanes(factor * count), args)
    return [b.shuffle(whole, whole, mask)]


def _rearrange(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """`reverse`, `extract`, `insert` and the splices are all shuffles."""
    x, count = args[0], args[0].ty.lanes
    lanes = range(count)
    if name == "vector.reverse":
        return [b.shuffle(x, x, list(lanes)[::-1])]
    start = args[-1].value
    if name == "vector.extract":
        return [b.shuffle(x, x, list(range(start, start + i.type.count)))]
    if name != "vector.insert":
        return [b.shuffle(x, args[1], [n + (start if name.endswith("left") else count - start) for n in lanes])]
    part = args[1]
    spread = b.shuffle(part, part, [n - start if 0 <= n - start < part.ty.lanes else -1 for n in lanes])
    return [b.shuffle(x, spread, [n + count if 0 <= n - start < part.ty.lanes else n for n in lanes])]


def lane_numbers(b: Builder, ty: LLT) -> Reg:
    """The vector in which each lane holds its number."""
    return b.join(ty, [b.const(ty.element, n) for n in range(ty.lanes)])


def _lane_mask(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    left = b.binary(G.USUBSAT, args[1], args[0])
    if i.type.count > 1 << left.ty.bits:  # The lanes' numbers must not wrap.
        left = b.zext(left, S16)
    ty = left.ty.with_lanes(i.type.count)
    return [b.icmp("ult", lane_numbers(b, ty), b.join(ty, [left] * ty.lanes))]


def _first_set(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """The number of the first lane that is not zero, or the count of lanes."""
    x = args[0]
    ty = x.ty.with_lane_bits(8 if x.ty.lanes < 256 else 16)
    numbers = b.select(x if x.ty.lane_bits == 1 else b.icmp("ne", x, 0), lane_numbers(b, ty), ty.lanes)
    return [b.zext(_reduced(b, G.UMIN, numbers), low_level(i.type, b.fn.module.layout))]


def _last_active(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    data, mask, found = args
    for enabled, lane in zip(b.lanes(mask), b.lanes(data), strict=True):
        found = b.select(enabled, b.zext(lane, found.ty), found)
    return [found]


def _compress(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Puts each enabled lane in the next free one of the result."""
    data, mask, result = args
    if not data.ty.vector:
        return [b.select(mask, data, result)]
    result, free = b.unary(G.FREEZE, result), b.const(b.fn.word, 0)
    for enabled, lane in zip(b.lanes(b.unary(G.FREEZE, mask)), b.lanes(data), strict=True):
        result = b.select(enabled, b.make(G.INSERT_VECTOR_ELT, data.ty, [result, lane, free]), result)
        free = b.add(free, b.zext(enabled, free.ty))
    return [result]


def _match(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    data, wanted, mask = args
    found = b.const(mask.ty, 0)
    for lane in b.lanes(wanted):
        found = b.or_(found, b.icmp("eq", data, b.join(data.ty, [lane] * data.ty.lanes)))
    return [b.and_(found, mask)]


def _pointer(b: Builder, address: Reg, space: int) -> Reg:
    return b.zext(address, pointer(space, b.fn.module.layout.pointer_bits(space)))


def _histogram(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """Updates one lane's counter after another, as several may name the same one."""
    addresses, amount, mask = args
    size, space = amount.ty.bytes, i.operands[1].type.element.space
    access = Memory(size, b.fn.module.layout.align(i.operands[2].type), space)
    for enabled, address in zip(b.lanes(mask), b.lanes(addresses), strict=True):
        update, after = b.fn.new_block(), b.fn.new_block()
        b.branch(enabled, update, after)
        b.at_end(update)
        pointer = _pointer(b, address, space)
        b.store(b.binary(HISTOGRAMS[name], b.load(amount.ty, pointer, access), amount), pointer, access)
        b.jump(after)
        b.at_end(after)
    return []


def _masked(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """A masked load or store, with a branch around each lane's access."""
    kind = name.rpartition(".")[2]
    loads = kind in ("load", "gather", "expandload")
    data, address, mask = (args[2], args[0], args[1]) if loads else (args[0], args[1], args[2])
    assert i.signature is not None
    align = int(i.signature.attributes[0 if loads else 1].get("align") or "1")
    size = data.ty.lane_bits // 8
    packed = kind.startswith(("expand", "compress"))
    lanes = b.lanes(data)
    if data.ty.lane_bits % 8:
        raise unsupported(f"llvm.{name} of lanes that are not whole bytes")
    space = i.operands[1 if loads else 2].type.element.space
    for n, enabled in enumerate(b.lanes(mask)):
        start, access, after = b.block, b.fn.new_block(), b.fn.new_block()
        if kind in ("gather", "scatter"):
            pointer = _pointer(b, b.lane(address, n), space)
            mem = Memory(size, align, space)
        else:
            pointer = b.offset(address, 0 if packed else n * size)
            mem = Memory(0, align, space).part(size, size)
        if packed:
            address = b.offset(address, b.mul(b.zext(enabled, b.fn.word), size))
        b.branch(enabled, access, after)
        b.at_end(access)
        loaded = b.load(lanes[n].ty, pointer, mem) if loads else None
        if loaded is None:
            b.store(lanes[n], pointer, mem)
        b.jump(after)
        b.at_end(after)
        if loaded is not None:
            lanes[n] = b.phi(loaded.ty, [lanes[n], start, loaded, access]).dest
    return [b.join(data.ty, lanes)] if loads else []


# It gets the builder, the intrinsic's name, the call and its arguments' values, and gives its result's.
Handler = Callable[[Builder, str, ir.Instruction, list[Reg]], list[Reg]]
_GROUPS: Final[list[tuple[list[str], Handler]]] = [
    ([f"vector.reduce.{name}" for name in REDUCTIONS], _reduce),
    (["vector.partial.reduce.add", "vector.partial.reduce.fadd"], _reduce),
    ([f"vector.{name}{factor}" for name in ("interleave", "deinterleave") for factor in FACTORS], _interleave),
    ([f"vector.{name}" for name in "reverse extract insert splice.left splice.right".split()], _rearrange),
    (["stepvector"], lambda b, name, i, args: [lane_numbers(b, low_level(i.type, b.fn.module.layout))]),
    (["experimental.vector.compress"], _compress),
    (["experimental.vector.match"], _match),
    (list(HISTOGRAMS), _histogram),
    (["get.active.lane.mask"], _lane_mask),
    (["experimental.cttz.elts"], _first_set),
    (["experimental.vector.extract.last.active"], _last_active),
    ([f"masked.{name}" for name in "load store gather scatter expandload compressstore".split()], _masked),
]
VECTOR_HANDLERS: Final = {name: handler for names, handler in _GROUPS for name in names}
