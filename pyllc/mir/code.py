"""Registers, instructions, blocks and the operands that are not plain integers, strings or tuples."""

from __future__ import annotations

from typing import Final

from pyllc.ir.module import Global
from pyllc.mir import generic as G
from pyllc.mir.opcodes import Bank, Opcode, RegClass
from pyllc.mir.types import LLT

# An instruction's flags.
NSW: Final = 1
NUW: Final = 2
EXACT: Final = 4
DISJOINT: Final = 8
NNAN: Final = 16
NSZ: Final = 32
CONTRACT: Final = 64
FRAME: Final = 128  # Part of a prologue or an epilogue.
KEEP_APART: Final = 256  # A copy that is not to be coalesced.
FLAG_NAMES: Final = {
    "nsw": NSW, "nuw": NUW, "exact": EXACT, "disjoint": DISJOINT, "nnan": NNAN, "nsz": NSZ, "contract": CONTRACT,
    "frame": FRAME, "apart": KEEP_APART,
}  # fmt: skip


class Reg:
    """A virtual register, or a physical one if `unit` is not negative. Only virtual ones track their def and users."""

    def __init__(self, number: int, ty: LLT) -> None:
        self.number = number
        self.ty = ty
        self.bank: Bank | None = None
        self.cls: RegClass | None = None
        self.unit = -1  # Within its bank.
        self.name = ""  # Of a physical register.
        self.inst: Instr | None = None
        self.uses = 0
        self.constant = False  # Whether each lane is known to be `value`, which is unsigned.
        self.value = 0
        self.replacement: Reg | None = None
        self.listed: list[Instr] = []  # The users, among instructions that no longer are: removal costs nothing.

    def users(self) -> list[Instr]:
        """Each instruction that reads it, once."""
        if len(self.listed) > 1:
            self.listed = list(dict.fromkeys(self.listed))
        self.listed = [user for user in self.listed if user.live and user.reads(self)]
        return list(self.listed)

    def made_by(self, op: Opcode) -> Instr | None:
        inst = self.inst
        return inst if inst is not None and inst.op is op else None

    @property
    def undefined(self) -> bool:
        inst = self.inst
        return inst is not None and (inst.op is G.UNDEF or inst.op is G.IMPLICIT_DEF)

    @property
    def regclass(self) -> RegClass:
        """The class, which every register has after selection."""
        assert self.cls is not None
        return self.cls

    def current(self) -> Reg:
        """Itself, or what has replaced it."""
        reg = self
        while reg.replacement is not None:
            reg = reg.replacement
        return reg

    def replace_with(self, new: Reg) -> None:
        """In all of its users."""
        for user in self.listed if len(self.listed) < 8 else list(dict.fromkeys(self.listed)):
            if user.live:
                args = user.args
                for index in range(len(args)):
                    if args[index] is self:
                        args[index] = new
                        new.uses += 1
                        new.listed.append(user)
        self.listed, self.uses, self.replacement = [], 0, new

    def __repr__(self) -> str:
        return f"${self.name}" if self.unit >= 0 else f"%{self.number}"


class Symbol:
    """An address known to the linker. `target` is None for a library function or a label of pyllc's own."""

    def __init__(self, name: str, offset: int = 0, target: Global | None = None, block: str = "") -> None:
        self.name = name
        self.offset = offset
        self.target = target
        self.block = block  # The IR name of a block in the function `name`.

    def plus(self, offset: int) -> Symbol:
        return Symbol(self.name, self.offset + offset, self.target, self.block)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Symbol) and (self.name, self.offset, self.block) == (
            other.name, other.offset, other.block,
        )  # fmt: skip

    def __hash__(self) -> int:
        return hash(self.name) + self.offset


class StackObject:
    """`kind` is `local`, `spill` or `guard`; or `fixed` or `outgoing`, at a given `offset` among the stack arguments.

    Frame layout gives the first three kinds an offset from the stack pointer.
    """

    def __init__(self, number: int, kind: str, size: int, align: int, offset: int = 0) -> None:
        self.number = number
        self.kind = kind
        self.size = size
        self.align = align
        self.offset = offset
        self.weight = 0.0  # How often it is accessed.


class PoolEntry:
    """Read-only data of one function: `size` bytes that hold a number or an address."""

    def __init__(self, number: int, size: int, value: int | Symbol) -> None:
        self.number = number
        self.size = size
        self.value = value


class JumpTable:
    def __init__(self, number: int, blocks: list[Block]) -> None:
        self.number = number
        self.blocks = blocks


class Clobbers:
    """A call's operand: for each unit of the machine, how many of its low bytes survive the call."""

    def __init__(self, name: str, kept: list[int]) -> None:
        self.name = name
        self.kept = kept


