"""A function in machine IR, with its frame and its read-only data."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.mir import generic as G
from pyllc.mir.code import UNKNOWN_PROBABILITY, Block, Instr, JumpTable, Operand, Reg
from pyllc.mir.debug.info import FunctionDebug
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import PoolEntry, StackObject, Symbol
from pyllc.mir.stages import TRANSLATED
from pyllc.mir.types import LLT, UNTYPED, pointer, scalar

CATCH_ALL: Final = -1


class FrameInfo:
    """What the passes have found out about the frame. Only the first two fields are saved."""

    def __init__(self) -> None:
        self.outgoing_size = 0  # The bytes of stack that calls need for their arguments.
        self.dynamic = False  # Whether the stack pointer moves at run time.
        self.size = 0  # The most bytes that it takes, but for dynamic allocas.
        self.below = 0  # The bytes under that which are in use while it runs, but which a callee may share.
        self.depth = 0  # How far below the incoming stack pointer the objects' offsets start.
        self.placed: list[StackObject] = []  # The objects that frame layout has given an offset.


class Rebuilt:
    """The instruction that a new one was built for.

    `operands` has, for each result and then each argument of the new one, the old one's operand that it stands for.
    """

    def __init__(self, old: Instr, operands: list[Operand | None]) -> None:
        self.old = old
        self.operands = operands


class Function:
    def __init__(self, source: ir.Function, module: ir.Module, machine: Machine, level: int) -> None:
        self.source = source
        self.name = source.name
        self.module = module
        self.machine = machine
        self.level = 0 if source.attributes.has("optnone") else level
        self.for_size = source.attributes.has("optsize") or source.attributes.has("minsize")
        self.may_borrow_float_registers = not source.attributes.has("noimplicitfloat")  # For integers and copies.
        self.pointer = pointer(0, module.layout.pointer_bits())
        self.word = scalar(self.pointer.bits)
        self.stage = TRANSLATED
        self.verify = False  # Whether passes check their own work.
        self.checkpoint: Callable[[str], None] | None = None  # Gets "" before a rule applies, and its origin after.
        self.blocks: list[Block] = []
        self.stack: list[StackObject] = []
        self.pool: list[PoolEntry] = []
        self.tables: list[JumpTable] = []
        self.frame = FrameInfo()
        self.debug = FunctionDebug()
        self.target_info = machine.new_function_info()
        self.has_inline_asm = False
        self.calls_returning_twice = False  # Whether it calls setjmp or the like.
        self.keeps_calls_apart = False  # Whether each call and trap must keep an address of its own (`nomerge`).
        self.type_ids: dict[int, int] = {}  # See `type_id`. The key is the type's global's number, or CATCH_ALL.
        self.constants: dict[LLT, dict[int, Reg]] = {}  # The shared ones, by type and bits.
        self.locals: dict[str, list[Reg]] = {}  # What the translator made of each IR value.
        self.rebuilt: dict[Instr, Rebuilt] | None = None  # For `-html`, from a pass that builds all the code anew.
        self.callees: dict[Instr, Symbol | None] = {}  # For `-report`: of each call as lowered; None if indirect.
        self.movable: set[Instr] = set()  # Those that the emitter may outline.
        self.warnings: list[str] = []
        self.reg_count = 0
        self.block_count = 0
        self._pooled: dict[tuple[int, int | Symbol], PoolEntry] = {}

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def reach_checkpoint(self, origin: str) -> None:
        """Called where the function can be run, in the middle of a pass."""
        if self.checkpoint is not None:
            self.checkpoint(origin)

    def new_reg(self, ty: LLT) -> Reg:
        self.reg_count += 1
        return Reg(self.reg_count - 1, ty)

    def new_in_class(self, cls: RegClass) -> Reg:
        reg = self.new_reg(cls.types[0] if cls.types else UNTYPED)
        reg.cls, reg.bank = cls, cls.bank
        return reg

    def new_like(self, model: Reg) -> Reg:
        reg = self.new_reg(model.ty)
        reg.cls, reg.bank = model.cls, model.bank
        return reg

    def new_block(self) -> Block:
        self.blocks.append(Block(self.block_count))
        self.block_count += 1
        return self.blocks[-1]

    def new_stack_object(self, kind: str, size: int, align: int, offset: int = 0) -> StackObject:
        self.stack.append(StackObject(len(self.stack), kind, size, align, offset))
        return self.stack[-1]

    def new_table(self, blocks: list[Block]) -> JumpTable:
        self.tables.append(JumpTable(len(self.tables), blocks))
        return self.tables[-1]

    def pooled(self, size: int, value: int | Symbol) -> PoolEntry:
        """The entry for a constant in read-only data, which equal constants share."""
        entry = self._pooled.get((size, value))
        if entry is None:
            entry = self._pooled[size, value] = PoolEntry(len(self.pool), size, value)
            self.pool.append(entry)
        return entry

    def symbol(self, name: str) -> Symbol:
        return Symbol(name, 0, self.module.globals.get(name))

    def type_id(self, caught: Operand) -> int:
        """The number, from 1, of the type that a landing pad's clause names; anything but a symbol catches all."""
        key = caught.target.number if isinstance(caught, Symbol) and caught.target is not None else CATCH_ALL
        return self.type_ids.setdefault(key, len(self.type_ids) + 1)

    def instrs(self) -> list[Instr]:
        found = []
        for block in self.blocks:
            inst = block.first
            while inst is not None:
                found.append(inst)
                inst = inst.next
        return found

    def update_edges(self) -> None:
        """Derives `preds` and `succs` from the terminators, and drops unreachable blocks and their phi operands."""
        reached = self._reachable_blocks()
        for block in self.blocks:
            block.preds = []
            if block not in reached:
                for inst in block.instrs():
                    inst.erase()
        self.blocks = [block for block in self.blocks if block in reached]
        for block in self.blocks:
            for succ in block.succs:
                succ.preds.append(block)
        for block in self.blocks:
            first = block.first
            if first is not None and first.op is G.PHI and len(first.args) != 2 * len(block.preds):
                _trim_phis(block)

    def _reachable_blocks(self) -> set[Block]:
        """It sets the `succs` of each. A block whose address is taken counts as reached."""
        work = [block for block in self.blocks if block.address or block is self.entry]
        reached = set(work)
        while work:
            block = work.pop()
            block.succs = block.targets()
            for succ in block.succs:
                if succ not in reached:
                    reached.add(succ)
                    work.append(succ)
        return reached

    def split_block(self, block: Block, before: Instr | None) -> Block:
        """Moves the instructions from `before` on to a new block. The old one is left without a terminator."""
        tail = self.new_block()
        tail.taken_probability, tail.cold, tail.frequency = block.taken_probability, block.cold, block.frequency
        tail.falls_through = block.falls_through
        block.taken_probability = UNKNOWN_PROBABILITY
        while before is not None:
            inst, before = before, before.next
            inst.move(tail, None)
        for succ in tail.targets():
            succ.rename_preds({block: tail})
        return tail

    def split_edges(self, edges: list[tuple[Block, Block]]) -> None:
        """Puts a block on each edge of a selected function. All are done at once, as phis and tables may be wide."""
        leaving: dict[Block, dict[Block, Block]] = {}
        entering: dict[Block, dict[Block, Block]] = {}
        for pred, succ in edges:
            middle = self.new_block()
            middle.insert(self.machine.jump(middle, succ))
            leaving.setdefault(pred, {})[succ] = entering.setdefault(succ, {})[pred] = middle
        for block, moves in leaving.items():
            block.retarget(moves)
        for block, moves in entering.items():
            block.rename_preds(moves)
        if edges:
            self.update_edges()


def can_split_edge(pred: Block, succ: Block) -> bool:
    """Whether a block can go on an edge. The unwinder and an indirect branch go straight to `succ`."""
    indirect = bool(succ.address) and pred.last is not None and not pred.last.op.jump
    return succ.clauses is None and not indirect


def _trim_phis(block: Block) -> None:
    """Drops the operands for blocks that are predecessors no longer."""
    preds = set(block.preds)
    for phi in block.phis():
        kept: list[Operand] = []
        for index in range(0, len(phi.args), 2):
            if phi.args[index + 1] in preds:
                kept += phi.args[index : index + 2]
        phi.set_args(kept)
