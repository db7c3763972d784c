"""The figures of `-report` and `-stack-size-section`, beside what programs really use under QEMU."""

import json
import os
import random
import re
import struct

import pytest
from elftools.elf.elffile import ELFFile

from harness.platforms import PLATFORMS, RUNTIME
from harness.tools import run

SEED = int(os.environ.get("SEED", "1"))
FUNCTIONS = 9
EXIT = {
    "aarch64": r'__asm__ volatile("mov x0, 0\n mov x8, 93\n svc 0");',
    "xtensa": r'__asm__ volatile("movi a2, 118\n movi a6, 0\n syscall");',
}
TARGETS = {
    "aarch64": ["--target=aarch64-linux-gnu", "-fno-pic"],
    "esp8266": ["--target=xtensa", "-mcpu=esp8266"],
    "esp32": ["--target=xtensa", "-mcpu=esp32"],
}
WINDOW_SPILL = 16  # It lies below the stack pointer.


def program(rng, architecture, alignment):
    """Two files, whose functions call only later ones. Every call is made."""
    counts = [rng.choice([1, 2, 7, 11]) for _ in range(FUNCTIONS)]
    heads = [f"int f{n}({', '.join(f'int p{at}' for at in range(count))})" for n, count in enumerate(counts)]
    files = [["extern volatile int seen;", *[f"{head};" for head in heads]] for _ in "ab"]
    for n, head in enumerate(heads):
        callees = rng.sample(range(n + 1, FUNCTIONS), min(rng.randint(1, 3), FUNCTIONS - n - 1))
        *calls, last = [f"f{each}({', '.join(['seen'] * counts[each])})" for each in callees] or ["0"]
        size = rng.choice([0, 0, 3, 40, rng.randrange(100, 3000), 40000])
        local = f"volatile char room[{size}] __attribute__((aligned({alignment}))); room[seen & 1] = 1;" * bool(size)
        ending = rng.choice([f"return {last};", f"return {last} + p0;"])
        body = " ".join([local, *[f"seen += {call};" for call in calls], ending])
        files[n % 2].append(f"__attribute__((noinline)) {head} {{ {body} }}")
    start = f"f0({', '.join('1' * counts[0])}); {EXIT[architecture]}"
    files[0].append(f"volatile int seen; void _start(void) {{ {start} }}")
    return ["\n".join(lines) for lines in files]


def built(name, level, alignment, folder):
    """The linked program, and the report's records by name."""
    architecture = "aarch64" if name == "aarch64" else "xtensa"
    for stem, text in zip("ab", program(random.Random(f"{SEED} {name} {level}"), architecture, alignment), strict=True):
        (folder / f"{stem}.c").write_text(text)
    flags = [*TARGETS[name], f"-O{level}", "-fstack-size-section", "-Xpyllc", "-report=json"]
    report = json.loads(run("pyllc-cc", *flags, "-c", "a.c", "b.c", cwd=folder).stdout)
    if name == "aarch64":
        run("aarch64-linux-gnu-ld", "a.o", "b.o", "-o", "program", cwd=folder)
    else:
        script = RUNTIME / "xtensa/link.ld"
        run("xtensa-lx106-elf-ld", "-T", script, "--no-relax", "a.o", "b.o", "-o", "program", cwd=folder)
    return folder / "program", {record["name"]: record for record in report["functions"]}


def stack_used(name, linked):
    """From the stack pointer before each instruction."""
    qemu, *arguments = PLATFORMS[name].emulator()
    log = run(qemu, "-singlestep", "-d", "cpu,nochain", *arguments, linked).stderr
    pointers = [int(word, 16) for word in re.findall(r"\b(?:SP|A01)=(\w+)", log)]
    return pointers[0] - min(pointers) + WINDOW_SPILL * (name == "esp32")


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("name", TARGETS)
def test_figures_are_exact(name, level, tmp_path):
    linked, records = built(name, level, 4, tmp_path)
    assert records["_start"]["bounded"] and records["_start"]["deepest"] == stack_used(name, linked)
    assert records["_start"]["chain"][:2] == ["_start", "f0"]

    with open(linked, "rb") as stream:
        elf = ELFFile(stream)
        symbols = [each for each in elf.get_section_by_name(".symtab").iter_symbols() if each.name in records]
        entries, frames = elf.get_section_by_name(".stack_sizes").data(), {}
    assert {each.name: each["st_size"] for each in symbols} == {own: each["code"] for own, each in records.items()}
    word = struct.Struct("<Q" if name == "aarch64" else "<I")
    for address, size in re.findall(rb"(.{%d})([\x80-\xff]*.)" % word.size, entries, re.DOTALL):
        frames[word.unpack(address)[0]] = sum((byte & 127) << 7 * at for at, byte in enumerate(size))
    assert frames == {each["st_value"]: records[each.name]["frame"] for each in symbols}


@pytest.mark.parametrize("name", TARGETS)
def test_aligned_frames_get_their_worst_case(name, tmp_path):
    linked, records = built(name, 2, 128, tmp_path)
    spare = records["_start"]["deepest"] - stack_used(name, linked)
    assert 0 <= spare < 128 * len(records["_start"]["chain"])


IN_IRAM = r"""
#include <stdio.h>
volatile int seen;
__attribute__((section(".iram1.7"), noinline)) int handle(int event) {
  switch (event) {
    case 0: seen += 0x12345678; break;
    case 1: seen *= 3; break;
    case 2: seen ^= 0x7654321; break;
    case 3: seen -= 9; break;
    case 4: seen >>= 3; break;
    case 5: seen |= 64; break;
    default: return -1;
  }
  return seen;
}
int main(void) { for (int n = 0; n < 7; n++) printf("%d ", handle(n)); puts(""); }
"""


@pytest.mark.parametrize("writer", ["build", "build_object"])
@pytest.mark.parametrize("name", ["esp8266", "esp32"])
def test_a_jump_table_stays_in_iram(name, writer, tmp_path):
    platform, reference, source = PLATFORMS[name], PLATFORMS["esp8266"], tmp_path / "iram.c"
    source.write_text(IN_IRAM)
    ours = getattr(platform, writer)(platform.to_ir(source), tmp_path)
    relocations = run("xtensa-lx106-elf-objdump", "-r", "-j", ".iram1.7.literal", ours).stdout
    assert len(re.findall(r"R_XTENSA_32 +(\.iram1\.7(?!\.)|\.LBB)", relocations)) == 6 and ".rodata" not in relocations

    (tmp_path / "iram.ld").write_text("SECTIONS { .iram : SUBALIGN(4) { *(.iram1.*.literal) *(.iram1.*) } }")
    run("xtensa-lx106-elf-ld", "-r", "-T", tmp_path / "iram.ld", ours, "-o", tmp_path / "placed.o")
    got = run(*platform.emulator(), platform.link([tmp_path / "placed.o"], tmp_path, relax=name == "esp8266")).stdout
    source.write_text(IN_IRAM.replace('section(".iram1.7"), ', ""))
    assert got == reference.execute([reference.build_with_gcc(source, tmp_path)], tmp_path)
