"""Parses a function's machine IR, as `printer` prints it and docs/mir.md describes it."""

from __future__ import annotations

import re
from typing import Final

from pyllc.errors import CompileError, suggestion
from pyllc.mir import generic as G
from pyllc.mir.builder import note_constant
from pyllc.mir.code import FLAG_NAMES, Block, Instr, Memory, Reg, Symbol
from pyllc.mir.function import LAID_OUT, STAGES, Function
from pyllc.mir.saved import symbol_name
from pyllc.mir.types import LLT, UNTYPED, pointer, vector

TOKEN: Final = re.compile(
    r'[#;].*|@?"(?:\\.|[^"\\])*"|::|INLINEASM\S*|@[\w.$]+|[-+]?\d[\w.]*(?:-\d+)?|[%$!]?[\w.]+(?:-[a-z]+)?|\S'
)
STACK_KINDS: Final = ["local", "spill", "guard", "fixed", "outgoing"]
ORDERINGS: Final = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
HIGHEST_NUMBER: Final = 10_000_000
MOST_BITS: Final = 4096


def parse_function(fn: Function, lines: list[str], first: int) -> None:
    """From the line with this index to its closing brace."""
    parser = Parser(fn)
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


class Parser:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.registers = fn.machine.registers
        self.line = ""
        self.number = 0
        self.tokens: list[str] = []
        self.columns: list[int] = []
        self.at = 0
        self.regs: dict[str, Reg] = {}
        self.blocks: dict[str, Block] = {}
        self.undefined: dict[object, CompileError] = {}  # What to say of each register and block, unless it is defined.

    def start(self, line: str, number: int) -> None:
        matches = [match for match in TOKEN.finditer(line) if match[0][0] not in "#;"]
        self.line, self.number, self.at = line, number, 0
        self.tokens = [*[match[0] for match in matches], ""]
        self.columns = [*[match.start() + 1 for match in matches], len(line) + 1]

    def error(self, message: str, back: int = 0) -> CompileError:
        return CompileError(message, "", self.number, self.columns[self.at - back], self.line)

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        if not self.peek():
            raise self.error("the line ends too soon")
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self.at += int(found)
        return found

    def expect(self, words: str) -> None:
        for word in words.split():
            if not self.accept(word):
                raise self.error(f"expected '{word}'")

    def choice(self, kind: str, choices: list[str]) -> str:
        word = self.take()
        if word not in choices:
            raise self.error(f"unknown {kind} '{word}'{suggestion(word, choices)}", 1)
        return word

    def integer(self) -> int:
        try:
            return int(self.take(), 0)
        except ValueError:
            raise self.error("expected a number", 1) from None

    def count(self, least: int = 0) -> int:
        number = self.integer()
        if not least <= number < 1 << 64:
            raise self.error("this number is out of range", 1)
        return number

    def string(self) -> str:
        try:
            return symbol_name(self.take().removeprefix("@"))
        except ValueError:
            raise self.error("this is not a JSON string", 1) from None

    def header(self) -> None:
        self.at = 2
        self.fn.stage = STAGES.index(self.choice("stage", STAGES))
        self.expect("{")

    def statement(self) -> None:
        fn, word = self.fn, self.peek()
        kind = word.partition(".")[0]
        if self.accept("fact"):
            name = self.take()
            self.expect("=")
            fn.facts[name] = self.integer()
        elif kind == "bb":
            self._block_header()
        elif kind in ("stack", "pool", "table"):
            self.expect(f"{kind}.{len(fn.stack if kind == 'stack' else fn.pool if kind == 'pool' else fn.tables)} =")
            self._data(kind)
        else:
            if not fn.blocks:
                fn.blocks.append(self._block("bb.0"))
                del self.undefined[fn.entry]
            self._instruction()

    def _data(self, kind: str) -> None:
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

    def _numbered(self, digits: str) -> int:
        """-1 for a name, which is numbered at the end."""
        if digits.isdecimal() and (len(digits) > 9 or int(digits) > HIGHEST_NUMBER):
            raise self.error("this number is out of range", 1)
        return int(digits) if digits.isdecimal() else -1

    def _block(self, word: str) -> Block:
        if word not in self.blocks:
            self.blocks[word] = Block(self._numbered(word[3:]))
            self.undefined[self.blocks[word]] = self.error(f"{word} is not defined", min(self.at, 1))
        return self.blocks[word]

    def _block_header(self) -> None:
        block = self._block(self.take())
        if self.undefined.pop(block, None) is None:
            raise self.error("this block is defined twice", 1)
        self.fn.blocks.append(block)
        noted = self.accept("(")
        while noted and not self.accept(")"):
            note = self.choice("note", ["cold", "falls", "odds", "align", "address", "pad"])
            block.cold, block.falls_through = block.cold or note == "cold", block.falls_through or note == "falls"
            if note == "odds":
                if not re.fullmatch(r"[01](\.\d+)?|\d(\.\d+)?e-\d+", self.peek()):
                    raise self.error("expected a probability")
                block.odds = min(float(self.take()), 1.0)
            elif note == "align":
                block.align = self.count(1)
            elif note == "address":
                block.address = self.string()
            elif note == "pad":
                block.pad = self._list()
            self.accept(",")
        self.expect(":")

    def _type(self) -> LLT:
        lanes, is_vector = 1, self.accept("<")
        if is_vector:
            lanes = self.count(1)
            self.expect("x")
        match = re.fullmatch(r"([sp])([0-9]{1,4})", self.take())
        if match is None or max(lanes, int(match[2])) > MOST_BITS or (is_vector and match[1] == "p"):
            raise self.error("expected a type such as s32, p0 or <4 x s32>", 1)
        self.expect(">" if is_vector else "")
        number = int(match[2])
        return vector(lanes, number) if match[1] == "s" else pointer(number, self.fn.module.layout.pointer_bits(number))

    def _register(self) -> Reg:
        word, registers = self.take(), self.registers
        if word.startswith("$"):
            if not registers.has(word[1:]):
                raise self.error(f"unknown register '{word}'", 1)
            if not self.accept(":"):
                return registers[word[1:]]
            views = [name for name, cls in registers.classes.items() if word[1:] in cls.names]
            return registers.physical(registers.classes[self.choice("class", views)], registers[word[1:]].unit)
        if not word.startswith("%") or word == "%":
            raise self.error("expected a register", 1)
        reg = self.regs.get(word)
        if reg is None:
            reg = self.regs[word] = Reg(self._numbered(word[1:]), UNTYPED)
            self.undefined[reg] = self.error(f"{word} is not defined, or has no type", 1)
        if self.accept(":"):
            home = self.choice("bank or class", ["_", *registers.banks, *registers.classes])
            reg.cls = registers.classes.get(home)
            reg.bank = registers.banks.get(home) if reg.cls is None else reg.cls.bank
            reg.ty = reg.cls.types[0] if reg.cls is not None and reg.cls.types else reg.ty
        if self.accept("("):
            reg.ty = self._type()
            self.expect(")")
        if reg.cls is not None or reg.ty is not UNTYPED:
            self.undefined.pop(reg, None)
        return reg

    def _symbol(self) -> Symbol:
        symbol = self.fn.symbol(self.string())
        block = self.string() if self.accept(":") else ""
        return Symbol(symbol.name, self.integer() if self.peek().startswith(("+", "-")) else 0, symbol.target, block)

    def _list(self) -> list[object]:
        self.expect("[")
        items: list[object] = []
        while not self.accept("]"):
            if self.tokens[max(0, self.at - 2) : self.at + 1] == ["["] * 3:
                raise self.error("lists do not nest this deep")
            items.append(self._operand())
            self.accept(",")
        return items

    def _operand(self) -> object:
        fn, word = self.fn, self.peek()
        kind, dot, name = word.partition(".")
        if word.startswith(("%", "$")):
            return self._register()
        if word.startswith("@"):
            return self._symbol()
        if word == "[":
            return tuple(self._list())
        if word.lstrip("+-")[:1].isdigit():
            return self.integer()
        if not dot or word.startswith('"'):
            if word and not word.isidentifier() and not word.startswith('"'):
                raise self.error("expected an operand")
            return self.string()
        self.at += 1
        if kind == "bb":
            return self._block(word)
        if kind == "clobbers" and name in self.registers.clobbers:
            return self.registers.clobbers[name]
        index = self._numbered(name)
        if not 0 <= index < {"stack": len(fn.stack), "pool": len(fn.pool), "table": len(fn.tables)}.get(kind, 0):
            raise self.error(f"{word} is not defined", 1)
        return fn.stack[index] if kind == "stack" else fn.pool[index] if kind == "pool" else fn.tables[index]

    def _memory(self) -> Memory:
        self.expect("(")
        mem = Memory(self.count(), 1)
        while self.accept(","):
            word = self.choice("note", ["align", "addrspace", "volatile", "invariant", *ORDERINGS])
            mem.align = self.count(1) if word == "align" else mem.align
            mem.space = self.count() if word == "addrspace" else mem.space
            mem.volatile, mem.invariant = mem.volatile or word == "volatile", mem.invariant or word == "invariant"
            mem.ordering = word if word in ORDERINGS else mem.ordering
        self.expect(")")
        return mem

    def _instruction(self) -> None:
        defs, flags, isa = [], 0, self.fn.machine.isa
        while self.peek().startswith(("%", "$")):
            defs.append(self._register())
            if not self.accept(","):
                self.expect("=")
        while self.peek() in FLAG_NAMES:
            flags |= FLAG_NAMES[self.take()]
        name = self.take()
        op = isa.find(name)
        if op is None:
            raise self.error(f"unknown opcode '{name}'{suggestion(name, isa.names())}", 1)
        inst = Instr(op, defs, [], self.fn.blocks[-1])
        while self.peek() and self.peek() != "::" and not self.peek().startswith("!"):
            self.expect("," if inst.args else "")
            inst.args.append(self._operand())
        inst.flags, inst.mem = flags, self._memory() if self.accept("::") else None
        inst.place = self.take() if self.peek().startswith("!") else ""
        inst.block.insert(inst)
        if op is G.CONSTANT:
            if len(defs) != 1 or len(inst.args) != 1 or not isinstance(inst.args[0], int) or defs[0].unit >= 0:
                raise self.error("G_CONSTANT takes one number, and gives one virtual register", 1)
            inst.args[0] = inst.imm(0) % (1 << inst.ty.bits)
            note_constant(inst)

    def finish(self) -> None:
        fn = self.fn
        for error in self.undefined.values():
            raise error
        if not fn.blocks:
            raise self.error("a function needs a block", 1)
        fn.reg_count = 1 + max([reg.number for reg in self.regs.values()], default=-1)
        fn.block_count = 1 + max([block.number for block in fn.blocks])
        for reg in self.regs.values():
            if reg.number < 0:
                reg.number, fn.reg_count = fn.reg_count, fn.reg_count + 1
        for block in fn.blocks:
            if block.number < 0:
                block.number, fn.block_count = fn.block_count, fn.block_count + 1
        for inst in fn.entry.instrs():  # The builder shares the constants at the top.
            if inst.op is not G.CONSTANT and inst.op is not G.UNDEF:
                break
            for reg in inst.defs:
                fn.constants.setdefault(reg.ty, {})[inst.imm(0) if inst.op is G.CONSTANT else -1] = reg
        if fn.stage < LAID_OUT:
            fn.update_edges()
            return
        for index, block in enumerate(fn.blocks):
            block.succs = block.targets() + fn.blocks[index + 1 : index + 1 + block.falls_through]
            for succ in block.succs:
                succ.preds.append(block)
