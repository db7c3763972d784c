"""Apple's ABI and Mach-O: linked by ld64.lld, and executed under QEMU through the tests' own loader. No Mac is used."""

import os
import random
import re
from pathlib import Path

import pytest

from harness import corpus, signatures
from harness.platforms import DARWIN, PLATFORMS
from harness.tools import run

SEED = int(os.environ.get("SEED", "1"))
MODULES = Path(__file__).with_name("modules")
LINUX = PLATFORMS["aarch64"]
FOR_ELF = re.compile(r"data$|\w+_(?!loops)")
PORTABLE = [source for source in corpus.programs("aarch64") if not FOR_ELF.match(source.stem)]
BUILDS = pytest.mark.parametrize("writer, level", [("text", 0), ("object", 2), ("text", 2), ("object", 0)])


def build(ir, folder, writer, level=2):
    return (DARWIN.build if writer == "text" else DARWIN.build_object)(ir, folder, level=level)


@BUILDS
@pytest.mark.parametrize("source", PORTABLE, ids=lambda source: source.stem)
def test_programs_print_what_gccs_build_does(source, writer, level, tmp_path):

    right = LINUX.execute([LINUX.build_with_gcc(source, tmp_path, "-fsigned-char")], tmp_path)
    assert right
    assert DARWIN.execute([build(DARWIN.to_ir(source), tmp_path, writer, level)], tmp_path) == right


@BUILDS
@pytest.mark.parametrize("ours", ["caller", "callee"])
def test_random_signatures_of_c_agree_with_llc(ours, writer, level, tmp_path):
    objects, rng = [], random.Random(f"{SEED} {writer} {level}")
    for side, text in zip(("caller", "callee"), signatures.sources(rng, "aarch64", variadic=True), strict=True):
        (tmp_path / f"{side}.c").write_text(text)
        ir = DARWIN.to_ir(tmp_path / f"{side}.c")
        objects.append(build(ir, tmp_path, writer, level) if side == ours else DARWIN.build_with_llc(ir, tmp_path))
    assert DARWIN.execute(objects, tmp_path) == "done\n"


VARIADIC_TYPES = "i8 i16 i32 i64 i128 ptr half float double".split() + ["<2 x float>", "<4 x i32>"]


def variadic_modules(rng):
    """A caller that passes values from one buffer in the place of `...`, and a callee that stores them in another."""
    caller, callee = ["@from = external global i8", "declare void @take(i8, ...)"], ["@to = external global i8"]
    kinds = rng.choices(VARIADIC_TYPES, k=30) + VARIADIC_TYPES
    caller.append("define void @give() {")
    callee += ["define void @take(i8 %named, ...) {", "%list = alloca ptr", "call void @llvm.va_start(ptr %list)"]
    for n, ty in enumerate(kinds):
        caller.append(f"%v{n} = load {ty}, ptr getelementptr (i8, ptr @from, i64 {16 * n})")
        callee += [
            f"%v{n} = va_arg ptr %list, {ty}",
            f"store {ty} %v{n}, ptr getelementptr (i8, ptr @to, i64 {16 * n})",
        ]
    caller.append(f"call void (i8, ...) @take(i8 0, {', '.join(f'{ty} %v{n}' for n, ty in enumerate(kinds))})")
    return ["\n".join([*lines, "ret void", "}"]) for lines in (caller, callee)]


VARIADIC_DRIVER = """#include <stdio.h>
_Alignas(16) unsigned char from[1024], to[1024];
void give(void);
int main(void) {
  for (int i = 0; i < 1024; i++) from[i] = i % 59 + 1;
  give();
  for (int i = 0; i < 1024; i++) putchar(to[i] == from[i] ? '=' : to[i] ? '!' : '.');
}
"""


@pytest.mark.parametrize("level", [0, 2])
def test_variadics_of_any_type_agree_with_llc(level, tmp_path):
    (tmp_path / "driver.c").write_text(VARIADIC_DRIVER)
    driver, modules = DARWIN.build_with_gcc(tmp_path / "driver.c", tmp_path), variadic_modules(random.Random(SEED))
    ours = [DARWIN.build(ir, tmp_path, f"ours{n}", level=level) for n, ir in enumerate(modules)]
    theirs = [DARWIN.build_with_llc(ir, tmp_path, f"llc{n}") for n, ir in enumerate(modules)]
    right = DARWIN.execute([driver, *theirs], tmp_path)
    assert "=" in right and "!" not in right
    assert DARWIN.execute([driver, ours[0], theirs[1]], tmp_path) == right
    assert DARWIN.execute([driver, theirs[0], ours[1]], tmp_path) == right


