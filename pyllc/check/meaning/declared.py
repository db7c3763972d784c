"""Compiles the `means` lines of a declaration into a function. docs/rules.md has their language."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from pyllc.check.meaning.generic import Meaning
from pyllc.check.meaning.vocabulary import VOCABULARY, public_names
from pyllc.mir.machine import Registers
from pyllc.mir.opcodes import Opcode
from pyllc.rules.book import RuleBook


def namespace_of(book: RuleBook) -> dict[str, Any]:
    """All that the `means` lines of a book can see."""
    names = dict(VOCABULARY)
    for module in book.meaning_modules:
        names.update(public_names(import_module(module)))
    return names


def implicit(names: list[str], registers: Registers) -> list[str]:
    """The registers among the names of a `reads=` or `writes=` tag. The rest is state that no meaning sees."""
    return [name for name in names if registers.has(name)]


def compile_meaning(op: Opcode, book: RuleBook, namespace: dict[str, Any]) -> Meaning:
    """A function of the world, the instruction and the operands' values, as those of `generic` are.

    A real instruction's also takes the registers that it `reads`, and gives a list: its results, and then the registers
    that it `writes`, with None for those that it does not assign.
    """
    if op.generic:
        parameters, _, result = op.meaning.partition(":")
        body = ["T = I.defs[0].ty if I.defs else None", f"return {result}"]
    else:
        reads, writes = implicit(op.reads, book.isa.registers), implicit(op.writes, book.isa.registers)
        parameters = ", ".join([use.name for use in op.uses] + reads)
        results = ", ".join([result.name for result in op.defs] + writes)
        body = [*[f"{name} = None" for name in writes if name not in reads], op.meaning, f"return [{results}]"]
    statement = book.isa.declared[op.name]
    source = "\n    ".join([f"def meaning(W, I, {parameters}):", "M = W.machine", *body])
    try:
        code = compile(source, statement.origin, "exec")
    except SyntaxError as error:
        raise statement.error(f"the `means` of {op.name} is not Python: {error.msg}") from None
    defined: dict[str, Meaning] = {}
    exec(code, namespace, defined)
    return defined["meaning"]
