"""Rules by stage and root opcode. Each is compiled when an instruction first needs it, and tried in file order."""

from __future__ import annotations

from types import ModuleType
from typing import Any, Final

from pyllc.mir import generic as G
from pyllc.mir import predicates, types
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.machine import Registers
from pyllc.mir.opcodes import Bank
from pyllc.mir.types import LLT, UNTYPED
from pyllc.rules.declarations import DeclaredSet
from pyllc.rules.outputs import compile_output
from pyllc.rules.patterns import compile_operation, variants
from pyllc.rules.scope import ACCESS, MOST_VARIABLES, ROOT, TYPE, Scope, type_named
from pyllc.rules.source import Statement, Term, parse_term, statements

STAGES: Final = ("prelegalize", "postlegalize", "lowering", "select")
FIRED: Final[set[Statement]] = set()  # The expanded rules that this process has applied.


class Rule:
    """One order of one statement's commuting operands."""

    def __init__(self, pattern: Term, guard: str, output: Term, bank: Bank | None, scope: Scope) -> None:
        self.statement = scope.statement
        self.origin = scope.statement.origin
        self.bank = bank
        self.pattern = compile_operation(pattern, scope)
        self.guard = scope.code(guard) if guard else None
        self.output = compile_output(output, scope)
        self.total = not guard and bank is None and not self.pattern.size and _matches_all(pattern)
        self.total = self.total and "*" not in self.pattern.op.arguments


def _matches_all(pattern: Term) -> bool:
    words = [item.word for item in pattern.items or [] if item.word != "_"]
    return len(set(words)) == len(words) and all(
        [item.items is None and item.word.isidentifier() for item in pattern.items or []]
    )


def _accepts(spec: str, ty: LLT) -> bool:
    """`spec` has types, `scalar`, `vector` or `_` between bars."""
    for word in spec.partition(":")[0].split("|"):
        if word == "_" or word == ("vector" if ty.vector else "scalar") or type_named(word) is ty:
            return True
    return False


class Book:
    """The instructions and rules of some files. Guards and outputs see the names that the `helpers` modules have."""

    def __init__(self, registers: Registers, files: list[str], helpers: list[ModuleType]) -> None:
        self.helpers: dict[str, Any] = {"G": G}
        for module in [types, predicates, *helpers]:
            self.helpers.update({name: value for name, value in vars(module).items() if not name.startswith("_")})
        self.rules: dict[str, dict[str, list[Statement]]] = {stage: {} for stage in STAGES}
        self._compiled: dict[Statement, list[Rule]] = {}
        self.later: dict[str, str] = {}  # Files that are read when a root opcode, or an unknown one, is first met.
        self._sets: dict[str, str] = {}
        self.isa = DeclaredSet(registers, self.read_all)
        for file in files:
            self._read(file)

    def _read(self, file: str) -> None:
        stages = ["select"]
        with open(file, encoding="utf-8") as stream:
            text = stream.read()
        for statement in statements(text, file, self._sets):
            line = statement.text
            if line.startswith(("inst ", "pseudo ")):
                self.isa.declared[line.split(None, 2)[1]] = statement
            elif line.startswith("stage "):
                stages = line.split()[1:]
            else:
                root = line[line.find("(") + 1 :].partition(" ")[0].rstrip(")").partition(".")[0]
                for stage in stages:
                    self.rules[stage].setdefault(root, []).append(statement)

    def read_all(self) -> None:
        while self.later:
            self._read(self.later.popitem()[1])

    def compile(self, statement: Statement) -> list[Rule]:
        if statement not in self._compiled:
            spec, _, rest = statement.text.partition(" ")
            left, arrow, output = rest.partition("=>")
            pattern, _, guard = left.partition(" if ")
            names, _, bank = spec.partition(":")
            banks = self.isa.registers.banks
            if not arrow or (bank and bank not in banks):
                raise statement.error("expected: TYPE[:BANK] PATTERN [if GUARD] => OUTPUT")
            if not all([word in ("_", "scalar", "vector") or type_named(word) for word in names.split("|")]):
                raise statement.error(f"unknown type in '{names}'")
            result, scope = parse_term(output, statement), self._scope(statement, names)
            self._compiled[statement] = [
                Rule(variant, guard.strip(), result, banks.get(bank), self._scope(statement, names))
                for variant in variants(parse_term(pattern, statement), scope, pattern)
            ]
        return self._compiled[statement]

    def _scope(self, statement: Statement, names: str) -> Scope:
        return Scope(statement, self.isa, self.helpers, type_named(names))

    def check(self) -> None:
        """Compiles everything now, and refuses a rule that an earlier one always takes the place of."""
        self.read_all()
        for name in self.isa.declared:
            self.isa.find(name)
        for by_root in self.rules.values():
            for group in by_root.values():
                covered: set[str] = set()
                for statement in group:
                    rules, words = self.compile(statement), statement.text.split()[0].partition(":")[0].split("|")
                    if "_" in covered or covered.issuperset(words):
                        raise statement.error("an earlier rule matches all that this one does")
                    if rules[0].total:
                        covered.update(words)


class Rewriter:
    """Applies the rules of some stages."""

    def __init__(self, book: Book, stages: list[str], lowering: object) -> None:
        self.book = book
        self.stages = stages
        self._candidates: dict[int, list[Rule]] = {}
        self._env: list[object] = [lowering] * MOST_VARIABLES

    def match(self, inst: Instr, b: Builder) -> Rule | None:
        """The first rule that applies. An instruction's type and bank are those of its first register."""
        subject = inst.defs[0] if inst.defs else inst.args[0] if inst.args else None
        ty = subject.ty if isinstance(subject, Reg) else UNTYPED
        key = inst.op.index << 24 | ty.index
        rules = self._candidates.get(key)
        if rules is None:
            rules = self._candidates[key] = self._gather(inst.op.name, ty.plain)
        if not rules:
            return None
        env = self._env
        env[ROOT], env[TYPE], env[2], env[3] = inst, ty, b.machine, b.fn
        for rule in rules:
            if rule.bank is not None and not (isinstance(subject, Reg) and subject.bank is rule.bank):
                continue
            env[ACCESS] = inst.mem
            if rule.pattern.match_operands(inst, env) and (rule.guard is None or rule.guard.run(env)):
                return rule
        return None

    def apply(self, rule: Rule, inst: Instr, b: Builder) -> Reg | None:
        """Emits the output of the rule that has just matched, and gives the value to take the root's place."""
        FIRED.add(rule.statement)
        b.at(inst)
        b.origin = rule.origin
        value = rule.output.emit(b, self._env)
        if isinstance(value, int) and inst.defs:
            return b.const(inst.ty, value)
        return value if isinstance(value, Reg) else None

    def _gather(self, root: str, ty: LLT) -> list[Rule]:
        found: list[Rule] = []
        if root in self.book.later:
            self.book.read_all()
        for stage in self.stages:
            for statement in self.book.rules[stage].get(root, []):
                if _accepts(statement.text.partition(" ")[0], ty):
                    found += self.book.compile(statement)
        return found
