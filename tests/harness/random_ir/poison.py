"""Steps that make poison on some inputs, compute with it, and then stop it.

A source gives a value and a condition `sound`, which is never poison itself. In each lane where `sound` holds, the
value is not poison. A stop lets the value reach the results only there.
"""

from harness.random_ir import arithmetic, inputs
from harness.random_ir.builder import PREDICATES, Builder
from harness.random_ir.values import I1, I8, I16, I32, VECTORS, Type, Value, signed

Risk = tuple[Value, Value]  # A value, and where it is sound.


def wrapping(b: Builder) -> Risk:
    ty, opcode, sign = b.integer_type(), b.one_of("add", "add", "sub", "sub", "mul"), b.one_of("s", "u")
    x, y = b.variable(ty), b.operand(ty)
    _, overflowed = b.with_overflow(sign + opcode, x, y)
    return b.binary(f"{opcode} n{sign}w", x, y), b.binary("xor", overflowed, -1)


def shifted_out(b: Builder) -> Risk:
    ty = b.integer_type()
    x = b.variable(ty)
    amount = b.random.randrange(ty.bits) if b.chance(0.6) else arithmetic.shift_amount(b, ty)
    opcode, flag, back = b.one_of(
        ("shl", "nuw", "lshr"), ("shl", "nsw", "ashr"), ("lshr", "exact", "shl"), ("ashr", "exact", "shl")
    )
    sound = b.compare("eq", b.binary(back, b.binary(opcode, x, amount), amount), x)
    return b.binary(f"{opcode} {flag}", x, amount), sound


def shifted_too_far(b: Builder) -> Risk:
    ty = b.integer_type()
    amount = b.variable(ty)
    if b.chance(0.15):
        amount = ty.constant(ty.bits + b.one_of(0, 1, 32))
    x = b.partly_known(b.variable(ty)) if b.chance(0.5) else b.operand(ty)
    return b.binary(b.one_of(*arithmetic.SHIFTS), x, amount), b.compare("ule", amount, ty.bits - 1)


def inexact_division(b: Builder) -> Risk:
    ty, sign = b.scalar_type(at_least=5, at_most=64), b.one_of("s", "u")
    x, divisor = b.variable(ty), b.one_of(2, 3, 4, 6, 8, 12, -2, -3)
    return b.binary(f"{sign}div exact", x, divisor), b.compare("eq", b.binary(f"{sign}rem", x, divisor), 0)


def overlapping_or(b: Builder) -> Risk:
    ty = b.integer_type()
    x, y = b.variable(ty), b.operand(ty)
    return b.binary("or disjoint", x, y), b.compare("eq", b.binary("and", x, y), 0)


def negative(b: Builder) -> Risk:
    ty = b.scalar_type(at_most=64)
    x = b.variable(ty)
    if b.chance(0.2):
        return b.cast("uitofp nneg", x, b.float_type().element), b.compare("sge", x, 0)
    wider = Type(b.one_of(*(bits for bits in (16, 32, 64, ty.bits + 7) if bits > ty.bits)))
    return b.cast("zext nneg", x, wider), b.compare("sge", x, 0)


def signs_differ(b: Builder) -> Risk:
    ty = b.integer_type()
    x, y = b.variable(ty), b.operand(ty)
    return b.compare("samesign " + b.one_of(*PREDICATES), x, y), b.compare("sge", b.binary("xor", x, y), 0)


def truncated(b: Builder) -> Risk:
    ty = b.one_of(I8, I32, b.integer_type())
    ty = ty.integer(max(ty.bits, 2))
    x = b.variable(ty)
    bits = b.one_of(1, b.random.randrange(1, ty.bits), *(bits for bits in (8, 16, 32) if bits < ty.bits))
    if b.chance(0.6):
        return b.cast("trunc nuw", x, ty.integer(bits)), b.compare("ult", x, 1 << bits)
    sound = b.compare("ult", b.binary("add", x, 1 << bits - 1), 1 << bits)
    return b.cast("trunc nsw", x, ty.integer(bits)), sound


def excluded_operand(b: Builder) -> Risk:
    ty, name = b.integer_type(), b.one_of("ctlz", "cttz", "abs")
    x, excluded = b.variable(ty), 1 << ty.bits - 1 if name == "abs" else 0
    return b.intrinsic(name, ty, x, I1.constant(1)), b.compare("ne", x, excluded)


