"""Every pass has a lit test that runs it on machine IR."""

import re

import pytest

from harness.tools import ROOT
from pyllc.driver.compile import load_target
from pyllc.pipeline.passes import PASSES
from pyllc.targets import TARGETS

SUITE = ROOT / "tests/lit"


def passes_run_by(paths):
    """The translator takes IR, so its test stops after it instead."""
    names = set()
    for path in paths:
        scripts = " ".join(re.findall(r"RUN:(.*)", path.read_text(errors="replace")))
        names.update(",".join(re.findall(r"-run-pass[= ](\S+)", scripts)).split(","))
        names.update(re.findall(r"-stop-after[= ](irtranslator)\b", scripts))
    return names


def test_each_shared_pass_has_a_file_of_its_name():
    untested = [step.name for step in PASSES if step.name not in passes_run_by(SUITE.glob(f"passes/{step.name}.*"))]
    assert not untested


@pytest.mark.parametrize("entry", TARGETS, ids=lambda entry: entry.name)
def test_each_pass_of_a_target_is_run(entry):
    own = {step.name for step in load_target(entry).passes()} - {step.name for step in PASSES}
    folder = SUITE / entry.name
    assert not own - passes_run_by([*folder.rglob("*.mir"), *folder.rglob("*.ll")])
