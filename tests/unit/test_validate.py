"""`-validate`: it names the pass and the rule that break a function, and raises no false alarm."""

import re
import shutil
import sys

import pytest

from harness import cases, intrinsics
from harness.platforms import PLATFORMS
from harness.random_ir import dialects, generator, inputs
from harness.samples import KERNEL, command, output, refusal
from harness.tools import ROOT
from pyllc.driver.compile import load_target
from pyllc.targets import find_entry

NAMES = ["aarch64", "esp8266", "esp32"]
A64, ESP8266, ESP32 = [PLATFORMS[name].flags for name in NAMES]


def function(body, header="i32 @f(i32 %x, i32 %y)", rest=""):
    return f"define {header} {{\n" + body.replace("; ", "\n") + "\n}\n" + rest


def summary(*flags, stdin):
    """How many functions were run, and how many there are."""
    done = command("-validate", "-filetype=null", *flags, stdin=stdin, timeout=600)
    assert done.returncode == 0, done.stderr
    ran, total = re.search(r"validate: ran (\d+) of (\d+) functions\n\Z", done.stderr).groups()
    return int(ran), int(total)


UNWRAP_OR = function(
    "%none = icmp eq i8 %tag, 2; %bit = trunc nuw i8 %tag to i1; %either = select i1 %none, i1 true, i1 %bit; "
    "%wide = zext i1 %either to i32; ret i32 %wide",
    "i32 @f(i8 %tag)",
)
FLAGS_ACROSS_ASSEMBLY = function(
    "%less = icmp slt i32 %x, %y; %a = select i1 %less, i32 %x, i32 5; "
    '%b = call i32 asm "adds ${0:w}, ${0:w}, #1", "=r,0,~{cc}"(i32 %a); %r = select i1 %less, i32 %b, i32 7; ret i32 %r'
)
SAR_ACROSS_ASSEMBLY = function(
    '%a = lshr i32 %x, %y; %b = call i32 asm "ssai 1", "=r,0"(i32 %a); %r = lshr i32 %b, %y; ret i32 %r'
)
WRAPPING_LOOP = function(
    "entry:; br label %loop; loop:; %i = phi i32 [ 0, %entry ], [ %next, %loop ]; "
    "%p = getelementptr i32, ptr %base, i32 %i; %old = load i32, ptr %p; %new = add i32 %old, 1; "
    "store i32 %new, ptr %p; %next = add i32 %i, 1073741824; %more = icmp ne i32 %next, -1073741824; "
    "br i1 %more, label %loop, label %done; done:; ret void",
    "void @f(ptr %base)",
)
ACROSS_A_CALL = function(
    "%a = call i32 @g(i32 %x); %b = call i32 @g(i32 %a); %r = add i32 %b, %y; ret i32 %r", rest="declare i32 @g(i32)"
)
PASSED_LATER = function(
    "%p = alloca i32; store i32 %x, ptr %p; call void @g(ptr null); call void @g(ptr %p); ret i32 %y",
    rest="declare void @g(ptr)",
)

