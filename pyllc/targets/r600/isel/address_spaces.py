"""Gives variables their addresses, and each access its memory. Needs generic machine IR; leaves no pointer type.

A local whose address is only accessed and stepped is an array of its own, at address 0; the others share one. The
module's constants lie in another buffer than constant arguments do: if their addresses mix, a bit tells them apart.
"""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import dominators
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import S32
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.r600.info import kernel_info
from pyllc.targets.r600.isel.constants import evaluate
from pyllc.targets.r600.isel.pointers import accesses_through, may_outlive_its_iteration
from pyllc.targets.r600.isel.transfers import expand_transfers
from pyllc.targets.r600.memories import (
    ARRAYS,
    CODE,
    CODE_OR_GLOBAL,
    CODE_TAG,
    CONSTANT,
    LDS,
    LONGEST_ARRAY,
    MOST_LDS_BYTES,
    MOST_LDS_BYTES_ON_CAYMAN,
    PRIVATE,
    STRIPES,
)
from pyllc.targets.r600.registers import MOST_GPRS, REGISTER_FILE_BYTES


def assign_spaces(fn: Function) -> None:
    expand_transfers(fn)
    _fix_allocas_in_loops(fn)
    instrs = fn.instrs()
    for inst in instrs:
        if inst.op is G.GLOBAL_VALUE or inst.op is G.TLS_ADDRESS:
            _find_variable(fn.module, inst)
    symbols = [inst for inst in instrs if inst.op is G.GLOBAL_VALUE]
    _place_lds(fn, [inst for inst in symbols if inst.ty.space == LDS])
    _place_constants(fn, [inst for inst in symbols if inst.attached], instrs)
    _place_locals(fn, instrs)
    _make_pointers_integers(fn)


def _make_pointers_integers(fn: Function) -> None:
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
    if len(address.added) != 1 or address.subtracted:
        raise unsupported(f"the alias '{symbol.name}', which is not a place in a variable,")
    variable = address.added[0]
    reference.args[0] = Symbol(variable.name, symbol.offset + address.number, variable)


def _fix_allocas_in_loops(fn: Function) -> None:
    """Gives each alloca in a loop one stack object for all its iterations. The others are in the entry by now."""
    allocas = [inst for inst in fn.instrs() if inst.op is G.DYN_STACKALLOC]
    if allocas:
        dominators(fn.blocks)
    b = Builder(fn)
    for inst in allocas:
        size = inst.reg(0)
        if not size.constant:
            raise unsupported("an alloca of a variable size")
        if may_outlive_its_iteration(inst):
            raise unsupported("an alloca in a loop, whose address may be kept for a later round,")
        b.at(inst)
        slot = fn.new_stack_object("local", max(1, size.value), inst.imm(1))
        inst.dest.replace_with(b.make(G.FRAME_INDEX, inst.ty, [slot]))
        inst.erase()


def _move_to(accesses: list[Instr], space: int) -> None:
    """Gives accesses another address space."""
    for inst in accesses:
        mem = inst.memory
        inst.mem = Memory(mem.size, mem.align, space, mem.volatile, mem.ordering)


def _accesses_in(instrs: list[Instr], space: int) -> list[Instr]:
    return [inst for inst in instrs if inst.mem is not None and inst.mem.space == space]


def _resolve(fn: Function, inst: Instr, address: int) -> None:
    """Replaces a reference to a variable by its address."""
    inst.dest.replace_with(Builder(fn).const(S32, address))
    inst.erase()


def _place_lds(fn: Function, references: list[Instr]) -> None:
    """Lays out the LDS variables that the kernel uses. One of no size goes last, and stands for the rest of LDS."""
    layout = fn.module.layout
    offsets = {}
    size = 0
    variables = dict.fromkeys([fn.module.globals[inst.symbol(0).name] for inst in references])
    for variable in sorted(variables, key=lambda each: layout.size(each.type) == 0):
        if variable.value is not None and not isinstance(variable.value, ir.Undefined):
            raise unsupported(f"an initialiser of the LDS variable '{variable.name}'")
        offsets[variable.name] = align_up(size, layout.variable_align(variable.type, variable.align, False))
        size = offsets[variable.name] + layout.size(variable.type)
    if size > MOST_LDS_BYTES:
        raise CompileError(f"the kernel needs {size} bytes of LDS, over the limit of {MOST_LDS_BYTES}")
    if size > MOST_LDS_BYTES_ON_CAYMAN and fn.machine.has("cayman"):
        fn.warn(f"the kernel needs {size} bytes of LDS, and Mesa gives Cayman at most {MOST_LDS_BYTES_ON_CAYMAN}")
    kernel_info(fn).lds_bytes = size
    for inst in references:
        _resolve(fn, inst, offsets[inst.symbol(0).name] + inst.symbol(0).offset)


def _has_address(value: ir.Value | None) -> bool:
    if isinstance(value, ir.Aggregate):
        return any(_has_address(item) for item in value.items)
    return isinstance(value, ir.Address | ir.Expression)


def _place_constants(fn: Function, references: list[Instr], instrs: list[Instr]) -> None:
    """Sends the reads of the module's tables to CODE. Where those cannot be told apart, the address decides."""
    for inst in references:
        if inst.ty.space != CONSTANT:
            raise unsupported(f"the address of '{inst.symbol(0).name}', in address space {inst.ty.space},")
    accesses = accesses_through(references)
    tables = [fn.module.globals[inst.symbol(0).name] for inst in references]
    if accesses is not None and not any([_has_address(table.value) for table in tables]):
        _move_to(accesses, CODE)
        return
    _move_to(_accesses_in(instrs, CONSTANT), CODE_OR_GLOBAL)
    for inst in references:
        inst.args[0] = inst.symbol(0).plus(CODE_TAG)


def _new_array(fn: Function, size: int) -> int:
    """Makes a private array of `size` bytes, and gives its address space."""
    if size > REGISTER_FILE_BYTES:
        raise CompileError(f"private memory of {size} bytes needs more than the {MOST_GPRS} registers that there are")
    array = fn.new_stack_object("local", align_up(max(size, 1), 4), 4)
    if array.size > LONGEST_ARRAY:
        for _ in range(STRIPES):
            fn.new_stack_object("local", align_up(size, 4 * STRIPES) // STRIPES, 4)
    return ARRAYS + array.number


def _place_locals(fn: Function, instrs: list[Instr]) -> None:
    """Gives each local an array of its own, or a part of the shared one if its address escapes."""
    references: dict[StackObject, list[Instr]] = {}
    for inst in instrs:
        if inst.op is G.FRAME_INDEX and isinstance(inst.args[0], StackObject):
            references.setdefault(inst.args[0], []).append(inst)
    shared_size = 0
    addresses = dict.fromkeys(references, 0)
    for slot, roots in references.items():
        accesses = accesses_through(roots)
        if accesses is not None:
            _move_to(accesses, _new_array(fn, slot.size))
        elif roots[0].ty.space != PRIVATE:
            raise unsupported(f"this use of the address of a local in address space {roots[0].ty.space}")
        else:
            addresses[slot] = align_up(shared_size, slot.align)
            shared_size = addresses[slot] + slot.size
    _move_to(_accesses_in(instrs, PRIVATE), _new_array(fn, shared_size))
    for slot, roots in references.items():
        for inst in roots:
            _resolve(fn, inst, addresses[slot])
