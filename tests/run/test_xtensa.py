"""What is Xtensa's own, executed in both ABIs: halves, frame intrinsics, inline assembly, odd names and atomics."""

import math
import random
import struct

import pytest

from harness.platforms import PLATFORMS

BOTH = pytest.mark.parametrize("name", ["esp8266", "esp32"])
LEVELS = pytest.mark.parametrize("level", [0, 2])
WORD = 2**32
PRINT = """
@format = constant [4 x i8] c"%u\\0A\\00"
declare i32 @printf(ptr, ...)
define void @print(i32 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i32 %x)
  ret void
}
"""


def results(name, folder, functions, calls, **options):
    """What each of the calls, which return i32, gives."""
    lines = [f"%r{n} = call i32 {call}\ncall void @print(i32 %r{n})" for n, call in enumerate(calls)]
    main = "define i32 @main() {\n" + "\n".join(lines) + "\nret i32 0\n}\n"
    platform = PLATFORMS[name]
    code = platform.build(functions + PRINT + main, folder, **options)
    return [int(line) for line in platform.execute([code], folder).split()]


def check(name, folder, functions, expected, **options):
    assert dict(zip(expected, results(name, folder, functions, expected, **options), strict=True)) == expected


def half_value(bits):
    return struct.unpack("<e", struct.pack("<H", bits))[0]


def half_bits(value):
    if abs(value) >= 65520:
        value = math.copysign(math.inf, value)
    return struct.unpack("<H", struct.pack("<e", value))[0]