class Memory:
    """What an instruction accesses. `ordering` is empty unless it is atomic."""

    def __init__(self, size: int, align: int, space: int = 0, volatile: bool = False, ordering: str = "") -> None:
        self.size = size
        self.align = align
        self.space = space
        self.volatile = volatile
        self.ordering = ordering
        self.invariant = False  # The location can always be read, and never changes.

    @property
    def simple(self) -> bool:
        return not self.volatile and not self.ordering

    def part(self, offset: int, size: int) -> Memory:
        align = min(self.align, offset & -offset) if offset else self.align
        return Memory(size, align, self.space, self.volatile, self.ordering)


class Instr:
    """Change `args` of an instruction in a block through `set_arg` and `add_arg`, which keep the users right.

    Operands past those that a target opcode declares are implicit. A call with a block among them may unwind to it.
    """

    def __init__(self, op: Opcode, defs: list[Reg], args: list[object], block: Block) -> None:
        self.op = op
        self.defs = defs
        self.args = args
        self.block = block
        self.live = False  # Whether it is in its block.
        self.prev: Instr | None = None
        self.next: Instr | None = None
        self.mem: Memory | None = None
        self.flags = 0
        self.place = ""  # The reference of its debug location.
        self.origin = ""  # The file and line of the rule that made it.
        self.mark = 0  # For the running pass to use.

    @property
    def dest(self) -> Reg:
        return self.defs[0]

    @property
    def ty(self) -> LLT:
        return self.defs[0].ty

    @property
    def memory(self) -> Memory:
        assert self.mem is not None
        return self.mem

    def reg(self, index: int) -> Reg:
        arg = self.args[index]
        assert isinstance(arg, Reg)
        return arg

    def imm(self, index: int) -> int:
        arg = self.args[index]
        assert isinstance(arg, int)
        return arg

    def word(self, index: int) -> str:
        arg = self.args[index]
        assert isinstance(arg, str)
        return arg

    def label(self, index: int) -> Block:
        arg = self.args[index]
        assert isinstance(arg, Block)
        return arg

    def symbol(self, index: int) -> Symbol:
        arg = self.args[index]
        assert isinstance(arg, Symbol)
        return arg

    def regs(self) -> list[Reg]:
        return [arg for arg in self.args if isinstance(arg, Reg)]

    def reads(self, reg: Reg) -> bool:
        for arg in self.args:
            if arg is reg:
                return True
        return False

    @property
    def target(self) -> Block | None:
        """The block among the operands of a branch, a jump or a call that may unwind."""
        for arg in self.args:
            if isinstance(arg, Block):
                return arg
        return None

    @property
    def terminator(self) -> bool:
        op = self.op
        return op.terminator or (op.call and isinstance(self.args[-1], Block))

    @property
    def removable(self) -> bool:
        """Whether it does nothing but compute its results."""
        op = self.op
        return op.pure or (not op.effects and not op.stores and (self.mem is None or self.mem.simple))

    @property
    def repeatable(self) -> bool:
        """Whether it can be done again anywhere, in place of a reload."""
        mem = self.mem
        return self.op.remat or (mem is not None and mem.invariant and len(self.defs) == 1 and not self.regs())

    @property
    def dead(self) -> bool:
        for reg in self.defs:
            if reg.uses or reg.unit >= 0:
                return False
        return self.removable

    def set_arg(self, index: int, arg: object) -> None:
        old = self.args[index]
        self.args[index] = arg
        if isinstance(old, Reg) and old.unit < 0:
            old.uses -= 1
        self.note_use(arg)

    def add_arg(self, arg: object) -> None:
        self.args.append(arg)
        self.note_use(arg)

    def set_args(self, args: list[object]) -> None:
        self._forget_uses()
        self.args = args
        for arg in args:
            self.note_use(arg)

    def note_use(self, arg: object) -> None:
        if isinstance(arg, Reg) and arg.unit < 0:
            arg.uses += 1
            arg.listed.append(self)

    def _forget_uses(self) -> None:
        for arg in self.args:
            if isinstance(arg, Reg) and arg.unit < 0:
                arg.uses -= 1

    def erase(self) -> None:
        """Its `prev` and `next` stay, so a walk over the block can go on from it."""
        self.block.unlink(self)
        self.live = False
        self._forget_uses()

    def move(self, block: Block, before: Instr | None) -> None:
        self.block.unlink(self)
        block.link(self, before)

    def clone(self, defs: list[Reg]) -> Instr:
        """A twin that is in no block yet."""
        twin = Instr(self.op, defs, list(self.args), self.block)
        twin.mem, twin.flags, twin.place, twin.origin = self.mem, self.flags, self.place, self.origin
        return twin


