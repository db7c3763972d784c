"""Finds the first rule that fits an instruction, and applies it."""

from __future__ import annotations

from typing import Final

from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT, UNTYPED
from pyllc.rules.book import Rule, RuleBook
from pyllc.rules.scope import ACCESS, FUNCTION, LOWERING, MACHINE, MOST_VARIABLES, ROOT, TYPE, type_named
from pyllc.rules.source import Statement
from pyllc.support.errors import CompileError

TYPE_INDEX_BITS: Final = 24  # Room for a type's index in a key that also holds an opcode's.
FIRED: Final[set[Statement]] = set()  # The expanded rules that this process has applied.

MOST_REWRITES_PER_INSTRUCTION: Final = 1000  # In one pass. Only rules that undo one another come near it.


def endless(rule: Rule) -> CompileError:
    return rule.statement.error("this rule is applied without end: its output leads back to its pattern")


def accepts(spec: str, ty: LLT) -> bool:
    """Whether a rule is for a type. `spec` has types, `scalar`, `vector` or `_` between bars."""
    for word in spec.partition(":")[0].split("|"):
        if word == "_" or word == ("vector" if ty.vector else "scalar") or type_named(word) is ty:
            return True
    return False


class Rewriter:
    """Applies the rules of some stages."""

    def __init__(self, book: RuleBook, stages: list[str], lowering: object) -> None:
        self.book = book
        self.stages = stages
        self._candidates: dict[int, list[Rule]] = {}
        self._env: list[object] = [None] * MOST_VARIABLES
        self._env[LOWERING] = lowering

    def match(self, inst: Instr, b: Builder) -> Rule | None:
        """The first rule that applies. The environment keeps its match for `apply`."""
        subject = inst.subject
        ty = UNTYPED if subject is None else subject.ty
        key = inst.op.index << TYPE_INDEX_BITS | ty.index
        rules = self._candidates.get(key)
        if rules is None:
            rules = self._candidates[key] = self._gather(inst.op.name, ty.plain)
        if not rules:
            return None
        env = self._env
        env[ROOT], env[TYPE], env[MACHINE], env[FUNCTION] = inst, ty, b.machine, b.fn
        for rule in rules:
            if rule.bank is not None and (subject is None or subject.bank is not rule.bank):
                continue
            env[ACCESS] = inst.mem
            if rule.pattern.match_operands(inst, env) and rule.admits(env):
                return rule
        return None

    def apply(self, rule: Rule, inst: Instr, b: Builder) -> Reg | None:
        """Emits the output of the rule that has just matched, and gives the value to take the root's place."""
        FIRED.add(rule.statement)
        b.at(inst)
        b.origin = rule.origin
        value = rule.output().emit(b, self._env)
        if isinstance(value, int) and inst.defs:
            return b.const(inst.ty, value)
        return value if isinstance(value, Reg) else None

    def _gather(self, root: str, ty: LLT) -> list[Rule]:
        """The compiled rules for an opcode at a type, in order."""
        found: list[Rule] = []
        if root in self.book.later:
            self.book.read_all()
        for stage in self.stages:
            for statement in self.book.rules[stage].get(root, []):
                if accepts(statement.text.partition(" ")[0], ty):
                    found += self.book.compile(statement)
        return found
