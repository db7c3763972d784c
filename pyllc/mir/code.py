"""Registers, instructions, blocks and loops. They refer to one another, so they share a file."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.debug.bindings import DebugLoc
from pyllc.mir.lists import distinct
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Bank, Opcode, RegClass
from pyllc.mir.operands import Clobbers, PoolEntry, StackObject, Symbol
from pyllc.mir.types import LLT

UNKNOWN_PROBABILITY: Final = -1.0
SHORT_USE_LIST: Final = 8  # Below this length, visiting a user twice is cheaper than removing repeats.


class Reg:
    """A virtual or a physical register. Only virtual ones track their def and users."""

    def __init__(self, number: int, ty: LLT) -> None:
        self.number = number
        self.ty = ty
        self.bank: Bank | None = None
        self.cls: RegClass | None = None
        self.physical = False
        self.unit = -1  # Of a physical register, within its bank.
        self.name = ""  # Of a physical register.
        self.inst: Instr | None = None
        self.uses = 0
        self.constant = False  # Whether each lane is known to be `value`, which is unsigned.
        self.value = 0
        self.replacement: Reg | None = None
        self.use_list: list[Instr] = []  # Its users, and perhaps former ones: `users` weeds them out.

    def users(self) -> list[Instr]:
        """Each instruction that reads it, once."""
        self.use_list = [user for user in distinct(self.use_list) if user.attached and user.reads(self)]
        return self.use_list.copy()

    def made_by(self, op: Opcode) -> Instr | None:
        """Its defining instruction, if that has this opcode."""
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

    @property
    def first_unit(self) -> int:
        """The number of a physical register among all the units of the machine."""
        return self.regclass.bank.unit(self.unit)

    @property
    def units(self) -> range:
        """All the units of the machine that a physical register takes."""
        return self.regclass.units_at(self.unit)

    def current(self) -> Reg:
        """Itself, or what has replaced it."""
        reg = self
        while reg.replacement is not None:
            reg = reg.replacement
        return reg

    def replace_with(self, new: Reg) -> None:
        """Puts another register in its place, in all of its users."""
        if len(self.use_list) >= SHORT_USE_LIST:
            self.use_list = distinct(self.use_list)
        for user in self.use_list:
            if user.attached:
                args = user.args
                for index in range(len(args)):
                    if args[index] is self:
                        args[index] = new
                        new.uses += 1
                        new.use_list.append(user)
        self.use_list, self.uses, self.replacement = [], 0, new

    def __repr__(self) -> str:
        return f"${self.name}" if self.physical else f"%{self.number}"


class JumpTable:
    """The operand of a jump through a table: the block for each index."""

    def __init__(self, number: int, blocks: list[Block]) -> None:
        self.number = number
        self.blocks = blocks


class Note:
    """For the debugger, after allocation: `dest`, a physical register or a spill slot, has got `size` bytes.

    They are those of `source`. That is another such location; or a virtual register, which is by now only the name of a
    value; or None for what is unknown.
    """

    def __init__(self, dest: Reg | StackObject, source: Reg | StackObject | None, size: int) -> None:
        self.dest = dest
        self.source = source
        self.size = size


NO_NOTES: Final[list[Note]] = []  # A list of notes is replaced, never changed, so all can share this one.


class Instr:
    """Change `args` of an instruction in a block through `set_arg` and `add_arg`, which keep the users right.

    Operands past those that a target opcode declares are implicit. A call with a block among them may unwind to it.
    """

    def __init__(self, op: Opcode, defs: list[Reg], args: list[Operand], block: Block) -> None:
        self.op = op
        self.defs = defs
        self.args = args
        self.block = block
        self.attached = False  # Whether it is in its block.
        self.prev: Instr | None = None
        self.next: Instr | None = None
        self.mem: Memory | None = None
        self.flags = 0
        self.debug_loc: DebugLoc | None = None
        self.notes = NO_NOTES  # They hold once it has run.
        self.origin = ""  # The file and line of the rule that made it.
        self.queued = False  # Whether it is on the combiner's worklist.
        self.position = 0  # During register allocation: see `liveness`.

    @property
    def dest(self) -> Reg:
        return self.defs[0]

    @property
    def ty(self) -> LLT:
        return self.defs[0].ty

    @property
    def subject(self) -> Reg | None:
        """The register whose type and bank are the instruction's: its first result, or else its first argument."""
        if self.defs:
            return self.defs[0]
        first = self.args[0] if self.args else None
        return first if isinstance(first, Reg) else None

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
        """The registers among its arguments."""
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

    def add_targets(self, found: list[Block]) -> None:
        """Adds the blocks among its operands, and those of its jump table."""
        for arg in self.args:
            if isinstance(arg, Block):
                found.append(arg)
            elif isinstance(arg, JumpTable):
                found.extend(arg.blocks)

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
        """Whether it can go: it only computes, and nothing reads its results."""
        for reg in self.defs:
            if reg.uses or reg.physical:
                return False
        return self.removable

    def set_arg(self, index: int, arg: Operand) -> None:
        old = self.args[index]
        self.args[index] = arg
        if isinstance(old, Reg) and not old.physical:
            old.uses -= 1
        self.note_use(arg)

    def add_arg(self, arg: Operand) -> None:
        self.args.append(arg)
        self.note_use(arg)

    def set_args(self, args: list[Operand]) -> None:
        self._forget_uses()
        self.args = args
        for arg in args:
            self.note_use(arg)

    def note_use(self, arg: Operand) -> None:
        if isinstance(arg, Reg) and not arg.physical:
            arg.uses += 1
            arg.use_list.append(self)

    def _forget_uses(self) -> None:
        for arg in self.args:
            if isinstance(arg, Reg) and not arg.physical:
                arg.uses -= 1

    def erase(self) -> None:
        """Takes it out of its block. Its `prev` and `next` stay, so a walk over the block can go on from it."""
        if self.notes:
            self.block.add_notes(self.prev, self.notes)
        self.block.unlink(self)
        self.attached = False
        self._forget_uses()

    def move(self, block: Block, before: Instr | None) -> None:
        self.block.unlink(self)
        block.link(self, before)

    def move_away(self, block: Block, before: Instr | None) -> None:
        """Moves it to where it runs at other times than its line does, so it loses its debug location."""
        self.move(block, before)
        self.debug_loc = None

    def hand_over_notes(self, heir: Instr) -> None:
        """Gives the notes about what it writes to an instruction that will do its work, in another place."""
        if self.notes:
            own = [note for note in self.notes if self.may_write(note.dest)]
            heir.notes = heir.notes + own
            self.notes = [note for note in self.notes if note not in own]

    def may_write(self, location: Reg | StackObject) -> bool:
        if isinstance(location, StackObject):
            return self.op.stores
        return any([location.first_unit in reg.units for reg in self.defs])

    def clone(self, defs: list[Reg]) -> Instr:
        """A twin that is in no block yet."""
        twin = Instr(self.op, defs, list(self.args), self.block)
        twin.mem, twin.flags, twin.debug_loc, twin.origin = self.mem, self.flags, self.debug_loc, self.origin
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
        self.clauses: list[Operand] | None = None  # Of a landing pad: a symbol or 0 to catch, a filter, or `cleanup`.
        self.taken_probability = UNKNOWN_PROBABILITY  # Of its conditional branch.
        self.cold = False
        self.falls_through = False  # Once laid out: whether the next block is a successor that no branch names.
        self.align = 0
        self.notes = NO_NOTES  # They hold at its start.
        # The rest is set by the analyses of control flow.
        self.frequency = 1.0  # How often it runs, for each time that the function does.
        self.index = 0  # In reverse post-order.
        self.idom: Block | None = None  # Its immediate dominator.
        self.dfs_in = 0  # The blocks that it dominates have the numbers from `dfs_in` up to `dfs_out`.
        self.dfs_out = 0
        self.loop: Loop | None = None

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

    def first_ordinary(self) -> Instr | None:
        """The first instruction after the phis and the copies from registers that are live on entry."""
        inst = self.first
        while inst is not None and (inst.op is G.PHI or (inst.op is G.COPY and inst.reg(0).physical)):
            inst = inst.next
        return inst

    def first_terminator(self) -> Instr | None:
        found, inst = None, self.last
        while inst is not None and inst.terminator:
            found, inst = inst, inst.prev
        return found

    def insert(self, inst: Instr, before: Instr | None = None) -> Instr:
        """Adds a new instruction, by default at the end."""
        self.link(inst, before)
        inst.attached = True
        for reg in inst.defs:
            if not reg.physical:
                reg.inst = inst
        for arg in inst.args:
            inst.note_use(arg)
        return inst

    def link(self, inst: Instr, before: Instr | None) -> None:
        """Puts an instruction in the list, with no change to the users of registers."""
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

    def add_notes(self, after: Instr | None, notes: list[Note]) -> None:
        """Adds notes that hold after one of its instructions, or with None at its start."""
        if after is None:
            self.notes = self.notes + notes
        else:
            after.notes = after.notes + notes

    def targets(self) -> list[Block]:
        """The blocks that its terminators name, each once."""
        found: list[Block] = []
        inst = self.first_terminator()
        while inst is not None:
            inst.add_targets(found)
            inst = inst.next
        return distinct(found)

    def retarget(self, moves: dict[Block, Block]) -> None:
        """Makes its terminators name other blocks."""
        inst = self.first_terminator()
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
        """As of the last `dominators`."""
        return self.dfs_in <= other.dfs_in and other.dfs_out <= self.dfs_out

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
        self.members: list[Block] = []  # Its own blocks, and the headers of the loops right inside it.
        self.innermost = True
        self.number = 0  # It and the loops inside it have the `count` numbers from this one on.
        self.count = 1

    def contains(self, block: Block) -> bool:
        loop = block.loop
        return loop is not None and self.number <= loop.number < self.number + self.count

    @property
    def preheader(self) -> Block | None:
        """The one block that enters it, if that has no other successor."""
        outside = [pred for pred in self.header.preds if not self.contains(pred)]
        return outside[0] if len(outside) == 1 and len(outside[0].succs) == 1 else None


# A string is a word, such as a predicate. A tuple is a shuffle's mask, or a landing pad's filter.
Operand = Reg | int | str | Block | Symbol | StackObject | Clobbers | PoolEntry | JumpTable | tuple[int | Symbol, ...]
