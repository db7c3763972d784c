"""What kernels and JITs ask of AArch64 code: far addresses, hooks, room for patches, and registers left alone."""

import re

import pytest

import pyllc
from harness import corpus
from harness.platforms import DARWIN, PLATFORMS
from harness.tools import run

AARCH64 = PLATFORMS["aarch64"]
LEVELS = pytest.mark.parametrize("level", [0, 2])


def to_ir(source, folder, *flags):
    (folder / "in.c").write_text(source)
    return AARCH64.to_ir(folder / "in.c", *flags)


def output_of(objects, folder, *flags):
    run("aarch64-linux-gnu-gcc", *objects, *flags, "-o", folder / "program")
    return run(*AARCH64.emulator(), folder / "program", cwd=folder).stdout


FAR_APART = """#include <stdio.h>
#define FAR __attribute__((section("far")))
FAR long table[3] = {5, 6, 7};
FAR static volatile int choice = 3;
extern int absent __attribute__((weak));
_Thread_local int own = 2;
__attribute__((noinline)) double pick(int n, double x) {
  static void *labels[] = {&&even, &&odd};
  switch (n) {
  case 0: return x + 1.0123;
  case 1: return x * x;
  case 2: return table[0];
  case 3: x = x * 1.25001 + table[2]; break;
  case 4: return puts("four");
  }
  goto *labels[n & 1];
even:
  return x;
odd:
  return -x;
}
int main(void) { printf("%.3f %d %d %d\\n", pick(choice, table[1]), (long)table >> 34 != 0, &absent != 0, own); }
"""


@pytest.mark.parametrize("writer, level", [("text", 0), ("text", 2), ("object", 2)])
def test_the_large_model_reaches_data_16_gigabytes_away(writer, level, tmp_path):
    ir = to_ir(FAR_APART, tmp_path, "-mcmodel=large", "-fno-pic")
    build = AARCH64.build if writer == "text" else AARCH64.build_object
    code = build(ir, tmp_path, level=level, relocation_model="static")
    far = ["-fuse-ld=bfd", "-static", "-Wl,--section-start=far=0x400000000"]
    assert output_of([code], tmp_path, *far) == "-14.500 1 0 2\n"


@pytest.mark.parametrize("platform", [AARCH64, DARWIN], ids=["linux", "darwin"])
def test_the_large_model_in_position_independent_code(platform, tmp_path):
    (tmp_path / "in.c").write_text(FAR_APART.replace('__attribute__((section("far")))', "").replace(">> 34", ">> 63"))
    run("pyllc", *platform.flags, "-code-model=large", "-o", tmp_path / "in.s", input=platform.to_ir(tmp_path / "in.c"))
    assert platform.execute([platform.assemble(tmp_path / "in.s")], tmp_path) == "-14.500 0 0 2\n"


COUNTED = """#include <stdio.h>
__attribute__((noinline)) double half(double x, int n) { return x / 2 + n; }
__attribute__((noinline)) int down(int n) { return n ? down(n - 1) * 2 + down(0) : 1; }
volatile int three = 3;
int main(void) { printf("%g %d\\n", half(three, three) + half(1, three), down(three)); }
"""


@LEVELS
def test_gprof_counts_the_calls(level, tmp_path):
    code = AARCH64.build(to_ir(COUNTED, tmp_path, "-pg", "-O0"), tmp_path, level=level)
    assert output_of([code], tmp_path, "-pg") == "8 15\n"
    graph = run("aarch64-linux-gnu-gprof", "-bq", tmp_path / "program", tmp_path / "gmon.out").stdout
    assert re.search(r" 2/2 +main .*\n.* 2 +half", graph) and re.search(r" 1\+6 +down", graph)


TRACER = """#include <stdio.h>
double half(double, int);
int main(void);
void __cyg_profile_func_enter(void *function, void *from) { if (function == half) printf("<%d", from > (void *)main); }
void __cyg_profile_func_exit(void *function, void *from) { if (function == half) printf("%d>", from > (void *)main); }
"""


