"""The allocation checker rejects faulty allocations: some that are written out, and seeded mutations of right ones."""

import random
import re

import pytest

from harness.platforms import PLATFORMS
from pyllc.codegen.regalloc.assign import Assigner
from pyllc.codegen.regalloc.checker import Checker
from pyllc.codegen.regalloc.coalesce import coalesce
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.codegen.regalloc.prepare import leave_ssa
from pyllc.codegen.regalloc.rewriter import Rewriter
from pyllc.driver.compile import compile_input
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import Reg
from pyllc.mir.operands import StackObject
from pyllc.mir.stages import ALLOCATED
from pyllc.mir.types import scalar
from pyllc.pipeline import passes as pipeline
from pyllc.support.options import Options


def replace_pass(monkeypatch, name, run):
    monkeypatch.setattr(next(step for step in pipeline.PASSES if step.name == name), "run", run)


def complaint(checker, order):
    """Empty if the checker accepts the allocation."""
    try:
        checker.run(order)
    except AssertionError as error:
        return str(error)
    return ""


# Allocations that are written out. `x=$a4` says that the value x was given a4. The allocator added the lines that
# name no value. An Xtensa call keeps a12 to a15.
RIGHT = """
  stack.0 = spill, size 4, align 4
  stack.1 = spill, size 4, align 4
bb.0:
  count=$a12 = MOVI 9
  step=$a4 = MOVI 3
  SPILL $a4, stack.0
  sum=$a5 = MOVI 0
  SPILL $a5, stack.1
  callback=$a13 = MOVI 64
  J bb.1
bb.1:
  CALL0x callback=$a13, clobbers.call0
  $a4 = RELOAD stack.0
  $a6 = RELOAD stack.1
  sum=$a6 = ADD sum=$a6, step=$a4
  SPILL $a6, stack.1
  count=$a12 = ADDI count=$a12, -1
  BNEZ count=$a12, bb.1
  J bb.2
bb.2:
  $a7 = COPY $a6
  result=$a2 = NEG sum=$a7
  RET result=$a2
"""
# For each fault: a part of RIGHT, what takes its place, and the read that the checker must complain of.
FAULTS = {
    "no reload after a call": ("  $a4 = RELOAD stack.0\n", "", r"ADD in bb.1 reads \$a4"),
    "callee in a register that calls overwrite": ("$a13", "$a8", r"CALL0x in bb.1 reads \$a8"),
    "no spill before the loop": ("  SPILL $a5, stack.1\n", "", r"ADD in bb.1 reads \$a6"),
    "stale slot on the way back": ("  SPILL $a6, stack.1\n", "", r"ADD in bb.1 reads \$a6"),
    "spill of the wrong register": ("SPILL $a6", "SPILL $a4", r"ADD in bb.1 reads \$a6"),
    "reload from the wrong slot": ("$a4 = RELOAD stack.0", "$a4 = RELOAD stack.1", r"ADD in bb.1 reads \$a4"),
    "one slot for two values": ("stack.1\n", "stack.0\n", r"ADD in bb.1 reads \$a4"),
    "reload over a live value": ("  J bb.1\n", "  $a12 = RELOAD stack.0\n  J bb.1\n", r"ADDI in bb.1 reads \$a12"),
    "overwritten late in the loop": ("  BNEZ", "  $a13 = COPY $a6\n  BNEZ", r"CALL0x in bb.1 reads \$a13"),
    "copy the wrong way": ("$a7 = COPY $a6", "$a6 = COPY $a7", r"NEG in bb.2 reads \$a7"),
    "value in the stack pointer": ("$a12", "$a1", r"\$a1 is not in the class"),
}


def complaint_about(listing, monkeypatch):
    lines = [line for line in listing.splitlines() if line.startswith("  ") and not line.startswith("  stack.")]
    complaints = []

    def check(fn, target):
        checker, values = Checker(fn), {}

        def value_in(reg, name):
            if name not in values:
                values[name] = fn.new_reg(scalar(32))
                values[name].cls = reg.regclass
            return values[name]

        for inst, line in zip(fn.instrs(), lines, strict=True):
            names = iter(re.findall(r"(\w+)=\$", line))
            if inst.op in (G.SPILL, G.RELOAD, G.COPY):
                del checker.before[inst]
                continue
            defs = [value_in(reg, next(names)) for reg in inst.defs]
            args = [value_in(arg, next(names)) if isinstance(arg, Reg) else arg for arg in inst.args]
            checker.before[inst] = defs, args
        complaints.append(complaint(checker, ControlFlow(fn).order))

    replace_pass(monkeypatch, "redundant-moves", check)
    body = re.sub(r"\w+=\$", "$", listing)
    compile_input(f"pyllc-mir 1\nfunction @f allocated {{{body}}}\n".encode(), Options(march="xtensa"))
    (found,) = complaints
    return found


def test_the_right_allocation_is_accepted(monkeypatch):
    assert complaint_about(RIGHT, monkeypatch) == ""


@pytest.mark.parametrize("name", FAULTS)
def test_a_written_fault_is_rejected(name, monkeypatch):
    old, new, expected = FAULTS[name]
    assert re.match(expected, complaint_about(RIGHT.replace(old, new), monkeypatch))


