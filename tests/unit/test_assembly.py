"""The user's assembly: pyllc's objects beside those of other assemblers, its errors, and mutated text."""

import os
import random
import re

import pytest

import pyllc
from harness import instructions
from harness.elf import Elf
from harness.platforms import PLATFORMS
from harness.tools import ROOT, run

SEED = int(os.environ.get("SEED", "1"))
SOURCES = ROOT / "tests/unit/assembly"
AARCH64, ESP8266, ESP32 = PLATFORMS["aarch64"], PLATFORMS["esp8266"], PLATFORMS["esp32"]
LLVM_MC = ["llvm-mc-22", "-triple=aarch64-linux-gnu", "-mattr=+all", "-filetype=obj"]
LOADED = (".text", ".rodata", ".data", ".tdata", ".got", "notes")


def escaped(text):
    return re.sub(r'[^ -~]|["\\]', lambda each: f"\\{ord(each[0]):02X}", text)


def module_of(text):
    return "".join(f'module asm "{escaped(line)}"\n' for line in text.split("\n"))


def inline(text):
    return f'define void @f() {{\ncall void asm sideeffect "{escaped(text)}", ""()\nret void\n}}'


@pytest.fixture
def no_assembler(monkeypatch):
    """Gives an object of some IR, made while PATH is empty."""

    def compile_object(ir, **options):
        with monkeypatch.context() as patch:
            patch.setenv("PATH", "")
            return pyllc.compile_object(ir, **options)

    return compile_object


@pytest.mark.parametrize("name", ["directives.s", "macros.s", "aarch64.s"])
def test_aarch64_links_to_what_llvm_mc_gives(name, tmp_path):
    (tmp_path / "ours.o").write_bytes(instructions.assemble("aarch64", (SOURCES / name).read_text()))
    run(*LLVM_MC, SOURCES / name, "-o", tmp_path / "theirs.o")
    assert Elf(tmp_path / "ours.o").facts() == Elf(tmp_path / "theirs.o").facts()
    for side in ("ours", "theirs"):
        run("ld.lld-22", "-e0", "--defsym=outside=0x204000", tmp_path / f"{side}.o", "-o", tmp_path / side)
    ours, theirs = [[Elf(tmp_path / side).contents(section) for section in LOADED] for side in ("ours", "theirs")]
    assert ours == theirs and any(ours)


def test_call_frame_directives_are_those_of_llvm_mc(tmp_path):
    (tmp_path / "ours.o").write_bytes(instructions.assemble("aarch64", (SOURCES / "frames.s").read_text()))
    run(*LLVM_MC, SOURCES / "frames.s", "-o", tmp_path / "theirs.o")
    dumps = [run("llvm-dwarfdump-22", "--eh-frame", tmp_path / f"{side}.o").stdout for side in ("ours", "theirs")]
    ours, theirs = [sorted(re.findall(r"pc=\S+|^  0x\w+: CFA=.*|Augmentation:.*", dump, re.M)) for dump in dumps]
    assert ours == theirs and len(ours) > 10


@pytest.mark.parametrize("relax", [False, True])
def test_xtensa_rewrites_run_as_those_of_gnu_as(relax, no_assembler, tmp_path):
    text = (SOURCES / "xtensa.s").read_text()
    (tmp_path / "ours.o").write_bytes(no_assembler(module_of(text), **ESP8266.options))
    run(*ESP8266.assembler, SOURCES / "xtensa.s", "-o", tmp_path / "theirs.o")
    (tmp_path / "main.c").write_text('int f(int); int main(void) { __builtin_printf("%x %x", f(0), f(5)); return 0; }')
    main = ESP8266.build_with_gcc(tmp_path / "main.c", tmp_path)
    for side in ("theirs", "ours"):
        program = ESP8266.link([tmp_path / f"{side}.o", main], tmp_path, relax=relax)
        assert run(*ESP8266.emulator(), program).stdout == "123458b3 4570", side


@pytest.mark.parametrize(
    "march, text, message",
    [
        ("aarch64", "add x0, x1, #4097", "4097 is out of range"),
        ("aarch64", "ldr x0, [x1, #257]", "257 is out of range"),
        ("aarch64", "ldadd x0, x1, [x2]", "it needs the feature lse"),
        ("aarch64", "ptrue p0.b", "knows no instruction of this form"),
        ("aarch64", "cbz x0, 1f; .zero 2000000; 1:", "out of range"),
        ("aarch64", "b 1f", "1"),
        ("aarch64", "twice: twice:", "'twice' is already defined"),
        ("aarch64", ".byte 256", "256 does not fit in 8 bits"),
        ("aarch64", '.incbin "file"', "does not know this directive"),
        ("aarch64", ".macro again; again; .endm; again", "macro"),
        ("xtensa", "_movi a2, 5000", "5000 is out of range"),
        ("xtensa", "quos a2, a3, a4", "it needs the feature div32"),
        ("xtensa", ".word 1 / 0", "zero"),
    ],
)
def test_an_error_names_the_function_and_the_line(march, text, message, no_assembler):
    with pytest.raises(pyllc.CompileError, match=message) as caught:
        no_assembler(inline(f"nop\n{text}"), march=march)
    assert "function 'f'" in caught.value.message and "line 2" in caught.value.message
    assert "found no assembler" in caught.value.message


def test_text_that_pyllc_lacks_goes_to_an_external_assembler(tmp_path):
    (tmp_path / "a.o").write_bytes(pyllc.compile_object(inline(".arch_extension sve\nptrue p0.b"), march="aarch64"))
    assert Elf(tmp_path / "a.o").contents(".text").hex() == "e0e31825c0035fd6"


@pytest.mark.parametrize(
    "flag, is_external", [("-O2", False), ("-no-integrated-as", True), ("-assembler=llvm-mc-22", True)]
)
def test_flags_choose_an_external_assembler(flag, is_external, tmp_path):
    """Only pyllc tells the linker to leave all code alone."""
    run("pyllc", *ESP8266.flags, "-filetype=obj", flag, "-o", tmp_path / "a.o", input=inline("nop"))
    assert Elf(tmp_path / "a.o").contents(".xt.prop").endswith(b"\2\1\0\0") != is_external


def mutated(rng, lines):
    """A few neighbouring lines, with some words dropped, doubled or replaced."""
    start = rng.randrange(len(lines))
    words = re.findall(r"\w+|.", "\n".join(lines[start : start + rng.randint(1, 12)]), re.S) or [""]
    others = re.findall(r"\.?\w+|.", rng.choice(lines)) + [*"\"'\\()[]{}<>,.:;#@%!~-*/=\0\né²", "9" * 30, "1<<63", "0x"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        words[at] = rng.choice(["", words[at] * 2, rng.choice(others), words[at] + rng.choice(others)])
    return "".join(words)


@pytest.mark.parametrize("target", ["aarch64", "xtensa"])
def test_mutated_text_gives_an_object_or_a_clean_error(target):
    names = ["directives.s", "macros.s", "frames.s", f"{target}.s"]
    lines = [line for name in names for line in (SOURCES / name).read_text().split("\n") if line]
    rng, objects = random.Random(SEED), 0
    for _ in range(int(os.environ.get("COUNT", "2500"))):
        text = mutated(rng, lines)
        try:
            objects += instructions.assemble(target, text).startswith(b"\x7fELF")
        except pyllc.CompileError:
            continue
        except Exception as crash:
            raise AssertionError(repr(text)) from crash
    assert objects > 100
