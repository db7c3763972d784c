"""Xtensa's CPUs, features and sections, as front ends name them and as the assemblers take them."""

import re

import pytest

import pyllc
from harness.tools import run
from pyllc.support.triple import Triple
from pyllc.targets.xtensa import cpus

GNU_AS = "xtensa-lx106-elf-as"
ASSEMBLERS = [[GNU_AS], ["llvm-mc-22", "-triple=xtensa", "-filetype=obj"]]
SAME = "define i32 @same(i32 %x) {attributes} {{ ret i32 %x }}"


def compiled(text, **options):
    return pyllc.compile_assembly(text, **{"mtriple": "xtensa", **options})


def code_sections(assembler, text, folder):
    """Each one's name and flags."""
    run(*assembler, "-o", folder / "a.o", input=text)
    rows = re.findall(r"\] (.*?) +PROGBITS .* (AX\w*) ", run("readelf", "-SW", folder / "a.o").stdout)
    return set(rows)


@pytest.mark.parametrize("cpu", ["esp32", "esp32s2", "esp32-s2", "esp32s3", "esp32-s3", "cnl"])
def test_the_cpu_of_a_function_decides_the_abi(cpu):
    assert "\tentry" in compiled(SAME.format(attributes=f'"target-cpu"="{cpu}"'))


def test_an_unknown_cpu_is_refused_unless_a_flag_replaces_it():
    text = SAME.format(attributes='"target-cpu"="esp32s4"')
    with pytest.raises(pyllc.CompileError, match="unknown target-cpu 'esp32s4'"):
        compiled(text)
    assert "\tentry" in compiled(text, mcpu="esp32")


@pytest.mark.parametrize(
    "triple, cpu",
    [
        ("xtensa-esp32-none-elf", "esp32"),
        ("xtensa-esp32-s2-elf", "esp32s2"),
        ("xtensa-esp32s3-espidf", "esp32s3"),
        ("xtensa-espressif_esp32s3_zephyr-elf", "esp32s3"),
        ("xtensa-lx106-elf", "esp8266"),
        ("xtensa-unknown-unknown-elf", ""),
    ],
)
def test_a_triple_names_its_core(triple, cpu):
    assert cpus.core_in(Triple(triple)) == cpu
    assert ("\tentry" in compiled(SAME.format(attributes=""), mtriple=triple)) == cpu.startswith("esp32")


def test_a_triple_with_an_unknown_core_needs_a_cpu():
    with pytest.raises(pyllc.CompileError, match="unknown core 'dc233c'"):
        compiled(SAME.format(attributes=""), mtriple="xtensa-dc233c-elf")
    assert "\tentry" in compiled(SAME.format(attributes=""), mtriple="xtensa-dc233c-elf", mcpu="esp32")


def test_every_feature_of_llc_is_known_and_llvm_mc_gets_no_other():
    listed = run("llc-22", "-mtriple=xtensa", "-mattr=help", input="").stderr.partition("Available features")[2]
    names = set(re.findall(r"^  (\S+) +- ", listed, re.MULTILINE))
    assert "windowed" in names and names <= cpus.FEATURES
    assert not run("llvm-mc-22", *cpus.llvm_mc_flags(cpus.FEATURES), input="").stderr


@pytest.mark.parametrize(
    "flags, assembler, statement",
    [
        ("-mcpu=esp8266 -mattr=+forced-atomics,+timerint", "", "rsr.ccount a2; rsil a2, 15; movi a2, 100000"),
        ("-mcpu=esp8266", "llvm-mc-22", "rsr a2, ccount; rsil a2, 15; rsr a2, epc3"),
        ("-mcpu=esp32", "", "wsr a2, ccompare2; rsr a2, excsave7; rsr a2, memctl; rsr a2, cpenable; rur a2, fcr"),
        ("-mattr=+windowed,+timerint,+highpriinterrupts,+exception", "", "wsr a2, ccompare2; rsr a2, excsave7"),
        ("-mcpu=esp32-s3", "", "rsr a2, prid; waiti 0; mula.aa.ll a2, a2"),
    ],
)
def test_inline_assembly_may_use_all_that_the_cpu_has(flags, assembler, statement, tmp_path):
    lines = statement.replace("; ", "\\0A")
    text = f'define void @f() {{\ncall void asm sideeffect "{lines}", "~{{a2}}"()\nret void\n}}'
    chosen = [f"-assembler={assembler}"] if assembler else []
    run("pyllc", "-mtriple=xtensa", *flags.split(), *chosen, "-filetype=obj", "-o", tmp_path / "a.o", input=text)
    assert (tmp_path / "a.o").read_bytes().startswith(b"\x7fELF")


def test_the_gnu_assembler_is_one_that_has_the_features():
    assert cpus.gnu_assemblers("generic", frozenset(cpus.CPUS["esp32s3"].split())) == ["xtensa-esp32s3-elf-as"]
    assert cpus.gnu_assemblers("esp8266", frozenset(("density", "forced-atomics"))) == [GNU_AS]
    assert GNU_AS not in cpus.gnu_assemblers("esp8266", frozenset(("density", "div32")))


SECTIONS = [
    ".text", ".text.a", ".textual", ".text.a.text", ".irom0.text", ".iram1.5", ".a.text.b", ".init", ".fini", "plain",
    ".gnu.linkonce.t.a.b", ".gnu.linkonce.t", "a b,c.text",
]  # fmt: skip


@pytest.mark.parametrize("name, group", [*[(name, "") for name in SECTIONS], (".text.f", "a,group")])
def test_literal_sections_are_those_of_gnu_as(name, group, tmp_path):
    flags = f'"axG",@progbits,"{group}",comdat' if group else '"ax",@progbits'
    theirs = code_sections([GNU_AS], f'.section "{name}",{flags}\nmovi a2, 123456789\n', tmp_path)
    comdat = f'comdat($"{group}")' if group else ""
    text = compiled(f'$"a,group" = comdat any\ndefine i32 @f() section "{name}" {comdat} {{ ret i32 123456789 }}')
    for assembler in ASSEMBLERS:
        assert code_sections(assembler, text, tmp_path) == theirs


def test_the_literals_of_a_named_section_in_a_group_stay_beside_it(tmp_path):
    text = compiled('$f = comdat any\ndefine i32 @f() section ".iram1" comdat { ret i32 123456789 }')
    assert (".iram1.literal", "AXG") in code_sections([GNU_AS], text, tmp_path)


@pytest.mark.parametrize(
    "attributes, rest, direct",
    [
        ("", "", True),
        ('section ".iram1"', "", False),
        ("!associated !0", "@data = global i32 0\n!0 = !{ptr @data}", False),
        ("", '@llvm.used = appending global [1 x ptr] [ptr @callee], section "llvm.metadata"', False),
    ],
)
def test_a_call_is_direct_only_within_a_section(attributes, rest, direct):
    caller = "define void @caller() {\ncall void @callee()\nret void\n}\n"
    text = compiled(f"define void @callee() {attributes} {{ ret void }}\n{caller}{rest}")
    assert ("\tcall0\t" in text) == direct and ("\tcallx0\t" in text) != direct


def test_the_text_of_inline_assembly_is_kept():
    comment = "# \0literal\r5\0 .literal .LCPI0, 7"
    escaped = comment.replace("\0", "\\00").replace("\r", "\\0D")
    text = compiled(f'define i32 @f() {{\ncall void asm sideeffect "{escaped}", ""()\nret i32 123456789\n}}')
    assert comment in text and text.count(".long") == 1
