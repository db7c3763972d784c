"""`pyllc-update-checks`."""

import shutil

import pytest

from harness.samples import ADD, output, refusal
from harness.tools import ROOT, need, run

RUNS = "".join(
    f"; RUN: pyllc -march=xtensa -mcpu={cpu} < %s | FileCheck %s --check-prefixes=BOTH,{cpu.upper()}\n"
    for cpu in ("esp32", "esp32s2")
)
MULTIPLY = ADD.replace("i32", "float").replace("= add", "= fmul").replace("@add", "@multiply")


def update(*args):
    return output(*args, program="pyllc-update-checks")


def test_prefixes_are_shared_where_the_runs_agree(tmp_path):
    path = tmp_path / "a test.ll"
    path.write_bytes((RUNS + "; A comment stays.\n" + ADD + MULTIPLY).replace("\n", "\r\n").encode())
    update(path)
    text = path.read_bytes().decode()
    assert [line for line in text.split("\r\n") if "LABEL" in line or "stays" in line] == [
        "; A comment stays.",
        "; BOTH-LABEL: add:",
        "; ESP32-LABEL: multiply:",
        "; ESP32S2-LABEL: multiply:",
    ]
    update("--check", tmp_path)
    path.write_text(text.replace("= add", "= sub"), newline="")
    assert "out of date" in refusal("--check", tmp_path, program="pyllc-update-checks")
    update(tmp_path)
    assert "; BOTH-NEXT:  sub a2, a2, a3" in path.read_text() and "add.n" not in path.read_text()


def test_runs_that_differ_need_prefixes_of_their_own(tmp_path):
    (tmp_path / "a.ll").write_text(RUNS.replace(",ESP32S2", "").replace(",ESP32", "") + MULTIPLY)
    assert "differ on 'multiply'" in refusal(tmp_path / "a.ll", program="pyllc-update-checks")


def test_failing_run_line_is_reported(tmp_path):
    (tmp_path / "a.ll").write_text("; RUN: pyllc -march=mips < %s | FileCheck %s\n" + ADD)
    assert "unknown target 'mips'" in refusal(tmp_path / "a.ll", program="pyllc-update-checks")


def script(*lines):
    return "".join(f"; RUN: {line}\n" for line in lines)


def empty(*names):
    return "".join(f"define void @{name}() nounwind {{\n  ret void\n}}\n" for name in names)


def with_assembly(text):
    return f'define void @f() nounwind {{\n  call void asm sideeffect "{text}", ""()\n  ret void\n}}\n'


