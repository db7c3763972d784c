"""Hands terms to Bitwuzla, as bit vectors.

Only the bits that are asked for are built: the low 32 bits of a product need only the low 32 of its factors. So two
computations that differ in where they cut their results become one and the same circuit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, Final

import bitwuzla
from bitwuzla import Kind

from pyllc.check.prove.terms import Model, Number, Term, bounds, equal, forget_terms, not_, subterms
from pyllc.mir.types import signed as as_signed
from pyllc.mir.types import trailing_zeros

# Effort is counted in the solver's own steps, and not in time, so that a busy machine gives the same verdicts.
USUAL_EFFORT: Final = 400_000
# The low bits of these depend only on the low bits of their operands.
MODULAR: Final = {"mul": Kind.BV_MUL, "and": Kind.BV_AND, "or": Kind.BV_OR, "xor": Kind.BV_XOR}
WIDE: Final = "the solver cannot finish a wide multiply or divide"
NONLINEAR: Final = (Kind.BV_MUL, Kind.BV_UDIV, Kind.BV_UREM, Kind.BV_SDIV, Kind.BV_SMOD)


class Undecided(Exception):
    """A proof cannot be finished. The message says why, in words that follow "only tested:"."""


def _width(*numbers: Number) -> tuple[int, bool]:
    """The bits that hold each of these, and whether one of those is a sign."""
    ends = [end for number in numbers for end in bounds(number)]
    signed = min(ends) < 0
    return max(1, max([max(end, ~end).bit_length() for end in ends]) + signed), signed


def _linear_form(whole: Term, width: int) -> tuple[int, list[tuple[Term, int]]]:
    """A constant, and terms with their factors, whose sum has the same low bits as the whole."""
    mask, constant = (1 << width) - 1, 0
    factors, found = {whole.id: (whole, 1)}, []
    while factors:
        term, factor = factors.pop(max(factors))  # The newest, which none of the rest has within it.
        factor = as_signed(factor, width)
        parts = _summands(term, mask >> trailing_zeros(factor)) if factor else []
        if parts is None:
            found.append((term, factor))
        for part, multiple in parts or []:
            if isinstance(part, Term):
                factors[part.id] = part, factors.get(part.id, (part, 0))[1] + factor * multiple
            else:
                constant += factor * multiple * part
    return constant, found[::-1]


def _summands(term: Term, needed: int) -> list[tuple[Number, int]] | None:
    """Numbers with their factors, if it is their sum as far as the `needed` low bits go."""
    if term.op == "add" or term.op == "sub":
        return [(term.args[0], 1), (term.args[1], 1 if term.op == "add" else -1)]
    if len(term.args) != 2 or isinstance(term.args[1], Term):
        return None
    a, k = term.args[0], term.args[1]
    if term.op == "mul" or term.op == "shl":
        return [(a, k if term.op == "mul" else 1 << k)]
    is_unchanged = (term.op == "and" and not needed & ~k) or (term.op == "sign_extend" and not needed >> k)
    return [(a, 1)] if is_unchanged else None


class Circuits:
    """Builds the bit vectors. If `abstract`, a product or a quotient is an unknown function of its operands."""

    def __init__(self, manager: Any, variables: dict[object, Any], abstract: bool) -> None:
        self.manager = manager
        self.variables = variables  # And functions.
        self.abstract = abstract
        self.facts: dict[int, Any] = {}  # That an unknown function commutes, by the id of the term that uses it.
        self._built: dict[tuple[int, int], Any] = {}

    def make(self, kind: Any, *args: Any, indices: tuple[int, ...] = ()) -> Any:
        return self.manager.mk_term(kind, list(args), list(indices))

    def is_true(self, number: Number) -> Any:
        width = _width(number)[0]
        return self.make(Kind.DISTINCT, self.bits(number, width), self.bits(0, width))

    def bits(self, number: Number, width: int) -> Any:
        """The low bits of a number, in two's complement."""
        if not isinstance(number, Term):
            return self.manager.mk_bv_value(self.manager.mk_bv_sort(width), str(number & (1 << width) - 1), 10)
        key = number.id, width
        if key not in self._built:
            if width > number.width and number.op != "mul":
                self._built[key] = self._resized(self.bits(number, number.width), width, number.low < 0)
            else:
                self._built[key] = self._build(number, width)
        return self._built[key]

    def _resized(self, vector: Any, width: int, signed: bool = False) -> Any:
        size = vector.sort().bv_size()
        if width < size:
            return self.make(Kind.BV_EXTRACT, vector, indices=(width - 1, 0))
        extend = Kind.BV_SIGN_EXTEND if signed else Kind.BV_ZERO_EXTEND
        return vector if width == size else self.make(extend, vector, indices=(width - size,))

    def _build(self, term: Term, width: int) -> Any:
        if term.op in ("add", "sub") or (term.op == "mul" and not isinstance(term.args[1], Term)):
            return self._sum(term, width)
        if term.op in MODULAR:
            a, b = term.args
            if term.op == "and" and not isinstance(b, Term) and not ~b & (1 << width) - 1:
                return self.bits(a, width)
            return self._binary(term, MODULAR[term.op], self.bits(a, width), self.bits(b, width))
        build: Callable[[Term, int], Any] = getattr(self, f"_{term.op}")
        return self._resized(build(term, width), width, term.low < 0)

    def _sum(self, term: Term, width: int) -> Any:
        """Its parts are added in one order however it was written: that addition associates is hard to prove."""
        constant, parts = _linear_form(term, width)
        total = self.bits(constant, width)
        for part, factor in parts:
            size = abs(factor)
            if size.bit_count() == 1:
                multiple = self._shifted_left(part, size.bit_length() - 1, width)
            else:
                multiple = self.make(Kind.BV_MUL, self.bits(part, width), self.bits(size, width))
            if factor > 0:
                total = self.make(Kind.BV_ADD, total, multiple)
            else:  # As ~(~a + b), which is one adder. Bitwuzla's own subtraction has two, and is far slower.
                total = self.make(Kind.BV_NOT, self.make(Kind.BV_ADD, self.make(Kind.BV_NOT, total), multiple))
        return total

    def _shifted_left(self, number: Number, amount: int, width: int) -> Any:
        if amount >= width:
            return self.bits(0, width)
        low = self.bits(number, width - amount)
        return self.make(Kind.BV_CONCAT, low, self.bits(0, amount)) if amount else low

    def _binary(self, term: Term, kind: Any, a: Any, b: Any) -> Any:
        if not self.abstract or kind not in NONLINEAR or (kind is Kind.BV_MUL and b.is_value()):
            return self.make(kind, a, b)
        width = a.sort().bv_size()
        function = self._function((kind, width), [width, width], width)
        result = self.make(Kind.APPLY, function, a, b)
        if kind is Kind.BV_MUL:
            commutes = self.make(Kind.EQUAL, result, self.make(Kind.APPLY, function, b, a))
            self.facts[term.id] = self.make(Kind.AND, commutes, self.facts.get(term.id, commutes))
        return result

    def _function(self, name: object, arguments: list[int], result: int) -> Any:
        if name not in self.variables:
            sort = self.manager.mk_bv_sort
            self.variables[name] = self.manager.mk_const(
                self.manager.mk_fun_sort([*map(sort, arguments)], sort(result))
            )
        return self.variables[name]

    # Each of the rest gives at least the bits that are asked for, or else all that its term has.

    def _variable(self, term: Term, width: int) -> Any:
        if term.id not in self.variables:
            self.variables[term.id] = self.manager.mk_const(self.manager.mk_bv_sort(term.width), str(term.detail))
        return self.variables[term.id]

    def in_range(self, term: Term) -> Any:
        """That a variable is within its bounds."""
        low, value, high = [self.bits(each, term.width) for each in (term.low, term, term.high)]
        at_most = Kind.BV_SLE if term.low < 0 else Kind.BV_ULE
        return self.make(Kind.AND, self.make(at_most, low, value), self.make(at_most, value, high))

    def _apply(self, term: Term, width: int) -> Any:
        bits, argument_bits = term.detail.bits, term.detail.argument_bits
        args = [self.bits(arg, argument_bits) for arg in term.args or (0,)]
        function = self._function((term.detail, len(args)), [argument_bits] * len(args), bits)
        result = self.make(Kind.APPLY, function, *args)
        if term.detail.commutes:
            swapped = self.make(Kind.APPLY, function, args[1], args[0], *args[2:])
            self.facts[term.id] = self.make(Kind.EQUAL, result, swapped)
        return result

    def _sign_extend(self, term: Term, width: int) -> Any:
        return self.bits(term.args[0], width)

    def _choose(self, term: Term, width: int) -> Any:
        condition, a, b = term.args
        return self.make(Kind.ITE, self.is_true(condition), self.bits(a, width), self.bits(b, width))

    def _equal(self, term: Term, width: int) -> Any:
        return self._compare(term, Kind.EQUAL, Kind.EQUAL)

    def _less(self, term: Term, width: int) -> Any:
        return self._compare(term, Kind.BV_ULT, Kind.BV_SLT)

    def _compare(self, term: Term, unsigned: Any, signed: Any) -> Any:
        size, has_sign = _width(*term.args)
        holds = self.make(signed if has_sign else unsigned, *[self.bits(arg, size) for arg in term.args])
        return self.make(Kind.ITE, holds, self.bits(1, 1), self.bits(0, 1))

    def _shl(self, term: Term, width: int) -> Any:
        a, amount = term.args
        if isinstance(amount, Term):
            size = max(width, amount.width)
            return self.make(Kind.BV_SHL, self.bits(a, size), self.bits(amount, size))
        return self._shifted_left(a, amount, width)

    def _shr(self, term: Term, width: int) -> Any:
        a, amount = term.args
        if not isinstance(amount, Term):
            return self.make(Kind.BV_EXTRACT, self.bits(a, width + amount), indices=(width + amount - 1, amount))
        size, signed = _width(a)
        size = max(size, amount.width)
        return self.make(Kind.BV_ASHR if signed else Kind.BV_SHR, self.bits(a, size), self.bits(amount, size))

    def _div(self, term: Term, width: int) -> Any:
        size, signed = _width(*term.args)
        a, b = [self.bits(arg, size + signed) for arg in term.args]
        if not signed:
            return self._binary(term, Kind.BV_UDIV, a, b)
        multiple = self.make(Kind.BV_SUB, a, self._binary(term, Kind.BV_SMOD, a, b))  # Python's rounds down.
        return self._binary(term, Kind.BV_SDIV, multiple, b)

    def _mod(self, term: Term, width: int) -> Any:
        size, signed = _width(*term.args)
        a, b = [self.bits(arg, size + signed) for arg in term.args]
        if self.abstract and not signed:
            return self.make(Kind.BV_SUB, a, self._binary(term, Kind.BV_MUL, self._binary(term, Kind.BV_UDIV, a, b), b))
        return self._binary(term, Kind.BV_SMOD if signed else Kind.BV_UREM, a, b)

    def _each_bit(self, number: Number) -> list[Any]:
        size = _width(number)[0]
        return [self.make(Kind.BV_EXTRACT, self.bits(number, size), indices=(at, at)) for at in range(size)]

    def _bit_length(self, term: Term, width: int) -> Any:
        length = self.bits(0, width)
        for at, bit in enumerate(self._each_bit(term.args[0]), 1):
            length = self.make(Kind.ITE, self.make(Kind.EQUAL, bit, self.bits(1, 1)), self.bits(at, width), length)
        return length

    def _bit_count(self, term: Term, width: int) -> Any:
        sums = [self._resized(bit, width) for bit in self._each_bit(term.args[0])]
        while len(sums) > 1:
            sums.append(self.make(Kind.BV_ADD, sums.pop(0), sums.pop(0)))
        return sums[0]


