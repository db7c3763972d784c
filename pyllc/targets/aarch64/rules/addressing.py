"""Extractors for the addressing modes of loads and stores. `size` is always that of the access, in bytes."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_of, constant_step, steps_loop
from pyllc.mir.code import Instr, Reg
from pyllc.mir.machine import Machine
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import log2
from pyllc.targets.aarch64.immediates import fits_offset
from pyllc.targets.aarch64.machine import platform_of
from pyllc.targets.aarch64.rules.operands import extension_of

MOST_SHARING_ACCESSES: Final = 7  # It bounds the time that one access takes to select.


def fits_frame_offset(offset: int) -> bool:
    """Whether an offset may stay with its stack object, for the frame pass to make it fit its instruction."""
    return abs(offset) < 1 << 31


def _is_only_step(address: Reg, pointer: Reg) -> bool:
    """Whether the address is all that a loop does with its pointer. It is made anyway, and may become a write-back."""
    return pointer.uses == 1 and steps_loop(address, pointer)


def base_offset(address: Reg, size: int) -> tuple[Reg | StackObject, int | Symbol]:
    """`[x0, #8]` or `[x0, :lo12:g]`. It always matches, if only with the offset 0."""
    pointer, offset = constant_step(address)
    if pointer is not address and not _is_only_step(address, pointer):
        base = base_of(pointer)
        if fits_offset(offset, size) or (isinstance(base, StackObject) and fits_frame_offset(offset)):
            return base, offset
    inst = address.inst
    if inst is not None and inst.op.name == "G_ADD_LOW":
        symbol = inst.symbol(1)
        if symbol.target is not None and symbol.target.align >= size and symbol.offset % size == 0:
            return inst.reg(0), symbol
    return base_of(address), 0


def _only_addresses(user: Instr, address: Reg) -> bool:
    """Whether the user is a plain load or store at this address, and does not store the address itself."""
    return user.mem is not None and address not in user.args[:-1] and not user.op.effects


def _foldable_sum(address: Reg, size: int) -> Instr | None:
    """The G_PTR_ADD that makes an address, if it is best left to the access to add its two registers."""
    add = address.made_by(G.PTR_ADD)
    if add is None:
        return None
    pointer, index = add.reg(0), add.reg(1)
    if index.constant and (_is_only_step(address, pointer) or base_offset(address, size)[0] is not address):
        return None
    if address.uses == 1:
        return add
    if index.made_by(G.SUB) is not None and index.uses == 1:  # The addition may take the subtraction in.
        return None
    if address.uses > MOST_SHARING_ACCESSES:
        return None
    return add if all([_only_addresses(user, address) for user in address.users()]) else None


def indexed(address: Reg, size: int) -> tuple[Reg, Reg, int] | None:
    """The base, the index and its shift, as in `[x0, x1, lsl #2]`."""
    add = _foldable_sum(address, size)
    if add is None:
        return None
    base, index = add.reg(0), add.reg(1)
    shift = index.made_by(G.SHL)
    if shift is not None and shift.reg(1).constant and shift.reg(1).value == log2(size):
        return base, shift.reg(0), log2(size)
    return base, index, 0


def word_indexed(address: Reg, size: int) -> tuple[Reg, Reg, str, int] | None:
    """The base, the 32-bit index, its kind of extension and its shift, as in `[x0, w1, sxtw #2]`."""
    parts = indexed(address, size)
    if parts is None:
        return None
    base, index, shift = parts
    extension = extension_of(index)
    if extension is None:
        return None
    word, kind = extension
    return (base, word, kind, shift) if kind in ("sxtw", "uxtw") else None


def is_far_field(pointer: Reg, offset: int, access: Instr) -> bool:
    """Whether an offset that is too large for an access is best split, so that neighbours share its upper part.

    A loop keeps the whole offset in a register instead, unless it can hoist the sum.
    """
    size, loop = access.memory.size, access.block.loop
    if not 0 < offset < 1 << 24 or fits_offset(offset, size) or not fits_offset(offset % (1 << 12), size):
        return False
    source = pointer.inst
    if source is None or source.op is G.FRAME_INDEX or source.op is G.PHI:
        return False
    return loop is None or not loop.contains(source.block)


def is_bare_address(address: Reg) -> bool:
    """Whether no addressing mode would save anything on it."""
    return address.made_by(G.PTR_ADD) is None and address.made_by(G.FRAME_INDEX) is None


def is_near(symbol: Symbol) -> bool:
    """Whether `adrp` can name it; if not, its address comes from the GOT, in every relocation model."""
    return bool(symbol.block) or (symbol.target is not None and symbol.target.local)


def reached_by(symbol: Symbol, machine: Machine) -> str:
    """How the code model makes an address: by its `page`, from the `got`, or from its `absolute` bits."""
    if not is_near(symbol):
        return "got"
    if machine.options.code_model != "large":
        return "page"
    if not machine.pic:
        return "absolute"
    # GNU ld gives all the local symbols of a section one entry in the GOT.
    is_internal = symbol.target is not None and symbol.target.internal
    return "page" if symbol.block or (is_internal and not platform_of(machine).darwin) else "got"
