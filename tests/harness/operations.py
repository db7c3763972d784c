"""Every arithmetic instruction and intrinsic at every type."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from harness.cases import Case

FLOATS = {16: "half", 32: "float", 64: "double"}
ICMP = "eq ne ult ule ugt uge slt sle sgt sge".split()
FCMP = "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge".split()


@dataclass(frozen=True)
class Type:
    kind: str
    bits: int
    lanes: int = 0

    @property
    def scalar(self) -> str:
        return FLOATS[self.bits] if self.kind == "f" else f"i{self.bits}"

    @property
    def tag(self) -> str:
        return f"{f'v{self.lanes}' if self.lanes else ''}{self.kind}{self.bits}"

    @property
    def stored(self) -> "Type":
        """The type with whole, power-of-two bytes per lane that carries this one through memory."""
        return Type(self.kind, max(8, 1 << (self.bits - 1).bit_length()), self.lanes)

    @property
    def flag(self) -> "Type":
        return Type("i", 1, self.lanes)

    def constant(self, value: object) -> str:
        if self.kind == "i":
            half = 1 << (self.bits - 1)
            value = (int(value) + half) % (2 * half) - half
        return f"splat ({self.scalar} {value})" if self.lanes else str(value)

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.scalar}>" if self.lanes else self.scalar


def case(name: str, source: Type, body: str, result: Type | None = None) -> Case:
    """Wraps a body that reads %a, %b and %c and defines %r."""
    result = result or source
    lines = []
    for value in "abc":
        if f"%{value}" in body and source.stored == source:
            lines.append(f"%{value} = load {source}, ptr %p{value}, align 16")
        elif f"%{value}" in body:
            lines.append(f"%w{value} = load {source.stored}, ptr %p{value}, align 16")
            lines.append(f"%{value} = trunc {source.stored} %w{value} to {source}")
    lines += body.split("; ")
    if result.stored != result:
        lines.append(f"%wr = sext {result} %r to {result.stored}")
    lines += [f"store {result.stored} %{'r' if result.stored == result else 'wr'}, ptr %out, align 16", "ret void"]
    name = f"{name}_{source.tag}".replace(".", "_").replace("-", "m")
    ir = f"define void @{name}(ptr %out, ptr %pa, ptr %pb, ptr %pc) nounwind {{\n  " + "\n  ".join(lines) + "\n}\n"
    return Case(name, ir, (source.kind, source.stored.bits // 8), (result.kind, result.stored.bits // 8))


def call(name: str, t: Type, operands: str, extra: str = "", into: str = "%r") -> str:
    return f"{into} = call {t} @llvm.{name}.{t.tag}({', '.join(f'{t} %{v}' for v in operands)}{extra})"


def decided(name: str, t: Type, condition: str) -> Iterator[Case]:
    """A condition as a value, under a select and, for scalars, under a branch."""
    yield case(name, t, f"%r = {condition}", t.flag)
    yield case(f"select_{name}", t, f"%k = {condition}; %r = select {t.flag} %k, {t} %c, {t} %b")
    if not t.lanes:
        arms = "yes:; store volatile i8 1, ptr %out; br label %end; no:; br label %end; end:"
        join = f"%r = phi {t} [ %c, %yes ], [ %b, %no ]"
        yield case(f"br_{name}", t, f"%k = {condition}; br i1 %k, label %yes, label %no; {arms}; {join}")


def integer_cases(t: Type, rng: random.Random) -> Iterator[Case]:
    k, top = t.constant, 1 << (t.bits - 1)
    constants = [1, -1, 7, -10, 255, 4096, top, rng.getrandbits(12), rng.getrandbits(t.bits)]
    constants = sorted({(value + top) % (2 * top) - top for value in constants} - {0})
    if t.lanes:
        constants = rng.sample(constants, min(3, len(constants)))
    for op in "add sub mul and or xor".split():
        yield case(op, t, f"%r = {op} {t} %a, %b")
        yield from (case(f"{op}_{n}", t, f"%r = {op} {t} %a, {k(n)}") for n in constants)
    for p in ICMP:
        yield from decided(f"icmp_{p}", t, f"icmp {p} {t} %a, %b")
        for n in 0, rng.choice(constants):
            yield from decided(f"icmp_{p}_{n}", t, f"icmp {p} {t} %a, {k(n)}")
    for name in "smin smax umin umax".split():
        yield case(name, t, call(name, t, "ab"))
    if t.bits > 1:
        yield from division_cases(t, constants)
        yield from shift_and_intrinsic_cases(t, rng)


def division_cases(t: Type, constants: list[int]) -> Iterator[Case]:
    """A variable divisor is replaced by 1 where the division would be undefined."""
    k, top = t.constant, 1 << (t.bits - 1)
    safe = (
        f"%z = icmp eq {t} %b, {k(0)}; %m = icmp eq {t} %a, {k(top)}; %n = icmp eq {t} %b, {k(-1)}; "
        f"%o = and {t.flag} %m, %n; %u = or {t.flag} %z, %o; %d = select {t.flag} %u, {t} {k(1)}, {t} %b"
    )
    for op in "udiv sdiv urem srem".split():
        yield case(op, t, f"{safe}; %r = {op} {t} %a, %d")
        yield from (case(f"{op}_{n}", t, f"%r = {op} {t} %a, {k(n)}") for n in constants if n != -1)


def shift_and_intrinsic_cases(t: Type, rng: random.Random) -> Iterator[Case]:
    k = t.constant
    amount = f"%s = and {t} %b, {k((1 << (t.bits.bit_length() - 1)) - 1)}"
    amounts = sorted({1, t.bits // 2, t.bits - 1, rng.randrange(t.bits)})
    for op in "shl lshr ashr".split():
        yield case(op, t, f"{amount}; %r = {op} {t} %a, %s")
        yield from (case(f"{op}_{n}", t, f"%r = {op} {t} %a, {k(n)}") for n in amounts)
    for name in "fshl", "fshr":
        yield case(name, t, call(name, t, "abc"))
        yield case(f"{name}_rotate", t, call(name, t, "aab"))
        yield from (case(f"{name}_{n}", t, call(name, t, "ab", f", {t} {k(n)}")) for n in amounts)
    for name in "sadd.sat uadd.sat ssub.sat usub.sat".split():
        yield case(name, t, call(name, t, "ab"))
    for name in "sshl.sat", "ushl.sat":
        yield case(name, t, f"{amount}; {call(name, t, 'as')}")
    for name in "abs ctlz cttz".split():
        yield case(name, t, call(name, t, "a", ", i1 false"))
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (t.bits % 16 == 0):
        yield case(name, t, call(name, t, "a"))
    for name in "scmp", "ucmp":
        yield case(name, t, f"%r = call {t} @llvm.{name}.{t.tag}.{t.tag}({t} %a, {t} %b)")
    for name in "sadd uadd ssub usub smul umul".split():
        pair = f"{{{t}, {t.flag}}}"
        body = (
            f"%p = call {pair} @llvm.{name}.with.overflow.{t.tag}({t} %a, {t} %b); %v = extractvalue {pair} %p, 0; "
            f"%o = extractvalue {pair} %p, 1; %s = sext {t.flag} %o to {t}; %r = xor {t} %v, %s"
        )
        yield case(f"{name}_overflow", t, body)
    for cast, shift in ("sext", "ashr"), ("zext", "lshr"):
        wide = Type("i", 2 * t.bits, t.lanes)
        body = (
            f"%x = {cast} {t} %a to {wide}; %y = {cast} {t} %b to {wide}; %m = mul {wide} %x, %y; "
            f"%h = {shift} {wide} %m, {wide.constant(t.bits)}; %r = trunc {wide} %h to {t}"
        )
        yield case(f"mulhigh_{cast}", t, body)


def plain_constant_cases(t: Type) -> Iterator[Case]:
    """Constants that the first combiner folds away. Later passes can make them again, so targets must take them."""
    for n in 0, 1, 2, 3, 4, 6, -1, -2, -3, -(1 << (t.bits - 1)):
        k = t.constant(n)
        ops = "add sub mul and or xor" + " udiv urem sdiv srem" * (n > 0) + " shl lshr ashr" * (0 <= n < 3)
        yield from (case(f"{op}_{n}", t, f"%r = {op} {t} %a, {k}") for op in ops.split())
        if abs(n) < 2 or n < -3:
            yield from (case(f"icmp_{p}_{n}", t, f"%r = icmp {p} {t} %a, {k}", t.flag) for p in ICMP)
            yield from (case(f"{name}_{n}", t, call(name, t, "ab", f", {t} {k}")) for name in ("fshl", "fshr"))
            yield from (case(f"{op}_from_{n}", t, f"%r = {op} {t} {k}, %a") for op in ("add", "sub", "mul", "and"))


def float_cases(t: Type, exact_libm: bool) -> Iterator[Case]:
    """Debian's Xtensa picolibc lacks or miscomputes some functions (truncf, floor), so it is not asked for those."""
    for op in "fadd fsub fmul fdiv".split() + ["frem"] * exact_libm:
        yield case(op, t, f"%r = {op} {t} %a, %b")
        yield from (case(f"{op}_{n}", t, f"%r = {op} {t} %a, {t.constant(n)}") for n in (0.0, -2.0, 100.125))
    yield case("fneg", t, f"%r = fneg {t} %a")
    for p in FCMP:
        yield from decided(f"fcmp_{p}", t, f"fcmp {p} {t} %a, %b")
        yield from decided(f"fcmp_{p}_0", t, f"fcmp {p} {t} %a, {t.constant(0.0)}")
    for name in "fabs sqrt ceil round rint".split() + "floor trunc roundeven nearbyint".split() * exact_libm:
        yield case(name, t, call(name, t, "a"))
    for name in "copysign minimum maximum".split():
        yield case(name, t, call(name, t, "ab"))
    for name in "minnum", "maxnum":  # Adding +0 hides which zero was picked, as either may be.
        yield case(name, t, f"{call(name, t, 'ab', into='%v')}; %r = fadd {t} %v, {t.constant(0.0)}")
    if exact_libm and t.bits > 16:
        yield case("fma", t, call("fma", t, "abc"))
    for mask in 3, 96, 144, 264, 516:
        yield case(f"fpclass_{mask}", t, f"%r = call {t.flag} @llvm.is.fpclass.{t.tag}({t} %a, i32 {mask})", t.flag)


