"""The prover's symbolic integers must compute what Python's do: when folded, in a model, and in the solver."""

import random

import pytest

from pyllc.check.prove import terms
from pyllc.check.prove.cases import every_case, running
from pyllc.check.prove.solver import Solver, Undecided
from pyllc.mir.numbers import as_signed

RANGES = [(0, 1), (0, 255), (-8, 7), (3, 40), (-300, -2), (0, 2**32 - 1)]
CONSTANTS = [0, 1, -1, 2, 7, 8, 15, 16, 128, 255, -128, -3, 0xFF00, 2**32 - 1]


def choose(test, a, b):
    return test.choose(a, b) if isinstance(test, terms.Term) else a if test else b


OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: (a & 0xFFF) * b,
    lambda a, b: a & b,
    lambda a, b: a | b,
    lambda a, b: a ^ b,
    lambda a, b: a // choose(b == 0, 3, b),
    lambda a, b: a % choose(b == 0, -5, b),
    lambda a, b: a << (b & 7),
    lambda a, b: a >> abs(b),
    lambda a, b: a << 8 | b & 255,
    lambda a, b: a >> 8 & 255,
    lambda a, b: a >> 3,
    lambda a, b: ~a,
    lambda a, b: -a,
    lambda a, b: as_signed(a, 4),
    lambda a, b: (a & 255 ^ 128) - 128,
    lambda a, b: (a < b) + 0,
    lambda a, b: (a >= b) + 0,
    lambda a, b: (a != b) + 0,
    lambda a, b: choose(a < b, a, b),
    lambda a, b: choose(a > b, a, b),
    lambda a, b: choose(a, b, 9),
    lambda a, b: a.bit_length(),
    lambda a, b: a.bit_count(),
]


def computed(seed, inputs):
    chance = random.Random(seed)
    values = list(inputs)
    for _ in range(7):
        a, b = [chance.choice(values[-3:] if chance.random() < 0.7 else CONSTANTS) for _ in range(2)]
        values.append(chance.choice(OPERATIONS)(a, b))
    return values[len(inputs) :]


@pytest.mark.parametrize("batch", range(4))
def test_terms_agree_with_python(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        chance, solver = random.Random(-seed), Solver()
        ranges = chance.choices(RANGES, k=3)
        with running(next(every_case(solver))) as case:
            variables = [case.variable("x", *each) for each in ranges]
            symbolic = computed(seed, variables)
            assert not case.others
        for _ in range(3):
            inputs = [chance.choice([low, high, chance.randint(low, high)]) for low, high in ranges]
            expected = computed(seed, inputs)
            model = terms.Model({each.id: value for each, value in zip(variables, inputs, strict=True)}, {})
            assert [model[each] for each in symbolic] == expected, seed
            for term, value in zip(symbolic, expected, strict=True):
                low, high = terms.bounds(term)
                assert low <= value <= high and not value & ~terms.possible(term), seed
            fixed = list(map(terms.equal, variables, inputs))
            differs = terms.not_(terms.all_of(map(terms.equal, symbolic, expected)))
            assert solver.solve(fixed) is not None and solver.solve([*fixed, differs]) is None, seed


def outcomes(code):
    found = []
    for case in every_case(Solver()):
        with running(case):
            found.append(code(case))
    return found


def test_both_sides_of_a_test_are_followed_unless_one_cannot_be():
    def classify(case):
        k = case.number("k", 0, 100)
        if k > 50:
            return "impossible" if k < 20 else "large"
        return "small"

    assert sorted(outcomes(classify)) == ["large", "small"]


def test_an_index_takes_each_value():
    assert outcomes(lambda case: "abcd"[case.number("k", 0, 1000) % 3]) == ["a", "b", "c"]


def test_an_index_with_too_many_values_is_undecided():
    with pytest.raises(Undecided, match="too many values"):
        outcomes(lambda case: case.number("k", 0, 1 << 32) in {1, 2})


def test_running_out_of_effort_is_no_answer():
    solver = Solver()
    x, y = terms.variable("x", 2, 2**31), terms.variable("y", 2, 2**31)
    with pytest.raises(Undecided, match="wide multiply"):
        solver.solve([terms.equal(terms.mul(x, y), 2**61 - 1)], effort=1000)
