"""The conventions that keep other registers than AAPCS64 does: definitions and calls, each beside llc's."""

import pytest

from harness.platforms import DARWIN, PLATFORMS

AARCH64 = PLATFORMS["aarch64"]
GENERAL = [n for n in range(29) if n != 18]
# With the bytes that a function of each keeps: of general registers, and of vector registers.
USUAL = {f"x{n}": 8 for n in range(19, 29)}
MOST = USUAL | {f"x{n}": 8 for n in range(9, 16)}
KEPT = {
    "preserve_mostcc": MOST | {f"q{n}": 8 for n in range(8, 16)},
    "preserve_allcc": MOST | {f"q{n}": 16 for n in range(8, 32)},
    "aarch64_vector_pcs": USUAL | {f"q{n}": 16 for n in range(8, 24)},
    "preserve_nonecc": {},
}
FAST_TLS = {f"x{n}": 8 for n in [*range(1, 9), *range(10, 15)]} | USUAL | {f"q{n}": 8 for n in range(32)}
CASES = [(AARCH64, name, kept) for name, kept in KEPT.items()]
CASES += [(DARWIN, "preserve_allcc", KEPT["preserve_allcc"]), (DARWIN, "cxx_fast_tlscc", FAST_TLS)]
EACH = pytest.mark.parametrize(
    "platform, convention, kept", CASES, ids=[f"{type(case[0]).__name__}-{case[1]}" for case in CASES]
)
LEVELS = pytest.mark.parametrize("level", [0, 2])

OVERWRITE = "".join([*(f"mov x{n}, #-1\\0A" for n in GENERAL), *(f"movi v{n}.16b, #255\\0A" for n in range(32))])
CLOBBERS = ",".join([*(f"~{{x{n}}}" for n in GENERAL), *(f"~{{v{n}}}" for n in range(32))])
CALLEES = f"""
@size = global i64 48
define void @plain() noinline {{
  call void asm sideeffect "{OVERWRITE}", "{CLOBBERS}"()
  ret void
}}
define CONVENTION void @leaf() {{
  call void asm sideeffect "{OVERWRITE}", "{CLOBBERS}"()
  ret void
}}
define CONVENTION void @last_calls() {{
  tail call void @plain()
  ret void
}}
define CONVENTION void @sometimes_calls() {{
  %size = load volatile i64, ptr @size
  %small = icmp ult i64 %size, 8
  br i1 %small, label %done, label %slow
slow:
  call void @plain()
  br label %done
done:
  ret void
}}
define CONVENTION void @large_frame() {{
  %size = load volatile i64, ptr @size
  %fixed = alloca [70000 x i8], align 64
  %variable = alloca i8, i64 %size
  call void @plain()
  store volatile ptr %fixed, ptr %variable
  ret void
}}
"""
FUNCTIONS = ["leaf", "last_calls", "sometimes_calls", "large_frame"]

PLACES = {f"x{n}": 16 * n for n in GENERAL} | {f"q{n}": 16 * (32 + n) for n in range(32)}
LOADS = "".join(f"ldr {name}, [x30, #{at}]\\n" for name, at in PLACES.items() if name != "x17")
STORES = "".join(f"str {name}, [x30, #{at}]\\n" for name, at in PLACES.items())
ALL_NAMES = ", ".join(f'"{name.replace("q", "v")}"' for name in PLACES)
PROBE = f"""#include <stdio.h>
_Alignas(16) unsigned char registers[1024];
void {", ".join(f"{name}()" for name in FUNCTIONS)};
__attribute__((noinline)) static void probe(void *function) {{
  for (int i = 0; i < 1024; i++) registers[i] = i % 251;
  register void *callee __asm__("x17") = function, *buffer __asm__("x16") = registers;
  __asm__ volatile("str x16, [sp, #-16]!\\n mov x30, x16\\n {LOADS} blr x17\\n ldr x30, [sp], #16\\n {STORES}"
    : "+r"(callee), "+r"(buffer) : : "memory", "x30", {ALL_NAMES.replace('"x16", "x17", ', "")});
  for (int i = 0; i < 1024; i++) putchar(registers[i] == i % 251 ? '=' : '!');
  putchar('\\n');
}}
int main(void) {{ {" ".join(f"probe({name});" for name in FUNCTIONS)} }}
"""


@LEVELS
@EACH
def test_a_definition_keeps_its_registers(platform, convention, kept, level, tmp_path):
    (tmp_path / "probe.c").write_text(PROBE)
    probe = platform.build_with_gcc(tmp_path / "probe.c", tmp_path)
    ours = platform.build(CALLEES.replace("CONVENTION", convention), tmp_path, level=level)
    for function, line in zip(FUNCTIONS, platform.execute([probe, ours], tmp_path).splitlines(), strict=True):
        lost = [name for name, size in kept.items() if "!" in line[PLACES[name] :][:size]]
        assert not lost, function
        assert "!" in line[:8]