class Block:
    """Until the final layout, every block names all of its successors in its terminators: none falls through."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.first: Instr | None = None
        self.last: Instr | None = None
        self.preds: list[Block] = []  # Both lists are as of the last `Function.update_edges`.
        self.succs: list[Block] = []
        self.address = ""  # Its IR name, if a blockaddress refers to it.
        self.pad: list[object] | None = None  # A landing pad's clauses.
        self.odds = -1.0  # The probability that its conditional branch is taken, where that is known.
        self.cold = False
        self.falls_through = False  # Once laid out: whether the next block is a successor that no branch names.
        self.align = 0
        self.frequency = 1.0  # The rest belongs to the analyses of `cfg`.
        self.index = 0
        self.idom: Block | None = None
        self.enter = 0
        self.leave = 0
        self.loop: Loop | None = None
        self.mark = 0  # For the running pass to use.

    def instrs(self) -> list[Instr]:
        found = []
        inst = self.first
        while inst is not None:
            found.append(inst)
            inst = inst.next
        return found

    def phis(self) -> list[Instr]:
        found = []
        inst = self.first
        while inst is not None and inst.op is G.PHI:
            found.append(inst)
            inst = inst.next
        return found

    def body(self) -> Instr | None:
        """The first instruction after the phis and the copies from registers that are live on entry."""
        inst = self.first
        while inst is not None and (inst.op is G.PHI or (inst.op is G.COPY and inst.reg(0).unit >= 0)):
            inst = inst.next
        return inst

    def exit(self) -> Instr | None:
        """The first of its terminators."""
        found, inst = None, self.last
        while inst is not None and inst.terminator:
            found, inst = inst, inst.prev
        return found

    def insert(self, inst: Instr, before: Instr | None = None) -> Instr:
        """Adds a new instruction, by default at the end."""
        self.link(inst, before)
        inst.live = True
        for reg in inst.defs:
            if reg.unit < 0:
                reg.inst = inst
        for arg in inst.args:
            inst.note_use(arg)
        return inst

    def link(self, inst: Instr, before: Instr | None) -> None:
        after = self.last if before is None else before.prev
        inst.block, inst.prev, inst.next = self, after, before
        if after is None:
            self.first = inst
        else:
            after.next = inst
        if before is None:
            self.last = inst
        else:
            before.prev = inst

    def unlink(self, inst: Instr) -> None:
        after, before = inst.prev, inst.next
        if after is None:
            self.first = before
        else:
            after.next = before
        if before is None:
            self.last = after
        else:
            before.prev = after

    def targets(self) -> list[Block]:
        """The blocks that its terminators name, each once."""
        found: list[Block] = []
        inst = self.exit()
        while inst is not None:
            for arg in inst.args:
                if isinstance(arg, Block):
                    found.append(arg)
                elif isinstance(arg, JumpTable):
                    found.extend(arg.blocks)
            inst = inst.next
        return found if len(found) < 2 or (len(found) == 2 and found[0] is not found[1]) else list(dict.fromkeys(found))

    def retarget(self, moves: dict[Block, Block]) -> None:
        """Makes its terminators name other blocks."""
        inst = self.exit()
        while inst is not None:
            for index, arg in enumerate(inst.args):
                if isinstance(arg, Block):
                    inst.args[index] = moves.get(arg, arg)
                elif isinstance(arg, JumpTable):
                    arg.blocks = [moves.get(block, block) for block in arg.blocks]
            inst = inst.next

    def rename_preds(self, moves: dict[Block, Block]) -> None:
        """Makes its phis name other blocks."""
        for phi in self.phis():
            for index in range(1, len(phi.args), 2):
                phi.args[index] = moves.get(phi.label(index), phi.args[index])

    def dominates(self, other: Block) -> bool:
        return self.enter <= other.enter and other.leave <= self.leave

    @property
    def depth(self) -> int:
        return 0 if self.loop is None else self.loop.depth

    def __repr__(self) -> str:
        return f"bb.{self.number}"


class Loop:
    """A natural loop. `blocks` are in reverse post-order, with those of inner loops."""

    def __init__(self, header: Block) -> None:
        self.header = header
        self.parent: Loop | None = None
        self.depth = 1
        self.blocks: list[Block] = []
        self.innermost = True

    def contains(self, block: Block) -> bool:
        loop = block.loop
        while loop is not None and loop.depth > self.depth:
            loop = loop.parent
        return loop is self

    @property
    def preheader(self) -> Block | None:
        """The one block that enters it, if that has no other successor."""
        outside = [pred for pred in self.header.preds if not self.contains(pred)]
        return outside[0] if len(outside) == 1 and len(outside[0].succs) == 1 else None
