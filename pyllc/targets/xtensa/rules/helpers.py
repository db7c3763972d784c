"""The extractors and emitters that `helpers.rules` declares."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, JumpTable, Operand, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.operands import StackObject
from pyllc.targets.xtensa.immediates import fits_addmi, fits_offset


def based(address: Reg, size: int) -> tuple[Reg | StackObject, int]:
    """The base and the offset for an access of `size` bytes. It always matches: frame layout mends a far slot."""
    base, offset = base_and_offset(address)
    if isinstance(base, StackObject) or fits_offset(offset, size):
        return base, offset
    return address, 0


def addmi_reaches(offset: int, size: int) -> bool:
    """Whether one `addmi` leaves an offset that an access of `size` bytes can add."""
    return offset % size == 0 and fits_addmi(offset & -256 * size)


def is_far(base: Reg, offset: int, size: int) -> bool:
    """Whether an access has no cheaper way to its offset: by itself, after an `addi`, or in frame layout."""
    return not fits_offset(offset, size) and not -128 <= offset < 0 and base.made_by(G.FRAME_INDEX) is None


def amount(x: Reg) -> tuple[Reg]:
    """A shift's amount, without a mask that keeps the five bits which the instruction reads."""
    mask = x.made_by(G.AND)
    if mask is not None and mask.reg(1).constant and mask.reg(1).value & 31 == 31:
        return (mask.reg(0),)
    return (x,)


def barrier_before(b: Builder, mem: Memory) -> None:
    if mem.volatile or mem.ordering in ("release", "acq_rel", "seq_cst"):
        b.emit(b.machine.isa["MEMW"], [], [])


def barrier_after(b: Builder, mem: Memory, access: Reg | Instr) -> Reg | Instr:
    """Gives the access back, as the value of the rule's output."""
    if mem.ordering in ("acquire", "acq_rel", "seq_cst"):
        b.emit(b.machine.isa["MEMW"], [], [])
    return access


def decide(b: Builder, root: Instr, branch: str, left: Reg, right: Operand = 0) -> Reg | Instr:
    """What a G_BRCOND or a G_SELECT becomes, given the branch that tests its condition."""
    op = b.machine.isa[branch]
    if root.op is G.BRCOND:
        compares_two = len(op.uses) == 3
        return b.emit(op, [], [left, right, root.args[1]] if compares_two else [left, root.args[1]])
    name = "SELECT_CCi" if op.uses[1].cls is None else "SELECT_CC"
    return b.target(name, [root.args[1], root.args[2], branch, left, right])


def jump_through(b: Builder, address: Reg, table: JumpTable) -> None:
    """The table is an implicit operand, which names the successors."""
    b.emit(b.machine.isa["JX"], [], [address, table])
