"""The obligations of rules: one for each expansion at each type. The real matchers, guard and emitters are run."""

from __future__ import annotations

import os
import re
from functools import cached_property, partial
from typing import Final

import pyllc
from pyllc.check.prove.cases import FEW_LANES, MOST_VALUES, TOO_MANY_MASKS, Case
from pyllc.check.prove.comparison import NOTHING, Comparison, sharpened, unless_it_raises
from pyllc.check.prove.contracts import NO_CONTRACT, contracts_for
from pyllc.check.prove.fitting import misfit
from pyllc.check.prove.graph import Graph, Recorder
from pyllc.check.prove.refinement import Claim
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation, Opaque
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT, UNTYPED
from pyllc.rules.book import Rule, RuleText
from pyllc.rules.matchers import Bind, Constant, Matcher, Operation, Qualified
from pyllc.rules.rewriter import accepts
from pyllc.rules.scope import ACCESS, MOST_VARIABLES, PREDEFINED, type_named
from pyllc.rules.source import Statement

SHARED_FOLDER: Final = os.path.join(pyllc.__path__[0], "isel")
IDENTITY: Final = re.compile(r"(?<![\w.])(\w+) is (not )?(\w+)(?![\w.])")
NUMBER: Final = re.compile(r"(?<![\w.])-?(?:0x[\da-fA-F]+|\d+)\b")


def stages_of(subject: Subject) -> dict[Statement, list[str]]:
    """Each rule of a subject's book, in the order of the files."""
    found: dict[Statement, list[str]] = {}
    for stage, by_root in subject.book.rules.items():
        for group in by_root.values():
            for statement in group:
                found.setdefault(statement, []).append(stage)
    return dict(sorted(found.items(), key=lambda item: (item[0].file, item[0].line, item[0].text)))


class RuleProof:
    """One expansion of a rule. It is `legal` if it only ever sees legal code."""

    def __init__(self, subject: Subject, statement: Statement, stages: list[str]) -> None:
        self.subject = subject
        self.statement = statement
        self.legal = "prelegalize" not in stages
        self.text = RuleText(statement)

    @cached_property
    def rules(self) -> list[Rule]:
        """Compiled anew, with the contracts. Registers are compared by `==`, which a graph can answer both ways."""
        rules = self.subject.book.compile(Statement(self.statement.text, self.statement.file, self.statement.line))
        for rule in rules:
            rule.output()
            for code in rule.scope.codes:
                code.text = IDENTITY.sub(partial(_as_equality, set(code.variables) - set(PREDEFINED)), code.text)
        return rules

    @cached_property
    def opaque(self) -> str:
        """Its root's opcode if that has no meaning, or an emitter of its that says it has none."""
        op, declared = self.rules[0].pattern.op, self.subject.book.helpers.declared
        emitters = [name for name in re.findall(r"\((\w+)", self.text.output) if name in declared]
        meaningless = [name for name in emitters if declared[name][1].clause("means") == NO_CONTRACT]
        return op.name if not self.subject.meanings.has(op) else next(iter(meaningless), "")

    def obligations(self) -> list[Obligation]:
        op, subject = self.rules[0].pattern.op, self.subject
        if self.opaque:
            return [self._obligation(UNTYPED)]
        named = [] if self.legal else [type_named(word) for word in self.text.types.split("|")]
        types = dict.fromkeys([*subject.types(self.legal), *[ty for ty in named if ty is not None], UNTYPED])
        fitting = [ty for ty in types if accepts(self.text.types, ty) and subject.shapes(op, ty, self.legal)]
        return [self._obligation(ty) for ty in fitting or [UNTYPED]]

    def _obligation(self, ty: LLT) -> Obligation:
        statement = self.statement
        name = " ".join(statement.text.split())
        found = Obligation(
            name, "" if ty is UNTYPED else ty.name, statement.file, statement.line, partial(self.attempt, ty)
        )
        found.stronger = partial(self.attempt, ty, guarded=False) if self.text.guard else None
        found.hints = [int(word, 0) for word in NUMBER.findall(name) if not word.startswith("00")]
        if self.rules[0].pattern.op is G.BUILD_VECTOR and self.rules[0].pattern.rest and ty.lanes > FEW_LANES:
            found.only_tested = TOO_MANY_MASKS
        elif self.rules[0].pattern.op.lanewise:  # Each lane is a sample of sorts.
            found.samples //= min(ty.lanes, 4)
        found.optional = statement.file.startswith(SHARED_FOLDER)
        return found

    def attempt(self, ty: LLT, case: Case, guarded: bool = True) -> Claim | None:
        rule = case.pick(self.rules)
        if self.opaque:
            raise Opaque(f"{self.opaque} has no meaning")
        case.most_values = MOST_VALUES // ty.lanes  # Each value takes as much longer.
        graph = Graph(case, self.subject, self.legal)
        root = graph.new_root(rule.pattern.op, ty)
        env: list[object] = [root, ty, graph.machine, graph.fn, None, self.subject.richest.lowering]
        env += [None] * (MOST_VARIABLES - len(env))
        builder = Recorder(graph)

        def compared() -> Comparison:
            return Comparison(graph, builder.built, _names(rule, env))

        def claim() -> Claim | None:
            env[ACCESS] = root.mem
            is_in_bank = rule.bank is None or (root.subject is not None and root.subject.bank is rule.bank)
            if not is_in_bank or not rule.pattern.match_operands(root, env):
                return None
            if guarded and rule.guard is not None and not rule.guard.run(env):
                return NOTHING
            result = _emit(rule, root, builder, env)
            fault = _fault(graph, builder, root, result)
            return compared().failure(fault) if fault else sharpened(graph, lambda: compared().claim(result))

        with contracts_for(graph):
            return unless_it_raises(claim, compared)


