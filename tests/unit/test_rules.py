"""The rule language: what it infers, and what it refuses."""

import pytest

from pyllc import CompileError
from pyllc.rules.book import RuleBook, RuleText
from pyllc.targets.aarch64.mc.dialect import DIALECT
from pyllc.targets.aarch64.registers import REGISTERS

DECLARATIONS = """\
inst NEG   d:s = n:s "fneg {d}, {n}"
inst WHOLE d:q = n:q "mov {d}, {n}"
inst PAIR  d:s e:s = n:s "pair {d}, {e}, {n}"
"""


def book_of(rules, tmp_path):
    (tmp_path / "test.rules").write_text(DECLARATIONS + rules)
    book = RuleBook(REGISTERS, DIALECT, [str(tmp_path / "test.rules")])
    book.check()
    return book


def classes(emitter):
    """The class of each instruction of an output, from the root down."""
    own = [f"{emitter.op.name}:{emitter.cls.name}"] if hasattr(emitter, "op") else []
    return own + [name for item in getattr(emitter, "items", []) for name in classes(item)]


@pytest.mark.parametrize(
    "rule, inferred",
    [
        ("v4s32 (G_FREEZE x:s) => (INSERT_SUBREG (IMPLICIT_DEF) x ssub)", "INSERT_SUBREG:q IMPLICIT_DEF:q"),
        ("v2s32 (G_FREEZE x) => (INSERT_SUBREG (IMPLICIT_DEF) (NEG x) ssub)", "INSERT_SUBREG:d IMPLICIT_DEF:d NEG:s"),
        ("v4s32 (G_FREEZE x) => (INSERT_SUBREG:q_low (IMPLICIT_DEF) x ssub)", "INSERT_SUBREG:q_low IMPLICIT_DEF:q_low"),
        ("s64 (G_FREEZE x) => (SUBREG_TO_REG (COPY_TO_REGCLASS x w) sub_32)", "SUBREG_TO_REG:x COPY:w"),
        ("s64 (G_FREEZE x) => (SUBREG_TO_REG (NEG x) ssub)", "SUBREG_TO_REG:d NEG:s"),
        (
            "s32 (G_FREEZE x) => (EXTRACT_SUBREG (WHOLE (INSERT_SUBREG:v4s32 (IMPLICIT_DEF) x ssub)) ssub)",
            "EXTRACT_SUBREG:s WHOLE:q INSERT_SUBREG:q IMPLICIT_DEF:q",
        ),
    ],
)
def test_inferred_classes(rule, inferred, tmp_path):
    book = book_of(rule, tmp_path)
    assert classes(book.compile(book.rules["select"]["G_FREEZE"][0])[0].output()) == inferred.split()


@pytest.mark.parametrize(
    "rule, reason",
    [
        ("_ (G_FREEZE x) => (INSERT_SUBREG (IMPLICIT_DEF) x ssub)", "has no single type"),
        ("s32 (G_FREEZE x) => (INSERT_SUBREG (IMPLICIT_DEF) x dsub)", "none holds s32 and has the sub-register dsub"),
        ("v4s32 (G_FREEZE x) => (INSERT_SUBREG (IMPLICIT_DEF) (PAIR x) ssub)", "PAIR does not have exactly one result"),
        ("v4s32 (G_FREEZE x:w) => (INSERT_SUBREG (IMPLICIT_DEF) x ssub)", "class w does not fit"),
        ("v4s32 (G_FREEZE x) => (INSERT_SUBREG (WHOLE x) (NEG x) ssub)", "would not keep the rest"),
        ("s32 (G_FREEZE x) => (EXTRACT_SUBREG (NEG x) dsub)", "class s has no sub-register dsub"),
        ("s32 (G_FREEZE x) => (EXTRACT_SUBREG x low)", "unknown sub-register index"),
        ("s32 (G_FREEZE x) => (NEG y)", "'y' is not bound"),
        ("s32 (G_FREEZE x) => (NEG x x)", "NEG takes 1 operands"),
        ("s32 (G_FREEZE x) => (ABSENT x)", "unknown opcode"),
        ("s32 (G_FREEZE x => x", "matching brackets"),
        ("i32 (G_FREEZE x) => x", "unknown type"),
    ],
)
def test_refused_with_file_and_line(rule, reason, tmp_path):
    with pytest.raises(CompileError, match=reason) as caught:
        book_of(rule, tmp_path)
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "test.rules"), 4)