@LEVELS
def test_tracers_see_each_entry_and_exit(level, tmp_path):
    (tmp_path / "tracer.c").write_text(TRACER)
    code = AARCH64.build(to_ir(COUNTED, tmp_path, "-finstrument-functions-after-inlining"), tmp_path, level=level)
    assert (
        AARCH64.execute([code, AARCH64.build_with_gcc(tmp_path / "tracer.c", tmp_path)], tmp_path) == "<11><11>8 15\n"
    )


PATCHED = """#include <stdio.h>
#include <sys/mman.h>
extern unsigned *__start___patchable_function_entries[], *__stop___patchable_function_entries[];
__attribute__((noinline, patchable_function_entry(3, 1))) int spin(volatile int *left) {
  while (--*left) {}
  return 7;
}
int main(void) {
  unsigned *room = __start___patchable_function_entries[0], *entry = (unsigned *)spin;
  int left = 3, before = spin(&left);
  printf("%td %td ", __stop___patchable_function_entries - __start___patchable_function_entries, entry - room);
  entry += *entry == 0xd503245f; /* bti c */
  printf("%x %x %x ", *room, entry[0], entry[1]);
  mprotect((void *)((long)room & -4096), 8192, PROT_READ | PROT_WRITE | PROT_EXEC);
  entry[0] = 0x52800120, entry[1] = 0xd65f03c0; /* return 9 */
  __builtin___clear_cache((char *)room, (char *)(entry + 2));
  int (*volatile again)(volatile int *) = spin;
  printf("%d %d\\n", before, again(&left));
}
"""


@pytest.mark.parametrize("writer", ["text", "object"])
@pytest.mark.parametrize("protection", ["none", "standard"])
def test_a_patchable_entry_can_be_patched(protection, writer, tmp_path):
    ir = to_ir(PATCHED, tmp_path, f"-mbranch-protection={protection}", "-ffunction-sections")
    code = (AARCH64.build if writer == "text" else AARCH64.build_object)(ir, tmp_path, function_sections=True)
    assert AARCH64.execute([code], tmp_path) == "1 1 d503201f d503201f d503201f 7 9\n"


ZEROED = """#include <stdio.h>
__attribute__((noinline, zero_call_used_regs("CHOICE"))) long work(void) {
  __asm__ volatile("mov x3, #3\\n mov x12, #12\\n mov x20, #20\\n movi v2.16b, #2\\n movi v20.16b, #20"
                   : : : "x3", "x12", "x20", "v2", "v20");
  return 42;
}
int main(void) {
  long left[9];
  __asm__ volatile("mov x4, #4\\n mov x13, #13\\n mov x20, #1\\n movi v3.16b, #3\\n bl work\\n"
                   "stp x0, x3, [%0]\\n stp x4, x12, [%0, 16]\\n stp x13, x20, [%0, 32]\\n"
                   "stp d2, d3, [%0, 48]\\n str d20, [%0, 64]"
                   : : "r"(left) : "memory", "x20", "x30", CALLERS);
  for (int i = 0; i < 9; i++) printf("%ld ", left[i] & 255);
}
""".replace("CALLERS", ", ".join([*(f'"x{n}"' for n in range(19)), *(f'"v{n}"' for n in range(32))]))
# What is then in x0, x3, x4, x12, x13, x20, v2, v3 and v20.
LEFT = {
    "skip": "42 3 4 12 13 1 2 3 20",
    "used-gpr-arg": "42 0 4 12 13 1 2 3 20",
    "used-gpr": "42 0 4 0 13 1 2 3 20",
    "used-arg": "42 0 4 12 13 1 0 3 20",
    "used": "42 0 4 0 13 1 0 3 0",
    "all-gpr-arg": "42 0 0 12 13 1 2 3 20",
    "all-gpr": "42 0 0 0 0 1 2 3 20",
    "all-arg": "42 0 0 12 13 1 0 0 20",
    "all": "42 0 0 0 0 1 0 0 0",
}