def float_bits(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


def double_bits(value):
    return struct.unpack("<Q", struct.pack("<d", value))[0]


def narrowing(ty, bits):
    return f"""
define i32 @from_{ty}(i{bits} %bits) noinline {{
  %x = bitcast i{bits} %bits to {ty}
  %half = fptrunc {ty} %x to half
  %short = bitcast half %half to i16
  %word = zext i16 %short to i32
  ret i32 %word
}}"""


EVERY_HALF = """
define i32 @every_half() {
entry:
  br label %loop
loop:
  %n = phi i16 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%added, %loop]
  %half = bitcast i16 %n to half
  %single = fpext half %half to float
  %bits = bitcast float %single to i32
  %high = lshr i32 %bits, 13
  %scaled = mul i32 %sum, 33
  %added = add i32 %scaled, %high
  %next = add i16 %n, 1
  %done = icmp eq i16 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %added
}"""


@pytest.mark.parametrize("name", ["generic", "esp32"])
def test_conversions_of_half(name, tmp_path):
    total = 0
    for bits in range(1 << 16):
        value = half_value(bits)
        single = bits >> 15 << 31 | 0x7F800000 | (bits & 0x3FF) << 13 if math.isnan(value) else float_bits(value)
        total = (total * 33 + (single >> 13)) % WORD
    expected = {"@every_half()": total}
    # Ties between neighbouring halves, and the values next to them.
    for low in [0, 1, 2, 0x3FE, 0x3FF, 0x400, 0x3BFF, 0x7BFE, 0x7BFF, *random.Random(1).sample(range(0x7BFF), 6)]:
        tie = (half_value(low) + min(half_value(low + 1), 65536)) / 2
        for step, rounded in ((-1, low), (0, low + low % 2), (1, low + 1)):
            quad = (double_bits(tie) << 60) + (16383 - 1023 << 112)
            expected[f"@from_float(i32 {float_bits(tie) + step})"] = rounded
            expected[f"@from_double(i64 {double_bits(-tie) + step})"] = rounded | 0x8000
            expected[f"@from_fp128(i128 {quad + step})"] = rounded
    for value in (0.0, -0.0, 1e-40, 1e-10, 1e10, -3e38, math.inf):
        expected[f"@from_float(i32 {float_bits(value)})"] = half_bits(value)
        expected[f"@from_double(i64 {double_bits(value)})"] = half_bits(value)
    expected["@from_float(i32 u0x7F800001)"] = expected["@from_double(i64 u0x7FF0000000000001)"] = 0x7E00
    functions = EVERY_HALF + narrowing("float", 32) + narrowing("double", 64) + narrowing("fp128", 128)
    check(name, tmp_path, functions, expected)


HALF_OPERATIONS = {
    "fadd half %a, %b": -0.75,
    "fmul half %a, %b": -3.375,
    "fdiv half %b, %a": -1.5,
    "frem half %b, %a": -0.75,
    "fneg half %a": -1.5,
    "call half @llvm.fma(half %a, half %b, half %a)": -1.875,
    "call half @llvm.sqrt(half %a)": math.sqrt(1.5),
    "call half @llvm.floor(half %b)": -3.0,
    "call half @llvm.minimum(half %a, half %b)": -2.25,
    "call half @llvm.copysign(half %a, half %b)": -1.5,
    "select i1 %less, half %a, half %b": -2.25,
    "sitofp i64 %whole to half": -2.0,
    "uitofp i64 %whole to half": math.inf,
    "fptrunc double %wide to half": 1.5,
}


@BOTH
def test_operations_on_half(name, tmp_path):
    functions = [
        f"""
        define i32 @f{n}(half %a, half %b) noinline {{
          %less = fcmp olt half %a, %b
          %whole = fptosi half %b to i64
          %wide = fpext half %a to double
          %half = {operation}
          %short = bitcast half %half to i16
          %word = zext i16 %short to i32
          ret i32 %word
        }}"""
        for n, operation in enumerate(HALF_OPERATIONS)
    ]
    expected = {f"@f{n}(half 1.5, half -2.25)": half_bits(value) for n, value in enumerate(HALF_OPERATIONS.values())}
    check(name, tmp_path, "".join(functions), expected)


FRAMES = """
define ptr @small(i32 %n) noinline {
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}
define ptr @huge(i32 %n) noinline {
  %room = alloca [70000 x i8]
  store volatile i8 1, ptr %room
  call ptr @small(i32 0)
  br label %late
late:
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}
define i32 @returns_into(ptr %callee) noinline {
  %address = call ptr %callee(i32 0)
  %after = icmp ugt ptr %address, @returns_into
  %before = icmp ult ptr %address, getelementptr (i8, ptr @returns_into, i32 40)
  %within = and i1 %after, %before
  %result = zext i1 %within to i32
  ret i32 %result
}
define i32 @outer_return() noinline {
  %address = call ptr @llvm.returnaddress(i32 1)
  %result = ptrtoint ptr %address to i32
  ret i32 %result
}
define i32 @frame_stays(i32 %n, i32, i32, i32, i32, i32 %sixth) noinline {
  %top = call ptr @llvm.stacksave()
  %room = alloca i8, i32 %n
  store volatile i8 1, ptr %room
  %frame = call ptr @llvm.frameaddress(i32 0)
  %same = icmp eq ptr %frame, %top
  %result = select i1 %same, i32 %sixth, i32 0
  ret i32 %result
}
"""


@BOTH
@LEVELS
def test_return_and_frame_addresses(name, level, tmp_path):
    expected = {
        "@returns_into(ptr @small)": 1,
        "@returns_into(ptr @huge)": 1,
        "@outer_return()": 0,
        "@frame_stays(i32 100, i32 0, i32 0, i32 0, i32 0, i32 6)": 6,
    }
    check(name, tmp_path, FRAMES, expected, level=level)


ALL_REGISTERS = ",".join(f"~{{a{n}}}" for n in range(2, 15))
ASSEMBLY = """
define i32 @shifts(i32 %x, i32 %y, i32 %n) noinline {
  %first = lshr i32 %x, %n
  %turned = call i32 asm "ssai 1\\0Asrc $0, $0, $0", "=r,0"(i32 %first)
  %second = lshr i32 %y, %n
  %sum = add i32 %turned, %second
  ret i32 %sum
}
define i32 @digits(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %shifted = lshr i64 %x, 32
  %high = trunc i64 %shifted to i32
  %tens = mul i32 %high, 10
  %sum = add i32 %tens, %low
  ret i32 %sum
}
define i32 @pairs(i32 %one, i64 %x) noinline {
  %crossed = call i64 asm "add $0, ${1:D}, $2\\0Amov ${0:D}, $1", "=&r,r,r"(i64 %x, i32 %one)
  call void asm sideeffect "", "ALL_REGISTERS"()
  %more = call i64 asm "addi ${0:D}, ${0:D}, 2", "=r,0"(i64 %crossed)
  %result = call i32 @digits(i64 %more)
  ret i32 %result
}
define i32 @named_pair(i64 %x) noinline {
  %y = call i64 asm "addi a12, a5, 1\\0Amov a13, a4", "={a12},{a4}"(i64 %x)
  %result = call i32 @digits(i64 %y)
  ret i32 %result
}
define i32 @named(i32 %x, i32, i32, i32, i32, i32 %sixth) noinline "frame-pointer"="all" {
  %y = call i32 asm "addi a7, a6, 1", "={a7},{a6}"(i32 %x)
  %sum = add i32 %y, %sixth
  ret i32 %sum
}
define i32 @spoils_return(i32 %x) noinline {
  call void asm sideeffect "movi a0, 0", "~{a0}"()
  ret i32 %x
}
define i32 @memory(i32 %x) noinline {
  %cell = alloca i32
  call void asm "s32i $1, $0", "=*m,r"(ptr elementtype(i32) %cell, i32 %x)
  %y = call i32 asm "l32i $0, $1", "=r,*m"(ptr elementtype(i32) %cell)
  ret i32 %y
}
define i32 @letters(i32 %x) noinline {
  %y = call i32 asm "addmi $0, $1, $2\\0Aaddi $0, $0, $3\\0Aextui $0, $0, ${4:R}, ${5:K}", "=r,r,N,O,L,P"
      (i32 %x, i32 512, i32 -1, i32 32, i32 1023)
  call void asm sideeffect "", "~{q0},~{q7},~{sar},~{acc},~{m3},~{b0},~{b15},~{f0},~{f15},~{lcount},~{scompare1}"()
  ret i32 %y
}
""".replace("ALL_REGISTERS", ALL_REGISTERS)


@BOTH
@LEVELS
def test_inline_assembly(name, level, tmp_path):
    expected = {
        "@shifts(i32 64, i32 640, i32 4)": 42,
        f"@pairs(i32 1, i64 {5 * WORD + 2})": 46,
        f"@named_pair(i64 {5 * WORD + 2})": 26,
        "@named(i32 10, i32 0, i32 0, i32 0, i32 0, i32 6)": 17,
        "@spoils_return(i32 3)": 3,
        "@memory(i32 9)": 9,
        "@letters(i32 1030)": 517,
    }
    check(name, tmp_path, ASSEMBLY, expected, level=level)


OPTIONS = """
define i32 @booleans(i1 %p, i1 %q) noinline {
  %both = call {i1, i1} asm "xorb b14, b14, b14\\0Aandbc $0, $2, $3\\0Aorb $1, $1, $2", "=&b,=b,b,b,1,~{b15}"
      (i1 %p, i1 %q, i1 %q)
  %only = extractvalue {i1, i1} %both, 0
  %either = extractvalue {i1, i1} %both, 1
  %tens = select i1 %only, i32 10, i32 0
  %ones = zext i1 %either to i32
  %sum = add i32 %tens, %ones
  ret i32 %sum
}
define i32 @accumulate(i32 %sum, i32 %x) noinline {
  %result = call i32 asm "mula.aa.ll $2, $2", "=A,0,r"(i32 %sum, i32 %x)
  ret i32 %result
}
define i32 @compares(float %a, float %b, i32 %x) noinline {
  %less = fcmp olt float %a, %b
  %first = select i1 %less, i32 %x, i32 100
  %twice = call float asm "add.s $0, $1, $1\\0Axorb b0, b0, b0", "=f,f"(float %a)
  %whole = fptosi float %twice to i32
  %second = select i1 %less, i32 %whole, i32 200
  %sum = add i32 %first, %second
  ret i32 %sum
}
define i32 @swaps(i32 %x) noinline {
  %cell = alloca i32
  store i32 %x, ptr %cell
  cmpxchg ptr %cell, i32 %x, i32 %x monotonic monotonic
  call void asm sideeffect "wsr $0, scompare1", "r"(i32 0)
  cmpxchg ptr %cell, i32 %x, i32 8 monotonic monotonic
  %result = load i32, ptr %cell
  ret i32 %result
}
define i32 @loops(i32 %n) noinline {
entry:
  br label %loop
loop:
  %left = phi i32 [%n, %entry], [%fewer, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %more = call i32 asm "loop $2, 1f\\0Aaddi $0, $0, 1\\0A1:", "=&r,0,r"(i32 %sum, i32 3)
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}
"""


@LEVELS
def test_inline_assembly_that_uses_the_options_of_the_esp32(level, tmp_path):
    expected = {f"@booleans(i1 {p}, i1 {q})": 10 * (p > q) + (p | q) for p in (0, 1) for q in (0, 1)}
    expected["@accumulate(i32 100, i32 7)"] = 149
    expected["@compares(float 2.0, float 3.0, i32 1)"] = 5
    expected["@swaps(i32 5)"] = 8
    expected["@loops(i32 5)"] = 15
    check("esp32", tmp_path, OPTIONS, expected, level=level)


NAMES = ["a,b", "a;b", "a:b", "a{b}", "a b", "a\\22b", "a#b", "a2", "sp", "CPI0", "entry1", "veneer0", "literal"]


@BOTH
@pytest.mark.parametrize("linkage", ["", "internal", "private"])
def test_any_name_can_be_called(name, linkage, tmp_path):
    functions = [f'define {linkage} i32 @"{each}"() {{ ret i32 {100_000 + n} }}\n' for n, each in enumerate(NAMES)]
    functions.append('define i32 @jumps() {\n%r = tail call i32 @"a,b"()\nret i32 %r\n}\n')
    expected = {f'@"{each}"()': 100_000 + n for n, each in enumerate(NAMES)} | {"@jumps()": 100_000}
    check(name, tmp_path, "".join(functions), expected)


UPDATES = {"add": 204, "sub": 196, "and": 0, "or": 204, "xor": 204, "nand": -1, "xchg": 4, "umin": 4, "umax": 200}


@pytest.mark.parametrize("bits", [8, 32])
def test_forced_atomics(bits, tmp_path):
    operations = {f"atomicrmw {name} ptr %cell, i{bits} 4 seq_cst": value for name, value in UPDATES.items()}
    operations[f"cmpxchg ptr %cell, i{bits} 200, i{bits} 4 seq_cst seq_cst"] = 4
    operations[f"cmpxchg ptr %cell, i{bits} 201, i{bits} 4 seq_cst seq_cst"] = 200
    functions = [
        f"define i32 @f{n}() {{\n%cell = alloca i32\nstore i32 200, ptr %cell\n{operation}\n"
        "%result = load i32, ptr %cell\nret i32 %result\n}\n"
        for n, operation in enumerate(operations)
    ]
    expected = {f"@f{n}()": value % 2**bits for n, value in enumerate(operations.values())}
    check("esp8266", tmp_path, "".join(functions), expected, mattr="+forced-atomics")
    assert "__atomic" not in (tmp_path / "ours.s").read_text()


NARROW_ON_THE_STACK = """
define i32 @callee([6 x i32], i8 %a, <3 x i8> %b, half %c, ptr byval([5 x i8]) align 1 %d,
                   i1 %e, [3 x i16] %f) noinline {
  %lane = extractelement <3 x i8> %b, i32 2
  %whole = fptoui half %c to i8
  %at = getelementptr i8, ptr %d, i32 4
  %byte = load i8, ptr %at
  %short = extractvalue [3 x i16] %f, 2
  %last = trunc i16 %short to i8
  %chosen = select i1 %e, i8 %last, i8 0
  %s1 = add i8 %a, %lane
  %s2 = add i8 %s1, %whole
  %s3 = add i8 %s2, %byte
  %s4 = add i8 %s3, %chosen
  %sum = zext i8 %s4 to i32
  ret i32 %sum
}
@bytes = constant [5 x i8] c"\\00\\00\\00\\00\\08"
define i32 @caller() noinline {
  %neighbour = alloca i32
  store volatile i32 1000, ptr %neighbour
  %sum = call i32 @callee([6 x i32] poison, i8 1, <3 x i8> <i8 0, i8 0, i8 2>, half 4.0,
                          ptr byval([5 x i8]) align 1 @bytes, i1 true, [3 x i16] [i16 0, i16 0, i16 16])
  %kept = load volatile i32, ptr %neighbour
  %result = add i32 %sum, %kept
  ret i32 %result
}
"""


@BOTH
def test_stack_arguments_stay_in_their_slots(name, tmp_path):
    check(name, tmp_path, NARROW_ON_THE_STACK, {"@caller()": 1031})


@pytest.mark.parametrize("shift", ["shl", "lshr", "ashr"])
def test_shift_amounts_that_become_constants_late(shift, tmp_path):
    """At -O0 only the legalizer sees through the funnel shift. Of an over-wide shift, both reads see one value."""
    functions, expected = [], {}
    for amount in (0, 1, 15, 16, 31, 32, 127):
        functions.append(f"""
        define i32 @by{amount}(i32 %x) {{
          %amount = call i32 @llvm.fshr.i32(i32 %x, i32 {amount}, i32 0)
          %shifted = {shift} i32 %x, %amount
          %value = freeze i32 %shifted
          %low = and i32 %value, 255
          %high = and i32 %value, -256
          %whole = or i32 %low, %high
          %difference = sub i32 %whole, %value
          ret i32 {"%whole" if amount < 32 else "%difference"}
        }}""")
        x = -123456789
        right = {"shl": x << amount, "lshr": x % WORD >> amount, "ashr": x >> amount}[shift] % WORD
        expected[f"@by{amount}(i32 {x})"] = right if amount < 32 else 0
    check("esp8266", tmp_path, "".join(functions), expected, level=0)
