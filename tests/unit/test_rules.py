"""The rule language: what it infers, and what it refuses."""

import pytest

from pyllc import CompileError
from pyllc.rules.book import Book
from pyllc.targets.aarch64.registers import REGISTERS

DECLARATIONS = """\
inst NEG   d:s = n:s "fneg {d}, {n}"
inst WHOLE d:q = n:q "mov {d}, {n}"
inst PAIR  d:s e:s = n:s "pair {d}, {e}, {n}"
"""


def book_of(rules, tmp_path):
    (tmp_path / "test.rules").write_text(DECLARATIONS + rules)
    book = Book(REGISTERS, [str(tmp_path / "test.rules")], [])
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
    assert classes(book.compile(book.rules["select"]["G_FREEZE"][0])[0].output) == inferred.split()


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
