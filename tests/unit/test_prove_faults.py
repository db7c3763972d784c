"""The prover finds the faults that are planted in the rules. Those that it accepts are run on plain values too."""

import re

import pytest

from harness.prover import prove

COUNT = 30
KINDS = ["operands swapped", "guard dropped", "constant off by one"]


@pytest.mark.parametrize("march", ["aarch64", "r600", "xtensa"])
def test_planted_faults_are_found(march):
    done = prove(f"-march={march}", f"-plant-faults={COUNT}", "-seed=1", "-list")
    assert done.returncode == 0, done.stderr
    found, harmful = map(int, re.search(r"(\d+) of the other (\d+) were found\n\Z", done.stdout).groups())
    assert found == harmful > COUNT // 3  # Many a swap is of operands that commute.
    for kind in KINDS:
        assert re.search(rf": wrong \(.*\): {kind}: ", done.stdout)


def test_a_prover_that_accepts_everything_is_caught(tmp_path):
    """The check on plain values does not rest on the proof."""
    (tmp_path / "blind.py").write_text(
        "from pyllc.check.prove import verdicts\nverdicts.prove = lambda *args, **more: verdicts.Verdict('proved')\n"
    )
    rules = "helpers blind\n  constant verdicts -> table\ns32 (G_SUB x (G_ADD x y)) => (G_SUB 0 y)\n"
    (tmp_path / "my.rules").write_text(rules)
    done = prove("-march=xtensa", "-plant-faults=9", "my.rules", cwd=tmp_path)
    assert done.returncode == 1 and "the prover accepts this, but it changes the result" in done.stderr
    assert done.stdout.endswith("0 of the other 3 were found\n")
