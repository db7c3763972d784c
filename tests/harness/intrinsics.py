"""Atomics, masked accesses, results in memory, and the intrinsics that `operations` leaves out."""

from dataclasses import replace

from harness.operations import Type, call, case

UPDATES = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split()


def atomic_cases(t):
    """The cell has neighbours within its word, which must keep their bytes."""
    cell, size = f"%q = getelementptr {t}, ptr %out, i32 3; store {t} %a, ptr %q", t.bits // 8
    if t.kind == "f":
        for op in "xchg fadd fsub fmaximum fminimum".split():
            yield case(f"atomic_{op}", t, f"{cell}; %r = atomicrmw {op} ptr %q, {t} %b acq_rel")
        return
    yield from (case(f"atomic_{op}", t, f"{cell}; %r = atomicrmw {op} ptr %q, {t} %b seq_cst") for op in UPDATES)
    access = f"store atomic {t} %b, ptr %q release, align {size}; %r = load atomic {t}, ptr %q acquire, align {size}"
    yield case("atomic_access", t, f"{cell}; {access}")
    swap = (
        f"%k = icmp ult {t} %b, %c; %e = select i1 %k, {t} %a, {t} %b; "
        f"%p = cmpxchg ptr %q, {t} %e, {t} %c release acquire; %v = extractvalue {{{t}, i1}} %p, 0; "
        f"%o = extractvalue {{{t}, i1}} %p, 1; %s = sext i1 %o to {t}; %r = xor {t} %v, %s"
    )
    yield case("atomic_cmpxchg", t, f"{cell}; {swap}")


def gpu_atomic_cases():
    """R600's global atomics give no result. In LDS, each work-item has a cell of its own, chosen by its `%out`.

    A tab before `ptr` keeps `gpu.kernels` from moving the pointer to global memory.
    """
    t, shared = Type("i", 32), "\tptr addrspace(3) %q"
    for op in [op for op in UPDATES if op not in ("nand", "usub_cond", "usub_sat")]:
        cell = "%q = getelementptr i32, ptr %out, i32 3; store i32 %a, ptr %q"
        yield case(f"global_{op}", t, f"{cell}; %o = atomicrmw {op} ptr %q, i32 %b monotonic; %r = freeze i32 %c")
        body = (
            "%n = ptrtoint ptr %out to i32; %m = lshr i32 %n, 8; %i = and i32 %m, 63; "
            f"%q = getelementptr i32,\tptr addrspace(3) @cells_{op}, i32 %i; store i32 %a,{shared}; "
            f"%o = atomicrmw {op}{shared}, i32 %b monotonic; %v = load i32,{shared}; "
            "%w = mul i32 %v, 31; %r = add i32 %w, %o"
        )
        local = case(f"local_{op}", t, body)
        yield replace(local, text=f"@cells_{op} = internal addrspace(3) global [64 x i32] poison\n{local.text}")


def masked_cases(t):
    size = t.bits // 8
    mask = f"%k = {'fcmp olt' if t.kind == 'f' else 'icmp slt'} {t} %b, %c"
    pointers, order = f"<{t.lanes} x ptr>", ", ".join(f"i32 {(n * 3 + 1) % 7 + 7 * (n // 7)}" for n in range(t.lanes))
    later = "%q = getelementptr i8, ptr %out, i32 64"
    for name in "load", "expandload", "gather":
        address = f"{pointers} align {size} %p" if name == "gather" else f"ptr align {size} %pa"
        spread = f"%p = getelementptr {t.scalar}, ptr %pa, <{t.lanes} x i32> <{order}>"
        yield case(name, t, f"{mask}; {spread}; %r = call {t} @llvm.masked.{name}({address}, {t.flag} %k, {t} %c)")
    for name in "store", "compressstore", "scatter":
        address = f"{pointers} align {size} %p" if name == "scatter" else f"ptr align {size} %q"
        spread = f"{later}; %p = getelementptr {t.scalar}, ptr %q, <{t.lanes} x i32> <{order}>"
        store = f"call void @llvm.masked.{name}({t} %a, {address}, {t.flag} %k)"
        yield case(name, t, f"{mask}; {spread}; {store}; %r = freeze {t} %a")


