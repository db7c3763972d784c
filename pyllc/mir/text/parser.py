"""Parses a function's machine IR, as `printer` prints it and docs/mir.md describes it."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir.module import Global
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr
from pyllc.mir.flags import FLAG_NAMES
from pyllc.mir.function import Function
from pyllc.mir.inserter import UNDEFINED, note_constant
from pyllc.mir.memory import ORDERINGS, AliasTags, Memory
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.stages import STAGES
from pyllc.mir.text.debug_parser import DebugParser
from pyllc.mir.text.facts import restore_fact
from pyllc.mir.text.migrations import upgrade
from pyllc.mir.text.saved import VERSION
from pyllc.support.errors import suggestion

STACK_KINDS: Final = ["local", "spill", "guard", "fixed", "outgoing"]


def parse_function(fn: Function, lines: list[str], first: int, version: int) -> None:
    """Reads a function from the line with the index `first` to its closing brace."""
    parser = Parser(fn, version)
    for number in range(first, len(lines)):
        parser.start(lines[number], number + 1)
        if number == first:
            parser.header()
        elif parser.accept("}"):
            break
        elif parser.peek():
            parser.statement()
        if parser.peek():
            raise parser.error("expected the end of the line")
    parser.finish()
    upgrade(fn, version)


class Parser(DebugParser):
    def __init__(self, fn: Function, version: int) -> None:
        super().__init__(fn)
        self.version = version

    def header(self) -> None:
        self.at = 2
        self.fn.stage = STAGES[self.choice("stage", list(STAGES))]
        self.expect("{")

    def statement(self) -> None:
        fn, kind = self.fn, self.peek().partition(".")[0]
        if self.accept("fact"):
            self._fact()
        elif kind == "bb":
            self._block_header()
        elif kind in ("stack", "pool", "table"):
            self.expect(f"{kind}.{len(self._numbered_items(kind))} =")
            self._data(kind)
        elif self.accept("DBG_HOME"):
            self._home()
        else:
            if not fn.blocks:  # The first block needs no label.
                fn.blocks.append(self._block("bb.0"))
                del self.undefined[fn.entry]
            if not self._debug_line():
                self._instruction()

    def _fact(self) -> None:
        """Version 1 took any name, and has some that are now derived."""
        name = self.take()
        self.expect("=")
        if not restore_fact(self.fn, name, self.integer()) and self.version > 1:
            raise self.error(f"unknown fact '{name}'", 3)

    def _data(self, kind: str) -> None:
        """The rest of a line that defines a stack object, a pooled constant or a jump table."""
        if kind == "stack":
            slot = self.fn.new_stack_object(self.choice("kind of stack object", STACK_KINDS), 0, 1)
            self.expect(", size")
            slot.size = self.count()
            self.expect(", align")
            slot.align = self.count(1)
            if self.accept(","):
                self.expect("offset")
                slot.offset = self.integer()
        elif kind == "pool":
            self.expect("size")
            size = self.count(1)
            self.expect(",")
            self.fn.pooled(size, self._symbol() if self.peek().startswith("@") else self.integer())
        else:
            items = self._list()
            blocks = [item for item in items if isinstance(item, Block)]
            if len(blocks) != len(items):
                raise self.error("a table holds blocks", 1)
            self.fn.new_table(blocks)

    def _block_header(self) -> None:
        block = self._block(self.take())
        if self.undefined.pop(block, None) is None:
            raise self.error("this block is defined twice", 1)
        self.fn.blocks.append(block)
        if self.accept("("):
            while not self.accept(")"):
                self._block_note(block)
                self.accept(",")
        self.expect(":")

    def _block_note(self, block: Block) -> None:
        note = self.choice("note", ["cold", "falls", "odds", "align", "address", "pad"])
        if note == "cold":
            block.cold = True
        elif note == "falls":
            block.falls_through = True
        elif note == "odds":
            if not re.fullmatch(r"[01](\.\d+)?|\d(\.\d+)?e-\d+", self.peek()):
                raise self.error("expected a probability")
            block.taken_probability = min(float(self.take()), 1.0)
        elif note == "align":
            block.align = self.count(1)
        elif note == "address":
            block.address = self.string()
        else:
            block.clauses = self._list()

    def _memory(self) -> Memory:
        self.expect("(")
        mem = Memory(self.count(), 1)
        while self.accept(","):
            word = self.choice("note", ["align", "addrspace", "volatile", "invariant", *ORDERINGS])
            if word == "align":
                mem.align = self.count(1)
            elif word == "addrspace":
                mem.space = self.count()
            elif word == "volatile":
                mem.volatile = True
            elif word == "invariant":
                mem.invariant = True
            else:
                mem.ordering = word
        self.expect(")")
        return mem

    def _aliasing(self, mem: Memory) -> None:
        """`in VARIABLE at OFFSET tbaa !1 scope !2 noalias !3`, or any of those."""
        if self.accept("in"):
            named = self._operand()
            variable = named.target if isinstance(named, Symbol) else named
            if not isinstance(variable, StackObject | Global):
                raise self.error("expected a stack object or a variable of the module", 1)
            mem.variable = variable
            if self.accept("at"):
                mem.offset = self.count()
        tbaa, scopes, noalias = [self.take() if self.accept(word) else "" for word in ("tbaa", "scope", "noalias")]
        if tbaa or scopes or noalias:
            mem.tags = AliasTags(tbaa, scopes, noalias)

    def _instruction(self) -> None:
        """`results = flags OPCODE operands :: (access) !location`"""
        defs, flags, isa = [], 0, self.fn.machine.isa
        while self.peek().startswith(("%", "$")):
            defs.append(self._register())
            if not self.accept(","):
                self.expect("=")
        while self.peek() in FLAG_NAMES:
            flags |= FLAG_NAMES[self.take()]
        name = self.take()
        op = isa.find(name)
        if op is None and self.version < VERSION and re.fullmatch(self.fn.machine.retired_opcodes, name):
            op = Opcode(name)  # `Target.upgrade` replaces it.
        if op is None:
            raise self.error(f"unknown opcode '{name}'{suggestion(name, isa.names())}", 1)
        inst = Instr(op, defs, [], self.fn.blocks[-1])
        while self.peek() and self.peek() != "::" and not self.peek().startswith("!"):
            if inst.args:
                self.expect(",")
            inst.args.append(self._operand())
        inst.flags, inst.mem = flags, self._memory() if self.accept("::") else None
        inst.debug_loc = self._debug_loc()
        if inst.mem is not None:
            self._aliasing(inst.mem)
        inst.block.insert(inst)
        if op is G.CONSTANT:
            if len(defs) != 1 or len(inst.args) != 1 or not isinstance(inst.args[0], int) or defs[0].physical:
                raise self.error("G_CONSTANT takes one number, and gives one virtual register", 1)
            inst.args[0] = inst.imm(0) % (1 << inst.ty.bits)
            note_constant(inst)

    def finish(self) -> None:
        for error in self.undefined.values():
            raise error
        if not self.fn.blocks:
            raise self.error("a function needs a block", 1)
        self._number_the_named()
        _share_constants(self.fn)
        _find_edges(self.fn)
        self._finish_debug()

    def _number_the_named(self) -> None:
        fn = self.fn
        fn.reg_count = 1 + max([reg.number for reg in self.regs.values()], default=-1)
        fn.block_count = 1 + max([block.number for block in fn.blocks])
        for reg in self.regs.values():
            if reg.number < 0:
                reg.number = fn.reg_count
                fn.reg_count += 1
        for block in fn.blocks:
            if block.number < 0:
                block.number = fn.block_count
                fn.block_count += 1


def _share_constants(fn: Function) -> None:
    """Tells the builder of the constants at the top of the entry block."""
    for inst in fn.entry.instrs():
        if inst.op is not G.CONSTANT and inst.op is not G.UNDEF:
            break
        for reg in inst.defs:
            fn.constants.setdefault(reg.ty, {})[inst.imm(0) if inst.op is G.CONSTANT else UNDEFINED] = reg


def _find_edges(fn: Function) -> None:
    if not fn.stage.ordered:
        fn.update_edges()
        return
    for index, block in enumerate(fn.blocks):
        block.succs = block.targets()
        if block.falls_through:
            block.succs += fn.blocks[index + 1 : index + 2]
        for succ in block.succs:
            succ.preds.append(block)
