"""The command as llc's users type it: flags, files and messages."""

import os
import re

import pytest

from harness.samples import ADD, KERNEL, UNDOMINATED, command, many, output, refusal
from harness.tools import need, run

A64 = "-march=aarch64"
TRIPLE = 'target triple = "aarch64-unknown-linux-gnu"\n'


@pytest.mark.parametrize(
    "flags",
    [
        "--march=aarch64",
        "-march arm64 - -o -",
        "--mtriple aarch64-linux-gnu -o=- -O 2",
        f"{A64} -O=3 -j2 -filetype=asm -code-model=small -global-isel -global-isel-abort=1 -verify-machineinstrs=true",
    ],
)
def test_spellings_give_the_same_output(flags):
    assert output(*flags.split()) == output(stdin=TRIPLE + ADD)


@pytest.mark.parametrize(
    "flags, pattern",
    [
        ("--version", r"pyllc \S+ \((plain Python|compiled with mypyc)\).*aarch64.*r600.*xtensa"),
        ("-help", "-march"),
        ("-march=xtensa -mcpu=help", "esp32s3.*density"),
        (f"{A64} -function-sections", r'\.section\s+\.text\.add,"ax"'),
        (f"{A64} -frame-pointer=all", r"mov\sx29, sp"),
        (f"{A64} -asm-verbose=false", r"\A[^/]*\Z"),
        (f"{A64} -filetype=null", r"\A\Z"),
        (f"{A64} -stop-after=finalize-isel", "function @add selected"),
    ],
)
def test_flag(flags, pattern):
    assert re.search(pattern, output(*flags.split()), re.DOTALL)


@pytest.mark.parametrize(
    "flag, pattern",
    [
        ("-print-after=legalizer", r"\A# \*\*\* IR Dump After legalizer \*\*\*\nfunction @add legalized [^#]*\Z"),
        ("-print-before=regalloc", "Before regalloc.*ADDWrr %"),
        ("-print-after-all", "After irtranslator.*After frame"),
        ("-stats", r"1 functions\n +2 instructions emitted"),
        ("-time-passes", r"%  regalloc\n.*100.0%  total"),
    ],
)
def test_report(flag, pattern):
    assert re.search(pattern, command(A64, flag).stderr, re.DOTALL)


@pytest.mark.parametrize(
    "flags, message",
    [
        ("-marhc=xtensa", "did you mean '-march'?"),
        ("", "give -march="),
        ("-march", "needs a value"),
        ("-march=mips", "The choices are aarch64, arm64, r600, xtensa"),
        ("-march=xtensa -mcpu=esp8265", "did you mean 'esp8266'?"),
        ("-march=xtensa -mattr=+densty", "did you mean 'density'?"),
        ("-march=xtensa -relocation-model=pic", "position-independent code on Xtensa is not supported"),
        ("-march=r600 -mcpu=rv770", "rv770, which is older than Evergreen"),
        (f"{A64} -stop-after=legaliser", "did you mean 'legalizer'?"),
        (f"{A64} -start-after=legalizer", "the function is LLVM IR"),
        ("-march=xtensa -code-model=large", "the large code model is not supported"),
        (f"{A64} -float-abi=soft", "one of llc's that is not supported"),
        (f"{A64} -O9", "not in the range"),
        (f"{A64} -emulated-tls", "one of llc's that is not supported"),
        ("-mtriple=aarch64_be-linux-gnu", "big-endian AArch64"),
        ("-mtriple=arm64e-apple-macos", "signed pointers"),
        ("-mtriple=aarch64-pc-windows-msvc", "COFF"),
        (f"{A64} absent.ll", "absent.ll: error: No such file"),
        (f"{A64} @absent", "absent: error: No such file"),
        (f"{A64} -filetype=obj -assembler=absent-as", "binutils-aarch64-linux-gnu"),
    ],
)
def test_refused(flags, message):
    assert message in refusal(*flags.split())


def test_syntax_error_has_its_place_and_a_caret():
    message = refusal(A64, stdin=ADD.replace("= add", "= ad"))
    assert message == "<stdin>:2:8: error: expected instruction opcode\n  %r = ad i32 %a, %b\n       ^\n"


