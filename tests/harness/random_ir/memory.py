"""Steps that read and write overlapping memory, in the scratch area or in a local copy of part of it."""

from harness.random_ir.builder import Builder, alignment
from harness.random_ir.inputs import SCRATCH_AT
from harness.random_ir.values import I1, I8, I16, I32, I64, Type

WINDOW = 32  # The accesses of a step stay within this many bytes, so that they often overlap.
TYPES = [I8, I8, I8, I16, I16, I16, I32, I32, I32, I64, I64, Type(24), Type(40), Type(56), Type(128)]
TYPES += [Type(8, 4), Type(16, 3), Type(32, 2), Type(32, 4)]


def place(b: Builder, base: str, size: int) -> tuple[str, int]:
    """An address with room for `size` bytes in the window, and its alignment."""
    stride = b.one_of(1, 2, 4, 4, 8)
    if size + 3 * stride <= WINDOW and b.chance(0.2):
        index = b.binary("and", b.variable(b.scalar_type(at_least=3)), 3)
        return b.define(f"getelementptr [{stride} x i8], ptr {base}, {index}"), stride
    offset = b.random.randrange(0, min(WINDOW - size, 12) + 1, stride)
    return b.address(offset, base), alignment(offset)


def load(b: Builder, base: str) -> None:
    ty = b.one_of(*TYPES)
    b.keep(b.load(ty, *place(b, base, ty.size)))


def store(b: Builder, base: str) -> None:
    ty = b.one_of(*TYPES)
    value, (pointer, align) = b.operand(ty), place(b, base, ty.size)
    b.emit(f"store {'volatile ' if b.chance(0.1) else ''}{value}, ptr {pointer}, align {align}")


def neighbouring_stores(b: Builder, base: str) -> None:
    """Stores that invite merging, in any order, perhaps with another access among them."""
    ty = b.one_of(I8, I8, I16, I32)
    first = b.random.randrange(4)
    for index in b.random.sample(range(first, first + 4), b.random.randint(2, 4)):
        offset = index * ty.size
        b.emit(f"store {b.constant(ty)}, ptr {b.address(offset, base)}, align {alignment(offset)}")
        if b.chance(0.2):
            b.one_of(load, store)(b, base)


def block_operation(b: Builder, base: str) -> None:
    size, name = b.random.randint(0, 20), b.one_of("memcpy", "memmove", "memmove", "memset")
    length = b.binary("and", b.variable(I32), size) if b.chance(0.2) else I32.constant(size)
    target, align = place(b, base, size)
    if name == "memset":
        source = str(b.operand(I8))
    else:
        # memcpy reads the inputs, which no window overlaps.
        pointer, source_align = place(b, base if name == "memmove" else "%m", size)
        source = f"ptr align {source_align} {pointer}"
    b.emit(f"call void @llvm.{name}(ptr align {align} {target}, {source}, {length}, i1 false)")


def atomic(b: Builder, base: str) -> None:
    ty = b.one_of(I8, I16, I32, I32)
    pointer = b.address(b.random.randrange(0, 8, ty.size), base)
    if b.chance(0.6):
        operation = b.one_of("xchg", "add", "sub", "and", "or", "xor", "nand", "min", "max", "umin", "umax")
        b.keep(b.op(ty, f"atomicrmw {operation} ptr {pointer}, {b.operand(ty)} seq_cst, align {ty.size}"))
        return
    expected = b.load(ty, pointer, ty.size) if b.chance(0.5) else b.operand(ty)
    pair = b.define(f"cmpxchg ptr {pointer}, {expected}, {b.operand(ty)} seq_cst seq_cst, align {ty.size}")
    b.keep(b.op(ty, f"extractvalue {{{ty}, i1}} {pair}, 0"))
    b.keep(b.op(I1, f"extractvalue {{{ty}, i1}} {pair}, 1"))


def accesses(b: Builder, base: str) -> None:
    for _ in range(b.random.randint(2, 4)):
        b.one_of(*[load, store] * 4, *[neighbouring_stores, block_operation] * 2, atomic)(b, base)
        b.maybe_step(0.08)


def memory(b: Builder) -> None:
    scratch = b.address(SCRATCH_AT + b.one_of(0, 16))
    if b.chance(0.75):
        accesses(b, scratch)
        return
    if b.chance(0.25):
        saved, size = b.define("call ptr @llvm.stacksave()"), b.binary("and", b.variable(I32), 63)
        local = b.define(f"alloca i8, {b.binary('add', size, WINDOW)}, align {b.one_of(16, 64)}")
        release = f"stackrestore(ptr {saved})"
    else:
        local = b.alloca(f"[{b.one_of(WINDOW, WINDOW, 1100, 33000)} x i8]", b.one_of(16, 16, 16, 64))
        b.emit(f"call void @llvm.lifetime.start(ptr {local})")
        release = f"lifetime.end(ptr {local})"
    b.emit(f"call void @llvm.memcpy(ptr align 16 {local}, ptr align 16 {scratch}, i32 {WINDOW}, i1 false)")
    accesses(b, b.define(f"select {b.condition()}, ptr {local}, ptr {scratch}") if b.chance(0.2) else local)
    b.emit(f"call void @llvm.memcpy(ptr align 16 {scratch}, ptr align 16 {local}, i32 {WINDOW}, i1 false)")
    b.emit(f"call void @llvm.{release}")


def round_trip(b: Builder) -> None:
    """Stores and loads a type that may not fill its bytes, which is defined only if both have that type."""
    reload = b.hide(b.variable(b.integer_type()))
    b.maybe_step(0.3)
    b.keep(reload())


def pressure(b: Builder) -> None:
    """Keeps more values alive across a step than Xtensa has registers, or than AArch64 keeps across a call."""
    ty = b.one_of(I32, I64, Type(128))
    count = {32: 12, 64: 7, 128: 4}[ty.bits]
    values = [b.op(ty, f"load volatile {ty}, ptr {b.address(ty.size * n)}, align 4") for n in range(count)]
    b.maybe_step(1)
    total = values.pop()
    for value in b.random.sample(values, len(values)):
        total = b.binary(b.one_of("add", "sub", "xor"), total, value)
    b.keep(total)
