"""Machine IR that is made up as it is looked at, so that one run of a rule stands for all code that it could match.

A register's definition is open until something asks for it. Then the case decides: `made_by` has two outcomes, and
`inst.op` one for each opcode that can give the type. A register whose operands nobody reads may hold anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Final, cast

from pyllc.check.prove.cases import Case, Excluded
from pyllc.check.prove.forms import Constant, Spec
from pyllc.check.prove.subject import Shape, Subject
from pyllc.check.prove.surroundings import LazyFunction, LazyGlobal, LazyMachine, LazyMemory, LazySymbol
from pyllc.mir import flags
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, JumpTable, Operand, Reg
from pyllc.mir.fold import pack
from pyllc.mir.inserter import note_constant
from pyllc.mir.memory import Memory
from pyllc.mir.numbers import Number
from pyllc.mir.opcodes import Bank, Opcode, RegClass
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.stages import LEGALIZED
from pyllc.mir.types import LLT, UNTYPED
from pyllc.support.errors import CompileError

DEEPEST: Final = 6  # Definitions below the root. A walk that goes further makes the proof incomplete.
LEAVES: Final = (G.CONSTANT, G.UNDEF)
MOST_USES: Final = 255
LONGEST_TABLE: Final = 1 << 28
WRAPPING: Final = flags.NSW | flags.NUW
FLOAT_FLAGS: Final = flags.NNAN | flags.NSZ | flags.CONTRACT
FLAGS: Final = {
    **dict.fromkeys([G.ADD, G.SUB, G.MUL, G.SHL], WRAPPING),
    **dict.fromkeys([G.LSHR, G.ASHR, G.UDIV, G.SDIV], flags.EXACT),
    G.OR: flags.DISJOINT,
}


class Graph:
    """The code of one case. If it is `legal`, it has only what the legalizer leaves."""

    def __init__(self, case: Case, subject: Subject, legal: bool, deepest: int = DEEPEST) -> None:
        self.case = case
        self.subject = subject
        self.legal = legal
        self.deepest = deepest
        self.machine = LazyMachine(case, subject.richest.machine)
        self.fn = LazyFunction(case, self.machine, subject.layout)
        if legal:
            self.fn.stage = LEGALIZED
        self.ruled_out: set[Opcode] = set()  # It has none of these.
        self.root: Instr | None = None
        self.regs: list[LazyReg] = []
        self.instrs: list[LazyInstr] = []  # Those whose operands have been read.
        self.facts: list[Callable[[Callable[[Reg], Number]], Number]] = []  # Of values, which each is given a way to.
        self.answers: dict[object, object] = {}  # What helpers with contracts have said.
        self.finished = False  # Once it is, nothing more is decided: no further flag is set, and no opcode is found.

    def new_reg(self, like: LLT | RegClass, depth: int = 0, user: Instr | None = None) -> LazyReg:
        self.regs.append(LazyReg(self, like, depth, user))
        return self.regs[-1]

    def new_root(self, op: Opcode, ty: LLT) -> LazyInstr:
        """An instruction whose first register has this type. With none, a result is in the class of the flags."""
        classes = self.machine.registers.classes.values()
        like = next(cls for cls in classes if not cls.size) if ty is UNTYPED and op.results else ty
        root = self.new_reg(like).inst if op.results else LazyInstr(self, [], ty, 0)
        root.op, root.block = op, self.fn.entry
        self.root = root
        return root

    def unread(self) -> list[LazyInstr]:
        """The instructions of which only the opcode is known. Until their operands are read, they give anything."""
        instrs = {reg.number: reg.inst for reg in self.regs}.values()
        return [each for each in instrs if not each.is_read and vars(each).get("op", G.COPY) not in (G.COPY, G.UNDEF)]

    def operand(self, spec: Spec, user: LazyInstr, earlier: list[Operand]) -> Operand:
        case = self.case
        if isinstance(spec, LLT | RegClass):
            twins = [each for each in earlier if isinstance(each, Reg) and each.ty is spec]
            if case.concrete and twins and not case.pick(range(8)):
                return case.pick(twins)
            return self.new_reg(spec, user.depth + 1, user)
        if isinstance(spec, Constant):
            reg = self.new_reg(spec.ty, user.depth + 1, user)
            reg.inst.op, reg.inst.is_splat, reg.inst.lane = G.CONSTANT, True, self.number_in(spec.values)
            return reg
        if isinstance(spec, range):
            return cast(int, self.number_in(spec))
        if isinstance(spec, tuple):
            return case.pick(spec)
        if spec is tuple:
            assert isinstance(earlier[0], Reg)
            return cast(tuple[int, ...], case.mask(user.subject_type.lanes, earlier[0].ty.lanes))
        named = self._named(spec)
        if isinstance(named, LazySymbol) and user.op is G.TLS_ADDRESS:
            named.target = LazyGlobal(case, named.name)
        return named

    def number_in(self, values: range) -> Number:
        return self.case.number("k", 0, (values[-1] - values.start) // values.step) * values.step + values.start

    def _named(self, kind: type) -> Operand:
        if kind is Symbol:
            self.fn.reg_count += 1
            return LazySymbol(self.case, f"g{self.fn.reg_count}", self.subject.word.bits)
        if kind is StackObject:
            return self.fn.new_stack_object("local", 64, 1)
        if kind is JumpTable:
            return self.fn.new_table(cast(list[Block], range(LONGEST_TABLE)))  # Only its length is read.
        return self.fn.new_block()


class LazyReg(Reg):
    """Two of these are one register if `==` has said so, and then they share their fields. `is` cannot tell."""

    def __init__(self, graph: Graph, like: LLT | RegClass, depth: int, user: Instr | None) -> None:
        self.graph = graph
        self.number = graph.fn.reg_count
        graph.fn.reg_count += 1
        self.cls = like if isinstance(like, RegClass) else None
        self.ty = like if isinstance(like, LLT) else like.types[0] if like.types else UNTYPED
        self.physical, self.unit, self.name, self.replacement = False, -1, "", None
        self.use_list = [] if user is None else [user]
        self.inst: LazyInstr = LazyInstr(graph, [self], self.ty, depth)
        self.others: set[int] = set()  # The numbers of the registers that it is known not to be.

    def made_by(self, op: Opcode) -> Instr | None:
        return self.inst if self.inst.is_a(op) else None

    @property
    def undefined(self) -> bool:
        return self.inst.is_a(G.UNDEF)

    @cached_property
    def constant(self) -> bool:  # type: ignore[override]
        return self.inst.is_a(G.CONSTANT) and self.inst.is_splat

    @cached_property
    def value(self) -> Number:  # type: ignore[override]
        return self.inst.imm(0) & self.ty.mask if self.inst.is_a(G.CONSTANT) else 0

    @cached_property
    def bank(self) -> Bank:  # type: ignore[override]
        lowering = self.graph.subject.richest.lowering
        if self.cls is not None:
            return self.cls.bank
        banks = [lowering.float_bank] if self.ty.vector else [lowering.general_bank, lowering.float_bank]
        return self.graph.case.pick(list(dict.fromkeys(banks)))

    @cached_property
    def uses(self) -> Number:  # type: ignore[override]
        return self.graph.case.number("uses", len(self.use_list), MOST_USES)

    @cached_property
    def _other_users(self) -> list[Instr]:
        """One instruction that no rule knows stands for them all."""
        return [Instr(G.COPY, [Reg(-1, self.ty)], [self], self.graph.fn.entry)] if self.graph.case.flip() else []

    def users(self) -> list[Instr]:
        return self.use_list + self._other_users

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LazyReg) or other.ty is not self.ty or other.cls is not self.cls:
            return False
        if other.number == self.number:
            return True
        known_apart = other.number in self.others or self.number in other.others
        if self.graph.finished or known_apart or self.depends_on(other) or other.depends_on(self):
            return False
        if not self.graph.case.flip():
            self.others.add(other.number)
            return False
        kept, merged = (other, self) if other.inst.is_read and not self.inst.is_read else (self, other)
        kept.absorb(merged)
        return True

    def depends_on(self, other: LazyReg) -> bool:
        operands = self.inst.regs() if self.inst.is_read else []
        return any([isinstance(each, LazyReg) and (each.number == other.number or each.depends_on(other))
                    for each in operands])  # fmt: skip

    def absorb(self, other: LazyReg) -> None:
        """Makes another register this one. The case is excluded if what is known of the two does not agree."""
        self.inst.absorb(other.inst)
        mine, theirs = vars(self), vars(other)
        for name in ("bank", "uses"):
            if name in theirs and mine.setdefault(name, theirs[name]) != theirs[name]:
                raise Excluded
        self.others |= other.others
        for twin in [reg for reg in self.graph.regs if vars(reg) is theirs]:
            twin.__dict__ = mine


class LazyInstr(Instr):
    def __init__(self, graph: Graph, defs: list[Reg], subject_type: LLT, depth: int) -> None:
        self.graph = graph
        self.defs = defs
        self.subject_type = subject_type
        self.depth = depth
        self.ruled_out = set(graph.ruled_out)
        self.attached, self.prev, self.debug_loc, self.origin = True, None, None, ""

    @property
    def is_read(self) -> bool:
        """Whether its operands have been decided."""
        return "args" in vars(self)

    def _open_among(self, opcodes: Iterable[Opcode]) -> list[Opcode]:
        """Those that it may yet have."""
        graph = self.graph
        giving = graph.subject.giving(self.subject_type, graph.legal)
        found = [op for op in opcodes if op in giving and op not in self.ruled_out]
        leaves = [op for op in found if op in LEAVES]
        if self.depth < graph.deepest or leaves == found:
            return found
        graph.case.cut_short = f"it walks the graph without bound, and is proved to a depth of {graph.deepest}"
        return leaves

    def is_a(self, op: Opcode) -> bool:
        if "op" not in vars(self) and not self.graph.finished and self._open_among([op]):
            if self.graph.case.flip():
                self.op = op
            else:
                self.ruled_out.add(op)
        return vars(self).get("op") is op

    @cached_property
    def op(self) -> Opcode:  # type: ignore[override]
        """A copy stands for all that has no form: a target's instruction, an intrinsic, a call."""
        others = [op for op in self._open_among(self.graph.subject.opcodes) if op is not G.COPY]
        return self.graph.case.pick([G.COPY, *others])

    @cached_property
    def shape(self) -> Shape:
        return self.graph.case.pick(self.graph.subject.shapes(self.op, self.subject_type, self.graph.legal))

    @cached_property
    def is_splat(self) -> bool:
        """Of a constant: whether its lanes are known to be equal."""
        return not self.subject_type.vector or self.graph.case.flip()

    @cached_property
    def lane(self) -> Number:
        return self.graph.case.number("k", 0, self.subject_type.mask)

    @cached_property
    def args(self) -> list[Operand]:  # type: ignore[override]
        args: list[Operand] = []
        if self.op is G.CONSTANT and self.is_splat:
            args.append(pack([self.lane] * self.subject_type.lanes, self.subject_type))
        else:
            for spec in self.shape.form:
                args.append(self.graph.operand(spec, self, args))
        self.args = args
        self.graph.instrs.append(self)
        if self.op is not G.CONSTANT and self.shape.handler is not None and not self._is_kept():
            raise Excluded
        return args

    def _is_kept(self) -> bool:
        """Whether the target's own code for legalizing it leaves it as it is."""
        assert self.shape.handler is not None
        try:
            result = self.shape.handler(_NoBuilder(self.graph.machine), self)
        except CompileError:
            return False
        return bool(self.defs) and result is self.dest

    @cached_property
    def mem(self) -> Memory | None:  # type: ignore[override]
        touches_memory = self.op.loads or self.op.stores
        return LazyMemory(self.graph.case, self.shape.size, self.op.effects) if touches_memory else None

    @cached_property
    def flags(self) -> Number:  # type: ignore[override]
        is_float = any([letter.isupper() for letter in self.op.results + self.op.arguments])
        allowed = FLOAT_FLAGS if is_float else FLAGS.get(self.op, 0)
        return 0 if self.graph.finished or not allowed else self.graph.case.number("flags", 0, allowed) & allowed

    @cached_property
    def block(self) -> Block:  # type: ignore[override]
        fn = self.graph.fn
        return fn.entry if self.graph.finished or self.graph.case.flip() else Block(-1)

    @cached_property
    def next(self) -> Instr | None:  # type: ignore[override]
        """Nothing that touches memory lies between an instruction and the root."""
        return None if self is self.graph.root else self.graph.root

    def reads(self, reg: Reg) -> bool:
        return self.graph.case.flip() if self.op is G.PHI else any([each == reg for each in self.regs()])

    def absorb(self, other: LazyInstr) -> None:
        mine, theirs = vars(self), vars(other)
        self.ruled_out |= other.ruled_out
        for name in ("op", "shape", "is_splat", "args", "flags", "block"):
            if name in theirs and mine.setdefault(name, theirs[name]) != theirs[name]:
                raise Excluded
        if mine.get("op") in self.ruled_out:
            raise Excluded


class _NoBuilder:
    """For a legalizer's handler. One that builds anything is replacing its instruction, which is then not legal."""

    def __init__(self, machine: LazyMachine) -> None:
        self.machine = machine

    def __getattr__(self, name: str) -> Any:
        raise Excluded


class Recorder(Builder):
    """A builder that keeps a list of what it is given. It does not simplify: that is proved by itself."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.fn)
        self.built: list[Instr] = []

    def at(self, inst: Instr) -> None:
        """Where an instruction goes is not part of a proof."""

    def insert(self, inst: Instr) -> None:
        self.built.append(inst)
        inst.attached = True
        for reg in inst.defs:
            if not reg.physical:
                reg.inst = inst

    def bits(self, ty: LLT, bits: int) -> Reg:
        if bits < 0:
            return self.emit(G.UNDEF, [self.fn.new_reg(ty)], []).dest
        note_constant(self.emit(G.CONSTANT, [self.fn.new_reg(ty)], [bits]))
        return self.built[-1].dest

    def simplify(self, op: Opcode, ty: LLT, args: list[Operand]) -> Reg | None:
        return None
