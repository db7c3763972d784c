"""Follows the addresses that are derived from a variable's, in generic machine IR: an escape analysis."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg

DERIVING: Final = (G.PTR_ADD, G.PHI, G.SELECT, G.FREEZE)  # These make an address in the same variable from another.


def _address_position(access: Instr) -> int:
    """The position of an access's address among its operands."""
    return 1 if access.op in (G.STORE, G.ATOMIC_STORE, G.ATOMICRMW) else 0


def _only_accesses(user: Instr, address: Reg) -> bool:
    """Whether an instruction accesses memory at this address, and has no other use for it."""
    if user.mem is None:
        return False
    positions = [position for position, arg in enumerate(user.args) if arg is address]
    return positions == [_address_position(user)]


def accesses_through(roots: list[Instr]) -> list[Instr] | None:
    """The accesses through the results of `roots`; None if those addresses escape, or mix with others."""
    derived = [root.dest for root in roots]
    known = set(derived)
    accesses = []
    others = []
    for address in derived:
        for user in address.users():
            if _only_accesses(user, address):
                accesses.append(user)
                continue
            if user.op not in DERIVING and user.op is not G.ICMP:
                return None
            others.append(user)
            if user.op is not G.ICMP and user.dest not in known:
                known.add(user.dest)
                derived.append(user.dest)
    for user in others:
        for reg in user.regs():
            is_pointer = reg.ty.is_pointer
            if is_pointer and reg not in known and not reg.undefined:
                return None
    return accesses


def may_outlive_its_iteration(alloca: Instr) -> bool:
    """Whether an alloca's address may be used after it runs again: through memory, or a phi that it does not precede.

    It needs the dominators.
    """
    derived = [alloca.dest]
    known = set(derived)
    for address in derived:
        for user in address.users():
            if user.op is G.ICMP or _only_accesses(user, address):
                continue
            if user.op not in DERIVING:
                return True
            if user.op is G.PHI and (user.block is alloca.block or not alloca.block.dominates(user.block)):
                return True
            if user.dest not in known:
                known.add(user.dest)
                derived.append(user.dest)
    return False