def cast_cases(s: Type, t: Type) -> Iterator[Case]:
    if s.kind == t.kind and s.bits != t.bits:
        names = {"i": (["trunc"], ["zext", "sext"]), "f": (["fptrunc"], ["fpext"])}[s.kind][s.bits < t.bits]
        yield from (case(f"{op}_to_{t.tag}", s, f"%r = {op} {s} %a to {t}", t) for op in names)
    elif (s.kind, t.kind) == ("i", "f") and s.bits in (1, 8, 16, 32, 64):
        yield from (case(f"{op}_to_{t.tag}", s, f"%r = {op} {s} %a to {t}", t) for op in ("sitofp", "uitofp"))
    elif (s.kind, t.kind) == ("f", "i") and t.bits in (8, 16, 32, 64):
        for op, low, high in ("fptosi", -(2 ** (t.bits - 1)), 2 ** (t.bits - 1)), ("fptoui", 0, 2**t.bits):
            low, high = (max(low, -32768), min(high, 32768)) if s.bits == 16 else (low, high)
            body = (
                f"%l = fcmp oge {s} %a, {s.constant(f'{low}.0')}; %h = fcmp olt {s} %a, {s.constant(f'{high}.0')}; "
                f"%k = and {s.flag} %l, %h; %x = select {s.flag} %k, {s} %a, {s} zeroinitializer; "
                f"%r = {op} {s} %x to {t}"
            )
            yield case(f"{op}_to_{t.tag}", s, body, t)
            yield case(f"{op}_sat_to_{t.tag}", s, f"%r = call {t} @llvm.{op}.sat.{t.tag}.{s.tag}({s} %a)", t)


