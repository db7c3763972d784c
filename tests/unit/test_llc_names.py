"""llc's names for AArch64's CPUs and features, for its own passes, and for other architectures."""

import re

import pytest

import pyllc
from harness.samples import ADD, command, output, refusal
from harness.tools import ROOT, run
from pyllc.driver.compile import load_target
from pyllc.pipeline.features import switched
from pyllc.support.steering import SHARED
from pyllc.targets import AARCH64

A64 = "-march=aarch64"
TARGET = load_target(AARCH64)
STEERING = [*SHARED.names(), *AARCH64.steering.names()]


def test_every_cpu_and_feature_of_llc_is_known():
    cpus, _, features = run("llc-22", A64, "-mcpu=help", input="").stderr.partition("Available features")
    assert set(re.findall(r"^  (\S+) +- ", cpus, re.MULTILINE)) <= set(TARGET.cpus)
    assert set(re.findall(r"^  (\S+) +- ", features, re.MULTILINE)) == TARGET.features


def closure(switches):
    features = set()
    for switch in switches:
        switched(features, switch, TARGET.implied)
    return features


PROBES = {
    "lse": "ldadd w0, w1, [x2]", "rdm": "sqrdmlah h0, h0, h0", "crc": "crc32b w0, w0, w0", "rcpc": "ldapr w0, [x0]",
    "fullfp16": "fadd h0, h0, h0", "dotprod": "udot v0.2s, v0.8b, v0.8b", "bf16": "bfcvt h0, s0",
    "i8mm": "smmla v0.4s, v0.16b, v0.16b", "sha3": "rax1 v0.2d, v0.2d, v0.2d", "sm4": "sm4e v0.4s, v0.4s",
    "fp16fml": "fmlal v0.2s, v0.2h, v0.2h", "jsconv": "fjcvtzs w0, d0", "aes": "aese v0.16b, v0.16b",
    "complxnum": "fcadd v0.2s, v0.2s, v0.2s, #90", "fptoint": "frint32z s0, s0", "mte": "irg x0, x1",
    "rand": "mrs x0, rndr", "sha2": "sha1h s0, s0", "pauth": "pacia x0, x1", "sve": "setffr",
}  # fmt: skip


def assembled(flag):
    """The features whose instruction llvm-mc takes."""
    done = command("-triple=aarch64", flag, program="llvm-mc-22", stdin="\n".join(PROBES.values()))
    refused = set(re.findall(r"<stdin>:(\d+):\d+: error", done.stderr))
    return {name for line, name in enumerate(PROBES, 1) if str(line) not in refused}


def test_cpus_and_levels_imply_what_llvm_says():
    for cpu, switches in TARGET.cpus.items():
        assert closure(switches.split()) & set(PROBES) == assembled(f"-mcpu={cpu}"), cpu
    for level in [name for name in TARGET.features if re.fullmatch(r"v\d.*", name)]:
        assert closure([f"+{level}"]) & set(PROBES) == assembled(f"-mattr=+{level}"), level


def test_a_scalable_vector_says_how_to_avoid_it(tmp_path):
    (tmp_path / "loop.c").write_text("void f(int *p, long n) { for (long i = 0; i < n; i++) p[i] /= 3 + i; }")
    clang = ["clang-22", "--target=aarch64-linux-gnu", "-O2", "-S", "-emit-llvm", tmp_path / "loop.c", "-o", "-"]
    assert re.search(r"in function 'f': .*vscale.*\+nosve", refusal(stdin=run(*clang, "-mcpu=a64fx").stdout))
    assert "sdiv" in output(stdin=run(*clang, "-mcpu=a64fx+nosve").stdout)


@pytest.mark.parametrize(
    "triple, label",
    [("x86_64-unknown-linux-gnu", "add:"), ("x86_64-apple-macosx13", "_add:"), ("i686-pc-windows-msvc", "add:")],
)
def test_with_march_a_foreign_triple_keeps_only_its_system(triple, label):
    source = f'target triple = "{triple}"\n' + ADD.replace(") {", ') "target-cpu"="x86-64" "target-features"="+sse2" {')
    assert re.search(rf"^{label}(?s:.*)add\tw0, w0, w1", output(A64, stdin=source), re.MULTILINE)


def test_steering_flags_are_llcs_and_the_docs_list_them():
    known = set(re.findall(r"^  -+([\w-]+)", run("llc-22", "--help-list-hidden").stdout, re.MULTILINE))
    listed = set(re.findall(r"`-([\w-]+)", (ROOT / "docs/llc-flags.md").read_text()))
    assert set(STEERING) <= known and set(STEERING) <= listed


def test_a_flag_for_a_pass_of_llc_alone_warns_and_changes_nothing():
    done = command(A64, "-fast-isel", "-fast-isel-abort", "1", "-enable-ipra=false", "-", "-disable-ssc")
    assert (done.returncode, done.stdout) == (0, output(A64))
    assert done.stderr.count("warning: ") == 4 and "-fast-isel-abort only steers" in done.stderr


def test_a_flag_for_a_pass_that_the_target_lacks_changes_nothing():
    kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\nstore i32 1, ptr addrspace(1) %p\nret void\n}"
    steered = output("-march=r600", "-enable-misched=false", "-disable-post-ra", stdin=kernel)
    assert steered == output("-march=r600", stdin=kernel)


def test_a_flag_for_a_pass_that_pyllc_has_turns_it_off():
    source = "define void @f(ptr %p, i64 %x) {\n%q = getelementptr i64, ptr %p, i64 1\n"
    source += "store i64 %x, ptr %p\nstore i64 %x, ptr %q\nret void\n}"
    assert "stp" in output(A64, "-aarch64-enable-ldst-opt", stdin=source)
    done = command(A64, "-aarch64-enable-ldst-opt=0", stdin=source)
    assert done.stdout.count("\tstr\t") == 2 and done.stderr == ""


def test_every_mapped_pass_can_be_left_out():
    for table in (SHARED, AARCH64.steering):
        flags = [*(f"-{name}" for name in table.disabling), *(f"-{name}=false" for name in table.enabling)]
        assert output(A64, *flags) == pyllc.compile_assembly(ADD, march="aarch64").replace("<string>", "<stdin>")
