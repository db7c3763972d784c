"""Needs selected SSA form. Drops extensions that a 32-bit instruction has made, and compares whose flags come free.

    %1 = SUBWri %0, 1
    %2 = CMPWri %1, 0        %1, %2 = SUBSWri %0, 1

Accesses to neighbouring addresses are brought together, so that they get registers with which they can be a pair.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.aliasing import may_conflict
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.targets.aarch64.immediates import fits_offset, fits_pair_offset
from pyllc.targets.aarch64.registers import NZCV, REGISTERS, W, X

# By a code that reads a compare with zero, the one that says the same of the flags that the arithmetic itself sets.
CODE_FROM_RESULT: Final = {"eq": "eq", "ne": "ne", "lt": "mi", "ge": "pl"}
CODE_FROM_CARRY: Final = {"lo": "hs", "hs": "lo"}  # The same for a compare of a sum with one of its terms.
CODE_FROM_BORROW: Final = {"eq": "lo", "ne": "hs"}  # The same for a compare of `x - 1` with -1.
CODE_FOR_NEXT: Final = {"gt": "ge", "le": "lt", "hi": "hs", "ls": "lo"}  # The same for a bound that is one higher.
SIGNED_LOADS: Final = {"LDRWi": "LDRSWi", "LDRWrx": "LDRSWrx", "LDRWrw": "LDRSWrw"}
# These bound each search, and so keep the pass linear.
WINDOW: Final = 16
MOST_USERS: Final = 16
DEEPEST_PHI: Final = 3
MOST_PHI_OPERANDS: Final = 8


def peephole(fn: Function) -> None:
    partners: set[Instr] = set()  # The accesses that an earlier one has chosen.
    for inst in fn.instrs():
        if not inst.attached:
            continue
        if inst.op.name == "MOVzext" and _upper_half_is_zero(inst.reg(0), DEEPEST_PHI):
            inst.op = G.SUBREG_TO_REG
            inst.add_arg("sub_32")
        elif "compares" in inst.op.tags:
            _reuse_flags(fn, inst)
        elif inst.op.name == "SXTWX":
            _extend_load(fn, inst)
        elif inst.op.name == "PRFM":
            _fold_offset(fn, inst)
        elif inst.op.name == "STRQi" and _stores_lone_zero(inst):
            _store_zero_words(fn, inst)
        elif "pair" in inst.op.tags and inst not in partners:
            _bring_together(fn, inst, partners)


def _extend_load(fn: Function, extension: Instr) -> None:
    """Lets a load do an extension of its result. Its other users get the lower half, and must ask no more of it."""
    word, whole = extension.reg(0), extension.dest
    load = word.inst
    if load is None or load.op.name not in SIGNED_LOADS or word.uses > MOST_USERS:
        return
    if any([user.op.generic or user.op.inline or user.op.name == "MOVzext" for user in word.users()]):
        return
    extension.erase()
    load.op, load.defs, whole.inst = fn.machine.isa[SIGNED_LOADS[load.op.name]], [whole], load
    cut = load.block.insert(Instr(G.EXTRACT_SUBREG, [word], [whole, "sub_32"], load.block), load.next)
    cut.debug_loc = load.debug_loc


def _fold_offset(fn: Function, prefetch: Instr) -> None:
    step = prefetch.reg(1).inst
    if step is None or step.op.name != "ADDXri" or step.reg(0).physical:
        return
    if step.imm(1) % X.size == 0 and fits_offset(step.imm(1), X.size):
        prefetch.op = fn.machine.isa["PRFMui"]
        prefetch.set_args([prefetch.args[0], *step.args])
        if step.dead:
            step.erase()


def _stores_lone_zero(store: Instr) -> bool:
    """Whether the zero is made for this store alone, and `stp xzr, xzr` can take its place."""
    maker, offset = store.reg(0).inst, store.args[-1]
    if maker is None or maker.op.name != "MOVIQ" or maker.args[0] != 0 or maker.dest.uses > 1:
        return False
    is_fixed = store.memory.align >= X.size and isinstance(offset, int) and fits_pair_offset(offset, X.size)
    return is_fixed and store.memory.simple and maker.block is store.block


def _store_zero_words(fn: Function, store: Instr) -> None:
    """`aarch64-ldst-opt` joins the two."""
    b, maker = Builder(fn), store.reg(0).inst
    b.at(store)
    for at in (0, X.size):
        args: list[Operand] = [REGISTERS["xzr"], store.args[1], store.imm(2) + at]
        b.emit(fn.machine.isa["STRXi"], [], args, store.memory.part(at, X.size))
    store.erase()
    if maker is not None:
        maker.erase()


def are_neighbours(first: Instr, second: Instr) -> bool:
    """Whether an instruction accesses the same way as `first`, just above it or just below."""
    if second.op is not first.op or second.args[-2] is not first.args[-2] or not second.memory.simple:
        return False
    offset, other = first.args[-1], second.args[-1]
    return isinstance(offset, int) and isinstance(other, int) and abs(other - offset) == first.memory.size


def _bring_together(fn: Function, first: Instr, partners: set[Instr]) -> None:
    """Moves a later load up to its neighbour, or a store down to its later neighbour."""
    if not first.memory.simple:
        return
    between: list[Instr] = []
    second = first.next
    while second is not None and (second in partners or not are_neighbours(first, second)):
        writes_physical = bool(second.defs) and second.dest.physical
        if writes_physical or second.op.effects or len(between) == WINDOW:
            return
        between.append(second)
        second = second.next
    if second is None:
        return
    mover, before = (second, first.next) if first.op.loads else (first, second)
    if not any([may_conflict(fn, mover, inst) for inst in between]):
        partners.add(second)
        if between:
            mover.move(first.block, before)


def _upper_half_is_zero(reg: Reg, depth: int) -> bool:
    """Whether a 32-bit instruction wrote it. A phi keeps that true: its copies vanish, or are 32-bit moves."""
    source = reg.inst
    if source is None or reg.cls is not W or source.op.inline:
        return False
    if source.op is G.PHI and depth and len(source.args) <= MOST_PHI_OPERANDS:
        return all([_upper_half_is_zero(each, depth - 1) for each in source.regs()])
    return not source.op.generic and not source.op.call


def _may_touch_flags(inst: Instr) -> bool:
    """Calls, inline assembly and accesses to system registers read or write the flags without naming them."""
    if inst.op.call or inst.op.inline or inst.op.name in ("MRS", "MSR"):
        return True
    return any([reg.cls is NZCV for reg in inst.defs + inst.regs()])


def _flags_survive(first: Instr, last: Instr) -> bool:
    """Whether `last` follows `first` closely, with nothing between them that may read or write the flags."""
    inst = first.next
    for _ in range(WINDOW):
        if inst is last:
            return True
        if inst is None or _may_touch_flags(inst):
            return False
        inst = inst.next
    return False


def _reuse_flags(fn: Function, compare: Instr) -> None:
    """Replaces a compare by the flag-setting form of some arithmetic near it."""
    value = compare.args[0]
    if not isinstance(value, Reg) or value.inst is None:
        return
    if not _merge_with_twin(fn, compare, value):
        _merge_with_source(fn, compare, value.inst)


def _merge_with_twin(fn: Function, compare: Instr, value: Reg) -> bool:
    """`cmp a, b` and `sub d, a, b`, in either order, become `subs d, a, b`. Gives whether they have."""
    if value.uses > MOST_USERS:
        return False
    twin_name = compare.op.tags["compares"]
    for twin in value.users():
        if twin.op.name != twin_name or twin.block is not compare.block:
            continue
        if twin.args != compare.args and not _move_bound(compare, twin):
            continue
        if _flags_survive(compare, twin):
            twin.move(compare.block, compare)
        if _flags_survive(twin, compare):
            _take_over_flags(fn, twin, compare)
            return True
    return False


def _move_bound(compare: Instr, twin: Instr) -> bool:
    """Makes `x > k` into `x >= k + 1`, and so on, if the twin subtracts that. Gives whether it has."""
    bound, subtracted = compare.args[1], twin.args[1]
    if not compare.op.name.startswith("CMP") or not isinstance(bound, int) or subtracted != bound + 1:
        return False
    users = compare.dest.users()
    if not all([user.args[_code_index(user)] in CODE_FOR_NEXT for user in users]):
        return False
    _change_codes(users, CODE_FOR_NEXT)
    compare.args[1] = subtracted
    return True


def _change_codes(users: list[Instr], codes: dict[str, str]) -> None:
    for user in users:
        index = _code_index(user)
        user.args[index] = codes[user.word(index)]


def _code_index(user: Instr) -> int:
    """Which operand of an instruction that reads the flags is its condition code."""
    return [operand.name for operand in user.op.uses].index("cc")


def _codes_from(source: Instr, compare: Instr) -> dict[str, str]:
    """The codes by which the flags of some arithmetic can stand for those of a compare of its result."""
    names = source.op.name, compare.op.name
    if compare.op.name.startswith("CMP") and compare.args[1:] == [0]:
        return CODE_FROM_RESULT
    if names in (("ADDWrr", "CMPWrr"), ("ADDXrr", "CMPXrr")) and compare.args[1] in source.args:
        return CODE_FROM_CARRY
    if names in (("SUBWri", "CMNWri"), ("SUBXri", "CMNXri")) and source.args[1] == compare.args[1] == 1:
        return CODE_FROM_BORROW
    return {}


def _merge_with_source(fn: Function, compare: Instr, source: Instr) -> None:
    """`add d, a, b` and then a compare of `d` become `adds d, a, b`, if that tells the users the same."""
    if "flags" not in source.op.tags or source.block is not compare.block:
        return
    codes, users = _codes_from(source, compare), compare.dest.users()
    if not codes or not all([user.args[_code_index(user)] in codes for user in users]):
        return
    if _flags_survive(source, compare):
        _change_codes(users, codes)
        _take_over_flags(fn, source, compare)


def _take_over_flags(fn: Function, inst: Instr, compare: Instr) -> None:
    """Erases a compare, and lets an instruction define its flags."""
    compare.erase()
    inst.op = fn.machine.isa[inst.op.tags["flags"]]
    inst.defs.append(compare.dest)
    compare.dest.inst = inst
