"""Gives variables their addresses, and each access its memory. Needs generic machine IR; leaves no pointer type.

A local whose address is only accessed and stepped is an array of its own, at address 0; the others share one. The
module's constants lie in another buffer than constant arguments do: if their addresses mix, a bit tells them apart.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import dominators
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import S32
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.r600.constants import evaluate
from pyllc.targets.r600.registers import ARRAYS, CODE, CODE_OR_GLOBAL, CODE_TAG, CONSTANT, LDS, PRIVATE, UNITS
from pyllc.targets.r600.transfers import expand_transfers

MOST_LDS_BYTES: Final = 32768
MOST_LDS_BYTES_ON_CAYMAN: Final = 32640  # What Mesa sets aside; llc allows the whole.
LONGEST_ARRAY: Final = 400  # In bytes. A longer one is spread over four, which follow it among the stack objects.
STEPS: Final = (G.PTR_ADD, G.PHI, G.SELECT, G.FREEZE)  # What makes an address in the same variable from another.


def assign_spaces(fn: Function) -> None:
    expand_transfers(fn)
    _fix_late_allocas(fn)
    instrs = fn.instrs()
    for inst in instrs:
        if inst.op is G.GLOBAL_VALUE or inst.op is G.TLS_ADDRESS:
            _find_variable(fn.module, inst)
    symbols = [inst for inst in instrs if inst.op is G.GLOBAL_VALUE]
    _place_lds(fn, [inst for inst in symbols if inst.ty.space == LDS])
    _place_constants(fn, [inst for inst in symbols if inst.attached], instrs)
    _place_locals(fn, instrs)
    for inst in fn.instrs():
        for reg in inst.defs:
            reg.ty = reg.ty.plain
        if inst.op is G.PTR_ADD:
            inst.op = G.ADD
        elif inst.op is G.PTRTOINT or inst.op is G.INTTOPTR:
            inst.dest.replace_with(inst.reg(0))
            inst.erase()


def _find_variable(module: ir.Module, reference: Instr) -> None:
    """Makes a reference to an alias one to its variable."""
    symbol = reference.symbol(0)
    if reference.op is G.TLS_ADDRESS:
        raise unsupported(f"the thread-local variable '{symbol.name}'")
    address = evaluate(module, ir.Address(types.PTR, symbol.name, symbol.block))
    if len(address.added) != 1 or address.taken:
        raise unsupported(f"the alias '{symbol.name}', which is not a place in a variable,")
    variable = address.added[0]
    reference.args[0] = Symbol(variable.name, symbol.offset + address.number, variable)


def _fix_late_allocas(fn: Function) -> None:
    """Gives each alloca in a loop one place for all its rounds. The inliner has moved the others to the entry."""
    allocas = [inst for inst in fn.instrs() if inst.op is G.DYN_STACKALLOC]
    if allocas:
        dominators(fn)
    b = Builder(fn)
    for inst in allocas:
        size = inst.reg(0)
        if not size.constant:
            raise unsupported("an alloca of a variable size")
        if _may_outlive_its_round(inst):
            raise unsupported("an alloca in a loop, whose address may be kept for a later round,")
        b.at(inst)
        slot = fn.new_stack_object("local", max(1, size.value), inst.imm(1))
        inst.dest.replace_with(b.make(G.FRAME_INDEX, inst.ty, [slot]))
        inst.erase()


def _may_outlive_its_round(alloca: Instr) -> bool:
    """Whether its address may be used after it runs again: through memory, or a phi that it does not precede."""
    derived = [alloca.dest]
    known = set(derived)
    for reg in derived:
        for user in reg.users():
            if user.op is G.ICMP or _only_accesses(user, reg):
                continue
            if user.op is G.PHI:
                if user.block is alloca.block or not alloca.block.dominates(user.block):
                    return True
            elif user.op not in STEPS:
                return True
            if user.dest not in known:
                known.add(user.dest)
                derived.append(user.dest)
    return False


def _only_accesses(user: Instr, address: Reg) -> bool:
    """Whether it accesses memory at this address, and has no other use for it."""
    return user.mem is not None and [n for n, arg in enumerate(user.args) if arg is address] == [_address(user)]


def _address(access: Instr) -> int:
    """The position of its address among its operands."""
    return int(access.op is G.STORE or access.op is G.ATOMIC_STORE or access.op is G.ATOMICRMW)


def _accesses(roots: list[Instr]) -> list[Instr] | None:
    """Those through these addresses; None if the addresses go anywhere else, or mix with others."""
    derived = [root.dest for root in roots]
    known, accesses, joins = set(derived), [], []
    for reg in derived:
        for user in reg.users():
            if _only_accesses(user, reg):
                accesses.append(user)
                continue
            if user.op not in STEPS and user.op is not G.ICMP:
                return None
            joins.append(user)
            if user.op is not G.ICMP and user.dest not in known:
                known.add(user.dest)
                derived.append(user.dest)
    mixed = [
        reg for user in joins for reg in user.regs() if reg.ty.space >= 0 and reg not in known and not reg.undefined
    ]
    return None if mixed else accesses


def _move_to(accesses: list[Instr], space: int) -> None:
    for inst in accesses:
        mem = inst.memory
        inst.mem = Memory(mem.size, mem.align, space, mem.volatile, mem.ordering)


def _resolve(fn: Function, inst: Instr, address: int) -> None:
    inst.dest.replace_with(Builder(fn).const(S32, address))
    inst.erase()


def _place_lds(fn: Function, references: list[Instr]) -> None:
    layout, offsets, size = fn.module.layout, {}, 0
    variables = dict.fromkeys([fn.module.globals[inst.symbol(0).name] for inst in references])
    for variable in sorted(variables, key=lambda each: not layout.size(each.type)):  # One of no size is the rest.
        if variable.value is not None and not isinstance(variable.value, ir.Undefined):
            raise unsupported(f"an initialiser of the LDS variable '{variable.name}'")
        offsets[variable.name] = align_up(size, layout.variable_align(variable.type, variable.align, False))
        size = offsets[variable.name] + layout.size(variable.type)
    if size > MOST_LDS_BYTES:
        raise CompileError(f"the kernel needs {size} bytes of LDS, over the limit of {MOST_LDS_BYTES}")
    if size > MOST_LDS_BYTES_ON_CAYMAN and fn.machine.has("cayman"):
        fn.warn(f"the kernel needs {size} bytes of LDS, and Mesa gives Cayman at most {MOST_LDS_BYTES_ON_CAYMAN}")
    fn.facts["lds"] = size
    for inst in references:
        _resolve(fn, inst, offsets[inst.symbol(0).name] + inst.symbol(0).offset)


def _has_address(value: ir.Value | None) -> bool:
    if isinstance(value, ir.Aggregate):
        return any(_has_address(item) for item in value.items)
    return isinstance(value, ir.Address | ir.Expression)


def _place_constants(fn: Function, references: list[Instr], instrs: list[Instr]) -> None:
    for inst in references:
        if inst.ty.space != CONSTANT:
            raise unsupported(f"the address of '{inst.symbol(0).name}', in address space {inst.ty.space},")
    accesses = _accesses(references)
    if accesses is not None and not any([_has_address(fn.module.globals[i.symbol(0).name].value) for i in references]):
        _move_to(accesses, CODE)
        return
    _move_to([inst for inst in instrs if inst.mem is not None and inst.mem.space == CONSTANT], CODE_OR_GLOBAL)
    for inst in references:
        inst.args[0] = inst.symbol(0).plus(CODE_TAG)


def _new_array(fn: Function, size: int) -> int:
    """Gives its address space."""
    if size > 4 * UNITS:
        raise CompileError(f"private memory of {size} bytes needs more than the {UNITS // 4} registers that there are")
    array = fn.new_stack_object("local", align_up(max(size, 1), 4), 4)
    for _ in range(4 if array.size > LONGEST_ARRAY else 0):
        fn.new_stack_object("local", align_up(size, 16) // 4, 4)
    return ARRAYS + array.number


def _place_locals(fn: Function, instrs: list[Instr]) -> None:
    references: dict[StackObject, list[Instr]] = {}
    for inst in instrs:
        if inst.op is G.FRAME_INDEX and isinstance(inst.args[0], StackObject):
            references.setdefault(inst.args[0], []).append(inst)
    shared, addresses = 0, dict.fromkeys(references, 0)
    for slot, roots in references.items():
        accesses = _accesses(roots)
        if accesses is not None:
            _move_to(accesses, _new_array(fn, slot.size))
        elif roots[0].ty.space != PRIVATE:
            raise unsupported(f"this use of the address of a local in address space {roots[0].ty.space}")
        else:
            addresses[slot] = align_up(shared, slot.align)
            shared = addresses[slot] + slot.size
    _move_to([inst for inst in instrs if inst.mem is not None and inst.mem.space == PRIVATE], _new_array(fn, shared))
    for slot, roots in references.items():
        for inst in roots:
            _resolve(fn, inst, addresses[slot])
