"""Rules by stage and root opcode. Each is compiled when an instruction first needs it, and tried in file order."""

from __future__ import annotations

from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mir.machine import Registers
from pyllc.rules.declarations import DeclaredSet
from pyllc.rules.emitters import Emitter
from pyllc.rules.helpers import KINDS, Helpers
from pyllc.rules.outputs import compile_output
from pyllc.rules.patterns import compile_operation, variants
from pyllc.rules.prepared import read_statements
from pyllc.rules.scope import Scope, type_named
from pyllc.rules.source import Statement, Term, parse_term, statements
from pyllc.support.errors import CompileError

STAGES: Final = ("prelegalize", "postlegalize", "lowering", "select")


class RuleText:
    """The parts of `TYPES[:BANK] PATTERN [if GUARD] [worth PROFIT] => OUTPUT`.

    The guard says when the rule is right. The profit only says when it pays, so the rule must be right without it.
    """

    def __init__(self, statement: Statement) -> None:
        spec, _, rest = statement.text.partition(" ")
        left, arrow, self.output = rest.partition("=>")
        left, _, self.profit = left.partition(" worth ")
        self.pattern, _, self.guard = left.partition(" if ")
        self.types, _, self.bank = spec.partition(":")
        if not arrow:
            raise statement.error("expected: TYPE[:BANK] PATTERN [if GUARD] [worth PROFIT] => OUTPUT")
        if not all([word in ("_", "scalar", "vector") or type_named(word) for word in self.types.split("|")]):
            raise statement.error(f"unknown type in '{self.types}'")


class Rule:
    """A compiled rule, for one order of its commuting operands."""

    def __init__(self, pattern: Term, text: RuleText, scope: Scope) -> None:
        self.scope = scope
        self.statement = scope.statement
        self.origin = scope.statement.origin
        self.bank = scope.isa.registers.banks.get(text.bank)
        if text.bank and self.bank is None:
            raise scope.statement.error(f"unknown bank '{text.bank}'")
        self.pattern = compile_operation(pattern, scope)
        self.guard = scope.code(text.guard) if text.guard else None
        self.profit = scope.code(text.profit) if text.profit else None
        self._output_text = text.output
        self._output: Emitter | None = None
        restricted = bool(text.guard or text.profit or text.bank or self.pattern.size)
        # Whether it matches every instruction of its opcode and types.
        self.total = not restricted and _matches_all(pattern) and "*" not in self.pattern.op.arguments

    def output(self) -> Emitter:
        """It is compiled on first use, as most rules that a run tries never match."""
        if self._output is None:
            self._output = compile_output(parse_term(self._output_text, self.statement), self.scope)
        return self._output

    def admits(self, env: list[object]) -> bool:
        if self.guard is not None and not self.guard.run(env):
            return False
        return self.profit is None or bool(self.profit.run(env))


def _matches_all(pattern: Term) -> bool:
    """Whether its operands are all variables, and different ones."""
    items = pattern.items or []
    names = [item.word for item in items if item.word != "_"]
    return len(set(names)) == len(names) and all([item.items is None and item.word.isidentifier() for item in items])


def _root_opcode(rule: str) -> str:
    """Found without parsing the rule, which most runs never need to do."""
    return rule[rule.find("(") + 1 :].partition(" ")[0].rstrip(")").partition(".")[0]


def _user_statements(file: str, sets: dict[str, str]) -> list[Statement]:
    try:
        with open(file, encoding="utf-8-sig") as stream:
            found = statements(stream.read(), file, sets)
    except UnicodeDecodeError:
        raise CompileError("a file of rules must be UTF-8 text", file) from None
    for statement in found:
        if statement.text.partition(" ")[0] in ("inst", "pseudo", "meanings"):
            raise statement.error("a user's file has rules and helpers; only a target declares instructions")
    return found