CONVERT = "def convert(b: Expander, i: Instr) -> Reg:\n"
ASSERTED_TRUNC = """    from pyllc.mir.flags import NUW
    if i.flags & NUW and i.ty.bits == 1:
        return b.trunc(b.make(G.ASSERT_ZEXT, S32, [b.widened(i.reg(0), G.ZEXT, S32), 1]), i.ty)
"""
FORGETS_ASSEMBLY = ("codegen/ssa/machine_cse.py", "if inst.op.call or inst.op.inline:", "if inst.op.call:")
# The file, its text and what replaces that; the flags and the function; the pass at fault, and what the message says.
FAULTS = {
    "poison as a fact": (
        ("isel/legalize/widen.py", CONVERT, CONVERT + ASSERTED_TRUNC), A64, UNWRAP_OR, "legalizer", "G_ASSERT_ZEXT"
    ),
    "flags across assembly": (FORGETS_ASSEMBLY, A64, FLAGS_ACROSS_ASSEMBLY, "machine-cse", r"a return with .* in \$w0"),
    "SAR across assembly": (FORGETS_ASSEMBLY, ESP8266, SAR_ACROSS_ASSEMBLY, "machine-cse", r"a return with .* in \$a2"),
    "an exit test that wraps": (
        ("isel/prepare/induction.py", "if scale % 2:", "if True:"), ESP8266, WRAPPING_LOOP, "codegen-prepare",
        "in the byte at",
    ),
    "a store to a local that is passed on later": (
        ("isel/combine/promote_locals.py", "                return []\n", "                continue\n"), A64,
        PASSED_LATER, "promote-locals", "in the byte at",
    ),
    "a register that is not saved": (
        ("codegen/frame/frame.py", "if reg.first_unit in frame.written]", "if False]"), A64, ACROSS_A_CALL, "frame",
        r"without restoring \$x19",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_in_a_pass_is_found(name, tmp_path):
    (file, old, new), flags, source, culprit, complaint = FAULTS[name]
    assert summary(*flags, stdin=source) == (1, 1)
    shutil.copytree(ROOT / "pyllc", tmp_path / "pyllc", ignore=shutil.ignore_patterns("*.so"))
    text = (tmp_path / "pyllc" / file).read_text()
    assert text.count(old) == 1
    (tmp_path / "pyllc" / file).write_text(text.replace(old, new))
    message = refusal("-m", "pyllc", "-validate", *flags, stdin=source, program=sys.executable, cwd=tmp_path)
    assert f"in function 'f': the pass {culprit} changes what the function does" in message
    assert re.search(complaint, message) and re.search(r"The inputs:\n  \$\w+ = 0x", message)


SEVERAL_STEPS = function(
    "%a = mul i32 %x, 8; %b = sub i32 %a, %y; %c = xor i32 %b, 5; store i32 %c, ptr @v; %d = and i32 %c, 255; "
    "%e = call i32 @g(i32 %d); %f = sub i32 %e, 3; ret i32 %f",
    rest="@v = global i32 0\ndeclare i32 @g(i32)",
)


@pytest.mark.parametrize(
    "stage, rule, culprit, complaint",
    [
        ("prelegalize", "s32 (G_SUB x (const k)) => (G_ADD x k)", "prelegalize-combiner", "a return with"),
        ("postlegalize", "s32 (G_XOR x (const k)) => x", "postlegalize-combiner", "a call to @g with"),
        ("select", "s32 (G_SUB x y) => (SUB y x)", "instruction-select", "a call to @g with"),
        ("select", "s32 (G_STORE.4 x p) => (S16I x p 0)", "instruction-select", r"in the byte at @v\+2"),
    ],
)
def test_a_wrong_rule_is_named(stage, rule, culprit, complaint, tmp_path):
    (tmp_path / "my.rules").write_text(f"stage {stage}\n{rule}\n")
    message = refusal("-validate", *ESP8266, f"-rules={tmp_path / 'my.rules'}", stdin=SEVERAL_STEPS)
    assert re.search(rf"the rule at \S*my\.rules:2, in the pass {culprit}, changes", message)
    assert re.search(complaint, message)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", NAMES)
def test_random_functions_raise_no_alarm(name, level):
    """They have poison behind selects, loops that wrap, overlapping memory, calls and inline assembly."""
    functions = {f"f{n}": generator.function(13, n, list(generator.STEPS), generator.LINES) for n in range(25)}
    ran, total = summary(
        *PLATFORMS[name].flags, level, stdin=dialects.module(functions, inputs.memories(13), name, False)
    )
    assert ran > 0.9 * total


@pytest.mark.parametrize("name", NAMES)
def test_atomics_and_intrinsics_raise_no_alarm(name):
    ran, total = summary(
        *PLATFORMS[name].flags, stdin=cases.module(list(intrinsics.all_cases(wide=name == "aarch64"))[::7])
    )
    assert ran > total / 2


@pytest.mark.parametrize("name", ["aarch64", "esp32"])
def test_each_optional_pass_can_be_left_out(name):
    functions = {f"f{n}": generator.function(14, n, list(generator.STEPS), generator.LINES) for n in range(2)}
    source = dialects.module(functions, inputs.memories(14), name, False) + (ROOT / "examples/sum.ll").read_text()
    passes = load_target(find_entry("aarch64" if name == "aarch64" else "xtensa")).passes()
    for step in passes:
        if step.can_be_off:
            flags = [*PLATFORMS[name].flags, f"-disable-pass={step.name}", "-verify-machineinstrs"]
            assert summary(*flags, stdin=source)[0] > 2


@pytest.mark.parametrize("flags", [A64, ESP8266, ESP32], ids=NAMES)
def test_poison_and_undefined_behaviour_raise_no_alarm(flags):
    bodies = [
        "%r = shl i32 %x, %y; ret i32 %r",
        "%r = sdiv i32 %x, %y; ret i32 %r",
        "%r = sdiv exact i32 %x, 6; ret i32 %r",
        "%a = or disjoint i32 %x, 4; %p = getelementptr i8, ptr @v, i32 %a; %r = load i32, ptr %p; ret i32 %r",
        "%c = icmp eq i32 %x, 0; %r = select i1 %c, i32 undef, i32 %y; ret i32 %r",
        "call void @llvm.memset.p0.i32(ptr @v, i8 1, i32 %x, i1 false); ret i32 %y",
        "%f = bitcast i32 %x to float; %r = fptoui float %f to i32; ret i32 %r",
        "%p = alloca [2 x i32]; %q = getelementptr i32, ptr %p, i32 %x; store i32 %y, ptr %q; ret i32 %x",
        "%v = insertelement <4 x i32> poison, i32 %x, i32 %y; %r = extractelement <4 x i32> %v, i32 1; ret i32 %r",
    ]
    source = "".join(function(body, f"i32 @f{n}(i32 %x, i32 %y)") for n, body in enumerate(bodies))
    assert summary(*flags, stdin=source + "@v = global [4 x i32] zeroinitializer") == (len(bodies), len(bodies))


def test_a_shadow_call_stack_is_no_effect():
    source = ACROSS_A_CALL.replace("%y) {", "%y) shadowcallstack {")
    assert "[x18]" in output(*A64, "-mattr=+reserve-x18", stdin=source)
    assert summary(*A64, "-mattr=+reserve-x18", stdin=source) == (1, 1)


def test_it_says_what_it_could_not_run():
    source = function("ret i32 %x") + function("entry:; br label %again; again:; br label %again", "void @endless()")
    source += function("%p = alloca i8, i32 %n; ret ptr %p", "ptr @grows(i32 %n)")
    assert command("-validate", *A64, stdin=source).stderr.splitlines() == [
        "validate: could not run 'endless': it runs too long",
        "validate: could not run 'grows': G_DYN_STACKALLOC has no meaning",
        "validate: ran 1 of 3 functions",
    ]
    assert "neither address spaces nor wavefronts" in command("-validate", "-march=r600", stdin=KERNEL).stderr


@pytest.mark.parametrize("name", NAMES)
def test_the_output_is_the_same(name):
    platform = PLATFORMS[name]
    source = platform.to_ir(ROOT / "tests/run/programs/data.c", "-g")
    assert output("-validate", *platform.flags, stdin=source) == output(*platform.flags, stdin=source)


def test_saved_machine_ir_is_held_to_what_it_does(tmp_path):
    (tmp_path / "my.rules").write_text("s32 (G_SUB x y) => (SUB y x)\n")
    saved = output(*ESP8266, "-stop-after=legalizer", stdin=SEVERAL_STEPS)
    assert summary(stdin=saved) == (1, 1)
    assert "my.rules:1" in refusal("-validate", f"-rules={tmp_path / 'my.rules'}", stdin=saved)
    assert summary(stdin=output(*ESP8266, "-stop-after=frame", stdin=SEVERAL_STEPS)) == (0, 1)


@pytest.mark.parametrize("flags", [A64, ESP8266], ids=NAMES[:2])
def test_a_step_that_overflows_unread_raises_no_alarm(flags):
    """The code after the loop gets the variable back from its next value."""
    body = (
        "entry:; br label %loop; loop:; %i = phi i32 [ 2147483645, %entry ], [ %next, %loop ]; "
        "%next = add nsw i32 %i, 1; %more = icmp slt i32 %i, 2147483647; br i1 %more, label %loop, label %done; "
        "done:; ret i32 %i"
    )
    assert summary(*flags, stdin=function(body)) == (1, 1)


def test_a_local_that_no_callee_sees_may_live_in_registers():
    body = "%p = alloca i32; store i32 %x, ptr %p; call void @g(); %r = load i32, ptr %p; ret i32 %r"
    source = function(body, rest="declare void @g()")
    assert "G_STORE" not in output(*A64, "-stop-after=promote-locals", stdin=source)
    assert summary(*A64, stdin=source) == (1, 1)