# Mutations. A few are harmless, such as dropping a second spill of one value, so the test runs those that are accepted.
FUNCTIONS = 10
TRIES = 30  # In each function. The first mutation that the checker accepts stays in it, and is its last.
ROUNDS = 5
WORD = (1 << 32) - 1


def loop(name, width, rng):
    """A function whose loop carries `width` values round a call, and its result."""
    starts = [rng.getrandbits(32) for _ in range(width)]
    partners = [(n + rng.randrange(1, width)) % width for n in range(width)]
    called = rng.randrange(width)
    lines = [f"define i32 @{name}() nounwind {{", "entry:", "br label %loop", "loop:"]
    lines.append("%round = phi i32 [0, %entry], [%next, %loop]")
    lines += [f"%old{n} = phi i32 [{start}, %entry], [%new{n}, %loop]" for n, start in enumerate(starts)]
    for n, partner in enumerate(partners):
        if n == called:
            lines.append(f"%new{n} = call i32 @subtract(i32 %old{n}, i32 %old{partner})")
        else:
            lines.append(f"%new{n} = sub i32 %old{n}, %old{partner}")
    lines += ["%next = add i32 %round, 1", f"%more = icmp ult i32 %next, {ROUNDS}"]
    lines += ["br i1 %more, label %loop, label %done", "done:", "%hash0 = add i32 0, 0"]
    for n in range(width):
        lines += [f"%times{n} = mul i32 %hash{n}, 3", f"%hash{n + 1} = xor i32 %times{n}, %new{n}"]
    lines += [f"ret i32 %hash{width}", "}", ""]

    values, result = starts, 0
    for _ in range(ROUNDS):
        values = [(values[n] - values[partner]) & WORD for n, partner in enumerate(partners)]
    for value in values:
        result = (result * 3 ^ value) & WORD
    return "\n".join(lines), result


def mutate(fn, checker, rng):
    """Makes one change of the kind that an allocator could get wrong. Gives its kind, and a function that undoes it."""
    instrs = [inst for inst in fn.instrs() if inst not in checker.removed]
    kind = rng.choice(["drop", "slot", "read", "write"])
    if kind == "drop":
        inst = rng.choice([inst for inst in instrs if inst not in checker.before])
        block, following = inst.block, inst.next
        twin = inst.clone(list(inst.defs))
        if inst in checker.twins:
            checker.twins[twin] = checker.twins[inst]
        inst.erase()
        return kind, lambda: block.insert(twin, following)

    places = []  # Each is a list of operands and an index. The registers of calls and returns are not the allocator's.
    for inst in instrs:
        operands = inst.defs if kind == "write" else inst.args
        before = checker.before[inst][kind != "write"] if inst in checker.before else None
        for index, operand in enumerate(operands):
            was_given = before is not None and isinstance(before[index], Reg) and before[index].unit >= 0
            if was_given or not isinstance(operand, StackObject if kind == "slot" else Reg):
                continue
            if kind == "slot" or operand.regclass.size:
                places.append((operands, index))
    operands, index = rng.choice(places)
    old = operands[index]
    others = [each[n] for each, n in places if each[n] is not old]
    operands[index] = rng.choice([new for new in others if kind == "slot" or new.regclass is old.regclass] or [old])
    return kind, lambda: operands.__setitem__(index, old)


@pytest.mark.parametrize("name, width", [("esp8266", 15), ("aarch64", 28)])
def test_a_mutation_is_rejected_or_harmless(name, width, monkeypatch, tmp_path):
    rng, rejected = random.Random(name), []

    def allocate_and_mutate(fn, target):
        order = ControlFlow(fn).order
        leave_ssa(fn)
        checker, live = Checker(fn), Liveness(fn, order)
        assigner = Assigner(live, target.backend)
        assigner.run(coalesce(live))
        Rewriter(assigner, checker).run()
        fn.stage = ALLOCATED
        for _ in range(TRIES):
            kind, undo = mutate(fn, checker, rng)
            if not complaint(checker, order):
                return
            rejected.append(kind)
            undo()
        checker.run(order)

    replace_pass(monkeypatch, "regalloc", allocate_and_mutate)
    texts, results = zip(*[loop(f"f{n}", width, rng) for n in range(FUNCTIONS)], strict=True)
    platform = PLATFORMS[name]
    ir, ours = "declare i32 @subtract(i32, i32)\n" + "".join(texts), tmp_path / "ours.o"
    options = Options(jobs=1, filetype="obj", verify_machineinstrs=True, **platform.options)
    ours.write_bytes(compile_input(ir.encode(), options).output)  # In this process, which has the changed pass.
    calls = "".join(f'unsigned f{n}(void); printf("%u\\n", f{n}());' for n in range(FUNCTIONS))
    (tmp_path / "main.c").write_text(
        "#include <stdio.h>\n"
        'unsigned subtract(unsigned a, unsigned b) { char text[40]; snprintf(text, 40, "%u", a); return a - b; }\n'
        f"int main(void) {{ {calls} return 0; }}\n"
    )
    printed = platform.execute([ours, platform.build_with_gcc(tmp_path / "main.c", tmp_path, "-fno-builtin")], tmp_path)
    assert tuple(map(int, printed.split())) == results
    assert len(rejected) > FUNCTIONS * TRIES / 2 and set(rejected) == {"drop", "slot", "read", "write"}