class RuleBook:
    """The instructions, helpers and rules of some files."""

    def __init__(self, registers: Registers, dialect: Dialect, files: list[str]) -> None:
        self.helpers = Helpers()
        self.rules: dict[str, dict[str, list[Statement]]] = {stage: {} for stage in STAGES}  # Then by root opcode.
        self.later: dict[str, list[str]] = {}  # Files that are read when a root opcode, or an unknown one, is met.
        self.last: list[str] = []  # Files of instructions that only inline assembly has.
        self.isa = DeclaredSet(registers, dialect, self.read_all)
        self.meaning_modules: list[str] = []  # Their names are in scope in `means` lines.
        self.users: list[Statement] = []  # The rules of users' files.
        self.files_read: list[tuple[str, dict[str, str]]] = []  # Each with the sets that there were before it.
        self._compiled: dict[Statement, list[Rule]] = {}
        self._sets: dict[str, str] = {}
        for file in files:
            self._read(file)

    def _read(self, file: str) -> None:
        self.files_read.append((file, dict(self._sets)))
        self._add(read_statements(file, self._sets))

    def _add(self, new: list[Statement]) -> None:
        stages, module = ["select"], ""
        for statement in new:
            keyword, _, rest = statement.text.partition(" ")
            if keyword == "inst" or keyword == "pseudo":
                self.isa.declared[rest.split(None, 1)[0]] = statement
            elif keyword == "stage":
                stages = rest.split()
                if not stages or not all([stage in STAGES for stage in stages]):
                    raise statement.error(f"the stages are {', '.join(STAGES)}")
            elif keyword == "helpers":
                module = rest.strip()
            elif keyword == "meanings":
                self.meaning_modules.append(rest.strip())
            elif keyword in KINDS:
                self.helpers.declare(module, statement)
            else:
                for stage in stages:
                    self.rules[stage].setdefault(_root_opcode(rest), []).append(statement)

    def read_all(self) -> None:
        while self.later:
            for file in self.later.popitem()[1]:
                self._read(file)
        while self.last:
            self._read(self.last.pop(0))

    def with_file(self, file: str) -> RuleBook:
        """A new book with a user's rules, which are checked, after those of earlier users' files and before the rest.

        It shares this one's instructions. The modules of the file's helpers may lie beside it.
        """
        self.read_all()
        book = RuleBook(self.isa.registers, self.isa.dialect, [])
        book.isa, book.meaning_modules, book._sets = self.isa, self.meaning_modules, dict(self._sets)
        book.helpers.declared = dict(self.helpers.declared)
        book._add(_user_statements(file, book._sets))
        added = [each for by_root in book.rules.values() for group in by_root.values() for each in group]
        book.users = self.users + list(dict.fromkeys(added))
        book.helpers.load([name for name in book.helpers.declared if name not in self.helpers.declared], file)
        for stage, by_root in book.rules.items():
            for group in by_root.values():
                book._check_group(group)
            for root, group in self.rules[stage].items():
                earlier = [each for each in group if each in self.users]
                by_root[root] = earlier + by_root.get(root, []) + group[len(earlier) :]
        return book

    def compile(self, statement: Statement) -> list[Rule]:
        if statement not in self._compiled:
            text = RuleText(statement)
            patterns = variants(parse_term(text.pattern, statement), self._scope(statement, text), text.pattern)
            self._compiled[statement] = [Rule(pattern, text, self._scope(statement, text)) for pattern in patterns]
        return self._compiled[statement]

    def _scope(self, statement: Statement, text: RuleText) -> Scope:
        return Scope(statement, self.isa, self.helpers, type_named(text.types))

    def check(self) -> None:
        """Compiles everything now, so that any fault in a file is raised."""
        self.read_all()
        for name in self.isa.declared:
            self.isa.find(name)
        for name in self.helpers.declared:
            self.helpers.find(name)
        for by_root in self.rules.values():
            for group in by_root.values():
                self._check_group(group)

    def _check_group(self, group: list[Statement]) -> None:
        """For the rules of one opcode. It refuses one that an earlier one always takes the place of."""
        covered: set[str] = set()
        for statement in group:
            rule, types = self.compile(statement)[0], RuleText(statement).types.split("|")
            for variant in self.compile(statement):
                variant.output()
            for code in rule.scope.codes:
                code.check()
            if "_" in covered or covered.issuperset(types):
                raise statement.error("an earlier rule matches all that this one does")
            if rule.total:
                covered.update(types)
