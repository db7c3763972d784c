"""Machine IR as text: it round-trips at every stage, old files open, and bad ones get an error."""

import random
import re
import struct

import pytest

from harness import corpus, gpu
from harness.platforms import PLATFORMS
from harness.tools import ROOT
from pyllc import CompileError
from pyllc.driver.compile import compile_input, load_target
from pyllc.support.options import Options
from pyllc.targets import find_entry

SAVED = ROOT / "tests/unit/saved"


def compiled(text, **options):
    return compile_input(text.encode(errors="surrogateescape"), Options(jobs=1, **options)).output.decode(
        errors="replace"
    )


def functions(text):
    return text[text.index("\nfunction ") :]


def through_every_stage(text, **options):
    """Each pass runs on what the parser makes of the pass before; gives the assembly."""
    for step in load_target(find_entry(options.get("march") or options["mtriple"])).passes():
        text = compiled(text, stop_after=step.name, **options)
        assert functions(compiled(text, stop_after=step.name)) == functions(text), step.name
        options = {}
    return compiled(text)


@pytest.mark.parametrize(
    "name, program",
    [("aarch64", "threads.cpp"), ("aarch64", "data.c"), ("esp8266", "frames.c"), ("esp32", "esp32_system.c")],
)
def test_program_runs_after_a_round_trip_at_every_stage(name, program, tmp_path):
    platform = PLATFORMS[name]
    ir = platform.to_ir(ROOT / "tests/run/programs" / program)
    (tmp_path / "a.s").write_text(through_every_stage(ir, **platform.options))
    right = platform.execute([platform.build(ir, tmp_path)], tmp_path)
    assert platform.execute([platform.assemble(tmp_path / "a.s")], tmp_path) == right


def test_kernels_round_trip():
    ir = corpus.opencl_module()
    program = gpu.read(through_every_stage(ir, march="r600", mcpu="cypress"), gpu.GPUS["cypress"])
    gpu.load(program)
    for name in ("private_array", "local_atomics", "copies", "constant_pointers"):
        results = [bytearray(32), bytearray(32)]
        for each, out in zip((program, gpu.compiled(ir)), results, strict=True):
            gpu.execute(each, name, 8, 8, [out, bytearray(32), bytes(16)])
        assert results[0] == results[1] != bytes(32)


def in_current_version(text):
    """What the functions of an earlier file should read as, by the tables in docs/mir.md."""
    text = text.replace("I_sqadd_", "SQADD").replace("FPTOSI_SAT", "FPTOSI")
    text = re.sub(r".*\$sp.*", lambda line: line[0].replace("MOVXr", "MOVXsp"), text)
    text = re.sub(r"nsw (G_MEMCPY|G_MEMSET)", r"inline \1", text)
    if "fact variables = 1" in text:
        text = text.replace(" framed {", " out-of-ssa {").replace(" laid-out {", " ordered {")
    return re.sub(r"  fact (variables = 1|\w+ = 0)\n", "", text)


def facts_and_code(text):
    """The order of facts means nothing."""
    fact = r"  fact .*\n"
    return sorted(re.findall(fact, text)), re.sub(fact, "", text)


@pytest.mark.parametrize("path", sorted(SAVED.glob("v*.mir")), ids=lambda path: path.name)
def test_files_of_released_versions_open_whole(path):
    """Never regenerate these: they are what users have on disk."""
    text = path.read_text()
    following = re.search(r"^next-pass (.*)", text, re.MULTILINE)[1]
    converted = compiled(text, stop_before="expand-pseudos" if following == "end" and "r600" not in text else following)
    assert facts_and_code(functions(converted)) == facts_and_code(in_current_version(functions(text)))
    assert ".size\tsample" in compiled(text.replace("\n", "\r\n"))
    assert compiled(converted) == compiled(text)


# The saved `sample` gathers its variable arguments in an array of variable length, copies a block of 20 words or more
# with `llvm.memcpy.inline`, and gives 1 more than `total` does.
CALLER = """
#include <stdio.h>
int sample(int *to, int *from, int count, ...);
int total(int *cells, int count, int c, int d, int e, int f, int g, int h, int last) {
  while (count--) last += cells[count] * (count + 1);
  return last;
}
int to[80], from[80] = {7, [19] = 9};
int main(void) {
  int result = sample(to, from, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  printf("%d %d %d", result, to[0], to[19]);
  return 0;
}
"""


@pytest.mark.parametrize("path", sorted(SAVED.glob("v*-variadic-*.mir")), ids=lambda path: path.name)
def test_saved_function_with_a_dynamic_frame_runs(path, tmp_path):
    platform = PLATFORMS[path.name.split("-")[1]]
    assembly = compiled(path.read_text(), verify_machineinstrs=True)
    assert "memcpy" not in assembly
    (tmp_path / "sample.s").write_text(assembly)
    (tmp_path / "caller.c").write_text(CALLER)
    objects = [platform.assemble(tmp_path / "sample.s"), platform.build_with_gcc(tmp_path / "caller.c", tmp_path)]
    assert platform.execute(objects, tmp_path) == "1286 7 9"
    objects[0].write_bytes(compile_input(path.read_bytes(), Options(jobs=1, filetype="obj")).output)
    assert platform.execute(objects, tmp_path) == "1286 7 9"


