"""The lines of a kernel, as fragments."""

from __future__ import annotations

import struct

from pyllc.mc.dialect import Dialect
from pyllc.mc.expressions import Term, wrapped
from pyllc.mc.fragments import Code, Composite, Fragment, Value
from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.mc.encode import words
from pyllc.targets.r600.mc.instructions import Alu, Fetch, Flow


class Operation(Composite):
    def __init__(self, instruction: Alu | Fetch | Flow, gpu: Gpu, note: str) -> None:
        super().__init__(note)
        self.instruction = instruction
        self.gpu = gpu

    def text(self) -> str:
        indent = "\t" if isinstance(self.instruction, Flow) else "\t  "
        return indent + self.instruction.text

    def parts(self) -> list[Fragment]:
        return [Code(b"".join([word.to_bytes(4, "little") for word in words(self.instruction, self.gpu)]))]


class ClauseStart(Composite):
    def __init__(self, kind: str, address: int) -> None:
        super().__init__("")
        self.kind = kind
        self.address = address

    def text(self) -> str:
        return f"\t{self.kind} clause starting at {self.address}:"

    def parts(self) -> list[Fragment]:
        return []


class Literals(Composite):
    """Two of those that follow a group."""

    def __init__(self, terms: list[Term], dialect: Dialect) -> None:
        super().__init__("")
        self.terms = terms
        self.dialect = dialect

    def text(self) -> str:
        return "\t" + ", ".join([self._literal(term) for term in self.terms])

    def _literal(self, term: Term) -> str:
        if not isinstance(term, int):
            return f"@{self.dialect.term(term)}"
        (as_float,) = struct.unpack("<f", term.to_bytes(4, "little"))
        return f"{wrapped(term, 32)}({as_float:e})"

    def parts(self) -> list[Fragment]:
        return [Value(4, term) for term in self.terms]
