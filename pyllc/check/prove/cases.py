"""Runs a piece of Python in every way that it can go.

Each run is a case. Where the code picks an option, or branches on a term that may be either true or false, the case
takes one way and leaves the others for later runs, which repeat its decisions up to there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final, TypeVar

from pyllc.check.prove import terms
from pyllc.check.prove.solver import WIDE, Solver, Undecided
from pyllc.check.prove.terms import ORACLES, Number, Substitution, Term
from pyllc.mir.numbers import join
from pyllc.mir.types import LLT

Option = TypeVar("Option")
MOST_CASES: Final = 20_000
MOST_QUESTIONS: Final = 4_000  # That the solver is asked in finding the cases.
MOST_VALUES: Final = 256  # Of a number that Python needs as a real int.
SHORT_SHIFTS: Final = (7, 15, 31, 63)
FEW_LANES: Final = 2  # For more, the ways to fill a vector are too many to take one by one.
TOO_MANY_MASKS: Final = f"it has a case for each way to fill more than {FEW_LANES} lanes"
TOO_MANY_CASES: Final = "it has too many cases"
TOO_MANY_VALUES: Final = "it computes with a constant that has too many values"


class Excluded(Exception):
    """This case cannot arise, so there is nothing to show of it."""


class Case:
    """One run, on symbolic numbers. `trail` has its decisions, of which it is given the first."""

    concrete = False

    def __init__(self, solver: Solver, trail: list[Any], questions_left: int = MOST_QUESTIONS) -> None:
        self.solver = solver
        self.trail = trail
        self.others: list[list[Any]] = []  # The trails of the ways that it did not take.
        self.questions_left = questions_left
        self.most_values = MOST_VALUES
        self.conditions: list[Term] = []
        self.constants: set[int] = set()  # The ids of the variables that `number` made.
        self.settled = Substitution({})  # Puts in what this case has found out about variables.
        self.cut_short = ""  # Why the cases that are run are not all that there are, if this one finds that out.
        self._at = 0
        self._names = Counter[str]()  # Cases that number their variables alike share the solver's answers.
        self._long_masks: set[int] = set()  # The ids of their lanes.
        self._values: dict[int, Number] = {}
        self._outcomes: dict[int, bool] = {}

    def _decide(self, ways: Callable[[], Sequence[Any]]) -> Any:
        if self._at == len(self.trail):
            found = ways()
            if not found:
                raise Excluded
            self.others += [[*self.trail, way] for way in reversed(found[1:])]
            self.trail.append(found[0])
        self._at += 1
        return self.trail[self._at - 1]

    @property
    def decisions(self) -> int:
        """How many it has come to so far."""
        return self._at

    def pick(self, options: Sequence[Option]) -> Option:
        index: int = self._decide(lambda: range(len(options)))
        return options[index]

    def flip(self) -> bool:
        return self.pick((False, True))

    def variable(self, name: str, low: int, high: int) -> Number:
        """A new variable. It is symbolic even in a sample."""
        self._names[name] += 1
        return terms.variable(f"{name}.{self._names[name]}", low, high)

    def number(self, name: str, low: int, high: int) -> Number:
        """Any number from `low` to `high` that the compiler can see, such as a constant."""
        number = self.variable(name, low, high)
        if isinstance(number, Term):
            self.constants.add(number.id)
        return number

    def value(self, name: str, ty: LLT) -> Number:
        """Any bits that a register may hold at run time."""
        value: Number = join([self.variable(name, 0, ty.mask) for _ in range(ty.lanes)], ty.lane_bits)
        return value

    def mask(self, lanes: int, operand_lanes: int) -> tuple[Number, ...]:
        """Any mask of a shuffle."""
        mask = tuple([self.number("lane", -1, 2 * operand_lanes - 1) for _ in range(lanes)])
        if lanes > FEW_LANES:
            self._long_masks.update([lane.id for lane in mask if isinstance(lane, Term)])
        return mask

    def assume(self, condition: Number) -> None:
        condition = self.settled(terms.truth(condition))
        if isinstance(condition, Term):
            self.conditions.append(condition)
        elif not condition:
            raise Excluded

    def bearing_on(self, numbers: Sequence[Number]) -> list[Term]:
        """The conditions that share a variable with these, or with one another."""
        variables, found, rest = terms.variables_of(numbers), [], self.conditions
        while near := [each for each in rest if not each.variables.isdisjoint(variables)]:
            rest = [each for each in rest if each.variables.isdisjoint(variables)]
            variables = variables.union(*[each.variables for each in near])
            found += near
        return found

    def _is_possible(self, condition: Number) -> bool:
        if not isinstance(condition, Term):
            return bool(condition)
        question = [*self.bearing_on([condition]), condition]
        if not self.solver.has_answered(question):
            self._spend(1)
        return self.solver.solve(question) is not None

    def _spend(self, questions: int) -> None:
        self.questions_left -= questions
        if self.questions_left < 0:
            raise Undecided(TOO_MANY_CASES)

    def can_hold(self, condition: Number) -> bool:
        return self._is_possible(self.settled(terms.truth(condition)))

    def holds(self, condition: Number) -> bool:
        """Whether it does in this case. If it may or may not, another case has the other outcome."""
        condition = self.settled(terms.truth(condition))
        if isinstance(condition, Term) and condition.nonlinear and condition.variables <= self.constants:
            is_wide = any([1 << each.width > self.most_values for each in self._constants_in(_factors_in([condition]))])
            if is_wide or not self.settle_factors([condition]):
                raise Undecided(WIDE)
            condition = self.settled(condition)
        if not isinstance(condition, Term):
            return bool(condition)
        if condition.id not in self._outcomes:
            outcome = self._outcomes[condition.id] = self._decide(lambda: self._outcomes_of(condition))
            self.assume(condition if outcome else terms.not_(condition))
        return self._outcomes[condition.id]

    def _outcomes_of(self, condition: Term) -> list[bool]:
        if not self._is_possible(condition):
            return [False]
        return [True, False] if self._is_possible(terms.not_(condition)) else [True]

    def value_of(self, number: Number) -> int:
        """Its value in this case. Other cases have its other values."""
        if isinstance(number, Term) and not number.variables.isdisjoint(self._long_masks):
            raise Undecided(TOO_MANY_MASKS)
        value = self._one_value(number)
        if value is None:
            raise Undecided(TOO_MANY_VALUES)
        return value

    def _one_value(self, number: Number) -> int | None:
        term = self.settled(number)
        if not isinstance(term, Term):
            return term
        value: int | None = self._decide(lambda: self._values_of(term))
        if value is not None:
            self.assume(terms.equal(term, value))
            self._settle(term if term.op == "variable" else number, value)
        return value

    def _settle(self, variable: Number, value: Number) -> None:
        if isinstance(variable, Term) and variable.op == "variable":
            self._values[variable.id] = value
            self.settled = Substitution(self._values)

    def _values_of(self, term: Term) -> Sequence[int | None]:
        conditions = self.bearing_on([term])
        if term.op == "variable" and not conditions:
            values: Sequence[int] = range(term.low, min(term.high, term.low + self.most_values) + 1)
        else:
            values = self.solver.values(conditions, term, self.most_values + 1)
        return [None] if len(values) > self.most_values else values

    def settle_factors(self, numbers: list[Number]) -> bool:
        """Splits the case by each constant that these divide or multiply by. False if one has too many values."""
        while True:
            constants = self._constants_in(_factors_in([self.settled(number) for number in numbers]))
            if not constants:
                return True
            if self._one_value(constants[0]) is None:
                return False

    def _amounts_in(self, numbers: list[Number]) -> list[Term]:
        shifts = [term for term in terms.subterms(map(self.settled, numbers)) if term.op in ("shl", "shr")]
        return self._constants_in([term.args[1] for term in sorted(shifts, key=lambda term: term.id)])

    def narrow_amounts(self, numbers: list[Number]) -> None:
        """Cuts each constant that these shift by to the bits that it can have in this case, if those are few."""
        for constant in self._amounts_in(numbers):
            if constant.low == 0 and constant.id not in self._values and not self.can_hold(constant > SHORT_SHIFTS[-1]):
                most = next(most for most in SHORT_SHIFTS if not self.can_hold(constant > most))
                self._settle(constant, constant & most)

    def settle_an_amount(self, numbers: list[Number]) -> bool:
        """Splits the case by one constant that these shift by, if there is one with few values."""
        return any(self._one_value(constant) is not None for constant in self._amounts_in(numbers))

    def _constants_in(self, numbers: Sequence[Number]) -> list[Term]:
        """The variables of those that the compiler can compute."""
        fixed = [each for each in numbers if isinstance(each, Term) and each.variables <= self.constants]
        found = {term.id: term for each in fixed for term in terms.subterms([each]) if term.op == "variable"}
        return list(found.values())


def _factors_in(numbers: list[Number]) -> list[Number]:
    """The divisors, and then the factors, of the quotients and products of unknowns within these."""
    within = [term for term in terms.subterms(numbers) if term.op in ("mul", "div", "mod")]
    within = sorted([term for term in within if isinstance(term.args[1], Term)], key=lambda t: (t.op == "mul", t.id))
    return [arg for term in within for arg in (term.args if term.op == "mul" else term.args[1:])]


@contextmanager
def running(case: Case) -> Iterator[Case]:
    """Terms ask this case meanwhile. If it turns out to be excluded, the block just ends."""
    ORACLES.append(case)
    try:
        yield case
    except Excluded:
        pass
    finally:
        ORACLES.pop()


def every_case(solver: Solver, most_questions: int = MOST_QUESTIONS, most_cases: int = MOST_CASES) -> Iterator[Case]:
    """Each case, which must be run before the next is taken. Raises Undecided if there are too many."""
    trails: list[list[Any]] = [[]]
    cases, questions_left = 0, most_questions
    while trails:
        case = Case(solver, trails.pop(), questions_left)
        yield case
        trails += case.others
        cases, questions_left = cases + 1, case.questions_left
        if cases + len(trails) > most_cases:
            raise Undecided(TOO_MANY_CASES)
