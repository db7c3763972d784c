"""Compiles a rule's pattern into a tree of matchers."""

from __future__ import annotations

from itertools import product

from pyllc.mir import generic as G
from pyllc.mir.opcodes import Bank
from pyllc.mir.types import LLT
from pyllc.rules.matchers import Bind, Constant, Extractor, Matcher, Number, Operation, Qualified, Same, Word
from pyllc.rules.scope import Scope, type_named
from pyllc.rules.source import Term


def opcode_name(term: Term) -> str:
    return term.head.rstrip("!").partition(".")[0]


def _is_constant(term: Term) -> bool:
    return term.head in ("const", "signed") or term.head.lstrip("-")[:1].isdigit()


def _is_plain(term: Term) -> bool:
    return term.items is None and not term.qualifiers and not _is_constant(term)


def variants(term: Term, scope: Scope, text: str) -> list[Term]:
    """The pattern with the operands of commuting opcodes in each order that can match something new."""
    if term.items is None:
        return [term]
    choices = [variants(item, scope, text) for item in term.items]
    found = [term]
    if any([len(choice) > 1 for choice in choices]):
        found = [Term(term.word, list(items), term.name) for items in product(*choices)]
    commutes = term.head[0].isupper() and scope.opcode(opcode_name(term)).commutes and len(term.items) == 2
    if commutes and _order_matters(term.items[0], term.items[1], text):
        found += [Term(term.word, (each.items or [])[::-1], term.name) for each in found]
    return found


def _order_matters(a: Term, b: Term, text: str) -> bool:
    """A constant is always on the right, and two variables that appear nowhere else match either way round."""
    words = text.replace(")", " ").split()
    free = all([_is_plain(term) and words.count(term.word) == 1 for term in (a, b)])
    return not _is_constant(b) and a.key != b.key and not free


def compile_operation(term: Term, scope: Scope) -> Operation:
    op = scope.opcode(opcode_name(term))
    items = term.items or []
    rest = bool(items) and items[-1].word == "..."
    if not op.generic or not (rest or "*" in op.arguments or len(items) == len(op.arguments)):
        raise scope.statement.error(f"{op.name} is not a generic opcode with {len(items)} operands")
    size = int(term.head.rstrip("!").partition(".")[2] or "0")
    inner = [compile_pattern(item, scope) for item in (items[:-1] if rest else items)]
    return Operation(op, term.head.endswith("!"), size, inner, rest)


def compile_pattern(term: Term, scope: Scope) -> Matcher:
    if not term.name:
        return _qualify(term, _unqualified(term, scope), scope)
    index = scope.bind(term.name)
    return Bind(index, _qualify(term, _unqualified(term, scope), scope))


def _unqualified(term: Term, scope: Scope) -> Matcher:
    head = term.head
    if term.items is None:
        if head == "_":
            return Matcher()
        if head.startswith("'"):
            return Word(head[1:].split("|"))
        if _is_constant(term):
            return Number(int(head, 0))
        return Same(scope.variables[head]) if head in scope.variables else Bind(scope.bind(head), None)
    if head == "undef":
        return Operation(G.UNDEF, False, 0, [], False)
    if head[0].isupper():
        return compile_operation(term, scope)
    items = [compile_pattern(item, scope) for item in term.items]
    if _is_constant(term):
        return Constant(head == "signed", items[0])
    helper, fixed = scope.helper(head, "extractor", 1)
    if len(items) > len(helper.results):
        raise scope.statement.error(f"{helper.name} gives ({', '.join(helper.results)})")
    return Extractor(helper.value, fixed, items)


def _qualify(term: Term, inner: Matcher, scope: Scope) -> Matcher:
    """Qualifiers are types, banks and classes; a class stands for its bank and its types."""
    registers = scope.isa.registers
    types: list[LLT] = []
    bank: Bank | None = None
    for qualifier in term.qualifiers:
        for word in qualifier.split("|"):
            ty = type_named(word)
            if ty is not None:
                types.append(ty)
            elif word in registers.banks:
                bank = registers.banks[word]
            elif word in registers.classes:
                cls = scope.classes[term.name or term.head] = registers.classes[word]
                bank = cls.bank
                types = types + cls.types
            else:
                raise scope.statement.error(f"'{word}' is no type, bank or register class")
    return Qualified(types, bank, inner) if term.qualifiers else inner
