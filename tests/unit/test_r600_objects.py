"""The encoder, against the bytes that llc gives for the same text; and the command that runs kernels."""

import random
import re

import pytest

import pyllc
from harness import corpus, gpu, graphs, operations
from harness.samples import KERNEL, output, refusal
from harness.tools import run
from pyllc.targets.r600.gpus import GPUS
from pyllc.targets.r600.simulator.reader import read, terms

OPERATIONS = re.compile(
    r"(add|sub|mul|udiv|ashr|smin|umax|ctlz|ctpop|fshr|select_icmp_sgt|br_icmp_eq|sext_to_i32)_i(8|32)$|"
    r"(fadd|fmul|fdiv|sqrt|ceil|rint|fabs|fneg|minnum|select_fcmp_olt|fptosi_to_i32|fptoui_to_i32)_f32$"
)


def modules():
    cases = [case for case in operations.all_cases(False, random.Random(0)) if OPERATIONS.match(case.name)]
    yield gpu.kernels(cases).replace("nounwind", "alwaysinline").replace("define void", "define internal void")
    yield graphs.kernel_ir(graphs.Generator(2).graph())
    kept = "-internalize-public-api-list=private_array,local_reverse,constant_table,global_atomics,natives"
    yield run("opt-22", "-S", "-passes=internalize,globaldce", kept, input=corpus.opencl_module()).stdout


@pytest.mark.parametrize("name", ["cypress", "cayman"])
def test_encoder_agrees_with_llc(name):
    seen = set()
    for module in modules():
        module = re.sub(r'"target-cpu"="\w+"', "", run("opt-22", "-S", "-passes=always-inline", input=module).stdout)
        text = run("llc-22", "-mtriple=r600", f"-mcpu={name}", "-show-mc-encoding", input=module).stdout
        text = re.sub(r"(STORE_DWORD T\d+)(,.*0x30,0xc0)", r"\1.XY\2", text)  # llc prints these as the wider ones.
        right = re.findall(r"0x(..)|A", "".join(re.findall(r"encoding: \[(.*)\]", text)))
        words = [word for kernel in read(text, GPUS[name]).kernels.values() for word in kernel.encoded(GPUS[name])]
        ours = b"".join((terms(str(word))[1] % 2**32).to_bytes(4, "little") for word in words)
        assert ours.hex(" ", 8).split() == bytes.fromhex("".join(byte or "00" for byte in right)).hex(" ", 8).split()
        seen |= set(re.findall(r"^\s+([A-Z]\w+)", text, re.MULTILINE))
    assert len(seen) > 55


def test_object_has_symbols_and_relocations(tmp_path):
    (tmp_path / "k.o").write_bytes(pyllc.compile_object(corpus.opencl_module(), march="r600", mcpu="cypress"))
    report = run("llvm-readelf-22", "-r", "-s", tmp_path / "k.o")
    assert not report.stderr
    assert re.search(r"R_AMDGPU_ABS32 +0+ +\.text", report.stdout)
    assert re.search(r"00 +\d+ FUNC +GLOBAL .* 1 copies", report.stdout)


def test_run_kernel_command(tmp_path):
    output("-march=r600", "-o", tmp_path / "k.s", stdin=KERNEL)
    assert output(tmp_path / "k.s", "i32[2]=1,2", "i32=-7", program="pyllc-run-kernel") == "0: -7 2\n"
    assert "is not like i32=7" in refusal(tmp_path / "k.s", "int=1", program="pyllc-run-kernel")
    assert "there is no kernel 'j'" in refusal(tmp_path / "k.s", "-kernel=j", program="pyllc-run-kernel")
    (tmp_path / "k.s").write_text((tmp_path / "k.s").read_text().replace("ALU 2,", "ALU 1,"))
    assert "breaks a rule of redwood" in refusal(tmp_path / "k.s", "i32[1]", "i32=1", program="pyllc-run-kernel")
