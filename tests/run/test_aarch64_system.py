"""What AArch64 code must do beside its assembler, its linker and its system: inline assembly, the GOT, TLS, errata."""

import re

import pytest

import pyllc
from harness.platforms import PLATFORMS
from harness.tools import run
from pyllc.targets.aarch64.mc import extensions

AARCH64 = PLATFORMS["aarch64"]
ASSEMBLERS = ["aarch64-linux-gnu-as", "llvm-mc-22"]
LEVELS = pytest.mark.parametrize("level", [0, 2])


def to_ir(source, folder, *flags):
    (folder / "in.c").write_text(source)
    return AARCH64.to_ir(folder / "in.c", *flags)


def to_object(ir, folder, assembler, *flags):
    run("pyllc", "-filetype=obj", f"-assembler={assembler}", *flags, "-o", folder / "out.o", input=ir)
    return folder / "out.o"


OPERANDS = r"""
#include <stdio.h>
#define APART __attribute__((noinline))
#define CHECK(got, right) if ((got) != (right)) printf("line %d\n", __LINE__)
typedef unsigned __int128 u128;
typedef int v4 __attribute__((vector_size(16)));
volatile long one = 1;
long variable = 77;
APART void fill(volatile long *p, long n) { for (long i = 0; i < n; i++) p[i] = i; }

APART u128 swap(u128 *p, u128 old, u128 new) {
  __asm__(".arch armv8.1-a\n casp %0, %H0, %2, %H2, %1" : "+r"(old), "+Q"(*p) : "r"(new));
  return old;
}
APART long flags(long a, long b, long c) {
  long difference = a - b;
  __asm__ volatile("cmp %0, %0" : : "r"(difference));
  return difference < 0 ? c : difference;
}
APART long flags_written(long a, long b, long c) {
  long difference = a - b;
  __builtin_arm_wsr64("nzcv", difference & 1);
  return difference < 0 ? c : difference;
}
#define BASE_TAKEN(name, align, ...) APART long name(long n) {                          \
    volatile long fixed[40] __attribute__((aligned(align))), variable[n];               \
    fill(fixed, 40), fill(variable, n);                                                 \
    __asm__ volatile("mov x19, #0" : : : __VA_ARGS__);                                  \
    return fixed[39] + fixed[1] + variable[n - 1]; }
BASE_TAKEN(without_x19, 64, "x19")
BASE_TAKEN(without_any, 8, "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28")
APART long in_scratch(long a, long b) {
  register long x17 __asm__("x17") = a, x16 __asm__("x16") = b;
  __asm__("add x17, x17, x16" : "+r"(x17) : "r"(x16));
  return x17;
}

int main(void) {
  long x = one, r;
  int w = one, s;
  __asm__("add %0, %1, %2\n add %0, %0, %3" : "=r"(r) : "r"(x), "I"(4095), "J"(-95)); CHECK(r, 4001);
  __asm__("orr %w0, %w1, %2" : "=r"(s) : "r"(w), "K"(0xff00ff00)); CHECK(s, (int)0xff00ff01);
  __asm__("orr %0, %1, %2" : "=r"(r) : "r"(x), "L"(0xff00L << 32)); CHECK(r, (0xff00L << 32) + 1);
  __asm__("mov %w0, %1" : "=r"(s) : "M"(0xffff1234)); CHECK(s, (int)0xffff1234);
  __asm__("mov %0, %1" : "=r"(r) : "N"(0x1234L << 48)); CHECK(r, 0x1234L << 48);
  __asm__("mov %0, #%n1\n add %0, %0, #%c2" : "=r"(r) : "i"(5), "n"(7)); CHECK(r, 2);
  __asm__("sub %0, %x1, %x2" : "=r"(r) : "rZ"(0L), "rZ"(x)); CHECK(r, -1);
  __asm__("sub %0, %1, %2" : "=r"(r) : "rZ"(0L), "r"(x)); CHECK(r, -1);
  __asm__("sub %w0, %w1, %w2" : "=r"(s) : "z"(0), "r"(w)); CHECK(s, -1);
  __asm__("adrp %0, %1\n ldr %0, [%0, :lo12:%1]" : "=r"(r) : "S"(&variable)); CHECK(r, 77);
  __asm__("ldr %0, %a1" : "=r"(r) : "r"(&variable)); CHECK(r, 77);
  __asm__("ldr %0, %1" : "=r"(r) : "m"(variable)); CHECK(r, 77);
  __asm__(".ifc %w1,w8\n.else\n.ifc %w1,w9\n.else\n.err\n.endif\n.endif\n add %w0, %w1, %w2"
          : "=r"(s) : "Uci"(w), "Ucj"(w + 1)); CHECK(s, 3);
  double d = x, e;
  __asm__("fcmp %d1, %2\n cset %0, gt" : "=r"(r) : "w"(d), "Y"(0.0) : "cc"); CHECK(r, 1);
  __asm__("fadd %d0, %d1, %d2" : "=w"(e) : "x"(d), "y"(d + 1)); CHECK(e, 3);
  v4 v = {w, 2, 3, 4}, u;
  __asm__("addv %s0, %1.4s" : "=w"(s) : "w"(v)); CHECK(s, 10);
  __asm__("str %q1, %0" : "=Q"(u) : "w"(v)); CHECK(u[3], 4);
  __asm__("addv %b0, %1.16b" : "=w"(u) : "w"(v)); CHECK(u[0], 10);
  _Float16 h = w;
  __asm__("fcvt %d0, %h1" : "=w"(e) : "x"(h)); CHECK(e, 1);
  u128 cell = (u128)5 << 64 | 6, wide = (u128)x << 100;
  CHECK(swap(&cell, cell, wide), (u128)5 << 64 | 6); CHECK(cell, wide);
  __asm__("mov %0, %1.d[1]" : "=r"(r) : "w"(wide)); CHECK(r, 1L << 36);
  CHECK(flags(x, x + 1, 9), 9); CHECK(flags_written(x, x + 2, 9), 9);
  CHECK(without_x19(x + 4), 44); CHECK(without_any(x + 4), 44); CHECK(in_scratch(x, 5), 6);
  puts("done");
}
"""


