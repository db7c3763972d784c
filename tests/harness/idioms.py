"""Trees of operations that rules match as a whole, written as S-expressions over the inputs a, b and c.

A head is an instruction, an intrinsic or a predicate. `zext.2` doubles the lanes' bits and `trunc.2` halves them;
`br` is a select by a branch. `lane`, `insert`, `splat`, `pick`, `low`, `high` and `join` move lanes, and `(first a)`
loads one.

A tree stands for one with each choice between braces; equal braces make the same choice.
"""

import re
from dataclasses import replace

from harness.operations import FCMP, ICMP, Type, case

BINARY = "add sub mul and or xor shl lshr ashr sdiv fadd fsub fmul".split()
CASTS = dict.fromkeys(["zext", "sext", "trunc", "bitcast", "fptosi", "fptoui"], "i")
CASTS |= dict.fromkeys(["fpext", "fptrunc", "sitofp", "uitofp"], "f")
LANE_MOVES = "first lane insert splat join low high pick".split()
INTEGERS = """
(add a (sub 0 b)); (sub a (sub 0 b)); (xor (xor a 5) 12); (and a a); (mul a -8); (sdiv.exact (shl (ashr a 3) 2) 4)
(select (xor (slt a b) 1) b c); (select (slt a 0) b 0); (select (sgt a -1) 0 b); (select (eq a b) c (sub 0 b))
(select (ult a b) -1 0); (select (ult a b) 1 0); (select (ult a b) 0 c); (select (ugt a b) a b)
(zext.1 (select (slt a b) (ult b c) 0)); (zext.1 (select (slt a b) 1 (ult b c))); (zext.1 (eq (zext.1 (slt a b)) 0))
(select (xor (or (slt a b) (eq a c)) 1) b c); (br (xor (trunc.1 (zext.1 (and (slt a b) (ult a c)))) 1) b c)
(br (trunc.1 a) b c); (br (xor (xor (slt a b) (ult a c)) 1) b c); (select (ne (and a (shl 1 (and b 7))) 0) b c)
(select (ne (xor a b) 0) b c); (zext.1 (ne (and a 16) 0)); (add a (zext.1 (ult b c))); (sub 0 (zext.1 (ult b c)))
(and (shl a 3) 120); (ashr (shl a 5) 2); (ashr (shl a 2) 5); (add a (shl (sub 0 b) 2)); (and (lshr (and a 127) 2) 28)
(and (xor a -1) b); (or (and a 15) (and b -16)); (or (and a b) (and (xor a -1) c)); (xor (and (xor a b) c) b)
(sub (smax a b) (smin a b)); (smin (smax a -128) 127); (smax (smin a 127) -128)
(zext.1 (and (eq a -1) (eq b -1))); (zext.1 (or (ne a 0) (ne b 0)))
(trunc.2 (lshr (sub (sext.2 c) (mul (sext.2 a) (sext.2 b))) 5)); (trunc.2 (lshr (shl (sext.2 a) 3) 7))
(trunc.2 (abs (sub (sext.2 a) (sext.2 b)))); (trunc.2 (xor (mul (zext.2 a) (sext.2 b)) -77))
(ashr (trunc.2 (lshr (mul (sext.2 a) (zext.2 b)) BITS)) 3); (zext.2 (trunc.2 (lshr (mul (zext.2 a) (zext.2 b)) BITS)))
(add (select (ult a b) (add a c) (sub a c)) (sext.1 (ult a b)))
(add (select (ult a b) (add a c) b) (add b (sext.1 (ult a b))))
(trunc.2 (zext.2 (add a b))); (zext.2 (trunc.2 (zext.2 (lshr a 1))))
"""
FLOATS = """
(select (xor (olt a b) 1) b c); (fma (fneg a) b (fneg c)); (fma a (fneg b) c); (fma a b (fneg c)); (fma (fneg a) b c)
(fma a b c); (fsub (fmul a b) c); (fsub c (fmul a b)); (fadd.contract c (fmul.contract a -1.0)); (fadd a -0.0)
(fsub.contract c (fmul.contract a -1.0)); (fmul a 0x3FB99999A0000000); (minimumnum a b); (maximumnum a b)
(select (slt (bitcast a) 0) (fadd b b) (fadd c c))
"""
VECTORS = "(fma a (splat (lane b 1)) c); (fadd a (splat (fadd (lane b 0) (lane c 1)))); (fadd a (splat (lane b 1)))"
# These reach each expansion of the rules' templates.
WORDS = """
({or,xor} a a); ({or,xor} a (xor b -1)); ({add,sub} a (and b 255)); (sub (shl a {1,2,3}) b); (fshr a a 5)
({shl,lshr} ({shl,lshr} a HALF) (add HALF 1))
(and (lshr a 3) 255); (lshr (shl a 2) 5); (lshr (shl a 5) 2); (or (and a 255) (shl b 8))
(shl (sext.2 (trunc.2 (add a b))) 3); (sext.4 (trunc.4 (add a b))); (zext.1 (or (ne a -1) (ne b -1)))
(select (slt a b) c {-1,(add b 1),(xor b -1),(sub 0 b)}); (select (slt a b) {(add b 1),(xor b -1),(sub 0 b)} c)
(select ({slt,sgt,ult} a b) a b); (select (slt a (shl b 3)) b c); (select (slt a 1) b c)
({br,select} ({eq,ne} {(and a 16),(and a (shl 1 (and b 7))),(and a b),(xor a b)} 0) b c)
({br,select} ({eq,ne} (and a b) b) b c); ({br,select} ({sge,sle,ult,ugt} a 4) b c)
({br,select} (sgt {a,(sext.4 (trunc.4 (add a b)))} -1) b c); (br (slt (sext.4 (trunc.4 (add a b))) 0) b c)
({and,or,xor} a (fshr b b 7)); (add a 1193046); (add (add (mul a b) 77) c); (select ({ugt,sgt} a 20479) b c)
"""
WIDENED_WORDS = """
(sub (zext.2 c) (mul (zext.2 a) (zext.2 b))); (mul (sext.2 (add a c)) (sext.2 (add b c)))
(shl (zext.2 (add a b)) 3)
(mul ({zext,sext}.2 (trunc.2 a)) ({zext,sext}.2 (trunc.2 b)))
"""
DOUBLEWORDS = "(trunc.2 ({mul,and,or} a -77)); (sext.8 (trunc.8 (add a b)))"
NARROW = "(sext.2 (zext.2 (zext.2 a))); (sext.2 (zext.2 a)); (zext.1 ({ult,ugt} (add a -100) -40))"
SINGLES = """
({add,sub} {0,(bitcast c)} (zext.1 (olt a b))); (select ({eq,ne} (bitcast a) 0) (fadd b b) (fadd c c))
(zext.1 (and (olt a b) (ogt a c)))
"""
ROUNDINGS = "({floor,nearbyint,roundeven} a); (fpext (fptrunc a))"
LANES = """
(sub ({s,u}max a b) ({s,u}min a b)); ({add,sub} c (mul a b)); ({smin,umin} a b); ({sadd,ssub,uadd}.sat a b)
(add a ({lshr,ashr} b 3)); (ashr a (and b 7)); (sext.1 ({sgt,sge,slt,sle,ne} a 0)); (sext.1 (sgt a -1))
(sext.1 (ne (and a b) 0)); (sext.1 (sle a b)); (reduce.{smin,smax,umin,umax} a)
(add (select (or (ult a b) (ult b c)) {(add a c) b,b (add a c)}) (select (or (ult a b) (ult b c)) b c))
(splat (first b)); (splat (add (lane a 0) (lane b 1))); (insert a (first b) 1)
"""
WHOLE_VECTORS = """
(splat.half (lane a 1)); (splat (lane (add (low a) (low b)) 1))
(join (low a) (high a)); (high (splat (first b))); (splat (lane (insert a (first b) 1) 1))
"""
WIDENINGS = """
({add,sub} ({zext,sext}.2 (low c)) (mul ({zext,sext}.2 ({low,high} a)) ({zext,sext}.2 ({low,high} b))))
({add,sub,mul} ({zext,sext}.2 ({low,high} a)) ({zext,sext}.2 ({low,high} b)))
(abs (sub ({zext,sext}.2 ({low,high} a)) ({zext,sext}.2 ({low,high} b))))
({add,sub} (shl (zext.2 (low c)) 1) ({zext,sext}.2 ({low,high} a))); (shl ({zext,sext}.2 ({low,high} a)) 3)
(sext.2 (high a))
({add,sub} (shl (zext.2 (low c)) 1) (mul ({zext,sext}.2 (high a)) ({zext,sext}.2 (splat.half (first b)))))
(mul ({zext,sext}.2 (high a)) ({zext,sext}.2 (splat.half (first b))))
"""
NARROWINGS = """
(trunc.2 (lshr (add a b) HALF)); (trunc.2 (ashr a 3)); (join (add (trunc.2 a) (trunc.2 c)) (trunc.2 b))
"""
FLOAT_LANES = """
(fmul a (splat (lane b 1))); (fma (splat (lane b 1)) a c); (fma (fneg a) b c)
({fadd,fsub}.contract c (fmul.contract a -1.0)); (uitofp (bitcast a)); (fpto{s,u}i.sat a)
(fptoui (minnum (fabs a) 1000.0))
"""
HALVES = """
(fpext (high a)); (join (low a) (fptrunc (fadd (fpext (low b)) (fpext (low c))))); (fpext (lane a 1))
(splat{,.half} (fadd (lane a 0) (lane b 1))); (insert a (fadd (lane b 0) (lane c 1)) 3)
"""
SINGLE_HALVES = """
(fma (fneg a) b (fneg c)); (fma a (fneg b) c); (fma a b (fneg c)); (fma (fneg a) b c); (fma a b c)
({fadd,fsub}.contract c (fmul.contract a -1.0)); (fadd a 1.5); (select (olt a 1.5) b c)
"""
HALF_LANES = "(fma a b c); (fma a (splat (lane b 3)) c); (fmul a (splat (lane b 2))); (sitofp (bitcast a))"
THREE_VECTORS = "(xor (xor a b) c); (xor a (and b (xor c -1))); (xor (xor a b) -1)"
HALF_IN_PLACE = """%h = load half, ptr %at; %f = fpext half %h to float; %low = fcmp olt float %f, 2.0;
%g = select i1 %low, float %f, float 1.0; %m = fmul float %g, 0.375; %n = fptrunc float %m to half;
store half %n, ptr %at; %again = load volatile i16, ptr %at; store half %h, ptr %at; %r = zext i16 %again to i32"""
BYTES = "(pick a 3 9 1 1 15 0 7 2 2 12 5 8 6 4 13 10)"
SINGLE_BYTE = (
    "%n = load i32, ptr %pc; %f = sitofp i32 %n to float; %w = bitcast float %f to i32; %x = trunc i32 %w to i8"
)
BYTES_IN_FLOAT_REGISTERS = {
    "splat": "%v = insertelement TYPE poison, i8 %x, i32 0; "
    "%r = shufflevector TYPE %v, TYPE poison, <LANES x i32> zeroinitializer",
    "insert": "%e = extractelement TYPE %a, i32 3; %k = icmp slt i32 %n, 99; %s = select i1 %k, i8 %x, i8 %e; "
    "%r = insertelement TYPE %b, i8 %s, i32 2",
}
ADDRESSES = {
    "twice": "%p = getelementptr i8, ptr %pa, i32 8; %q = getelementptr i8, ptr %p, i32 12; %r = load i32, ptr %q",
    "index": "%i = and i32 %a, 15; %j = add i32 %i, 3; %q = getelementptr i32, ptr %pb, i32 %j; %r = load i32, ptr %q",
    "byte": "%i = and i32 %a, 12; %j = add i32 %i, 4; %q = getelementptr i8, ptr %pb, i32 %j; %r = load i32, ptr %q",
    "far": "%i = or i32 %a, -2048; %k = and i32 %i, -2048; %p = getelementptr i8, ptr %out, i32 %k; "
    "%q = getelementptr i8, ptr %p, i32 2052; store i32 %b, ptr %q; %v = load i32, ptr %q; %r = add i32 %v, 1",
    "unaligned": "%i = and i32 %a, 7; %q = getelementptr i8, ptr %pb, i32 %i; %v = load i64, ptr %q, align 1; "
    "%h = lshr i64 %v, 32; %m = xor i64 %v, %h; %r = trunc i64 %m to i32",
    "narrow": "%m = and i32 %a, 255; %t = trunc i32 %m to i8; %q = getelementptr i8, ptr %out, i32 4; "
    "store i8 %t, ptr %q; "
    "%n = trunc i32 %b to i8; %s = sext i8 %n to i16; %u = sext i16 %s to i32; %w = trunc i32 %u to i8; "
    "%o = getelementptr i8, ptr %out, i32 5; store i8 %w, ptr %o; %r = add i32 %a, 1",
}


