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


def all_cases(wide):
    scalars = [Type("i", bits) for bits in (8, 16, 32, 64, *[128] * wide)] + [Type("f", 32), Type("f", 64)]
    vectors = [Type("i", 8, 8), Type("i", 16, 6), Type("i", 32, 4), Type("i", 64, 2), Type("f", 32, 4)]
    cases = [long_lane_mask(), *[returned_in_memory(t) for t in [*scalars, vectors[2]]]]
    cases += [each for t in scalars for each in atomic_cases(t)]
    cases += [each for t in vectors for each in [*masked_cases(t), *rearranging_cases(t)]]
    cases += [each for t in vectors if t.kind == "i" for each in vectorizer_cases(t)]
    cases += [each for t in scalars[:3] for each in fixed_point_cases(t)]
    return cases + [each for t in [*scalars, *vectors] if t.kind == "f" for each in float_cases(t)]