def missing_lane(b: Builder) -> Risk:
    ty = b.one_of(*(b.vectors or VECTORS))
    index = b.variable(b.scalar_type(at_least=4, at_most=64))
    if b.chance(0.15):
        index = I32.constant(ty.lanes + b.one_of(0, 1, 1000))
    value = arithmetic.insert_or_extract(b, b.variable(ty), index)
    return value, b.compare("ult", index, ty.lanes)


def not_finite(b: Builder) -> Risk:
    ty, flags = b.float_type(), b.one_of("nnan", "nnan", "ninf", "nnan ninf")
    x, y = b.variable(ty), b.operand(ty)
    if b.chance(0.5):
        opcode = b.one_of(*arithmetic.FLOAT_BINARY[:3])
        value, witness = b.binary(f"{opcode} {flags}", x, y), b.binary(opcode, x, y)
    else:
        value = b.compare(f"{flags} {b.one_of(*arithmetic.FLOAT_PREDICATES)}", x, y)
        witness = b.binary("fadd", x, y)
        if b.chance(0.4):
            value = b.op(ty, f"select {flags} {value}, {x}, {y}")
    # A sum or a product is finite only if its operands are, and only a finite number less itself is not a NaN.
    if "ninf" in flags:
        witness = b.binary("fsub", witness, witness)
    return value, b.compare("ord", witness, witness)


def float_too_large(b: Builder) -> Risk:
    source, ty = b.float_type().element, b.scalar_type(at_most=64)
    x = b.variable(source)
    opcode, low, high = b.one_of(("fptosi", -(2 ** (ty.bits - 1)), 2 ** (ty.bits - 1)), ("fptoui", 0, 2**ty.bits))
    above, below = b.compare("oge", x, Value(source, f"{low}.0")), b.compare("olt", x, Value(source, f"{high}.0"))
    return b.cast(opcode, x, ty), b.binary("and", above, below)


def outside_range(b: Builder) -> Risk:
    """A load, a call's result or a parameter that breaks its promised range."""
    kind = b.one_of("load", "result", "parameter")
    ty = b.one_of(I8, I8, I16, I32, Type(64)) if kind == "load" else b.scalar_type(at_least=2)
    low, length = b.one_of(0, 0, 0, 1, -1, -4), b.one_of(2, 2, 1 << b.random.randrange(ty.bits))
    first, end = signed(low, ty.bits), signed(low + length, ty.bits)
    if kind == "load":
        pointer = b.address(b.random.randrange(inputs.SLOTS) * inputs.SLOT_SIZE)
        value = b.op(ty, f"load {ty}, ptr {pointer}, align 8, !range !{{{ty} {first}, {ty} {end}}}")
        x = b.op(ty, f"load volatile {ty}, ptr {pointer}, align 8")
    else:
        x, callee, promise = b.variable(ty), b.fresh(f"@{b.name}.range"), f"range({ty} {first}, {end})"
        result, parameter = (promise, "") if kind == "result" else (b.one_of("zeroext", "signext"), promise)
        b.callees.append(f"define {result} {ty} {callee}({ty} {parameter} %x) nounwind {{\n  ret {ty} %x\n}}")
        value = b.op(ty, f"call {result} {ty} {callee}({ty} {parameter} {x.name})")
    return value, b.compare("ult", b.binary("sub", x, low) if low else x, length)


def outside_object(b: Builder) -> Risk:
    """An address that leaves its object or wraps. It is compared, or loaded from where it is sound."""
    index, element = b.variable(b.scalar_type(at_least=8)), b.one_of(I8, I16, I32)
    flags = b.one_of("inbounds", "nusw", "nuw", "inbounds nuw")
    pointer = b.define(f"getelementptr {flags} {element}, ptr %m, {index}")
    sound = b.compare("ult", index, 32)
    if b.chance(0.5):
        predicate = b.one_of("eq", "ne", "ult", "uge")
        return b.op(I1, f"icmp {predicate} ptr {pointer}, {b.address(b.one_of(0, 4, 8))}"), sound
    return b.load(element, b.define(f"select {sound}, ptr {pointer}, ptr %m"), element.size), sound


def literal(b: Builder) -> Risk:
    ty, sound = b.integer_type(), b.condition()
    return b.select(sound, b.variable(ty), Value(ty, b.one_of("poison", "undef"))), sound


SOURCES = [wrapping, wrapping, shifted_out, shifted_out, shifted_too_far, shifted_too_far, inexact_division]
SOURCES += [overlapping_or, negative, signs_differ, truncated, truncated, truncated, excluded_operand, missing_lane]
SOURCES += [not_finite, float_too_large, outside_range, outside_range, outside_object, literal]


