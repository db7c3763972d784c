"""The `promote-locals` pass. Needs legal machine IR, and keeps it so.

It keeps a local variable in registers if its address goes nowhere, and each load of it reads what one store wrote.
LLVM has done that for most, but not for the structs that only a calling convention takes apart.

    store %a, slot;  store %b, slot + 4
    %x = load slot + 4                      =>      %x is %b
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import constant_step
from pyllc.mir.analysis.dominators import dominators
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.mir.types import ones

LARGEST: Final = 32  # In bytes. More would only be spilled again.
MOST_ACCESSES: Final = 48  # Each load is compared with each store.


class Access:
    def __init__(self, inst: Instr, offset: int) -> None:
        self.inst = inst
        self.start = offset
        self.end = offset + inst.memory.size

    def meets(self, other: Access) -> bool:
        return self.start < other.end and other.start < self.end


def promote_locals(fn: Function) -> None:
    if fn.calls_returning_twice or not any([_is_small(slot) for slot in fn.stack]):
        return
    addresses: dict[StackObject, list[Reg]] = {}
    for inst in fn.instrs():
        slot = inst.args[0] if inst.op is G.FRAME_INDEX else None
        if isinstance(slot, StackObject) and _is_small(slot):
            addresses.setdefault(slot, []).append(inst.dest)
    private = [accesses for regs in addresses.values() if (accesses := _accesses(regs))]
    if private:
        dominators(fn.blocks)
        order = {inst: index for index, inst in enumerate(fn.instrs())}
        for accesses in private:
            _promote(Builder(fn), accesses, order)


def _is_small(slot: StackObject) -> bool:
    return slot.kind == "local" and slot.size <= LARGEST


def _accesses(starts: list[Reg]) -> list[Access]:
    """Those of a variable, given the registers with its address; none if that is used in any other way."""
    found: list[Access] = []
    addresses = [(reg, 0) for reg in starts]
    for address, offset in addresses:
        for user in address.users():
            op = user.op
            if op is G.PTR_ADD and user.args[0] is address and user.reg(1).constant:
                addresses.append((user.dest, offset + constant_step(user.dest)[1]))
                continue
            is_access = op in (G.LOAD, G.ZEXTLOAD, G.SEXTLOAD) or (op is G.STORE and user.args[0] is not address)
            if not is_access or not user.memory.simple or len(found) == MOST_ACCESSES:
                return []
            found.append(Access(user, offset))
    return found


def _promote(b: Builder, accesses: list[Access], order: dict[Instr, int]) -> None:
    """It is all of the variable or nothing, so that a debugger never finds half of it in memory."""
    stores = [each for each in accesses if each.inst.op is G.STORE]
    sources = []
    for load in accesses:
        if load.inst.op is not G.STORE:
            store = _source(load, [each for each in stores if each.meets(load)], order)
            if store is None or not _can_forward(store, load):
                return
            sources.append((load, store))
    for load, store in sources:
        b.at(load.inst)
        load.inst.dest.replace_with(_stored_value(b, store, load))
        load.inst.erase()
    for store in stores:
        store.inst.erase()


def _source(load: Access, stores: list[Access], order: dict[Instr, int]) -> Access | None:
    """Of the stores to a load's bytes, the last before it in its block, or else the only one."""
    block = load.inst.block
    earlier = [each for each in stores if each.inst.block is block and order[each.inst] < order[load.inst]]
    if earlier:
        return max(earlier, key=lambda each: order[each.inst])
    if len(stores) == 1 and stores[0].inst.block is not block and stores[0].inst.block.dominates(block):
        return stores[0]
    return None


def _can_forward(store: Access, load: Access) -> bool:
    stored, wanted = store.inst.reg(0).ty, load.inst.ty
    if load.start < store.start or load.end > store.end or stored.bits != wanted.bits:
        return False
    return load.inst.op is G.LOAD or not (stored.vector or stored.is_pointer or wanted.vector)


def _stored_value(b: Builder, store: Access, load: Access) -> Reg:
    value, bits = store.inst.reg(0), 8 * (load.end - load.start)
    if load.inst.op is G.LOAD:
        return b.bitcast(value, load.inst.ty)
    value = b.lshr(value, 8 * (load.start - store.start))
    return b.sext_inreg(value, bits) if load.inst.op is G.SEXTLOAD else b.and_(value, ones(bits))
