"""Trees of operations that rules match as a whole, written as S-expressions over the inputs a, b and c.

A head is an instruction, an intrinsic or a predicate. `zext.2` doubles the lanes' bits and `trunc.2` halves them;
`br` is a select by a branch; `(lane v n)` and `(splat x)` move lanes.
"""

import re

from harness.operations import FCMP, ICMP, Type, case

BINARY = "add sub mul and or xor shl lshr ashr sdiv fadd fsub fmul".split()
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
ADDRESSES = {
    "twice": "%p = getelementptr i8, ptr %pa, i32 8; %q = getelementptr i8, ptr %p, i32 12; %r = load i32, ptr %q",
    "index": "%i = and i32 %a, 15; %j = add i32 %i, 3; %q = getelementptr i32, ptr %pb, i32 %j; %r = load i32, ptr %q",
    "byte": "%i = and i32 %a, 12; %j = add i32 %i, 4; %q = getelementptr i8, ptr %pb, i32 %j; %r = load i32, ptr %q",
    "far": "%i = or i32 %a, -2048; %k = and i32 %i, -2048; %p = getelementptr i8, ptr %out, i32 %k; "
    "%q = getelementptr i8, ptr %p, i32 2052; store i32 %b, ptr %q; %v = load i32, ptr %q; %r = add i32 %v, 1",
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
            return (f"%{token}", self.t) if token in "abc" else (token.replace("BITS", str(self.t.bits)), None)
        head, operands = tokens.pop(), []
        while tokens[-1] != ")":
            operands.append(self.term(tokens))
        tokens.pop()
        return self.operation(*head.partition(".")[::2], operands)

    def operation(self, name, detail, operands):
        typed = operands[name in ("select", "br") :]
        t = next((kind for _, kind in typed if kind), self.t)
        x = [value if kind else t.constant(value) for value, kind in operands]
        if name in BINARY:
            return self.emit(f"{name} {detail} {t} {x[0]}, {x[1]}", t)
        if name in ICMP + FCMP:
            return self.emit(f"{t.kind}cmp {name} {t} {x[0]}, {x[1]}", t.flag)
        if name in ("zext", "sext", "trunc", "bitcast"):
            bits = {"2": t.bits // 2 if name == "trunc" else 2 * t.bits, "1": 1 if name == "trunc" else self.t.bits}
            to = Type("i", bits.get(detail, t.bits), t.lanes)
            return self.emit(f"{name} {t} {x[0]} to {to}", to)
        if name == "br" and not t.lanes:
            self.lines += [
                f"br i1 {x[0]}, label %yes, label %end",
                "yes:",
                "store volatile i8 1, ptr %out",
                "br label %end",
            ]
            self.lines += ["end:"]
            return self.emit(f"phi {t} [ {x[1]}, %yes ], [ {x[2]}, %0 ]", t)
        if name in ("select", "br"):
            return self.emit(f"select {t.flag} {x[0]}, {t} {x[1]}, {t} {x[2]}", t)
        if name == "lane":
            return self.emit(f"extractelement {t} {x[0]}, i32 {operands[1][0]}", Type(t.kind, t.bits))
        if name == "splat":
            first, whole = self.emit(f"insertelement {self.t} poison, {t} {x[0]}, i32 0", self.t)
            return self.emit(
                f"shufflevector {whole} {first}, {whole} poison, <{whole.lanes} x i32> zeroinitializer", whole
            )
        if name == "fneg":
            return self.emit(f"fneg {t} {x[0]}", t)
        arguments = ", ".join([f"{t} {each}" for each in x] + ["i1 0"] * (name == "abs"))
        return self.emit(f"call {t} @llvm.{name}.{t.tag}({arguments})", t)


def cases_of(text, types):
    for number, tree in enumerate(re.split(r"[;\n]", text.strip())):
        for t in types:
            writer, tokens = Writer(t), re.findall(r"[()]|[^\s()]+", tree)
            value, result = writer.term(tokens[::-1])
            yield case(f"idiom{number}_{tokens[1]}", t, "; ".join(writer.lines).replace(f"{value} =", "%r ="), result)


def all_cases(vectors):
    word = Type("i", 32)
    found = [*cases_of(INTEGERS, [word, Type("i", 8)] + [Type("i", 64), Type("i", 16, 8), Type("i", 32, 2)] * vectors)]
    found += cases_of(FLOATS, [Type("f", 32)] + [Type("f", 64), Type("f", 32, 4)] * vectors)
    found += cases_of(VECTORS, [Type("f", 32, 2), Type("f", 64, 2), Type("f", 32, 8)] * vectors)
    return found + [case(f"address_{name}", word, body) for name, body in ADDRESSES.items()]