def stop_by_select(b: Builder, value: Value, sound: Value) -> None:
    """Between booleans, a constant as the other choice makes a logical `and` or `or`."""
    other = b.constant(value.type) if value.type.bits == 1 else b.operand(value.type)
    if b.chance(0.5):
        b.keep(b.select(sound, value, other))
    else:
        b.keep(b.select(b.binary("xor", sound, -1), other, value))


def stop_by_logic(b: Builder, value: Value, sound: Value) -> None:
    if value.type.bits > 1:
        value = arithmetic.compare(b, b.bits_of(value))
    stop_by_select(b, value, sound)


def stop_by_branch(b: Builder, value: Value, sound: Value) -> None:
    if sound.type.lanes:
        sound = b.intrinsic("vector.reduce.and", I1, sound)
    other = b.operand(value.type)
    before, taken, after = b.block, b.fresh("sound"), b.fresh("join")
    b.emit(f"br {sound}, label %{taken}, label %{after}")
    b.start(taken)
    with b.scope():
        if b.chance(0.5):
            b.keep(value)
            b.maybe_step(0.7)
    last = b.block
    b.emit(f"br label %{after}")
    b.start(after)
    b.keep(b.phi([(value, last), (other, before)]))


def stop_by_freeze(b: Builder, value: Value, sound: Value) -> None:
    """Asks the same question of a frozen value and of a copy that went through memory, and reports the difference.

    That is zero whatever the value froze to, unless the compiler still believes what the flags promised, leaves stray
    bits above a narrow value, or gives two uses different values.
    """
    frozen = b.op(value.type, f"freeze {value}")
    if b.chance(0.3):
        stop_by_select(b, frozen, sound)
    ty = value.type.integer(value.type.bits)
    bits = b.cast("bitcast", frozen, ty) if value.type.is_float else frozen
    copy = b.hide(bits)()
    wider, extension = b.one_of(32, 64) if ty.bits < 32 else ty.bits + 8, b.one_of("zext", "sext")
    opcode, amount = b.one_of(*arithmetic.SHIFTS), b.random.randrange(ty.bits)
    predicate, constant = b.one_of(*PREDICATES), b.constant(ty)
    question = b.one_of(
        lambda x: b.resize(x, wider, extension),
        lambda x: b.resize(x, wider, extension),
        lambda x: b.binary(opcode, x, amount),
        lambda x: b.binary("and", x, constant),
        lambda x: b.binary("and", x, (2 << amount) - 1),
        lambda x: b.resize(b.resize(x, amount + 1), ty.bits, extension),
        lambda x: b.compare(predicate, x, constant),
    )
    b.report(b.binary(b.one_of("xor", "sub"), question(bits), question(copy)))


def boolean(b: Builder) -> Risk:
    """A boolean that is unpacked from a wider tag, as in Rust's `Option<bool>`."""
    tag = b.variable(b.one_of(I8, I8, I32, b.scalar_type(at_least=2)))
    kind = b.one_of("nuw", "nuw", "nsw", "shifted")
    if kind == "nsw":
        return b.cast("trunc nsw", tag, I1), b.compare("ult", b.binary("add", tag, 1), 2)
    if kind == "shifted":
        top = b.binary("shl nuw", tag, tag.type.bits - 1)
        return b.compare(b.one_of("ne", "slt"), top, 0), b.compare("ult", tag, 2)
    return b.cast("trunc nuw", tag, I1), b.compare("ult", tag, 2)


def logical(b: Builder) -> None:
    """A logical `and` or `or` of a poisoned boolean, which must not become a bitwise one, and then its number."""
    value, sound = b.one_of(boolean, boolean, boolean, signs_differ)(b)
    if b.chance(0.3):
        value = b.binary(b.one_of("and", "or", "xor"), value, b.operand(value.type))
    if b.chance(0.5):
        stopped = b.select(sound, value, value.type.constant(0))
    else:
        stopped = b.select(b.binary("xor", sound, -1), value.type.constant(1), value)
    b.keep(b.resize(stopped, b.one_of(1, 8, 32, 64)))


def poison(b: Builder) -> None:
    value, sound = b.one_of(*SOURCES)(b)
    if not value.type.is_float:
        for _ in range(b.one_of(0, 0, 1, 1, 2)):
            value = arithmetic.transform(b, value)
    stop = b.one_of(stop_by_select, stop_by_select, stop_by_logic, stop_by_branch, stop_by_freeze, stop_by_freeze)
    stop(b, value, sound)
