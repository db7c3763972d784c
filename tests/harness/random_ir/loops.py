"""Steps that loop a few times, with counters and scaled addresses that wrap."""

import operator
from dataclasses import dataclass

from harness.random_ir.builder import PREDICATES, Builder
from harness.random_ir.inputs import SCRATCH_AT, SCRATCH_SIZE
from harness.random_ir.values import I8, I16, I32, I64, Type, Value, edge_number, signed

MAX_TRIPS = 7  # From the middle of the scratch area, this many steps of an element stay within it.


@dataclass
class Counter:
    """A counter's operands, as text. The loop goes on while `predicate` holds between the counter and `bound`."""

    type: str
    start: str
    step: str
    bound: str
    predicate: str = "ne"
    flags: str = ""
    tests_next: bool = True  # Whether the test reads the counter after its step.


def holds(predicate: str, left: int, right: int, bits: int) -> bool:
    if predicate[0] == "s":
        return getattr(operator, predicate[1:])(signed(left, bits), signed(right, bits))
    return getattr(operator, predicate.removeprefix("u"))(left % 2**bits, right % 2**bits)


def constant_counter(b: Builder, ty: str, bits: int, start: int, step: int, spelling: str = "{}") -> Counter:
    """A counter with any exit test that ends it in time, and any flags that only its unused last step may break."""
    tests_next = b.chance(0.7)
    tested = [start + step * (trip + tests_next) for trip in range(MAX_TRIPS)]
    bound = b.one_of(*tested[1:])
    ending = [p for p in PREDICATES if not all(holds(p, value, bound, bits) for value in tested)]
    predicate = b.one_of("ne", b.one_of(*(p for p in ending if holds(p, tested[0], bound, bits)), "ne"))
    last_trip = next(trip for trip, value in enumerate(tested) if not holds(predicate, value, bound, bits))
    steps = last_trip + tests_next
    flags = ""
    if start % 2**bits + steps * (step % 2**bits) < 2**bits and b.chance(0.6):
        flags += "nuw "
    if signed(start, bits) + steps * signed(step, bits) == signed(start + steps * step, bits) and b.chance(0.6):
        flags += "nsw "
    numbers = (spelling.format(signed(number, bits)) for number in (start, step, bound))
    return Counter(ty, *numbers, predicate, flags, tests_next)


def variable_counter(b: Builder, ty: Type, step: int) -> Counter:
    start = b.operand(ty)
    trips = b.binary("add", b.binary("and", b.variable(ty), 3), 1)
    bound = b.binary("add", start, b.binary("mul", trips, step))
    return Counter(str(ty), start.name, ty.constant(step).name, bound.name)


def repeat(b: Builder, counter: Counter, element: Type, address, writes: bool) -> None:
    """Writes a loop that sums the elements at `address(counter's name)`, and carries two values that may swap."""
    ty = b.scalar_type()
    initial = [b.operand(ty) for _ in range(b.one_of(1, 1, 2))]
    before, head, after = b.block, b.fresh("loop"), b.fresh("done")
    index, carried = b.fresh("%i"), [Value(ty, b.fresh("%carried")) for _ in initial]
    b.emit(f"br label %{head}")
    b.start(head)
    phis_at = len(b.lines)
    with b.scope():
        b.pool += carried
        pointer = address(index)
        loaded = b.load(element, pointer, element.size)
        if writes:
            b.emit(f"store {b.binary('add', loaded, b.one_of(1, 3, -7))}, ptr {pointer}, align {element.size}")
        b.maybe_step(0.35)
        total = b.binary(b.one_of("add", "sub"), b.resize(loaded, ty.bits), carried[0])
        if any(value.type == ty for value in b.unused):
            total = b.binary("xor", total, b.variable(ty))
    following = b.define(f"add {counter.flags}{counter.type} {index}, {counter.step}")
    tested = following if counter.tests_next else index
    more = b.define(f"icmp {counter.predicate} {counter.type} {tested}, {counter.bound}")
    if b.chance(0.15):  # A second way out, which the data decides.
        early = b.compare(b.one_of("ne", "ugt"), loaded, b.constant(element))
        more = b.define(b.one_of(f"and i1 {more}, {early.name}", f"select i1 {more}, {early}, i1 false"))
    b.emit(f"br i1 {more}, label %{head}, label %{after}")
    phis = [f"  {index} = phi {counter.type} [{counter.start}, %{before}], [{following}, %{b.block}]"]
    for value, first, later in zip(carried, initial, [*carried[1:], total], strict=True):
        phis.append(f"  {value.name} = phi {ty} [{first.name}, %{before}], [{later.name}, %{b.block}]")
    b.lines[phis_at:phis_at] = phis
    b.start(after)
    b.keep(total)
    if counter.type != "iPTR" and b.chance(0.3):
        b.keep(Value(Type(int(counter.type[1:])), tested))
    if b.chance(0.3):
        b.keep(carried[-1])


