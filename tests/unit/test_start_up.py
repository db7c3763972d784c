"""What a plain compile does without, and what each level leaves out."""

import os
import re

from harness.samples import ADD, command
from pyllc.rules.prepared import prepare, read_statements

RULES = 'set MORE = c\neach X in ROWS, MORE\n  inst ${X} = "${X}"\n    bits ${X}\n'


def test_a_plain_compile_imports_neither_click_nor_the_binding():
    done = command("-march=aarch64", stdin=ADD, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +([\w.]+)$", done.stderr, re.MULTILINE))
    assert done.returncode == 0 and "pyllc.driver.cli" in imported
    assert not imported & {"click", "rich", "llvmlite.binding", "pyllc.check"}


def read(file, rows):
    sets = {"ROWS": rows}
    found = [(each.text, each.line, each.clause("bits")) for each in read_statements(str(file), sets)]
    assert sets["MORE"] == "c"
    return found


def test_prepared_rules_hold_only_for_their_text_and_their_sets(tmp_path):
    file = tmp_path / "some.rules"
    file.write_text(RULES)
    unprepared = read(file, "a, b")
    prepare(str(file), [{"ROWS": "a, b"}])
    assert read(file, "a, b") == unprepared == [(f'inst {x} = "{x}"', 3, x) for x in "abc"]
    assert [bits for _, _, bits in read(file, "z")] == ["z", "c"]
    file.write_text(RULES.replace("bits ", "bits 1"))
    assert [bits for _, _, bits in read(file, "a, b")] == ["1a", "1b", "1c"]


def test_each_level_runs_fewer_passes():
    passes = []
    for level in 0, 1, 2:
        dumps = command("-march=aarch64", f"-O{level}", "-print-after-all", stdin=ADD).stderr
        passes.append(set(re.findall(r"IR Dump After (\S+)", dumps)))
    assert passes[0] < passes[1] and passes[2] - passes[1] == {"machine-scheduler", "tail-merge"}