@LEVELS
def test_operands_of_inline_assembly(level, tmp_path):
    ours = AARCH64.build(to_ir(OPERANDS, tmp_path), tmp_path, level=level)
    assert AARCH64.execute([ours], tmp_path) == "done\n"


def test_every_register_name_can_be_clobbered(tmp_path):
    counts = {"w": 32, "x": 32, "r": 31, "s": 32, "d": 32, "v": 32, "z": 32, "p": 16, "pn": 16}
    names = [f"{letter}{n}" for letter, count in counts.items() for n in range(count)]
    names += ["wsp", "sp", "fp", "lr", "za", "zt0", "cc", "memory"]
    source = "".join(f'void with_{name}(void) {{ __asm__ volatile("" ::: "{name}"); }}\n' for name in names)
    text = pyllc.compile_assembly(to_ir(source, tmp_path, "-fomit-frame-pointer"))
    saved = dict(re.findall(r"^with_(\w+):(?:(?!\tret).)*?\tstr\t(\w+)", text, re.MULTILINE | re.DOTALL))
    right = {f"{letter}{n}": f"x{n}" for letter in "wxr" for n in range(19, 31)} | {"fp": "x29", "lr": "x30"}
    assert saved == right | {f"{letter}{n}": f"d{n}" for letter in "sdvz" for n in range(8, 16)}


OLDER_INTRINSICS = """
@format = constant [25 x i8] c"%d %d %d %d %d %d %x %x\\0A\\00"
@bytes = global <8 x i8> <i8 1, i8 -2, i8 100, i8 100, i8 0, i8 5, i8 -100, i8 70>
@wide = global fp128 0xL00000000000000013FFF002000000000
declare i32 @printf(ptr, ...)
define i32 @main() {
  %v = load <8 x i8>, ptr @bytes
FOLDS
  %w = bitcast <8 x i8> %v to <4 x i16>
  %x = zext <4 x i16> %w to <4 x i32>
  %y = shl <4 x i32> %x, splat (i32 8)
  %sum = call <4 x i16> @llvm.aarch64.neon.addhn(<4 x i32> %y, <4 x i32> %y)
  %less = call <4 x i16> @llvm.aarch64.neon.subhn(<4 x i32> %x, <4 x i32> %y)
  %both = shufflevector <4 x i16> %sum, <4 x i16> %less, <2 x i32> <i32 1, i32 5>
  %halves = bitcast <2 x i16> %both to i32
  %long = load fp128, ptr @wide
  %half = fptrunc fp128 %long to half
  %bits = bitcast half %half to i16
  %word = zext i16 %bits to i32
  call i32 (ptr, ...) @printf(ptr @format, ARGUMENTS, i32 %halves, i32 %word)
  ret i32 0
}
"""


@LEVELS
def test_what_other_front_ends_emit(level, tmp_path):
    """Intrinsics for which clang now has plain IR; and an fp128 that is just above the middle between two halves."""
    names = ["saddv", "uaddv", "smaxv", "umaxv", "sminv", "uminv"]
    folds = "\n".join(f"%{name} = call i32 @llvm.aarch64.neon.{name}(<8 x i8> %v)" for name in names)
    ir = OLDER_INTRINSICS.replace("FOLDS", folds).replace("ARGUMENTS", ", ".join(f"i32 %{name}" for name in names))
    assert (
        AARCH64.execute([AARCH64.build(ir, tmp_path, level=level)], tmp_path)
        == "-82 174 100 254 -100 0 ff9c00c8 3c01\n"
    )