PRINTS = {
    "apple.c": "early 3 7 0 5 11 12 2 42 42 9 77 6 late\n",
    "apple.cpp": "5 6 5 unwound 12 caught 4 gone\n",
    "apple.ll": "abc 7 8 1\n",
}


def module(name, *flags):
    return (MODULES / name).read_text() if name.endswith(".ll") else DARWIN.to_ir(MODULES / name, *flags)


@pytest.mark.parametrize("writer", ["text", "object"])
@pytest.mark.parametrize("name", PRINTS)
def test_modules_run_when_the_linker_strips_and_reorders_them(name, writer, tmp_path):
    """A second copy of all that is weak comes first, so the linker drops this file's."""
    code = build(module(name), tmp_path, writer)
    first = [] if name.endswith(".ll") else [DARWIN.build(module(name, "-DONLY_SHARED"), tmp_path, "first")]
    names = run("llvm-nm-22", "-njU", code).stdout.split()
    (tmp_path / "order").write_text("\n".join(reversed(names)))
    for flags in ([], ["-dead_strip", "-order_file", tmp_path / "order"]):
        program = DARWIN.link([*first, code], tmp_path, *flags)
        assert run(*DARWIN.emulator(), program).stdout == PRINTS[name]


def facts(code):
    """Its symbols with their sections and flags, but for labels; its sections' types; and its other load commands."""
    symbols = [line[17:] for line in run("llvm-nm-22", "-m", code).stdout.splitlines()]
    found = {line for line in symbols if not re.search(r" (ltmp|lCPI|lJTI|lexception|GCC_except|lstub|l_)\S*$", line)}
    commands = run("llvm-objdump-22", "--macho", "-p", code).stdout
    found.update(
        re.findall(r"sectname (?!__eh_frame|__literal|__const\b)(\w+)\n *segname (\w+)(?s:.*?)type (\w+)", commands)
    )
    return found | set(re.findall(r"^ *((?:platform|sdk|minos|string #\d) .*)", commands, re.MULTILINE))


@pytest.mark.parametrize("name", PRINTS)
def test_objects_have_the_symbols_and_sections_of_llcs(name, tmp_path):
    ir = module(name, "-DNO_RESOLVER")
    right = facts(DARWIN.build_with_llc(ir, tmp_path))
    for writer in ("text", "object"):
        assert facts(build(ir, tmp_path, writer)) == right


NUMBERING = re.compile(r"(?:Index|Address|  Offset|nOffset): .*|Symbol: ltmp.*|Section: \w+|(Symbol: \S+) .*")


def contents(code):
    """The bytes and the relocations of all that is not about unwinding, with no section's number or address."""
    parts = ["--sections", "--section-data", "--section-relocations", "--expand-relocs"]
    sections = run("llvm-readobj-22", *parts, code).stdout.split("Section {")[1:]
    kept = [text for text in sections if not re.search("__eh_frame|__compact_unwind", text)]
    return sorted(NUMBERING.sub(r"\1", text).rstrip("]\n ") for text in kept)


@pytest.mark.parametrize("name", PRINTS)
def test_own_objects_are_those_that_llvm_mc_makes_of_the_text(name, tmp_path):
    ir = module(name)
    assert contents(build(ir, tmp_path, "object")) == contents(build(ir, tmp_path, "text"))


@pytest.mark.parametrize("writer", ["text", "object"])
def test_the_linker_finds_unwinding_for_every_function(writer, tmp_path):
    """Apple's unwinder starts from this table. Each entry says that there is no frame, or leads to DWARF's entry."""
    program = DARWIN.link([build(module("apple.cpp"), tmp_path, writer)], tmp_path)
    table = run("llvm-objdump-22", "--unwind-info", program).stdout
    entries = [(int(start, 16), int(code, 16)) for start, code in re.findall(r"offset=(\w+), encoding\S*=(\w+)", table)]
    frames = re.findall(
        r"^(\w+) \w+ \w+ FDE cie=\w+ pc=(\w+)", run("llvm-objdump-22", "--dwarf=frames", program).stdout, re.M
    )
    assert len(frames) > 3
    in_dwarf = {start: code & 0xFFFFFF for start, code in entries if code >> 24 & 15 == 3}
    assert in_dwarf == {int(start, 16) & 0xFFFFFFFF: int(offset, 16) for offset, start in frames}


