"""Each file of tests/lit, under lit with the filecheck package; and all of them under LLVM's FileCheck."""

import pytest

from harness.tools import ROOT, need, run

SUITE = ROOT / "tests/lit"
FILES = sorted(path for path in SUITE.rglob("*") if path.suffix in (".ll", ".mir") and "Output" not in path.parts)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(SUITE)))
def test_file(path, tmp_path):
    assert "Passed: 1" in run("lit", "-v", f"-Doutput={tmp_path}", path).stdout


def test_under_the_filecheck_of_llvm(tmp_path):
    report = run("lit", "-v", f"-Doutput={tmp_path}", f"-Dfilecheck={need('FileCheck-22')}", SUITE).stdout
    assert f"Passed: {len(FILES)} " in report


def test_written_checks_are_current():
    assert not run("pyllc-update-checks", "--check", SUITE).stderr
