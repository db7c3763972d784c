"""`pyllc-update-checks`."""

from harness.samples import ADD, output, refusal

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
