"""Contracts: all that a proof knows of a helper that would have too many cases. A `means` line states one.

    extractor shift_amount(reg, int) -> reg
      means x in [S32, S64], bits in [32, 64] -> amount in [S32, S64]: value(amount) % bits == value(x) % bits

In a proof, a call with such arguments gives any result that satisfies the condition, and an extractor may also fail.
The helper itself is checked against its contract, as one more obligation.
"""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import CodeType
from typing import Any, Final

from pyllc.check.prove import terms
from pyllc.check.prove.cases import Case
from pyllc.check.prove.comparison import Comparison, sharpened, unless_it_raises
from pyllc.check.prove.graph import Graph, Recorder
from pyllc.check.prove.refinement import Claim
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation
from pyllc.mir import generic as G
from pyllc.mir.code import Reg
from pyllc.mir.numbers import Number, as_signed, split
from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT
from pyllc.rules.book import RuleBook
from pyllc.rules.helpers import Helper
from pyllc.rules.source import Statement

CONTRACT: Final = re.compile(r"(.*?)->\s*(\w+) in (.*?): (.*)")
NO_CONTRACT: Final = "opaque"  # As the `means` of an emitter that builds what has no meaning.
DEEPEST: Final = 3  # To which a helper that walks the graph is proved.
MOST_CASES: Final = 400
SAMPLES: Final = 1_500
_GRAPHS: Final[list[Graph]] = []  # The last is that of the proof for which contracts now stand in for helpers.


@contextmanager
def contracts_for(graph: Graph) -> Iterator[None]:
    """Meanwhile, helpers answer by their contracts. A sample has no need of that."""
    depth = len(_GRAPHS)
    if not graph.case.concrete:
        _GRAPHS.append(graph)
    try:
        yield
    finally:
        del _GRAPHS[depth:]


class _Names(dict[str, Any]):
    """What a contract sees: its arguments, the names of meanings, and the helpers."""

    def __init__(self, book: RuleBook, names: dict[str, Any]) -> None:
        super().__init__(names)
        self.book = book

    def __missing__(self, name: str) -> Any:
        helper = self.book.helpers.find(name)
        if helper is None:
            raise KeyError(name)
        return helper.value


