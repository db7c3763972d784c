"""AArch64 calls in each convention, with types that C does not have, both ways against llc; and `va_arg`."""

import os
import random

import pytest

from harness.platforms import DARWIN, PLATFORMS

AARCH64 = PLATFORMS["aarch64"]
SYSTEMS = {"linux": AARCH64, "darwin": DARWIN}
SEED = int(os.environ.get("SEED", "0"))
SCALARS = "i8 i16 i32 i40 i64 i96 i128 i192 i256 ptr half bfloat float double fp128".split()
SHAPES = {
    "i8": [1, 2, 4, 7, 8, 16], "i16": [1, 2, 3, 4, 6], "i32": [1, 2, 4, 8], "i64": [1, 2, 3], "i128": [1, 2],
    "half": [1, 2, 3, 4, 8], "bfloat": [2, 4], "float": [1, 2, 4], "double": [1, 2, 3], "fp128": [1, 2], "ptr": [1, 2],
}  # fmt: skip
VECTORS = [f"<{count} x {lane}>" for lane, counts in SHAPES.items() for count in counts]
# llc cannot compile arrays of vectors that it pads.
MEMBERS = SCALARS + ["half", "bfloat", "i8", "i16"] + [ty for ty in VECTORS if ty[1] in "1248"]
BYVAL = "ptr byval([{0} x i8]) align {1}"
ROOM = 256  # Bytes for each argument, in the buffers that they come from and go to.
MOST_ARGUMENTS = 12
DRIVER = """#include <stdio.h>
#include <string.h>
extern void (*const callers[])(unsigned char *);
unsigned char from[4096] __attribute__((aligned(64))), to[4096] __attribute__((aligned(64)));
int main(void) {
  unsigned seed = 1;
  for (int i = 0; i < 4096; i++) from[i] = (seed = seed * 1103515245 + 12345) >> 16;
  for (int n = 0; callers[n]; n++, puts("")) {
    memset(to, 0, sizeof to);
    callers[n](from);
    for (int i = 0; i < 4096; i++) if (to[i]) printf("%d:%x ", i, to[i]);
  }
}
"""


def random_type(rng):
    kind = rng.randrange(8)
    if kind < 3:
        return f"[{rng.randint(1, 4)} x {rng.choice(MEMBERS)}]"
    if kind == 3:
        record = f"{{{rng.choice(SCALARS)}, {rng.choice(['ptr', 'i64', 'float', 'i128'])}}}"
        return rng.choice([record, f"[2 x {record}]"])
    return rng.choice(SCALARS if kind < 6 else VECTORS)


def random_signature(rng, has_byval):
    """The result, then the parameters. The first two of these use up most registers."""
    fillers = [f"[{rng.randint(3, 8)} x {ty}]" for ty in ("i64", "double")]
    rest = [random_type(rng) for _ in range(rng.randint(1, MOST_ARGUMENTS - 3))]
    if has_byval and rng.random() < 0.3:
        rest.insert(rng.randrange(len(rest)), BYVAL.format(rng.choice([1, 3, 12, 40]), rng.choice([1, 8, 16])))
    return random_type(rng), fillers + rest


def slot(buffer, index):
    return f"ptr getelementptr (i8, ptr @{buffer}, i64 {index * ROOM})"


def modules(signatures, convention):
    """Callers, which keep a local just above their stack arguments, and callees, which record what arrives."""
    buffers = "@from = external global i8\n@to = external global i8\n"
    callers, callees = [buffers], [buffers]
    for n, (result, parameters) in enumerate(signatures):
        named = ", ".join(f"{ty} %p{i}" for i, ty in enumerate(parameters))
        loads, stores = [], []
        for i, ty in enumerate(parameters):
            if "byval" in ty:
                contents = ty[ty.index("[") : ty.index("]") + 1]
                loads.append(f"%p{i} = getelementptr i8, {slot('from', i)}, i64 0")
                stores.append(f"%c{i} = load {contents}, ptr %p{i}\nstore {contents} %c{i}, {slot('to', i)}")
            else:
                loads.append(f"%p{i} = load {ty}, {slot('from', i)}")
                stores.append(f"store {ty} %p{i}, {slot('to', i)}")
        stores += [f"%r = load {result}, {slot('from', 13)}", f"ret {result} %r"]
        callees += [f"define {convention} {result} @callee{n}({named}) nounwind {{", *stores, "}"]
        callee = f"callee{n}"
        if n % 3 == 0 and "byval" not in named and result[0] != "[":  # llc forwards no result in memory.
            forward = [f"%r = musttail call {convention} {result} @{callee}({named})", f"ret {result} %r"]
            callee = f"forward{n}"
            callers += [f"define {convention} {result} @{callee}({named}) nounwind {{", *forward, "}"]
        callers += [
            f"declare {convention} {result} @callee{n}({named})",
            f"define void @caller{n}() nounwind {{",
            *loads,
        ]
        callers += [
            "%local = alloca i32",
            "store volatile i32 -1, ptr %local",
            f"%r = call {convention} {result} @{callee}({named})",
        ]
        callers += [f"store {result} %r, {slot('to', 13)}", "%kept = load volatile i32, ptr %local"]
        callers += [f"store i32 %kept, {slot('to', 14)}", "ret void", "}"]
    table = "".join(f"ptr @caller{n}, " for n in range(len(signatures)))
    callers.append(f"@callers = constant [{len(signatures) + 1} x ptr] [{table}ptr null]")
    return "\n".join(callers), "\n".join(callees)


