"""Decides a claim: that some code, whatever its open bits are, does one of the things that earlier code may do.

The earlier code's open bits are its choices, and it is enough that some choice fits. The solver takes no such question,
so the choices are guessed, as terms. When it finds values that defeat all guesses so far, a second question looks for
a choice that fits just those values. If there is one it makes the next guess, and if not they are a counterexample.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final

from pyllc.check.prove import terms
from pyllc.check.prove.cases import Case
from pyllc.check.prove.solver import USUAL_EFFORT, WIDE, Undecided
from pyllc.check.prove.terms import Model, Number, Substitution, Term, all_of, not_
from pyllc.mir.numbers import split
from pyllc.mir.types import LLT, ones

MOST_GUESSES: Final = 70  # A few more than the amounts that a shift can choose from.
MOST_AIMS: Final = 4_000
WIDEST_DIVISOR: Final = 6  # In bits, of an unknown one that the solver is given to work through.
QUICK_EFFORT: Final = USUAL_EFFORT // 20
NONLINEAR_EFFORT: Final = USUAL_EFFORT // 4  # Such a question is either easy or hopeless.


@dataclass
class Choice:
    """Open bits of the earlier code. `likely` is a first guess at them."""

    term: Term
    likely: Number | None = None


@dataclass
class Pair:
    """A value that must be the same after as before. `what` names it, as in "the result"."""

    what: str
    ty: LLT
    before: Number
    after: Number

    def lanes_agree(self) -> list[Number]:
        if terms.same(self.before, self.after):
            return []
        before, after = [split(side, self.ty.lane_bits, self.ty.lanes) for side in (self.before, self.after)]
        return list(map(terms.equal, map(terms.plain, before), map(terms.plain, after)))


@dataclass
class Claim:
    """In its case, and where all of `given` hold: some choice makes `excused` hold, or all the pairs and goals.

    `describe` gives the lines that show a counterexample's inputs. A goal has the words for its failure.
    """

    describe: Callable[[Model], list[str]]
    given: list[Number] = field(default_factory=list)
    excused: Number = 0  # The earlier code's behaviour is undefined.
    pairs: list[Pair] = field(default_factory=list)
    goals: list[tuple[str, Number]] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    open_bits: list[Number] = field(default_factory=list)  # Those of the later code, which a choice may copy.

    def parts(self) -> list[Number]:
        """All the numbers that its truth depends on."""
        sides = [side for pair in self.pairs for side in (pair.before, pair.after, pair.ty.bits)]
        return [*self.given, *sides, self.excused, *[goal for _, goal in self.goals]]


@dataclass
class Counterexample:
    reason: str
    lines: list[str]


def shown(value: int, ty: LLT) -> str:
    """A value as a counterexample has it."""
    if ty.vector:
        return f"<{', '.join([shown(value >> at & ty.mask, ty.element) for at in range(0, ty.bits, ty.lane_bits)])}>"
    below = value - (1 << ty.bits)
    if value < 256:
        return str(value)
    return f"{value:#x} ({below})" if below > -256 else f"{value:#x}"


class _Aims:
    """Works back from the value that the later code has, to what each choice would have to be for it."""

    def __init__(self, claim: Claim, settled: dict[int, Number]) -> None:
        self.choices = frozenset([choice.term.id for choice in claim.choices])
        self.found: dict[int, list[tuple[Number, Number]]] = {}
        rest = Substitution(settled)
        work: list[tuple[Number, Number, Number]] = []
        work += [(rest(terms.plain(pair.before)), pair.after, ones(pair.ty.bits)) for pair in claim.pairs]
        for _ in range(MOST_AIMS):
            if not work:
                break
            term, wanted, care = work.pop()
            if isinstance(term, Term) and self._is_open(term) and not terms.same(care, 0):
                work += self._steps(term, wanted, terms.and_(care, term.possible))

    def _is_open(self, number: Number) -> bool:
        return isinstance(number, Term) and not number.variables.isdisjoint(self.choices)

    def _steps(self, term: Term, wanted: Number, care: Number) -> list[tuple[Number, Number, Number]]:
        """What its arguments must be, for the bits `care` of a term to be `wanted`."""
        if term.op == "variable":
            self.found.setdefault(term.id, []).append((wanted, care))
            return []
        if term.op in ("and", "or", "sign_extend"):
            return [(arg, wanted, care) for arg in term.args]
        if term.op == "choose":
            test, a, b = term.args
            if self._is_open(test):
                return [(a, wanted, care), (b, wanted, care)]
            return [(a, wanted, terms.choose(test, care, 0)), (b, wanted, terms.choose(test, 0, care))]
        if len(term.args) != 2:
            return []
        a, b = term.args
        if term.op in ("xor", "add"):
            free, other = (b, a) if self._is_open(b) else (a, b)
            undo = terms.xor if term.op == "xor" else terms.sub
            return [] if self._is_open(other) else [(free, undo(wanted, other), care)]
        if term.op in ("shl", "shr") and not self._is_open(b) and terms.bounds(b)[1] <= terms.LONGEST_SHIFTS[-1]:
            back = terms.shr if term.op == "shl" else terms.shl
            return [(a, back(wanted, b), back(care, b))]
        return []

    def of(self, choice: Term) -> Number | None:
        aims = self.found.get(choice.id)
        if not aims:
            return None
        value = aims[0][0]
        for wanted, care in aims[1:]:
            value = terms.xor(value, terms.and_(terms.xor(value, wanted), care))
        return terms.and_(value, choice.possible)


class _Check:
    def __init__(self, case: Case, claim: Claim) -> None:
        self.case = case
        self.claim = claim
        self.open = frozenset([choice.term.id for choice in claim.choices])
        self.goals = [lane for pair in claim.pairs for lane in pair.lanes_agree()]
        self.goals += [terms.truth(goal) for _, goal in claim.goals]
        self.fine = terms.any_of([claim.excused, all_of(self.goals)])
        likely = {each.term.id: each.likely & each.term.high for each in claim.choices if each.likely is not None}
        self.aims = [_Aims(claim, likely), _Aims(claim, {})] if likely else [_Aims(claim, {})]

    def _guesses(self, choice: Choice) -> list[Number]:
        """The best first."""
        term = choice.term
        copies = [each for each in self.claim.open_bits if terms.bounds(each)[1] == term.high]
        guesses = [choice.likely, *[aims.of(term) for aims in self.aims], *copies, 0, term.high]
        return [terms.and_(terms.plain(guess), term.possible) for guess in guesses if guess is not None]

    def first_guess(self) -> dict[int, Number]:
        guess: dict[int, Number] = {}
        for choice in self.claim.choices:
            guess[choice.term.id] = Substitution(guess)(self._guesses(choice)[0])
        return guess

    def failure_of_first(self, guess: dict[int, Number]) -> Number:
        """That a guess does not fit. Of goals that differ only in inputs which nothing constrains, one is enough.

        Those are the lanes of a vector. This holds of one guess only, as several may each fit other lanes.
        """
        guessed = Substitution(guess)
        self.case.narrow_amounts(self.goals)
        excused = self.case.settled(guessed(terms.plain(self.claim.excused)))
        constrained = terms.variables_of([*self.case.conditions, *self.claim.given, excused])
        distinct: dict[object, Number] = {}
        for goal in map(self.case.settled, map(guessed, self.goals)):
            free = [term for term in terms.subterms([goal]) if term.op == "variable" and term.id not in constrained]
            free.sort(key=lambda term: term.id)
            renamed = Substitution({x.id: terms.variable(f"free.{n}", x.low, x.high) for n, x in enumerate(free)})
            distinct.setdefault(terms.key_of(renamed(goal)), goal)
        return not_(terms.any_of([excused, all_of(distinct.values())]))

    def next_guess(self, model: Model) -> dict[int, Number] | None:
        """Choices that fit these values, and with luck many others. None if there are none."""
        fine = model.but_for(self.open).fill(self.fine)
        witness = self.case.solver.solve([fine])
        if witness is None:
            return None
        values: dict[int, int] = {choice.term.id: witness[choice.term] for choice in self.claim.choices}
        if not Model(values, model.results | witness.results)[fine]:
            raise Undecided("it needs facts about floats")
        guess: dict[int, Number] = {}
        for choice in self.claim.choices:
            key = choice.term.id
            guess[key] = values[key]
            for general in map(Substitution({k: v for k, v in guess.items() if k != key}), self._guesses(choice)):
                if Model(values | {key: model[general]}, model.results | witness.results)[fine]:
                    guess[key], values[key] = general, model[general]
                    break
        return guess

    def defeating(self, conditions: list[Term], failures: list[Number]) -> Model | None:
        """Values under which some conditions of the case hold, and all the failures."""
        if any([terms.same(failure, 0) for failure in failures]):
            return None
        case = self.case
        question = [*conditions, *map(case.settled, [*map(terms.truth, self.claim.given), *failures])]
        is_nonlinear = any([isinstance(each, Term) and each.nonlinear for each in question])
        model = self._multiplying(question) if is_nonlinear else self._linear(question)
        question = self._anew(question)
        if model is not None and not all([model[each] for each in question]):
            raise Undecided("it needs facts about floats")
        return model

    def _anew(self, question: list[Number]) -> list[Number]:
        """The same, after the case has been split."""
        return [*self.case.bearing_on(question), *map(self.case.settled, question)]

    def _linear(self, question: list[Number]) -> Model | None:
        """Shifts by unknown amounts are what makes such a question hard, so then it is asked for each amount."""
        for effort in (QUICK_EFFORT, USUAL_EFFORT):
            with suppress(Undecided):
                return self.case.solver.solve(question, effort)
            if self.case.settle_an_amount(question):
                question = self._anew(question)
        return self.case.solver.solve(question)

    def _multiplying(self, question: list[Number]) -> Model | None:
        """Mostly it is enough that equal factors give equal products. If not, each constant factor is tried."""
        model = self.case.solver.solve(question, abstract=True)
        if model is None or all([model[each] for each in question]):
            return model
        self.case.settle_factors(question)
        question = self._anew(question)
        if any([term.op in ("div", "mod") and _is_wide(term) for term in terms.subterms(question)]):
            raise Undecided(WIDE)
        return self.case.solver.solve(question, NONLINEAR_EFFORT)

    def counterexample(self, model: Model, guess: dict[int, Number]) -> Counterexample:
        claim = self.claim
        model = Model(model.values | {key: model[each] for key, each in guess.items()}, model.results)
        lines = claim.describe(model)
        for failure, goal in claim.goals:
            if not model[terms.truth(goal)]:
                return Counterexample(failure, lines)
        pair = next(pair for pair in claim.pairs if not model[all_of(pair.lanes_agree())])
        others = terms.not_(terms.equal(model.but_for(self.open).fill(pair.before), model[pair.before]))
        among = ", or else other values" if self.case.solver.solve([others]) is not None else ""
        lines.append(f"{pair.what} should be {shown(model[pair.before], pair.ty)}{among}")
        lines.append(f"{pair.what} is {shown(model[pair.after], pair.ty)}")
        return Counterexample(f"it changes {pair.what}", lines)


def _is_wide(division: Term) -> bool:
    divisor = division.args[1]
    return isinstance(divisor, Term) and divisor.width > WIDEST_DIVISOR


def _depends(number: Number, variables: frozenset[int]) -> bool:
    return isinstance(number, Term) and not number.variables.isdisjoint(variables)


def refute(case: Case, claim: Claim) -> Counterexample | None:
    """A counterexample, or None if the claim holds. Raises Undecided."""
    parts = claim.parts()
    conditions, decisions = case.bearing_on(parts), case.decisions
    key = tuple(map(terms.key_of, conditions)), tuple(map(terms.key_of, parts)), len(claim.given), len(claim.pairs)
    if key in case.solver.shown:  # Many cases differ only in what has no bearing on values, such as counts of uses.
        return None
    check = _Check(case, claim)
    if any([_depends(each, check.open) for each in (*case.conditions, *claim.given)]):
        raise Undecided("what it assumes depends on open bits")
    first = guess = check.first_guess()
    if check.defeating(conditions, [check.failure_of_first(first)]) is None:
        if case.decisions == decisions:
            case.solver.shown.add(key)
        return None
    failures: list[Number] = []
    for _ in range(MOST_GUESSES):
        failures.append(not_(Substitution(guess)(check.fine)))
        model = check.defeating(case.conditions, failures)
        if model is None:
            return None
        better = check.next_guess(model) if claim.choices else None
        if better is None:
            return check.counterexample(model, first)
        guess = better
    raise Undecided("the solver cannot match its open bits")


def can_arise(case: Case, claim: Claim) -> bool:
    """Whether a claim says anything: some values satisfy its conditions, with no undefined behaviour."""
    question = [*case.conditions, *map(terms.truth, claim.given), not_(terms.truth(claim.excused))]
    return case.solver.solve(map(case.settled, question)) is not None
