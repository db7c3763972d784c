"""Which constants fit in which instructions, and the extractors of the rules."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import signed

_BOTH: Final = (2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 32, 64, 128, 256)
SIGNED_TESTS: Final = frozenset((-1, 1, *_BOTH))  # What a branch can compare with.
UNSIGNED_TESTS: Final = frozenset((32768, 65536, *_BOTH))


def fits_movi(value: int) -> bool:
    return -2048 <= signed(value, 32) < 2048


def fits_offset(offset: int, size: int) -> bool:
    return 0 <= offset < 256 * size and offset % size == 0


def upper(value: int) -> int:
    """The part for `addmi`, where `addi` adds the rest."""
    return (value + 128) & -256


def fits_addmi(value: int) -> bool:
    return -32768 <= value < 32768 and value % 256 == 0


def based(address: Reg, size: int) -> tuple[object, int]:
    """A register or a stack object, and an offset. It always matches."""
    base, offset, step = address, 0, address.made_by(G.PTR_ADD)
    if step is not None and step.reg(1).constant:
        base, offset = step.reg(0), signed(step.reg(1).value, 32)
    slot = base.made_by(G.FRAME_INDEX)
    if slot is not None:
        return slot.args[0], offset
    return (base, offset) if fits_offset(offset, size) else (address, 0)


def is_far(address: Reg, offset: int, size: int) -> bool:
    """Whether `addmi` brings an offset within reach."""
    near = fits_offset(offset, size) or -128 <= offset < 0 or address.made_by(G.FRAME_INDEX) is not None
    return not near and offset % size == 0 and fits_addmi(offset & -256 * size)


def amount(x: Reg) -> tuple[Reg]:
    """Of a shift, without a mask that the instruction applies anyway."""
    mask = x.made_by(G.AND)
    return (mask.reg(0) if mask is not None and mask.reg(1).constant and not ~mask.reg(1).value & 31 else x,)


def serialize(b: Builder, mem: Memory) -> None:
    if mem.volatile or mem.ordering in ("release", "acq_rel", "seq_cst"):
        b.emit(b.machine.isa["MEMW"], [], [])


def settle(b: Builder, mem: Memory, value: object) -> object:
    if mem.ordering in ("acquire", "acq_rel", "seq_cst"):
        b.emit(b.machine.isa["MEMW"], [], [])
    return value


def decide(b: Builder, root: Instr, branch: str, left: object, right: object = 0) -> object:
    """What a G_BRCOND or a G_SELECT becomes, given the branch that tests its condition."""
    op = b.machine.isa[branch]
    if root.op is G.BRCOND:
        return b.emit(op, [], [*[left, right][: len(op.uses) - 1], root.args[1]])
    name = "SELECT_CCi" if op.uses[1].cls is None else "SELECT_CC"
    return b.target(name, [root.args[1], root.args[2], branch, left, right])


def jump_through(b: Builder, address: Reg, table: object) -> None:
    b.emit(b.machine.isa["JX"], [], [address, table])
