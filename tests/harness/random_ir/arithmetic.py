"""Steps that compute on integers, vectors and floats. None of them can make poison or trap."""

from harness.random_ir.builder import PREDICATES, Builder
from harness.random_ir.values import DOUBLE, FLOAT, I1, I32, VECTORS, Type, Value, edge_number, scalar_type, signed

BINARY = ["add", "sub", "mul", "and", "or", "xor"]
SHIFTS = ["shl", "lshr", "ashr"]
EXTREMES = ["smin", "smax", "umin", "umax"]
SATURATING = ["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]
FLOAT_BINARY = ["fadd", "fsub", "fmul", "fdiv"]
FLOAT_PREDICATES = ["oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"]


def shift_amount(b: Builder, ty: Type) -> Value:
    """A variable that is less than the width."""
    if b.chance(0.8):
        return b.binary("and", b.variable(ty), (1 << ty.bits.bit_length() - 1) - 1)
    return b.intrinsic("umin", ty, b.variable(ty), ty.constant(ty.bits - 1))


def constant_divisor(b: Builder, ty: Type) -> Value:
    number = signed(edge_number(b.random, ty.bits), ty.bits)
    return ty.constant(1 if number in (0, -1) else number)


def binary(b: Builder, x: Value) -> Value:
    operands = [x, b.operand(x.type)]
    if b.chance(0.25):
        operands.reverse()
    return b.binary(b.one_of(*BINARY), *operands)


def shift(b: Builder, x: Value) -> Value:
    amount = b.random.randrange(x.type.bits) if b.chance(0.65) else shift_amount(b, x.type)
    return b.binary(b.one_of(*SHIFTS), x, amount)


def resize(b: Builder, x: Value) -> Value:
    if x.type.lanes:
        return b.resize(x, b.one_of(*(ty.bits for ty in VECTORS if ty.lanes == x.type.lanes)))
    return b.resize(x, (b.scalar_type() if b.chance(0.6) else scalar_type(b.random)).bits)


def compare(b: Builder, x: Value) -> Value:
    return b.compare(b.one_of(*PREDICATES), x, b.operand(x.type))


def select(b: Builder, x: Value) -> Value:
    condition = b.condition() if b.chance(0.5) else compare(b, x)
    return b.select(condition, *b.random.sample([x, b.operand(x.type)], 2))


def count_or_reorder(b: Builder, x: Value) -> Value:
    name = b.one_of("ctlz", "cttz", "abs", "abs", "ctpop", "bswap" if x.type.bits % 16 == 0 else "bitreverse")
    return b.intrinsic(name, x.type, x, *([I1.constant(0)] if name in ("ctlz", "cttz", "abs") else []))


def clamp(b: Builder, x: Value) -> Value:
    return b.intrinsic(b.one_of(*EXTREMES, *SATURATING), x.type, x, b.operand(x.type))


def funnel(b: Builder, x: Value) -> Value:
    low = x if b.chance(0.5) else b.operand(x.type)
    # Above 128 bits, llc for x86 gets a variable amount wrong or crashes on it.
    amount = b.constant(x.type) if x.type.bits > 128 else b.operand(x.type)
    return b.intrinsic(b.one_of("fshl", "fshr"), x.type, x, low, amount)


def three_way(b: Builder, x: Value) -> Value:
    return b.intrinsic(b.one_of("scmp", "ucmp"), x.type.integer(b.one_of(2, 8, 32)), x, b.operand(x.type))


# Each maps an integer to another. They are also safe on poison, which they pass on.
TRANSFORMS = [binary] * 7 + [shift] * 4 + [resize] * 3 + [compare, select] * 2
TRANSFORMS += [count_or_reorder, clamp, clamp, funnel, three_way]


def transform(b: Builder, x: Value) -> Value:
    return b.one_of(*TRANSFORMS)(b, x)


def integers(b: Builder) -> None:
    value = b.variable(b.integer_type())
    for _ in range(b.random.randint(1, 3)):
        value = transform(b, value)
    b.keep(value)


def division(b: Builder) -> None:
    ty = b.integer_type()
    if ty.bits == 1:  # Its only divisor is -1, which overflows.
        ty = I32
    divisor = constant_divisor(b, ty)
    if b.chance(0.4):
        variable = b.variable(ty)
        divisor = b.select(b.compare("ugt", b.binary("add", variable, 1), 1), variable, divisor)
    b.keep(b.binary(b.one_of("udiv", "sdiv", "urem", "srem"), b.variable(ty), divisor))


def overflow(b: Builder) -> None:
    ty = b.integer_type()
    name = b.one_of("s", "u") + b.one_of("add", "sub", "mul")
    for value in b.with_overflow(name, b.variable(ty), b.operand(ty)):
        b.keep(value)


def lanes(b: Builder) -> None:
    """Moves lanes into, out of and between vectors."""
    ty = b.one_of(*(b.vectors or VECTORS))
    vector, kind = b.variable(ty), b.one_of("insert", "extract", "shuffle", "reduce", "bitcast")
    if kind == "shuffle":
        mask = ", ".join(f"i32 {b.random.randrange(2 * ty.lanes)}" for _ in range(ty.lanes))
        b.keep(b.op(ty, f"shufflevector {vector}, {b.operand(ty)}, <{ty.lanes} x i32> <{mask}>"))
    elif kind == "reduce":
        b.keep(b.intrinsic("vector.reduce." + b.one_of("add", "and", "or", "xor", *EXTREMES), ty.element, vector))
    elif kind == "bitcast":
        whole = b.cast("bitcast", vector, Type(ty.bits * ty.lanes))
        b.keep(b.cast("bitcast", shift(b, whole), ty) if b.chance(0.5) else whole)
    else:
        index = I32.constant(b.random.randrange(ty.lanes))
        if b.chance(0.4):
            # In fewer bits, 16 lanes would be a divisor of 0.
            index = b.binary("urem", b.variable(b.scalar_type(at_least=5, at_most=64)), ty.lanes)
        b.keep(insert_or_extract(b, vector, index))


def insert_or_extract(b: Builder, vector: Value, index: Value) -> Value:
    if b.chance(0.5):
        return b.op(vector.type.element, f"extractelement {vector}, {index}")
    return b.op(vector.type, f"insertelement {vector}, {b.operand(vector.type.element)}, {index}")


def floats(b: Builder) -> None:
    """Only operations with one right result. Conversions stop at 64 bits, as Xtensa's libgcc does."""
    ty = b.float_type()
    integer = ty.integer(b.scalar_type(at_most=64).bits)
    x = b.cast(b.one_of("sitofp", "uitofp"), b.variable(integer), ty) if b.chance(0.3) else b.variable(ty)
    kind = b.one_of("binary", "binary", "sign", "extreme", "compare", "convert", "resize")
    if kind == "binary":
        b.keep(b.binary(b.one_of(*FLOAT_BINARY), x, b.operand(ty)))
    elif kind == "sign":
        b.keep(b.op(ty, f"fneg {x}") if b.chance(0.5) else b.intrinsic("fabs", ty, x))
    elif kind == "extreme":
        b.keep(b.intrinsic(b.one_of("minimum", "maximum"), ty, x, b.operand(ty)))
    elif kind == "compare":
        y = b.operand(ty)
        condition = b.compare(b.one_of(*FLOAT_PREDICATES), x, y)
        b.keep(b.select(condition, x, y) if b.chance(0.4) else condition)
    elif kind == "convert":
        b.keep(b.intrinsic(b.one_of("fptosi.sat", "fptoui.sat"), integer, x))
    else:
        opcode, other = ("fpext", DOUBLE) if ty.bits == 32 else ("fptrunc", FLOAT)
        b.keep(b.cast(opcode, x, other._replace(lanes=ty.lanes)))
