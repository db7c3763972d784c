"""The flags for working on a back end: a user's own rules, and passes that are left out, bisected or watched."""

import re

import pytest

from harness.samples import command, many, output, refusal
from harness.tools import ROOT

XTENSA = "-march=xtensa"
SUM = (ROOT / "examples/sum.ll").read_text()
TIMES_SIX = "define i32 @f(i32 %x) {\n  %r = mul i32 %x, 6\n  ret i32 %r\n}\n"
BY_ADDING = "stage prelegalize\ns32 (G_MUL x 6) => (do twice@(G_ADD x x) (G_ADD (G_ADD twice twice) twice))\n"
BY_DOUBLING = "s32 (G_SHL x 2) => (do twice@(ADD x x) (ADD twice twice))\n"


def rules(folder, text, name="my.rules"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return f"-rules={folder / name}"


def mnemonics(*flags, stdin=TIMES_SIX):
    return re.findall(r"^\t([a-z]\w*)", output(XTENSA, *flags, stdin=stdin), re.MULTILINE)


def test_a_combine_comes_before_the_built_in_ones(tmp_path):
    assert mnemonics() == ["slli", "addx2", "ret"]
    assert mnemonics(rules(tmp_path, BY_ADDING)) == ["add", "add", "add", "ret"]


def test_a_selection_rule_is_named_by_explain(tmp_path):
    flag = rules(tmp_path, "; A shift by additions.\n" + BY_DOUBLING)
    assert re.search(r"add\t.*my\.rules:2", output(XTENSA, flag, "-explain", stdin=TIMES_SIX))


def test_the_first_file_comes_first(tmp_path):
    doubled = rules(tmp_path, BY_DOUBLING, "a.rules")
    scaled = rules(tmp_path, "s32 (G_SHL x 2) => (SUBX4 x (MOVI 0))\n", "b.rules")
    assert mnemonics(doubled, scaled) == ["add", "add", "addx2", "ret"]
    assert mnemonics(scaled, doubled) == ["movi", "subx4", "addx2", "ret"]


def test_a_file_as_an_editor_saves_it(tmp_path):
    text = "\ufeff" + BY_ADDING.replace("\n", "\r\n").replace("s32 ", "s32\t") + "; Déjà vu.\r\n"
    assert mnemonics(rules(tmp_path, text, "mes règles, v2.rules")) == ["add", "add", "add", "ret"]


def test_helpers_may_lie_beside_the_file(tmp_path):
    (tmp_path / "my_helpers.py").write_text("def is_six(k):\n    return k == 6\n")
    text = "helpers my_helpers\n  function is_six(int) -> bool\n" + BY_ADDING.replace("6)", "(const k)) if is_six(k)")
    assert mnemonics(rules(tmp_path, text)) == ["add", "add", "add", "ret"]


def test_workers_have_the_rules_too(tmp_path):
    flag = rules(tmp_path, "s64 (G_MUL x y) => (MADDX x y (MOVXi 0))\n")
    source = many(20).replace("xor", "add")
    alone, shared = [output("-march=aarch64", flag, jobs, stdin=source) for jobs in ("-j1", "-j2")]
    assert alone == shared and "madd" in alone and "\tmul" not in alone


@pytest.mark.parametrize(
    "text, message",
    [
        ("s32 (G_MUL x y) => (MUL x y)", r"my\.rules:1.*unknown opcode 'MUL'"),
        ("\ns32 (G_ADD x y) if nice(x) => (ADD x y)", r"my\.rules:2.*'nice' is not bound"),
        ("stage early\n", r"my\.rules:1.*the stages are prelegalize"),
        ("hello", r"my\.rules:1.*expected: TYPE"),
        ('inst FOO d:a = "foo"', r"my\.rules:1.*only a target declares instructions"),
        ("helpers nowhere\n  function f(int) -> int", r"my\.rules:2.*cannot be imported"),
        ("stage prelegalize\ns32 (G_MUL x (const k)) if 1 // (k - 6) => x", r"my\.rules:2.*ZeroDivisionError"),
        ("s32 (G_ADD x y) => (G_ADD y x)", r"my\.rules:1.*without end"),
        ("stage lowering\ns32 (G_ADD x y) => (G_ADD y x)", r"my\.rules:2.*without end"),
        ("; Déjà vu.".encode("latin-1"), r"my\.rules.*UTF-8"),
    ],
)
def test_a_faulty_file_gets_its_line_and_the_reason(text, message, tmp_path):
    assert re.search(message, refusal(XTENSA, rules(tmp_path, text), stdin=TIMES_SIX))


def test_a_missing_file_is_named():
    assert "nowhere.rules" in refusal(XTENSA, "-rules=nowhere.rules")


def test_a_disabled_pass_does_not_run():
    assert "loop" in mnemonics("-mcpu=esp32", stdin=SUM)
    assert "loop" not in mnemonics("-mcpu=esp32", "-disable-pass=machine-cse,xtensa-loops", stdin=SUM)


def test_a_disabled_combiner_still_does_what_selection_needs():
    text = "@g = global i32 0\ndefine ptr @f() {\n  ret ptr @g\n}"
    assert "adrp" in output("-march=aarch64", "-disable-pass=postlegalize-combiner", stdin=text)
    assert "mull" in mnemonics("-mcpu=esp32", "-disable-pass=postlegalize-combiner")


def test_only_an_optional_pass_can_be_disabled():
    assert re.search("'regalloc' cannot be disabled.*machine-cse", refusal(XTENSA, "-disable-pass=regalloc"))
    assert "did you mean 'machine-cse'" in refusal(XTENSA, "-disable-pass=machine-cs")


def test_bisection_numbers_the_optional_passes_of_all_functions():
    source = TIMES_SIX + SUM
    everything = command(XTENSA, "-mcpu=esp32", "-opt-bisect-limit=-1", stdin=source)
    assert everything.stdout == output(XTENSA, "-mcpu=esp32", stdin=source)
    listed = re.findall(r"BISECT: running pass \((\d+)\) (\S+) on function \((\w+)\)", everything.stderr)
    assert [int(number) for number, _, _ in listed] == list(range(1, len(listed) + 1))
    assert listed[0][1:] == ("prelegalize-combiner", "f")
    number = next(int(number) for number, *rest in listed if rest == ["xtensa-loops", "sum"])
    assert "loop" in mnemonics("-mcpu=esp32", f"-opt-bisect-limit={number}", stdin=source)
    before = command(XTENSA, "-mcpu=esp32", f"-opt-bisect-limit={number - 1}", stdin=source)
    assert "\tloop" not in before.stdout
    assert f"BISECT: NOT running pass ({number}) xtensa-loops on function (sum)" in before.stderr


def test_print_changed_leaves_out_the_passes_that_did_nothing():
    changed, every = [
        re.findall(r"# \*\*\* IR Dump After (\S+) \*\*\*\n([^#]*)", command(XTENSA, flag, stdin=SUM).stderr)
        for flag in ("-print-changed", "-print-after-all")
    ]
    assert changed == [dump for index, dump in enumerate(every) if index == 0 or dump[1] != every[index - 1][1]]
    assert len(changed) < len(every)


@pytest.mark.parametrize("start", ["--- |\n  define void @f() { ret void }\n...\n---\n", "# RUN: llc\n---\n", ""])
def test_the_yaml_of_llc_gets_a_message(start, tmp_path):
    (tmp_path / "f.mir").write_text(f"{start}name: f\nbody: |\n  bb.0:\n    RET_ReallyLR\n...\n")
    assert "llc's YAML machine IR, and the formats differ" in refusal("-march=aarch64", tmp_path / "f.mir")
