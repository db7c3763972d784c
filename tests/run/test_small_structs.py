"""Xtensa's small struct results, called both ways between pyllc and GCC. `SEED` gives other signatures."""

import os
import random
import re

import pytest

from harness.platforms import PLATFORMS
from harness.tools import run

SEED = int(os.environ.get("SEED", "1"))
FIELDS = ["signed char", "unsigned char", "unsigned char", "short", "int", "float", "long long", "double"]
FUNCTIONS = 40


def record(rng, name):
    """Its definition, and the type of each of its members. Most have up to 16 bytes."""
    members, declared = {}, []
    for n, kind in enumerate(rng.choices(FIELDS[: rng.choice([3, 5, 8])], k=rng.randint(1, 4))):
        length = rng.choice([0, 0, 0, 2, 3, 5])
        declared.append(f"{kind} m{n}" + f"[{length}]" * bool(length))
        members |= dict.fromkeys([f"m{n}[{at}]" for at in range(length)] or [f"m{n}"], kind)
    attribute = rng.choice(["", "", "", "__attribute__((packed))", "__attribute__((aligned(8)))"])
    return f"typedef struct {attribute} {{ {'; '.join(declared)}; }} {name};", members


def sources(rng):
    """A caller and a callee. Each result is made from the arguments, and lands between bytes that must not change."""
    header, caller, callee, calls = ["#include <stdarg.h>", "#include <stdio.h>"], [], [], []
    for n in range(FUNCTIONS):
        definition, members = record(rng, f"R{n}")
        kinds = [*rng.choices(FIELDS, k=rng.choice([0, 1, 3, 5, 8])), "int"]
        values, dots = [rng.randrange(9) for _ in kinds], n % 5 == 0
        parameters = ", ".join([f"{kind} p{at}" for at, kind in enumerate(kinds)] + ["..."] * dots)
        header += [definition, f"R{n} f{n}({parameters});"]

        total = " + ".join(f"(int)p{at}" for at in range(len(kinds)))
        rest = f"va_list list; va_start(list, p{len(kinds) - 1}); sum += va_arg(list, long long);" * dots
        filled = " ".join(f"r.{member} = sum + {at};" for at, member in enumerate(members))
        callee += [
            f"__attribute__((noinline)) R{n} make{n}(int sum) {{ R{n} r; {filled} return r; }}",
            f"R{n} f{n}({parameters}) {{ int sum = {total}; {rest} return make{n}(sum); }}",
        ]

        arguments = ", ".join([*map(str, values), *["7LL"] * dots])
        function = f"f{n}" if n % 3 else f"((__typeof__(f{n}) *volatile){{f{n}}})"
        caller.append(f"__attribute__((noinline)) R{n} pass{n}(void) {{ return {function}({arguments}); }}")
        first = sum(values) + 7 * dots
        right = [f'check("f{n}", box.r.{member}, {first + at});' for at, member in enumerate(members)]
        calls.append(
            f"{{ struct {{ char before; R{n} r; char after; }} box = {{1, pass{n}(), 2}}, *volatile escaped = &box;\n"
            f'  check("f{n}", escaped->before + escaped->after, 3); {" ".join(right)} }}'
        )
    caller.append(
        "__attribute__((noinline)) void check(char *name, int got, int right) { if (got != right) puts(name); }"
    )
    caller += ["int main(void) {", *calls, 'puts("done");', "}"]
    return {"caller": "\n".join(header + caller), "callee": "\n".join(header + callee)}


def build_with_gcc(name, source, folder):
    """The lx106's GCC can use windows, but its assembler cannot, so its text is respelled for llvm-mc."""
    platform = PLATFORMS[name]
    if name == "esp8266":
        return platform.build_with_gcc(source, folder)
    text = run(*platform.gcc(), "-mabi=windowed", "-fno-function-sections", "-fno-jump-tables", "-S", source, "-o", "-")
    text = re.sub(r"\.literal (\S+), (\S+), (\S+)", r".literal \1, \2\n.literal \1_high, \3", text.stdout)
    text = re.sub(
        r"\tcall8\t(\w+)",
        lambda call: f".literal .L{call.start()}_, {call[1]}\nl32r a8, .L{call.start()}_\ncallx8 a8",
        text,
    )
    text = (
        re.sub(r"\.section\t\.text\.startup.*", ".text", text)
        .replace(".align\t4", ".p2align 2")
        .replace(".word", ".long")
    )
    (folder / "gcc.s").write_text(text)
    return platform.assemble(folder / "gcc.s")


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("ours", ["caller", "callee"])
@pytest.mark.parametrize("name", ["esp8266", "esp32"])
def test_random_signatures(name, ours, level, tmp_path):
    platform, objects = PLATFORMS[name], []
    for side, text in sources(random.Random(f"{SEED} {name} {level}")).items():
        source = tmp_path / f"{side}.c"
        source.write_text(text)
        if side == ours:
            ir = platform.to_ir(source, f"-O{level}")
            objects.append(platform.build_object(ir, tmp_path, level=level, xtensa_struct_return="registers"))
        else:
            objects.append(build_with_gcc(name, source, tmp_path))
    assert platform.execute(objects, tmp_path) == "done\n"


LIBRARY = r"""
#include <stdio.h>
#include <stdlib.h>
volatile int seven = 7;
_Complex float __mulsc3(float, float, float, float);

__attribute__((noinline)) div_t count_down(int rounds, int divisor) {
  if (!rounds) return div(47, divisor);
  __attribute__((musttail)) return count_down(rounds - 1, divisor);
}

int main(void) {
  div_t small = count_down(1000000, seven);
  lldiv_t large = lldiv(30000000005LL, seven);
  _Complex float product = __mulsc3(1, 2, 3, seven);
  printf("%d %d %d %d %d\n", small.quot, small.rem, (int)(large.quot >> 1), (int)large.rem, (int)__imag__ product);
}
"""


def test_the_c_library_and_musttail(tmp_path):
    platform, source = PLATFORMS["esp8266"], tmp_path / "library.c"
    source.write_text(LIBRARY)
    ours = platform.build(platform.to_ir(source, "-O0"), tmp_path, xtensa_struct_return="registers")
    assert platform.execute([ours], tmp_path) == "6 5 2142857143 3 13\n"