def test_shadowed_rule_is_refused(tmp_path):
    with pytest.raises(CompileError, match="an earlier rule matches all"):
        book_of("s32 (G_ADD x y) => x\ns32 (G_ADD x 0) => x", tmp_path)


@pytest.mark.parametrize("condition", ["if", "worth"])
def test_a_rule_with_a_condition_shadows_none(condition, tmp_path):
    book = book_of(f"s32 (G_ADD x y) {condition} x.uses == 1 => x\ns32 (G_ADD x 0) => x", tmp_path)
    assert len(book.rules["select"]["G_ADD"]) == 2


def test_guard_and_profit_are_kept_apart(tmp_path):
    book = book_of("s32 (G_ADD x (const k))\n  if k == 0\n  worth x.uses == 1\n  => x", tmp_path)
    text = RuleText(book.rules["select"]["G_ADD"][0])
    assert (text.guard.strip(), text.profit.strip()) == ("k == 0", "x.uses == 1")


HELPERS = """\
helpers pyllc.mir.types
  function  log2(int) -> int
  constant  S32 -> type
helpers pyllc.isel.combine.helpers
  extractor plus_constant(reg) -> reg, int
  emitter   splat(type, reg) -> reg
"""


def test_each_kind_of_helper_is_accepted(tmp_path):
    rule = "v4s32 (G_FREEZE (plus_constant x k)) if x.ty is S32 worth log2(abs(k)) < 8 => (splat T x)"
    assert book_of(HELPERS + rule, tmp_path).rules["select"]["G_FREEZE"]


@pytest.mark.parametrize(
    "statement, reason",
    [
        # `ones` is a public name of the module that `log2` comes from.
        ("s32 (G_FREEZE (const k)) if ones(k) => k", "'ones' is not bound, nor a helper"),
        ("s32 (G_FREEZE (const k)) worth ones(k) => k", "'ones' is not bound, nor a helper"),
        ("s32 (G_FREEZE (const k)) => {ones(k)}", "'ones' is not bound, nor a helper"),
        ("s32 (G_FREEZE x) if splat(T, x) => x", "'splat' is not bound, nor a helper that an expression may use"),
        ("s32 (G_FREEZE x) if x x => x", "is not a Python expression"),
        ("s32 (G_FREEZE (const k)) if log2(k, 2) => k", r"log2 takes \(int\)"),
        ("s32 (G_FREEZE (const k)) if log2() => k", r"log2 takes \(int\)"),
        ("s32 (G_FREEZE x) => (splat x)", r"splat takes \(type, reg\)"),
        ("s32 (G_FREEZE (plus_constant x k more)) => x", r"plus_constant gives \(reg, int\)"),
        ("s32 (G_FREEZE (narrow_load n)) => n", "no extractor 'narrow_load' is declared"),
        ("s32 (G_FREEZE x) => (log2 x)", "no emitter 'log2' is declared"),
        ("function log2(int) -> int", "'log2' is declared twice"),
        ("function absent(int) -> int", "has no 'absent'"),
        ("function true_in(type, fun) -> int", "unknown type 'fun'"),
        ("function true_in(type, function)", "KIND NAME"),
        ("s32 (G_FREEZE x) => (${OP} x)", "no `each` around this line binds 'OP'"),
    ],
)
def test_misuse_of_a_name_is_refused_with_its_line(statement, reason, tmp_path):
    with pytest.raises(CompileError, match=reason) as caught:
        book_of(HELPERS + statement, tmp_path)
    assert caught.value.line == (DECLARATIONS + HELPERS).count("\n") + 1


def test_templates_nest_and_join_names(tmp_path):
    text = 'set ROWS = ADD -, SUB S\neach OP S in ROWS\n  each R in W, X\n    inst ${OP}${S}${R}rr = "nop"\n'
    assert list(book_of(text, tmp_path).isa.declared)[3:] == ["ADDWrr", "ADDXrr", "SUBSWrr", "SUBSXrr"]


def test_a_template_variable_ends_with_its_lines(tmp_path):
    with pytest.raises(CompileError, match="binds 'OP'"):
        book_of("each OP in G_ADD\n  s32 (${OP} x 0) => x\ns64 (${OP} x 0) => x", tmp_path)
