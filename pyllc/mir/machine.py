"""What machine IR needs to know of a target: its registers, its opcodes and its branches."""

from __future__ import annotations

from pyllc.mc.dialect import Dialect
from pyllc.mc.forms import Form, FormTable
from pyllc.mir import generic as G
from pyllc.mir.asm import INLINE_ASM, asm_opcode, asm_size
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.opcodes import Bank, Opcode, RegClass
from pyllc.mir.operands import Clobbers
from pyllc.mir.types import LLT, UNTYPED
from pyllc.support.options import Options
from pyllc.support.triple import Triple


class SubregIndex:
    """The low part, of class `cls`, of the unit at `offset` in a larger register."""

    def __init__(self, name: str, cls: RegClass, offset: int = 0) -> None:
        self.name = name
        self.cls = cls
        self.offset = offset

    def fits(self, whole: RegClass) -> bool:
        return whole.bank is self.cls.bank and whole.size > self.cls.size and self.offset < whole.width


class Registers:
    """A target's register files. Where several classes hold a type in a bank, the first is its default."""

    def __init__(self, classes: list[RegClass], subregs: list[SubregIndex], clobbers: list[Clobbers]) -> None:
        self.classes = {cls.name: cls for cls in classes}
        self.banks = {cls.bank.name: cls.bank for cls in classes}
        self.units = sum([bank.units for bank in self.banks.values()])
        self.subregs = {index.name: index for index in subregs}
        self.clobbers = {entry.name: entry for entry in clobbers}
        self._views: dict[RegClass, list[Reg]] = {}
        self._defaults = {(cls.bank, ty): cls for cls in reversed(classes) for ty in cls.types}
        self._named = {name: (cls, unit) for cls in reversed(classes) for unit, name in enumerate(cls.names)}

    def physical(self, cls: RegClass, unit: int) -> Reg:
        """The one object for a physical register, as a class sees it."""
        view = self._views.get(cls)
        if view is None:
            view = self._views[cls] = [Reg(-1, cls.types[0] if cls.types else UNTYPED) for _ in cls.names]
            for number, reg in enumerate(view):
                reg.bank, reg.cls, reg.unit, reg.name = cls.bank, cls, number, cls.names[number]
                reg.physical = True
        return view[unit]

    def has(self, name: str) -> bool:
        return name in self._named

    def __getitem__(self, name: str) -> Reg:
        cls, unit = self._named[name]
        return self.physical(cls, unit)

    def class_for(self, bank: Bank, ty: LLT) -> RegClass | None:
        """The default class for a type in a bank."""
        return self._defaults.get((bank, ty.plain))


class InstructionSet(FormTable):
    """Opcodes by name. `rules.declarations` fills one from a file."""

    def __init__(self, registers: Registers, dialect: Dialect) -> None:
        super().__init__(dialect)
        self.registers = registers
        self.opcodes = dict(G.BY_NAME)

    def find(self, name: str) -> Opcode | None:
        if name.startswith(INLINE_ASM) and name not in self.opcodes:
            self.opcodes[name] = asm_opcode(name, self.registers.classes)
        return self.opcodes.get(name)

    def names(self) -> list[str]:
        return list(self.opcodes)

    def __getitem__(self, name: str) -> Opcode:
        opcode = self.find(name)
        if opcode is None:
            raise KeyError(name)
        return opcode

    def form(self, name: str) -> Form:
        form = (self.opcodes.get(name) or self[name]).form
        assert form is not None, f"{name} is a pseudo"
        return form


class Address:
    """`size` bytes at `offset` from a register or a stack object."""

    def __init__(self, base: Operand, offset: int, size: int) -> None:
        self.base = base
        self.offset = offset
        self.size = size


class TargetInfo:
    """What a target's passes leave for one another about one function. Each target has a subclass with its fields."""

    def facts(self) -> dict[str, int]:
        """Its fields as the `fact` lines of a saved function. Those that are 0 are not written."""
        return {}

    def restore(self, name: str, value: int) -> bool:
        """Sets a field from a `fact` line. Gives whether it knows the name."""
        return False


class Machine:
    """One target with one triple and one set of features."""

    def __init__(self, isa: InstructionSet, triple: Triple, features: frozenset[str], options: Options) -> None:
        self.triple = triple
        self.isa = isa
        self.registers = isa.registers
        self.features = features
        self.options = options
        self.pic = options.pic
        self.true_value = 1  # Of a scalar boolean wider than a bit: 1 or -1.
        self.instruction_size = 4
        self.longest_statement = 4  # The most bytes that the assembler makes of one.
        self.has_debug_info = True  # Whether there is a debugger for its code.
        self.reads_whole_words = False  # Whether its code may read all of an aligned word for the sake of one byte.
        self.beyond_interpreter = ""  # Why `-validate` cannot run its functions, if it cannot.
        self.retired_opcodes = ""  # A pattern for those that only earlier versions of saved files have.

    def has(self, feature: str) -> bool:
        return feature in self.features

    def new_function_info(self) -> TargetInfo:
        return TargetInfo()

    def address(self, inst: Instr) -> Address | None:
        """Where a target instruction accesses memory, if that is at a constant offset from one operand."""
        return None

    def jump(self, block: Block, target: Block) -> Instr:
        """A new unconditional branch, for the caller to insert."""
        raise NotImplementedError

    def reverse(self, branch: Instr) -> bool:
        """Makes a conditional branch test the opposite, if it can. By default, the opcode's `reverse=` tag says how."""
        opposite = branch.op.tags.get("reverse")
        if opposite is not None:
            branch.op = self.isa[opposite]
        return opposite is not None

    def remove_branch(self, branch: Instr) -> None:
        """Removes a conditional branch that decides nothing."""
        branch.erase()

    def size(self, inst: Instr) -> int:
        """The most bytes that an instruction can take."""
        op = inst.op
        if op.inline:
            return asm_size(inst.word(0), self.longest_statement)
        return 0 if op.generic or op.marker else op.size or self.instruction_size