def disagreements(platform, convention, signatures, folder, level):
    caller, callee = modules(signatures, convention)
    (folder / "driver.c").write_text(DRIVER)
    driver = platform.build_with_gcc(folder / "driver.c", folder)
    ours = [platform.build(ir, folder, name, level=level) for name, ir in (("caller", caller), ("callee", callee))]
    theirs = [
        platform.build_with_llc(ir, folder, name) for name, ir in (("llc_caller", caller), ("llc_callee", callee))
    ]
    right = platform.execute([driver, *theirs], folder).splitlines()
    assert len(right) == len(signatures)
    wrong = []
    for pair in ([ours[0], theirs[1]], [theirs[0], ours[1]]):
        got = platform.execute([driver, *pair], folder).splitlines()
        wrong += [signature for signature, a, b in zip(signatures, right, got, strict=True) if a != b]
    return wrong


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("convention", ["ccc", "preserve_nonecc"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_signatures_agree_with_llc(system, convention, level, tmp_path):
    rng = random.Random(SEED + level)
    halves = ("i32", ["[8 x double]", "[4 x half]", "[4 x half]"])
    packed = ("i8", ["[8 x i64]", "i8", "i16", "i8", "i32", "i8", "i128", "i8"])
    crowded = ("i32", ["i16", "[8 x i64]", "[8 x i64]", "i8", "i64", "[8 x i64]", "i8", "i32", "i16"])
    has_byval = convention == "ccc"  # With the other, llc crashes.
    signatures = [halves, packed, crowded] + [random_signature(rng, has_byval) for _ in range(30)]
    assert not disagreements(SYSTEMS[system], convention, signatures, tmp_path, level)


# An IR type, the same in C, and its bytes that count.
VARIADIC = [
    ("i32", "int", 4), ("i64", "long", 8), ("ptr", "void *", 8), ("i128", "__int128", 16), ("double", "double", 8),
    ("fp128", "long double", 16), ("<2 x float>", "v2f", 8), ("<4 x i32>", "v4i", 16), ("<1 x i64>", "v1l", 8),
    ("i8", "int", 1), ("float", "struct f1", 4), ("half", "struct h1", 2), ("[2 x i64]", "struct l2", 16),
    ("[3 x float]", "struct f3", 12), ("[2 x <4 x i32>]", "struct v2", 32),
]  # fmt: skip
VARIADIC_TYPES = """#include <stdio.h>
#include <string.h>
typedef float v2f __attribute__((vector_size(8)));
typedef int v4i __attribute__((vector_size(16)));
typedef long v1l __attribute__((vector_size(8)));
struct f1 { float a; }; struct h1 { __fp16 a; }; struct l2 { long a, b; }; struct f3 { float a, b, c; };
struct v2 { v4i a, b; };
unsigned char from[32][32] __attribute__((aligned(16))), to[32][32] __attribute__((aligned(16)));
"""


@pytest.mark.parametrize("level", [0, 2])
def test_va_arg_reads_what_gcc_passes(level, tmp_path):
    rng, ir, declarations = random.Random(level), ["@to = external global i8"], []
    main = ["for (int i = 0; i < 1024; i++) from[i / 32][i % 32] = i * 37 + i / 7;"]
    for n in range(12):
        kinds = rng.choices(VARIADIC, k=24)
        ir += [
            f"define void @f{n}(i32 %named, ...) {{",
            "%list = alloca [4 x i64]",
            "call void @llvm.va_start(ptr %list)",
        ]
        for i, (ty, _, _) in enumerate(kinds):
            ir += [
                f"%v{i} = va_arg ptr %list, {ty}",
                f"store {ty} %v{i}, ptr getelementptr (i8, ptr @to, i64 {32 * i})",
            ]
        ir += ["ret void", "}"]
        declarations.append(f"void f{n}(int, ...);")
        arguments = ", ".join(f"*({c} *)from[{i}]" for i, (_, c, _) in enumerate(kinds))
        main.append(f"memset(to, 0, sizeof to); f{n}(0, {arguments});")
        for i, (ty, _, size) in enumerate(kinds):
            main.append(f'if (memcmp(to[{i}], from[{i}], {size})) puts("f{n}, argument {i}: {ty}");')
    source = tmp_path / "main.c"
    source.write_text("\n".join([VARIADIC_TYPES, *declarations, "int main(void) {", *main, 'puts("done"); }']))
    objects = [AARCH64.build("\n".join(ir), tmp_path, level=level), AARCH64.build_with_gcc(source, tmp_path, "-O1")]
    assert AARCH64.execute(objects, tmp_path) == "done\n"