@pytest.mark.parametrize("choice", LEFT)
def test_registers_are_cleared_on_return(choice, tmp_path):
    code = AARCH64.build(to_ir(ZEROED.replace("CHOICE", choice), tmp_path), tmp_path)
    assert AARCH64.execute([code], tmp_path).strip() == LEFT[choice]


INTEGERS = """#include <stdio.h>
#include <string.h>
struct block { long words[9]; };
#define APART __attribute__((noinline))
APART void copy(struct block *to, struct block *from) { *to = *from; }
APART void clear(struct block *block) { memset(block, 0, 64); }
APART void move(long *p) { memmove(p + 1, p, 32); }
APART void fill(long *p) { p[0] = p[1] = p[2] = p[3] = 0x0101010101010101; }
APART int same(void *a, void *b) { return !memcmp(a, b, 32); }
APART int bits(unsigned long x, unsigned __int128 y) { return __builtin_popcountl(x) + __builtin_popcountg(y); }
APART void wide(__int128 *to, __int128 *from) { *to = *from; }
struct block a = {{1, 2, 3, 4, 5, 6, 7, 8, 9}}, b;
__int128 c = 5, d;
int main(void) {
  copy(&b, &a), move(b.words), clear(&a), fill(a.words), wide(&d, &c);
  printf("%ld %ld %d %d\\n", b.words[4], b.words[8], same(&a, &b), bits(a.words[3], d << 64));
}
"""


@LEVELS
def test_noimplicitfloat_keeps_integers_out_of_vector_registers(level, tmp_path):
    code = AARCH64.build(to_ir(INTEGERS, tmp_path, "-mno-implicit-float"), tmp_path, level=level)
    assert AARCH64.execute([code], tmp_path) == "4 9 0 10\n"
    assert not re.findall(r"[\t ][bhsdqv]\d+[,.].*", code.with_suffix(".s").read_text())


def test_a_whole_program_with_all_of_these(tmp_path):
    (source,) = [each for each in corpus.programs("aarch64") if each.stem == "frames"]
    flags = ["-mno-implicit-float", "-fzero-call-used-regs=all", "-fpatchable-function-entry=2", "-ffixed-x20"]
    right = AARCH64.execute([AARCH64.build_with_gcc(source, tmp_path)], tmp_path)
    code = AARCH64.build(
        AARCH64.to_ir(source, *flags, "-mcmodel=large", "-fno-pic"), tmp_path, relocation_model="static"
    )
    assert output_of([code], tmp_path, "-no-pie", "-latomic", "-lm") == right


RESERVED = {
    "call void @g(i64 0, i64 1, i64 2)": ("x2", "the call to 'g' needs x2"),
    "tail call void %p(i64 0, i128 1)": ("x3", "an indirect call needs x3"),
    "call i128 @g()": ("x1", "the call to 'g' needs x1"),
    "call preserve_nonecc void @g(i64 0, i64 1)": ("x21", "the call to 'g' needs x21"),
    "call void @llvm.memcpy(ptr %p, ptr null, i64 5000, i1 true)": ("x2", "the call to 'memcpy' needs x2"),
}


@pytest.mark.parametrize("statement", RESERVED)
def test_a_call_that_needs_a_reserved_register_is_an_error(statement):
    register, message = RESERVED[statement]
    ir = f"declare void @g()\ndefine void @f(ptr %p) {{\n{statement}\nret void\n}}"
    with pytest.raises(pyllc.CompileError, match=f"in function 'f': {message}, which is reserved"):
        pyllc.compile_assembly(ir, march="aarch64", mattr=f"+reserve-{register}")
    assert "x7" not in pyllc.compile_assembly(ir, march="aarch64", mattr="+reserve-x7")
