"""R600's answers to the shared GlobalISel stages."""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT
from pyllc.rules.book import RuleBook
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel.calls import KernelConvention
from pyllc.targets.r600.isel.inline import Inliner
from pyllc.targets.r600.isel.intrinsics import find_intrinsic
from pyllc.targets.r600.isel.legality import declare_legality


class R600Lowering(Lowering):
    def __init__(self, book: RuleBook, features: frozenset[str]) -> None:
        super().__init__(book, declare_legality(features), KernelConvention())
        self.smallest_table = 0  # There is no indirect branch.

    def prepare(self, fn: Function, body: ir.Body) -> None:
        body.blocks = Inliner(fn.module).run(fn.source, body.blocks)
        body.keeps_alias_tags = False  # Two copies of a callee would share its scopes.

    def guard_address(self, b: Builder) -> Reg:
        raise unsupported("a stack protector (llvm.stackguard) on R600")

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return find_intrinsic(name)

    def is_fast(self, op: Opcode, ty: LLT) -> bool:
        """A multiply and an add are left apart, to become a MULADD_IEEE, which every GPU has."""
        return op is not G.FMA and self.legality.lookup(op, ty, ty).legal
