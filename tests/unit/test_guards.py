"""What keeps the compiler honest: the combiner's budget, the allocation checker, and what shared code names.

The direction of imports is checked by `lint-imports`, with the contracts in pyproject.toml.
"""

import re

import pytest

from harness.tools import ROOT
from pyllc.codegen.regalloc.checker import Checker
from pyllc.ir.reader import read_module
from pyllc.isel.combine.combiner import combine
from pyllc.mir.function import Function
from pyllc.mir.text.parser import parse_function
from pyllc.mir.text.saved import VERSION
from pyllc.rules.book import RuleBook
from pyllc.rules.rewriter import Rewriter
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets import TARGETS
from pyllc.targets.aarch64.mc.dialect import DIALECT
from pyllc.targets.aarch64.registers import REGISTERS
from pyllc.targets.aarch64.target import TARGET


def parsed(stage, *lines):
    module = read_module("declare void @f()\n")
    subtarget = TARGET.subtarget(Triple("aarch64"), frozenset(), Options())
    fn = Function(module.globals["f"], module, subtarget.machine, 2)
    parse_function(fn, [f"function @f {stage} {{", *lines, "}"], 0, VERSION)
    return fn, subtarget.lowering


def test_combiner_ends_when_a_rule_and_the_legalizer_undo_each_other(tmp_path):
    """AArch64 has no G_UMAX, which the legalizer lowers to just this select."""
    (tmp_path / "a.rules").write_text("stage postlegalize\ns32 (G_SELECT (G_ICMP 'ugt x y) x y) => (G_UMAX x y)")
    lines = [
        "%x(s32) = COPY $w0",
        "%y(s32) = COPY $w1",
        "%c(s32) = G_ICMP ugt, %x, %y",
        "%r(s32) = G_SELECT %c, %x, %y",
    ]
    fn, lowering = parsed("legalized", *lines, "$w0 = COPY %r", "RET $w0")
    lowering.postlegalize = Rewriter(
        RuleBook(REGISTERS, DIALECT, [str(tmp_path / "a.rules")]), ["postlegalize"], lowering
    )
    combine(fn, lowering, True)
    assert [inst.op.name for inst in fn.instrs()][2:4] == ["G_ICMP", "G_SELECT"] and fn.reg_count > 50


@pytest.mark.parametrize(
    "conditions, fires",
    [
        ("if k == 5 worth x.uses == 1", True),
        ("if k == 5\n  worth x.uses == 1\n ", True),
        ("worth x.uses == 1", True),
        ("if k == 5 worth x.uses > 1", False),
        ("if k == 6 worth x.uses == 1", False),
        ("worth x.uses > 1", False),
        ("if k == 6 worth 1 // 0", False),  # `worth` may count on the guard.
    ],
)
def test_a_rule_fires_only_if_it_is_right_and_worth_it(conditions, fires, tmp_path):
    rule = f"s32 (G_ADD x (const k)) {conditions} => (G_SUB x {{-k}})"
    (tmp_path / "a.rules").write_text(f"stage prelegalize\n{rule}")
    lines = ["%k(s32) = G_CONSTANT 5", "%x(s32) = COPY $w0", "%r(s32) = G_ADD %x, %k", "$w0 = COPY %r", "RET $w0"]
    fn, lowering = parsed("translated", *lines)
    lowering.prelegalize = Rewriter(
        RuleBook(REGISTERS, DIALECT, [str(tmp_path / "a.rules")]), ["prelegalize"], lowering
    )
    combine(fn, lowering, True)
    assert fn.instrs()[-3].op.name == ("G_SUB" if fires else "G_ADD")


@pytest.mark.parametrize("names, fault", [(["w8", "w9", "w8"], None), (["w8", "w8", "w9"], "does not hold %0")])
def test_checker_follows_values(names, fault):
    fn, _ = parsed("selected", "%0:w = MOVWi 1", "%1:w = MOVWi 2", "%2:w = ADDWrr %0, %1", "RET")
    checker = Checker(fn)
    for inst in fn.instrs():
        inst.defs, inst.args = (
            [REGISTERS[names[each.number]] if hasattr(each, "unit") else each for each in operands]
            for operands in (inst.defs, inst.args)
        )
    if fault is None:
        assert checker.run(fn.blocks) is None
    else:
        with pytest.raises(AssertionError, match=fault):
            checker.run(fn.blocks)


SOURCES = sorted((ROOT / "pyllc").rglob("*.py"))


def test_only_targets_name_a_target():
    """The vocabulary is the table of LLVM's own words, and some of those have a target's name in them."""
    names = re.compile("|".join(entry.name for entry in TARGETS), re.IGNORECASE)
    shared = [path for path in SOURCES if "targets" not in path.parts and path != ROOT / "pyllc/ir/vocabulary.py"]
    assert [path for path in shared if names.search(path.read_text())] == []