A64 = "pyllc -march=aarch64"
PLAIN = script(f"{A64} < %s | FileCheck %s")
# Each test, and something that must be in it once it is updated.
WRITTEN = {
    "merged-streams": (
        script(
            f"{A64} < %s | FileCheck %s --check-prefixes=CHECK,A64",
            "pyllc -march=xtensa < %s 2>&1 | FileCheck %s --check-prefixes=CHECK,XTENSA",
        )
        + ADD,
        "XTENSA-LABEL: add:",
    ),
    "arguments": (
        script(
            f"{A64} %s -o - 2> /dev/null | FileCheck -check-prefix ONE %s",
            f"{A64} -o=- '%S/arguments.ll'|FileCheck %s --check-prefix=ONE --check-prefix TWO",
            f"true && {A64} -stop-after=legalizer <%s | pyllc -x mir | FileCheck %s -check-prefixes ONE,THREE",
        )
        + ADD,
        "ONE-NEXT:  add w0, w0, w1",
    ),
    "continued": (script(f"{A64} \\ ", "  < %s | FileCheck %s \\", "  --check-prefix=A64") + ADD, "A64-LABEL: add:"),
    "full-lines": (
        script(
            f"{A64} < %s | FileCheck %s --match-full-lines",
            f"{A64} -stop-after=legalizer < %s | FileCheck %s --match-full-lines --check-prefix=MIR",
        )
        + ADD,
        "CHECK-NEXT:  add w0, w0, w1",
    ),
    "own-checks-stay": (
        PLAIN
        + script(
            "not pyllc -march=mips < %s 2>&1 | FileCheck %s --check-prefix=ERROR",
            f"{A64} -print-after=legalizer < %s 2>&1 | FileCheck %s --check-prefix=DUMP",
            f"{A64} < %s > %t && FileCheck %s --check-prefix=SAVED < %t",
        )
        + "; ERROR: unknown target\n; DUMP: G_ADD\n; SAVED: ret\n;; CHECK{LITERAL}: stale\n"
        + ADD,
        "; ERROR: unknown target\n; DUMP: G_ADD\n; SAVED: ret\ndefine",
    ),
    "patterns": (
        PLAIN + with_assembly(r"nop // [[x]] {{a|b}} {[[[#1 {{{\0A\0A \0Anop // a\0Cb"),
        r"nop // {{\[\[}}x]]",
    ),
    "directives": (
        PLAIN
        + script(f"{A64} -O0 < %s | FileCheck %s --check-prefix=FAST")
        + with_assembly(r"nop // R\55N: false\0Anop // FAST-NOT\3A ret\0Anop // C\4FMPARE CHECK\0Anop // \45ND.")
        + empty("CHECK", "REQUIRES"),
        "CHECK-LABEL: {{R}}EQUIRES:",
    ),
    "label-in-earlier-code": (
        PLAIN + "@v = external global i8\ndefine ptr @f() {\n  ret ptr @v\n}\n" + empty("got", "lo12", '"a;b"'),
        'CHECK-LABEL: "a;b":',
    ),
    "escaped-name": (
        PLAIN + script(f"{A64} -stop-after=legalizer < %s | FileCheck %s -check-prefix=MIR") + empty(r'"caf\C3\A9"'),
        'CHECK-LABEL: "café":',
    ),
    "label-in-a-comment": (PLAIN + with_assembly("nop // g: here") + empty("g"), "CHECK-LABEL: {{^}}g:"),
}
# Each test, and what the refusal says.
REFUSED = {
    "not": (PLAIN + script("not pyllc -march=mips < %s 2>&1 | FileCheck %s") + ADD, "a prefix of its own"),
    "messages": (PLAIN + script(f"{A64} -stats < %s 2>&1 | FileCheck %s") + ADD, "a prefix of its own"),
    "filter": (PLAIN + script(f"{A64} < %s | grep -v ret | FileCheck %s") + ADD, "a prefix of its own"),
    "temporary": (PLAIN + script(f"{A64} -O0 %s -o %t", "FileCheck %s --input-file %t") + ADD, "a prefix of its own"),
    "not-filecheck": (PLAIN + script(f"{A64} < %s | not FileCheck %s") + ADD, "a prefix of its own"),
    "other-checks": (script(f"{A64} < %s | FileCheck %S/other.txt") + ADD, "no RUN line"),
    "to-a-file": (script(f"{A64} %s | FileCheck %s") + ADD, "give it `-o -`"),
    "whitespace": (script(f"{A64} < %s | FileCheck %s --strict-whitespace") + ADD, "--strict-whitespace"),
    "forbidden": (script(f"{A64} < %s | FileCheck %s --implicit-check-not=.text") + ADD, "--implicit-check-not"),
    "trailing-check": (PLAIN + ADD.replace("ret i32 %r", "ret i32 %r ; CHECK: mul"), "a.ll:4:16: error"),
    "open-quote": (script(f"{A64} '< %s | FileCheck %s") + ADD, "does not end"),
}


def test_what_it_writes_passes_under_lit(tmp_path):
    shutil.copy(ROOT / "tests/lit/lit.cfg.py", tmp_path)
    paths = [tmp_path / f"{name}.ll" for name in WRITTEN]
    for path in paths:
        path.write_text(WRITTEN[path.stem][0])
    update(*paths)
    for path in paths:
        assert WRITTEN[path.stem][1] in path.read_text()
    update("--check", tmp_path)
    for filecheck in ("filecheck", need("FileCheck-22")):
        assert f"Passed: {len(paths)} " in run("lit", "-v", f"-Dfilecheck={filecheck}", tmp_path).stdout


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_changes_nothing(name, tmp_path):
    text, message = REFUSED[name]
    (tmp_path / "a.ll").write_text(text)
    assert message in refusal(tmp_path / "a.ll", program="pyllc-update-checks")
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]