def test_unsupported_construct_points_at_its_function():
    message = refusal(A64, stdin="\n" + ADD.replace("i32", "x86_fp80").replace("= add", "= fadd"))
    assert message.startswith("<stdin>:2:17: error: in function 'add': the type x86_fp80 is not supported\n")


@pytest.mark.parametrize(
    "data",
    [
        ADD.replace("\n", "\r\n").encode(),
        b"\xef\xbb\xbf" + ADD.encode(),
        b"; caf\xe9\n" + ADD.encode(),
        f"; é\n{ADD.strip()}",
    ],
    ids=["crlf", "bom", "latin1", "accents"],
)
def test_text_as_people_save_it(data):
    assert output(A64, stdin=data) == output(A64)


def test_utf16_is_named():
    assert "UTF-16" in refusal(A64, stdin=ADD.encode("utf-16"))


def test_bitcode_brings_its_triple(tmp_path):
    run("llvm-as-22", "-o", tmp_path / "a.bc", input=TRIPLE + ADD)
    assert "add\tw0, w0, w1" in output(tmp_path / "a.bc", "-o", "-")
    assert "add\ta2, a2, a3" in output("-march=xtensa", stdin=(tmp_path / "a.bc").read_bytes())


def test_several_inputs_and_a_response_file(tmp_path):
    for name, text in {"mes données.v2.ll": ADD, "bad.ll": UNDOMINATED, "last.ll": ADD}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "flags").write_text('\ufeff-march=xtensa\r\n"mes données.v2.ll"\r\n')
    assert refusal("@flags", "bad.ll", "last.ll", cwd=tmp_path).startswith(
        "bad.ll: error: Instruction does not dominate"
    )
    assert sorted(path.name for path in tmp_path.glob("*.s")) == ["last.s", "mes données.v2.s"]


@pytest.mark.parametrize(
    "flags, text, machine",
    [
        (A64, ADD, "EM_AARCH64"),
        (f"{A64} -assembler=llvm-mc-22", ADD, "EM_AARCH64"),
        ("-march=xtensa -mcpu=esp8266", ADD, "EM_XTENSA"),
        ("-march=xtensa -mcpu=esp32s3", ADD, "EM_XTENSA"),
        ("-march=r600 -mcpu=cayman", KERNEL, "EF_AMDGPU_MACH_R600_CAYMAN"),
    ],
)
def test_object_file(flags, text, machine, tmp_path):
    need("llvm-mc-22")
    (tmp_path / "a.ll").write_text(text)
    output(*flags.split(), "-filetype=obj", tmp_path / "a.ll")
    assert machine in run("llvm-readobj-22", "-h", tmp_path / "a.o").stdout


def test_names_stay_names(tmp_path):
    text = 'source_filename = "a\\22\\0A.error"\n@"sp ace" = global i8 1\n'
    text += 'define ptr @"größe;.error"() {\n"a\\0A.error":\n  ret ptr @"sp ace"\n}\n'
    output(A64, "-filetype=obj", "-o", tmp_path / "a.o", stdin=text)
    assert run("llvm-nm-22", "-j", tmp_path / "a.o").stdout.splitlines() == ["größe;.error", "sp ace"]


@pytest.mark.parametrize("march", ["aarch64", "xtensa"])
def test_same_bytes_for_any_workers_and_hash_seed(march):
    texts = {output(f"-march={march}", f"-j{n}", stdin=many(40), env={**os.environ, "PYTHONHASHSEED": n}) for n in "13"}
    assert len(texts) == 1


@pytest.mark.parametrize("count", [2, 20, 23])
def test_errors_come_in_order_for_any_workers_up_to_twenty(count):
    first, *rest = [f"define void @b{n}() {{\ncall void @llvm.x86.sse2.pause()\nret void\n}}\n" for n in range(count)]
    printed = refusal(A64, "-j3", stdin=first + many(40) + "".join(rest))
    assert re.findall(r"<stdin>:\d+:13: error: in function 'b(\d+)'", printed) == [
        str(n) for n in range(min(count, 20))
    ]
    assert printed.endswith("too many errors: 3 more are not shown\n") == (count > 20)