class Contract:
    """It is called in the place of its helper, which is `real`."""

    def __init__(self, subject: Subject, helper: Helper, statement: Statement) -> None:
        self.subject = subject
        self.helper = helper
        self.statement = statement
        self.real = helper.value
        parts = CONTRACT.fullmatch(statement.clause("means").replace(":; ", ": "))  # It may go on in a second line.
        if parts is None:
            raise statement.error("expected: means ARGUMENTS -> RESULT in VALUES: CONDITION")
        try:
            listed = ast.parse(f"[{parts[1]}]", mode="eval").body
            self.results, self.condition = [compile(text, statement.origin, "eval") for text in (parts[3], parts[4])]
        except SyntaxError as error:
            raise statement.error(f"the contract of {helper.name} is not Python: {error.msg}") from None
        assert isinstance(listed, ast.List)
        self.result = parts[2]
        self.domains: dict[
            str, CodeType | None
        ] = {}  # By parameter: the code for its types or values, or None for any.
        for parameter in listed.elts:
            name, _, values = ast.unparse(parameter).partition(" in ")
            self.domains[name] = compile(values, statement.origin, "eval") if values else None
        if len(self.domains) != len(helper.parameters) or len(helper.results) != 1:
            raise statement.error("a contract names each argument of its helper, which must have one result")

    def _names(self, given: dict[str, Any]) -> _Names:
        return _Names(self.subject.book, self.subject.meanings.namespace | given)

    def _values(self, code: CodeType | None, given: dict[str, Any]) -> Any:
        return None if code is None else eval(code, {}, self._names(given))

    def _covers(self, given: dict[str, Any]) -> bool:
        return all(_is_among(given[name], self._values(code, given)) for name, code in self.domains.items())

    def _holds(self, given: dict[str, Any], read: Callable[[Reg], Number]) -> Number:
        def lanes(reg: Reg) -> list[Number]:
            return split(read(reg), reg.ty.lane_bits, reg.ty.lanes)

        names = self._names(
            given | {"value": read, "lanes": lanes, "every": terms.all_of, "has_sign_bits": _has_sign_bits}
        )
        return eval(self.condition, names, names)

    def allows(self, args: list[Any], result: Any, read: Callable[[Reg], Number]) -> Number:
        """Whether a call may give this result, where `read` gives the values of registers."""
        given = dict(zip(self.domains, args, strict=True))
        return _is_among(result, self._values(self.results, given)) and self._holds(given | {self.result: result}, read)

    def __call__(self, *args: Any) -> Any:
        own = args[1:] if self.helper.kind == "emitter" else args
        given = dict(zip(self.domains, own, strict=False))
        if not _GRAPHS or not self._covers(given):
            return self.real(*args)
        graph = _GRAPHS[-1]
        key = (self, *[arg.number if isinstance(arg, Reg) else terms.key_of(arg) for arg in given.values()])
        if key not in graph.answers:
            graph.answers[key] = self._answer(graph, given)
        return graph.answers[key]

    def _answer(self, graph: Graph, given: dict[str, Any]) -> Any:
        if self.helper.kind == "extractor" and graph.case.flip():
            return None
        result = _any_of(graph, self._values(self.results, given))
        graph.facts.append(partial(self._holds, given | {self.result: result}))
        return (result,) if self.helper.kind == "extractor" else result

    def attempt(self, case: Case) -> Claim | None:
        """That the real helper keeps the contract."""
        graph = Graph(case, self.subject, legal=True, deepest=2 * DEEPEST if case.concrete else DEEPEST)
        graph.ruled_out.add(G.UNDEF)  # A contract speaks of one value for each register, as a copy has.
        given: dict[str, Any] = {}
        for (name, code), kind in zip(self.domains.items(), self.helper.parameters, strict=True):
            values = self._values(code, given)
            known = {"machine": [graph.machine], "function": [graph.fn], "reg": self.subject.legal_types}
            if values is None and kind not in known:
                raise self.statement.error(f"the contract must say which values '{name}' has")
            given[name] = _any_of(graph, known[kind] if values is None else values)
        builder = Recorder(graph)
        return unless_it_raises(partial(self._call, graph, builder, given), partial(_compared, graph, builder, given))

    def _call(self, graph: Graph, builder: Recorder, given: dict[str, Any]) -> Claim | None:
        result = self.real(*([builder] if self.helper.kind == "emitter" else []), *given.values())
        if self.helper.kind == "extractor":
            if result is None:
                return None
            result = result[0]
        is_listed = _is_among(result, self._values(self.results, given))
        given[self.result] = result
        self._holds(given, lambda reg: 0)  # So that any helper which the condition calls can still look at the graph.
        return sharpened(graph, partial(self._claim, graph, builder, given, is_listed))

    def _claim(self, graph: Graph, builder: Recorder, given: dict[str, Any], is_listed: bool) -> Claim:
        comparison = _compared(graph, builder, given)
        comparison.run_new_code()
        claim = Claim(comparison.describe)
        claim.goals.append(("its result is not among those of its contract", int(is_listed)))
        claim.goals.append(("it breaks its contract", self._holds(given, comparison.new_value)))
        claim.given.append(terms.not_(comparison.shared.misbehaves))
        return claim

    def obligation(self) -> Obligation:
        where = self.statement
        found = Obligation(self.helper.name, "", where.file, where.line, self.attempt, "contract")
        found.most_cases, found.samples = MOST_CASES, SAMPLES
        return found


def _compared(graph: Graph, builder: Recorder, given: dict[str, Any]) -> Comparison:
    return Comparison(graph, builder.built, {reg.number: name for name, reg in given.items() if isinstance(reg, Reg)})


def _has_sign_bits(ty: LLT, lane: Number, count: Number) -> Number:
    """Whether the top `count` bits of a lane are equal."""
    top = as_signed(lane, ty.lane_bits) >> ty.lane_bits - count
    return (top == 0) | (top == -1)


def _any_of(graph: Graph, values: Any) -> Any:
    """A number of a range, a register of one of some types or classes, or one of some values."""
    if isinstance(values, range):
        return graph.number_in(values)
    value = graph.case.pick(list(values))
    return graph.new_reg(value) if isinstance(value, LLT | RegClass) else value


def _is_among(value: Any, values: Any) -> bool:
    if values is None:
        return True
    if isinstance(values, range):
        return bool(values.start <= value <= values[-1])
    return (value.cls in values or value.ty in values) if isinstance(value, Reg) else value in values


def install_contracts(subject: Subject) -> list[Contract]:
    """Puts each contract in the place of its helper, in the book and in every module that has imported that."""
    helpers, found = subject.book.helpers, []
    for name, (_, statement) in helpers.declared.items():
        helper = helpers.find(name) if statement.clause("means") not in ("", NO_CONTRACT) else None
        if helper is None:
            continue
        old = helper.value
        helper.value = old.real if isinstance(old, Contract) else old
        contract = Contract(subject, helper, statement)
        helper.value = helpers.namespace[name] = contract
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get(name) is old:
                setattr(module, name, contract)
        found.append(contract)
    return found