@pytest.mark.parametrize("path", sorted(SAVED.glob("v*-r600-kernel-*.mir")), ids=lambda path: path.name)
def test_saved_kernel_runs(path):
    """It has a loop, and private, local and constant memory."""
    program = gpu.read(compiled(path.read_text(), verify_machineinstrs=True), gpu.GPUS["cypress"])
    gpu.load(program)
    out = bytearray(32)
    gpu.execute(program, "sample", 8, 8, [out])
    assert list(struct.unpack("<8i", out)) == [item + (item % 4) ** 2 for item in range(8)]


def function(*lines, stage="translated", version=3):
    return "\n".join([f"pyllc-mir {version}", "march aarch64", f"function @f {stage} {{", *lines, "}"])


@pytest.mark.parametrize(
    "text, line, message",
    [
        ("pyllc-mir 4", 1, "up to version 3, not version 4"),
        (function("fact outgone = 16", "RET"), 4, "unknown fact 'outgone'"),
        (function("%0(s32) = G_ADDD %0, %0"), 4, "did you mean 'G_ADD'"),
        (function("$w0 = COPY %1", "RET"), 4, "%1 is not defined"),
        (function("G_BR bb.7"), 4, "bb.7 is not defined"),
        (function("%0(i32) = COPY $w0"), 4, "expected a type"),
        (function("%0(s32) = COPY $w99"), 4, "unknown register"),
        (function("%0(s32) = COPY $w0", "%1(s64) = G_ADD %0, %0", "RET"), 3, "its types do not agree"),
        (function("%0(s8) = G_IMPLICIT_DEF", "%1(s8) = G_ADD %0, %0", "RET", stage="legalized"), 3, "it is not legal"),
        (function("%1(s32) = G_ADD %0, %0", "%0(s32) = COPY $w0", "RET"), 3, "does not dominate"),
        (function("$x0 = ADDXri $x0, 4097", "RET", stage="allocated"), 3, "4097 is out of range"),
        (function("RET")[:-1], 5, "ends before"),
    ],
)
def test_bad_file(text, line, message):
    with pytest.raises(CompileError, match=message) as caught:
        compiled(text)
    assert caught.value.line == line


def test_facts_round_trip():
    facts = ["outgoing = 16", "dynamic = 1", "inline_asm = 1", "returns_twice = 1", "no_merge = 1", "type_id_all = 1"]
    text = compiled(function(*[f"fact {fact}" for fact in facts], "RET"), stop_before="legalizer")
    assert re.findall(r"fact (.*)", text) == facts


def test_version_1_may_have_any_fact():
    text = compiled(function("fact outgone = 16", "fact outgoing = 32", "RET", version=1), stop_before="legalizer")
    assert text.startswith("pyllc-mir 3\n")
    assert re.findall(r"fact (.*)", text) == ["outgoing = 32"]


TRANSFERS = """
define void @f(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 400, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %to, ptr %from, i64 400, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr %to, i8 0, i64 400, i1 false)
  ret void
}
"""


def test_a_transfer_that_must_be_inline_says_so():
    text = functions(compiled(TRANSFERS, march="aarch64", stop_after="irtranslator"))
    assert re.findall(r"^  (.*G_MEM\w+)", text, re.MULTILINE) == ["G_MEMCPY", "inline G_MEMCPY", "inline G_MEMSET"]
    assert "nsw" not in text


def mutated(text, rng):
    tokens = re.findall(r"\s+|[\w.]+|.", text)
    at, other = rng.randrange(len(tokens)), rng.choice(tokens)
    words = [n for n, token in enumerate(tokens) if token[0].isalnum()]
    like = rng.choice(words)
    kind = rng.randrange(4)
    if kind == 0:
        tokens[at] = rng.choice(["", other, "-1", "99999999999", '"', "é"])
    elif kind == 1:
        lines = text.split("\n")
        lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))
        return "\n".join(lines)
    else:
        old, new = tokens[like], rng.choice([tokens[n] for n in words if tokens[n][0] == tokens[like][0]])
        tokens = [new if token == old and (kind == 2 or n == like) else token for n, token in enumerate(tokens)]
    return "".join(tokens)


@pytest.mark.parametrize("path", sorted(SAVED.iterdir()), ids=lambda path: path.name)
def test_mutated_input_gives_a_result_or_a_clean_error(path):
    rng, text, results = random.Random(1), path.read_text(), 0
    head, mark, rest = text.partition("\nfunction ") if path.suffix == ".mir" else ("", "", text)
    for number in range(150 if path.suffix == ".ll" else 50):
        march = ["aarch64", "xtensa"][number % 2] if path.suffix == ".ll" else ""
        try:
            results += bool(compiled(head + mark + mutated(rest, rng), march=march, verify_machineinstrs=True))
        except CompileError as error:
            assert "internal error" not in error.message
    assert results
