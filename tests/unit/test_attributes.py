"""Attributes that carry meaning are honoured or refused, never dropped."""

import re

import pytest

import pyllc
from harness.samples import ADD, KERNEL
from harness.tools import need, run

ASSEMBLERS = [
    ("aarch64", "aarch64-linux-gnu-as"),
    ("aarch64", "llvm-mc-22"),
    ("xtensa", "xtensa-lx106-elf-as"),
    ("xtensa", "llvm-mc-22"),
]
SECTIONS = """@llvm.used = appending global [2 x ptr] [ptr @kept, ptr @add], section "llvm.metadata"
@kept = internal global i32 1, section "table"
@plain = global i32 2, section "table"
@follower = global i32 3, section "notes", !associated !0
@moved = global i32 0 "bss-section"="zeros" "data-section"="unused"
define i32 @caller() {
  %r = call i32 @add(i32 1, i32 2)
  ret i32 %r
}
!0 = !{ptr @plain}
"""


def having(attribute):
    return ADD.replace(") {", f") {attribute} {{")


def calling(callee, declaration=""):
    return f"define void @f() {{\n  call {callee}\n  ret void\n}}\n{declaration}\n"


@pytest.mark.parametrize(
    "march, text, message",
    [
        ("aarch64", having('"instrument-function-entry-inlined"="unheard_of"'), "instrument-function-entry"),
        ("xtensa", having('"zero-call-used-regs"="all"'), "zero-call-used-regs"),
        ("xtensa", having('"patchable-function-entry"="2"'), "patchable-function-entry"),
        ("aarch64", having('"zero-call-used-regs"="some"'), "zero-call-used-regs"),
        ("aarch64", having("alignstack(64)"), "alignstack"),
        ("aarch64", having('"probe-stack"="__probe"'), "probe-stack"),
        ("xtensa", having('"probe-stack"="inline-asm"'), "probe-stack"),
        ("aarch64", having('"target-features"="+harden-sls-blr"'), "harden-sls-blr"),
        ("aarch64", having('"aarch64-jump-table-hardening"'), "jump-table-hardening"),
        ("xtensa", ADD.replace("define", "define preserve_mostcc"), "preserve_mostcc"),
        ("aarch64", calling("swiftcc void @g()", "declare swiftcc void @g()"), "swiftcc"),
        ("xtensa", calling("void @g()", 'declare void @g() "dontcall-error"="too large"'), "'g' remains.*too large"),
        ("aarch64", '@v = global i32 0, code_model "large"', "code_model of the variable 'v'"),
    ],
)
def test_refused(march, text, message):
    with pytest.raises(pyllc.CompileError, match=message):
        pyllc.compile_assembly(text, march=march)


@pytest.mark.parametrize("attribute", ['"zero-call-used-regs"="skip"', '"patchable-function-entry"="0"'])
def test_turned_off(attribute):
    assert pyllc.compile_assembly(having(attribute), march="aarch64") == pyllc.compile_assembly(ADD, march="aarch64")


def test_trap_calls_the_named_function():
    text = pyllc.compile_assembly(calling('void @llvm.trap() "trap-func-name"="stop"'), march="aarch64")
    assert "bl\tstop" in text and "brk" not in text


def test_naked_function_has_no_entry():
    text = 'define void @f() naked {\n  call void asm sideeffect "nop", ""()\n  unreachable\n}'
    assert "\tentry" in pyllc.compile_assembly(text.replace("naked", ""), march="xtensa", mcpu="esp32")
    assert "\tentry" not in pyllc.compile_assembly(text, march="xtensa", mcpu="esp32")


def test_sanitizer_signature_stands_before_the_function():
    text = pyllc.compile_assembly(having("!func_sanitize !0") + "!0 = !{i32 -5, i32 7}", march="aarch64")
    assert "\t.long\t-5\n\t.long\t7\nadd:" in text


@pytest.mark.parametrize("march, assembler", ASSEMBLERS)
def test_sections(march, assembler, tmp_path):
    (tmp_path / "a.o").write_bytes(pyllc.compile_object(SECTIONS + ADD, march=march, assembler=need(assembler)))
    rows = run("llvm-readelf-22", "-S", tmp_path / "a.o").stdout
    found = set(re.findall(r"\] (\S+) +(\w+)(?: +[0-9a-f]+){4} +([A-Z]+) ", rows))
    assert found >= {
        ("table", "PROGBITS", "WAR"),
        ("table", "PROGBITS", "WA"),
        ("notes", "PROGBITS", "WAL"),
        ("zeros", "NOBITS", "WA"),
        (".text.add", "PROGBITS", "AXR"),
    }


def test_used_kernel_is_the_same_kernel():
    used = '@llvm.used = appending global [1 x ptr] [ptr @k], section "llvm.metadata"\n'
    assert pyllc.compile_object(KERNEL + used, march="r600") == pyllc.compile_object(KERNEL, march="r600")
