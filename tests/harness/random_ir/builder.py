"""Writes one function, and knows which values its next instruction may use.

The pool holds only values that dominate the current block, and that are the same on every platform: never poison,
never frozen poison, never an address. A NaN's bits are the exception, so `bits_of` hides them.
Every value of the pool is used, or else stored among the results when its scope ends.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from random import Random

from harness.random_ir import inputs
from harness.random_ir.values import DOUBLE, FLOAT, HALF, I1, VECTORS, Type, Value, random_constant, scalar_type

PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
MAX_DEPTH = 2  # Of steps within steps.


def alignment(offset: int) -> int:
    """What is known of an address at this offset from one that is aligned to 16."""
    return min(offset & -offset, 16) if offset else 16


class Builder:
    """`%m` is the function's memory. `steps` are what it is made of; each adds a few instructions."""

    def __init__(self, name: str, random: Random, steps: list[Callable[["Builder"], None]]) -> None:
        self.name, self.random, self.steps = name, random, steps
        self.allocas: list[str] = []
        self.lines: list[str] = []
        self.callees: list[str] = []
        self.pool: list[Value] = []
        self.unused: list[Value] = []
        self.numbers = count()
        self.block, self.depth = "entry", 0
        self.next_result = inputs.RESULTS_AT
        # A function keeps to a few types, so that its values meet.
        self.scalars = [scalar_type(random) for _ in range(random.randint(1, 3))]
        self.vectors = [random.choice(VECTORS)] if self.chance(0.12) else []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def scalar_type(self, at_least: int = 1, at_most: int = 129) -> Type:
        return Type(min(max(self.random.choice(self.scalars).bits, at_least), at_most))

    def integer_type(self) -> Type:
        return self.random.choice(self.vectors * 4 + self.scalars)

    def float_type(self) -> Type:
        if self.vectors and self.chance(0.5):
            return Type(*self.one_of((32, 2), (32, 2), (32, 4), (64, 2)), is_float=True)
        return self.one_of(FLOAT, FLOAT, DOUBLE)

    # Text

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def emit(self, text: str) -> None:
        self.lines.append("  " + text)

    def define(self, text: str) -> str:
        name = self.fresh("%v")
        self.emit(f"{name} = {text}")
        return name

    def start(self, label: str) -> None:
        self.lines.append(label + ":")
        self.block = label

    def text(self, header: str) -> str:
        return "\n".join([*self.callees, header + " {", "entry:", *self.allocas, *self.lines, "}"])

    # Instructions, whose results do not join the pool

    def op(self, ty: Type, text: str) -> Value:
        return Value(ty, self.define(text))

    def binary(self, opcode: str, left: Value, right: Value | int) -> Value:
        right = left.type.constant(right) if isinstance(right, int) else right
        return self.op(left.type, f"{opcode} {left}, {right.name}")

    def compare(self, predicate: str, left: Value, right: Value | int) -> Value:
        opcode = "fcmp" if left.type.is_float else "icmp"
        return Value(left.type.integer(1), self.binary(f"{opcode} {predicate}", left, right).name)

    def select(self, condition: Value, chosen: Value, other: Value) -> Value:
        return self.op(chosen.type, f"select {condition}, {chosen}, {other}")

    def cast(self, opcode: str, value: Value, ty: Type) -> Value:
        return self.op(ty, f"{opcode} {value} to {ty}")

    def resize(self, value: Value, bits: int, extension: str = "") -> Value:
        if bits == value.type.bits:
            return value
        opcode = "trunc" if bits < value.type.bits else extension or self.one_of("zext", "sext")
        return self.cast(opcode, value, value.type.integer(bits))

    def intrinsic(self, name: str, ty: Type, *arguments: Value) -> Value:
        return self.op(ty, f"call {ty} @llvm.{name}({', '.join(map(str, arguments))})")

    def with_overflow(self, name: str, left: Value, right: Value) -> tuple[Value, Value]:
        flag = left.type.integer(1)
        pair = f"{{{left.type}, {flag}}}"
        both = self.define(f"call {pair} @llvm.{name}.with.overflow({left}, {right})")
        return self.op(left.type, f"extractvalue {pair} {both}, 0"), self.op(flag, f"extractvalue {pair} {both}, 1")

    def phi(self, incoming: list[tuple[Value, str]]) -> Value:
        ty = incoming[0][0].type
        return self.op(ty, f"phi {ty} " + ", ".join(f"[{value.name}, %{block}]" for value, block in incoming))

    def address(self, offset: int, base: str = "%m") -> str:
        return self.define(f"getelementptr inbounds i8, ptr {base}, i32 {offset}") if offset else base

    def load(self, ty: Type, pointer: str, align: int) -> Value:
        return self.op(ty, f"load {ty}, ptr {pointer}, align {align}")

    def alloca(self, ty: Type | str, align: int) -> str:
        name = self.fresh("%local")
        self.allocas.append(f"  {name} = alloca {ty}, align {align}")
        return name

    def hide(self, value: Value) -> Callable[[], Value]:
        """Stores a value in a local. What the result loads from there, the compiler knows nothing about."""
        local = self.alloca(value.type, 4)
        self.emit(f"store volatile {value}, ptr {local}, align 4")
        return lambda: self.op(value.type, f"load volatile {value.type}, ptr {local}, align 4")

    def bits_of(self, value: Value) -> Value:
        """A value as an integer. A half is only ever moved, so even its NaNs keep their bits."""
        if not value.type.is_float:
            return value
        bits = self.cast("bitcast", value, value.type.integer(value.type.bits))
        if value.type.element == HALF:
            return bits
        return self.select(self.compare("ord", value, value), bits, bits.type.constant(-1))

    # The pool

    def keep(self, value: Value) -> None:
        self.pool.append(value)
        self.unused.append(value)

    def constant(self, ty: Type) -> Value:
        return random_constant(self.random, ty)

    def operand(self, ty: Type) -> Value:
        return self.constant(ty) if self.chance(0.35) else self.variable(ty)

    def variable(self, ty: Type) -> Value:
        """A value of this type. One that nothing uses yet comes first, so that chains grow."""
        waiting = [value for value in self.unused if value.type == ty]
        if not waiting and not ty.is_float and self.chance(0.5):
            waiting = [value for value in self.unused if value.type == ty.integer(value.type.bits)]
        if waiting and self.chance(0.85):
            self.unused.remove(waiting[-1])
            return waiting[-1] if ty.is_float else self.resize(waiting[-1], ty.bits)
        known = [value for value in self.pool if value.type == ty]
        if not self.chance(len(known) / (len(known) + 1.5)):
            known = [self.read_input(ty)]
            self.pool += known
        value = self.random.choice(known)
        return self.partly_known(value) if not ty.is_float and self.chance(0.15) else value

    def partly_known(self, x: Value) -> Value:
        """A value of which the compiler can know some bits, or all: at once, or only after it has combined."""
        bits = self.random.randint(1, x.type.bits)
        return self.one_of(
            lambda: self.binary("and", x, (1 << bits) - 1),
            lambda: self.binary(self.one_of("shl", "lshr", "ashr"), x, bits - 1),
            lambda: self.resize(self.resize(x, min(bits, self.one_of(8, 16, bits))), x.type.bits),
            lambda: self.binary("add", self.binary("sub", x, x), self.constant(x.type)),
            lambda: self.constant(x.type),
        )()

    def read_input(self, ty: Type) -> Value:
        if ty.is_float and ty.element != HALF:
            offset = (inputs.FLOATS_AT if ty.bits == 32 else inputs.DOUBLES_AT) + self.random.randrange(0, 16, ty.size)
            return self.load(ty, self.address(offset), alignment(offset))
        pointer = self.address(self.random.randrange(inputs.SLOTS) * inputs.SLOT_SIZE)
        if ty.bits % 8 == 0:
            return self.load(ty, pointer, 16)
        return self.resize(self.load(ty.integer(whole_bytes(ty)), pointer, 16), ty.bits)

    def condition(self) -> Value:
        if any(value.type == I1 for value in self.unused):
            return self.variable(I1)
        ty = self.scalar_type()
        return self.compare(self.one_of(*PREDICATES), self.variable(ty), self.operand(ty))

    def report(self, value: Value) -> None:
        """Stores a value among the results, in whole bytes: the other bits of a narrower store are unspecified."""
        bits = self.bits_of(value)
        bits = self.resize(bits, whole_bytes(bits.type))
        if self.next_result + bits.type.size > inputs.MEMORY_SIZE:
            self.next_result = inputs.RESULTS_AT
        self.emit(f"store {bits}, ptr {self.address(self.next_result)}, align 4")
        self.next_result += (bits.type.size + 3) // 4 * 4

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Code whose values do not dominate what follows it."""
        outer = len(self.pool)
        yield
        for value in self.pool[outer:]:
            if value in self.unused:
                self.unused.remove(value)
                self.report(value)
        del self.pool[outer:]

    def step(self) -> None:
        self.random.choice(self.steps)(self)

    def maybe_step(self, probability: float) -> None:
        """Perhaps takes a step in the middle of another."""
        if self.depth < MAX_DEPTH and self.chance(probability):
            self.depth += 1
            self.step()
            self.depth -= 1


def whole_bytes(ty: Type) -> int:
    """The width at which a lane of this type goes through memory."""
    return max(8, 1 << (ty.bits - 1).bit_length()) if ty.lanes else ty.size * 8