def test_the_processors_state_is_set_by_constants(tmp_path):
    source = '#include <arm_acle.h>\nvoid f(void) { __arm_wsr("DAIFSet", 2); __arm_wsr64("pan", 1); }'
    code = to_object(to_ir(source, tmp_path, "-mcpu=neoverse-n1"), tmp_path, "llvm-mc-22")
    assert re.search(r"DAIFSet, #0x2(?s:.*)#0x400000(?s:.*)msr\tPAN, x", run("llvm-objdump-22", "-d", code).stdout)


@pytest.mark.parametrize(
    "call",
    [
        "i32 @llvm.aarch64.neon.vcvtfp2fxs(half 1.0, i32 17)",
        "<2 x i32> @llvm.aarch64.neon.vsri(<2 x i32> %v, <2 x i32> %v, i32 0)",
        "<2 x i32> @llvm.aarch64.neon.vsli(<2 x i32> %v, <2 x i32> %v, i32 32)",
        "<2 x float> @llvm.aarch64.neon.vcvtfxs2fp(<2 x i32> %v, i32 33)",
    ],
)
def test_a_shift_out_of_range_is_refused(call):
    ir = f"define void @f(<2 x i32> %v) {{\n%r = call {call}\nstore {call.partition(' @')[0]} %r, ptr @f\nret void\n}}"
    with pytest.raises(pyllc.CompileError, match="in function 'f': llvm.aarch64.neon.* is not supported"):
        pyllc.compile_assembly(ir, march="aarch64", mattr="+fullfp16")


def with_assembly(name, text, attributes):
    return f'define void @"{name}"() {attributes} {{\ncall void asm sideeffect "{text}", ""()\nret void\n}}\n'


@pytest.mark.parametrize("assembler", ASSEMBLERS)
def test_inline_assembly_has_the_features_of_its_function(assembler, tmp_path):
    names = [*extensions.LEVELS, *extensions.EXTENSIONS, *extensions.NEWER_EXTENSIONS]
    uses = {
        "v8.3a": "fjcvtzs w0, d0", "v9.5a": "ptrue p0.b", "rcpc": "ldapr w0, [x0]", "mte": "irg x0, x1",
        "fullfp16": "fadd h0, h0, h0", "sve2": "adclb z0.s, z1.s, z2.s", "dotprod": "udot v0.2s, v0.8b, v0.8b",
        "bf16": "bfcvt h0, s0", "i8mm": "smmla v0.4s, v0.16b, v0.16b", "sha3": "rax1 v0.2d, v0.2d, v0.2d",
        "sm4": "sm4e v0.4s, v0.4s", "fp16fml": "fmlal v0.2s, v0.2h, v0.2h", "ls64": "ld64b x0, [x8]",
        "pauth": "pacia x0, x1", "flagm": "setf8 w0", "rand": "mrs x0, rndr", "rdm": "sqrdmlah h0, h0, h0",
        "complxnum": "fcadd v0.2s, v0.2s, v0.2s, #90", "f32mm": "fmmla z0.s, z0.s, z0.s", "cssc": "ctz x0, x0",
        "mops": "setp [x0]!, x1!, x2", "lor": "ldlar w0, [x0]", "sve-bitperm": "bext z0.s, z0.s, z0.s",
    }  # fmt: skip
    if assembler == "llvm-mc-22":
        uses["lse128"] = "swpp x0, x1, [x2]"
    ir = "".join(with_assembly(name, uses.get(name, "nop"), f'"target-features"="+{name}"') for name in names)
    ir += with_assembly("cpu", "bfdot v0.2s, v0.4h, v0.4h", '"target-cpu"="neoverse-v1"')
    ir += """define i32 @lowers_the_level(ptr %p) "target-features"="+lse" {
      call void asm sideeffect ".arch armv8-a", ""()
      %old = atomicrmw add ptr %p, i32 1 monotonic
      ret i32 %old
    }"""
    code = run("llvm-objdump-22", "-d", to_object(ir, tmp_path, assembler, "-mtriple=aarch64")).stdout
    assert all(f"\t{text.split()[0]}\t" in code for text in [*uses.values(), "bfdot", "ldadd"])


