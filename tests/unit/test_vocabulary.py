"""Every word of LLVM 22's lists, and every one that clang writes, is honoured, a hint or refused."""

import re

import pytest

import pyllc
from harness.samples import ADD, command
from harness.tools import packaged, run
from pyllc.ir.reader import read_module
from pyllc.ir.vocabulary import ATTRIBUTES, MODULE_FLAGS, NAMED_METADATA, REFUSED

SOURCE = """#pragma comment(lib, "m")
void fill(char *) __attribute__((warning("slow")));
int table[9];
__attribute__((cold)) int pick(int (*get)(int), int n) { char room[n]; fill(room); return get(table[n]); }
"""
CLANG_FLAGS = [
    "-O2 -g -fPIC -fstack-protector-strong -mbranch-protection=standard -Wframe-larger-than=9 -frecord-command-line",
    "-O0 -ffast-math -fno-plt -fno-jump-tables -fstack-clash-protection -ffreestanding -fno-pic -mcmodel=large -pg",
    "-O1 -fsanitize=address,undefined -fsanitize-coverage=trace-pc-guard -fprofile-instr-generate -fcoverage-mapping",
    "-O2 -fsanitize=kcfi,thread -fxray-instrument -fzero-call-used-regs=all -flto=thin",
    "-Os -fsanitize=memory --coverage -finstrument-functions -fno-optimize-sibling-calls -fsemantic-interposition",
    "-O1 -fpatchable-function-entry=2,1 -fsanitize=hwaddress -fdenormal-fp-math=preserve-sign -fno-builtin-abs",
]


def header(name):
    return packaged("llvm-22-dev", f"/llvm/IR/{name}").read_text()


def test_attributes_of_llvm():
    found = re.findall(r"^ATTRIBUTE_(ENUM|STRBOOL)\(\w+,([-\w]+)\)", header("Attributes.inc"), re.MULTILINE)
    words = [name if kind == "ENUM" else f'"{name}"' for kind, name in found]
    assert len(words) > 100
    assert [word for word in words if not ATTRIBUTES.treatment(word)] == []


def test_metadata_kinds_of_llvm():
    kinds = re.findall(r'LLVM_FIXED_MD_KIND\(\w+,\s*"([^"]+)"', header("FixedMetadataKinds.def"))
    assert len(kinds) > 40
    assert [kind for kind in kinds if not ATTRIBUTES.treatment(f"!{kind}")] == []


@pytest.mark.parametrize("flags", CLANG_FLAGS)
def test_what_clang_writes(flags, tmp_path):
    clang = ["clang-22", "--target=aarch64-linux-gnu", "-w", "-fno-sanitize-ignorelist", *flags.split()]
    text = run(*clang, "-xc", "-S", "-emit-llvm", "-", "-o", "-", input=SOURCE, cwd=tmp_path).stdout
    module = read_module(re.sub(r"(?m)^\^.*\n", "", text))
    words = {word for item in module.globals.values() for word in item.attributes.words} - {"retained", "function"}
    named = [name for name in module.metadata.texts if not name[1:].isdigit()]
    assert [word for word in words if not ATTRIBUTES.treatment(word)] == []
    assert [name for name in module.flags() if not MODULE_FLAGS.treatment(name)] == []
    assert [name for name in named if not NAMED_METADATA.treatment(name)] == []


@pytest.mark.parametrize(
    "word", [word for word, treatment in ATTRIBUTES.words.items() if treatment == REFUSED and word.startswith('"')]
)
def test_refused_strings(word):
    value = {'"patchable-function"': "prologue-short-redirect", '"branch-protection-pauth-lr"': ""}.get(word, "1")
    with pytest.raises(pyllc.CompileError, match=word):
        pyllc.compile_assembly(ADD.replace(") {", f') {word}="{value}" {{'), march="xtensa")


@pytest.mark.parametrize(
    "text, message",
    [
        ("define void @f(ptr nest %chain) {\n  ret void\n}", "nest"),
        ("define cc11 void @f() {\n  ret void\n}", "calling convention"),
        ("define spir_kernel void @f() {\n  ret void\n}", "spir_kernel"),
        ('declare void @g() "aarch64_pstate_sm_enabled"\ndefine void @f() {\n call void @g()\n ret void\n}', "pstate"),
        ('!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"ptrauth-elf-got", i32 1}', "ptrauth-elf-got"),
        ("@list = appending global [1 x i8] [i8 1]", "appending"),
        ('@v = global i32 1, section ".bss.v"', "not all zeros"),
        ('@mine = global i32 1, section "mine"', "name of a section"),
    ],
)
def test_refused(text, message):
    with pytest.raises(pyllc.CompileError, match=message):
        pyllc.compile_assembly(text, march="aarch64")


@pytest.mark.parametrize("march", ["aarch64", "xtensa"])
def test_frame_over_its_limit(march):
    text = 'declare void @g(ptr)\ndefine void @f() "warn-stack-size"="{}" {{\n %a = alloca [600 x i8]\n'
    text += " call void @g(ptr %a)\n ret void\n}}"
    done = command(f"-march={march}", stdin=text.format(512))
    assert done.returncode == 0 and "f:" in done.stdout
    assert re.match(r"<stdin>:2:13: warning: in function 'f': the stack frame has 6\d\d bytes.* 512\n", done.stderr)
    assert command(f"-march={march}", stdin=text.format(700)).stderr == ""


def test_the_api_warns():
    text = 'declare void @g() "dontcall-warn"="it is slow"\ndefine void @f() {\n call void @g()\n ret void\n}'
    with pytest.warns(pyllc.CompileWarning, match="'g' remains.*it is slow") as caught:
        pyllc.compile_assembly(text, march="aarch64")
    assert caught[0].message.line == 2


def test_nomerge_keeps_two_calls():
    arm = "{0}:\n call void @g() {1}\n call void @g() {1}\n unreachable\n"
    text = "declare void @g()\ndefine void @f(i1 %c) {{\n br i1 %c, label %a, label %b\n{}{}}}"
    for word, calls in [("", 2), ("nomerge", 4)]:
        source = text.format(arm.format("a", word), arm.format("b", word))
        assert pyllc.compile_assembly(source, march="aarch64").count("bl\tg") == calls


def test_text_in_comments_and_strings_is_not_a_setting():
    text = '; target datalayout = "E"\n/* target triple = "xtensa" */ target triple = "aarch64"\n'
    text += 'module asm "// target datalayout = \\22E\\22"\n' + ADD
    assert 'target datalayout = "E"' in pyllc.compile_assembly(text)
