"""A fixed sample of random functions, executed; and the tool that runs them. `tests/fuzz.py` runs any number."""

import shlex
import subprocess
import sys
from random import Random

import pytest

from harness.random_ir import generator, inputs, poison
from harness.random_ir.builder import Builder
from harness.random_ir.runner import LEVELS, PLATFORM_NAMES, Batch, outcomes
from harness.random_ir.values import scalar_type
from harness.tools import ROOT, need

BATCH = 300
# A compiler that misreads f1, makes f2 trap and refuses f3.
FAULTY_COMPILER = r"""
import os, re, sys
source = next(word for word in sys.argv if word.endswith(".ll"))
text = open(source).read()
if "void @f3(" in text:
    sys.exit("error: in function 'f3': refused")
faults = {"f1": "%at = getelementptr i8, ptr %m, i32 508\nstore i8 1, ptr %at", "f2": "call void @llvm.trap()"}
for name, line in faults.items():
    text = re.sub(rf"void @{name}\(.*\nentry:\n", lambda match: f"{match[0]}{line}\n", text)
open(source, "w").write(text)
os.execvp("pyllc", ["pyllc", *sys.argv[1:]])
"""


def batch(seed, count, folder):
    functions = {f"f{n}": generator.function(seed, n) for n in range(count)}
    return Batch(functions, inputs.memories(seed), folder, ["pyllc"])


def fuzz(*words):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_sample(seed, tmp_path):
    findings = batch(seed, BATCH, tmp_path).check(PLATFORM_NAMES, LEVELS)
    faults = [str(finding) for finding in findings if finding.kind != "host"]
    assert not faults, "\n".join([f"tests/fuzz.py --seed {seed} --count {BATCH}", *faults])


def test_functions_have_one_meaning(tmp_path):
    """`opt` makes use of every flag and the host's build has none, so poison that got out would part them."""
    sample = batch(4, 60, tmp_path)
    plain = outcomes(sample.functions, sample.build_for_host)
    assert len(set(plain.values())) > 50  # A function that only tests freezes leaves zeros, but most differ.
    assert outcomes(sample.functions, sample.build_folded) == plain


@pytest.mark.parametrize("source", dict.fromkeys([*poison.SOURCES, poison.boolean]), ids=lambda source: source.__name__)
def test_each_source_is_poison_on_some_inputs_and_sound_on_others(source, tmp_path):
    b, samples = Builder("f0", Random(1), []), 20
    for _ in range(samples):
        b.scalars, b.vectors = [scalar_type(b.random)], []
        b.report(b.resize(source(b)[1], 32, "zext"))
    b.emit("ret void")
    lone = Batch({"f0": b.text("define void @f0(ptr %m)")}, inputs.memories(1), tmp_path, [])
    words = outcomes(lone.functions, lone.build_for_host)["f0"].split()[:-1]
    seen = [set(words[inputs.RESULTS_AT // 4 + n :: inputs.MEMORY_SIZE // 4]) for n in range(samples)]
    assert seen.count({"0", "1"}) >= samples // 3


def test_a_function_depends_only_on_its_seed_and_number():
    assert generator.function(1, 7) == generator.function(1, 7) != generator.function(2, 7)


def test_the_command_reports_each_kind_of_fault_and_how_to_repeat_it(tmp_path):
    for program in ("llc-22", "opt-22", "aarch64-linux-gnu-gcc", "qemu-aarch64"):
        need(program)
    (tmp_path / "faulty.py").write_text(FAULTY_COMPILER)
    compiler = shlex.join([sys.executable, str(tmp_path / "faulty.py")])
    sample = ["--seed=1", "--count=5", "--steps=integers", "--platform=aarch64", "-O0"]
    done = fuzz(ROOT / "tests/fuzz.py", *sample, "--pyllc", compiler, "--keep", tmp_path)
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[-1].startswith("seed 1: 5 functions, 5 runs, 1 wrong, 1 crashed, 1 not compiled")
    assert lines[0].startswith("f1 on aarch64 at -O0: wrong")
    assert "in round 0, the word at offset 508 is 0x1 and should be 0x0" in fuzz(*shlex.split(lines[1])).stdout
