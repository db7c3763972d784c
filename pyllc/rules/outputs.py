"""Compiles a rule's output into a tree of emitters, and infers the register classes of sub-register operations."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.machine import SubregIndex
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.rules.emitters import Call, Computed, Emitter, Generic, Instruction, Named, Variable
from pyllc.rules.scope import TYPE, Scope, type_named
from pyllc.rules.source import Term

# The operations on sub-registers, with the number of their operands.
SUBREG_OPCODES: Final = {
    "INSERT_SUBREG": 3, "EXTRACT_SUBREG": 2, "SUBREG_TO_REG": 2, "COPY_TO_REGCLASS": 2, "IMPLICIT_DEF": 0,
}  # fmt: skip


def compile_output(term: Term, scope: Scope) -> Emitter:
    emitter = _leaf(term, scope) if term.items is None else _compound(term, term.items, scope)
    if term.name and emitter.cls is not None:
        scope.classes[term.name] = emitter.cls
    return Named(scope.bind(term.name), emitter) if term.name else emitter


def _leaf(term: Term, scope: Scope) -> Emitter:
    head, registers = term.head, scope.isa.registers
    if head.startswith("'"):
        return Emitter(term.word[1:])
    if head.startswith("{"):
        return Computed(scope.code(head[1:-1]))
    if head.startswith("%") and registers.has(head[1:]):
        return Emitter(registers[head[1:]], registers[head[1:]].cls)
    if head.lstrip("-")[:1].isdigit():
        return Emitter(int(head, 0))
    return Variable(scope.variable(head), scope.classes.get(head))


def _compound(term: Term, terms: list[Term], scope: Scope) -> Emitter:
    name, _, result = term.head.partition(".")
    if name in SUBREG_OPCODES:
        return _subregister(term, terms, scope)
    items = [compile_output(item, scope) for item in terms]
    if name == "do":
        return Call(None, items)
    if name[0].islower():
        helper, fixed = scope.helper(term.head, "emitter", len(items))
        return Call(helper.value, [*[Emitter(value) for value in fixed], *items])
    op = scope.opcode(name)
    if op is G.REG_SEQUENCE:
        return Instruction(op, [_class_named(term.qualifiers[0] if term.qualifiers else "", scope)], 0, items)
    if op.generic:
        return _generic(term, op, items, scope)
    if len(items) != len(op.uses):
        raise scope.statement.error(f"{name} takes {len(op.uses)} operands")
    emitter = Instruction(op, [role.cls for role in op.defs if role.cls is not None], int(result or "0"), items)
    if len(op.defs) > 1 and not result:
        emitter.cls = None
    return emitter


def _generic(term: Term, op: Opcode, items: list[Emitter], scope: Scope) -> Emitter:
    """Its type is the rule's, unless a qualifier names another, or a variable that has it."""
    if "*" not in op.arguments and len(items) != len(op.arguments):
        raise scope.statement.error(f"{op.name} takes {len(op.arguments)} operands")
    if not term.qualifiers:
        return Generic(op, None, TYPE, items)
    ty = type_named(term.qualifiers[0])
    return Generic(op, ty, TYPE if ty is not None else scope.variable(term.qualifiers[0]), items)


def _class_named(name: str, scope: Scope) -> RegClass:
    if name not in scope.isa.registers.classes:
        raise scope.statement.error(f"unknown register class '{name}'")
    return scope.isa.registers.classes[name]


def _in_class(value: Emitter, cls: RegClass) -> Emitter:
    return value if isinstance(value, Instruction) and value.cls is cls else Instruction(G.COPY, [cls], 0, [value])


def _subregister(term: Term, terms: list[Term], scope: Scope) -> Emitter:
    name, fail = term.head, scope.statement.error
    if len(terms) != SUBREG_OPCODES[name]:
        raise fail(f"{name} takes {SUBREG_OPCODES[name]} operands")
    if name == "IMPLICIT_DEF":
        return Instruction(G.IMPLICIT_DEF, [_whole_class(term, None, None, scope)], 0, [])
    if name == "COPY_TO_REGCLASS":
        return _in_class(compile_output(terms[0], scope), _class_named(terms[1].word, scope))
    index = scope.isa.registers.subregs.get(terms[-1].word)
    if index is None:
        raise fail(f"unknown sub-register index '{terms[-1].word}'")
    if name != "EXTRACT_SUBREG":
        return _insertion(term, terms, index, scope)
    source = compile_output(terms[0], scope)
    if source.cls is not None and not index.fits(source.cls):
        raise fail(f"the class {source.cls.name} has no sub-register {index.name}")
    return Instruction(G.EXTRACT_SUBREG, [index.cls], 0, [source, Emitter(index.name)])


def _insertion(term: Term, terms: list[Term], index: SubregIndex, scope: Scope) -> Emitter:
    """`(INSERT_SUBREG whole part index)` or `(SUBREG_TO_REG part index)`."""
    name, fail, label = term.head, scope.statement.error, Emitter(index.name)
    blank = name == "SUBREG_TO_REG" or terms[0].word == "IMPLICIT_DEF"
    outer = None if blank else compile_output(terms[0], scope)
    part = compile_output(terms[-2], scope)
    if isinstance(part, Instruction) and part.cls is None:
        raise fail(f"cannot infer a class: {part.op.name} does not have exactly one result")
    if part.cls is not None and (part.cls.bank is not index.cls.bank or part.cls.size != index.cls.size):
        raise fail(f"a value of class {part.cls.name} does not fit the sub-register {index.name}")
    whole = _whole_class(term, None if outer is None else outer.cls, index, scope)
    if name == "SUBREG_TO_REG":
        return Instruction(G.SUBREG_TO_REG, [whole], 0, [part, label])
    if not blank and index.cls.size * whole.width != whole.size:
        raise fail(f"writing {index.name} would not keep the rest of its register: insert it into an IMPLICIT_DEF")
    base = Instruction(G.IMPLICIT_DEF, [whole], 0, []) if outer is None else _in_class(outer, whole)
    return Instruction(G.INSERT_SUBREG, [whole], 0, [base, part, label])


def _whole_class(term: Term, given: RegClass | None, index: SubregIndex | None, scope: Scope) -> RegClass:
    """The class given, or else the largest that supports both the value's type and the index."""
    registers, word = scope.isa.registers, "".join(term.qualifiers)
    given = registers.classes.get(word, given)
    if given is not None:
        if index is not None and not index.fits(given):
            raise scope.statement.error(f"the class {given.name} has no sub-register {index.name}")
        return given
    ty = type_named(word) or scope.ty
    if ty is None:
        raise scope.statement.error(f"cannot infer a class: {term.head} has no single type")
    fitting = [cls for cls in registers.classes.values() if ty in cls.types and (index is None or index.fits(cls))]
    if not fitting:
        needs = "" if index is None else f" and has the sub-register {index.name}"
        raise scope.statement.error(f"cannot infer a class: none holds {ty.name}{needs}")
    return max(fitting, key=lambda cls: len(cls.order))
