"""The objects that pyllc writes itself: they hold what an assembler makes of its text, and they link and run."""

import re

import pytest

import pyllc
from harness import corpus
from harness.elf import Elf
from harness.platforms import PLATFORMS
from harness.tools import run

ESP8266, ESP32 = PLATFORMS["esp8266"], PLATFORMS["esp32"]
LLVM_MC = {
    "aarch64": ["llvm-mc-22", "-triple=aarch64-linux-gnu", "-filetype=obj"],
    "esp8266": ["llvm-mc-22", "-triple=xtensa", "-mcpu=esp8266", "-filetype=obj"],
    "esp32": ESP32.assembler,
}
PROGRAMS = [
    pytest.param(name, source, id=f"{name}-{source.stem}") for name in LLVM_MC for source in corpus.programs(name)
]
ASSEMBLERS_OWN = r"\.xt\.|\.debug_line_str"  # Sections that only one of the two makes.
# What the loader maps, other than the unwinder's tables, which may say the same in other bytes.
LOADED = (".text", ".rodata", ".data", ".data.rel.ro", ".tdata", ".got", ".init_array")


def both_ways(name, ir, folder):
    """Two folders, each with an object: pyllc's own, and llvm-mc's of pyllc's text."""
    platform, own, theirs = PLATFORMS[name], folder / "own", folder / "theirs"
    own.mkdir()
    theirs.mkdir()
    run(*LLVM_MC[name], "-o", theirs / "ours.o", input=pyllc.compile_assembly(ir, **platform.options))
    if name != "aarch64" and " asm " in ir:  # pyllc narrows inline assembly as GNU as does, and llvm-mc does not.
        ir += '\nmodule asm ".begin no-transform"\n'
    return platform.build_object(ir, own), theirs / "ours.o"


def unwind_rows(code):
    """Each function's range, and its rules at each address. The order of the functions does not matter."""
    entries = run("llvm-dwarfdump-22", "--eh-frame", code).stdout.split(" FDE ")[1:]
    return sorted(re.findall(r"pc=\S+|^  0x\w+: CFA=.*", entry, re.MULTILINE) for entry in entries)


def line_rows(program):
    text = run("llvm-dwarfdump-22", "--debug-line", program).stdout
    return [row.split()[:4] for row in text.splitlines() if row.startswith("0x")]


@pytest.mark.parametrize("name, source", PROGRAMS)
def test_program_is_the_same_both_ways(name, source, tmp_path):
    platform = PLATFORMS[name]
    objects = both_ways(name, platform.to_ir(source, *corpus.variants(source)[0], "-g"), tmp_path)
    own, theirs = [{fact for fact in Elf(code).facts() if not re.search(ASSEMBLERS_OWN, fact)} for code in objects]
    assert own == theirs
    assert unwind_rows(objects[0]) == unwind_rows(objects[1])
    assert Elf(objects[0]).contents(".gcc_except_table") == Elf(objects[1]).contents(".gcc_except_table")
    programs = [platform.link([code], code.parent) for code in objects]
    assert line_rows(programs[0]) == line_rows(programs[1]) != []
    for section in LOADED:
        assert Elf(programs[0]).contents(section) == Elf(programs[1]).contents(section), section
    own, theirs = [run(*platform.emulator(), program).stdout for program in programs]
    assert own == theirs != ""


@pytest.mark.parametrize("separate", [False, True])
@pytest.mark.parametrize("name, source", [each for each in PROGRAMS if each.values[0] != "aarch64"])
def test_xtensa_runs_the_same_when_the_linker_relaxes(name, source, separate, tmp_path):
    platform = PLATFORMS[name]
    ir = platform.to_ir(source, *corpus.variants(source)[0])
    code = platform.build_object(ir, tmp_path, function_sections=separate)
    relaxed = run(*platform.emulator(), platform.link([code], tmp_path, relax=True)).stdout
    assert relaxed == platform.execute([code], tmp_path) != ""


SHARED_LITERAL = """
int printf(const char *, ...);
__attribute__((noinline)) unsigned first(unsigned x) { return x ^ 0x12345678; }
__attribute__((noinline)) unsigned second(unsigned x) { return x + 0x12345678; }
int main(void) { static volatile unsigned x = 0x1111; printf("%x %x", first(x), second(x)); }
"""


def test_the_xtensa_linker_merges_literals(tmp_path):
    (tmp_path / "a.c").write_text(SHARED_LITERAL)
    code = ESP8266.build_object(ESP8266.to_ir(tmp_path / "a.c"), tmp_path, function_sections=True)
    for relax, copies in ((False, 2), (True, 1)):
        program = ESP8266.link([code], tmp_path, relax=relax)
        assert Elf(program).contents(".text").count(bytes.fromhex("78563412")) == copies
        assert run(*ESP8266.emulator(), program).stdout == "12344769 12346789"


THREADS = """
#include <stdio.h>
#include <string.h>
extern char __tdata_start[], __tdata_end[];
__thread int counter = 5;
__thread char letters[300] = "abc";
static __thread long long zeroed;

/* A thread's block has 8 bytes of its own, and then its variables. */
static long long blocks[2][64];
static void become(int thread) { __asm__ volatile("wur %0, threadptr" : : "r"(blocks[thread]) : "memory"); }

__attribute__((noinline)) void step(int by) { counter += by, letters[1] += by, letters[299] = 'z', zeroed -= by; }
__attribute__((noinline)) void show(void) { printf("%d %s %c %d;", counter, letters, letters[299], (int)zeroed); }

int main(void) {
  for (int thread = 0; thread < 2; thread++) memcpy(blocks[thread] + 1, __tdata_start, __tdata_end - __tdata_start);
  become(0), step(1), become(1), step(10), become(0), step(1), show(), become(1), show();
  return 0;
}
"""


@pytest.mark.parametrize("relax", [False, True])
@pytest.mark.parametrize("level", [0, 2])
def test_thread_local_variables_on_the_esp32(level, relax, tmp_path):
    (tmp_path / "a.c").write_text(THREADS)
    code = ESP32.build_object(ESP32.to_ir(tmp_path / "a.c"), tmp_path, level=level)
    assert run(*ESP32.emulator(), ESP32.link([code], tmp_path, relax=relax)).stdout == "7 adc z -2;15 alc z -10;"