@pytest.mark.parametrize("version", [4, 5])
@pytest.mark.parametrize("writer", ["text", "object"])
def test_dsymutil_links_the_debug_information(writer, version, tmp_path):
    code = build(module("apple.c", f"-gdwarf-{version}"), tmp_path, writer)
    program = DARWIN.link([code], tmp_path)
    assert run("dsymutil-22", program).stderr == ""
    bundle = program.with_suffix(".dSYM")
    for each in (code, bundle):
        run("llvm-dwarfdump-22", "--verify", each, timeout=60)
    addresses = {
        name: int(start, 16) for start, _, name in re.findall(r"(\w+) (\w) (\S+)", run("llvm-nm-22", program).stdout)
    }
    line = (MODULES / "apple.c").read_text().partition("int pick(")[0].count("\n") + 1
    place = run("llvm-symbolizer-22", f"--obj={program}", "-s", hex(addresses["_pick"])).stdout.split()
    assert place[0] == "pick" and place[1].startswith(f"apple.c:{line}:")
    assert f"DW_OP_addr {addresses['_filled']:#x})" in run("llvm-dwarfdump-22", "--name=filled", bundle).stdout
    choice = run("llvm-dwarfdump-22", "--name=choice", bundle).stdout
    assert re.search(rf"\[0x0*{addresses['_pick']:x}, .*DW_OP_reg0 W0", choice)


COUNTING = """int printf(const char *, ...);
#define SAYS(name) void *objc_##name(void *object) { printf(#name "(%ld) ", (long)object); return object; }
SAYS(retain) SAYS(release) SAYS(autoreleaseReturnValue) SAYS(retainAutoreleaseReturnValue)
SAYS(retainAutoreleasedReturnValue) SAYS(unsafeClaimAutoreleasedReturnValue) SAYS(autoreleasePoolPop)
void *objc_autoreleasePoolPush(void) { return (void *)99; }
void objc_storeStrong(void **place, void *object) { objc_retain(object), objc_release(*place), *place = object; }
void *make(long number) {
  printf("make:%s ", *(unsigned *)__builtin_return_address(0) == 0xaa1d03fd ? "marked" : "plain");
  return (void *)number;
}
"""
COUNTED = """id make(long), kept;
__attribute__((noinline)) id replace(id fresh) { id old = kept; kept = fresh; return old; }
int main(void) {
  @autoreleasepool {
    replace(make(1));
    __unsafe_unretained id borrowed = make(2);
    kept = replace(make(3));
  }
}
"""


@pytest.mark.parametrize("level", [0, 2])
def test_objective_c_counts_references_as_with_llc(level, tmp_path):
    (tmp_path / "runtime.c").write_text(COUNTING)
    (tmp_path / "main.m").write_text(COUNTED)
    runtime = DARWIN.build_with_gcc(tmp_path / "runtime.c", tmp_path)
    ir = DARWIN.to_ir(tmp_path / "main.m", "-fobjc-arc", f"-O{level}")
    right = DARWIN.execute([runtime, DARWIN.build_with_llc(ir, tmp_path)], tmp_path)
    assert "make:marked retainAutoreleasedReturnValue(1)" in right
    for writer in ("text", "object"):
        assert DARWIN.execute([runtime, build(ir, tmp_path, writer, level)], tmp_path) == right


def test_x18_is_never_touched_and_a_function_that_calls_has_a_frame_record(tmp_path):
    values = [f"%v{n} = load volatile i64, ptr %p" for n in range(40)]
    uses = [f"store volatile i64 %v{n}, ptr %p" for n in range(40)]
    ir = "\n".join(["declare void @g()", "define void @f(ptr %p) {", *values, *uses, "call void @g()", "ret void", "}"])
    text = run("pyllc", *DARWIN.flags, input=ir).stdout
    assert "x28" in text and "x18" not in text
    assert re.search(r"stp\tx29, x30, \[sp.*\n(.*\n)*\tmov\tx29, sp", text)
