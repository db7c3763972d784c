"""The legalizer. Needs generic machine IR; leaves only what the target declares legal, in types that registers hold.

Blocks are visited in reverse post-order, and each new instruction is legalized as it is built, so an instruction's
operands are always done before it. Only the operands of phis wait until the end.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.isel.legality import Action
from pyllc.isel.legalize import (
    atomics,
    bitcasts,
    floats,
    libcalls,
    lower,
    memory,
    narrow,
    shuffles,
    transfers,
    vectors,
    widen,
)
from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import LEGAL, NARROW, PAD, SCALARIZE, SPLIT, WIDEN
from pyllc.isel.refusals import refusal
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import reverse_post_order
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.dce import remove_dead_code
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT


def legalize(fn: Function, target: Lowering) -> None:
    legalizer = Legalizer(fn, target)
    for inst in [inst for block in reverse_post_order(fn) for inst in block.instrs()]:
        legalizer.legalize(inst)
    legalizer.finish()
    remove_dead_code(fn)


def _branch(b: Expander, i: Instr) -> None:
    b.emit(G.BRCOND, [], [widen.boolean(b, i.reg(0), i.reg(0).ty), i.args[1]])


def _freeze(b: Expander, i: Instr) -> Reg:
    return b.plans.assemble(b, i.ty, [b.unary(G.FREEZE, leaf) for leaf in b.plans.disassemble(b, i.reg(0))])


# The expansions that deal with every type by themselves.
_GROUPS: Final[list[tuple[list[Opcode], Callable[[Expander, Instr], Reg | None]]]] = [
    ([G.LOAD, G.ZEXTLOAD, G.SEXTLOAD], memory.load),
    ([G.STORE], memory.store),
    ([G.MEMCPY, G.MEMMOVE, G.MEMSET], transfers.transfer),
    ([G.DYN_STACKALLOC], memory.allocate),
    ([G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMICRMW, G.ATOMIC_CMPXCHG], atomics.expand),
    ([G.BUILD_VECTOR], vectors.build),
    ([G.CONCAT_VECTORS], vectors.concatenate),
    ([G.EXTRACT_SUBVECTOR], vectors.subvector),
    ([G.EXTRACT_VECTOR_ELT], vectors.extract),
    ([G.INSERT_VECTOR_ELT], vectors.insert),
    ([G.SHUFFLE_VECTOR], shuffles.shuffle),
    ([G.VECREDUCE], vectors.reduce),
    ([G.BITCAST], bitcasts.bitcast),
    ([G.MERGE_VALUES], bitcasts.merge),
    ([G.UNMERGE_VALUES], bitcasts.unmerge),
    ([G.BRCOND], _branch),
    ([G.FREEZE], _freeze),
]
STRUCTURAL: Final = {op: function for ops, function in _GROUPS for op in ops}
CASTS: Final = (G.ANYEXT, G.ZEXT, G.SEXT, G.TRUNC)


class Legalizer(Expander):
    """A builder that legalizes what it is given to insert."""

    def __init__(self, fn: Function, target: Lowering) -> None:
        super().__init__(fn, target)
        self.eager = True  # Whether new instructions are legalized at once.
        self.created: list[Instr] | None = None  # Where the combiner hears of them.
        self._phis: list[tuple[Instr, list[Instr]]] = []
        self._blocks = len(fn.blocks)

    def insert(self, inst: Instr) -> None:
        if not self.eager or not self._replace(inst, self.legality.action(inst)):
            self._keep(inst)

    def _keep(self, inst: Instr) -> None:
        super().insert(inst)
        if self.created is not None:
            self.created.append(inst)

    def legalize(self, inst: Instr) -> bool:
        """Legalizes an instruction that is in its block. Gives whether it was replaced."""
        action = self.legality.action(inst)
        if action.legal or not inst.attached:
            return False
        if self.created is not None and inst.op is not G.PHI:
            for reg in inst.regs():
                if reg.inst is not None and not self.plans.holds(reg.ty):
                    self.legalize(reg.inst)
        self.at(inst)
        self.origin = inst.origin
        same = self.simplify(inst.op, inst.ty, inst.args) if len(inst.defs) == 1 else None
        if same is not None:
            inst.dest.replace_with(same)
        elif not self._replace(inst, action):
            return False
        if inst.op is not G.PHI:
            inst.erase()
        return True

    def phi(self, ty: LLT, incoming: list[Operand]) -> Instr:
        """A new phi waits like one of an illegal type, so that nothing is concluded from a part of its operands."""
        phi = Instr(G.PHI, [self.fn.new_reg(ty)], incoming, self.block)
        self._keep(phi)
        self._split_phi(phi)
        return phi

    def _split_phi(self, phi: Instr) -> None:
        """Makes an empty phi for each register of its value. `finish` gives them their operands."""
        block, before = self.block, self.before
        leaves = [Instr(G.PHI, [self.fn.new_reg(ty)], [], block) for ty in self.plans.leaf_types(phi.ty)]
        self.before = phi
        for leaf in leaves:
            self._keep(leaf)
        self._phis.append((phi, leaves))
        self.block, self.before = self.fn.entry, self.fn.entry.first  # The artifacts will die, so any place will do.
        phi.dest.replace_with(self.plans.assemble(self, phi.ty, [leaf.dest for leaf in leaves]))
        self.block, self.before = block, before

    def finish(self) -> None:
        """Completes the phis, and brings the edges up to date if expansions have made blocks."""
        for phi, leaves in self._phis:
            for index in range(0, len(phi.args), 2):
                for leaf, value in zip(leaves, self.plans.disassemble(self, phi.reg(index)), strict=True):
                    leaf.add_arg(value)
                    leaf.add_arg(phi.args[index + 1])
            phi.erase()
        self._phis = []
        if len(self.fn.blocks) != self._blocks:
            self.fn.update_edges()
            self._blocks = len(self.fn.blocks)

    def _replace(self, i: Instr, action: Action) -> bool:
        """Builds what takes an instruction's place, unless it is to stay."""
        if action.legal or (action.kind == "plan" and self._is_artifact(i)):
            return False
        if i.op is G.PHI:
            self._split_phi(i)
            return True
        result = self.expand(i, action)
        if i.defs:
            assert result is not None
            if result is i.dest:
                return False
            i.dest.replace_with(result)
        return True

    def _is_artifact(self, i: Instr) -> bool:
        """Whether it defines its value as the type's plan does. It stays until its users have taken it apart."""
        return bool(i.defs) and i.op is not G.COPY and self.plans.of(i.ty).made(i)

    def expand(self, i: Instr, action: Action) -> Reg | None:
        """Carries out an action. The target's choice may not apply, and `default` then decides."""
        if action.handler is not None:
            return action.handler(self, i)
        if action.kind == "scalarize" and i.op.lanewise:
            return vectors.scalarize(self, i)
        if action.ty is not None:
            return self._widen(i, action.ty)
        if action.kind == "libcall" and i.op.pure:
            return libcalls.call(self, i) or self.default(i)
        return self.default(i)

    def default(self, i: Instr) -> Reg | None:
        """What becomes of an instruction for which the target has no way of its own."""
        structural = STRUCTURAL.get(i.op)
        if structural is not None:
            return structural(self, i)
        if not i.op.lanewise:
            raise refusal(i)
        second = i.ty if i.op.second < 0 else i.reg(i.op.second).ty
        kinds = (self.plans.of(i.ty).kind, self.plans.of(second).kind)
        kind = max(kinds[0], kinds[1])
        if kind == SCALARIZE:
            return vectors.scalarize(self, i)
        if kind == PAD or kind == SPLIT:
            return vectors.pad(self, i) if kind == PAD else vectors.split(self, i)
        result = floats.expand(self, i) if _is_float(i.op) else self._integer(i, kinds[0], kinds[1])
        if result is None:
            result = vectors.scalarize(self, i) if i.ty.vector else libcalls.call(self, i)
        if result is None and i.op.slow:
            return lower.division_loop(self, i)
        if result is None:
            raise refusal(i)
        return result

    def _integer(self, i: Instr, first: int, second: int) -> Reg | None:
        """For an integer operation, by the kinds of plan of its two types."""
        op = i.op
        if op is G.ICMP:
            if second == NARROW:
                return narrow.compare(self, i)
            mask_differs = i.ty.vector and i.ty is not i.reg(1).ty
            return widen.compare(self, i) if first != LEGAL or second == WIDEN or mask_differs else None
        if WIDEN in (first, second):
            if op in CASTS:
                return widen.convert(self, i)
            return widen.select(self, i) if op is G.SELECT else self._widen(i, self.plans.of(i.ty).part)
        result = narrow.narrow(self, i) if NARROW in (first, second) else None
        if result is None and op in CASTS and i.ty.vector:
            return _convert_in_steps(self, i)
        return result or lower.lower(self, i)

    def _widen(self, i: Instr, ty: LLT) -> Reg | None:
        if _is_float(i.op):
            return floats.promote(self, i, ty.lane_bits)
        return widen.widen(self, i, ty) or lower.lower(self, i)


def _convert_in_steps(b: Expander, i: Instr) -> Reg | None:
    """A vector's lanes are doubled or halved one step at a time."""
    x = i.reg(0)
    step = x.ty.with_lane_bits(x.ty.lane_bits // 2 if i.op is G.TRUNC else x.ty.lane_bits * 2)
    return None if step is i.ty else b.make(i.op, i.ty, [b.make(i.op, step, [x])])


def _is_float(op: Opcode) -> bool:
    return op.results == "A" or op.arguments.endswith("B") or op is G.LIBM
