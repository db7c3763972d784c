"""A function in machine IR, with its frame and its read-only data."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, JumpTable, PoolEntry, Reg, StackObject, Symbol
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT, UNTYPED, pointer, scalar

# How far a function has come. Each stage has what the ones before it promise; see `verifier`.
TRANSLATED: Final = 0
LEGALIZED: Final = 1
BANKED: Final = 2
SELECTED: Final = 3
ALLOCATED: Final = 4
FRAMED: Final = 5
LAID_OUT: Final = 6
STAGES: Final = ["translated", "legalized", "banked", "selected", "allocated", "framed", "laid-out"]


class Function:
    def __init__(self, source: ir.Function, module: ir.Module, machine: Machine, level: int) -> None:
        self.source = source
        self.name = source.name
        self.module = module
        self.machine = machine
        self.level = 0 if source.attributes.has("optnone") else level
        self.small = source.attributes.has("optsize") or source.attributes.has("minsize")
        self.pointer = pointer(0, module.layout.pointer_bits())
        self.word = scalar(self.pointer.bits)
        self.stage = TRANSLATED
        self.verify = False  # Whether passes check their own work.
        self.blocks: list[Block] = []
        self.stack: list[StackObject] = []
        self.pool: list[PoolEntry] = []
        self.tables: list[JumpTable] = []
        # Numbers that passes leave for later ones, such as `outgoing`, the bytes of stack that calls need for
        # arguments, and `dynamic`, set where the stack pointer moves at run time. They are saved with the function.
        self.facts: dict[str, int] = {}
        self.constants: dict[LLT, dict[int, Reg]] = {}
        self.locals: dict[str, list[Reg]] = {}  # What the translator made of each IR value.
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

    def fact(self, name: str) -> int:
        return self.facts.get(name, 0)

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
        entry = self._pooled.get((size, value))
        if entry is None:
            entry = self._pooled[size, value] = PoolEntry(len(self.pool), size, value)
            self.pool.append(entry)
        return entry

    def symbol(self, name: str) -> Symbol:
        return Symbol(name, 0, self.module.globals.get(name))

    def type_id(self, caught: object) -> int:
        """The number, from 1, of the type that a landing pad's clause names; anything but a symbol catches all."""
        key = f"type_id_{caught.target.number if isinstance(caught, Symbol) and caught.target else 'all'}"
        if key not in self.facts:
            self.facts[key] = self.facts["type_ids"] = self.fact("type_ids") + 1
        return self.facts[key]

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
        for block in self.blocks:
            block.preds, block.mark = [], 0
        work = [block for block in self.blocks if block.address or block is self.entry]
        for block in work:
            block.mark = 1
        while work:
            block = work.pop()
            block.succs = block.targets()
            for succ in block.succs:
                if not succ.mark:
                    succ.mark = 1
                    work.append(succ)
        for block in self.blocks:
            if block.mark:
                for succ in block.succs:
                    succ.preds.append(block)
            else:
                for inst in block.instrs():
                    inst.erase()
        self.blocks = [block for block in self.blocks if block.mark]
        for block in self.blocks:
            first = block.first
            if first is not None and first.op is G.PHI and len(first.args) != 2 * len(block.preds):
                _trim_phis(block)

    def split_block(self, block: Block, before: Instr | None) -> Block:
        """Moves the instructions from `before` on to a new block. The old one is left without a terminator."""
        tail = self.new_block()
        tail.odds, tail.cold, tail.frequency, block.odds = block.odds, block.cold, block.frequency, -1.0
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
    """Not where the address of `succ` is a value, or where the unwinder goes to it."""
    last = pred.last
    return succ.pad is None and not (succ.address and last is not None and not last.op.jump)


def _trim_phis(block: Block) -> None:
    preds = set(block.preds)
    for phi in block.phis():
        kept: list[object] = []
        for index in range(0, len(phi.args), 2):
            if phi.args[index + 1] in preds:
                kept += phi.args[index : index + 2]
        phi.set_args(kept)