class Writer:
    def __init__(self, t):
        self.t, self.lines, self.known = t, [], {}

    def emit(self, text, t):
        if text not in self.known:
            self.known[text] = f"%v{len(self.lines)}"
            self.lines.append(f"{self.known[text]} = {text}")
        return self.known[text], t

    def term(self, tokens):
        token = tokens.pop()
        if token != "(":
            sizes = {"BITS": self.t.bits, "HALF": self.t.bits // 2}
            return (f"%{token}", self.t) if token in "abc" else (sizes.get(token, token), None)
        head, operands = tokens.pop(), []
        while tokens[-1] != ")":
            operands.append(self.term(tokens))
        tokens.pop()
        return self.operation(*head.partition(".")[::2], operands)

    def operation(self, name, detail, operands):
        typed = operands[name in ("select", "br") :]
        t = next((kind for _, kind in typed if kind), self.t)
        if name in LANE_MOVES:
            return self.move_lanes(name, detail, t, [value for value, _ in operands])
        x = [value if kind else t.constant(value) for value, kind in operands]
        if name in BINARY:
            return self.emit(f"{name} {detail} {t} {x[0]}, {x[1]}", t)
        if name in ICMP + FCMP:
            return self.emit(f"{t.kind}cmp {name} {t} {x[0]}, {x[1]}", t.flag)
        if name in CASTS:
            return self.cast(name, detail, t, x[0])
        if name == "br" and not t.lanes:
            self.lines += [f"br i1 {x[0]}, label %yes, label %end", "yes:", "store volatile i8 1, ptr %out"]
            self.lines += ["br label %end", "end:"]
            return self.emit(f"phi {t} [ {x[1]}, %yes ], [ {x[2]}, %0 ]", t)
        if name in ("select", "br"):
            return self.emit(f"select {t.flag} {x[0]}, {t} {x[1]}, {t} {x[2]}", t)
        if name == "fneg":
            return self.emit(f"fneg {t} {x[0]}", t)
        if name == "reduce":
            lane = replace(t, lanes=0)
            return self.emit(f"call {lane} @llvm.vector.reduce.{detail}({t} {x[0]})", lane)
        arguments = ", ".join([f"{t} {each}" for each in x] + ["i1 0"] * (name == "abs"))
        return self.emit(f"call {t} @llvm.{name}{'.' if detail else ''}{detail}({arguments})", t)

    def cast(self, name, detail, t, value):
        """The detail is a factor for the lanes' bits; or 1, for a cast to or from a flag; or `sat`."""
        to = Type(CASTS[name], t.bits, t.lanes)
        if detail == "sat":
            return self.emit(f"call {to} @llvm.{name}.sat({t} {value})", to)
        if detail == "1":
            to = replace(to, bits=1 if name == "trunc" else self.t.bits)
        elif name.endswith("trunc"):
            to = replace(to, bits=t.bits // int(detail or 2))
        elif name.endswith("ext"):
            to = replace(to, bits=t.bits * int(detail or 2))
        return self.emit(f"{name} {t} {value} to {to}", to)

    def move_lanes(self, name, detail, t, x):
        lane, half = replace(t, lanes=0), t.lanes // 2
        if name == "first":
            return self.emit(f"load {lane}, ptr %p{x[0][1:]}", lane)
        if name == "lane":
            return self.emit(f"extractelement {t} {x[0]}, i32 {x[1]}", lane)
        if name == "insert":
            return self.emit(f"insertelement {t} {x[0]}, {lane} {x[1]}, i32 {x[2]}", t)
        if name == "splat":
            whole = replace(t, lanes=self.t.lanes // 2 if detail == "half" else self.t.lanes)
            first, _ = self.emit(f"insertelement {whole} poison, {t} {x[0]}, i32 0", whole)
            return self.shuffle(whole, first, "poison", [0] * whole.lanes)
        if name == "join":
            return self.shuffle(t, x[0], x[1], range(2 * t.lanes))
        return self.shuffle(t, x[0], "poison", {"low": range(half), "high": range(half, t.lanes), "pick": x[1:]}[name])

    def shuffle(self, t, first, second, mask):
        order = ", ".join(f"i32 {lane}" for lane in mask)
        text = f"shufflevector {t} {first}, {t} {second}, <{len(mask)} x i32> <{order}>"
        return self.emit(text, replace(t, lanes=len(mask)))


def choices(tree):
    braces = re.search(r"\{(.*?)\}", tree)
    if braces is None:
        return [tree]
    return [each for choice in braces[1].split(",") for each in choices(tree.replace(braces[0], choice))]


def cases_of(family, text, types):
    trees = [tree for template in re.split(r"[;\n]", text.strip()) for tree in choices(template)]
    for number, tree in enumerate(trees):
        for t in types:
            writer, tokens = Writer(t), re.findall(r"[()]|[^\s()]+", tree)
            value, result = writer.term(tokens[::-1])
            body = "; ".join(writer.lines).replace(f"{value} =", "%r =")
            yield case(f"{family}{number}_{tokens[1]}", t, body, result)


def indexed_cases():
    """Each kind of access, with an index of each width, and with a constant one."""
    source = Type("i", 32)
    indexes = {
        "word": "%j = and i32 %a, 7; %k = sub i32 %j, 3; %i = sext i32 %k to i64",
        "wide": "%j = load i64, ptr %pc; %i = and i64 %j, 3",
        "constant": "%i = add i64 1, 2",
    }
    for name, index in indexes.items():
        for cast in "zext", "sext":
            for narrow, wide in (8, 32), (16, 32), (8, 64), (16, 64), (32, 64):
                load = f"%q = getelementptr i{narrow}, ptr %p, i64 %i; %v = load i{narrow}, ptr %q"
                body = f"{index}; {middle('%pb')}; {load}; %r = {cast} i{narrow} %v to i{wide}"
                yield case(f"{name}_index_{cast}_{narrow}_{wide}", source, body, Type("i", wide))
        for t in Type("f", 32), Type("f", 64), Type("f", 32, 4):
            load = f"{middle('%pb')}; %q = getelementptr {t}, ptr %p, i64 %i; %v = load {t}, ptr %q"
            store = f"%o = getelementptr {t}, ptr %s, i64 %i; %r = fneg {t} %v; store {t} %r, ptr %o"
            body = f"{index}; {load}; {middle('%out', '%s')}; {store}"
            yield case(f"{name}_index_{t.tag}", source, body, t)


def middle(buffer, name="%p"):
    """An address inside the buffer. The mask changes nothing, but keeps the offset out of addressing modes."""
    return f"{name}0 = getelementptr i8, ptr {buffer}, i64 128; {name} = call ptr @llvm.ptrmask(ptr {name}0, i64 -2)"


def far_cases():
    """Narrow accesses at an offset that no instruction holds."""
    for t in Type("i", 8), Type("i", 16):
        before = f"%m = sext {t} %a to i32; %n = or i32 %m, -2048; %k = and i32 %n, -2048"
        far = "%p = getelementptr i8, ptr BUFFER, i32 %k; %q = getelementptr i8, ptr %p, i32 2056"
        for cast in "zext", "sext":
            body = f"{before}; {far.replace('BUFFER', '%pb')}; %v = load {t}, ptr %q; %r = {cast} {t} %v to i32"
            yield case(f"far_{cast}", t, body, Type("i", 32))
        yield case(
            "far_store", t, f"{before}; {far.replace('BUFFER', '%out')}; store {t} %b, ptr %q; %r = freeze {t} %a"
        )


def far_fields():
    """Accesses to a field of a large struct, and one at a negated index."""
    word = Type("i", 32)
    base = "%s = getelementptr i8, ptr BUFFER, i64 -73728; %p = call ptr @llvm.ptrmask(ptr %s, i64 -2)"
    field = f"{base}; %q = getelementptr i8, ptr %p, i64 73736"
    loads = {"word": "%r = load i32, ptr %q"}
    loads |= {cast: f"%v = load i16, ptr %q; %r = {cast} i16 %v to i32" for cast in ("zext", "sext")}
    for name, load in loads.items():
        yield case(f"field_{name}", word, f"{field.replace('BUFFER', '%pb')}; {load}")
    yield case("field_store", word, f"{field.replace('BUFFER', '%out')}; store i32 %b, ptr %q; %r = add i32 %a, 1")
    back = "%w = load i64, ptr %pc; %k = and i64 %w, 12; %n = sub i64 0, %k; %e = getelementptr i8, ptr %p, i64 %n"
    again = "%q = call ptr @llvm.ptrmask(ptr %e, i64 -2); %r = load i32, ptr %q"
    yield case("backwards", word, f"{middle('%pb')}; {back}; {again}")


def unusual_loads():
    word, wide, singles = Type("i", 32), Type("i", 128), Type("f", 32, 4)
    yield case("three_words", word, "%v = load i96, ptr %pa; %r = zext i96 %v to i128", wide)
    body = "%v = load <4 x bfloat>, ptr %pa; %w = fpext <4 x bfloat> %v to <4 x float>; %r = fneg <4 x float> %w"
    yield case("bfloats", word, body, singles)
    for name, index in (("word", "%k = and i32 %a, 7"), ("wide", "%w = load i64, ptr %pb; %k = and i64 %w, 7")):
        at = f"{index}; %at = getelementptr half, ptr %pc, {'i32' if name == 'word' else 'i64'} %k"
        yield case(f"half_at_{name}", word, f"{at}; {HALF_IN_PLACE}")
    inside = case("inside_a_global", word, "%r = load i32, ptr getelementptr (i8, ptr @preemptible, i64 4)")
    yield replace(inside, text=f"@preemptible = global [2 x i32] [i32 5, i32 7]\n{inside.text}")


def neon_cases():
    integers = [Type("i", bits, width // bits) for bits in (8, 16, 32, 64) for width in (64, 128) if width > bits]
    wholes = [t for t in integers if t.bits * t.lanes == 128]
    yield from cases_of("lanes", LANES, integers)
    yield from cases_of("wholes", WHOLE_VECTORS, wholes[:-1])
    yield from cases_of("widening", WIDENINGS, wholes[:-1])
    yield from cases_of("narrowing", NARROWINGS, wholes[1:])
    yield from cases_of("float_lanes", FLOAT_LANES, [Type("f", 32, 2), Type("f", 32, 4), Type("f", 64, 2)])
    yield from cases_of("halves", HALVES, [Type("f", 16, 8)])
    yield from cases_of("bytes", BYTES, wholes[:1])
    for t in integers[:2]:
        for name, body in BYTES_IN_FLOAT_REGISTERS.items():
            typed = body.replace("TYPE", str(t)).replace("LANES", str(t.lanes))
            yield case(f"float_byte_{name}", t, f"{SINGLE_BYTE}; {typed}")
    for t in Type("f", 32, 2), Type("f", 64, 2):  # Two lanes have the same sum in any order.
        lane = replace(t, lanes=0)
        yield case("any_order", t, f"%r = call reassoc {lane} @llvm.vector.reduce.fadd({lane} -0.0, {t} %a)", lane)
    yield from unusual_loads()
    yield from far_fields()
    yield from cases_of("distance", "(abs (sub (zext.4 (low a)) (zext.4 (low b))))", integers[:1])
    yield from cases_of("vectors", VECTORS, [Type("f", 32, 2), Type("f", 64, 2), Type("f", 32, 8)])


def later_cases():
    """For a CPU that has instructions for halves, for bfloats and for SHA-3."""
    yield from cases_of("single_halves", SINGLE_HALVES, [Type("f", 16)])
    yield from cases_of("half_lanes", f"{HALF_LANES}{FLOAT_LANES}", [Type("f", 16, 4), Type("f", 16, 8)])
    yield from cases_of("three", THREE_VECTORS, [Type("i", bits, 128 // bits) for bits in (8, 16, 32, 64)])
    for t in [Type("f", 32, lanes) for lanes in (0, 2, 4, 8, 12)] + [Type("f", 64), Type("f", 64, 4)]:
        narrow, single = str(t).replace(t.scalar, "bfloat"), replace(t, bits=32)
        rounded = case("to_bfloat", t, f"%n = fptrunc {t} %a to {narrow}; %r = fpext {narrow} %n to {single}", single)
        yield replace(rounded, plain=_rounded_by_hand(t).text)


def _rounded_by_hand(t):
    """The same with no bfloat, for which the host's libgcc has no routines: a large number is added and taken away."""
    double, bits, single = replace(t, bits=64), replace(t, kind="i", bits=64), replace(t, bits=32)
    widen = f"fpext {t} %a to {double}" if t.bits == 32 else f"freeze {t} %a"
    steps = [
        f"%x = {widen}",
        f"%w = bitcast {double} %x to {bits}",
        f"%e = and {bits} %w, {bits.constant(0x7FF << 52)}",
        f"%low = call {bits} @llvm.umax({bits} %e, {bits} {bits.constant(1023 - 126 << 52)})",
        f"%in = call {bits} @llvm.umin({bits} %low, {bits} {bits.constant(1023 + 200 << 52)})",
        f"%m = add {bits} %in, {bits.constant(45 << 52 | 1 << 51)}",
        f"%large = bitcast {bits} %m to {double}",
        f"%sum = fadd {double} %x, %large",
        f"%near = fsub {double} %sum, %large",
        f"%signed = call {double} @llvm.copysign({double} %near, {double} %x)",
        f"%r = fptrunc {double} %signed to {single}",
    ]
    return case("to_bfloat", t, "; ".join(steps), single)


def all_cases(vectors, roundings):
    """Debian's C library for Xtensa lacks some `roundings`."""
    word, doubleword, single = Type("i", 32), Type("i", 64), Type("f", 32)
    others = [doubleword, Type("i", 16, 8), Type("i", 32, 2)] * vectors
    found = [*cases_of("integers", INTEGERS, [word, Type("i", 8), *others])]
    found += cases_of("floats", FLOATS, [single] + [Type("f", 64), Type("f", 32, 4)] * vectors)
    found += cases_of("words", WORDS, [word] + [doubleword] * vectors)
    found += cases_of("widened", WIDENED_WORDS, [word])
    found += cases_of("doublewords", DOUBLEWORDS, [doubleword])
    found += cases_of("narrow", NARROW, [Type("i", 8), Type("i", 16)])
    found += cases_of("singles", SINGLES, [single])
    found += cases_of("roundings", ROUNDINGS, [single] * roundings)
    found += [*far_cases(), *(case(f"address_{name}", word, body) for name, body in ADDRESSES.items())]
    return [*found, *neon_cases(), *indexed_cases()] if vectors else found