def vector_cases(t: Type) -> Iterator[Case]:
    lane, last = Type(t.kind, t.bits), t.lanes - 1
    index = f"%w = load i8, ptr %pc; %i = urem i8 %w, {t.lanes}"
    for name, where in ("last", f"i32 {last}"), ("variable", "i8 %i"):
        yield case(f"extract_{name}", t, f"{index}; %r = extractelement {t} %a, {where}", lane)
        body = f"{index}; %e = extractelement {t} %b, i32 0; %r = insertelement {t} %a, {lane} %e, {where}"
        yield case(f"insert_{name}", t, body)
    yield case("select_whole", t, f"%w = load i8, ptr %pc; %k = icmp ult i8 %w, 99; %r = select i1 %k, {t} %a, {t} %b")
    if t.stored == t or t.bits == 1:
        bits = Type("i", t.bits * t.lanes)
        if bits.bits <= 256:
            yield case("bitcast", t, f"%r = bitcast {t} %a to {bits}", bits)
    if t.kind == "i":
        for name in "add mul and or xor smin smax umin umax".split():
            yield case(f"reduce_{name}", t, f"%r = call {lane} @llvm.vector.reduce.{name}.{t.tag}({t} %a)", lane)
    elif t.bits > 16:
        yield case("reduce_fadd", t, f"%r = call {lane} @llvm.vector.reduce.fadd.{t.tag}({lane} 1.0, {t} %a)", lane)


def all_cases(full_vectors: bool, rng: random.Random) -> list[Case]:
    """AArch64 gets half and every NEON type; a target without vectors gets a few to scalarise."""
    types = [Type("i", bits) for bits in (1, 5, 8, 16, 24, 32, 33, 64, 96, 128)] + [Type("f", 32), Type("f", 64)]
    types += [Type("i", 8, 4), Type("i", 32, 4), Type("i", 16, 3), Type("i", 1, 4), Type("f", 32, 4)]
    if full_vectors:
        types += [Type("i", bits, width // bits) for bits in (8, 16, 32, 64) for width in (64, 128, 256)]
        types += [Type("i", 8, 2), Type("i", 32, 3), Type("i", 1, 16), Type("i", 256), Type("f", 16)]
        types += [
            Type("f", 16, 4),
            Type("f", 32, 2),
            Type("f", 32, 3),
            Type("f", 32, 8),
            Type("f", 64, 2),
            Type("f", 64, 4),
        ]
    types = list(dict.fromkeys(types))
    cases = []
    for t in types:
        cases += integer_cases(t, rng) if t.kind == "i" else float_cases(t, exact_libm=full_vectors)
        cases += (cast for other in types if other.lanes == t.lanes for cast in cast_cases(t, other))
        cases += vector_cases(t) if t.lanes else ()
    return list({case.name: case for case in cases}.values())
