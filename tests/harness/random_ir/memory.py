"""Steps that read and write overlapping memory, in the scratch area or in a local copy of part of it."""

from harness.random_ir.builder import Builder, alignment
from harness.random_ir.inputs import SCRATCH_AT
from harness.random_ir.values import I8, I16, I32, I64, Type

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


def accesses(b: Builder, base: str) -> None:
    for _ in range(b.random.randint(2, 4)):
        b.one_of(load, load, store, store, neighbouring_stores, block_operation)(b, base)


def memory(b: Builder) -> None:
    scratch = b.address(SCRATCH_AT + b.one_of(0, 16))
    if b.chance(0.75):
        accesses(b, scratch)
        return
    local = b.alloca(f"[{WINDOW} x i8]", b.one_of(16, 16, 16, 64))
    b.emit(f"call void @llvm.lifetime.start(ptr {local})")
    b.emit(f"call void @llvm.memcpy(ptr align 16 {local}, ptr align 16 {scratch}, i32 {WINDOW}, i1 false)")
    accesses(b, local)
    b.emit(f"call void @llvm.memcpy(ptr align 16 {scratch}, ptr align 16 {local}, i32 {WINDOW}, i1 false)")
    b.emit(f"call void @llvm.lifetime.end(ptr {local})")


def round_trip(b: Builder) -> None:
    """Stores and loads a type that may not fill its bytes, which is defined only if both have that type."""
    reload = b.hide(b.variable(b.integer_type()))
    b.maybe_step(0.3)
    b.keep(reload())
