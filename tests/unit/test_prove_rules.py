"""All of pyllc's own rules and rewrites hold, and no rule is only tested that is not listed here."""

import re

import pytest

from harness.prover import prove
from harness.tools import ROOT

MARCHES = ["aarch64", "r600", "xtensa"]
# By the reason, what the text of a rule that is only tested must have.
MAY_BE_TESTED = {
    "wide multiply or divide|too many values": r"^_ \(G_[SU](DIV|REM) x \((const|signed) k\)\)",
    "facts about floats": r"G_F[A-Z]+\b|G_FP_TO_FP16\b|G_FP16_TO_FP\b",
    "more than 2 lanes": r"^vector \(G_(SHUFFLE|BUILD)_VECTOR .*=> \((permute|build_vector) ",
}
KNOWN_BITS = "combine/helpers.rules"
MAY_BE_OPAQUE = r"G_INTRINSIC |load_fields|store_fields"
LISTED = re.compile(r"^(\S+\.rules:\d+): (\w+)(?: \((.*?)\))?: (?:_|s\d+|<.*?>): (.*)", re.MULTILINE)


def files(march):
    """Those with a rule or a contract. The contracts of known bits are proved among the rewrites."""
    folders = {"combine": ROOT / "pyllc/isel/combine", march: ROOT / "pyllc/targets" / march / "rules"}
    return [
        f"{name}/{file.name}"
        for name, folder in folders.items()
        for file in sorted(folder.glob("*.rules"))
        if re.search(r"=>|^ +means .* -> ", file.read_text(), re.MULTILINE) and f"{name}/{file.name}" != KNOWN_BITS
    ]


@pytest.mark.parametrize("march, file", [(march, file) for march in MARCHES for file in files(march)])
def test_rules_hold(march, file):
    done = prove(f"-march={march}", f"-only={file}", "-list")
    assert done.returncode == 0, done.stderr
    listed = LISTED.findall(done.stdout)
    assert listed
    for place, outcome, reason, text in listed:
        if outcome == "tested" and "=>" in text:
            assert any(re.search(why, reason) and re.search(what, text) for why, what in MAY_BE_TESTED.items()), place
        assert outcome != "opaque" or re.search(MAY_BE_OPAQUE, text), place
    # A division that is too wide to prove has been proved at narrower types.
    divisions = {place for place, _, reason, text in listed if re.search("divide|values", reason) and "=>" in text}
    assert divisions <= {place for place, outcome, _, _ in listed if outcome == "proved"}


@pytest.mark.parametrize("march", MARCHES)
def test_rewrites_hold(march):
    done = prove(f"-march={march}", "-only=rewrite")
    assert done.returncode == 0, done.stderr
    proved, tested = map(int, re.search(r"(\d+) proved, (\d+) only tested.*\n\Z", done.stdout).groups())
    assert proved > tested
