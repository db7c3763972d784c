"""The parts of the meanings that nothing else checks directly: partly known numbers, and exact floats."""

import operator
import random

import numpy as np
import pytest

from pyllc.check.meaning import floats, ieee
from pyllc.check.meaning.generic import MEANINGS
from pyllc.check.meaning.partial import agrees, partly
from pyllc.mir import generic as G
from pyllc.mir.numbers import as_signed, choose

OPERATORS = "add sub mul floordiv mod and_ or_ xor lshift rshift eq ne lt le gt ge".split()
OPERATIONS = {name: getattr(operator, name) for name in OPERATORS} | {
    "negative sum": lambda a, b: -a + ~b,
    "signed compare": lambda a, b: as_signed(a, 6) < as_signed(b, 6),
    "signed shift": lambda a, b: as_signed(a, 6) >> b,
    "choose": lambda a, b: choose(a & 5, a, b),
    "counts": lambda a, b: a.bit_length() + b.bit_count(),
}


def test_every_generic_opcode_has_a_meaning_or_a_reason():
    control_flow, opaque = {G.PHI}, {G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS, G.DYN_STACKALLOC}
    assert set(G.BY_NAME.values()) - set(MEANINGS) == control_flow | opaque


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_partly_known_result_holds_for_every_value(name):
    rng, operation = random.Random(name), OPERATIONS[name]
    for _ in range(3000):
        a, b = rng.getrandbits(6), rng.randrange(1, 64)
        hidden_a, hidden_b = [rng.getrandbits(6) & rng.getrandbits(6) * rng.getrandbits(1) for _ in range(2)]
        assert agrees(operation(partly(a, hidden_a), partly(b, hidden_b)), operation(a, b)), (a, hidden_a, b, hidden_b)


NUMPY = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "sqrt": np.sqrt, "ceil": np.ceil,
    "floor": np.floor, "trunc": np.trunc, "roundeven": np.rint,
}  # fmt: skip


@pytest.mark.parametrize("bits", [16, 32, 64])
@pytest.mark.parametrize("name", NUMPY)
def test_floats_are_those_of_numpy(name, bits):
    rng, real, word = random.Random(name), np.dtype(f"f{bits // 8}"), np.dtype(f"u{bits // 8}")
    edges = np.array([0, -0.0, 1, -1.5, 2.5, np.inf, -np.inf, np.nan, np.finfo(real).max], real).view(word).tolist()
    for _ in range(400):
        near = rng.getrandbits(bits)
        choices = [*edges, 1, *[near, near ^ rng.getrandbits(bits - 4)] * 8]
        args = tuple(rng.choice(choices) for _ in range(NUMPY[name].nin))
        with np.errstate(all="ignore"):
            right = int(NUMPY[name](*np.array(args, word).view(real)).view(word))
        got = ieee.compute(name, bits, args)
        assert got == right or (floats.is_nan(bits, got) and floats.is_nan(bits, right)), args