def _as_equality(variables: set[str], match: re.Match[str]) -> str:
    return f"{match[1]} {'!=' if match[2] else '=='} {match[3]}" if {match[1], match[3]} <= variables else match[0]


def _emit(rule: Rule, root: Instr, builder: Recorder, env: list[object]) -> Reg | None:
    """As `Rewriter.apply` does."""
    value = rule.output().emit(builder, env)
    if not root.defs:
        return None
    return builder.const(root.ty, value) if isinstance(value, int) else value if isinstance(value, Reg) else None


def _fault(graph: Graph, builder: Recorder, root: Instr, result: Reg | None) -> str:
    if result is None and root.defs and root.dest.uses:
        return "it gives no result"
    if result is not None and result.cls is None and root.dest.cls is None and result.ty.plain is not root.ty:
        return f"its result has the type {result.ty.name}"
    return next(filter(None, [misfit(graph, inst) for inst in builder.built]), "")


def _names(rule: Rule, env: list[object]) -> dict[int, str]:
    """The rule's names for registers, by their numbers. A constant has that of its value."""
    names = {index: name for name, index in rule.scope.variables.items() if name not in PREDEFINED}
    found = {}
    work: list[tuple[Matcher, object]] = [(rule.pattern, env[0])]
    while work:
        matcher, operand = work.pop()
        inst = operand.inst if isinstance(operand, Reg) else operand
        if isinstance(matcher, Constant) and isinstance(matcher.inner, Bind) and isinstance(operand, Reg):
            found[operand.number] = names[matcher.inner.index]
        elif isinstance(matcher, Bind | Qualified) and matcher.inner is not None:
            work.append((matcher.inner, operand))
        elif isinstance(matcher, Operation) and isinstance(inst, Instr):
            work += zip(matcher.items, vars(inst).get("args", []), strict=False)
    return found | {reg.number: name for index, name in names.items() if isinstance(reg := env[index], Reg)}


def rule_obligations(subject: Subject, wanted: list[Statement] | None = None) -> list[Obligation]:
    """Those of some rules of the book, or of all."""
    stages = stages_of(subject)
    proofs = [RuleProof(subject, statement, stages[statement]) for statement in (stages if wanted is None else wanted)]
    return [obligation for proof in proofs for obligation in proof.obligations()]