def wrapping_address(b: Builder) -> None:
    """The counter is as wide as a pointer, and scaling shifts its top bits out of the address."""
    element = b.one_of(I16, I32, I32)
    lost = 2**32 // element.size
    start = b.random.randrange(element.size) * lost * b.one_of(0, 1)
    step = b.random.randrange(element.size) * lost + b.one_of(0, 0, 1, -1) or lost
    counter = constant_counter(b, "iPTR", 32, start, step, spelling="PTR({})")
    base = b.address(SCRATCH_AT + SCRATCH_SIZE // 2)
    repeat(b, counter, element, lambda i: b.define(f"getelementptr {element}, ptr {base}, iPTR {i}"), writes=True)


def narrow_index(b: Builder) -> None:
    """The counter is so narrow that all its values index the memory, extended either way."""
    element = b.one_of(I8, I8, I16, I32)
    ty = Type(b.one_of(9 - element.size.bit_length(), b.random.randint(3, 6)))
    counter, base = any_counter(b, ty, b.one_of(1, -1, 3, edge_number(b.random, ty.bits))), b.address(128)
    extension, bits = b.one_of("zext", "sext"), b.one_of(32, 64)

    def address(name: str) -> str:
        index = b.resize(Value(ty, name), bits, extension)
        return b.define(f"getelementptr inbounds {element}, ptr {'%m' if extension == 'zext' else base}, {index}")

    repeat(b, counter, element, address, writes=False)


def wrapping_counter(b: Builder) -> None:
    """The counter has any width and step. The index is a few of its bits, or its distance from the start."""
    ty, element = b.one_of(I32, I64, b.scalar_type(at_least=5)), b.one_of(I8, I16, I32)
    step = b.one_of(1, -1, edge_number(b.random, ty.bits))
    counter, base = any_counter(b, ty, step), b.address(SCRATCH_AT + SCRATCH_SIZE // 2)
    ways = [("and", 7), ("lshr", ty.bits - 3)]
    if abs(step) == 1:
        ways += [("sub", Value(ty, counter.start))] * 4
    opcode, operand = b.one_of(*ways)

    def address(name: str) -> str:
        if b.chance(0.4):
            b.pool.append(Value(ty, name))
        return b.define(f"getelementptr {element}, ptr {base}, {b.binary(opcode, Value(ty, name), operand)}")

    repeat(b, counter, element, address, writes=b.chance(0.6))


def distant_base(b: Builder) -> None:
    """An index of 32 or 64 bits counts from far away, and the base is as far away in the other direction."""
    ty, element = b.one_of(I32, I64), b.one_of(I8, I16, I32)
    step = b.one_of(1, -1)
    # The index is sign-extended on a wider machine, so it keeps clear of the signed edge. It may cross zero.
    start = b.one_of(0, 3, -3, 2**30 - 2, -(2**30) - 2, 2**31 - 9, 9 - 2**31)
    counter = constant_counter(b, str(ty), ty.bits, start, step)
    base = b.define(f"getelementptr {element}, ptr {b.address(SCRATCH_AT + SCRATCH_SIZE // 2)}, {ty} {-start}")
    repeat(b, counter, element, lambda i: b.define(f"getelementptr {element}, ptr {base}, {ty} {i}"), b.chance(0.6))


def any_counter(b: Builder, ty: Type, step: int) -> Counter:
    if b.chance(0.4):
        return variable_counter(b, ty, step)
    edge = b.one_of(0, 1 << ty.bits - 1)
    return constant_counter(b, str(ty), ty.bits, edge - step * b.random.randrange(5), step)


def loop(b: Builder) -> None:
    b.one_of(wrapping_address, narrow_index, wrapping_counter, distant_base)(b)