class Solver:
    """There is one at a time: making one forgets all terms, so that no proof depends on those before it."""

    def __init__(self) -> None:
        forget_terms()
        self.most_effort = USUAL_EFFORT  # An attempt may lower it.
        self.manager = bitwuzla.TermManager()
        variables: dict[object, Any] = {}
        self.exact = Circuits(self.manager, variables, abstract=False)
        self.abstract = Circuits(self.manager, variables, abstract=True)
        self.options = bitwuzla.Options()
        self.options.set(bitwuzla.Option.PRODUCE_MODELS, True)
        self.options.set(bitwuzla.Option.ABSTRACTION, False)
        self.options.set(bitwuzla.Option.PP_NORMALIZE, False)
        self._values: dict[tuple[frozenset[int], int], list[int]] = {}
        self.shown: set[object] = set()  # Stands for each claim that has been shown to hold.
        self._given_up: dict[object, str] = {}
        self._answers: dict[tuple[frozenset[int], bool], Model | None] = {}

    def solve(self, conditions: Iterable[Number], effort: int = USUAL_EFFORT, abstract: bool = False) -> Model | None:
        """Values under which no condition is 0, or None if there are none. Raises Undecided.

        With `abstract`, or with a `Function` among the terms, the values may be no solution: try them.
        """
        terms = []
        for condition in conditions:
            if isinstance(condition, Term):
                terms.append(condition)
            elif not condition:
                return None
        key = frozenset([term.id for term in terms]), abstract
        if (key, effort) in self._given_up:
            raise Undecided(self._given_up[key, effort])
        if key not in self._answers:
            try:
                self._answers[key] = self._solve(terms, self.abstract if abstract else self.exact, effort)
            except Undecided as undecided:
                self._given_up[key, effort] = str(undecided)
                raise
        return self._answers[key]

    def has_answered(self, conditions: list[Term]) -> bool:
        return (frozenset([term.id for term in conditions]), False) in self._answers

    def values(self, conditions: list[Term], term: Term, most: int) -> list[int]:
        """The values that a term can have under the conditions, in order; or some `most` of them."""
        key = frozenset([each.id for each in conditions]), term.id
        if key not in self._values:
            self._values[key] = self._enumerate(conditions, term, most)
        return self._values[key]

    def _enumerate(self, conditions: list[Term], term: Term, most: int) -> list[int]:
        session = _Session(self, self.exact, conditions, [term])
        found: list[int] = []
        while len(found) < most and session.is_satisfiable(USUAL_EFFORT):
            found.append(session.value(term))
            session.engine.assert_formula(self.exact.is_true(not_(equal(term, found[-1]))))
        return sorted(found)

    def _solve(self, conditions: list[Term], circuits: Circuits, effort: int) -> Model | None:
        if not conditions:
            return Model({}, {})
        session = _Session(self, circuits, conditions, [])
        return session.model() if session.is_satisfiable(min(effort, self.most_effort)) else None