@pytest.mark.parametrize("assembler", ASSEMBLERS)
def test_any_name_is_a_symbol(assembler, tmp_path):
    names = ["x1", "SP", "fp", "d1", "v1.cold", "z0.b", "za", "nzcv", "lsl", "eq", "a b,c", "a+b", "a;b//c", "1:é{x}"]
    kinds = ["declare void @{}()", "@{} = external global i32", "@{} = external dso_local global [2 x i32], align 4"]
    kinds += [f"@{{}} = external thread_local{model} global i32" for model in ("", "(initialexec)", "(localexec)")]
    for kind in kinds:
        use = "call void @{0}()" if "void" in kind else "store volatile ptr @{0}, ptr null\nload volatile i32, ptr @{0}"
        symbols = [f'"{name}"' for name in names]
        ir = [*map(kind.format, symbols), "define void @f() nounwind {", *map(use.format, symbols), "ret void", "}"]
        made = to_object("\n".join(ir), tmp_path, assembler, *AARCH64.flags)
        assert set(re.findall(r"R_AARCH64_\w+ +(.*)", run("llvm-objdump-22", "-r", made).stdout)) == set(names)


@pytest.mark.parametrize("link", [["-static"], ["-pie"], ["-shared"]], ids=lambda flags: flags[0])
def test_plain_ir_links_every_way(link, tmp_path):
    ir = """@pair = global [2 x i32] [i32 1, i32 41]
    @absent = extern_weak global i32
    define i32 @answer() {
      %second = load i32, ptr getelementptr (i32, ptr @pair, i64 1)
      %missing = icmp eq ptr @absent, null
      %one = zext i1 %missing to i32
      %sum = add i32 %second, %one
      ret i32 %sum
    }"""
    ours = AARCH64.build(ir, tmp_path, relocation_model="static")
    if link == ["-shared"]:
        run(*AARCH64.gcc(), "-shared", ours, "-o", tmp_path / "ours.so")
        ours, link = tmp_path / "ours.so", []
    (tmp_path / "main.c").write_text('extern int pair[]; int main() { pair[1] += 100; printf("%d", answer()); }')
    run(*AARCH64.gcc(), *link, tmp_path / "main.c", ours, "-o", tmp_path / "program")
    assert run(*AARCH64.emulator(), tmp_path / "program").stdout == "142"


THREADS = r"""
#include <pthread.h>
#include <stdio.h>
extern __thread int theirs;
__thread long set = 40, unset;
static __thread _Alignas(64) char text[5] = "text";
void *work(void *step) {
  set += (long)step, unset += (long)step, text[0] += (long)step, theirs += (long)step;
  printf("%ld %ld %s %d %ld\n", set, unset, text, theirs, *(volatile long *)&(long){(long)text} % 64);
  return 0;
}
int main(void) {
  pthread_t thread;
  work((void *)1);
  pthread_create(&thread, 0, work, (void *)2), pthread_join(thread, 0);
  work((void *)3);
}
"""


@LEVELS
def test_emulated_thread_locals(level, tmp_path):
    """libgcc has the same run-time routine as Android."""
    android = "aarch64-linux-android24"
    ours = AARCH64.build(to_ir(THREADS, tmp_path), tmp_path, mtriple=android, level=level)
    theirs = AARCH64.build_with_llc("@theirs = thread_local global i32 7", tmp_path, "llc", "-emulated-tls")
    assert "TLS" not in run("llvm-readelf-22", "-s", ours).stdout
    assert AARCH64.execute([ours, theirs], tmp_path) == "41 1 uext 8 0\n42 2 vext 9 0\n44 4 xext 11 0\n"


@LEVELS
def test_amounts_that_become_constant_late(level, tmp_path):
    """Selection looks through a mask, an extension or a `freeze` to the amount of a shift."""
    ir, calls, right = [], [], []
    for bits in (32, 64):
        ty, x = f"i{bits}", 0x89ABCDEF
        for op, value in {"shl": x << 5, "lshr": x >> 5, "ashr": (x - (1 << 32) * (bits == 32)) >> 5}.items():
            for hidden in (f"and {ty} %frozen, {bits - 1}", f"freeze {ty} %frozen"):
                extend = "zext i32 %x to i64" if bits == 64 else "freeze i32 %x"
                ir += [f"define {ty} @f{len(calls)}(i32 %x) {{", f"%wide = {extend}", f"%frozen = freeze {ty} 5"]
                ir += [f"%amount = {hidden}", f"%r = {op} {ty} %wide, %amount", f"ret {ty} %r", "}"]
                kind, name = "unsigned long" if bits == 64 else "unsigned", f"f{len(calls)}"
                calls.append(f'{kind} {name}(unsigned); printf("%lu ", (unsigned long){name}({x}));')
                right.append(value % 2**bits)
    (tmp_path / "main.c").write_text("int main() {" + "\n".join(calls) + "}")
    objects = [
        AARCH64.build("\n".join(ir), tmp_path, level=level),
        AARCH64.build_with_gcc(tmp_path / "main.c", tmp_path),
    ]
    assert list(map(int, AARCH64.execute(objects, tmp_path).split())) == right