def caller(convention):
    """It copies more values than there are registers, with the calls in between. `main` calls it as C would."""
    types = ["i64"] * 28 + ["<2 x i64>"] * 26 + ["double"] * 8
    lines = [f"declare {convention} void @{name}()" for name in FUNCTIONS]
    lines.append("define void @copy(ptr %to, ptr %from) {")
    for n, ty in enumerate(types):
        lines += [f"%from{n} = getelementptr i128, ptr %from, i64 {n}", f"%v{n} = load volatile {ty}, ptr %from{n}"]
    lines += [f"call {convention} void @{name}()" for name in FUNCTIONS]
    for n, ty in enumerate(types):
        lines += [f"%to{n} = getelementptr i128, ptr %to, i64 {n}", f"store volatile {ty} %v{n}, ptr %to{n}"]
    marks = "".join("=" * 16 if "x" in ty else "=" * 8 + "." * 8 for ty in types)
    return "\n".join([*lines, "ret void", "}"]), marks


COPIER = """#include <stdio.h>
_Alignas(16) unsigned char from[992], to[992];
void copy(void *, void *);
int main(void) {
  for (int i = 0; i < 992; i++) from[i] = i % 251 + 1;
  copy(to, from);
  for (int i = 0; i < 992; i++) putchar(to[i] == from[i] ? '=' : to[i] ? '!' : '.');
}
"""


@LEVELS
@EACH
def test_values_survive_calls_both_ways_with_llc(platform, convention, kept, level, tmp_path):
    (tmp_path / "main.c").write_text(COPIER)
    main = platform.build_with_gcc(tmp_path / "main.c", tmp_path)
    calling, right = caller(convention)
    called = CALLEES.replace("CONVENTION", convention)
    for ours, theirs in ((calling, called), (called, calling)):
        objects = [main, platform.build(ours, tmp_path, level=level), platform.build_with_llc(theirs, tmp_path)]
        assert platform.execute(objects, tmp_path) == right


THROWING = """
extern "C" int printf(const char *, ...);
volatile long whole = 3;
volatile double real = 0.5;
#define APART __attribute__((noinline))
APART void raise(long n) { __asm__ volatile("mov x19, #0\\n movi d8, #0" : : : "x19", "d8"); if (n) throw n; }
APART __attribute__((CONVENTION)) long between(long n) { long kept = whole; raise(n); return kept + n; }
int main() {
  long a = whole, b = whole + 1, c = whole + 2, sum = 0;
  double d = real, e = real * 3;
  for (long n = 0; n < whole; n++) {
    try { sum += between(n); } catch (long caught) { sum += 10 * caught * (a + b + c) + (long)(d + e); }
  }
  printf("%ld %ld %ld %ld %g %g\\n", sum, a, b, c, d, e);
}
"""


@LEVELS
@pytest.mark.parametrize("attribute", ["preserve_most", "preserve_all", "preserve_none", "aarch64_vector_pcs"])
def test_exceptions_pass_through(attribute, level, tmp_path):
    (tmp_path / "throwing.cpp").write_text(THROWING.replace("CONVENTION", attribute))
    ours = AARCH64.build(AARCH64.to_ir(tmp_path / "throwing.cpp"), tmp_path, level=level)
    assert AARCH64.execute([ours], tmp_path) == "367 3 4 5 0.5 1.5\n"


INTERPRETER = """#include <stdio.h>
#define STEP __attribute__((preserve_none, noinline)) static long
#define STATE const char *code, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j
#define NEXT __attribute__((musttail)) return steps[*code - '0'](code + 1, a, b, c, d, e, f, g, h, i, j)
STEP add(STATE), turn(STATE), show(STATE), stop(STATE);
static long (__attribute__((preserve_none)) *const steps[])(STATE) = {add, turn, show, stop};
STEP add(STATE) { a += j; NEXT; }
STEP turn(STATE) { long t = a; a = b, b = c, c = d, d = e, e = f, f = g, g = h, h = i, i = j, j = t; NEXT; }
STEP show(STATE) { printf("%ld ", a); NEXT; }
STEP stop(STATE) { return a + j; }
const char *volatile program = "210210211213";
int main(void) { printf("%ld\\n", add(program, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)); }
"""


@LEVELS
def test_an_interpreter_of_tail_calls(level, tmp_path):
    (tmp_path / "steps.c").write_text(INTERPRETER)
    ours = AARCH64.build(AARCH64.to_ir(tmp_path / "steps.c"), tmp_path, level=level)
    assert AARCH64.execute([ours], tmp_path) == "11 13 16 5 11\n"