class _Session:
    """One instance of Bitwuzla, which has been told the conditions, and of the variables in some other terms."""

    def __init__(self, solver: Solver, circuits: Circuits, conditions: list[Term], others: list[Term]) -> None:
        self.circuits = circuits
        self.within = list(subterms([*conditions, *others]))
        self.variables = [term for term in self.within if term.op == "variable"]
        formulas = [*map(circuits.is_true, conditions), *map(circuits.in_range, self.variables)]
        formulas += [circuits.facts[term.id] for term in self.within if term.id in circuits.facts]
        self.engine = bitwuzla.Bitwuzla(solver.manager, solver.options)
        self.engine.assert_formula(*formulas)

    def is_satisfiable(self, effort: int) -> bool:
        steps = count()
        self.engine.configure_terminator(lambda: next(steps) > effort)
        result = self.engine.check_sat()
        if result == bitwuzla.Result.UNKNOWN:
            wide = any([term.op in ("mul", "div", "mod") for term in self.within])
            raise Undecided(WIDE if wide else "the solver cannot finish it")
        return bool(result == bitwuzla.Result.SAT)

    def value(self, number: Number) -> int:
        if not isinstance(number, Term):
            return number
        bits = int(self.engine.get_value(self.circuits.bits(number, number.width)).value(2), 2)
        return bits - (bits >> number.width - 1 << number.width) if number.low < 0 else bits

    def model(self) -> Model:
        calls = [term for term in self.within if term.op == "apply" and not term.detail.exact]
        results = {(term.detail, tuple(map(self.value, term.args))): self.value(term) for term in calls}
        return Model({term.id: self.value(term) for term in self.variables}, results)