def rearranging_cases(t):
    half, double = Type(t.kind, t.bits, t.lanes // 2), Type(t.kind, t.bits, t.lanes * 2)
    yield case("reverse", t, call("vector.reverse", t, "a"))
    yield from (case(f"splice_{n}", t, call("vector.splice", t, "ab", f", i32 {n}")) for n in (1, -1, -t.lanes))
    yield case("interleave", t, f"%r = call {double} @llvm.vector.interleave2({t} %a, {t} %b)", double)
    pair = f"%p = call {{{half}, {half}}} @llvm.vector.deinterleave2({t} %a)"
    for n in 0, 1:
        yield case(f"deinterleave_{n}", t, f"{pair}; %r = extractvalue {{{half}, {half}}} %p, {n}", half)
        part = f"%h = call {half} @llvm.vector.extract({t} %b, i64 {n * half.lanes})"
        yield case(
            f"move_half_{n}", t, f"{part}; %r = call {t} @llvm.vector.insert({t} %a, {half} %h, i64 {half.lanes})"
        )


def meaning(tested, t, body, result=None):
    """For what llc cannot compile for the host: it gets this body in its place."""
    plain = case("plain", t, body, result)
    return replace(tested, plain=plain.text.replace(plain.name, tested.name))


def shuffle(t, order):
    return f"%r = shufflevector {t} %a, {t} poison, <{order.count('i32')} x i32> <{order}>"


def vectorizer_cases(t):
    """Some results are left open in part, and are cut down to what is defined."""
    lane, mask, triple = Type("i", t.bits), f"%k = icmp ult {t} %a, %b", Type("i", t.bits, 3 * t.lanes)
    yield case("first_set", t, f"{mask}; %r = call i32 @llvm.experimental.cttz.elts({t.flag} %k, i1 0)", Type("i", 32))
    last = f"%r = call {lane} @llvm.experimental.vector.extract.last.active({t} %c, {t.flag} %k, {lane} 7)"
    yield case("last_active", t, f"{mask}; {last}", lane)
    yield case("steps", t, f"%s = call {t} @llvm.stepvector(); %r = add {t} %s, %a")
    ends = f"%x = extractelement {t} %a, i32 0; %y = extractelement {t} %b, i32 0"
    yield case("lane_mask", t, f"{ends}; %r = call {t.flag} @llvm.get.active.lane.mask({lane} %x, {lane} %y)", t.flag)
    order = ", ".join(f"i32 {n // 3 + n % 3 * t.lanes}" for n in range(triple.lanes))
    thirds = "; ".join(f"%t{n} = call {t} @llvm.vector.extract({triple} %a, i64 {n * t.lanes})" for n in range(3))
    body = f"{thirds}; %r = call {triple} @llvm.vector.interleave3({t} %t0, {t} %t1, {t} %t2)"
    yield meaning(case("interleave3", triple, body), triple, shuffle(triple, order))
    parts = f"{{{t}, {t}, {t}}}"
    body = f"%p = call {parts} @llvm.vector.deinterleave3({triple} %a); %r = extractvalue {parts} %p, 1"
    order = ", ".join(f"i32 {3 * n + 1}" for n in range(t.lanes))
    yield meaning(case("deinterleave3", triple, body, t), triple, shuffle(triple, order), t)
    start, total = f"%x = load {t}, ptr %pb", f"%r = call {lane} @llvm.vector.reduce.add({t} %p)"
    partial = f"%p = call {t} @llvm.vector.partial.reduce.add({t} %x, {triple} %a)"
    sums = f"%u = add {t} %t0, %t1; %v = add {t} %t2, %x; %p = add {t} %u, %v"
    tested = case("partial_sum", triple, f"{start}; {partial}; {total}", lane)
    yield meaning(tested, triple, f"{start}; {thirds}; {sums}; {total}", lane)


def long_lane_mask():
    """It has more lanes than its operands can count."""
    t, flags = Type("i", 8), Type("i", 8, 16).flag
    ends = "%x = trunc i8 %a to i3; %y = trunc i8 %b to i3"
    mask = f"{ends}; %m = call {flags} @llvm.get.active.lane.mask(i3 %x, i3 %y)"
    total = "%w = zext <16 x i1> %m to <16 x i8>; %r = call i8 @llvm.vector.reduce.add(<16 x i8> %w)"
    count = f"{ends}; %n = call i3 @llvm.usub.sat(i3 %y, i3 %x); %r = zext i3 %n to i8"
    return meaning(case("long_lane_mask", t, f"{mask}; {total}"), t, count)


def fixed_point_cases(t):
    divisor = f"%z = icmp eq {t} %b, 0; %d = select i1 %z, {t} 3, {t} %b"
    for name in "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat".split():
        yield from (
            case(f"{name}_{n}", t, f"{divisor}; {call(name, t, 'ad', f', i32 {n}')}") for n in (0, 5, t.bits - 1)
        )


def float_cases(t):
    yield from (case(name, t, call(name, t, "ab")) for name in ("minimumnum", "maximumnum"))
    yield case("canonicalize", t, call("canonicalize", t, "a"))
    if t.lanes:
        lane = Type("f", t.bits)
        for name in "fminimum", "fmaximum":
            yield case(f"reduce_{name}", t, f"%r = call {lane} @llvm.vector.reduce.{name}({t} %a)", lane)
        return
    small = f"%m = call {t} @llvm.fabs({t} %a); %k = fcmp olt {t} %m, 4096.0; %x = select i1 %k, {t} %a, {t} 2.5"
    for name, bits in ("lround", 32), ("llround", 64), ("lrint", 32), ("llrint", 64):
        yield case(name, t, f"{small}; %r = call i{bits} @llvm.{name}({t} %x)", Type("i", bits))
    for name, other in ("frexp", Type("i", 32)), ("modf", t):
        pair = f"{{{t}, {other}}}"
        for n, result in enumerate([t, other]):
            body = f"{small}; %p = call {pair} @llvm.{name}({t} %x); %r = extractvalue {pair} %p, {n}"
            yield case(f"{name}_{n}", t, body, result)


def returned_in_memory(t):
    """More values than there are registers for results, by way of a second function."""
    many, name = f"[11 x {t}]", f"make_{t.tag}"
    body = f"%v = call {many} @{name}_again(ptr %pa); store {many} %v, ptr %out; %r = extractvalue {many} %v, 9"
    whole = case("returned_in_memory", t, body)
    callees = (
        f"define {many} @{name}(ptr %p) {{\n%v = load {many}, ptr %p\nret {many} %v\n}}\n"
        f"define {many} @{name}_again(ptr %p) {{\n%v = tail call {many} @{name}(ptr %p)\nret {many} %v\n}}\n"
    )
    return replace(whole, text=whole.text + callees)


def carryless_cases(t):
    steps = [f"%s0 = freeze {t} zeroinitializer"]
    for n in range(t.bits):
        steps += [f"%m{n} = and {t} %b, {t.constant(1 << n)}", f"%p{n} = mul {t} %a, %m{n}"]
        steps += [f"%s{n + 1} = xor {t} %s{n}, %p{n}"]
    yield meaning(case("clmul", t, call("clmul", t, "ab")), t, "; ".join([*steps, f"%r = freeze {t} %s{t.bits}"]))


def half_conversion_cases(t):
    half, bits = Type("f", 16), Type("i", 16)
    narrow = f"%h = call i16 @llvm.convert.to.fp16({t} %a); %r = bitcast i16 %h to half"
    yield meaning(case("to_fp16", t, narrow, half), t, f"%r = fptrunc {t} %a to half", half)
    widen = case(f"from_fp16_{t.tag}", bits, f"%r = call {t} @llvm.convert.from.fp16(i16 %a)", t)
    yield meaning(widen, bits, f"%h = bitcast i16 %a to half; %r = fpext half %h to {t}", t)


def element_cases(size):
    """Copies and fills of up to 7 elements. A move overlaps its source, from below or above."""
    t, aligned = Type("i", 8), f"ptr align {size}"
    start = (
        "call void @llvm.memcpy(ptr %out, ptr %pc, i32 128, i1 0); %k = and i8 %a, 7; %j = zext i8 %k to i32; "
        f"%n = mul i32 %j, {size}; %l = and i8 %b, 56; %q = getelementptr i8, ptr %out, i8 %l; "
        "%p = getelementptr i8, ptr %out, i32 32; %r = freeze i8 %a"
    )
    for name, source in ("memcpy", f"{aligned} %pb"), ("memmove", f"{aligned} %p"), ("memset", "i8 %c"):
        plain = f"{start}; call void @llvm.{name}({aligned} %q, {source}, i32 %n, i1 0)"
        atomic = plain.replace(f"{name}({aligned}", f"{name}.element.unordered.atomic({aligned}")
        yield meaning(case(f"element_{name}_{size}", t, f"{atomic.removesuffix('i1 0)')}i32 {size})"), t, plain)


def pattern_case(t):
    """Each of up to three places gets the pattern, or else a place that is not compared does."""
    start = f"%w = load i8, ptr %pc; %n = and i8 %w, 3; %r = freeze {t} %b; %q = getelementptr {t}, ptr %out, i32 1"
    fill = f"call void @llvm.experimental.memset.pattern(ptr %q, {t} %a, i8 %n, i1 0)"
    stores = [f"%spare = alloca {t}"]
    for n in range(3):
        stores += [f"%k{n} = icmp ugt i8 %n, {n}", f"%q{n} = getelementptr {t}, ptr %out, i32 {n + 1}"]
        stores += [f"%s{n} = select i1 %k{n}, ptr %q{n}, ptr %spare", f"store {t} %a, ptr %s{n}, align 1"]
    return meaning(case("pattern", t, f"{start}; {fill}"), t, "; ".join([start, *stores]))


def searching_cases(t):
    lane, mask = Type("i", t.bits), f"%k = icmp ult {t} %b, %c"
    yield case("compress", t, f"{mask}; %r = call {t} @llvm.experimental.vector.compress({t} %a, {t.flag} %k, {t} %c)")
    match = f"%r = call {t.flag} @llvm.experimental.vector.match({t} %a, {t} %b, {t.flag} %k)"
    yield case("match", t, f"{mask}; {match}", t.flag)
    places = f"%i = and {t} %a, {t.constant(3)}; %p = getelementptr {lane}, ptr %out, {t} %i"
    for name in "add", "uadd.sat", "umax", "umin":
        update = f"call void @llvm.experimental.vector.histogram.{name}(<{t.lanes} x ptr> %p, {lane} %x, {t.flag} %k)"
        body = f"{mask}; {places}; %x = load {lane}, ptr %pc; {update}; %r = load {t}, ptr %out"
        yield case(f"histogram_{name}", t, body)


class Predicated:
    """Cases of `llvm.vp.*`, whose lanes `%e` are in the mask `%k` and below the length `%n`. llc gets plain IR."""

    def __init__(self, t):
        self.t, self.lane, self.last = t, replace(t, lanes=0), f"{t.flag} %k, i32 %n"
        self.start = (
            f"%k = {'fcmp ult' if t.kind == 'f' else 'icmp ule'} {t} %b, %c; %w = load i32, ptr %pc; "
            f"%n = urem i32 %w, {t.lanes + 1}; %l = call {t.flag} @llvm.get.active.lane.mask(i32 0, i32 %n); "
            f"%e = and {t.flag} %k, %l"
        )

    def whole(self, name, tested, plain, result=None):
        made = case(f"vp_{name}", self.t, f"{self.start}; {tested}", result)
        return meaning(made, self.t, f"{self.start}; {plain}", result)

    def lanewise(self, name, operands, plain, result=None, before=""):
        """The other lanes are poison, and are cleared."""
        result = result or self.t
        clear = f"%r = select {self.t.flag} %e, {result} %v, {result} zeroinitializer"
        tested = f"{before}%v = call {result} @llvm.vp.{name}({operands}, {self.last}); {clear}"
        return self.whole(name, tested, f"{before}%v = {plain}; {clear}", result)

    def intrinsics(self, names, values, extra=""):
        operands = ", ".join(f"{self.t} %{value}" for value in values) + extra
        for name in names.split():
            yield self.lanewise(
                name, operands, f"call {self.t} @llvm.{name.replace('roundtozero', 'trunc')}({operands})"
            )

    def instructions(self, names, second="%b", before=""):
        for name in names.split():
            yield self.lanewise(name, f"{self.t} %a, {self.t} {second}", f"{name} {self.t} %a, {second}", None, before)

    def casts(self, names, to):
        for name in names.split():
            yield self.lanewise(name, f"{self.t} %a", f"{name} {self.t} %a to {to}", to)

    def compare(self, name, predicate):
        operands = f'{self.t} %a, {self.t} %b, metadata !"{predicate}"'
        return self.lanewise(name, operands, f"{name} {predicate} {self.t} %a, %b", self.t.flag)

    def reduction(self, name, neutral, join):
        t, lane, first = self.t, self.lane, f"%s = load {self.lane}, ptr %pb"
        tested = f"{first}; %r = call {lane} @llvm.vp.reduce.{name}({lane} %s, {t} %a, {self.last})"
        plain = f"{first}; %x = select {t.flag} %e, {t} %a, {t} {t.constant(neutral)}; "
        if join is None:
            plain += f"%r = call {lane} @llvm.vector.reduce.{name}({lane} %s, {t} %x)"
        else:
            plain += f"%y = call {lane} @llvm.vector.reduce.{name}({t} %x); %r = {join}"
        return self.whole(f"reduce_{name}", tested, plain, lane)

    def moves(self):
        t, flags, size = self.t, self.t.flag, self.t.bits // 8
        merge = f"%r = call {t} @llvm.vp.merge({flags} %k, {t} %a, {t} %c, i32 %n)"
        yield self.whole("merge", merge, f"%r = select {flags} %e, {t} %a, {t} %c")
        select = f"%v = call {t} @llvm.vp.select({flags} %k, {t} %a, {t} %c, i32 %n)"
        clear = f"%r = select {flags} %l, {t} %v, {t} zeroinitializer"
        yield self.whole("select", f"{select}; {clear}", f"%v = select {flags} %k, {t} %a, {t} %c; {clear}")
        order = ", ".join(f"i32 {n}" for n in reversed(range(t.lanes)))
        spread = f"%p = getelementptr {self.lane}, ptr BASE, <{t.lanes} x i32> <{order}>; "
        for load, store, address in (
            ("load", "store", "ptr align SIZE BASE"),
            ("gather", "scatter", "MANY align SIZE %p"),
        ):
            address = address.replace("SIZE", str(size)).replace("MANY", f"<{t.lanes} x ptr>")
            source, dest = address.replace("BASE", "%pa"), address.replace("BASE", "%out")
            plain = f"call {t} @llvm.masked.{load}({source}, {flags} %e, {t} poison)"
            yield self.lanewise(load, source, plain, None, spread.replace("BASE", "%pa"))
            around = f"{spread.replace('BASE', '%out')}call void @llvm.CALL; %r = load {t}, ptr %out"
            tested = around.replace("CALL", f"vp.{store}({t} %a, {dest}, {self.last})")
            yield self.whole(store, tested, around.replace("CALL", f"masked.{store}({t} %a, {dest}, {flags} %e)"))


def predicated_integer_cases(t):
    vp, lane, top = Predicated(t), Type("i", t.bits), 1 << (t.bits - 1)
    yield from vp.instructions("add sub mul and or xor")
    yield from vp.instructions("shl lshr ashr", "%s", f"%s = and {t} %b, {t.constant(7)}; ")
    for name in "udiv sdiv urem srem".split():  # The lanes that are left out divide by zero.
        odd = f"%h = lshr {t} %b, {t.constant(1)}; %o = or {t} %h, {t.constant(1)}; "
        divisor = f"{odd}%d = select {t.flag} %e, {t} %o, {t} zeroinitializer; "
        yield vp.lanewise(name, f"{t} %a, {t} %d", f"{name} {t} %a, %o", None, divisor)
    yield from vp.intrinsics("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", "ab")
    yield from vp.intrinsics("ctpop bswap bitreverse", "a")
    yield from vp.intrinsics("abs ctlz cttz", "a", ", i1 0")
    yield from vp.intrinsics("fshl fshr", "abc")
    yield from vp.casts("zext sext", replace(t, bits=2 * t.bits))
    yield from vp.casts("trunc", replace(t, bits=8))
    yield from vp.casts("sitofp uitofp", Type("f", 32, t.lanes))
    yield vp.compare("icmp", "slt")
    for name, neutral in {"add": 0, "mul": 1, "and": -1, "or": 0, "xor": 0}.items():
        yield vp.reduction(name, neutral, f"{name} {lane} %s, %y")
    for name, neutral in {"smin": top - 1, "smax": top, "umin": -1, "umax": 0}.items():
        yield vp.reduction(name, neutral, f"call {lane} @llvm.{name}({lane} %s, {lane} %y)")
    yield from vp.moves()


def predicated_float_cases(t, exact_libm):
    vp = Predicated(t)
    yield from vp.instructions("fadd fsub fmul fdiv" + " frem" * exact_libm)
    yield from vp.intrinsics("fabs sqrt ceil round rint" + " floor roundtozero roundeven nearbyint" * exact_libm, "a")
    yield from vp.intrinsics("copysign minimum maximum", "ab")
    yield from vp.intrinsics("fma" * exact_libm, "abc")
    yield from vp.casts("fpext", replace(t, bits=64))
    yield vp.lanewise("fneg", f"{t} %a", f"fneg {t} %a")
    yield vp.lanewise("is.fpclass", f"{t} %a, i32 264", f"call {t.flag} @llvm.is.fpclass({t} %a, i32 264)", t.flag)
    yield vp.compare("fcmp", "ugt")
    yield from (vp.reduction(name, neutral, None) for name, neutral in [("fadd", -0.0), ("fmul", 1.0)])


def exponent_cases(t):
    """The exponent is narrower or wider than C's `int`. One that is too large gives infinity or zero."""
    for bits in 8, 17, 64:
        load = f"%n = load i{bits}, ptr %pb" if bits != 17 else "%w = load i32, ptr %pb; %n = trunc i32 %w to i17"
        clamp = f"%x = sext i{bits} %n to i128; %y = call i128 @llvm.smin(i128 %x, i128 9999); "
        clamp += "%z = call i128 @llvm.smax(i128 %y, i128 -9999); %e = trunc i128 %z to i32"
        tested = case(f"ldexp_{bits}", t, f"{load}; %r = call {t} @llvm.ldexp({t} 1.5, i{bits} %n)")
        yield meaning(tested, t, f"{load}; {clamp}; %r = call {t} @llvm.ldexp({t} 1.5, i32 %e)")


def frame_cases():
    t = Type("i", 32)
    length = "%r = call i32 @llvm.experimental.get.vector.length(i32 %a, i32 8, i1 0)"
    yield meaning(case("vector_length", t, length), t, "%r = call i32 @llvm.umin(i32 %a, i32 8)")
    guard = "%g = alloca ptr; %p = inttoptr i32 %a to ptr; call void @llvm.stackprotector(ptr %p, ptr %g); "
    guard += "%q = load volatile ptr, ptr %g; %r = ptrtoint ptr %q to i32"
    yield meaning(case("stackprotector", t, guard), t, "%r = freeze i32 %a")


def area_offset_case(word):
    """The stack pointer and the offset give the last dynamic allocation, also where a call has stack arguments."""
    t, many = Type("i", 32), ", ".join(["i32 %a"] * 12)
    body = (
        "%n = and i32 %a, 48; %m = add i32 %n, 16; %p = alloca i8, i32 %m; store volatile i32 %b, ptr %p; "
        f"%s = call ptr @llvm.stacksave(); %o = call {word} @llvm.get.dynamic.area.offset(); "
        f"%q = getelementptr i8, ptr %s, {word} %o; call void @takes_many({many}); %r = load volatile i32, ptr %q"
    )
    made = meaning(case("area_offset", t, body), t, "%r = freeze i32 %b")
    return replace(made, text=f"{made.text}define void @takes_many({', '.join(['i32'] * 12)}) {{\nret void\n}}\n")


def variadic_case(t):
    """The third argument of the type, by `va_arg`, after the registers have run out."""
    name, filler = f"third_{t.tag}", ", ".join(["i32 1"] * 4 + ["double 2.0"] * 7)
    skips = "va_arg ptr %list, i32\n" * 4 + "va_arg ptr %list, double\n" * 7 + f"va_arg ptr %list, {t}\n" * 2
    callee = (
        f"define {t} @{name}(i32 %first, ...) {{\n%list = alloca [4 x i64]\ncall void @llvm.va_start(ptr %list)\n"
        f"{skips}%v = va_arg ptr %list, {t}\ncall void @llvm.va_end(ptr %list)\nret {t} %v\n}}\n"
    )
    body = f"%r = call {t} (i32, ...) @{name}(i32 0, {filler}, {t} %a, {t} %b, {t} %c)"
    made = meaning(case("va_arg", t, body), t, f"%r = freeze {t} %c")
    return replace(made, text=made.text + callee)


def all_cases(wide):
    scalars = [Type("i", bits) for bits in (8, 16, 32, 64, *[128] * wide)] + [Type("f", 32), Type("f", 64)]
    vectors = [Type("i", 8, 8), Type("i", 16, 6), Type("i", 32, 4), Type("i", 64, 2), Type("f", 32, 4)]
    cases = [long_lane_mask(), *[returned_in_memory(t) for t in [*scalars, vectors[2]]]]
    cases += [each for t in scalars for each in atomic_cases(t)]
    cases += [each for t in vectors for each in [*masked_cases(t), *rearranging_cases(t)]]
    cases += [each for t in vectors if t.kind == "i" for each in vectorizer_cases(t)]
    cases += [each for t in scalars[:3] for each in fixed_point_cases(t)]
    cases += [each for t in [*scalars[:4], vectors[0]] for each in carryless_cases(t)]
    cases += [each for t in scalars[-2:] for each in half_conversion_cases(t)]
    cases += [each for size in (1, 2, 4, 8) for each in element_cases(size)]
    cases += [pattern_case(t) for t in (scalars[0], scalars[2], scalars[3], vectors[2])]
    cases += [each for t in (vectors[0], vectors[2]) for each in searching_cases(t)]
    cases += [*predicated_integer_cases(Type("i", 16, 4)), *predicated_float_cases(vectors[-1], exact_libm=wide)]
    cases += [*exponent_cases(scalars[-1]), *frame_cases(), area_offset_case("i64" if wide else "i32")]
    cases += [variadic_case(t) for t in (scalars[2], scalars[3], scalars[-1])]
    return cases + [each for t in [*scalars, *vectors] if t.kind == "f" for each in float_cases(t)]
