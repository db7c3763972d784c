"""Features imply one another, through any number of steps."""

import pytest

from pyllc.driver.compile import load_target
from pyllc.pipeline.features import switched
from pyllc.targets import TARGETS

IMPLIED = {"sha3": "sha2", "sha2": "neon", "aes": "neon", "neon": "fp", "hen": "egg", "egg": "hen"}


@pytest.mark.parametrize(
    "switches, left",
    [
        ("+sha3", "sha3 sha2 neon fp"),
        ("+sha3 +aes +crc -fp", "crc"),
        ("+sha3 +aes -sha2", "aes neon fp"),
        ("+sha3 -sha3", "sha2 neon fp"),
        ("+sha3 -fp +sha2", "sha2 neon fp"),
        ("+hen", "hen egg"),
        ("+hen -egg", ""),
    ],
)
def test_switches(switches, left):
    features = set()
    for switch in switches.split():
        switched(features, switch, IMPLIED)
    assert features == set(left.split())


@pytest.mark.parametrize("entry", TARGETS, ids=lambda entry: entry.name)
def test_a_target_implies_only_features_that_it_has(entry):
    target = load_target(entry)
    named = {*target.implied, *" ".join(target.implied.values()).split()}
    assert named <= target.features
